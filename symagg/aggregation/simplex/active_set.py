"""The active-set method for a convex quadratic over x ≥ 0, in exact arithmetic.

This is the loop of Wolfe's minimum-norm point and of Lawson and Hanson's NNLS. It departs
from them in two ways: it starts from a guessed support, and a face with no curvature along
some direction is left along that direction. Each round lowers the objective, so no face
comes twice.
"""

from collections.abc import Sequence
from typing import Protocol

from flint import fmpq, fmpz

Rows = Sequence[Sequence[int | fmpz]]
# The coordinates on a face. Those left out are zero.
Point = dict[int, fmpq]


class Ray(Point):
    """A direction with no curvature, along which the objective does not rise."""


class ConvexObjective(Protocol):
    def stationary(self, face: list[int]) -> Point:
        """The minimum with only these coordinates free, or a `Ray` with a negative entry."""

    def entering(self, point: Point) -> int | None:
        """At the stationary point last returned, a coordinate whose rise would help."""


def descend(objective: ConvexObjective, guess: list[int]) -> Point:
    """A minimiser, positive on a face that has no other stationary point."""
    point = _positive_start(objective, guess)
    while (index := objective.entering(point)) is not None:
        point[index] = fmpq(0)
        point = _settle(objective, point)
    return point


def _positive_start(objective: ConvexObjective, face: list[int]) -> Point:
    while True:
        target = objective.stationary(face)
        if isinstance(target, Ray):
            dependent = max(j for j in face if target[j])
            face = [j for j in face if j != dependent]
        elif len(positive := [j for j in face if target[j] > 0]) < len(face):
            face = positive
        else:
            return target


def _settle(objective: ConvexObjective, point: Point) -> Point:
    """Walk towards the face's minimum, dropping each coordinate that reaches zero on the way."""
    while True:
        target = objective.stationary(list(point))
        if isinstance(target, Ray):
            direction: Point = target
        elif all(value > 0 for value in target.values()):
            return target
        else:
            direction = {j: target[j] - point[j] for j in point}
        step = min(point[j] / -change for j, change in direction.items() if change < 0)
        point = {j: moved for j in point if (moved := point[j] + step * direction[j])}
