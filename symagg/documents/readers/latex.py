"""Read a LaTeX document: drop what is not typeset, expand its macros, and walk its text."""

import re
from collections.abc import Callable
from functools import partial

from symagg.documents.places import Text
from symagg.documents.readers.context import MAX_DEPTH, ReaderState
from symagg.documents.readers.kinds import kind_of
from symagg.documents.readers.macros import Inclusion
from symagg.documents.readers.stream import Fragment, Stream, cell, table
from symagg.documents.readers.tex import (
    MATH_ENVIRONMENTS,
    RULES,
    Groups,
    split,
    split_rows,
    up_to_closer,
)
from symagg.documents.readers.unread import UNKNOWN_SETTING, bare_relation, holds_formula
from symagg.documents.source import Apart, Begin, Cell, Code, End, Heading, Item, Reference
from symagg.errors import LimitError

_CODE = (
    "verbatim|Verbatim|lstlisting|minted|alltt|comment|filecontents|thebibliography"
    "|Sinput|Soutput|Schunk"
)
# What these say in formulas is a label or an assignment, and is not read.
_DRAWN = "tikzpicture|tikzcd|picture|algorithmic"
# Comments for the checker are kept. Any other comment takes its line's end with it, as in TeX.
_UNSEEN = re.compile(
    rf"""\\begin\s*\{{(?P<name>(?:{_CODE}|(?P<drawn>{_DRAWN}))\*?)\}}
        (?P<inside>(?s:.*?))(?:\\end\s*\{{(?P=name)\}}|\Z)
    | \\(?:verb\*?|lstinline)(?P<bar>[^a-zA-Z\s{{\[]).*?(?:(?P=bar)|$)
    | \\(?:url|href|lstinline)\{{[^{{}}]*\}}
    | (?P<kept>\\[\\%] | %[% \t]*+(?i:symagg)\s*:.*)
    | %.*(?:\n(?![ \t]*\n)[ \t]*)?
    """,
    re.X | re.M,
)
_FIGURES = (".pdf_tex", ".eps_tex", ".pgf")  # as drawing programs export them
_THEOREM = re.compile(r"\\newtheorem\*?\s*\{([^{}]*)\}\s*(?:\[[^\[\]]*\]\s*)?\{([^{}]*)\}")
_ENDING = re.compile(r"\s*+\\end\b")
_BODY = re.compile(r"\\begin\s*\{document\}")
_SPECIAL = re.compile(
    r"""(?P<paragraph>\n(?:[ \t]*+\n)++)
    | (?P<comment>%.*)
    | (?P<delimiter>\$\$?|\\[(\[])
    | \\(?P<edge>begin|end)\s*\{(?P<environment>[^{}]*)\}
    | \\(?P<command>[a-zA-Z]+)\*?
    | \\(?P<escaped>[%$&#_{}])
    | (?P<space>~|\\[\\\s,;:])
    | (?P<markup>[{}]|\\.)
    """,
    re.X,
)
_CLOSERS = {"$$": "$$", "$": "$", r"\(": r"\)", r"\[": r"\]"}
_TO_CLOSER = {
    opener: up_to_closer(opener, closer, r"\n[ \t]*\n") for opener, closer in _CLOSERS.items()
}
_LEVELS = {
    "part": 1,
    "chapter": 1,
    "section": 2,
    "subsection": 3,
    "frametitle": 3,
    "subsubsection": 4,
    "paragraph": 5,
    "subparagraph": 6,
}
_REFERENCES = ("eqref", "ref", "cref", "Cref", "autoref")
# The commands and environments that set their text apart.
_APART = {
    **dict.fromkeys(("footnote", "footnotetext", "marginpar", "sidenote", "todo"), Apart.ASIDE),
    **dict.fromkeys(("sout", "xout", "st", "deleted"), Apart.STRUCK),
    **dict.fromkeys(("quote", "quotation", "displayquote"), Apart.QUOTATION),
    **dict.fromkeys(("itemize", "enumerate", "description", "compactitem"), Apart.ITEM),
}
_PARTING = {"item", "par", "ensuremath", *_LEVELS}
# Commands whose arguments are not part of the text.
_SILENT = re.compile(
    r"label|cite[a-z]*|index|includegraphics|[vh]space|bibliography[a-z]*|set(?:length|counter)"
    r"|addtocounter|newtheorem|theoremstyle|(?:this)?pagestyle|documentclass|color|pageref"
    r"|c(?:mid)?(?:line|rule)|numberwithin|addcontentsline"
)
_MULTICOLUMN = re.compile(r"\\multicolumn\s*\{(\d{1,2})\}\s*\{(?:[^{}]|\{[^{}]*\})*+\}")
_TABLES = {"tabular": 1, "longtable": 1, "tabular*": 2, "tabularx": 2}  # with their arguments
_LABEL = re.compile(r"\s*\\label\{([^{}]*)\}")


def read_latex(text: Text, stream: Stream, context: ReaderState) -> None:
    text = _typeset(text)
    body = _BODY.search(text.text)
    if body:
        _read(text[: body.start()], stream, context, preamble=True)
    _read(text[body.end() :] if body else text, stream, context, preamble=False)
    stream.end_paragraph()


def read_preamble(text: Text, stream: Stream, context: ReaderState) -> None:
    """Learn the macros and theorem environments of a text, and pass over the rest."""
    _read(_typeset(text), stream, context, preamble=True)


def _typeset(text: Text) -> Text:
    pieces, position = [], 0
    for match in _UNSEEN.finditer(text.text):
        if not match["kept"]:
            pieces.append(text[position : match.start()])
            position = match.end()
            if match["drawn"] and holds_formula(re.sub(r"(?<!\\)%.*", "", match["inside"])):
                pieces += [
                    text[match.start() : match.start("inside")],
                    text[match.end("inside") : position],
                ]
            elif re.search(r"\\[a-zA-Z]+$", pieces[-1].text[-30:]):
                pieces.append(text[position:position].standing_for(" "))
    return text.joined([*pieces, text[position:]])


def _read(text: Text, stream: Stream, context: ReaderState, preamble: bool) -> None:
    reader = partial(read_preamble if preamble else read_latex, stream=stream, context=context)
    for part in context.macros.typeset(text):
        if isinstance(part, Inclusion):
            _include(part, stream, context, reader)
        else:
            _read_stretch(part, stream, context, preamble)


def _include(
    found: Inclusion, stream: Stream, context: ReaderState, read: Callable[[Text], None]
) -> None:
    *folder, name = found.arguments
    if name.text.strip().endswith(_FIGURES):
        return
    if found.command.lower().endswith("package"):
        for package in split(name, ","):
            if context.locate(package, ".sty"):
                context.include(package, ".sty", stream, read)
    elif folder:
        relative = found.command.startswith("sub") and context.imported
        base = context.imported[-1] if relative else context.folder
        context.imported.append(base / folder[0].text.strip())
        context.include(name, ".tex", stream, read)
        context.imported.pop()
    elif found.command != "InputIfFileExists" or context.locate(name, ".tex"):
        context.include(name, ".tex", stream, read)


def _read_stretch(text: Text, stream: Stream, context: ReaderState, preamble: bool) -> None:
    for name, title in _THEOREM.findall(text.text):
        context.environments[name] = kind_of(title) or kind_of(name) or "remark"
    if not preamble:
        _Walker(text, stream, context).read()


class _Walker:
    """Each method for a construct returns the position after it."""

    def __init__(self, text: Text, stream: Stream, context: ReaderState, depth: int = 0) -> None:
        if depth > MAX_DEPTH:
            raise LimitError(
                f"{text.span()}: tables, titles or notes are nested more than {MAX_DEPTH} deep"
            )
        self.text = text
        self.stream = stream
        self.context = context
        self.depth = depth
        self.groups = Groups(text)

    def read(self) -> None:
        position = start = 0
        opened = False  # whether the running text from `start` on began with an environment
        while match := _SPECIAL.search(self.text.text, position):
            self.stream.prose(self.text.text[position : match.start()])
            parts = match["delimiter"] or match["edge"] or match["paragraph"]
            if parts := parts or match["command"] in _PARTING:
                self._note_bare(
                    start,
                    match.start(),
                    opened and bool(_ENDING.match(self.text.text, match.start())),
                )
            position = self._special(match)
            if parts:
                start, opened = position, match["edge"] == "begin"
        self.stream.prose(self.text.text[position:])
        self._note_bare(start, len(self.text), enclosed=False)

    def _note_bare(self, start: int, end: int, enclosed: bool) -> None:
        if (at := bare_relation(self.text.text[start:end], enclosed)) is not None:
            self.stream.fault(self.text.span(start + at, start + at + 1), UNKNOWN_SETTING)

    def _special(self, match: re.Match[str]) -> int:
        if match["delimiter"]:
            return self._delimited(match)
        if match["edge"]:
            return self._environment(match)
        if match["command"]:
            return self._command(match)
        if match["paragraph"]:
            self.stream.end_paragraph()
        elif match["comment"]:
            self.stream.comment(self.text[slice(*match.span())])
        elif not match["markup"]:
            self.stream.prose(match["escaped"] or " ")
        return match.end()

    def _fragment(self, text: Text) -> tuple[Item, ...]:
        fragment = Fragment()
        _Walker(text, fragment, self.context, self.depth + 1).read()
        return fragment.items()

    def _formula(self, tex: Text, start: int, end: int, display: bool) -> int:
        self.stream.formula(self.stream.without_comments(tex), self.text.span(start, end), display)
        return end

    def _delimited(self, match: re.Match[str]) -> int:
        inside = _TO_CLOSER[match[0]].match(self.text.text, match.end())
        if inside is None:
            return self.stream.unclosed(self.text, match)
        tex, end = self.text[slice(*inside.span())], inside.end() + len(match[0])
        return self._formula(tex, match.start(), end, display=match[0] in ("$$", r"\["))

    def _command(self, match: re.Match[str]) -> int:
        name, end = match["command"], match.end()
        if name in ("par", "item"):
            self.stream.end_paragraph()
            if name == "item":
                self.stream.leave(Apart.ITEM)
                self.stream.enter(Apart.ITEM, Apart.ITEM)
        elif _SILENT.fullmatch(name):
            keys, after = self.groups.argument(self._after_options(end))
            if keys and name.startswith("cite"):
                self.stream.add(Code(f"[{keys.text}]"))
            return self._after_options(after) if name == "newtheorem" else after
        elif name in _APART and self.text.text.startswith("{", self._after_options(end)):
            inside, end = self.groups.argument(self._after_options(end))
            self.stream.prose(" ")
            self.stream.enter(name, _APART[name])
            _Walker(inside or self.text[:0], self.stream, self.context, self.depth + 1).read()
            self.stream.leave(name)
        elif name == "textcolor":
            return self.groups.argument(end)[1]
        elif name in (*_LEVELS, *_REFERENCES, "ensuremath"):
            argument, after = self.groups.argument(self._after_options(end))
            if argument is None:
                return end
            if name == "ensuremath":
                return self._formula(argument, match.start(), after, display=False)
            if name in _LEVELS:
                self.stream.add(Heading(self._fragment(argument), _LEVELS[name]))
            for label in argument.text.split(",") if name in _REFERENCES else ():
                self.stream.add(Reference(label.strip()))
            return after
        return end

    def _after_options(self, position: int) -> int:
        return self.groups.option(self.groups.option(position)[1])[1]

    def _environment(self, match: re.Match[str]) -> int:
        name = match["environment"]
        kind = self.context.environments.get(name) or kind_of(name)
        if (apart := _APART.get(name)) and match["edge"] == "begin":
            self.stream.enter(apart, apart)
        elif apart:
            self.stream.leave(apart)
        if match["edge"] == "end":
            if kind:
                self.stream.add(End(kind))
            return match.end()
        if re.fullmatch(rf"(?:{_DRAWN})\*?", name):
            self.stream.fault(self.text.span(*match.span()), f"the formulas of {name} are not read")
            return match.end()
        if name in _TABLES or re.fullmatch(rf"(?:{MATH_ENVIRONMENTS})\*?", name):
            closer = self.groups.closer(match.start())
            if closer is None:
                return self.stream.unclosed(self.text, match)
            if name in _TABLES:
                self._table(match.end(), closer[0], _TABLES[name])
                return closer[1]
            whole = self.text[match.start() : closer[1]]
            return self._formula(whole, match.start(), closer[1], display=name != "math")
        title, end = self.groups.option(match.end())
        if kind:
            label = _LABEL.match(self.text.text, end)
            self.stream.add(Begin(kind, title.text if title else "", label[1] if label else ""))
        elif name in ("minipage", "frame"):
            argument, end = self.groups.argument(end)
            if argument and name == "frame":
                self.stream.add(Heading(self._fragment(argument), _LEVELS["frametitle"]))
        if title and holds_formula(title.text):
            _Walker(title, self.stream, self.context, self.depth + 1).read()
            self.stream.prose(". ")
        return end

    def _table(self, start: int, end: int, arguments: int) -> None:
        for _ in range(arguments):
            start = self.groups.argument(self._after_options(start))[1]
        body = self.stream.without_comments(self.text[start:end]).replaced(RULES)
        rows = [self._cells(line) for line in split_rows(body) if line.text.strip()]
        if rows:
            self.stream.add(table(rows))

    def _cells(self, line: Text) -> list[Cell]:
        cells = []
        for text in map(Text.strip, split(line, "&")):
            wide = _MULTICOLUMN.match(text.text)
            content = text[wide.end() :] if wide else text
            cells.append(cell(self._fragment(content), content))
            cells += [Cell((), text.span())] * (int(wide[1]) - 1 if wide else 0)
        return cells
