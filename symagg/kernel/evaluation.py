"""The value of a term in a finite model, straight from the definitions of its operators.

This is what a term means. It shares nothing with the normal forms.
"""

from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache, reduce
from typing import Any

from flint import fmpq

from symagg.errors import UndecidedError
from symagg.exact.expsum import precisions
from symagg.exact.precision import precision
from symagg.kernel import quadrature, values
from symagg.kernel.budget import Budget, UndefinedError
from symagg.kernel.dimensions import MAKERS, SCALAR
from symagg.kernel.operators import OPERATORS
from symagg.kernel.propositions import ANY, Comparison, Fact
from symagg.kernel.terms import (
    MEANS,
    OPTIMA,
    Binder,
    Declaration,
    Expr,
    Range,
    Rational,
    Unknown,
    Variable,
    bind,
    infinite,
    integral,
    product,
    substitute,
    term_of,
    total,
    walk,
)
from symagg.kernel.values import (
    Array,
    Real,
    Value,
    add,
    is_integer,
    multiply,
    sign,
    subtract,
    written,
)

MAX_CLOSED_WORK = 100_000
MAX_SIGN_BITS = 2**13

# One unknown number, or one set: a symbol, the values of its parts, and an outcome if it is random.
Cell = tuple[Declaration, tuple, int | None]
Bindings = Mapping[Variable, fmpq]
Outcome = Mapping[object, int]  # For some sources of chance, which of its outcomes occurred.

_OF_ARRAYS = ("entry", *MAKERS)
_FOLDS = {"sum": add, "prod": multiply, "min": values.least, "max": values.greatest}
_FOLDS |= {"inf": values.least, "sup": values.greatest, "integral": add}


class _OutcomeNeededError(Exception):
    """A random symbol was read before its source of chance was given an outcome."""


class FiniteModel:
    """Values for the symbols. Each source of chance has this many equally likely `outcomes`.

    Each member of an `independent` family is a source of its own. All else shares one. A matrix
    is read from its entries. `worked` holds closed forms of integrals and series of numbers.
    """

    guesses = False  # Whether an opaque term takes values, as it may only in a search.

    def __init__(
        self,
        cells: Mapping[Cell, Any],
        budget: Budget,
        outcomes: int = 1,
        independent: frozenset[Declaration] = frozenset(),
    ) -> None:
        self.cells, self.budget = dict(cells), budget
        self.outcomes = outcomes
        # How many of its indices name the source of a symbol. The entries of a matrix share one.
        self._sources = {each.entries: each.indices for each in independent if each.entries}
        self._sources |= {each: each.indices for each in independent}
        self.seen: dict[Cell, None] = {}  # The cells that have been read.
        self.worked: Callable[[Expr], Expr | None] = lambda _: None

    def missing(self, cell: Cell) -> Any:
        raise UndecidedError("a symbol has no value")

    def value(self, term: Expr, bindings: Bindings, outcome: Outcome) -> Value:
        self.budget.spend(1)
        if type(term) is Rational:
            return term.value
        if type(term) is Variable:
            return bindings[term] if term in bindings else self._unbound()
        if type(term) is Unknown:
            parts = [self.value(part, bindings, outcome) for part in term.parts]
            if term.head.within:
                self._check_place(term.head, parts)
            return (self._read if term.shape == SCALAR else self._matrix)(term.head, parts, outcome)
        if type(term) is Binder:
            return self._fold(term, bindings, outcome)
        if term.head in MEANS:
            return self._moment(term, bindings)
        if term.head in ("E|", "dependence"):
            return self._conditional(term, bindings, outcome)
        if term.head == "inner":
            return self.value(OPERATORS["inner"].means(*term.parts), bindings, outcome)  # type: ignore[misc]
        parts = [self.value(part, bindings, outcome) for part in term.parts]
        if OPERATORS[term.head].matrices or term.head in _OF_ARRAYS:
            return self._of_matrices(term, parts)
        return self._apply(term.head, parts)

    def _size(self, size: Expr | int) -> range:
        return range(1, int(self.value(term_of(size), {}, {})) + 1)

    def _check_place(self, entries: Declaration, parts: list[Value]) -> None:
        place = parts[entries.indices - len(entries.within) : entries.indices]
        for k, size in zip(place, entries.within, strict=True):
            if not is_integer(k) or int(k) not in self._size(size):
                raise UndecidedError("an entry is outside its matrix")

    def _array(self, shape: tuple, entry: Callable[[int, int], Value]) -> Array:
        rows, columns = map(self._size, shape)
        if not rows or not columns:
            raise UndefinedError("a matrix has no entries")
        self.budget.spend(len(rows) * len(columns))
        return Array(tuple(entry(i, j) for j in columns) for i in rows)

    def _matrix(self, symbol: Declaration, parts: list[Value], outcome: Outcome) -> Array:
        shape, own = symbol.sort.shape, symbol.indices

        def entry(*place: int) -> Value:
            kept = (fmpq(k) for k, size in zip(place, shape, strict=True) if size != 1)
            point = [*parts[:own], *kept, *parts[own:]]
            return self._read(symbol.entries or symbol, point, outcome)

        return self._array(shape, entry)

    def _of_matrices(self, term: Expr, parts: list[Value]) -> Value:
        """A number is a matrix of one entry, unless it is a 0 that stands for a larger one."""
        count = 0 if term.head in MAKERS else 1 if term.head == "entry" else len(parts)
        for k, part in enumerate(parts[:count]):
            if type(part) is not Array:
                parts[k] = self._array(term.parts[k].shape, lambda *_, entry=part: entry)
        found = OPERATORS[term.head].value(*parts)  # type: ignore[misc]
        return found[0][0] if type(found) is Array and term.shape == SCALAR else found

    def _unbound(self) -> Value:
        raise UndecidedError("a variable has no value")

    def _apply(self, name: str, operands: list[Value]) -> Value:
        record = OPERATORS[name]
        if name == "size":
            return fmpq(len(operands[0]))
        if name == "in" and type(operands[0]) is Array:
            raise UndecidedError("a set of matrices has no value in a finite model")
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
        if symbol.opaque and not self.guesses:
            raise UndecidedError(f"the meaning of {symbol.name} is not known")
        point = tuple(map(_coordinate, parts))
        result = None
        if symbol.sort.random:
            source = (symbol, point[: self._sources[symbol]]) if symbol in self._sources else None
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
        elif span.within is not None and span.shape == SCALAR:
            members, *skipped = parts
        else:
            raise UndecidedError("a range is not finite")
        return [k for k in members if all(sign(subtract(k, other)) for other in skipped)]

    def _fold(self, binder: Binder, bindings: Bindings, outcome: Outcome) -> Value:
        """A region is a few points, or for an integral, a unit cell around each."""
        span = binder.variable.range
        stepwise = binder.head == "integral" and _is_stepwise(binder.body, binder.variable)
        if binder.head in ("sum", "integral") and not (span.is_finite or stepwise):
            return self._of_numbers(binder, bindings, outcome)
        members, direction = (
            self._cells(binder, bindings) if binder.parts[2:] else (self.members(span, bindings), 1)
        )
        found = [
            self.value(binder.body, {**bindings, binder.variable: k}, outcome) for k in members
        ]
        if found and binder.head in OPTIMA:
            best = reduce(_FOLDS[binder.head[3:]], found)
            (member, *others) = (
                k for k, v in zip(members, found, strict=True) if not sign(subtract(v, best))
            )
            if others:
                raise UndecidedError("an optimum is not unique")
            return member
        if found:
            return multiply(fmpq(direction), reduce(_FOLDS[binder.head], found))
        if binder.head == "integral":
            return fmpq(0)
        if binder.head not in ("sum", "prod"):
            raise UndefinedError("it takes an extremum over nothing")
        if self.value(span.size, bindings, {}) < 0:
            raise UndecidedError("texts disagree on a sum whose bounds are the wrong way round")
        return fmpq(binder.head == "prod")

    def _cells(self, binder: Binder, bindings: Bindings) -> tuple[list[fmpq], int]:
        """The middles of the unit cells between whole ends, on which an unknown is constant."""
        if binder.head != "integral":
            raise UndecidedError("a limit has no value in a finite model")
        ends = [self.value(end, bindings, {}) for end in binder.parts[2:]]
        if not all(map(is_integer, ends)):
            raise UndecidedError(
                "an unknown function is integrated between ends that are not whole"
            )
        self.budget.spend(int(abs(ends[1] - ends[0])))
        cells = range(*sorted(map(int, ends)))
        return [fmpq(2 * k + 1, 2) for k in cells], 1 if ends[0] < ends[1] else -1

    def _of_numbers(self, binder: Binder, bindings: Bindings, outcome: Outcome) -> Value:
        """An integral or series of a formula: its closed form, or else an enclosure."""
        x, start = binder.variable, binder.variable.range.lower

        def pinned(term: Expr, at: Bindings) -> Expr:
            if x not in term.variables or term == x:
                return (
                    term if term == x or infinite(term) else written(self.value(term, at, outcome))
                )
            if term.head in ("sum", "prod") and isinstance(term, Binder):
                members = self.members(term.variable.range, at)
                terms = [pinned(term.body, {**at, term.variable: k}) for k in members]
                return (total if term.head == "sum" else product)(terms)
            if isinstance(term, Unknown | Binder | Variable) or term.random or term.head in MEANS:
                raise UndecidedError("an integral or series of an unknown has no value here")
            return term.with_parts(*(pinned(part, at) for part in term.parts))

        body, ends = pinned(binder.body, bindings), [pinned(e, bindings) for e in binder.parts[2:]]
        if ends:
            closed = integral(lambda new: substitute(body, {x: new}), *ends)
        elif start is not None:
            closed = bind("sum", Range(pinned(start, bindings)), lambda k: substitute(body, {x: k}))
        else:
            raise UndecidedError("it is not known over what an integral runs")
        if (found := self.worked(closed)) is not None:
            return self.value(found, {}, {})
        return self._enclosed(closed)

    def _enclosed(self, whole: Binder) -> Value:
        x, ends = whole.variable, whole.parts[2:]
        body = quadrature.expanded(whole.body, x)
        bounded = bool(ends) and not any(map(infinite, ends))
        if not bounded or not quadrature.is_elementary(body, x):
            raise UndecidedError("an integral or series could not be worked out")
        self.budget.spend(10 * body.size)
        holders = (term for term in walk(body) if x in term.variables and term != x)
        fixed = [p for term in holders for p in term.parts if x not in p.variables]
        fixed += [body] * (x not in body.variables)
        numbers = {term: values.ball(self.value(term, {}, {})) for term in (*fixed, *ends)}
        return Real(quadrature.enclosure(body, x, numbers, *(numbers[end] for end in ends)), whole)

    def _conditional(self, term: Expr, bindings: Bindings, outcome: Outcome) -> Value:
        def row(at: Outcome) -> list[Value]:
            return [self.value(part, bindings, at) for part in term.parts]

        table = list(self.chances(row))

        def matching(values: list[Value], places: list[int]) -> list[tuple[fmpq, list[Value]]]:
            self.budget.spend(len(table))
            return [e for e in table if not any(sign(subtract(e[1][k], values[k])) for k in places)]

        def chance(values: list[Value], *places: int) -> fmpq:
            given = range(2, len(values))
            return sum((each[0] for each in matching(values, [*places, *given])), fmpq(0))

        if term.head == "dependence":
            joint = (chance(r, 0, 1) * chance(r) - chance(r, 0) * chance(r, 1) for _, r in table)
            return fmpq(any(joint))
        alike = matching(row(outcome), list(range(1, len(term.parts))))
        share = sum((each[0] for each in alike), fmpq(0))
        return reduce(add, (multiply(own / share, found[0]) for own, found in alike))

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


def _coordinate(value: Value) -> Any:
    """An index or argument as a key. An int hashes as the equal fmpq does, and far faster."""
    if type(value) is Real:
        raise UndecidedError("an unknown function is needed at an irrational point")
    if type(value) is Array:
        value.each(_coordinate)
        return value if sign(value) else 0
    return int(value.p) if value.q == 1 else value


def _is_stepwise(body: Expr, x: Variable) -> bool:
    """Whether x is only an argument of functions that may be constant on cells."""
    holders = [term for term in walk(body) if x in term.parts]
    rough = (isinstance(term, Unknown) and not term.head.name.primes for term in holders)
    return bool(holders) and all(rough)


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
    is_rough = any(part.head == "integral" for part in walk(term))  # Its tolerance is fixed.
    for bits in precisions(64, 64 if is_rough else MAX_SIGN_BITS):
        try:
            return sign(closed_value(term, bits))
        except UndecidedError:
            continue
    return None
