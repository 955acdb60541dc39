"""Plots: risk and weights against the temperature, and one aggregate's predictions and weights."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import TYPE_CHECKING

import mpmath
import numpy as np

from symagg.aggregation.aggregate import Aggregate
from symagg.aggregation.dataset import Dataset
from symagg.aggregation.exponential import ExponentialWeights
from symagg.aggregation.least_squares import least_squares
from symagg.aggregation.log_table import table_by_score
from symagg.aggregation.scale import gap_decades
from symagg.aggregation.selection import select
from symagg.aggregation.stacked import stacking
from symagg.errors import LimitError
from symagg.exact.columns import over_one_denominator
from symagg.exact.digits import double
from symagg.render.plot import Bars, Panel, Plot, Series
from symagg.reports.candidates import leading

if TYPE_CHECKING:
    from symagg.aggregation.temperature.best import BestTemperature

POINTS = 160
MAX_CURVES = 8
MAX_BARS = 30
MAX_DECADE = 300  # A plot is drawn in floats.
_DIGITS = 15


def temperature_plot(problem: Dataset, best: BestTemperature | None = None) -> Plot:
    """Risk and weights over the range in which they change, with any best temperature marked."""
    minima = best.temperatures if best and best.status == "attained" else ()
    marks = table_by_score(problem, minima, _DIGITS).rows if minima else ()
    low, high = gap_decades(problem)
    marked = [float(mpmath.log10(row.temperature)) for row in marks]
    low, high = (
        min([low - 1.2, *(m - 0.5 for m in marked)]),
        max([high + 2, *(m + 1 for m in marked)]),
    )
    _check_range(low, high)
    grid = [10 ** (low + (high - low) * k / (POINTS - 1)) for k in range(POINTS)]
    rows = table_by_score(problem, grid, _DIGITS).rows

    risks = [Series("exponential weights", grid, [_float(row.risk) for row in rows])]
    optimum = {"squared": ("least squares", least_squares), "log": ("stacking", stacking)}
    for name, procedure in (("selection", select), optimum[problem.score]):
        level = _float(double(procedure(problem).risk))  # type: ignore[operator]
        risks.append(Series(name, [grid[0], grid[-1]], [level] * 2, "dashed"))
    if marks:
        places = [float(row.temperature) for row in marks]
        risks.append(Series("best temperature", places, [_float(r.risk) for r in marks], "points"))

    curves = [
        [float(w) for w in curve] for curve in zip(*(row.weights for row in rows), strict=True)
    ]
    shown = leading([-max(curve) for curve in curves], MAX_CURVES)
    weights = [Series(problem.names[j], grid, curves[j]) for j in shown]
    title = _weight_label(len(shown), len(curves))
    return Plot("temperature T", [Panel("risk", risks), Panel(title, weights)], log_x=True)


def best_temperature_plot(best: BestTemperature) -> Plot:
    return temperature_plot(best.problem, best)


def exponential_plot(aggregate: ExponentialWeights) -> Plot:
    """The curves while the temperature is a symbol, and else the aggregate at it."""
    if not aggregate.temperature.is_Symbol:
        return aggregate_plot(aggregate)
    plot = temperature_plot(aggregate.problem)
    scale = aggregate.problem.n if aggregate.loss == "sum" else 1
    panels = [
        replace(panel, series=[replace(s, xs=[x * scale for x in s.xs]) for s in panel.series])
        for panel in plot.panels
    ]
    return replace(plot, panels=panels)


def aggregate_plot(aggregate: Aggregate) -> Plot:
    """The responses and the predictions, where there are any, over the largest weights."""
    problem, weights = aggregate.problem, aggregate.to_numpy()
    shown = leading((-abs(weights)).tolist(), MAX_BARS)
    title = _weight_label(len(shown), len(weights))
    bars = Bars(title, [problem.names[j] for j in shown], weights[shown].tolist())
    if problem.given.y is None:
        return Plot("", [], bars=bars)
    response, candidates, _ = problem.columns
    used = np.flatnonzero(weights).tolist()
    whole, unit = over_one_denominator([response, *(candidates[j] for j in used)], slice(None))
    _check_range(math.log10(max(int(abs(whole).max()), unit)) - math.log10(unit))
    values = (whole.astype(object) / unit).astype(float)
    predictions = weights[used] @ values[1:] + double(aggregate.intercept)
    rows = range(1, problem.n + 1)
    series = [Series("y", rows, values[0], "points"), Series("prediction", rows, predictions)]
    return Plot("row", [Panel("value", series)], bars=bars)


def _float(value: float) -> float:
    """A risk, which is drawn as zero if it is too small for a float."""
    _check_range(math.log10(max(abs(float(value)), 1)))
    return float(value)


def _check_range(*decades: float) -> None:
    if max(map(abs, decades)) > MAX_DECADE:
        raise LimitError(f"a plot needs values, risks and temperatures within 1e±{MAX_DECADE}")


def _weight_label(shown: int, count: int) -> str:
    return "weight" if shown == count else f"weight ({shown} of {count:,})"
