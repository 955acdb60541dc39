"""A report as a whole LaTeX document, for pdflatex and its standard packages."""

import re
from collections.abc import Iterator

from symagg.render.latex_text import declarations, escaped
from symagg.render.plain import COLUMN_GAP, column_widths, panels, printable_lines, unfolded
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

PAGE_WIDTH = 84  # in digits
LONGEST_WORD = 24

_PREAMBLE = r"""\documentclass[11pt]{article}
\usepackage[T1]{fontenc}
\IfFileExists{lmodern.sty}{\usepackage{lmodern}}{}
\usepackage[margin=2.2cm]{geometry}
\usepackage{amsmath,amssymb,array,booktabs,graphicx,longtable,parskip}
\raggedright
\setlength{\LTleft}{0pt}
\setcounter{LTchunksize}{500}% so that columns line up in one run
\newcommand{\fitted}[1]{%
  \resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{$\displaystyle #1$}}
\newcommand{\standin}[3]{\ifdefined\DeclareUnicodeCharacter
  \ifcsname u8:\detokenize{#1}\endcsname\else\DeclareUnicodeCharacter{#2}{#3}\fi\fi}"""
_SECTIONS = ("section", "subsection", "subsubsection")
_LONG_WORD = re.compile(rf"\S{{{LONGEST_WORD + 1},}}")


def write(report: Report) -> str:
    """The report as a document that compiles as it stands."""
    body = "\n\n".join("\n".join(_lines(block)) for block in unfolded(report.titled()))
    body = body.replace("\n\n\\[\n", "\n\\[\n")  # A display belongs to the paragraph before it.
    lines = [_PREAMBLE, *declarations(body), r"\begin{document}", body, r"\end{document}"]
    return "\n".join(lines) + "\n"


def numeral(text: str) -> str:
    """A decimal such as `1.5e-30`, for mathematics mode."""
    mantissa, _, exponent = text.partition("e")
    if len(exponent) > LONGEST_WORD:  # No line can break within a superscript.
        return rf"{mantissa} \times 10\hat{{\ }}({exponent})"
    if exponent:
        return rf"{mantissa} \times 10^{{{exponent.removeprefix('+')}}}"
    return text.replace("inf", r"\infty")


def _lines(block: Block) -> Iterator[str]:
    match block:
        case ReportHeading(text, 0):
            yield rf"{{\LARGE\bfseries {_inline(text)}\par}}\medskip"
        case ReportHeading(text, level):
            yield rf"\{_SECTIONS[min(level, len(_SECTIONS)) - 1]}*{{{_inline(text)}}}"
        case Paragraph(text):
            yield _inline(text)
        case Equation(math):
            wide = max(map(len, math.text.splitlines()), default=0) > PAGE_WIDTH
            yield from (r"\[", rf"\fitted{{{math.latex}}}" if wide else math.latex, r"\]")
        case ReportTable():
            yield from _table(block)
        case Items(items, style) if items:
            yield r"\begin{itemize}"
            for marker, item in zip(block.markers(), items, strict=True):
                label = "" if style == "bullets" else f"[{marker}]"
                yield rf"\item{label} {_inline(item)}"
            yield r"\end{itemize}"
        case CodeListing(source):
            # Escaped line by line, since the source could end a verbatim environment.
            lines = (_breakable(line).replace(" ", "\\ ") for line in printable_lines(source))
            yield r"\begin{flushleft}\ttfamily\small"
            yield "\\\\\n".join(rf"\mbox{{}}{line}" for line in lines)
            yield r"\end{flushleft}"
        case PageBreak(running_head):
            yield from _new_page(_inline(running_head))


def _new_page(head: str) -> Iterator[str]:
    yield r"\cleardoublepage" if head else r"\clearpage"
    if head:
        yield rf"\pagestyle{{myheadings}}\markboth{{{head}}}{{{head}}}\setcounter{{page}}{{1}}"


def _inline(text: Text) -> str:
    return "".join(map(_span, spans(text)))


def _span(span: Span) -> str:
    match span:
        case Math(latex):
            return f"${latex}$"
        case Numeral(text):
            return "$" + re.sub(r"\d{20}(?=\d{5})", "\\g<0>\\\\allowbreak\n", numeral(text)) + "$"
        case InlineCode(text):
            return rf"\texttt{{{_breakable(text)}}}"
        case Strong(text):
            return rf"\textbf{{{_breakable(text)}}}"
        case str():
            return _breakable(span)


def _breakable(text: str) -> str:
    """Escaped text in which a line may break within a very long word."""
    cuts = [
        cut
        for word in _LONG_WORD.finditer(text)
        for cut in range(word.start() + LONGEST_WORD, word.end(), LONGEST_WORD // 3)
    ]
    pieces = zip([0, *cuts], [*cuts, len(text)], strict=True)
    return "\\allowbreak{}%\n".join(escaped(text[start:end]) for start, end in pieces)


def _table(table: ReportTable) -> Iterator[str]:
    if table.caption:
        yield _inline(table.caption)
    widths = column_widths(table)
    for columns in panels(widths, PAGE_WIDTH):
        header, *rows = (
            " & ".join(_inline(row[column]) for column in columns) + r" \\"
            for row in (table.header, *table.rows)
        )
        has_formulas = any(r"\frac" in row for row in rows)
        yield rf"{{\renewcommand{{\arraystretch}}{{{1.5 if has_formulas else 1.1}}}"
        yield rf"\begin{{longtable}}{{{_alignments(table, columns, widths)}}}"
        yield from (r"\toprule", header, r"\midrule", *rows, r"\bottomrule")
        yield r"\end{longtable}}"


def _alignments(table: ReportTable, columns: list[int], widths: list[int]) -> str:
    """Natural columns where they fit, and otherwise shares of the line within which cells wrap."""
    room = PAGE_WIDTH - COLUMN_GAP * len(columns)
    if sum(widths[column] for column in columns) <= room + COLUMN_GAP:
        return "".join("r" if table.is_numeric(column) else "l" for column in columns)
    claims = [min(max(widths[column], 12), room) for column in columns]
    return "".join(
        rf">{{\raggedright\arraybackslash}}p{{{0.92 * claim / sum(claims):.2f}\linewidth}}"
        for claim in claims
    )
