"""Audibert's star algorithm: select a candidate, then mix it with the one other that helps most.

J.-Y. Audibert, "Progressive mixture rules are deviation suboptimal", NIPS 20 (2007).
"""

from collections import defaultdict
from dataclasses import dataclass

from flint import fmpq

from symagg.aggregation.aggregate import Aggregate
from symagg.aggregation.data import Exprs
from symagg.aggregation.dataset import Dataset
from symagg.aggregation.simplex import minimise
from symagg.aggregation.simplex.quadratic import Rows
from symagg.exact.numbers import to_sympy


@dataclass(frozen=True, eq=False, repr=False)
class Star(Aggregate):
    """`ties` holds every result of breaking ties, by rising risk. `weights` is the first.

    `chances` has the probability of each, when the ties of either step are broken evenly.
    """

    ties: tuple[Exprs, ...]
    chances: tuple[fmpq, ...]


def star(problem: Dataset) -> Star:
    problem.require_squared("the star algorithm")
    chances, fits = zip(*star_fits(problem.gram.rows), strict=True)
    ties = tuple(tuple(map(to_sympy, weights)) for weights in fits)
    return Star(problem, ties[0], ties, chances)


def selected(gram: Rows) -> list[int]:
    """The candidates of least risk."""
    least = min(row[j] for j, row in enumerate(gram))
    return [j for j, row in enumerate(gram) if row[j] == least]


def star_fits(gram: Rows) -> list[tuple[fmpq, list[fmpq]]]:
    """Each result with its chance, when the ties of either step are broken evenly."""
    centres = selected(gram)
    chances: dict[tuple, fmpq] = defaultdict(fmpq)
    for centre in centres:
        value, points = _best_on_segments(gram, centre)
        for point in points:
            chances[value, point] += fmpq(1, len(centres) * len(points))
    return [
        (chance, [dict(point).get(j, fmpq(0)) for j in range(len(gram))])
        for (_, point), chance in sorted(chances.items())
    ]


def _best_on_segments(gram: Rows, centre: int) -> tuple[fmpq, set[tuple]]:
    """The least value between the centre and another candidate, and the (index, weight) pairs."""
    ends = [sorted((centre, j)) for j in range(len(gram)) if j != centre] or [[centre]]
    optima = [minimise([[gram[j][k] for k in pair] for j in pair]) for pair in ends]
    least = min(optimum.value for optimum in optima)
    return least, {
        tuple((pair[k], optimum.weights[k]) for k in optimum.support)
        for pair, optimum in zip(ends, optima, strict=True)
        if optimum.value == least
    }
