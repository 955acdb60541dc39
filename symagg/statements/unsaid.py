"""The range of a sum that is written without one."""

from collections.abc import Hashable, Sequence
from dataclasses import replace

from symagg.errors import UndecidedError
from symagg.statements.occurrences import free_uses, parts_of
from symagg.terms import ONE, Apply, Big, Call, Relation, Symbol, Term, free_variables, rebuild

Span = tuple[Term | None, Term | None, str | None]
_UNSAID: Span = (None, None, None)


def span_of(big: Big) -> Span:
    return big.lower, big.upper, big.over


def with_ranges(relations: Sequence[Relation]) -> tuple[list[Relation], frozenset[str]]:
    """The relations with a range for every sum, and the names made up for that.

    Sums are linked when they use one letter, or run over one subscript of one family. A sum without
    bounds takes the range of those linked to it. Failing that, an index that is only a subscript
    runs from 1 to a new count such as |j|, and any other over a new set of values.
    """
    bigs = [big for relation in relations for big in parts_of(relation, Big)]
    if any((big.lower is None) != (big.upper is None) for big in bigs):
        raise UndecidedError("a sum has only one of its bounds")
    if all(span_of(big) != _UNSAID for big in bigs):
        return list(relations), frozenset()
    chosen: dict[Big, Span] = {}
    made: set[str] = set()
    for group in _linked(bigs):
        letter = min(big.index for big in group)
        for big in group:
            if span := _stated(big, group, {other.index for other in bigs}):
                chosen[big] = span
            elif all(map(_only_subscript, group)):
                made.add(f"|{letter}|")
                chosen[big] = ONE, Symbol(f"|{letter}|"), None
            else:
                made.add(f"values of {letter}")
                chosen[big] = None, None, f"values of {letter}"

    def fill(term: Term) -> Term:
        filled = rebuild(term, fill)
        if isinstance(term, Big) and isinstance(filled, Big) and span_of(term) == _UNSAID:
            lower, upper, over = chosen[term]
            return replace(filled, lower=lower, upper=upper, over=over)
        return filled

    return [relation.map(fill) for relation in relations], frozenset(made)


def _only_subscript(big: Big) -> bool:
    def hide(term: Term) -> Term:
        if (isinstance(term, Symbol) and term.indices) or (
            isinstance(term, Call) and term.name == "delta"
        ):
            return ONE
        if isinstance(term, Apply):
            return Apply(Symbol("f"), tuple(map(hide, term.arguments)))
        return hide(term.body) if isinstance(term, Big) else rebuild(term, hide)

    return big.index not in free_variables(hide(big.body))


def _linked(bigs: list[Big]) -> list[list[Big]]:
    groups: list[tuple[set[Hashable], list[Big]]] = []
    for big in dict.fromkeys(bigs):
        keys: set[Hashable] = {big.index}
        keys |= {use.place for use in free_uses(big.body, big.index) if use.offset == 0}
        joined = [group for group in groups if group[0] & keys]
        groups = [group for group in groups if not group[0] & keys]
        members = [member for _, others in joined for member in others]
        groups.append((keys.union(*(group[0] for group in joined)), [*members, big]))
    return [members for _, members in groups]


def _stated(big: Big, group: list[Big], indices: set[str]) -> Span | None:
    stated = [
        other
        for other in group
        if span_of(other) != _UNSAID
        and not any(end and free_variables(end) & indices for end in (other.lower, other.upper))
    ]
    for candidates in (stated, [other for other in stated if other.index == big.index]):
        if len(found := {span_of(other) for other in candidates}) == 1:
            return found.pop()
    return None
