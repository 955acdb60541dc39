"""The procedures side by side: each one's risk where it was fitted, and on any test data."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import sympy

from symagg.aggregation.aggregate import Aggregate, aligned
from symagg.aggregation.constraints import SIMPLEX, Constraint, Model
from symagg.aggregation.data import is_sequence
from symagg.aggregation.dataset import Dataset
from symagg.aggregation.exponential import ExponentialWeights
from symagg.aggregation.least_squares import least_squares
from symagg.aggregation.q_aggregation import has_uneven_prior, q_aggregation
from symagg.aggregation.result import AggregationResult
from symagg.aggregation.selection import select
from symagg.aggregation.stacked import stacking
from symagg.aggregation.star import star
from symagg.aggregation.temperature.best import best_temperature
from symagg.aggregation.weights import NoWeightsError, read_temperature
from symagg.errors import LimitError, SymaggError, UndecidedError
from symagg.exact.numbers import exact_text


@dataclass(frozen=True, eq=False)
class Entrant:
    """One procedure. `key` names it for programs, and `fit` is the reason if it has no result."""

    key: str
    title: str
    fit: Aggregate | str


@dataclass(frozen=True, eq=False)
class Summary(AggregationResult):
    """The dicts are by each procedure's key, and leave out one that has no result."""

    problem: Dataset
    test: Dataset | None
    entrants: tuple[Entrant, ...]

    @cached_property
    def fits(self) -> dict[str, Aggregate]:
        return {e.key: e.fit for e in self.entrants if not isinstance(e.fit, str)}

    @cached_property
    def risks(self) -> dict[str, sympy.Expr]:
        return {key: fit.risk for key, fit in self.fits.items()}

    @cached_property
    def test_risks(self) -> dict[str, sympy.Expr]:
        test = self.test
        return {key: fit.on(test).risk for key, fit in self.fits.items()} if test else {}

    def result(self, key: str) -> Any:
        """A procedure's fit, or the reason that it has none."""
        return next(entrant.fit for entrant in self.entrants if entrant.key == key)


def compare_on(
    problem: Dataset,
    test: Dataset,
    temperatures: Any = (),
    constraint: Constraint = "simplex",
    intercept: bool = False,
) -> Summary:
    listed = list(temperatures) if is_sequence(temperatures) else [temperatures]
    return summarise(problem, aligned(test, problem), listed, Model(constraint, intercept))


def summarise(
    problem: Dataset,
    test: Dataset | None,
    temperatures: Sequence[Any] = (),
    model: Model = SIMPLEX,
    stage: Callable[[str], None] = lambda label: None,
) -> Summary:
    """The main procedures, or with test data all of them. `stage` is told of each as it begins."""
    if test is not None:
        test = aligned(test, problem)
        test.require_numbers()
    problem.require_rational()
    model.check(problem)
    entrants = []
    for key, title, run in _procedures(problem, test, temperatures, model):
        stage(title)
        try:
            entrants.append(Entrant(key, title, run()))
        except (LimitError, UndecidedError, NoWeightsError) as refusal:
            entrants.append(Entrant(key, title, str(refusal)))
    return Summary(problem, test, tuple(entrants))


def _procedures(
    problem: Dataset, test: Dataset | None, temperatures: Sequence[Any], model: Model
) -> Iterator[tuple[str, str, Callable[[], Aggregate]]]:
    def at(temperature: sympy.Expr) -> Callable[[], Aggregate]:
        return lambda: ExponentialWeights.of(problem, temperature, "mean")

    equal = (sympy.Rational(1, len(problem.names)),) * len(problem.names)
    yield "equal_weights", "Equal weights", lambda: Aggregate(problem, equal)
    yield "selection", "Selection", lambda: select(problem)
    for value in dict.fromkeys(_numbers(temperatures, problem) if test else ()):
        shown = "inf" if value is sympy.oo else exact_text(value)
        yield f"T={shown}", f"Exponential weights, T = {shown}", at(value)
    if problem.score == "log":
        if not problem.is_population:
            yield "model_averaging", "Bayesian model averaging", at(sympy.Rational(1, problem.n))
        yield "stacking", "Stacking", lambda: stacking(problem)
    else:
        yield "best_temperature", "Best temperature", lambda: best_temperature(problem)
        if test:
            yield "star", "Star algorithm", lambda: star(problem)
            title = "Q-aggregation" + ", without the prior" * has_uneven_prior(problem)
            yield "q_aggregation", title, lambda: q_aggregation(problem, temperature=0)
            if model != SIMPLEX:
                yield "simplex", SIMPLEX.title, lambda: least_squares(problem)
        yield "least_squares", model.title, lambda: least_squares(problem, model)
    if test:
        title = "Best candidate in hindsight"
        yield "hindsight", title, lambda: Aggregate(problem, select(test).weights)


def _numbers(temperatures: Sequence[Any], problem: Dataset) -> list[sympy.Expr]:
    values = [read_temperature(value, floats=problem.floats) for value in temperatures]
    if any(value.free_symbols for value in values):
        raise SymaggError("temperatures: a comparison needs numbers")
    return values
