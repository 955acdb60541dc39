"""Read one number as the rational that was typed, and write rationals of any length."""

from __future__ import annotations

import numbers
import re
from decimal import Decimal
from fractions import Fraction
from typing import TYPE_CHECKING, Any, Literal

from flint import fmpq, fmpz

from symagg.errors import LimitError, SymaggError, quoted

if TYPE_CHECKING:
    import sympy

Floats = Literal["decimal", "binary"]

MAX_DIGITS = 200_000
MAX_EXPONENT = 5_000
# A little under the 4,300 digits that Python prints.
_PRINTABLE_BITS = 14_000

MINUS_SIGNS = str.maketrans(dict.fromkeys("−–‐‑", "-"))
_DECIMAL = re.compile(r"([+-]?)(?=\.?\d)(\d*)(?:\.(\d*))?(?:[eE]([+-]?\d+))?", re.ASCII)
_NOT_FINITE = re.compile(r"[+-]?(s?nan|inf|infinity|∞)", re.IGNORECASE)


def rational(value: object, where: str = "", floats: Floats = "decimal") -> fmpq:
    """The exact value of a number, or of text such as "0.1", "1e-3" and "1/10".

    A float means the shortest decimal that round-trips at its own width, or its stored
    value under `floats="binary"`. `where` names the place in an error.
    """
    try:
        return _read(value, floats)
    except SymaggError as error:
        raise (type(error)(f"{where}: {error}") if where else error) from None


def _read(value: Any, floats: Floats) -> fmpq:
    if isinstance(value, int | fmpz | fmpq):
        return fmpq(int(value) if isinstance(value, bool) else value)
    if isinstance(value, str):
        return _read_text(value)
    if isinstance(value, numbers.Rational):
        return fmpq(int(value.numerator), int(value.denominator))
    if isinstance(value, Decimal):
        return _read_text(str(value))
    if hasattr(value, "_mpf_"):
        return _read_multiprecision(value, floats)
    if isinstance(value, numbers.Real) and hasattr(value, "as_integer_ratio"):
        shortest = _read_text(_shortest(value))
        return fmpq(*value.as_integer_ratio()) if floats == "binary" else shortest
    if value is None:
        raise SymaggError("the value is missing")
    if getattr(value, "shape", None) == () and value.dtype.kind in "biuf":
        return _read(value[()] if value.dtype.kind == "f" else value.item(), floats)
    raise SymaggError(f"{quoted(str(value))} is not a rational number")


def _shortest(value: object) -> str:
    if isinstance(value, float):
        return float.__repr__(value)
    import numpy as np

    # Unlike str(), this does not depend on the caller's print options.
    return np.format_float_scientific(value, unique=True)  # type: ignore[arg-type]


def _read_multiprecision(value: Any, floats: Floats) -> fmpq:
    """An mpmath or SymPy float: as a double where it is one, and else its stored value."""
    negative, mantissa, exponent, bits = value._mpf_
    if not mantissa or (bits <= 53 and abs(exponent + bits) < 1000):
        return _read(float(value), floats)
    if abs(exponent + bits) > 4 * MAX_EXPONENT:
        raise LimitError(f"the exponent is past the limit of ±{MAX_EXPONENT:,}")
    return (-1) ** negative * int(mantissa) * fmpq(2) ** int(exponent)


def _read_text(text: str) -> fmpq:
    if len(text) > MAX_DIGITS:
        raise LimitError(f"the number is longer than the limit of {MAX_DIGITS:,} digits")
    if not text.strip():
        raise SymaggError("the value is empty")
    top, slash, bottom = text.translate(MINUS_SIGNS).partition("/")
    value = _read_decimal(top.strip(), text)
    if not slash:
        return value
    divisor = _read_decimal(bottom.strip(), text)
    if not divisor:
        raise SymaggError(f"{quoted(text)} divides by zero")
    return value / divisor


def _read_decimal(part: str, text: str) -> fmpq:
    match = _DECIMAL.fullmatch(part)
    if not match:
        finite = "finite " if _NOT_FINITE.fullmatch(part) else ""
        raise SymaggError(f"{quoted(text)} is not a {finite}number")
    sign, whole, fraction, power = match.groups("")
    exponent = fmpz(power.removeprefix("+") or "0")
    if abs(exponent) > MAX_EXPONENT:
        raise LimitError(f"the exponent of {quoted(text)} is past the limit of ±{MAX_EXPONENT:,}")
    value = fmpz(whole + fraction) * fmpq(10) ** (int(exponent) - len(fraction))
    return -value if sign == "-" else value


def to_fraction(value: fmpq) -> Fraction:
    return Fraction(int(value.p), int(value.q))


def to_sympy(value: fmpq) -> sympy.Rational:
    """The SymPy rational, without a second gcd. It prints however long it is."""
    import sympy

    if value.height_bits() > _PRINTABLE_BITS:
        from symagg.exact.long import long_rational

        return long_rational(value)
    return sympy.Rational.from_coprime_ints(int(value.p), int(value.q))


def exact_text(value: object) -> str:
    """`str` of a SymPy expression, also past Python's limit on the digits of an integer."""
    if isinstance(value, fmpq | fmpz):
        return str(value)
    from symagg.exact.long import long_text

    return long_text(value)
