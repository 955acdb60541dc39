"""A float guess at the support of the optimum. The exact loop repairs a bad one."""

from __future__ import annotations

import numpy as np
from scipy.linalg import lapack, solve_triangular
from scipy.optimize import nnls

from symagg.aggregation.simplex.quadratic import Rows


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
    except (RuntimeError, ValueError):
        return []
    return sorted(order[weights > 1e-13 * weights.max()].tolist())
