"""What the formulas show of their names: which count, which are defined, and which are random."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import product

from symagg.errors import UndecidedError
from symagg.kernel.names import named
from symagg.statements.chance import Chance, chance_in
from symagg.statements.context import Context
from symagg.statements.definitions import Definition, definitions_among
from symagg.statements.families import Families
from symagg.statements.formulas import Formulas
from symagg.statements.occurrences import Shape, parts_of, shape_of, shifted, sizes_in
from symagg.statements.quantifiers import Scoped
from symagg.statements.sorts import Sorts, sets_in, shapes_in, sides_of_limits, spaces_in
from symagg.statements.translation import Vocabulary, whole_of
from symagg.terms import (
    ONE,
    Add,
    Apply,
    Big,
    Bound,
    Call,
    Derivative,
    Event,
    Limit,
    Mul,
    Neg,
    Number,
    Quantified,
    Relation,
    Space,
    Symbol,
    Term,
    children,
    free_indices,
    free_names,
    free_variables,
)


@dataclass(frozen=True)
class Symbols:
    sorts: Sorts
    definitions: dict[Shape, Definition]
    chance: Chance
    vocabulary: Vocabulary

    def defined_by(self, relation: Relation) -> Term | None:
        heads = (each.head for each in self.definitions.values() if each.source == relation)
        return next(heads, None)


def symbols_of(
    formulas: Formulas, hypotheses: Sequence[Scoped], families: Families, context: Context
) -> Symbols:
    relations = formulas.relations
    spaces = spaces_in(context.hypotheses)
    sets = sets_in([*relations, *(r for each in hypotheses for r in each.restrictions)])
    sizes = set[str]().union(*map(sizes_in, relations), *map(_last_indices, hypotheses))
    sizes.update(*(free_variables(size) for s, _ in spaces.values() for size in s.dimensions))
    wide = formulas.shapes.of
    dimensions = set[str]().union(
        *(free_variables(size) for pair in wide.values() for size in pair)
    )
    calls = (call for each in relations for call in parts_of(each, Call))
    dimensions.update(*(free_variables(c) for c in calls if c.name in ("identity", "ones")))
    signed = (each for each in context.hypotheses if each.right == Space("integers"))
    unsure = map(_may_be_zero, (*formulas.hypotheses, *signed))
    counts = frozenset(sizes.difference(*unsure) | dimensions)
    sizes |= dimensions
    integers = frozenset(
        sizes.union(context.integers, *map(free_indices, relations), *map(_skipped, relations))
    )
    whole = integers.union(name for name, (space, _) in spaces.items() if space.kind != "reals")
    declared = {name for name, (s, _) in spaces.items() if s.kind in ("integers", "naturals")}

    kept = sets.union(_undefinable(relations, whole), families.with_outliers, *context.independent)
    entries = (shape for shape in shapes_in(relations) if whole_of(shape, wide))
    definitions = definitions_among(hypotheses, {*kept, *entries}, declared)
    running = {letter for each in hypotheses for letter in each.running}
    indices = {name for name in integers & running if not named(name).marks}
    chance = chance_in(
        formulas.claim,
        hypotheses,
        definitions.values(),
        context,
        sizes,
        indices,
        {key[0] for key in wide},
    )
    if drawn := sorted(sets & context.also_random.union(context.random or ())):
        raise UndecidedError(f"there are no rules yet for the random set {drawn[0]}")
    bounds = [bound for each in relations for bound in parts_of(each, Bound)]
    finite = {big.over for each in relations for big in parts_of(each, Big)}
    regions = frozenset(b.over.name for b in bounds if isinstance(b.over, Space)) - finite
    named_events = (e.parts[0] for r in relations for e in parts_of(r, Event) if e.sign == "is")
    events = frozenset(each.name for each in named_events if isinstance(each, Symbol))
    uppers = (big.upper for each in relations for big in parts_of(each, Big))
    ends = frozenset(shape_of(each) for each in uppers if isinstance(each, Symbol))
    sorts = Sorts(
        shapes_in(relations), spaces, sets, counts, integers, chance.random, regions, events, ends
    )
    varies = any(parts_of(each, Derivative | Limit | Bound) for each in relations)
    functions = frozenset(_functions(relations) if varies else ())
    vocabulary = Vocabulary(
        sorts.sort,
        sorts.is_opaque,
        definitions,
        sides_of_limits(relations),
        functions,
        wide,
        frozenset().union(*map(free_variables, relations[1:])),
        frozenset(_parameters_of_laws(context.hypotheses)),
    )
    return Symbols(sorts, definitions, chance, vocabulary)


def _undefinable(relations: Sequence[Relation], whole: Collection[str]) -> Iterator[str]:
    """The names that a definition would rob of something: of being whole, or free to vary."""
    for relation in relations:
        variables = (part.variable for part in parts_of(relation, Derivative))
        yield from (variable.name for variable in variables if variable.indices)
    for relation in relations[1:]:
        for head, body in (children(relation), children(relation)[::-1]):
            if isinstance(head, Symbol) and head.name in whole and not _is_whole(body, whole):
                yield head.name


def _last_indices(hypothesis: Scoped) -> Iterator[str]:
    """The n of "for j = 1, ..., n"."""
    for letter in map(Symbol, free_indices(hypothesis.relation).intersection(hypothesis.running)):
        stated = hypothesis.restrictions
        if Relation(letter, ">=", ONE) in stated or Relation(ONE, "<=", letter) in stated:
            ends = (each.right for each in stated if (each.left, each.sign) == (letter, "<="))
            names = (end.name for end in ends if isinstance(end, Symbol))
            yield from (name for name in names if name not in hypothesis.running)


def _skipped(relation: Relation) -> set[str]:
    """The k of a sum from 1 to M with j != k."""
    terms = (each for big in parts_of(relation, Big) if big.upper for each in big.excluding)
    return {each.name for each in terms if isinstance(each, Symbol)} & free_variables(relation)


def _functions(relations: Sequence[Relation]) -> Iterator[tuple[str, str]]:
    """Each name that is written somewhere as a function of another: dy/dx, w(T), Z_T or y'."""
    variables = {part.variable.name for each in relations for part in parts_of(each, Derivative)}
    for relation in relations:
        if isinstance(relation, Quantified) and relation.sign == "=":  # y = x^2 for all x
            sides = (side.name for side in children(relation) if isinstance(side, Symbol))
            yield from product(
                set(sides) - {*relation.names}, {*relation.names} - free_indices(relation)
            )
        for part in parts_of(relation, Derivative | Apply | Symbol | Bound):
            if isinstance(part, Derivative) and isinstance(part.body, Symbol):
                yield part.body.name, part.variable.name
            elif isinstance(part, Bound):
                yield from ((letter, part.variable) for letter in "fgh")
            elif isinstance(part, Apply):
                letters = (each for each in part.arguments if isinstance(each, Symbol))
                yield from ((part.function.name, each.name) for each in letters)
            elif isinstance(part, Symbol):
                name = named(part.name)
                yield from ((name.letter, label) for label in name.labels)
                if name.primes or "dot" in name.marks:
                    yield from ((name.letter, "x"), (name.letter, "t"))
                    others = variables if name.primes else {"t"}
                    yield from ((part.name, v) for v in others if named(v).letter != name.letter)


def _parameters_of_laws(hypotheses: Sequence[Relation]) -> Iterator[tuple[str, str]]:
    for each in hypotheses:
        if isinstance(each.right, Space) and each.right.kind == "law":
            names = free_names(each.left) - free_indices(each.left)
            yield from product(names, free_variables(each.right) - names)


def _may_be_zero(relation: Relation) -> frozenset[str]:
    """The n of n >= 0 or n > -1, which would be odd things to say of a number from 1 up."""
    if isinstance(relation.right, Space):
        natural = relation.right.kind in ("integers", "naturals")
        return free_variables(relation) if natural else frozenset()
    for own, other in (children(relation), children(relation)[::-1]):
        letter, bound = shifted(other)
        if isinstance(own, Symbol) and not letter and bound is not None and relation.sign != "!=":  # noqa: SIM102
            if bound < 0 or (bound == 0 and "=" in relation.sign):
                return free_variables(relation)
    return frozenset()


def _is_whole(term: Term, integers: Collection[str]) -> bool:
    if isinstance(term, Add | Mul | Neg):
        return all(_is_whole(part, integers) for part in children(term))
    if isinstance(term, Number):
        return term.value.denominator == 1
    return isinstance(term, Symbol) and term.name in integers
