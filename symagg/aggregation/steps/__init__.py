"""The worked derivation of a problem, as data.

Each function gives one piece, in a notation that `symagg check` reads. A piece may use what the
pieces before it have stated, in the order in which `derivation` puts them.
"""

from symagg.aggregation.steps.aggregates import aggregate_steps, diversity_steps
from symagg.aggregation.steps.best import best_temperature_steps
from symagg.aggregation.steps.exponential import weight_steps
from symagg.aggregation.steps.model import DerivationStep, DisplayedChain, chain
from symagg.aggregation.steps.optimum import least_squares_steps
from symagg.aggregation.steps.risks import (
    data_steps,
    given_risk_steps,
    risk_steps,
    selection_steps,
)
from symagg.aggregation.steps.whole import derivation, general_weight

__all__ = [
    "DerivationStep",
    "DisplayedChain",
    "aggregate_steps",
    "best_temperature_steps",
    "chain",
    "data_steps",
    "derivation",
    "diversity_steps",
    "general_weight",
    "given_risk_steps",
    "least_squares_steps",
    "risk_steps",
    "selection_steps",
    "weight_steps",
]
