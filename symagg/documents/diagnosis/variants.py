"""Steps that fail by an earlier section's definition, which this section may have varied.

Words can change a method, as "gradient ascent" does, and keep its letters. That they have not is
shown by any step of the section, earlier or later, that is verified by the same definition.
Weights that are given only in a ratio may have any scale, so they make no step wrong.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby

from symagg.documents.diagnosis.findings import Finding, Ledger
from symagg.documents.results import Cause
from symagg.documents.scope.facts import Stated, Usage
from symagg.documents.scope.obligations import Obligation
from symagg.documents.scope.recurrences import as_update


def excused(obligations: Sequence[Obligation], ledger: Ledger) -> Iterator[tuple[int, Finding]]:
    """The numbers of such steps, each with the finding that it gets instead."""
    for _, section in groupby(obligations, lambda each: id(each.environment.section)):
        own = [(each, ledger.findings[each.number]) for each in section]
        first = min(each.environment.example for each, _ in own)
        verified = (found for _, found in own if found.status in ("proved", "rounded"))
        confirmed = ledger.support(fact for found in verified for fact in found.facts)
        for each, found in own:
            scaled = [f for f in found.facts if f.scaled]
            if found.status == "wrong" and scaled:
                reason = f"it fails if the weights of {scaled[-1]} sum to one, but they may not"
                yield each.number, Finding(Cause.MISSING_CONTEXT, reason, found.facts)
            elif found.status == "wrong" and each.opens and each.environment.wordy:
                earlier = [f for f in found.facts if f.example < first and _is_a_method(f)]
                if earlier and confirmed.isdisjoint(earlier):
                    reason = f"it fails by {earlier[-1]}, which this section may have changed"
                    yield each.number, Finding(Cause.MISSING_CONTEXT, reason, found.facts)


def _is_a_method(fact: Stated) -> bool:
    return not fact.steps and (fact.use is Usage.DEFINITION or bool(as_update(fact)))
