"""Find the claims in words among a document's items. Prose has no places, so words are matched."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import groupby
from pathlib import Path

from symagg.documents.places import Span
from symagg.documents.results import Step
from symagg.documents.source import Comment, Document, Formula, Item, Prose, formulas

_WORD = re.compile(r"([^\W_]+)")
_COMMAND = re.compile(r"\\[a-zA-Z]+")
_OPENING = re.compile(r"[^\W\d]|\$|\\\(")


@dataclass(frozen=True)
class WordedClaim:
    """The items that make up a claim, and the place of its verdict."""

    items: tuple[Item, ...]
    sign: Span


def with_claims(document: Document, signs: Sequence[Step]) -> Iterator[Item | WordedClaim]:
    """The document's items, with those of each claim gathered. `signs` has one step for a place."""
    spans = [each.span for each in formulas(document.items)]
    spans += [item.span for item in document.items if isinstance(item, Comment)]
    claims = [step for step in signs if _is_worded(step, document, spans)]
    if not claims:
        yield from document.items
        return
    pieces = [piece for item in document.items for piece in _pieces(item)]
    keys = {at: key for at, piece in enumerate(pieces) if (key := _key(piece))}
    places = list(keys)
    matcher = SequenceMatcher(None, (), list(keys.values()), autojunk=False)
    position = searched = 0
    for step in claims:
        wanted = list(_keys(step.extent, spans))
        matcher.set_seq1(wanted)
        _, first, size = matcher.find_longest_match(blo=searched)
        if 2 * size > len(wanted):
            searched = first + size
            start, end = places[first], places[searched - 1] + 1
            yield from _joined(pieces[position:start])
            yield WordedClaim(tuple(_joined(pieces[start:end])), step.sign)
            position = end
    yield from _joined(pieces[position:])


def _is_worded(step: Step, document: Document, spans: list[Span]) -> bool:
    return (
        bool(_OPENING.match(step.sign.text))
        and (step.file == document.file or Path(step.file).resolve() in document.inputs)
        and not any(_holds(span, step.extent) for span in spans)
    )


def _holds(outer: Span, inner: Span) -> bool:
    return outer.source is inner.source and outer.start <= inner.start and inner.end <= outer.end


def _pieces(item: Item) -> list[Item]:
    return list(map(Prose, _WORD.split(item.text))) if isinstance(item, Prose) else [item]


def _key(piece: Item) -> str | Span | None:
    if isinstance(piece, Prose):
        return piece.text if _WORD.match(piece.text) else None
    return piece.span if isinstance(piece, Formula) else None


def _keys(extent: Span, spans: list[Span]) -> Iterator[str | Span]:
    """The words and formulas of a claim, in order."""
    text, position = extent.source.text, extent.start
    for span in spans:
        if span.source is extent.source and position <= span.start < extent.end:
            yield from _WORD.findall(_COMMAND.sub(" ", text[position : span.start]))
            yield span
            position = span.end
    yield from _WORD.findall(_COMMAND.sub(" ", text[position : extent.end]))


def _joined(pieces: list[Item]) -> Iterator[Item]:
    for is_prose, run in groupby(pieces, lambda piece: isinstance(piece, Prose)):
        if is_prose:
            yield Prose("".join(piece.text for piece in run if isinstance(piece, Prose)))
        else:
            yield from run
