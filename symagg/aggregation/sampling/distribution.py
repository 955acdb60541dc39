"""Every outcome of a procedure on samples of one size, and what follows from them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cmp_to_key
from itertools import islice
from typing import TYPE_CHECKING, Any

import sympy

from symagg.aggregation.data import read_scalar
from symagg.aggregation.sampling.expected_temperature import ExpectedMinimum, expected_minimum
from symagg.aggregation.sampling.limits import check_work, read_size
from symagg.aggregation.sampling.outcome import Outcome
from symagg.aggregation.sampling.population import Population, with_probabilities
from symagg.aggregation.sampling.procedures import PROCEDURES, Procedure, find, read_options
from symagg.aggregation.sampling.sums import MOST_TIDIED, Element, balanced_sum
from symagg.aggregation.sampling.worse import worse_than_best
from symagg.aggregation.weights import T
from symagg.display import Displayed
from symagg.errors import SymaggError
from symagg.exact.expsum import ball_sign
from symagg.exact.numbers import Floats, exact_text, quoted, rational
from symagg.exact.precision import cached_property, precision
from symagg.exact.reals import enclose, sign

if TYPE_CHECKING:
    from symagg.aggregation.problem import Problem

Progress = Callable[[int, int], object]

# The entries of the Gram matrices that are fitted together.
_BATCH = 2**15


@dataclass(frozen=True, eq=False)
class Sampling(Displayed):
    """The sampling distribution. Risks are on the population, unless they are called empirical."""

    reported_by = "symagg.render.sampling:sampling_report"

    population: Population
    n: int
    name: str
    procedure: Procedure
    options: dict[str, sympy.Expr]
    progress: Progress | None = None

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"progress": None}

    @property
    def problem(self) -> Problem:
        return self.population.problem

    @cached_property
    def outcomes(self) -> tuple[Outcome, ...]:
        """One for each distinct sample, or one for each of its fits where they tie."""
        samples = self.population.samples(self.n, self.procedure.ordered)
        total = self.population.count(self.n, self.procedure.ordered)
        size = max(1, _BATCH // len(self.problem.names) ** 2)
        fit = self.procedure.prepare(self.population, self.n, **self.options)
        outcomes: list[Outcome] = []
        for done in range(0, total, size):
            if self.progress:
                self.progress(done, total)
            batch = list(islice(samples, size))
            for sample, fits in zip(batch, fit(batch), strict=True):
                outcomes += [Outcome(sample, share, weights) for share, weights in fits]
        return tuple(outcomes)

    @cached_property
    def expected_risk(self) -> sympy.Expr:
        return self._mean(lambda o: o.exact_population_risk, lambda o: o.population_risk)

    @cached_property
    def expected_empirical_risk(self) -> sympy.Expr:
        return self._mean(lambda o: o.exact_empirical_risk, lambda o: o.empirical_risk)

    @cached_property
    def optimism(self) -> sympy.Expr:
        """By how much the empirical risk falls short of the population risk, on average."""
        return self._less(self.expected_empirical_risk)

    @cached_property
    def excess_over_best_candidate(self) -> sympy.Expr:
        return self._less(self.population.best_candidate_risk)

    @cached_property
    def excess_over_best_mixture(self) -> sympy.Expr:
        return self._less(self.population.best_mixture_risk)

    @cached_property
    def is_numeric(self) -> bool:
        """Whether every probability and every risk is a number, with no symbol left."""
        formulas = (
            w for outcome in self.outcomes if not outcome.is_rational for w in outcome.weights
        )
        return not any(value.free_symbols for value in (*self.problem.probabilities, *formulas))

    @cached_property
    def has_rational_weights(self) -> bool:
        return all(outcome.is_rational for outcome in self.outcomes)

    @cached_property
    def probability_worse_than_best(self) -> sympy.Expr:
        """The probability of a population risk strictly above that of the best candidate.

        With symbolic probabilities it is a sum of terms, each counted where its condition holds.
        """
        if not self.is_numeric and self.has_rational_weights:
            return worse_than_best(self.population, self.outcomes)
        self._require_numbers("the probability of doing worse than the best candidate")
        best = self.population.best_candidate_risk
        worse = (o.mass for o in self.outcomes if _compare(o.population_risk, best) > 0)
        return self.population.share(balanced_sum(worse), self.n)

    def quantile(self, level: object) -> sympy.Expr:
        """The least population risk r for which P(risk ≤ r) is at least the level."""
        wanted = rational(level, "level", self.problem.floats)
        if not 0 <= wanted <= 1:
            raise SymaggError(f"level: {quoted(exact_text(wanted))} is not between 0 and 1")
        self._require_numbers("a quantile")
        short = wanted * self.population.total_mass(self.n)
        for outcome in self._by_risk[:-1]:
            short -= outcome.mass
            if sign(self.population.ring.expression(short)) <= 0:
                return outcome.population_risk
        return self._by_risk[-1].population_risk

    @property
    def _is_exponential(self) -> bool:
        return self.procedure.prepare is PROCEDURES["exponential_weights"].prepare

    @property
    def leaves_temperature_free(self) -> bool:
        """Whether the expected risk is a function of T alone, of which the best can be found."""
        return self._is_exponential and self.options["temperature"] == T and self.problem.is_numeric

    def best_temperature(self) -> ExpectedMinimum:
        """For exponential weights, the temperature of least expected risk, certified."""
        if not self._is_exponential:
            raise SymaggError(
                f"a best temperature is found for exponential_weights, not {self.name}"
            )
        return expected_minimum(self.population, self.n)

    def at(self, temperature: object) -> Sampling:
        """The same procedure at another temperature."""
        options = {**self.options, "temperature": temperature}
        return prepared(self.population, self.n, self.name, self.procedure, options)

    def subs(self, values: Mapping[Any, object]) -> Sampling:
        """The same, with values for symbols of the probabilities or the options: `{"p": 0.25}`."""
        problem, options = self.problem, self.options
        found = _replacements(values, [*problem.probabilities, *options.values()], problem.floats)
        population = Population(
            with_probabilities(problem, [p.xreplace(found) for p in problem.probabilities])
        )
        given = {key: value.xreplace(found) for key, value in options.items()}
        return prepared(population, self.n, self.name, self.procedure, given)

    def _mean(
        self, exact: Callable[[Outcome], Element], formula: Callable[[Outcome], sympy.Expr]
    ) -> sympy.Expr:
        plain = balanced_sum(o.mass * exact(o) for o in self.outcomes if o.is_rational)
        alike: dict[sympy.Expr, list[sympy.Expr]] = {}
        for outcome in self.outcomes:
            if not outcome.is_rational:
                alike.setdefault(formula(outcome), []).append(outcome.probability)
        tidy = len(self.outcomes) <= MOST_TIDIED
        terms = (sympy.Mul(sympy.Add(*ps), value, evaluate=tidy) for value, ps in alike.items())
        return sympy.Add(self.population.share(plain, self.n), *terms, evaluate=tidy)

    def _less(self, value: sympy.Expr) -> sympy.Expr:
        """The expected risk less a value."""
        tidy = len(self.outcomes) <= MOST_TIDIED or self.has_rational_weights
        return sympy.Add(self.expected_risk, sympy.Mul(-1, value, evaluate=tidy), evaluate=tidy)

    @cached_property
    def _by_risk(self) -> list[Outcome]:
        if self.problem.is_numeric and self.has_rational_weights:
            return sorted(self.outcomes, key=lambda outcome: outcome.exact_population_risk)
        return _rising(self.outcomes)

    def _require_numbers(self, what: str) -> None:
        if not self.is_numeric:
            raise SymaggError(f"{what} compares risks, so every symbol needs a value: use subs()")


def _replacements(
    values: Mapping[Any, object], formulas: list[sympy.Expr], floats: Floats
) -> dict[sympy.Basic, sympy.Expr]:
    """Each symbol of the formulas that is given, as itself or by name, with its value."""
    if not isinstance(values, Mapping):
        raise SymaggError('subs takes a dict from symbols to values, such as {"p": "1/4"}')
    symbols = {str(symbol): symbol for formula in formulas for symbol in formula.free_symbols}
    if unknown := sorted(set(map(str, values)) - symbols.keys()):
        raise SymaggError(f"neither the probabilities nor the options have {quoted(unknown[0])}")
    return {symbols[str(k)]: read_scalar(value, str(k), floats) for k, value in values.items()}


def _compare(left: sympy.Expr, right: sympy.Expr) -> int:
    return 0 if left == right else sign(sympy.Add(left, -right, evaluate=left.is_Rational))


@precision(128)
def _rising(outcomes: Iterable[Outcome]) -> list[Outcome]:
    balls = {outcome: enclose(outcome.population_risk, 128) for outcome in outcomes}

    def compare(a: Outcome, b: Outcome) -> int:
        return ball_sign(balls[a] - balls[b]) or _compare(a.population_risk, b.population_risk)

    return sorted(balls, key=cmp_to_key(compare))


def sampling(
    problem: Problem,
    n: int,
    procedure: Any,
    *,
    symmetric: bool = False,
    progress: Progress | None = None,
    **options: object,
) -> Sampling:
    """`procedure` is a name, or a function from a sample (a `Problem`) to weights.

    A function is run on every sequence of rows, unless it is declared `symmetric`.
    """
    name, found = find(procedure, symmetric)
    result = prepared(Population(problem), read_size(n), name, found, options, progress)
    if callable(procedure):
        # A fault in a user's function should show here, and not at some later attribute.
        _ = result.outcomes
    return result


def prepared(
    population: Population,
    n: int,
    name: str,
    procedure: Procedure,
    options: Mapping[str, object],
    progress: Progress | None = None,
) -> Sampling:
    """A sampling whose options and size are checked. Its outcomes are computed on first use."""
    values = read_options(procedure, dict(options), population.problem.floats)
    check_work(population, n, procedure)
    # Making the fitter checks the options against the data. It cannot be pickled, so is not kept.
    procedure.prepare(population, n, **values)
    return Sampling(population, n, name, procedure, values, progress)
