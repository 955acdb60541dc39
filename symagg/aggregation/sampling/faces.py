"""Minimise many small quadratic forms over the simplex, when they share a few supports.

The solver finds a support on one form. Array arithmetic then solves on that support for all the
others, and keeps each solution that is certified to be the only optimum.
"""

import numpy as np
from flint import fmpq

from symagg.aggregation.simplex import minimise

# The array work allowed, in passes over all the forms.
_PASSES = 8


def minimise_each(matrices: np.ndarray) -> list[list[fmpq]]:
    """The weights that `minimise` gives, for each of a stack of matrices of Python integers."""
    found: dict[int, list[fmpq]] = {}
    pending, budget = np.arange(len(matrices)), _PASSES * len(matrices)
    tried, support = set(), None
    while len(pending):
        first = int(pending[0])
        optimum = minimise(matrices[first].tolist(), support)
        found[first], support, pending = optimum.weights, optimum.support, pending[1:]
        if support not in tried and 0 < len(pending) <= budget:
            tried.add(support)
            budget -= len(pending)
            tops, bottoms, certain = _on_face(matrices[pending], list(support))
            solved = pending[certain].tolist(), tops[certain].tolist(), bottoms[certain].tolist()
            for index, row, bottom in zip(*solved, strict=True):
                found[index] = [fmpq(top, bottom) for top in row]
            pending = pending[~certain]
    return [found[index] for index in range(len(matrices))]


def _on_face(matrices: np.ndarray, face: list[int]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The stationary weights as numerators and denominators, and where they are the only optimum.

    That takes a form that is strictly convex on the face, with positive weights and slacks.
    """
    base, *others = face
    steps = matrices[:, others] - matrices[:, [base]]
    system = np.concatenate([steps[:, :, others] - steps[:, :, [base]], -steps[:, :, [base]]], 2)
    solution, bottoms, definite = _eliminate(system)
    tops = np.zeros(matrices.shape[:2], dtype=object)
    tops[:, others], tops[:, base] = solution, bottoms - solution.sum(1)
    outside = [j for j in range(matrices.shape[1]) if j not in face]
    slacks = (matrices[:, outside] - matrices[:, [base]])[:, :, face] @ tops[:, face, None]
    return tops, bottoms, definite & (tops[:, face] > 0).all(1) & (slacks > 0).all((1, 2))


def _eliminate(system: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Fraction-free Gauss–Jordan elimination (Bareiss). Its pivots are the leading minors."""
    previous = np.ones((len(system), 1, 1), dtype=object)
    definite = np.ones(len(system), dtype=bool)
    for k in range(system.shape[1]):
        row, column, rest = system[:, [k], 1:], system[:, :, :1], system[:, :, 1:]
        definite &= column[:, k, 0] > 0
        pivot = np.where(definite[:, None, None], column[:, [k]], 1)
        system = (pivot * rest - column * row) // previous
        system[:, [k]], previous = row, pivot
    return system[:, :, 0], previous[:, 0, 0], definite
