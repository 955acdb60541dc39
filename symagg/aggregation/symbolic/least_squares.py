"""Least squares as formulas, with the weights of least norm where the optimum is not unique.

Those are the limit, as ε falls to 0, of the one minimiser of wᵀ(E + εI)w. On a face S of the
simplex its weights are N_j/D, where N_j is the determinant of (E + εI)_S with ones in column j,
and D = Σ N_j. Candidate k would gain no weight just when its N_k on the face S ∪ {k} is negative.
All are polynomials in ε, whose signs and ratios near 0 are those of their lowest terms.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import combinations, zip_longest
from typing import Any

from flint import fmpq_mpoly

from symagg.aggregation.constraints import Matrix, Model, mean_residuals
from symagg.aggregation.dataset import Dataset
from symagg.aggregation.symbolic.cases import (
    ConditionalAnswer,
    SymbolicOptimum,
    check_size,
    occurring,
    symbolic_gram,
)
from symagg.aggregation.symbolic.conditions import (
    NEGATIVE,
    NONNEGATIVE,
    ZERO,
    Condition,
    Signed,
    all_of,
)
from symagg.aggregation.symbolic.polynomials import product

MAX_CANDIDATES = 4

Face = tuple[int, ...]
# The coefficients of 1, ε, ε², ...
Series = list[fmpq_mpoly]


@dataclass(frozen=True)
class _Formula:
    """The weights, and the value of the form, over one denominator."""

    weights: dict[int, fmpq_mpoly]
    value: fmpq_mpoly
    denominator: fmpq_mpoly


def least_squares(problem: Dataset, model: Model) -> SymbolicOptimum:
    size = check_size(problem, "least squares", MAX_CANDIDATES)
    signed, gram, unit = symbolic_gram(model.basis(problem))
    form, denominator = model.form(gram, unit)
    conditions, formulas = zip(*_Faces(signed, form, size).cases(model), strict=True)
    zero, ratio = 0 * unit, signed.variables.formula

    def agree(own: int, other: int, factor: fmpq_mpoly) -> bool:
        a, b = formulas[own], formulas[other]
        crossed = (
            a.weights.get(j, zero) * b.denominator - b.weights.get(j, zero) * a.denominator
            for j in range(size)
        )
        return b.denominator % factor != 0 and all(gap % factor == 0 for gap in crossed)

    def case(formula: _Formula, condition: Any) -> ConditionalAnswer:
        bottom, shift = formula.denominator, zero
        if model.intercept:
            means = mean_residuals(gram)
            shift = -sum(means[j] * weight for j, weight in formula.weights.items())
        weights = tuple(ratio(formula.weights.get(j, zero), bottom) for j in range(size))
        risk = ratio(formula.value, bottom * denominator)
        return ConditionalAnswer(condition, weights, risk, ratio(shift, bottom * unit))

    cases = [case(formulas[k], where) for k, where in occurring(signed, conditions, agree)]
    return SymbolicOptimum.of(problem, model.title, cases, model.sums_to_one)


class _Faces:
    """A last row of the form past `size` is the candidate 0. It is on every face, with no ε."""

    def __init__(self, signed: Signed, form: Matrix, size: int) -> None:
        self.signed, self.form, self.size = signed, form, size
        self.one = signed.variables.one
        self.determinant = cache(self._determinant)

    def cases(self, model: Model) -> Iterator[tuple[Condition, _Formula]]:
        """Smaller faces first, and on each face the most degenerate case first."""
        everyone, always = range(self.size), () if model.sums_to_one else (self.size,)
        counts = range(model.sums_to_one, self.size + 1) if model.nonnegative else [self.size]
        for used in (used for count in counts for used in combinations(everyone, count)):
            face = (*used, *always)
            optimal: Condition = True
            # The faces cover every case, so the last one needs no condition.
            if len(used) < self.size:
                has, others = self.signed.has_for_small, (k for k in everyone if k not in used)
                optimal = all_of(
                    *(has(self._numerator(face, j), NONNEGATIVE) for j in used),
                    *(has(self._numerator(tuple(sorted((*face, k))), k), NEGATIVE) for k in others),
                )
            yield from ((all_of(optimal, rank), formula) for rank, formula in self._limits(face))

    def _limits(self, face: Face) -> Iterator[tuple[Condition, _Formula]]:
        """The limit for each power of ε that could be the lowest in D.

        No coefficient of D is negative, and if one is zero then so are those below it.
        """
        tops = {j: self._numerator(face, j) for j in face}
        bottoms, values = _sum(*tops.values()), self.determinant(face, face)
        for k in reversed(range(len(face))):
            if bottoms[k] != 0:
                weights = {j: [*top, 0 * self.one][k] for j, top in tops.items()}
                lowest = self.signed.has(bottoms[k - 1], ZERO) if k else True
                yield lowest, _Formula(weights, values[k], bottoms[k])

    def _numerator(self, face: Face, j: int) -> Series:
        return self.determinant(face, tuple(None if k == j else k for k in face))

    def _determinant(self, rows: Face, columns: tuple[int | None, ...]) -> Series:
        """Of some rows and columns of E + εI, where None is a column of ones."""
        if not rows:
            return [self.one]
        terms: list[Series] = []
        for place, k in enumerate(columns):
            minor = self.determinant(rows[1:], columns[:place] + columns[place + 1 :])
            minor = [-c for c in minor] if place % 2 else minor
            terms.append(minor if k is None else [product(self.form[rows[0]][k], c) for c in minor])
            if k == rows[0] < self.size:
                terms.append([0 * self.one, *minor])
        return _sum(*terms)


def _sum(*terms: Series) -> Series:
    return [sum(column) for column in zip_longest(*terms, fillvalue=0)]
