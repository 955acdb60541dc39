"""The values of an exercise file's formulas, in one variant."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from itertools import count

import sympy

from symagg.aggregation.problem import Problem
from symagg.claims import prove
from symagg.errors import LimitError, SymaggError
from symagg.exact.digits import rounded
from symagg.exact.expsum import ball_sign
from symagg.exact.reals import Enclosed, enclose, sign
from symagg.exercises.forms import spread
from symagg.exercises.parts import Value, entries
from symagg.exercises.theories import is_elementary, shapes, worked_out
from symagg.terms import (
    Apply,
    Big,
    Call,
    Derivative,
    Limit,
    Matrix,
    Number,
    Relation,
    Symbol,
    Term,
    Tuple,
    children,
    free_names,
    rebuild,
    substitute,
    walk,
)
from symagg.terms.conversion import Verbatim, to_sympy
from symagg.terms.printing import text
from symagg.terms.textbook import textbook

MAX_ENTRIES = 200
MAX_OPERATIONS = 20_000
MAX_BITS = 4_000

_SIGNS = {"=": (0,), "!=": (-1, 1), "<": (-1,), "<=": (-1, 0), ">": (1,), ">=": (0, 1)}
_FOLDS = {"sum": sympy.Add, "prod": sympy.Mul}


class NoValueError(SymaggError):
    """A fault in a definition, which already says where it stands."""


def _least_squares(problem: Problem) -> Value:
    fit = problem.least_squares()
    if not fit.unique:
        raise SymaggError("the least-squares weights are not unique; ask for least_risk")
    return tuple(fit.weights)


def _best_temperature(problem: Problem) -> Value:
    best = problem.best_temperature()
    if best.status != "attained":
        raise SymaggError("no one finite temperature is best; require data where one is")
    return best.temperature


# What a file's [problem] adds to its names, and to its functions.
QUANTITIES: dict[str, Callable[[Problem], Value]] = {
    "risks": lambda problem: tuple(problem.risks),
    "least_squares": _least_squares,
    "least_risk": lambda problem: problem.least_squares().risk,
    "best_temperature": _best_temperature,
}
PROBLEM_FUNCTIONS: dict[str, Callable[[Problem, Value], Value]] = {
    "weights": lambda problem, temperature: tuple(problem.exponential_weights(temperature).weights),
    "predictions": lambda problem, weights: tuple(problem.mix(entries(weights)).predictions),
    "risk": lambda problem, weights: problem.mix(entries(weights)).risk,
}
VECTOR_FUNCTIONS: dict[str, Callable[[Sequence[Value]], Value]] = {
    "total": lambda vector: sympy.Add(*vector),
    "mean": lambda vector: sympy.Add(*vector) / len(vector),
    "largest": lambda vector: _extreme("max", vector),
    "smallest": lambda vector: _extreme("min", vector),
}
FUNCTIONS = (*PROBLEM_FUNCTIONS, *VECTOR_FUNCTIONS, "decimal")


class Values:
    """The drawn values, and those derived from them as they are needed.

    A requirement can so exclude a draw before any value that it would leave undefined is found.
    """

    def __init__(
        self,
        drawn: Mapping[str, Value],
        derived: Mapping[str, Term],
        data: Mapping[str, Term],
        assuming: Sequence[Relation] = (),
        matrices: frozenset[str] = frozenset(),
    ) -> None:
        self._assuming, self._matrices = assuming, matrices
        self._known, self._derived, self._data = dict(drawn), derived, data
        self._pending: set[str] = set()
        self._operations = count()

    def of(self, term: Term) -> Value:
        """A real number, a formula in the names that have no value, or a vector of either."""
        self._operations = count()
        value = self._whole(term)
        for entry in entries(value):
            if isinstance(entry, tuple):
                raise SymaggError("a vector cannot hold vectors")
            if not entry.is_Rational and not entry.free_symbols and not _is_real(entry):
                raise SymaggError(f"{text(term)} has no real value")
        return value

    def holds(self, relation: Relation) -> bool:
        """Whether a relation holds of every entry. Vectors differ if any one entry does."""
        if relation.sign not in _SIGNS:
            raise SymaggError("write an approximation as two inequalities")
        left, right = self.of(relation.left), self.of(relation.right)
        signs = entries(_entrywise(_compare, [left, right]))
        return (any if relation.sign == "!=" else all)(s in _SIGNS[relation.sign] for s in signs)

    @cached_property
    def problem(self) -> Problem:
        data = {key: self._defined(f"problem.{key}", term) for key, term in self._data.items()}
        rows = {key: entries(value) for key, value in data.items()}
        rows["candidates"] = tuple(map(entries, rows["candidates"]))
        if unknown := sympy.Tuple(*rows.values()).free_symbols:
            raise NoValueError(f"problem: {min(map(str, unknown))} is neither drawn nor derived")
        try:
            return Problem(**rows)  # type: ignore[arg-type]
        except SymaggError as error:
            raise NoValueError(f"problem: {error}") from None

    def _defined(self, key: str, term: Term) -> Value:
        if key in self._pending:
            raise NoValueError(f"{key}: it is defined by means of itself")
        self._pending.add(key)
        try:
            return self._whole(term)
        except NoValueError:
            raise
        except SymaggError as error:
            raise NoValueError(f"{key}: {error}") from None
        finally:
            self._pending.discard(key)

    def _named(self, name: str) -> Value | None:
        if name not in self._known:
            if name in self._derived:
                self._known[name] = self._defined(f"derive.{name}", self._derived[name])
            elif name in QUANTITIES and self._data:
                self._known[name] = QUANTITIES[name](self.problem)
        return self._known.get(name)

    def assumed(self) -> list[Relation]:
        """What the file assumes, with the values put in."""
        return [each.map(self._filled) for each in self._assuming]

    def _whole(self, term: Term) -> Value:
        """SymPy would reorder matrices, and work out an integral unchecked. So a formula that has
        such parts is worked out by the prover, or else kept as it is written."""
        if isinstance(term, Tuple):
            return tuple(map(self._whole, term.items))
        names = free_names(term)
        kept = any(isinstance(self._named(name), Verbatim) for name in sorted(names))
        if is_elementary(term) and not kept and not names & self._matrices:
            return self._value(term, {})
        filled, assumed = self._filled(term), self.assumed()
        if (items := spread(filled))[1:]:
            return tuple(map(self._whole, items))
        wide, own = free_names(filled) & self._matrices, shapes(filled, assumed)
        if not isinstance(filled, Symbol) and (unsaid := sorted(wide - own.keys())):
            raise SymaggError(
                f"{unsaid[0]} is a vector or a matrix elsewhere; declare its shape under assume"
            )
        found = worked_out(filled, assumed)
        if is_elementary(found) and not free_names(found) & self._matrices:
            return self._value(found, {})
        if not (verbatim := Verbatim(found)).free_symbols:
            raise SymaggError(f"{text(term)} cannot be worked out; write its value")
        return verbatim

    def _filled(self, term: Term) -> Term:
        """A formula with the value of each name that has one. A vector is a column."""
        values: dict[Term, Term] = {}
        for symbol in (part for part in walk(term) if isinstance(part, Symbol)):
            if free_names(symbol) <= free_names(term):
                value = self._symbol(symbol, {})
                if isinstance(value, tuple):
                    values[symbol] = Matrix(1, tuple(map(textbook, _flat(value))))
                elif not value.is_Symbol:
                    values[symbol] = textbook(value)
        return substitute(term, values)

    def _value(self, term: Term, bound: Mapping[str, Value]) -> Value:
        if next(self._operations) > MAX_OPERATIONS:
            raise LimitError(f"it takes more than {MAX_OPERATIONS:,} operations")
        if isinstance(term, Symbol):
            return self._symbol(term, bound)
        if isinstance(term, Big):
            return self._fold(term, bound)
        parts = [self._value(child, bound) for child in children(term)]
        if isinstance(term, Tuple):
            return tuple(parts)
        if isinstance(term, Apply):
            return self._applied(term, parts)
        if isinstance(term, Call) and term.name in ("min", "max"):
            return _entrywise(lambda *operands: _extreme(term.name, operands), parts)
        return _entrywise(lambda *operands: _operation(term, operands), parts)

    def _symbol(self, symbol: Symbol, bound: Mapping[str, Value]) -> Value:
        name = text(symbol)
        if name in bound:
            return bound[name]
        if (value := self._named(name)) is not None:
            return value
        if len(symbol.indices) != 1:
            return sympy.Symbol(name, real=True)
        index = self._value(symbol.indices[0], bound)
        # Within a sum, `a_j` runs over `a_1`, `a_2` and so on.
        if (value := self._named(f"{symbol.name}_{index}")) is not None:
            return value
        if not isinstance(vector := self._named(symbol.name), tuple):
            return sympy.Symbol(f"{symbol.name}_{index}", real=True)
        if index not in range(1, len(vector) + 1):
            raise SymaggError(f"{symbol.name} has the entries 1 to {len(vector)}, and no {index}")
        return vector[int(index) - 1]

    def _fold(self, big: Big, bound: Mapping[str, Value]) -> Value:
        ends = [self._value(end, bound) for end in (big.lower, big.upper) if end is not None]
        if len(ends) < 2 or not all(isinstance(end, sympy.Integer) for end in ends):
            raise SymaggError(
                f"a {big.operator} needs whole limits, as in {big.operator}_{{j=1}}^3"
            )
        if ends[1] - ends[0] >= MAX_OPERATIONS:
            raise LimitError(f"it takes more than {MAX_OPERATIONS:,} operations")
        skipped = [self._value(term, bound) for term in big.excluding]
        indices = (i for i in map(sympy.Integer, range(ends[0], ends[1] + 1)) if i not in skipped)
        terms = [self._value(big.body, {**bound, big.index: index}) for index in indices]
        if big.operator in _FOLDS:
            return _entrywise(lambda *parts: _sized(_FOLDS[big.operator](*parts)), terms)
        return _entrywise(lambda *parts: _extreme(big.operator, parts), terms)

    def _applied(self, term: Apply, arguments: Sequence[Value]) -> Value:
        name = text(term.function)
        if name in VECTOR_FUNCTIONS:
            return VECTOR_FUNCTIONS[name](_flat(arguments))
        if name not in PROBLEM_FUNCTIONS:
            raise SymaggError(f"{name} is no function; for a product, write {name}*(...)")
        if not self._data:
            raise SymaggError(f"{name}(...) needs a [problem]")
        argument = tuple(arguments) if arguments[1:] else arguments[0]
        if len(_flat(arguments)) != (1 if name == "weights" else len(entries(argument))):
            raise SymaggError(f"{name} takes one {'number' if name == 'weights' else 'vector'}")
        if name == "weights" and isinstance(argument, sympy.Symbol):
            positive = sympy.Symbol(argument.name, positive=True)
            weights = PROBLEM_FUNCTIONS[name](self.problem, positive)
            return tuple(weight.xreplace({positive: argument}) for weight in weights)
        return PROBLEM_FUNCTIONS[name](self.problem, argument)


def _flat(values: Sequence[Value]) -> list[Value]:
    return [x for v in values for x in (_flat(v) if isinstance(v, tuple) else [v])]


def _entrywise(operation: Callable[..., Value], operands: Sequence[Value]) -> Value:
    sizes = sorted({len(operand) for operand in operands if isinstance(operand, tuple)})
    if not sizes:
        return operation(*operands)
    if sizes[1:]:
        raise SymaggError(f"vectors of {sizes[0]} and {sizes[-1]} entries do not combine")
    columns = (v if isinstance(v, tuple) else (v,) * sizes[0] for v in operands)
    return tuple(_entrywise(operation, row) for row in zip(*columns, strict=True))


def _operation(term: Term, operands: Sequence[Value]) -> Value:
    """The term's outermost operation, on these operands."""
    if isinstance(term, Number):
        return _sized(to_sympy(term))
    if isinstance(term, Call) and term.name in _STEPWISE and not operands[0].free_symbols:
        return _STEPWISE[term.name](operands[0])
    if isinstance(term, Limit):
        raise SymaggError(f"{text(term)} cannot be worked out; write its value")
    places = count()
    outermost = rebuild(term, lambda _: Symbol(str(next(places))))
    try:
        value = to_sympy(outermost, {str(place): v for place, v in enumerate(operands)})
        value = value.doit() if isinstance(term, Derivative) else value
    except ValueError, TypeError, ArithmeticError, NotImplementedError:
        value = sympy.nan
    if not value.is_Rational and value.has(sympy.I, sympy.nan, sympy.zoo, sympy.oo, -sympy.oo):
        raise SymaggError(f"{text(term)} has no real value")
    return _sized(value)


def _sized(value: Value) -> Value:
    """The value, if a student could write it. Each definition may double what it uses."""
    size = 0
    for node in sympy.preorder_traversal(value):
        size += 8 + ((abs(node.p) * node.q).bit_length() if node.is_Rational else 0)
        if size > MAX_BITS * (1 if value.is_Rational else 8):
            raise LimitError("a value is too long for an exercise")
    return value


def _extreme(name: str, values: Sequence[Value]) -> Value:
    if not values:
        raise SymaggError(f"there is no {name} of nothing")
    if any(value.free_symbols for value in values):
        return (sympy.Min if name == "min" else sympy.Max)(*values)
    best = values[0]
    for value in values[1:]:
        best = value if _compare(value, best) == (-1 if name == "min" else 1) else best
    return best


def _floor(number: Value) -> Value:
    nearest = sympy.Integer(rounded(number, places=0).mantissa)
    return nearest - 1 if _compare(number, nearest) < 0 else nearest


# SymPy would settle these by a numerical value.
_STEPWISE: dict[str, Callable[[Value], Value]] = {
    "sign": lambda x: sympy.Integer(_compare(x, sympy.S.Zero)),
    "abs": lambda x: x * _compare(x, sympy.S.Zero),
    "floor": _floor,
    "ceiling": lambda x: -_floor(-x),
}


def _is_real(number: Value) -> bool:
    return any(enclose(number, bits).is_finite() for bits in (64, 4096))


def _compare(left: Value, right: Value) -> int:
    """The sign of the difference of two numbers."""
    difference = left - right
    if unknown := left.free_symbols | right.free_symbols:
        raise SymaggError(f"{min(map(str, unknown))} is neither drawn nor derived")
    if difference.is_Rational or ball_sign(enclose(difference, 128)) or difference.has(Enclosed):
        return sign(difference)
    equal = prove(sympy.Eq(left, right, evaluate=False)).status == "proved"
    return 0 if equal else sign(difference)
