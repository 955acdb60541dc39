"""softmax, log_softmax and logsumexp of raw logits, of which some may be masked by −∞.

The logits are exact, so only their differences may be rounded: no offset widens a tolerance,
but for the last places of logsumexp itself.
"""

from abc import abstractmethod
from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from flint import arb, fmpq

from symagg.aggregation.miscalculations import Calculation
from symagg.conformance.procedures.answer import Answer, Output, beyond, entry_fault
from symagg.conformance.procedures.gibbs import GibbsAnswer, weigh
from symagg.conformance.tiers import Tier
from symagg.conformance.values import (
    MINUS_INFINITY,
    Exact,
    Number,
    decimal_number,
    exact,
    nearest,
    rational_number,
)
from symagg.exact.digits import round_real
from symagg.exact.expsum import ExpSum
from symagg.exact.precision import precision

# The id of a mistake, and what its formula gives.
Shortcut = tuple[str, np.ndarray]


class LogitAnswer(Answer):
    @cached_property
    def alive(self) -> np.ndarray:
        return np.isfinite(self.case.logits)

    @cached_property
    def largest(self) -> float:
        return float(self.case.logits.max())

    @cached_property
    def behind(self) -> dict[int, fmpq]:
        """How far each logit that is not masked is below the largest."""
        logits = exact(self.case.logits[self.alive])
        top = max(logits)
        return dict(
            zip(np.flatnonzero(self.alive).tolist(), (top - x for x in logits), strict=True)
        )

    @abstractmethod
    def wrong(self, values: np.ndarray, tier: Tier) -> np.ndarray:
        """Which values are out of tolerance."""

    def fault(self, output: Output, tier: Tier) -> str:
        return entry_fault(self, output.values, self.wrong(output.values, tier))

    def is_mild(self, tier: Tier, alone: bool) -> bool:
        return bool((np.abs(self.case.logits[self.alive]) < -0.9 * tier.log_smallest).all())

    @abstractmethod
    def shortcuts(self, logits: np.ndarray) -> Iterator[Shortcut]:
        """The formulas that are right on paper, and wrong on some logits."""

    def _harmed(self, tier: Tier) -> list[Shortcut]:
        found = [*self.shortcuts(self.given.logits[None])]
        if tier.dtype != "float64":
            # Plain Python and JavaScript work in doubles whatever they are given.
            found += self.shortcuts(self.case.logits[None])
        return [(name, values) for name, values in found if self.wrong(values, tier).any()]

    def hazards(self, tier: Tier) -> Collection[str]:
        return dict.fromkeys(name for name, _ in self._harmed(tier))

    def shows(self, hazard: str, output: Output, tier: Tier) -> bool:
        harmed = (values for name, values in self._harmed(tier) if name == hazard)
        return any(self._agree(output.values, values, tier) for values in harmed)

    def _agree(self, found: np.ndarray, shortcut: np.ndarray, tier: Tier) -> bool:
        """Whether an output went wrong as a shortcut does, or fell back where that has no value."""
        if (lost := np.isnan(shortcut) | np.isposinf(shortcut)).any():
            fallback = found[lost & self.wrong(found, tier)]
            resets = [0, 1 / found.size] if self.returns == "weights" else []
            reset = np.isin(fallback, np.array(resets, tier.dtype))
            return bool(fallback.size and (reset | ~np.isfinite(fallback)).all())
        error, size = np.abs(np.nan_to_num([shortcut - self.right, self.right], neginf=0))
        allowed = error / 4 + tier.relative * size + tier.rounding(0)
        return not beyond(found, shortcut, allowed).any()


def _shifted_log_sum(logits: np.ndarray) -> np.ndarray:
    return logits.max() + np.log(np.exp(logits - logits.max()).sum())


class SoftmaxAnswer(LogitAnswer, GibbsAnswer):
    @cached_property
    def prior(self) -> Exact:
        return [fmpq(int(alive), len(self.behind)) for alive in self.alive]

    @cached_property
    def exponents(self) -> list[Exact]:
        return [[self.behind.get(j, fmpq(0)) for j in range(self.case.count)]]

    def wrong(self, values: np.ndarray, tier: Tier) -> np.ndarray:
        return self.wrong_weights(values, tier)

    def calculation(self, row: int) -> Calculation:
        return replace(
            super().calculation(row),
            risks=(-self.case.logits).tolist(),
            prior=[1] * self.case.count,
            temperature=1,
            weigh=weigh,
            exp=np.exp,
        )

    def shortcuts(self, logits: np.ndarray) -> Iterator[Shortcut]:
        yield "no-max-shift", np.exp(logits) / np.exp(logits).sum()
        yield "rounded-normalizer", np.exp(logits - _shifted_log_sum(logits))


class _LogAnswer(LogitAnswer):
    """Each value is a rational, plus or minus the logarithm of the sum of exp(logit − largest)."""

    @cached_property
    def _log_sum(self) -> Any:
        # The other terms are summed apart from the leading 1, so that tiny ones keep their digits.
        others = sorted(self.behind.values())[1:]

        @lru_cache
        def enclosure(bits: int) -> arb:
            with precision(bits):
                return sum((arb(-gap).exp() for gap in others), arb(0)).log1p()

        return enclosure

    def number(self, start: fmpq, sign: int, digits: int) -> Number:
        def enclosure(bits: int) -> arb:
            with precision(bits):
                return start + sign * self._log_sum(bits)

        def compare(bound: fmpq) -> int:
            terms = [(-gap, fmpq(1)) for gap in self.behind.values()]
            return sign * ExpSum([*terms, (sign * (bound - start), fmpq(-1))]).sign()

        if len(self.behind) == 1:
            return rational_number(start, digits)
        return decimal_number(round_real(enclosure, compare, digits))

    def double(self, start: fmpq, sign: int) -> float:
        return nearest(start) + sign * float(self._log_sum(96))

    @abstractmethod
    def allowed(self, tier: Tier) -> np.ndarray: ...

    def tolerance(self, tier: Tier) -> dict[str, Any]:
        allowed = self.allowed(tier)[0]
        return {self.returns: allowed[0] if self.is_scalar else allowed}

    def wrong(self, values: np.ndarray, tier: Tier) -> np.ndarray:
        return beyond(values, self.right, self.allowed(tier))


class LogSoftmaxAnswer(_LogAnswer):
    returns = "log_weights"

    @cached_property
    def right(self) -> np.ndarray:
        values = np.full(self.shape, -np.inf)
        values[0, self.alive] = [self.double(-gap, -1) for gap in self.behind.values()]
        return values

    @property
    def is_fair(self) -> bool:
        """False where a right value is itself past the range of the floats."""
        return (
            max(map(nearest, self.behind.values())) < np.finfo(self.given.logits.dtype).max.item()
        )

    def stated(self, row: int, digits: int) -> dict[str, Any]:
        masked = decimal_number(MINUS_INFINITY)
        gaps = map(self.behind.get, range(self.case.count))
        return {self.returns: [masked if g is None else self.number(-g, -1, digits) for g in gaps]}

    def allowed(self, tier: Tier) -> np.ndarray:
        """An absolute error in a logarithm is a relative one in its weight."""
        sizes = np.abs(np.nan_to_num(self.right, neginf=0))
        allowed = tier.relative + tier.rounding(self.case.count) + tier.rounding(0) * sizes
        return allowed * self.alive

    def shortcuts(self, logits: np.ndarray) -> Iterator[Shortcut]:
        shifted, plain = np.exp(logits - logits.max()), np.exp(logits)
        yield "underflow", np.log(shifted / shifted.sum())
        yield "no-max-shift", np.log(plain / plain.sum())
        yield "no-max-shift", logits - np.log(plain.sum())
        yield "rounded-normalizer", logits - _shifted_log_sum(logits)


class LogSumExpAnswer(_LogAnswer):
    returns, is_scalar = "value", True

    @cached_property
    def right(self) -> np.ndarray:
        if not self.alive.any():
            return np.array([[-np.inf]])
        return np.array([[self.double(exact([self.largest])[0], 1)]])

    def stated(self, row: int, digits: int) -> dict[str, Any]:
        if not self.alive.any():
            return {self.returns: decimal_number(MINUS_INFINITY)}
        return {self.returns: self.number(exact([self.largest])[0], 1, digits)}

    def allowed(self, tier: Tier) -> np.ndarray:
        """A running logaddexp rounds at the size of the result once for each logit."""
        if not self.alive.any():
            return np.zeros((1, 1))
        size = np.maximum(np.abs(self.right), max(abs(self.largest), 1))
        return tier.relative + tier.rounding(self.case.count) * size

    def shortcuts(self, logits: np.ndarray) -> Iterator[Shortcut]:
        yield "no-max-shift", np.log(np.exp(logits).sum(keepdims=True))
