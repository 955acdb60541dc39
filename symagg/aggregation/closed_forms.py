"""Weighted sums and quadratic forms in SymPy, built in the shape that reads best."""

from collections.abc import Callable, Sequence

import sympy

from symagg.aggregation.data import Exprs
from symagg.aggregation.dataset import Dataset

# SymPy is slow to multiply two exponentials, so longer closed forms avoid doing it M² times.
FEW = 8


def dot(left: Sequence[sympy.Expr], right: Sequence[sympy.Expr]) -> sympy.Expr:
    return sympy.Add(*(a * b for a, b in zip(left, right, strict=True)))


def quadratic_risk(problem: Dataset, weights: Exprs) -> sympy.Expr:
    """wᵀGw."""
    return over_pairs(lambda j, k: (1 if j == k else 2) * problem.gram_entry(j, k), weights)


def over_pairs(coefficient: Callable[[int, int], sympy.Expr], parts: Exprs) -> sympy.Expr:
    """Σ_{j≤k} c_jk x_j x_k: term by term for a few, and else with each x_j taken out."""
    used = [j for j, part in enumerate(parts) if part != 0]
    rows = {j: [(coefficient(j, k), parts[k]) for k in used if k >= j] for j in used}
    if len(used) <= FEW:
        return sympy.Add(*(sympy.Mul(c, parts[j], x) for j in used for c, x in rows[j]))
    return sympy.Add(*(parts[j] * sympy.Add(*(c * x for c, x in rows[j])) for j in used))


def tidy(value: sympy.Expr) -> sympy.Expr:
    """Polynomials read best multiplied out, and everything else as it stands."""
    polynomial = not value.is_Rational and value.free_symbols and value.is_polynomial()
    return sympy.expand(value) if polynomial else value
