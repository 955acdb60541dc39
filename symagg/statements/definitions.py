"""The hypotheses that define a symbol, a family or a function."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from symagg.kernel.names import underived
from symagg.statements.occurrences import Shape, parts_of, shape_of
from symagg.statements.quantifiers import Scoped
from symagg.terms import (
    ZERO,
    Apply,
    Call,
    Event,
    Limit,
    Moment,
    Relation,
    Space,
    Symbol,
    Term,
    children,
    free_names,
    free_variables,
)


class Definition(NamedTuple):
    head: Symbol | Apply
    body: Term
    source: Relation
    bounds: tuple[Relation, ...] = ()  # The x >= 0 beside f(x) = x, which may be its domain.
    valued: frozenset[str] = frozenset()  # Letters with a value, which no sum can be running over.

    @property
    def parameters(self) -> list[str]:
        return [part.name for part in children(self.head) if isinstance(part, Symbol)]


def definitions_among(
    hypotheses: Sequence[Scoped], kept: Collection[str | Shape], whole: Collection[str] = ()
) -> dict[Shape, Definition]:
    """The first definition of each shape that leads to no circle. What is `kept` has none.

    A function of a letter that is declared `whole` is given at whole numbers only.
    """
    table: dict[Shape, Definition] = {}
    equations = (each.relation for each in hypotheses if each.relation.sign == "=")
    valued = frozenset(each.left.name for each in equations if isinstance(each.left, Symbol))
    for each in hypotheses:
        relation = each.relation
        if relation.sign != "=" or each.restrictions or not each.holds:
            continue
        ways = [children(relation)] + [children(relation)[::-1]] * (not parts_of(relation, Limit))
        for head, body in ways:
            given = (part for moment in parts_of(body, Moment) for part in moment.given)
            # A mean that is given anything but events may be random.
            plain = isinstance(head, Apply) or all(isinstance(part, Event) for part in given)
            if plain and isinstance(head, Symbol | Apply) and _is_pattern(head, each.running):
                name = shape_of(head)[0]
                if (
                    name not in kept
                    and shape_of(head) not in kept
                    and shape_of(head) not in table
                    and name not in _reach(body, table)
                ):
                    bounds = tuple(_bounds(head, hypotheses, whole))
                    table[shape_of(head)] = Definition(head, body, relation, bounds, valued)
                    break
    return table


def _bounds(
    head: Symbol | Apply, hypotheses: Sequence[Scoped], whole: Collection[str]
) -> Iterator[Relation]:
    letters = free_variables(head) if isinstance(head, Apply) else frozenset()
    for letter in map(Symbol, sorted(letters.intersection(whole))):
        yield Relation(Call("floor", (letter,)), ">=", letter)
    for each in hypotheses:
        relation = each.relation
        plain = free_names(relation) == free_variables(relation) and not each.running
        if plain and free_names(relation) & letters:
            if relation.sign[0] in "<>":
                yield relation
            elif relation.sign == "!=":
                yield Relation(Call("abs", (relation.left - relation.right,)), ">", ZERO)
            elif relation.right == Space("naturals"):
                yield Relation(relation.left, ">=", ZERO)


def _is_pattern(head: Symbol | Apply, running: Collection[str]) -> bool:
    """Whether a hypothesis gives `head` for all values of its indices and arguments."""
    parts = children(head)
    names = {part.name for part in parts if isinstance(part, Symbol) and not part.indices}
    return len(names) == len(parts) and names == set(running)


def _reach(term: Term, table: dict[Shape, Definition]) -> set[str]:
    """The names in a term, and in the definitions of those names."""
    seen: set[str] = set()
    pending = set(free_names(term))
    while pending := set(map(underived, pending)).union(pending) - seen:
        seen |= pending
        bodies = (entry.body for shape, entry in table.items() if shape[0] in pending)
        pending = set().union(*map(free_names, bodies))
    return seen
