"""Values that meet the hypotheses, to keep the search from goals that are false."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from flint import fmpq

from symagg.errors import SymaggError
from symagg.exact.precision import cached_property, precision
from symagg.kernel.budget import Budget
from symagg.kernel.domains import conditions
from symagg.kernel.evaluation import Bindings, Cell
from symagg.kernel.propositions import Comparison, Fact
from symagg.kernel.rules import Goal
from symagg.kernel.statement import Statement
from symagg.kernel.terms import ordered, symbols_of
from symagg.prover.counterexamples import models
from symagg.prover.models import Constraint, DrawnModel, Integrals, certain_sign

ATTEMPTS = 2, 11, 4, 3, 20, 0  # Each has its own pool of values.
MAX_MODELS = 4
MAX_POINTS = 4  # Of one model, for the local variables.
WORK = 4_000
BITS = 64
SIZE = 2  # A sum of one term would hide too much.

Point = tuple[DrawnModel, Bindings]


class Guide:
    """It only saves time: no verdict rests on it."""

    def __init__(self, statement: Statement) -> None:
        self.statement = statement

    @cached_property
    def models(self) -> list[DrawnModel]:
        claim = self.statement.claim
        facts = (*self.statement.hypotheses, *(each.fact for each in conditions(*claim.sides)))
        symbols = symbols_of(term for fact in (Fact(claim), *facts) for term in fact.terms)
        counts = [s for s in ordered(symbols) if s.sort.numbers == "count" and not s.indices]
        start: dict[Cell, fmpq] = {(symbol, (), None): fmpq(SIZE) for symbol in counts}
        found = models(self.statement, claim, facts, ATTEMPTS, 3 * WORK, start, Integrals(0))
        with precision(BITS):
            return list(islice(found, MAX_MODELS))

    def refutes(self, goal: Goal) -> bool:
        with precision(BITS):
            points = goal.scope.remembered((self, goal.local), lambda: list(self._points(goal)))
            return any(_holds(*point, goal.claim) is False for point in points)

    def _points(self, goal: Goal) -> Iterator[Point]:
        """The values of the local variables at which what the goal supposes is true."""
        later = goal.scope.premises[len(self.statement.hypotheses) :]
        supposed = [p.fact for p in later if not p.fact.variables and not p.fact.guards]
        for model in () if any(each.random for each in goal.local) else self.models:
            model.budget = Budget(WORK)
            with suppress(SymaggError):
                choices = model.instances(Fact(goal.claim, goal.local))[::-1]
                met = (
                    at for at in choices if all(_holds(model, at, f.comparison) for f in supposed)
                )
                yield from ((model, at) for at in islice(met, MAX_POINTS))


def _holds(model: DrawnModel, at: Bindings, comparison: Comparison) -> bool | None:
    """None if it has no value there. A sign that rounding hides is taken to be right."""
    model.budget = Budget(WORK)
    with suppress(SymaggError):
        if (gaps := model.gaps(Constraint(Fact(comparison), at))) is not None:
            return {*map(certain_sign, gaps)} <= {None, *comparison.signs}
    return None
