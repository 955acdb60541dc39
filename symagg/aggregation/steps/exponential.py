"""Steps for exponential weights: their closed form, their values and their limits."""

from fractions import Fraction
from typing import Any

from symagg.aggregation import weights
from symagg.aggregation.data import expressions, read_distribution, read_vector
from symagg.aggregation.steps.model import DerivationStep, Words, chain, listed
from symagg.aggregation.steps.notation import (
    Q,
    T,
    approximately,
    combination,
    comes_to,
    fractions,
    weight_at,
)
from symagg.terms.textbook import textbook
from symagg.terms.tree import INFINITY, ONE, ZERO, Call, Limit, Number, Symbol, Term

NORMALISER = Symbol("Z")
TITLE = "Exponential weights"


def weight_steps(
    risks: Any, temperature: object = weights.T, prior: Any = None
) -> list[DerivationStep]:
    """The weights in the symbol T, at a value of it, or in the limit at 0 or ∞.

    The steps for a limit follow those for the symbol.
    """
    risks = expressions(read_vector(risks, "risks"))
    prior = [1] * len(risks) if prior is None else prior
    prior = expressions(read_distribution(prior, "prior", len(risks)))
    value = weights.read_temperature(temperature)
    results = weights.exponential_weights(risks, value, prior)
    if value.is_zero or value.is_infinite:
        return [_limit(results, cold=bool(value.is_zero))]

    setting: Words = ("Let ", chain(T, ">", ZERO), ". ")
    if not value.free_symbols:
        setting = ("Let ", chain(T, "=", textbook(value)), ". ")
    equal = len(set(prior)) == 1
    rule = (
        "Each candidate gets the exponential of minus its risk over the temperature"
        + ("" if equal else ", times its prior weight")
        + ", and these are scaled to sum to one"
        + (". The equal prior weights cancel:" if equal else ":")
    )
    shares = [Fraction(1)] * len(prior) if equal else fractions(prior)
    decays = [Call("exp", (_exponent(risk),)) for risk in fractions(risks)]
    masses = [combination([share], [decay]) for share, decay in zip(shares, decays, strict=True)]
    total = combination(shares, decays)
    if len(risks) == 2:
        second = ("=", masses[1] / total, *_closed(results[1]))
        first = ("=", ONE - Q, *_closed(results[0]))
        return [
            DerivationStep((*setting, rule), (chain(weight_at(1), *second),), TITLE),
            DerivationStep(
                ("Write ", chain(Q, "=", weight_at(1)), ". Then ", chain(weight_at(0), *first), ".")
            ),
        ]
    chains = [
        chain(weight_at(j), "=", mass / NORMALISER, *comes_to(results[j]))
        for j, mass in enumerate(masses)
    ]
    return [DerivationStep((*setting, rule), (chain(NORMALISER, "=", total), *chains), TITLE)]


def _exponent(risk: Fraction) -> Term:
    """−R/T."""
    below = T if risk.denominator == 1 else Number(Fraction(risk.denominator)) * T
    return -(Number(Fraction(risk.numerator)) / below) if risk else ZERO


def _closed(value: Any) -> list[Any]:
    return ["=", textbook(value), *approximately(value)]


def _limit(results: tuple[Any, ...], cold: bool) -> DerivationStep:
    point = ZERO if cold else INFINITY
    limits = (
        chain(Limit(weight_at(j), "T", point, "+" if cold else ""), "=", textbook(result))
        for j, result in enumerate(results)
    )
    reason = (
        "As the temperature falls to zero, only the least risk that has prior weight counts: "
        if cold
        else "As the temperature grows, every exponential tends to one, which leaves the prior: "
    )
    return DerivationStep((reason, *listed(limits), "."))
