"""The probability of doing worse than the best candidate, in the symbols of the probabilities."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import sympy
from flint import fmpq
from sympy.logic.boolalg import Boolean

from symagg.aggregation.sampling.outcome import Outcome
from symagg.aggregation.sampling.population import Population
from symagg.errors import LimitError

# Distinct fits × candidates.
MAX_CONDITIONS = 2_000


def worse_than_best(population: Population, outcomes: Sequence[Outcome]) -> sympy.Expr:
    """A term for each condition on the symbols. The outcomes' weights must be rational."""
    by_fit: dict[tuple, list[Outcome]] = defaultdict(list)
    for outcome in outcomes:
        by_fit[tuple(outcome.fitted)].append(outcome)
    if (size := count_conditions(outcomes)) > MAX_CONDITIONS:
        raise LimitError(
            f"the probability of doing worse than the best candidate has {size:,} conditions, past "
            f"the limit of {MAX_CONDITIONS:,}; give the symbols values with subs()"
        )
    candidates = range(len(population.problem.names))
    risks = [population.risk([fmpq(int(j == k)) for k in candidates]) for j in candidates]
    by_condition: dict[Boolean, list[Outcome]] = defaultdict(list)
    for alike in by_fit.values():
        risk = alike[0].exact_population_risk
        gaps = (population.ring.expression(risk - other) for other in risks)
        by_condition[sympy.Or(*map(_is_positive, gaps))] += alike
    terms = ((_probability(alike), condition) for condition, alike in by_condition.items())
    return sympy.Add(*(sympy.Piecewise(term, (0, True)) for term in terms))


def count_conditions(outcomes: Sequence[Outcome]) -> int:
    return len({tuple(outcome.fitted) for outcome in outcomes}) * len(outcomes[0].weights)


def _probability(outcomes: Iterable[Outcome]) -> sympy.Expr:
    return sympy.Add(*(outcome.probability for outcome in outcomes))


def _is_positive(gap: sympy.Expr) -> Boolean:
    """Solved for its symbol where it can be, as in p > 1/2."""
    constant, rest = gap.as_coeff_Add()
    slope, symbol = rest.as_coeff_Mul()
    if not symbol.is_Symbol:
        return sympy.Gt(gap, 0)
    return (sympy.Gt if slope > 0 else sympy.Lt)(symbol, -constant / slope)
