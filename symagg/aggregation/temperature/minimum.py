"""The global minimum of a curve: by algebra where its degree is small, and otherwise by search."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

import sympy
from flint import arb, fmpq

from symagg.aggregation.data import Exprs
from symagg.aggregation.temperature.curve import RiskCurve
from symagg.aggregation.temperature.points import (
    Algebraic,
    EndPoint,
    Inside,
    LocalMinimum,
    Point,
    stationary_points,
)
from symagg.aggregation.temperature.search import RateInterval, joined, search
from symagg.exact.expsum import MAX_BITS, precisions
from symagg.exact.numbers import to_sympy
from symagg.exact.precision import precision

# Degrees of the risk as a rational function of exp(−unit/T). Up to the first, every best
# temperature gets a closed form. Up to the second, algebra settles what the search cannot.
CLOSED_FORM_DEGREE = 64
MAX_DEGREE = 2_000
_SEARCH_BITS = 2**14

Status = Literal["attained", "limit", "flat", "undecided"]


@dataclass(frozen=True, eq=False, repr=False)
class Minimum:
    """Where a risk is least over all temperatures.

    `temperatures` lists every minimiser, rising. With the status "limit" they are 0 or ∞, and with
    "flat" T = 1 stands for all. With "undecided" they are only contenders, and every minimiser
    lies in one of the `enclosures`.
    """

    status: Status
    temperatures: Exprs
    enclosures: tuple[tuple[sympy.Expr, sympy.Expr], ...]
    point: Point

    @property
    def temperature(self) -> sympy.Expr:
        return self.temperatures[0]

    @property
    def risk(self) -> sympy.Expr:
        return self.point.risk()

    @property
    def attained(self) -> bool | None:
        """Whether a positive, finite temperature reaches the infimum. None if undecided."""
        return None if self.status == "undecided" else self.status != "limit"

    @property
    def flat(self) -> bool:
        return self.status == "flat"

    @property
    def closed_form(self) -> bool:
        return self.status != "undecided" and isinstance(self.point, Algebraic | EndPoint)

    @property
    def reason(self) -> str:
        """Why the result is undecided, if it is."""
        if self.status != "undecided":
            return ""
        cause = "the minima are tied or degenerate as far as enclosures can tell"
        if self.point.curve.degree > MAX_DEGREE:
            return f"{cause}, and the risk's degree is past the limit of {MAX_DEGREE:,} for algebra"
        return f"{cause}, and {MAX_BITS:,} bits do not prove the tie"


@precision(64)
def minimum(curve: RiskCurve) -> Minimum:
    ends = EndPoint(curve, cold=True), EndPoint(curve, cold=False)
    if curve.degree > CLOSED_FORM_DEGREE:
        roots, cells = search(curve)
        points, settled = _lowest([*ends, *(LocalMinimum(curve, r) for r in roots)], _SEARCH_BITS)
        if settled and not cells and (curve.degree > MAX_DEGREE or not _may_vanish(points[0])):
            return _decided(points)
        if curve.degree > MAX_DEGREE:
            return _undecided(points, cells)
    top, bottom = curve.fraction()
    if top.is_zero():
        return Minimum("flat", (sympy.S.One,), (), ends[0])
    points, settled = _lowest([*ends, *stationary_points(curve, top, bottom)], MAX_BITS)
    return _decided(points) if settled else _undecided(points, [])


def _lowest(points: list[Point], last: int) -> tuple[list[Point], bool]:
    """The points that may be lowest, and whether they are proved to be tied."""
    for bits in precisions(64, last):
        values = {point: point.value(bits) for point in points}
        with precision(bits):
            bounds = [value.upper() for value in values.values() if value.is_finite()]
            points = [point for point in points if not any(values[point] > b for b in bounds)]
            first, *others = points
            if all(_tied(first, other, values[first] - values[other]) for other in others):
                return points, True
    return points, False


def _may_vanish(point: Point) -> bool:
    """Whether the risk looks like zero, which enclosures alone can never show."""
    with precision(128):
        return point.exact is None and not point.value(128) + point.curve.limit > 0


def _tied(first: Point, second: Point, difference: arb) -> bool:
    """Liouville: a nonzero algebraic number of degree d and height h is at least 2^(−d·h)."""
    if first.exact is not None and second.exact is not None:
        return first.exact == second.exact
    if not (first.complexity and second.complexity):
        return False
    (degree, height), (other_degree, other_height) = first.complexity, second.complexity
    return abs(difference) < arb(2) ** -(degree * other_degree * (height + other_height + 1))


def _decided(points: list[Point]) -> Minimum:
    inner = [point for point in points if not isinstance(point, EndPoint)]
    return _result("attained" if inner else "limit", inner or points, [])


def _undecided(points: list[Point], cells: list[RateInterval]) -> Minimum:
    curve = points[0].curve
    # A value inside an open cell may rule out some of the other points.
    inside = [Inside(curve, cell.high or cell.low) for cell in cells[:1]]
    points = _lowest([*inside, *points], 256)[0] if inside else points

    def temperature(rate: fmpq | None) -> sympy.Expr:
        return sympy.S.Zero if rate is None else to_sympy(curve.unit / rate) if rate else sympy.oo

    spans = [(temperature(cell.high), temperature(cell.low)) for cell in cells]
    for point in points:
        if isinstance(point, EndPoint):
            spans.append((point.temperature(""),) * 2)
        elif point not in inside:
            with precision(128):
                ball = point.rate(128)
                spans.append((temperature(ball.upper().fmpq()), temperature(ball.lower().fmpq())))
    return _result("undecided", points, joined(sorted(spans)))


def _result(status: Status, points: list[Point], enclosures: list[tuple]) -> Minimum:
    points = _by_temperature(points)
    labels = ["best", *(f"best{k}" for k in range(2, len(points) + 1))]
    temperatures = tuple(p.temperature(label) for p, label in zip(points, labels, strict=True))
    return Minimum(status, temperatures, tuple(enclosures), points[0])


def _by_temperature(points: list[Point]) -> list[Point]:
    for bits in precisions():
        with precision(bits):
            rates = {point: point.rate(bits) for point in points}
        points = sorted(points, key=lambda point: rates[point].mid(), reverse=True)
        if all(rates[colder] > rates[warmer] for colder, warmer in pairwise(points)):
            break
    return points
