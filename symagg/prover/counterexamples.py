"""The search for exact values that refute a statement, or that show its hypotheses can be met."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice, product

from flint import fmpq

from symagg.errors import LimitError, UndecidedError
from symagg.exact.precision import precision
from symagg.kernel.budget import Budget, UndefinedError
from symagg.kernel.evaluation import Cell, rational_value
from symagg.kernel.proof import StatementPremises
from symagg.kernel.propositions import ANY, NIL, Comparison, Fact
from symagg.kernel.refutation import BITS, Refutation, evaluable, refute
from symagg.kernel.statement import Statement
from symagg.kernel.terms import ZERO, Expr, Rational, Unknown, total, walk
from symagg.kernel.values import subtract
from symagg.prover.closed_forms import is_open
from symagg.prover.models import DrawnModel, FlatModel, Integrals, certain_sign
from symagg.prover.repair import satisfy

WITNESS_WORK = 6_000  # Operations of the evaluator.
WORK_FOR_EACH_ATTEMPT = 1_000
WORK_FOR_EACH_PART = 60
WITNESS_ATTEMPTS = 8
WITNESS_INTEGRALS = 3
MAX_BITS = 4_000  # A counterexample with longer sides could not be read.
MAX_BASE_ATTEMPTS = 54

NO_CLAIM = Comparison(ZERO, ANY)
_EXPONENTS = fmpq(1), fmpq(2), fmpq(1, 2)
_BASES = fmpq(-2), fmpq(2)  # One of them makes x negative, and the other 1 - x.


def satisfy_in_turn(model: DrawnModel, facts: Sequence[Fact], claim: Comparison) -> bool:
    """An integral is costly, so it is worked out only at values that already meet the facts."""
    costly = any(map(is_open, walk(claim.gap)))
    return (not costly or satisfy(model, facts, NO_CLAIM)) and satisfy(model, facts, claim)


def models(
    statement: Statement,
    claim: Comparison,
    facts: Sequence[Fact],
    attempts: Iterable[int],
    work: int,
    start: Mapping[Cell, fmpq],
    integrals: Integrals | None = None,
    guesses: bool = False,
) -> Iterator[DrawnModel]:
    """Models of the facts in which the claim has a value. The caller sets the precision."""
    budget = Budget(work + WORK_FOR_EACH_PART * claim.gap.size)
    integrals = integrals or Integrals(WITNESS_INTEGRALS)
    for attempt in attempts:
        model = DrawnModel(statement, attempt, budget, start, integrals)
        model.guesses = guesses
        with suppress(UndecidedError, LimitError):
            if satisfy_in_turn(model, facts, claim):
                model.budget = Budget(budget.left + work)  # For reading the result.
                yield model
        if min(budget.left, integrals.budget.left) < 0 or not model.cells:
            return


@precision(BITS)
def has_witness(statement: Statement, claim: Comparison, conditions: Sequence[Fact]) -> bool:
    """Whether some values meet the hypotheses and conditions, and give the claim a value."""
    facts = (*statement.hypotheses, *conditions)
    usual = models(statement, claim, facts, range(WITNESS_ATTEMPTS), WITNESS_WORK, {})
    return _has_flat_witness(statement, claim, facts) or any(usual)


def _has_flat_witness(statement: Statement, claim: Comparison, facts: Sequence[Fact]) -> bool:
    """No draw meets v_{t+1} = v_t e^{-l_t}, but families that are all 0 or all 1 may."""
    gaps = (
        fact.comparison.gap for fact in facts if fact.variables and fact.comparison.signs == NIL
    )
    powers = (part for gap in gaps for part in walk(gap) if part.head == "exp")
    idle = {symbol for power in powers for symbol in power.symbols if symbol.indices}
    with suppress(UndecidedError, LimitError):
        return bool(idle) and satisfy(FlatModel(statement, idle, WITNESS_WORK), facts, claim)
    return False


@precision(BITS)
def seems_undefined(statement: Statement, claim: Comparison) -> bool:
    """Whether values that meet the hypotheses were found, and a side had no value at any."""
    failures = 0
    for model in models(
        statement, NO_CLAIM, statement.hypotheses, range(WITNESS_ATTEMPTS), WITNESS_WORK, {}
    ):
        try:
            model.sides(claim, {})
        except UndefinedError:
            failures += 1
            continue
        except UndecidedError, LimitError:
            pass
        return False
    return failures > 0


class Trials:
    """Tries the claim of a setting at exact values. `held` counts those at which it held."""

    def __init__(self, setting: StatementPremises) -> None:
        self.setting, self.statement, self.held = setting, setting.statement, 0
        self.integrals = Integrals()

    def run(
        self, attempts: range, guess: Mapping[Expr, fmpq] = {}, where: Sequence[Fact] = ()
    ) -> Refutation | None:
        """Values that meet the hypotheses and fail the claim. `guess` gives some to start from."""
        statement = self.statement
        start = {cell: value for atom, value in guess.items() if (cell := _cell(atom))}
        facts = (*statement.hypotheses, *statement.doubts, *where)
        work = WORK_FOR_EACH_ATTEMPT * len(attempts)
        # An integral costs as much to work out at values as in symbols, so a glance leaves it out.
        integrals = self.integrals if len(attempts) > 1 else Integrals(0)
        claim = evaluable(self.setting)[0]
        if statement.barred or any(symbol.opaque for symbol in claim.gap.symbols):
            return None
        with precision(BITS), suppress(LimitError):
            for model in models(statement, claim, facts, attempts, work, start, integrals):
                pairs = model.sides(claim, {})
                sides = [side for pair in pairs for side in pair if isinstance(side, fmpq)]
                signs = {certain_sign(subtract(*pair)) for pair in pairs}
                if signs <= claim.signs | {None}:
                    self.held += 1
                elif all(side.height_bits() <= MAX_BITS for side in sides):
                    return refute(self.setting, model.cells, model.outcomes, integrals.proofs)
        return None

    def against_claim(self) -> Refutation | None:
        """An inequality may fail only in a corner, so values are moved until it does."""
        claim = evaluable(self.setting)[0]
        if claim.signs == NIL or claim.gap.random:
            return None
        return self.run(range(6), where=[Fact(claim._replace(signs=ANY - claim.signs))])

    def before_limits(self) -> Refutation | None:
        """A limit that depends on an unknown sign can be taken once the symbols have values."""
        statement = self.statement
        symbols = [
            each for each in _reals(statement.claim.sides) if _cell(each) and not each.head.opaque
        ]
        if statement.barred or not self.setting.has_limit or not symbols:
            return None
        facts = (*statement.hypotheses, *statement.doubts)
        probe = Comparison(total(symbols), ANY)
        with precision(BITS):
            for model in models(statement, probe, facts, range(8), WITNESS_WORK, {}):
                guess = {each: model.value(each, {}, {}) for each in symbols}
                values = (Fact(Comparison(each, NIL, Rational(guess[each]))) for each in symbols)
                narrow = replace(statement, hypotheses=(*statement.hypotheses, *values))
                with suppress(UndecidedError):
                    if found := Trials(StatementPremises(narrow, self.setting.budget)).run(
                        range(1), guess
                    ):
                        return found
        return None

    def outside(self, condition: Fact) -> Refutation | None:
        """Values that fail both the claim and a side condition that it does not need."""
        denial = condition.comparison._replace(signs=ANY - condition.comparison.signs)
        if condition.variables or not denial.signs:
            return self.run(range(24))
        return self.run(range(6), where=[Fact(denial)])

    def at_negative_base(self) -> Refutation | None:
        """A power has a value at a negative base and a whole exponent, which draws seldom meet."""
        facts = (each.fact.comparison for each in self.setting.conditions)
        powers = [each.left for each in facts if each.signs == ANY]
        exponents = _reals(power.parts[1] for power in powers)
        bases = [s for s in _reals(power.parts[0] for power in powers) if s not in exponents]
        choices = product(*[_EXPONENTS] * len(exponents), _BASES) if exponents else ()
        for *values, base in islice(choices, MAX_BASE_ATTEMPTS):
            guess = dict(zip(exponents, values, strict=True)) | dict.fromkeys(bases, base)
            if found := self.run(range(1), guess):
                return found
        return None


def _reals(terms: Iterable[Expr]) -> list[Expr]:
    parts = (part for term in terms for part in walk(term) if isinstance(part, Unknown))
    return list(dict.fromkeys(part for part in parts if part.head.sort[:2] == ("scalar", "real")))


def _cell(atom: Expr) -> Cell | None:
    if not isinstance(atom, Unknown) or atom.random:
        return None
    point = tuple(map(rational_value, atom.parts))
    return None if None in point else (atom.head, point, None)
