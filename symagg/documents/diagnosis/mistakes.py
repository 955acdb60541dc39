"""What the field's common mistakes would give for the data in scope."""

from collections.abc import Callable, Iterator
from typing import Any

from symagg.aggregation.problem import Problem
from symagg.aggregation.slips import Slip, slips, weight_slips
from symagg.documents.scope.theories.aggregation import Aggregation
from symagg.documents.scope.theories.problems import problem_of
from symagg.documents.shapes import RISKS, integer_of
from symagg.errors import SymaggError
from symagg.terms import Apply, Symbol, Term, as_term
from symagg.terms.conversion import from_sympy, to_sympy


def mistaken_values(
    head: Term, field: Aggregation, value: Callable[[Term], Term]
) -> Iterator[tuple[Term, str]]:
    """What each catalogued mistake would give for a weight or a risk, with its description."""
    problem = problem_of(field.data())
    try:
        for slip, mistaken in _mistaken(head, field, problem, lambda term: to_sympy(value(term))):
            yield from_sympy(mistaken), slip.mistake.description
    except SymaggError:
        return


def _mistaken(
    head: Term, field: Aggregation, problem: Problem | None, value: Callable[[Term], Any]
) -> Iterator[tuple[Slip, Any]]:
    match head:
        case Symbol("w", (index,)):
            yield from _mistaken(Apply(head, (Symbol("T"),)), field, problem, value)
        case Apply(Symbol("w", (index,)), (temperature,)) if j := integer_of(index):
            count = range(1, (field.count or 0) + 1)
            risks = [value(field.risk_as_written(as_term(k))) for k in count]
            prior = [value(Symbol("pi", (as_term(k),))) for k in count]
            found = weight_slips(risks, value(temperature), prior, problem and problem.n)
            yield from ((slip, slip.weights[j - 1]) for slip in found if j <= len(risks))
        case Symbol(name, (index,)) | Apply(Symbol(name), (Symbol("f", (index,)),)) if problem:
            j = integer_of(index) or 0
            if name in RISKS and 0 < j <= len(problem.names):
                yield from ((slip, slip.risks[j - 1]) for slip in slips(problem, "risks"))
        case Apply(Symbol(name), (Symbol("f_T"),)) if problem and name in RISKS:
            found = slips(problem, temperature=value(Symbol("T")))
            yield from ((slip, slip.risk) for slip in found)
        case Apply(Symbol(name), (argument,)) if problem and name in RISKS:
            weights = field.weights(Symbol("w") if argument == Symbol("f_w") else argument)
            if weights is None:
                return
            share = value(weights)
            shares = list(share) if hasattr(share, "__iter__") else [share, 1 - share]
            found = slips(problem, "aggregate_risk", weights=shares)
            yield from ((slip, slip.risk) for slip in found)
