"""Values that meet the hypotheses, to keep the search from goals that are false."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import chain, islice

from flint import fmpq

from symagg.errors import SymaggError
from symagg.exact.precision import precision
from symagg.kernel.budget import Budget
from symagg.kernel.domains import conditions
from symagg.kernel.evaluation import Bindings, Cell
from symagg.kernel.propositions import ANY, Comparison, Fact
from symagg.kernel.rules import Goal
from symagg.kernel.statement import Statement
from symagg.kernel.terms import ordered, symbols_of
from symagg.prover.counterexamples import models
from symagg.prover.models import Constraint, DrawnModel, Integrals, certain_sign

ATTEMPTS = 2, 11, 4, 3, 20, 0  # Each has its own pool of values.
LATER_ATTEMPTS = range(21, 60)
PATIENCE = 700_000  # The work of a search, after which the claim is tried at more values.
BLIND_PATIENCE = 3_000_000
MAX_MODELS = 4
MAX_POINTS = 4  # Of one model, for the local variables.
WORK = 4_000
BITS = 64
SIZE = 2  # A sum of one term would hide too much.

Point = tuple[DrawnModel, Bindings]


class HopelessError(Exception):
    """The search is given up. No move may catch this."""


class Guide:
    """It only saves time: no verdict rests on it.

    A `hasty` one also ends a long search for a claim that could not be tried at any values.
    """

    def __init__(self, statement: Statement, budget: Budget, hasty: bool = False) -> None:
        self.statement, self.budget, self.hasty = statement, budget, hasty
        self._start = budget.left

    @cached_property
    def _facts(self) -> tuple[Fact, ...]:
        needs = conditions(*self.statement.claim.sides)
        return (*self.statement.hypotheses, *(each.fact for each in needs))

    def _drawn(
        self, attempts: Iterable[int], work: int, start: dict[Cell, fmpq], *also: Fact
    ) -> Iterator[DrawnModel]:
        statement, facts = self.statement, (*self._facts, *also)
        return models(statement, statement.claim, facts, attempts, work, start, Integrals(0), True)

    @cached_property
    def models(self) -> list[DrawnModel]:
        facts = (Fact(self.statement.claim), *self._facts)
        symbols = symbols_of(term for fact in facts for term in fact.terms)
        counts = [s for s in ordered(symbols) if s.sort.numbers == "count" and not s.indices]
        start: dict[Cell, fmpq] = {(symbol, (), None): fmpq(SIZE) for symbol in counts}
        with precision(BITS):
            return list(islice(self._drawn(ATTEMPTS, 3 * WORK, start), MAX_MODELS))

    @cached_property
    def _outcomes(self) -> set[bool | None]:
        """Whether the claim holds, in many more models, up to the first in which it fails."""
        claim, found = self.statement.claim, set[bool | None]()
        denial = Fact(claim._replace(signs=ANY - claim.signs))
        drawn = self._drawn(LATER_ATTEMPTS, 8 * WORK, {})
        corners = () if claim.gap.random else self._drawn(range(4), 2 * WORK, {}, denial)
        for model in chain(self.models, corners, drawn):
            found.add(_holds(model, {}, claim))
            if False in found:
                break
        return found

    def refutes(self, goal: Goal) -> bool:
        with precision(BITS):
            spent = self._start - self.budget.left
            if spent > PATIENCE and False in self._outcomes:
                raise HopelessError
            if spent > BLIND_PATIENCE and self.hasty and True not in self._outcomes:
                raise HopelessError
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
