"""The range of a sum that is written without one."""

import re
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from symagg.errors import UndecidedError
from symagg.kernel.groups import linked
from symagg.kernel.names import named
from symagg.notation.vocabulary import GREEK
from symagg.statements.occurrences import (
    counted,
    free_uses,
    over_the_family,
    parts_of,
    shifted,
    uses,
)
from symagg.statements.reading import Quantifier
from symagg.terms import (
    ONE,
    ZERO,
    Add,
    Apply,
    Big,
    Call,
    Mul,
    Number,
    Relation,
    Symbol,
    Term,
    children,
    free_indices,
    free_variables,
    rebuild,
)

Span = tuple[Term | None, Term | None, str | None]
UNSAID: Span = (None, None, None)


class Unsaid(NamedTuple):
    made: Mapping[str, str] = {}  # Each count or set that was made up, and its letter.
    borrowed: tuple[Quantifier, ...] = ()  # The ranges taken from other sums.
    unclear: tuple[str, ...] = ()  # Letters whose range may or may not be that of another sum.


def span_of(big: Big) -> Span:
    return big.lower, big.upper, big.over


def letter_of(name: str) -> str | None:
    """The letter for whose range a count or set was made up, if it was."""
    made = re.fullmatch(r"\|(.+)\||values of (.+)", name)
    return made and (made[1] or made[2])


def is_entire(span: Span) -> bool:
    """Whether a range looks like all of a family. 2..M and 1..M-1 look like parts of one."""
    lower, upper, _ = span
    return lower == ZERO or (lower == ONE and isinstance(upper, Symbol | Number))


def with_ranges(relations: Sequence[Relation]) -> tuple[list[Relation], Unsaid]:
    """The relations with a range for every sum, and the names made up for that.

    Sums are linked when they use one letter, or run over subscripts that
    belong together. A sum without
    bounds takes the range of those linked to it, unless that looks like a part of the whole.
    Failing that, an index that is only a subscript runs from 1 to a new count such as |j|, and any
    other over a new set of values.
    """
    bigs = [big for relation in relations for big in parts_of(relation, Big)]
    if any((big.lower is None) != (big.upper is None) for big in bigs):
        raise UndecidedError("a sum has only one of its bounds")
    ends = (end for big in bigs for end in (big.lower, big.upper) if isinstance(end, Mul | Add))
    products = (part for end in ends for part in (end, *children(end)) if isinstance(part, Mul))
    factors = (f for each in products for f in each.factors if not isinstance(f, Call))
    for name in (name for factor in factors for name in sorted(free_variables(factor))):
        if name in GREEK | {"p", "q"}:
            raise UndecidedError(f"{name} is in a bound, but may not be whole; name the bound")
    if all(span_of(big) != UNSAID for big in bigs):
        return list(relations), Unsaid()
    chosen: dict[Big, Span] = {}
    made: dict[str, str] = {}
    borrowed, unclear = [], []
    ranges = {big: over_the_family(each) for each in relations if (big := counted(each))}
    for group in _linked([*bigs, *ranges], relations):
        shown = [big for big in group if big in ranges]
        if not (group := [big for big in group if big not in ranges]):
            continue
        letter = min(big.index for big in group)
        stated = _stated(group, {big.index for big in bigs}) or shown
        _refuse_other_ranges(group, relations[1:])
        whole = [big for big in stated if ranges.get(big, big) and not _is_exceeded(big, relations)]
        subscripts = all(map(_only_subscript, group))
        for big in (big for big in group if span_of(big) == UNSAID):
            if span := _borrowed(big, whole, subscripts):
                chosen[big] = span
                borrowed.append(Quantifier(big.index, *span))
                continue
            name = f"|{letter}|" if subscripts else f"values of {letter}"
            made[name] = letter
            chosen[big] = (ONE, Symbol(name), None) if subscripts else (None, None, name)
            unclear += [big.index] * bool(stated)

    def fill(term: Term) -> Term:
        filled = rebuild(term, fill)
        if isinstance(term, Big) and isinstance(filled, Big) and span_of(term) == UNSAID:
            lower, upper, over = chosen[term]
            return replace(filled, lower=lower, upper=upper, over=over)
        return filled

    unsaid = Unsaid(made, tuple(dict.fromkeys(borrowed)), tuple(unclear))
    return [relation.map(fill) for relation in relations], unsaid


def _refuse_other_ranges(group: list[Big], hypotheses: Sequence[Relation]) -> None:
    """Beside i = 1, ..., n and j = 1, ..., m, the sums in i and in j are not alike."""
    letters = sorted({big.index for big in group if span_of(big) == UNSAID})
    said = {
        frozenset((each.sign, each.right) for each in hypotheses if each.left == Symbol(letter))
        for letter in letters
    }
    if len(said - {frozenset()}) > 1:
        raise UndecidedError(
            f"the sums in {' and '.join(letters)} differ in range; give their bounds"
        )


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


def _linked(bigs: list[Big], relations: Sequence[Relation]) -> list[list[Big]]:
    def places(term: Term | Relation, letter: str) -> set[Hashable]:
        return {use.place for use in free_uses(term, letter) if use.offset == 0}

    links: list[tuple[set[Hashable], list[Big]]] = [
        (places(each, k), []) for each in relations for k in sorted(free_indices(each))
    ]
    links += [(places(big.body, big.index) | {big.index}, [big]) for big in dict.fromkeys(bigs)]
    return linked(links)


def _stated(group: list[Big], indices: set[str]) -> list[Big]:
    """The sums with a range that does not vary with an index."""
    return [
        big
        for big in group
        if span_of(big) != UNSAID
        and not any(end and free_variables(end) & indices for end in (big.lower, big.upper))
    ]


def _is_exceeded(big: Big, relations: Sequence[Relation]) -> bool:
    """Whether a sum ends before its family does: another starts later, or a member is there."""
    letter, last = shifted(big.upper) if big.upper else (None, None)
    places = {use.place for use in free_uses(big.body, big.index)}
    for use in (use for each in relations for use in uses(each) if use.place in places):
        around = use.around.get(use.letter or "")
        name, offset = shifted(around.lower if around and around.lower else use.entry)
        timed = not around and big.index == "t"  # The weights after the last round.
        if name == letter and None not in (offset, last) and offset > last and not timed:  # type: ignore[operator]
            return True
    return False


def _names_all(over: str, letter: str) -> bool:
    return named(over).font == "cal" or over == letter.upper()


def _borrowed(big: Big, stated: list[Big], subscripts: bool) -> Span | None:
    """A plain set of subscripts, such as S, usually holds only some of them."""
    entire = [
        other
        for other in stated
        if is_entire(span_of(other))
        or (other.over and (not subscripts or _names_all(other.over, other.index)))
    ]
    for candidates in (entire, [other for other in entire if other.index == big.index]):
        if len(found := {span_of(other) for other in candidates}) == 1:
            return found.pop()
    return None
