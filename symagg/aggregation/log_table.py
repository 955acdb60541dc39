"""The rows of a table of exponential weights, under the log score."""

from __future__ import annotations

from functools import cache
from typing import Any

import sympy
from flint import arb, fmpq

from symagg.aggregation.aggregate import ExponentialWeights
from symagg.aggregation.dataset import Dataset
from symagg.aggregation.table import Entry, Row, Table, table
from symagg.exact.digits import Rounded, round_real, rounded
from symagg.exact.expsum import ball_sign
from symagg.exact.numbers import to_sympy
from symagg.exact.precision import precision
from symagg.exact.reals import enclose, sign


def table_by_score(problem: Dataset, temperatures: Any, digits: int, **options: Any) -> Table:
    """The table of a problem with either score."""
    if problem.score == "log":
        options["tabulator"] = _LogTabulator
    return table(problem, temperatures, digits, **options)


class _LogTabulator:
    def __init__(self, problem: Dataset, digits: int) -> None:
        problem.require_rational()
        self.problem, self.digits = problem, digits
        self._odds = cache(problem.log_score.odds)

    def row(self, temperature: sympy.Expr) -> Row:
        aggregate = ExponentialWeights.of(self.problem, temperature, "mean")
        weights = tuple(map(Entry, aggregate.rounded(self.digits)))
        shown = Entry(None if temperature is sympy.oo else rounded(temperature, self.digits))
        return Row(shown, weights, Entry(self._risk(aggregate)), temperature)

    def _risk(self, aggregate: ExponentialWeights) -> Rounded:
        """As the heaviest candidate's risk less a gain, which near T = 0 is far below any digit."""
        score, balls = self.problem.log_score, cache(aggregate.enclose)
        rough = balls(4 * self.digits + 48)
        anchor = max(range(len(rough)), key=lambda j: rough[j].mid())
        base = self.problem.risks[anchor]

        def gain(bits: int) -> arb:
            return score.gain(self._odds(anchor, bits), balls(bits), bits)

        def risk(bits: int) -> arb:
            with precision(bits):
                return enclose(base, bits) - gain(bits)

        def compare(boundary: fmpq) -> int:
            if base == to_sympy(boundary) and (found := ball_sign(gain(8 * self.digits + 96))):
                return -found
            return sign(aggregate.risk - to_sympy(boundary))

        return round_real(risk, compare, self.digits)
