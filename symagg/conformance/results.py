"""What came of a suite: its failures, and the mistake that explains them."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from symagg.aggregation.mistakes import Mistake
from symagg.conformance.diagnosis import Diagnosis, diagnose
from symagg.conformance.judging import (
    NOT_RUN,
    PASS,
    RAISED,
    STATUSES,
    WRONG,
    CaseOutcome,
)
from symagg.conformance.tiers import Tier


@dataclass(frozen=True, eq=False)
class SuiteOutcomes:
    """The outcome of every case, and what explains the failures."""

    outcomes: tuple[CaseOutcome, ...]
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

    @property
    def failed(self) -> list[CaseOutcome]:
        """The cases that ran and did not pass, whether or not that was expected."""
        return [outcome for outcome in self.outcomes if outcome.status not in (PASS, NOT_RUN)]

    @cached_property
    def failures(self) -> tuple[CaseOutcome, ...]:
        """The failures that were not expected: silently wrong ones first, and smallest first."""
        return tuple(
            sorted((o for o in self.failed if o.case.id not in self.expected_failures), key=_rank)
        )

    @cached_property
    def not_run(self) -> tuple[CaseOutcome, ...]:
        """The cases left when the run gave up. Nothing is known of them."""
        return tuple(outcome for outcome in self.outcomes if outcome.status == NOT_RUN)

    @cached_property
    def commonest_exception(self) -> tuple[CaseOutcome, ...]:
        """The failures that raised the commonest message, apart from its numbers."""
        raised = [outcome for outcome in self.failures if outcome.status == RAISED]
        commonest = [kind for kind, _ in Counter(o.kind for o in raised).most_common(1)]
        return tuple(outcome for outcome in raised if outcome.kind in commonest)

    @cached_property
    def unexpected_passes(self) -> tuple[CaseOutcome, ...]:
        return tuple(o for o in self.outcomes if o.ok and o.case.id in self.expected_failures)

    @cached_property
    def _diagnosis(self) -> Diagnosis | None:
        known = self.expected_failures
        return diagnose([o for o in self.outcomes if o.ok or o.case.id not in known], self.tier)

    @property
    def mistake(self) -> Mistake | None:
        """The catalogued mistake behind the failures, with its description and cure."""
        return self._diagnosis.mistake if self._diagnosis else None

    def explains(self, failure: CaseOutcome) -> bool:
        """Whether that mistake accounts for one failure. Others may have other causes."""
        return bool(self._diagnosis and self._diagnosis.explains(failure))

    @cached_property
    def smallest_explained(self) -> CaseOutcome | None:
        return next(filter(self.explains, self.failures), None)

    @property
    def diagnosis(self) -> str | None:
        """The id of that mistake."""
        return self.mistake.id if self.mistake else None


def _rank(failure: CaseOutcome) -> tuple[int, ...]:
    """A case of a single candidate shows little of a fault."""
    case = failure.case
    size = case.n * case.count
    spelling = len(str(case.inputs())) if size < 100 else 0
    return case.count == 1, failure.status != WRONG, size, spelling
