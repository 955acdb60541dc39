"""What the procedures under squared loss share: the exact risks, and the scale of a tolerance."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
from flint import fmpq, fmpq_mat, fmpz_mat

from symagg.aggregation import gram
from symagg.aggregation.miscalculations import Calculation
from symagg.conformance.case import Case
from symagg.conformance.procedures.answer import Answer, Output
from symagg.conformance.tiers import Tier
from symagg.conformance.values import Exact, exact, nearest, nearest_floats, versus
from symagg.errors import LimitError
from symagg.exact.columns import Column, over_one_denominator
from symagg.exact.packing import read_array

# A few distant candidates may widen the spread only to this multiple of its median.
_WIDEST_SPREAD = 1e3
# The rounding of a shared loss may blur only this share of the spread.
_MOST_BLUR = 1 / 32


class SquaredAnswer(Answer):
    """The answer to a case of predictions and responses, or of risks alone."""

    def __init__(self, case: Case) -> None:
        super().__init__(case)
        case, dtype = self.case, case.convention.dtype
        self.columns: Sequence[Column] = ()  # The response, then the candidates.
        if case.y is None:
            self.risks = exact(case.risks)
            return
        self.columns = [read_array(v, str, "binary") for v in (case.y, *case.predictions.T)]
        self.risks = gram.risks(self.columns[0], self.columns[1:], None)
        self.case = replace(case, risks=nearest_floats(self.risks, dtype).astype(float))
        if not np.isfinite(self.case.risks).all():
            width = "double" if dtype == "float64" else dtype
            raise LimitError(f"the candidates' risks are past the range of a {width}")

    @cached_property
    def moments(self) -> fmpq_mat:
        """The second moments of (f_1, ..., f_M, y)."""
        zero = Column.of_integers(np.zeros(self.case.n, int))
        moments = gram.gram(zero, [*self.columns[1:], self.columns[0]], None)
        return fmpq_mat(moments.matrix) / moments.denominator

    @cached_property
    def integers(self) -> tuple[np.ndarray, int]:
        """The response and each candidate as a row of integers, and their denominator."""
        table = np.vstack([self.case.y, self.case.predictions.T])
        column = read_array(table.ravel(), str, "binary")
        integers, denominator = over_one_denominator([column], slice(None))
        return integers.reshape(table.shape), denominator

    def spread_about(self, weights: np.ndarray) -> float:
        """The largest mean squared distance of a candidate from a mixture.

        y has no part in it, so it stays as it is under an error that all candidates share.
        """
        predictions = self.case.predictions
        steps = predictions - predictions[:, [weights.argmax()]]
        with np.errstate(over="ignore"):
            distances = ((steps - (steps @ weights)[:, None]) ** 2).mean(axis=0)
        distinct = sorted(set(distances.tolist()) - {0}) or [0.0]
        return min(distinct[-1], _WIDEST_SPREAD * distinct[len(distinct) // 2])

    @cached_property
    def spread(self) -> float:
        """The spread about the best candidate."""
        return self.spread_about(np.eye(1, self.case.count, self.case.risks.argmin())[0])

    def shared_rounding(self, loss: np.ndarray | float, spread: float, tier: Tier) -> np.ndarray:
        """What rounding may do to a loss that every candidate has.

        Plain code rounds it in proportion. That is excused only while it leaves the candidates'
        differences standing, since code that finds those differences directly keeps them.
        """
        rounding = tier.rounding(self.case.n)
        direct = rounding * np.sqrt(loss) * spread**0.5 + _MOST_BLUR * spread if spread else np.inf
        return np.minimum(rounding * loss, direct)

    def fault(self, output: Output, tier: Tier) -> str:
        if (fault := self.weights_fault(output.values, tier)) or output.predictions is None:
            return fault
        implied = (self.case.predictions * output.values).sum(axis=1)
        allowed = self.prediction_tolerances(output.values, tier)
        within = np.abs(output.predictions - implied) <= allowed
        if within.all():
            return ""
        i = int(within.argmin())
        return (
            f"its weights pass, but predictions[{i}] is {versus(output.predictions[i], implied[i])}"
        )

    def weights_fault(self, weights: np.ndarray, tier: Tier) -> str:
        raise NotImplementedError

    def prediction_tolerances(self, weights: np.ndarray, tier: Tier) -> np.ndarray:
        """How far each prediction may be from that of the weights which came with it.

        A float near the data's offset cannot be closer than its own last place.
        """
        case = self.case
        size = np.maximum(np.abs(case.predictions).max(axis=1), np.abs(case.y))
        unnormalised = np.abs(weights.sum(axis=1) - 1)
        apart = np.ptp(case.predictions, axis=1)
        return (tier.rounding(case.count) + unnormalised) * size + tier.relative * apart

    @property
    def summing(self) -> int:
        """The declared loss of all the data, over the mean loss."""
        return self.case.n if self.case.convention.loss == "sum" else 1

    def calculation(self, row: int) -> Calculation:
        return replace(
            super().calculation(row),
            risks=[nearest(risk * self.summing) for risk in self.risks],
            loss_factor=self.case.n / self.summing**2,
        )


def quadratic_form(matrix: fmpq_mat | fmpz_mat, vector: Exact) -> fmpq:
    row = fmpq_mat([vector])
    return (row * matrix * row.transpose())[0, 0]
