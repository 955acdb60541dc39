"""The expression tree. A term is what was written: building one never computes or cancels."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import wraps
from operator import attrgetter, is_
from typing import Any, Literal, dataclass_transform

from symagg.errors import SymaggError
from symagg.kernel.operators import OPERATORS


@dataclass_transform(frozen_default=True)
def _node[Class](cls: type[Class]) -> type[Class]:
    """A frozen dataclass that remembers its hash, as whole trees are used as keys."""
    node: Any = dataclass(frozen=True, eq=False)(cls)
    names = node.__match_args__
    fields = attrgetter("__class__", *names)
    node.__hash__ = remembered(lambda self: hash((cls.__name__, fields(self)[1:])), "_hash")
    node.__eq__ = lambda a, b: a is b or (type(b) is cls and fields(a) == fields(b))
    node.__reduce__ = lambda self: (cls, fields(self)[1:])  # Without what it remembers.
    return node


def remembered[Found](find: Callable[[Any], Found], name: str = "") -> Callable[[Any], Found]:
    """A function of one term or relation, whose result stays with that node."""
    name = name or f"{find.__module__}.{find.__name__}"

    @wraps(find)
    def recalled(node: Any) -> Found:
        known = node.__dict__
        if name not in known:
            known[name] = find(node)
        return known[name]

    return recalled


class Term:
    """An expression. The arithmetic operators build larger terms."""

    def __add__(self, other: Term | int) -> Term:
        return Add((self, as_term(other)))

    def __sub__(self, other: Term | int) -> Term:
        return Add((self, Neg(as_term(other))))

    def __mul__(self, other: Term | int) -> Term:
        return Mul((self, as_term(other)))

    def __truediv__(self, other: Term | int) -> Term:
        return Div(self, as_term(other))

    def __pow__(self, other: Term | int) -> Term:
        return Pow(self, as_term(other))

    def __neg__(self) -> Term:
        return Neg(self)


@_node
class Number(Term):
    """A rational. A decimal keeps the places shown: 3 for 0.250, and -2 for 1.2e3."""

    value: Fraction
    places: int | None = None


@_node
class Constant(Term):
    """Euler's number, pi or infinity."""

    name: Literal["e", "pi", "oo"]


@_node
class Symbol(Term):
    """A real unknown, or one member of a family of them: `x`, `w_j`, `f_{j,i}`."""

    name: str
    indices: tuple[Term, ...] = ()


@_node
class Apply(Term):
    """An unknown function at a point: `f_j(x)`."""

    function: Symbol
    arguments: tuple[Term, ...]


@_node
class Tuple(Term):
    """A vector given by its entries."""

    items: tuple[Term, ...]


@_node
class Add(Term):
    terms: tuple[Term, ...]


@_node
class Neg(Term):
    operand: Term


@_node
class Mul(Term):
    factors: tuple[Term, ...]


@_node
class Div(Term):
    numerator: Term
    denominator: Term


@_node
class Pow(Term):
    base: Term
    exponent: Term


FUNCTIONS = {name: each for name, each in OPERATORS.items() if each.spellings or each.latex}


@_node
class Call(Term):
    """One of `FUNCTIONS`. `log` is natural, and `delta(j, k)` is 1 if j = k and otherwise 0."""

    name: str
    arguments: tuple[Term, ...]

    def __post_init__(self) -> None:
        count = len(self.arguments)
        if count != (FUNCTIONS[self.name].arity or max(count, 1)):
            raise SymaggError(f"{self.name} cannot take {count} arguments")


@_node
class Moment(Term):
    """`E[X]`, `Var(X)` or `Cov(X, Y)`, or `dependence(X, Y)`, which is 0 if they are independent.

    After a name with a bar, as in `E|`, the further arguments are given. After one with an
    underscore, the last is the law that is written as a subscript.
    """

    name: str
    arguments: tuple[Term, ...]

    @property
    def operands(self) -> tuple[Term, ...]:
        return self.arguments[: 1 + self.name.startswith(("Cov", "dependence"))]

    @property
    def given(self) -> tuple[Term, ...]:
        return self.arguments[len(self.operands) :]


@_node
class Event(Term):
    """1 where it holds, and otherwise 0: a comparison, `and`, `or`, `not`, or `is` of a name."""

    sign: str
    parts: tuple[Term, ...]


@_node
class Matrix(Term):
    """A matrix given by its entries or blocks, row after row."""

    width: int
    entries: tuple[Term, ...]


@_node
class Big(Term):
    """A sum, product, minimum or maximum over a bound index.

    The index runs from `lower` to `upper`, or over the finite set named `over`, or, with neither,
    over a range that is left unsaid. It skips the values in `excluding`.
    """

    operator: Literal["sum", "prod", "min", "max"]
    index: str
    body: Term
    lower: Term | None = None
    upper: Term | None = None
    over: str | None = None
    excluding: tuple[Term, ...] = ()


@_node
class Derivative(Term):
    """The first partial derivative. Symbols other than `variable` are held fixed."""

    body: Term
    variable: Symbol


@_node
class Limit(Term):
    """The limit as the bound `variable` tends to `point`: from above, below or both sides."""

    body: Term
    variable: str
    point: Term
    side: Literal["+", "-", ""] = ""


@_node
class Bound(Term):
    """An operator whose `variable` need not count, and runs `over` a `Space` or all its values.

    An `int` or an `at` runs over a `Tuple` of ends: `at` is the value at the last, less that at any
    other. A `draw` makes its variable random for the mean that is its body.
    """

    operator: Literal["int", "at", "sup", "inf", "max", "min", "argmax", "argmin", "draw"]
    variable: str
    body: Term
    over: Term | None = None


@_node
class Opaque(Term):
    """Something not understood: an unknown function of its `letters`, equal only to itself."""

    spelling: str
    letters: tuple[Term, ...] = ()


@_node
class Space(Term):
    """What a symbol is declared to be in. With `dimensions`, numbers are vectors or matrices.

    Those of an `interval` are its ends, and its `name` is its brackets. Those of a `law` are its
    parameters, and those of a `set` the letters on which it depends.
    """

    kind: Literal[
        "reals", "integers", "naturals", "simplex", "interval", "set", "law",
        "symmetric", "semidefinite", "definite", "convex", "concave",
    ]  # fmt: skip
    dimensions: tuple[Term, ...] = ()
    name: str = ""


Sign = Literal["=", "!=", "<", "<=", ">", ">=", "~", "in"]


@_node
class Relation:
    """Two sides and the sign between them; `~` stands for "approximately"."""

    left: Term
    sign: Sign
    right: Term

    def map(self, change: Callable[[Term], Term]) -> Relation:
        """The relation with `change` applied to each side."""
        left, right = change(self.left), change(self.right)
        same = left is self.left and right is self.right
        return self if same else replace(self, left=left, right=right)


@_node
class Quantified(Relation):
    """A relation for all values of the `names` that meet the `restrictions`, or for `some`."""

    names: tuple[str, ...] = ()
    restrictions: tuple[Relation, ...] = ()
    some: bool = False


def as_term(value: Term | int | Fraction) -> Term:
    """A term itself, or the term for an exact number."""
    return value if isinstance(value, Term) else Number(Fraction(value))


ZERO, ONE = as_term(0), as_term(1)
INFINITY = Constant("oo")
NEVER = Event("!=", (ZERO, ZERO))


MEMBER = "member"  # A function that is positive where its other arguments lie in its last.
INVERSE = "inverse"  # The label of an inverse function.
_BETWEEN = re.compile(r"[<>!]=|[=<>,;|‖]|in")


def signs_of(call: Apply) -> tuple[str, list[str]]:
    """A function's name, and the signs between its arguments, which unless they are all commas
    are its last label: P(X = 1) and P(X > 1) are different functions."""
    stem, _, label = call.function.name.rpartition("_")
    signs, count = _BETWEEN.findall(label), len(call.arguments) - 1
    if stem and "".join(signs) == label and len(signs) == count:
        return stem, signs
    return call.function.name, [","] * count


@remembered
def children(term: Term | Relation) -> tuple[Term, ...]:
    """The direct parts of a term. The body of a `Big`, `Bound` or `Limit` comes first."""
    match term:
        case Symbol(_, parts) | Add(parts) | Mul(parts) | Tuple(parts):
            return parts
        case Call(_, parts) | Moment(_, parts) | Opaque(_, parts) | Space(_, parts):
            return parts
        case Event(_, parts) | Matrix(_, parts):
            return parts
        case Bound(_, _, body, over):
            return (body, over) if over else (body,)
        case Neg(operand):
            return (operand,)
        case Div(first, second) | Pow(first, second) | Relation(first, _, second):
            return (first, second)
        case Derivative(first, second) | Limit(first, _, second):
            return (first, second)
        case Apply(function, arguments):
            return (*function.indices, *arguments)
        case Big(_, _, body, lower, upper, _, excluding):
            return (body, *(bound for bound in (lower, upper) if bound is not None), *excluding)
    return ()


def rebuild(term: Term, change: Callable[[Term], Term]) -> Term:
    """The term with `change` applied to each of its `children`, with no regard to binding."""
    own = children(term)
    parts = tuple(map(change, own))
    return term if all(map(is_, parts, own)) else _with_children(term, parts)


def _with_children(term: Term, parts: tuple[Term, ...]) -> Term:
    build: Any = type(term)
    match term:
        case Add() | Mul() | Tuple():
            return build(parts)
        case Neg() | Div() | Pow():
            return build(*parts)
        case Symbol(head) | Call(head) | Moment(head) | Opaque(head) | Event(head) | Matrix(head):
            return build(head, parts)
        case Bound(kind, variable):
            return Bound(kind, variable, *parts)
        case Space(kind, _, name):
            return Space(kind, parts, name)
        case Apply(Symbol(name, indices)):
            return Apply(Symbol(name, parts[: len(indices)]), parts[len(indices) :])
        case Big(operator, index, _, lower, upper, over):
            rest = iter(parts[1:])
            lower, upper = lower and next(rest), upper and next(rest)
            return Big(operator, index, parts[0], lower, upper, over, tuple(rest))
        case Limit(_, variable, _, side):
            return Limit(parts[0], variable, parts[1], side)
        case Derivative(_, old) if not isinstance(parts[1], Symbol):
            raise SymaggError(f"cannot give {old.name} a value inside a derivative in {old.name}")
    return build(*parts)


def walk(term: Term | Relation) -> Iterator[Term]:
    """Every term within `term`, itself included, in reading order."""
    pending = [term] if isinstance(term, Term) else [term.right, term.left]
    while pending:
        part = pending.pop()
        yield part
        pending.extend(reversed(children(part)))
