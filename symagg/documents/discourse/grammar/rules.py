"""Rules that match a stretch of a sentence in every way they can, and give each match a value."""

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
class MarkedText:
    """A sentence in lower case, with what the formula at each mark states or shows."""

    text: str
    formulas: Mapping[int, Chain | Term | None]
    matches: dict[tuple[Matcher, int], list[Match]] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Matcher:
    find: Callable[[MarkedText, int], Iterable[Match]]

    def __call__(self, line: MarkedText, start: int) -> list[Match]:
        """Each value with its end, the longest first. A value of None is no match."""
        if (self, start) not in line.matches:
            found = dict.fromkeys(each for each in self.find(line, start) if each[0] is not None)
            line.matches[self, start] = sorted(found, key=lambda each: -each[1])[:MAX_MATCHES]
        return line.matches[self, start]


Part = Matcher | Word


def said(word: Word, make: Callable[[str], Any] = str) -> Matcher:
    """A word, with a value made from its spelling."""

    def find(line: MarkedText, start: int) -> Iterator[Match]:
        if found := pattern(word).match(line.text, start):
            yield make(found[1]), found.end()

    return Matcher(find)


def formula(make: Callable[[Any], Any]) -> Matcher:
    def find(line: MarkedText, start: int) -> Iterator[Match]:
        if (found := line.formulas.get(start)) is not None:
            yield make(found), start + 1 + line.text.startswith(" ", start + 1)

    return Matcher(find)


def _rule(part: Part) -> Matcher:
    return part if isinstance(part, Matcher) else said(part, lambda _: _SILENT)


def phrase(*parts: Part, make: Callable[..., Any] = lambda value=_SILENT: value) -> Matcher:
    """Parts in a row. `make` gets the values of those that have one."""
    rules = list(map(_rule, parts))

    def find(line: MarkedText, start: int) -> Iterator[Match]:
        ways: list[Match] = [((), start)]
        for rule in rules:
            ways = [((*so_far, v), end) for so_far, at in ways for v, end in rule(line, at)]
        for values, end in ways:
            yield make(*(each for each in values if each is not _SILENT)), end

    return Matcher(find)


def either(*parts: Part) -> Matcher:
    rules = list(map(_rule, parts))
    return Matcher(lambda line, start: (each for rule in rules for each in rule(line, start)))


def maybe(part: Part, default: object = _SILENT) -> Matcher:
    return either(part, Matcher(lambda _, start: [(default, start)]))


def meaning(value: object, *parts: Part) -> Matcher:
    return phrase(*parts, make=lambda *_: value)


def one_of(values: Mapping[Word, object]) -> Matcher:
    return either(*(meaning(value, word) for word, value in values.items()))


def series(item: Matcher, joint: Part | None = None, later: Matcher | None = None) -> Matcher:
    """One item or more, whose values are tuples, which are joined."""
    further = phrase(*([joint] if joint else []), later or item)
    return Matcher(lambda line, start: _extended(item(line, start), further, line))


def _extended(matches: list[Match], further: Matcher, line: MarkedText) -> Iterator[Match]:
    while matches:
        yield from matches
        longer = ((a + b, end) for a, at in matches for b, end in further(line, at) if end > at)
        matches = list(dict.fromkeys(longer))[:MAX_MATCHES]
