"""Between floats, the exact values that they hold, and the decimals that state an answer."""

import math
from collections.abc import Sequence

import numpy as np
from flint import fmpq

from symagg.exact.digits import decimal_text

Exact = list[fmpq]
# A right value as data: exact where it is rational, and always correctly rounded.
Number = dict[str, str | None]

# JSON has no infinity. The number parsers of C, Go, Java, JavaScript, Python and R read this.
MINUS_INFINITY = "-Infinity"


def exact(values: np.ndarray | Sequence[float]) -> Exact:
    """The values that some doubles hold."""
    return [fmpq(*value.as_integer_ratio()) for value in np.asarray(values, float).tolist()]


def nearest(value: fmpq) -> float:
    """The nearest double, or infinity past their range."""
    try:
        return int(value.p) / int(value.q)
    except OverflowError:
        return math.inf if value > 0 else -math.inf


def nearest_floats(values: Exact, dtype: str) -> np.ndarray:
    """The nearest floats of a width, or infinity past their range."""
    doubles = np.array([nearest(value) for value in values])
    if dtype != "float64" and np.isfinite(doubles).all():
        # An inexact double with an odd last bit is no tie, so a second rounding does no harm.
        errors = [value - held for value, held in zip(values, exact(doubles), strict=True)]
        sides = np.array([(error > 0) - (error < 0) for error in errors])
        even = doubles.view(np.int64) % 2 == 0
        doubles = np.where(even, np.nextafter(doubles, doubles + sides * abs(doubles)), doubles)
    with np.errstate(over="ignore"):
        return doubles.astype(dtype)


def rational_number(value: fmpq, digits: int) -> Number:
    return {"exact": str(value), "decimal": decimal_text(value, digits)}


def decimal_number(decimal: object) -> Number:
    return {"exact": None, "decimal": str(decimal)}


def shown(number: Number) -> str:
    """A short fraction as it is, and anything else as its decimal."""
    fraction = number["exact"]
    return fraction if fraction and len(fraction) <= 15 else str(number["decimal"])


def versus(found: float, right: float) -> str:
    """Two doubles, with enough digits to tell them apart."""
    digits = next((d for d in range(3, 17) if f"{found:.{d}g}" != f"{right:.{d}g}"), 17)
    digits = min(max(digits + 1, 6), 17)
    return f"{found:.{digits}g} instead of {right:.{digits}g}"
