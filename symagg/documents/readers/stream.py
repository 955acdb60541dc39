"""Collect the items of a document as a reader meets them."""

import re
from dataclasses import replace

from symagg.documents.places import Span, Text
from symagg.documents.readers.kinds import lead_in
from symagg.documents.readers.macros import Macros
from symagg.documents.readers.rows import carried_on, formula
from symagg.documents.readers.tex import RULES, split, split_rows
from symagg.documents.source import (
    Apart,
    Begin,
    Break,
    Cell,
    Comment,
    End,
    Formula,
    Heading,
    Item,
    Prose,
    Stretch,
    Table,
    words,
)

_DIRECTIVE = re.compile(r"[\s%-]*+symagg\s*:\s*+(?P<verb>[\w-]*)\s*:?", re.I)
_TEX_COMMENT = re.compile(r"(?<![\\\d])%.*")
_NEW_SENTENCE_LINE = re.compile(r"[.!?][ \t]*\n")
_SENTENCE_END = re.compile(r"(?<!i\.e)(?<!e\.g)[.!?] ?$")
_GROUPED = r"[1-9][0-9]{0,2}(?:[, ][0-9]{3})+"
_NUMBER = re.compile(
    rf"[≈=]?\s*[-+−]?(?:(?:{_GROUPED}|[0-9]+)(?:\.[0-9]+|/[0-9]+)?|\.[0-9]+)(?:e[-+]?[0-9]+|%)?|∞"
)
_GROUPING = re.compile(r"(?<=\d)[,\s](?=\d)")
_DECIMAL_COMMA = re.compile(r"[-+−]?(?:0,\d+|\d+,(?:\d\d?|\d{4,}))")
# An array with rules holds a table of values, and not the rows of a derivation.
_RULED_ARRAY = re.compile(
    r"\s*+\\begin\{array\}(?=\{[^{}]*\||.*\\(?:hline|midrule))\{[^{}]*\}"
    r"(?P<rows>(?:(?!\\end\{array\}).)*+)\\end\{array\}[\s.]*+",
    re.S,
)
IN_PARAGRAPH = "¶"  # The mark of a stretch that ends with its paragraph at the latest.
_DEEPEST = 30  # A stretch inside so many counts as part of the one around it.
_BOUNDARIES = (Break, Heading, Begin, End, Table)


class Stream:
    """The items so far. Prose is gathered until the next item, and searched for lead-ins."""

    def __init__(self) -> None:
        self._items: list[Item] = []
        self._prose: list[str] = []
        self._opening = True  # nothing has been said in this paragraph yet
        self._open: list[tuple[object, Stretch | None]] = []

    @property
    def marks(self) -> list[object]:
        """What opened each stretch that is still open."""
        return [mark for mark, _ in self._open]

    def enter(self, mark: object, kind: Apart) -> None:
        self._open.append((mark, Stretch(kind) if len(self._open) < _DEEPEST else None))

    def leave(self, mark: object) -> None:
        """End the latest stretch that this mark opened, if there is one."""
        if mark in self.marks:
            del self._open[-1 - self.marks[::-1].index(mark)]

    def prose(self, text: str) -> None:
        self._prose.append(text)

    def add(self, item: Item) -> None:
        self._flush()
        self._append(item)

    def end_paragraph(self) -> None:
        self._flush()
        self.leave(IN_PARAGRAPH)
        if not self._opening:
            if self._items[-1] == Prose(" "):
                self._items.pop()
            self._append(Break())

    def comment(self, text: Text, macros: Macros | None = None) -> None:
        """Add a comment if it speaks to the checker, expanding `macros` if they are given."""
        if match := _DIRECTIVE.match(text.text):
            argument = text[match.end() : len(text.text.rstrip("-"))]
            argument = macros.expand(argument) if macros else argument
            self.add(Comment(match["verb"].lower(), argument.strip(), text.strip().span()))

    def formula(self, tex: Text, span: Span, display: bool, labels: tuple[str, ...] = ()) -> None:
        """Add a formula with its macros expanded, unless it is empty."""
        if array := _RULED_ARRAY.fullmatch(tex.text):
            lines = split_rows(tex[slice(*array.span("rows"))].replaced(RULES))
            rows = [list(map(_formula_cell, split(line, "&"))) for line in lines if line.strip()]
            if rows:
                self.add(table(rows))
            return
        found = formula(tex, span, display, labels)
        if found.rows or found.fault:
            self._flush()
            self._append(self._with_display_above(found))

    def _with_display_above(self, below: Formula) -> Formula:
        """The formula, which takes the place of a display just above if it carries that on."""
        match self._items[-2:]:
            case [Formula() as above, Break() | Prose(" ")] if whole := carried_on(above, below):
                del self._items[-2:]
                return whole
        return below

    def without_comments(self, tex: Text, macros: Macros | None = None) -> Text:
        """A formula without its `%` comments. Those for the checker go before the formula."""
        for match in _TEX_COMMENT.finditer(tex.text):
            self.comment(tex[match.start() : match.end()], macros)
        return tex.replaced(_TEX_COMMENT)

    def fault(self, span: Span, fault: str) -> None:
        """Note mathematics that cannot be read, so that it does not pass in silence."""
        self.add(Formula((), span, fault=fault))

    def unclosed(self, text: Text, opener: re.Match[str]) -> int:
        """Note a formula that is never closed, and return where reading goes on."""
        self.fault(text.span(*opener.span()), f"this {opener[0]} is never closed")
        return opener.end()

    def items(self) -> tuple[Item, ...]:
        self._flush()
        return tuple(self._items)

    def _append(self, item: Item) -> None:
        last = self._items[-2:]
        if len(last) == 2 and isinstance(last[1], Break) and _same_sentence(last[0], item):
            self._items.pop()
        if isinstance(item, Formula) and self._open:
            item = replace(item, within=tuple(each for _, each in self._open if each))
        elif isinstance(item, Begin | Heading):  # A quotation only frames a theorem or the like.
            self._open = [
                (mark, None if each and each.kind is Apart.QUOTATION else each)
                for mark, each in self._open
            ]
        self._items.append(item)
        if not isinstance(item, Comment):
            self._opening = isinstance(item, _BOUNDARIES)

    def _flush(self) -> None:
        text = "".join(self._prose)
        self._prose.clear()
        starts = [match.end() for match in _NEW_SENTENCE_LINE.finditer(text)]
        position = 0
        for start in [0, *starts] if self._opening or text.startswith("\n") else starts:
            if start >= position and (found := lead_in(text, start)):
                self._say(text[position:start])
                self._append(found[0])
                position = found[1]
        self._say(text[position:])

    def _say(self, text: str) -> None:
        if text := text.lstrip() if self._opening else text:
            self._append(Prose(re.sub(r"\s+", " ", text)))


def _same_sentence(before: Item, after: Item) -> bool:
    """Whether a blank line between two items only sets a display apart."""
    if isinstance(before, Prose) and isinstance(after, Formula):
        return after.display and not _SENTENCE_END.search(before.text)
    if isinstance(before, Formula) and isinstance(after, Prose):
        return before.display and after.text[0].islower()
    return False


class Fragment(Stream):
    """The items of a heading or a cell, where nothing is a lead-in."""

    def _flush(self) -> None:
        self._say("".join(self._prose))
        self._prose.clear()


def cell(items: tuple[Item, ...], text: Text) -> Cell:
    """A table's cell, given its items and its text. A bare number becomes a formula."""
    said = words(items)
    start = re.sub(r"\s", " ", text.text).find(said)
    if all(isinstance(item, Prose) for item in items) and _NUMBER.fullmatch(said) and start >= 0:
        number = text[start : start + len(said)]
        span = number.span()
        items = (formula(number.replaced(_GROUPING, ""), span, display=False),)
    return Cell(items, text.span())


def _formula_cell(tex: Text) -> Cell:
    return Cell((formula(tex, tex.span(), display=False),) if tex.strip() else (), tex.span())


def _with_decimal_comma(found: Cell) -> Cell:
    """Beside 0,25, the cell 1,700 is not known to be a whole number, and neither is read."""
    if not re.fullmatch(r"\W*\d+,\d+\W*", found.span.text) or "$" in found.span.text:
        return found
    return Cell((Formula((), found.span, fault="a decimal comma is not read"),), found.span)


def table(rows: list[list[Cell]]) -> Table:
    """A table whose first row is its header, with short rows filled out."""
    if any(_DECIMAL_COMMA.fullmatch(words(each.items)) for row in rows for each in row):
        rows = [list(map(_with_decimal_comma, row)) for row in rows]
    width = max(map(len, rows))
    header, *body = [(*row, *[Cell((), row[-1].span)] * (width - len(row))) for row in rows]
    return Table(header, tuple(body))
