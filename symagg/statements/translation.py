"""A formula as a typed term, with its definitions put in and its derivatives worked out."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field
from functools import reduce
from typing import NamedTuple

from symagg import terms as written
from symagg.errors import UndecidedError
from symagg.kernel.budget import check_size
from symagg.kernel.calculus import Derivatives
from symagg.kernel.evaluation import rational_value
from symagg.kernel.names import Name, named
from symagg.kernel.operators import PI, exp
from symagg.kernel.propositions import (
    NEGATIVE,
    NIL,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    POSITIVE,
    Comparison,
    sign_of,
)
from symagg.kernel.terms import (
    INFINITY,
    ONE,
    Binder,
    Declaration,
    Expr,
    Operation,
    Range,
    Rational,
    Sort,
    Unknown,
    Variable,
    fresh,
    substitute,
)
from symagg.notation.names import is_word
from symagg.statements.definitions import Definition, Shape, shape_of
from symagg.statements.unsaid import Span, span_of
from symagg.terms.printing import text

SIGNS = {
    "=": NIL,
    "!=": NONZERO,
    "<": NEGATIVE,
    "<=": NONPOSITIVE,
    ">": POSITIVE,
    ">=": NONNEGATIVE,
}
_CONSTANTS = {"e": exp(ONE), "pi": PI, "oo": INFINITY}
_ARITHMETIC = {written.Add: "add", written.Mul: "mul", written.Neg: "neg", written.Div: "div"}
# Two of these need not be equal, so they cannot even cancel.
_NO_NUMBERS = frozenset({"O", "o", "Theta", "const", "constant"})
_LAWS = frozenset({"Bernoulli", "Bin", "Binomial", "Normal", "Poisson", "Unif", "Uniform"})

# In a derivative or limit of something else, these more likely name functions than constants.
_FUNCTION_LIKE = frozenset("fghFGHJLQRSUVWYZ") | {"ell"}

Meaning = Expr | tuple  # A tuple of meanings is a vector given by its entries.


@dataclass(frozen=True)
class Vocabulary:
    """What is known of the names, before any formula is translated."""

    sort: Callable[[Shape], Sort]
    is_opaque: Callable[[Shape], bool] = lambda _: False
    definitions: Mapping[Shape, Definition] = field(default_factory=dict)
    # The side from which a variable nears a point.
    sides: Mapping[tuple[str, written.Term], str] = field(default_factory=dict)
    functions: Collection[tuple[str, str]] = ()  # Names, each with one that it varies with.


class Bindings(NamedTuple):
    """`bound` holds the indices of sums, which definitions do not see. `varying` holds the
    parameters and the variables of derivatives and limits, which they do."""

    bound: Mapping[str, Expr] = {}
    varying: tuple[tuple[str, Expr], ...] = ()


FREE = Bindings()


class Variation(NamedTuple):
    """A derivative or limit in `variable` of a body with these symbols."""

    variable: written.Symbol
    symbols: frozenset[Declaration]
    is_limit: bool
    unseen: bool = False  # Whether the body does not show the variable.


@dataclass
class Translator:
    vocabulary: Vocabulary
    declared: dict[tuple, Declaration] = field(default_factory=dict)
    used: set[written.Relation] = field(default_factory=set)  # The definitions put in.
    letters: dict[Range, str] = field(default_factory=dict)
    variations: list[Variation] = field(default_factory=list)
    derivatives: Derivatives = field(default_factory=Derivatives)
    _known: dict[tuple, tuple[Meaning, frozenset[written.Relation]]] = field(default_factory=dict)
    _depth: int = 0

    def comparisons(self, relation: written.Relation, at: Bindings = FREE) -> list[Comparison]:
        """A relation, or one for each entry of its tuples."""
        if relation.sign == "in":
            within = relation.right
            assert isinstance(within, written.Space)
            member = self.scalar(relation.left, at)
            if within.kind != "set":  # A natural number.
                return [Comparison(member, NONNEGATIVE)]
            return [Comparison(Operation("in", member, self.set(within.name, at)), POSITIVE)]
        sides = self.meaning(relation.left, at), self.meaning(relation.right, at)
        return _entrywise(*sides, relation.sign)

    def scalar(self, term: written.Term, at: Bindings = FREE) -> Expr:
        found = self.meaning(term, at)
        if isinstance(found, tuple):
            raise UndecidedError("tuples can only be added, and multiplied by numbers")
        return found

    def set(self, name: str, at: Bindings) -> Expr:
        for letter, value in (*at.bound.items(), *at.varying):
            if letter == name or _depends(named(name), letter, value):
                raise UndecidedError(f"the set {name} may vary with {letter}")
        return Unknown(self._declare((name, 0, 0), sort=Sort("set")))

    def meaning(self, term: written.Term, at: Bindings) -> Meaning:
        if at.bound:
            return self._deeper(term, at)
        if (key := (term, at.varying)) not in self._known:
            before, self.used = self.used, set()
            try:
                self._known[key] = self._deeper(term, at), frozenset(self.used)
            finally:
                self.used = before
        found, used = self._known[key]
        self.used |= used
        return found

    def _deeper(self, term: written.Term, at: Bindings) -> Meaning:
        self._depth += 1
        try:
            check_size(0, self._depth)
            return self._translated(term, at)
        finally:
            self._depth -= 1

    def _translated(self, term: written.Term, at: Bindings) -> Meaning:
        if name := _ARITHMETIC.get(type(term)):
            return _arithmetic(name, [self.meaning(part, at) for part in written.children(term)])
        match term:
            case written.Symbol() | written.Apply():
                return self._named(term, at)
            case written.Number(value):
                return Rational(value)
            case written.Constant(name):
                return _CONSTANTS[name]
            case written.Tuple(items):
                return tuple(self.meaning(item, at) for item in items)
            case written.Pow(written.Constant("e"), exponent):
                return exp(self.scalar(exponent, at))
            case written.Pow(base, exponent):
                return self.scalar(base, at) ** self.scalar(exponent, at)
            case written.Call("abs", (written.Symbol(name, ()),)) if self._is_set(name):
                return Operation("size", self.set(name, at))
            case written.Call(name, arguments) | written.Moment(name, arguments):
                return Operation(name, *(self.scalar(part, at) for part in arguments))
            case written.Opaque(spelling, letters):
                symbol = self._declare((spelling, 0, len(letters)), sort=Sort(), opaque=True)
                return Unknown(symbol, *(self.scalar(letter, at) for letter in letters))
            case written.Big():
                return self._binder(term, at)
            case written.Derivative() | written.Limit():
                return self._varied(term, at)
        raise UndecidedError("a set stands where a number is needed")

    def _is_set(self, name: str) -> bool:
        return self.vocabulary.sort((name, 0, 0)).kind == "set"

    def _declare(
        self,
        shape: Shape,
        depends: tuple[Name, ...] = (),
        sort: Sort | None = None,
        opaque: bool = False,
    ) -> Declaration:
        if (key := (*shape, depends)) not in self.declared:
            opaque = opaque or bool(depends) or self.vocabulary.is_opaque(shape)
            sort = sort or self.vocabulary.sort(shape)
            self.declared[key] = Declaration(named(shape[0]), sort, *shape[1:], depends, opaque)
        return self.declared[key]

    def _placeholder(self, name: str, is_limit: bool = False) -> Expr:
        """A symbol that stands for a name while it varies."""
        if (key := (name, is_limit)) not in self.declared:
            sort = Sort(random=self.vocabulary.sort((name, 0, 0)).random)
            self.declared[key] = Declaration(named(name), sort, opaque=is_limit)
        return Unknown(self.declared[key])

    def _named(self, term: written.Symbol | written.Apply, at: Bindings) -> Meaning:
        shape, varying = shape_of(term), dict(at.varying)
        name = named(shape[0])
        if shape[1:] == (0, 0) and (found := at.bound.get(shape[0]) or varying.get(shape[0])):
            return found
        law = (name.letter, *shape[1:]) == ("N", 0, 2) or (name.letter in _LAWS and shape[2])
        if law or (name.letter in _NO_NUMBERS and (shape[2] or name.letter.startswith("const"))):
            raise UndecidedError(f"{text(term)} is not one number")
        parts = [self.scalar(part, at) for part in written.children(term)]
        for primes in range(name.primes + 1 if shape[2] == 1 else 1):
            stem = (shape[0][: len(shape[0]) - primes], *shape[1:])
            if definition := self.vocabulary.definitions.get(stem):
                return self._defined(definition, primes, parts, at)
        if name.primes and shape[2] == 1:
            lower = self._named(_without_prime(term, shape[0][:-1]), at)
            assert isinstance(lower, Unknown)
            return Unknown(self.derivatives.prime(lower.head), *lower.parts)
        reached = {**varying, **at.bound}
        depends = [each for each, value in reached.items() if _depends(name, each, value)]
        if not (depends or shape[2]):
            depends = [each for each in varying if (shape[0], each) in self.vocabulary.functions]
        symbol = self._declare(shape, tuple(map(named, depends)))
        return Unknown(symbol, *parts, *(reached[each] for each in depends))

    def _defined(
        self, definition: Definition, primes: int, parts: list[Expr], at: Bindings
    ) -> Meaning:
        self.used.add(definition.source)
        self._refuse_shadows(definition, at)
        places = {name: self._placeholder(name) for name in definition.parameters}
        body = self.meaning(
            definition.body, Bindings({}, tuple((dict(at.varying) | places).items()))
        )
        values = dict(zip(places.values(), parts, strict=True))

        def instance(term: Expr) -> Expr:
            if primes:
                own, held = written.Symbol([*places][-1]), term.symbols - {v.head for v in values}
                self.variations.append(Variation(own, held, is_limit=False))
            for _ in range(primes):
                term = Operation("slope", self.derivatives.of(term, [*values][-1]), term)
            return reduce(provided, self._domain(definition, parts), substitute(term, values))

        return _each(instance, body)

    def _refuse_shadows(self, definition: Definition, at: Bindings) -> None:
        """Refuse a = k^2 under a sum in k."""
        letters = written.free_variables(definition.body).difference(definition.parameters)
        if shadowed := sorted(letters.intersection(at.bound).difference(definition.valued)):
            head = text(definition.head)
            raise UndecidedError(f"{head} may vary with {shadowed[0]}; give it that subscript")

    def _domain(self, definition: Definition, parts: list[Expr]) -> Iterator[Comparison]:
        """What f(y) needs, where f(x) was given beside x >= 0."""
        given = Bindings(dict(zip(definition.parameters, parts, strict=True)))
        for bound in definition.bounds:
            (needed,) = self.comparisons(bound, given)
            gap = rational_value(needed.gap)
            if gap is not None and not sign_of(gap) <= needed.signs:
                head = text(definition.head)
                raise UndecidedError(f"{head} may be given only where {text(bound)}")
            yield from [needed] * (gap is None)

    def span(self, written_span: Span, at: Bindings = FREE) -> Range:
        lower, upper = (None if end is None else self.scalar(end, at) for end in written_span[:2])
        return Range(lower, upper, self.set(written_span[2], at) if written_span[2] else None)

    def variable(self, letter: str, span: Range, at: Bindings) -> tuple[Variable, Bindings]:
        """A new variable for a letter, and the bindings within its scope."""
        self.letters.setdefault(span._replace(excluding=()), letter)
        taken = frozenset[Variable]().union(*(value.variables for value in at.bound.values()))
        variable = fresh(span, taken)
        return variable, at._replace(bound={**at.bound, letter: variable})

    def _binder(self, big: written.Big, at: Bindings) -> Expr:
        skipped = tuple(self.scalar(each, at) for each in big.excluding)
        span = self.span(span_of(big), at)._replace(excluding=skipped)
        variable, inner = self.variable(big.index, span, at)
        return Binder(big.operator, variable, self.scalar(big.body, inner))

    def _varied(self, term: written.Derivative | written.Limit, at: Bindings) -> Meaning:
        is_limit = isinstance(term, written.Limit)
        symbol = written.Symbol(term.variable) if isinstance(term.variable, str) else term.variable
        inner = at
        if symbol.indices:
            variable = self.scalar(symbol, at)
        else:
            variable = self._placeholder(symbol.name, is_limit)
            bound = {name: value for name, value in at.bound.items() if name != symbol.name}
            inner = Bindings(bound, tuple((dict(at.varying) | {symbol.name: variable}).items()))

        def varied(body: Expr) -> Expr:
            unseen = variable.head not in body.symbols
            if unseen and (
                isinstance(body, Unknown) or any(_may_vary(s, symbol) for s in body.symbols)
            ):
                raise UndecidedError(
                    f"{text(term.body)} is not given as a function of {text(symbol)}"
                )
            self.variations.append(
                Variation(symbol, body.symbols - {variable.head}, is_limit, unseen)
            )
            if isinstance(term, written.Limit):
                side = term.side or self.vocabulary.sides.get((term.variable, term.point), "")
                point, bound = self.scalar(term.point, at), fresh(Range(), body.variables)
                return Binder("limit" + side, bound, substitute(body, {variable: bound}), point)
            slope = Operation("slope", self.derivatives.of(body, variable), body)
            return (
                slope if symbol.indices else substitute(slope, {variable: self.scalar(symbol, at)})
            )

        return _each(varied, self.meaning(term.body, inner))


def provided(value: Expr, needed: Comparison) -> Expr:
    """A term that has its value only where an inequality holds."""
    gap = needed.gap if 1 in needed.signs else needed.right - needed.left
    return Operation("where>=" if 0 in needed.signs else "where>", value, gap)


def _without_prime(term: written.Term, name: str) -> written.Apply:
    assert isinstance(term, written.Apply)
    return written.Apply(written.Symbol(name, term.function.indices), term.arguments)


def _may_vary(symbol: Declaration, variable: written.Symbol) -> bool:
    """Whether a symbol may be a function whose argument is not shown, or have a law that is."""
    letter = symbol.name.letter
    plain = not symbol.indices and symbol.sort.numbers == "real"
    like = letter in _FUNCTION_LIKE or (letter in ("u", "v", "y") and variable.name in ("t", "x"))
    fitted = "hat" in symbol.name.marks or (bool(symbol.indices) and letter in ("e", "p"))
    entry = str(symbol.name) == variable.name and symbol.indices > len(variable.indices)
    return symbol.sort.random or bool(symbol.arguments) or fitted or entry or (plain and like)


def _depends(name: Name, letter: str, value: Expr) -> bool:
    """Whether a name may vary with a letter: R_T with T, and an estimate in a limit."""
    formula = name.marks and is_word(name.letter)  # Under an accent.
    runs = re.findall("[A-Za-z]+", " ".join((*name.labels, *[name.letter] * bool(formula))))
    labels = {*runs, *(each for run in runs if formula or _are_letters(run) for each in run)}
    in_limit = isinstance(value, Unknown) and value.head.opaque
    return letter in labels or (in_limit and bool(name.accents))


def _are_letters(run: str) -> bool:
    """Whether a label is single letters, as `ij` and `ist` are, and no word such as `opt`."""
    spoken = run[0] not in "ijk" and run.islower() and any(vowel in run for vowel in "aeiou")
    return is_word(run) and (len(run) == 2 or (len(run) < 5 and not spoken))


def _each(change: Callable[[Expr], Expr], meaning: Meaning) -> Meaning:
    if isinstance(meaning, tuple):
        return tuple(_each(change, entry) for entry in meaning)
    return change(meaning)


def _arithmetic(name: str, parts: list[Meaning]) -> Meaning:
    vectors = [part for part in parts if isinstance(part, tuple)]
    if not vectors:
        return Operation(name, *parts)  # type: ignore[arg-type]
    if name == "add":
        linear = len(vectors) == len(parts) and len(set(map(len, vectors))) == 1
    else:
        linear = len(vectors) == 1 and (name != "div" or vectors[0] is parts[0])
    if not linear:
        raise UndecidedError("tuples can only be added, and multiplied by numbers")
    rows = ([p[k] if isinstance(p, tuple) else p for p in parts] for k in range(len(vectors[0])))
    return tuple(_arithmetic(name, row) for row in rows)


def _entrywise(left: Meaning, right: Meaning, sign: str) -> list[Comparison]:
    if isinstance(left, Expr) and isinstance(right, Expr):
        return [Comparison(left, SIGNS[sign], right)]
    if isinstance(left, Expr) or isinstance(right, Expr) or len(left) != len(right) or sign == "!=":
        raise UndecidedError("the sides are not tuples of one length, compared entry by entry")
    return [each for pair in zip(left, right, strict=True) for each in _entrywise(*pair, sign)]
