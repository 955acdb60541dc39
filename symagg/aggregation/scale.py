"""The temperatures that suit a problem: weights move while T is near the gaps between risks."""

import math

import sympy

from symagg.aggregation.dataset import Dataset
from symagg.aggregation.weights import least
from symagg.exact.digits import rounded
from symagg.exact.numbers import MAX_EXPONENT

MAX_DEFAULT_TEMPERATURES = 7


def gap_decades(problem: Dataset) -> tuple[float, float]:
    """log₁₀ of the least and the greatest gap between the best risk and another."""
    problem.require_numbers()
    risks = problem.exact_risks if problem.score == "squared" else problem.risks
    alive = [r for r, share in zip(risks, problem.prior, strict=True) if share != 0]
    if problem.score == "squared":
        best = min(alive)
        gaps = [risk - best for risk in alive if risk != best]
    else:
        alive = [risk for risk in alive if risk is not sympy.oo]
        best = alive[least(alive)[0]] if alive else None
        gaps = [rounded(risk - best).value for risk in alive if risk != best]
    ends = [min(gaps), max(gaps)] if gaps else []
    low, high = [math.log10(int(gap.p)) - math.log10(int(gap.q)) for gap in ends] or [0.0, 0.0]
    bound = MAX_EXPONENT - 3  # so that a temperature can be typed back in
    return max(-bound, min(low, bound)), max(-bound, min(high, bound))


def default_temperatures(problem: Dataset) -> list[sympy.Expr]:
    """Both limits, and a few round temperatures from a quarter of the least gap upwards."""
    low, high = gap_decades(problem)
    low, high = low - 0.61, high + 0.41
    decades = range(math.floor(low), math.ceil(high) + 1)
    leading = (1, 2, 5) if 3 * (high - low) <= MAX_DEFAULT_TEMPERATURES else (1,)
    chosen = [(a, k) for k in decades for a in leading if low <= k + math.log10(a) <= high]
    stride = math.ceil(len(chosen) / MAX_DEFAULT_TEMPERATURES)
    return [sympy.S.Zero, *(a * sympy.Integer(10) ** k for a, k in chosen[::stride]), sympy.oo]
