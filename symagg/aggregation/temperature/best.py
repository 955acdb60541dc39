"""The exponential weights of a problem at the temperature that gives the least risk."""

import math
from dataclasses import dataclass
from functools import cached_property, partial

import sympy
from flint import fmpq, fmpq_poly

from symagg.aggregation.aggregate import Aggregate
from symagg.aggregation.data import Exprs
from symagg.aggregation.dataset import Dataset
from symagg.aggregation.exponential import ExponentialWeights
from symagg.aggregation.temperature.curve import RiskCurve, RiskTerm
from symagg.aggregation.temperature.levels import Groups, Levels, ranked, whole_shares
from symagg.aggregation.temperature.minimum import Minimum, minimum
from symagg.aggregation.temperature.points import Algebraic, EndPoint
from symagg.aggregation.weights import normalise
from symagg.exact.constants import PositiveConstant
from symagg.exact.numbers import to_sympy
from symagg.exact.reals import enclose


@dataclass(frozen=True, eq=False, repr=False)
class BestTemperature(Aggregate, Minimum):
    """The aggregate at `temperature`, the lowest of the best `temperatures`."""

    sums_to_one = True

    _term: RiskTerm
    _groups: Groups

    @cached_property
    def risk(self) -> sympy.Expr:
        return self.point.risk()

    @cached_property
    def predictions(self) -> Exprs:
        """Rational where the candidates lie on a line, and the mixture is that line's best."""
        best, prior = self._term.levels.best_on_line, self.problem.exact_prior
        if best is None or self.point.exact != self._term.factor * best.value:
            return super().predictions
        weights: dict[int, fmpq] = {}
        for level, part in ((0, 1 - best.weight), (best.level, best.weight)):
            total = sum(prior[j] for j in self._groups[level])
            weights |= {j: part * prior[j] / total for j in self._groups[level]}
        return self.problem.combine(list(weights), list(weights.values()))

    def at(self, temperature: object) -> ExponentialWeights:
        return ExponentialWeights.read(self.problem, temperature)

    def _weighted(self, values: dict[int, sympy.Expr]) -> sympy.Expr:
        if isinstance(self.point, EndPoint):
            return super()._weighted(values)
        prior = self.problem.prior
        means = (
            sum(prior[j] * values[j] for j in group) / sum(prior[j] for j in group)
            for group in self._groups
        )
        first = next(means)
        if all(mean == first for mean in means):
            return first
        if self.closed_form:
            return super()._weighted(values)
        products = (_product(value, self.weights[j]) for j, value in values.items())
        return sympy.Add(*(product for product in products if product != 0), evaluate=False)


def problem_term(problem: Dataset) -> tuple[RiskTerm, Groups]:
    """The risk of a problem's exponential weights, with gaps over its Gram matrix's denominator."""
    gram, shares = problem.gram, whole_shares(problem.exact_prior)
    groups, gaps = ranked(gram.diagonal, shares)
    return RiskTerm(Levels.of(gram, shares, groups), gaps, fmpq(1)), groups


def best_temperature(problem: Dataset) -> BestTemperature:
    term, groups = problem_term(problem)
    found = minimum(RiskCurve([term], problem.gram.denominator))
    weights = _weights(problem, found)
    return BestTemperature(
        problem=problem, weights=weights, _term=term, _groups=groups, **vars(found)
    )


def _weights(problem: Dataset, found: Minimum) -> Exprs:
    point = found.point
    if isinstance(point, EndPoint):
        return ExponentialWeights.of(problem, found.temperature, "mean").weights
    if isinstance(point, Algebraic):
        return _algebraic_weights(problem, point)
    shares, rate = map(sympy.Integer, whole_shares(problem.exact_prior)), 1 / found.temperature
    parts = [
        (share, sympy.exp(-to_sympy(gap) * rate, evaluate=False)) if gap else (share,)
        for share, gap in zip(shares, _gaps(problem), strict=True)
    ]
    total = sympy.Add(*(_product(*part) for part in parts), evaluate=False)
    # One number for the total, so that M weights cost M exponentials to evaluate, and not M².
    inverse = 1 / PositiveConstant("Z", "best", point.curve.digest, partial(enclose, total))
    return tuple(_product(*part, inverse) for part in parts)


def _product(*factors: sympy.Expr) -> sympy.Expr:
    """Only the numbers can combine, and SymPy would spend most of its time on trying the rest."""
    flat = [part for factor in factors for part in sympy.Mul.make_args(factor)]
    number = math.prod((part for part in flat if part.is_Rational), start=sympy.S.One)
    rest = [part for part in flat if not part.is_Rational] if number else []
    return sympy.Mul(*(rest if number == 1 else [number, *rest]), evaluate=False)


def _algebraic_weights(problem: Dataset, point: Algebraic) -> Exprs:
    powers = [int((gap / point.curve.unit).p) for gap in _gaps(problem)]
    pairs = list(zip(whole_shares(problem.exact_prior), powers, strict=True))
    if point.polynomial.degree() > 2:
        return normalise(tuple(share * point.x**power for share, power in pairs))
    parts = [fmpq_poly([share]).left_shift(power) for share, power in pairs]
    total = sum(parts)
    return tuple(point.quotient(part, total) for part in parts)


def _gaps(problem: Dataset) -> list[fmpq]:
    """Each risk less the least, among the candidates of positive prior; 0 for the others."""
    pairs = list(zip(problem.exact_prior, problem.exact_risks, strict=True))
    least = min(risk for share, risk in pairs if share)
    return [risk - least if share else fmpq(0) for share, risk in pairs]
