"""Exponential weights on squared loss, for a batch and online."""

import math
from collections.abc import Collection
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
from flint import fmpq

from symagg.aggregation.miscalculations import Calculation
from symagg.conformance.procedures.answer import Output, entry_fault
from symagg.conformance.procedures.gibbs import GibbsAnswer, finite_doubles, weigh
from symagg.conformance.procedures.squared import SquaredAnswer
from symagg.conformance.tiers import Tier
from symagg.conformance.values import Exact, exact, nearest
from symagg.errors import LimitError

MAX_ONLINE_WEIGHTS = 2_000_000
# A diagnosis looks at so many rows of online weights.
DIAGNOSED_ROWS = 24


class BatchAnswer(SquaredAnswer, GibbsAnswer):
    @cached_property
    def prior(self) -> Exact:
        shares = exact(self.case.prior)
        total = sum(shares)
        return [share / total for share in shares]

    @cached_property
    def rate(self) -> fmpq:
        temperature, rate = exact([self.case.temperature, self.case.learning_rate])
        return rate if self.case.convention.parameter == "learning_rate" else 1 / temperature

    @cached_property
    def losses(self) -> list[Exact]:
        """What each row of weights weighs."""
        return [[risk * self.summing for risk in self.risks]]

    @property
    def loss_spread(self) -> float:
        """The most that the spread of the candidates amounts to in a loss."""
        return self.spread * self.summing

    @cached_property
    def exponents(self) -> list[Exact]:
        alive = [j for j, share in enumerate(self.prior) if share]
        leasts = [min(row[j] for j in alive) for row in self.losses]
        return [
            [(loss - least) * self.rate for loss in row]
            for row, least in zip(self.losses, leasts, strict=True)
        ]

    @cached_property
    def scaled_losses(self) -> np.ndarray:
        """The losses times the rate, as doubles."""
        return finite_doubles([[loss * self.rate for loss in row] for row in self.losses])

    def doubts(self, tier: Tier) -> np.ndarray:
        # Code that works in logarithms rounds that of a tiny prior at its own size.
        logs = np.nan_to_num(self.log_prior, neginf=0)
        doubts = super().doubts(tier) + float(tier.limits.eps) * np.abs(logs)
        if self.case.y is None:
            return doubts
        least = self.scaled_losses[:, self.case.prior > 0].min(axis=1, keepdims=True)
        return doubts + self.shared_rounding(least, self.loss_spread * nearest(self.rate), tier)

    def weights_fault(self, weights: np.ndarray, tier: Tier) -> str:
        return entry_fault(self, weights, self.wrong_weights(weights, tier))

    def is_mild(self, tier: Tier, alone: bool) -> bool:
        case, exponent = self.case, self.scaled_losses[:DIAGNOSED_ROWS].max()
        largest = max(exponent * case.n, exponent * case.temperature * case.temperature)
        return alone or largest < -0.9 * tier.log_smallest

    def calculation(self, row: int) -> Calculation:
        return replace(
            super().calculation(row),
            prior=(self.case.prior / self.case.prior.sum()).tolist(),
            temperature=self.case.temperature,
            weigh=weigh,
            exp=np.exp,
        )

    @cached_property
    def _lowest(self) -> np.ndarray:
        """The lowest that the logarithm of each weight's plain term has been, up to each row."""
        return np.minimum.accumulate(self.log_prior - self.scaled_losses)

    def _exposed(self, tier: Tier) -> np.ndarray:
        return (self._lowest < tier.log_smallest) & (self.right > tier.negligible)

    def hazards(self, tier: Tier) -> Collection[str]:
        return ["underflow"] if self._exposed(tier).any() else []

    def shows(self, hazard: str, output: Output, tier: Tier) -> bool:
        """Whether the first wrong row has lost a weight whose plain term had left the floats."""
        wrong = self.wrong_weights(output.values, tier)
        row = int(wrong.any(axis=1).argmax())
        exposed, weights = self._exposed(tier)[row], output.values[row]
        if not (wrong.any() and exposed.any()):
            return False
        lost = ~(weights[exposed] > 0)
        subnormal = self._lowest[row][exposed] > math.log(tier.limits.smallest_subnormal) - 1
        reset = any(np.allclose(weights, start) for start in (self.case.prior, 1 / len(weights)))
        return bool(lost.any() or subnormal.any() or reset)


class OnlineAnswer(BatchAnswer):
    @property
    def shape(self) -> tuple[int, int]:
        return self.case.n, self.case.count

    @cached_property
    def _running_losses(self) -> list[Exact]:
        """The losses before each observation, and after the last."""
        if self.case.predictions.size > MAX_ONLINE_WEIGHTS:
            raise LimitError(
                f"the data are past the limit of {MAX_ONLINE_WEIGHTS:,} online weights"
            )
        integers, denominator = self.integers
        squares = (integers[1:] - integers[0]).astype(object).T ** 2
        sums = [[0] * self.case.count, *np.cumsum(squares, axis=0).tolist()]
        summed = self.case.convention.loss == "sum"
        divisors = (denominator**2 * (1 if summed else max(t, 1)) for t in range(len(sums)))
        return [[fmpq(x, d) for x in row] for row, d in zip(sums, divisors, strict=True)]

    @cached_property
    def losses(self) -> list[Exact]:
        return self._running_losses[:-1]

    @property
    def loss_spread(self) -> float:
        return self.spread * self.case.n

    def expected(self, tier: Tier, digits: int) -> dict[str, Any]:
        rows = [dict(enumerate(exact(row))) for row in self.case.predictions]
        return {
            "weights": [self.stated(i, digits)["weights"] for i in range(self.case.n)],
            "predictions": [self.averages(i, [row], digits)[0] for i, row in enumerate(rows)],
        }

    def tolerance(self, tier: Tier) -> dict[str, Any]:
        case, allowed = self.case, self.weight_tolerances(tier)
        inherited = (allowed * np.abs(case.predictions - case.y[:, None])).sum(axis=1)
        own = self.prediction_tolerances(self.right, tier)
        return {"weights": allowed, "predictions": own + inherited}

    def telling_row(self, output: Output | None, tier: Tier) -> int:
        wrong = self.wrong_weights(output.values, tier).nonzero()[0] if output else ()
        return int(min(wrong, default=self.case.n - 1))

    def calculation(self, row: int) -> Calculation:
        summed, seen = self.case.convention.loss == "sum", max(row, 1)
        now, following = self._running_losses[row : row + 2]
        return replace(
            super().calculation(row),
            risks=[nearest(loss) for loss in now],
            next_risks=[nearest(loss) for loss in following],
            loss_factor=1 / seen if summed else seen,
            horizon_factor=1 / self.case.n if summed else None,
        )
