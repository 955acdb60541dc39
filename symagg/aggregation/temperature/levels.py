"""Candidates grouped by their risk, since those of one level keep their proportions at every T."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from functools import cached_property, reduce
from operator import add, mul
from typing import Any

import numpy as np
from flint import arb, arb_mat, fmpq, fmpq_mat, fmpz, fmpz_mat

from symagg.aggregation.gram import Gram

Groups = tuple[tuple[int, ...], ...]


def whole_shares(distribution: Sequence[fmpq]) -> list[int]:
    """Integers in the same proportions."""
    return [int(share) for share in fmpq_mat([list(distribution)]).numer_denom()[0].entries()]


def ranked(risks: Sequence[int], shares: Sequence[int]) -> tuple[Groups, tuple[int, ...]]:
    """The candidates of positive prior by rising risk, and each later level's gap to the first."""
    members: dict[int, list[int]] = {}
    for j, risk in enumerate(risks):
        if shares[j]:
            members.setdefault(risk, []).append(j)
    order = sorted(members)
    return tuple(tuple(members[risk]) for risk in order), tuple(r - order[0] for r in order[1:])


@dataclass(frozen=True)
class LinePoint:
    """The point with `weight` on `level` and the rest on level 0, and its `value` before scaling.

    The sign of Σ overshoot_k x_k tells on which side of it a mixture lies.
    """

    level: int
    weight: fmpq
    value: fmpq
    overshoot: list[int]


@dataclass(frozen=True, eq=False)
class Levels:
    """The risk of the mixture that gives level k the weight m_k x_k / Z, where x_0 = 1.

    With x = (x_1, x_2, ...) it is `limit + scale * (linear·x / Z + xᵀQx / Z²)`. Q is the Gram
    matrix of the steps from level 0 to the others, so it is semidefinite. It is `rows` itself,
    unless the data have fewer rows than candidates. Then `rows` holds the steps, and
    xᵀQx is the sum of the squares of `rows`·x, times the `row_shares`.
    """

    masses: list[int]
    limit: fmpq
    scale: fmpq
    linear: list[int]
    rows: list[list[int]]
    row_shares: list[int] | None = None

    @classmethod
    def of(cls, gram: Gram, shares: Sequence[int], groups: Groups) -> Levels:
        order = [j for group in groups for j in group]
        starts = np.cumsum([0, *map(len, groups[:-1])])
        prior = np.array([shares[j] for j in order], dtype=object)
        masses, row_shares = np.add.reduceat(prior, starts), None
        if factor := gram.factor:
            sums = np.add.reduceat(factor.residuals[order].T * prior, starts, axis=1)
            rows = masses[0] * sums[:, 1:] - np.outer(sums[:, 0], masses[1:])
            weighted = sums[:, 0] * np.array(factor.shares, dtype=object)
            first, slopes, row_shares = weighted @ sums[:, 0], weighted @ rows, factor.shares
        else:
            sums = gram.block(order)
            for _ in range(2):
                sums = np.add.reduceat(sums * prior, starts, axis=1).T
            steps = masses[0] * sums[1:] - np.outer(masses[1:], sums[0])
            rows = masses[0] * steps[:, 1:] - np.outer(steps[:, 0], masses[1:])
            first, slopes = sums[0, 0], steps[:, 0]
        scale = fmpq(1, gram.denominator * masses[0] ** 2)
        linear = (2 * slopes).tolist()
        return cls(masses.tolist(), first * scale, scale, linear, rows.tolist(), row_shares)

    def __reduce__(self) -> tuple:
        # FLINT's matrices cannot be pickled.
        return Levels, tuple(getattr(self, field.name) for field in fields(self))

    @cached_property
    def matrix(self) -> fmpz_mat:
        """What x is multiplied by: the later masses, `linear`, then the `rows`."""
        return fmpz_mat([self.masses[1:], self.linear, *self.rows])

    @cached_property
    def matrix_rows(self) -> list[list[fmpz]]:
        return self.matrix.tolist()

    @cached_property
    def balls(self) -> arb_mat:
        return arb_mat(self.matrix)

    @cached_property
    def digest(self) -> bytes:
        rows = self.masses, self.linear, self.row_shares or (), *self.rows
        return hashlib.sha256(";".join(" ".join(map(hex, row)) for row in rows).encode()).digest()

    def inner(self, x: Iterable[Any], images: Iterable[Any], others: Iterable[Any]) -> Any:
        """xᵀQy, from x, `rows`·x and `rows`·y. Their entries may be numbers, arrays or series."""
        if self.row_shares is None:
            return reduce(add, map(mul, x, others))
        return reduce(add, map(mul, map(mul, images, others), self.row_shares))

    def apply(self, x: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The later masses, `linear` and the `rows`, each times every column of some balls."""
        product = self.balls * arb_mat(*x.shape, x.ravel().tolist())
        rows = np.fromiter(product.entries(), object).reshape(-1, x.shape[1])
        return rows[0], rows[1], rows[2:]

    def values(self, x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For every column of some balls, the risk less its limit and before its scale, and 1/Z."""
        mass, linear, images = self.apply(x)
        inverse = arb(1) / (mass + arb(self.masses[0]))
        return (linear + self.inner(x, images, images) * inverse) * inverse, inverse

    @cached_property
    def first_step(self) -> int | None:
        """The first position in x whose level predicts otherwise than level 0, if there is one."""
        return next((k for k, entry in enumerate(self._diagonal) if entry), None)

    @cached_property
    def first_row(self) -> list[int]:
        """The row of Q at the `first_step`."""
        if self.row_shares is None:
            return self.rows[self.first_step or 0]
        steps = np.array(self.rows, dtype=object)
        return (
            steps[:, self.first_step or 0] * np.array(self.row_shares, dtype=object) @ steps
        ).tolist()

    @cached_property
    def _diagonal(self) -> list[int]:
        if self.row_shares is None:
            return [row[k] for k, row in enumerate(self.rows)]
        return self.inner((), *[np.array(self.rows, dtype=object)] * 2).tolist()

    @cached_property
    def best_on_line(self) -> LinePoint | None:
        """The best point of the line on which the levels' predictions lie, if there is one."""
        if (first := self.first_step) is None:
            return None
        top, slope = self.first_row, self.linear[first]
        if any(entry * top[first] != top[k] ** 2 for k, entry in enumerate(self._diagonal)):
            return None
        return LinePoint(
            first + 1,
            fmpq(-slope * self.masses[first + 1], 2 * top[first]),
            fmpq(-(slope**2), 4 * top[first]),
            [2 * c + slope * mass for c, mass in zip([0, *top], self.masses, strict=True)],
        )
