"""The procedures that can be run on every sample. A new one is added to `PROCEDURES` alone."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import accumulate
from typing import Any

import numpy as np
import sympy
from flint import fmpq

from symagg.aggregation.aggregate import Aggregate
from symagg.aggregation.data import Exprs
from symagg.aggregation.progressive import mean_weights
from symagg.aggregation.q_aggregation import (
    has_uneven_prior,
    q_fit,
    q_matrix,
    read_nu,
    read_penalty,
)
from symagg.aggregation.sampling.faces import minimise_each
from symagg.aggregation.sampling.gibbs import Gibbs
from symagg.aggregation.sampling.population import Population, Sample
from symagg.aggregation.selection import Selection
from symagg.aggregation.simplex.active_set import Rows
from symagg.aggregation.star import Star, selected, star_fits
from symagg.aggregation.weights import T, read_temperature
from symagg.errors import SymaggError, quoted
from symagg.exact.numbers import Floats, to_sympy

# A list of rationals that sum to one, a tuple of any SymPy values, or formulas that wait.
Weights = list[fmpq] | Exprs | Gibbs
# The weights fitted to a sample, each with its chance: there are several where they tie.
Fits = list[tuple[fmpq, Weights]]
# Fits a batch of samples.
Fitter = Callable[[list[Sample]], Iterable[Fits]]

_ONE = fmpq(1)


@dataclass(frozen=True)
class Procedure:
    """`prepare(population, n, **options)` makes the fitter.

    `options` holds the defaults, with None for an option that is passed only if it is given.
    """

    title: str
    prepare: Callable[..., Fitter]
    options: dict[str, object] = field(default_factory=dict)
    ordered: bool = False
    rational: bool = True


def _selection(population: Population, n: int) -> Fitter:
    def fit(gram: Rows) -> Fits:
        ties = selected(gram)
        return [(_ONE / len(ties), [fmpq(int(j == k)) for k in range(len(gram))]) for j in ties]

    return lambda samples: map(fit, population.grams(samples).tolist())


def _least_squares(population: Population, n: int) -> Fitter:
    return lambda samples: map(_only, minimise_each(population.grams(samples)))


def _q_aggregation(
    population: Population, n: int, nu: sympy.Rational, temperature: sympy.Expr | None = None
) -> Fitter:
    problem, share = population.problem, fmpq(nu.p, nu.q)
    penalty = read_penalty(temperature, problem)
    if not (penalty and has_uneven_prior(problem)):
        return lambda samples: map(_only, minimise_each(q_matrix(population.grams(samples), share)))

    def fit(gram: np.ndarray) -> Fits:
        optimum = q_fit(gram, n * population.denominator, share, penalty, problem)
        return _only(_plainest(optimum.weights))

    return lambda samples: map(fit, population.grams(samples))


def _star(population: Population, n: int) -> Fitter:
    return lambda samples: (list(star_fits(gram)) for gram in population.grams(samples).tolist())


def _gibbs(population: Population, temperature: sympy.Expr) -> Callable[[Sequence[int]], Exprs]:
    """The weights proportional to π_j exp(−L_j/T), from summed losses in whole numbers."""
    scaled, prior = temperature * population.denominator, population.problem.prior

    of_gaps = cache(lambda *gaps: tuple(Gibbs(gaps, scaled, prior)))
    return lambda losses: of_gaps(*(loss - losses[0] for loss in losses))


def _exponential_weights(population: Population, n: int, temperature: sympy.Expr) -> Fitter:
    gibbs, prior = _gibbs(population, n * temperature), population.problem.prior
    scaled, alive = n * temperature * population.denominator, np.flatnonzero(prior)
    # Then the weights are rational only on a sample where all the candidates tie.
    irrational = temperature == T or (temperature.is_Rational and temperature != 0)
    waits = (
        irrational
        and all(share.is_Rational for share in prior)
        and not population.is_tidy(n, False)
    )

    def fit(sample: Sample) -> Fits:
        losses = sample.losses
        if waits and len({losses[j] for j in alive}) > 1:
            return _only(Gibbs(tuple(losses), scaled, prior))
        return _only(_plainest(gibbs(losses)))

    return partial(map, fit)


def _progressive_mixture(population: Population, n: int, temperature: sympy.Expr) -> Fitter:
    gibbs, losses = _gibbs(population, temperature), population.losses.T

    def fit(sample: Sample) -> Fits:
        totals = accumulate((losses[row] for row in sample.sequence or ()), initial=0 * losses[0])
        return _only(_plainest(mean_weights(list(map(gibbs, totals)))))

    return partial(map, fit)


_TEMPERATURE: dict[str, object] = {"temperature": T}
PROCEDURES = {
    "selection": Procedure("selection", _selection),
    "least_squares": Procedure("least squares", _least_squares),
    "exponential_weights": Procedure(
        "exponential weights", _exponential_weights, _TEMPERATURE, rational=False
    ),
    "star": Procedure("star algorithm", _star),
    "q_aggregation": Procedure("Q-aggregation", _q_aggregation, {"nu": "1/2", "temperature": None}),
    "progressive_mixture": Procedure(
        "progressive mixture", _progressive_mixture, _TEMPERATURE, ordered=True, rational=False
    ),
}
_OPTION_READERS: dict[str, Callable[[object, Floats], sympy.Expr]] = {
    "temperature": lambda value, floats: read_temperature(value, floats=floats),
    "nu": lambda value, floats: to_sympy(read_nu(value, floats)),
}


def find(given: Any, symmetric: bool = False) -> tuple[str, Procedure]:
    """The name and the procedure, for a name or a user's function from a sample to weights."""
    if callable(given):
        name = getattr(given, "__name__", "function")
        prepare = partial(_own_fitter, given, name)
        return name, Procedure(name, prepare, ordered=not symmetric, rational=False)
    name = "_".join(str(given).lower().replace("-", " ").split())
    if name not in PROCEDURES:
        raise SymaggError(
            f"there is no procedure {quoted(str(given))}; choose from {', '.join(PROCEDURES)}"
        )
    if symmetric and PROCEDURES[name].ordered:
        raise SymaggError(f"{name} depends on the order of the rows, so it is not symmetric")
    return name, PROCEDURES[name]


def read_options(procedure: Procedure, given: dict[str, object], floats: Floats) -> dict[str, Any]:
    """All of a procedure's options, as SymPy values."""
    if unknown := sorted(given.keys() - procedure.options.keys()):
        raise SymaggError(f"{procedure.title} has no option {quoted(unknown[0])}")
    values = {key: value for key, value in procedure.options.items() if value is not None} | given
    return {key: _OPTION_READERS[key](value, floats) for key, value in values.items()}


def _own_fitter(function: Callable, name: str, population: Population, n: int) -> Fitter:
    def fit(sample: Sample) -> Fits:
        problem = sample.problem()
        place = f"{name}, on the sample with counts {sample.counts}"
        try:
            result = function(problem)
        except Exception as error:
            error.add_note(f"In {place}.")
            raise
        try:
            return [(chance, _plainest(problem.mix(tie).weights)) for chance, tie in _ties(result)]
        except SymaggError as error:
            raise SymaggError(f"{place}: {error}") from None

    return partial(map, fit)


def _ties(result: Any) -> Iterable[tuple[fmpq, Any]]:
    """The weights that a user's function means by its result, each with its chance."""
    if isinstance(result, Star):
        return zip(result.chances, result.ties, strict=True)
    if isinstance(result, Selection):
        return ((_ONE / len(result.ties), tie) for tie in result.ties)
    return [(_ONE, result.weights if isinstance(result, Aggregate) else result)]


def _only(weights: Weights) -> Fits:
    return [(_ONE, weights)]


def _plainest(weights: Exprs) -> Weights:
    if all(weight.is_Rational for weight in weights) and sum(weights) == 1:
        return [fmpq(weight.p, weight.q) for weight in weights]
    return weights
