"""The best temperature against SymPy and an mpmath scan, and tables against an mpmath loop."""

from collections.abc import Iterator
from functools import partial

import mpmath
import numpy as np
import sympy
from sympy.core.cache import clear_cache

from benchmarks.least_squares import data, saved
from benchmarks.timing import Row, command_row, seconds
from symagg import Problem

DIGITS = 50


def integer_data(n: int, size: int) -> tuple[np.ndarray, np.ndarray]:
    predictions, y = data(n, size)
    return np.rint(100 * predictions), np.rint(100 * y)


def our_best(predictions: np.ndarray, y: np.ndarray) -> sympy.Float:
    clear_cache()
    return Problem.from_matrix(predictions, y).best_temperature().temperature.evalf(DIGITS)


def sympy_solve() -> sympy.Float:
    clear_cache()
    temperature = sympy.Symbol("T", positive=True)
    q = 1 / (1 + sympy.exp(2 / temperature))
    (best,) = sympy.solve((sympy.S.Half - 2 * q + 4 * q**2).diff(temperature), temperature)
    return best.evalf(DIGITS)


class PlainMpmath:
    """Weights, risk and slope as one would write them, with `fdot` for the sums."""

    def __init__(self, predictions: np.ndarray, y: np.ndarray) -> None:
        residuals = (predictions - y[:, None]).astype(np.int64)
        self.gram = [
            [mpmath.mpf(g) / len(y) for g in row] for row in (residuals.T @ residuals).tolist()
        ]
        risks = [row[j] for j, row in enumerate(self.gram)]
        least = min(risks)
        self.gaps = [risk - least for risk in risks]

    def weights(self, temperature: mpmath.mpf) -> list:
        masses = [mpmath.exp(-gap / temperature) for gap in self.gaps]
        total = mpmath.fsum(masses)
        return [mass / total for mass in masses]

    def risk(self, weights: list) -> mpmath.mpf:
        return mpmath.fdot(weights, [mpmath.fdot(row, weights) for row in self.gram])

    def slope(self, temperature: mpmath.mpf) -> mpmath.mpf:
        weights = self.weights(temperature)
        mean = mpmath.fdot(weights, self.gaps)
        changes = [w * (gap - mean) for w, gap in zip(weights, self.gaps, strict=True)]
        return mpmath.fdot(changes, [mpmath.fdot(row, weights) for row in self.gram])


@mpmath.workdps(DIGITS)
def mpmath_scan(predictions: np.ndarray, y: np.ndarray) -> mpmath.mpf:
    """200 temperatures over six decades, then the secant method from the best."""
    plain = PlainMpmath(predictions, y)
    grid = [max(plain.gaps) * 10**power for power in mpmath.linspace(-3, 3, 200)]
    start = min(grid, key=lambda temperature: plain.risk(plain.weights(temperature)))
    return mpmath.findroot(plain.slope, (start, start * 1.01), verify=False)


@mpmath.workdps(DIGITS)
def mpmath_table(predictions: np.ndarray, y: np.ndarray, temperatures: list[int]) -> list:
    plain = PlainMpmath(predictions, y)
    rows = [plain.weights(mpmath.mpf(temperature)) for temperature in temperatures]
    return [(weights, plain.risk(weights)) for weights in rows]


def our_table(predictions: np.ndarray, y: np.ndarray, temperatures: list[int]) -> object:
    return Problem.from_matrix(predictions, y).table(temperatures, digits=DIGITS)


def rows() -> Iterator[Row]:
    tutorial = partial(our_best, np.array([[0, 2], [0, 2]]), np.array([0, 1]))
    yield Row(
        "Best temperature, two candidates", seconds(tutorial), "SymPy solve", seconds(sympy_solve)
    )
    for size in (10, 100):
        sample = integer_data(200, size)
        ours, theirs = partial(our_best, *sample), partial(mpmath_scan, *sample)
        if abs(ours() / theirs() - 1) > 1e-12:
            raise RuntimeError(f"the scan finds another temperature at M = {size}")
        yield Row(f"Best temperature, M = {size}", seconds(ours), "mpmath scan", seconds(theirs))
    yield Row(
        "Best temperature, M = 1,000", seconds(partial(our_best, *integer_data(200, 1000)), 1)
    )
    arguments = *integer_data(200, 20), list(range(100, 100_001, 100))
    yield Row(
        "Table, 1,000 × 20 × 50 digits",
        seconds(partial(our_table, *arguments)),
        "mpmath loop",
        seconds(partial(mpmath_table, *arguments)),
    )
    predictions, y = data(10, 4_999)
    with saved(np.column_stack([y, predictions])) as path:
        yield command_row("`symagg table`, 10 rows × 4,999 candidates", "table", path)
