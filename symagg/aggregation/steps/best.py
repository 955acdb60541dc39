"""Steps for the best temperature. With two candidates it comes from a parabola in q."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

import sympy

from symagg.aggregation.exponential import ExponentialWeights
from symagg.aggregation.steps.aggregates import quadratic
from symagg.aggregation.steps.model import DerivationStep, Words, chain, listed
from symagg.aggregation.steps.notation import (
    DIGITS,
    F_T,
    Q,
    T,
    approximately,
    approximation,
    exact,
    risk_of,
)
from symagg.aggregation.steps.optimum import completed_square
from symagg.aggregation.weights import T as SYMBOL_T
from symagg.terms.textbook import textbook

if TYPE_CHECKING:
    from symagg.aggregation.temperature.best import BestTemperature


def best_temperature_steps(best: BestTemperature) -> list[DerivationStep]:
    """Where the risk of the exponential weights is least, or why it is nowhere least."""
    if best.flat:
        risk = textbook(best.risk)
        steps = [DerivationStep(("The risk is ", risk, " at every temperature."))]
    elif best.status == "undecided":
        steps = [DerivationStep((f"The best temperature is undecided: {best.reason}.",))]
    elif len(best.weights) == 2:
        steps = _along_the_parabola(best)
    else:
        steps = [DerivationStep(_found_by_search(best))]
    return [replace(steps[0], title="Best temperature"), *steps[1:]]


def _along_the_parabola(best: BestTemperature) -> list[DerivationStep]:
    problem = best.problem
    vertex, identity = completed_square(quadratic(problem, on=1), Q)
    steps = (
        [DerivationStep(("Complete the square in the risk:",), (identity,))]
        if identity.links
        else []
    )
    vanishes: Words = ("The square vanishes for the weight ", exact(vertex))
    if not best.attained:
        never = ", which no positive temperature gives. "
        return [*steps, DerivationStep((*vanishes, never, *_limit(best)))]
    temperature = chain(T, "=", textbook(best.temperature), *approximately(best.temperature))
    weight = textbook(ExponentialWeights.of(problem, SYMBOL_T, "mean").weights[1])
    reached = (
        chain(Q, "=", weight, "=", exact(vertex)),
        chain(risk_of(F_T, problem.is_population), "=", textbook(best.risk)),
    )
    return [
        *steps,
        DerivationStep(
            (*vanishes, ", and one temperature gives that. Let ", temperature, ". Then"), reached
        ),
    ]


def _found_by_search(best: BestTemperature) -> Words:
    opening = "The zeros of the risk's derivative are isolated with certified bounds. "
    if not best.attained:
        return (opening, *_limit(best))
    places = listed(approximation(temperature, DIGITS) for temperature in best.temperatures)
    risk = approximation(best.risk, DIGITS)
    return (opening, "The least risk, about ", risk, ", is at a temperature near ", *places, ".")


def _limit(best: BestTemperature) -> Words:
    ends = ["grows" if end is sympy.oo else "falls to zero" for end in best.temperatures]
    risk = textbook(best.risk)
    return ("The risk tends to its infimum ", risk, f" as the temperature {' or '.join(ends)}.")
