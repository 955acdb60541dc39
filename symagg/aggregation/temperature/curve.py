"""A risk as a function of the inverse temperature: its tail, and its rational form.

The variable is the rate b = unit/T, with the unit chosen to make every gap between risks a whole
number. The curve holds the risk less its limit at T = 0, so it vanishes at b = ∞.
"""

import hashlib
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import repeat, zip_longest

from flint import arb, fmpq, fmpq_poly

from symagg.aggregation.temperature.levels import Levels


@dataclass(frozen=True)
class RiskTerm:
    """The risk of exponential weights with these gaps, times a probability.

    With `spreads` it stands for a mean of such risks, whose gaps are within so much of these.
    """

    levels: Levels
    gaps: tuple[int, ...]
    probability: fmpq
    spreads: tuple[int, ...] = ()

    @cached_property
    def balls(self) -> list[arb]:
        return [arb(gap, spread) for gap, spread in self.ranges]

    @cached_property
    def ranges(self) -> list[tuple[int, int]]:
        """Each gap with its spread."""
        return list(zip_longest(self.gaps, self.spreads, fillvalue=0))

    @cached_property
    def factor(self) -> fmpq:
        return self.probability * self.levels.scale


class RiskCurve:
    """A sum of terms: one for a problem's own risk, and one a sample for an expected risk.

    The gaps that it is given count in units of 1/denominator.
    """

    def __init__(self, terms: Iterable[RiskTerm], denominator: int) -> None:
        terms = list(terms)
        self.limit = sum((term.probability * term.levels.limit for term in terms), fmpq(0))
        moving = [term for term in terms if term.levels.first_step is not None]
        divisor = math.gcd(*(gap for term in moving for gap in term.gaps)) or 1
        self.unit = fmpq(divisor, denominator)
        self.terms = [
            RiskTerm(term.levels, tuple(gap // divisor for gap in term.gaps), term.probability)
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
            sums = list(map(sum, levels.rows))
            square = levels.inner(repeat(1), sums, sums)
            top = sum(levels.linear) * total + square
            value += term.factor * top / total**2
        return value

    @cached_property
    def digest(self) -> str:
        """A text that tells this curve from any other."""
        content = hashlib.sha256(f"{self.limit} {self.unit}".encode())
        for term in self.terms:
            whole = map(hex, term.gaps)
            content.update(" ".join([str(term.factor), *whole, ";"]).encode())
            content.update(term.levels.digest)
        return content.hexdigest()

    def fraction(self) -> tuple[fmpq_poly, fmpq_poly]:
        """The numerator and denominator of the curve in x = exp(−b), in lowest terms."""
        top, bottom = fmpq_poly([]), fmpq_poly([1])
        for term in self.terms:
            levels, gaps = term.levels, term.gaps
            total = _polynomial(zip((0, *gaps), levels.masses, strict=True))
            linear, *images = (
                _polynomial(zip(gaps, row, strict=True)) for row in (levels.linear, *levels.rows)
            )
            x = (_polynomial([(gap, 1)]) for gap in gaps)
            part = linear * total + levels.inner(x, images, images)
            top, bottom = top * total**2 + part * term.factor * bottom, bottom * total**2
            common = top.gcd(bottom)
            top, bottom = top // common, bottom // common
        return top, bottom


def stays_above(terms: Iterable[RiskTerm], level: arb, rate: arb) -> bool:
    """Whether the sum of the terms is certainly above a level of at most 0, from this rate on.

    It is at least a sum of exponentials. By Abel's summation, that sum stays positive if its
    partial sums, in the order of their decay, are positive at the start.
    """
    decay = cache(lambda gap: (-gap * rate).exp())
    lower: dict[int, arb] = defaultdict(arb)
    for term in terms:
        least, *masses = term.levels.masses
        pairs = zip(masses, term.ranges, strict=True)
        greatest = least + sum(mass * decay(gap - spread) for mass, (gap, spread) in pairs)
        for gap, spread, coefficient, power in _minorant(term):
            gap, total = (gap + spread, greatest) if coefficient > 0 else (gap - spread, arb(least))
            lower[gap] += coefficient / total**power * term.factor
    partial = -level
    for gap in sorted(lower):
        partial += lower[gap] * decay(gap)
        if not partial > 0:
            return False
    return True


def _minorant(term: RiskTerm) -> Iterator[tuple[int, int, int, int]]:
    """Tuples (gap, spread, c, power) whose c·exp(−gap·b)/Z^power sum to at most the term.

    Of the quadratic form they keep the first row and column; the rest is semidefinite.
    """
    first, ranges = term.levels.first_step or 0, term.ranges
    for k, (gap, spread) in enumerate(ranges):
        if linear := term.levels.linear[k]:
            yield gap, spread, linear, 1
        if entry := term.levels.first_row[k] * (1 if k == first else 2):
            yield gap + ranges[first][0], spread + ranges[first][1], entry, 2


def _polynomial(terms: Iterable[tuple[int, int]]) -> fmpq_poly:
    coefficients: dict[int, int] = defaultdict(int)
    for power, coefficient in terms:
        coefficients[power] += coefficient
    return fmpq_poly([coefficients[power] for power in range(max(coefficients) + 1)])
