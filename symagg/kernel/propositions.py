"""Propositions: a comparison of two terms, which may hold for all values that meet some guards.

"Not" is the other signs, "a or b" is b under the guard not a, "and" is two facts, and "for some"
is a new symbol.
"""

from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import Any, NamedTuple

from symagg.kernel.dimensions import MisfitError
from symagg.kernel.terms import ZERO, Expr, Operation, Range, Variable, substitute

Signs = frozenset[int]

POSITIVE, NEGATIVE, NIL = frozenset({1}), frozenset({-1}), frozenset({0})
NONNEGATIVE, NONPOSITIVE, NONZERO = POSITIVE | NIL, NEGATIVE | NIL, POSITIVE | NEGATIVE
ANY = NONZERO | NIL


def sign_of(number: Any) -> Signs:
    return POSITIVE if number > 0 else NEGATIVE if number < 0 else NIL


@cache
def times(a: Signs, b: Signs) -> Signs:
    return frozenset([x * y for x in a for y in b])


@cache
def plus(a: Signs, b: Signs) -> Signs:
    return ANY if -1 in times(a, b) else frozenset([x or y for x in a for y in b])


@cache
def raised(a: Signs, power: int) -> Signs:
    """The signs of a whole power, where it has a value."""
    return frozenset([x ** (2 - power % 2) if power else 1 for x in a if x or power >= 0])


class Comparison(NamedTuple):
    """Both sides have values, and left minus right has one of `signs`, at every outcome.

    Matrices are only said to be equal.
    """

    left: Expr
    signs: Signs
    right: Expr = ZERO

    @property
    def sides(self) -> tuple[Expr, Expr]:
        return self.left, self.right

    @property
    def gap(self) -> Expr:
        return self.left if self.right == ZERO else self.left - self.right

    def map(self, change: Callable[[Expr], Expr]) -> Comparison:
        return Comparison(change(self.left), self.signs, change(self.right))

    def at(self, values: Mapping[Any, Expr]) -> Comparison:
        return self.map(lambda side: substitute(side, values))


class Fact(NamedTuple):
    """A comparison, for all values of `variables` in their ranges that meet the `guards`.

    A variable comes after those on which its range depends.
    """

    comparison: Comparison
    variables: tuple[Variable, ...] = ()
    guards: tuple[Comparison, ...] = ()

    @property
    def terms(self) -> Iterable[Expr]:
        sides = (side for each in (*self.guards, self.comparison) for side in each.sides)
        return (*self.variables, *sides)

    def at(self, members: Iterable[Expr]) -> tuple[list[Comparison], Comparison]:
        """What these values of the variables must meet, and what then holds of them."""
        from_ranges: list[Comparison] = []
        values: dict[Variable, Expr] = {}
        for variable, member in zip(self.variables, members, strict=True):
            span = variable.range.map(lambda end: substitute(end, values))
            from_ranges += membership(member, span)
            values[variable] = member
        guards = [guard.at(values) for guard in self.guards]
        return from_ranges + guards, self.comparison.at(values)


def bounds(member: Expr, span: Range) -> list[Comparison]:
    """The comparisons that hold of every member of a range."""
    found = [Comparison(member, NONZERO, skipped) for skipped in span.excluding]
    ends = zip(span[:2], (POSITIVE, NEGATIVE), span.interval or (True, True), strict=True)
    found += [Comparison(member, s | NIL if has else s, end) for end, s, has in ends if end]
    return found


def membership(member: Expr, span: Range) -> list[Comparison]:
    """What it takes for a term to be in a range."""
    if isinstance(member, Variable) and member.range == span:
        return []
    if member.shape != span.shape:
        raise MisfitError("a term has not the shape of the members of a range")
    if span.within is not None:
        return [Comparison(Operation("in", member, span.within), POSITIVE), *bounds(member, span)]
    if span.lower and not span.interval:
        return [Comparison(Operation("floor", member), NIL, member), *bounds(member, span)]
    return [Comparison(member, ANY), *bounds(member, span)]
