"""What a check finds: a verdict for each step, and their tally."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Literal, get_args

from symagg.display import Displayed
from symagg.documents.places import Span
from symagg.documents.source import Document

Status = Literal["proved", "rounded", "wrong", "conditional", "given", "unchecked"]
STATUSES: tuple[Status, ...] = get_args(Status)


class Cause(StrEnum):
    """Why a step has its status. These names are stable."""

    IDENTITY = "identity"
    FOLLOWS = "follows"
    OPTIMUM = "optimum"
    ROUNDING = "rounding"
    COUNTEREXAMPLE = "counterexample"
    WRONG_VALUE = "wrong-value"
    UNEXPECTED = "expected-wrong"
    CONDITION = "condition"
    LAPSED = "out-of-scope"
    INHERITED = "inherited"
    DEFINITION = "definition"
    DATA = "data"
    HYPOTHESIS = "hypothesis"
    CASE = "case"
    POSED = "posed"
    DENIED = "denied"
    TRUSTED = "trusted"
    NOTATION = "notation"
    MISSING_CONTEXT = "missing-context"
    NO_PROOF = "no-proof"
    SKIPPED = "skipped"
    CRASH = "crash"


_CODES: dict[Status, tuple[Cause, ...]] = {
    "proved": (Cause.IDENTITY, Cause.FOLLOWS, Cause.OPTIMUM),
    "rounded": (Cause.ROUNDING,),
    "wrong": (Cause.COUNTEREXAMPLE, Cause.WRONG_VALUE, Cause.UNEXPECTED),
    "conditional": (Cause.CONDITION, Cause.LAPSED, Cause.INHERITED),
    "given": (
        Cause.DEFINITION,
        Cause.DATA,
        Cause.HYPOTHESIS,
        Cause.CASE,
        Cause.POSED,
        Cause.DENIED,
        Cause.TRUSTED,
    ),
    "unchecked": (
        Cause.NOTATION,
        Cause.MISSING_CONTEXT,
        Cause.NO_PROOF,
        Cause.SKIPPED,
        Cause.CRASH,
    ),
}
STATUS_OF = {code: status for status, codes in _CODES.items() for code in codes}


@dataclass(frozen=True)
class Step:
    """One relation sign with its two sides, and the verdict on it.

    `sign` is where the sign stands (in a table cell without one, the value), and `extent` runs
    from the start of the left side to the end of the right. `source` is the step as TeX.
    `expected` marks a wrong step that an `expect-wrong` comment announced.
    """

    sign: Span
    extent: Span
    source: str
    status: Status
    reason: str
    used: tuple[str, ...] = ()
    conventions: tuple[str, ...] = ()
    counterexample: str = ""
    value: str = ""
    slip: str = ""
    expected: bool = False
    code: Cause = Cause.NO_PROOF

    @property
    def file(self) -> str:
        return self.sign.source.file

    @property
    def cell(self) -> int | None:
        return self.sign.source.cell

    @property
    def line(self) -> int:
        return self.sign.line

    @property
    def column(self) -> int:
        return self.sign.column

    def __repr__(self) -> str:
        return f"<{self.status} at {self.sign}: {self.source}>"

    def fails(self, strict: bool = False) -> bool:
        """Whether this step fails the run."""
        if self.expected:
            return False
        broken = self.status == "wrong" or self.code is Cause.CRASH
        return broken or (strict and self.status in ("conditional", "unchecked"))


@dataclass(frozen=True)
class CheckResult(Displayed):
    """The steps of some documents, in the order of reading."""

    steps: tuple[Step, ...]
    documents: tuple[Document, ...] = field(repr=False)
    strict: bool = False

    @property
    def counts(self) -> dict[Status, int]:
        """The number of steps of every status, zeros too."""
        return {status: sum(step.status == status for step in self.steps) for status in STATUSES}

    @property
    def verified(self) -> int:
        """How many asserted steps are proved, or right to the digits shown."""
        return sum(step.status in ("proved", "rounded") for step in self.steps)

    @property
    def failures(self) -> tuple[Step, ...]:
        return tuple(step for step in self.steps if step.fails(self.strict))

    @property
    def ok(self) -> bool:
        return not self.failures
