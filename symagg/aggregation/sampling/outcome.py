"""One sample with the weights fitted to it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import sympy
from flint import fmpq

from symagg.aggregation.data import Exprs
from symagg.aggregation.sampling.population import Sample, quadratic_form
from symagg.aggregation.sampling.procedures import Weights
from symagg.aggregation.sampling.sums import Element
from symagg.aggregation.symbols import in_any_t
from symagg.exact.numbers import exact_text, to_sympy


@dataclass(frozen=True, eq=False, repr=False)
class Outcome:
    """`share` is the part of the sample's probability that these weights get among their ties.

    The values that are not SymPy's serve the sums over all outcomes.
    """

    sample: Sample
    share: fmpq
    fitted: Weights

    @property
    def counts(self) -> tuple[int, ...]:
        """How often each row of the population was drawn."""
        return self.sample.counts

    @property
    def sequence(self) -> tuple[int, ...] | None:
        """The positions of the rows drawn, in order, for a procedure that depends on it."""
        return self.sample.sequence

    @property
    def probability(self) -> sympy.Expr:
        return to_sympy(self.share) * self.sample.population.probability(self.sample)

    @property
    def weights(self) -> Exprs:
        return in_any_t(tuple(map(to_sympy, self.fitted) if self.is_rational else self.fitted))

    @cached_property
    def empirical_risk(self) -> sympy.Expr:
        if self.is_rational:
            return to_sympy(self.exact_empirical_risk)
        n = sum(self.counts)
        shares = [sympy.Rational(count, n) for count in self.counts]
        return self._formula(shares)

    @cached_property
    def population_risk(self) -> sympy.Expr:
        population = self.sample.population
        if self.is_rational:
            return population.ring.expression(self.exact_population_risk)
        return self._formula(population.problem.probabilities)

    def _formula(self, shares: Sequence[sympy.Expr]) -> sympy.Expr:
        return in_any_t(
            self.sample.population.formula_risk(self.sample, tuple(self.fitted), shares)
        )

    @property
    def is_rational(self) -> bool:
        return isinstance(self.fitted, list)

    @property
    def mass(self) -> Element:
        return self.share * self.sample.population.mass(self.sample)

    @property
    def exact_empirical_risk(self) -> fmpq:
        population = self.sample.population
        (gram,) = population.grams([self.sample]).tolist()
        return quadratic_form(gram, list(self.fitted)) / (sum(self.counts) * population.denominator)

    @property
    def exact_population_risk(self) -> Element:
        return self.sample.population.risk(list(self.fitted))

    def __repr__(self) -> str:
        names = "probability", "weights", "empirical_risk", "population_risk"
        drawn = f"sequence={self.sequence}" if self.sequence else f"counts={self.counts}"
        values = (f"{name}={exact_text(getattr(self, name))}" for name in names)
        return f"Outcome({drawn}, {', '.join(values)})"
