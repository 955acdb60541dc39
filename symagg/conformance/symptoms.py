"""Mistakes that show only on harsh cases, or in no one fixed way. Their symptoms name them."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from symagg.conformance.judging import INACCURATE, RAISED, WRONG, CaseOutcome
from symagg.conformance.procedures.least_squares import condition
from symagg.conformance.tiers import Tier

# The id of a mistake, and the test of whether it explains a failure.
Finding = tuple[str, Callable[[CaseOutcome], bool]]

# This share of the wrong answers may have some other cause.
_OTHER_FAULTS = 0.1


def hazard(outcomes: Sequence[CaseOutcome], tier: Tier, needed: int) -> Finding | None:
    """A loss of range or digits, if nearly every silently wrong answer shows one.

    An exception is a symptom only if it is never raised on other cases. So a refusal of some kind
    of input neither hides a hazard nor passes for one.
    """
    failures = {o: o.answer.hazards(tier) for o in outcomes if not o.ok}
    refusals = {o.kind for o, names in failures.items() if o.status == RAISED and not names}
    shows = partial(_shows, tier, refusals, len(failures) < len(outcomes))
    shown = {o: [name for name in names if shows(name, o)] for o, names in failures.items()}
    unexplained = [not names for outcome, names in shown.items() if outcome.status == WRONG]
    if sum(unexplained) > _OTHER_FAULTS * len(unexplained):
        return None
    for name, _ in Counter(name for names in shown.values() for name in names).most_common(1):
        if sum(name in names and o.status != INACCURATE for o, names in shown.items()) >= needed:
            return name, partial(shows, name)
    return None


def _shows(tier: Tier, refusals: set[str], can_pass: bool, name: str, outcome: CaseOutcome) -> bool:
    if name not in outcome.answer.hazards(tier):
        return False
    if outcome.output is not None:
        return outcome.answer.shows(name, outcome.output, tier)
    telling = can_pass or isinstance(outcome.error, ArithmeticError)
    return outcome.status == RAISED and telling and outcome.kind not in refusals


def stall(failures: Sequence[CaseOutcome], needed: int) -> Finding | None:
    """Most wrong fits are equal weights to the last bit, on well-posed problems too."""
    answered = [o for o in failures if o.output and o.case.procedure == "least_squares"]
    wrong = [outcome for outcome in answered if outcome.status == WRONG]
    stalled = list(filter(_is_uniform, wrong))
    # Equal weights are also what code falls back on when a matrix is singular.
    well_posed = [o for o in stalled if condition(o.answer.case) < 100]
    # A fixed ridge swamps the smallest data too, but only those, and bends other fits a little.
    variants = {outcome.case.id.partition("/")[2] for outcome in well_posed}
    swamped = 1 if failures[0].case.convention.dtype == "float64" else 3
    telling = len(variants) > swamped or all(map(_is_uniform, answered))
    found = telling and 2 * len(stalled) > len(wrong) and len(well_posed) >= needed
    return ("start-point", _is_uniform) if found else None


def _is_uniform(outcome: CaseOutcome) -> bool:
    last_bits = 45 * float(np.finfo(outcome.case.convention.dtype).eps)
    errors = np.abs(outcome.values * outcome.case.count - 1)
    return bool(outcome.output and errors.max() < last_bits)


def single_precision(failures: Sequence[CaseOutcome], tier: Tier, needed: int) -> Finding | None:
    """Every answer is made of float32 values, and many are wrong only in their later digits."""
    answered = [outcome for outcome in failures if outcome.output]
    if tier.dtype == "float32" or not all(_holds(o.values, 24) for o in answered):
        return None
    close = sum(map(_is_single, answered))
    return ("single-precision", _is_single) if close >= max(needed, len(answered) / 3) else None


def _is_single(outcome: CaseOutcome) -> bool:
    # A number as short as 3/4 says nothing of the width that it was worked out in.
    values = outcome.values
    return outcome.status == INACCURATE and _holds(values, 24) and not _holds(values, 16)


def _holds(values: np.ndarray, bits: int) -> bool:
    """Whether so many significant bits hold every finite value."""
    return not (np.frexp(values[np.isfinite(values)])[0] * 2**bits % 1).any()
