"""Where names occur in a formula as written: under which sums, and at which indices."""

from collections.abc import Iterator
from types import UnionType
from typing import NamedTuple

from symagg.terms import (
    ONE,
    Add,
    Apply,
    Big,
    Mul,
    Neg,
    Number,
    Quantified,
    Relation,
    Space,
    Symbol,
    Term,
    Tuple,
    children,
    free_variables,
    remembered,
)

Place = tuple[str, int]  # A family or function, and a position among its indices and arguments.
Binders = dict[str, Big]
Shape = tuple[str, int, int]  # A name, with its numbers of indices and of arguments.
LAST = frozenset("nKMNT")  # As an index, each usually names the last member and not just any.
_SIZES = {(letter, 0) for letter in LAST | {*"dmpL"}}


class Use(NamedTuple):
    """One index or argument, which is `letter` + `offset` if it has that form."""

    place: Place
    entry: Term
    around: Binders
    letter: str | None
    offset: int | None
    subscript: bool


@remembered
def scoped(term: Term | Relation) -> tuple[tuple[Term, Binders], ...]:
    """Every distinct term within `term`, with the sums around it by their indices."""
    found: list[tuple[Term, Binders]] = []
    seen: set[Term] = set()

    def visit(part: Term | Relation, bound: Binders) -> None:
        if not bound and isinstance(part, Term):
            if part in seen:
                return
            seen.add(part)
        for position, child in enumerate(children(part)):
            visit(
                child,
                {**bound, part.index: part} if isinstance(part, Big) and not position else bound,
            )
        if isinstance(part, Term):
            found.append((part, bound))

    visit(term, {})
    return tuple(found)


def parts_of(term: Term | Relation, kind: type | UnionType) -> list:
    return [part for part, _ in scoped(term) if isinstance(part, kind)]


def shape_of(term: Symbol | Apply) -> Shape:
    if isinstance(term, Symbol):
        return term.name, len(term.indices), 0
    return term.function.name, len(term.function.indices), len(term.arguments)


def head_of(term: Term) -> Symbol | None:
    return term.function if isinstance(term, Apply) else term if isinstance(term, Symbol) else None


@remembered
def uses(term: Term | Relation) -> tuple[Use, ...]:
    def found() -> Iterator[Use]:
        for part, bound in scoped(term):
            if head := head_of(part):
                for position, entry in enumerate(children(part)):
                    subscript = position < len(head.indices)
                    yield Use((head.name, position), entry, bound, *shifted(entry), subscript)

    return tuple(found())


def shifted(term: Term) -> tuple[str | None, int | None]:
    """The letter and the offset of `j + 1`. A number has no letter, and any other term neither."""
    match term:
        case Symbol(name, ()):
            return name, 0
        case Number(value) if value.denominator == 1:
            return None, int(value)
        case Neg(Number(value)) if value.denominator == 1:
            return None, -int(value)
        case Add((first, second)):
            (letter, a), (other, b) = shifted(first), shifted(second)
            if a is not None and b is not None and not (letter and other):
                return letter or other, a + b
    return None, None


def free_uses(term: Term | Relation, letter: str) -> list[Use]:
    """The indices and arguments that hold a letter, where no sum binds it."""
    return [u for u in uses(term) if letter in free_variables(u.entry) and letter not in u.around]


def over_the_family(relation: Relation) -> Big | None:
    """A hypothesis for i = 1, ..., n shows the range of its families, as this sum would."""
    if not isinstance(relation, Quantified) or relation.some or relation.names[1:]:
        return None
    letter, stated = Symbol(relation.names[0]), relation.restrictions
    ends = [r.right for r in stated if (r.left, r.sign) == (letter, "<=")]
    first = Relation(letter, ">=", ONE) in stated or Relation(ONE, "<=", letter) in stated
    others = (r for r in stated if r.right != Space("integers"))
    if not (first and len(list(others)) == 2 and ends and shifted(ends[0]) in _SIZES):
        return None
    return Big("sum", letter.name, Tuple(children(relation)), ONE, ends[0])


@remembered
def sizes_in(relation: Relation) -> frozenset[str]:
    """The names that bounds count with: n in n - 1 and in n_j, but not x in floor(x)."""

    def counted(end: Term | None) -> set[str]:
        if isinstance(end, Symbol):
            return {end.name}
        return (
            set().union(*map(counted, children(end))) if isinstance(end, Add | Neg | Mul) else set()
        )

    found: set[str] = set()
    for part, bound in scoped(relation):
        if isinstance(part, Big):
            found |= (counted(part.lower) | counted(part.upper)).difference(bound)
    return frozenset(found)
