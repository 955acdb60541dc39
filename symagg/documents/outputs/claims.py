"""Find the claims in words among a document's items. Prose has no places, so words are matched."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from symagg.documents.places import Span
from symagg.documents.results import Step
from symagg.documents.source import Document, Formula, Item, Prose

_WORD = re.compile(r"([^\W_]+)")


@dataclass(frozen=True)
class WordedClaim:
    """The items that make up a claim, and its step."""

    items: tuple[Item, ...]
    step: Step


def with_claims(document: Document, steps: Iterable[Step]) -> Iterator[Item | WordedClaim]:
    """The document's items, with those of each claim gathered."""
    pieces = [piece for item in document.items for piece in _pieces(item)]
    words: list[str] = []
    owners: list[int] = []  # The piece that each word is from.
    formulas: dict[Span, int] = {}  # The first word of each.
    for at, piece in enumerate(pieces):
        if isinstance(piece, Formula):
            formulas[piece.span] = len(words)
        own = _WORD.findall(_typed(piece))
        words += own
        owners += [at] * len(own)
    position = searched = 0
    for step in steps:
        if not (step.sign in formulas or (step.sign.text[:1].isalpha() and _is_in(step, document))):
            continue
        wanted = _WORD.findall(step.source)
        first = _find(wanted, words, max(searched, _latest(formulas, step.sign)))
        if first is None:
            continue
        start, end = owners[first], owners[first + len(wanted) - 1] + 1
        if start >= position and end - start > 1:
            yield from _joined(pieces[position:start])
            yield WordedClaim(tuple(_joined(pieces[start:end])), step)
            position, searched = end, first + len(wanted)
    yield from _joined(pieces[position:])


def _is_in(step: Step, document: Document) -> bool:
    return step.file == document.file or Path(step.file).resolve() in document.inputs


def _latest(formulas: dict[Span, int], sign: Span) -> int:
    """Where the last formula up to a place begins."""
    earlier = (s for s in reversed(formulas) if s.source is sign.source and s.start <= sign.start)
    return formulas.get(next(earlier, sign), 0)


def _find(wanted: list[str], words: list[str], start: int) -> int | None:
    places = range(start, len(words) if wanted else 0)
    return next((at for at in places if words[at : at + len(wanted)] == wanted), None)


def _pieces(item: Item) -> list[Item]:
    return list(map(Prose, _WORD.split(item.text))) if isinstance(item, Prose) else [item]


def _typed(piece: Item) -> str:
    if isinstance(piece, Formula):
        return piece.span.text
    return piece.text if isinstance(piece, Prose) else ""


def _joined(pieces: list[Item]) -> Iterator[Item]:
    for is_prose, run in groupby(pieces, lambda piece: isinstance(piece, Prose)):
        items = list(run)
        yield from [Prose("".join(map(_typed, items)))] if is_prose else items
