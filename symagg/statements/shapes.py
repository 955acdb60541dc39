"""Which names are vectors or matrices, and of what dimensions. This alone guesses that.

A name is *wide* if it is declared so, bold or transposed, or if it must be for the shapes to fit.
In doubt it is wide, since what holds of matrices holds of numbers. A small one is a column.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

from symagg.errors import UndecidedError
from symagg.kernel.names import named
from symagg.statements.occurrences import Shape, parts_of, shape_of
from symagg.statements.widths import SQUARE, Widths, heads_in, is_capital, is_head
from symagg.terms import (
    ONE,
    ZERO,
    Add,
    Apply,
    Big,
    Bound,
    Call,
    Derivative,
    Div,
    Event,
    Limit,
    Matrix,
    Moment,
    Mul,
    Neg,
    Number,
    Pow,
    Relation,
    Space,
    Symbol,
    Term,
    Tuple,
    as_term,
    children,
    rebuild,
)
from symagg.terms.printing import text

MAX_ROUNDS = 60


class Size:
    """A dimension that is being inferred. It may come to have a `value`, or `parts`, one for each
    row or column of a matrix of blocks."""

    def __init__(self, value: Term | None = None, parts: Sequence[Size] = ()) -> None:
        self.same: Size | None = None
        self.value, self.parts = value, parts

    @property
    def root(self) -> Size:
        return self if self.same is None else self.same.root

    @property
    def is_unit(self) -> bool:
        return self.root.value == ONE


Pair = tuple[Size, Size]


class Shapes(NamedTuple):
    """The `rows` and columns of each wide name. The `made` dimensions were left unsaid."""

    of: Mapping[Shape, tuple[Term, Term]] = {}
    made: Mapping[str, Shape] = {}
    guessed: frozenset[Shape] = frozenset()
    loose: tuple[Term, ...] = ()  # The widths of capitals that may as well be vectors.
    doubt: str = ""  # Why the names may be numbers after all.


class DeclaredMisfitError(UndecidedError):
    """A claim whose declared shapes do not fit, and which so has no value."""


class _WiderError(Exception):
    """A name has been found to be wide, so the inference must start again."""


def with_shapes(
    relations: Sequence[Relation], hints: Collection[Shape]
) -> tuple[list[Relation], Shapes]:
    """The relations with the size of each I, 0 and 1 written out. The claim comes first."""
    widths = Widths(relations, hints)
    for _ in range(MAX_ROUNDS if widths.wide or widths.has_arrays else 0):
        try:
            return _Inference(widths).run(relations)
        except _WiderError:
            continue
    return list(relations), Shapes()


def wide_names(relations: Sequence[Relation], hints: Collection[Shape]) -> Collection[Shape]:
    """What is wide in some relations, if their shapes fit."""
    try:
        return with_shapes(relations, hints)[1].of
    except UndecidedError:
        return ()


class _Inference:
    def __init__(self, widths: Widths) -> None:
        self.widths, self.unit = widths, Size(ONE)
        self.names: dict[Shape, Pair] = {}
        self.slots: dict[tuple[str, int], Term] = {}
        self.constants: list[Pair] = []  # Of each I, 0 and 1, in the order of reading.
        self.stated: dict[Term, Size] = {}
        self.normed: list[Pair] = []
        self.inner: list[Size] = []  # The columns that meet the rows of another name.
        self.place: Term | Relation = ZERO
        self.is_claim = False

    @property
    def number(self) -> Pair:
        return self.unit, self.unit

    def run(self, relations: Sequence[Relation]) -> tuple[list[Relation], Shapes]:
        for key, space in self.widths.declared.items():
            sizes = [self.size(each) for each in space.dimensions]
            self.names[key] = (sizes[0], sizes[1] if sizes[1:] else self.unit)
        own: list[list[Pair]] = []
        for relation in relations[::-1]:
            self.constants, self.place, self.is_claim = [], relation, relation is relations[0]
            self.relation(relation)
            own.insert(0, self.constants)
        rows = {pair[0].root for pair in self.names.values()}
        for _, columns in self.normed:  # What has a plain norm is a vector, if it can be.
            if columns.root not in rows and not columns.root.value:
                self.join(columns, self.unit)
        for key in self.widths.strong & self.names.keys():
            if self.is_number(self.names[key]) and key not in self.widths.declared:
                raise UndecidedError(f"the shape of {key[0]} does not fit the ways it is used")
        made: dict[str, Shape] = {}
        for key, pair in self.names.items():
            for size, word in zip(pair, ("rows", "columns"), strict=True):
                if size.root.value is None:
                    made[
                        name := f"{word} of {key[0]}"
                        + "'" * sum(k[0] == key[0] and k != key for k in made.values())
                    ] = key
                    size.root.value = Symbol(name)
        explicit = [
            self.explicit(r, iter(pairs), made) for r, pairs in zip(relations, own, strict=True)
        ]
        wide = {
            k: self.sizes(pair, made) for k, pair in self.names.items() if not self.is_number(pair)
        }
        used = {size.root for size in self.inner} | rows
        loose = (pair[1].root for k, pair in self.names.items() if k not in self.widths.declared)
        free = tuple(s.value for s in loose if s not in used and s.value and text(s.value) in made)
        guessed = frozenset(wide.keys() - self.widths.declared.keys())
        sized = (key for key, space in self.widths.declared.items() if space.dimensions != (ONE,))
        lone = (key[0] for key in sorted(sized) if self.is_number(self.names[key]))
        doubt = next((f"{name} has only one entry" for name in lone), self.widths.doubt)
        units = {Symbol("I"), Symbol("I", (ONE,))}
        if ("I", 0, 0) not in wide and any(units & {*parts_of(r, Symbol)} for r in explicit):
            doubt = "I may be the number 1"
        letters = {key: named(key[0]).letter for key in sorted(wide)}
        for key, letter in letters.items():
            usual = {"I": "the identity", "e": "a unit vector" * key[1]}.get(letter)
            said = (r for r in relations[1:] if not isinstance(r.right, Space))
            if usual and not any(key in map(shape_of, heads_in(r)) for r in said):
                doubt = f"{text(Symbol(key[0]))} may be {usual}"
        return explicit, Shapes(wide, made, guessed, free, doubt)

    def sizes(self, pair: Pair, made: dict[str, Shape]) -> tuple[Term, Term]:
        for size in pair:
            if size.root.value is None:
                made[name := f"size {len(made) + 1}"] = ("", 0, 0)
                size.root.value = Symbol(name)
        return pair[0].root.value or ONE, pair[1].root.value or ONE

    def explicit(self, relation: Relation, pairs: Iterator[Pair], made: dict) -> Relation:
        def change(term: Term) -> Term:
            if not self.widths.is_constant(term):
                return term if isinstance(term, Space) else self.of_entry(rebuild(term, change))
            rows, columns = self.sizes(next(pairs), made)
            letter = named(shape_of(term)[0]).letter  # type: ignore[arg-type]
            if letter == "I":
                return ONE if rows == ONE else Call("identity", (rows,))
            factors = [Call("ones", (rows,))] * (rows != ONE)
            factors += [Call("transpose", (Call("ones", (columns,)),))] * (columns != ONE)
            return Mul((as_term(int(letter)), *factors))

        return relation.map(change)

    def of_entry(self, term: Term) -> Term:
        """The superscript of an entry such as A_ij may be that of its matrix."""
        inverted = isinstance(term, Pow) and term.exponent == -ONE
        turned = isinstance(term, Call) and term.name == "transpose"
        entry = children(term)[0] if inverted or turned else None
        if not isinstance(entry, Symbol) or shape_of(entry) in self.names:
            return term
        whole = self.names.get((entry.name, len(entry.indices) - 2, 0), self.number)
        if any(size.is_unit for size in whole):
            return term
        *rest, i, j = entry.indices
        if inverted or not (isinstance(i, Symbol) and isinstance(j, Symbol)):
            raise UndecidedError(f"{text(term)} may be an entry or a block; add brackets")
        return Symbol(entry.name, (*rest, j, i))

    def size(self, value: Term) -> Size:
        value = self.widths.equal.get(value, value)
        return self.unit if value == ONE else self.stated.setdefault(value, Size(value))

    def is_number(self, pair: Pair) -> bool:
        return pair[0].is_unit and pair[1].is_unit

    def join(self, a: Size, b: Size) -> None:
        a, b = a.root, b.root
        if a is b:
            return
        if a.value and b.value and a.value != b.value:
            sizes = f"{text(a.value)} against {text(b.value)}"
            heads = set(map(shape_of, heads_in(self.place)))
            sure = heads & self.widths.wide <= self.widths.declared.keys() and self.widths.is_exact
            sure &= not parts_of(self.place, Derivative)  # Texts lay those out in two ways.
            declared = {named(name).letter for name, *_ in self.widths.declared}
            sure &= not any(key[2] and named(key[0]).letter in declared for key in heads)
            ranks = {key: len(space.dimensions) for key, space in self.widths.declared.items()}
            sure &= not any(0 < k[1] < ranks.get((k[0], 0, 0), 0) for k in heads)  # A row, as X_i.
            raised = (power.exponent for power in parts_of(self.place, Pow))
            sure &= not {Symbol(big.index) for big in parts_of(self.place, Big)}.intersection(
                raised
            )
            sure &= not any("nabla" in named(name).marks for name, *_ in heads)
            error = (
                DeclaredMisfitError
                if sure and self.is_claim and heads & self.widths.wide
                else UndecidedError
            )
            raise error(f"the shapes in {text(self.place)[:80]} do not fit: {sizes}")
        a.same, b.value = b, a.value or b.value
        if len(a.parts) == len(b.parts):
            for pair in zip(a.parts, b.parts, strict=True):
                self.join(*pair)
        b.parts = a.parts or b.parts

    def widen(self, term: Term) -> None:
        if self.widths.widen(term):
            raise _WiderError

    def alike(self, terms: Sequence[Term]) -> Pair:
        """The shape of terms that are added or compared. A plain 0 has any."""
        shaped = [(term, self.of(term)) for term in terms]
        shaped = [each for each in shaped if not _is_naught(each[0])]
        whole = next((pair for _, pair in shaped if not self.is_number(pair)), self.number)
        for term, pair in shaped:
            if self.is_number(pair) and whole != self.number:
                self.widen(term)
        for _, pair in shaped:
            for sizes in zip(pair, whole, strict=True):
                self.join(*sizes)
        return whole

    def scalar(self, *terms: Term) -> Pair:
        for size in chain.from_iterable(map(self.of, terms)):
            self.join(size, self.unit)
        return self.number

    def wide(self, term: Term, square: bool = False) -> Pair:
        """The shape of an operand that is meant to be wide."""
        if self.is_number(pair := self.of(term)):
            self.widen(term)
        if square:
            self.join(*pair)
        return pair

    def relation(self, relation: Relation) -> None:
        left, right = children(relation)
        if isinstance(right, Space):
            pair = self.wide(left, True) if right.kind in SQUARE else self.of(left)
            if right.kind == "law" and right.dimensions:
                self.law(left, pair, right.dimensions)
        elif relation.sign == "=" or (is_head(left) and isinstance(right, Number)):
            self.alike([left] if relation.sign != "=" else [left, right])
        else:
            self.scalar(left, right)

    def law(self, value: Term, pair: Pair, parameters: Sequence[Term]) -> None:
        """The mean and the covariance of a normal vector."""
        if self.is_number(pair) and any(map(is_capital, heads_in(parameters[-1]))):
            self.widen(value) if not self.is_number(self.of(parameters[-1])) else None
        if len(parameters) == 2 and not self.is_number(pair):
            if parameters[0] != ZERO:
                for sizes in zip(pair, self.wide(parameters[0]), strict=True):
                    self.join(*sizes)
            self.join(pair[0], self.wide(parameters[1], True)[0])
        else:
            for each in parameters:
                self.of(each)

    def of(self, term: Term) -> Pair:
        match term:
            case Symbol() | Apply():
                return self.head(term)
            case Add(terms):
                return self.alike(terms)
            case Mul(factors):
                return self.product(factors)
            case Neg(inner) | Limit(inner) | Big("sum", _, inner) | Call("where>", (inner, _)):
                pair = self.of(inner)
                for other in children(term)[1:]:
                    self.of(other)
                return pair
            case Div(first, second) | Pow(first, second):
                pair = self.of(first)
                if isinstance(term, Pow):
                    self.join(*pair)
                self.scalar(second)
                return pair
        return self.compound(term)

    def compound(self, term: Term) -> Pair:
        match term:
            case Call(name, arguments):
                return self.call(name, arguments)
            case Moment():
                return self.moment(term)
            case Derivative(body, variable):
                return self.derivative(body, variable)
            case Bound():
                return self.bound(term)
            case Matrix() | Tuple():
                return self.layout(term)
            case Event("=" | "!=", parts):
                self.alike(parts)
            case Big() | Event():
                self.scalar(*children(term))
            case _:
                for part in children(term):
                    self.of(part)
        return self.number

    def head(self, term: Symbol | Apply) -> Pair:
        key = shape_of(term)
        name = named(key[0])
        if self.widths.is_constant(term):
            pair = Size(), self.unit if name.letter == "1" else Size()
            sizes = [*children(term), *map(Symbol, name.labels)]
            sizes = sizes or list(self.widths.declared.get(key, Space("reals")).dimensions)
            self.join(*pair) if name.letter == "I" else None
            if len(sizes) == 1 and name.letter != "0":
                self.join(pair[0], self.size(sizes[0]))
            self.constants.append(pair)
            return pair
        arguments = term.arguments if isinstance(term, Apply) else ()
        if name.letter == "N" and len(arguments) == 3:
            self.law(arguments[0], self.of(arguments[0]), arguments[1:])
            return self.number
        shapes = list(map(self.wide if name.letter == "norm" else self.of, arguments))
        for position, argument in enumerate(arguments if self.widths.is_uniform(key) else ()):
            slot = name.letter + "".join(m for m in name.marks if m != "nabla"), position
            other = self.slots.setdefault(slot, argument)
            if other != argument and not any(
                map(self.widths.is_constant, heads_in(other + argument))
            ):
                self.alike([other, argument])
        if (order := name.marks.count("nabla")) and len(arguments) == 1:
            rows, columns = shapes[0] if not self.is_number(shapes[0]) else self.wide(arguments[0])
            return (rows, columns) if order == 1 else (rows, rows)
        if key in self.widths.wide and key not in self.names:
            self.names[key] = Size(), Size() if is_capital(term) or order > 1 else self.unit
        return self.names.get(key, self.number)

    def product(self, factors: Sequence[Term]) -> Pair:
        """A row after a matrix that it cannot follow starts a product of its own, as in A x'y."""
        chains: list[Pair] = []
        pairs = list(map(self.of, factors))
        wide = [not self.is_number(pair) for pair in pairs]
        for position, (factor, pair) in enumerate(zip(factors, pairs, strict=True)):
            is_open = bool(chains) and not chains[-1][1].is_unit
            if not wide[position]:
                needed = is_open and chains[-1][0].is_unit and not any(wide[position:])
                capitals = sum(map(self.widths.may_be_matrix, factors))
                leads = self.widths.may_be_matrix(factor) and (any(wide[position:]) or capitals > 1)
                row = pairs[position + 1 :] and position + 2 == len(pairs) and pairs[-1][0].is_unit
                outer = row and wide[-1] and isinstance(factor, Symbol)  # The u of u v^T.
                if needed or leads or ((is_open or outer) and self.widths.may_follow(factor)):
                    self.widen(factor)
            elif not chains or (is_open and pair[0].is_unit):
                chains.append(pair)
            else:
                self.meet(chains, pair)
            if chains and self.is_number(chains[-1]):
                chains.pop()
        while chains[1:]:
            self.meet(chains, chains.pop())
        return chains[0] if chains else self.number

    def meet(self, chains: list[Pair], pair: Pair) -> None:
        if chains[-1][1].is_unit and pair[1].is_unit and pair[0].root.value not in (None, ONE):
            raise UndecidedError("two vectors are multiplied; write a transpose for their product")
        self.join(chains[-1][1], pair[0])
        self.inner += [pair[0]] * (pair[1].root is not chains[-1][0].root)
        chains[-1] = chains[-1][0], pair[1]

    def call(self, name: str, arguments: Sequence[Term]) -> Pair:
        if name in ("transpose", "diag"):
            rows, columns = self.wide(arguments[0])
            self.join(columns, self.unit) if name == "diag" else None
            return (columns, rows) if name == "transpose" else (rows, rows)
        if name in ("identity", "ones"):
            size = self.size(arguments[0])
            return size, size if name == "identity" else self.unit
        if name in ("trace", "det", "inverse"):
            pair = self.wide(arguments[0], True)
            return pair if name == "inverse" else self.number
        if name in ("norm", "inner", "entry"):
            pairs = list(map(self.wide, arguments[: 1 + (name == "inner")]))
            for sizes in zip(pairs[0], pairs[-1], strict=True):
                self.join(*sizes)
            plain = name == "norm" and not self.widths.may_have_operator_norm(arguments[0])
            self.normed += pairs[:1] * (plain or name == "inner")
        elif name == "abs":
            if self.is_number(pair := self.of(arguments[0])) and self.widths.may_be_matrix(
                arguments[0]
            ):
                self.widen(arguments[0])
            self.join(*pair)
        else:
            self.scalar(*arguments)
        return self.number

    def moment(self, term: Moment) -> Pair:
        pairs = list(map(self.of, term.arguments))
        if term.name[0] == "E":
            return pairs[0]
        if term.name == "dependence":
            return self.number
        first, last = pairs[0], pairs[len(term.operands) - 1]
        for _, columns in (first, last):
            self.join(columns, self.unit)
        return first[0], last[0]

    def derivative(self, body: Term, variable: Symbol) -> Pair:
        """In a vector, only that of a number or of a gradient has one layout in all texts."""
        inner, own = self.of(body), self.of(variable)
        if self.is_number(own) or self.is_number(inner):
            return own if self.is_number(inner) else inner
        if isinstance(body, Derivative) or "nabla" in "".join(
            h.name for h in parts_of(body, Symbol)
        ):
            return inner[0], own[0]
        self.join(inner[0], self.unit)
        self.join(inner[1], self.unit)
        return own

    def bound(self, term: Bound) -> Pair:
        variable, over = Symbol(term.variable), term.over
        if isinstance(over, Space) and over.kind == "reals" and over.dimensions:
            self.join(self.wide(variable)[0], self.size(over.dimensions[0]))
        pair = self.of(term.body)
        if isinstance(over, Tuple) and term.operator == "at":
            self.alike([variable, *over.items])
        elif isinstance(over, Tuple) or (isinstance(over, Space) and over.kind == "interval"):
            self.scalar(variable, *children(over))
        if term.operator in ("int", "at", "draw"):
            return pair
        self.join(pair[0], self.unit)
        self.join(pair[1], self.unit)
        return self.of(variable) if term.operator.startswith("arg") else self.number

    def layout(self, term: Matrix | Tuple) -> Pair:
        entries, width = children(term), term.width if isinstance(term, Matrix) else 1
        rows, columns = ([Size() for _ in range(k)] for k in (len(entries) // width, width))
        for position, entry in enumerate(entries):
            if entry != ZERO:
                pair = self.of(entry)
                if self.is_number(pair) and self.widths.may_be_matrix(entry) and self.widths.wide:
                    self.widen(entry)
                self.join(rows[position // width], pair[0])
                self.join(columns[position % width], pair[1])

        def whole(parts: list[Size]) -> Size:
            plain = all(part.is_unit or not self.widths.wide for part in parts)
            return (
                self.size(as_term(len(parts)))
                if plain
                else parts[0]
                if not parts[1:]
                else Size(parts=parts)
            )

        return whole(rows), whole(columns)


def _is_naught(term: Term) -> bool:
    """Whether a term is a plain 0, or a product with one."""
    return term == ZERO or (isinstance(term, Mul | Neg) and any(map(_is_naught, children(term))))
