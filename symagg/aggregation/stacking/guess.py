"""Approximate optima, in doubles and at any precision. Nothing here is trusted.

Around weights with mixtures m, the mean log loss is to second order ½ Σ p_i (Σ_j w_j P_ji/m_i − 2)²
plus a constant. So each step is least squares on the simplex.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from flint import arb, fmpz_mat

from symagg.aggregation.simplex.quadratic import Quadratic
from symagg.aggregation.stacking.likelihoods import Likelihoods, as_matrix, mix
from symagg.exact.expsum import whole_part

# Positive weights, as balls of radius 0. Those left out are zero.
Guess = dict[int, arb]

_STEPS = 50
_HALVINGS = 40
# A step weighs the support against this many other candidates.
_NEWCOMERS = 30


def float_guess(data: Likelihoods) -> Guess:
    from scipy.optimize import nnls

    matrix, chances = data.floats, np.array(list(map(float, data.chances)))
    weights = np.full(len(data), 1 / len(data))
    with np.errstate(all="ignore"):
        for _ in range(_STEPS):
            ratios = matrix / (weights @ matrix)
            residuals = ((ratios - 2) * np.sqrt(chances)).T
            lifted = np.vstack([np.linalg.qr(residuals, mode="r"), np.ones(len(data))])
            try:
                target = nnls(lifted, np.eye(1, len(lifted), len(lifted) - 1)[0])[0]
            except RuntimeError, ValueError:
                break
            target /= target.sum()
            changes = target @ ratios - 1
            length = _step_length(changes, lambda moved: chances @ np.log1p(moved) < -1e-15)
            weights = (1 - length) * weights + length * target
            if length == 1 and np.abs(changes).max() < 1e-9:
                break
    return {j: arb(weight) for j, weight in enumerate(weights.tolist()) if weight > 0}


def refined(data: Likelihoods, guess: Guess, bits: int) -> Guess:
    """Better weights, at the working precision of so many bits."""
    balls, chances = data.balls(range(len(data))), np.array(list(map(arb, data.chances)))
    roots, small = np.sqrt(chances), arb(2) ** (-bits // 2)
    weights = np.array([guess.get(j, arb(0)) for j in range(len(data))])
    if not all(m > 0 for m in mix(weights, as_matrix(balls))):
        weights = np.full(len(data), (1 / arb(len(data))).mid())
    support = list(guess)
    # A mixture can be as small as its outcome's probability, and falls by four bits a step.
    for _ in range(_STEPS + (sum(data.shares) // min(data.shares)).bit_length()):
        ratios = balls / mix(weights, as_matrix(balls))
        gains = [gain.mid() for gain in ratios @ chances]
        others = sorted(set(range(len(data))) - set(support), key=gains.__getitem__, reverse=True)
        used = [*np.flatnonzero(weights > 0).tolist(), *support, *others[:_NEWCOMERS]]
        used = list(dict.fromkeys(used))
        residuals = (ratios[used] - 2) * (roots * arb(2) ** bits)
        whole = fmpz_mat([list(map(whole_part, row)) for row in residuals])
        start = [position for position, j in enumerate(used) if j in support]
        best = Quadratic((whole * whole.transpose()).tolist()).solve(start)
        support, target = [used[position] for position in best], np.full(len(data), arb(0))
        target[support] = list(map(arb, best.values()))
        changes = target @ ratios - 1
        length = _step_length(changes, lambda moved: chances @ np.log1p(moved) < 0)
        weights = np.array([w.mid() for w in weights * (1 - length) + target * length])
        if length == 1 and not any(abs(change) > small for change in changes):
            break
    return {j: weight for j, weight in enumerate(weights) if weight > 0}


def _step_length(changes: np.ndarray, is_worse: Callable[[np.ndarray], Any]) -> float:
    """How far to go, when a whole step multiplies each mixture by 1 + change.

    Newton's method can only double a mixture that is too small, so none may fall far at once.
    """
    length = 1.0 if (changes > -0.9375).all() else 0.9375
    for _ in range(_HALVINGS):
        if not is_worse(changes * length):
            break
        length /= 2
    return length
