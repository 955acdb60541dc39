"""What each candidate gave to each outcome: exact probabilities, or exact logarithms of them."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import mul

import numpy as np
from flint import arb, arb_mat, fmpq, fmpz_mat

from symagg.errors import SymaggError
from symagg.exact.columns import Column, over_one_denominator
from symagg.exact.expsum import ExpSum
from symagg.exact.precision import precision

# The exponential of anything lower is 0 as a double.
_UNDERFLOW = -800


@dataclass(frozen=True, eq=False)
class Likelihoods:
    """The matrix P, with a row of `integers` for each candidate and a column for each outcome.

    An entry is 0 where it is not `possible`. Otherwise it is integer/denominator, or with
    `logarithmic` the exponential of that. Outcomes of probability 0 are left out, and equal ones
    are merged, so outcome i has the probability p_i ∝ `shares[i]`. Logarithms are taken relative
    to each outcome's greatest, whose mean is the `offset`.
    """

    integers: np.ndarray
    possible: np.ndarray
    denominator: int
    shares: list[int]
    logarithmic: bool
    offset: fmpq
    # The first row of the data, counted from 0, that every candidate holds impossible.
    excluded_row: int | None

    @classmethod
    def of_probabilities(
        cls, columns: Sequence[Column], row_probabilities: Column | None = None
    ) -> Likelihoods:
        integers, denominator = over_one_denominator(columns, slice(None))
        for j, i in np.argwhere(integers < 0)[:1]:
            raise SymaggError(f"candidate {j + 1}, row {i + 1}: the probability is negative")
        return cls._of(integers, integers > 0, denominator, row_probabilities, None)

    @classmethod
    def of_logs(
        cls,
        columns: Sequence[Column],
        impossible: np.ndarray | None = None,
        row_probabilities: Column | None = None,
    ) -> Likelihoods:
        """`impossible` marks each −∞, with a row for each candidate."""
        integers, denominator = over_one_denominator(columns, slice(None))
        possible = np.ones(integers.shape, bool)
        if impossible is not None:
            possible = ~np.asarray(impossible, bool)
            integers = np.where(possible, integers, integers.min())
        tops = integers.max(axis=0)
        relative = np.where(possible, integers - tops, 1)
        return cls._of(relative, possible, denominator, row_probabilities, tops.tolist())

    @classmethod
    def _of(
        cls,
        integers: np.ndarray,
        possible: np.ndarray,
        denominator: int,
        row_probabilities: Column | None,
        tops: list[int] | None,
    ) -> Likelihoods:
        """Impossible entries all hold one integer that no other entry does."""
        shares = [1] * integers.shape[1]
        if row_probabilities is not None:
            shares = over_one_denominator([row_probabilities], slice(None))[0][0].tolist()
        first: dict[tuple, int] = {}
        merged: Counter[int] = Counter()
        for i, outcome in enumerate(integers.T.tolist()):
            if shares[i]:
                merged[first.setdefault(tuple(outcome), i)] += shares[i]
        kept, reached = list(merged), possible.sum(axis=0)
        return cls(
            integers[:, kept].astype(object, copy=False),
            possible[:, kept],
            denominator,
            list(merged.values()),
            tops is not None,
            fmpq(sum(map(mul, shares, tops or ())), sum(shares) * denominator),
            next((i for i in kept if not reached[i]), None),
        )

    def __len__(self) -> int:
        """The number of candidates."""
        return len(self.integers)

    @cached_property
    def chances(self) -> list[fmpq]:
        """The probabilities p of the outcomes."""
        total = sum(self.shares)
        each = {share: fmpq(share, total) for share in set(self.shares)}
        return [each[share] for share in self.shares]

    @cached_property
    def digest(self) -> str:
        """A text that tells these data from any others."""
        whole = self.denominator, *self.shares, *self.integers.ravel()
        text = f"{self.logarithmic} {self.offset} {len(self)} {' '.join(map(hex, whole))}"
        return hashlib.sha256(text.encode()).hexdigest()

    @cached_property
    def floats(self) -> np.ndarray:
        """P roughly, with each outcome scaled so that its greatest entry is 1."""
        if not self.logarithmic:
            return (self.integers / self.integers.max(axis=0)).astype(float)
        logs = np.maximum(self.integers, _UNDERFLOW * self.denominator) / self.denominator
        with np.errstate(under="ignore"):
            return np.exp(logs.astype(float)) * self.possible

    def balls(self, candidates: Sequence[int]) -> np.ndarray:
        """Those rows of P, at the working precision."""
        block = self.integers[list(candidates)]
        whole = arb_mat(fmpz_mat(*block.shape, block.ravel().tolist()))
        entries = (whole * (1 / arb(self.denominator))).entries()
        balls = np.fromiter(map(arb.exp, entries) if self.logarithmic else entries, object)
        balls[~self.possible[list(candidates)].ravel()] = arb(0)
        return balls.reshape(block.shape)

    def entry(self, candidate: int, outcome: int) -> tuple[fmpq, fmpq]:
        """The r and c for which P_ji = c·exp(r)."""
        value = fmpq(self.integers[candidate, outcome], self.denominator)
        if self.logarithmic:
            return value, fmpq(int(self.possible[candidate, outcome]))
        return fmpq(0), value

    def mixture(self, weights: dict[int, fmpq], outcome: int) -> ExpSum:
        """Σ w_j P_ji for one outcome i, exactly."""
        pairs = ((self.entry(j, outcome), weight) for j, weight in weights.items())
        return ExpSum((rate, factor * weight) for (rate, factor), weight in pairs)

    def overlaps(self, candidates: Sequence[int]) -> fmpz_mat:
        """A Gram matrix whose null vectors are the rational relations among those rows of P.

        Exponentials of distinct rationals are independent over the rationals, so with
        logarithms each value of an outcome counts as a direction of its own.
        """
        block = self.integers[list(candidates)]
        if not self.logarithmic:
            matrix = fmpz_mat(block.tolist())
            return matrix * matrix.transpose()
        codes = np.unique(block, return_inverse=True)[1].reshape(block.shape)
        possible = self.possible[list(candidates)]
        return fmpz_mat([((codes == row) & possible).sum(axis=1).tolist() for row in codes])

    def enclose_risk(self, weights: Sequence[fmpq | arb], bits: int) -> arb:
        """The mean log loss of nonnegative weights. It is +∞ if they exclude an outcome."""
        used = [j for j, weight in enumerate(weights) if not weight == 0]  # noqa: SIM201
        if not self.possible[used].any(axis=0).all():
            return arb.pos_inf()
        with precision(bits):
            mixtures = mix([weights[j] for j in used], as_matrix(self.balls(used)))
            return -sum(map(mul, map(arb.log, mixtures), self.chances), arb(self.offset))


def as_matrix(balls: np.ndarray) -> arb_mat:
    return arb_mat(*balls.shape, balls.ravel().tolist())


def mix(weights: Iterable[fmpq | arb], rows: arb_mat) -> np.ndarray:
    """Σ w_j P_ji for every outcome i."""
    return np.fromiter((arb_mat([list(weights)]) * rows).entries(), object)
