"""Exact mean products of long columns, at the speed of float matrix products.

Integers are cut into limbs so short that every sum of products stays below 2⁵³. BLAS then
makes no rounding error, in whatever order it adds.
"""

import math
from collections.abc import Callable, Sequence
from functools import reduce
from itertools import zip_longest
from operator import add

import numpy as np
from flint import fmpz_mat

from symagg.exact import limbs
from symagg.exact.columns import Column, common_denominator, over_one_denominator

# Past this many limbs, FLINT's multiplication of long integers is the faster one.
_MAX_LIMBS = 12
_MOST_BITS = 2**24

Product = Callable[[np.ndarray, np.ndarray], np.ndarray]


def all_products(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    if left.dtype == np.float64:
        return left @ right.T
    product = fmpz_mat(left.tolist()) * fmpz_mat(right.T.tolist())
    return np.array([[int(entry) for entry in row] for row in product.tolist()], dtype=object)


def residual_products(
    columns: Sequence[Column],
    probabilities: Column | None,
    product: Product,
    mixture: np.ndarray | None = None,
) -> tuple[np.ndarray, int]:
    """The mean of some products of the residuals from the first column, and its denominator.

    They are multiplied by each other, or by their `mixture` under whole weights.
    """
    n = len(columns[0])
    step = min(max(2**18 // len(columns), 2**14), n)
    # A difference of two limbs has one bit more than they have.
    width = (53 - max(step, len(columns)).bit_length()) // 2 - 1
    total, denominator = np.empty(0), 0
    for start in range(0, n, step):
        rows = slice(start, start + step)
        part, divisor = _block(columns, probabilities, rows, width, product, mixture)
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
    mixture: np.ndarray | None,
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
        right = errors if mixture is None else mixture[None] @ errors
        # FLINT's workspace is many times the size of its factors.
        step = max(_MOST_BITS // (count * width * len(errors)), len(errors))
        parts = (np.s_[:, start : start + step] for start in range(0, errors.shape[1], step))
        return reduce(add, (product(left[at], right[at]) for at in parts)), divisor * scale**2
    residuals = weighted = _residuals(columns, rows, scale, width, count)
    if shares is not None:
        whole = [limb.astype(np.int64) for limb in residuals]
        weighted = limbs.multiply(whole, limbs.split(shares, width), width)
    if mixture is None:
        return limbs.inner_products(weighted, residuals, width, product), divisor * scale**2
    mixed = limbs.times([limb.T for limb in residuals], mixture, width)
    return limbs.times(weighted, mixed, width)[:, None], divisor * scale**2


def _residuals(
    columns: Sequence[Column], rows: slice, scale: int, width: int, count: int
) -> limbs.Limbs:
    """At most `count` limbs, each with a row for every column after the first."""
    first = columns[0].in_limbs(rows, scale, width)
    residuals = [np.empty((len(columns) - 1, len(first[0]))) for _ in range(count)]
    for j, column in enumerate(columns[1:]):
        pairs = zip_longest(column.in_limbs(rows, scale, width), first, [0] * count, fillvalue=0)
        for residual, (limb, subtracted, _) in zip(residuals, pairs, strict=False):
            residual[j] = limb - subtracted
    while len(residuals) > 1 and not residuals[-1].any():
        residuals.pop()
    return residuals
