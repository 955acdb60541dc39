"""Long columns of rationals, packed in NumPy arrays at eleven bytes a value."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np
from flint import fmpq, fmpz

from symagg.errors import LimitError
from symagg.exact import limbs
from symagg.exact.numbers import MAX_DIGITS

MAX_COLUMN_BITS = 2**31
# An int64 array holds integers this long, so that a sum or difference of two cannot overflow.
_WORD_BITS = 62


@dataclass(frozen=True, eq=False)
class Column:
    """The values `signs * magnitudes * base**exponents / denominator`."""

    signs: np.ndarray  # int8
    magnitudes: np.ndarray  # uint64, or Python integers
    exponents: np.ndarray  # int16
    base: int = 10
    denominator: int = 1

    @classmethod
    def of(cls, values: Sequence[fmpq]) -> Column:
        denominator, divisors = fmpz(1), list({value.q for value in values})
        most = min(4 * MAX_DIGITS, MAX_COLUMN_BITS // max(len(values), 1))
        for start in range(0, len(divisors), 100):
            denominator = denominator.lcm(reduce(fmpz.lcm, divisors[start : start + 100]))
            if denominator.bit_length() > most:
                raise LimitError(
                    f"the common denominator of {len(values):,} values is past the limit of "
                    f"{most:,} bits; round them to decimals"
                )
        integers = np.array([int((v * denominator).p) for v in values], dtype=object)
        return cls.of_integers(integers, denominator=int(denominator))

    @classmethod
    def of_integers(cls, integers: np.ndarray, exponent: int = 0, denominator: int = 1) -> Column:
        signs = signs_of(integers)
        exponents = np.full(len(integers), exponent, np.int16)
        if integers.dtype.kind == "i":
            integers = integers.astype(np.int64)
        magnitudes = np.abs(integers)
        if magnitudes.dtype != object or magnitudes.max(initial=0) < 2**64:
            magnitudes = magnitudes.astype(np.uint64)
        return cls(signs, magnitudes, exponents, 10, denominator)

    @classmethod
    def joined(cls, parts: Sequence[Column]) -> Column:
        """Columns of one base, end to end."""
        denominator = math.lcm(*(part.denominator for part in parts))
        magnitudes = [
            part.magnitudes.astype(object) * (denominator // part.denominator)
            if part.denominator != denominator
            else part.magnitudes
            for part in parts
        ]
        return cls(
            np.concatenate([part.signs for part in parts]),
            np.concatenate(magnitudes),
            np.concatenate([part.exponents for part in parts]),
            parts[0].base,
            denominator,
        )

    def __len__(self) -> int:
        return len(self.signs)

    def values(self) -> list[fmpq]:
        (integers,), denominator = over_one_denominator([self], slice(None))
        return [fmpq(integer, denominator) for integer in integers.tolist()]

    def rough(self) -> np.ndarray:
        """Doubles near the values, for a guess. Past their range they are 0, infinite or NaN."""
        low, high = int(self.exponents.min()), int(self.exponents.max())
        try:
            with np.errstate(all="ignore"):
                units = float(self.base) ** np.arange(low, high + 1) / float(self.denominator)
                return self.magnitudes.astype(float) * units.take(self.exponents - low) * self.signs
        except OverflowError:
            return np.full(len(self), np.nan)

    def _least_denominator(self, rows: slice) -> int:
        return self.denominator * self.base ** -int(self.exponents[rows].min(initial=0))

    def bits(self, rows: slice, factor: int) -> int:
        """A bound on the length of the values times `factor`."""
        largest = max(int(self.magnitudes[rows].max()), 1)
        return (largest * self._unit(int(self.exponents[rows].max()), factor)).bit_length()

    def in_limbs(self, rows: slice, factor: int, width: int) -> limbs.Limbs:
        """The values times a multiple of their denominator. Every limb has the value's sign."""
        magnitudes = limbs.split(self.magnitudes[rows], width)
        units, which = self._units(rows, factor)
        if units != [1]:
            each = [limb[which] for limb in limbs.split(np.array(units, dtype=object), width)]
            magnitudes = limbs.multiply(magnitudes, each, width)
        return [limb * self.signs[rows] for limb in magnitudes]

    def _times(self, rows: slice, factor: int) -> np.ndarray:
        """The values times a multiple of their denominator, as int64 where they fit."""
        units, which = self._units(rows, factor)
        kind = np.int64 if self.bits(rows, factor) <= _WORD_BITS else object
        return self.magnitudes[rows].astype(kind) * np.array(units, kind)[which] * self.signs[rows]

    def _units(self, rows: slice, factor: int) -> tuple[list[int], np.ndarray]:
        """What a magnitude can be multiplied by, and which of those each one is."""
        exponents = self.exponents[rows]
        low, high = int(exponents.min()), int(exponents.max())
        first = self._unit(low, factor)
        return [first * self.base**k for k in range(high - low + 1)], exponents - low

    def _unit(self, exponent: int, factor: int) -> int:
        top = factor * self.base ** max(exponent, 0)
        return top // (self.denominator * self.base ** max(-exponent, 0))


def common_denominator(columns: Sequence[Column], rows: slice) -> int:
    return reduce(math.lcm, {column._least_denominator(rows) for column in columns})


def over_one_denominator(columns: Sequence[Column], rows: slice) -> tuple[np.ndarray, int]:
    """Some rows of the columns as integers, one column to a row, and their denominator."""
    denominator = common_denominator(columns, rows)
    return np.array([column._times(rows, denominator) for column in columns]), denominator


def signs_of(values: np.ndarray) -> np.ndarray:
    """The signs as a column holds them, in which that of 0 is 1."""
    return np.where(values < 0, np.int8(-1), np.int8(1))
