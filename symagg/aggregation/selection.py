"""Hard selection: all the weight on a candidate of least risk."""

from dataclasses import dataclass
from functools import cached_property

import sympy

from symagg.aggregation.aggregate import Aggregate
from symagg.aggregation.data import Exprs
from symagg.aggregation.dataset import Dataset
from symagg.aggregation.weights import least
from symagg.errors import SymaggError


@dataclass(frozen=True, eq=False, repr=False)
class Selection(Aggregate):
    """The first of the candidates of least risk, whose positions are `indices`."""

    indices: tuple[int, ...]

    @cached_property
    def ties(self) -> tuple[Exprs, ...]:
        """The weights of every selection that is as good. `weights` is the first."""
        return tuple(vertex(j, len(self.weights)) for j in self.indices)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self.problem.names[j] for j in self.indices)

    @cached_property
    def risk(self) -> sympy.Expr:
        return self.problem.risks[self.indices[0]]


def select(problem: Dataset) -> Selection:
    gaps = risk_gaps(problem)
    if any(gap.free_symbols for gap in gaps.values()):
        raise SymaggError("this needs the least risk, but the risks are symbolic")
    places = list(gaps)
    indices = tuple(places[k] for k in least(list(gaps.values())))
    return Selection(problem, vertex(indices[0], len(problem.names)), indices)


def risk_gaps(problem: Dataset) -> dict[int, sympy.Expr]:
    """Each finite risk less the first. If all are infinite, they tie."""
    finite = {j: risk for j, risk in enumerate(problem.risks) if risk is not sympy.oo}
    if not finite:
        return dict.fromkeys(range(len(problem.names)), sympy.S.Zero)
    first = finite[min(finite)]
    return {j: risk - first for j, risk in finite.items()}


def vertex(index: int, size: int) -> Exprs:
    return tuple(sympy.S.One if j == index else sympy.S.Zero for j in range(size))
