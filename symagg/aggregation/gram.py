"""The exact Gram matrix of the residuals, and the parts of it that can be had for less."""

from collections.abc import Sequence
from functools import cached_property
from operator import mul
from typing import Any, NamedTuple

import numpy as np
from flint import fmpq, fmpz_mat

from symagg.exact.columns import Column, common_denominator, over_one_denominator
from symagg.exact.products import all_products, residual_products

# With up to this many candidates, the whole matrix costs little more than any part of it.
_FEW_CANDIDATES = 150
# Longer weights are multiplied by the whole matrix, in FLINT.
_SHORT_WEIGHT_BITS = 2**11


class Factor(NamedTuple):
    """Integers with G = E diag(shares) Eᵀ over its denominator. E has a row for each candidate."""

    residuals: np.ndarray
    shares: list[int]


class Gram:
    """G = mean of EᵀE, as integers over one denominator. Every method leaves that out."""

    def __init__(self, rows: list[list[int]], denominator: int) -> None:
        self.rows, self.denominator = rows, denominator

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, index: tuple[int, int]) -> fmpq:
        return fmpq(self.rows[index[0]][index[1]], self.denominator)

    def __getstate__(self) -> dict[str, Any]:
        # FLINT's matrices cannot be pickled.
        return {key: value for key, value in vars(self).items() if key != "matrix"}

    @cached_property
    def matrix(self) -> fmpz_mat:
        return fmpz_mat(self.rows)

    @cached_property
    def diagonal(self) -> list[int]:
        return [row[j] for j, row in enumerate(self.rows)]

    @cached_property
    def bound(self) -> int:
        """No entry is larger."""
        return max(self.diagonal)

    @cached_property
    def factor(self) -> Factor | None:
        """The residuals, where they are fewer than the entries of the matrix."""
        return None

    def rough_residuals(self) -> np.ndarray | None:
        """Doubles near E·√p, unless the whole matrix is cheap or at hand."""
        return None

    def block(self, used: Sequence[int]) -> np.ndarray:
        """The matrix of some of the candidates, in Python integers."""
        return np.array([[self.rows[j][k] for k in used] for j in used], dtype=object)

    def times(self, used: Sequence[int], weights: Sequence[int]) -> list[int]:
        """Gw, for whole weights on some of the candidates."""
        columns = fmpz_mat([self.rows[j] for j in used])
        return list(map(int, (fmpz_mat([list(weights)]) * columns).entries()))

    def form(self, used: Sequence[int], weights: Sequence[int]) -> int:
        """wᵀGw, for whole weights on some of the candidates."""
        vector = fmpz_mat([list(weights)])
        if (factor := self.factor) and len(used) > len(factor.shares):
            errors = (vector * fmpz_mat(factor.residuals[list(used)].tolist())).entries()
            return int(sum(map(mul, factor.shares, map(mul, errors, errors))))
        return int((vector * fmpz_mat(self.block(used).tolist()) * vector.transpose())[0, 0])


class DataGram(Gram):
    """Works from the data, and forms all M² entries only when `rows` is read."""

    def __init__(
        self, y: Column, candidates: Sequence[Column], probabilities: Column | None
    ) -> None:
        self._columns, self._probabilities = [y, *candidates], probabilities
        self._scale = common_denominator(self._columns, slice(None))
        whole = (
            len(y) if probabilities is None else common_denominator([probabilities], slice(None))
        )
        self.denominator = self._scale**2 * whole

    def __len__(self) -> int:
        return len(self._columns) - 1

    @cached_property
    def rows(self) -> list[list[int]]:  # type: ignore[override]
        return self._products(self._columns, all_products).tolist()

    @cached_property
    def diagonal(self) -> list[int]:
        if self._is_whole:
            return [row[j] for j, row in enumerate(self.rows)]
        return self._products(self._columns, np.vecdot).tolist()

    @cached_property
    def bound(self) -> int:
        bits = max(column.bits(slice(None), self._scale) for column in self._columns)
        return self.denominator // self._scale**2 << 2 * (bits + 1)

    @cached_property
    def factor(self) -> Factor | None:
        if (n := len(self._columns[0])) >= len(self):
            return None
        values = over_one_denominator(self._columns, slice(None))[0].astype(object)
        shares = [1] * n
        if self._probabilities is not None:
            shares = over_one_denominator([self._probabilities], slice(None))[0][0].tolist()
        return Factor(values[1:] - values[0], shares)

    def rough_residuals(self) -> np.ndarray | None:
        if self._is_whole:
            return None
        y, *candidates = self._columns
        residuals, responses = np.empty((len(self), len(y))), y.rough()
        with np.errstate(all="ignore"):
            for row, column in zip(residuals, candidates, strict=True):
                np.subtract(column.rough(), responses, out=row)
            if self._probabilities is not None:
                residuals *= np.sqrt(self._probabilities.rough())
        return residuals

    def block(self, used: Sequence[int]) -> np.ndarray:
        if self._is_whole:
            return super().block(used)
        columns = [self._columns[0], *(self._columns[j + 1] for j in used)]
        return self._products(columns, all_products)

    def times(self, used: Sequence[int], weights: Sequence[int]) -> list[int]:
        if self._is_whole or max(map(abs, weights)).bit_length() > _SHORT_WEIGHT_BITS:
            return super().times(used, weights)
        mixture = np.zeros(len(self), dtype=object)
        mixture[list(used)] = np.array(weights, dtype=object)
        return self._products(self._columns, all_products, mixture)[:, 0].tolist()

    @property
    def _is_whole(self) -> bool:
        return len(self) <= _FEW_CANDIDATES or "rows" in vars(self)

    def _products(
        self, columns: Sequence[Column], product: Any, mixture: np.ndarray | None = None
    ) -> np.ndarray:
        total, denominator = residual_products(columns, self._probabilities, product, mixture)
        total, multiple = total.astype(object, copy=False), self.denominator // denominator
        return total if multiple == 1 else total * multiple


def gram(y: Column, candidates: Sequence[Column], probabilities: Column | None) -> Gram:
    return DataGram(y, candidates, probabilities)


def risks(y: Column, candidates: Sequence[Column], probabilities: Column | None) -> list[fmpq]:
    """The diagonal of the Gram matrix alone."""
    total, denominator = residual_products([y, *candidates], probabilities, np.vecdot)
    return [fmpq(value, denominator) for value in total.tolist()]
