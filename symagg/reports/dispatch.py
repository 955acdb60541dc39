"""The report and the plot that belong to each result of `aggregation`."""

from functools import singledispatch

from symagg.aggregation.aggregate import Aggregate
from symagg.aggregation.dataset import Dataset
from symagg.aggregation.exponential import ExponentialWeights
from symagg.aggregation.least_squares import LeastSquares
from symagg.aggregation.online import OnlineWeights
from symagg.aggregation.progressive import ProgressiveMixture
from symagg.aggregation.q_aggregation import QAggregate
from symagg.aggregation.result import AggregationResult
from symagg.aggregation.sampling.comparison import ProcedureComparison
from symagg.aggregation.sampling.distribution import Sampling
from symagg.aggregation.sampling.expected_temperature import ExpectedMinimum
from symagg.aggregation.selection import Selection
from symagg.aggregation.stacked import Stacking
from symagg.aggregation.star import Star
from symagg.aggregation.summary import Summary
from symagg.aggregation.symbolic.cases import SymbolicOptimum
from symagg.aggregation.table import WeightTable
from symagg.aggregation.temperature.best import BestTemperature
from symagg.render.plot import Plot
from symagg.render.report import Report
from symagg.reports import (
    comparison,
    curves,
    online,
    procedures,
    results,
    sampling,
    summary,
    symbolic,
    temperature,
)


@singledispatch
def report_of(result: AggregationResult) -> Report:
    raise TypeError(f"no report is registered for {type(result).__name__}")


@singledispatch
def plot_of(result: AggregationResult) -> Plot | None:
    return None


report_of.register(Dataset, results.problem_report)
report_of.register(Aggregate, results.aggregate_report)
report_of.register(Selection, results.selection_report)
report_of.register(LeastSquares, results.least_squares_report)
report_of.register(Stacking, results.stacking_report)
report_of.register(ExponentialWeights, temperature.exponential_report)
report_of.register(WeightTable, temperature.table_report)
report_of.register(BestTemperature, temperature.best_temperature_report)
report_of.register(Star, procedures.star_report)
report_of.register(QAggregate, procedures.q_aggregation_report)
report_of.register(ProgressiveMixture, procedures.progressive_report)
report_of.register(OnlineWeights, online.online_report)
report_of.register(SymbolicOptimum, symbolic.cases_report)
report_of.register(Summary, summary.summary_report)
report_of.register(Sampling, sampling.sampling_report)
report_of.register(ExpectedMinimum, sampling.expected_minimum_report)
report_of.register(ProcedureComparison, comparison.comparison_report)

plot_of.register(Dataset, curves.temperature_plot)
plot_of.register(Aggregate, curves.aggregate_plot)
plot_of.register(ExponentialWeights, curves.exponential_plot)
plot_of.register(BestTemperature, curves.best_temperature_plot)
