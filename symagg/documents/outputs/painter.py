"""Documents as HTML, in which each step is coloured by its status and holds its verdict."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from html import escape
from itertools import accumulate, chain, count

from symagg.documents.outputs.claims import WordedClaim, with_claims
from symagg.documents.outputs.mathml import code, mathml, with_formulas
from symagg.documents.outputs.references import References
from symagg.documents.outputs.report import WORST_FIRST, details
from symagg.documents.places import Source, Span, Text
from symagg.documents.results import Step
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

_NEW_PARAGRAPH = '</div>\n<div class="paragraph">'
_LIGATURES = {"---": "—", "``": "“", "''": "”"}
_NESTING = re.compile(
    r"(?P<open>\{|\\(?:begin|left)(?![a-zA-Z]))|(?P<close>\}|\\(?:end|right)(?![a-zA-Z]))|\\.", re.S
)


class Painter:
    """Writes documents, and remembers the anchor and the wording of each step that it paints."""

    def __init__(self, steps: Sequence[Step]) -> None:
        self.anchors: dict[Step, str] = {}
        self.wordings: dict[Step, str] = {}
        self._facts = {f"{step.source} (line {step.line})": step for step in steps}
        self._unpainted: dict[tuple[Source, int], list[Step]] = defaultdict(list)
        for step in steps:
            self._unpainted[step.sign.source, step.sign.start].append(step)
        self._prefixes = (f"label-{number}" for number in count(1))

    def document(self, document: Document) -> str:
        self._references = References(document, next(self._prefixes))
        items = list(with_claims(document, chain.from_iterable(self._unpainted.values())))
        for step in (item.step for item in items if isinstance(item, WordedClaim)):
            self._unpainted[step.sign.source, step.sign.start].remove(step)
        return (
            f'<article>\n<p class="file">{escape(document.file)}</p>\n'
            f'<div class="paragraph">{self._items(items)}</div>\n</article>'
        )

    def verdict(self, step: Step) -> str:
        """A step's status and reason, and what else its verdict says."""
        named = {name: escape(text) for name, text in details(step)}
        if step.used:
            named["uses"] = "; ".join(map(self._fact, step.used))
        lines = "".join(f"<br><i>{name}:</i> {text}" for name, text in named.items())
        return f"<b>{step.status}{' (expected)' * step.expected}</b>: {escape(step.reason)}{lines}"

    def _fact(self, fact: str) -> str:
        """A fact is known to be TeX only if it is a step of the text."""
        step = self._facts.get(fact)
        return (
            f"{self.wordings[step]} (line {step.line})" if step in self.wordings else escape(fact)
        )

    def _items(self, items: Sequence[Item | WordedClaim]) -> str:
        return "".join(map(self._item, items, [None, *items]))

    def _item(self, item: Item | WordedClaim, before: Item | WordedClaim | None) -> str:
        match item:
            case Prose(text):
                return escape(re.sub("|".join(_LIGATURES), lambda m: _LIGATURES[m[0]], text))
            case WordedClaim(items, step):
                return self._step([step], self._items(items), with_formulas, "worded")
            case Break() | End():
                return _NEW_PARAGRAPH
            case Heading(items, level):
                tag = f"h{min(level + 1, 6) if level else 3}"
                return f"<{tag}>{self._items(items)}</{tag}>"
            case Begin():
                return _NEW_PARAGRAPH + self._references.lead_in(item)
            case Reference(label):
                link = self._references.link(
                    label, before.text if isinstance(before, Prose) else ""
                )
                return ", " * isinstance(before, Reference) + link
            case Code(text, block):
                return f"<pre>{escape(text)}</pre>" if block else code(text)
            case Comment(verb, argument, span):
                inside = f"symagg: {escape(verb)} {self._painted(argument, code)}"
                return self._whole(span, f' <span class="comment">{inside}</span> ', code)
            case Table(header, rows):
                body = "".join(self._cells(row, "td") for row in rows)
                return f"<table>\n{self._cells(header, 'th')}{body}</table>"
            case Formula():
                return self._formula(item)

    def _cells(self, cells: Iterable[Cell], tag: str) -> str:
        return f"<tr>{''.join(f'<{tag}>{self._items(c.items)}</{tag}>' for c in cells)}</tr>\n"

    def _typeset(self, tex: str, display: bool = False) -> str:
        return mathml(self._references.resolved(tex), display)

    def _formula(self, formula: Formula) -> str:
        if not formula.rows:
            return self._whole(formula.span, code(formula.span.text), code)
        if formula.display:
            number = self._references.equation_number(formula.labels)
            inside = f'<div class="display">{number}{"".join(map(self._row, formula.rows))}</div>'
        else:
            inside = " ".join(self._painted(row.tex, self._typeset) for row in formula.rows)
        return self._whole(formula.span, inside, self._typeset)

    def _row(self, row: Row) -> str:
        note = f'<span class="note">{self._typeset(row.note.text)}</span>' if row.note else ""
        return (
            f'<div class="row{" continues" * row.continues}">'
            f"{self._references.equation_number(row.labels)}"
            f"{self._painted(row.tex, partial(self._typeset, display=True))}{note}</div>\n"
        )

    def _whole(self, span: Span, inside: str, typeset: Callable[[str], str]) -> str:
        """A formula or comment, painted whole if a verdict stands at its very start."""
        steps = self._unpainted.pop((span.source, span.start), None)
        return self._step(steps, inside, typeset) if steps else inside

    def _painted(self, tex: Text, typeset: Callable[[str], str]) -> str:
        pieces, position = [], 0
        for start, end, steps in _outside_groups(self._stretches(tex), tex.text):
            painted = self._step(steps, typeset(tex.text[start:end]), typeset)
            pieces += [typeset(tex.text[position:start]), painted]
            position = end
        return "".join([*pieces, typeset(tex.text[position:])])

    def _stretches(self, tex: Text) -> Iterator[tuple[int, int, list[Step]]]:
        """What each step paints: its sign and right side, and its left if no other step has."""
        signs = [
            (index, self._unpainted.pop((tex.source, offset)))
            for index, offset in enumerate(tex.offsets[:-1])
            if self._unpainted.get((tex.source, offset))
        ]
        position = 0
        for number, (sign, steps) in enumerate(signs, start=1):
            limit = signs[number][0] if number < len(signs) else len(tex)
            extent = steps[0].extent.to(steps[0].sign)
            inside = [
                index
                for index in range(position, limit)
                if index == sign or extent.start <= tex.offsets[index] < extent.end
            ]
            position = inside[-1] + 1
            yield inside[0], position, steps

    def _step(
        self, steps: list[Step], inside: str, typeset: Callable[[str], str], *classes: str
    ) -> str:
        anchor = f"step-{len(self.anchors) + 1}"
        self.anchors |= dict.fromkeys(steps, anchor)
        self.wordings |= {step: typeset(step.source) for step in steps}
        status = min((step.status for step in steps), key=WORST_FIRST.index)
        verdicts = "<br>".join(f"{escape(str(step.sign))}: {self.verdict(step)}" for step in steps)
        return (
            f'<span class="{" ".join(("step", status, *classes))}" id="{anchor}" tabindex="0">'
            f'{inside}<span class="verdict">{verdicts}</span></span>'
        )


def _outside_groups(
    stretches: Iterable[tuple[int, int, list[Step]]], tex: str
) -> list[tuple[int, int, list[Step]]]:
    r"""Half of a group or of `\left ... \right` cannot be set, so a stretch takes in the whole."""
    changes = [0] * (len(tex) + 1)
    for mark in _NESTING.finditer(tex):
        changes[mark.start() + 1] = bool(mark["open"]) - bool(mark["close"])
    depths = [*accumulate(changes[:-1]), 0]
    found: list[tuple[int, int, list[Step]]] = []
    for start, end, steps in stretches:
        position = found[-1][1] if found else 0
        if depths[end]:
            end = len(tex)
        if start < position:
            start, _, earlier = found.pop()
            steps, end = earlier + steps, max(end, position)
        found.append((position if depths[start] else start, end, steps))
    return found
