"""An optimum on the simplex, with its long fractions in hand or left until they are asked for."""

from functools import cache, cached_property, partial
from typing import Any

from flint import arb, fmpq, fmpq_mat

from symagg.aggregation.gram import Gram
from symagg.aggregation.simplex.active_set import Point
from symagg.aggregation.simplex.quadratic import Quadratic
from symagg.exact.definite import DefiniteSystem
from symagg.exact.digits import Rounded, double, nearest_double, round_real, rounded
from symagg.exact.expsum import whole_part
from symagg.exact.precision import precision

# Enough to round nearly every weight to a double, at the first attempt.
_FIRST_BITS = 104


class Optimum:
    """The optimal `weights` of least Euclidean norm, and the `value` wᵀAw.

    `slacks` holds (Aw)_j − wᵀAw, which is the same at every optimum. `other` and `separator` are
    as in the least-squares certificate.
    """

    support: tuple[int, ...]
    weights: list[fmpq]
    value: fmpq
    slacks: list[fmpq]
    other: list[fmpq] | None = None
    separator: list[fmpq] | None = None

    @property
    def unique(self) -> bool:
        return self.other is None

    def doubles(self) -> list[float]:
        return list(map(double, self.weights))

    def rounded(self, digits: int) -> list[Rounded]:
        return [rounded(weight, digits) for weight in self.weights]


class SolvedOptimum(Optimum):
    """From the exact active-set method."""

    def __init__(
        self, quadratic: Quadratic, point: Point, other: Point | None, separator: Point | None
    ) -> None:
        size = len(quadratic.rows)
        self._quadratic, self.value = quadratic, quadratic.value
        self.weights, self.support = _dense(point, size), tuple(sorted(point))
        self.other = None if other is None else _dense(other, size)
        self.separator = None if separator is None else _dense(separator, size)

    @cached_property
    def slacks(self) -> list[fmpq]:  # type: ignore[override]
        return self._quadratic.exact_slacks()


class EnclosedOptimum(Optimum):
    """The stationary point of a face. It is the only optimum if `is_certified()`.

    The unknowns are the weights of all but the face's first candidate, which takes the rest.
    """

    def __init__(self, gram: Gram, face: list[int]) -> None:
        self._gram, self.support = gram, tuple(sorted(face))
        block = gram.block(face)
        # Steps from the best candidate are the shortest, and give the best conditioned system.
        best = int(block.diagonal().argmin())
        order = [best, *(k for k in range(len(face)) if k != best)]
        self._face, self._first_row = [face[k] for k in order], block[best, order]
        slopes = self._first_row[1:] - self._first_row[0]
        steps = block[order[1:]][:, order[1:]] - self._first_row[1:] - slopes[:, None]
        self._system, self._shortest = DefiniteSystem(steps, -slopes), min(steps.diagonal())

    def is_certified(self) -> bool:
        """Whether the face is strictly convex, and its weights and the other slacks positive."""
        if not self._system.certified:
            return False
        gram = self._gram
        bits = _FIRST_BITS + (gram.bound // self._shortest).bit_length()
        balls = self._enclose(bits)
        if not all(ball > 0 for ball in balls):
            return False
        with precision(bits + 64):
            whole = [int(whole_part(ball * 2**bits)) for ball in balls]
            errors = (abs(ball * 2**bits - w) for ball, w in zip(balls, whole, strict=True))
            margin = (2 * gram.bound * sum(errors, arb(0))).upper().fmpq()
        images, outside = gram.times(self._face, whole), set(range(len(gram))) - set(self._face)
        return all(images[j] - images[self._face[0]] > margin for j in outside)

    @cached_property
    def weights(self) -> list[fmpq]:  # type: ignore[override]
        numerators, denominator = self._whole_weights
        shares = [fmpq(numerators[0], denominator), *self._system.exact]
        return _dense(dict(zip(self._face, shares, strict=True)), len(self._gram))

    @cached_property
    def value(self) -> fmpq:
        numerators, denominator = self._whole_weights
        return fmpq(self._first_row @ numerators, denominator)

    @cached_property
    def slacks(self) -> list[fmpq]:  # type: ignore[override]
        numerators, denominator = self._whole_weights
        images = self._gram.times(self._face, numerators)
        return [fmpq(image - images[self._face[0]], denominator) for image in images]

    def doubles(self) -> list[float]:
        found = {j: nearest_double(*real) for j, real in self._reals().items()}
        return [found.get(j, 0.0) for j in range(len(self._gram))]

    def rounded(self, digits: int) -> list[Rounded]:
        found = {j: round_real(*real, digits) for j, real in self._reals().items()}
        return [found.get(j, Rounded(0, 0)) for j in range(len(self._gram))]

    @cached_property
    def _whole_weights(self) -> tuple[list[int], int]:
        numerators, denominator = fmpq_mat([self._system.exact]).numer_denom()
        others = list(map(int, numerators.entries()))
        return [int(denominator) - sum(others), *others], int(denominator)

    def _enclose(self, bits: int) -> list[arb]:
        balls = self._system.enclose(bits)
        with precision(bits + 64):
            return [1 - sum(balls), *balls]

    def _reals(self) -> dict[int, tuple[Any, Any]]:
        """Each weight's enclosures and exact comparison, as the rounding functions take them."""
        balls = cache(self._enclose)

        def compare(j: int, boundary: fmpq) -> int:
            return (self.weights[j] > boundary) - (self.weights[j] < boundary)

        return {
            j: (lambda bits, k=k: balls(bits)[k], partial(compare, j))
            for k, j in enumerate(self._face)
        }


def _dense(vector: Point, size: int) -> list[fmpq]:
    zero = fmpq(0)
    return [vector.get(j, zero) for j in range(size)]
