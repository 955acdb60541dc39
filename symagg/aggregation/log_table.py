"""The rows of a table of exponential weights, under the log score."""

from collections.abc import Callable
from functools import cache, cached_property, partial
from itertools import compress
from typing import Any

import sympy
from flint import arb, fmpq

from symagg.aggregation.aggregate import Aggregate
from symagg.aggregation.dataset import Dataset
from symagg.aggregation.exponential import ExponentialWeights
from symagg.aggregation.table import Entry, WeightRow, WeightTable, table
from symagg.exact.digits import Rounded, round_real, rounded
from symagg.exact.numbers import to_sympy
from symagg.exact.precision import precision
from symagg.exact.reals import enclose, sign


def table_by_score(problem: Dataset, temperatures: Any, digits: int, **options: Any) -> WeightTable:
    """The table of a problem with either score."""
    if problem.score == "log":
        options["tabulator"] = _LogTabulator
    return table(problem, temperatures, digits, **options)


class _LogTabulator:
    """Rounds from enclosures, and turns to the exact aggregate only at a rounding boundary."""

    def __init__(self, problem: Dataset, digits: int) -> None:
        problem.require_rational()
        self.problem, self.digits = problem, digits
        self._odds = cache(problem.log_score.odds)
        self._risks = cache(lambda bits: [_ball(risk, bits) for risk in problem.risks])

    def row(self, temperature: sympy.Expr) -> WeightRow:
        exact = cache(lambda: ExponentialWeights.of(self.problem, temperature, "mean"))
        limit = temperature in (0, sympy.oo) or not any(self._alive)
        balls = cache(exact().enclose if limit else partial(self._weights, temperature))

        def weight(j: int) -> Rounded:
            return round_real(
                lambda bits: balls(bits)[j], lambda b: exact().compare(j, b), self.digits
            )

        weights = tuple(Entry(weight(j)) for j in range(len(self.problem.names)))
        shown = Entry(None if temperature is sympy.oo else rounded(temperature, self.digits))
        return WeightRow(shown, weights, Entry(self._risk(balls, exact)), temperature)

    @cached_property
    def _alive(self) -> list[bool]:
        pairs = zip(self.problem.prior, self.problem.risks, strict=True)
        return [share != 0 and risk is not sympy.oo for share, risk in pairs]

    def _weights(self, temperature: sympy.Expr, bits: int) -> list[arb]:
        risks, prior = self._risks(bits), self.problem.exact_prior
        with precision(bits):
            best = min(compress(range(len(risks)), self._alive), key=lambda j: risks[j].mid())
            rate, least = -1 / enclose(temperature, bits), self.problem.risks[best]
            masses = [
                arb(share) * (1 if exact == least else ((ball - risks[best]) * rate).exp())
                if alive
                else arb(0)
                for share, exact, ball, alive in zip(
                    prior, self.problem.risks, risks, self._alive, strict=True
                )
            ]
            total = sum(masses)
            return [mass / total for mass in masses]

    def _risk(self, balls: Callable[[int], list[arb]], exact: Callable[[], Aggregate]) -> Rounded:
        """As the heaviest candidate's risk less a gain, which near T = 0 is far below any digit."""
        first = 4 * self.digits + 48
        alive = compress(range(len(self._alive)), self._alive)
        anchor = max(alive, key=lambda j: balls(first)[j].mid())

        def risk(bits: int) -> arb:
            gain = self.problem.log_score.gain(self._odds(anchor, bits), balls(bits), bits)
            with precision(bits):
                return self._risks(bits)[anchor] - gain

        def compare(boundary: fmpq) -> int:
            return sign(exact().risk - to_sympy(boundary))

        return round_real(risk, compare, self.digits)


def _ball(risk: sympy.Expr, bits: int) -> arb:
    return arb.pos_inf() if risk is sympy.oo else enclose(risk, bits)
