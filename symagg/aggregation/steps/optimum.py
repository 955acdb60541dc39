"""Steps for simplex least squares: a parabola for two candidates, a certificate for more."""

from __future__ import annotations

from dataclasses import replace
from fractions import Fraction
from typing import TYPE_CHECKING

from symagg.aggregation.steps.aggregates import aggregate_steps, quadratic, two_candidates
from symagg.aggregation.steps.model import DerivationStep, DisplayedChain, Words, chain, listed
from symagg.aggregation.steps.notation import (
    F_W,
    W,
    combination,
    exact,
    fractions,
    mean,
    member,
    polynomial,
    risk_of,
)
from symagg.terms.textbook import textbook, total
from symagg.terms.tree import Mul, Term

if TYPE_CHECKING:
    from symagg.aggregation.least_squares import LeastSquares
    from symagg.aggregation.problem import Problem


def least_squares_steps(problem: Problem) -> list[DerivationStep]:
    """The best weights, their predictions and risk, and why no others are better."""
    fit = problem.least_squares()
    first, *rest = _along_a_line(fit) if len(problem.names) == 2 else _by_certificate(fit)
    return [replace(first, title="Least squares"), *rest]


def completed_square(
    coefficients: list[Fraction], variable: Term
) -> tuple[Fraction, DisplayedChain]:
    """Where a parabola is least, and the identity that shows it."""
    constant, slope, curvature = coefficients
    vertex = -slope / (2 * curvature)
    square = combination([curvature], [polynomial([-vertex, Fraction(1)], variable) ** 2])
    least = constant - curvature * vertex**2
    completed = total([square, exact(least)]) if least else square
    return vertex, chain(polynomial(coefficients, variable), "=", completed)


def _along_a_line(fit: LeastSquares) -> list[DerivationStep]:
    mixture, risk = two_candidates(fit.problem, F_W, W, on=0)
    steps = [
        DerivationStep(
            (
                "Put weight ",
                W,
                " on ",
                member("f", 0),
                ". The mixture predicts",
            ),
            (mixture,),
        ),
        DerivationStep(("Its risk is",), (risk,)),
    ]
    coefficients = quadratic(fit.problem, on=0)
    reason: Words = ("The two candidates agree, so every weight is optimal. Share it equally. ",)
    if coefficients[2]:
        vertex, identity = completed_square(coefficients, W)
        steps += [DerivationStep(("Complete the square:",), (identity,))] if identity.links else []
        reason = ("The square vanishes for the weight ", exact(vertex), _position(vertex))
    best = chain(W, "=", textbook(fit.weights[0]))
    return [*steps, DerivationStep((*reason, "Let ", best, ".")), *aggregate_steps(fit)]


def _position(vertex: Fraction) -> str:
    if 0 < vertex < 1:
        return ", which lies between 0 and 1, so the optimum is interior. "
    if vertex in (0, 1):
        return ", so the optimum is on the boundary. "
    return ", but a weight lies between 0 and 1, so the optimum is the nearer end of that range. "


def _by_certificate(fit: LeastSquares) -> list[DerivationStep]:
    problem = fit.problem
    given = (chain(member("w", j), "=", exact(w)) for j, w in enumerate(fractions(fit.weights)))
    y = fractions(problem.y)
    errors = [exact(f - y_i) for f, y_i in zip(fractions(fit.predictions), y, strict=True)]
    risk, *slacks = fractions([fit.risk, *fit.certificate.slacks])
    chains = []
    for j, slack in enumerate(slacks):
        own = [exact(f - y_i) for f, y_i in zip(fractions(problem.candidates[j]), y, strict=True)]
        products = mean(problem, [Mul(pair) for pair in zip(errors, own, strict=True)])
        comparison = (">" if slack else "=", risk_of(F_W, problem.is_population))
        chains.append(chain(member("c", j), "=", products, "=", exact(risk + slack), *comparison))
    return [
        DerivationStep(("Let ", *listed(given), ".")),
        *aggregate_steps(fit),
        DerivationStep(
            ("Multiply the aggregate's errors by those of each candidate, and take the mean:",),
            tuple(chains),
        ),
        DerivationStep(
            (
                "Moving weight to a candidate can lower the risk only where that mean is below "
                "the risk. None is, and the risk is convex, so these weights are optimal. ",
                "They are the only optimal weights."
                if fit.unique
                else "Other weights are as good; these have the least Euclidean norm.",
            )
        ),
    ]
