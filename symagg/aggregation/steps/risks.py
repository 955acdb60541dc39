"""The opening of a derivation: the data, the candidates' risks, and hard selection."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from symagg.aggregation.data import expressions, read_distribution, read_vector
from symagg.aggregation.steps.model import DerivationStep, chain, listed
from symagg.aggregation.steps.notation import (
    LONGEST_NUMERATOR,
    Y,
    candidate_risks,
    data_terms,
    exact,
    fractions,
    mean,
    mean_square,
    member,
    risk_of,
    vector,
)
from symagg.terms.textbook import textbook
from symagg.terms.tree import Call

if TYPE_CHECKING:
    from symagg.aggregation.problem import Problem


def data_steps(problem: Problem) -> list[DerivationStep]:
    """The responses and candidates, and the prior and row probabilities unless they are equal."""
    responses, *candidates = data_terms(problem)
    given = [chain(member("f", j), "=", vector(f)) for j, f in enumerate(candidates)]
    words = ("The responses and the candidates' predictions are",)
    steps = [DerivationStep(words, (chain(Y, "=", vector(responses)), *given), "Data")]
    if problem.is_population:
        steps.append(_shares("The rows have probabilities ", "p", problem.probabilities))
    return steps + _prior_steps(problem.prior)


def given_risk_steps(risks: Any, prior: Any = None) -> list[DerivationStep]:
    """The risks as the starting point, where there are no data."""
    values = fractions(expressions(read_vector(risks, "risks")))
    given = [chain(risk_of(member("f", j), False), "=", exact(r)) for j, r in enumerate(values)]
    steps = [DerivationStep(("Let ", *listed(given), "."), title="Risks")]
    if prior is not None:
        steps += _prior_steps(expressions(read_distribution(prior, "prior", len(values))))
    return steps


def risk_steps(problem: Problem) -> list[DerivationStep]:
    """Each candidate's mean squared error, term by term."""
    responses, *candidates = data_terms(problem)
    y = fractions(problem.y)
    chains = []
    for j, risk in enumerate(fractions(problem.risks)):
        errors = zip(y, fractions(problem.candidates[j]), strict=True)
        squares = mean(problem, [exact((a - b) ** 2) for a, b in errors])
        whole = not problem.is_population and problem.n <= LONGEST_NUMERATOR
        chains.append(
            chain(
                risk_of(member("f", j), problem.is_population),
                *("=", mean_square(problem, responses, candidates[j])),
                *(("=", squares) if whole else ()),
                *("=", exact(risk)),
            )
        )
    kind = "expected" if problem.is_population else "mean"
    return [
        DerivationStep(
            (f"A candidate's risk is its {kind} squared error:",), tuple(chains), "Risks"
        )
    ]


def selection_steps(problem: Problem) -> list[DerivationStep]:
    """The least risk, and the candidates that have it."""
    selection = problem.select()
    chosen = listed(member("f", j) for j in selection.indices)
    if len(problem.names) == 1:
        return [DerivationStep(("The only candidate is ", *chosen, "."), title="Selection")]
    risks = candidate_risks(problem)
    least = chain(Call("min", tuple(risks)), "=", textbook(selection.risk))
    outcome = (
        ("The candidates ", *chosen, " tie, and selection may take any of them.")
        if selection.indices[1:]
        else ("So selection takes ", *chosen, ".")
    )
    return [DerivationStep(("The least risk is ", least, ". ", *outcome), title="Selection")]


def _prior_steps(prior: Sequence[Any]) -> list[DerivationStep]:
    return [_shares("The prior is ", "pi", prior)] if len(set(prior)) > 1 else []


def _shares(opening: str, family: str, shares: Sequence[Any]) -> DerivationStep:
    given = (chain(member(family, j), "=", exact(p)) for j, p in enumerate(fractions(shares)))
    return DerivationStep((opening, *listed(given), "."))
