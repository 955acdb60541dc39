"""Steps from weights to an aggregate's predictions, its risk, and the decomposition of that."""

from __future__ import annotations

from fractions import Fraction
from typing import TYPE_CHECKING, Any

from symagg.aggregation.aggregate import Aggregate
from symagg.aggregation.exponential import ExponentialWeights
from symagg.aggregation.steps.model import DerivationStep, DisplayedChain, chain
from symagg.aggregation.steps.notation import (
    DIGITS,
    F_T,
    F_W,
    Q,
    approximation,
    candidate_risks,
    combination,
    comes_to,
    data_terms,
    exact,
    fractions,
    mean_square,
    member,
    polynomial,
    risk_of,
    vector,
    weight_at,
)
from symagg.terms.textbook import textbook, total
from symagg.terms.tree import ONE, Symbol, Term

if TYPE_CHECKING:
    from symagg.aggregation.dataset import Dataset

AVERAGE, DIVERSITY = Symbol("A"), Symbol("D")
# The most numbers in a vector of predictions that is written out in terms of the weights.
LONGEST_VECTOR = 12


def aggregate_steps(aggregate: Aggregate) -> list[DerivationStep]:
    """The predictions, then the risk from those predictions."""
    problem = aggregate.problem
    if not _depends_on_temperature(aggregate):
        mixture, risk = _fixed(aggregate)
    elif len(aggregate.weights) == 2:
        mixture, risk = two_candidates(problem, F_T, Q, on=1)
    else:
        mixture, risk = _in_weights(problem)
    if _depends_on_temperature(aggregate) and not any(w.free_symbols for w in aggregate.weights):
        mixture, risk = _evaluated(aggregate, mixture, risk)
    return [
        DerivationStep(("With these weights, define the aggregate",), (mixture,)),
        DerivationStep(("Its risk comes from its own errors:",), (risk,)),
    ]


def diversity_steps(aggregate: Aggregate) -> list[DerivationStep]:
    """The weighted average of the candidates' risks, and how far below it the aggregate is."""
    problem = aggregate.problem
    risks = candidate_risks(problem)
    values = fractions(problem.risks)
    average: list[Any] = []
    gain: list[Any] = []
    if not _depends_on_temperature(aggregate):
        name, weighted = F_W, combination(fractions(aggregate.weights), risks)
    elif len(risks) == 2:
        name, weighted = F_T, (ONE - Q) * risks[0] + Q * risks[1]
        average = ["=", polynomial([values[0], values[1] - values[0]], Q)]
        gain = ["=", combination([quadratic(problem, on=1)[2]], [Q * (ONE - Q)])]
    else:
        name, weighted = F_T, total([weight_at(j) * risk for j, risk in enumerate(risks)])
    average += comes_to(aggregate.average_risk)
    gain += comes_to(aggregate.diversity)
    difference = AVERAGE - risk_of(name, problem.is_population)
    return [
        DerivationStep(
            ("Define the weighted average of the candidates' risks",),
            (chain(AVERAGE, "=", weighted, *average),),
        ),
        DerivationStep(
            ("The aggregate's risk falls short of that average by the diversity:",),
            (chain(DIVERSITY, "=", difference, *gain),),
        ),
    ]


def quadratic(problem: Dataset, on: int) -> list[Fraction]:
    """The coefficients of two candidates' risk, as a polynomial in the weight on one of them."""
    off = 1 - on
    base, cross, own = fractions(problem.gram_entry(*at) for at in ((off, off), (0, 1), (on, on)))
    return [base, 2 * (cross - base), base - 2 * cross + own]


def two_candidates(
    problem: Dataset, name: Term, weight: Term, on: int
) -> tuple[DisplayedChain, DisplayedChain]:
    """The predictions and the risk, as polynomials in the weight on one candidate."""
    first, second = (weight, ONE - weight) if on == 0 else (ONE - weight, weight)
    pairs = zip(*(fractions(problem.candidates[j]) for j in (1 - on, on)), strict=True)
    predictions = [polynomial([start, end - start], weight) for start, end in pairs]
    mixture = first * member("f", 0) + second * member("f", 1)
    risk = _risk(problem, name, predictions, "=", polynomial(quadratic(problem, on), weight))
    return chain(name, "=", mixture, "=", vector(predictions)), risk


def _depends_on_temperature(aggregate: Aggregate) -> bool:
    """False for fixed weights, and for the limits of exponential weights at 0 and ∞."""
    if not isinstance(aggregate, ExponentialWeights):
        return False
    return not (aggregate.temperature.is_zero or aggregate.temperature.is_infinite)


def _fixed(aggregate: Aggregate) -> tuple[DisplayedChain, DisplayedChain]:
    weights = fractions(aggregate.weights)
    mixture = combination(weights, (member("f", j) for j in range(len(weights))))
    predictions = [exact(value) for value in fractions(aggregate.predictions)]
    risk = _risk(aggregate.problem, F_W, predictions, "=", textbook(aggregate.risk))
    return chain(F_W, "=", mixture, "=", vector(predictions)), risk


def _in_weights(problem: Dataset) -> tuple[DisplayedChain, DisplayedChain]:
    weights = [weight_at(j) for j in range(len(problem.names))]
    rows = zip(*map(fractions, problem.candidates), strict=True)
    predictions = [combination(row, weights) for row in rows]
    mixture = total([weight * member("f", j) for j, weight in enumerate(weights)])
    written = ("=", vector(predictions)) if problem.n * len(weights) <= LONGEST_VECTOR else ()
    return chain(F_T, "=", mixture, *written), _risk(problem, F_T, predictions)


def _evaluated(
    aggregate: Aggregate, mixture: DisplayedChain, risk: DisplayedChain
) -> list[DisplayedChain]:
    """The two chains, each continued to its value at the aggregate's temperature."""
    values = aggregate.predictions
    shown = [
        textbook(value) if value.is_Rational else approximation(value, DIGITS) for value in values
    ]
    sign = "=" if all(value.is_Rational for value in values) else "~"
    return [mixture.then(sign, vector(shown)), risk.then(*comes_to(aggregate.risk))]


def _risk(problem: Dataset, name: Term, predictions: list[Term], *rest: Any) -> DisplayedChain:
    written_out = mean_square(problem, data_terms(problem)[0], predictions)
    return chain(risk_of(name, problem.is_population), "=", written_out, *rest)
