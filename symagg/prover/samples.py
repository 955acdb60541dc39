"""A few sets of values that meet some hypotheses, to rule out false relations cheaply."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import product

from flint import fmpq

from symagg.errors import SymaggError
from symagg.exact.precision import precision
from symagg.kernel.budget import Budget
from symagg.kernel.propositions import Fact
from symagg.kernel.refutation import BITS
from symagg.kernel.statement import Statement
from symagg.kernel.terms import Declaration, Expr, ordered, symbols_of
from symagg.prover.counterexamples import satisfy_in_turn
from symagg.prover.decision import connected
from symagg.prover.models import Constraint, DrawnModel, Integrals, certain_sign
from symagg.statements import Context, elaborate
from symagg.statements.convexity import with_parabolas
from symagg.terms import Relation

_DRAWS = (0, 4, 3, 2, 6)
_MODELS = 2
_WORK = 5_000
_INTEGRALS = 16  # For the relation and all its variants.


class Samples:
    """Only saves the prover's time: no verdict rests on a sample."""

    def __init__(self, relation: Relation, context: Context) -> None:
        self.context = with_parabolas(relation, connected(relation, context))
        self.models: list[DrawnModel] = []
        self.integrals = Integrals(_INTEGRALS)
        with suppress(SymaggError):
            elaboration = elaborate(relation, self.context)
            self.statements = elaboration.statements
            self.context = replace(self.context, random=frozenset(elaboration.reading.random))
            # Two observations would hide too much, unless sums are nested too deeply for more.
            self.models = _models(self.statements[0], 3, self.integrals)
            if elaboration.reading.counts and not self.models:
                self.models = _models(self.statements[0], 2, self.integrals)

    def refute(self) -> bool:
        """Whether the relation itself fails at one of the samples."""
        return bool(self.models) and self._test(self.statements) is False

    def test(self, variant: Relation) -> bool | None:
        """Whether a variant of the relation holds at the samples; None if it has no value there."""
        with suppress(SymaggError):
            return self._test(elaborate(variant, self.context).statements) if self.models else None
        return None

    @precision(BITS)
    def _test(self, statements: tuple[Statement, ...]) -> bool | None:
        held = None
        with suppress(SymaggError):
            for sample, statement in product(self.models, statements):
                symbols = {
                    symbol.key: symbol for symbol in _with_parts(statement.claim.gap.symbols)
                }
                cells = {
                    (symbols.get(s.key, s), *rest): v for (s, *rest), v in sample.cells.items()
                }
                model = DrawnModel(statement, 0, Budget(_WORK), cells, self.integrals)  # type: ignore[arg-type]
                model.outcomes = sample.outcomes
                gaps = model.gaps(Constraint(Fact(statement.claim)))
                if {*map(certain_sign, gaps or ())} - {None, *statement.claim.signs}:
                    return False
                held = held if gaps is None else True
        return held


def _with_parts(symbols: Iterable[Declaration]) -> Iterator[Declaration]:
    """For a matrix, what a model gives values to: its entries and its dimensions."""
    for symbol in symbols:
        yield symbol.entries or symbol
        yield from symbols_of(size for size in symbol.sort.shape if isinstance(size, Expr))


@precision(BITS)
def _models(statement: Statement, least_size: int, integrals: Integrals) -> list[DrawnModel]:
    found: list[DrawnModel] = []
    budget = Budget(_WORK)
    terms = (term for fact in (Fact(statement.claim), *statement.hypotheses) for term in fact.terms)
    symbols = ordered(set(_with_parts(symbols_of(terms))))
    counts = [symbol for symbol in symbols if symbol.sort.numbers == "count" and not symbol.indices]
    for draw in _DRAWS:
        size = fmpq(least_size + len(found))
        model = DrawnModel(
            statement, draw, budget, {(symbol, (), None): size for symbol in counts}, integrals
        )
        with suppress(SymaggError):
            if satisfy_in_turn(model, statement.hypotheses, statement.claim):
                found.append(model)
        if len(found) == _MODELS or budget.left < 0:
            break
    return found
