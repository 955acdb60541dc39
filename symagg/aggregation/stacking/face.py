"""The optimum on one face of the simplex, enclosed by a step of Newton's method.

The function is φ(w) = Σ w_j − Σ p_i log m_i, with mixtures m = wP and weights of any sign. At its
minimum the weights sum to one. Write g and H for its gradient and Hessian at a guess, λ² for
gᵀH⁻¹g, and ρ for λ/√(min p). As φ/min p is self-concordant, ρ < 1 shows that the minimum exists.

Let it lie at Δ from the guess, and multiply each m_i by 1 + u_i. Then ‖Δ‖² = Σ p_i u_i² in the norm
of H, and the gradient vanishing there gives

    HΔ = −g + Σ_i p_i (P_i/m_i) u_i²/(1 + u_i).

Multiplying by Δ shows that ‖Δ‖ ≤ λ/(1 − ρ), so |u_i| ≤ r = ρ/(1 − ρ). The last term then shows that
Δ is within ‖Δ‖ r/(1 − r) = λρ/((1 − ρ)(1 − 2ρ)) of Newton's step.
"""

from collections.abc import Sequence

import numpy as np
from flint import arb, arb_mat, fmpq

from symagg.aggregation.stacking.likelihoods import Likelihoods, as_matrix, mix


class Face:
    """Some candidates, with their rows of P at the working precision."""

    def __init__(self, data: Likelihoods, members: Sequence[int]) -> None:
        self.data, self.members = data, list(members)
        self.balls = data.balls(members)
        self.rows = as_matrix(self.balls)
        self.chances = np.fromiter(map(arb, data.chances), object)

    def optimum(self, guess: Sequence[arb]) -> list[arb] | None:
        """Balls that hold the only minimum, if the guess is near and the rows independent."""
        guess = [weight.mid() for weight in guess]
        mixtures = mix(guess, self.rows)
        if not (mixtures > arb(0)).all():
            return None
        pulls = self.chances / mixtures
        descent = arb_mat([[gain - 1] for gain in gains(self.rows, pulls)])
        hessian = as_matrix(self.balls * (pulls / mixtures)) * self.rows.transpose()
        inverse = hessian.inv(nonstop=True)
        step = inverse * descent
        decrement = abs((descent.transpose() * step)[0, 0]).upper().sqrt()
        scaled = decrement * arb(fmpq(sum(self.data.shares), min(self.data.shares))).sqrt()
        if not scaled < 0.25:
            return None
        error = decrement * scaled / ((1 - scaled) * (1 - 2 * scaled))
        # With one rounding error more, no radius is too small to be written as a fraction.
        one = arb(1) / 3 * 3
        return [
            weight * one + step[k, 0] + arb(0, 1) * error * abs(inverse[k, k]).upper().sqrt()
            for k, weight in enumerate(guess)
        ]

    def pulls(self, weights: Sequence[arb]) -> np.ndarray:
        """p_i/m_i for each outcome."""
        return self.chances / mix(weights, self.rows)


def gains(rows: arb_mat, pulls: np.ndarray) -> list[arb]:
    """Σ_i p_i P_ji/m_i for each row. At an optimum it is 1 on the support, and nowhere more."""
    return (rows * arb_mat(len(pulls), 1, pulls.tolist())).entries()
