"""Weights in proportion to prior × exp(−exponent), whether the exponents are losses or logits."""

import math
from abc import abstractmethod
from collections.abc import Sequence
from functools import cache, cached_property
from typing import Any

import numpy as np
from flint import arb, fmpq

from symagg.aggregation.miscalculations import Vector
from symagg.conformance.procedures.answer import Answer, beyond
from symagg.conformance.tiers import Tier
from symagg.conformance.values import Exact, Number, decimal_number, nearest, rational_number
from symagg.exact.digits import round_real
from symagg.exact.expsum import ExpSum
from symagg.exact.precision import precision

# A vector's entries by position. Those left out are 0.
Sparse = dict[int, fmpq]

_BITS = 96
_LARGEST_EXPONENT = 1e300


class GibbsAnswer(Answer):
    @cached_property
    @abstractmethod
    def prior(self) -> Exact:
        """Shares that sum to 1."""

    @cached_property
    @abstractmethod
    def exponents(self) -> list[Exact]:
        """A row for each row of weights, in which the least with a positive prior is 0."""

    def doubts(self, tier: Tier) -> np.ndarray:
        """How far rounding may move each exponent. Of given numbers it rounds only differences."""
        return tier.rounding(self.case.n) * np.abs(self.gaps)

    @cached_property
    def gaps(self) -> np.ndarray:
        return finite_doubles(self.exponents)

    @cached_property
    def log_prior(self) -> np.ndarray:
        with np.errstate(divide="ignore"):
            return np.log([nearest(share) for share in self.prior])

    def enclosed_weights(self, row: int, bits: int = _BITS) -> list[arb]:
        pairs = zip(self.prior, self.exponents[row], strict=True)
        with precision(bits):
            terms = [arb(-exponent).exp() * share if share else arb(0) for share, exponent in pairs]
            total = sum(terms)
            return [term / total for term in terms]

    @cached_property
    def right(self) -> np.ndarray:
        rows = map(self.enclosed_weights, range(len(self.exponents)))
        return np.array([[float(weight) for weight in row] for row in rows])

    def stated(self, row: int, digits: int) -> dict[str, Any]:
        units = [{j: fmpq(1)} for j in range(self.case.count)]
        return {"weights": self.averages(row, units, digits)}

    def averages(self, row: int, vectors: Sequence[Sparse], digits: int) -> list[Number]:
        """Averages of vectors under one row's weights."""
        enclosed = cache(lambda bits: self.enclosed_weights(row, bits))
        terms = list(zip(self.exponents[row], self.prior, strict=True))
        is_prior = not any(exponent for exponent, share in terms if share)

        def average(values: Sparse) -> Number:
            def enclosure(bits: int) -> arb:
                with precision(bits):
                    return sum((enclosed(bits)[j] * v for j, v in values.items() if v), arb(0))

            def compare(bound: fmpq) -> int:
                gaps = (values.get(j, 0) - bound for j in range(len(terms)))
                pairs = zip(terms, gaps, strict=True)
                return ExpSum((-exponent, share * gap) for (exponent, share), gap in pairs).sign()

            if is_prior:
                return rational_number(sum(self.prior[j] * v for j, v in values.items()), digits)
            return decimal_number(round_real(enclosure, compare, digits))

        return [average(values) for values in vectors]

    def tolerance(self, tier: Tier) -> dict[str, Any]:
        return {"weights": self.weight_tolerances(tier)[0]}

    def weight_tolerances(self, tier: Tier) -> np.ndarray:
        """How far each weight can move when every exponent is off by its rounding."""
        weights, doubts, logs = self.right, self.doubts(tier), self.log_prior - self.gaps
        with np.errstate(all="ignore"):
            upper = _shares(logs + doubts, logs - doubts)
            lower = _shares(logs - doubts, logs + doubts)
        # exp(z - logsumexp(z)) rounds the normaliser at the size of z: by no more than others add.
        leader = weights.argmax(axis=1, keepdims=True)
        normaliser = np.minimum(
            np.take_along_axis(doubts, leader, 1), -4 * np.log(weights.max(axis=1, keepdims=True))
        )
        relative = tier.relative + tier.rounding(self.case.count) + normaliser
        moved = np.maximum(upper - weights, weights - lower).clip(0)
        return moved + relative * weights + tier.negligible

    def wrong_weights(self, weights: np.ndarray, tier: Tier) -> np.ndarray:
        # Most outputs are within the part of the tolerance that needs no working out.
        outside = beyond(weights, self.right, tier.relative * self.right + tier.negligible)
        if outside.any():
            outside &= beyond(weights, self.right, self.weight_tolerances(tier))
        return outside

    def noise(self, tier: Tier) -> np.ndarray:
        return 10 * tier.relative * self.right + tier.negligible


def finite_doubles(rows: list[Exact]) -> np.ndarray:
    values = np.array([[nearest(value) for value in row] for row in rows])
    return values.clip(-_LARGEST_EXPONENT, _LARGEST_EXPONENT)


def weigh(risks: Vector, temperature: float, prior: Vector) -> Vector:
    """Exponential weights in doubles, for the catalogue of mistakes."""
    least = min(risk for risk, share in zip(risks, prior, strict=True) if share)
    terms = [
        share and share * math.exp((least - risk) / temperature)
        for risk, share in zip(risks, prior, strict=True)
    ]
    total = sum(terms)
    return [term / total for term in terms]


def _shares(own: np.ndarray, others: np.ndarray) -> np.ndarray:
    """exp(own_j) over itself plus the sum of exp(others_k) for k ≠ j, along each row."""
    nothing = np.full((len(own), 1), -np.inf)
    before = np.logaddexp.accumulate(np.hstack([nothing, others[:, :-1]]), axis=1)
    after = np.logaddexp.accumulate(np.hstack([nothing, others[:, :0:-1]]), axis=1)[:, ::-1]
    return np.exp(-np.logaddexp(0, np.logaddexp(before, after) - own))
