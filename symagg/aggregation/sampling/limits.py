"""The size of an enumeration, which is checked before any of it is done."""

import operator
from typing import Any

from flint import fmpz

from symagg.aggregation.q_aggregation import has_uneven_prior
from symagg.aggregation.sampling.population import Population
from symagg.aggregation.sampling.procedures import Procedure
from symagg.errors import LimitError, SymaggError

MAX_SAMPLE_SIZE = 10_000
MAX_SYMBOLIC_SIZE = 500
MAX_SAMPLES = 500_000
# For a symbolic probability, for weights that are formulas, and for a user's function.
MAX_SYMBOLIC_SAMPLES = 50_000
MAX_SEQUENCES = 20_000
# Samples × rows × candidates².
MAX_SAMPLING_WORK = 10**9
# Samples × rows, which are kept.
MAX_COUNTS = 50_000_000
# Samples × the bits of a sample's probability.
MAX_PROBABILITY_BITS = 2**31


def read_size(n: Any) -> int:
    if isinstance(n, bool) or not hasattr(n, "__index__") or operator.index(n) < 1:
        raise SymaggError(f"the sample size must be a whole number from 1, not {n!r}")
    if n > MAX_SAMPLE_SIZE:
        raise LimitError(f"a sample size of {_amount(n)} is past the limit of {MAX_SAMPLE_SIZE:,}")
    return operator.index(n)


def check_work(population: Population, n: int, procedure: Procedure) -> int:
    """The number of samples, if they are within the limits."""
    symbolic, rows = bool(population.ring.generators), population.problem.n
    if symbolic and n > MAX_SYMBOLIC_SIZE:
        raise LimitError(
            f"with symbolic probabilities, a sample size of {n:,} is past the limit of "
            f"{MAX_SYMBOLIC_SIZE:,}"
        )
    if procedure.ordered:
        limit, kind = MAX_SEQUENCES, "sequences, as the order of the rows matters"
    else:
        weighs_prior = "temperature" in procedure.options and has_uneven_prior(population.problem)
        plain = procedure.rational and not (symbolic or weighs_prior)
        limit, kind = MAX_SAMPLES if plain else MAX_SYMBOLIC_SAMPLES, "distinct samples"
    work = rows * len(population.residuals) ** 2
    bits = n * population.ring.denominator.bit_length()
    limit = min(limit, MAX_SAMPLING_WORK // work, MAX_COUNTS // rows, MAX_PROBABILITY_BITS // bits)
    if (count := population.count(n, procedure.ordered)) > limit:
        raise LimitError(
            f"{procedure.title} at n = {n:,} has {_amount(count)} {kind}; "
            f"the limit for this population is {limit:,}"
        )
    return count


def _amount(count: int) -> str:
    return f"{int(count):,}" if count < 10**18 else f"over 10^{len(str(fmpz(int(count)))) - 1}"
