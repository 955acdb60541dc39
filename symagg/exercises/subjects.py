"""What a part asks for, and the other values of its question, which an answer may mention."""

from dataclasses import dataclass
from typing import Any, Literal

# Most are attributes of an aggregate. `risks` are the candidates', and `risk` is the aggregate's.
Quantity = Literal[
    "weights",
    "risks",
    "risk",
    "predictions",
    "temperature",
    "average_risk",
    "diversity",
    "ratio",
    "probability",
    "factor",
]
DataKind = Literal["sample", "population"]


@dataclass(frozen=True)
class Subject:
    """The `quantity` asked for: all of it, one `entry` (from 1), or at several `temperatures`.

    The attributes of `source`, which is usually an aggregate, are the values of the question.
    `data` says which of a sample and its population is meant, where the question has both.
    """

    quantity: Quantity | None = None
    source: Any = None
    entry: int | None = None
    temperatures: tuple[Any, ...] = ()
    data: DataKind | None = None

    def value(self, quantity: Quantity, entry: int | None = None) -> Any:
        """A value of the question, or None if it has none of that name."""
        holder = (
            getattr(self.source, "problem", self.source) if quantity == "risks" else self.source
        )
        found = getattr(holder, quantity, None)
        if not isinstance(found, tuple):
            return found if entry is None else None
        entry = 1 if entry is None and len(found) == 1 else entry
        return found[entry - 1] if entry and entry <= len(found) else None
