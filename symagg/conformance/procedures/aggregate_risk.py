"""The risk of the predictions that given weights make."""

from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
from flint import fmpq, fmpq_mat

from symagg.aggregation.miscalculations import Calculation
from symagg.conformance.procedures.answer import Output, as_row, beyond, entry_fault
from symagg.conformance.procedures.squared import SquaredAnswer, quadratic_form
from symagg.conformance.tiers import Tier
from symagg.conformance.values import exact, nearest, rational_number


class AggregateRiskAnswer(SquaredAnswer):
    returns, is_scalar = "risk", True

    def loss_of(self, weights: Any) -> fmpq:
        """The loss of any weights' predictions, mean or summed as declared."""
        return quadratic_form(self.moments, exact([*weights, -1])) * self.summing

    @cached_property
    def risk(self) -> fmpq:
        return self.loss_of(self.case.weights)

    @cached_property
    def right(self) -> np.ndarray:
        return as_row([self.risk])

    @cached_property
    def mixes_without_rounding(self) -> bool:
        """Whether floats give the predictions of the case's weights exactly, in any order."""
        shares, _ = fmpq_mat([exact(self.case.weights)]).numer_denom()
        largest = int(np.abs(self.integers[0]).max()) * sum(abs(x) for x in shares.entries())
        return largest < 2 ** (np.finfo(self.case.convention.dtype).nmant + 1)

    @property
    def is_fair(self) -> bool:
        """False where an offset would make even the plain formula round its predictions."""
        return "offset" not in self.case.flags or self.mixes_without_rounding

    def stated(self, row: int, digits: int) -> dict[str, Any]:
        return {"risk": rational_number(self.risk, digits)}

    def tolerance(self, tier: Tier) -> dict[str, Any]:
        """Through the Gram matrix or the diversity, terms the size of the average risk cancel.

        Through the predictions, each is rounded at its own size, unless that arithmetic is exact.
        """
        case, sizes = self.case, np.abs(self.case.weights)
        risk = nearest(self.risk) / self.summing
        allowed = tier.relative * risk + tier.rounding(case.n + case.count) * (sizes @ case.risks)
        if not self.mixes_without_rounding:
            shift = tier.rounding(case.count) * (np.abs(case.predictions) @ sizes).max()
            allowed += shift * (2 * risk**0.5 + shift)
        return {"risk": float(allowed * self.summing)}

    def fault(self, output: Output, tier: Tier) -> str:
        return entry_fault(self, output.values, beyond(output.values, self.right, self.noise(tier)))

    def noise(self, tier: Tier) -> np.ndarray:
        return np.array([[self.tolerance(tier)["risk"]]])

    def calculation(self, row: int) -> Calculation:
        return replace(
            super().calculation(row),
            weights=self.case.weights.tolist(),
            risk_of=lambda weights: nearest(self.loss_of(weights)),
        )
