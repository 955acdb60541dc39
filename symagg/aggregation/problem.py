"""A problem: responses, candidates, a prior and row probabilities, and the procedures on them."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from symagg.aggregation import data
from symagg.aggregation.aggregate import Aggregate, Loss
from symagg.aggregation.constraints import Constraint, Model
from symagg.aggregation.dataset import Dataset
from symagg.aggregation.dataset import DataSource as DataSource
from symagg.aggregation.exponential import ExponentialWeights
from symagg.aggregation.least_squares import LeastSquares, least_squares
from symagg.aggregation.selection import Selection, risk_gaps, select
from symagg.aggregation.symbols import T
from symagg.aggregation.weights import temperature_or_rate
from symagg.errors import SymaggError

if TYPE_CHECKING:
    from symagg.aggregation.online import OnlineWeights
    from symagg.aggregation.progressive import ProgressiveMixture
    from symagg.aggregation.q_aggregation import QAggregate
    from symagg.aggregation.sampling.comparison import ProcedureComparison
    from symagg.aggregation.sampling.distribution import Sampling
    from symagg.aggregation.stacked import Stacking
    from symagg.aggregation.star import Star
    from symagg.aggregation.summary import Summary
    from symagg.aggregation.table import WeightTable
    from symagg.aggregation.temperature.best import BestTemperature


class Problem(Dataset):
    """Responses `y`, and `candidates` that predict them: a list, dict or data frame of vectors.

    The prior and the row probabilities default to uniform, and are normalised exactly. Entries
    are numbers, text such as "1/3", or SymPy expressions. With `score="log"`, each response is 0
    or 1, and the candidates give the probability of 1.

    Where symbols matter to `select`, `least_squares` or `best_temperature`, the result is a
    `SymbolicOptimum`, whose members are `Piecewise` formulas.

    >>> Problem(y=[0, 1], candidates=[[0, 0], [2, 2]]).risks
    (1/2, 5/2)
    """

    def mix(self, weights: Any) -> Aggregate:
        """The aggregate with these weights, which may be symbolic and need not sum to one."""
        ordered = data.in_candidate_order(weights, "weights", self.names)
        values = data.expressions(data.read_vector(ordered, "weights", self.floats))
        if len(values) != len(self.names):
            raise SymaggError(f"weights: expected {len(self.names)}, but there are {len(values)}")
        if self.score == "log" and any(map(data.is_negative, values)):
            raise SymaggError("weights: under the log score, none can be negative")
        return Aggregate(self, values)

    def exponential_weights(
        self, temperature: object = T, *, learning_rate: object = None, loss: Loss = "mean"
    ) -> ExponentialWeights:
        """w_j ∝ π_j exp(−R_j/T): in the symbol T, at a value, or in the limit at 0 or ∞.

        A learning rate is 1/T, and `loss="sum"` puts n·R_j in place of R_j.
        """
        value = temperature_or_rate(temperature, learning_rate, self.floats)
        return ExponentialWeights.of(self, value, loss)

    def select(self) -> Selection | Any:
        """A candidate of least risk, with every exact tie."""
        if self.is_numeric or not any(gap.free_symbols for gap in risk_gaps(self).values()):
            return select(self)
        from symagg.aggregation.symbolic import selection

        return selection.select(self)

    def least_squares(
        self, constraint: Constraint = "simplex", intercept: bool = False
    ) -> LeastSquares | Any:
        """The weights of least risk, with a certificate.

        The constraint is "simplex", "sum-to-one", "nonnegative" or "none".
        """
        self.require_squared("least squares")
        model = Model(constraint, intercept)
        if self.is_numeric:
            return least_squares(self, model)
        from symagg.aggregation.symbolic import least_squares as formulas

        return formulas.least_squares(self, model)

    # The procedures below load on first use.

    def stacking(self) -> Stacking:
        """Under the log score, the weights in the simplex of least risk, certified."""
        from symagg.aggregation.stacked import stacking

        return stacking(self)

    def best_temperature(self) -> BestTemperature | Any:
        """The exponential weights of least risk over all temperatures, certified."""
        self.require_squared("the best temperature")
        if self.is_rational:
            from symagg.aggregation.temperature.best import best_temperature

            return best_temperature(self)
        from symagg.aggregation.symbolic import temperature

        return temperature.best_temperature(self)

    def table(self, temperatures: Any, digits: int = 15, **options: Any) -> WeightTable:
        """Exponential weights and their risk at these temperatures, correctly rounded."""
        from symagg.aggregation.log_table import table_by_score

        return table_by_score(self, temperatures, digits, **options)

    def on(self, test: Dataset, **options: Any) -> Summary:
        """Every procedure, fitted to these data, with its risk here and on the test data."""
        from symagg.aggregation.summary import compare_on

        return compare_on(self, test, **options)

    def online_weights(self, temperature: object = T, **options: Any) -> OnlineWeights:
        """The exponential weights, and the prediction, before each observation."""
        from symagg.aggregation.online import online_weights

        return online_weights(self, temperature, **options)

    def star(self) -> Star:
        """Audibert's star algorithm: the best mixture of the selected candidate and one other."""
        from symagg.aggregation.star import star

        return star(self)

    def q_aggregation(self, nu: object = "1/2", temperature: object = None) -> QAggregate:
        """The weights that minimise (1 − ν) R(w) + ν Σ w_j R_j + T Σ w_j log(1/π_j)."""
        from symagg.aggregation.q_aggregation import q_aggregation

        return q_aggregation(self, nu, temperature)

    def progressive_mixture(self, temperature: object = T) -> ProgressiveMixture:
        """The average of the exponential weights over the growing beginnings of the data."""
        from symagg.aggregation.progressive import progressive_mixture

        return progressive_mixture(self, temperature)

    def sampling(self, n: int, procedure: Any, **options: Any) -> Sampling:
        """What a procedure does on every sample of n rows from this population."""
        from symagg.aggregation.sampling.distribution import sampling

        return sampling(self, n, procedure, **options)

    def compare(self, sizes: Any, procedures: Any = None, **options: Any) -> ProcedureComparison:
        """The expected risks of several procedures as the sample size grows."""
        from symagg.aggregation.sampling.comparison import compare

        return compare(self, sizes, procedures, **options)
