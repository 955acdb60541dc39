"""A simple irrational root held between rationals, and the isolation of a polynomial's roots."""

import copyreg
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

from flint import arb, fmpq, fmpq_poly, fmpz_poly

from symagg.errors import UndecidedError
from symagg.exact.expsum import MAX_BITS, ball_sign
from symagg.exact.precision import precision

# Enough for the digits that are usually asked for, so that most roots are narrowed only once.
FIRST_BITS = 128
_SHIFT = fmpz_poly([1, 1])

# Results hold polynomials, which python-flint does not know how to pickle or copy.
for _kind in (fmpz_poly, fmpq_poly):
    copyreg.pickle(_kind, lambda polynomial: (type(polynomial), (polynomial.coeffs(),)))


def span(low: fmpq, high: fmpq) -> arb:
    """A ball that holds the interval."""
    return arb(low).union(arb(high))


@dataclass(eq=False)
class Root:
    """The one point, between `low` ≥ 0 and `high`, where a function rises through zero.

    The function gives its value and its slope. The bounds close in as precision is asked for.
    """

    function: Callable[[arb], tuple[arb, arb]]
    low: fmpq
    high: fmpq
    guard: int = 32

    def enclose(self, bits: int) -> arb:
        # The block also keeps two threads from moving the bounds at once.
        with precision(bits + 8):
            self._narrow(bits)
            return span(self.low, self.high)

    def _narrow(self, bits: int) -> None:
        """Newton's method proposes a point, and only its certified sign moves a bound."""
        point, allowed = (self.low + self.high) / 2, arb(self.high - self.low)
        while (self.high - self.low) * 2**bits > self.low:
            with precision(bits + self.guard):
                value, slope = self.function(arb(point))
                if not (side := ball_sign(value)):
                    self._raise_guard()
                    continue
                self.low, self.high = (self.low, point) if side > 0 else (point, self.high)
                step = value / slope
                if abs(step) < allowed:
                    # Aim just past the root, so that the bounds close in from both sides.
                    point = (point - step - side * arb(point) / 2 ** (bits + 2)).mid().fmpq()
                    allowed = abs(step) / 2
                if not self.low < point < self.high:
                    point, allowed = (self.low + self.high) / 2, arb(self.high - self.low)

    def _raise_guard(self) -> None:
        if self.guard > MAX_BITS:
            raise UndecidedError(f"the root is not settled with {MAX_BITS:,} bits")
        self.guard *= 2


def unit_roots(polynomial: fmpz_poly) -> Iterator[Root]:
    """The roots between 0 and 1, rising, of an irreducible polynomial of degree at least 2."""
    for low, high in _isolated(polynomial):
        rising = polynomial if polynomial(high) > 0 else -polynomial
        yield Root(partial(_with_slope, rising, rising.derivative()), low, high)


def negative_roots(polynomial: fmpz_poly) -> int:
    """How many roots of an irreducible polynomial of degree at least 2 are negative."""
    mirrored = polynomial(fmpz_poly([0, -1]))
    return sum(1 for part in (mirrored, _reversed(mirrored)) for _ in _isolated(part))


def _with_slope(polynomial: fmpz_poly, slope: fmpz_poly, x: arb) -> tuple[arb, arb]:
    return polynomial(x), slope(x)


def _isolated(polynomial: fmpz_poly) -> Iterator[tuple[fmpq, fmpq]]:
    """Bisect (0, 1) until Descartes' rule of signs finds at most one root in each part."""
    pending = [(polynomial, fmpq(0), fmpq(1))]
    while pending:
        part, low, high = pending.pop()
        signs = [c > 0 for c in _reversed(part)(_SHIFT).coeffs() if c]
        changes = sum(a != b for a, b in pairwise(signs))
        if changes == 1:
            yield low, high
        elif changes:
            degree, middle = part.degree(), (low + high) / 2
            left = fmpz_poly([c << (degree - k) for k, c in enumerate(part.coeffs())])
            pending += [(left(_SHIFT), middle, high), (left, low, middle)]


def _reversed(polynomial: fmpz_poly) -> fmpz_poly:
    return fmpz_poly(polynomial.coeffs()[::-1])
