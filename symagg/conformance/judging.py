"""Judge one output against the exact answer."""

import re
import warnings
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from symagg.conformance.case import Case
from symagg.conformance.outputs import MalformedError, read_output, realised
from symagg.conformance.procedures.answer import Answer, Output
from symagg.conformance.tiers import Tier, tier_named

STATUSES = ("pass", "inaccurate", "silently wrong", "raised", "not run")
PASS, INACCURATE, WRONG, RAISED, NOT_RUN = STATUSES

Implementation = Callable[[Case], Any]


class NoAnswerError(Exception):
    """Raised on behalf of a program that gave no answer. The message is the whole reason."""


class NotRunError(Exception):
    """The case was never put to the implementation, as when that had stopped answering."""


@dataclass(frozen=True, eq=False)
class CaseOutcome:
    """How one case went. An inaccurate output fails its tier, but would pass the loose one."""

    answer: Answer = field(repr=False)
    status: str
    reason: str = ""
    output: Output | None = field(default=None, repr=False)
    error: BaseException | None = field(default=None, repr=False)

    @property
    def case(self) -> Case:
        return self.answer.given

    @property
    def ok(self) -> bool:
        return self.status == PASS

    @property
    def values(self) -> np.ndarray:
        """The rows of weights, or the one value, that came back; nothing if none could be read."""
        return self.output.values if self.output else np.empty((0, self.case.count))

    @property
    def kind(self) -> str:
        """The reason without its numbers, which one exception has on every case."""
        return re.sub(r"[-+]?\d[\d.e+-]*", "#", self.reason)


def attempt(answer: Answer, implementation: Implementation, tier: Tier) -> CaseOutcome:
    """Run an implementation on a copy of the case, and judge what comes of it."""
    try:
        with warnings.catch_warnings():
            # The cases are meant to provoke warnings. Only the answer is judged.
            warnings.simplefilter("ignore")
            returned = realised(implementation(answer.given.copy()))
    except NotRunError as error:
        return CaseOutcome(answer, NOT_RUN, str(error))
    except NoAnswerError as error:
        return CaseOutcome(answer, RAISED, str(error), error=error)
    except (Exception, SystemExit) as error:
        return CaseOutcome(answer, RAISED, f"{type(error).__name__}: {error!s:.300}", error=error)
    return judge(answer, returned, tier)


def judge(answer: Answer, returned: Any, tier: Tier) -> CaseOutcome:
    try:
        output = read_output(answer, returned)
    except MalformedError as error:
        return CaseOutcome(answer, WRONG, str(error), error.output)
    with np.errstate(all="ignore"):
        if not (reason := answer.fault(output, tier)):
            return CaseOutcome(answer, PASS, output=output)
        status = WRONG if answer.fault(output, tier_named("loose", tier.dtype)) else INACCURATE
    return CaseOutcome(answer, status, reason, output)
