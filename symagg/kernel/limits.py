"""Limits, by leading terms.

With the variable written through u, which tends to infinity, each part of a term is
(c + o(1)) * exp(r) * u^k * log(u)^m, where r is 0 or outgrows log(u). That stays true when c is
zero, so only a division or a logarithm needs to know more.
L'Hôpital's rule takes the quotients whose leading terms cancel.
"""

from functools import reduce
from typing import NamedTuple

from symagg.errors import UndecidedError
from symagg.kernel.calculus import Derivatives
from symagg.kernel.domains import closure, conditions, mentions, positive_base, without_idle
from symagg.kernel.evaluation import rational_value
from symagg.kernel.operators import HALF, OPERATORS, exp, log
from symagg.kernel.propositions import ANY, NEGATIVE, NIL, NONZERO, POSITIVE, Comparison, Fact
from symagg.kernel.scope import Premise, Scope
from symagg.kernel.statement import LIMITS
from symagg.kernel.sums import as_sum
from symagg.kernel.terms import (
    INFINITY,
    ONE,
    OVER_OUTCOMES,
    ZERO,
    Binder,
    Expr,
    Operation,
    Range,
    Variable,
    infinite,
    walk,
)

MAX_HOPITAL = 4
MAX_GROWING = 5  # Terms of one exponent that do not stay finite.
U = Variable(-1, Range())
_BEYOND = "the limit is beyond the method of leading terms"


class Leading(NamedTuple):
    coefficient: Expr
    scale: tuple[Expr, ...] = (ZERO, ZERO, ZERO)  # r, k and m.


_CONSTANT, _LOGARITHM = Leading(ONE), Leading(ONE, (ZERO, ZERO, ONE))


def taken(scope: Scope, term: Expr) -> Expr:
    """The term with its limits worked out. Side condition: all its sides give one value."""
    if isinstance(term, Variable) or not term.parts:
        return term
    if not isinstance(term, Binder):
        return term.with_parts(*(taken(scope, part) for part in term.parts))
    if term.head not in LIMITS:
        return term.of(taken(scope, term.body))
    point = taken(scope, term.parts[2])
    if direction := infinite(point):
        paths = [U * direction]
    else:
        paths = [point + ONE * side / U for side in LIMITS[term.head]]
    first, *others = (_Expansion(scope).limit(term.at(path)) for path in paths)
    for other in others:
        if first != other and (infinite(first) or infinite(other) or scope.form(first - other)):
            raise UndecidedError("the limits from above and from below differ")
    return first


class _Expansion:
    """Leading terms in u. Its scope gathers what holds once u is large enough."""

    def __init__(self, scope: Scope) -> None:
        self.scope = scope.extended(Premise(Fact(Comparison(U, POSITIVE, ONE)), 0))

    def limit(self, body: Expr) -> Expr:
        return self._value(self._of_whole(self._defined(body)))

    def _defined(self, body: Expr) -> Expr:
        """Side condition: the body has a value for all large u."""
        for fact, _ in conditions(body):
            fact = positive_base(fact) if fact.comparison.signs == ANY else fact
            needed = fact.comparison
            if not mentions(fact, U) or fact.guards:
                continue
            if not self.scope.attempt(self.scope.meets, needed):
                averages = (part for part in walk(body) if part.head in OVER_OUTCOMES)
                if needed.gap.random and any(U in part.variables for part in averages):
                    raise UndecidedError("how large is large enough differs between outcomes")
                leading = self._of_whole(needed.gap).coefficient
                if not self.scope.meets(Comparison(leading, needed.signs - NIL)):
                    raise UndecidedError("the limit is of something that may have no value")
                strict = fact._replace(comparison=needed._replace(signs=needed.signs - NIL))
                eventual = Premise(closure(without_idle(strict), U), self.scope.shared.used)
                self.scope = self.scope.extended(eventual)
        self.scope.form(body)
        return body

    def _of_whole(self, body: Expr) -> Leading:
        found = self.scope.attempt(self._leading, body)
        if found and self.scope.form(found.coefficient):
            return found
        other = self.scope.attempt(lambda: self._leading(self.scope.canonical(body)))
        return other or self._leading(body)

    def _sign(self, term: Expr) -> int:
        for signs in (NIL, POSITIVE, NEGATIVE):
            if self.scope.meets(Comparison(term, signs)):
                return min(signs)
        raise UndecidedError("the limit depends on a sign that is not known")

    def _growth(self, a: Leading, b: Leading = _CONSTANT) -> int:
        """1, 0 or -1, as the scale of `a` is above, at or below that of `b`."""
        rate, *gaps = (x - y for x, y in zip(a.scale, b.scale, strict=True))
        if not self.scope.meets(Comparison(rate, NIL)):
            found = self._leading(self.scope.canonical(rate))
            if self._growth(found, _LOGARITHM) <= 0 or not (sign := self._sign(found.coefficient)):
                raise UndecidedError(_BEYOND)
            return sign
        return next((sign for gap in gaps if (sign := self._sign(gap))), 0)

    def _value(self, found: Leading) -> Expr:
        growth = self._growth(found)
        if growth <= 0:
            return ZERO if growth else found.coefficient
        if sign := self._sign(found.coefficient):
            return INFINITY if sign > 0 else -INFINITY
        raise UndecidedError("the leading terms of the limit cancel")

    def _finite(self, term: Expr) -> Expr:
        if infinite(value := self._value(self._leading(term))):
            raise UndecidedError(_BEYOND)
        return value

    def _leading(self, term: Expr) -> Leading:
        if U not in term.variables:
            return Leading(term)
        if term == U:
            return Leading(ONE, (ZERO, ONE, ZERO))
        if (whole := as_sum(term)) and U not in whole.variable.variables:
            return self._sum(whole)
        if not isinstance(term, Operation):
            raise UndecidedError("the limit is of something whose form is not given")
        if term.head == "add":
            parts = [self._leading(part) for part in term.parts if self.scope.form(part)]
            return reduce(self._plus, parts) if parts else Leading(ZERO)
        if term.head in ("mul", "neg"):
            start = Leading(ONE if term.head == "mul" else -ONE)
            return reduce(_times, map(self._leading, term.parts), start)
        return self._of_function(term.head, *term.parts)

    def _of_function(self, name: str, *parts: Expr) -> Leading:
        record = OPERATORS[name]
        if name == "div":
            return self._quotient(MAX_HOPITAL, *parts)
        if name in ("pow", "sqrt"):
            base, exponent = (*parts, HALF)[:2]
            if U in exponent.variables:
                return self._exponential(self._defined(exponent * log(base)))
            return self._raised(self._of_whole(base), exponent)
        if name in ("exp", "log"):
            return (self._exponential if name == "exp" else self._logarithm)(*parts)
        if record.means and name not in ("Var", "Cov") and not list(record.usual(*parts)):
            return self._leading(self._defined(record.means(*parts)))
        if record.ends and (side := infinite(self._value(self._leading(parts[0])))):
            return Leading(record.ends * side)
        if name in ("sin", "cos") and self.scope.attempt(self._finite, *parts) is None:
            return Leading(ZERO, _LOGARITHM.scale)  # It is bounded.
        if record.continuous:
            return Leading(Operation(name, *map(self._finite, parts)))
        raise UndecidedError(f"there is no rule for a limit of {name}")

    def _plus(self, a: Leading, b: Leading) -> Leading:
        order = self._growth(a, b)
        return b if order < 0 else a if order else Leading(a.coefficient + b.coefficient, a.scale)

    def _sum(self, term: Binder) -> Leading:
        found = self._leading(term.body)
        scale = tuple(map(self.scope.canonical, found.scale))
        if any(term.variable in part.variables for part in scale):
            raise UndecidedError("the limit depends on which term of a sum is the largest")
        return Leading(term.of(found.coefficient), scale)

    def _quotient(self, rounds: int, top: Expr, bottom: Expr) -> Leading:
        above, below = self._leading(top), self._leading(bottom)
        exact = self.scope.form(above.coefficient) and self.scope.form(below.coefficient)
        if not exact and rounds and self._vanishes(above) and self._vanishes(below):
            slope = self._defined(Derivatives().of(top, U) / Derivatives().of(bottom, U))
            slope = self.scope.canonical(slope)
            quotient = slope.head == "div"
            found = self._quotient(rounds - 1, *slope.parts) if quotient else self._leading(slope)
            if not infinite(value := self._value(found)):
                return Leading(value)
        return _times(above, self._raised(below, -ONE))

    def _vanishes(self, found: Leading) -> bool:
        growth = self._growth(found)
        return growth < 0 or (growth == 0 and not self.scope.form(found.coefficient))

    def _raised(self, base: Leading, exponent: Expr) -> Leading:
        """Side conditions: a negative power needs c != 0, and any but a whole one c > 0."""
        power = rational_value(exponent)
        needed = POSITIVE if power is None or power.q != 1 else NONZERO if power < 0 else ANY
        if not self.scope.meets(Comparison(base.coefficient, needed)):
            raise UndecidedError("the leading terms of the limit may cancel")
        return Leading(base.coefficient**exponent, tuple(part * exponent for part in base.scale))

    def _exponential(self, exponent: Expr) -> Leading:
        """The terms of the exponent that grow are taken into the scale, the largest first."""
        rate, power = _CONSTANT.scale[:2]
        for _ in range(MAX_GROWING):
            found = self._of_whole(exponent)
            if self._growth(found) <= 0:
                return Leading(exp(self._value(found)), (rate, power, ZERO))
            c, (r, k, m) = found.coefficient, map(self.scope.canonical, found.scale)
            if (order := self._growth(found, _LOGARITHM)) < 0:
                break
            term = c * exp(r) * U**k * log(U) ** m if order else c * log(U)
            rate, power = (rate + term, power) if order else (rate, power + c)
            exponent = self.scope.canonical(exponent - term)
        raise UndecidedError(_BEYOND)

    def _logarithm(self, argument: Expr) -> Leading:
        found = self._of_whole(argument)
        if not self._growth(found) and not self.scope.form(found.coefficient - 1):
            near = self.scope.canonical(argument - 1)  # log(1 + h) is h (1 + o(1)).
            if leading := self.scope.attempt(self._leading, near):
                return leading
        rate, power, logs = found.scale
        if self._sign(found.coefficient) > 0:
            if not self.scope.meets(Comparison(rate, NIL)):
                self._growth(found)  # It refuses a rate that may not outgrow log(u).
                return self._leading(self.scope.canonical(rate))
            if self._sign(power):
                return Leading(power, (ZERO, ZERO, ONE))
            if not self._sign(logs):
                return Leading(log(found.coefficient))
        raise UndecidedError(_BEYOND)


def _times(a: Leading, b: Leading) -> Leading:
    scale = tuple(x + y for x, y in zip(a.scale, b.scale, strict=True))
    return Leading(a.coefficient * b.coefficient, scale)
