"""What marking must know of formulas with matrices, events, integrals or series."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise

from symagg.errors import SymaggError
from symagg.kernel.names import named
from symagg.kernel.operators import OPERATORS
from symagg.prover import Context, decide, simplified
from symagg.statements.shapes import with_shapes
from symagg.terms import (
    INFINITY,
    ONE,
    Apply,
    Big,
    Bound,
    Call,
    Event,
    Matrix,
    Moment,
    Relation,
    Space,
    Symbol,
    Term,
    free_names,
    signs_of,
    walk,
)

_OF_MATRICES = {name for name, each in OPERATORS.items() if each.matrices}
_OF_MATRICES |= {"inner", "entry", "identity", "ones"}


def _is_beyond(part: Term) -> bool:
    match part:
        case Big():
            return part.upper == INFINITY
        case Call():
            return part.name in _OF_MATRICES
        case Symbol():
            return named(part.name).font == "bold"
        case Apply():
            return named(signs_of(part)[0]).letter == "P"
        case Space():
            return bool(part.dimensions) and part.kind != "interval"
    return isinstance(part, Matrix | Bound | Event | Moment)


def is_elementary(*formulas: Term | Relation) -> bool:
    """Whether formulas are about numbers alone, so that any numbers may be put in them."""
    return not any(_is_beyond(part) for formula in formulas for part in walk(formula))


def worked_out(term: Term, hypotheses: Sequence[Relation] = ()) -> Term:
    """An integral, a series or a determinant in closed form, where one is proved."""
    if is_elementary(term):
        return term
    context = Context(tuple(hypotheses))
    found = simplified(term, context)
    if (
        found is None
        or not is_elementary(found)
        or free_names(found) & shapes(term, hypotheses).keys()
    ):
        return term
    return found if decide(Relation(term, "=", found), context).status == "proved" else term


def shapes(term: Term, hypotheses: Sequence[Relation]) -> dict[str, tuple[Term, Term]]:
    """The vectors and matrices of a formula, with the most general shapes that it allows."""
    if is_elementary(term, *hypotheses):
        return {}
    with suppress(SymaggError):
        found = with_shapes([Relation(term, "=", term), *hypotheses], ())[1].of
        return {name: shape for (name, *parts), shape in found.items() if not any(parts)}
    return {}


def generic_shapes(key: Term, hypotheses: Sequence[Relation]) -> Iterator[tuple[Relation, ...]]:
    """Declarations of the key's shapes, with their dimensions rising, and then falling.

    X^-1 y equals (X'X)^-1 X'y wherever it has a value, which is only for a square X. So an answer
    must be proved under one of these as well.
    """
    found = shapes(key, hypotheses)
    declared = {each.left for each in hypotheses if isinstance(each.right, Space)}
    stated = tuple(
        Relation(Symbol(name), "in", Space("reals", shape[: 1 if shape[1] == ONE else 2]))
        for name, shape in found.items()
        if Symbol(name) not in declared
    )
    compared = frozenset[str]().union(*(free_names(h) for h in hypotheses if h.sign != "in"))
    sizes = dict.fromkeys(size for shape in found.values() for size in shape)
    free = [size for size in sizes if isinstance(size, Symbol) and size.name not in compared]
    for sign in ("<", ">")[: 1 + (len(free) > 1)]:
        yield (*stated, *(Relation(a, sign, b) for a, b in pairwise(free)))  # type: ignore[arg-type]


def matrix_entries(term: Term) -> list[Term]:
    """The entries, row after row, of a formula in matrices that are all written out."""
    parts = list(walk(term))
    blocks = any(map(str.istitle, free_names(term)))
    if blocks or not any(isinstance(part, Matrix) for part in parts):
        return []
    from symagg.terms.conversion import from_sympy, to_sympy

    with suppress(SymaggError):
        found = to_sympy(term)
        return list(map(from_sympy, found.flat())) if hasattr(found, "flat") else []
    return []
