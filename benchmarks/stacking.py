"""Certified stacking, from an array of log-likelihoods, against ArviZ's uncertified SLSQP."""

from collections.abc import Iterator

import arviz
import numpy as np
import xarray
from arviz_stats.utils import ELPDDataLOO

from benchmarks.least_squares import data
from benchmarks.timing import Row, seconds
from symagg import Problem


def log_likelihoods(n: int, size: int) -> np.ndarray:
    """Each candidate forecasts a normal law with its own standard deviation of 3."""
    predictions, y = data(n, size)
    return -(((predictions - y[:, None]) / 3) ** 2) / 2 - np.log(3 * np.sqrt(2 * np.pi))


def as_arviz(logs: np.ndarray) -> dict:
    """What `arviz.loo` would hand to `compare`."""

    def result(column: np.ndarray) -> arviz.ELPDData:
        totals = {"elpd": column.sum(), "se": 1.0, "p": 1.0, "n_data_points": len(column)}
        rest = {"n_samples": 1000, "warning": False, "good_k": 0.7, "scale": "log"}
        return ELPDDataLOO(elpd_i=xarray.DataArray(column), **totals, **rest)

    return {j: result(column) for j, column in enumerate(logs.T)}


def arviz_weights(results: dict) -> np.ndarray:
    return arviz.compare(results, round_to="none").weight.sort_index().to_numpy(float)


def rows() -> Iterator[Row]:
    logs = log_likelihoods(2_000, 20)
    results = as_arviz(logs)

    def theirs() -> np.ndarray:
        return arviz_weights(results)

    def ours() -> np.ndarray:
        return Problem.from_log_likelihoods(logs).stacking().to_numpy()

    error = np.abs(ours() - theirs()).max()
    if error > 0.01:
        raise RuntimeError("ArviZ found other weights")
    job, note = "Stacking, 2,000 × 20", f"ArviZ's weights are off by up to {error:.1g}"
    yield Row(f"{job}, to doubles", seconds(ours, 9), "ArviZ `compare`", seconds(theirs, 9), note)
    many = seconds(lambda: Problem.from_log_likelihoods(logs).stacking().decimals(40))
    yield Row(f"{job}, to 40 digits", many)
