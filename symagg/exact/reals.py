"""Enclosures and signs of SymPy expressions that have no free symbols."""

from collections.abc import Callable
from functools import cache, reduce
from operator import mul
from typing import Any

import sympy
from flint import arb, fmpq, fmpz
from mpmath.libmp import from_man_exp

from symagg.errors import SymaggError, UndecidedError
from symagg.exact.expsum import ExpSum, ball_sign, precisions
from symagg.exact.precision import exclusive, precision
from symagg.exact.subclassing import PrintedPlainly

# Where no exact form shows that a value is not zero, the search for its sign stops here.
MAX_BLIND_BITS = 2**16
MAX_POWER = 1_000
_CANCELLED_BITS = 256

# SymPy sets mpmath's global precision here, even to find the sign of exp(1/3) − 1. Two threads that
# overlap would each restore the other's, and leave the caller's mpmath at two bits.
sympy.Function._eval_evalf = exclusive(sympy.Function._eval_evalf)

_FUNCTIONS = {
    sympy.exp: arb.exp,
    sympy.log: arb.log,
    sympy.Abs: abs,
    sympy.tanh: arb.tanh,
    sympy.sinh: arb.sinh,
    sympy.cosh: arb.cosh,
}


class Enclosed(sympy.AtomicExpr):
    """A real number known by its enclosures, which evaluates to any precision.

    A subclass defines `enclose`, and `_hashable_content` for equality.
    """

    is_number = True
    is_real = True
    is_commutative = True

    def enclose(self, bits: int) -> arb:
        """A ball that holds the number, and shrinks to it as `bits` grows."""
        raise NotImplementedError

    @precision(64)
    def _eval_evalf(self, prec: int) -> sympy.Float:
        for bits in precisions(prec + 10):
            ball = self.enclose(bits)
            if ball.rel_accuracy_bits() > prec + 2:
                mantissa, exponent = map(int, ball.mid().man_exp())
                return sympy.Float._new(from_man_exp(mantissa, exponent, prec, "n"), prec)
        raise UndecidedError("the number could not be told from zero")


def enclose(value: sympy.Expr, bits: int) -> arb:
    """A ball that holds the value, computed at this precision. It may be infinite."""
    seen: dict[sympy.Expr, arb] = {}

    def ball(node: sympy.Expr) -> arb:
        if node.is_Rational:
            return arb(node.p) / node.q
        if node not in seen:
            seen[node] = _apply(node, [ball(argument) for argument in _operands(node)], bits)
        return seen[node]

    with precision(bits):
        return ball(value)


def enclose_closely(value: sympy.Expr) -> Callable[[int], arb]:
    """Enclosures by precision, from the collected form once the value is seen to cancel."""
    collected = cache(lambda: as_fraction(value))

    def enclosure(bits: int) -> arb:
        ball = enclose(value, bits)
        if bits > _CANCELLED_BITS and not ball_sign(ball) and (fraction := collected()):
            with precision(bits):
                return fraction[0].enclose(bits) / fraction[1].enclose(bits)
        return ball

    return enclosure


def _operands(node: sympy.Expr) -> tuple[sympy.Expr, ...]:
    return node.args if node.is_Add or node.is_Mul or node.is_Pow or node.func in _FUNCTIONS else ()


def _apply(node: sympy.Expr, balls: list[arb], bits: int) -> arb:
    if node.is_Add:
        return sum(balls, arb(0))
    if node.is_Mul:
        return reduce(mul, balls)
    if node.is_Pow:
        return _power(balls[0], node.exp.p) if node.exp.is_Integer else balls[0] ** balls[1]
    if node.func in _FUNCTIONS and len(balls) == 1:
        function: Any = _FUNCTIONS[node.func]
        return function(balls[0])
    if isinstance(node, Enclosed):
        return node.enclose(bits)
    if node is sympy.E:
        return arb.const_e()
    if node is sympy.pi:
        return arb.pi()
    if node.free_symbols:
        raise SymaggError(f"{min(map(str, node.free_symbols))} has no value; substitute one first")
    raise UndecidedError(f"{node.func.__name__} has no certified enclosure")


def _power(base: arb, exponent: int) -> arb:
    # Arb's general power is undefined on a ball that holds zero; a product is not.
    return base * base if exponent == 2 else base ** fmpz(exponent)


def sign(value: sympy.Expr) -> int:
    """-1, 0 or 1. Raises `UndecidedError` where neither cancellation nor precision decides."""
    if value.is_Rational:
        return (value.p > 0) - (value.p < 0)
    if found := ball_sign(enclose(value, 128)):
        return found
    if fraction := as_fraction(value):
        return fraction[0].sign() * fraction[1].sign()
    for bits in precisions(256, MAX_BLIND_BITS):
        if found := ball_sign(enclose(value, bits)):
            return found
    raise UndecidedError(f"the value cannot be told from zero with {MAX_BLIND_BITS:,} bits")


Fraction = tuple[ExpSum, ExpSum]
_ONE = ExpSum.constant(1)


def as_fraction(value: sympy.Expr) -> Fraction | None:
    """The value as a quotient of sums of exponentials, where it is one."""
    if value.is_Rational:
        return ExpSum.constant(fmpq(value.p, value.q)), _ONE
    base, power = value.as_base_exp()
    if base is sympy.E and power.is_Rational:
        return ExpSum([(fmpq(power.p, power.q), fmpq(1))]), _ONE
    if value.is_Pow and power.is_Integer and abs(power) <= MAX_POWER:
        inner = as_fraction(base)
        return inner and _raise(inner, int(power))
    if not (value.is_Add or value.is_Mul):
        return None
    parts = [part for part in map(as_fraction, value.args) if part]
    if len(parts) < len(value.args):
        return None
    return reduce(_add if value.is_Add else _multiply, parts)


def _add(a: Fraction, b: Fraction) -> Fraction:
    return (a[0] + b[0], a[1]) if a[1] == b[1] else (a[0] * b[1] + b[0] * a[1], a[1] * b[1])


def _multiply(a: Fraction, b: Fraction) -> Fraction:
    return a[0] * b[0], a[1] * b[1]


def _raise(base: Fraction, power: int) -> Fraction:
    if power < 0:
        if not base[0]:
            raise SymaggError("the value divides by zero")
        base = base[1], base[0]
    return reduce(_multiply, [base] * abs(power), (_ONE, _ONE))


class _LongPower(PrintedPlainly, sympy.exp):
    """exp(r·log b) for a long rational r, where SymPy would try to multiply b^r out."""

    @classmethod
    def eval(cls, argument: sympy.Expr) -> None:
        return None

    def as_base_exp(self) -> tuple[sympy.Expr, sympy.Expr]:
        return self, sympy.S.One

    def _eval_evalf(self, prec: int) -> sympy.Expr | None:
        return self.plain._eval_evalf(prec)

    def _eval_power(self, power: sympy.Expr) -> sympy.Expr:
        return exponential(self.args[0] * power)


_FUNCTIONS[_LongPower] = arb.exp


def exponential(argument: sympy.Expr) -> sympy.Expr:
    """`sympy.exp`, in time that does not grow with the size of a rational in the argument."""
    if argument.has(sympy.log):
        longest = max((max(abs(r.p), r.q) for r in _coefficients(argument)), default=0)
        if longest > MAX_POWER:
            return _LongPower(argument)
    return sympy.exp(argument)


def _coefficients(argument: sympy.Expr) -> list[sympy.Rational]:
    terms = sympy.Add.make_args(argument)
    return [term.as_coeff_Mul(rational=True)[0] for term in terms if term.has(sympy.log)]
