"""Check a document again and again, judging only the obligations that an edit has changed."""

import re
from collections import OrderedDict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from symagg.documents.diagnosis.findings import Finding, Ledger
from symagg.documents.diagnosis.steps import judged, steps
from symagg.documents.discourse.blocks import sections
from symagg.documents.discourse.tree import Section
from symagg.documents.fingerprints import Fingerprint, Fingerprints, placeless
from symagg.documents.results import Step
from symagg.documents.scope.obligations import Obligation
from symagg.documents.scope.walk import obligations
from symagg.documents.source import Document
from symagg.documents.tracing import Read, traced

MAX_REMEMBERED = 50_000
MAX_WAYS = 4  # Of reading its environment, that are tried for one obligation.


class StaleError(Exception):
    """The text has changed since its check began."""


class Judged(NamedTuple):
    """Steps, with the obligations and the findings that they were made from."""

    steps: list[Step]
    obligations: list[Obligation]
    ledger: Ledger


class _Latest(NamedTuple):
    """The last check of a file: what its words said, where they stood, and its steps."""

    said: object
    places: list[Any]
    steps: list[Step]


class _Remembered(NamedTuple):
    """A finding without its `facts`, which are kept by name, and the `lines` that it could cite."""

    finding: Finding
    facts: tuple[Hashable, ...]
    lines: tuple[int, ...]

    def recalled(self, now: Fingerprint) -> Finding | None:
        """The finding, unless its words may hold the number of a line that has moved."""
        moved = {str(old) for old, new in zip(self.lines, now.lines, strict=True) if old != new}
        words = (self.finding.reason, self.finding.slip, *self.finding.conventions)
        if moved and not moved.isdisjoint(re.findall(r"\d+", " ".join(words))):
            return None
        return replace(self.finding, facts=tuple(now.facts[name] for name in self.facts))


class Rechecker:
    """Gives the steps of a fresh check, from what it remembers of earlier ones."""

    def __init__(self) -> None:
        self._remembered: OrderedDict[Hashable, _Remembered] = OrderedDict()
        self._latest: dict[str, _Latest] = {}
        self._reads: OrderedDict[Hashable, list[tuple[Read, ...]]] = OrderedDict()

    def check(self, document: Document, is_stale: Callable[[], bool] = bool) -> list[Step]:
        """Raises `StaleError` at the next obligation once `is_stale`. Its work is not lost."""
        tree, places = sections(document), dict[Any, int]()
        said, latest = placeless(tree, places), self._latest.get(document.file)
        if latest and latest.said == said:  # As after most edits of prose.
            now = dict(zip(latest.places, places, strict=True))
            return [replace(s, sign=now[s.sign], extent=now[s.extent]) for s in latest.steps]
        found = self.judged(tree, is_stale).steps
        self._latest[document.file] = _Latest(said, list(places), found)
        return found

    def judged(self, tree: Sequence[Section], is_stale: Callable[[], bool]) -> Judged:
        fingerprints, last = Fingerprints(), Ledger()

        def judge(obligation: Obligation, ledger: Ledger) -> Finding:
            nonlocal last
            if is_stale():
                raise StaleError
            last = ledger
            return self._finding(obligation, ledger, fingerprints)

        owed = obligations(tree)
        return Judged(steps(owed, judge), owed, last)

    def _finding(self, obligation: Obligation, ledger: Ledger, prints: Fingerprints) -> Finding:
        rough = prints.rough(obligation)
        known = self._reads.get(rough, [])
        _keep(self._reads, rough, known)
        for reads in known:
            now = prints.of(obligation, reads, ledger)
            if (old := self._remembered.get(now.key)) and (finding := old.recalled(now)):
                _keep(self._remembered, now.key, old)
                return finding
        noted: dict[Read, None] = {}
        watched = replace(obligation, environment=traced(obligation.environment, noted))
        finding, reads = judged(watched, ledger), tuple(sorted(noted, key=str))
        known[:] = list(dict.fromkeys((reads, *known)))[:MAX_WAYS]
        now, names = prints.of(obligation, reads, ledger), tuple(map(prints.name, finding.facts))
        if all(name in now.facts for name in names):  # A rule may make a fact of its own.
            kept = _Remembered(replace(finding, facts=()), names, now.lines)
            _keep(self._remembered, now.key, kept)
        return finding


def _keep[T](memory: OrderedDict[Hashable, T], key: Hashable, value: T) -> None:
    """Enter or renew a value, at the cost of the one that has been unused for longest."""
    memory[key] = value
    memory.move_to_end(key)
    if len(memory) > MAX_REMEMBERED:
        memory.popitem(last=False)
