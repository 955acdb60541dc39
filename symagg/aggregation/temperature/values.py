"""A curve's value and slope at one rate, for all terms of the same levels at once."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from flint import arb

from symagg.aggregation.temperature.curve import RiskTerm
from symagg.aggregation.temperature.levels import Levels


def value_at(terms: Iterable[RiskTerm], rate: arb) -> arb:
    total = arb(0)
    for levels, gaps, factors in _grouped(terms):
        total += factors @ levels.values(exponentials(gaps * -rate))[0]
    return total


def slope_at(terms: Iterable[RiskTerm], rate: arb) -> tuple[arb, arb]:
    """The slope, and its derivative."""
    slope = bend = arb(0)
    for levels, gaps, factors in _grouped(terms):
        # Each name holds a function of the rate, and its first two derivatives.
        x = [exponentials(gaps * -rate)]
        x += [-gaps * x[0], gaps * gaps * x[0]]
        total, linear, images = zip(*map(levels.apply, x), strict=True)
        square = [levels.inner(x[k], images[k], images[0]) for k in range(3)]
        square[1:] = 2 * square[1], 2 * (square[2] + levels.inner(x[1], images[1], images[1]))
        total = total[0] + arb(levels.masses[0]), *total[1:]
        top = [a + b for a, b in zip(linear, _quotient(square, total), strict=True)]
        _, first, second = _quotient(top, total)
        slope, bend = slope + factors @ first, bend + factors @ second
    return slope, bend


def exponentials(balls: np.ndarray) -> np.ndarray:
    return np.fromiter(map(arb.exp, balls.flat), object, balls.size).reshape(balls.shape)


def _quotient(top: Sequence[np.ndarray], bottom: Sequence[np.ndarray]) -> list[np.ndarray]:
    value = top[0] / bottom[0]
    first = (top[1] - value * bottom[1]) / bottom[0]
    cross = first * bottom[1]
    return [value, first, (top[2] - cross - cross - value * bottom[2]) / bottom[0]]


def _grouped(terms: Iterable[RiskTerm]) -> Iterator[tuple[Levels, np.ndarray, np.ndarray]]:
    """The gaps, with a column for each term, and the terms' factors."""
    groups: dict[Levels, list[RiskTerm]] = defaultdict(list)
    for term in terms:
        groups[term.levels].append(term)
    for levels, alike in groups.items():
        gaps = np.fromiter((gap for term in alike for gap in term.balls), object)
        factors = np.fromiter((arb(term.factor) for term in alike), object)
        yield levels, gaps.reshape(len(alike), -1).T, factors
