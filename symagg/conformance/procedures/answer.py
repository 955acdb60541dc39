"""What the suites need to know of any procedure."""

from abc import ABC, abstractmethod
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from symagg.aggregation.miscalculations import Calculation
from symagg.conformance.case import Case
from symagg.conformance.tiers import Tier
from symagg.conformance.values import Exact, Number, nearest, versus

NOT_FINITE = "it returned NaN or infinity"
# Past this many candidates, the exact fits of the mistakes cost more than a name is worth.
MAX_DIAGNOSED_CANDIDATES = 100


@dataclass(frozen=True, eq=False)
class Output:
    """What came back. `values` has the shape of the answer's `right`."""

    values: np.ndarray
    predictions: np.ndarray | None = None


class Answer(ABC):
    """A case, and the exact quantities that judge it. Each is found on first use.

    `case` holds its numbers as doubles, and `given` holds the same ones at the declared width.
    """

    # The name of what an implementation returns, and whether that is one number.
    returns: ClassVar[str] = "weights"
    is_scalar: ClassVar[bool] = False

    def __init__(self, case: Case) -> None:
        self.case = case.as_type(case.convention.dtype).as_type("float64")

    @cached_property
    def given(self) -> Case:
        return self.case.as_type(self.case.convention.dtype)

    @property
    def shape(self) -> tuple[int, int]:
        return 1, 1 if self.is_scalar else self.case.count

    @cached_property
    @abstractmethod
    def right(self) -> np.ndarray:
        """The right values as doubles, in one row unless the procedure is online."""

    @abstractmethod
    def stated(self, row: int, digits: int) -> dict[str, Number | list[Number]]:
        """The right answer by name, correctly rounded."""

    @abstractmethod
    def tolerance(self, tier: Tier) -> dict[str, Any]:
        """The absolute errors that are allowed, by the names that the vectors give them."""

    @abstractmethod
    def fault(self, output: Output, tier: Tier) -> str:
        """What is wrong with an output, or nothing."""

    def expected(self, tier: Tier, digits: int) -> dict[str, Any]:
        """The right answer as the vectors hold it."""
        return self.stated(0, digits)

    def telling_row(self, output: Output | None, tier: Tier) -> int | None:
        """The row to show of a failure, if the answer has several."""
        return None

    @property
    def is_fair(self) -> bool:
        """Whether the case belongs in a suite."""
        return True

    @property
    def is_extreme(self) -> bool:
        """Whether the case is beyond the usual careful code, at this width."""
        return "extreme" in self.case.flags

    # The rest serves the diagnosis.

    def is_mild(self, tier: Tier, alone: bool) -> bool:
        """Whether mistaken code would give one definite answer, clear of rounding."""
        return True

    def is_ordinary(self, tier: Tier) -> bool:
        """Whether the case is free of what code often treats apart, such as a prior."""
        return "prior" not in self.case.flags

    def calculation(self, row: int) -> Calculation:
        """What the catalogue needs to work out its mistakes."""
        return Calculation(self.right[row].tolist(), (), in_code=True)

    def noise(self, tier: Tier) -> np.ndarray:
        """The differences from the right values that mean nothing."""
        return np.full(self.shape, 10 * tier.distance)

    def hazards(self, tier: Tier) -> Collection[str]:
        """The ids of the mistakes that harm only harsh cases, and could harm this one."""
        return ()

    def shows(self, hazard: str, output: Output, tier: Tier) -> bool:
        """Whether a wrong output has the symptoms of one of those."""
        return False


def as_row(values: Exact) -> np.ndarray:
    return np.array([[nearest(value) for value in values]])


def simplex_fault(weights: np.ndarray, tier: Tier) -> str:
    allowed = tier.feasibility(len(weights))
    if not np.isfinite(weights).all():
        return NOT_FINITE
    if weights.min() < -allowed:
        return f"weights[{weights.argmin()}] is negative: {weights.min():.3g}"
    if not abs(weights.sum() - 1) <= allowed:
        return f"the weights sum to {versus(weights.sum(), 1)}"
    return ""


def entry_fault(answer: Answer, values: np.ndarray, outside: np.ndarray) -> str:
    """The worst of the entries that are out of tolerance, in the first row that has any."""
    if not outside.any():
        return ""
    if not np.isfinite(values[np.isfinite(answer.right)]).all():
        return NOT_FINITE
    row = int(outside.any(axis=1).argmax())
    j = int(np.where(outside[row], np.abs(values - answer.right)[row], -1).argmax())
    place = f"{row}, {j}" if answer.case.procedure == "online_weights" else j
    name = f"the {answer.returns}" if answer.is_scalar else f"{answer.returns}[{place}]"
    return f"{name} is {versus(values[row, j], answer.right[row, j])}"


def beyond(values: np.ndarray, right: np.ndarray, allowed: Any) -> np.ndarray:
    """Which values are too far from the right ones. An infinity must be met exactly."""
    return ~((np.abs(values - right) <= allowed) | (values == right))
