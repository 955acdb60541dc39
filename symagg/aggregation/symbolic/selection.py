"""Selection as formulas: the first candidate of least risk, for every value of the symbols."""

from symagg.aggregation.dataset import Dataset
from symagg.aggregation.selection import risk_gaps, vertex
from symagg.aggregation.symbolic.cases import (
    ConditionalAnswer,
    SymbolicOptimum,
    check_size,
    occurring,
    over_positive,
    signed_ring,
)
from symagg.aggregation.symbolic.conditions import NONPOSITIVE, all_of

# The conditions compare every pair.
MAX_CANDIDATES = 30


def select(problem: Dataset) -> SymbolicOptimum:
    size = check_size(problem, "selection", MAX_CANDIDATES)
    places, gaps = zip(*risk_gaps(problem).items(), strict=True)
    signed = signed_ring(problem, gaps)
    risks, _ = over_positive(signed, gaps)
    # If no earlier candidate is the first of least risk, only the later ones are left to beat.
    conditions = [
        all_of(*(signed.has(risk - later, NONPOSITIVE) for later in risks[k + 1 :]))
        for k, risk in enumerate(risks)
    ]
    cases = [
        ConditionalAnswer(where, vertex(places[k], size), problem.risks[places[k]])
        for k, where in occurring(signed, conditions)
    ]
    return SymbolicOptimum.of(problem, "Selection", cases)
