"""Minimise wᵀAw − c Σ w_j log s_j over the simplex, exactly, for whole numbers s_j.

The optimum is piecewise affine in the logarithms, on pieces with rational boundaries. Logarithms
of coprime numbers satisfy no rational equation, so they lie inside one piece. The solver is run at
the rational corners of a small simplex around them. Where all corners have the same support and the
same zero slacks, the conditions of optimality and of least norm are linear, and hold in between.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import sympy
from flint import arb, fmpq

from symagg.aggregation.data import Exprs
from symagg.aggregation.simplex import Optimum, minimise
from symagg.errors import LimitError, UndecidedError
from symagg.exact.expsum import precisions
from symagg.exact.numbers import to_sympy
from symagg.exact.precision import precision

# Each takes one more run of the solver.
MAX_LOGARITHMS = 200


@dataclass(frozen=True)
class LogOptimum:
    """The optimal weights of least norm, and the derivative from them towards each vertex."""

    weights: Exprs
    slacks: Exprs
    unique: bool


def minimise_with_logs(matrix: np.ndarray, factor: fmpq, shares: Sequence[int]) -> LogOptimum:
    """`matrix` is A in Python integers, `factor` is c, and `shares` are the positive s_j."""
    bases = _coprime_factors(shares)
    powers = np.array([[sympy.multiplicity(b, s) for b in bases] for s in shares], dtype=object)
    for bits in precisions():
        # In units of 2^-bits, each logarithm is less than 2 above its entry in `origin`.
        origin = np.array([_log_from_below(base, bits) for base in bases], dtype=object)
        step, scale = 2 * len(bases), int(factor.q) << (bits + 1 if bases else 0)
        corners = [origin, *(origin + step * np.eye(len(bases), dtype=object))]
        optima: list[Optimum] = []
        for corner in corners:
            linear = -int(factor.p) * powers.dot(corner)
            folded = scale * matrix + linear[:, None] + linear
            optima.append(minimise(folded.tolist(), optima[0].support if optima else None))
        if len(set(map(_piece, optima))) == 1:
            pairs = zip(bases, origin, strict=True)
            along = [(2**bits * sympy.log(base) - start) / step for base, start in pairs]
            slacks = ([2 * slack / scale for slack in optimum.slacks] for optimum in optima)
            weights = _between((optimum.weights for optimum in optima), along)
            return LogOptimum(weights, _between(slacks, along), optima[0].unique)
    raise UndecidedError("the optimum is too close to a change of its support to decide")


def _coprime_factors(numbers: Iterable[int]) -> list[int]:
    """Pairwise coprime numbers above 1, of whose powers each of the numbers is a product."""
    factors: list[int] = []
    pending = sorted(set(numbers) - {1})
    while pending:
        number = pending.pop()
        if other := next((factor for factor in factors if math.gcd(factor, number) > 1), None):
            factors.remove(other)
            common = math.gcd(other, number)
            pending += {common, other // common, number // common} - {1}
        else:
            factors.append(number)
        if len(factors) > MAX_LOGARITHMS:
            raise LimitError(
                f"the prior has more coprime factors than the limit of {MAX_LOGARITHMS}"
            )
    return sorted(factors)


def _log_from_below(number: int, bits: int) -> int:
    with precision(2 * bits + number.bit_length()):
        return int((arb(number).log() * 2**bits).lower().floor().unique_fmpz())


def _piece(optimum: Optimum) -> tuple:
    return optimum.support, tuple(slack == 0 for slack in optimum.slacks)


def _between(corners: Iterable[list[fmpq]], along: list[sympy.Expr]) -> Exprs:
    """The vector that is so far along from the first corner towards each of the others."""

    def entry(first: fmpq, *others: fmpq) -> sympy.Expr:
        moves = (to_sympy(other - first) * t for other, t in zip(others, along, strict=True))
        return sympy.Add(to_sympy(first), *moves)

    return tuple(map(entry, *corners))
