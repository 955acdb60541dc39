"""Rules that match a stretch of a sentence in every way they can, and give each match a value."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from symagg.documents.discourse.tree import Chain
from symagg.documents.discourse.vocabulary import Word, pattern
from symagg.terms import Term

MAX_MATCHES = 24  # Of one rule at one place.
_SILENT = object()  # The value of a word that only has to be there.

Match = tuple[Any, int]


@dataclass
class Line:
    """A sentence in lower case, with what the formula at each mark states or shows."""

    text: str
    formulas: Mapping[int, Chain | Term | None]
    matches: dict[tuple[Rule, int], list[Match]] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Rule:
    find: Callable[[Line, int], Iterable[Match]]

    def __call__(self, line: Line, start: int) -> list[Match]:
        """Each value with its end, the longest first. A value of None is no match."""
        if (self, start) not in line.matches:
            found = dict.fromkeys(each for each in self.find(line, start) if each[0] is not None)
            line.matches[self, start] = sorted(found, key=lambda each: -each[1])[:MAX_MATCHES]
        return line.matches[self, start]


Part = Rule | Word


def said(word: Word, make: Callable[[str], Any] = str) -> Rule:
    """A word, with a value made from its spelling."""

    def find(line: Line, start: int) -> Iterator[Match]:
        if found := pattern(word).match(line.text, start):
            yield make(found[1]), found.end()

    return Rule(find)


def formula(make: Callable[[Any], Any]) -> Rule:
    def find(line: Line, start: int) -> Iterator[Match]:
        if (found := line.formulas.get(start)) is not None:
            yield make(found), start + 1 + line.text.startswith(" ", start + 1)

    return Rule(find)


def _rule(part: Part) -> Rule:
    return part if isinstance(part, Rule) else said(part, lambda _: _SILENT)


def phrase(*parts: Part, make: Callable[..., Any] = lambda value=_SILENT: value) -> Rule:
    """Parts in a row. `make` gets the values of those that have one."""
    rules = list(map(_rule, parts))

    def find(line: Line, start: int) -> Iterator[Match]:
        ways: list[Match] = [((), start)]
        for rule in rules:
            ways = [((*so_far, v), end) for so_far, at in ways for v, end in rule(line, at)]
        for values, end in ways:
            yield make(*(each for each in values if each is not _SILENT)), end

    return Rule(find)


def either(*parts: Part) -> Rule:
    rules = list(map(_rule, parts))
    return Rule(lambda line, start: (each for rule in rules for each in rule(line, start)))


def maybe(part: Part, default: object = _SILENT) -> Rule:
    return either(part, Rule(lambda _, start: [(default, start)]))


def meaning(value: object, *parts: Part) -> Rule:
    return phrase(*parts, make=lambda *_: value)


def one_of(values: Mapping[Word, object]) -> Rule:
    return either(*(meaning(value, word) for word, value in values.items()))


def series(item: Rule, joint: Part | None = None, later: Rule | None = None) -> Rule:
    """One item or more, whose values are tuples, which are joined."""
    further = phrase(*([joint] if joint else []), later or item)
    return Rule(lambda line, start: _extended(item(line, start), further, line))


def _extended(matches: list[Match], further: Rule, line: Line) -> Iterator[Match]:
    while matches:
        yield from matches
        longer = ((a + b, end) for a, at in matches for b, end in further(line, at) if end > at)
        matches = list(dict.fromkeys(longer))[:MAX_MATCHES]
