"""Exponential weights used online: each prediction rests only on the observations before it."""

from dataclasses import dataclass
from functools import cached_property

import sympy

from symagg.aggregation.aggregate import Loss, check_loss
from symagg.aggregation.data import Exprs
from symagg.aggregation.dataset import Dataset
from symagg.aggregation.result import AggregationResult
from symagg.aggregation.symbols import T, in_any_t
from symagg.aggregation.weights import masses, temperature_or_rate, weights_at
from symagg.errors import LimitError, SymaggError

MAX_WEIGHTS = 100_000


@dataclass(frozen=True, eq=False)
class OnlineWeights(AggregationResult):
    """w_j ∝ π_j exp(−L_j/T), where L_j is candidate j's loss on the observations so far."""

    problem: Dataset
    temperature: sympy.Expr
    loss: Loss

    @cached_property
    def weights(self) -> tuple[Exprs, ...]:
        """The weights before each observation. The first are the prior."""
        return tuple(weights_at(self.temperature, row) for row in self._masses[:-1])

    @cached_property
    def final_weights(self) -> Exprs:
        """The weights after the last observation."""
        return weights_at(self.temperature, self._masses[-1])

    @cached_property
    def predictions(self) -> Exprs:
        """The prediction of each observation, made before it is seen."""
        rows = zip(self._masses[:-1], zip(*self.problem.candidates, strict=True), strict=True)
        means = (sympy.Add(*map(sympy.Mul, w, values)) / sympy.Add(*w) for w, values in rows)
        return in_any_t(tuple(means))

    @cached_property
    def risk(self) -> sympy.Expr:
        """The mean squared error of those predictions."""
        errors = [f - y for f, y in zip(self.predictions, self.problem.y, strict=True)]
        # Evaluating the square of a sum changes nothing, and asks SymPy for every term's sign.
        total = sympy.Add(*(sympy.Pow(error, 2, evaluate=not error.is_Add) for error in errors))
        mean = sympy.Mul(sympy.Rational(1, len(errors)), total, evaluate=total.is_Rational)
        return in_any_t(mean)

    def at(self, temperature: object) -> OnlineWeights:
        """The same procedure at another temperature."""
        return online_weights(self.problem, temperature, loss=self.loss)

    @cached_property
    def _masses(self) -> list[Exprs]:
        problem = self.problem
        totals, rows = (sympy.S.Zero,) * len(problem.names), [problem.prior]
        for seen, (y, *values) in enumerate(zip(problem.y, *problem.candidates, strict=True), 1):
            totals = tuple(total + (f - y) ** 2 for total, f in zip(totals, values, strict=True))
            temperature = self.temperature * (seen if self.loss == "mean" else 1)
            rows.append(masses(totals, temperature, problem.prior))
        return rows


def online_weights(
    problem: Dataset, temperature: object = T, *, learning_rate: object = None, loss: Loss = "sum"
) -> OnlineWeights:
    """The exponentially weighted forecaster, on the rows in their order.

    As is usual online, the loss so far is summed; `loss="mean"` divides it by the rows seen.

    >>> from symagg import Problem
    >>> online_weights(Problem([0, 1], [[0, 0], [2, 2]]), 2).predictions[0]
    1
    """
    check_loss(loss)
    problem.require_squared("online weighting")
    problem.require_predictions("online weighting")
    if problem.is_population:
        raise SymaggError("online weights need rows in an order, not rows with probabilities")
    if problem.n * len(problem.names) > MAX_WEIGHTS:
        raise LimitError(f"rows times candidates is past the limit of {MAX_WEIGHTS:,} weights")
    value = temperature_or_rate(temperature, learning_rate, problem.floats)
    return OnlineWeights(problem, value, loss)
