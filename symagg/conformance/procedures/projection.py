"""The point of the simplex nearest to a given one, judged by its distance in each coordinate."""

from dataclasses import replace
from functools import cached_property
from itertools import accumulate
from typing import Any

import numpy as np
from flint import fmpq, fmpq_mat

from symagg.aggregation.miscalculations import Calculation
from symagg.conformance.procedures.answer import (
    MAX_DIAGNOSED_CANDIDATES,
    Answer,
    Output,
    as_row,
    beyond,
    entry_fault,
)
from symagg.conformance.tiers import Tier, tier_named
from symagg.conformance.values import Exact, exact, rational_number

# Rounding at the size of the point is excused up to this share of the mean positive weight.
_MOST_BLUR = 1 / 32


class ProjectionAnswer(Answer):
    @cached_property
    def weights(self) -> Exact:
        """The point less one threshold, cut off at 0.

        No k coordinates can exceed the threshold by more than 1 in all, and the support's do.
        """
        point = exact(self.case.point)
        sums = accumulate(sorted(point, reverse=True))
        threshold = max((total - 1) / k for k, total in enumerate(sums, 1))
        return [max(x - threshold, fmpq(0)) for x in point]

    @cached_property
    def right(self) -> np.ndarray:
        return as_row(self.weights)

    def stated(self, row: int, digits: int) -> dict[str, Any]:
        return {"weights": [rational_number(weight, digits) for weight in self.weights]}

    def _blur(self, tier: Tier) -> tuple[float, float]:
        """How far a threshold that is summed at the point's own size may be off, and the limit."""
        support = sum(map(bool, self.weights))
        size = abs(self.case.point.max()) + 1 / support
        return tier.rounding(support) * size, _MOST_BLUR / support

    @property
    def is_extreme(self) -> bool:
        """Whether the point is so far off that code must subtract its largest coordinate first."""
        blur, limit = self._blur(tier_named("strict", self.case.convention.dtype))
        return blur > limit

    def tolerance(self, tier: Tier) -> dict[str, Any]:
        return {"weights": np.full(self.case.count, tier.distance + min(self._blur(tier)))}

    def fault(self, output: Output, tier: Tier) -> str:
        allowed = self.tolerance(tier)["weights"]
        return entry_fault(self, output.values, beyond(output.values, self.right, allowed))

    def is_mild(self, tier: Tier, alone: bool) -> bool:
        return self.case.count <= MAX_DIAGNOSED_CANDIDATES and np.abs(self.case.point).max() < 100

    def calculation(self, row: int) -> Calculation:
        """A projection is least squares on the unit vectors."""
        count = self.case.count
        data = fmpq_mat(count, count + 1)
        for j, x in enumerate(exact(self.case.point)):
            data[j, j], data[j, count] = 1, x
        return replace(super().calculation(row), moments=data.transpose() * data)
