"""Correctly rounded decimals, with ties away from zero, and doubles, with ties to even."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING

from flint import arb, fmpq, fmpz

from symagg.errors import LimitError, SymaggError, UndecidedError
from symagg.exact.expsum import MAX_BITS, ball_sign, precisions
from symagg.exact.precision import precision

if TYPE_CHECKING:
    import sympy

MAX_SHOWN_DIGITS = 10_000
# A rounding boundary is written out as a rational only while its power of ten is below this.
_MAX_EXACT_POWER = 100_000
_DOUBLE_BITS = 80


@dataclass(frozen=True, slots=True)
class Rounded:
    """The decimal `mantissa × 10^exponent`. Every digit of the mantissa is shown."""

    mantissa: int
    exponent: int

    @property
    def value(self) -> fmpq:
        return self.mantissa * fmpq(10) ** self.exponent

    @property
    def positional(self) -> str:
        """The decimal with no power of ten, for a rounding to a number of places."""
        sign, digits = "-" * (self.mantissa < 0), str(fmpz(abs(self.mantissa)))
        if self.exponent >= 0:
            return sign + digits + "0" * self.exponent
        digits = digits.rjust(1 - self.exponent, "0")
        return f"{sign}{digits[: self.exponent]}.{digits[self.exponent :]}"

    def __str__(self) -> str:
        sign, digits = "-" * (self.mantissa < 0), str(fmpz(abs(self.mantissa)))
        leading = self.exponent + len(digits) - 1
        if self.exponent <= 0 and (leading >= -5 or not self.mantissa):
            return self.positional
        power = f"{'+' * (leading >= 0)}{fmpz(leading)}"
        return f"{sign}{digits[0]}{'.' * (len(digits) > 1)}{digits[1:]}e{power}"


def check_digits(digits: object) -> int:
    """A count of significant digits that a user asked for."""
    if isinstance(digits, bool) or not hasattr(digits, "__index__") or digits.__index__() < 1:
        raise SymaggError(f"digits must be a whole number from 1, not {digits!r}")
    if digits.__index__() > MAX_SHOWN_DIGITS:
        raise LimitError(f"{digits} digits is past the limit of {MAX_SHOWN_DIGITS:,}")
    return int(digits.__index__())


def rounded(value: sympy.Expr | fmpq, digits: int = 5, *, places: int | None = None) -> Rounded:
    """The value to `digits` significant digits, or to `places` after the point."""
    if isinstance(value, fmpq) or value.is_Rational:
        return _round_rational(fmpz(value.p), fmpz(value.q), digits, places)
    return round_real(*_as_real(value), digits, places=places)


def double(value: sympy.Expr | fmpq) -> float:
    """The nearest double, which is infinite past the largest."""
    if isinstance(value, fmpq) or value.is_Rational:
        try:
            return int(value.p) / int(value.q)
        except OverflowError:
            return math.inf if value.p > 0 else -math.inf
    return nearest_double(*_as_real(value))


def _as_real(value: sympy.Expr) -> tuple[Callable[[int], arb], Callable[[fmpq], int]]:
    from symagg.exact.numbers import to_sympy
    from symagg.exact.reals import enclose_closely, sign

    return enclose_closely(value), lambda boundary: sign(value - to_sympy(boundary))


def nearest_double(enclosure: Callable[[int], arb], compare: Callable[[fmpq], int]) -> float:
    """The double nearest to a real, which is given as for `round_real`."""
    for bits in precisions(_DOUBLE_BITS):
        if not (ball := enclosure(bits)).is_finite():
            continue
        with precision(bits):
            low, high = _double_of_point(ball.lower()), _double_of_point(ball.upper())
        if low == high:
            return high
        if bits == 2 * _DOUBLE_BITS and low <= 0 <= high and compare(fmpq(0)) == 0:
            return 0.0
        if bits > _DOUBLE_BITS and math.nextafter(low, high) == high:
            boundary = (_value_of(low) + _value_of(high)) / 2
            return (double(boundary), high, low)[compare(boundary)]
    raise UndecidedError(f"the nearest double is not settled with {MAX_BITS:,} bits")


def _double_of_point(point: arb) -> float:
    mantissa, exponent = point.man_exp()
    # Past the range of doubles the exponent changes nothing, and could be too large to write out.
    size = mantissa.bit_length()
    return double(mantissa * fmpq(2) ** max(-1100 - size, min(int(exponent), 1100)))


def _value_of(number: float) -> fmpq:
    """Infinity rounds as if it were the next power of two."""
    if math.isinf(number):
        return fmpq(2**1024 if number > 0 else -(2**1024))
    return fmpq(*number.as_integer_ratio())


def decimal_text(value: sympy.Expr | fmpq, digits: int = 5) -> str:
    return str(rounded(value, digits))


def _round_rational(p: fmpz, q: fmpz, digits: int, places: int | None) -> Rounded:
    def scaled(exponent: int) -> tuple[fmpz, fmpz]:
        power = fmpz(10) ** abs(exponent)
        return (abs(p), q * power) if exponent > 0 else (abs(p) * power, q)

    if places is not None:
        exponent = -places
    elif not p:
        return Rounded(0, 0)
    else:
        # Start below the leading digit's place, from the bit lengths, and climb to it.
        exponent = (p.bit_length() - q.bit_length()) * 30102999566 // 10**11 - digits - 1
        top, bottom = scaled(exponent)
        exponent += len(str(top // bottom)) - digits
    top, bottom = scaled(exponent)
    mantissa = int((2 * top + bottom) // (2 * bottom))
    return _carry(-mantissa if p < 0 else mantissa, exponent, digits, places)


def _carry(mantissa: int, exponent: int, digits: int, places: int | None) -> Rounded:
    if places is None and abs(mantissa) == 10**digits:
        return Rounded(mantissa // 10, exponent + 1)
    return Rounded(mantissa, exponent)


def round_real(
    enclosure: Callable[[int], arb],
    compare: Callable[[fmpq], int],
    digits: int = 5,
    *,
    places: int | None = None,
) -> Rounded:
    """Round the real that `enclosure(bits)` holds.

    `compare(r)` is the exact sign of the real minus r. It is asked only about zero, or a
    rounding boundary, that a tight enclosure still holds.
    """
    first = 4 * (digits if places is None else abs(places)) + 48
    for bits in precisions(first):
        ball = enclosure(bits)
        if not ball.is_finite():
            continue
        with precision(bits):
            if places is None and not ball_sign(ball):
                if ball.is_zero() or (bits == 2 * first and compare(fmpq(0)) == 0):
                    return Rounded(0, 0)
            elif result := _round_ball(ball, compare if bits > first else None, digits, places):
                return result
    raise UndecidedError(f"the digits are not settled with {MAX_BITS:,} bits")


def _round_ball(
    ball: arb, compare: Callable[[fmpq], int] | None, digits: int, places: int | None
) -> Rounded | None:
    size, side = abs(ball), ball_sign(ball)
    if places is not None:
        exponent = -places
    else:
        # From the lower end, so that a ball around a power of ten rounds up to it and carries.
        decade = (size.log() / arb.const_log10()).lower().floor().unique_fmpz()
        if decade is None:
            return None
        exponent = int(decade) + 1 - digits
    shifted = size * arb(10) ** fmpz(-exponent) + 0.5
    if not shifted.rad() < 0.01:
        return None
    mantissa = shifted.floor().unique_fmpz()
    if mantissa is None:
        mantissa = shifted.unique_fmpz()
        if mantissa is None or compare is None or abs(exponent) > _MAX_EXACT_POWER:
            return None
        boundary = side * (mantissa - fmpq(1, 2)) * fmpq(10) ** exponent
        mantissa -= int(side * compare(boundary) < 0)
    if places is None and mantissa > 10**digits:
        return None
    return _carry(side * int(mantissa), exponent, digits, places)


def stands_for(
    shown: Fraction,
    unit: Fraction,
    side: Callable[[Fraction], int],
    cut: bool = False,
    inner: Fraction | None = None,
) -> bool:
    """Whether a decimal, whose last place is worth `unit`, is a rounding of some value.

    `side` gives the sign of a number minus that value. A tie may go either way. A decimal that is
    `cut` short by dots may also be the value's first digits. `inner` is the unit towards zero,
    if that is another.
    """
    inwards, outwards = (inner or unit) / 2, unit if cut else unit / 2
    below, above = (inwards, outwards) if shown >= 0 else (outwards, inwards)
    return side(shown - below) <= 0 <= side(shown + above)
