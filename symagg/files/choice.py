"""What a user says about how a file is to be read."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from symagg.errors import SymaggError


@dataclass(frozen=True)
class Choice:
    """What the user asked for. None leaves it to the file."""

    response: str | None = None
    candidates: Sequence[str] | None = None
    prior: Any = None
    probabilities: Any = None
    decimal: str | None = None
    score: str | None = None

    @property
    def likelihoods(self) -> bool:
        return self.score == "log-likelihood"


def check_score(score: object) -> None:
    if score not in (None, "squared", "log", "log-likelihood"):
        raise SymaggError(f"the score must be squared, log or log-likelihood, not {score!r}")
