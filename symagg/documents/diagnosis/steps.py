"""The findings on a document's obligations, as its steps in the order of the text."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from symagg.documents.diagnosis.findings import Finding, Ledger
from symagg.documents.diagnosis.rules import diagnose
from symagg.documents.diagnosis.variants import excused
from symagg.documents.results import Cause, Step
from symagg.documents.scope.obligations import Obligation
from symagg.documents.shapes import decimals
from symagg.terms.printing import text

_WORST_FIRST = ("wrong", "conditional", "unchecked", "rounded", "proved", "given")


def judged(obligation: Obligation, ledger: Ledger) -> Finding:
    try:
        return diagnose(obligation, ledger)
    except Exception as error:  # A bug in one step must not cost the others their verdicts.
        reason = f"symagg failed on this step, with {type(error).__name__}; please report it"
        return Finding(Cause.CRASH, reason)


def steps(
    obligations: Sequence[Obligation], judge: Callable[[Obligation, Ledger], Finding] = judged
) -> list[Step]:
    ledger = Ledger()
    for obligation in obligations:
        finding = judge(obligation, ledger)
        ledger.enter(obligation.number, finding)
        if obligation.readings and (finding.status == "rounded" or obligation.relation.sign == "~"):
            shown = ledger.roundings.setdefault(obligation.environment.example, set())
            shown.update(abs(each.value) for each in decimals(obligation.relation.right))
    ledger.findings |= dict(excused(obligations, ledger))
    ordered = sorted(obligations, key=lambda each: (each.chain.position, each.position))
    found: list[Step] = []
    for _, chain in groupby(ordered, lambda each: each.chain.position):
        own = list(chain)
        made = list(_of_links(own, ledger))
        found += _expecting_wrong(made) if own[0].chain.directive == "expect-wrong" else made
    return found


def _of_links(obligations: list[Obligation], ledger: Ledger) -> Iterator[Step]:
    """A link with several parts takes the verdict of its worst."""
    for _, link in groupby(obligations, lambda each: each.position):
        parts = list(link)
        worst = min(parts, key=lambda each: _WORST_FIRST.index(ledger.findings[each.number].status))
        found = ledger.findings[worst.number]
        entry = parts[1:] and worst.readings and found.status in ("wrong", "conditional")
        yield Step(
            worst.link.sign,
            worst.link.extent,
            worst.link.source,
            found.status,
            f"for {text(worst.relation.left)}, {found.reason}" if entry else found.reason,
            tuple(map(str, found.facts)),
            found.conventions,
            found.counterexample,
            found.value,
            found.slip,
            found.code is Cause.SKIPPED,
            found.code,
        )


def _expecting_wrong(found: list[Step]) -> list[Step]:
    """Steps that a comment says hold a slip. That they do not is itself a finding."""
    if all(step.status in ("proved", "rounded") for step in found):
        reason = "expected wrong, but it holds"
        return [
            *found[:-1],
            replace(found[-1], status="wrong", reason=reason, code=Cause.UNEXPECTED),
        ]
    return [replace(step, expected=step.status == "wrong") for step in found]
