r"""Resolve the layout of a formula (`&`, `\\`, labels, environments) into rows."""

import re
from dataclasses import dataclass, field, replace

from symagg.documents.places import Span, Text
from symagg.documents.readers.macros import MAX_EXPANSION, OVERFLOW
from symagg.documents.readers.spellings import in_plain_spelling
from symagg.documents.readers.tex import (
    LAYOUTS,
    NUMBERED_ROWS,
    RELATION,
    SPACING,
    WORDING,
    Groups,
    outermost,
    split,
    split_rows,
)
from symagg.documents.source import Formula, Row

_BRACED = r"\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*+\})*+)\}"
_LAYOUT = (
    rf"\\begin\s*\{{(?:x{{0,2}}alignat|alignedat|IEEEeqnarray)\*?\}}(?:\[[tbc]\])?\s*\{{[^{{}}]*\}}"
    rf"|\\(?:begin|end)\s*\{{(?:{LAYOUTS}|subequations)\*?\}}(?:\[[tbc]\])?"
)
# A system of equations behind one brace, or set as an array.
_SYSTEM = re.compile(
    r"(?:\\left\s*(?:\\\{|\.)\s*)?\\begin\{(?:aligned|gathered|cases|array\}\s*\{[^{}]*)\}"
    r"(?P<rows>(?:(?!\\(?:begin|end)\{(?:aligned|gathered|cases|array)\}).)*+)\\end\{[a-z]+\}"
    r"\s*+(?:\\right\s*(?:\\\}|\.))?[\s.,;]*+",
    re.S,
)
_LABEL = re.compile(
    rf"\\(?:label|tag\*?)\s*{_BRACED}|\\l?eqno\s*\(([^()]*)\)|\(\\?#(eq:[\w:./-]+)\)"
)
_TAG_AS_REMARK = re.compile(rf"\\tag\*?(?=\s*\{{[^{{}}$]*\$[^$]*?{RELATION})")
_BOXED = re.compile(r"\s*\\boxed\s*(?=\{)")
_INTERTEXT = re.compile(rf"\\(?:short)?intertext\s*{_BRACED}")
_SILENT = re.compile(
    r"\\(?:nonumber|notag|qedhere|allowbreak|displaybreak|xspace|ensuremath|lefteqn|MoveEqLeft"
    r"|shove(?:left|right)|hline|pause|checkoddpage|aftergroup\s*\\egroup)(?![a-zA-Z])"
    r"|\\mathopen\s*\{\}\s*\\mathclose\s*\\bgroup"
)
_OPERATOR = r"(?:[-+−*/]|\\(?:times|cdot|pm|mp|div)(?![a-zA-Z]))"
_MARKED_RELATION = (
    rf"(?:\\(?:overset|underset|stackrel)\s*{_BRACED}\s*|\\mathrel\s*)?(?:\{{\s*)?{RELATION}"
)
_OPENING = re.compile(rf"{SPACING}*+(?:(?P<relation>{_MARKED_RELATION})|(?P<operator>{_OPERATOR}))")
_DANGLING = re.compile(rf"(?<![\\^_])(?P<sign>{RELATION}|{_OPERATOR}){SPACING}*+$")
_STOPPED = re.compile(rf"(?<!\\)(?<!\\right)[.,;]{SPACING}*+$")
_REMARK = re.compile(rf"{SPACING}*+\(?\\(?:text[a-z]*|mbox)\b")
_PHANTOM = re.compile(rf"\\h?phantom\s*{_BRACED}")
_BROKEN_OFF = re.compile(rf"\\right\s*\.{SPACING}*+$")
_REOPENED = re.compile(rf"{SPACING}*+(?:{_OPERATOR}{SPACING}*+)?\\left\s*\.")
_BLANK = re.compile(rf"{SPACING}*+")
_MAX_CARRIED_ON = 10_000  # characters of a row that a following display may still add to
_TAIL = 120  # characters at the end of a row that tell how it ends


def formula(tex: Text, span: Span, display: bool, labels: tuple[str, ...] = ()) -> Formula:
    """The formula whose TeX, with its macros expanded, is `tex`."""
    if OVERFLOW in tex.text:
        fault = f"a macro here expands to more than {MAX_EXPANSION:,} tokens"
        return Formula((), span, display, labels, fault)
    tex = in_plain_spelling(tex).replaced(_TAG_AS_REMARK, r"\quad\text")
    if not re.search(rf"\\begin\s*\{{(?:{NUMBERED_ROWS})\*?\}}", tex.text):
        labels += _labels(tex)
        tex = tex.replaced(_LABEL)
    one_line = bool(re.search(r"\\begin\s*\{multline", tex.text))
    tex = tex.joined(split(_unboxed(tex).replaced(_SILENT), _LAYOUT)).strip()
    if system := _SYSTEM.fullmatch(tex.text):
        tex = tex[system.start("rows") : system.end("rows")]
    return Formula(_rows(split_rows(tex), one_line), span, display, labels)


def carried_on(above: Formula, below: Formula) -> Formula | None:
    """Two displays as one, if the second only goes on with a long side of the first."""
    if not (above.display and below.display and above.rows and below.rows):
        return None
    last, first = above.rows[-1], below.rows[0]
    if last.tex.source is not first.tex.source or len(last.tex) > _MAX_CARRIED_ON:
        return None
    upper, lower = (_Draft([row.tex], 0, False, _has_relation(row.tex)) for row in (last, first))
    if not _carries_on(upper, lower, margin=False):
        return None
    upper.absorb(lower)
    rows = (*above.rows[:-1], replace(last, tex=upper.row().tex), *below.rows[1:])
    return Formula(rows, above.span.to(below.span), True, above.labels + below.labels)


def _unboxed(tex: Text) -> Text:
    box = _BOXED.match(tex.text)
    inside, end = Groups(tex).argument(box.end()) if box else (None, 0)
    return inside if inside and not tex.text[end:].strip(" \n.,") else tex


def _labels(tex: Text) -> tuple[str, ...]:
    return tuple("".join(match.groups("")).strip() for match in _LABEL.finditer(tex.text))


def _has_relation(tex: Text) -> bool:
    shown = _PHANTOM.sub("", tex.text)
    return any(outermost(shown, rf"{RELATION}|\{{\s*{RELATION}\s*\}}"))


def _opens_with(tex: Text, kind: str) -> bool:
    opening = _OPENING.match(tex.text)
    return bool(opening and opening[kind])


def _dangling(tex: Text) -> re.Match[str] | None:
    """The sign that `tex` ends in, if it does."""
    return _DANGLING.search(tex.text, max(0, len(tex) - _TAIL))


def _spaced(pieces: list[Text]) -> Text:
    spaced = [part for piece in pieces for part in (piece[:0].standing_for(" "), piece)]
    return pieces[0].joined(spaced).strip()


@dataclass
class _Draft:
    """A row being put together from cells, and from the lines that carry it on."""

    pieces: list[Text]
    column: int
    indented: bool
    related: bool
    labels: tuple[str, ...] = ()
    notes: list[Text] = field(default_factory=list)

    def absorb(self, line: _Draft) -> None:
        """Take in the next line, without a sign or a bracket that was written on both."""
        last, first = self.pieces[-1], line.pieces[0]
        reopened = re.search(r"\\left\s*\.", first.text[:_TAIL])
        if reopened and (broken := _BROKEN_OFF.search(last.text, max(0, len(last) - _TAIL))):
            last = last[: broken.start()]
            first = first.joined([first[: reopened.start()], first[reopened.end() :]])
        ending, opening = _dangling(last), _OPENING.match(first.text)
        if ending and opening and opening[0].endswith(ending["sign"]):
            last = last[: ending.start()]
        self.pieces[-1:] = [last, first, *line.pieces[1:]]
        self.related |= line.related
        self.labels += line.labels
        self.notes += line.notes

    def row(self) -> Row:
        # A remark such as "if x > 0" bears on the claim, so it stays in the row.
        pieces, remarks = [*self.pieces], []
        for note in self.notes:
            if re.search(RELATION, re.sub(WORDING, "", note.text)):
                pieces += [note.standing_for(r"\quad"), note]
            else:
                remarks.append(note)
        tex = _spaced(pieces)
        remark = _spaced(remarks) if remarks else None
        return Row(tex, _opens_with(tex, "relation"), self.labels, remark)


def _columns(line: Text) -> list[_Draft]:
    """The statements that stand side by side in a line."""
    cells = [
        (number, cell.strip())
        for number, cell in enumerate(split(line.replaced(_LABEL), "&"))
        if not _BLANK.fullmatch(cell.text)
    ]
    drafts: list[_Draft] = []
    for position, (number, cell) in enumerate(cells):
        adjacent = position > 0 and cells[position - 1][0] == number - 1
        aligned = position + 1 < len(cells) and (
            _opens_with(cells[position + 1][1], "relation") or _dangling(cell) is not None
        )
        opening = _opens_with(cell, "relation")
        if drafts and (
            _dangling(drafts[-1].pieces[-1])
            or (opening and (adjacent or not drafts[-1].related))
            or (_opens_with(cell, "operator") and adjacent and not aligned)
        ):
            drafts[-1].pieces.append(cell)
            drafts[-1].related |= _has_relation(cell)
        elif drafts and not aligned and not opening:
            drafts[-1].notes.append(cell)
        else:
            column = number // 2 if drafts or (opening and number > 2) else 0
            drafts.append(_Draft([cell], column, number > 0, _has_relation(cell)))
    for draft in drafts:
        draft.labels = _labels(line) if draft is drafts[0] else drafts[0].labels
    return drafts


def _carries_on(above: _Draft, line: _Draft, margin: bool) -> bool:
    """Whether a line is the rest of the side above. With a `margin`, every line is indented."""
    last, first = above.pieces[-1], line.pieces[0]
    if _dangling(last) or (_BROKEN_OFF.search(last.text[-_TAIL:]) and _REOPENED.match(first.text)):
        return True
    if _STOPPED.search(last.text[-_TAIL:]) or _REMARK.match(first.text):
        return False
    opening = _OPENING.match(first.text)
    if opening is None:
        return line.indented and not line.related and (above.related or not margin)
    if opening["relation"]:
        return False
    return opening["operator"] not in "-−" or not line.related or (line.indented and not margin)


def _rows(lines: list[Text], one_line: bool) -> tuple[Row, ...]:
    drafts: list[_Draft] = []
    latest: dict[int, _Draft] = {}
    for line in lines:
        if drafts:
            drafts[-1].notes += [
                line[match.start() : match.end()].standing_for(rf"\text{{{match[1]}}}")
                for match in _INTERTEXT.finditer(line.text)
            ]
        for draft in _columns(line.replaced(_INTERTEXT)):
            draft.column = min(draft.column, len(latest))
            above = latest.get(draft.column)
            if above and (one_line or _carries_on(above, draft, drafts[0].indented)):
                above.absorb(draft)
            else:
                drafts.append(draft)
                latest[draft.column] = draft
    rows = [(draft.column, draft.row()) for draft in drafts]
    if len(latest) > 1 and any(row.continues for _, row in rows):
        rows.sort(key=lambda pair: pair[0])
    return tuple(row for _, row in rows)
