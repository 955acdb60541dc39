"""An aggregate whose formulas depend on conditions, and the choice of those that can occur."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import sympy
from flint import fmpq_mpoly
from sympy.logic.boolalg import Boolean

from symagg.aggregation.aggregate import Aggregate
from symagg.aggregation.covariance import principal_minors
from symagg.aggregation.data import Exprs, expressions
from symagg.aggregation.dataset import Dataset
from symagg.aggregation.exponential import ExponentialWeights
from symagg.aggregation.symbolic.conditions import (
    NEGATIVE,
    NONNEGATIVE,
    NONZERO,
    POSITIVE,
    Condition,
    Signed,
)
from symagg.aggregation.symbolic.intervals import by_intervals
from symagg.aggregation.symbolic.polynomials import Variables, product
from symagg.errors import LimitError, SymaggError
from symagg.exact.subclassing import PrintedPlainly

MAX_VALUES = 100_000


@dataclass(frozen=True)
class ConditionalAnswer:
    """The answer where `condition` holds, and that of no earlier case does.

    `status` and `temperature` are those of a best temperature.
    """

    condition: Boolean
    weights: Exprs
    risk: sympy.Expr
    intercept: sympy.Expr = sympy.S.Zero
    status: str | None = None
    temperature: sympy.Expr | None = None


@dataclass(frozen=True, eq=False, repr=False)
class SymbolicOptimum(Aggregate):
    """What a procedure gives for every value of the symbols. Each member is a `Piecewise`."""

    title: str
    cases: tuple[ConditionalAnswer, ...]
    sums_to_one: bool = True

    @classmethod
    def of(
        cls,
        problem: Dataset,
        title: str,
        cases: Sequence[ConditionalAnswer],
        sums_to_one: bool = True,
    ) -> Any:
        weights = zip(*(case.weights for case in cases), strict=True)
        pieces = tuple(_piecewise(cases, column) for column in weights)
        return cls(problem, pieces, title, tuple(cases), sums_to_one)

    def _by_case(self, value: Callable[[ConditionalAnswer], Any]) -> sympy.Expr:
        return _piecewise(self.cases, [value(case) for case in self.cases])

    @cached_property
    def risk(self) -> sympy.Expr:
        return self._by_case(lambda case: case.risk)

    @cached_property
    def intercept(self) -> sympy.Expr:
        return self._by_case(lambda case: case.intercept)

    @cached_property
    def average_risk(self) -> sympy.Expr:
        return self._by_case(lambda case: Aggregate(self.problem, case.weights).average_risk)


class SymbolicTemperature(SymbolicOptimum):
    """The best temperature, which is 0 or ∞ for a limit, and 1 where the risk is flat."""

    @cached_property
    def temperature(self) -> sympy.Expr:
        return self._by_case(lambda case: case.temperature)

    def at(self, temperature: object) -> ExponentialWeights:
        return ExponentialWeights.read(self.problem, temperature)


class _Pieces(PrintedPlainly, sympy.Piecewise):
    """SymPy's own class rewrites joined conditions at each `subs`, in exponential time."""

    @classmethod
    def eval(cls, *pieces: Any) -> sympy.Expr | None:
        return pieces[0].expr if pieces[0].cond is sympy.true else None


def _piecewise(cases: Sequence[ConditionalAnswer], values: Sequence[sympy.Expr]) -> sympy.Expr:
    pieces: list[tuple[sympy.Expr, Boolean]] = []
    for case, value in zip(cases, values, strict=True):
        joins = pieces and pieces[-1][0] == value
        pieces.append(
            (value, sympy.Or(pieces.pop()[1], case.condition) if joins else case.condition)
        )
    nested = any(part.is_Boolean and not part.is_Relational for _, c in pieces for part in c.args)
    kind = _Pieces if nested or len(pieces) > 4 else sympy.Piecewise
    return kind(*pieces, evaluate=False) if pieces[1:] else values[0]


def check_size(problem: Dataset, procedure: str, most: int) -> int:
    """The number of candidates."""
    if (size := len(problem.names)) > most:
        raise LimitError(
            f"{procedure} on symbolic or irrational values is limited to {most} candidates, "
            f"and there are {size}; give the symbols rational values with subs()"
        )
    return size


def signed_ring(problem: Dataset, values: Sequence[sympy.Expr], shares: Exprs = ()) -> Signed:
    """A ring for some values that follow from a problem, with what holds of any valid problem.

    `shares` is the prior, if the values depend on it.
    """
    given, nonnegative = problem.given, []
    totals = [row for row in (shares, given.probabilities) if isinstance(row, tuple) and row]
    if given.form == "a Gram matrix" and not problem.is_numeric:
        nonnegative = principal_minors(list(map(expressions, given.vectors)))
    facts = [
        *((sympy.Add(*row), POSITIVE) for row in totals),
        *((value, NONNEGATIVE) for row in (*totals, nonnegative) for value in row),
    ]
    signed = Signed(Variables([*values, *(value for value, _ in facts)]))
    for value in values:
        signed.assume(signed.variables.quotient(value)[1], NONZERO)
    for value, allowed in facts:
        top, bottom = signed.variables.quotient(value)
        signed.assume(bottom, NONZERO)
        signed.assume(top * bottom, allowed)
    return signed


def symbolic_gram(problem: Dataset, shares: Exprs = ()) -> tuple[Signed, list[list[Any]], Any]:
    """The ring of `signed_ring`, the Gram matrix as polynomials, and its positive denominator."""
    given, size = problem.given, len(problem.names)
    vectors = [expressions(v) for v in (given.y, *given.vectors) if v is not None]
    if sum(map(len, vectors)) > MAX_VALUES:
        raise LimitError(f"a problem with symbols is limited to {MAX_VALUES:,} values")
    values, length = [value for vector in vectors for value in vector], len(vectors[0])
    chances = expressions(given.probabilities or (sympy.S.One,) * problem.n)
    signed = signed_ring(problem, [*dict.fromkeys([*values, *chances, *shares])], shares)
    flat, unit = signed.variables.cleared(values) if problem.n else over_positive(signed, values)
    rows = [flat[start : start + length] for start in range(0, len(flat), length)]
    if not problem.n:
        return signed, rows, unit
    errors = [[f - y for f, y in zip(row, rows[0], strict=True)] for row in rows[1:]]
    counts, _ = over_positive(signed, chances)
    weighted = [list(map(product, counts, row)) for row in errors]
    gram = [[sum(map(product, weighted[j], errors[k])) for k in range(size)] for j in range(size)]
    return signed, gram, sum(counts) * product(unit, unit)


def over_positive(signed: Signed, values: Sequence[sympy.Expr]) -> tuple[list[fmpq_mpoly], Any]:
    """The numerators of some values over one positive denominator, and that denominator."""
    tops, bottom = signed.variables.cleared(values)
    if signed.has(bottom, NEGATIVE) is False:
        return tops, bottom
    return [top * bottom for top in tops], bottom**2


def occurring(
    signed: Signed,
    conditions: Sequence[Condition],
    agree: Callable[[int, int, fmpq_mpoly], bool] = lambda *_: False,
) -> list[tuple[int, Boolean]]:
    """Of cases that cover every valid problem, those that may be the first to hold, and where."""
    leaves = signed.variables.leaves
    if len(leaves) == 1 and leaves[0].is_Symbol:
        found = by_intervals(signed, conditions, agree)
    else:
        found = [(k, signed.written(left)) for k, left in signed.first_matches(conditions)]
    if not found or False in signed.facts:
        raise SymaggError(
            "no values of the symbols make the problem valid: a probability or a share of the "
            "prior is always negative, or the matrix is never positive semidefinite"
        )
    return [*found[:-1], (found[-1][0], sympy.true)]
