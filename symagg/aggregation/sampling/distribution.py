"""Every outcome of a procedure on samples of one size, and what follows from them."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, fields
from functools import cached_property, cmp_to_key, partial
from itertools import chain, islice
from typing import Any

import sympy
from flint import arb, fmpq

from symagg.aggregation.data import read_scalar
from symagg.aggregation.dataset import Dataset
from symagg.aggregation.result import AggregationResult
from symagg.aggregation.sampling.expected_temperature import ExpectedMinimum, expected_minimum
from symagg.aggregation.sampling.gibbs import Gibbs, GibbsRisks, LongSum
from symagg.aggregation.sampling.limits import check_work, read_size
from symagg.aggregation.sampling.outcome import Outcome
from symagg.aggregation.sampling.population import Population, with_probabilities
from symagg.aggregation.sampling.procedures import PROCEDURES, Procedure, find, read_options
from symagg.aggregation.sampling.sums import MOST_TIDIED, Element, balanced_sum
from symagg.aggregation.sampling.worse import worse_than_best
from symagg.aggregation.symbols import T, in_any_t
from symagg.errors import SymaggError, quoted
from symagg.exact.expsum import ball_sign
from symagg.exact.numbers import Floats, exact_text, rational
from symagg.exact.precision import precision
from symagg.exact.reals import enclose, sign

Progress = Callable[[int, int], object]

# The entries of the Gram matrices that are fitted together.
_BATCH = 2**15


@dataclass(frozen=True, eq=False)
class Sampling(AggregationResult):
    """The sampling distribution. Risks are on the population, unless they are called empirical."""

    population: Population
    n: int
    name: str
    procedure: Procedure
    options: dict[str, sympy.Expr]
    progress: Progress | None = None

    def __getstate__(self) -> dict[str, Any]:
        # A `LongSum` refers back to its sampling, and is quick to make again.
        kept = [*(field.name for field in fields(self)), "outcomes"]
        return {key: value for key, value in vars(self).items() if key in kept} | {"progress": None}

    @property
    def problem(self) -> Dataset:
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
        return self._mean("population")

    @cached_property
    def expected_empirical_risk(self) -> sympy.Expr:
        return self._mean("empirical")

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
        if self._waiting:
            formulas: Iterable[sympy.Expr] = self.options.values()
        else:
            formulas = (w for o in self.outcomes if not o.is_rational for w in o.weights)
        return not any(value.free_symbols for value in chain(self.problem.probabilities, formulas))

    @property
    def has_long_formulas(self) -> bool:
        """Whether the expected risks are formulas too long to read, and slow to write out."""
        return bool(self._waiting) and not self.is_numeric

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
        with precision(128):
            level = _as_ball(best)
            orders = {o: _ball_order(ball, level) for o, ball in self._risk_balls.items()}
        worse = (o.mass for o in orders if (orders[o] or _compare(o.population_risk, best)) > 0)
        return self.population.share(balanced_sum(worse), self.n)

    def quantile(self, level: object) -> sympy.Expr:
        """The least population risk r for which P(risk ≤ r) is at least the level."""
        wanted = rational(level, "level", self.problem.floats)
        if not 0 <= wanted <= 1:
            raise SymaggError(f"level: {quoted(exact_text(wanted))} is not between 0 and 1")
        self._require_numbers("a quantile")
        short, ring = wanted * self.population.total_mass(self.n), self.population.ring
        for outcome in self._by_risk[:-1]:
            short -= outcome.mass
            if (sign(ring.expression(short)) if ring.generators else short) <= 0:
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

    @cached_property
    def _waiting(self) -> list[Outcome]:
        """The outcomes whose formulas are not written out."""
        return [outcome for outcome in self.outcomes if isinstance(outcome.fitted, Gibbs)]

    @cached_property
    def _gibbs(self) -> GibbsRisks | None:
        if not (self._waiting and self.is_numeric and self.problem.is_numeric):
            return None
        samples, fits = zip(*((o.sample, o.fitted) for o in self._waiting), strict=True)
        return GibbsRisks(self.population, samples, fits)

    def _mean(self, kind: str) -> sympy.Expr:
        """Of the "population" or the "empirical" risk."""
        exact = (o for o in self.outcomes if o.is_rational)
        plain = balanced_sum(o.mass * getattr(o, f"exact_{kind}_risk") for o in exact)
        if self._gibbs is None:
            return in_any_t(self._plus_formulas(plain, kind))
        pairs = zip(self._waiting, self._gibbs.bases[kind], strict=True)
        base = balanced_sum(outcome.mass * value for outcome, value in pairs)
        key = f"{self.population.digest} {self.n} {exact_text(self.options['temperature'])}"
        ball, formula = partial(self._mean_change, kind), partial(self._plus_formulas, -base, kind)
        return self.population.share(plain + base, self.n) + LongSum(kind, key, ball, formula)

    def _plus_formulas(self, mass: Element, kind: str) -> sympy.Expr:
        """A mass as a probability, plus the part of a mean that is from irrational weights."""
        alike: dict[sympy.Expr, list[sympy.Expr]] = {}
        for outcome in self.outcomes:
            if not outcome.is_rational:
                alike.setdefault(getattr(outcome, f"{kind}_risk"), []).append(outcome.probability)
        tidy = len(self.outcomes) <= MOST_TIDIED
        terms = (sympy.Mul(sympy.Add(*ps), value, evaluate=tidy) for value, ps in alike.items())
        return sympy.Add(self.population.share(mass, self.n), *terms, evaluate=tidy)

    def _mean_change(self, kind: str, bits: int) -> arb:
        assert self._gibbs
        total = self._gibbs.changes(kind, bits) @ [outcome.mass for outcome in self._waiting]
        return total / self.population.total_mass(self.n)

    def _less(self, value: sympy.Expr) -> sympy.Expr:
        """The expected risk less a value."""
        tidy = len(self.outcomes) <= MOST_TIDIED or self.has_rational_weights or bool(self._gibbs)
        negative = sympy.Mul(-1, value, evaluate=tidy)
        return in_any_t(sympy.Add(self.expected_risk, negative, evaluate=tidy))

    @cached_property
    def _risk_balls(self) -> dict[Outcome, tuple[fmpq, arb]]:
        """Each population risk as a rational plus a ball."""
        known = {}
        if gibbs := self._gibbs:
            pairs = zip(gibbs.bases["population"], gibbs.changes("population", 128), strict=True)
            known = dict(zip(self._waiting, pairs, strict=True))
        return {o: known.get(o) or _as_ball(o.population_risk) for o in self.outcomes}

    @cached_property
    def _by_risk(self) -> list[Outcome]:
        if self.problem.is_numeric and self.has_rational_weights:
            return sorted(self.outcomes, key=lambda outcome: outcome.exact_population_risk)
        balls = self._risk_balls

        def compare(a: Outcome, b: Outcome) -> int:
            if found := _ball_order(balls[a], balls[b]):
                return found
            return _compare(a.population_risk, b.population_risk)

        with precision(128):
            return sorted(balls, key=cmp_to_key(compare))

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


def _as_ball(value: sympy.Expr) -> tuple[fmpq, arb]:
    return (rational(value), arb(0)) if value.is_Rational else (fmpq(0), enclose(value, 128))


def _ball_order(left: tuple[fmpq, arb], right: tuple[fmpq, arb]) -> int:
    return ball_sign(left[1] - right[1] + (left[0] - right[0]))


def sampling(
    problem: Dataset,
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
