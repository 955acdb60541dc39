"""The one exact solver: minimise wᵀAw over the simplex.

A is any symmetric integer matrix whose form is convex on the plane Σw = 1. So a linear term
cᵀw can be folded in, as (c_j + c_k)/2 in entry (j, k).
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from flint import fmpq, fmpz_mat

from symagg.aggregation.gram import Gram
from symagg.aggregation.simplex.optima import Optima
from symagg.aggregation.simplex.quadratic import Quadratic, Rows
from symagg.exact.digits import Rounded, double, rounded
from symagg.exact.precision import cached_property


@dataclass(frozen=True, eq=False)
class Optimum:
    """The optimal weights of least Euclidean norm, and the value wᵀAw.

    `other` and `separator` are as in the least-squares certificate.
    """

    weights: list[fmpq]
    value: fmpq
    support: tuple[int, ...]
    other: list[fmpq] | None
    separator: list[fmpq] | None
    _quadratic: Quadratic

    @property
    def unique(self) -> bool:
        return self.other is None

    def doubles(self) -> list[float]:
        return list(map(double, self.weights))

    def rounded(self, digits: int) -> list[Rounded]:
        return [rounded(weight, digits) for weight in self.weights]

    @cached_property
    def slacks(self) -> list[fmpq]:
        """(Aw)_j − wᵀAw, which is the same at every optimum."""
        return self._quadratic.exact_slacks()


def minimise(matrix: Gram | fmpz_mat | Rows, start: Iterable[int] | None = None) -> Optimum:
    """`start` is a guess at the support. It changes the time, never the answer."""
    if isinstance(matrix, Gram):
        matrix = matrix.rows
    rows = matrix.tolist() if isinstance(matrix, fmpz_mat) else matrix
    quadratic = Quadratic(rows)
    point = quadratic.solve(start)
    other = separator = None
    if len(tight := quadratic.tight()) > len(point):
        optima = Optima(rows, point, tight)
        separator, other = optima.separator_or_other()
        if other is not None and (least := optima.least_norm()) != point:
            point, other = least, point

    def dense(vector: dict[int, fmpq]) -> list[fmpq]:
        zero = fmpq(0)
        return [vector.get(j, zero) for j in range(len(rows))]

    return Optimum(
        dense(point),
        quadratic.value,
        tuple(sorted(point)),
        None if other is None else dense(other),
        None if separator is None else dense(separator),
        quadratic,
    )
