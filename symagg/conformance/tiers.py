"""The levels of accuracy, in each width of float.

Every tolerance is a tier's accuracy plus what rounding alone can do on that case.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from symagg.conformance.case import chosen


@dataclass(frozen=True)
class Tier:
    """A level of accuracy."""

    name: str
    dtype: str
    relative: float  # Error in an exponential weight or a risk, over its true value.
    negligible: float  # Absolute error in an exponential weight.
    distance: float  # Distance outside the simplex, or from a projection.
    excess: float  # Excess risk of a fit, over the optimal risk...
    excess_floor: float  # ...and over the largest risk of a candidate.
    slack: float  # Multiple of the worst-case rounding error of the plain formulas.

    @cached_property
    def limits(self) -> np.finfo:
        return np.finfo(self.dtype)

    @property
    def log_smallest(self) -> float:
        """Below this, an exponential starts to lose digits."""
        return math.log(self.limits.smallest_normal)

    def rounding(self, terms: int) -> float:
        """The relative error that is allowed in a sum of so many terms, each a few operations."""
        return self.slack * (terms + 8) * float(self.limits.eps)

    def feasibility(self, count: int) -> float:
        """How far one of so many weights may be below 0, or their sum from 1."""
        return max(self.distance, count * float(self.limits.eps))


_TIERS = (
    Tier("strict", "float64", 1e-13, 1e-300, 1e-13, 1e-12, 1e-14, 1),
    Tier("default", "float64", 1e-10, 1e-250, 1e-8, 1e-6, 1e-11, 16),
    Tier("loose", "float64", 1e-4, 1e-6, 1e-5, 1e-3, 1e-6, 1024),
    Tier("strict", "float32", 1e-6, 1e-37, 1e-6, 1e-5, 1e-6, 1),
    Tier("default", "float32", 1e-5, 1e-30, 1e-5, 1e-4, 1e-5, 2),
    Tier("loose", "float32", 1e-2, 1e-4, 1e-3, 1e-2, 1e-4, 16),
)


def tier_named(name: str, dtype: str) -> Tier:
    tiers = {tier.name: tier for tier in _TIERS if tier.dtype == dtype}
    return tiers[chosen("tier", name, tiers)]
