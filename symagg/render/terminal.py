"""A report as text for a terminal."""

import re
from collections.abc import Iterator

from symagg.render.plain import (
    COLUMN_GAP,
    column_widths,
    panels,
    plain,
    printable_lines,
    unfolded,
    width,
)
from symagg.render.report import (
    Block,
    CodeListing,
    Equation,
    Items,
    PageBreak,
    Paragraph,
    Report,
    ReportHeading,
    ReportTable,
    Strong,
    Text,
    spans,
)

PAGE_WIDTH = 100

_STYLES = {"plain": "1", "good": "1;32", "bad": "1;31", "doubt": "1;33"}
_STYLE_CODE = re.compile(r"\x1b\[[\d;]*m")
# Stands for a space at which no line may break. Printable text cannot hold it.
_TIE = "\x00"


def write(report: Report, colour: bool = False) -> str:
    """The report as lines of text, with bold and colour if asked for."""
    text = (
        "\n\n".join(
            "\n".join(map(str.rstrip, _lines(block))) for block in unfolded(report.titled())
        )
        + "\n"
    )
    return text if colour else _STYLE_CODE.sub("", text)


def _lines(block: Block) -> Iterator[str]:
    match block:
        case ReportHeading(text, level):
            yield _styled(plain(text), "plain")
            if level < 2:
                yield "=-"[level] * min(width(plain(text)), PAGE_WIDTH)
        case Paragraph(text):
            yield from _wrapped(text)
        case Equation(math):
            yield from (f"    {line}" for line in printable_lines(math.text))
        case ReportTable():
            yield from _table(block)
        case Items(items):
            for marker, item in zip(block.markers(), items, strict=True):
                yield from _wrapped(item, f"{marker} ")
        case CodeListing(source):
            yield from (f"    {line}" for line in printable_lines(source))
        case PageBreak():
            yield "_" * PAGE_WIDTH


def _styled(text: str, tone: str) -> str:
    return f"\x1b[{_STYLES[tone]}m{text}\x1b[0m"


def _inline(text: Text, space: str = " ") -> str:
    """A text on one line, with `space` for the spaces within formulas and code."""
    pieces = []
    for span in spans(text):
        if isinstance(span, Strong):
            pieces.append(_styled(plain(span), span.tone))
        else:
            pieces.append(plain(span) if isinstance(span, str) else plain(span).replace(" ", space))
    return "".join(pieces)


def _visible_width(line: str) -> int:
    return width(_STYLE_CODE.sub("", line))


def _wrapped(text: Text, marker: str = "") -> Iterator[str]:
    first, *words = _inline(text, space=_TIE).split(" ")
    line = marker + first
    for word in words:
        if _visible_width(f"{line} {word}") > PAGE_WIDTH >= len(word):
            yield line.replace(_TIE, " ")
            line = " " * len(marker) + word
        else:
            line += f" {word}"
    yield line.replace(_TIE, " ")


def _table(table: ReportTable) -> Iterator[str]:
    if table.caption:
        yield from (*_wrapped(table.caption), "")
    widths = column_widths(table)
    numeric = [table.is_numeric(column) for column in range(len(widths))]
    rule = ["-" * size for size in widths]

    def padded(cell: Text, column: int) -> str:
        padding = " " * (widths[column] - width(plain(cell)))
        return padding + _inline(cell) if numeric[column] else _inline(cell) + padding

    for place, columns in enumerate(panels(widths, PAGE_WIDTH)):
        if place:
            yield ""
        for row in (table.header, rule, *table.rows):
            yield (" " * COLUMN_GAP).join(padded(row[column], column) for column in columns)
