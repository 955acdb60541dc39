"""The set of all optima, {w ≥ 0 : B w = b}: is it one point, and which has least norm?"""

from itertools import count
from operator import mul

from flint import fmpq, fmpq_mat, fmpz, fmpz_mat, nmod_mat

from symagg.aggregation.simplex.active_set import Point, Ray, Rows, descend
from symagg.aggregation.simplex.quadratic import Quadratic

# Rounds of the guess that moves every coordinate of the wrong sign at once.
_BLOCK_ROUNDS = 30
# With longer columns an exact round is dear, and floats guess, unless there are too many for NNLS.
_SHORT_COLUMN_BITS, _MOST_GUESSED = 1_000, 1_000
_FIRST_PRIME = 2**31 - 1


class Optima:
    """`point` is an optimum on independent coordinates, and `tight` those with no slack.

    An optimum is a point of the simplex on `tight` where Aw is constant on `tight`. So B has a
    row of ones, and enough of the rows A_j − A_first to span the others. That takes
    at most `dimension` of them, where that is known.
    """

    def __init__(self, rows: Rows, point: Point, tight: list[int], dimension: int | None) -> None:
        self.point = point
        self.order = [*point, *(j for j in tight if j not in point)]
        first = rows[self.order[0]]
        self.pivots = [0, *_spanning(rows, self.order, dimension)]
        edges = [rows[self.order[i]] for i in self.pivots[1:]]
        self.constraints = [
            [1] * len(tight),
            *([e[k] - first[k] for k in self.order] for e in edges),
        ]

    def separator_or_other(self) -> tuple[Point | None, Point | None]:
        """A proof that there is no other optimum, or another optimum.

        Another exists just when a mixture of the unused columns of B lies in the span of the
        used ones, which is a minimum-norm problem modulo that span.
        """
        used, unused = len(self.point), self.order[len(self.point) :]
        # If the used columns span every other, the first of those is enough.
        width = used + 1 if used == len(self.constraints) else len(self.order)
        echelon, denominator, rank = fmpz_mat([row[:width] for row in self.constraints]).rref()
        table = echelon.tolist()
        mixture: Point = {0: fmpq(1)}
        if rank > used:
            rest = fmpz_mat([row[used:] for row in table[used:]])
            nearest = Quadratic((rest.transpose() * rest).tolist())
            mixture = nearest.solve()
            if nearest.value:
                normal = [
                    sum(row[used + k] * u for k, u in mixture.items()) for row in table[used:]
                ]
                return self._separator(
                    echelon, [0] * used + [x * denominator for x in normal]
                ), None
        direction = {unused[k]: u for k, u in mixture.items()}
        for j, row in zip(self.point, table, strict=False):
            direction[j] = -sum(row[used + k] * u for k, u in mixture.items()) / denominator
        step = min(self.point[j] / -change for j, change in direction.items() if change < 0)
        return None, {j: self.point.get(j, 0) + step * change for j, change in direction.items()}

    def _separator(self, echelon: fmpz_mat, normal: list[fmpq]) -> Point:
        """Write a combination of the echelon rows as Av, up to a constant."""
        columns = pivot_columns(echelon)
        square = fmpq_mat([[row[k] for row in self.constraints] for k in columns])
        shares = square.solve(fmpq_mat(len(normal), 1, normal)).entries()
        separator = {self.order[i]: x for i, x in zip(self.pivots, shares, strict=True) if i}
        return {**separator, self.order[0]: -sum(separator.values(), fmpq(0))}

    def least_norm(self) -> Point:
        weights = least_norm(self.constraints)
        return {j: weight for j, weight in zip(self.order, weights, strict=True) if weight}


def least_norm(constraints: Rows) -> list[fmpq]:
    """The w ≥ 0 of least norm with B w = (1, 0, …, 0). One must exist, and B have full row rank."""
    dual = _NormDual(constraints)
    descend(dual, dual.guess())
    return [max(value, fmpq(0)) for value in dual.values]


class _NormDual:
    """The dual of: minimise ‖w‖² where B w = (1, 0, …, 0) and w ≥ 0.

    Its variables are the multipliers of w ≥ 0, and a face is a set of weights held at zero.
    With z = Bᵀλ, the free weights are z_j and the multipliers −z_j. So each step solves a
    system with as many rows as B, however many weights there are.
    """

    def __init__(self, constraints: Rows) -> None:
        self.columns = list(map(list, zip(*constraints, strict=True)))
        self.transposed = fmpz_mat(self.columns)
        self.values: list[fmpq] = []

    def guess(self) -> list[int]:
        length = sum(abs(entry).bit_length() for entry in self.columns[0])
        if length > _SHORT_COLUMN_BITS and len(self.columns) <= _MOST_GUESSED:
            from symagg.aggregation.simplex.guess import guess_unused

            return guess_unused(self.columns)
        good: list[int] = []
        held: list[int] = []
        for _ in range(_BLOCK_ROUNDS):
            if isinstance(self.stationary(held), Ray):
                break
            good, held = held, [j for j, value in enumerate(self.values) if value < 0]
            if held == good:
                break
        return good

    def stationary(self, face: list[int]) -> Point:
        held, rank = set(face), self.transposed.ncols()
        kept = [column for j, column in enumerate(self.columns) if j not in held]
        free = fmpz_mat(kept) if kept else fmpz_mat(1, rank)
        system = free.transpose() * free
        try:
            multipliers = system.solve(fmpz_mat(rank, 1, [1] + [0] * (rank - 1)))
        except ZeroDivisionError:
            return self._ray(system, face)
        numerators, denominator = multipliers.numer_denom()
        self.values = [fmpq(z, denominator) for z in (self.transposed * numerators).entries()]
        return {j: -self.values[j] for j in face}

    def _ray(self, system: fmpz_mat, face: list[int]) -> Ray:
        # Along a null vector μ the dual changes at the rate μ·b, which is its first entry.
        null = fmpz_mat([row[:1] for row in system.nullspace()[0].tolist()])
        change = (self.transposed * null).entries()
        flip = null[0, 0] < 0 or (null[0, 0] == 0 and max(change) <= 0)
        return Ray((j, fmpq(change[j] if flip else -change[j])) for j in face)

    def entering(self, point: Point) -> int | None:
        free = [j for j, value in enumerate(self.values) if value < 0 and j not in point]
        return min(free, key=self.values.__getitem__, default=None)


def _spanning(rows: Rows, order: list[int], dimension: int | None) -> list[int]:
    """The positions in `order` of points that, with the first, span all of them.

    Edges that are independent modulo a prime are independent. They span the rest if no other
    edge has any length left after its projection on them; if one has, the prime was unlucky.
    """
    first = rows[order[0]]
    shifts = [first[k] - first[order[0]] for k in order]
    edges = [
        [rows[j][k] - first[j] - shift for k, shift in zip(order, shifts, strict=True)]
        for j in order
    ]
    for prime in (p for p in count(_FIRST_PRIME) if fmpz(p).is_prime()):
        pivots = pivot_columns(nmod_mat(edges, prime).rref()[0])
        if len(pivots) == dimension:
            break
        rest = sorted(set(range(len(order))) - set(pivots))
        projected = [fmpz(0)] * len(rest)
        scale = fmpz(1)
        if pivots:
            inner = [[edges[j][k] for k in rest] for j in pivots]
            square = fmpz_mat([[edges[j][k] for k in pivots] for j in pivots])
            shares, scale = square.solve(fmpz_mat(inner)).numer_denom()
            pairs = zip(shares.transpose().tolist(), zip(*inner, strict=True), strict=True)
            projected = [sum(map(mul, a, b)) for a, b in pairs]
        if projected == [scale * edges[k][k] for k in rest]:
            break
    return pivots


def pivot_columns(echelon: fmpz_mat | nmod_mat) -> list[int]:
    pivots: list[int] = []
    for k in range(echelon.ncols()):
        if len(pivots) < echelon.nrows() and echelon[len(pivots), k] != 0:
            pivots.append(k)
    return pivots
