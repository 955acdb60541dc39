"""Float guesses at the support of an optimum. The exact loop repairs a bad one."""

import numpy as np
from flint import arb, arb_mat, fmpz_mat
from scipy.linalg import lapack, solve_triangular
from scipy.optimize import nnls

from symagg.aggregation.simplex.active_set import Rows
from symagg.exact.precision import precision

_ROUNDS = 40
# The weight of the constraints against the norm.
_PENALTY = 1e4


def guess_support(rows: Rows, best: int) -> list[int]:
    """Rebuild points with the Gram matrix `rows`, and run NNLS on [points; 1ᵀ].

    The points are centred on the best one in exact arithmetic, and scaled to unit length, so
    that neither a shared offset nor a wild candidate uses up the precision.
    """
    try:
        exact = np.array(rows, dtype=np.int64)
        if max(exact.max(), -int(exact.min())) >= 2**60:
            raise OverflowError
    except OverflowError:
        exact = np.array(rows, dtype=object)
    slopes = exact[best] - exact[best, best]
    centred = exact - exact[best] - slopes[:, None]
    excess = int(max(centred.diagonal().max(), slopes.max(), -slopes.min())).bit_length() - 900
    if excess > 0:
        centred, slopes = centred >> excess, slopes >> excess
    with np.errstate(all="ignore"):
        return _nearest(centred.astype(float), slopes.astype(float))


def guess_from_residuals(residuals: np.ndarray) -> list[int]:
    """The same from the points themselves, which are overwritten. It is empty if they overflow."""
    with np.errstate(all="ignore"):
        best = residuals[np.vecdot(residuals, residuals).argmin()].copy()
        residuals -= best
        centred, slopes = residuals @ residuals.T, residuals @ best
        # Lengths below 1 count as 1, as they do for integers.
        unit = np.min(centred.diagonal(), where=centred.diagonal() > 0, initial=np.inf)
        centred, slopes = centred / unit, slopes / unit
        finite = np.isfinite(centred).all() and np.isfinite(slopes).all()
        return _nearest(centred, slopes) if finite else []


def _nearest(centred: np.ndarray, slopes: np.ndarray) -> list[int]:
    lengths = np.sqrt(np.maximum(centred.diagonal(), 1))
    factor, order, rank, _ = lapack.dpstrf(centred / lengths / lengths[:, None])
    if not rank:
        return []
    order -= 1
    edges = np.triu(factor[:rank])
    corner = solve_triangular(edges[:, :rank], (slopes / lengths)[order[:rank]], trans="T")
    points = edges * lengths[order] + corner[:, None]
    lifted = np.vstack([points, np.full(len(order), np.linalg.norm(corner) or 1.0)])
    lifted /= np.linalg.norm(lifted, axis=0)
    try:
        weights, _ = nnls(lifted, np.eye(1, rank + 1, rank)[0], maxiter=10 * len(order))
    except RuntimeError, ValueError:
        return []
    return sorted(order[weights > 1e-13 * weights.max()].tolist())


def guess_unused(columns: Rows) -> list[int]:
    """Where w is zero, if it has least norm among the w ≥ 0 with Bw = (1, 0, …, 0).

    Doubles cannot hold columns of B that differ by many orders of magnitude. So each round
    changes coordinates, at high precision, to make the columns in use orthonormal. NNLS then
    solves as much of the problem as doubles can see from there.
    """
    size, rank = len(columns), len(columns[0])
    used = list(range(size))
    seen: list[list[int]] = []
    bits = 2 * max(abs(entry).bit_length() for column in columns for entry in column) + 128
    with precision(bits), np.errstate(all="ignore"):
        whole = arb_mat(fmpz_mat(columns))
        while used not in seen and len(seen) < _ROUNDS:
            seen.append(used)
            basis = _orthonormaliser(fmpz_mat([columns[j] for j in used]))
            images = np.array((whole * arb_mat(basis.T.tolist())).tolist(), dtype=object)
            target = basis[:, 0] / (basis[:, 0] @ basis[:, 0]).sqrt()
            if [j for j, value in enumerate(images @ target) if value.mid() > 0] == used:
                break
            system = np.vstack(
                [_PENALTY * images.T.astype(float).clip(-1e100, 1e100), np.eye(size)]
            )
            system /= np.linalg.norm(system, axis=0)
            try:
                weights = nnls(system, np.pad(target.astype(float), (0, size)), maxiter=30 * size)[
                    0
                ]
            except RuntimeError, ValueError:
                break
            if np.count_nonzero(weights) >= rank:
                used = np.flatnonzero(weights).tolist()
    return sorted(set(range(size)) - set(used))


def _orthonormaliser(columns: fmpz_mat) -> np.ndarray:
    """About the inverse of the Cholesky factor of Σ c cᵀ, over the rows c of the argument."""
    size = columns.ncols()
    square = arb_mat(columns.transpose() * columns).tolist()
    table = np.hstack([np.array(square, dtype=object), np.eye(size, dtype=int) * arb(1)])
    for k in range(size):
        table[k] = [entry.mid() for entry in table[k] / abs(table[k, k].mid()).sqrt()]
        table[k + 1 :, k : size + k + 1] -= np.outer(
            table[k, k + 1 : size], table[k, k : size + k + 1]
        )
    return table[:, size:]
