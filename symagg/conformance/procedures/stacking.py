"""Stacking of log-likelihoods, judged by feasibility and by excess log loss."""

import math
from collections.abc import Collection
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
from flint import arb

from symagg.aggregation.miscalculations import Calculation
from symagg.aggregation.stacking import Likelihoods, StackingOptimum, stack
from symagg.conformance.procedures.answer import Answer, Output, simplex_fault
from symagg.conformance.procedures.gibbs import weigh
from symagg.conformance.tiers import Tier
from symagg.conformance.values import Number, decimal_number, exact, rational_number
from symagg.exact.digits import decimal_text
from symagg.exact.numbers import rational
from symagg.exact.packing import read_array
from symagg.exact.precision import precision

_BITS = 96


class StackingAnswer(Answer):
    @cached_property
    def likelihoods(self) -> Likelihoods:
        """The data less each row's largest, which changes no weight and no difference in loss."""
        logs = self.case.log_likelihoods.T
        columns = [read_array(np.nan_to_num(row, neginf=0), str, "binary") for row in logs]
        return replace(Likelihoods.of_logs(columns, np.isneginf(logs)), offset=rational(0))

    @cached_property
    def optimum(self) -> StackingOptimum:
        return stack(self.likelihoods)

    @cached_property
    def least(self) -> arb:
        return self.optimum.enclose_risk(_BITS)

    @cached_property
    def right(self) -> np.ndarray:
        return np.array([[float(weight) for weight in self.optimum.enclose(_BITS)]])

    def stated(self, row: int, digits: int) -> dict[str, Any]:
        def number(weight: Any) -> Number:
            if weight.is_Rational:
                return rational_number(rational(weight), digits)
            return decimal_number(decimal_text(weight, digits))

        return {"weights": [number(weight) for weight in self.optimum.weights]}

    def expected(self, tier: Tier, digits: int) -> dict[str, Any]:
        return self.stated(0, digits) | {"unique": self.optimum.unique}

    def tolerance(self, tier: Tier) -> dict[str, Any]:
        """A difference in log loss has no unit, so its tolerance is the same on all data."""
        count = self.case.count
        return {
            "feasibility": tier.feasibility(count),
            "excess": tier.excess + tier.rounding(count),
        }

    def fault(self, output: Output, tier: Tier) -> str:
        if fault := simplex_fault(output.values[0], tier):
            return fault
        shares = exact(output.values[0].clip(0))
        total = sum(shares)
        loss = self.likelihoods.enclose_risk([share / total for share in shares], _BITS)
        if not loss.is_finite():
            return "its mixture gives probability 0 to an observation"
        least = self.least
        with precision(_BITS):
            excess = float(loss - least)
        within = excess <= self.tolerance(tier)["excess"]
        return "" if within else f"its mean log loss is above the least by {excess:.3g}"

    def is_mild(self, tier: Tier, alone: bool) -> bool:
        return not self.hazards(tier) and self.optimum.unique

    def noise(self, tier: Tier) -> np.ndarray:
        """The loss is flat at its least, so weights are known to the root of its tolerance."""
        return np.full(self.shape, tier.excess**0.5)

    def calculation(self, row: int) -> Calculation:
        logs = self.case.log_likelihoods
        losses = (logs.max(axis=1, keepdims=True) - logs).sum(axis=0).clip(max=1e300)
        return replace(super().calculation(row), risks=losses.tolist(), weigh=weigh)

    def hazards(self, tier: Tier) -> Collection[str]:
        """Whether a row's best density leaves the floats, unshifted or with one shift for all."""
        rows = self.case.log_likelihoods.max(axis=1)
        largest = np.append(rows, rows - rows.max())
        inside = (largest > tier.log_smallest) & (largest < math.log(tier.limits.max))
        return [] if inside.all() else ["no-max-shift"]

    def shows(self, hazard: str, output: Output, tier: Tier) -> bool:
        """Whether the weights have no value, or are the equal ones that a solver starts from."""
        weights = output.values
        return not np.isfinite(weights).all() or np.allclose(weights, 1 / weights.size)
