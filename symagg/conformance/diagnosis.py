"""Name the catalogued mistake that explains an implementation's outputs, if just one does.

Most mistakes are the same on every input. One of those is named when a single form of it
reproduces the output on every mild case, whether that case passed or failed. The others are
known by their symptoms.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from symagg.aggregation.mistakes import MISTAKES, Mistake
from symagg.conformance import symptoms
from symagg.conformance.judging import NOT_RUN, WRONG, CaseOutcome
from symagg.conformance.procedures.answer import MAX_DIAGNOSED_CANDIDATES
from symagg.conformance.procedures.exponential import DIAGNOSED_ROWS
from symagg.conformance.tiers import Tier, tier_named

# A mistake must account for all but this share of an output's distance from the right answer.
_UNEXPLAINED = 1e-3
# It must explain this many failures, unless there are fewer cases than that.
_WITNESSES = 2
_LARGEST_THRESHOLD = 0.11
# These solve for all their weights at once, so an error in one is an error in all.
_FITS = ("least_squares", "simplex_projection", "stacking")


@dataclass(frozen=True, eq=False)
class Diagnosis:
    """A mistake, and the failures that it accounts for. Others may have other causes."""

    mistake: Mistake
    _shown_by: Callable[[CaseOutcome], bool]
    _fewest_candidates: int

    def explains(self, outcome: CaseOutcome) -> bool:
        with np.errstate(all="ignore"):
            considered = not outcome.ok and outcome.case.count >= self._fewest_candidates
            return considered and self._shown_by(outcome)


def diagnose(outcomes: Sequence[CaseOutcome], tier: Tier) -> Diagnosis | None:
    outcomes = [outcome for outcome in outcomes if outcome.status != NOT_RUN]
    needed = _WITNESSES if len(outcomes) > _WITNESSES else 1
    # Code often refuses a single candidate or treats it apart, and there is nothing to weigh.
    fewest = 2 if any(outcome.case.count > 1 for outcome in outcomes) else 1
    outcomes = [outcome for outcome in outcomes if outcome.case.count >= fewest]
    failures = [outcome for outcome in outcomes if not outcome.ok]
    if not failures:
        return None
    with np.errstate(all="ignore"):
        found = (
            symptoms.hazard(outcomes, tier, needed)
            or _reproduced(outcomes, tier_named("default", tier.dtype), needed)
            or symptoms.stall(failures, _WITNESSES)
            or symptoms.single_precision(failures, tier, needed)
        )
    return Diagnosis(MISTAKES[found[0]], found[1], fewest) if found else None


def _reproduced(
    outcomes: Sequence[CaseOutcome], tier: Tier, needed: int
) -> symptoms.Finding | None:
    """The one mistake of which a form fits all the evidence."""
    evidence = [o for o in outcomes if _is_evidence(o, tier, alone=len(outcomes) == 1)]
    # Failures come first, since they rule a mistake out soonest.
    evidence.sort(key=lambda outcome: outcome.ok)
    procedure = outcomes[0].case.procedure
    mistakes = [m for m in MISTAKES.values() if m.in_code and procedure in m.forms]
    # What code does with a prior or a singular matrix should not hide a mistake in the rest.
    for some in (evidence, [o for o in evidence if o.answer.is_ordinary(tier)]):
        comparison = _Comparison(tier, _threshold(some))
        if found := [m for m in mistakes if comparison.witnesses(m, some) >= needed]:
            return None if found[1:] else (found[0].id, partial(comparison.explains, found[0]))
    return None


def _is_evidence(outcome: CaseOutcome, tier: Tier, alone: bool) -> bool:
    """Whether a mistaken implementation would give one definite answer, clear of rounding."""
    harsh = {"scale", "offset", "extreme"} & set(outcome.case.flags)
    return not harsh and _is_comparable(outcome) and outcome.answer.is_mild(tier, alone)


def _is_comparable(outcome: CaseOutcome) -> bool:
    costly = outcome.case.procedure in _FITS and outcome.case.count > MAX_DIAGNOSED_CANDIDATES
    return bool(outcome.output and not costly and np.isfinite(_compared(outcome)).all())


def _threshold(evidence: list[CaseOutcome]) -> float:
    """The largest small weight that came back as zero."""
    lost = (o.answer.right[np.nonzero(_compared(o) == 0)] for o in evidence)
    return max((x for some in lost for x in some.tolist() if x < _LARGEST_THRESHOLD), default=0)


def _compared(outcome: CaseOutcome) -> np.ndarray:
    """The first rows of an output. Those after a lost weight depend on how code keeps its state."""
    values = outcome.values[:DIAGNOSED_ROWS]
    if len(values) == 1:
        return values
    lost = ((values == 0) & (outcome.answer.right[:DIAGNOSED_ROWS] > 0)).any(axis=1)
    return values[: lost.argmax() + 1] if lost.any() else values


@dataclass(frozen=True)
class _Comparison:
    """Sets outputs beside what the forms of a mistake give."""

    tier: Tier
    threshold: float

    def witnesses(self, mistake: Mistake, evidence: list[CaseOutcome]) -> int:
        """The most failures that one form explains, among the forms that no case contradicts."""
        counts: Counter[int] = Counter()
        contradicted: set[int] = set()
        for outcome in evidence:
            forms = self._mistaken(mistake, outcome)
            for index in set(range(len(forms))) - contradicted:
                explained = self._explained(mistake, outcome, forms[index])
                if explained is None:
                    contradicted.add(index)
                else:
                    counts[index] += explained
            if forms and len(contradicted) >= len(forms):
                return 0
        return max((counts[index] for index in counts.keys() - contradicted), default=0)

    def explains(self, mistake: Mistake, outcome: CaseOutcome) -> bool:
        forms = self._mistaken(mistake, outcome) if _is_comparable(outcome) else []
        return any(self._explained(mistake, outcome, form) for form in forms)

    def _explained(
        self, mistake: Mistake, outcome: CaseOutcome, mistaken: np.ndarray
    ) -> bool | None:
        """Whether a form's answer explains a failure; None if the output contradicts it."""
        values, is_fit = _compared(outcome), outcome.case.procedure in _FITS
        if is_fit and not mistaken.any():
            # There is nothing to normalise, and code falls back on what it likes.
            return False
        answer, rows = outcome.answer, len(values)
        distance, noise = np.abs(mistaken - answer.right[:rows]), answer.noise(self.tier)[:rows]
        if (distance <= noise).all():
            # Rounded weights also lose the small ones; a threshold leaves the others right.
            agrees = outcome.ok if mistake.id == "thresholded" else outcome.status != WRONG
            agrees |= np.abs(values - mistaken).max() < _UNEXPLAINED * distance.max()
            return False if agrees or rows < len(outcome.values) else None
        if is_fit:
            allowed = _UNEXPLAINED * distance.max() + noise
        else:
            own = max(1e-6, 10 * self.tier.relative) * np.abs(mistaken)
            allowed = _UNEXPLAINED * distance + noise + own
        matches = np.isfinite(mistaken).all() and (np.abs(values - mistaken) <= allowed).all()
        return not outcome.ok if matches else None

    def _mistaken(self, mistake: Mistake, outcome: CaseOutcome) -> list[np.ndarray]:
        """What each form of a mistake gives on a case."""
        forms, rows = mistake.forms[outcome.case.procedure], range(len(_compared(outcome)))
        calculations = (
            replace(outcome.answer.calculation(row), threshold=self.threshold) for row in rows
        )
        by_row = [
            [list(map(float, form)) for form in forms(calculation)] for calculation in calculations
        ]
        return list(np.array(by_row).swapaxes(0, 1)) if by_row[0] else []
