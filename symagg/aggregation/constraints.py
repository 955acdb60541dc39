"""Least squares off the simplex: weights that only sum to one, are only nonnegative, or are free.

C. W. J. Granger and R. Ramanathan, "Improved methods of combining forecasts", Journal of
Forecasting 3 (1984).

Weights that need not sum to one leave the rest to a last candidate that always predicts 0, and an
intercept centres the residuals. So every risk is a form vᵀEv in weights v that do sum to one.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any, Literal, get_args

from flint import fmpq, fmpq_mat, fmpz, fmpz_mat, nmod_mat

from symagg.aggregation.dataset import Dataset
from symagg.aggregation.gram import Gram
from symagg.aggregation.simplex import minimise
from symagg.aggregation.simplex.optima import least_norm, pivot_columns
from symagg.aggregation.simplex.optimum import EnclosedOptimum, Optimum
from symagg.errors import SymaggError
from symagg.exact.expsum import ball_sign

Constraint = Literal["simplex", "sum-to-one", "nonnegative", "none"]
Matrix = Sequence[Sequence[Any]]

# Up to this many weights, their fractions are about as quick to find as their enclosures.
_FEW = 40


@dataclass(frozen=True)
class Model:
    """Which weights are allowed, and whether a constant is added to the predictions."""

    constraint: Constraint = "simplex"
    intercept: bool = False

    def __post_init__(self) -> None:
        if self.constraint not in (known := get_args(Constraint)):
            raise SymaggError(
                f"constraint must be one of {', '.join(known)}, not {self.constraint!r}"
            )
        if self.intercept not in (True, False):
            raise SymaggError(f"intercept must be True or False, not {self.intercept!r}")

    @property
    def sums_to_one(self) -> bool:
        return self.constraint in ("simplex", "sum-to-one")

    @property
    def nonnegative(self) -> bool:
        return self.constraint in ("simplex", "nonnegative")

    @property
    def title(self) -> str:
        """The procedure's name in a report."""
        weights = {"simplex": [], "none": ["unconstrained"]}.get(self.constraint, [self.constraint])
        return ", ".join(["Least squares", *weights, *["with intercept"] * self.intercept])

    def check(self, problem: Dataset) -> None:
        """Refuse a problem that cannot have these weights."""
        if self != SIMPLEX:
            problem.require_squared("a constraint or an intercept")
            self.basis(problem)

    def basis(self, problem: Dataset) -> Dataset:
        """The problem whose Gram matrix the form is made from."""
        return problem if self.sums_to_one and not self.intercept else problem.with_constants

    def form(self, rows: Matrix, denominator: Any) -> tuple[Matrix, Any]:
        """E and its denominator, from the Gram matrix of `basis`, in integers or polynomials."""
        if self.sums_to_one and not self.intercept:
            return rows, denominator
        kept = range(len(rows) - (2 if self.sums_to_one else 1))
        if not self.intercept:
            return [[rows[j][k] for k in kept] for j in kept], denominator
        means = mean_residuals(rows)
        centred = [[denominator * rows[j][k] - means[j] * means[k] for k in kept] for j in kept]
        return centred, denominator**2

    def whole_form(self, problem: Dataset) -> Gram:
        """E for rational data."""
        gram = self.basis(problem).gram
        if self.sums_to_one and not self.intercept:
            return gram
        rows, denominator = self.form(gram.rows, gram.denominator)
        common = math.gcd(denominator, *(entry for row in rows for entry in row))
        return Gram([[entry // common for entry in row] for row in rows], denominator // common)


SIMPLEX = Model()


def mean_residuals(rows: Matrix) -> list[Any]:
    """From the Gram matrix of a problem with constants, over its denominator. The last is for 0."""
    return [row[-1] - row[-2] for row in rows[:-1]]


class _Solved(Optimum):
    """Optimal weights in hand, from which the value and the slacks follow."""

    def __init__(
        self, form: Matrix, weights: list[fmpq], other: Any, separator: Any = None
    ) -> None:
        self.weights, self.other, self.separator = weights, other, separator
        self.support = tuple(j for j, weight in enumerate(weights) if weight)
        gradient = _times(form, [*weights, 1 - sum(weights)][: len(form)])
        # The last weight is free, so its entry of the gradient is the risk.
        self.value = gradient[-1]
        self.slacks = [entry - self.value for entry in gradient]


class _Stationary(EnclosedOptimum):
    """The stationary point of a face, whose weights may have either sign."""

    def is_certified(self) -> bool:
        """Whether it is the only one, and none of its weights is zero."""
        return self._system.certified and all(map(ball_sign, self._enclose(128)))


def minimise_under(form: Gram, constraint: Constraint) -> Optimum:
    """The optimum of least norm. Its members may have an entry for the candidate 0 too."""
    if constraint == "simplex":
        return minimise(form)
    rows, face = form.rows, list(range(len(form)))
    # With the rest of the weight on the last candidate, the risk is wᵀAw − 2bᵀw + c.
    *last, c = rows[-1]
    b = [c - entry for entry in last]
    a = [
        [x + s + t - c for x, t in zip(row, b, strict=False)]
        for row, s in zip(rows, b, strict=False)
    ]
    if constraint == "nonnegative":
        cut, reach = _cut_cone(a, b, c)
        face = list(cut.support) if isinstance(cut, EnclosedOptimum) else []
    if len(face) > _FEW and (stationary := _Stationary(form, face)).is_certified():
        return stationary
    if constraint == "nonnegative":
        return _Solved(rows, *_nonnegative(a, b, cut, reach))
    if constraint == "none":
        return _Solved(rows, *_solve(a, b))
    # Ew is constant.
    equal = [[x - y for x, y in zip(row, rows[0], strict=True)] for row in rows[1:]]
    return _Solved(rows, *_solve([[1] * len(rows), *equal], [1] + [0] * len(equal)))


def _solve(a: Matrix, b: list[int]) -> tuple[list[fmpq], list[fmpq] | None]:
    """The solution of least norm of a square system that has one, and another if there is one."""
    size = len(a)
    for prime in _primes():
        kept = _independent_rows(a, prime)
        if len(kept) == size:
            return fmpz_mat(a).solve(fmpz_mat(size, 1, b)).entries(), None
        rows = fmpz_mat(len(kept), size, [entry for j in kept for entry in a[j]])
        # The part of a vector outside the rows' span is a way to another solution.
        unit = min(set(range(size)) - set(pivot_columns(nmod_mat(rows, prime).rref()[0])))
        targets = fmpz_mat(len(kept), 2, [x for j in kept for x in (b[j], a[j][unit])])
        both = fmpq_mat(size, 2)
        if kept:
            both = rows.transpose() * (rows * rows.transpose()).solve(targets)
        least, inside = both.transpose().tolist()
        other = [w + (k == unit) - x for k, (w, x) in enumerate(zip(least, inside, strict=True))]
        if other != least and _times(a, least) == _times(a, other) == b:
            return least, other
    raise AssertionError("the primes do not run out")


def _cut_cone(a: Matrix, b: list[int], c: int) -> tuple[Optimum, int]:
    """The optimum over w ≥ 0 in units of some K, and K.

    The cone is cut off at Σw = K, which makes it a simplex with a corner at 0. An optimum that
    gives that corner some weight is clear of the cut, and so is one of the cone.
    """
    lengths = [row[j] for j, row in enumerate(a) if row[j]]
    reach = 4 * len(a) << max((c.bit_length() - min(lengths, default=c).bit_length()) // 2 + 1, 0)
    while True:
        edge = [c - reach * entry for entry in b]
        rows = [
            [*(reach**2 * x + s + t - c for x, t in zip(row, edge, strict=True)), s]
            for row, s in zip(a, edge, strict=True)
        ]
        if len(a) in (optimum := minimise(Gram([*rows, [*edge, c]], 1))).support:
            return optimum, reach
        reach *= reach


def _nonnegative(a: Matrix, b: list[int], optimum: Optimum, reach: int) -> tuple[Any, Any, Any]:
    """The weights, another optimum and a separator, from the optimum of the cut cone."""
    weights, other, separator = (
        vector and [reach * entry for entry in vector[:-1]]
        for vector in (optimum.weights, optimum.other, optimum.separator)
    )
    if other:
        tight = [j for j, slack in enumerate(optimum.slacks[:-1]) if not slack]
        if (least := _least_nonnegative(a, b, tight)) != weights:
            weights, other = least, weights
    return weights, other, separator


def _least_nonnegative(a: Matrix, b: list[int], tight: list[int]) -> list[fmpq]:
    """The optimum of least norm: w ≥ 0 and Aw = b, on the candidates with no slack."""
    weights = [fmpq(0)] * len(a)
    block, targets = [[a[j][k] for k in tight] for j in tight], [b[j] for j in tight]
    if not any(targets):
        return weights
    for prime in _primes():
        kept = _independent_rows(block, prime)
        if (first := next((j for j in kept if targets[j]), None)) is None:
            continue
        lead, size = block[first], targets[first]
        rest = [
            [size * x - targets[j] * y for x, y in zip(block[j], lead, strict=True)]
            for j in kept
            if j != first
        ]
        sign = 1 if size > 0 else -1
        found = [abs(size) * w for w in least_norm([[sign * x for x in lead], *rest])]
        if _times(block, found) == targets:
            break
    for j, weight in zip(tight, found, strict=True):
        weights[j] = weight
    return weights


def _primes() -> Iterator[int]:
    return (p for p in count(2**31 - 1) if fmpz(p).is_prime())


def _independent_rows(rows: Matrix, prime: int) -> list[int]:
    """Rows that are independent. Unless the prime is unlucky, they span the rest."""
    return pivot_columns(nmod_mat(fmpz_mat(rows).transpose(), prime).rref()[0])


def _times(rows: Matrix, vector: list[fmpq]) -> list[fmpq]:
    numerators, denominator = fmpq_mat(len(vector), 1, vector).numer_denom()
    return [fmpq(entry, denominator) for entry in (fmpz_mat(rows) * numerators).entries()]
