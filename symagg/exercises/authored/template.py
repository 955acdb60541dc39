"""Wording with `$mathematics$` and `{@ formulas @}` in it, and its blocks in one variant."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import Literal

from symagg.errors import SymaggError, located
from symagg.exercises.authored import tex
from symagg.render import markdown
from symagg.render.report import (
    Block,
    Equation,
    Inline,
    InlineCode,
    Items,
    Math,
    Paragraph,
    ReportTable,
    Strong,
)
from symagg.terms import Add, Div, Mul, Neg, Number, Pow, Symbol, Term, printing

_HOLE = re.compile(r"\{@(.*?)@\}", re.DOTALL)
_PIECE = re.compile(
    r"\\(?P<escaped>[$|*`])|`(?P<code>[^`\n\0]+)`|\*\*(?P<bold>[^*\n$\0]+)\*\*"
    r"|\$\$(?P<display>.+?)\$\$|\\\[(?P<bracketed>.+?)\\\]"
    r"|\$(?P<inline>(?:\\.|[^$\\])+)\$|\\\((?P<rounded>.+?)\\\)|(?P<bare>\0)"
    r"|(?P<unclosed>\$|\\[\[(])|(?P<text>\n|\||[^\\$`*\n|\0]+|.)",
    re.DOTALL,
)
_BULLET = re.compile(r" *[-*] +")
_OPENING = {"", "(", "[", "{", r"\{", r"\lfloor", r"\lceil", r"\langle"} | tex.SEPARATORS
_CLOSING = {"", ")", "]", "}", r"\}", r"\right", r"\rfloor", r"\rceil", r"\rangle", ".", "+", "-"}


@dataclass(frozen=True)
class _Mathematics:
    tokens: tuple[str, ...]
    holes: tuple[Term, ...]
    displayed: bool
    line_breaks: int


@dataclass(frozen=True)
class _Mark:
    """The end of a line, or a bar that may part the cells of a table."""

    text: Literal["\n", "|"]


_END, _BAR = _Mark("\n"), _Mark("|")


@dataclass(frozen=True)
class Filled:
    """Wording in one variant. `source` is Markdown with the lines of the wording."""

    blocks: Sequence[Block]
    source: str
    formulas: Sequence[str]


class Template:
    """Paragraphs, lists and tables, as in Markdown. Anything else in it is plain text."""

    def __init__(self, source: str, read: Callable[[str], Term]) -> None:
        if "\0" in source:
            raise SymaggError("it holds a null character")
        self.holes = [_hole(text, read) for text in _HOLE.findall(source)]
        bare = _HOLE.sub(tex.HOLE, source)
        if "{@" in bare or "@}" in bare:
            raise SymaggError("a {@ lacks its @}" if "{@" in bare else "a @} lacks its {@")
        self._pieces = list(_pieces(bare, iter(self.holes)))

    def mentions(self, name: str) -> bool:
        """Whether a reader meets the symbol, in a formula or as a word."""
        wanted = _spelled(tex.tokens(printing.latex(Symbol(name))))
        formulas = (_spelled(p.tokens) for p in self._pieces if isinstance(p, _Mathematics))
        words = (word for p in self._pieces if isinstance(p, str) for word in re.findall(r"\w+", p))
        return name in words or any(wanted in formula for formula in formulas)

    def fill(self, value: Callable[[Term], Term]) -> Filled:
        """The wording with each formula replaced by the term for its value."""
        spans: list[Inline | Equation | _Mark] = []
        source, formulas = [], []
        for piece in self._pieces:
            if isinstance(piece, _Mathematics):
                math = _math(piece.tokens, [*map(value, piece.holes)])
                spans.append(Equation(math) if piece.displayed else math)
                fence = "$$" if piece.displayed else "$"
                source.append(fence + math.latex + fence + " \n" * piece.line_breaks)
                formulas.append(math.latex)
            else:
                spans.append(piece)
                source.append(piece.text if isinstance(piece, _Mark) else markdown.span(piece))
        return Filled(list(_blocks(spans)), "".join(source), formulas)


def _hole(text: str, read: Callable[[str], Term]) -> Term:
    with located(f"{{@{text}@}}", SymaggError):
        return read(text.strip())


def _pieces(source: str, holes: Iterator[Term]) -> Iterator[Inline | _Mathematics | _Mark]:
    for match in _PIECE.finditer(source):
        kind, text = match.lastgroup, match[match.lastgroup or 0]
        if kind == "unclosed":
            raise SymaggError(f"a {text} opens a formula that is never closed; a dollar is \\$")
        if kind == "text" and text in "\n|":
            yield _END if text == "\n" else _BAR
        elif kind in ("text", "escaped"):
            yield text
        elif kind in ("code", "bold"):
            yield InlineCode(text) if kind == "code" else Strong(text)
        else:
            found = tuple(tex.tokens(text))
            within = tuple(next(holes) for token in found if token == tex.HOLE)
            yield _Mathematics(found, within, kind in ("display", "bracketed"), text.count("\n"))


def _spelled(tokens: Sequence[str]) -> str:
    return "".join(f" {token} " for token in tokens if token not in ("{", "}", " ", r"\mathrm"))


def _math(tokens: Sequence[str], values: Sequence[Term]) -> Math:
    """The formula with its values, each with the brackets or the dot that its place needs."""
    written: list[str] = []
    remaining = iter(values)
    for place, token in enumerate(tokens):
        if token != tex.HOLE:
            written.append(token)
            continue
        value = next(remaining)
        before = next((t for t in reversed(written) if t not in tex.SPACES), "")
        after = next((t for t in tokens[place + 1 :] if t not in tex.SPACES), "")
        shown = tex.tokens(printing.latex(value))
        if _needs_brackets(value, before, after):
            tall = r"\frac" in shown
            shown = [*[r"\left"] * tall, "(", *shown, *[r"\right"] * tall, ")"]
        elif _runs_on(shown[0]) and (before.isdigit() or _closes_a_fraction(written)):
            shown = [r"\cdot", " ", *shown]
        if shown[-1].isdigit() and _runs_on(after):
            shown += [" ", r"\cdot", " "]
        written += [*[" "] * written[-1][1:].isalpha(), *shown] if written else shown
        written += [" "] * (shown[-1][1:].isalpha() and after.isalpha())
    return Math(tex.latex(written), tex.typed(written))


def _runs_on(token: str) -> bool:
    """Whether the token would be read as part of a number before it."""
    return token.isdigit() or token.endswith("frac")


def _closes_a_fraction(written: Sequence[str]) -> bool:
    return [token for token in written if token not in tex.SPACES][-1:] == ["}"] and not any(
        token in tex.FUNCTIONS for token in written
    )


def _needs_brackets(value: Term, before: str, after: str) -> bool:
    negative = isinstance(value, Neg) or (isinstance(value, Number) and value.value < 0)
    fraction = isinstance(value, Number) and value.value.denominator > 1 and not value.places
    if after in ("^", "_", "!"):
        return negative or fraction or isinstance(value, Add | Mul | Div | Pow)
    opens = before in _OPENING or before.startswith(r"\begin")
    if isinstance(value, Add):
        return not (opens and (after in _CLOSING | tex.SEPARATORS or after.startswith(r"\end")))
    binds = before == "/" or before in tex.FUNCTIONS or before == "}"
    return (negative and not opens) or (isinstance(value, Mul) and binds)


def _blocks(spans: Sequence[Inline | Equation | _Mark]) -> Iterator[Block]:
    lines: list[list[Inline | Equation | _Mark]] = [[]]
    for span in spans:
        if isinstance(span, Equation):
            lines += [[span], []]
        elif span is _END:
            lines.append([])
        else:
            lines[-1].append(span)
    for kind, group in groupby(map(_stripped, lines), _kind):
        rows = list(group)
        if kind == "display":
            yield from (row[0] for row in rows)
        elif kind == "list":
            yield Items([_inlines([_BULLET.sub("", row[0], 1), *row[1:]]) for row in rows])
        elif kind == "table":
            yield _table(rows)
        elif kind == "prose":
            yield Paragraph(*_inlines([span for row in rows for span in (" ", *row)]))


def _stripped(spans: Sequence) -> list:
    """The spans with neighbouring words joined, and no space at either end."""
    joined: list = []
    for is_text, group in groupby(spans, lambda span: isinstance(span, str)):
        run = list(group)
        joined += ["".join(run)] if is_text else run
    if joined and isinstance(joined[0], str):
        joined[0] = joined[0].lstrip()
    if joined and isinstance(joined[-1], str):
        joined[-1] = joined[-1].rstrip()
    return [span for span in joined if span != ""]


def _kind(line: Sequence) -> str:
    if not line:
        return "blank"
    if isinstance(line[0], Equation):
        return "display"
    if line[0] is _BAR and line[-1] is _BAR and line[1:]:
        return "table"
    return "list" if isinstance(line[0], str) and _BULLET.match(line[0]) else "prose"


def _inlines(spans: Sequence) -> list[Inline]:
    return _stripped([span.text if isinstance(span, _Mark) else span for span in spans])


def _table(lines: Sequence[Sequence]) -> ReportTable:
    rows = []
    for line in lines:
        bars = [place for place, span in enumerate(line) if span is _BAR]
        rows.append([_inlines(line[a + 1 : b]) for a, b in pairwise(bars)])
    if len({*map(len, rows)}) > 1:
        raise SymaggError("the rows of a table differ in their number of cells")
    header, *body = rows
    is_rule = body and all(re.fullmatch(r":?-+:?", str(c and c[0])) for c in body[0])
    return ReportTable(header, body[1:] if is_rule else body)
