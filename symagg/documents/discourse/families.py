"""One spelling for the members of a family, which a text also writes as `p_t(i)` or `p_i^t`.

An inner product of two families, or a mean under one, is then the sum that it stands for.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from symagg.documents.shapes import integer_of, is_closed, is_norm, key_of, letter_of, slots
from symagg.statements.occurrences import shifted
from symagg.terms import (
    ONE,
    Add,
    Apply,
    Big,
    Bound,
    Call,
    Constant,
    Div,
    Moment,
    Mul,
    Neg,
    Number,
    Opaque,
    Pow,
    Symbol,
    Term,
    children,
    free_names,
    fresh_name,
    rebuild,
    substitute,
    walk,
)

_MEMBERS = frozenset("ijka")
_FUNCTIONS = frozenset("fgFGP")  # The f of f(k) is no vector.
_OF_VECTORS = ("transpose", "norm", "inner")

Family = tuple[str, int]  # A name, and the number of indices that pick one such family.


class IndexRange(NamedTuple):
    """The index at `position` runs as that of this sum does."""

    position: int
    sum: Big


class IndexedNames:
    """From the sides of a document, and the left sides of its equations."""

    def __init__(
        self, sides: Iterable[Term] = (), heads: Iterable[Term] = (), solved: Iterable[Term] = ()
    ) -> None:
        sides, heads = list(sides), list(heads)
        parts = [part for each in sides for part in walk(each)]
        bigs = [part for part in parts if isinstance(part, Big) and part.index in _MEMBERS]
        inside = [(big, part) for big in bigs for part in walk(big.body)]
        stepped = (h.exponent for h in heads if isinstance(h, Pow) and key_of(h.base)[1:] == (1, 0))
        rounds = {Symbol("t")} & {Symbol(s[0] or "") for e in stepped if (s := shifted(e))[1] == 1}
        self.raised = frozenset(
            key_of(part.base)[0]
            for part in parts
            if isinstance(part, Pow) and part.exponent in rounds and key_of(part.base)[1:] == (1, 0)
        )
        self.called = _called(parts, inside, heads)
        self.ranges = self._ranges(inside)
        # A vector that is `solved` for in matrices is left to their algebra.
        self.wholes = frozenset(self.ranges) - {key_of(self._member(head))[:2] for head in solved}
        members = [self._member(part) for part in parts]
        self.indexed = frozenset(
            (each.name, len(each.indices) - 1)
            for each in members
            if isinstance(each, Symbol) and each.indices and key_of(each.indices[-1])[0] in _MEMBERS
        )
        beside = (s for s in sides if any(self._is_a_member(self._member(p)) for p in walk(s)))
        self.numbers = frozenset(p for s in beside for p in walk(s) if key_of(p)[1:] == (0, 0))
        # Products with sums in them are written out only for what no algebra of vectors needs.
        self.entrywise = self.wholes
        left = (p for s in sides for p in walk(self(s)) if _is_of_vectors(p))
        self.entrywise -= {key_of(part)[:2] for each in left for part in walk(each)}

    def _ranges(self, inside: list[tuple[Big, Term]]) -> dict[Family, IndexRange]:
        ranges: dict[Family, IndexRange] = {}
        partial = set[Family]()
        for big, part in sorted(inside, key=lambda pair: pair[0].upper is None):
            member, index = self._member(part), Symbol(big.index)
            plain = big.lower in (None, ONE) and not (big.over or big.excluding)
            plain = plain and not (big.upper and free_names(big.upper) & {*_MEMBERS, "t"})
            if plain and isinstance(member, Symbol) and member.indices.count(index) == 1:
                found = IndexRange(member.indices.index(index), replace(big, operator="sum"))
                key = member.name, len(member.indices) - 1
                known = ranges.setdefault(key, found).sum.upper
                if big.upper and (big.upper != known or is_closed(big.upper)):
                    partial.add(key)  # Its sums may not be of all its members.
        return {key: found for key, found in ranges.items() if key not in partial}

    def __call__(self, term: Term) -> Term:
        return self._summed(self._member(rebuild(term, self))) if self.ranges else term

    def _is_a_member(self, term: Term) -> bool:
        return isinstance(term, Symbol) and (term.name, len(term.indices) - 1) in self.indexed

    def _member(self, term: Term) -> Term:
        match term:
            case Apply(Symbol(name, indices), (index,)) if key_of(term) in self.called:
                return Symbol(name, (*indices, index))
            case Pow(Symbol(name, indices), power) if name in self.raised:
                if integer_of(power) in (0, 1) or not is_closed(power):
                    return Symbol(f"{name}_()", (*indices, power))
        return term

    def is_a_law(self, letter: str) -> bool:
        return any(letter == letter_of(name) for name, _ in self.ranges)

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
            case Call("inner", (a, b)):
                return self._product(a, b, term, self.wholes) or term
            case Mul((Call("transpose", (a,)), b)) if slots(a) and slots(b):
                return self._product(a, b, term, self.wholes) or term
            case Mul((Symbol(_, (_,)) as a, Symbol(_, (_,)) as b)) if a.indices == b.indices:
                scalars = {(a.name, 0), (b.name, 0)} & self.ranges.keys()
                return (not scalars and self._product(a, b, term, self.wholes)) or term
            case Mul(factors):
                for k, (row, b) in enumerate(pairwise(factors)):
                    turned = isinstance(row, Call) and row.name == "transpose"
                    if turned and (found := self._product(children(row)[0], b, term, None)):
                        rest = (*factors[:k], found, *factors[k + 2 :])
                        return Mul(rest) if rest[1:] else found
            case Bound("draw", index, Moment("E_", (body, Opaque() as law)), None):
                if entry := self.entry(_named(law, f"{index} sim "), free_names(body) - {index}):
                    own = substitute(body, {Symbol(index): Symbol(entry[1].index)})
                    return replace(entry[1], body=entry[0] * own)
            case Moment("E_", (body, Opaque() as law)) if name := _named(law, ""):
                return self._mean(name, body) or term
        return term

    def _product(
        self, a: Term, b: Term, term: Term, plain: frozenset[Family] | None
    ) -> Term | None:
        """Of two families among those that are `plain`, or of sums of those that may be."""
        vectors = [*_vectors(a), *_vectors(b)]
        allowed = plain if plain is not None and not vectors[2:] else self.entrywise
        if not all(isinstance(each, Symbol) and key_of(each)[:2] in allowed for each in vectors):
            return None
        entries = [found for each in vectors if (found := self.entry(each, free_names(term)))]
        if len({big.upper for _, big in entries} - {None}) > 1:
            return None
        big = entries[0][1]
        members: dict[Term, Term] = {
            whole: substitute(member, {Symbol(own.index): Symbol(big.index)})
            for whole, (member, own) in zip(vectors, entries, strict=True)
        }
        return replace(big, body=_with(a, members) * _with(b, members))

    def _mean(self, law: Term, body: Term) -> Term | None:
        """`E_ρ e^{-λr}`, if each name in it is a family, or a number that stands beside members."""
        leaves = list(_leaves(body))
        families = [each for each in leaves if key_of(each)[:2] in self.indexed]
        known = all(each in families or each in self.numbers for each in leaves)
        like = Symbol(letter_of(key_of(law)[0]), slots(law))
        entry = self.entry(law, free_names(body), like) if known and families else None
        if entry is None:
            return None
        index = Symbol(entry[1].index)
        members = {f: Symbol(key_of(f)[0], (*slots(f), index)) for f in families}
        return replace(entry[1], body=entry[0] * _with(body, members))


def _called(
    parts: list[Term], inside: list[tuple[Big, Term]], heads: list[Term]
) -> frozenset[tuple[str, int, int]]:
    """The families that are written `p_t(i)`, and those written `u(i)` that also stand whole."""
    summed = [p for big, p in inside if key_of(p)[2] == 1 and slots(p)[-1] == Symbol(big.index)]
    found = {key_of(p) for p in summed if key_of(p)[1] == 1 and slots(p)[0] != slots(p)[1]}
    named = (h for h in heads if key_of(h)[1:] == (1, 1) and key_of(slots(h)[1])[0] in _MEMBERS)
    found |= set(map(key_of, named if found else ()))
    arguments = {a for p in parts if isinstance(p, Apply) and p.arguments[1:] for a in p.arguments}
    elsewhere = {key_of(p) for p in parts if key_of(p)[2] and not _is_an_index(slots(p)[-1])}
    plain = (key_of(p) for p in summed if not key_of(p)[1] and Symbol(key_of(p)[0]) in arguments)
    return frozenset(found | {key for key in plain if key[0] not in _FUNCTIONS} - elsewhere)


def _is_an_index(term: Term) -> bool:
    return key_of(term)[0] in _MEMBERS or integer_of(term) is not None


def _named(law: Opaque, drawn: str) -> Term | None:
    """The one name that a law is, after what is `drawn` from it."""
    spelling, last = law.spelling.removeprefix(drawn), law.letters[-1] if law.letters else ONE
    marked = slots(last) or letter_of(key_of(last)[0]) != key_of(last)[0]
    return last if "sim" not in spelling and (marked or spelling == key_of(last)[0]) else None


def _is_of_vectors(term: Term) -> bool:
    return is_norm(term) or (isinstance(term, Call) and term.name in _OF_VECTORS)


def _vectors(term: Term) -> Iterator[Term]:
    """The terms of a sum or a difference."""
    if isinstance(term, Add | Neg):
        yield from (vector for part in children(term) for vector in _vectors(part))
    else:
        yield term


def _leaves(term: Term) -> Iterator[Term]:
    """The operands of plain arithmetic, other than its numbers."""
    plain = isinstance(term, Call) and term.name in ("exp", "log", "abs", "sqrt")
    if plain or isinstance(term, Add | Neg | Mul | Div | Pow):
        yield from (leaf for part in children(term) for leaf in _leaves(part))
    elif not isinstance(term, Number | Constant):
        yield term


def _with(term: Term, members: dict[Term, Term] | dict[Term, Symbol]) -> Term:
    """With members for wholes, but not within an index."""
    if term in members or isinstance(term, Symbol):
        return members.get(term, term)
    return rebuild(term, lambda part: _with(part, members))
