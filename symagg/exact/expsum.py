"""Finite sums of c·exp(r), with c and r rational.

Exponentials of distinct rationals are linearly independent over the rationals
(Lindemann–Weierstrass). So such a sum is zero only when it has no terms, and the
search for its sign ends.
"""

from collections.abc import Iterable

from flint import arb, fmpq, fmpz

from symagg.errors import UndecidedError
from symagg.exact.precision import precision

MAX_BITS = 2**18
MAX_TERMS = 2_000_000


def precisions(first: int = 64, last: int = MAX_BITS) -> Iterable[int]:
    """The doubling precisions, in bits, at which to try a decision."""
    while first < last:
        yield first
        first *= 2
    yield first


class ExpSum:
    """A sum of `coefficient * exp(rate)`, built from (rate, coefficient) pairs."""

    __slots__ = ("terms",)

    def __init__(self, pairs: Iterable[tuple[fmpq, fmpq]] = ()) -> None:
        # fmpq hashes through Fraction, which is slow, so the key is a pair of integers.
        collected: dict[tuple[int, int], tuple[fmpq, fmpq]] = {}
        for rate, coefficient in pairs:
            rate = fmpq(rate)
            key = int(rate.p), int(rate.q)
            known = collected.get(key)
            collected[key] = rate, (known[1] + coefficient if known else fmpq(coefficient))
        self.terms: list[tuple[fmpq, fmpq]] = [term for term in collected.values() if term[1]]

    @classmethod
    def constant(cls, value: fmpq | int) -> ExpSum:
        return cls([(fmpq(0), value)])

    def __bool__(self) -> bool:
        return bool(self.terms)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, ExpSum) and not self - other

    def __neg__(self) -> ExpSum:
        return ExpSum((rate, -c) for rate, c in self.terms)

    def __add__(self, other: ExpSum) -> ExpSum:
        return ExpSum(self.terms + other.terms)

    def __sub__(self, other: ExpSum) -> ExpSum:
        return self + -other

    def __mul__(self, other: ExpSum) -> ExpSum:
        if len(self.terms) * len(other.terms) > MAX_TERMS:
            raise UndecidedError(f"the exact form would pass {MAX_TERMS:,} terms")
        return ExpSum((r + s, c * d) for r, c in self.terms for s, d in other.terms)

    def enclose(self, bits: int) -> arb:
        with precision(bits):
            return sum((arb(rate).exp() * c for rate, c in self.terms), arb(0))

    def sign(self) -> int:
        if not self.terms:
            return 0
        top = max(rate for rate, _ in self.terms)
        scaled = ExpSum((rate - top, c) for rate, c in self.terms)
        for bits in precisions():
            if found := ball_sign(scaled.enclose(bits)):
                return found
        raise UndecidedError(f"the value is too close to zero for {MAX_BITS:,} bits")


def ball_sign(ball: arb) -> int:
    """1 or -1 where the whole ball has that sign, and otherwise 0."""
    return 1 if ball > 0 else -1 if ball < 0 else 0


def whole_part(ball: arb) -> fmpz:
    """An integer near the middle of a finite ball, however tiny that is."""
    return ball.mid().floor().mid().unique_fmpz()
