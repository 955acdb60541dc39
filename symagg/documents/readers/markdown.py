"""Read the blocks of a Markdown text, with the additions of GitHub, MyST and Quarto.

Blocks are found line by line, because a CommonMark parser would take the rows of a display for
list items or headings, and keeps no columns.
"""

import re
from dataclasses import replace

from symagg.documents.places import Text
from symagg.documents.readers.context import ReaderState
from symagg.documents.readers.fences import Fence, fence
from symagg.documents.readers.inline import Inline
from symagg.documents.readers.stream import Fragment, Stream, cell, table
from symagg.documents.readers.tables import listed, table_at
from symagg.documents.readers.tex import skip
from symagg.documents.readers.titles import carries_on, is_bare_tex, is_title
from symagg.documents.readers.unread import holds_formula
from symagg.documents.source import Apart, Begin, Code, End, Heading, Item

_KEY = r"[\w\"'-][\w\"' .-]*+:(?:[ \t].*)?\n"
# YAML has a key before any text, and no line of plain words.
_FRONT_MATTER = re.compile(
    rf"\s*+(?:---[ \t]*\n(?:#.*\n)*+{_KEY}"
    rf"(?:{_KEY}|(?:[ \t#\]}}\\\"'].*|-(?: .*)?)?\n)*+(?:---|\.\.\.)"
    r"|\+\+\+[ \t]*\n(?=[\w\[\]\"' .-]+(?:=|\]))(?s:.*?)\n\+\+\+)[ \t]*(?:\n|$)"
)
_MYST_MACRO = re.compile(r"^[ \t]+'(\\[a-zA-Z]+)':[ \t]*'(.*)'[ \t]*$", re.M)
_MARGIN = re.compile(r"(?P<quotes>(?:[ ]{0,3}> ?)*+)(?P<indent>[ \t]*+)")
_FENCE = re.compile(r"(?P<marker>`{3,}+(?=[^`]*$)|~{3,}+|:{3,}+)\s*(?P<info>.*)")
_DIRECTIVE_OPTIONS = re.compile(r"(?:[ \t>]*:[\w-]+:.*\n)*+(?:---\n(?:[\w-]+:.*\n)++---\n)?")
_CAPTION = re.compile(r"caption:(.*)")
_HEADING = re.compile(r"(#{1,6})(?:[ \t]+|$)|<h([1-6])\b[^<>]*>")
_UNDERLINE = re.compile(r"[ ]{0,3}(?:(=)=++|--++)[ \t]*+(?:\n|$)")
_SILENT_LINE = re.compile(
    r"([-*_])(?:[ \t]*+\1){2,}+|\([\w:.-]+\)=|\[[^\]^][^\]]*\]:\s+\S+.*"
    r"|\+\+\+.*|(?:!!!|\?\?\?|=== \").*"
)
_INCLUDE = re.compile(r"\{\{<\s*include\s+([^\s>]+)\s*>\}\}")
_LIST_MARKER = re.compile(r"(?:(?:[-+*]|\d{1,9}[.)])[ \t]+)++")
# Pandoc's: a., (iv), #., (@label), and the : or ~ of a definition. They interrupt no paragraph.
_PANDOC_MARKER = re.compile(
    r"(?:\(?(?:[a-zA-Z#]|[ivxl]+|[IVXL]+|\d+|@[\w-]*)\)|(?:[a-z#]|[ivxl]+|[IVXL]{2,})\."
    r"|[A-Z]\.[ \t]|[:~])[ \t]++"
)
_FOOTNOTE = re.compile(r"\[\^[^\[\]\s]*\]:")
_CODE_INDENT = 4
_LOOK_AHEAD = 200
_UNWRAPPED = 240  # a line this long is a paragraph, with or without a blank line after it


def read_markdown(text: Text, stream: Stream, context: ReaderState) -> None:
    read_blocks(without_front_matter(text, context), stream, context)


def without_front_matter(text: Text, context: ReaderState) -> Text:
    """The text after its front matter, whose macros are learnt."""
    start = skip(_FRONT_MATTER, text.text, 0)
    context.macros.expand(text[:start])
    for match in _MYST_MACRO.finditer(text.text, 0, start):
        context.macros.define(match[1], match[2])
    return text[start:]


def read_blocks(text: Text, stream: Stream, context: ReaderState) -> None:
    _Blocks(text, stream, context).read()


class _Blocks:
    """Each method for a kind of block returns where the block ends, or None if it is not one."""

    def __init__(self, text: Text, stream: Stream, context: ReaderState) -> None:
        self.text = text
        self.stream = stream
        self.context = context
        self.inline = Inline(text, stream, context)
        self.containers: list[tuple[str, str | None]] = []  # each fence's marker and kind
        self.above = ""  # the line above, if it is part of a paragraph
        self.indent = 0  # of the content of the list item or the like that we are in

    def read(self) -> None:
        position = 0
        while position < len(self.text):
            position = self._block(position)
        self.stream.end_paragraph()

    def _line(self, position: int) -> tuple[Text, int]:
        """The rest of the line without spaces at its ends, and where the next one starts."""
        end = self.text.text.find("\n", position) + 1 or len(self.text)
        return self.text[position:end].strip(), end

    def _block(self, position: int) -> int:
        margin = _MARGIN.match(self.text.text, position)
        assert margin is not None
        self.inline.quotes = margin["quotes"].count(">")
        start, indent = margin.end(), len(margin["indent"].expandtabs(_CODE_INDENT))
        line, end = self._line(start)
        self._mark_stretches(line.text, indent)
        if not line.text:
            self._close()
            return end
        indented = not self.above and not self.containers and indent >= self.indent + _CODE_INDENT
        if not indented or not line.text.startswith("|"):
            after = self._table(position)
            if after is not None:
                return after
        if indented:
            return self._indented(position, line)
        if not self.above:
            self.indent = min(self.indent, indent)
        if line.text.startswith(("!!!", "???", '=== "', "<", "[^")) and not line.text.startswith(
            "<!--"
        ):
            self.indent = indent + _CODE_INDENT
        for block in (self._fence, self._heading, self._aside):
            if (after := block(line, start, end)) is not None:
                self.above = ""
                return after
        return self._paragraph(line, start, end, indent)

    def _mark_stretches(self, line: str, indent: int) -> None:
        """The mark of an item or a footnote is the indent of its first line."""
        if not self.inline.quotes and not (line and self.above):
            self.stream.leave(">")
        elif self.inline.quotes and ">" not in self.stream.marks:
            self.stream.enter(">", Apart.QUOTATION)
        footnote = _FOOTNOTE.match(line)
        item = footnote or self._marker(line)
        if item or (line and not self.above and not line.startswith(("$$", "\\", "<!--"))):
            for mark in self.stream.marks:
                if isinstance(mark, int) and mark >= indent:
                    self.stream.leave(mark)
        if item:
            self.stream.enter(indent, Apart.ASIDE if footnote else Apart.ITEM)

    def _marker(self, line: str) -> re.Match[str] | None:
        pandoc = not self.above or self.indent or line.startswith((":", "~"))
        return _LIST_MARKER.match(line) or (_PANDOC_MARKER.match(line) if pandoc else None)

    def _indented(self, position: int, line: Text) -> int:
        """Code, or else a paragraph of a list that a renderer will show as code."""
        depth = self.indent + _CODE_INDENT
        lines = re.compile(rf".*\n?(?:(?: {{{depth}}}|\t{{{depth // _CODE_INDENT}}}).*\n?)*+")
        end = skip(lines, self.text.text, position)
        code = self.text[position:end].strip()
        self.stream.add(Code(code.text, block=True))
        if holds_formula(code.text):
            self.stream.fault(line.span(), "this is indented as code, so its formulas are not read")
        return end

    def _close(self) -> None:
        self.stream.end_paragraph()
        self.above = ""

    def _paragraph(self, line: Text, start: int, end: int, indent: int) -> int:
        after = self._bare_tex(line, start, end) if not self.above or line.text[0] != "-" else None
        if after is None and (marker := self._marker(line.text)):
            self._close()
            self.indent = indent + marker.end()
            start += marker.end()
            line = line[marker.end() :]
            after = self._fence(line, start, end)
        if after is None:
            after = self.inline.line(start)
        last = self.text.text[max(start, after - _LOOK_AHEAD) : after].strip()
        self.above = self.above if line.text.startswith("<!--") else last
        if len(line) > _UNWRAPPED and last.endswith((".", "?", r"\square\)")):
            self._close()
        return after

    def _fragment(self, text: Text) -> tuple[Item, ...]:
        fragment = Fragment()
        Inline(text, fragment, self.context).line(0)
        return fragment.items()

    def _heading(self, line: Text, start: int, end: int) -> int | None:
        following = self.text.text[end : end + _LOOK_AHEAD]
        if marks := _HEADING.match(line.text):
            title = line[marks.end() : len(line.text.rstrip("#"))]
            level = len(marks[1]) if marks[1] else int(marks[2])
        elif (
            not self.above
            and not holds_formula(line.text)
            and "$$" not in line.text
            and (rule := _UNDERLINE.match(following))
        ):
            title, level, end = line, 1 if rule[1] else 2, self._line(end)[1]
        elif self.above[-1:] in ".!?" or self.above.endswith(("$$", r"\]")):
            apart = not self.above and not following.split("\n")[0].strip()
            if _LIST_MARKER.match(line.text) or not is_title(line.text, apart, following):
                return None
            title, level = line, 0
        else:
            return None
        self.stream.add(Heading(self._fragment(title.strip()), level))
        return end

    def _aside(self, line: Text, start: int, end: int) -> int | None:
        """A line that is not rendered as text: a MyST comment, a rule, a target, an include."""
        pandoc = line.source.file.lower().endswith((".qmd", ".rmd"))  # which has no such comments
        if line.text.startswith("%") and not (
            pandoc and holds_formula(line.text) and "symagg" not in line.text.lower()
        ):
            self.stream.comment(line, self.context.macros)
        elif include := _INCLUDE.fullmatch(line.text):
            self._include(line[slice(*include.span(1))])
        elif _SILENT_LINE.fullmatch(line.text):
            self._close()
            self._title(line)
        else:
            return None
        return end

    def _include(self, name: Text) -> None:
        self.context.include(
            name, ".md", self.stream, lambda text: read_markdown(text, self.stream, self.context)
        )

    def _bare_tex(self, line: Text, start: int, end: int) -> int | None:
        if not is_bare_tex(line.text) or line.text.startswith(("- ", "* ")):
            return None
        last = line
        while carries_on(last.text, (following := self._line(end))[0].text):
            last, end = following
        stop = start + len(self.text.text[start:end].rstrip())
        self.inline.formula(self.text[start:stop], start, stop, display=True)
        self.stream.prose("\n")
        return end

    def _title(self, title: Text) -> None:
        """A title is a name and no part of the text, unless it holds a relation."""
        if holds_formula(title.text):
            Inline(title, self.stream, self.context).line(0)
            self._close()

    def _fence(self, line: Text, start: int, end: int) -> int | None:
        opening = _FENCE.fullmatch(line.text)
        if opening is None:
            return None
        marker, info = opening["marker"], line[opening.start("info") :]
        if not info.text and self.containers and marker.startswith(self.containers[-1][0]):
            self._close()
            if kind := self.containers.pop()[1]:
                self.stream.add(End(kind))
            return end
        found = fence(marker, info.text)
        title = info[slice(*found.title)]
        body = skip(_DIRECTIVE_OPTIONS, self.text.text, end) if found.name else end
        if label := re.search(r"(?:label|name):[ \t]*(\S+)", self.text.text[end:body]):
            found = replace(found, label=label[1])
        if found.holds == "prose":
            self._close()
            if info.text:
                self.containers.append((marker if found.name else ":::", found.kind))
            if found.kind:
                self.stream.add(Begin(found.kind, title.text, found.label))
            self._title(title)
            if caption := _CAPTION.search(self.text.text, end, body):
                self._title(self.text[slice(*caption.span(1))])
            return body
        closer = re.compile(rf"^[ \t>]*+{marker}{marker[0]}*+[ \t]*+$", re.M)
        closing = closer.search(self.text.text, end)
        stop, after = closing.span() if closing else (len(self.text), len(self.text))
        if found.holds == "math":
            tex = line.joined([title, self.text[end - 1 : end], self.text[body:stop]])
            if found.name:  # MyST sets equations apart by blank lines
                tex = tex.strip().replaced(re.compile(r"\n[ \t]*\n"), r" \\ ")
            self.inline.formula(tex, start, after, True, (found.label,) if found.label else ())
        elif found.holds == "include":
            for file in found.files:
                self._include(info[slice(*file)])
        elif found.holds == "table" and (rows := listed(self.text[body:stop])):
            self._title(title)
            self._add_table(rows)
        else:
            self._code(found, line, self.text.text[end:stop].rstrip(), closed=bool(closing))
        return self._line(after)[1]

    def _code(self, found: Fence, line: Text, code: str, closed: bool) -> None:
        self.stream.add(Code(code, block=True))
        if found.holds != "code" and holds_formula(f"{line.text}\n{code}"):
            self.stream.fault(line.span(), f"the formulas of {{{found.name}}} are not read")
        elif not closed and holds_formula(code):
            self.stream.fault(line.span(), "this fence is never closed")

    def _table(self, position: int) -> int | None:
        found = table_at(self.text, position, opens=not self.above)
        if found is None:
            return None
        self._add_table(found[0])
        self.above = ""
        return found[1]

    def _add_table(self, rows: list[list[Text]]) -> None:
        self.stream.add(table([[cell(self._fragment(text), text) for text in row] for row in rows]))
