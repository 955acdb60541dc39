"""Exponential weights w_j(T) ∝ π_j exp(−R_j/T), from the risks alone."""

from collections.abc import Sequence
from functools import reduce
from typing import Any

import sympy

from symagg.aggregation.data import (
    Exprs,
    expressions,
    is_negative,
    read_distribution,
    read_scalar,
    read_vector,
)
from symagg.aggregation.likelihood_ratios import decay
from symagg.aggregation.symbols import T, in_any_t
from symagg.errors import SymaggError, quoted
from symagg.exact.numbers import Floats, exact_text
from symagg.exact.reals import sign

_INFINITY = {"inf", "+inf", "infinity", "oo", "∞"}


class NoWeightsError(SymaggError):
    """Every candidate that could have an exponential weight has an infinite risk."""


def read_temperature(
    value: object, where: str = "temperature", floats: Floats = "decimal"
) -> sympy.Expr:
    """A nonnegative number or expression, or infinity."""
    if isinstance(value, str) and value.strip() == "T":
        return T
    if not isinstance(value, int | sympy.Rational) and str(value).strip().lower() in _INFINITY:
        return sympy.oo
    temperature = read_scalar(value, where, floats)
    if is_negative(temperature):
        raise SymaggError(f"{where}: {quoted(exact_text(temperature))} is negative")
    return temperature


def temperature_or_rate(temperature: object, rate: object, floats: Floats) -> sympy.Expr:
    """The temperature, given as itself or as the learning rate 1/T."""
    if rate is None:
        return read_temperature(temperature, floats=floats)
    if temperature is not T:
        raise SymaggError("give a temperature or a learning rate, not both")
    inverse = read_temperature(rate, "learning rate", floats)
    return sympy.oo if inverse == 0 else 1 / inverse


def exponential_weights(
    risks: Any,
    temperature: object = T,
    prior: Any = None,
    *,
    learning_rate: object = None,
    floats: Floats = "decimal",
) -> Exprs:
    """The weights of candidates with these risks. A temperature of 0 or ∞ gives the limit.

    >>> exponential_weights([2, 5], 3)[1]
    1/(1 + E)
    """
    values = expressions(read_vector(risks, "risks", floats))
    shares = [1] * len(values) if prior is None else prior
    normalised = expressions(read_distribution(shares, "prior", len(values), floats))
    value = temperature_or_rate(temperature, learning_rate, floats)
    return weights_at(value, masses(values, value, normalised))


def weights_at(temperature: sympy.Expr, masses: Exprs) -> Exprs:
    """The normalised masses, as they are handed to a user."""
    return in_any_t(normalise(masses)) if temperature.has(T) else normalise(masses)


def masses(risks: Exprs, temperature: sympy.Expr, prior: Exprs) -> Exprs:
    """The weights before they are normalised: 1 for the best candidate, where it is known."""
    alive = [j for j, share in enumerate(prior) if share != 0 and risks[j] is not sympy.oo]
    if not alive:
        raise NoWeightsError(
            "there are no exponential weights: every candidate of positive prior has an infinite "
            "risk, since it gave probability 0 to something that happened"
        )
    if temperature is sympy.oo:
        return tuple(
            sympy.S.Zero if r is sympy.oo else s for r, s in zip(risks, prior, strict=True)
        )
    gaps = {j: risks[j] - risks[alive[0]] for j in alive}
    if any(gap.free_symbols for gap in gaps.values()):
        if temperature == 0:
            raise SymaggError("the limit at T = 0 needs the least risk, but the risks are symbolic")
        if len(alive) > 2:
            gaps = {j: risks[j] for j in alive}
        best = alive[:1]
    else:
        best = [alive[k] for k in least(list(gaps.values()))]
        gaps = {j: gap - gaps[best[0]] for j, gap in gaps.items()}
    if temperature == 0:
        return tuple(share if j in best else sympy.S.Zero for j, share in enumerate(prior))
    unit = sympy.Add(*(prior[j] for j in best)) / len(best)
    return tuple(
        share / unit * decay(gaps[j], temperature) if j in gaps else sympy.S.Zero
        for j, share in enumerate(prior)
    )


def normalise(masses: Exprs) -> Exprs:
    alive = [j for j, mass in enumerate(masses) if mass != 0]
    if len(alive) == 2:
        # Two candidates get the logistic form 1/(1 + exp(gap/T)).
        odds = masses[alive[1]] / masses[alive[0]]
        logistic = {alive[0]: 1 / (1 + odds), alive[1]: 1 / (1 + 1 / odds)}
        return tuple(logistic.get(j, sympy.S.Zero) for j in range(len(masses)))
    inverse = 1 / sympy.Add(*masses)
    return tuple(mass * inverse for mass in masses)


def least(values: Sequence[sympy.Expr]) -> list[int]:
    """The positions of the least of some numbers, with exact ties."""
    lowest = reduce(lambda a, b: b if sign(b - a) < 0 else a, values)
    return [j for j, value in enumerate(values) if sign(value - lowest) == 0]
