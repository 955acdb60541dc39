"""The hypotheses that define a symbol, a family or a function."""

from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from symagg.statements.occurrences import head_of, parts_of
from symagg.statements.quantifiers import Scoped
from symagg.terms import Apply, Limit, Relation, Symbol, Term, Tuple, as_term, children, free_names

Shape = tuple[str, int, int]  # A name, with its numbers of indices and of arguments.


class Definition(NamedTuple):
    head: Symbol | Apply
    body: Term
    source: Relation

    @property
    def parameters(self) -> list[str]:
        return [part.name for part in children(self.head) if isinstance(part, Symbol)]


def shape_of(term: Symbol | Apply) -> Shape:
    if isinstance(term, Symbol):
        return term.name, len(term.indices), 0
    return term.function.name, len(term.function.indices), len(term.arguments)


def definitions_among(
    hypotheses: Iterable[Scoped], kept: Collection[str]
) -> dict[Shape, Definition]:
    """The first definition of each shape that leads to no circle. Names in `kept` have none."""
    table: dict[Shape, Definition] = {}
    for each in hypotheses:
        relation = each.relation
        if relation.sign != "=" or each.restrictions or not each.holds:
            continue
        ways = [children(relation)] + [children(relation)[::-1]] * (not parts_of(relation, Limit))
        for head, body in ways:
            if isinstance(head, Symbol | Apply) and _is_pattern(head, each.running):
                name = shape_of(head)[0]
                if (
                    name not in kept
                    and shape_of(head) not in table
                    and name not in _reach(body, table)
                ):
                    table[shape_of(head)] = Definition(head, body, relation)
                    break
    return table


def _is_pattern(head: Symbol | Apply, running: Collection[str]) -> bool:
    """Whether a hypothesis gives `head` for all values of its indices and arguments."""
    parts = children(head)
    names = {part.name for part in parts if isinstance(part, Symbol) and not part.indices}
    return len(names) == len(parts) and names == set(running)


def _reach(term: Term, table: dict[Shape, Definition]) -> set[str]:
    """The names in a term, and in the definitions of those names."""
    seen: set[str] = set()
    pending = set(free_names(term))
    while pending := {name.rstrip("'") for name in pending}.union(pending) - seen:
        seen |= pending
        bodies = (entry.body for shape, entry in table.items() if shape[0] in pending)
        pending = set().union(*map(free_names, bodies))
    return seen


def entries_given(relation: Relation) -> Iterator[Relation]:
    """y = (0, 1) also gives y_1 and y_2."""
    head = head_of(relation.left)
    if relation.sign == "=" and head == relation.left and isinstance(relation.right, Tuple):
        assert head is not None
        for position, item in enumerate(relation.right.items, 1):
            yield Relation(Symbol(head.name, (*head.indices, as_term(position))), "=", item)
