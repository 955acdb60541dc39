"""The exact Gram matrix of the residuals, at the speed of float matrix products.

Integers are cut into limbs so short that every sum of products stays below 2⁵³. BLAS then
makes no rounding error, in whatever order it adds.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import add

import numpy as np
from flint import fmpq, fmpz_mat

from symagg.exact import limbs
from symagg.exact.columns import Column, common_denominator, over_one_denominator
from symagg.exact.precision import cached_property

# Past this many limbs, FLINT's multiplication of long integers is the faster one.
_MAX_LIMBS = 12
_MOST_BITS = 2**24

Product = Callable[[np.ndarray, np.ndarray], np.ndarray]


@dataclass(frozen=True, eq=False)
class Gram:
    """G = mean of EᵀE, as integers over one denominator."""

    rows: list[list[int]]
    denominator: int

    @cached_property
    def matrix(self) -> fmpz_mat:
        return fmpz_mat(self.rows)

    @cached_property
    def diagonal(self) -> list[int]:
        return [row[j] for j, row in enumerate(self.rows)]

    def form(self, used: Sequence[int], weights: Sequence[int]) -> int:
        """wᵀGw times the denominator, for whole weights on some of the candidates."""
        vector = fmpz_mat([list(weights)])
        block = fmpz_mat([[self.rows[j][k] for k in used] for j in used])
        return int((vector * block * vector.transpose())[0, 0])

    def __getitem__(self, index: tuple[int, int]) -> fmpq:
        return fmpq(self.rows[index[0]][index[1]], self.denominator)

    def __reduce__(self) -> tuple:
        # FLINT's matrices cannot be pickled.
        return Gram, (self.rows, self.denominator)


def gram(y: Column, candidates: Sequence[Column], probabilities: Column | None) -> Gram:
    total, denominator = _mean([y, *candidates], probabilities, _all_products)
    return Gram(total.tolist(), denominator)


def risks(y: Column, candidates: Sequence[Column], probabilities: Column | None) -> list[fmpq]:
    """The diagonal of the Gram matrix alone."""
    total, denominator = _mean([y, *candidates], probabilities, np.vecdot)
    return [fmpq(value, denominator) for value in total.tolist()]


def _all_products(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    if left.dtype == np.float64:
        return left @ right.T
    product = fmpz_mat(left.tolist()) * fmpz_mat(right.T.tolist())
    return np.array([[int(entry) for entry in row] for row in product.tolist()], dtype=object)


def _mean(
    columns: Sequence[Column], probabilities: Column | None, product: Product
) -> tuple[np.ndarray, int]:
    """The mean of some products of the residuals from the first column, a block at a time."""
    n = len(columns[0])
    step = min(max(2**18 // len(columns), 2**14), n)
    # A difference of two limbs has one bit more than they have.
    width = (53 - step.bit_length()) // 2 - 1
    total, denominator = np.empty(0), 0
    for start in range(0, n, step):
        rows = slice(start, start + step)
        part, divisor = _block(columns, probabilities, rows, width, product)
        divisor *= n if probabilities is None else 1
        if denominator:
            common = math.lcm(denominator, divisor)
            earlier = total.astype(object) * (common // denominator)
            part, divisor = earlier + part.astype(object) * (common // divisor), common
        total, denominator = part, divisor
    return total, denominator


def _block(
    columns: Sequence[Column],
    probabilities: Column | None,
    rows: slice,
    width: int,
    product: Product,
) -> tuple[np.ndarray, int]:
    """The sum over some rows, weighted by any probabilities, and its denominator."""
    scale = common_denominator(columns, rows)
    count = math.ceil(max(column.bits(rows, scale) for column in columns) / width)
    shares, divisor = None, 1
    if probabilities is not None:
        (shares,), divisor = over_one_denominator([probabilities], rows)
    if count > _MAX_LIMBS or divisor.bit_length() > _MAX_LIMBS * width:
        integers = over_one_denominator(columns, rows)[0].astype(object)
        errors = integers[1:] - integers[0]
        left = errors if shares is None else errors * shares
        # FLINT's workspace is many times the size of its factors.
        step = max(_MOST_BITS // (count * width * len(errors)), len(errors))
        parts = (np.s_[:, start : start + step] for start in range(0, errors.shape[1], step))
        return reduce(add, (product(left[at], errors[at]) for at in parts)), divisor * scale**2
    residuals = weighted = _residuals(columns, rows, scale, width, count)
    if shares is not None:
        whole = [limb.astype(np.int64) for limb in residuals]
        weighted = limbs.multiply(whole, limbs.split(shares, width), width)
    return limbs.inner_products(weighted, residuals, width, product), divisor * scale**2


def _residuals(
    columns: Sequence[Column], rows: slice, scale: int, width: int, count: int
) -> limbs.Limbs:
    """At most `count` limbs, each with a row for every column after the first."""
    values = np.zeros((count, len(columns), len(columns[0].signs[rows])))
    for j, column in enumerate(columns):
        for k, limb in enumerate(column.in_limbs(rows, scale, width)[:count]):
            values[k, j] = limb
    values[:, 1:] -= values[:, :1].copy()
    residuals = list(values[:, 1:])
    while len(residuals) > 1 and not residuals[-1].any():
        residuals.pop()
    return residuals
