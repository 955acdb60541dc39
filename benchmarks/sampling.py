"""Exact sampling distributions, against Monte Carlo with SciPy."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import sympy
from scipy.optimize import nnls

from benchmarks.least_squares import data, saved
from benchmarks.timing import Row, command_seconds, seconds
from symagg import Problem
from symagg.aggregation.sampling.distribution import Sampling

Y = [0, 1, 2, 4]
CANDIDATES = [[0, 0, 2, 1], [1, 1, 1, 2], [3, 1, 0, 4]]
PROBABILITIES = [0.1, 0.2, 0.3, 0.4]
DRAWS = 100_000


def four_outcomes(n: int, procedure: str, **options: object) -> sympy.Expr:
    population = Problem(Y, CANDIDATES, probabilities=PROBABILITIES)
    return population.sampling(n, procedure, **options).expected_risk.evalf()


def bernoulli(n: int, p: sympy.Expr) -> Sampling:
    return Problem([0, 1], [[0, 0], [1, 1]], probabilities=[1 - p, p]).sampling(n, "least_squares")


def monte_carlo(n: int) -> float:
    """Draws counts, not rows, and solves each by `nnls` on the residuals over a row of ones."""
    residuals = np.array(CANDIDATES, dtype=float).T - np.array(Y)[:, None]
    counts = np.random.default_rng(0).multinomial(n, PROBABILITIES, DRAWS)
    systems = np.ones((DRAWS, len(Y) + 1, len(CANDIDATES)))
    systems[:, :-1] = np.sqrt(counts / n)[:, :, None] * residuals
    target = np.array([0.0] * len(Y) + [1.0])
    weights = np.array([nnls(system, target)[0] for system in systems])
    weights /= weights.sum(1, keepdims=True)
    return float(((weights @ residuals.T) ** 2 @ PROBABILITIES).mean())


def rows() -> Iterator[Row]:
    ours, theirs = partial(four_outcomes, 40, "least_squares"), partial(monte_carlo, 40)
    if abs(ours() / theirs() - 1) > 0.01:
        raise RuntimeError("Monte Carlo disagrees with the exact expected risk")
    job = "Least squares, 4 outcomes, 3 candidates, n = 40"
    yield Row(job, seconds(ours), f"SciPy, {DRAWS:,} draws", seconds(theirs))
    for procedure in ("selection", "star", "q_aggregation"):
        yield Row(f"The same for {procedure}", seconds(partial(four_outcomes, 40, procedure), 1))
    yield Row(
        "Bernoulli, n = 2,000", seconds(lambda: bernoulli(2000, sympy.S.One / 4).expected_risk)
    )
    symbolic = partial(bernoulli, 200, sympy.Symbol("p"))
    yield Row("Bernoulli in the symbol p, n = 200", seconds(lambda: symbolic().expected_risk))
    predictions, y = data(4, 3)
    with saved(np.column_stack([y, predictions])) as path:
        arguments = "sample", path, "-n", "40", "-p", "exponential_weights"
        job = "`symagg sample`, exponential weights, 4 × 3 with 17 digits, n = 40"
        yield Row(f"{job}, best temperature", command_seconds(*arguments, repeat=1))
        yield Row(f"{job}, T = 1", command_seconds(*arguments, "-T", "1", repeat=1))
