"""A formula as a typed term, with its definitions put in and its derivatives worked out."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial, reduce
from typing import NamedTuple

from symagg import terms as written
from symagg.errors import UndecidedError
from symagg.kernel.budget import check_size
from symagg.kernel.calculus import Derivatives
from symagg.kernel.dimensions import SCALAR, Dimensions, dimension
from symagg.kernel.evaluation import rational_value
from symagg.kernel.gradients import gradient
from symagg.kernel.names import LABEL_PRIME, Name, named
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
    OVER_OUTCOMES,
    ZERO,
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
    infinite,
    substitute,
    walk,
)
from symagg.notation.names import is_word
from symagg.statements import blocks, operations
from symagg.statements.blocks import Meaning
from symagg.statements.definitions import Definition
from symagg.statements.laws import law_of
from symagg.statements.occurrences import Shape, shape_of
from symagg.statements.unsaid import Span, span_of
from symagg.statements.widths import SQUARE
from symagg.terms.printing import text

SIGNS = {
    "=": NIL,
    "!=": NONZERO,
    "<": NEGATIVE,
    "<=": NONPOSITIVE,
    ">": POSITIVE,
    ">=": NONNEGATIVE,
}
EUCLIDEAN = "the norm is Euclidean"
FINITE = "each integral, series or bound that is written is finite"
UNLIMITED = "an integral with no limits is over one fixed region"
_CONSTANTS = {"e": exp(ONE), "pi": PI, "oo": INFINITY}
# Two of these need not be equal, so they cannot even cancel.
_NO_NUMBERS = frozenset({"O", "o", "Theta", "const", "constant"})
_LAWS = frozenset({"Bernoulli", "Bin", "Binomial", "Normal", "Poisson", "Unif", "Uniform"})

# In a derivative or limit of something else, these more likely name functions than constants.
_FUNCTION_LIKE = frozenset("fghFGHJLQRSUVWYZ") | {"ell"}


@dataclass(frozen=True)
class Vocabulary:
    """What is known of the names, before any formula is translated."""

    sort: Callable[[Shape], Sort]
    is_opaque: Callable[[Shape], bool] = lambda _: False
    definitions: Mapping[Shape, Definition] = field(default_factory=dict)
    # The side from which a variable nears a point.
    sides: Mapping[tuple[str, written.Term], str] = field(default_factory=dict)
    functions: Collection[tuple[str, str]] = ()  # Names, each with one that it varies with.
    shapes: Mapping[Shape, tuple[written.Term, written.Term]] = field(default_factory=dict)
    spoken: Collection[str] = ()  # The letters that stand free in a hypothesis.
    laws: Collection[tuple[str, str]] = ()  # Random names, each with a parameter of its law.


def whole_of(key: Shape, shapes: Mapping[Shape, tuple]) -> Shape | None:
    """The vector or matrix, plain or bold, of which a name with these indices is an entry."""
    name = named(key[0])
    for spelling in (key[0], str(name._replace(marks=(*name.marks, "bold")))):
        for rank in (1, 2) if key not in shapes else ():
            whole = spelling, key[1] - rank, key[2]
            if whole in shapes and shapes[whole].count(written.ONE) == 2 - rank:
                return whole
    return None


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
    notes: dict[str, None] = field(default_factory=dict)  # The conventions that were taken.
    _known: dict[tuple, tuple[Meaning, frozenset[written.Relation]]] = field(default_factory=dict)
    _depth: int = 0

    def comparisons(self, relation: written.Relation, at: Bindings = FREE) -> list[Comparison]:
        """A relation, or one for each entry of its tuples."""
        if relation.sign == "in":
            within = relation.right
            assert isinstance(within, written.Space)
            if within.kind == "law":
                raise UndecidedError(f"the law {within.name} is not known")
            if within.kind in SQUARE:
                return operations.square(within.kind, self.meaning(relation.left, at))
            member = self.scalar(relation.left, at)
            if within.kind != "set":  # A natural number.
                return [Comparison(member, NONNEGATIVE)]
            return [Comparison(Operation("in", member, self._set(within.name, at)), POSITIVE)]
        sides = self.meaning(relation.left, at), self.meaning(relation.right, at)
        return blocks.compared(*sides, SIGNS[relation.sign])

    def scalar(self, term: written.Term, at: Bindings = FREE) -> Expr:
        found = self.meaning(term, at)
        if isinstance(found, tuple):
            raise UndecidedError("tuples can only be added, and multiplied by numbers")
        return found

    def _set(self, name: str, at: Bindings) -> Expr:
        for letter, value in (*at.bound.items(), *at.varying):
            if letter == name or _depends(named(name), letter, value):
                raise UndecidedError(f"the set {name} may vary with {letter}")
        kind = self.vocabulary.sort((name, 0, 0)).kind
        return Unknown(self._declare((name, 0, 0), sort=Sort(kind if kind == "region" else "set")))

    def shape(self, name: str | Shape) -> Dimensions:
        sizes = self.vocabulary.shapes.get((name, 0, 0) if isinstance(name, str) else name)
        return (
            (dimension(self.scalar(sizes[0])), dimension(self.scalar(sizes[1])))
            if sizes
            else SCALAR
        )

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
        match term:
            case written.Add(parts):
                return blocks.added([self.meaning(part, at) for part in parts])
            case written.Mul(parts):
                return blocks.multiplied([self.meaning(part, at) for part in parts])
            case written.Neg(operand):
                return blocks.each(Expr.__neg__, self.meaning(operand, at))
            case written.Div(top, bottom):
                divisor = self.scalar(bottom, at)
                return blocks.each(lambda entry: entry / divisor, self.meaning(top, at))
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
                return blocks.raised(self.meaning(base, at), self.scalar(exponent, at))
        return self._compound(term, at)

    def _compound(self, term: written.Term, at: Bindings) -> Meaning:
        match term:
            case written.Matrix(width, entries):
                found = [self.meaning(entry, at) for entry in entries]
                return blocks.of_rows([found[k : k + width] for k in range(0, len(found), width)])
            case written.Event(sign, parts):
                return operations.indicator(sign, [self.scalar(part, at) for part in parts])
            case written.Moment():
                return self._moment(term, at)
            case written.Bound():
                return self._bound(term, at)
            case written.Call("abs", (written.Symbol(name, ()),)) if self._is_set(name):
                return Operation("size", self._set(name, at))
            case written.Call("norm", (operand,)):
                return self._norm("norm_2", self.meaning(operand, at), at)
            case written.Call(name, arguments):
                return operations.called(name, [self.meaning(part, at) for part in arguments])
            case written.Opaque():
                return self._opaque(term, at)
            case written.Big():
                return self._binder(term, at)
            case written.Derivative() | written.Limit():
                return self._varied(term, at)
        raise UndecidedError("a set stands where a number is needed")

    def _opaque(self, term: written.Opaque, at: Bindings, random: bool = False) -> Expr:
        key = term.spelling, 0, len(term.letters)
        symbol = self._declare(key, sort=Sort(random=random), opaque=True)
        return Unknown(symbol, *(self.scalar(letter, at) for letter in term.letters))

    def _moment(self, term: written.Moment, at: Bindings) -> Meaning:
        def condition(part: written.Term) -> Expr:
            if not isinstance(part, written.Opaque):
                return self.scalar(part, at)
            varying = {*at.bound, *dict(at.varying)} - {n for n, v in at.varying if v.random}
            letters = (
                x for x in part.letters if written.free_names(x) <= varying or term.name[-1] == "|"
            )
            return self._opaque(written.Opaque(part.spelling, tuple(letters)), at, random=True)

        averaged = written.free_names(written.Tuple(term.operands)).difference(dict(at.varying))
        for name, letter in sorted(self.vocabulary.laws):
            if name in averaged and letter in dict(at.varying):
                raise UndecidedError(f"the law of {name} varies with {letter}")
        events = [self.scalar(part, at) for part in term.given if self._is_event(part)]
        given = [condition(part) for part in term.given if not self._is_event(part)]
        return operations.moment(
            term.name, [self.meaning(p, at) for p in term.operands], given, events
        )

    def _is_event(self, term: written.Term) -> bool:
        is_named = (
            isinstance(term, written.Symbol)
            and self.vocabulary.sort(shape_of(term)).kind == "event"
        )
        return is_named or isinstance(term, written.Event)

    def _norm(self, spelling: str, operand: Meaning, at: Bindings) -> Expr:
        """A norm that is not known, such as a plain one of a matrix, is at least 0."""
        kind = spelling.removeprefix("norm_")
        if (found := operations.norm(kind, operand)) is not None:
            self.notes |= {EUCLIDEAN: None} if kind == "2" else {}
            return found
        if isinstance(operand, tuple):
            raise UndecidedError("this norm of a matrix is not known")
        depends = _dependence(named(spelling), at)
        symbol = self._declare((spelling, 0, 1), tuple(map(named, depends)), Sort(), opaque=True)
        return Operation("abs", Unknown(symbol, operand, *depends.values()))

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
            symbol = Declaration(named(shape[0]), sort, *shape[1:], depends, opaque)
            self.declared[key] = (
                symbol.shaped(self.shape(shape)) if sort.kind == "scalar" else symbol
            )
        return self.declared[key]

    def _placeholder(self, name: str, is_limit: bool = False, random: bool | None = None) -> Expr:
        """A symbol that stands for a name while it varies."""
        if (key := (name, is_limit, random)) not in self.declared:
            sort = Sort(
                random=self.vocabulary.sort((name, 0, 0)).random if random is None else random
            )
            self.declared[key] = Declaration(named(name), sort, opaque=is_limit).shaped(
                self.shape(name)
            )
        return Unknown(self.declared[key])

    def _named(self, term: written.Symbol | written.Apply, at: Bindings) -> Meaning:
        shape, varying = shape_of(term), dict(at.varying)
        name = named(shape[0])
        if shape[1:] == (0, 0) and (found := at.bound.get(shape[0]) or varying.get(shape[0])):
            return found
        if (special := self._special(term, at)) is not None:
            return special
        law = (name.letter, *shape[1:]) == ("N", 0, 2) or (name.letter in _LAWS and shape[2])
        if law or (name.letter in _NO_NUMBERS and (shape[2] or name.letter.startswith("const"))):
            raise UndecidedError(f"{text(term)} is not one number")
        parts = [self.scalar(part, at) for part in written.children(term)]
        stems = list(_stems(name)) if shape[2] == 1 else [name]
        for primes, stem in enumerate(stems):
            if definition := self.vocabulary.definitions.get((str(stem), *shape[1:])):
                return self._defined(definition, primes, parts, at)
        if shape[2] == 1 and _undoes(name, parts[:-1], parts[-1]):
            return parts[-1].parts[-1]
        if stems[1:]:
            lower = self._named(_without_prime(term, str(stems[1])), at)
            assert isinstance(lower, Unknown)
            return self.derivatives.prime(lower)
        sizes = set[str]().union(*map(written.free_names, self.vocabulary.shapes.get(shape, ())))
        if moving := sorted(sizes.intersection([*varying, *at.bound])):
            raise UndecidedError(f"the shape of {text(term)} varies with {moving[0]}")
        depends = _dependence(name, at)
        if not (depends or shape[2]):
            depends = {
                k: v for k, v in varying.items() if (shape[0], k) in self.vocabulary.functions
            }
        symbol = self._declare(shape, tuple(map(named, depends)))
        return Unknown(symbol, *parts, *depends.values())

    def _special(self, term: written.Symbol | written.Apply, at: Bindings) -> Meaning | None:
        """An entry of a matrix, a norm with a subscript, or the density of a named law."""
        key, parts = shape_of(term), written.children(term)
        if key in self.vocabulary.definitions:
            return None
        if whole := whole_of(key, self.vocabulary.shapes):
            head = written.Symbol(whole[0], parts[: whole[1]])
            matrix = self.meaning(written.Apply(head, parts[key[1] :]) if key[2] else head, at)
            return blocks.entry(
                matrix, *(self.scalar(each, at) for each in parts[whole[1] : key[1]])
            )
        if not isinstance(term, written.Apply):
            return None
        if key[0].startswith("norm_"):
            return self._norm(key[0], self.meaning(parts[-1], at), at)
        if law := law_of(term):
            is_vector = self.scalar(term.arguments[0], at).shape != SCALAR
            if not is_vector or "joint" in law.entry:
                return self.meaning(law.density(term.arguments[0], is_vector), at)
        return None

    def _slope(self, term: Expr, variable: Expr) -> Expr:
        if variable.shape == SCALAR:
            found = self.derivatives.of(term, variable)
            return Operation(
                "slope", term * 0 if found == ZERO and term.shape != SCALAR else found, term
            )
        self.notes["a gradient has the shape of its variable"] = None
        return Operation("slope", gradient(self.derivatives, term, variable), term)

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
            for place in values:
                _refuse_indefinite(term, place)
            _refuse_capture(term, values)
            if primes:
                own, held = written.Symbol([*places][-1]), term.symbols - {v.head for v in values}
                self.variations.append(Variation(own, held, is_limit=False))
            for _ in range(primes):
                term = self._slope(term, [*values][-1])
            return reduce(provided, self._domain(definition, parts), substitute(term, values))

        return blocks.each(instance, body)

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
        ends = (None if end == written.INFINITY else end for end in written_span[:2])
        lower, upper = (None if end is None else self.scalar(end, at) for end in ends)
        return Range(lower, upper, self._set(written_span[2], at) if written_span[2] else None)

    def variable(self, letter: str, span: Range, at: Bindings) -> tuple[Variable, Bindings]:
        """A new variable for a letter, and the bindings within its scope."""
        self.letters.setdefault(span._replace(excluding=()), letter)
        taken = frozenset[Variable]().union(*(value.variables for value in at.bound.values()))
        variable = fresh(span, taken)
        return variable, at._replace(bound={**at.bound, letter: variable})

    def _binder(self, big: written.Big, at: Bindings) -> Meaning:
        skipped = tuple(self.scalar(each, at) for each in big.excluding)
        span = self.span(span_of(big), at)._replace(excluding=skipped)
        variable, inner = self.variable(big.index, span, at)
        self.notes |= {} if span.is_finite else {FINITE: None}
        return blocks.each(partial(Binder, big.operator, variable), self.meaning(big.body, inner))

    def _bound(self, term: written.Bound, at: Bindings) -> Meaning:
        letter, over = term.variable, term.over
        x = self._placeholder(letter, random=term.operator == "draw")
        outer = {name: value for name, value in at.bound.items() if name != letter}
        body = self.meaning(
            term.body, Bindings(outer, tuple((dict(at.varying) | {letter: x}).items()))
        )
        if term.operator == "draw":
            return body
        ends = (
            [self.scalar(end, at) for end in over.items] if isinstance(over, written.Tuple) else []
        )
        span = None if ends else self._region(term, at)
        self.notes |= {} if term.operator == "at" else {FINITE: None}

        def bound(inner: Expr) -> Expr:
            held = inner.symbols - {x.head}
            if held == inner.symbols and any(_may_vary(s, written.Symbol(letter)) for s in held):
                raise UndecidedError(f"{text(term.body)} is not given as a function of {letter}")
            self.variations.append(Variation(written.Symbol(letter), held, is_limit=False))
            found = operations.bound(term.operator, inner, x, ends, span)
            if isinstance(found, Binder):
                self.letters.setdefault(found.variable.range, letter)
            return found

        return blocks.each(bound, body)

    def _region(self, term: written.Bound, at: Bindings) -> Range:
        """With none stated, an integral has a region of its own, as has an index or a letter of
        which a hypothesis speaks. Any other letter takes all its values."""
        over, letter, shape = term.over, term.variable, self.shape(term.variable)
        whole = term.operator != "int" and self.vocabulary.sort((letter, 0, 0)).numbers != "real"
        counts = whole or letter in written.free_indices(term.body)
        assert over is None or isinstance(over, written.Space)
        if over and over.kind == "interval" and not counts:
            ends = [self.scalar(end, at) for end in over.dimensions]
            lower, upper = (None if infinite(end) else end for end in ends)
            return Range(lower, upper, interval=(over.name[0] == "[", over.name[1] == "]"))
        if over and over.kind == "set" and not over.dimensions:
            return Range(within=self._set(over.name, at), shape=shape)
        if (
            not (counts or term.operator == "int")
            and (over or letter not in self.vocabulary.spoken)
            and (not over or over.kind == "reals")
        ):
            self.notes |= {} if over else {f"{letter} takes all real values": None}
            return Range(shape=shape)
        self.notes |= {UNLIMITED: None} if term.operator == "int" and not over else {}
        letters = [self.scalar(each, at) for each in (over.dimensions if over else ())]
        key = (text(over) if over else f"domain of {letter}", 0, len(letters))
        sort = Sort("region", "integer" if counts else "real")
        return Range(
            within=Unknown(self._declare(key, sort=sort, opaque=bool(over)), *letters), shape=shape
        )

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
            _refuse_indefinite(body, variable)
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
            slope = self._slope(body, variable)
            return (
                slope if symbol.indices else substitute(slope, {variable: self.scalar(symbol, at)})
            )

        return blocks.each(varied, self.meaning(term.body, inner))


def provided(value: Expr, needed: Comparison) -> Expr:
    """A term that has its value only where an inequality holds."""
    gap = needed.gap if 1 in needed.signs else needed.right - needed.left
    return Operation("where>=" if 0 in needed.signs else "where>", value, gap)


def _stems(name: Name) -> Iterator[Name]:
    """A function, the one whose derivative or gradient it is, and so on."""
    yield name
    if name.primes:
        yield from _stems(name._replace(primes=name.primes - 1))
    elif name.marks[:1] == ("nabla",):
        yield from _stems(name._replace(marks=name.marks[1:]))


def _refuse_capture(body: Expr, values: Mapping[Expr, Expr]) -> None:
    """The y of F(y) = P(X <= y) may be fixed under the mean, so F(X) is not P(X <= X)."""
    own = {place.head for place in values}
    for place, value in values.items():
        itself = isinstance(value, Unknown) and value.head.name == place.head.name
        for part in walk(body) if value.random and not itself else ():
            averaged = part.head in OVER_OUTCOMES and place.head in part.symbols
            if averaged and any(each.sort.random for each in part.symbols - own):
                raise UndecidedError(f"{place.head.name} may be fixed under a mean; write it out")


def _undoes(name: Name, indices: list[Expr], argument: Expr) -> bool:
    """Whether a function is applied to its own inverse."""
    inverse = name._replace(labels=(*name.labels, written.INVERSE))
    own = isinstance(argument, Unknown) and argument.head.key == (str(inverse), len(indices), 1, 0)
    return own and list(argument.parts[:-1]) == indices


def _refuse_indefinite(body: Expr, x: Expr) -> None:
    """An integral in x with no limits may be a function of x, unless it normalises one."""
    regions = {each for each in body.symbols if str(each.name) == f"domain of {x.head.name}"}

    def shows(term: Expr) -> bool:
        if x.head in body.symbols and term.head in ("div", "log"):
            return term.head == "div" and shows(term.parts[0])
        return any(map(shows, term.parts)) if term.parts else regions <= term.symbols

    if regions and shows(body):
        raise UndecidedError(f"an integral in {x.head.name} may be indefinite; give its limits")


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


def _dependence(name: Name, at: Bindings) -> dict[str, Expr]:
    reached = {**dict(at.varying), **at.bound}
    return {letter: value for letter, value in reached.items() if _depends(name, letter, value)}


def _depends(name: Name, letter: str, value: Expr) -> bool:
    """Whether a name may vary with a letter: R_T with T, and an estimate in a limit."""
    formula = name.marks and is_word(name.letter)  # Under an accent.
    runs = re.findall("[A-Za-z]+", " ".join((*name.labels, *[name.letter] * bool(formula))))
    labels = {*runs, *(each for run in runs if formula or _are_letters(run) for each in run)}
    in_limit = isinstance(value, Unknown) and value.head.opaque
    primed = letter.replace("'", LABEL_PRIME) in name.labels
    return primed or letter in labels or (in_limit and bool(name.accents))


def _are_letters(run: str) -> bool:
    """Whether a label is single letters, as `ij` and `ist` are, and no word such as `opt`."""
    spoken = run[0] not in "ijk" and run.islower() and any(vowel in run for vowel in "aeiou")
    return is_word(run) and (len(run) == 2 or (len(run) < 5 and not spoken))
