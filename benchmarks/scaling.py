"""Every command and public function at a usual size, and at ten times that.

Each row's "peer" is the same job at the larger size, so the last column is the growth.
"""

import json
import math
import subprocess
import sys
import tempfile
from functools import partial
from itertools import count
from pathlib import Path

import numpy as np
import sympy

from benchmarks.checking import book
from benchmarks.least_squares import data
from benchmarks.timing import Row, command_seconds, seconds
from symagg import Problem, check, conformance, exponential_weights, grade, load, prove

ADAPTER = Path(__file__).parent.parent / "examples" / "adapters" / "adapter.py"
HEDGE = ADAPTER.parent.parent / "exercises" / "hedge.toml"
POPULATION = {"y": [0, 1, 3], "candidates": [[0, 0, 1], [1, 2, 2]], "probabilities": [2, 5, 3]}

_seeds = count(100)


def arrays(n, size):
    """New data each time, with two decimals."""
    return [np.round(array, 2) for array in data(n, size, next(_seeds))]


def problem(n, size):
    return Problem.from_matrix(*arrays(n, size))


def square(terms):
    """The square of a sum of this many new symbols, and its expansion."""
    first = next(_seeds)
    names = [f"x_{{{first + k}}}" for k in range(terms)]
    expanded = " + ".join(f"{a} ({' + '.join(names)})" for a in names)
    return f"({' + '.join(names)})^2 = {expanded}"


def matrix_product(factors):
    """The transpose of a product of this many new matrices, and the declaration of their shape."""
    names = [f"A_{{{next(_seeds)}}}" for _ in range(factors)]
    reverse = " ".join(f"{name}^T" for name in reversed(names))
    return f"({' '.join(names)})^T = {reverse}", [r"A_k \in \mathbb{R}^{n \times n}"]


def gamma_integral(terms):
    """The integral of a polynomial of this many terms against exp(-x)."""
    scale = next(_seeds)
    powers = " + ".join(f"x^{{{k}}}" for k in range(1, terms + 1))
    value = scale * sum(math.factorial(k) for k in range(1, terms + 1))
    return rf"\int_0^\infty {scale} ({powers}) e^{{-x}} dx = {value}"


def conditional_mean(terms):
    names = [f"X_{{{next(_seeds)}}}" for _ in range(terms)]
    return f"E[E[{' + '.join(names)} | Y]] = {' + '.join(f'E[{name}]' for name in names)}"


def likelihoods(n):
    return Problem.from_log_likelihoods(-np.abs(arrays(n, 10)[0]) / 10)


def with_a_symbol(n):
    matrix, y = arrays(n, 2)
    return Problem(y.tolist(), [matrix[:, 0].tolist(), [sympy.Symbol("c")] * n])


def in_doubles(case):
    return int(np.argmin(case.risks))


def under_pytest(path):
    command = [sys.executable, "-m", "pytest", "--symagg-docs", "-p", "no:cacheprovider", path]
    subprocess.run(command, capture_output=True, check=True)


class Files:
    def __init__(self, folder):
        self.folder = Path(folder)

    def text(self, name, content):
        (self.folder / name).write_text(content, encoding="utf-8")
        return str(self.folder / name)

    def csv(self, n, size):
        matrix, y = arrays(n, size)
        header = ",".join(["y", *(f"model{j}" for j in range(size))])
        lines = (",".join(map(str, row)) for row in np.column_stack([y, matrix]).tolist())
        return self.text("data.csv", "\n".join([header, *lines]))

    def written(self, name, *arguments):
        command_seconds(*arguments, "--output", str(self.folder / name), repeat=1)
        return str(self.folder / name)

    def chapters(self, number):
        return [self.text(f"chapter{k}.md", book(100, first=5 * k + 2)) for k in range(number)]

    def roster(self, students):
        names = self.text("roster.csv", "\n".join(["name", *(f"s{k}" for k in range(students))]))
        return ["--students", names, "--output", str(self.folder / f"papers{students}.tex")]

    def answers(self, students):
        rows = (f'student{k},"({k}/{k + 1}, 1/{k + 1})",0.{k + 100}' for k in range(students))
        return self.text("class.csv", "\n".join(["name,1c,1d", *rows]))


def functions(files):
    """For each job: its unit, its usual size, and a function from a size to the timed call."""

    def on(make, use):
        return lambda k: partial(use, make(k))

    def wide(use):
        return on(lambda k: problem(500, k), use)

    def long(use):
        return on(lambda k: problem(k, 3), use)

    population, fit = Problem(**POPULATION), problem(50, 3).least_squares()
    return {
        "`Problem.from_matrix`, risks": (
            "rows × 10",
            10_000,
            on(lambda k: arrays(k, 10), lambda a: Problem.from_matrix(*a).risks),
        ),
        "`load`": ("rows × 10", 10_000, on(lambda k: files.csv(k, 10), load)),
        "`exponential_weights`": ("risks", 20, on(lambda k: arrays(k, 1)[1], exponential_weights)),
        "`.exponential_weights().risk`": (
            "candidates",
            10,
            wide(lambda p: p.exponential_weights().risk),
        ),
        "`.mix().predictions`": ("rows", 1_000, long(lambda p: p.mix([0.2, 0.3, 0.5]).predictions)),
        "`.select`": ("candidates", 20, wide(Problem.select)),
        "`.least_squares`": ("candidates", 20, wide(Problem.least_squares)),
        "`.least_squares`, nonnegative": (
            "candidates",
            20,
            wide(lambda p: p.least_squares(constraint="nonnegative").to_numpy()),
        ),
        "`.least_squares`, with a symbol": ("rows", 10, on(with_a_symbol, Problem.least_squares)),
        "`.least_squares().on`": (
            "rows",
            1_000,
            long(lambda p: fit.on(p).risk),
        ),
        "`.stacking`": ("rows × 10", 200, on(likelihoods, lambda p: p.stacking().to_numpy())),
        "`.best_temperature`": ("candidates", 20, wide(Problem.best_temperature)),
        "`.table`, 100 temperatures": (
            "candidates",
            20,
            wide(lambda p: p.table(range(1, 101)).rows),
        ),
        "`.star`": ("candidates", 20, wide(Problem.star)),
        "`.q_aggregation`": ("candidates", 20, wide(Problem.q_aggregation)),
        "`.online_weights`": ("rows", 30, long(lambda p: p.online_weights(5).predictions)),
        "`.progressive_mixture`": ("rows", 30, long(lambda p: p.progressive_mixture(5).weights)),
        "`.sampling`, three outcomes": (
            "observations",
            20,
            on(int, lambda n: population.sampling(n, "least_squares").expected_risk),
        ),
        "`.compare`": ("sizes", 3, on(int, lambda n: population.compare(range(1, n + 1)).render())),
        "`prove`, a square": ("symbols", 10, on(square, prove)),
        "`prove`, a transpose": ("matrices", 3, on(matrix_product, lambda pair: prove(*pair))),
        "`prove`, an integral": ("terms", 3, on(gamma_integral, prove)),
        "`prove`, the tower rule": ("variables", 3, on(conditional_mean, prove)),
        "`pytest --symagg-docs`": (
            "steps",
            100,
            on(lambda k: files.text("book.md", book(k)), under_pytest),
        ),
        "`check`": ("steps", 100, on(lambda k: files.text("book.md", book(k)), check)),
        "`grade`": (
            "answers",
            50,
            on(range, lambda ks: [grade(f"1/(1+e^{{{k}/7}})", f"(1-tanh({k}/14))/2") for k in ks]),
        ),
        "`conformance.run`": (
            "suite",
            1,
            on(range, lambda ks: [conformance.run("selection", in_doubles) for _ in ks]),
        ),
    }


def commands(files):
    """For each command: its unit, its usual size, and a function from a size to its arguments."""
    population = files.text("population.json", json.dumps(POPULATION))
    files.written("sheet.md", "exercises", "--kind", "interior-optimum")
    key = str(files.folder / "sheet-key.json")

    def cases(k):
        return [f"--only={case.id}" for case in conformance.cases("least_squares")[:k]]

    return {
        "solve": ("rows × 10", 1_000, lambda k: [files.csv(k, 10)]),
        "solve --format json": ("candidates", 10, lambda k: [files.csv(500, k)]),
        "table --digits 50": (
            "temperatures",
            100,
            lambda k: [files.csv(500, 10), "-T", ",".join(map(str, range(k)))],
        ),
        "verify": (
            "rows × 10",
            1_000,
            lambda k: [files.written("r.json", "solve", files.csv(k, 10))],
        ),
        "prove": ("symbols", 10, lambda k: [square(k)]),
        "check": ("steps", 100, lambda k: [files.text("book.md", book(k))]),
        "check --format html": ("steps", 100, lambda k: [files.text("book.md", book(k))]),
        "check --jobs 2": ("chapters", 2, files.chapters),
        "exercises": ("variants", 20, lambda k: ["--count", str(k)]),
        "exercises --format qti": (
            "variants",
            20,
            lambda k: ["--count", str(k), "--output", str(files.folder / f"quiz{k}.zip")],
        ),
        "exercises --count 1": ("students", 6, lambda k: [str(HEDGE), *files.roster(k)]),
        "grade": ("students", 100, lambda k: [files.answers(k), "--key", key]),
        "vectors least_squares": ("cases", 50, cases),
        "test least_squares": (
            "cases",
            50,
            lambda k: [*cases(k), "--", sys.executable, str(ADAPTER)],
        ),
        "sample": ("observations", 20, lambda k: [population, "-n", str(k)]),
    }


def rows():
    with tempfile.TemporaryDirectory() as folder:
        files = Files(folder)
        for job, (unit, size, prepare) in functions(files).items():
            prepare(size)()  # Pays for the imports.
            usual, larger = (seconds(prepare(k), 1) for k in (size, 10 * size))
            yield Row(f"{job}, {size:,} {unit}", usual, "ten times that", larger)
        for job, (unit, size, arguments) in commands(files).items():
            usual, larger = (
                command_seconds(*job.split(), *arguments(k), repeat=1) for k in (size, 10 * size)
            )
            yield Row(f"`symagg {job}`, {size:,} {unit}", usual, "ten times that", larger)
