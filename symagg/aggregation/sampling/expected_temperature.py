"""The temperature at which exponential weights have the least expected population risk."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache

from flint import fmpq

from symagg.aggregation.result import AggregationResult
from symagg.aggregation.sampling.population import Population
from symagg.aggregation.temperature.curve import RiskCurve, RiskTerm
from symagg.aggregation.temperature.levels import Levels, ranked, whole_shares
from symagg.aggregation.temperature.minimum import Minimum, minimum
from symagg.errors import LimitError, SymaggError

# Samples × candidates.
MAX_CURVE_SIZE = 40_000


@dataclass(frozen=True, eq=False, repr=False)
class ExpectedMinimum(AggregationResult, Minimum):
    """Its `risk` is the expected population risk at `temperature`, on samples of size `n`."""

    n: int


def check_curve(population: Population, n: int) -> None:
    if not population.problem.is_numeric:
        raise SymaggError("a best temperature needs rational probabilities, but they are symbolic")
    count, limit = population.count(n, ordered=False), MAX_CURVE_SIZE // len(population.residuals)
    if count > limit:
        raise LimitError(
            f"the best temperature at n = {n:,} is over {count:,} distinct samples; the limit "
            f"for this population is {limit:,}. A given temperature may be within reach"
        )


def expected_minimum(population: Population, n: int) -> ExpectedMinimum:
    check_curve(population, n)
    shares = whole_shares(population.problem.exact_prior)
    masses: dict[tuple, fmpq] = defaultdict(fmpq)
    for sample in population.samples(n, ordered=False):
        masses[ranked(sample.losses, shares)] += population.mass(sample)
    levels = cache(lambda groups: Levels.of(population.problem.gram, shares, groups))
    total = population.total_mass(n)
    terms = [
        RiskTerm(levels(groups), gaps, mass / total) for (groups, gaps), mass in masses.items()
    ]
    return ExpectedMinimum(n=n, **vars(minimum(RiskCurve(terms, n * population.denominator))))
