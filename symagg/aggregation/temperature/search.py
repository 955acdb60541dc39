"""Branch and bound over all rates, for the local minima of a curve that could be the lowest.

Each cell of rates gets a Taylor model. A piece of a cell is dropped once the model shows that
the curve is monotone or concave there, or above a value that it takes elsewhere.
"""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from flint import arb, arb_poly, fmpq

from symagg.aggregation.temperature.curve import RiskCurve, RiskTerm, stays_above
from symagg.aggregation.temperature.expansion import Expansion
from symagg.aggregation.temperature.roots import FIRST_BITS, Root, span
from symagg.aggregation.temperature.thinning import Thinning
from symagg.aggregation.temperature.values import slope_at, value_at
from symagg.errors import LimitError
from symagg.exact.expsum import ball_sign, precisions
from symagg.exact.precision import precision

# A cell that needs a second model costs its number of levels, plus a fixed part.
MAX_WORK = 2_000_000
# The sweep makes a model for each doubling from the least gap to the greatest. These limit the
# doublings, and their product with the number of levels.
MAX_OCTAVES = 8_192
MAX_SWEEP = 500_000
_CELL_WORK = 500
_MAX_DEPTH = 100
_MAX_BITS = 2**16
# Gaps are whole numbers, so by this rate one exponential outweighs all that decay faster.
_LAST_RATE = 2**20
_SPLITS = 4
_BISECTIONS = 20
# Of a curve of many terms, the part that is merged in the model of a cell, by its depth.
_SHARES = 1, 2**-7, 2**-10
_TAIL_SHARE = 2**-6


@dataclass(frozen=True)
class RateInterval:
    """An interval of rates. `high` is None for all rates from `low` on."""

    low: fmpq
    high: fmpq | None


def search(curve: RiskCurve) -> tuple[list[Root], list[RateInterval]]:
    """Simple local minima, and cells left open. With b = 0 and ∞, they hold every minimiser."""
    _check_span(curve)
    state = _Search(curve)
    state.sweep()
    state.settle()
    return sorted(state.minima, key=lambda root: root.low), state.open


def _check_span(curve: RiskCurve) -> None:
    octaves = (curve.greatest_gap // curve.least_gap).bit_length()
    levels = max(len(term.gaps) for term in curve.terms)
    if octaves > (most := min(MAX_OCTAVES, MAX_SWEEP // levels)):
        raise LimitError(
            f"the gaps between the risks differ by a factor past the search's limit of 2^{most}"
        )


class _Model:
    """The curve and its slope on a cell, as polynomials in s from −1 to 1.

    The last coefficient is taken over the whole cell. That is Lagrange's remainder, so each
    polynomial and its derivatives enclose the function and its derivatives. The `terms` stand for
    the curve at the centre, and the `rough` ones over the cell.
    """

    def __init__(
        self, terms: list[RiskTerm], rough: list[RiskTerm], low: fmpq, high: fmpq, order: int
    ) -> None:
        self.centre, self.radius = (low + high) / 2, (high - low) / 2
        expansion = wide = Expansion(terms, arb(self.centre))
        if rough is not terms:
            wide = Expansion(rough, arb(self.centre), expansion.decay)
        values, slopes = expansion.at(arb(self.centre), arb(self.radius), order)
        wide_values, wide_slopes = wide.at(span(low, high), arb(self.radius), order + 1)
        self.values = _derivatives([*values, wide_values[-1]])
        self.slopes = _derivatives([*slopes, wide_slopes[-1]])
        self._decay = expansion.decay
        self.central = values[0] * self.scale(self.centre)
        self.noise = sum(c.rad() for c in slopes[:2])
        self.size = sum(abs(c.mid()) for c in slopes[:2])

    def scale(self, rate: fmpq) -> arb:
        """What the model's value is multiplied by, to give the curve's."""
        return arb(-self._decay * rate).exp()

    def slope(self, rate: fmpq) -> int:
        return ball_sign(self.slopes[0](self._position(rate)))

    def around_root(self, low: fmpq, high: fmpq) -> tuple[fmpq, fmpq]:
        """Closer bounds on the only rate in a piece at which the slope rises through zero."""
        for _ in range(_BISECTIONS):
            if not (side := self.slope(middle := (low + high) / 2)):
                break
            low, high = (low, middle) if side > 0 else (middle, high)
        return low, high

    def ranges(self, low: fmpq, high: fmpq) -> tuple[arb, arb, arb]:
        """The value, the slope and its derivative over a piece, by the mean value theorem."""
        middle = self._position((low + high) / 2)
        offset = arb(0, (high - low) / 2 / self.radius)
        whole = middle + offset
        bend = self.slopes[1](middle) + offset * self.slopes[2](whole)
        rise = self.values[1](middle) + offset * self.values[2](whole)
        return self.values[0](middle) + offset * rise, self.slopes[0](middle) + offset * bend, bend

    def _position(self, rate: fmpq) -> arb:
        return arb((rate - self.centre) / self.radius)


def _derivatives(coefficients: list[arb]) -> tuple[arb_poly, arb_poly, arb_poly]:
    polynomial = arb_poly(coefficients)
    return polynomial, polynomial.derivative(), polynomial.derivative().derivative()


class _Search:
    def __init__(self, curve: RiskCurve) -> None:
        self.curve, self.thinning = curve, Thinning(curve.terms)
        self.bits = 96
        with precision(self.bits):
            self.best = arb(min(curve.start, fmpq(0))).upper()
        self.minima: list[Root] = []
        self.open: list[RateInterval] = []
        self.pending: deque[tuple[fmpq, fmpq, int]] = deque()

    def sweep(self) -> None:
        """Model one octave after another, until the tail is out of the running."""
        high = fmpq(1, 2 ** self.curve.greatest_gap.bit_length())
        if (low := self._first_rate(high)) == high:
            high *= 2
        while low < _LAST_RATE:
            with precision(self._bits(low)):
                if stays_above(self.thinning.terms(low, _TAIL_SHARE), self.best, arb(low)):
                    return
            high = min(high, 2 * low) if low else high
            self._examine(low, high, 0)
            low, high = high, 2 * high
        self.open.append(RateInterval(low, None))

    def settle(self) -> None:
        """Model the pieces that were left, widest first, so that a low value is known early."""
        cost = _CELL_WORK + sum(len(term.gaps) for term in self.curve.terms)
        budget = MAX_WORK // cost
        while self.pending:
            low, high, depth = self.pending.popleft()
            if budget and depth <= _MAX_DEPTH:
                budget -= 1
                self._examine(low, high, depth)
            else:
                self.open.append(RateInterval(low, high))

    def _first_rate(self, high: fmpq) -> fmpq:
        """0, unless the slope vanishes there: then a rate up to which it has no other root."""
        with precision(self._bits(high)):
            if ball_sign(slope_at(self.thinning.terms(fmpq(0), 1), arb(0))[0]):
                return fmpq(0)
        expansion = Expansion(self.curve.terms, arb(0))
        slopes = expansion.slopes_at_start(16)
        order = next((k for k, slope in enumerate(slopes) if slope), None)
        if order == 0:
            return fmpq(0)
        if order is not None:
            for halvings in precisions(1, _MAX_BITS):
                rate = high / 2**halvings
                with precision(self.bits + halvings):
                    wide = expansion.at(span(fmpq(0), rate), arb(1), order + 1)[1]
                if ball_sign(wide[order]):
                    return rate
        self.open.append(RateInterval(fmpq(0), high))
        return high

    def _bits(self, rate: fmpq) -> int:
        """Enough to carry `bits` through exp(−least_gap·rate)."""
        return self.bits + (rate * self.curve.least_gap).ceil().bit_length()

    def _examine(self, low: fmpq, high: fmpq, depth: int) -> None:
        terms = rough = self.curve.terms
        if depth < len(_SHARES):
            rough = self.thinning.terms(low, 1)
            terms = self.thinning.terms(low, _SHARES[depth]) if depth else rough
        while True:
            with precision(self._bits(high)):
                model = _Model(terms, rough, low, high, min(8 + depth**2, 64))
                # No precision makes merged terms sharp.
                sharp = model.noise * 2 ** (32 + 2 * depth) < model.size
                if sharp or terms is not self.curve.terms or self.bits >= _MAX_BITS:
                    self._lower_best(model.central)
                    left = joined(list(self._unsettled(model, low, high, _SPLITS)))
                    break
            self.bits *= 2
        for start, end in left:
            middle = (start + end) / 2
            halves = [(start, middle), (middle, end)]
            for part in halves if end - start > model.radius else [(start, end)]:
                self.pending.append((*part, depth + 1))

    def _unsettled(
        self, model: _Model, low: fmpq, high: fmpq, splits: int
    ) -> Iterator[tuple[fmpq, fmpq]]:
        """The parts of a piece that this model cannot settle."""
        value, slope, bend = model.ranges(low, high)
        if ball_sign(slope) or bend < 0:
            return
        if value.lower() * model.scale(high if value > 0 else low) > self.best:
            return
        sides = model.slope(low), model.slope(high)
        if bend > 0 and (sides[0] > 0 or sides[1] < 0):
            return
        if bend > 0 and sides == (-1, 1):
            self._keep(Root(partial(slope_at, self.curve.terms), *model.around_root(low, high)))
        elif splits and any(sides):
            middle = (low + high) / 2
            yield from self._unsettled(model, low, middle, splits - 1)
            yield from self._unsettled(model, middle, high, splits - 1)
        else:
            yield low, high

    def _keep(self, root: Root) -> None:
        self.minima.append(root)
        rate = root.enclose(max(self._bits(root.high) - 32, FIRST_BITS))
        self._lower_best(value_at(self.curve.terms, rate))

    def _lower_best(self, value: arb) -> None:
        if value.upper() < self.best:
            self.best = value.upper()


def joined[Bound](intervals: list[tuple[Bound, Bound]]) -> list[tuple[Bound, Bound]]:
    """Rising intervals, with those that touch made one."""
    runs: list[tuple[Bound, Bound]] = []
    for low, high in intervals:
        runs.append((runs.pop()[0] if runs and runs[-1][1] == low else low, high))
    return runs
