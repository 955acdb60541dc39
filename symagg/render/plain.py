"""Text without markup: made safe to print, measured, and fitted to a page as tables."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence

from symagg.render.report import Block, Numeral, Paragraph, ReportTable, Strong, Text, spans

COLUMN_GAP = 2
LONGEST_NUMERAL = 70

_LINE_BREAKS = re.compile(r"\r\n|[\t\n\r\u2028\u2029]")
# Control codes, marks that reorder a line, and code points that no file or XML may hold.
_UNPRINTABLE = re.compile(
    r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


def printable(text: str) -> str:
    """One line that cannot steer a terminal: breaks become spaces, and controls are spelled out."""
    if text.isprintable():
        return text
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], _LINE_BREAKS.sub(" ", text))


def printable_lines(text: str) -> list[str]:
    """The lines of a text, each made printable."""
    return [printable(line.expandtabs(4)) for line in re.split(r"\r?\n", text.rstrip("\r\n"))]


def plain(text: Text) -> str:
    """A text as one printable line."""
    return printable("".join(span if isinstance(span, str) else span.text for span in spans(text)))


def counted(count: int, noun: str) -> str:
    """`1 row`, `1,000 rows`."""
    return f"{count:,} {noun}{'s' * (count != 1)}"


def abridged(items: Sequence[object], most: int) -> str:
    """`a, b, c`, with dots for all after the first so many."""
    return ", ".join(map(str, items[:most])) + ", ..." * (len(items) > most)


def width(line: str) -> int:
    """The columns that a line takes in a terminal."""
    if line.isascii():
        return len(line)
    visible = (c for c in line if unicodedata.category(c) not in ("Mn", "Me", "Cf"))
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in visible)


def column_widths(table: ReportTable) -> list[int]:
    """The width of the widest cell in each column."""
    columns = zip(table.header, *table.rows, strict=True)
    return [max(width(plain(cell)) for cell in column) for column in columns]


def panels(widths: list[int], page: int) -> Iterator[list[int]]:
    """Groups of columns that each fit the page. Every group starts with the first column."""
    group, used = [0], widths[0]
    for column, needed in enumerate(widths[1:], start=1):
        if len(group) > 1 and used + COLUMN_GAP + needed > page:
            yield group
            group, used = [0], widths[0]
        group.append(column)
        used += COLUMN_GAP + needed
    yield group


def unfolded(blocks: Iterable[Block]) -> Iterator[Block]:
    """The blocks, with any table of numbers too long for a page as one paragraph for each cell."""
    for block in blocks:
        if not (isinstance(block, ReportTable) and any(map(_has_long_numeral, block.rows))):
            yield block
            continue
        if block.caption:
            yield Paragraph(*spans(block.caption))
        for row in block.rows:
            first, *rest = zip(block.header, row, strict=True)
            yield Paragraph(Strong(f"{plain(first[0])}: "), *spans(first[1]))
            yield from (Paragraph(*spans(label), ": ", *spans(cell)) for label, cell in rest)


def _has_long_numeral(row: Iterable[Text]) -> bool:
    return any(isinstance(cell, Numeral) and len(cell.text) > LONGEST_NUMERAL for cell in row)
