"""The progressive mixture: the mean of the online weights after 0, 1, ..., n observations.

J.-Y. Audibert, "Progressive mixture rules are deviation suboptimal", NIPS 20 (2007).
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import sympy

from symagg.aggregation.aggregate import Aggregate
from symagg.aggregation.data import Exprs
from symagg.aggregation.dataset import Dataset
from symagg.aggregation.online import online_weights
from symagg.aggregation.symbols import T, in_any_t
from symagg.errors import LimitError

# The weights are a formula with a term for each row and candidate.
MAX_PROGRESSIVE_TERMS = 50_000


@dataclass(frozen=True, eq=False, repr=False)
class ProgressiveMixture(Aggregate):
    """After i rows, the weights are proportional to π_j exp(−L_j/T), with L_j the summed loss."""

    sums_to_one = True

    temperature: sympy.Expr

    def _quadratic_on(self, problem: Dataset) -> sympy.Expr:
        pairs = product(enumerate(self.weights), repeat=2)
        return sympy.Add(*(problem.gram_entry(j, k) * (v * w) for (j, v), (k, w) in pairs))

    def at(self, temperature: object) -> ProgressiveMixture:
        return progressive_mixture(self.problem, temperature)


def progressive_mixture(problem: Dataset, temperature: object = T) -> ProgressiveMixture:
    if (size := problem.n * len(problem.names)) > MAX_PROGRESSIVE_TERMS:
        raise LimitError(
            f"the progressive mixture would have {size:,} terms, "
            f"past the limit of {MAX_PROGRESSIVE_TERMS:,}"
        )
    online = online_weights(problem, temperature)
    weights = mean_weights([*online.weights, online.final_weights])
    return ProgressiveMixture(problem, in_any_t(weights), online.temperature)


def mean_weights(rows: Sequence[Exprs]) -> Exprs:
    return tuple(sympy.Add(*column) / len(rows) for column in zip(*rows, strict=True))
