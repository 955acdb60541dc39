"""Where names occur in a formula as written: under which sums, and at which indices."""

from collections.abc import Collection, Iterator, Sequence
from types import UnionType
from typing import NamedTuple

from symagg.kernel.names import named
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


def labelled_by(random: Collection[str], relations: Sequence[Relation]) -> set[str]:
    """What is as random as its label: h_S, and mu_Z beside mu_1. A lone mu_X is the mean of X."""
    symbols = [each for r in relations for each in map(head_of, parts_of(r, Term)) if each]
    families = {each.name for each in symbols if each.indices}
    found = set()
    for name in (named(each.name) for each in symbols):
        fitted = name.letter in ("f", "h", "w", "theta") and {"S", "D"} & {*name.labels}
        if fitted or (name.letter in families and any(each in random for each in name.labels)):
            found.add(str(name))
    return found


def over_the_family(relation: Relation) -> Big | None:
    """A hypothesis for i = 1, ..., n shows the range of its families. One up to k may not."""
    big = counted(relation)
    end = big.upper.name if big and isinstance(big.upper, Symbol) else ""
    return big if end.isupper() or end in set("dmnp") else None


def counted(relation: Relation) -> Big | None:
    """A sum with the range of a hypothesis for i = 1, ..., k."""
    if not isinstance(relation, Quantified) or relation.some or relation.names[1:]:
        return None
    letter, stated = Symbol(relation.names[0]), relation.restrictions
    ends = [r.right for r in stated if (r.left, r.sign) == (letter, "<=")]
    first = Relation(letter, ">=", ONE) in stated or Relation(ONE, "<=", letter) in stated
    others = (r for r in stated if r.right != Space("integers"))
    if not (first and len(list(others)) == 2 and ends):
        return None
    return Big("sum", letter.name, Tuple(children(relation)), ONE, ends[0])


@remembered
def sizes_in(relation: Relation) -> frozenset[str]:
    """The names that bounds count with: n in n - 1 and in n_j, but not x in floor(x)."""

    def counts(end: Term | None) -> set[str]:
        if isinstance(end, Symbol):
            return {end.name}
        return (
            set().union(*map(counts, children(end))) if isinstance(end, Add | Neg | Mul) else set()
        )

    found: set[str] = set()
    for part, bound in scoped(relation):
        if isinstance(part, Big):
            found |= (counts(part.lower) | counts(part.upper)).difference(bound)
    return frozenset(found)
