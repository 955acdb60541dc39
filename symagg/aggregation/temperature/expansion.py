"""Taylor series of a curve, in Arb at any rate and in rationals at rate 0."""

from collections.abc import Callable, Sequence
from functools import cache, reduce
from operator import add, mul
from typing import Any

from flint import arb, arb_mat, arb_series, fmpq, fmpq_mat, fmpq_series

from symagg.aggregation.temperature.curve import RiskTerm
from symagg.aggregation.temperature.levels import Levels
from symagg.exact.precision import precision, series_length

# With a few levels of like mass, no exponential outweighs the first by enough to matter.
_EVEN = 4
# For up to this many series, a product by a matrix is not worth its conversions.
_FEW = 3


class Expansion:
    """Series of a curve and of its slope, both multiplied by exp(decay·b), which keeps their signs.

    Each exponential is taken relative to those that weigh most near a given rate. That changes
    no value, and keeps the series small over a wide interval.
    """

    def __init__(self, terms: Sequence[RiskTerm], near: arb, decay: int | None = None) -> None:
        self.terms = terms
        with precision(53):
            self.shifts = [_shifts(term, near.mid()) for term in terms]
        slowest = min((later - whole for later, whole in self.shifts), default=0)
        self.decay = slowest if decay is None else decay

    def at(self, rate: arb, step: arb, order: int) -> tuple[list[arb], list[arb]]:
        """The first coefficients of the curve and of its slope, in s at b = rate + step·s."""
        try:
            return self._series(arb_series, _ball_product, rate, step, order)
        except ValueError:
            # FLINT refuses to divide by a ball that holds zero.
            return [arb("nan")] * order, [arb("nan")] * order

    def slopes_at_start(self, order: int) -> list[fmpq]:
        """The coefficients of the slope at b = 0, exactly."""
        return self._series(fmpq_series, _exact_product, fmpq(0), fmpq(1), order)[1]

    def _series(
        self, series: Any, product: Callable[[Levels, list], list], rate: Any, step: Any, order: int
    ) -> tuple[list, list]:
        length = order + 1

        def coefficients(value: Any) -> list:
            known = value.coeffs()
            return known + [type(rate)(0)] * (length - len(known))

        @cache
        def exponential(gap: int, spread: int = 0) -> Any:
            factor = arb(-gap, spread) if spread else -gap
            return series([factor * rate, factor * step], prec=length).exp()

        first_mass = cache(lambda whole, mass: exponential(-whole) * mass)

        def times(levels: Levels, x: list) -> list:
            if len(x) <= _FEW:
                return [reduce(add, map(mul, x, row)) for row in levels.matrix_rows]
            return [series(row, prec=length) for row in product(levels, list(map(coefficients, x)))]

        with series_length(length):
            total = series([], prec=length)
            for term, (later, whole) in zip(self.terms, self.shifts, strict=True):
                relative = [exponential(gap - later, spread) for gap, spread in term.ranges]
                mass, linear, *images = times(term.levels, relative)
                square = term.levels.inner(relative, images, images)
                common = exponential(later - whole)
                inverse = (common * mass + first_mass(whole, term.levels.masses[0])).inv()
                ratio = (linear + common * square * inverse) * inverse
                total += ratio * exponential(later - whole - self.decay) * term.factor
            slope = total.derivative() - total * (self.decay * step)
            return coefficients(total)[:order], coefficients(slope)[:order]


def _shifts(term: RiskTerm, rate: arb) -> tuple[int, int]:
    """The mean gap of the later levels; and the same again if they outweigh level 0, or else 0."""
    first, (least, *masses) = term.gaps[0], term.levels.masses
    if sum(masses) <= _EVEN * min(least, masses[0]):
        return first, 0
    pairs = zip(term.gaps, masses, strict=True)
    weights = [(gap - first, mass * ((first - gap) * rate).exp()) for gap, mass in pairs]
    total = sum((weight for _, weight in weights), arb(0))
    offset = (sum((gap * weight for gap, weight in weights), arb(0)) / total).mid()
    later = first + (int(offset.fmpq().floor()) if 1 < offset < term.gaps[-1] else 0)
    return later, later if total * (-first * rate).exp() > least else 0


def _ball_product(levels: Levels, rows: list) -> list:
    return (levels.balls * arb_mat(rows)).tolist()


def _exact_product(levels: Levels, rows: list) -> list:
    return (levels.matrix * fmpq_mat(rows)).tolist()
