"""The functions that a stated optimum may be of."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from symagg.documents.discourse.claims import Extremum
from symagg.documents.shapes import (
    has_opaque,
    is_closed,
    is_head,
    is_slope,
    key_of,
    slots,
    symbols_in,
    varies,
)
from symagg.kernel.names import Name, named
from symagg.terms import ZERO, Big, Moment, Relation, Symbol, Term, walk

Shown = Sequence[tuple[Relation, int]]


class Objective(NamedTuple):
    """A formula that is not `sure` may be a side of an equation that is being solved."""

    formula: Term
    line: int
    sure: bool = True
    sign: int = 0  # 1 for an upper bound, which is best where it is least, and -1 for a lower one.
    name: Term | None = None


def variable_of(head: Symbol, shown: Shown) -> Symbol:
    """The w of `w^*`, or of a `w_0` that is no variable itself."""
    first = head.indices == (ZERO,) and not any(head in walk(each.right) for each, _ in shown)
    name = named(head.name)
    bold = Name(name.letter, ("bold",) * (name.font == "bold"))
    return Symbol(str(bold), () if first else head.indices)


def objectives(said: Extremum, variable: Symbol, shown: Shown, line: int) -> list[Objective]:
    """The formulas in a variable, the latest first. One that the words name has no rival."""
    if said.about is not None and not is_head(said.about):
        return [Objective(said.about, line)] if variable in walk(said.about) else []
    found = list(_shown(variable, shown))
    if said.about is None:
        unseen = said.latest and all(said.latest != relation.right for relation, _ in shown)
        return [Objective(said.latest, line, sure=False)] if said.latest and unseen else found
    called = [each for each in found if key_of(each.name)[0] == key_of(said.about)[0]]
    return called or [Objective(said.about, line)]


def _shown(variable: Symbol, shown: Shown) -> Iterator[Objective]:
    for relation, line in reversed(shown):
        left, sign, right = relation.left, relation.sign, relation.right
        plain = not (is_slope(left) or varies(right) or is_head(right) or left == variable)
        if plain and sign in ("=", "<=", "<", ">=", ">") and variable in walk(right):
            called = is_head(left) or any(isinstance(p, Big | Moment) for p in walk(left))
            apart = variable not in walk(left) and not (has_opaque(left) and sign == "=")
            way = {"<": 1, ">": -1}.get(sign[0], 0)
            yield Objective(right, line, called or (apart and not is_closed(left)), way, left)


def variable_in(said: Extremum, shown: Shown) -> Symbol | None:
    """The variable of "the minimum is …": that of its place, or the function's only one."""
    latest = [
        relation
        for relation, _ in shown
        if not is_slope(relation.left) and not is_closed(relation.right)
    ][-1:]
    sides = [said.about] if said.about else [each.left for each in latest]
    formulas = [*sides, *(each.right for each in latest if is_head(said.about) or not said.about)]
    head = said.place and said.place[0]
    variable = variable_of(head, shown) if isinstance(head, Symbol) else None
    if variable and any(variable in walk(each) for each in formulas):
        return variable
    arguments = [each for side in sides if key_of(side)[2] == 1 for each in slots(side)[-1:]]
    letters = set(arguments) or {s for each in formulas[-1:] for s in symbols_in(each)}
    only = letters.pop() if len(letters) == 1 else None
    return only if isinstance(only, Symbol) and not only.indices else None
