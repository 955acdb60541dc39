"""A report as Markdown, with tables and dollar mathematics as GitHub and Jupyter read them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from symagg.render.plain import printable, printable_lines
from symagg.render.report import (
    Block,
    CodeListing,
    Equation,
    InlineCode,
    Items,
    Math,
    Numeral,
    PageBreak,
    Paragraph,
    Report,
    ReportHeading,
    ReportTable,
    Span,
    Strong,
    Text,
    spans,
)

# An underscore within a word and an ampersand before a space are not markup.
_MARKUP = re.compile(r"[`*<>|~#\[\]\\]|&(?! )|(?<![^\W_])_|_(?![^\W_])")
# With a backslash before them, these would open a formula.
_ENTITIES = {"[": "&#91;", "]": "&#93;", "\\": "&#92;"}
_OPENS_A_BLOCK = re.compile(r"^(\d*)((?<=\d)[.)](?= |$)|(?<!\d)[-+=:](?!\d))")


def write(report: Report) -> str:
    """The report as a Markdown document."""
    return _Writer(dollar=r"\$", depth=1).document(report.titled()) + "\n"


def for_jupyter(blocks: Sequence[Block], depth: int = 1) -> str:
    """Blocks for a notebook, in which a title is a heading of the given depth."""
    # MathJax reads the page after Markdown has dropped the backslash, but not across an element.
    return _Writer(dollar=r"<span>\$</span>", depth=depth).document(blocks)


def span(text: Text) -> str:
    """Text within a line of a Markdown document."""
    return _Writer(dollar=r"\$", depth=1).inline(text)


@dataclass(frozen=True)
class _Writer:
    dollar: str
    depth: int

    def document(self, blocks: Sequence[Block]) -> str:
        # A rule on the first line would open front matter.
        return "\n\n".join(map(self.block, blocks)).removeprefix("---\n\n")

    def block(self, block: Block) -> str:
        match block:
            case ReportHeading(text, level):
                return f"{'#' * min(self.depth + level, 6)} {self.inline(text)}"
            case Paragraph(text):
                return self.paragraph(text)
            case Equation(math):
                return f"$$\n{math.latex}\n$$"
            case ReportTable():
                return self.table(block)
            case Items(items, style):
                bullet = "- " if style == "letters" else ""
                marked = zip(block.markers(), items, strict=True)
                return "\n".join(f"{bullet}{mark} {self.paragraph(item)}" for mark, item in marked)
            case CodeListing(source, language):
                fence = _fence(source, at_least=3)
                return "\n".join([fence + language, *printable_lines(source), fence])
            case PageBreak():
                return "---"

    def paragraph(self, text: Text) -> str:
        return _OPENS_A_BLOCK.sub(r"\1\\\2", self.inline(text).strip())

    def table(self, table: ReportTable) -> str:
        rule = ["--:" if table.is_numeric(c) else "---" for c in range(len(table.header))]
        header, *rows = ([*map(self.cell, row)] for row in (table.header, *table.rows))
        lines = "\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *rows))
        return f"{self.paragraph(table.caption)}\n\n{lines}" if table.caption else lines

    def cell(self, text: Text) -> str:
        """A bar ends a cell even within code or a formula."""
        pieces = []
        for span in spans(text):
            written = self.span(span)
            if isinstance(span, Math):
                written = written.replace(r"\|", r"\Vert ").replace("|", r"\vert{}")
            elif isinstance(span, InlineCode):
                written = written.replace("|", r"\|")
            pieces.append(written)
        return "".join(pieces)

    def inline(self, text: Text) -> str:
        return "".join(map(self.span, spans(text)))

    def span(self, span: Span) -> str:
        match span:
            case Math(latex):
                return f"${latex.strip()}$"
            case Numeral(text):
                return text
            case InlineCode(text):
                fence = _fence(text, at_least=1)
                padding = " " if "`" in text or not text else ""
                return f"{fence}{padding}{printable(text)}{padding}{fence}"
            case Strong(text):
                return f"**{self.escaped(text.strip())}**"
            case str():
                return self.escaped(span)

    def escaped(self, text: str) -> str:
        text = _MARKUP.sub(lambda found: _ENTITIES.get(found[0], f"\\{found[0]}"), printable(text))
        return text.replace("$", self.dollar)


def _fence(source: str, at_least: int) -> str:
    """More backticks than the source has in a row."""
    return "`" * max([at_least, *(len(run) + 1 for run in re.findall("`+", source))])
