"""Arithmetic on meanings. A tuple is a column given by its entries, and a tuple of tuples has rows.

The entries may be blocks. Any other matrix is one term of the kernel.
"""

from collections.abc import Callable, Sequence
from functools import reduce

from symagg.errors import LimitError, UndecidedError
from symagg.kernel.dimensions import SCALAR
from symagg.kernel.evaluation import rational_value
from symagg.kernel.propositions import Comparison, Signs
from symagg.kernel.terms import (
    ONE,
    ZERO,
    Expr,
    Operation,
    Rational,
    Unknown,
    identity,
    matmul,
    product,
    total,
    transpose,
)

Meaning = Expr | tuple
Rows = list[list[Expr]]

MAX_COFACTORS = 5  # Rows of a matrix whose determinant is written out.
MAX_POWER = 12


def each(change: Callable[[Expr], Expr], meaning: Meaning) -> Meaning:
    if isinstance(meaning, tuple):
        return tuple(each(change, entry) for entry in meaning)
    return change(meaning)


def of_rows(rows: Sequence[Sequence[Meaning]]) -> Meaning:
    if any(isinstance(entry, tuple) for row in rows for entry in row):
        raise UndecidedError("a block of a matrix is itself given by its entries")
    if len(rows[0]) > 1:
        return tuple(map(tuple, rows))
    return tuple(row[0] for row in rows) if rows[1:] else rows[0][0]


def _rows(meaning: Meaning) -> Rows:
    """A term whose dimensions are numbers is spelt out, and any other is one block."""
    if isinstance(meaning, tuple):
        return [list(row) if isinstance(row, tuple) else [row] for row in meaning]
    if meaning.shape == SCALAR or not all(isinstance(size, int) for size in meaning.shape):
        return [[meaning]]
    rows, columns = ([Rational(k + 1) for k in range(size)] for size in meaning.shape)
    return [[Operation("entry", meaning, i, j) for j in columns] for i in rows]


def _spelt(meaning: Meaning) -> Meaning:
    return meaning if isinstance(meaning, tuple) else of_rows(_rows(meaning))


def _is_number(meaning: Meaning) -> bool:
    return isinstance(meaning, Expr) and meaning.shape == SCALAR


def entry(meaning: Meaning, *place: Expr) -> Expr:
    """With one index, it is that of a column or of a row."""
    if isinstance(meaning, Unknown) and (family := meaning.head.entries):
        own = meaning.head.indices
        place = place[: 2 - meaning.shape.count(1)] if meaning.shape[0] != 1 else place[-1:]
        return Unknown(family, *meaning.parts[:own], *place, *meaning.parts[own:])
    if isinstance(meaning, Expr):
        if len(place) == 1:
            place = (ONE, *place) if meaning.shape[0] == 1 else (*place, ONE)
        return Operation("entry", meaning, *place)
    rows = _rows(meaning)
    flat = [[x] for row in rows for x in row] if len(place) == 1 and len(rows) == 1 else rows
    numbers = [int(k.value) - 1 for k in (*place, ONE)[:2] if isinstance(k, Rational)]
    if len(numbers) < 2 or not (0 <= numbers[0] < len(flat) and 0 <= numbers[1] < len(flat[0])):
        raise UndecidedError("an entry of a matrix that is written out needs a number in its range")
    return flat[numbers[0]][numbers[1]]


def added(parts: Sequence[Meaning]) -> Meaning:
    if all(isinstance(part, Expr) for part in parts):
        return Operation("add", *parts)  # type: ignore[arg-type]
    parts = [_spelt(part) for part in parts if part != ZERO]
    if len({len(part) if isinstance(part, tuple) else 0 for part in parts}) > 1:
        raise UndecidedError("tuples of different lengths are added")
    return tuple(added(own) for own in zip(*parts, strict=True))


def multiplied(factors: Sequence[Meaning]) -> Meaning:
    """Numbers come out. A row after a matrix that it cannot follow starts a product of its own."""
    numbers = [factor for factor in factors if _is_number(factor)]
    if len(numbers) == len(factors):
        return product(numbers)  # type: ignore[arg-type]
    chains: list[Meaning] = []
    for factor in (each for each in factors if not _is_number(each)):
        starts = chains and shape(factor)[0] == 1 != shape(chains[-1])[1]
        chains += [factor] if starts or not chains else [_times(chains.pop(), factor)]
        if _is_number(chains[-1]):
            numbers.append(chains.pop())
    whole = reduce(_times, chains) if chains else numbers.pop()
    return each(lambda entry: product([*numbers, entry]), whole)  # type: ignore[list-item]


def shape(meaning: Meaning) -> tuple:
    if isinstance(meaning, Expr):
        return meaning.shape
    rows = _rows(meaning)
    corner = rows[0][0].shape
    return len(rows) if rows[1:] else corner[0], len(rows[0]) if rows[0][1:] else corner[1]


def entries(meaning: Meaning) -> list[Expr]:
    return [entry for row in _rows(meaning) for entry in row]


def _times(a: Meaning, b: Meaning) -> Meaning:
    if isinstance(a, Expr) and isinstance(b, Expr):
        if a.shape[1] != b.shape[0] and SCALAR in (a.shape, b.shape):
            return a * b
        return matmul(*(part for x in (a, b) for part in (x.parts if x.head == "matmul" else [x])))
    left, right = _rows(a), _rows(b)
    if len(left[0]) != len(right):
        left, right = ([[x]] if isinstance(x, Expr) else _rows(x) for x in (a, b))
    if len(left[0]) != len(right):
        raise UndecidedError("the rows and columns of a product do not fit")

    def cell(row: list[Expr], column: Sequence[Expr]) -> Meaning:
        pairs = zip(row, column, strict=True)
        return total([_times(x, y) for x, y in pairs if ZERO not in (x, y)])  # type: ignore[misc]

    return of_rows([[cell(row, column) for column in zip(*right, strict=True)] for row in left])


def transposed(meaning: Meaning) -> Meaning:
    if isinstance(meaning, Expr):
        return transpose(meaning)
    return of_rows([list(map(transpose, column)) for column in zip(*_rows(meaning), strict=True)])


def trace(meaning: Meaning) -> Expr:
    if isinstance(meaning, Expr):
        return meaning if _is_number(meaning) else Operation("trace", meaning)
    return total([trace(row[k]) for k, row in enumerate(_square(meaning))])


def _square(meaning: Meaning) -> Rows:
    if len(rows := _rows(meaning)) != len(rows[0]):
        raise UndecidedError("a matrix is not square")
    return rows


def det(meaning: Meaning) -> Expr:
    """That of four blocks is taken by the Schur complement of the first."""
    if isinstance(meaning, Expr):
        return meaning if _is_number(meaning) else Operation("det", meaning)
    rows = _square(meaning)
    if not all(_is_number(entry) for row in rows for entry in row):
        return det(rows[0][0]) * det(_complement(rows))
    if len(rows) > MAX_COFACTORS:
        raise LimitError(f"it has a determinant of more than {MAX_COFACTORS} rows")
    return total([entry * _cofactor(rows, 0, j) for j, entry in enumerate(rows[0])])


def _cofactor(rows: Rows, i: int, j: int) -> Expr:
    minor = det(of_rows([row[:j] + row[j + 1 :] for row in rows[:i] + rows[i + 1 :]]))
    return -minor if (i + j) % 2 else minor


def _complement(rows: Rows) -> Meaning:
    if len(rows) != 2:
        raise UndecidedError("there is no rule for the inverse of more than four blocks")
    (a, b), (c, d) = rows
    return d if ZERO in (b, c) else d - multiplied([c, inverse(a), b])  # type: ignore[operator]


def inverse(meaning: Meaning) -> Meaning:
    if isinstance(meaning, Expr):
        return ONE / meaning if _is_number(meaning) else Operation("inverse", meaning)
    rows = _square(meaning)
    if all(_is_number(entry) for row in rows for entry in row):
        volume, places = det(meaning), range(len(rows))
        return of_rows([[_cofactor(rows, j, i) / volume for j in places] for i in places])
    last, first = inverse(_complement(rows)), inverse(rows[0][0])

    def chained(*factors: Meaning) -> Expr:
        return ZERO if ZERO in factors else multiplied(factors)  # type: ignore[return-value]

    right, below = chained(first, rows[0][1]), chained(rows[1][0], first)
    corner = chained(right, last, below) + first  # type: ignore[operator]
    return (corner, -chained(right, last)), (-chained(last, below), last)


def raised(base: Meaning, exponent: Expr) -> Meaning:
    if isinstance(base, Expr) and base.shape == SCALAR:
        return base**exponent
    value = rational_value(exponent)
    whole = int(value) if value is not None and value.q == 1 else None
    if whole is None or abs(whole) > MAX_POWER or (not whole and isinstance(base, tuple)):
        raise UndecidedError("a matrix has only small whole powers")
    if not whole:
        return identity(shape(base)[0])
    return reduce(_times, [base if whole > 0 else inverse(base)] * abs(whole))


def compared(left: Meaning, right: Meaning, signs: Signs) -> list[Comparison]:
    """One comparison, or one for each entry that is written out."""
    if isinstance(left, Expr) and isinstance(right, Expr):
        return [Comparison(left, signs, right)]
    sides = [_spelt(side) for side in (left, right)]
    length = max(len(side) for side in sides if isinstance(side, tuple))
    filled = [(side,) * length if side == ZERO else side for side in sides]
    if any(isinstance(side, Expr) or len(side) != length for side in filled) or signs >= {1, -1}:
        raise UndecidedError("the sides are not tuples of one length, compared entry by entry")
    return [found for a, b in zip(*filled, strict=True) for found in compared(a, b, signs)]
