"""Run a suite, and hold what came of it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from symagg.aggregation.mistakes import Mistake
from symagg.conformance.case import (
    CONVENTIONS,
    FROM_RISKS,
    PROCEDURES,
    Case,
    Convention,
    chosen,
    procedure_named,
)
from symagg.conformance.diagnosis import Diagnosis, diagnose
from symagg.conformance.judging import (
    NOT_RUN,
    PASS,
    RAISED,
    STATUSES,
    WRONG,
    Implementation,
    Outcome,
    attempt,
)
from symagg.conformance.patterns import Patterns, matching
from symagg.conformance.procedures.answer import Answer
from symagg.conformance.suite import every_case, suite
from symagg.conformance.tiers import Tier, tier_named
from symagg.conformance.watchdog import Watchdog, read_timeout
from symagg.display import Displayed
from symagg.errors import SymaggError
from symagg.exact.precision import cached_property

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


@dataclass(frozen=True, eq=False)
class Result(Displayed):
    """The outcome of every case, and what explains the failures."""

    reported_by = "symagg.conformance.report:suite_report"

    outcomes: tuple[Outcome, ...]
    tier: Tier
    expected_failures: frozenset[str] = frozenset()

    @property
    def ok(self) -> bool:
        """Whether every case ran and passed, but for the expected failures, which all failed."""
        return not (self.failures or self.unexpected_passes or self.not_run)

    def __bool__(self) -> bool:
        return self.ok

    @cached_property
    def counts(self) -> dict[str, int]:
        """The number of cases with each status."""
        found = Counter(outcome.status for outcome in self.outcomes)
        return {status: found[status] for status in STATUSES}

    @cached_property
    def failures(self) -> tuple[Outcome, ...]:
        """The failures that were not expected: silently wrong ones first, and smallest first."""
        failed = (o for o in self.outcomes if o.status not in (PASS, NOT_RUN))
        return tuple(
            sorted((o for o in failed if o.case.id not in self.expected_failures), key=_rank)
        )

    @cached_property
    def not_run(self) -> tuple[Outcome, ...]:
        """The cases left when the run gave up. Nothing is known of them."""
        return tuple(outcome for outcome in self.outcomes if outcome.status == NOT_RUN)

    @cached_property
    def commonest_exception(self) -> tuple[Outcome, ...]:
        """The failures that raised the commonest message, apart from its numbers."""
        raised = [outcome for outcome in self.failures if outcome.status == RAISED]
        commonest = [kind for kind, _ in Counter(o.kind for o in raised).most_common(1)]
        return tuple(outcome for outcome in raised if outcome.kind in commonest)

    @cached_property
    def unexpected_passes(self) -> tuple[Outcome, ...]:
        return tuple(o for o in self.outcomes if o.ok and o.case.id in self.expected_failures)

    @cached_property
    def _diagnosis(self) -> Diagnosis | None:
        known = self.expected_failures
        return diagnose([o for o in self.outcomes if o.ok or o.case.id not in known], self.tier)

    @property
    def mistake(self) -> Mistake | None:
        """The catalogued mistake behind the failures, with its description and cure."""
        return self._diagnosis.mistake if self._diagnosis else None

    def explains(self, failure: Outcome) -> bool:
        """Whether that mistake accounts for one failure. Others may have other causes."""
        return bool(self._diagnosis and self._diagnosis.explains(failure))

    @cached_property
    def smallest_explained(self) -> Outcome | None:
        return next(filter(self.explains, self.failures), None)

    @property
    def diagnosis(self) -> str | None:
        """The id of that mistake."""
        return self.mistake.id if self.mistake else None


def _rank(failure: Outcome) -> tuple[int, ...]:
    """A case of a single candidate shows little of a fault."""
    case = failure.case
    size = case.n * case.count
    spelling = len(str(case.inputs())) if size < 100 else 0
    return case.count == 1, failure.status != WRONG, size, spelling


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
