"""One spelling for the members of a family, which a text also writes as `p_t(i)` or `p_i^t`.

An inner product of two families, or a mean under one, is then the sum that it stands for.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from symagg.documents.shapes import integer_of, is_closed, key_of, slots
from symagg.statements.occurrences import shifted
from symagg.terms import (
    ONE,
    Apply,
    Big,
    Bound,
    Call,
    Moment,
    Mul,
    Opaque,
    Pow,
    Symbol,
    Term,
    free_names,
    fresh_name,
    rebuild,
    substitute,
    walk,
)

_MEMBERS = frozenset("ijka")


class IndexRange(NamedTuple):
    """The index at `position` runs as that of this sum does."""

    position: int
    sum: Big


class IndexedNames:
    """From the sums of a document, and the left sides of its equations."""

    def __init__(
        self, sums: Iterable[Term] = (), heads: Iterable[Term] = (), solved: Iterable[Term] = ()
    ) -> None:
        parts, heads = [part for each in sums for part in walk(each)], list(heads)
        bigs = [part for part in parts if isinstance(part, Big) and part.index in _MEMBERS]
        inside = [(big, part) for big in bigs for part in walk(big.body)]
        stepped = (h.exponent for h in heads if isinstance(h, Pow) and key_of(h.base)[1:] == (1, 0))
        rounds = {Symbol("t")} & {Symbol(s[0] or "") for e in stepped if (s := shifted(e))[1] == 1}
        self.raised = frozenset(
            key_of(part.base)[0]
            for part in (*parts, *heads)
            if isinstance(part, Pow) and part.exponent in rounds and key_of(part.base)[1:] == (1, 0)
        )
        self.called = frozenset(
            key_of(part)
            for big, part in inside
            if key_of(part)[1:] == (1, 1) and slots(part)[1] == Symbol(big.index) != slots(part)[0]
        )
        named = (h for h in heads if key_of(h)[1:] == (1, 1) and key_of(slots(h)[1])[0] in _MEMBERS)
        self.called |= frozenset(map(key_of, named if self.called else ()))
        self.ranges: dict[tuple[str, int], IndexRange] = {}
        partial = set[tuple[str, int]]()
        for big, part in sorted(inside, key=lambda pair: pair[0].upper is None):
            member, index = self._member(part), Symbol(big.index)
            plain = big.lower in (None, ONE) and not (big.over or big.excluding)
            plain = plain and not (big.upper and free_names(big.upper) & {*_MEMBERS, "t"})
            if plain and isinstance(member, Symbol) and member.indices.count(index) == 1:
                found = IndexRange(member.indices.index(index), replace(big, operator="sum"))
                key = member.name, len(member.indices) - 1
                known = self.ranges.setdefault(key, found).sum.upper
                if big.upper and (big.upper != known or is_closed(big.upper)):
                    partial.add(key)  # Its sums may not be of all its members.
        self.ranges = {key: found for key, found in self.ranges.items() if key not in partial}
        # A vector that is `solved` for in matrices is left to their algebra.
        self.wholes = frozenset(self.ranges) - {key_of(self._member(head))[:2] for head in solved}

    def __call__(self, term: Term) -> Term:
        return self._summed(self._member(rebuild(term, self))) if self.ranges else term

    def _member(self, term: Term) -> Term:
        match term:
            case Apply(Symbol(name, indices), (index,)) if key_of(term) in self.called:
                return Symbol(name, (*indices, index))
            case Pow(Symbol(name, indices), power) if name in self.raised:
                if integer_of(power) in (0, 1) or not is_closed(power):
                    return Symbol(f"{name}_()", (*indices, power))
        return term

    def entry(
        self, whole: Term | None, taken: Iterable[str] = (), like: Term | None = None
    ) -> tuple[Symbol, Big] | None:
        """The general member of a family that is named as a whole, with the sum of all of them."""
        found = self.ranges.get(key_of(whole)[:2]) or self.ranges.get(key_of(like)[:2])
        if not (found and isinstance(whole, Symbol)):
            return None
        position, big = found
        index = fresh_name(big.index, {*taken, *free_names(whole)})
        indices = (*whole.indices[:position], Symbol(index), *whole.indices[position:])
        member = Symbol(whole.name, indices)
        return member, replace(big, index=index, body=member)

    def _summed(self, term: Term) -> Term:
        match term:
            case Call("inner", (a, b)) | Mul((Call("transpose", (a,)), b)):
                wide = isinstance(term, Call) or (slots(a) and slots(b))
                return (wide and self._product(a, b, term)) or term
            case Mul((Symbol(_, (_,)) as a, Symbol(_, (_,)) as b)) if a.indices == b.indices:
                scalars = {(a.name, 0), (b.name, 0)} & self.ranges.keys()
                return (not scalars and self._product(a, b, term)) or term
            case Bound("draw", index, Moment("E_", (body, Opaque(_, (_, law)))), None):
                if found := self.entry(law, free_names(body) - {index}):
                    own = substitute(body, {Symbol(index): Symbol(found[1].index)})
                    return replace(found[1], body=found[0] * own)
        return term

    def _product(self, a: Term, b: Term, term: Term) -> Term | None:
        keys = [key_of(each)[:2] for each in (a, b)]
        if not all(isinstance(each, Symbol) for each in (a, b)) or not self.wholes.issuperset(keys):
            return None
        first, second = (self.entry(each, free_names(term)) for each in (a, b))
        assert first and second
        if first[1].upper != second[1].upper and first[1].upper and second[1].upper:
            return None
        other = substitute(second[0], {Symbol(second[1].index): Symbol(first[1].index)})
        return replace(first[1], body=first[0] * other)
