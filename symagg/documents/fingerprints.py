"""All that a verdict depends on, as a key that stays the same when the text only moves.

Every field of an obligation goes into its key, with those of the facts in scope and the findings
that they rest on. Of what `tracing` follows, only the parts that were read go in. Lines and
examples are only compared by the rules, so their order stands in for their numbers.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import fields, is_dataclass, replace
from functools import cache, lru_cache
from typing import Any, NamedTuple

from symagg.documents.diagnosis.findings import Ledger
from symagg.documents.discourse.tree import Chain, Description, Section
from symagg.documents.places import Span
from symagg.documents.scope.facts import Environment, Stated, Theorem
from symagg.documents.scope.obligations import Obligation
from symagg.documents.source import Stretch
from symagg.documents.tracing import TRACED, Read, value_of
from symagg.terms import Relation, Term

# What only numbers things, and the text of a section, of which the rules see the digest alone.
_LEFT_OUT: dict[type, tuple[str, ...]] = {
    Obligation: ("number", "shown"),
    Chain: ("position",),
    Section: ("blocks",),
    Environment: ("example", *TRACED),
    Stated: ("line", "example", "steps", "recalled"),
}


class Fingerprint(NamedTuple):
    """`facts` holds all that the verdict may use, by name. `lines` are those that it may cite."""

    key: Hashable
    facts: dict[Hashable, Stated]
    lines: tuple[int, ...]


class _Outline(NamedTuple):
    """A value with names for its facts, and without its places, which are listed beside it."""

    key: Hashable
    facts: frozenset[Stated] = frozenset()
    lines: tuple[int, ...] = ()
    examples: tuple[int, ...] = ()


class Fingerprints:
    """The keys of one document's obligations. They share most of their parts."""

    def __init__(self) -> None:
        self._outlines: dict[int, _Outline] = {}
        self._outlined: list[object] = []  # Kept alive, so that no id is used twice.
        self._namesakes: Counter[Hashable] = Counter()
        self._verdicts: dict[int, _Outline] = {}

    def rough(self, obligation: Obligation) -> Hashable:
        """A key that leaves out the traced parts, the places and the findings."""
        return self._outline(obligation).key

    def of(self, obligation: Obligation, reads: tuple[Read, ...], ledger: Ledger) -> Fingerprint:
        read = (value_of(each, obligation.environment) for each in reads)
        own = self._joined(reads, (obligation, *read))
        shown = tuple(line for _, line in obligation.shown)
        grounds = self._grounds(own.facts, ledger)
        lines = _ranks(*own.lines, *shown, *(fact.line for fact in grounds))
        examples = _ranks(*own.examples, *(fact.example for fact in grounds))
        facts = {self.name(fact): fact for fact in grounds}
        key = (
            own.key,
            tuple(self._outline(relation).key for relation, _ in obligation.shown),
            tuple(lines[line] for line in (*own.lines, *shown)),
            tuple(examples[example] for example in own.examples),
            frozenset(
                (name, lines[fact.line], examples[fact.example], grounds[fact])
                for name, fact in facts.items()
            ),
            frozenset(ledger.roundings.get(obligation.environment.example, ())),
        )
        return Fingerprint(_token(key), facts, tuple(lines))

    def name(self, fact: Stated) -> Hashable:
        """What a fact says, and how many have said just that before it."""
        return self._outline(fact).key

    def _grounds(self, facts: Iterable[Stated], ledger: Ledger) -> dict[Stated, Hashable]:
        """These facts and all that they rest on, each with the verdicts on its steps."""
        found: dict[Stated, Hashable] = {}
        pending = list(facts)
        while pending:
            if (fact := pending.pop()) not in found:
                verdicts = [self._verdict(step, ledger) for step in fact.steps + fact.recalled]
                found[fact] = (len(fact.steps), *(each.key for each in verdicts))
                pending += (used for each in verdicts for used in each.facts)
        return found

    def _verdict(self, step: int, ledger: Ledger) -> _Outline:
        if step in ledger.findings and step not in self._verdicts:
            finding = replace(ledger.findings[step], reason="")
            self._verdicts[step] = self._outline((finding, ledger.supports[step]))
        return self._verdicts.get(step, _Outline(None))

    def _outline(self, value: Any) -> _Outline:
        if (found := self._outlines.get(id(value))) is None:
            found = self._outlines[id(value)] = self._made(value)
            self._outlined.append(value)
        return found

    def _made(self, value: Any) -> _Outline:
        if isinstance(value, Term | Relation | Description):
            return _Outline(_token(value))
        if isinstance(value, Span):
            return _Outline(Span, lines=(value.line,))
        if isinstance(value, Theorem):  # A theorem is applied without the ones before it.
            then = replace(value.environment, lemmas=())
            whole = (value_of(each, then) for each in sorted(TRACED))
            return self._joined(Theorem, (value.fact, then, *whole))
        if isinstance(value, tuple):
            return self._joined(tuple, value)
        if isinstance(value, Mapping):
            return self._joined(_token(tuple(value)), value.values())
        if isinstance(value, frozenset):
            facts = frozenset(each for each in value if isinstance(each, Stated))
            return _Outline(_token((value - facts, frozenset(map(self.name, facts)))), facts)
        if not is_dataclass(value):
            return _Outline(value)
        kind: type = type(value)
        parts = self._joined(kind, [getattr(value, name) for name in _fields(kind)])
        if isinstance(value, Stated):
            self._namesakes[parts.key] += 1
            return _Outline(_token((parts.key, self._namesakes[parts.key])), frozenset([value]))
        if isinstance(value, Environment):
            return parts._replace(examples=(*parts.examples, value.example))
        return parts

    def _joined(self, kind: Hashable, values: Iterable[object]) -> _Outline:
        if not (parts := list(map(self._outline, values))):
            return _Outline(kind)
        keys, facts, lines, examples = zip(*parts, strict=True)
        every = frozenset[Stated]().union(*facts)
        return _Outline(_token((kind, keys)), every, sum(lines, ()), sum(examples, ()))


def placeless(value: Any, places: dict[Span | Stretch, int]) -> object:
    """A tree of discourse with only the line of each place. `places` numbers them as they come."""
    if isinstance(value, Span | Stretch):
        number = places.setdefault(value, len(places))
        return number, value.line if isinstance(value, Span) else value.kind
    if isinstance(value, tuple):
        return [placeless(each, places) for each in value]
    if isinstance(value, Term | Relation) or not is_dataclass(value):
        return value
    return type(value), [placeless(getattr(value, f.name), places) for f in fields(value)]


@lru_cache(maxsize=2**18)
def _token(value: Hashable) -> object:
    """One object for all equal values, which is quicker to compare. To forget one costs a miss."""
    return object()


@cache
def _fields(kind: type) -> list[str]:
    left_out = {name for base in kind.__mro__ for name in _LEFT_OUT.get(base, ())}
    return [each.name for each in fields(kind) if each.name not in left_out]


def _ranks(*values: Any) -> dict[Any, int]:
    return {value: rank for rank, value in enumerate(sorted(set(values)))}
