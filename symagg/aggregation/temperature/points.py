"""The points at which a curve could be lowest: its two ends, and its stationary points."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import sympy
from flint import arb, fmpq, fmpq_poly, fmpz_poly

from symagg.aggregation.temperature.algebraic import AlgebraicRoot
from symagg.aggregation.temperature.curve import RiskCurve
from symagg.aggregation.temperature.roots import FIRST_BITS, Root, unit_roots
from symagg.aggregation.temperature.values import value_at
from symagg.exact.constants import CertifiedConstant, PositiveConstant
from symagg.exact.expsum import ball_sign
from symagg.exact.numbers import to_sympy
from symagg.exact.precision import precision


@dataclass(frozen=True, eq=False)
class Point:
    """A point on a curve. `exact` is its value, where that is known to be rational."""

    curve: RiskCurve

    @property
    def exact(self) -> fmpq | None:
        return None

    @property
    def complexity(self) -> tuple[int, int] | None:
        """Bounds on the degree of the value and on its height in bits, if it is algebraic."""
        return None if self.exact is None else (1, self.exact.height_bits())

    def rate(self, bits: int) -> arb:
        raise NotImplementedError

    def value(self, bits: int) -> arb:
        with precision(bits := max(bits, FIRST_BITS)):
            if bits not in self._values:
                self._values[bits] = value_at(self.curve.terms, self.rate(bits))
            return self._values[bits]

    @cached_property
    def _values(self) -> dict[int, arb]:
        return {}

    def temperature(self, label: str) -> sympy.Expr:
        return PositiveConstant("T", label, self.curve.digest, self._temperature_ball)

    def risk(self) -> sympy.Expr:
        """The value, with the curve's limit put back."""
        if self.exact is not None:
            return to_sympy(self.curve.limit + self.exact)
        return CertifiedConstant("R", "best", self.curve.digest, self._risk_ball)

    def _temperature_ball(self, bits: int) -> arb:
        return self.curve.unit / self.rate(bits)

    def _risk_ball(self, bits: int) -> arb:
        return self.curve.limit + self.value(bits)


@dataclass(frozen=True, eq=False)
class EndPoint(Point):
    """The limit as T goes to 0 (the cold end), or to infinity."""

    cold: bool

    @property
    def exact(self) -> fmpq:
        return fmpq(0) if self.cold else self.curve.start

    def rate(self, bits: int) -> arb:
        return arb.pos_inf() if self.cold else arb(0)

    def value(self, bits: int) -> arb:
        with precision(bits):
            return arb(self.exact)

    def temperature(self, label: str) -> sympy.Expr:
        return sympy.S.Zero if self.cold else sympy.oo


@dataclass(frozen=True, eq=False)
class Inside(Point):
    """A rational rate, which stands for a cell that the search left open."""

    at: fmpq

    def rate(self, bits: int) -> arb:
        return arb(self.at)

    def temperature(self, label: str) -> sympy.Expr:
        return to_sympy(self.curve.unit / self.at)


@dataclass(frozen=True, eq=False)
class LocalMinimum(Point):
    """The only stationary point between the bounds of its root."""

    root: Root

    def rate(self, bits: int) -> arb:
        return self.root.enclose(bits)

    @cached_property
    def exact(self) -> fmpq | None:
        """Where the mixtures move on a line, the value on passing that line's best point.

        The curve is stationary on passing it. So if that happens between the bounds, it is here.
        """
        term, *others = self.curve.terms
        if others or (best := term.levels.best_on_line) is None:
            return None
        bounds = self.root.low, self.root.high
        with precision(2 * (self.root.guard + max(bound.height_bits() for bound in bounds))):
            pairs = list(zip(best.overshoot, (0, *term.gaps), strict=True))
            low, high = (sum(c * arb(-gap * bound).exp() for c, gap in pairs) for bound in bounds)
        return term.factor * best.value if ball_sign(low) * ball_sign(high) < 0 else None


@dataclass(frozen=True, eq=False)
class Algebraic(Point):
    """A stationary point at which x = exp(−b) is a root of an irreducible polynomial."""

    fraction: tuple[fmpq_poly, fmpq_poly]
    polynomial: fmpz_poly
    position: int = 0
    root: Root | None = None

    def rate(self, bits: int) -> arb:
        if self.root is None:
            return arb(fmpq(-self.polynomial[1], self.polynomial[0]) - 1).log1p()
        return -self.root.enclose(bits).log()

    @cached_property
    def x(self) -> sympy.Expr:
        c, b, *higher = map(int, self.polynomial.coeffs())
        if self.root is None:
            return sympy.Rational(-c, b)
        if len(higher) > 1:
            return AlgebraicRoot(self.polynomial, self.position, self.root)
        # The leading coefficient is positive, so the polynomial rises through its greater root.
        side = 1 if self.polynomial(self.root.high) > 0 else -1
        return (side * sympy.sqrt(b**2 - 4 * higher[0] * c) - b) / (2 * higher[0])

    @cached_property
    def exact(self) -> fmpq | None:
        top, bottom = (part % self.polynomial for part in self.fraction)
        ratio = top[bottom.degree()] / bottom.leading_coefficient()
        return ratio if top == ratio * bottom else None

    @property
    def complexity(self) -> tuple[int, int] | None:
        if self.exact is not None:
            return super().complexity
        top, bottom = self.fraction
        parts = top.numer() * bottom.denom(), bottom.numer() * top.denom()
        degree, power = self.polynomial.degree(), max(part.degree() for part in parts)
        return degree, power * _length(self.polynomial) // degree + 1 + max(map(_length, parts))

    def temperature(self, label: str) -> sympy.Expr:
        unit = to_sympy(self.curve.unit)
        return unit / sympy.log(1 / self.x) if self.root is None else -unit / sympy.log(self.x)

    def risk(self) -> sympy.Expr:
        if self.polynomial.degree() == 2:
            return to_sympy(self.curve.limit) + self.quotient(*self.fraction)
        return super().risk()

    def quotient(self, top: fmpq_poly, bottom: fmpq_poly) -> sympy.Expr:
        """top(x)/bottom(x) with no x in the denominator, for x of degree 1 or 2."""
        modulus = fmpq_poly(self.polynomial)
        reduced = top * (bottom % modulus).xgcd(modulus)[1] % modulus
        return to_sympy(reduced[0]) + to_sympy(reduced[1]) * self.x


def _length(polynomial: fmpz_poly) -> int:
    """The bits of the sum of the coefficients' sizes."""
    return sum(map(abs, polynomial.coeffs())).bit_length()


def stationary_points(curve: RiskCurve, top: fmpq_poly, bottom: fmpq_poly) -> Iterator[Algebraic]:
    """Every stationary point of top/bottom between 0 and 1, whatever its multiplicity."""
    slope = top.derivative() * bottom - top * bottom.derivative()
    for factor, _ in (slope // slope.gcd(bottom)).numer().factor()[1]:
        if factor.degree() > 1:
            for position, root in enumerate(unit_roots(factor)):
                yield Algebraic(curve, (top, bottom), factor, position, root)
        elif 0 < fmpq(-factor[0], factor[1]) < 1:
            yield Algebraic(curve, (top, bottom), factor)
