"""An aggregate: weights on a problem's candidates, and the predictions and risks they give."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property, partial
from typing import Any, Literal

import numpy as np
import sympy
from flint import arb, arb_mat, fmpq, fmpq_mat

from symagg.aggregation.closed_forms import FEW, dot, over_pairs, quadratic_risk, tidy
from symagg.aggregation.data import Exprs, read_scalar
from symagg.aggregation.dataset import Dataset
from symagg.aggregation.gram import Gram
from symagg.aggregation.result import AggregationResult
from symagg.aggregation.symbols import T, in_any_t
from symagg.aggregation.weights import read_temperature
from symagg.errors import SymaggError, quoted
from symagg.exact.constants import CertifiedConstant
from symagg.exact.digits import Rounded, check_digits, nearest_double, round_real
from symagg.exact.numbers import exact_text, rational, to_sympy
from symagg.exact.precision import precision
from symagg.exact.reals import enclose, sign

Loss = Literal["mean", "sum"]

# The weight on the second of two candidates.
q = sympy.Symbol("q", nonnegative=True)


def check_loss(loss: object) -> None:
    if loss not in ("mean", "sum"):
        raise SymaggError(f'loss must be "mean" or "sum", not {loss!r}')


@dataclass(frozen=True, eq=False, repr=False)
class Aggregate(AggregationResult):
    """The prediction Σ w_j f_j. Tuples are in candidate order, and computed on first use."""

    problem: Dataset
    weights: Exprs

    @cached_property
    def intercept(self) -> sympy.Expr:
        """What is added to every prediction. Only least squares fits one."""
        return sympy.S.Zero

    @cached_property
    def by_name(self) -> dict[str, sympy.Expr]:
        """The weights, by the names of their candidates."""
        return dict(zip(self.problem.names, self.weights, strict=True))

    def to_numpy(self) -> np.ndarray:
        """The weights as the nearest doubles."""
        return np.array([nearest_double(*real) for real in self._reals()])

    def decimals(self, digits: int = 15) -> tuple[str, ...]:
        """The weights, correctly rounded to so many significant digits."""
        return tuple(map(str, self.rounded(check_digits(digits))))

    def rounded(self, digits: int) -> list[Rounded]:
        return [round_real(*real, digits) for real in self._reals()]

    def enclose(self, bits: int) -> list[arb]:
        """A ball around each weight."""
        return [enclose(weight, bits) for weight in self.weights]

    def _reals(self) -> list[tuple[Callable[[int], arb], Callable[[fmpq], int]]]:
        """Each weight as its enclosures, and as the sign of its difference from a rational."""
        if symbols := self._free_symbols:
            raise SymaggError(f"{min(map(str, symbols))} has no value; substitute one first")
        balls = cache(self.enclose)
        return [
            (partial(lambda j, bits: balls(bits)[j], j), partial(self.compare, j))
            for j in range(len(self.weights))
        ]

    def compare(self, j: int, value: fmpq) -> int:
        """The exact sign of a weight less a rational."""
        return sign(self.weights[j] - to_sympy(value))

    @cached_property
    def _free_symbols(self) -> set[sympy.Symbol]:
        return sympy.Tuple(*self.weights).free_symbols

    @cached_property
    def predictions(self) -> Exprs:
        self.problem.require_predictions("a prediction")
        used = self._used or [0]
        if self._rationals:
            mixed = self.problem.combine(used, [self._rationals[j] for j in used])
        else:
            rows = zip(*(self.problem.candidates[j] for j in used), strict=True)
            mixed = tuple(self._weighted(dict(zip(used, row, strict=True))) for row in rows)
        return in_any_t(mixed if self.intercept == 0 else tuple(f + self.intercept for f in mixed))

    @cached_property
    def risk(self) -> sympy.Expr:
        """The mean loss of the aggregate's own predictions."""
        return in_any_t(self._risk_on(self.problem))

    def _risk_on(self, problem: Dataset) -> sympy.Expr:
        """The risk on data that have the same candidates in the same order."""
        weights, intercept = self.weights, self.intercept
        if problem.score == "log":
            return problem.log_score.risk(weights, self.sums_to_one, self.enclose)
        if intercept != 0 or not self.sums_to_one:
            if not (self._rationals and problem.is_numeric):
                return _risk_by_rows(problem, weights, intercept)
            problem = problem.with_constants
            weights = (*weights, 1 - sympy.Add(*weights) - intercept, intercept)
        used = [j for j, weight in enumerate(weights) if weight != 0]
        if problem.is_numeric and all(weight.is_Rational for weight in weights):
            shares, denominator = fmpq_mat([[rational(weights[j]) for j in used]]).numer_denom()
            value = problem.gram.form(used, shares.entries())
            return to_sympy(fmpq(value, denominator**2 * problem.gram.denominator))
        if problem.is_numeric and not self._free_symbols:
            return _irrational_risk(self, problem.gram, used)
        return self._quadratic_on(problem)

    def _quadratic_on(self, problem: Dataset) -> sympy.Expr:
        return tidy(quadratic_risk(problem, self.weights))

    @cached_property
    def sums_to_one(self) -> bool:
        """Whether the weights are known to."""
        if self._rationals:
            return sum(self._rationals) == 1
        return tidy(sympy.Add(*self.weights)) == 1

    @cached_property
    def average_risk(self) -> sympy.Expr:
        """Σ w_j R_j."""
        if self._rationals and self.problem.score == "squared":
            pairs = zip(self._rationals, self.problem.exact_risks, strict=True)
            return to_sympy(sum((weight * risk for weight, risk in pairs), fmpq(0)))
        risks = self.problem.risks
        if any(risks[j] is sympy.oo for j in self._used):
            return sympy.oo
        finite = (sympy.S.Zero if risk is sympy.oo else risk for risk in risks)
        return in_any_t(self._weighted(dict(enumerate(finite))))

    @cached_property
    def diversity(self) -> sympy.Expr:
        """Σ w_j R_j − R(w): on the simplex and under squared loss, the candidates' variance."""
        if self.risk is sympy.oo:
            raise SymaggError("the risk is infinite, so there is no diversity")
        if self.average_risk.is_Rational and self.risk.is_Rational:
            return to_sympy(rational(self.average_risk) - rational(self.risk))
        return in_any_t(tidy(self.average_risk - self.risk))

    @cached_property
    def risk_in_q(self) -> sympy.Expr:
        """For two candidates, the risk of the weights (1 − q, q) as a formula in q."""
        if len(self.weights) != 2:
            raise SymaggError(f"q is a weight among two candidates, not {len(self.weights)}")
        return risk_in_q(self.problem)

    def at(self, temperature: object) -> Aggregate:
        """The same aggregate, with a value for the symbol T."""
        value = read_temperature(temperature, floats=self.problem.floats)
        values = {symbol: value for symbol in self._free_symbols if symbol.name == T.name}
        if not values:
            return self
        where = f"the weights at T = {exact_text(value)}"
        weights = [read_scalar(weight.xreplace(values), where) for weight in self.weights]
        return Aggregate(self.problem, in_any_t(tuple(weights)))

    def on(self, test: Dataset) -> HeldOut:
        """The same weights on other data, whose candidates are matched by name."""
        return HeldOut(aligned(test, self.problem), self.weights, self)

    @cached_property
    def _used(self) -> list[int]:
        return [j for j, weight in enumerate(self.weights) if weight != 0]

    @cached_property
    def _rationals(self) -> list[fmpq] | None:
        """The weights, where they and the data are rational."""
        if self.problem.is_numeric and all(weight.is_Rational for weight in self.weights):
            return [fmpq(weight.p, weight.q) for weight in self.weights]
        return None

    def _weighted(self, values: dict[int, sympy.Expr]) -> sympy.Expr:
        return tidy(dot([self.weights[j] for j in values], list(values.values())))


@dataclass(frozen=True, eq=False, repr=False)
class HeldOut(Aggregate):
    """The weights of `fitted`, on data other than those that they were fitted to."""

    fitted: Aggregate

    @cached_property
    def intercept(self) -> sympy.Expr:
        return self.fitted.intercept

    @cached_property
    def sums_to_one(self) -> bool:
        return self.fitted.sums_to_one

    @cached_property
    def _free_symbols(self) -> set[sympy.Symbol]:
        return self.fitted._free_symbols

    def enclose(self, bits: int) -> list[arb]:
        return self.fitted.enclose(bits)

    def compare(self, j: int, value: fmpq) -> int:
        return self.fitted.compare(j, value)

    def _risk_on(self, problem: Dataset) -> sympy.Expr:
        # A procedure may know its own risk in a form that its weights do not show.
        if problem.has_values_of(self.fitted.problem):
            return self.fitted.risk
        return self.fitted._risk_on(problem)

    def at(self, temperature: object) -> HeldOut:
        return self.fitted.at(temperature).on(self.problem)


def aligned(test: Dataset, training: Dataset) -> Dataset:
    """The test problem with the training problem's candidates, in their order."""
    if not isinstance(test, Dataset):
        raise SymaggError(f"the test data must be a Problem, not a {type(test).__name__}")
    if test.score != training.score:
        raise SymaggError(
            f"the test data have the {test.score} score, and the training data the "
            f"{training.score} score; to mean that, use test.mix(weights)"
        )
    if test.names == training.names:
        return test
    places = {name: j for j, name in enumerate(test.names)}
    if missing := [name for name in training.names if name not in places]:
        raise SymaggError(
            f"the test data have no candidate {quoted(missing[0])}; "
            "candidates are matched by name, so give both problems the same names"
        )
    return test.keeping([places[name] for name in training.names])


def risk_in_q(problem: Dataset) -> sympy.Expr:
    if problem.score == "log":
        return Aggregate(problem, (1 - q, q)).risk
    gram = problem.gram_entry
    slope, curvature = 2 * (gram(0, 1) - gram(0, 0)), gram(0, 0) - 2 * gram(0, 1) + gram(1, 1)
    return gram(0, 0) + tidy(slope) * q + tidy(curvature) * q**2


def _risk_by_rows(problem: Dataset, weights: Exprs, intercept: sympy.Expr) -> sympy.Expr:
    problem.require_predictions("an intercept, or weights that need not sum to one,")
    rows = zip(problem.y, *problem.candidates, strict=True)
    errors = [(tidy(dot(weights, values)) + intercept - y) ** 2 for y, *values in rows]
    return tidy(dot(problem.probabilities, errors))


def _irrational_risk(aggregate: Aggregate, gram: Gram, used: list[int]) -> sympy.Expr:
    """wᵀGw for numbers that sum to one: written out for a few, and else as a named number."""
    block = gram.block(used).tolist()
    if all(entry == block[0][0] for row in block for entry in row):
        return to_sympy(gram[used[0], used[0]])
    if len(used) <= FEW:
        return over_pairs(lambda j, k: (2 - (j == k)) * to_sympy(gram[j, k]), aggregate.weights)
    values = [gram.denominator, *(entry for row in block for entry in row)]
    digest = hashlib.sha256(" ".join(map(hex, values)).encode()).hexdigest()
    key: Any = sympy.Tuple(sympy.Symbol(digest), *aggregate.weights)
    return CertifiedConstant(
        "R", "mix", key, partial(_enclose_form, aggregate, block, used, values[0])
    )


def _enclose_form(
    aggregate: Aggregate, block: list[list[int]], used: list[int], denominator: int, bits: int
) -> arb:
    balls = aggregate.enclose(bits)
    with precision(bits):
        row = arb_mat([[balls[j] for j in used]])
        return (row * arb_mat(block) * row.transpose())[0, 0] / denominator
