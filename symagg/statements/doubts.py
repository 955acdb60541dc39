"""What the formulas may mean beyond what they surely say. A counterexample must meet it too."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

from symagg.kernel.names import named
from symagg.notation.names import INDEX_LETTERS
from symagg.statements.families import Families
from symagg.statements.formulas import Formulas, listed
from symagg.statements.occurrences import free_uses, head_of, parts_of, scoped, shape_of, shifted
from symagg.statements.quantifiers import Scoped
from symagg.statements.symbols import Symbols
from symagg.statements.translation import whole_of
from symagg.statements.widths import is_head
from symagg.terms import (
    ONE,
    ZERO,
    Big,
    Call,
    Constant,
    Moment,
    Neg,
    Pow,
    Quantified,
    Relation,
    Space,
    Symbol,
    Term,
    as_term,
    children,
    free_indices,
    free_names,
    free_variables,
    fresh_name,
    substitute,
)
from symagg.terms.printing import text

WIDER = 2  # How much further a counterexample must meet a recurrence.
_SIZES = frozenset("nKMN")


def reach(hypotheses: Sequence[Scoped]) -> int:
    """How far past the indices in use a counterexample must meet the hypotheses."""
    letters = ((h.relation, k) for h in hypotheses for k in (*h.running, *h.doubtful) if h.holds)
    return WIDER * any(use.offset for relation, k in letters for use in free_uses(relation, k))


def stronger_reading(hypothesis: Scoped, claim: Relation) -> Scoped:
    """A hypothesis at every index at which it may be meant."""
    relation = hypothesis.relation
    restrictions = tuple(
        each for each in hypothesis.restrictions if each not in hypothesis.supposed
    )
    if not isinstance(relation, Quantified) and free_variables(claim) & set(hypothesis.running):
        restrictions = ()  # They may be about the claim's own index.
    # A letter that is particular for proofs keeps that meaning in the definitions put in.
    anew = {k: fresh_name(k, free_names(relation)) for k in hypothesis.doubtful}
    values: dict[Term, Term] = {Symbol(old): Symbol(new) for old, new in anew.items()}
    relation = relation.map(lambda side: substitute(side, values))
    return Scoped(relation, (*hypothesis.running, *anew.values()), restrictions)


def whole_bounds(hypothesis: Scoped) -> Iterator[Scoped]:
    """What an index is compared with is whole, as the m and k of m <= j, j != k are."""
    indices = set(map(Symbol, free_indices(hypothesis.relation).intersection(hypothesis.running)))
    for sides in map(children, hypothesis.restrictions):
        for side in set(sides) - indices if indices.intersection(sides) else ():
            if isinstance(side, Symbol) and not side.indices:
                yield Scoped(Relation(Call("floor", (side,)), "=", side))


def conventions(formulas: Formulas, families: Families, symbols: Symbols) -> Iterator[Scoped]:
    """What no hypothesis states, but a reader may well take for granted."""
    for relation in formulas.hypotheses:
        natural = relation.right == Space("naturals") and not isinstance(relation, Quantified)
        if natural and isinstance(relation.left, Symbol) and not relation.left.indices:
            yield Scoped(Relation(relation.left, ">=", ONE))
    yield from map(Scoped, _skipped_within(formulas.claim))
    for power in map(Symbol, sorted(_signed_exponents(formulas.claim) - symbols.sorts.integers)):
        yield Scoped(Relation(Call("floor", (power,)), "=", power))
    yield from _deviations(formulas)
    yield from map(Scoped, _harmonics(formulas.claim))
    yield from _guessed_shapes(formulas)
    yield from map(Scoped, _dimensions(formulas, symbols))
    yield from map(Scoped, _between(list(formulas.hypotheses)))
    yield from map(Scoped, _covariances(formulas.claim))
    yield from map(Scoped, _sizes(formulas, symbols))
    for name in sorted(symbols.chance.uncertain):
        yield from _constant(name, formulas.relations)
    yield from map(Scoped, _lengths(formulas, families, symbols))
    for extent in list(families.extents):
        for over in extent.sets:
            for lower, upper in extent.intervals:
                yield from _members_between(over, lower, upper)
    for over, letter in formulas.unsaid.made.items():
        if over in symbols.sorts.sets and letter in INDEX_LETTERS:
            yield from _members_between(over, ZERO, None)


def _guessed_shapes(formulas: Formulas) -> Iterator[Scoped]:
    """A square matrix that was not declared may be symmetric, and another may be a vector."""
    shapes = formulas.shapes
    yield from (Scoped(Relation(size, "=", ONE)) for size in shapes.loose)
    squares = {key for key, (rows, columns) in shapes.of.items() if rows == columns}
    squares &= shapes.guessed
    for relation in formulas.relations if squares else ():
        for part, around in scoped(relation):
            if is_head(part) and shape_of(part) in squares:
                running = tuple(sorted(free_variables(part).intersection(around)))
                yield Scoped(Relation(part, "=", Call("transpose", (part,))), running)


def _dimensions(formulas: Formulas, symbols: Symbols) -> Iterator[Relation]:
    """A dimension or a range that is left unsaid may be any count or entry of the claim."""
    shapes, sorts = formulas.shapes, symbols.sorts
    ranges = formulas.unsaid.made.keys() - sorts.sets
    sizes = {size for pair in shapes.of.values() for size in pair} if ranges else set()
    sizes = sizes.union(map(Symbol, shapes.made)).difference(shapes.loose, [ONE])
    counts = (free_variables(formulas.claim) & sorts.counts).difference(shapes.made)
    for count, size in product(map(Symbol, sorted(counts)), sorted(sizes, key=str)):
        if count != size and (text(size) in shapes.made or count.name in ranges):
            yield Relation(count, "=", size)
    entries = (e for e in parts_of(formulas.claim, Symbol) if whole_of(shape_of(e), shapes.of))
    places = (shifted(index) for entry in entries for index in entry.indices)
    if (last := max((k for letter, k in places if k and not letter), default=0)) > 1:
        unsaid = (size for size in sorted(sizes, key=str) if text(size) in shapes.made)
        yield from (Relation(size, "=", as_term(last)) for size in unsaid)


def _harmonics(claim: Relation) -> Iterator[Relation]:
    """Beside pi, the k of sin(kx) is usually whole, and not 0."""
    waves = [each for each in parts_of(claim, Call) if each.name in ("sin", "cos", "tan")]
    letters = set("jkmn").intersection(set[str]().union(*map(free_variables, waves)))
    for letter in (
        map(Symbol, sorted(letters)) if Constant("pi") in parts_of(claim, Constant) else ()
    ):
        yield from (Relation(Call("floor", (letter,)), "=", letter), Relation(letter, ">=", ONE))


def _deviations(formulas: Formulas) -> Iterator[Scoped]:
    """A sigma that is squared in a statement about moments is a standard deviation."""
    if any(parts_of(each, Moment) for each in formulas.relations):
        bases = (power.base for each in formulas.relations for power in parts_of(each, Pow))
        for base in dict.fromkeys(bases):
            if isinstance(base, Symbol) and named(base.name).letter == "sigma":
                yield Scoped(Relation(base, ">=", ZERO), tuple(sorted(free_indices(base))))


def _covariances(claim: Relation) -> Iterator[Relation]:
    """A covariance sigma_ij is sigma_ji, and no larger than sigma_i sigma_j."""
    entries: dict[tuple, Symbol] = {}
    for each in parts_of(claim, Symbol):
        if (own := named(each.name)).letter in ("sigma", "Sigma") and not own.marks:
            digits = "".join([*own.labels, *map(text, each.indices)])
            entries[own.letter, *digits] = each
    for (name, *place), each in entries.items():
        if len(place) == 2 and (mirror := entries.get((name, *place[::-1]), each)) != each:
            yield Relation(each, "=", mirror)
        if len(place) == 2 and all((name, k) in entries for k in place):
            bound = entries[name, place[0]] * entries[name, place[1]]
            yield Relation(each, "=" if place[0] == place[1] else "<=", bound)
            yield Relation(each, ">=", -bound)


def _sizes(formulas: Formulas, symbols: Symbols) -> Iterator[Relation]:
    """A bare n, M or N usually counts, unless an equation or a declaration says what it is."""
    sorts = symbols.sorts
    stated = (each for each in formulas.hypotheses if each.sign == "=")
    known = sorts.counts.union(sorts.random, sorts.sets, sorts.spaces)
    known = known.union(
        side.name for e in stated for side in children(e) if isinstance(side, Symbol)
    )
    for name in sorted(free_variables(formulas.claim) & set("nMN") - known - sorts.integers):
        yield Relation(Call("floor", (Symbol(name),)), "=", Symbol(name))
        yield Relation(Symbol(name), ">=", ONE)


def _between(hypotheses: list[Relation]) -> Iterator[Relation]:
    """0 < a, b < 1 is two hypotheses, but usually bounds both names on both sides."""
    for position, low in enumerate(hypotheses):
        if low.sign[0] == "<" and not free_names(low.left) and isinstance(low.right, Symbol):
            for high in hypotheses[position + 1 :]:
                other = isinstance(high.left, Symbol) and high.left != low.right
                if not (other and high.sign[0] == "<" and not free_names(high.right)):
                    break
                yield from (replace(low, right=high.left), replace(high, left=low.right))


def _skipped_within(claim: Relation) -> Iterator[Relation]:
    """An index that a sum skips is one of those that it would take."""
    for big, around in scoped(claim):
        if isinstance(big, Big) and big.lower and big.upper:
            for skipped in (each for each in big.excluding if isinstance(each, Symbol)):
                ends = Relation(big.lower, "<=", skipped), Relation(skipped, "<=", big.upper)
                yield from (each for each in ends if free_variables(each).isdisjoint(around))


def _signed_exponents(claim: Relation) -> set[str]:
    """The n of (-1)^n."""
    powers = (each for each in parts_of(claim, Pow) if isinstance(each.base, Neg))
    letters = (free_variables(each.exponent) for each in powers)
    return set[str]().union(*letters) & INDEX_LETTERS & free_variables(claim)


def _constant(name: str, relations: Sequence[Relation]) -> Iterator[Scoped]:
    """A name that may not be random, at each index and argument at which it is used."""
    for relation in relations:
        for part, around in scoped(relation):
            if (head := head_of(part)) and head.name == name:
                running = tuple(sorted(free_variables(part).intersection(around)))
                yield Scoped(Relation(part, "=", Moment("E", (part,))), running)


def _members_between(over: str, lower: Term, upper: Term | None) -> Iterator[Scoped]:
    """A set holds only whole numbers within some bounds."""
    member = Symbol(fresh_name("j", free_variables(Relation(lower, "<=", upper or lower))))
    within = (Relation(member, "in", Space("set", name=over)),)
    relations = [Relation(Call("floor", (member,)), "=", member), Relation(lower, "<=", member)]
    for each in relations + ([Relation(member, "<=", upper)] if upper else []):
        yield Scoped(each, (member.name,), within)


def _lengths(formulas: Formulas, families: Families, symbols: Symbols) -> Iterator[Relation]:
    """How many members a family has: as declared, or for a sum without bounds, n or M."""
    made, sorts = formulas.unsaid.made, symbols.sorts
    declared = {
        (name, members + position): size
        for name, (space, members) in sorts.spaces.items()
        for position, size in enumerate(space.dimensions)
    }
    for relation in formulas.hypotheses:
        for head, entries in listed(relation):
            declared[head.name, len(head.indices)] = as_term(len(entries))
    sized = set()
    for place, size in declared.items():
        extent = families.at(place)
        for _, upper in extent.intervals:
            sized.add(upper)
            yield Relation(upper, "=" if len(extent.spans) == 1 else "<=", size)
        yield from (Relation(point, "<=", size) for point in extent.points if shifted(point)[0])
    if not made:
        return
    loose = {
        name
        for relation in formulas.relations
        for name in free_variables(relation) - sorts.integers - sorts.random
        if named(name).letter in _SIZES
    }
    for name in sorted(made.keys() - sorts.sets):
        if (count := Symbol(name)) not in sized:
            yield from (Relation(count, "=", Symbol(other)) for other in sorted(loose))
            extents = (each for each in families.extents if (ONE, count) in each.intervals)
            points = (shifted(point) for extent in extents for point in extent.points)
            if (last := max((k for letter, k in points if k and not letter), default=0)) > 1:
                yield Relation(count, "=", as_term(last))
