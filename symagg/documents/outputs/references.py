"""The numbers of a document's labelled equations and theorems, and the links that cite them."""

import re
from collections import Counter
from collections.abc import Iterator
from html import escape
from itertools import count
from typing import NamedTuple

from symagg.documents.outputs.mathml import with_formulas
from symagg.documents.source import Begin, Document, Formula, formulas

_IN_FORMULA = re.compile(r"\\(eq|[cC]|auto)?ref\s*\{([^{}]*)\}")
_LOOK_BACK = 20
_NAME = re.compile(r"[^\W\d][\w:./ -]*")


class Target(NamedTuple):
    anchor: str
    number: str
    kind: str = ""  # Of a theorem or the like. An equation has none.


class References:
    """An equation keeps its tag. Others count from 1, since the page is not the author's layout."""

    def __init__(self, document: Document, prefix: str) -> None:
        self._targets: dict[str, Target] = {}
        self._anchors = (f"{prefix}-{number}" for number in count(1))
        self._placed: set[Target] = set()
        equations = [each for formula in formulas(document.items) for each in _equations(formula)]
        taken = {tag for _, tag in equations}
        numbers = (number for number in map(str, count(1)) if number not in taken)
        for labels, tag in equations:
            self._add(labels, tag or next(numbers))
        kinds: Counter[str] = Counter()
        for block in document.items:
            if isinstance(block, Begin) and block.label:
                kinds[block.kind] += 1
                self._add((block.label,), str(kinds[block.kind]), block.kind.title())

    def _add(self, labels: tuple[str, ...], number: str, kind: str = "") -> None:
        target = Target(next(self._anchors), number, kind)
        for label in labels:
            self._targets.setdefault(label, target)

    def equation_number(self, labels: tuple[str, ...]) -> str:
        if not labels:
            return ""
        target = self._targets[labels[0]]
        return (
            f'<span class="label"{self._id(target)} title="{escape(", ".join(labels))}">'
            f"({with_formulas(target.number)})</span>"
        )

    def lead_in(self, block: Begin) -> str:
        target = self._targets.get(block.label)
        numbered = re.match(r"of\b|sketch|[A-Z]?\.?\d|\(", block.title)
        title = block.title if numbered or not block.title else f"({block.title})"
        words = [block.kind.title(), target.number if target and not numbered else "", title]
        lead_in = with_formulas(self.resolved(" ".join(filter(None, words)), "{}"))
        return f"<b{self._id(target) if target else ''}>{lead_in}.</b> "

    def link(self, label: str, before: str) -> str:
        """A citation, without the bracket or the word that the prose `before` it has given."""
        target = self._targets.get(label)
        if target is None:
            return f'<span class="unknown">{escape(label)}</span>'
        given = rf"{target.kind}s?" if target.kind else r"\("
        said = re.search(rf"{given}\s*$", before[-_LOOK_BACK:], re.I)
        text = target.number if said else _in_full(target)
        return f'<a href="#{target.anchor}" title="{escape(label)}">{with_formulas(text)}</a>'

    def resolved(self, tex: str, setting: str = r"\text{{{}}}") -> str:
        """TeX with the number of each reference in its place."""

        def cited(match: re.Match[str]) -> str:
            target = self._targets.get(match[2], Target("", match[2]))
            return setting.format(_in_full(target) if match[1] else target.number)

        return _IN_FORMULA.sub(cited, tex)

    def _id(self, target: Target) -> str:
        """Equations side by side share a label, and the first has its anchor."""
        first = target not in self._placed
        self._placed.add(target)
        return f' id="{target.anchor}"' * first


def _in_full(target: Target) -> str:
    return f"{target.kind} {target.number}" if target.kind else f"({target.number})"


def _equations(formula: Formula) -> Iterator[tuple[tuple[str, ...], str]]:
    """The labels of each equation, and the one among them that is a tag, if any."""
    for labels in dict.fromkeys((formula.labels, *(row.labels for row in formula.rows))):
        if labels:
            yield labels, next((each for each in labels if _is_tag(each, formula)), "")


def _is_tag(label: str, formula: Formula) -> bool:
    tagged = rf"\\(?:tag\*?\s*\{{|l?eqno\s*\()\s*{re.escape(label)}\s*[}})]"
    return not _NAME.fullmatch(label) or bool(re.search(tagged, formula.span.text))
