"""The shortest decimals that round to many doubles, in word arithmetic and without printing them.

Write a double as m·2^e, and scale it by the 10^p that gives it 17 digits before the point. It is
then X = m·5^p/2^s, and the numbers that round to it are those within 5^p/2^(s+1) of X: at least
0.55 and at most 11.2. So the shortest is the nearest multiple of 100, of 10 or of 1, whichever is
the first that close. A float product finds X to within 32, and the remainder fits a word, so it
comes out right although the products that give it wrap around.
"""

from decimal import Decimal

import numpy as np

from symagg.exact.columns import Column, signs_of

# Powers of ten up to this are doubles, and keep 2^s below 2^56.
_MOST_PLACES = 22
_FIVES = 5 ** np.arange(_MOST_PLACES + 1, dtype=np.int64)
_TENS = np.array([float(10**p) for p in range(_MOST_PLACES + 1)])


def shortest_decimals(array: np.ndarray) -> Column | None:
    """Finite doubles as `repr` writes them. None if many are outside the range of this method."""
    sizes = np.abs(array).astype(np.float64, copy=False)
    usable = (sizes > 2e-6) & (sizes < 2.0**50)
    safe = np.where(usable, sizes, 1.5)
    places = 16 - np.floor(np.log10(safe)).astype(np.int64)
    fraction, fives = safe.view(np.int64) & (2**52 - 1), _FIVES.take(places)
    shift = 1075 - (safe.view(np.int64) >> 52) - places
    rough = (safe * _TENS.take(places)).astype(np.int64)
    remainder = (fraction + 2**52) * fives - (rough << shift)
    # Below a power of two the doubles are closer together, and the logarithm is only a guess.
    usable &= (fraction != 0) & (rough > 10**16 + 200) & (rough < 10**17 - 200)
    whole = rough + (remainder >> shift)
    remainder &= (1 << shift) - 1
    magnitudes = exponents = whole
    for zeros in range(3):
        lower = whole // 10**zeros
        below = ((whole - lower * 10**zeros) << shift) + remainder
        above = (10**zeros << shift) - below
        close = 2 * np.minimum(below, above) < fives
        usable &= below != above
        magnitudes = np.where(close, lower + (above < below), magnitudes)
        exponents = np.where(close, zeros - places, exponents)
    magnitudes[sizes == 0] = exponents[sizes == 0] = 0
    if len(others := np.flatnonzero(~usable & (sizes != 0))) > 4 + len(array) // 50:
        return None
    for i in others:
        written = Decimal(repr(float(sizes[i]))).as_tuple()
        magnitudes[i], exponents[i] = int("".join(map(str, written.digits))), written.exponent
    signs = signs_of(array)
    return Column(signs, magnitudes.view(np.uint64), exponents.astype(np.int16))
