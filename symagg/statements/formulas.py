"""The claim and its hypotheses with their shorthand spelt out. All later stages read these."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from symagg.statements.lookalikes import refuse_lookalikes
from symagg.statements.occurrences import parts_of
from symagg.statements.unsaid import Unsaid, with_ranges
from symagg.terms import (
    ONE,
    ZERO,
    Add,
    Big,
    Mul,
    Neg,
    Quantified,
    Relation,
    Space,
    Symbol,
    Term,
    Tuple,
    as_term,
    children,
    free_names,
    fresh_name,
    substitute,
)


@dataclass(frozen=True)
class Formulas:
    """Each of the `hypotheses` is mapped to the one that was written, which may have said more."""

    claim: Relation
    hypotheses: Mapping[Relation, Relation]
    unsaid: Unsaid

    @property
    def relations(self) -> list[Relation]:
        return [self.claim, *self.hypotheses]

    def origins(self, relations: Iterable[Relation]) -> frozenset[Relation]:
        return frozenset(self.hypotheses.get(each, each) for each in relations)


def spelt_out(claim: Relation, hypotheses: Sequence[Relation]) -> Formulas:
    exact = [each for each in dict.fromkeys(hypotheses) if each.sign != "~"]
    refuse_lookalikes([claim, *exact])
    exact += _from_zero([claim, *exact])
    origins = {
        part: origin
        for origin, each in zip(exact, _with_own_witnesses(claim, exact), strict=True)
        for whole in _expanded(each)
        for part in (whole, *_entries(whole))
    }
    (claim, *filled), unsaid = with_ranges([claim, *origins])
    return Formulas(claim, dict(zip(filled, origins.values(), strict=True)), unsaid)


def _from_zero(relations: Sequence[Relation]) -> list[Relation]:
    """The n of a sum from 0 to n may be 0, as may the h of T - h, unless more is said of it."""
    bigs: list[Big] = [big for each in relations for big in parts_of(each, Big)]
    ends = {big.upper for big in bigs if big.lower == ZERO}
    ends.update(*(end.factors for end in list(ends) if isinstance(end, Mul)))
    for end in (end for big in bigs for end in (big.lower, big.upper) if end):
        ends.update(part.operand for part in parts_of(end, Neg))
    ends.update(part for big in bigs if isinstance(big.lower, Add) for part in big.lower.terms)
    ends -= {big.upper for big in bigs if big.lower not in (ZERO, big.upper and Neg(big.upper))} | {
        Symbol(big.index) for big in bigs
    }
    ends -= {side for each in relations[1:] for side in children(each) if _settles(each, side)}
    names = sorted(end.name for end in ends if isinstance(end, Symbol) and not end.indices)
    return [Relation(Symbol(name), "in", Space("naturals")) for name in names]


def _settles(relation: Relation, side: Term) -> bool:
    """Whether a hypothesis gives one side a value, a sort or a least value."""
    below = relation.sign[0] == (">" if side == relation.left else "<")
    return free_names(relation) == free_names(side) and (below or relation.sign in ("=", "in"))


def witnesses(relation: Relation) -> tuple[str, ...]:
    """The k of "for some k"."""
    return relation.names if isinstance(relation, Quantified) and relation.some else ()


def _with_own_witnesses(claim: Relation, hypotheses: Sequence[Relation]) -> Iterator[Relation]:
    """Two hypotheses that each hold for some k need not hold for the same k."""
    counts = Counter(name for each in hypotheses for name in witnesses(each))
    taken = set[str]().union(*map(free_names, [claim, *hypotheses] if counts else ()))
    for each in hypotheses:
        for name in witnesses(each):
            if counts[name] > 1 and isinstance(each, Quantified):
                taken.add(new := fresh_name(name, taken))
                each = _renamed(each, name, new)
        yield each


def _renamed(relation: Quantified, old: str, new: str) -> Relation:
    def change(term: Term) -> Term:
        return substitute(term, {Symbol(old): Symbol(new)})

    names = tuple(new if name == old else name for name in relation.names)
    restrictions = tuple(each.map(change) for each in relation.restrictions)
    return replace(relation, names=names, restrictions=restrictions).map(change)


def _expanded(relation: Relation) -> Iterator[Relation]:
    """A hypothesis as the relations that it states. A declaration of a sort states none."""
    space = relation.right
    if isinstance(relation, Quantified) and relation.some:
        yield relation
        for restriction in relation.restrictions:
            yield from _expanded(restriction)
    elif not isinstance(space, Space) or (
        space.kind in ("set", "naturals") and not space.dimensions
    ):
        yield relation
    elif space.kind == "simplex" and isinstance(relation.left, Symbol):
        letter, (size,) = fresh_name("j", free_names(relation)), space.dimensions
        weight = Symbol(relation.left.name, (*relation.left.indices, Symbol(letter)))
        within = Relation(Symbol(letter), ">=", ONE), Relation(Symbol(letter), "<=", size)
        yield Quantified(weight, ">=", ZERO, (letter,), within)
        yield Relation(Big("sum", letter, weight, ONE, size), "=", ONE)


def listed(relation: Relation) -> Iterator[tuple[Symbol, tuple[Term, ...]]]:
    """The y of y = (0, 1), with its entries."""
    for head, entries in (children(relation), children(relation)[::-1]):
        if relation.sign == "=" and isinstance(entries, Tuple) and isinstance(head, Symbol):
            yield head, entries.items


def _entries(relation: Relation) -> Iterator[Relation]:
    """y = (0, 1) also gives y_1 and y_2, under the same quantifier."""
    for head, entries in listed(relation):
        for position, entry in enumerate(entries, 1):
            member = Symbol(head.name, (*head.indices, as_term(position)))
            yield replace(relation, left=member, right=entry)
