"""Enclose the solution of a positive definite integer system, without its long fractions.

Floats propose a solution, and refine it from exact residuals. A lower bound on the least
eigenvalue, proved in integers, turns a residual into a bound on the error.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from flint import arb, fmpq, fmpz_mat

from symagg.exact.expsum import whole_part
from symagg.exact.precision import precision

# The diagonal is scaled to just below 2^this.
_SCALE = 50
# Refinement gains a few dozen bits a round. Past this many, the exact solution is the quicker.
MAX_REFINED_BITS = 2**10
_SPARE_BITS = 64


class DefiniteSystem:
    """Ax = b, for a symmetric A that is `certified` positive definite or else not to be used.

    Both are in Python integers.
    """

    def __init__(self, matrix: np.ndarray, right: Sequence[int]) -> None:
        self._matrix, self._right = matrix, list(right)
        # With S = diag(2^shifts), S⁻¹AS⁻¹ has a diagonal between 1/4 and 1.
        self._shifts = np.array([(entry.bit_length() + 1) // 2 for entry in matrix.diagonal()])
        scaled = (matrix << _SCALE) >> (self._shifts[:, None] + self._shifts)
        fits = (np.abs(scaled) <= 2**_SCALE).all()
        self._scaled = scaled.astype(float) if fits else np.zeros(matrix.shape)
        self._least = _least_eigenvalue(self._scaled)
        self.certified = self._least > 0
        self._balls: list[arb] = []
        self._bits = -1

    def __getstate__(self) -> dict[str, Any]:
        # FLINT's matrices and balls cannot be pickled.
        state = vars(self) | {"_balls": [], "_bits": -1}
        return {key: value for key, value in state.items() if key != "_flint"}

    @cached_property
    def exact(self) -> list[fmpq]:
        return self._flint.solve(fmpz_mat(len(self._right), 1, self._right)).entries()

    def enclose(self, bits: int) -> list[arb]:
        """Balls that hold the solution, with radii of about 2^-bits for entries up to 1."""
        # The block also keeps two threads from refining at once.
        with precision(bits + _SPARE_BITS):
            if bits > self._bits:
                refined = self._refined(bits) if bits <= MAX_REFINED_BITS else None
                self._balls, self._bits = refined or list(map(arb, self.exact)), bits
            return self._balls

    @cached_property
    def _flint(self) -> fmpz_mat:
        return fmpz_mat(*self._matrix.shape, self._matrix.ravel().tolist())

    def _refined(self, bits: int) -> list[arb] | None:
        """None if the floats stop gaining. The point is held as integers over 2^places."""
        size, places = len(self._right), bits + int(np.ptp(self._shifts)) + 2 * _SPARE_BITS
        right = fmpz_mat(size, 1, [entry << places for entry in self._right])
        inverse = np.linalg.inv(self._scaled / 2**_SCALE)
        units = np.array([arb(2) ** -int(shift) for shift in self._shifts])
        point, before, ulp = fmpz_mat(size, 1), arb.pos_inf(), arb(2) ** -places
        while True:
            residual = units * np.array((right - self._flint * point).entries(), dtype=object)
            length = abs(residual @ residual).upper().sqrt().upper()
            errors = units * (length * ulp * 2**_SCALE / self._least)
            if (errors < arb(2) ** -bits).all():
                pairs = zip(point.entries(), errors, strict=True)
                return [x * ulp + arb(0, error.upper()) for x, error in pairs]
            if not 16 * length < before:
                return None
            step = units * length * (inverse @ (residual / length).astype(float))
            point, before = point + fmpz_mat(size, 1, list(map(whole_part, step))), length


def _least_eigenvalue(whole: np.ndarray) -> int:
    """A lower bound for any symmetric matrix whose entries are within 1 of these whole numbers.

    Floats propose a factor L that leaves about half of the least eigenvalue. LLᵀ is semidefinite,
    and Gershgorin's discs bound what is left.
    """
    size = len(whole)
    try:
        factor = np.linalg.cholesky(whole - np.linalg.eigvalsh(whole)[0] / 2 * np.eye(size))
    except np.linalg.LinAlgError:
        return 0
    high = np.rint(factor)
    low = np.rint((factor - high) * 2**20)
    # By Cauchy–Schwarz, no sum in the products below then reaches 2⁵³. So they are exact.
    if not max(np.vecdot(high, high).max(), np.vecdot(low, low).max()) < 2**52:
        return 0
    main, cross, fine = (
        (a @ b.T).astype(np.int64) for a, b in ((high, high), (high, low), (low, low))
    )
    # Each entry is within 3 of the true remainder: 1 as given, and 1 for each shift.
    rest = whole.astype(np.int64) - main - ((cross + cross.T) >> 20) - (fine >> 40)
    diagonal = rest.diagonal().copy()
    np.fill_diagonal(rest, 0)
    if int(np.abs(rest).max()) * size >= 2**62:
        return 0
    return int((diagonal - np.abs(rest).sum(axis=1)).min()) - 3 * size
