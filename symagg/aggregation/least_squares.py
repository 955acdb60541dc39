"""Least squares: the weights of least risk, with the evidence that they are."""

from dataclasses import dataclass, field
from functools import cached_property
from operator import mul
from typing import cast

import numpy as np
import sympy
from flint import fmpq

from symagg.aggregation.aggregate import Aggregate
from symagg.aggregation.constraints import (
    SIMPLEX,
    Constraint,
    Model,
    mean_residuals,
    minimise_under,
)
from symagg.aggregation.data import Exprs
from symagg.aggregation.dataset import Dataset
from symagg.aggregation.simplex import Optimum
from symagg.exact.digits import Rounded
from symagg.exact.numbers import to_sympy


@dataclass(frozen=True)
class OptimalityCertificate:
    """Why the weights w are optimal: they meet the constraint, and no slack is negative.

    On the simplex, `slacks` holds (Gw)_j − wᵀGw. Where the optimum is not unique, `other` is a
    second one. Where it is unique although an unused candidate has no slack, `separator` is a
    vector v with Gv constant on the support, and greater at those candidates. Under another
    constraint, G is the form E of `constraints`.
    """

    weights: Exprs
    risk: sympy.Expr
    slacks: Exprs
    other: Exprs | None
    separator: Exprs | None


def _long_weights(fit: LeastSquares) -> Exprs:
    return fit._own(fit.optimum.weights)


@dataclass(frozen=True, eq=False, repr=False)
class LeastSquares(Aggregate):
    """Among several optimal weight vectors, `weights` is the one of least Euclidean norm."""

    # The fractions can be long, so they are worked out on first use.
    weights: Exprs = field(init=False, default=cast(Exprs, cached_property(_long_weights)))
    model: Model
    optimum: Optimum
    denominator: int

    @property
    def constraint(self) -> Constraint:
        return self.model.constraint

    @property
    def unique(self) -> bool:
        return self.optimum.unique

    @property
    def support(self) -> tuple[int, ...]:
        """The positions of the candidates whose weight is not zero."""
        return tuple(j for j in self.optimum.support if j < len(self.problem.names))

    @cached_property
    def risk(self) -> sympy.Expr:
        return to_sympy(self.optimum.value / self.denominator)

    @cached_property
    def intercept(self) -> sympy.Expr:
        if not self.model.intercept:
            return sympy.S.Zero
        gram, weights = self.problem.with_constants.gram, self._rationals or []
        total = sum(map(mul, [*weights, 1 - sum(weights)], mean_residuals(gram.rows)))
        return to_sympy(-total / gram.denominator)

    def to_numpy(self) -> np.ndarray:
        return np.array(self.optimum.doubles()[: len(self.problem.names)])

    def rounded(self, digits: int) -> list[Rounded]:
        return self.optimum.rounded(digits)[: len(self.problem.names)]

    @cached_property
    def certificate(self) -> OptimalityCertificate:
        optimum = self.optimum
        return OptimalityCertificate(
            self.weights,
            self.risk,
            self._own([slack / self.denominator for slack in optimum.slacks]),
            self._own(optimum.other) if optimum.other else None,
            self._own(optimum.separator) if optimum.separator else None,
        )

    def _own(self, values: list[fmpq]) -> Exprs:
        """Without any entry for the candidate 0."""
        return tuple(map(to_sympy, values[: len(self.problem.names)]))


def least_squares(problem: Dataset, model: Model = SIMPLEX) -> LeastSquares:
    """For rational data."""
    form = model.whole_form(problem)
    return LeastSquares(problem, model, minimise_under(form, model.constraint), form.denominator)
