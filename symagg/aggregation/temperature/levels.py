"""Candidates grouped by their risk, since those of one level keep their proportions at every T."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from flint import arb_mat, fmpq, fmpq_mat, fmpz_mat

from symagg.aggregation.gram import Gram
from symagg.exact.precision import cached_property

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

    With x = (x_1, x_2, ...) it is `limit + scale * (linear·x / Z + xᵀ quadratic x / Z²)`. The
    matrix is the Gram matrix of the steps from level 0 to the others, so it is semidefinite.
    """

    masses: list[int]
    limit: fmpq
    scale: fmpq
    linear: list[int]
    quadratic: list[list[int]]

    @classmethod
    def of(cls, gram: Gram, shares: Sequence[int], groups: Groups) -> Levels:
        order = [j for group in groups for j in group]
        starts = np.cumsum([0, *map(len, groups[:-1])])
        prior = np.array([shares[j] for j in order], dtype=object)
        sums = np.array(gram.rows, dtype=object)[np.ix_(order, order)]
        for _ in range(2):
            sums = np.add.reduceat(sums * prior, starts, axis=1).T
        masses = np.add.reduceat(prior, starts)
        steps = masses[0] * sums[1:] - np.outer(masses[1:], sums[0])
        quadratic = masses[0] * steps[:, 1:] - np.outer(steps[:, 0], masses[1:])
        scale = fmpq(1, gram.denominator * masses[0] ** 2)
        linear = (2 * steps[:, 0]).tolist()
        return cls(masses.tolist(), sums[0, 0] * scale, scale, linear, quadratic.tolist())

    def __reduce__(self) -> tuple:
        # FLINT's matrices cannot be pickled.
        return Levels, (self.masses, self.limit, self.scale, self.linear, self.quadratic)

    @cached_property
    def matrix(self) -> fmpz_mat:
        """The rows that x is multiplied by: the later masses, `linear`, then `quadratic`."""
        return fmpz_mat([self.masses[1:], self.linear, *self.quadratic])

    @cached_property
    def balls(self) -> arb_mat:
        return arb_mat(self.matrix)

    @cached_property
    def first_step(self) -> int | None:
        """The first position in x whose level predicts otherwise than level 0, if there is one."""
        return next((k for k, row in enumerate(self.quadratic) if row[k]), None)

    @cached_property
    def best_on_line(self) -> LinePoint | None:
        """The best point of the line on which the levels' predictions lie, if there is one."""
        if (first := self.first_step) is None:
            return None
        top, slope = self.quadratic[first], self.linear[first]
        if any(row[k] * top[first] != top[k] ** 2 for k, row in enumerate(self.quadratic)):
            return None
        return LinePoint(
            first + 1,
            fmpq(-slope * self.masses[first + 1], 2 * top[first]),
            fmpq(-(slope**2), 4 * top[first]),
            [2 * c + slope * mass for c, mass in zip([0, *top], self.masses, strict=True)],
        )
