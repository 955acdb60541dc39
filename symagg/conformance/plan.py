"""Choose the cases of a suite, and run them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from symagg.conformance.case import (
    CONVENTIONS,
    FROM_RISKS,
    PROCEDURES,
    Case,
    Convention,
    chosen,
    procedure_named,
)
from symagg.conformance.judging import (
    Implementation,
    attempt,
)
from symagg.conformance.patterns import Patterns, matching
from symagg.conformance.procedures.answer import Answer
from symagg.conformance.report import suite_report
from symagg.conformance.results import SuiteOutcomes
from symagg.conformance.suite import every_case, suite
from symagg.conformance.tiers import Tier, tier_named
from symagg.conformance.watchdog import Watchdog, read_timeout
from symagg.display import Displayed
from symagg.errors import SymaggError
from symagg.render.report import Report

_OPTIONS = ("tier", "only", "exclude", "expected_failures", "timeout", *CONVENTIONS)


@dataclass(frozen=True, eq=False, repr=False)
class Plan:
    """The cases to run, the tier that judges them, and the ids of those that must fail."""

    answers: Sequence[Answer]
    tier: Tier
    expected_failures: frozenset[str]
    timeout: float | None

    @classmethod
    def of(cls, procedure: str, **options: Any) -> Plan:
        (plan,) = cls.several([procedure], **options)
        return plan

    @classmethod
    def several(
        cls,
        procedures: Sequence[str] = (),
        *,
        tier: str = "default",
        only: Patterns = (),
        exclude: Patterns = (),
        expected_failures: Patterns = (),
        timeout: float | None = 30,
        **declarations: Any,
    ) -> list[Plan]:
        """The plans that have any case. By default all procedures, each with what it can take."""
        for name in declarations:
            chosen("an option", name, _OPTIONS)
        seconds = None if timeout is None else read_timeout(timeout)
        suites = {}
        for name in map(procedure_named, procedures or PROCEDURES):
            unfit = {} if procedures or name in FROM_RISKS else {"starts_from": None}
            convention = Convention.declared(name, **declarations | unfit)
            level = tier_named(tier, convention.dtype)
            suites[name] = suite(name, convention, tier == "strict")
        cases = [answer.case for answers in suites.values() for answer in answers]
        known = matching(expected_failures, cases, "expected failures")
        picked = matching(only, cases, "only") or frozenset(cases)
        # It is no slip to exclude what another option has left out already.
        dropped = matching(exclude, [c for name in suites for c in every_case(name)], "exclude")
        kept = {(c.procedure, c.id) for c in picked} - {(c.procedure, c.id) for c in dropped}
        if not kept:
            raise SymaggError("exclude: no case is left to run")
        parts = (
            [a for a in answers if (name, a.case.id) in kept] for name, answers in suites.items()
        )
        return [cls(part, level, frozenset(c.id for c in known), seconds) for part in parts if part]

    def run(
        self, implementation: Implementation, progress: Callable[[int, int], None] | None = None
    ) -> Result:
        if not callable(implementation):
            raise SymaggError("the implementation must be a function that takes a case")
        outcomes, watched = [], Watchdog(implementation, self.timeout)
        for answer in self.answers:
            outcomes.append(attempt(answer, watched, self.tier))
            if progress:
                progress(len(outcomes), len(self.answers))
        return Result(tuple(outcomes), self.tier, self.expected_failures)


class Result(Displayed, SuiteOutcomes):
    """The outcomes of a run, which show themselves as a report."""

    def to_report(self) -> Report:
        return suite_report(self)


def run(procedure: str, implementation: Implementation, **options: Any) -> Result:
    """Run `implementation(case)` on every case of a procedure's suite.

    The options are `tier` ("strict", "default" or "loose"); `only`, `exclude` and
    `expected_failures` (ids, wildcard patterns or flags, or the Path of a file of them); `timeout`,
    in seconds for each case, or None; and the declared convention: `dtype="float32"`,
    `parameter="learning_rate"`, `loss="sum"`, `prior=False`, `starts_from="risks"`, and
    `ties="first"` or `"shared"`.
    """
    return Plan.of(procedure, **options).run(implementation)


def cases(procedure: str, **options: Any) -> list[Case]:
    """The cases that `run` gives an implementation, under the same options."""
    return [answer.given.copy() for answer in Plan.of(procedure, **options).answers]
