"""Quick fixes. Their search is not trusted: one is offered only if a check of its result agrees."""

from collections.abc import Callable
from contextlib import suppress
from itertools import islice
from pathlib import Path

from symagg.documents.discourse.blocks import sections
from symagg.documents.readers import read_document
from symagg.documents.rechecking import Rechecker
from symagg.documents.results import Cause, Step
from symagg.errors import SymaggError
from symagg.server.assumptions import assumptions
from symagg.server.corrections import corrections
from symagg.server.edits import Edit
from symagg.server.messages import file_of
from symagg.server.projects import Review

MAX_TRIED = 8
_PROPOSERS = {
    Cause.COUNTEREXAMPLE: corrections,
    Cause.WRONG_VALUE: corrections,
    Cause.CONDITION: assumptions,
    Cause.LAPSED: assumptions,
}
_VERIFIED = ("proved", "rounded")


def fixes(
    step: Step, review: Review, rechecker: Rechecker, is_stale: Callable[[], bool] = bool
) -> list[Edit]:
    """The likeliest edit that makes a step hold, if there is one."""
    if step.code not in _PROPOSERS or step.expected:
        return []
    _, obligations, ledger = rechecker.judged(sections(review.document), is_stale)
    for obligation in obligations:
        own = obligation.link.sign == step.sign and obligation.readings
        if own and ledger.findings[obligation.number].code is step.code:
            with suppress(SymaggError, RecursionError):
                proposed = _PROPOSERS[step.code](step, obligation, ledger, review.document)
                for edit in islice(proposed, MAX_TRIED):
                    if _cures(edit, step, review.steps, _after(edit, review, rechecker, is_stale)):
                        return [edit]
    return []


def _after(
    edit: Edit, review: Review, rechecker: Rechecker, is_stale: Callable[[], bool]
) -> list[Step]:
    document = review.document
    texts = {**document.texts, file_of(edit.span): edit.applied()}
    with suppress(SymaggError):
        edited = read_document(Path(document.file), review.settings, texts, document.named)
        return rechecker.judged(sections(edited), is_stale).steps
    return []


def _cures(edit: Edit, step: Step, before: list[Step], after: list[Step]) -> bool:
    """Whether the step now holds, and so do the others that did.

    Only the rows after a corrected one may fail now, since they may have carried its slip on.
    """
    holding = {(each.file, each.sign.start) for each in after if each.status in _VERIFIED}
    kept = before[: before.index(step)] if step.status == "wrong" else before
    return all(
        (each.file, edit.moved(each.sign)) in holding
        for each in (step, *(each for each in kept if each.status in _VERIFIED))
    )
