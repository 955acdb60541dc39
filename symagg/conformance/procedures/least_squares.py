"""Least squares on the simplex, judged by feasibility and exact excess risk."""

import math
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
from flint import fmpq

from symagg.aggregation import gram
from symagg.aggregation.miscalculations import Calculation
from symagg.aggregation.simplex import Optimum, minimise
from symagg.conformance.case import Case
from symagg.conformance.procedures.answer import MAX_DIAGNOSED_CANDIDATES, as_row, simplex_fault
from symagg.conformance.procedures.squared import SquaredAnswer, quadratic_form
from symagg.conformance.tiers import Tier
from symagg.conformance.values import exact, nearest, rational_number, versus

# However bad the worst candidate, it may loosen the floor only to this multiple of the best.
_WIDEST_RISK_RATIO = {"float64": 1e6, "float32": 1e2}
# Up to this condition number, a fit through the normal equations keeps half of its digits.
_MILD_CONDITION = {"float64": 1e4, "float32": 50}


class LeastSquaresAnswer(SquaredAnswer):
    @cached_property
    def gram(self) -> gram.Gram:
        return gram.gram(self.columns[0], self.columns[1:], None)

    @cached_property
    def optimum(self) -> Optimum:
        return minimise(self.gram.rows)

    @cached_property
    def risk(self) -> fmpq:
        return self.optimum.value / self.gram.denominator

    @cached_property
    def right(self) -> np.ndarray:
        return as_row(self.optimum.weights)

    def stated(self, row: int, digits: int) -> dict[str, Any]:
        weights = [rational_number(weight, digits) for weight in self.optimum.weights]
        return {"weights": weights, "risk": rational_number(self.risk, digits)}

    def expected(self, tier: Tier, digits: int) -> dict[str, Any]:
        return self.stated(0, digits) | {"unique": self.optimum.unique}

    def tolerance(self, tier: Tier) -> dict[str, Any]:
        """No risk counts for more than the spread, which is all that the weights can act on.

        A larger error enters only through the rounding of its products with that spread.
        """
        risk, spread = nearest(self.risk), self.spread_about(self.right[0])
        positive = [risk for risk in self.case.risks.tolist() if risk] or [0.0]
        largest = min(max(positive), _WIDEST_RISK_RATIO[tier.dtype] * min(positive), spread)
        size = min(risk, spread)
        rounding = tier.rounding(self.case.n) * risk**0.5 * size**0.5
        return {
            "feasibility": tier.feasibility(self.case.count),
            "risk": tier.excess * size + tier.excess_floor * largest + rounding,
        }

    def weights_fault(self, weights: np.ndarray, tier: Tier) -> str:
        if fault := simplex_fault(weights[0], tier):
            return fault
        shares = exact(weights[0].clip(0))
        risk = quadratic_form(self.gram.matrix, shares) / (self.gram.denominator * sum(shares) ** 2)
        excess, least = nearest(risk - self.risk), nearest(self.risk)
        if excess <= self.tolerance(tier)["risk"]:
            return ""
        if excess < 1e-6 * least:
            return f"its risk is above the least, {least:.6g}, by {excess:.3g}"
        return f"its risk is {versus(nearest(risk), least)}"

    def is_mild(self, tier: Tier, alone: bool) -> bool:
        case = self.case
        narrow = case.count <= min(case.n, MAX_DIAGNOSED_CANDIDATES)
        return narrow and np.linalg.cond(case.predictions) < _MILD_CONDITION[tier.dtype]

    def is_ordinary(self, tier: Tier) -> bool:
        return condition(self.case) < _MILD_CONDITION[tier.dtype]

    def calculation(self, row: int) -> Calculation:
        return replace(super().calculation(row), moments=self.moments)


def condition(case: Case) -> float:
    """The worse of the condition numbers of the predictions and of the residuals."""
    if case.count > case.n:
        return math.inf
    return max(np.linalg.cond(case.predictions - y) for y in (0, case.y[:, None]))
