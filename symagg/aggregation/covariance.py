"""A Gram or covariance matrix that is given in place of the rows."""

from collections.abc import Sequence
from itertools import combinations
from typing import Any

import numpy as np
import sympy
from flint import fmpz_mat

from symagg.aggregation.data import Vector, expressions, is_negative
from symagg.aggregation.gram import Gram
from symagg.errors import LimitError, SymaggError, quoted
from symagg.exact.columns import Column, over_one_denominator

# A matrix that floats cannot tell from a singular one is decided by its characteristic polynomial.
MAX_NEARLY_SINGULAR = 200
# With symbols, the principal minors are tested up to this size.
_MINORS = 4

_INDEFINITE = "the matrix is not positive semidefinite, so no errors have it as their Gram matrix"


def packed_gram(vectors: Sequence[Any]) -> Gram:
    integers, denominator = over_one_denominator(vectors, slice(None))
    return Gram(integers.tolist(), denominator)


def check_gram(vectors: Sequence[Vector], names: Sequence[str]) -> None:
    """Refuse a matrix that is not symmetric, or is known not to be positive semidefinite."""
    size = len(names)
    if any(len(vector) != size for vector in vectors):
        raise SymaggError(f"the matrix has {size} columns, so each must have {size} values")
    numeric = all(isinstance(vector, Column) for vector in vectors)
    rows: Any = packed_gram(vectors).rows if numeric else list(map(expressions, vectors))
    for j, k in combinations(range(size), 2):
        if rows[j][k] != rows[k][j] and sympy.expand(rows[j][k] - rows[k][j]) != 0:
            raise SymaggError(
                f"the matrix is not symmetric: its two entries for {quoted(names[j])} and "
                f"{quoted(names[k])} differ; if only by rounding, pass (S + S.T)/2"
            )
    if not numeric:
        if any(map(is_negative, principal_minors(rows))):
            raise SymaggError(_INDEFINITE)
    elif not _is_semidefinite(rows):
        raise SymaggError(f"{_INDEFINITE}; rounding can do this to a singular one")


def principal_minors(rows: Sequence[Sequence[sympy.Expr]]) -> list[sympy.Expr]:
    """The matrix is semidefinite if none is negative. Of a large one, only the diagonal."""
    matrix, size = sympy.Matrix(rows), len(rows)
    counts = range(1, size + 1) if size <= _MINORS else [1]
    subsets = (subset for count in counts for subset in combinations(range(size), count))
    return [sympy.expand(matrix.extract(s, s).det(method="laplace")) for s in subsets]


def _is_semidefinite(rows: list[list[int]]) -> bool:
    """Floats guess a basis in which the matrix is diagonal, and integers test it there."""
    matrix = fmpz_mat(rows)
    shifts = [max(abs(row[j]).bit_length() // 2, 0) for j, row in enumerate(rows)]
    if any(x * x > row[j] * rows[k][k] for j, row in enumerate(rows) for k, x in enumerate(row)):
        return False
    pairs = list(zip(rows, shifts, strict=True))
    balanced = [[x / 2 ** (a + b) for x, b in zip(row, shifts, strict=True)] for row, a in pairs]
    values, vectors = np.linalg.eigh(balanced)
    vectors *= 2**60 / np.sqrt(np.abs(values) + 2**-60)
    top = max(shifts)
    basis = fmpz_mat([[int(x) << top - a for x in v] for v, a in zip(vectors, shifts, strict=True)])
    turned = (basis.transpose() * matrix * basis).tolist()
    if any(row[j] < 0 for j, row in enumerate(turned)):
        return False
    if all(2 * row[j] > sum(map(abs, row)) for j, row in enumerate(turned)):
        return True
    if len(rows) > MAX_NEARLY_SINGULAR:
        raise LimitError(
            f"the matrix is singular, or nearly so, and past the limit of {MAX_NEARLY_SINGULAR} "
            "columns for such a matrix; give the rows"
        )
    return all(coefficient >= 0 for coefficient in (-matrix).charpoly().coeffs())
