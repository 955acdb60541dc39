"""Exact values that refute a statement, or that show its hypotheses can be met."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice, product

from flint import fmpq

from symagg.errors import LimitError, UndecidedError
from symagg.exact.precision import precision
from symagg.prover.budget import Budget, UndefinedError
from symagg.prover.evaluation import Real, rational_value, subtract, written
from symagg.prover.models import Cell, Model, certain_sign
from symagg.prover.premises import Premise, scoped
from symagg.prover.repair import satisfy
from symagg.prover.signs import ALLOWED
from symagg.prover.statement import Statement, exposed
from symagg.prover.verdict import Counterexample
from symagg.terms import ZERO, Apply, Pow, Relation, Symbol, Term, Tuple

WITNESS_WORK = 6_000  # Operations of the evaluator.
WORK_FOR_EACH_ATTEMPT = 1_000
WORK_FOR_EACH_PART = 60
WITNESS_ATTEMPTS = 8
BITS = 256
MAX_BITS = 4_000  # A counterexample with longer sides could not be read.
MAX_BASE_ATTEMPTS = 54

_EXPONENTS = fmpq(1), fmpq(2), fmpq(1, 2)
_BASES = fmpq(-2), fmpq(2)  # One of them makes x negative, and the other 1 - x.


def _models(
    statement: Statement,
    premises: Sequence[Premise],
    attempts: Iterable[int],
    work: int,
    start: Mapping[Cell, fmpq],
) -> Iterator[Model]:
    budget = Budget(work + WORK_FOR_EACH_PART * len(scoped(statement.claim)))
    for attempt in attempts:
        model = Model(statement, attempt, budget, start)
        with suppress(UndecidedError, LimitError):
            if satisfy(model, premises, statement.claim):
                model.evaluator.budget = Budget(budget.left + work)  # For reading the result.
                yield model
        if budget.left < 0 or not model.cells:
            return


def has_witness(statement: Statement, conditions: Sequence[Premise]) -> bool:
    """Whether some values meet the hypotheses and conditions, and give the claim a value."""
    premises = (*statement.premises, *conditions)
    with precision(BITS):
        return any(_models(statement, premises, range(WITNESS_ATTEMPTS), WITNESS_WORK, {}))


def seems_undefined(statement: Statement) -> bool:
    """Whether values that meet the hypotheses were found, and a side had no value at any."""
    bare = replace(statement, claim=Relation(ZERO, "=", ZERO))
    failures = 0
    with precision(BITS):
        for model in _models(bare, statement.premises, range(WITNESS_ATTEMPTS), WITNESS_WORK, {}):
            try:
                model.sides(statement.claim, {})
            except UndefinedError:
                failures += 1
                continue
            except (UndecidedError, LimitError):
                pass
            return False
    return failures > 0


def counterexample(
    statement: Statement, attempts: range, guess: Mapping[Term, fmpq]
) -> Counterexample | None:
    """Values that meet the hypotheses and fail the claim. `guess` gives some starting values."""
    start = {cell: value for atom, value in guess.items() if (cell := _cell(atom, statement))}
    premises = (*statement.premises, *statement.inherent)
    with precision(BITS), suppress(LimitError):
        for model in _models(
            statement, premises, attempts, WORK_FOR_EACH_ATTEMPT * len(attempts), start
        ):
            for left, right in model.sides(statement.claim, {}):
                sign = certain_sign(subtract(left, right))
                small = all(
                    isinstance(side, Real) or side.height_bits() <= MAX_BITS
                    for side in (left, right)
                )
                if small and sign is not None and sign not in ALLOWED[statement.claim.sign]:
                    return Counterexample(_values(model, premises), written(left), written(right))
    return None


def at_negative_base(statement: Statement, conditions: Sequence[Premise]) -> Counterexample | None:
    """A counterexample that the condition x > 0 of a power x^a would hide.

    Unlike a logarithm, a power has a value outside its condition, at a whole exponent.
    """
    relations = {condition.relation for condition in conditions}
    powers = [
        part
        for part, _ in scoped(statement.claim)
        if isinstance(part, Pow) and Relation(part.base, ">", ZERO) in relations
    ]
    exponents = _symbols([power.exponent for power in powers], statement)
    bases = [s for s in _symbols([p.base for p in powers], statement) if s not in exponents]
    if not exponents:
        return None
    choices = product(*[_EXPONENTS] * len(exponents), _BASES)
    for *values, base in islice(choices, MAX_BASE_ATTEMPTS):
        guess = dict(zip(exponents, values, strict=True)) | dict.fromkeys(bases, base)
        if found := counterexample(statement, range(1), guess):
            return found
    return None


def _symbols(terms: Iterable[Term], statement: Statement) -> list[Term]:
    """The symbols that may take any real value."""
    parts = (part for term in terms for part, _ in scoped(term) if isinstance(part, Symbol))
    return list(dict.fromkeys(part for part in parts if part.name not in statement.integers))


def _cell(atom: Term, statement: Statement) -> Cell | None:
    if not isinstance(atom, Symbol) or atom.name in statement.random:
        return None
    indices = [rational_value(index) for index in atom.indices]
    return None if None in indices else (atom.name, tuple(indices), (), None)


def _values(model: Model, premises: Sequence[Premise]) -> tuple[tuple[Term, Term], ...]:
    """The cells that the claim and the hypotheses read, then the values of defined symbols."""
    statement = model.statement
    defined: dict[Term, Term] = {}
    model.seen = {}
    for definition in statement.definitions:
        with suppress(UndecidedError, LimitError):
            if not definition.parameters and statement.random.isdisjoint(exposed(definition.body)):
                defined[definition.head] = written(model.evaluator.value(definition.body, {}, {}))
    read = dict(model.seen)
    for constraint in [(statement.claim, {}), *model.constraints(premises, statement.claim)]:
        model.gaps(constraint)
        read |= model.seen
    values: dict[Term, Term] = {}
    for cell in sorted(read, key=lambda cell: (not model.is_whole(cell), cell[:3])):
        name, indices, arguments, outcome = cell
        head = Symbol(name, tuple(map(written, indices)))
        value = written(model.cells[cell])
        if outcome is not None:
            value = Tuple(
                tuple(
                    written(model.cells.get((name, indices, arguments, k), model.cells[cell]))
                    for k in range(model.outcomes)
                )
            )
        values[Apply(head, tuple(map(written, arguments))) if arguments else head] = value
    return tuple((values | defined).items())
