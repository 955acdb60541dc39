"""The `assume` comments that could cure a conditional step, wherever they could stand."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

from symagg.documents.diagnosis import cures
from symagg.documents.diagnosis.failures import Failure
from symagg.documents.diagnosis.findings import Ledger
from symagg.documents.places import Span
from symagg.documents.results import Cause, Step
from symagg.documents.scope.obligations import Obligation
from symagg.documents.source import Document, formulas
from symagg.server.edits import Edit
from symagg.terms import Relation, Space, Symbol, free_names
from symagg.terms.printing import latex

_CURES = (cures.of_sign, cures.of_normalisation, cures.of_symmetry, cures.of_chance)
_BLANK_LINE = re.compile(r"^[ \t]*\n", re.M)
_PLAIN_START = re.compile(r"[^\W\d_]\w*[ ,]|[^\W\d_]{3}|\$|\\[\[(b]")


def assumptions(
    step: Step, obligation: Obligation, ledger: Ledger, document: Document
) -> Iterator[Edit]:
    source = step.sign.source
    spans = (each.span for each in formulas(document.items) if each.span.source is source)
    around = [span for span in spans if span.start <= step.sign.start]
    lapsed = step.code is Cause.LAPSED
    for stated in _lapsed(obligation) if lapsed else _cures(Failure(obligation, ledger)):
        # A chain may have begun in the formula before.
        for formula in reversed(around[-1 - (not obligation.opens) :]):
            for at, comment in _comments(formula, f"symagg: assume {stated}"):
                yield Edit(f"Assume {stated}", Span(source, at, at), comment)


def _lapsed(obligation: Obligation) -> Iterator[str]:
    names = free_names(obligation.relation)
    facts = (fact for fact in reversed(obligation.environment.lapsed) if fact.names & names)
    stated = list(dict.fromkeys(fact.source for fact in facts))
    yield from stated[:2]
    yield from [", ".join(reversed(stated))] * (len(stated) > 1)


def _cures(failure: Failure) -> Iterator[str]:
    if failure.verdict.missing:
        yield _listed(failure.verdict.missing)
    given = failure.attempt.context
    for attempt, _ in chain.from_iterable(of(failure.attempt) for of in _CURES):
        if failure.prover.first_proof([attempt]):
            used, assumed = attempt.decided(refute=False).used, attempt.context
            added = [each for each in assumed.hypotheses if each not in given.hypotheses]
            groups = (group for group in assumed.independent if group not in given.independent)
            stated = [r" \perp ".join(latex(Symbol(name)) for name in group) for group in groups]
            stated.append(_listed(each for each in added if each in used or not used))
            if any(stated):
                yield ", ".join(filter(None, stated))


def _listed(relations: Iterable[Relation]) -> str:
    return ", ".join(
        rf"{latex(each.left)}^\top = {latex(each.left)}"
        if each.right == Space("symmetric")
        else latex(each)
        for each in relations
    )


def _comments(formula: Span, words: str) -> Iterator[tuple[int, str]]:
    """Where a comment could go before a formula without changing how the text is set."""
    text, line = formula.source.text, formula.source.line(formula.line)
    if Path(formula.source.file).suffix.lower() == ".tex":
        indent = line.text[: len(line.text) - len(line.text.lstrip())]
        yield line.start, f"{indent}% {words}\n"
        if text[line.start : formula.start].strip():
            yield formula.start, f"% {words}\n"
        return
    # At the start of a line, an HTML comment would end a paragraph or a list.
    start = max((blank.end() for blank in _BLANK_LINE.finditer(text, 0, formula.start)), default=0)
    if _PLAIN_START.match(text, start):
        yield start, f"<!-- {words} -->\n"
    before = text[start : formula.start].rstrip(" \t\n>")
    if re.search(r"[^\W\d_]", before.rpartition("\n")[2]):
        yield start + len(before), f" <!-- {words} -->"
    else:
        yield formula.start, f"<!-- {words} --> "
