"""Typed terms, and substitution that captures neither a variable nor a source of chance.

A variable carries its range. One with a negative serial is *local*: a rule has fixed it for the
rest of a proof, and nothing binds it.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import count
from typing import Any, Literal, NamedTuple

from flint import fmpq

from symagg.errors import UndecidedError
from symagg.kernel.budget import check_size
from symagg.kernel.dimensions import MAKERS, SCALAR, Dimensions, dimensions_of
from symagg.kernel.names import Name

MEANS = ("E", "Var", "Cov")  # Their values are fixed, however random their operands.
AVERAGES = ("E", "E|", "E_")  # Plain, given some terms, and under another law.
OVER_OUTCOMES = frozenset({*MEANS, *AVERAGES, "dependence"})
OPTIMA = ("argmin", "argmax")
_NONE: frozenset[Any] = frozenset()


class Sort(NamedTuple):
    """What a symbol stands for. A `count` is a whole number from 1 up.

    An `event` is 0 or 1. A `set` is finite, and a `region` need not be; the `numbers` and the
    `shape` of either are those of its members.
    """

    kind: Literal["scalar", "matrix", "event", "set", "region"] = "scalar"
    numbers: Literal["real", "integer", "count"] = "real"
    random: bool = False
    shape: Dimensions = SCALAR


@dataclass(frozen=True, eq=False)
class Declaration:
    """A symbol of one statement. It is a function of its indices, its arguments and `depends`.

    An `opaque` one stands for something that was not understood, so no model may give it a value.
    The `entries` of a matrix are a family, with an index for each dimension after its own.
    """

    name: Name
    sort: Sort
    indices: int = 0
    arguments: int = 0
    depends: tuple[Name, ...] = ()
    opaque: bool = False
    entries: Declaration | None = None
    within: tuple[Expr | int, ...] = ()  # Of entries, the dimensions that their last indices count.

    @property
    def key(self) -> tuple[str, int, int, int]:
        return str(self.name), self.indices, self.arguments, len(self.depends)

    def shaped(self, shape: Dimensions) -> Declaration:
        """A symbol like this one, of a shape, with a new family for its entries."""
        sort = self.sort._replace(kind="scalar", shape=SCALAR)
        plain = replace(self, sort=sort, entries=None, within=())
        if shape == SCALAR:
            return plain
        within = tuple(size for size in shape if size != 1)
        entries = replace(plain, indices=self.indices + len(within), within=within)
        return replace(plain, sort=plain.sort._replace(kind="matrix", shape=shape), entries=entries)

    @cached_property
    def derivatives(self) -> dict[Dimensions, Declaration]:
        """Its derivative in an argument of each shape, once that has been declared."""
        return {}


class Range(NamedTuple):
    """The integers from `lower` to `upper` or on for ever, or the set `within`, or else all reals
    or all matrices of a `shape`. An `interval` holds reals, and says which of its ends it has."""

    lower: Expr | None = None
    upper: Expr | None = None
    within: Expr | None = None
    excluding: tuple[Expr, ...] = ()
    interval: tuple[bool, ...] = ()
    shape: Dimensions = SCALAR

    @property
    def terms(self) -> tuple[Expr, ...]:
        return (*(term for term in self[:3] if isinstance(term, Expr)), *self.excluding)

    @property
    def ends(self) -> tuple[Expr, Expr] | None:
        if self.interval or self.lower is None or self.upper is None:
            return None
        return self.lower, self.upper

    @property
    def is_finite(self) -> bool:
        return bool(self.ends) if self.within is None else self.within.head.sort.kind == "set"

    @property
    def size(self) -> Expr:
        """How many values there are before any is excluded, if the ends are in order."""
        if self.ends:
            return self.ends[1] if self.lower == ONE else self.ends[1] - self.ends[0] + 1
        if self.within is None or not self.is_finite:
            raise UndecidedError("a range is not finite")
        return Operation("size", self.within)

    def map(self, change: Callable[[Expr], Expr]) -> Range:
        lower, upper, within = (change(t) if isinstance(t, Expr) else None for t in self[:3])
        return Range(lower, upper, within, tuple(map(change, self.excluding)), *self[4:])


class Expr:
    """An expression. It knows its free `variables`, with those on which their ranges depend."""

    __slots__ = (
        *("head", "parts", "variables", "symbols", "random", "size", "depth", "shape"),
        *("_hash", "_key", "_places"),
    )
    variables: frozenset[Variable]
    symbols: frozenset[Declaration]
    random: bool
    size: int
    depth: int
    shape: Dimensions

    def __init__(self, head: Any, parts: tuple[Expr, ...]) -> None:
        variables, symbols, random, size, depth = _NONE, _NONE, False, 1, 0
        for part in parts:
            if part.variables:
                variables = variables | part.variables if variables else part.variables
            if not part.symbols <= symbols:
                symbols = symbols | part.symbols if symbols else part.symbols
            random |= part.random
            size += part.size
            depth = max(depth, part.depth)
        check_size(size // 8, depth // 2)
        self.head, self.parts, self.variables, self.symbols = head, parts, variables, symbols
        self.random, self.size, self.depth, self.shape = random, size, depth + 1, SCALAR
        self._hash = hash((head, parts))
        self._key: tuple | None = None
        self._places: tuple[tuple[Place, Expr], ...] | None = None

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, Expr)
            and type(other) is type(self)
            and self._hash == other._hash
            and (self.head, self.parts) == (other.head, other.parts)
        )

    def __repr__(self) -> str:
        return f"{self.key[2]}{list(self.parts) or ''}"

    @property
    def key(self) -> tuple:
        """A place in one fixed order, in which small terms come first."""
        if self._key is None:
            head = self.head.key if isinstance(self.head, Declaration) else self.head
            self._key = (self.depth, type(self).__name__, head, *(p.key for p in self.parts))
        return self._key

    def with_parts(self, *parts: Expr) -> Expr:
        """The same symbol, operator or binder, with other parts."""
        build: Any = type(self)
        return build(self.head, *parts)

    def __add__(self, other: Expr | int) -> Expr:
        return Operation("add", self, term_of(other))

    def __sub__(self, other: Expr | int) -> Expr:
        return Operation("add", self, -term_of(other))

    def __mul__(self, other: Expr | int) -> Expr:
        return Operation("mul", self, term_of(other))

    def __truediv__(self, other: Expr | int) -> Expr:
        return Operation("div", self, term_of(other))

    def __pow__(self, other: Expr | int) -> Expr:
        return Operation("pow", self, term_of(other))

    def __neg__(self) -> Expr:
        return Operation("neg", self)


class Rational(Expr):
    __slots__ = ("value",)

    def __init__(self, value: fmpq | Fraction | int) -> None:
        super().__init__((int(value.numerator), int(value.denominator)), ())
        self.value = fmpq(*self.head)


class Variable(Expr):
    """One value of a range. Only a local variable may be random."""

    __slots__ = ("range", "serial")

    def __init__(self, serial: int, range: Range, random: bool = False) -> None:
        layout = (*(end is not None for end in range[:3]), range.interval, repr(range.shape))
        super().__init__((serial, layout, random), range.terms)
        if self.random:
            raise UndecidedError("there are no rules yet for a range that is random")
        if random and serial >= 0:
            raise UndecidedError("a bound variable is random")
        self.serial, self.range, self.random, self.shape = serial, range, random, range.shape
        self.variables = self.variables | {self}


class Unknown(Expr):
    """A declared symbol at its indices, its arguments and the values that it depends on."""

    __slots__ = ()

    def __init__(self, symbol: Declaration, *parts: Expr) -> None:
        super().__init__(symbol, parts)
        self.symbols = self.symbols | {symbol}
        self.random |= symbol.sort.random
        self.shape = symbol.sort.shape


class Operation(Expr):
    """An operator, named by `head`, at its operands."""

    __slots__ = ()

    def __init__(self, name: str, *parts: Expr) -> None:
        super().__init__(name, parts)
        self.random &= name not in MEANS and name != "dependence"
        if name in MAKERS or any(part.shape != SCALAR for part in parts):
            self.shape = dimensions_of(name, parts)


class Binder(Expr):
    """A `sum`, `prod`, `min` or `max`, a `sup` or `inf`, or an optimum over a range; an `integral`
    over a region or between two points; or a `limit` from a side at a point."""

    __slots__ = ("body", "variable")

    def __init__(self, name: str, variable: Variable, body: Expr, *point: Expr) -> None:
        super().__init__(name, (variable, body, *point))
        self.variable, self.body = variable, body
        self.shape = variable.shape if name in OPTIMA else body.shape
        if body.shape != SCALAR and name not in ("sum", "integral"):
            raise UndecidedError(f"there are no rules for a {name} of matrices")
        self.variables = (self.variables - {variable}).union(*(p.variables for p in point))
        if variable.serial < 0 or any(variable in free.variables for free in self.variables):
            raise UndecidedError("a variable is bound outside its scope")

    def at(self, member: Expr) -> Expr:
        """The body at one value of the variable."""
        return substitute(self.body, {self.variable: member})

    def of(self, body: Expr) -> Binder:
        """The same binder around another body."""
        return Binder(self.head, self.variable, body, *self.parts[2:])


def term_of(value: Expr | fmpq | Fraction | int) -> Expr:
    return value if isinstance(value, Expr) else Rational(value)


ZERO, ONE, INFINITY = Rational(0), Rational(1), Operation("infinity")


def total(terms: Collection[Expr]) -> Expr:
    return Operation("add", *terms) if len(terms) > 1 else next(iter(terms), ZERO)


def product(factors: Collection[Expr]) -> Expr:
    return Operation("mul", *factors) if len(factors) > 1 else next(iter(factors), ONE)


def identity(size: Expr | int) -> Expr:
    return ONE if size == 1 else Operation("identity", term_of(size))


def transpose(matrix: Expr) -> Expr:
    return matrix if matrix.shape == SCALAR else Operation("transpose", matrix)


def matmul(*factors: Expr) -> Expr:
    """The product of matrices whose shapes fit."""
    if all(factor.shape == SCALAR for factor in factors):
        return product(factors)
    return Operation("matmul", *factors) if factors[1:] else factors[0]


def infinite(term: Expr) -> int:
    """1 or -1 for plus or minus infinity, and 0 for any other term."""
    return -infinite(term.parts[0]) if term.head == "neg" else int(term == INFINITY)


def integral(body: Callable[[Variable], Expr], a: Expr, b: Expr, *around: Expr) -> Binder:
    """The integral from a to b. Its variable lies strictly between them, whichever is larger."""
    ends: Any = [Operation(name, a, b) for name in ("min", "max")]
    if infinite(a) or infinite(b):
        ends = [None if infinite(end) else end for end in sorted((a, b), key=infinite)]
    variable = fresh(
        Range(ends[0], ends[1], interval=(False, False)), variables_of((a, b, *around))
    )
    return Binder("integral", variable, body(variable), a, b)


def ordered(terms: Iterable[Any]) -> list[Any]:
    return sorted(terms, key=lambda term: term.key)


def variables_of(terms: Iterable[Expr]) -> frozenset[Variable]:
    return _NONE.union(*(term.variables for term in terms))


def symbols_of(terms: Iterable[Expr]) -> frozenset[Declaration]:
    return _NONE.union(*(term.symbols for term in terms))


def fresh(range: Range, taken: Collection[Variable]) -> Variable:
    """The first variable of this range that is not `taken`."""
    return next(new for k in count() if (new := Variable(k, range)) not in taken)


def bind(name: str, range: Range, body: Callable[[Variable], Expr], *around: Expr) -> Binder:
    """A binder whose variable is none of those in the terms `around`."""
    variable = fresh(range, variables_of(around))
    return Binder(name, variable, body(variable))


def walk(term: Expr) -> Iterator[Expr]:
    """Each distinct term within `term`, the parts before the whole."""
    seen: set[Expr] = set()
    found: list[Expr] = []

    def visit(whole: Expr) -> None:
        seen.add(whole)
        for part in whole.parts:
            if part not in seen:
                visit(part)
        found.append(whole)

    visit(term)
    return iter(found)


Place = tuple[Declaration, int]  # A symbol, and a position among its indices and arguments.


def places(term: Expr) -> tuple[tuple[Place, Expr], ...]:
    """Each index or argument of a symbol in `term` that nothing there binds, with its place."""
    if term._places is None:
        found = dict.fromkeys(pair for part in term.parts for pair in places(part))
        if isinstance(term, Unknown):
            found |= dict.fromkeys(((term.head, k), part) for k, part in enumerate(term.parts))
        bound = term.variable if isinstance(term, Binder) else None
        term._places = tuple(pair for pair in found if bound not in pair[1].variables)
    return term._places


def substitute(term: Expr, values: Mapping[Any, Expr]) -> Expr:
    """Replace free variables and unknowns, all at once.

    Side condition: nothing random takes the place of something fixed under a mean, since
    E[X_j] at a random j is not E[X_j] with j put in.
    """
    values = {old: new for old, new in values.items() if old != new}
    return _Substitution(values).of(term) if values else term


class _Substitution:
    def __init__(self, values: Mapping[Expr, Expr]) -> None:
        self.values, self.done = values, dict(values)
        self.variables = {old for old in values if isinstance(old, Variable)}
        self.symbols = {old.head for old in values if isinstance(old, Unknown)}

    def of(self, term: Expr) -> Expr:
        if self.variables.isdisjoint(term.variables) and self.symbols.isdisjoint(term.symbols):
            return term
        if term not in self.done:
            self.done[term] = self._inside(term)
        return self.done[term]

    def _inside(self, term: Expr) -> Expr:
        if isinstance(term, Variable):
            raise UndecidedError("the range of a free variable would change")
        if isinstance(term, Binder):
            inner = {k: v for k, v in self.values.items() if term.variable not in k.variables}
            taken = variables_of([term, *inner, *inner.values()])
            variable = fresh(term.variable.range.map(self.of), taken)
            body = substitute(term.body, {**inner, term.variable: variable})
            return Binder(term.head, variable, body, *map(self.of, term.parts[2:]))
        if term.head in OVER_OUTCOMES:
            for old, new in self.values.items():
                if new.random and not old.random and old in walk(term):
                    raise UndecidedError("a random value would be put inside a mean")
        return term.with_parts(*map(self.of, term.parts))
