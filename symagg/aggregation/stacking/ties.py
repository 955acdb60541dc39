"""What no precision can show: a rational optimum, a slack of zero, and the choice among optima."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from flint import arb, fmpq, fmpq_mat, fmpz

from symagg.aggregation.simplex import Optimum, minimise
from symagg.aggregation.simplex.active_set import Point
from symagg.aggregation.simplex.optima import pivot_columns
from symagg.aggregation.stacking.likelihoods import Likelihoods, as_matrix
from symagg.errors import UndecidedError
from symagg.exact.expsum import ExpSum
from symagg.exact.numbers import to_fraction

# Of one product, when a sum of quotients of exponentials is put over one denominator.
_MAX_TERMS = 20_000
# A fraction is worth checking if the chance of so short a one lying in the ball is below 2^-this.
_SURPRISE = 16


class Sharing(NamedTuple):
    """The optimum of least norm: each weight as a linear form in those of the face."""

    forms: dict[int, list[fmpq]]
    unique: bool


def rational_optimum(data: Likelihoods, face: Sequence[int], balls: Sequence[arb]) -> Point | None:
    """The optimum on the face, if its balls hold short fractions that prove to be it."""
    point: Point = {}
    for j, ball in zip(face, balls, strict=True):
        if (fraction := fmpq(1) if len(face) == 1 else _short_fraction(ball)) is None:
            return None
        point[j] = fraction
    # The slacks have mean zero under any weights that sum to one, so one need not be checked.
    proved = sum(point.values()) == 1 and all(slack_sign(data, point, j) == 0 for j in face[1:])
    return point if proved else None


def _short_fraction(ball: arb) -> fmpq | None:
    middle, bits = ball.mid().fmpq(), (ball.rel_accuracy_bits() - _SURPRISE) // 2
    near = to_fraction(middle).limit_denominator(2 ** max(bits, 0))
    fraction = fmpq(near.numerator, near.denominator)
    return fraction if abs(fraction - middle) <= ball.rad().fmpq() else None


def slack_sign(data: Likelihoods, point: Point, candidate: int) -> int | None:
    """The sign of 1 − Σ p_i P_ji/m_i at rational weights. None if its exact form is too long."""
    # Outcomes whose mixtures are in proportion share a denominator.
    groups: dict[tuple, list] = {}
    for i, chance in enumerate(data.chances):
        bottom = sorted(data.mixture(point, i).terms)
        rate, factor = bottom[-1]
        top = data.mixture({candidate: chance / factor}, i).terms
        key = tuple((r - rate, c / factor) for r, c in bottom)
        groups.setdefault(key, []).extend((r - rate, c) for r, c in top)
    total, denominator = ExpSum.constant(1), ExpSum.constant(1)
    for key, terms in groups.items():
        part, divisor = ExpSum(terms), ExpSum(key)
        ratio = ExpSum(term for term in part.terms if not term[0])
        if part == ratio * divisor:
            part, divisor = ratio, ExpSum.constant(1)
        if (
            max(len(total.terms), len(denominator.terms)) * len(part.terms + divisor.terms)
            > _MAX_TERMS
        ):
            return None
        total, denominator = total * divisor - part * denominator, denominator * divisor
    try:
        return total.sign()
    except UndecidedError:
        return None


def slack_signs_in_span(
    data: Likelihoods, face: Sequence[int], candidates: Sequence[int]
) -> dict[int, int]:
    """For each candidate that is Σ c_k P_k over the face, with c rational, the sign of 1 − Σ c_k.

    That is its slack at the face's optimum, whatever the optimum is. Outcomes that the face holds
    in the same proportions are added up first, as the slack cannot tell them apart.
    """
    size, everyone = len(face), [*face, *candidates]
    sums: dict[tuple, list[fmpq]] = defaultdict(lambda: [fmpq(0)] * len(everyone))
    groups: dict[tuple, int] = {}
    for i, share in enumerate(data.shares):
        entries = [data.entry(j, i) for j in everyone]
        rate, factor = next(entry for entry in entries if entry[1])
        scaled = [(r - rate, c / factor) if c else (c, c) for r, c in entries]
        group = groups.setdefault(tuple(map(str, scaled[:size])), len(groups))
        for position, (r, c) in enumerate(scaled):
            sums[group, str(r)][position] += share * c
    rows = fmpq_mat([_whole(row) for row in sums.values()])
    table = (rows.transpose() * rows).tolist()
    square = fmpq_mat([row[:size] for row in table[:size]])
    solved = square.solve(fmpq_mat([row[size:] for row in table[:size]])).transpose().tolist()
    return {
        j: (sum(c) < 1) - (sum(c) > 1)
        for position, (j, c) in enumerate(zip(candidates, solved, strict=True), size)
        if np.dot(c, table[position][:size]) == table[position][position]
    }


def _whole(values: list[fmpq]) -> list[fmpz]:
    """Integers in the same proportions."""
    return fmpq_mat([values]).numer_denom()[0].entries()


def least_norm(data: Likelihoods, corners: Sequence[Point], tied: Sequence[int]) -> Sharing | None:
    """The choice among all weights with the same mixtures as the optimum on a face.

    That optimum is the one corner, or lies between as many corners as it has weights. Where they
    all lead to one support, the conditions of least norm are linear, and hold in between.
    """
    face = list(corners[0])
    tight = [*face, *tied]
    overlaps = data.overlaps(tight)
    if data.logarithmic and not _independent(
        data, [tight[k] for k in pivot_columns(overlaps.rref()[0])]
    ):
        return None
    matrix = np.array(overlaps.tolist(), dtype=object)
    optima: list[Optimum] = []
    for corner in corners:
        whole, scale = fmpq_mat([list(corner.values())]).numer_denom()
        linear = np.dot(whole.entries(), matrix[: len(face)])
        distance = matrix * scale - linear - linear[:, None]
        optima.append(minimise(distance.tolist(), range(len(face))))
    if len({optimum.support for optimum in optima}) > 1:
        return None
    support = optima[0].support
    images = fmpq_mat([[optimum.weights[k] for k in support] for optimum in optima])
    if len(corners) == 1:
        forms = fmpq_mat(images.tolist() * len(face))
    else:
        forms = fmpq_mat([list(corner.values()) for corner in corners]).solve(images)
    members = (tight[k] for k in support)
    return Sharing(dict(zip(members, forms.transpose().tolist(), strict=True)), optima[0].unique)


def corners_around(face: Sequence[int], balls: Sequence[arb]) -> list[Point]:
    """Positive rational weights, between which lie any in the balls that sum to one."""
    # A little lower than they need be, so that the corners differ whatever the optimum.
    lows = [(ball.lower() - ball.rad()).lower().fmpq() for ball in balls]
    spare = 1 - sum(lows)
    return [{j: low + spare * (j == k) for j, low in zip(face, lows, strict=True)} for k in face]


def _independent(data: Likelihoods, candidates: Sequence[int]) -> bool:
    """Whether rows of P are certainly independent over the reals."""
    rows = as_matrix(data.balls(candidates))
    return (rows * rows.transpose()).det() > 0
