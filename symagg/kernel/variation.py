"""The rules that follow a term as one variable moves: by its slope, its curvature, or in steps.

Each takes a `curve`, which is an infimum whose body is the term and whose range is the variable's.
"""

from dataclasses import dataclass, replace

from symagg.kernel.calculus import Derivatives
from symagg.kernel.dimensions import SCALAR
from symagg.kernel.integration import has_value
from symagg.kernel.operators import OPERATORS
from symagg.kernel.propositions import (
    NEGATIVE,
    NIL,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    POSITIVE,
    Comparison,
    Fact,
    membership,
)
from symagg.kernel.rules import Goal, Rule, require
from symagg.kernel.terms import Binder, Expr, Operation, Range, Variable, walk

_ARITHMETIC = ("add", "mul", "neg", "div")
_OPEN = False, False


def _is_continuous(goal: Goal, part: Expr, u: Variable) -> bool:
    """Whether an operator is continuous in its operands wherever it has a value."""
    if isinstance(part, Binder):
        return part.head == "sum" and part.variable.range.is_finite
    if not isinstance(part, Operation) or part.shape != SCALAR:
        return part == u
    if part.head == "pow":
        base, exponent = part.parts
        return u not in exponent.variables or goal.scope.meets(Comparison(base, POSITIVE))
    record = OPERATORS[part.head]
    return part.head in _ARITHMETIC or bool(record.derivative and record.whole != "always")


def _opened(goal: Goal, curve: Expr, point: Expr) -> tuple[Binder, list[Goal]]:
    """Side conditions: the goal is that the body is at least 0 at a point of an interval, and on
    the whole interval the body has a value and is continuous."""
    goal.admit(curve, point)
    require(curve.head == "inf" and goal.claim.signs <= NONNEGATIVE, "it is no lower bound")
    assert isinstance(curve, Binder)
    u = curve.variable
    require(u.range.interval and not u.range.within, "the variable does not run over an interval")
    require(goal.claim.signs != NIL, "it is an equation")
    require(goal.is_about(curve.at(point)), "the goal is about something else")
    require(has_value(goal.scope, curve.body), "a power may have no value")
    varying = (part for part in walk(curve.body) if u in part.variables)
    require(all(_is_continuous(goal, part, u) for part in varying), "it may not be continuous")
    return curve, [replace(goal, claim=each) for each in membership(point, u.range)]


def _inside(goal: Goal, curve: Binder, span: Range, order: int, signs: frozenset[int]) -> Goal:
    """The goal that a derivative has these signs on an interval. Each must have a value there."""
    inner, u = goal.fixing(span)
    slope = curve.at(u)
    for k in range(order):
        slope = Derivatives().of(inner.scope.canonical(slope) if k else slope, u)
        require(has_value(inner.scope, slope), "a power may have no value")
    return inner.to(slope, signs)


@dataclass(frozen=True)
class Least(Rule):
    """A term that falls up to an `anchor`, and rises after it, is least there.

    With `strictly`, it falls and rises strictly, and so exceeds that value at any other point.
    Side condition: the anchor is in the interval.
    """

    curve: Expr
    point: Expr
    anchor: Expr
    strictly: bool = False

    def subgoals(self, goal: Goal) -> list[Goal]:
        goal.admit(self.anchor)
        curve, found = _opened(goal, self.curve, self.point)
        span, anchor = curve.variable.range, self.anchor
        found += (replace(goal, claim=each) for each in membership(anchor, span))
        found.append(goal.to(curve.at(anchor), NONNEGATIVE if self.strictly else goal.claim.signs))
        found += [goal.to(self.point - anchor, NONZERO)] * self.strictly
        before = span.lower, Range(span.lower, anchor, interval=_OPEN), NEGATIVE
        after = span.upper, Range(anchor, span.upper, interval=_OPEN), POSITIVE
        for end, piece, signs in (before, after):
            if end is None or goal.scope.form(end - anchor):
                found.append(
                    _inside(goal, curve, piece, 1, signs if self.strictly else signs | NIL)
                )
        return found


@dataclass(frozen=True)
class Concave(Rule):
    """A concave term is least at an end. Side condition: the interval has both of its ends."""

    curve: Expr
    point: Expr

    def subgoals(self, goal: Goal) -> list[Goal]:
        curve, found = _opened(goal, self.curve, self.point)
        span = curve.variable.range
        require(span.terms[1:] and all(span.interval), "the interval lacks an end")
        found += (goal.to(curve.at(end), goal.claim.signs) for end in span.terms)
        return [*found, _inside(goal, curve, span._replace(interval=_OPEN), 2, NONPOSITIVE)]


@dataclass(frozen=True)
class Induct(Rule):
    """The goal is the body at the last of a range of integers. It holds at the first, and at each
    later one if it holds at the one before. Side condition: the range is not empty."""

    curve: Expr

    def subgoals(self, goal: Goal) -> list[Goal]:
        curve, signs = self.curve, goal.claim.signs
        goal.admit(curve)
        require(curve.head == "inf" and curve.parts[0].range.ends, "it runs over no integers")  # type: ignore[attr-defined]
        assert isinstance(curve, Binder) and curve.variable.range.ends
        first, last = curve.variable.range.ends
        require(goal.is_about(curve.at(last)), "the goal is about something else")
        inner, k = goal.fixing(Range(first, last - 1))
        step = inner.assuming(Fact(Comparison(curve.at(k), signs))).to(curve.at(k + 1), signs)
        return [goal.to(last - first, NONNEGATIVE), goal.to(curve.at(first), signs), step]
