"""The candidate of least risk."""

from functools import cached_property
from typing import Any

import numpy as np
from flint import fmpq

from symagg.conformance.procedures.answer import as_row, simplex_fault
from symagg.conformance.procedures.squared import SquaredAnswer
from symagg.conformance.tiers import Tier
from symagg.conformance.values import Exact, nearest, rational_number


class SelectionAnswer(SquaredAnswer):
    @cached_property
    def risk(self) -> fmpq:
        return min(self.risks)

    @cached_property
    def ties(self) -> list[int]:
        return [j for j, risk in enumerate(self.risks) if risk == self.risk]

    @cached_property
    def weights(self) -> Exact:
        picked = self.ties if self.case.convention.ties == "shared" else self.ties[:1]
        return [fmpq(int(j in picked), len(picked)) for j in range(self.case.count)]

    @cached_property
    def right(self) -> np.ndarray:
        return as_row(self.weights)

    def acceptable(self, tier: Tier) -> list[int]:
        """The candidates whose risk is the least, or too close to it to tell."""
        if self.case.y is None:
            return self.ties
        least = nearest(self.risk)
        rounding = 2 * self.shared_rounding(least, self.spread, tier)
        bound = tier.relative * min(least, self.spread) + rounding
        return [j for j, risk in enumerate(self.risks) if nearest(risk - self.risk) <= bound]

    def stated(self, row: int, digits: int) -> dict[str, Any]:
        weights = [rational_number(weight, digits) for weight in self.weights]
        return {"weights": weights, "risk": rational_number(self.risk, digits)}

    def expected(self, tier: Tier, digits: int) -> dict[str, Any]:
        return self.stated(0, digits) | {"ties": self.ties, "acceptable": self.acceptable(tier)}

    def tolerance(self, tier: Tier) -> dict[str, Any]:
        return {"feasibility": tier.feasibility(self.case.count)}

    def weights_fault(self, weights: np.ndarray, tier: Tier) -> str:
        if fault := simplex_fault(weights[0], tier):
            return fault
        allowed, trifle = self.acceptable(tier), tier.feasibility(self.case.count)
        stray = weights[0].copy()
        stray[allowed] = 0
        if stray.max() > trifle:
            j = int(stray.argmax())
            excess = nearest(self.risks[j] - self.risk)
            return f"it selects candidate {j}, whose risk is above the least by {excess:.3g}"
        rule = self.case.convention.ties
        if rule != "any" and allowed == self.ties and np.abs(weights - self.right).max() > trifle:
            return f'candidates {self.ties} tie exactly, and it does not keep to ties="{rule}"'
        return ""

    def is_mild(self, tier: Tier, alone: bool) -> bool:
        risks, apart = self.case.risks, max(1e-6, 100 * tier.relative)
        return bool((np.diff(np.sort(risks)) > apart * np.abs(risks).max()).all())
