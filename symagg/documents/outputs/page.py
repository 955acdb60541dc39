"""One HTML page, with no script and no network, that colours each step of the documents."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from html import escape
from importlib.resources import files

from symagg.documents.outputs.mathml import mathml
from symagg.documents.outputs.report import (
    coverage,
    details,
    findings,
    headline,
    is_notable,
    summary,
)
from symagg.documents.places import Source, Text
from symagg.documents.results import CheckResult, Step
from symagg.documents.source import (
    Begin,
    Break,
    Cell,
    Code,
    Comment,
    Document,
    End,
    Formula,
    Heading,
    Item,
    Prose,
    Reference,
    Row,
    Table,
)
from symagg.render.plain import printable_lines

_SEVERITY = ("given", "proved", "rounded", "unchecked", "conditional", "wrong")
MAX_AWAITED = 2  # So one claim whose words are not found does not hold up the rest.
_NEW_PARAGRAPH = '</div>\n<div class="paragraph">'


def page(result: CheckResult) -> str:
    title = ", ".join(document.file for document in result.documents[:3])
    style = files(__package__).joinpath("page.css").read_text(encoding="utf-8")
    painter = _Painter(result.steps)
    body = "\n".join(map(painter.document, result.documents))
    html = f"""<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>symagg check: {escape(title)}</title>
<style>
{style}</style>
</head>
<body>
{_header(result, painter.anchors)}
{body}
</body>
</html>
"""
    return "\n".join(printable_lines(html)) + "\n"


def _header(result: CheckResult, anchors: dict[Step, str]) -> str:
    counts = "".join(
        f'<span class="count {status}">{count} {status}</span>'
        for status, count in result.counts.items()
    )
    listed = "".join(
        f'<li class="{step.status}"><a href="#{anchors.get(step, "")}">'
        f"{escape(str(step.sign))}</a> {_verdict(step)}</li>\n"
        for step in findings(result)
        if is_notable(step, result.strict)
    )
    return (
        f"<header>\n<h1>{headline(result)}</h1>\n"
        f'<p title="{summary(result)}">{counts}</p>\n'
        f"<p>{coverage(result)} Point at a step, or select it, to read its verdict.</p>\n"
        f"<ol>{listed}</ol>\n</header>"
    )


def _verdict(step: Step) -> str:
    lines = "".join(f"<br>{name}: {escape(text)}" for name, text in details(step))
    return f"<b>{step.status}{' (expected)' * step.expected}</b>: {escape(step.reason)}{lines}"


def _code(text: str) -> str:
    return f"<code>{escape(text)}</code>"


class _Painter:
    """Writes documents as HTML, and gives each step that it paints an anchor."""

    def __init__(self, steps: Iterable[Step]) -> None:
        self.anchors: dict[Step, str] = {}
        self._unpainted: dict[tuple[Source, int], list[Step]] = defaultdict(list)
        for step in steps:
            self._unpainted[step.sign.source, step.sign.start].append(step)
        self._worded = [own for own in self._unpainted.values() if own[0].sign.text[:1].isalpha()]

    def document(self, document: Document) -> str:
        return (
            f'<article>\n<p class="file">{escape(document.file)}</p>\n'
            f'<div class="paragraph">{self._items(document.items)}</div>\n</article>'
        )

    def _items(self, items: Iterable[Item]) -> str:
        return "".join(map(self._item, items))

    def _item(self, item: Item) -> str:
        match item:
            case Prose(text):
                return self._prose(text)
            case Break() | End():
                return _NEW_PARAGRAPH
            case Heading(items, level):
                tag = f"h{min(level + 1, 6) if level else 3}"
                return f"<{tag}>{self._items(items)}</{tag}>"
            case Begin(kind, title):
                return f"{_NEW_PARAGRAPH}<b>{escape(f'{kind.title()} {title}'.strip())}.</b> "
            case Reference(label):
                return f"({escape(label)})"
            case Code(text, block):
                return f"<pre>{escape(text)}</pre>" if block else _code(text)
            case Comment(verb, argument, span):
                inside = f"symagg: {escape(verb)} {self._painted(argument, _code)}"
                return self._whole(
                    span.source, span.start, f' <span class="comment">{inside}</span> '
                )
            case Table(header, rows):
                body = "".join(self._cells(row, "td") for row in rows)
                return f"<table>\n{self._cells(header, 'th')}{body}</table>"
            case Formula():
                return self._formula(item)

    def _prose(self, text: str) -> str:
        """Prose has no places, so the next claim in words is found by its words."""
        for steps in self._worded[:MAX_AWAITED]:
            words = re.split(r"[$\\*_]", steps[0].extent.text)[0].split()
            if words and (found := re.search(r"\s+".join(map(re.escape, words)), text)):
                self._worded.remove(steps)
                painted = self._step(steps, escape(found[0]))
                return escape(text[: found.start()]) + painted + self._prose(text[found.end() :])
        return escape(text)

    def _cells(self, cells: Iterable[Cell], tag: str) -> str:
        return f"<tr>{''.join(f'<{tag}>{self._items(c.items)}</{tag}>' for c in cells)}</tr>\n"

    def _formula(self, formula: Formula) -> str:
        if formula.display and formula.rows:
            rows = "".join(self._row(row) for row in formula.rows)
            inside = f'<div class="display">{_labels(formula.labels)}{rows}</div>'
        else:
            typeset = partial(mathml, display=False)
            inside = " ".join(self._painted(row.tex, typeset) for row in formula.rows)
        span = formula.span
        return self._whole(span.source, span.start, inside or _code(span.text))

    def _row(self, row: Row) -> str:
        note = f'<span class="note">{mathml(row.note.text, False)}</span>' if row.note else ""
        return (
            f'<div class="row{" continues" * row.continues}">{_labels(row.labels)}'
            f"{self._painted(row.tex, partial(mathml, display=True))}{note}</div>\n"
        )

    def _whole(self, source: Source, start: int, inside: str) -> str:
        """A formula or comment, painted whole if a verdict stands at its very start."""
        steps = self._unpainted.pop((source, start), None)
        return self._step(steps, inside) if steps else inside

    def _painted(self, tex: Text, typeset: Callable[[str], str]) -> str:
        pieces, position = [], 0
        for start, end, steps in self._stretches(tex):
            painted = self._step(steps, typeset(tex.text[start:end]))
            pieces += [typeset(tex.text[position:start]), painted]
            position = end
        return "".join([*pieces, typeset(tex.text[position:])])

    def _stretches(self, tex: Text) -> Iterator[tuple[int, int, list[Step]]]:
        """What each step paints: its sign and right side, and its left if no other step has."""
        signs = [
            (index, self._unpainted.pop((tex.source, offset)))
            for index, offset in enumerate(tex.offsets[:-1])
            if (tex.source, offset) in self._unpainted
        ]
        position = 0
        for number, (sign, steps) in enumerate(signs, start=1):
            limit = signs[number][0] if number < len(signs) else len(tex)
            extent = steps[0].extent
            inside = [
                index
                for index in range(position, limit)
                if index == sign or extent.start <= tex.offsets[index] < extent.end
            ]
            start, end = inside[0], inside[-1] + 1
            if tex.text.count("{", start, end) != tex.text.count("}", start, end):
                start, end = position, limit
            yield start, end, steps
            position = end

    def _step(self, steps: list[Step], inside: str) -> str:
        anchor = f"step-{len(self.anchors) + 1}"
        self.anchors |= dict.fromkeys(steps, anchor)
        status = max((step.status for step in steps), key=_SEVERITY.index)
        verdicts = "<br>".join(f"{escape(str(step.sign))}: {_verdict(step)}" for step in steps)
        return (
            f'<span class="step {status}" id="{anchor}" tabindex="0">{inside}'
            f'<span class="verdict">{verdicts}</span></span>'
        )


def _labels(labels: Iterable[str]) -> str:
    return "".join(f'<span class="label">({escape(label)})</span>' for label in labels)
