"""A risk as a function of the inverse temperature: its tail, and its rational form.

The variable is the rate b = unit/T, with the unit chosen to make every gap between risks a whole
number. The curve holds the risk less its limit at T = 0, so it vanishes at b = ∞.
"""

from __future__ import annotations

import hashlib
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache

from flint import arb, fmpq, fmpq_poly, fmpz

from symagg.aggregation.temperature.levels import Levels
from symagg.exact.precision import cached_property


@dataclass(frozen=True)
class Term:
    """The risk of exponential weights with these gaps, times a probability."""

    levels: Levels
    gaps: tuple[int, ...]
    probability: fmpq

    @cached_property
    def factor(self) -> fmpq:
        return self.probability * self.levels.scale


class Curve:
    """A sum of terms: one for a problem's own risk, and one a sample for an expected risk.

    The gaps that it is given count in units of 1/denominator.
    """

    def __init__(self, terms: Iterable[Term], denominator: int) -> None:
        terms = list(terms)
        self.limit = sum((term.probability * term.levels.limit for term in terms), fmpq(0))
        moving = [term for term in terms if term.levels.first_step is not None]
        divisor = math.gcd(*(gap for term in moving for gap in term.gaps)) or 1
        self.unit = fmpq(divisor, denominator)
        self.terms = [
            Term(term.levels, tuple(gap // divisor for gap in term.gaps), term.probability)
            for term in moving
        ]
        self.least_gap = min((term.gaps[0] for term in self.terms), default=0)
        self.greatest_gap = max((term.gaps[-1] for term in self.terms), default=0)

    @cached_property
    def degree(self) -> int:
        """A bound on the degree of the curve as a rational function of exp(−b)."""
        totals = {(term.gaps, tuple(term.levels.masses)) for term in self.terms}
        return sum(2 * gaps[-1] for gaps, _ in totals)

    @cached_property
    def start(self) -> fmpq:
        """The value at b = 0, where the weights are the prior."""
        value = fmpq(0)
        for term in self.terms:
            levels, total = term.levels, sum(term.levels.masses)
            top = sum(levels.linear) * total + sum(map(sum, levels.quadratic))
            value += term.factor * top / total**2
        return value

    @cached_property
    def digest(self) -> str:
        """A text that tells this curve from any other."""
        content = hashlib.sha256(f"{self.limit} {self.unit}".encode())
        for term in self.terms:
            whole = map(fmpz, (term.levels.masses[0], *term.gaps))
            parts = [term.factor, *whole, *term.levels.matrix.entries()]
            content.update(" ".join([*map(str, parts), ";"]).encode())
        return content.hexdigest()

    def stays_above(self, level: arb, rate: arb) -> bool:
        """Whether the curve is certainly above a level of at most 0, from this rate on.

        The curve is at least a sum of exponentials. By Abel's summation, that sum stays positive
        if its partial sums, in the order of their decay, are positive at the start.
        """
        decay = cache(lambda gap: (-gap * rate).exp())
        lower: dict[int, arb] = defaultdict(arb)
        for term in self.terms:
            least, *masses = term.levels.masses
            greatest = least + sum(m * decay(gap) for m, gap in zip(masses, term.gaps, strict=True))
            for gap, coefficient, power in _minorant(term):
                total = greatest if coefficient > 0 else arb(least)
                lower[gap] += coefficient / total**power * term.factor
        partial = -level
        for gap in sorted(lower):
            partial += lower[gap] * decay(gap)
            if not partial > 0:
                return False
        return True

    def fraction(self) -> tuple[fmpq_poly, fmpq_poly]:
        """The numerator and denominator of the curve in x = exp(−b), in lowest terms."""
        top, bottom = fmpq_poly([]), fmpq_poly([1])
        for term in self.terms:
            levels, gaps = term.levels, term.gaps
            total = _polynomial(zip((0, *gaps), levels.masses, strict=True))
            part = _polynomial(zip(gaps, levels.linear, strict=True)) * total + _polynomial(
                (gap + other, entry)
                for gap, row in zip(gaps, levels.quadratic, strict=True)
                for other, entry in zip(gaps, row, strict=True)
            )
            top, bottom = top * total**2 + part * term.factor * bottom, bottom * total**2
            common = top.gcd(bottom)
            top, bottom = top // common, bottom // common
        return top, bottom


def _minorant(term: Term) -> Iterator[tuple[int, int, int]]:
    """Triples (gap, c, power) whose c·exp(−gap·b)/Z^power sum to at most the term.

    Of the quadratic form they keep the first row and column; the rest is semidefinite.
    """
    first = term.levels.first_step or 0
    for k, gap in enumerate(term.gaps):
        if linear := term.levels.linear[k]:
            yield gap, linear, 1
        if entry := term.levels.quadratic[first][k]:
            yield gap + term.gaps[first], entry * (1 if k == first else 2), 2


def _polynomial(terms: Iterable[tuple[int, int]]) -> fmpq_poly:
    coefficients: dict[int, int] = defaultdict(int)
    for power, coefficient in terms:
        coefficients[power] += coefficient
    return fmpq_poly([coefficients[power] for power in range(max(coefficients) + 1)])
