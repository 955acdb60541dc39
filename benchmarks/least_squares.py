"""Exact simplex least squares, from NumPy arrays to SymPy results, against CGAL and SciPy."""

import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path

import numpy as np
from flint import fmpz
from scipy.optimize import nnls

from benchmarks.timing import Row, command_seconds, seconds
from symagg import Problem

SIZES = [(1_000, 100), (2_000, 200), (5_000, 500)]


def data(n, size, seed=0):
    """A signal of standard deviation 10, with noise of 1 for y and of 3 for each candidate."""
    random = np.random.default_rng(seed)
    signal = random.normal(0, 10, n)
    return signal[:, None] + random.normal(0, 3, (n, size)), signal + random.normal(0, 1, n)


def ours(matrix, y):
    fit = Problem.from_matrix(matrix, y).least_squares()
    return fit.weights, fit.risk, fit.unique


def our_doubles(matrix, y):
    return Problem.from_matrix(matrix, y).least_squares().to_numpy()


def scipy_nnls(matrix, y):
    """NNLS on [E; 1ᵀ] after a QR reduction, its fastest form."""
    triangle = np.linalg.qr((matrix - y[:, None]).astype(float), mode="r")
    lifted = np.vstack([triangle, np.full(matrix.shape[1], np.abs(triangle).max())])
    weights, _ = nnls(lifted, np.eye(1, len(lifted), len(lifted) - 1)[0])
    return weights / weights.sum()


def build_cgal(folder):
    """The driver, or None without g++ and Debian's libcgal-dev."""
    program, source = Path(folder) / "cgal", Path(__file__).with_name("cgal_simplex.cpp")
    command = ["g++", "-O3", "-DNDEBUG", "-std=c++17", source, "-o", program]
    command += ["-lgmpxx", "-lgmp", "-lmpfr"]
    built = shutil.which("g++") and not subprocess.run(command, capture_output=True).returncode
    return program if built else None


def cgal_seconds(program, matrix, y, risk):
    """The faster of CGAL's two strategies, in its solver alone. It must find our risk."""
    residuals = matrix - y[:, None]
    gram = f"{matrix.shape[1]} " + " ".join(map(str, (residuals.T @ residuals).ravel()))
    times = []
    for strategy in ("filtered", "exact"):
        try:
            patience = 2 * times[0] + 1 if times else None
            done = subprocess.run(
                [program, strategy], input=gram, text=True, capture_output=True, timeout=patience
            )
        except subprocess.TimeoutExpired:
            continue
        time, top, bottom = done.stdout.split()
        if _number(top) / _number(bottom) != Fraction(risk.p, risk.q) * len(y):
            raise RuntimeError("CGAL found another minimum")
        times.append(float(time))
    return min(times)


def _number(text):
    """CGAL writes a Gmpzf as a mantissa and a power of two, around `*2^`."""
    mantissa, _, power = text.partition("*2^")
    return int(fmpz(mantissa)) * Fraction(2) ** int(power or 0)


def rows():
    small = np.array([[0, 1], [0, 1], [2, 1]]), np.array([0, 1, 2])
    yield against_scipy("3 × 2, integers", *small)
    with tempfile.TemporaryDirectory() as folder:
        program = build_cgal(folder)
        for n, size in SIZES:
            floats = data(n, size)
            integers = [np.rint(100 * array).astype(np.int64) for array in floats]
            row = against_scipy(f"{n:,} × {size}, integers", *integers)
            yield row
            if program:
                theirs = cgal_seconds(program, *integers, ours(*integers)[1])
                yield Row(row.job, row.ours, "CGAL, exact", theirs)
            else:
                yield Row(row.job, row.ours, note="the CGAL driver could not be built")
            name = f"{n:,} × {size}, 17-digit floats"
            if not np.allclose(our_doubles(*floats), scipy_nnls(*floats), rtol=0, atol=1e-9):
                raise RuntimeError("SciPy found other weights")
            yield against_scipy(f"{name}, to correctly rounded doubles", *floats, our_doubles)
            yield against_scipy(f"{name}, to exact fractions", *floats)
    yield Row("`symagg solve`, 50 × 300, scales from 0.01 to 1e28", solve_across_scales())


def solve_across_scales():
    random = np.random.default_rng(0)
    y = random.normal(0, 10, (50, 1))
    values = np.hstack([y, 0.9 * y + random.normal(0, 1, (50, 300)) * np.logspace(-2, 28, 300)])
    with saved(values) as path:
        return command_seconds("solve", path, repeat=1)


@contextmanager
def saved(values):
    """A CSV file whose first column is y, with 17 digits a value."""
    header = ",".join(["y", *(f"m{j}" for j in range(1, values.shape[1]))])
    with tempfile.TemporaryDirectory() as folder:
        path = str(Path(folder) / "data.csv")
        np.savetxt(path, values, fmt="%.17g", delimiter=",", header=header, comments="")
        yield path


def against_scipy(name, matrix, y, job=ours):
    time = seconds(lambda: job(matrix, y), 5)
    theirs = seconds(lambda: scipy_nnls(matrix, y), 5)
    return Row(f"Least squares, {name}", time, "SciPy `nnls`, float", theirs)
