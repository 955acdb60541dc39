"""The exact answers that the catalogue's mistakes give on one problem, as SymPy values."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial
from typing import Any

import sympy
from flint import fmpq, fmpq_mat

from symagg.aggregation.aggregate import Aggregate
from symagg.aggregation.miscalculations import Calculation, Vector, dot
from symagg.aggregation.mistakes import MISTAKES, Mistake
from symagg.aggregation.problem import Problem
from symagg.aggregation.weights import T, exponential_weights, read_temperature
from symagg.errors import SymaggError
from symagg.exact.numbers import rational, to_sympy

Exact = tuple[sympy.Expr, ...]


@dataclass(frozen=True, eq=False)
class Slip:
    """What one form of a mistake gives. It may happen to equal the right answer."""

    mistake: Mistake
    weights: Exact
    risks: Exact
    problem: Problem | None = None
    mistaken_risk: sympy.Expr | None = None

    @cached_property
    def _aggregate(self) -> Aggregate:
        if self.problem is None:
            raise SymaggError("risks alone do not give an aggregate's predictions or risk")
        return Aggregate(self.problem, self.weights)

    @property
    def predictions(self) -> Exact:
        return self._aggregate.predictions

    @property
    def risk(self) -> sympy.Expr:
        if self.mistaken_risk is not None:
            return self.mistaken_risk
        if any(not weight.is_Rational and weight.is_number for weight in self.weights):
            return _risk_as_written(self._aggregate)
        return self._aggregate.risk

    @property
    def average_risk(self) -> sympy.Expr:
        return dot(self.weights, self.risks)


def slips(
    problem: Problem,
    procedure: str = "exponential_weights",
    temperature: Any = T,
    weights: Vector = (),
) -> tuple[Slip, ...]:
    """Every slip that a calculation by hand can make in a procedure.

    The procedures are "exponential_weights", "selection" and "least_squares"; "aggregate_risk",
    for given weights; and "risks", whose slips have only their `.risks`.
    """
    calculation = Calculation(
        tuple(weights),
        problem.risks,
        loss_factor=problem.n if len(set(problem.probabilities)) == 1 else None,
        risk_of=lambda weights: Aggregate(problem, tuple(weights)).risk,
        mean_absolute_errors=lambda: _mean_absolute_errors(problem),
    )
    if procedure == "risks":
        return tuple(
            Slip(mistake, (), risks) for mistake, risks in _answers(procedure, calculation)
        )
    calculation = _solved(calculation, problem, procedure, temperature)
    right = tuple(calculation.weights)
    found = [
        Slip(mistake, answer, problem.risks, problem)
        for mistake, answer in _answers(procedure, calculation)
        if procedure != "aggregate_risk"
    ]
    # A slip in the last step, from the weights to the risk, can follow any procedure.
    last = MISTAKES.values() if procedure == "aggregate_risk" else [MISTAKES["average-risk"]]
    return tuple(found) + tuple(
        Slip(mistake, right, problem.risks, problem, risk)
        for mistake, (risk,) in _answers("aggregate_risk", calculation, last)
    )


def weight_slips(
    risks: Vector, temperature: Any = T, prior: Vector | None = None, n: Any = None
) -> tuple[Slip, ...]:
    """The slips in exponential weights from risks alone. Summed loss needs the sample size n."""
    risks = _exact(risks)
    calculation = _weighing(Calculation((), risks, loss_factor=n), temperature, prior)
    answers = _answers("exponential_weights", calculation)
    return tuple(Slip(mistake, weights, risks) for mistake, weights in answers)


def _solved(
    calculation: Calculation, problem: Problem, procedure: str, temperature: Any
) -> Calculation:
    match procedure:
        case "exponential_weights":
            return _weighing(calculation, temperature, problem.prior)
        case "selection":
            return replace(calculation, weights=problem.select().weights)
        case "least_squares":
            weights = problem.least_squares().weights
            return replace(calculation, weights=weights, moments=_moments(problem))
        case "aggregate_risk":
            return replace(calculation, weights=problem.mix(calculation.weights).weights)
    raise SymaggError(f'no mistakes are catalogued for the procedure "{procedure}"')


def _weighing(calculation: Calculation, temperature: Any, prior: Vector | None) -> Calculation:
    count = len(calculation.risks)
    temperature = read_temperature(temperature)
    if temperature in (0, sympy.oo):
        raise SymaggError("mistakes are worked out at a finite, positive temperature")
    shares = (sympy.Rational(1, count),) * count if prior is None else _exact(prior)
    return replace(
        calculation,
        weights=_weigh(calculation.risks, temperature, shares),
        prior=shares,
        temperature=temperature,
        weigh=_weigh,
        exp=sympy.exp,
    )


def _weigh(risks: Vector, temperature: sympy.Expr, prior: Vector) -> Exact:
    """Exponential weights. They rest on the gaps over the temperature, which problems share."""
    scale, rest = temperature.as_coeff_Mul()
    return _weights(tuple((risk - risks[0]) / scale for risk in risks), rest, tuple(prior))


_weights = lru_cache(maxsize=1024)(exponential_weights)


def _answers(
    procedure: str, calculation: Calculation, mistakes: Iterable[Mistake] = MISTAKES.values()
) -> Iterator[tuple[Mistake, Exact]]:
    for mistake in mistakes:
        if mistake.by_hand and procedure in mistake.forms:
            for answer in dict.fromkeys(map(_exact, mistake.forms[procedure](calculation))):
                yield mistake, answer


def _risk_as_written(aggregate: Aggregate) -> sympy.Expr:
    """The mean squared error, left unsimplified: SymPy is slow on sums of exponentials."""
    add, times = partial(sympy.Add, evaluate=False), partial(sympy.Mul, evaluate=False)
    problem = aggregate.problem
    errors = (
        add(-y, *map(times, row, aggregate.weights))
        for y, *row in zip(problem.y, *problem.candidates, strict=True)
    )
    squares = (sympy.Pow(error, 2, evaluate=False) for error in errors)
    return add(*map(times, problem.probabilities, squares))


def _exact(values: Vector) -> Exact:
    return tuple(v if isinstance(v, sympy.Expr) else to_sympy(rational(v)) for v in values)


def _moments(problem: Problem) -> fmpq_mat:
    columns = [[rational(value) for value in column] for column in (*problem.candidates, problem.y)]
    chances: list[fmpq] = [rational(p) for p in problem.probabilities]
    weighted = [[p * value for p, value in zip(chances, column, strict=True)] for column in columns]
    return fmpq_mat(weighted) * fmpq_mat(columns).transpose()


def _mean_absolute_errors(problem: Problem) -> Vector:
    return [
        dot(problem.probabilities, [abs(f - y) for f, y in zip(column, problem.y, strict=True)])
        for column in problem.candidates
    ]
