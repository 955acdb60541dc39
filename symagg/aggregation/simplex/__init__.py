"""The one exact solver: minimise wᵀAw over the simplex.

A is any symmetric integer matrix whose form is convex on the plane Σw = 1. So a linear term
cᵀw can be folded in, as (c_j + c_k)/2 in entry (j, k).
"""

from collections.abc import Iterable

from flint import fmpz_mat

from symagg.aggregation.gram import Gram
from symagg.aggregation.simplex.active_set import Rows
from symagg.aggregation.simplex.optima import Optima
from symagg.aggregation.simplex.optimum import EnclosedOptimum, Optimum, SolvedOptimum
from symagg.aggregation.simplex.quadratic import SMALL, Quadratic

__all__ = ["Optimum", "minimise"]

# Up to this size of support, or of entry, the exact solution is about as quick as its enclosure.
_FEW, _SHORT = 40, 2**64


def minimise(matrix: Gram | fmpz_mat | Rows, start: Iterable[int] | None = None) -> Optimum:
    """`start` is a guess at the support. It changes the time, never the answer.

    For a large `Gram`, the support is certified and the exact weights wait until they are read.
    """
    factor = None
    if isinstance(matrix, Gram):
        if start is None and len(matrix) > SMALL and matrix.bound >= _SHORT:
            start = _guess(matrix)
            if len(start) > _FEW and (enclosed := EnclosedOptimum(matrix, start)).is_certified():
                return enclosed
        factor, matrix = matrix.factor, matrix.rows
    rows = matrix.tolist() if isinstance(matrix, fmpz_mat) else matrix
    quadratic = Quadratic(rows)
    point = quadratic.solve(start)
    other = separator = None
    if len(tight := quadratic.tight()) > len(point):
        # Tight residuals lie in the space of the rows, and on a plane there unless the risk is 0.
        dimension = len(factor.shares) - (quadratic.value > 0) if factor else None
        optima = Optima(rows, point, tight, dimension)
        separator, other = optima.separator_or_other()
        if other is not None and (least := optima.least_norm()) != point:
            point, other = least, point
    return SolvedOptimum(quadratic, point, other, separator)


def _guess(gram: Gram) -> list[int]:
    from symagg.aggregation.simplex.guess import guess_from_residuals, guess_support

    residuals = gram.rough_residuals()
    rough = [] if residuals is None else guess_from_residuals(residuals)
    return rough or guess_support(gram.rows, gram.diagonal.index(min(gram.diagonal)))
