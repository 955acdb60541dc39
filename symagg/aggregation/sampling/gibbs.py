"""Exponential weights on thousands of samples, whose formulas are written only when asked for."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import sympy
from flint import arb, arb_mat, fmpq

from symagg.aggregation.data import Exprs
from symagg.aggregation.sampling.population import Population, Sample
from symagg.aggregation.temperature.values import exponentials
from symagg.aggregation.weights import masses, normalise
from symagg.exact.constants import CertifiedConstant
from symagg.exact.long import LongPrinter
from symagg.exact.numbers import exact_text
from symagg.exact.precision import precision
from symagg.exact.reals import enclose


@dataclass(frozen=True)
class Gibbs:
    """The weights proportional to π_j exp(−L_j/T), for whole `losses` and T in their unit."""

    losses: tuple[int, ...]
    temperature: sympy.Expr
    prior: Exprs

    def __iter__(self) -> Iterator[sympy.Expr]:
        return iter(self._weights)

    @cached_property
    def _weights(self) -> Exprs:
        losses = tuple(map(sympy.Integer, self.losses))
        return normalise(masses(losses, self.temperature, self.prior))


class GibbsRisks:
    """Each risk of such weights, as that of the sample's best candidate plus a change.

    The change is enclosed without cancellation, so it keeps its digits however cold it is.
    """

    def __init__(self, population: Population, samples: Sequence[Sample], fits: Sequence[Gibbs]):
        self.population, self._temperature = population, fits[0].temperature
        self._counts = np.array([sample.counts for sample in samples], dtype=object).T
        self._alive = [j for j, share in enumerate(population.problem.prior) if share]
        losses = np.array([fit.losses for fit in fits], dtype=object).T[self._alive]
        self._leaders, least = losses.argmin(axis=0), losses.min(axis=0)
        self._gaps, self._unit = losses - least, sum(samples[0].counts) * population.denominator
        risks = population.problem.exact_risks
        self.bases = {
            "population": [risks[self._alive[k]] for k in self._leaders],
            "empirical": [fmpq(loss, self._unit) for loss in least],
        }
        self._known: tuple[int, dict[str, np.ndarray]] = 0, {}

    def changes(self, kind: str, bits: int) -> np.ndarray:
        with precision(bits := max(bits, 128)):
            if self._known[0] < bits:
                self._known = bits, self._changes(bits)
            return self._known[1][kind]

    def _changes(self, bits: int) -> dict[str, np.ndarray]:
        population, problem = self.population, self.population.problem
        prior = np.array([arb(problem.exact_prior[j]) for j in self._alive])[:, None]
        weights = prior * exponentials(self._gaps * (-1 / enclose(self._temperature, bits)))
        weights /= weights.sum(axis=0)
        residuals, squares = population.residuals[self._alive], np.empty_like(self._counts)
        for leader in np.unique(self._leaders):
            led = self._leaders == leader
            steps = arb_mat((residuals - residuals[leader]).T.tolist())
            moves = np.array((steps * arb_mat(weights[:, led].tolist())).tolist(), dtype=object)
            squares[:, led] = moves * (moves + 2 * residuals[leader][:, None])
        chances = np.array([enclose(p, bits) for p in problem.probabilities])
        return {
            "population": chances @ squares / arb(population.denominator),
            "empirical": (self._counts * squares).sum(axis=0) / arb(self._unit),
        }


class LongSum(CertifiedConstant):
    """A number whose formula has thousands of terms. `doit()` and `exact_text` write them out."""

    def __new__(
        cls, label: str, key: str, ball: Callable[[int], arb], formula: Callable[[], sympy.Expr]
    ) -> LongSum:
        self: Any = super().__new__(cls, "R", label, key, ball)
        self._formula = formula
        return self

    def __getnewargs__(self) -> tuple:
        return *self._content[1:], self._ball, self._formula

    def doit(self, **hints: Any) -> sympy.Expr:
        return self._formula()

    def _sympystr(self, printer: Any) -> str:
        whole = isinstance(printer, LongPrinter)
        return f"({exact_text(self.doit())})" if whole else super()._sympystr(printer)
