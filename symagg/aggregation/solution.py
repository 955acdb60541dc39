"""Everything that `symagg solve` works out for a problem."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from symagg.aggregation.aggregate import Aggregate
from symagg.aggregation.constraints import SIMPLEX, Model
from symagg.aggregation.dataset import Dataset
from symagg.aggregation.identities import Identity, identities
from symagg.aggregation.problem import Problem
from symagg.aggregation.scale import default_temperatures
from symagg.aggregation.steps import DerivationStep, derivation
from symagg.aggregation.summary import Summary, summarise
from symagg.aggregation.table import WeightTable
from symagg.aggregation.weights import NoWeightsError
from symagg.errors import SymaggError

# The derivation works through this many of the temperatures that were asked for.
MAX_WORKED_TEMPERATURES = 5


@dataclass(frozen=True, eq=False)
class Solution:
    """The fits are in the `summary`. `table` is the reason, in words, where there is none."""

    problem: Problem
    model: Model
    digits: int
    summary: Summary
    table: WeightTable | str
    identities: tuple[Identity, ...]
    steps: tuple[DerivationStep, ...]


def solve(
    problem: Problem,
    temperatures: Sequence[Any] = (),
    *,
    model: Model = SIMPLEX,
    test: Dataset | None = None,
    digits: int = 6,
    steps: bool = False,
    stage: Callable[[str], None] = lambda label: None,
) -> Solution:
    """Run every procedure. `stage` is told of each as it begins."""
    has_rows = problem.score == "squared" and problem.n > 0
    if steps and not (has_rows and model == SIMPLEX):
        raise SymaggError(
            "the worked derivation is for rows of data, the squared loss and weights in the "
            "simplex with no intercept"
        )
    summary = summarise(problem, test, temperatures, model, stage)
    stage("Tabulating the weights")
    rows: WeightTable | str
    try:
        rows = problem.table(temperatures or default_temperatures(problem), digits)
    except NoWeightsError as refusal:
        rows = str(refusal)
    stage("Verifying the identities")
    verified = identities(problem) if has_rows else ()
    best: Any = summary.fits.get("best_temperature")
    worked = derivation(problem, best, temperatures[:MAX_WORKED_TEMPERATURES]) if steps else ()
    return Solution(problem, model, digits, summary, rows, verified, tuple(worked))


def solve_symbolically(problem: Problem, model: Model = SIMPLEX) -> dict[str, Aggregate | str]:
    """The optima as formulas, or for each the reason that it has none."""
    model.check(problem)
    procedures: dict[str, Callable[[], Aggregate]] = {"selection": problem.select}
    if problem.score == "log":
        procedures["stacking"] = problem.stacking
    else:
        procedures = {"best_temperature": problem.best_temperature, **procedures}
        procedures["least_squares"] = lambda: problem.least_squares(
            model.constraint, model.intercept
        )
    results: dict[str, Aggregate | str] = {}
    for key, run in procedures.items():
        try:
            results[key] = run()
        except SymaggError as refusal:
            results[key] = str(refusal)
    return results
