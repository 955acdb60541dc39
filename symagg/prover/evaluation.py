"""The value of a term at given numbers, straight from the definitions of its operations.

Counterexamples rest on this module, which shares nothing with the normal form. A value is a
rational, or an Arb ball with the closed term that it encloses.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from typing import Any, Protocol

from flint import arb, fmpq, fmpz

from symagg.errors import UndecidedError
from symagg.exact.expsum import ball_sign, precisions
from symagg.exact.precision import precision
from symagg.prover.budget import Budget, UndefinedError, check_bits
from symagg.terms import (
    Add,
    Apply,
    Big,
    Call,
    Constant,
    Div,
    Moment,
    Mul,
    Neg,
    Number,
    Pow,
    Symbol,
    Term,
    children,
    free_names,
)

MAX_CLOSED_WORK = 100_000
MAX_VALUE_BITS = 2**16
MAX_SIGN_BITS = 2**13
MAX_ARGUMENT_BITS = 4_096  # The size of a number that a transcendental function is given.


@dataclass(frozen=True)
class Real:
    ball: arb
    term: Term


Value = Any  # An fmpq or a Real.
Scope = Mapping[str, fmpq]
Outcome = Mapping[object, int]


class OutcomeNeeded(Exception):
    """A random symbol was read before its source of chance was given an outcome."""

    def __init__(self, source: object) -> None:
        self.source = source


class World(Protocol):
    """The values of the unknowns. Each source of chance has equally likely outcomes."""

    outcomes: int

    def read(self, name: str, indices: tuple, arguments: tuple, outcome: Outcome) -> fmpq: ...


def written(value: Value) -> Term:
    return (
        value.term
        if isinstance(value, Real)
        else Number(Fraction(int(value.numerator), int(value.denominator)))
    )


def _ball(value: Value) -> arb:
    return value.ball if isinstance(value, Real) else arb(value)


def sign(value: Value) -> int:
    if not isinstance(value, Real):
        return (value > 0) - (value < 0)
    if found := ball_sign(value.ball):
        return found
    raise UndecidedError("a number could not be told from zero")


def _combine(operation: Callable[[Any, Any], Any], a: Value, b: Value) -> Value:
    if isinstance(a, Real) or isinstance(b, Real):
        return Real(operation(_ball(a), _ball(b)), operation(written(a), written(b)))
    check_bits(a.height_bits() + b.height_bits(), MAX_VALUE_BITS)
    return operation(a, b)


def add(a: Value, b: Value) -> Value:
    return b if a == 0 else a if b == 0 else _combine(operator.add, a, b)


def subtract(a: Value, b: Value) -> Value:
    if isinstance(a, Real) and isinstance(b, Real) and a.term == b.term:
        return fmpq(0)
    return a if b == 0 else _combine(operator.sub, a, b)


def _negate(a: Value) -> Value:
    return Real(-a.ball, -a.term) if isinstance(a, Real) else -a


def _multiply(a: Value, b: Value) -> Value:
    if a == 0 or b == 0:
        return fmpq(0)
    return b if a == 1 else a if b == 1 else _combine(operator.mul, a, b)


def _divide(a: Value, b: Value) -> Value:
    if not sign(b):
        raise UndefinedError("it divides by zero")
    return a if a == 0 or b == 1 else _combine(operator.truediv, a, b)


def _power(base: Value, exponent: Value) -> Value:
    if isinstance(exponent, Real) or exponent.q != 1:
        return _fractional_power(base, exponent)
    if exponent < 0:
        return _divide(fmpq(1), _power(base, -exponent))
    if isinstance(base, Real):
        _moderate(exponent)
        ball = base.ball * base.ball if exponent == 2 else base.ball**exponent.p
        return Real(ball, base.term ** written(exponent))
    check_bits((base.height_bits() - 1) * int(exponent.p), MAX_VALUE_BITS)
    return (
        base ** int(exponent.p)
        if base.height_bits() > 1 or exponent < 3
        else base ** (2 - int(exponent.p % 2))
    )


def _fractional_power(base: Value, exponent: Value) -> Value:
    if sign(base) < 0 or (base == 0 and sign(exponent) < 0):
        raise UndefinedError("it takes a root of a negative number")
    if base in (0, 1):
        return base
    if not isinstance(base, Real) and not isinstance(exponent, Real) and exponent.q < 64:
        degree = int(exponent.q)
        root = fmpq(base.p.root(degree), base.q.root(degree))
        if root**degree == base:
            return _power(root, fmpq(exponent.p))
    term = (
        Call("sqrt", (written(base),))
        if exponent == fmpq(1, 2)
        else Pow(written(base), written(exponent))
    )
    return Real(_ball(base) ** _moderate(exponent), term)


def _moderate(value: Value) -> arb:
    ball = _ball(value)
    if not abs(ball) < fmpz(2) ** MAX_ARGUMENT_BITS:
        raise UndecidedError("it holds a number too large to enclose")
    return ball


_AT_ZERO = {"exp": 1, "cosh": 1, "cos": 1, "sinh": 0, "tanh": 0, "sin": 0, "tan": 0}


def _transcendental(name: str, x: Value) -> Value:
    if name in ("log", "gamma") and sign(x) <= 0:
        raise UndefinedError(f"it takes {name} of a number that is not positive")
    if name == "log" and x == 1:
        return fmpq(0)
    if x == 0:
        return fmpq(_AT_ZERO[name])
    if name == "gamma" and not isinstance(x, Real) and x.q == 1:
        check_bits(int(x.p) * x.height_bits(), MAX_VALUE_BITS)
        return fmpq(fmpz.fac_ui(int(x.p) - 1))
    ball = _ball(x) if name == "log" else _moderate(x)
    if not (ball := getattr(ball, name)()).is_finite():
        raise UndecidedError(f"a value of {name} could not be enclosed")
    return Real(ball, Call(name, (written(x),)))


def _floor(x: Value) -> fmpq:
    floor = x.ball.floor().unique_fmpz() if isinstance(x, Real) else x.floor()
    if floor is None:
        raise UndecidedError("a number could not be told from an integer")
    return fmpq(floor)


def _binomial(n: Value, k: Value) -> Value:
    if isinstance(k, Real) or k.q != 1 or k < 0:
        raise UndecidedError("a binomial coefficient needs a whole lower number")
    check_bits(int(k.p) * 64)
    ratios = (_divide(subtract(n, fmpq(j)), fmpq(j + 1)) for j in range(int(k.p)))
    return reduce(_multiply, ratios, fmpq(1))


_FOLDS: dict[str, Callable[[Value, Value], Value]] = {
    "sum": add,
    "prod": _multiply,
    "min": lambda a, b: a if sign(subtract(a, b)) <= 0 else b,
    "max": lambda a, b: a if sign(subtract(a, b)) >= 0 else b,
}
_ARITHMETIC: dict[type, Callable[..., Value]] = {
    Add: lambda *parts: reduce(add, parts),
    Mul: lambda *parts: reduce(_multiply, parts),
    Neg: _negate,
    Div: _divide,
}
_EXACT: dict[str, Callable[..., Value]] = {
    "sqrt": lambda x: _power(x, fmpq(1, 2)),
    "abs": lambda x: x if sign(x) >= 0 else _negate(x),
    "sign": lambda x: fmpq(sign(x)),
    "floor": _floor,
    "ceiling": lambda x: -_floor(_negate(x)),
    "factorial": lambda x: _transcendental("gamma", add(x, fmpq(1))),
    "binomial": _binomial,
    "delta": lambda a, b: fmpq(not sign(subtract(a, b))),
    "min": lambda *values: reduce(_FOLDS["min"], values),
    "max": lambda *values: reduce(_FOLDS["max"], values),
}


class Evaluator:
    """Evaluates terms in one world, at FLINT's working precision."""

    def __init__(self, world: World | None, budget: Budget) -> None:
        self.world, self.budget = world, budget

    def value(self, term: Term, scope: Scope, outcome: Outcome) -> Value:
        self.budget.spend(1)
        # The commonest kinds come first, and without `match`, which is several times slower.
        if type(term) is Symbol:
            bound = not term.indices and term.name in scope
            return scope[term.name] if bound else self._unknown(term, term, scope, outcome)
        if type(term) is Apply:
            return self._unknown(term, term.function, scope, outcome)
        if type(term) is Number:
            return fmpq(term.value.numerator, term.value.denominator)
        if operation := _ARITHMETIC.get(type(term)):
            return operation(*[self.value(part, scope, outcome) for part in children(term)])
        match term:
            case Constant("e"):
                return Real(arb.const_e(), term)
            case Constant("pi"):
                return Real(arb.pi(), term)
            case Pow(Constant("e"), exponent):
                return _transcendental("exp", self.value(exponent, scope, outcome))
            case Big():
                return self._fold(term, scope, outcome)
            case Moment():
                return self._moment(term, scope)
            case Pow(base, exponent):
                return _power(
                    self.value(base, scope, outcome), self.value(exponent, scope, outcome)
                )
            case Call(name, arguments):
                parts = [self.value(part, scope, outcome) for part in arguments]
                return _EXACT[name](*parts) if name in _EXACT else _transcendental(name, *parts)
        raise UndecidedError("it does arithmetic on infinity or on a tuple")

    def chances(self, terms: tuple[Term, ...], scope: Scope) -> list[tuple[fmpq, list[Value]]]:
        """The joint distribution of the terms, as pairs of a probability and their values."""
        found = []
        pending: list[tuple[fmpq, Outcome]] = [(fmpq(1), {})]
        while pending:
            chance, outcome = pending.pop()
            try:
                found.append((chance, [self.value(term, scope, outcome) for term in terms]))
            except OutcomeNeeded as needed:
                count = self._world().outcomes
                pending += [(chance / count, {**outcome, needed.source: k}) for k in range(count)]
        return found

    def _world(self) -> World:
        if self.world is None:
            raise UndecidedError("a symbol has no value")
        return self.world

    def _unknown(self, term: Term, head: Symbol, scope: Scope, outcome: Outcome) -> fmpq:
        parts = tuple([self.value(part, scope, outcome) for part in children(term)])
        if Real in map(type, parts):
            raise UndecidedError("an unknown function is needed at an irrational point")
        count = len(head.indices)
        return self._world().read(head.name, parts[:count], parts[count:], outcome)

    def _fold(self, big: Big, scope: Scope, outcome: Outcome) -> Value:
        lower, upper = (self.value(bound, scope, outcome) for bound in bounds(big))
        if any(isinstance(bound, Real) or bound.q != 1 for bound in (lower, upper)):
            raise UndefinedError("the bounds of a sum are not whole numbers")
        self.budget.spend(max(int(upper - lower), 0))
        skipped = [self.value(part, scope, outcome) for part in big.excluding]
        values = [
            self.value(big.body, {**scope, big.index: fmpq(k)}, outcome)
            for k in range(int(lower), int(upper) + 1)
            if k not in skipped
        ]
        if not values and big.operator in ("min", "max"):
            raise UndefinedError("it takes an extremum over nothing")
        return reduce(_FOLDS[big.operator], values) if values else fmpq(big.operator == "prod")

    def _moment(self, moment: Moment, scope: Scope) -> Value:
        table = self.chances(moment.arguments, scope)

        def mean(of: Callable[[list[Value]], Value]) -> Value:
            return reduce(add, (_multiply(chance, of(values)) for chance, values in table))

        first, last = mean(operator.itemgetter(0)), mean(operator.itemgetter(-1))
        if moment.name == "E":
            return first
        return mean(
            lambda values: _multiply(subtract(values[0], first), subtract(values[-1], last))
        )


def bounds(big: Big) -> tuple[Term, Term]:
    """The ends of a range. A named set I is counted from 1 to the symbol |I|."""
    if big.lower is None or big.upper is None:
        return Number(Fraction(1)), Symbol(f"|{big.over}|")
    return big.lower, big.upper


def closed_value(term: Term, bits: int = 64) -> Value:
    """The value of a term that has no symbols."""
    with precision(bits):
        return Evaluator(None, Budget(MAX_CLOSED_WORK)).value(term, {}, {})


def rational_value(term: Term) -> fmpq | None:
    """The value of a term that plain arithmetic shows to be a rational."""
    try:
        value = None if free_names(term) else closed_value(term)
    except UndecidedError:
        return None
    return None if isinstance(value, Real) else value


def closed_sign(term: Term) -> int | None:
    """The sign of a term that has no symbols, or None if precision does not show it."""
    for bits in precisions(64, MAX_SIGN_BITS):
        try:
            return sign(closed_value(term, bits))
        except UndecidedError:
            continue
    return None
