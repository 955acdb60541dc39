"""Exact arithmetic for the evaluator. A value is a rational, or a ball with its closed form."""

import operator
from collections.abc import Callable
from functools import reduce
from typing import Any, NamedTuple

from flint import arb, fmpq, fmpz

from symagg.errors import UndecidedError
from symagg.kernel.budget import UndefinedError, check_bits
from symagg.kernel.terms import Expr, Operation, Rational

MAX_VALUE_BITS = 2**16
MAX_ARGUMENT_BITS = 4_096  # The size of a number that a transcendental function is given.

Value = Any  # An fmpq, a Real or an Array.


class Array(tuple):
    """The rows of a matrix."""

    def each(self, change: Callable[[Value], Value]) -> Array:
        return Array(tuple(map(change, row)) for row in self)

    @property
    def entries(self) -> list[Value]:
        return [entry for row in self for entry in row]


class Real:
    """An Arb ball around the value of an operator at some values, or of a closed term."""

    __slots__ = ("ball", "origin")

    def __init__(self, ball: arb, name: str | Expr, *operands: Value) -> None:
        if not ball.is_finite():
            raise UndecidedError(f"a value of {name} could not be enclosed")
        self.ball, self.origin = ball, (name, *operands)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Real) and self.origin == other.origin


def written(value: Value) -> Expr:
    if isinstance(value, Real):
        name, *operands = value.origin
        return name if isinstance(name, Expr) else Operation(name, *map(written, operands))
    if isinstance(value, Array):
        return Operation("table", Rational(len(value[0])), *map(written, value.entries))
    return Rational(value)


def ball(value: Value) -> arb:
    return value.ball if isinstance(value, Real) else arb(value)


def sign(value: Value) -> int:
    """That of a matrix is 1 unless it is zero."""
    if type(value) is Array:
        exact = (entry != 0 for entry in value.entries if not isinstance(entry, Real))
        return int(any(exact) or any(map(sign, value.entries)))
    enclosed = isinstance(value, Real)
    number = value.ball if enclosed else value
    found = (number > 0) - (number < 0)
    if enclosed and not found:
        raise UndecidedError("a number could not be told from zero")
    return found


def is_integer(value: Value) -> bool:
    return not isinstance(value, Real) and value.q == 1


def _combine(name: str, operation: Any, a: Value, b: Value) -> Value:
    if isinstance(a, Real) or isinstance(b, Real):
        return Real(operation(ball(a), ball(b)), name, a, b)
    check_bits(a.height_bits() + b.height_bits(), MAX_VALUE_BITS)
    return operation(a, b)


def add(a: Value, b: Value) -> Value:
    if type(a) is Array is type(b):
        return Array(tuple(map(add, *rows)) for rows in zip(a, b, strict=True))
    return b if a == 0 else a if b == 0 else _combine("add", operator.add, a, b)


def negate(a: Value) -> Value:
    if type(a) is Array:
        return a.each(negate)
    return Real(-a.ball, "neg", a) if isinstance(a, Real) else -a


def subtract(a: Value, b: Value) -> Value:
    return fmpq(0) if a == b else add(a, negate(b))


def multiply(a: Value, b: Value) -> Value:
    if type(a) is Array:
        return a.each(lambda entry: multiply(entry, b))
    if type(b) is Array:
        return multiply(b, a)
    if a == 0 or b == 0:
        return fmpq(0)
    return b if a == 1 else a if b == 1 else _combine("mul", operator.mul, a, b)


def divide(a: Value, b: Value) -> Value:
    if not sign(b):
        raise UndefinedError("it divides by zero")
    if type(a) is Array:
        return a.each(lambda entry: divide(entry, b))
    return a if a == 0 or b == 1 else _combine("div", operator.truediv, a, b)


def least(a: Value, b: Value) -> Value:
    return a if sign(subtract(a, b)) <= 0 else b


def greatest(a: Value, b: Value) -> Value:
    return a if sign(subtract(a, b)) >= 0 else b


def power(base: Value, exponent: Value) -> Value:
    """0^0 is 1. A negative base takes whole exponents only: its odd roots are left undecided."""
    if not is_integer(exponent):
        return _fractional_power(base, exponent)
    if exponent < 0:
        return divide(fmpq(1), power(base, -exponent))
    if isinstance(base, Real):
        _moderate(exponent)
        raised = base.ball * base.ball if exponent == 2 else base.ball**exponent.p
        return Real(raised, "pow", base, exponent) if exponent else fmpq(1)
    check_bits((base.height_bits() - 1) * int(exponent.p), MAX_VALUE_BITS)
    small = base.height_bits() <= 1 and exponent > 2
    return base ** (2 - int(exponent.p % 2) if small else int(exponent.p))


def _fractional_power(base: Value, exponent: Value) -> Value:
    if sign(base) < 0 or (base == 0 and sign(exponent) < 0):
        raise UndefinedError("it takes a root of a negative number")
    if base in (0, 1):
        return base
    if not isinstance(base, Real) and not isinstance(exponent, Real) and exponent.q < 64:
        degree = int(exponent.q)
        root = fmpq(base.p.root(degree), base.q.root(degree))
        if root**degree == base:
            return power(root, fmpq(exponent.p))
    return Real(ball(base) ** _moderate(exponent), "pow", base, exponent)


def _moderate(value: Value) -> arb:
    if not abs(found := ball(value)) < fmpz(2) ** MAX_ARGUMENT_BITS:
        raise UndecidedError("it holds a number too large to enclose")
    return found


class ArbFunction(NamedTuple):
    """A function by the name of its method in Arb, which is `image` at the point `exact`."""

    name: str
    method: str
    exact: int
    image: int

    def __call__(self, x: Value) -> Value:
        if x == self.exact:
            return fmpq(self.image)
        operand = ball(x) if self.method == "log" else _moderate(x)
        return Real(getattr(operand, self.method)(), self.name, x)


def floor(x: Value) -> fmpq:
    found = x.ball.floor().unique_fmpz() if isinstance(x, Real) else x.floor()
    if found is None:
        raise UndecidedError("a number could not be told from an integer")
    return fmpq(found)


def gamma(x: Value) -> Value:
    if not is_integer(x):
        return Real(_moderate(x).gamma(), "gamma", x)
    if x <= 0:
        raise UndefinedError("it takes gamma at a pole")
    check_bits(int(x.p) * x.height_bits(), MAX_VALUE_BITS)
    return fmpq(fmpz.fac_ui(int(x.p) - 1))


def binomial(n: Value, k: Value) -> Value:
    if not is_integer(k) or k < 0:
        raise UndecidedError("a binomial coefficient needs a whole lower number")
    check_bits(int(k.p) * 64)
    ratios = (divide(subtract(n, fmpq(j)), fmpq(j + 1)) for j in range(int(k.p)))
    return reduce(multiply, ratios, fmpq(1))
