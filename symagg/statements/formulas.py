"""The claim and its hypotheses with their shorthand spelt out. All later stages read these."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from symagg.statements.context import Context
from symagg.statements.convexity import with_tangents
from symagg.statements.lookalikes import refuse_lookalikes
from symagg.statements.occurrences import parts_of, shape_of
from symagg.statements.probabilities import with_probabilities
from symagg.statements.shapes import Shapes, with_shapes
from symagg.statements.unsaid import Unsaid, with_ranges
from symagg.statements.widths import SQUARE
from symagg.terms import (
    ONE,
    ZERO,
    Add,
    Apply,
    Big,
    Call,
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
    rebuild,
    substitute,
)


@dataclass(frozen=True)
class Formulas:
    """Each of the `hypotheses` is mapped to the one that was written, which may have said more."""

    claim: Relation
    hypotheses: Mapping[Relation, Relation]
    unsaid: Unsaid
    shapes: Shapes
    notes: tuple[str, ...]  # The conventions that were taken.
    doubt: str  # Why a finite model would be no counterexample.
    independent: tuple[tuple[str, ...], ...]

    @property
    def relations(self) -> list[Relation]:
        return [self.claim, *self.hypotheses]

    def origins(self, relations: Iterable[Relation]) -> frozenset[Relation]:
        return frozenset(self.hypotheses.get(each, each) for each in relations)


def spelt_out(claim: Relation, context: Context) -> Formulas:
    exact = [each for each in dict.fromkeys(context.hypotheses) if each.sign != "~"]
    written = _with_beta([claim, *_with_own_witnesses(claim, exact)])
    written = with_tangents(written, context.matrices)
    chance = with_probabilities(written, context.also_random.union(context.random or ()))
    stated = zip([claim, *exact], chance.relations, strict=True)
    pairs = [(each, origin) for origin, own in stated for each in own]
    pairs += zip(chance.customs, chance.customs, strict=True)
    (claim, *plain), shapes = with_shapes([each for each, _ in pairs], context.matrices)
    refuse_lookalikes([claim, *plain], {name for name, *_ in shapes.of})
    pairs = list(zip(plain, (origin for _, origin in pairs[1:]), strict=True))
    pairs += ((each, each) for each in _from_zero([claim, *plain]))
    origins = {
        part: origin
        for each, origin in pairs
        for whole in _expanded(_entrywise(each, shapes))
        for part in (whole, *_entries(whole))
    }
    (claim, *filled), unsaid = with_ranges([claim, *origins])
    used = {shape_of(p) for each in (claim, *filled) for p in parts_of(each, Symbol | Apply)}
    shapes = shapes._replace(of={key: sizes for key, sizes in shapes.of.items() if key in used})
    hypotheses = dict(zip(filled, origins.values(), strict=True))
    doubt = chance.doubt or shapes.doubt
    groups = tuple(each for each in context.independent if chance.conditional.isdisjoint(each))
    return Formulas(claim, hypotheses, unsaid, shapes, chance.notes, doubt, groups)


def _with_beta(relations: list[Relation]) -> list[Relation]:
    """Beside a gamma function, a B of two arguments is the beta function."""
    calls = (call.name for each in relations for call in parts_of(each, Call))

    def change(term: Term) -> Term:
        term = rebuild(term, change)
        plain = isinstance(term, Apply) and shape_of(term) == ("B", 0, 2)
        return Call("beta", children(term)) if plain else term

    return [each.map(change) for each in relations] if "gamma" in calls else relations


def _entrywise(relation: Relation, shapes: Shapes) -> Relation:
    """w >= 0 is about each entry of a vector."""
    vector, bound = children(relation)
    if not isinstance(vector, Symbol) or relation.sign[0] not in "<>" or free_names(bound):
        return relation
    size, width = shapes.of.get(shape_of(vector), (ONE, ONE))
    if size == ONE or width != ONE or isinstance(relation, Quantified):
        return relation
    letter = Symbol(fresh_name("j", free_names(relation)))
    within = Relation(letter, ">=", ONE), Relation(letter, "<=", size)
    entry = Symbol(vector.name, (*vector.indices, letter))
    return Quantified(entry, relation.sign, bound, (letter.name,), within)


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
    elif (
        not isinstance(space, Space)
        or space.kind in ("set", "law", *SQUARE)
        or space == Space("naturals")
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
