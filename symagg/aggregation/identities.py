"""The weight ratio and the decomposition of the risk, verified for a problem in the symbol T.

One side of each identity is what the library computes, and the other comes from the definition
and the data. The prover's exact zero test compares them.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

import sympy

from symagg.aggregation.dataset import Dataset
from symagg.aggregation.exponential import ExponentialWeights
from symagg.aggregation.gram import Gram, gram
from symagg.aggregation.steps.notation import combination, fractions, member
from symagg.aggregation.weights import T
from symagg.prover import decide
from symagg.terms.conversion import from_sympy
from symagg.terms.tree import ZERO, Add, Call, Number, Relation, Symbol, Term

Status = Literal["proved", "wrong", "undecided"]

# Up to this many candidates, the closed form of the risk, with its M² terms, is tested whole.
MAX_WRITTEN_OUT = 4

# The claims are made in the rate 1/T, so that no exponent brings a denominator with it.
_RATE = sympy.Symbol("beta", positive=True)


@dataclass(frozen=True)
class Identity:
    """An identity, and whether it holds for a problem at every positive temperature."""

    name: str
    statement: str
    status: Status


def identities(problem: Dataset) -> tuple[Identity, ...]:
    """The identities for the problem's exponential weights."""
    return verify(ExponentialWeights.of(problem, T, "mean"))


def verify(aggregate: ExponentialWeights) -> tuple[Identity, ...]:
    """Test weights in the symbol T, and their risk, against the problem that they belong to."""
    # Over their common denominator, the M weights have M terms in all and not M².
    total = sympy.Add(*aggregate.masses)
    numerators = [_term(_times(weight, total)) for weight in aggregate.weights]
    normalised = _status([Relation(Add(tuple(numerators)), "=", _term(total))])
    ratio = _status(_ratios(aggregate.problem, numerators))
    if len(numerators) <= MAX_WRITTEN_OUT:
        decomposition = _status([_decomposition_in_full(aggregate)])
    else:
        collected = _status([_decomposition_collected(aggregate.problem)])
        decomposition = collected if normalised == "proved" else "undecided"
    return (
        Identity("normalisation", "the weights sum to one", normalised),
        Identity(
            "weight_ratio",
            "the ratio of two weights is that of their priors, times exp(risk gap/T)",
            ratio,
        ),
        Identity(
            "decomposition",
            "the aggregate's risk is the average risk minus the variance of the candidates",
            decomposition,
        ),
    )


def _term(expression: sympy.Expr) -> Term:
    return from_sympy(expression.xreplace({T: 1 / _RATE}))


def _times(weight: sympy.Expr, total: sympy.Expr) -> sympy.Expr:
    """The product, without the walk over the whole total that SymPy would take to cancel it."""
    factors = sympy.Mul.make_args(weight)
    kept = [factor for factor in factors if factor.as_base_exp() != (total, -1)]
    return sympy.Mul(*kept) if len(kept) == len(factors) - 1 else weight * total


def _status(claims: Iterable[Relation]) -> Status:
    verdicts = (decide(claim).status for claim in claims)
    return next((status for status in verdicts if status != "proved"), "proved")


def _ratios(problem: Dataset, numerators: list[Term]) -> Iterator[Relation]:
    """w_j π_k e^(−R_k/T) = w_k π_j e^(−R_j/T), for one k with π_k > 0. Every pair follows."""
    prior, risks = fractions(problem.prior), fractions(problem.risks)
    masses = [
        Number(share) * Call("exp", (-(Number(risk) * Symbol(_RATE.name)),))
        for share, risk in zip(prior, risks, strict=True)
    ]
    k = prior.index(max(prior))
    for j, numerator in enumerate(numerators):
        if j != k:
            yield Relation(numerator * masses[k], "=", numerators[k] * masses[j])


def _spread(problem: Dataset) -> Gram:
    """H = mean of (f_j − f_1)(f_k − f_1), from the data again and without the responses.

    The weighted variance of the candidates is Σ w_j H_jj − wᵀHw.
    """
    _, candidates, probabilities = problem.columns
    return gram(candidates[0], candidates, probabilities)


def _decomposition_in_full(aggregate: ExponentialWeights) -> Relation:
    weights = [_term(weight) for weight in aggregate.weights]
    spread, size = _spread(aggregate.problem), range(len(weights))

    def entry(j: int, k: int) -> Fraction:
        return Fraction(spread.rows[j][k], spread.denominator)

    pairs = [(j, k) for j in size for k in size]
    squares = combination([entry(j, j) for j in size], weights)
    products = combination(
        [entry(*at) for at in pairs], [weights[j] * weights[k] for j, k in pairs]
    )
    average = combination(fractions(aggregate.problem.risks), weights)
    return Relation(_term(aggregate.risk), "=", average - (squares - products))


def _decomposition_collected(problem: Dataset) -> Relation:
    """The difference of the two sides, for any weights with Σw = 1, with like terms collected.

    That difference is wᵀ(G − H)w − Σ a_j w_j, where a_j = R_j − H_jj. Times Σw = 1, the linear
    part becomes quadratic too, and w_j w_k gets the coefficient 2(G − H)_jk − a_j − a_k.
    """
    errors, spread = problem.gram, _spread(problem)
    scale = errors.denominator * spread.denominator
    linear = [
        (risk - Fraction(spread.rows[j][j], spread.denominator)) * scale
        for j, risk in enumerate(fractions(problem.risks))
    ]
    a = [int(value) if value.denominator == 1 else value for value in linear]
    left_over = [
        Number(Fraction(coefficient)) * member("w", j) * member("w", k)
        for j, (g, h) in enumerate(zip(errors.rows, spread.rows, strict=True))
        for k in range(j + 1)
        if (
            coefficient := 2 * (g[k] * spread.denominator - h[k] * errors.denominator) - a[j] - a[k]
        )
    ]
    return Relation(Add((ZERO, *left_over)), "=", ZERO)
