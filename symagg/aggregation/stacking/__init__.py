"""Stacking: the mixture of least mean log loss, with a certified support and certified digits."""

from symagg.aggregation.stacking.likelihoods import Likelihoods
from symagg.aggregation.stacking.optimum import StackingOptimum, stack

__all__ = ["Likelihoods", "StackingOptimum", "stack"]
