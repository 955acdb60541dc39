"""A report as one LaTeX formula, which is all of LaTeX that Jupyter can show."""

import re
from collections.abc import Iterator

from symagg.render.latex import numeral
from symagg.render.plain import printable, printable_lines
from symagg.render.report import (
    Block,
    CodeListing,
    Equation,
    InlineCode,
    Items,
    Math,
    Numeral,
    Paragraph,
    Report,
    ReportHeading,
    ReportTable,
    Span,
    Strong,
    Text,
    spans,
)

# MathJax and LaTeX agree on these in mathematics mode, but not within \text.
_SIGNS = {sign: rf"\{sign}" for sign in "#$%&_{}"} | {
    "\\": r"\backslash ",
    "^": r"\hat{\ }",
    "~": r"{\sim}",
    "<": "{<}",
    ">": "{>}",
}
_SIGN = re.compile(f"([{re.escape(''.join(_SIGNS))}])")


def write(report: Report) -> str:
    """The report as an array with one line for each block."""
    lines = r" \\[4pt] ".join(line for block in report.titled() for line in _lines(block))
    return rf"$\displaystyle \begin{{array}}{{l}} {lines} \end{{array}}$"


def _lines(block: Block) -> Iterator[str]:
    match block:
        case ReportHeading(text):
            yield _inline([Strong(span) if isinstance(span, str) else span for span in spans(text)])
        case Paragraph(text):
            yield _inline(text)
        case Equation(math):
            yield rf"\displaystyle\quad {math.latex}"
        case ReportTable(header, rows, caption):
            if caption:
                yield _inline(caption)
            top, *body = (" & ".join(map(_inline, row)) + r" \\" for row in (header, *rows))
            columns = "".join("r" if block.is_numeric(c) else "l" for c in range(len(header)))
            yield rf"\begin{{array}}{{{columns}}} {top} \hline {' '.join(body)} \end{{array}}"
        case Items(items):
            for marker, item in zip(block.markers(), items, strict=True):
                yield _inline([f"{marker} ", *spans(item)])
        case CodeListing(source):
            yield from (_inline(InlineCode(line)) for line in printable_lines(source))


def _inline(text: Text) -> str:
    return "".join(map(_span, spans(text)))


def _span(span: Span) -> str:
    match span:
        case Math(latex):
            return f"{{{latex}}}"
        case Numeral(text):
            return f"{{{numeral(text)}}}"
        case InlineCode(text):
            return words(text, "texttt")
        case Strong(text):
            return words(text, "textbf")
        case str():
            return words(span)


def words(text: str, font: str = "text") -> str:
    """Plain text within a formula."""
    pieces = filter(None, _SIGN.split(printable(text)))
    return "".join(_SIGNS.get(piece, rf"\{font}{{{piece}}}") for piece in pieces)
