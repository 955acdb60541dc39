"""Read many decimals or floats at once into a `Column`.

This is a fast path for `numbers.rational`, which still reads every value that is not a plain
decimal of up to 19 significant digits, and words every error.
"""

from collections.abc import Callable, Sequence

import numpy as np
import orjson

from symagg.exact.columns import Column, signs_of
from symagg.exact.numbers import MAX_EXPONENT, Floats, rational
from symagg.exact.shortest import shortest_decimals

Place = Callable[[int], str]

# A list of decimals is digits between these marks, with a comma at the end of each number.
_COMMA, _SIGN, _POINT, _E, _POWER_SIGN, _OTHER = range(6)
_MARKS = np.full(256, _OTHER, np.uint8)
_MARKS[list(b",+-.eE")] = _COMMA, _SIGN, _SIGN, _POINT, _E, _E
# Whether one mark may follow another, with no digits between them or with some.
_FOLLOWS = np.zeros((6, 6, 2), bool)
_FOLLOWS[[_COMMA, _COMMA, _SIGN, _E], [_SIGN, _POINT, _POINT, _POWER_SIGN], 0] = True
_FOLLOWS[[_COMMA, _SIGN], _POINT, 1] = True
_FOLLOWS[[_COMMA, _SIGN, _POINT], _E, 1] = True
_FOLLOWS[[_COMMA, _SIGN, _POINT, _E, _POWER_SIGN], _COMMA, 1] = True
_E_TO_COMMA = bytes.maketrans(b"eE", b",,")
_WORD_DIGITS, _MOST_DIGITS = 19, 40
# Up to this many values are quicker to read one at a time.
_FEW = 100


def read_texts(texts: Sequence[str], place: Place) -> Column:
    """The numbers that the texts spell. `place(i)` names the i-th in an error."""
    if len(texts) > _FEW:
        listed = ",".join(texts)
        if " " in listed:
            listed = ",".join(map(str.strip, texts))
        column = _scan(listed.encode("ascii", "replace") + b",")
        if column is not None and len(column) == len(texts):
            return column
    return Column.of([rational(text, place(i)) for i, text in enumerate(texts)])


def _scan(listed: bytes) -> Column | None:
    """Plain decimals, each ending in a comma. None if any is something else."""
    characters = np.frombuffer(listed, np.uint8)
    at = np.flatnonzero(characters - ord("0") > 9)
    marks, gaps = _MARKS.take(characters[at]), _steps(at) - 1
    marks[1:][(marks[1:] == _SIGN) & (marks[:-1] == _E)] = _POWER_SIGN
    before = np.concatenate([marks[-1:], marks[:-1]])
    if not _FOLLOWS.take(before * 12 + marks * 2 + (gaps > 0)).all():
        return None
    # A field is the digits of a number, or those of its power of ten.
    ends = np.flatnonzero((marks == _COMMA) | (marks == _E))
    starts = ends - _steps(ends) + 1
    digits = listed.translate(_E_TO_COMMA, b"+-.")
    if not _fit_words(digits, at[ends] - ends + np.arange(len(ends))):
        return None
    fields = np.fromstring(digits[:-1], np.uint64, sep=",")
    signs = np.where(characters[at[starts]] == ord("-"), np.int8(-1), np.int8(1))
    exponents = np.where(before[ends] == _POINT, -gaps[ends], 0).astype(np.int16)
    is_power = before[starts] == _E
    powers = np.flatnonzero(is_power)
    if fields[powers].max(initial=0) > MAX_EXPONENT:
        return None
    exponents[powers - 1] += fields[powers].astype(np.int16) * signs[powers]
    return Column(signs[~is_power], fields[~is_power], exponents[~is_power])


def _steps(positions: np.ndarray) -> np.ndarray:
    """How far each position is from the one before, or from −1."""
    return positions - np.concatenate([[-1], positions[:-1]])


def _fit_words(digits: bytes, ends: np.ndarray) -> bool:
    """Whether the fields that end at these positions fit 64 bits, but for some leading zeros."""
    characters, lengths = np.frombuffer(digits, np.uint8), _steps(ends) - 1
    longest = int(lengths.max())
    return longest <= _MOST_DIGITS and all(
        (characters[ends[lengths >= back] - back] == ord("0")).all()
        for back in range(_WORD_DIGITS + 1, longest + 1)
    )


def read_array(array: np.ndarray, place: Place, floats: Floats) -> Column:
    """The numbers in a one-dimensional array of integers or floats."""
    if array.dtype.kind != "f":
        return Column.of_integers(array.astype(np.uint8) if array.dtype.kind == "b" else array)
    if array.dtype.itemsize not in (4, 8) or not np.isfinite(array).all():
        return Column.of([rational(value, place(i), floats) for i, value in enumerate(array)])
    if floats == "binary":
        return _stored_values(array.astype(np.float64))
    if array.dtype.itemsize == 8:
        if short := _short_decimals(array):
            return short
        if len(array) > _FEW and (full := shortest_decimals(array)):
            return full
    # orjson prints the shortest decimal at the float's own width, many times faster than repr.
    native = np.ascontiguousarray(array, array.dtype.newbyteorder("="))
    listed = orjson.dumps(native, option=orjson.OPT_SERIALIZE_NUMPY)[1:-1]
    column = _scan(listed + b",") if len(array) > _FEW else None
    return column or read_texts(listed.decode().split(","), place)


def _stored_values(array: np.ndarray) -> Column:
    fractions, exponents = np.frexp(np.abs(array))
    magnitudes = np.ldexp(fractions, 53).astype(np.uint64)
    zeros = np.bitwise_count(~magnitudes & (magnitudes - 1)) % 64
    exponents = np.where(magnitudes, exponents - 53 + zeros, 0).astype(np.int16)
    return Column(signs_of(array), magnitudes >> zeros, exponents, 2)


def _short_decimals(array: np.ndarray) -> Column | None:
    """Doubles that all have a few decimal places, without printing them.

    No two decimals of up to 15 digits round to one double, and the division below is correctly
    rounded. So a decimal that passes is the shortest one.
    """
    largest = float(np.abs(array).max())
    for places in range(16):
        scale = float(10**places)
        if largest * scale >= 1e15:
            break
        if round(array[0] * scale) / scale == array[0]:
            integers = np.rint(array * scale)
            if np.array_equal(integers / scale, array):
                return Column.of_integers(integers.astype(np.int64), -places)
    return None
