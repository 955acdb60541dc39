"""The value of a term in a finite model, straight from the definitions of its operators.

This is what a term means. It shares nothing with the normal forms.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache, reduce
from typing import Any

from flint import fmpq

from symagg.errors import UndecidedError
from symagg.exact.expsum import precisions
from symagg.exact.precision import precision
from symagg.kernel import values
from symagg.kernel.budget import Budget, UndefinedError
from symagg.kernel.operators import OPERATORS
from symagg.kernel.propositions import ANY, Comparison, Fact
from symagg.kernel.terms import MEANS, Binder, Declaration, Expr, Range, Rational, Unknown, Variable
from symagg.kernel.values import Real, Value, add, is_integer, multiply, sign, subtract, written

MAX_CLOSED_WORK = 100_000
MAX_SIGN_BITS = 2**13

# One unknown number, or one set: a symbol, the values of its parts, and an outcome if it is random.
Cell = tuple[Declaration, tuple, int | None]
Bindings = Mapping[Variable, fmpq]
Outcome = Mapping[object, int]  # For some sources of chance, which of its outcomes occurred.

_FOLDS = {"sum": add, "prod": multiply, "min": values.least, "max": values.greatest}


class _OutcomeNeededError(Exception):
    """A random symbol was read before its source of chance was given an outcome."""


class FiniteModel:
    """Values for the symbols. Each source of chance has this many equally likely `outcomes`.

    Each member of an `independent` family is a source of its own. All else shares one.
    """

    def __init__(
        self,
        cells: Mapping[Cell, Any],
        budget: Budget,
        outcomes: int = 1,
        independent: frozenset[Declaration] = frozenset(),
    ) -> None:
        self.cells, self.budget = dict(cells), budget
        self.outcomes, self.independent = outcomes, independent
        self.seen: dict[Cell, None] = {}  # The cells that have been read.

    def missing(self, cell: Cell) -> Any:
        raise UndecidedError("a symbol has no value")

    def value(self, term: Expr, bindings: Bindings, outcome: Outcome) -> Value:
        self.budget.spend(1)
        if type(term) is Rational:
            return term.value
        if type(term) is Variable:
            return bindings[term] if term in bindings else self._unbound()
        if type(term) is Binder:
            return self._fold(term, bindings, outcome)
        if term.head in MEANS:
            return self._moment(term, bindings)
        parts = [self.value(part, bindings, outcome) for part in term.parts]
        if type(term) is Unknown:
            return self._read(term.head, parts, outcome)
        return self._apply(term.head, parts)

    def _unbound(self) -> Value:
        raise UndecidedError("a variable has no value")

    def _apply(self, name: str, operands: list[Value]) -> Value:
        record = OPERATORS[name]
        if name == "size":
            return fmpq(len(operands[0]))
        if name == "in":
            return fmpq(any(not sign(subtract(operands[0], each)) for each in operands[1]))
        if record.value is not None and (name == "div" or record.domain is OPERATORS["add"].domain):
            return record.value(*operands)
        terms = list(map(written, operands))
        if not all(self.holds(needed, {}) for needed in record.domain(*terms)):
            raise UndefinedError(f"it takes {name} of a number outside its domain")
        if record.value is not None:
            return record.value(*operands)
        if record.means is None:
            raise UndecidedError("it does arithmetic on infinity")
        found = self.value(record.means(*terms), {}, {})
        return Real(found.ball, name, *operands) if isinstance(found, Real) else found

    def _read(self, symbol: Declaration, parts: list[Value], outcome: Outcome) -> Any:
        if symbol.opaque:
            raise UndecidedError(f"the meaning of {symbol.name} is not known")
        if Real in map(type, parts):
            raise UndecidedError("an unknown function is needed at an irrational point")
        # An int hashes as the equal fmpq does, and far faster.
        point = tuple([int(part.p) if part.q == 1 else part for part in parts])
        result = None
        if symbol.sort.random:
            source = (symbol, point[: symbol.indices]) if symbol in self.independent else None
            if source not in outcome:
                raise _OutcomeNeededError(source)
            result = outcome[source]
        cell = symbol, point, result
        self.seen[cell] = None
        return self.cells[cell] if cell in self.cells else self.missing(cell)

    def members(self, span: Range, bindings: Bindings) -> list[fmpq]:
        """The values in a range, which is never random."""
        parts = [self.value(part, bindings, {}) for part in span.terms]
        if span.ends:
            lower, upper, *skipped = parts
            if not (is_integer(lower) and is_integer(upper)):
                raise UndefinedError("the bounds of a sum are not whole numbers")
            self.budget.spend(max(int(upper - lower), 0))
            members = list(map(fmpq, range(int(lower), int(upper) + 1)))
        elif span.within is not None:
            members, *skipped = parts
        else:
            raise UndecidedError("a range is not finite")
        return [k for k in members if all(sign(subtract(k, other)) for other in skipped)]

    def _fold(self, binder: Binder, bindings: Bindings, outcome: Outcome) -> Value:
        span = binder.variable.range
        found = [
            self.value(binder.body, {**bindings, binder.variable: member}, outcome)
            for member in self.members(span, bindings)
        ]
        if found:
            return reduce(_FOLDS[binder.head], found)
        if binder.head in ("min", "max"):
            raise UndefinedError("it takes an extremum over nothing")
        if self.value(span.size, bindings, {}) < 0:
            raise UndecidedError("texts disagree on a sum whose bounds are the wrong way round")
        return fmpq(binder.head == "prod")

    def chances(self, work: Callable[[Outcome], Any]) -> Iterator[tuple[fmpq, Any]]:
        """What `work` gives at each joint outcome of the sources that it reads, and the chance."""
        pending: list[tuple[fmpq, Outcome]] = [(fmpq(1), {})]
        while pending:
            chance, outcome = pending.pop()
            try:
                found = work(outcome)
            except _OutcomeNeededError as needed:
                results = reversed(range(self.outcomes))
                share = chance / self.outcomes
                pending += [(share, {**outcome, needed.args[0]: k}) for k in results]
            else:
                yield chance, found

    def _moment(self, moment: Expr, bindings: Bindings) -> Value:
        table = list(self.chances(lambda at: [self.value(p, bindings, at) for p in moment.parts]))

        def mean(of: Callable[[list[Value]], Value]) -> Value:
            return reduce(add, (multiply(chance, of(row)) for chance, row in table))

        first = mean(lambda row: row[0])
        if moment.head == "E":
            return first
        last = mean(lambda row: row[-1])
        return mean(lambda row: multiply(subtract(row[0], first), subtract(row[-1], last)))

    def sides(
        self, comparison: Comparison, bindings: Bindings, guards: tuple[Comparison, ...] = ()
    ) -> list[tuple[Value, Value]]:
        """The two sides, at each outcome that meets the guards."""

        def both(of: Comparison, at: Outcome) -> tuple[Value, Value]:
            return self.value(of.left, bindings, at), self.value(of.right, bindings, at)

        def guarded(at: Outcome) -> tuple[Value, Value] | None:
            met = all(fits(guard, *both(guard, at)) for guard in guards)
            return both(comparison, at) if met else None

        return [pair for _, pair in self.chances(guarded) if pair]

    def holds(
        self, comparison: Comparison, bindings: Bindings, guards: tuple[Comparison, ...] = ()
    ) -> bool:
        return all(fits(comparison, *pair) for pair in self.sides(comparison, bindings, guards))

    def instances(self, fact: Fact) -> list[Bindings]:
        """Every choice of values for the variables of a fact."""
        found: list[Bindings] = [{}]
        for variable in fact.variables:
            found = [
                {**outer, variable: member}
                for outer in found
                for member in self.members(variable.range, outer)
            ]
            self.budget.spend(len(found))
        return found


def fits(comparison: Comparison, left: Value, right: Value) -> bool:
    """Whether these values of its sides meet a comparison."""
    return comparison.signs == ANY or sign(subtract(left, right)) in comparison.signs


def closed_value(term: Expr, bits: int = 64) -> Value:
    """The value of a term that has no symbols."""
    with precision(bits):
        return FiniteModel({}, Budget(MAX_CLOSED_WORK)).value(term, {}, {})


@lru_cache(maxsize=2**10)
def rational_value(term: Expr) -> fmpq | None:
    """The value of a term that plain arithmetic shows to be a rational."""
    try:
        value = None if term.symbols or term.variables else closed_value(term)
    except UndecidedError:
        return None
    return None if isinstance(value, Real) else value


def closed_sign(term: Expr) -> int | None:
    """The sign of a term that has no symbols, or None if precision does not show it."""
    for bits in precisions(64, MAX_SIGN_BITS):
        try:
            return sign(closed_value(term, bits))
        except UndecidedError:
            continue
    return None
