"""Free symbols, and substitution that never captures a bound index."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import cast

from symagg.errors import SymaggError
from symagg.terms.tree import (
    ZERO,
    Apply,
    Big,
    Bound,
    Derivative,
    Limit,
    Relation,
    Symbol,
    Term,
    children,
    rebuild,
    remembered,
    walk,
)


def bound_name(term: Term | Relation) -> str | None:
    """The name that a sum, an integral, a limit or their like binds in its body."""
    if isinstance(term, Big):
        return term.index
    return term.variable if isinstance(term, Limit | Bound) else None


@remembered
def free_names(term: Term | Relation) -> frozenset[str]:
    """The names of the symbols, families and unknown functions that nothing in `term` binds."""
    return frozenset(name for name, _ in _free(term))


@remembered
def free_variables(term: Term | Relation) -> frozenset[str]:
    """The free names that stand alone, with no index or argument of their own."""
    return frozenset(name for name, alone in _free(term) if alone)


@remembered
def _free(term: Term | Relation) -> frozenset[tuple[str, bool]]:
    found: set[tuple[str, bool]] = set()
    bound = bound_name(term)
    for position, child in enumerate(children(term)):
        found |= _free(child) - {(bound, True)} if bound and position == 0 else _free(child)
    if isinstance(term, Symbol):
        found.add((term.name, not term.indices))
    elif isinstance(term, Apply):
        found.add((term.function.name, False))
    return frozenset(found)


@remembered
def free_indices(term: Term | Relation) -> frozenset[str]:
    """The free variables that occur in a subscript: `j` in `w_j >= 0`."""
    found = frozenset[str]()
    bound = bound_name(term)
    for position, child in enumerate(children(term)):
        found |= free_indices(child) - ({bound} if position == 0 else set())
    head = term.function if isinstance(term, Apply) else term
    if isinstance(head, Symbol):
        found = found.union(*map(free_variables, head.indices))
    return found


def fresh_name(name: str, taken: Collection[str]) -> str:
    """`name`, with as many primes as it takes to differ from those `taken`."""
    while name in taken:
        name += "'"
    return name


def substitute(term: Term, replacements: Mapping[Term, Term]) -> Term:
    """Replace the free occurrences of each key, all at once. A key may be any term.

    A value for the variable of a derivative is refused, since d/dx at 2 is not d/d2.
    """
    if not replacements:
        return term
    if term in replacements:
        return replacements[term]
    if isinstance(term, Big | Limit | Bound):
        return _substitute_under(term, replacements)
    if isinstance(term, Derivative):
        _refuse_capture(term, replacements)
    return rebuild(term, lambda child: substitute(child, replacements))


def _refuse_capture(term: Derivative, replacements: Mapping[Term, Term]) -> None:
    renamed = replacements.get(term.variable)
    if renamed is not None and renamed != term.variable and renamed in walk(term.body):
        raise SymaggError(f"cannot rename {term.variable.name} inside a derivative in it")


def _substitute_under(term: Big | Limit | Bound, replacements: Mapping[Term, Term]) -> Term:
    name = term.index if isinstance(term, Big) else term.variable
    present = free_names(term.body)
    inner = {
        key: value
        for key, value in replacements.items()
        if name not in free_variables(key) and free_names(key) <= present
    }
    incoming = frozenset[str]().union(*map(free_names, inner.values()))
    body = term.body
    if name in incoming:
        renamed = fresh_name(name, incoming | present)
        body, name = substitute(body, {Symbol(name): Symbol(renamed)}), renamed
    body = substitute(body, inner)
    if isinstance(term, Limit):
        return Limit(body, name, substitute(term.point, replacements), term.side)
    if isinstance(term, Bound):
        return Bound(term.operator, name, body, term.over and substitute(term.over, replacements))
    outer = rebuild(replace(term, body=ZERO), lambda child: substitute(child, replacements))
    return replace(cast(Big, outer), index=name, body=body)
