"""Stacking as an aggregate: the mixture of least mean log loss.

Y. Yao, A. Vehtari, D. Simpson and A. Gelman, "Using stacking to average Bayesian predictive
distributions", Bayesian Analysis 13 (2018).
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import sympy
from flint import arb

from symagg.aggregation.aggregate import Aggregate
from symagg.aggregation.dataset import Dataset
from symagg.aggregation.stacking import StackingOptimum, stack
from symagg.errors import SymaggError
from symagg.exact.digits import Rounded


@dataclass(frozen=True, eq=False, repr=False)
class Stacking(Aggregate):
    """Among several optimal weight vectors, `weights` is the one of least Euclidean norm."""

    sums_to_one = True

    optimum: StackingOptimum

    @property
    def unique(self) -> bool:
        return self.optimum.unique

    @property
    def support(self) -> tuple[int, ...]:
        """The positions of the candidates with positive weight."""
        return self.optimum.support

    @cached_property
    def risk(self) -> sympy.Expr:
        if all(weight.is_Rational for weight in self.weights):
            return self._risk_on(self.problem)
        return self.optimum.risk

    def enclose(self, bits: int) -> list[arb]:
        return self.optimum.enclose(bits)

    def rounded(self, digits: int) -> list[Rounded]:
        return self.optimum.rounded(digits)

    def to_numpy(self) -> np.ndarray:
        return np.array(self.optimum.doubles())


def stacking(problem: Dataset) -> Stacking:
    if problem.score != "log":
        raise SymaggError(
            'stacking() needs the log score: give score="log", or use '
            "Problem.from_log_likelihoods; under squared loss, least_squares() is stacking"
        )
    problem.require_numbers()
    optimum = stack(problem.log_score.likelihoods, problem.names)
    return Stacking(problem, optimum.weights, optimum)
