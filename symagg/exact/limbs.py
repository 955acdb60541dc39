"""Arrays of long integers as lists of int64 arrays: their digits in base 2^width, lowest first."""

from collections.abc import Callable

import numpy as np

Limbs = list[np.ndarray]


def split(naturals: np.ndarray, width: int) -> Limbs:
    """The limbs of nonnegative integers."""
    bits = int(naturals.max()).bit_length()
    if bits <= width:
        return [naturals.astype(np.int64)]
    return [((naturals >> k) & (2**width - 1)).astype(np.int64) for k in range(0, bits, width)]


def multiply(left: Limbs, right: Limbs, width: int) -> Limbs:
    """The products, entry by entry."""
    sums = _convolve(left, right, np.multiply)
    *lower, top = _carried([*sums, np.zeros_like(sums[0])], width)
    return [*lower, top] if top.any() else lower


def inner_products(
    left: Limbs, right: Limbs, width: int, product: Callable[[np.ndarray, np.ndarray], np.ndarray]
) -> np.ndarray:
    """A bilinear `product` of the integers, which must be exact in doubles on any two limbs."""
    lefts = [limb.astype(np.float64, copy=False) for limb in left]
    rights = lefts if left is right else [limb.astype(np.float64, copy=False) for limb in right]
    sums = _convolve(lefts, rights, lambda a, b: product(a, b).astype(np.int64))
    # Python's integers are slow, so they get whole words to join.
    *lower, total = _carried(sums, width)
    while lower:
        word, lower = lower[-(62 // width) :], lower[: -(62 // width)]
        packed = sum(limb << (width * k) for k, limb in enumerate(word))
        total = (total.astype(object) << (width * len(word))) + packed
    return total


def times(matrix: Limbs, vector: np.ndarray, width: int) -> np.ndarray:
    """A matrix times a vector of Python integers, whose limbs go through BLAS all at once."""
    pieces = np.array(split(np.abs(vector), width)).T * np.where(vector < 0, -1, 1)[:, None]
    parts = inner_products(matrix, [pieces], width, np.matmul).astype(object)
    return parts @ np.array([1 << (width * k) for k in range(pieces.shape[1])], dtype=object)


def _convolve(
    left: Limbs, right: Limbs, product: Callable[[np.ndarray, np.ndarray], np.ndarray]
) -> Limbs:
    """Long multiplication without carries. A square takes each pair of limbs once."""
    sums: Limbs = []
    for i, a in enumerate(left):
        for j in range(i if left is right else 0, len(right)):
            part = product(a, right[j])
            if left is right and i != j:
                part = part + part.T
            if i + j < len(sums):
                sums[i + j] += part
            else:
                sums.append(part)
    return sums


def _carried(sums: Limbs, width: int) -> Limbs:
    """Carry in place. The last limb takes what is left, and the sign."""
    for k in range(len(sums) - 1):
        sums[k + 1] += sums[k] >> width
        sums[k] &= 2**width - 1
    return sums
