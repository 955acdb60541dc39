"""The aggregate with exponential weights, whose closed forms share one denominator."""

from dataclasses import dataclass
from functools import cached_property

import sympy
from flint import arb, fmpq

from symagg.aggregation.aggregate import Aggregate, Loss, check_loss, q, risk_in_q
from symagg.aggregation.closed_forms import FEW, dot, over_pairs, quadratic_risk, tidy
from symagg.aggregation.data import Exprs
from symagg.aggregation.dataset import Dataset
from symagg.aggregation.symbols import T, in_any_t
from symagg.aggregation.weights import masses, read_temperature, weights_at
from symagg.errors import SymaggError
from symagg.exact.numbers import to_sympy
from symagg.exact.precision import precision
from symagg.exact.reals import enclose, sign


@dataclass(frozen=True, eq=False, repr=False)
class ExponentialWeights(Aggregate):
    """The aggregate with w_j ∝ π_j exp(−R_j/T). Its closed forms share one denominator."""

    sums_to_one = True

    temperature: sympy.Expr
    loss: Loss
    masses: Exprs

    @classmethod
    def of(cls, problem: Dataset, temperature: sympy.Expr, loss: Loss) -> ExponentialWeights:
        check_loss(loss)
        if loss == "sum" and problem.is_population:
            raise SymaggError("a population has no summed loss: its rows have probabilities")
        if loss == "sum" and not problem.n:
            raise SymaggError("a Gram matrix has no summed loss: it does not count its rows")
        if temperature is T and any(s.name == T.name and s != T for s in problem.free_symbols):
            raise SymaggError("the data have a symbol T; give the temperature a symbol of its own")
        factor = problem.n if loss == "sum" else 1
        unnormalised = masses(problem.risks, temperature / factor, problem.prior)
        return cls(problem, weights_at(temperature, unnormalised), temperature, loss, unnormalised)

    @classmethod
    def read(cls, problem: Dataset, temperature: object, loss: Loss = "mean") -> ExponentialWeights:
        """At a temperature as a user gives it."""
        return cls.of(problem, read_temperature(temperature, floats=problem.floats), loss)

    def enclose(self, bits: int) -> list[arb]:
        balls = [enclose(mass, bits) for mass in self.masses]
        with precision(bits):
            total = sum(balls)
            return [ball / total for ball in balls]

    def compare(self, j: int, value: fmpq) -> int:
        # Like terms cancel here, so a weight that is a hair from the value is still placed.
        return sign(self.masses[j] - to_sympy(value) * self._total)

    @cached_property
    def _free_symbols(self) -> set[sympy.Symbol]:
        return sympy.Tuple(*self.masses).free_symbols

    def _risk_on(self, problem: Dataset) -> sympy.Expr:
        if problem.score == "log" or (self._rationals and problem.is_numeric):
            return super()._risk_on(problem)
        if problem is self.problem or len(self._used) <= FEW:
            return self._quadratic_on(problem)
        return super()._risk_on(problem)

    def _quadratic_on(self, problem: Dataset) -> sympy.Expr:
        if len(self.weights) == 2:
            return risk_in_q(problem).xreplace({q: self.weights[1]})
        return quadratic_risk(problem, self.masses) / self._total**2

    @cached_property
    def diversity(self) -> sympy.Expr:
        """Σ_{j<k} w_j w_k mean (f_j − f_k)². No term is negative, so nothing cancels."""
        if self._rationals or self.problem.score == "log":
            return super().diversity
        problem, two = self.problem, len(self.weights) == 2
        parts, risks = self.weights if two else self.masses, problem.risks
        spread = over_pairs(
            lambda j, k: tidy(risks[j] - 2 * problem.gram_entry(j, k) + risks[k]), parts
        )
        return in_any_t(spread / (1 if two else self._total**2))

    def at(self, temperature: object) -> ExponentialWeights:
        return ExponentialWeights.read(self.problem, temperature, self.loss)

    @cached_property
    def _total(self) -> sympy.Expr:
        return sympy.Add(*self.masses)

    def _weighted(self, values: dict[int, sympy.Expr]) -> sympy.Expr:
        if len(values) == len(self.weights) == 2:
            return values[0] + tidy(values[1] - values[0]) * self.weights[1]
        return dot([self.masses[j] for j in values], list(values.values())) / self._total
