"""A formula as runs: sides with a relation sign between each two, across its rows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache

from symagg.documents.discourse.vocabulary import Phrase, pattern
from symagg.documents.places import Span, Text
from symagg.documents.readers.remarks import pieces, under_braces
from symagg.documents.source import Formula, Row
from symagg.errors import SymaggError
from symagg.notation import NotationError
from symagg.notation.chains import RelationChain, clauses
from symagg.notation.syntax import Node, parse
from symagg.notation.token import Token
from symagg.notation.tokens import tokenize

_REFERENCE = re.compile(r"\\(?:eq)?ref\{([^{}]*)\}")
_MARKUP = re.compile(r"\\[A-Za-z]+|[{}&]")
_DOLLAR = re.compile(r"\$")
_OPENER = re.compile(r"(?:\\[A-Za-z]+\s*(?:\{\w*\})?)?\{[^{}]*$")
_BRACKET_SIZE = re.compile(r"\\(?:left|[bB]igg?l?)\s*$")


@dataclass(frozen=True)
class Side:
    """One side as it was written, with its syntax tree or the `fault` that prevents one.

    A `truncated` side is a decimal followed by dots, which its tree leaves out.
    """

    tokens: tuple[Token, ...]
    tex: str
    span: Span
    tree: Node | None
    fault: str = ""
    truncated: bool = False


@dataclass(frozen=True)
class Mark:
    """A relation sign, as a token and as it was written."""

    sign: Token
    tex: str
    span: Span


@dataclass
class Run:
    """`links[k]` stands between `sides[k]` and `sides[k + 1]`. A lone side is a mention.

    `lead` is the words or punctuation before it in its formula, and `tail` those after.
    """

    sides: list[Side]
    links: list[Mark]
    formula: Formula
    lead: str = ""
    tail: str = ""
    labels: tuple[str, ...] = ()
    references: list[str] = field(default_factory=list)

    @property
    def is_unfinished(self) -> bool:
        return bool(self.links) and not self.sides[-1].tokens

    @property
    def is_continuation(self) -> bool:
        return bool(self.links) and not self.sides[0].tokens

    def extend(self, other: Run) -> None:
        """Carry on with a row that opens with a sign, or that follows a row ending in one."""
        if self.is_unfinished and other.is_continuation:
            del self.sides[-1], self.links[-1]
        if self.is_unfinished:
            self.sides[-1:] = other.sides
        else:
            self.sides += other.sides[1:]
        self.links += other.links
        self.labels += other.labels
        self.references += other.references
        self.tail = other.tail


def runs_of(formula: Formula, previous: Run | None = None) -> list[Run]:
    """The runs of a formula. Its first row may carry on the `previous` run instead."""
    found: list[Run] = []
    for row in formula.rows:
        for position, run in enumerate(_row_runs(row, formula)):
            if previous and position == 0 and (run.is_continuation or previous.is_unfinished):
                previous.extend(run)
                continue
            found.append(run)
            if position == 0 or "=>" in run.lead:
                previous = run
    return found


def is_interval(run: Run) -> bool:
    kinds = [token.kind for token in run.sides[0].tokens]
    return not run.links and kinds[:1] == ["OPEN"] and kinds.count("COMMA") == 1


def as_membership(subject: Run, interval: Run) -> Run:
    """The second of two mentions as `x ∈ [a, b]`, if it is an interval."""
    side = interval.sides[0]
    if subject.links or not is_interval(interval):
        return interval
    mark = Mark(Token("RELATION", "in", 0, 0), r"\in", side.span)
    return replace(interval, sides=[replace(subject.sides[0], span=side.span), side], links=[mark])


def labels_of(formula: Formula) -> Iterator[Run]:
    """The runs that the labels of its braces state."""
    stated = (Row(label) for row in formula.rows for label in under_braces(row.tex))
    return (run for row in stated for run in _row_runs(row, formula) if run.links)


def _row_runs(row: Row, formula: Formula) -> list[Run]:
    references = _REFERENCE.findall(row.tex.text + (row.note.text if row.note else ""))
    found: list[Run] = []
    words: list[str] = []
    for piece in pieces(row.tex):
        if isinstance(piece, str):
            words += piece.split()
            continue
        try:
            parts = _clauses(piece.text)
        except SymaggError as error:
            return [unreadable(formula, row.tex.span(), str(error))]
        for clause in parts:
            words += (token.text for token in clause.lead)
            if _is_signature(clause):
                clause = RelationChain(clause.lead, clause.sides[:1], ())
            if clause.signs or clause.sides[0]:
                sides, links = _sides_and_links(clause, piece)
                labels = row.labels + formula.labels
                found.append(Run(sides, links, formula, " ".join(words), "", labels, [*references]))
                words = []
    if found:
        found[-1].tail = " ".join(words)
    if row.note is not None:
        stated = [run for run in _row_runs(Row(_as_mathematics(row.note)), formula) if run.links]
        said = " ".join(_MARKUP.sub(" ", row.note.text).split())
        if found and not stated and pattern(Phrase.QUALIFIED_AFTER).match(said):
            found[-1].tail = said
        found += [replace(run, lead=run.lead or ",") for run in stated]
    return found


@lru_cache(maxsize=2**13)
def _clauses(tex: str) -> tuple[RelationChain, ...]:
    return tuple(_without_broken_sides(clauses(tokenize(tex, latex=True))))


def _is_signature(clause: RelationChain) -> bool:
    """Whether an arrow says from where to where a function maps, which is no claim."""
    signs = [sign.text for sign in clause.signs]
    fonts = (token.text for side in clause.sides for token in side[:1] if token.kind == "ACCENT")
    sets = [font for font in fonts if font in ("bb", "cal")]
    colon = [token.text for token in clause.lead[-1:]] == [":"]
    bracket = all(side[0].kind == "OPEN" for side in clause.sides if side)
    plain = all(token.kind not in ("SUBSCRIPT", "OPEN") for token in clause.sides[0])
    mapped = signs == ["to"] and ((plain and len(sets) == 2) or (colon and bool(sets or bracket)))
    return all(clause.sides) and (mapped or signs == ["mapsto"])


def _as_mathematics(note: Text) -> Text:
    return note if "\\text" in note.text or "\\mbox" in note.text else note.replaced(_DOLLAR)


def _without_broken_sides(parts: list[RelationChain]) -> list[RelationChain]:
    r"""A gap between two pieces of one side, as in `2 \quad (a + b)`, is only space."""
    joined: list[RelationChain] = []
    for clause in parts:
        first = clause.sides[0]
        gap = first[3:] and first[0].kind == "OPEN" and {t.kind for t in clause.lead} == {"GAP"}
        plain = not any(token.kind in ("RELATION", "WORDS") for token in first)
        if joined and gap and plain and not (joined[-1].signs and clause.signs):
            last = joined.pop()
            sides = (*last.sides[:-1], last.sides[-1] + clause.sides[0], *clause.sides[1:])
            clause = RelationChain(last.lead, sides, last.signs + clause.signs)
        joined.append(clause)
    return joined


def unreadable(formula: Formula, span: Span, fault: str) -> Run:
    """A run of one step that cannot be read."""
    side = Side((Token("UNKNOWN", "", 0, 0),), "", span, None, fault)
    return Run([side, side], [Mark(Token("RELATION", "=", 0, 0), span.text, span)], formula)


def _sides_and_links(clause: RelationChain, tex: Text) -> tuple[list[Side], list[Mark]]:
    signs = (s._replace(text="to") if s.text in ("to+", "to-") else s for s in clause.signs)
    links = [
        Mark(sign, tex.text[sign.start : sign.end], tex.span(sign.start, sign.end))
        for sign in signs
    ]
    return [_side(tokens, tex) for tokens in clause.sides], links


def _side(tokens: tuple[Token, ...], tex: Text) -> Side:
    if not tokens:
        return Side((), "", tex.span(0, 0), None, "a side of the relation is missing")
    start, end = min(token.start for token in tokens), max(token.end for token in tokens)
    start, end = _balanced(tex.text, start, end)
    written, span = tex.text[start:end], tex.span(start, end)
    if re.fullmatch(r"-?\d*\.\d+\.\.\.", "".join(token.text for token in tokens)):
        return Side(tokens[:-1], written, span, parse(tokens[:-1]), truncated=True)
    try:
        return Side(tokens, written, span, parse(tokens))
    except SymaggError as error:
        return Side(tokens, written, span, None, cause(error))


def _balanced(tex: str, start: int, end: int) -> tuple[int, int]:
    """A stretch, widened to hold the commands and braces that leave no token."""
    depth = lowest = 0
    for brace in re.findall(r"\\.|[{}]", tex[start:end]):
        depth += (brace == "{") - (brace == "}")
        lowest = min(lowest, depth)
    for _ in range(-lowest):
        if opening := _OPENER.search(tex, max(start - 40, 0), start):
            start, depth = opening.start(), depth + 1
    if size := _BRACKET_SIZE.search(tex, max(start - 8, 0), start):
        start = size.start()
    while depth > 0 and (closing := tex.find("}", end)) >= 0:
        depth += tex.count("{", end, closing) - 1
        end = closing + 1
    return start, end


def cause(error: SymaggError) -> str:
    """What went wrong, without the offset, as a step has a place of its own."""
    return error.cause if isinstance(error, NotationError) else str(error)


def written_side(tex: str, span: Span) -> Side:
    """A side that the text does not show, standing at `span`."""
    tokens = tuple(tokenize(tex, latex=True))
    return Side(tokens, tex, span, parse(tokens))
