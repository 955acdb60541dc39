"""The rules for integrals and series: an antiderivative, and a change of variable."""

from dataclasses import dataclass

from symagg.kernel import limits
from symagg.kernel.calculus import Derivatives
from symagg.kernel.evaluation import rational_value
from symagg.kernel.integrals import rebuilt, runs_forward, same_point
from symagg.kernel.operators import is_whole
from symagg.kernel.powers import has_power
from symagg.kernel.propositions import NEGATIVE, NIL, POSITIVE, Comparison
from symagg.kernel.rules import Goal, Rule, applied, require
from symagg.kernel.scope import Scope
from symagg.kernel.terms import Binder, Expr, Range, fresh, infinite, walk


def _between(whole: Expr) -> Binder:
    require(whole.head == "integral" and whole.parts[2:], "it is no integral between two points")
    assert isinstance(whole, Binder)
    return rebuilt(whole)


def has_value(scope: Scope, term: Expr) -> bool:
    """A normal form alone does not show it, since 0^-n has one."""
    powers = (part.parts for part in walk(term) if part.head == "pow")
    forms = (map(scope.form, parts) for parts in powers if rational_value(parts[1]) is None)
    scope.form(term)
    return all(has_power(scope, *each) for each in forms)


def _slope(scope: Scope, path: Binder) -> Expr:
    slope = Derivatives().of(path.body, path.variable)
    require(has_value(scope, path.body + slope), "a power may have no value")
    return slope


def at_ends(scope: Scope, path: Binder) -> list[Expr]:
    """What the body of an integral tends to at each end. It is continuous where it has a value."""
    found = []
    for end, inward in zip(path.parts[2:], "+-", strict=True):
        value = None if infinite(end) else path.at(end)
        if value is None or not scope.attempt(has_value, scope, value):
            forward = runs_forward(scope, path)
            known = forward or runs_forward(scope, rebuilt(path, *path.parts[:1:-1]))
            require(known, "it is not known from which side an end is reached")
            side = inward if forward else "+-".replace(inward, "")
            x = fresh(Range(), path.variables)
            value = limits.taken(scope, Binder("limit" + side, x, path.at(x), end))
        found.append(value)
    return found


@dataclass(frozen=True)
class Antiderivative(Rule):
    """The integral of a derivative. `primitive` is an integral whose body is the antiderivative.

    Side conditions: that and its derivative have values throughout, and its ends are finite.
    """

    primitive: Expr

    def equation(self, scope: Scope) -> Comparison:
        path = _between(self.primitive)
        slope = _slope(scope, path)
        start, end = at_ends(scope, path)
        return Comparison(path.of(slope), NIL, end - start)

    def subgoals(self, goal: Goal) -> list[Goal]:
        goal.admit(self.primitive)
        return applied(goal, (), goal.scope.remembered(self, self.equation, goal.scope))


@dataclass(frozen=True)
class Substitute(Rule):
    """A change of variable. The body of `path` gives the old variable by the new.

    Side conditions: the integral or series is written in the claim, so that it converges; the path
    joins its ends; and its slope has one sign, or for a series is 1.
    """

    whole: Expr
    path: Expr

    def equation(self, goal: Goal) -> Comparison:
        scope, whole, path = goal.scope, self.whole, self.path
        require(whole in walk(goal.statement.claim.gap), "it is not known to converge")
        require(isinstance(path, Binder) and path.head == whole.head, "the path is of another kind")
        assert isinstance(whole, Binder) and isinstance(path, Binder)
        if whole.head == "sum":
            old, new = whole.variable.range, path.variable.range
            require(not (old.is_finite or new.is_finite), "it is no series")
            assert old.lower and new.lower
            shift = Comparison(path.body, NIL, path.variable - new.lower + old.lower)
            require(scope.meets(shift) and is_whole(path.body), "the path is no shift")
            return Comparison(whole, NIL, path.of(whole.at(path.body)))
        whole, path = _between(whole), _between(path)
        slope = _slope(scope, path)
        steady = (scope.meets(Comparison(slope, signs)) for signs in (POSITIVE, NEGATIVE))
        require(any(steady), "the path may turn")
        ends = zip(at_ends(scope, path), whole.parts[2:], strict=True)
        require(all(same_point(scope, *pair) for pair in ends), "the path has other ends")
        return Comparison(whole, NIL, path.of(whole.at(path.body) * slope))

    def subgoals(self, goal: Goal) -> list[Goal]:
        goal.admit(self.whole, self.path)
        return applied(goal, (), self.equation(goal))
