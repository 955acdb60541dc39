"""Norms and inner products of vectors whose entries are in scope. Any other is opaque."""

from symagg.documents.scope.unfolding import Custom, Unfolding, entries
from symagg.documents.shapes import INNER, NORM
from symagg.terms import Add, Apply, Call, Symbol, Term

EUCLIDEAN = "the norm is Euclidean"
_FUNCTIONS = (Symbol(NORM), Symbol(INNER))


def meaning(term: Term, unfolding: Unfolding) -> Custom | None:
    """A Euclidean norm or an inner product, written out."""
    if not isinstance(term, Apply) or term.function not in _FUNCTIONS:
        return None
    given = unfolding.given
    vectors = [entries(unfolding(argument, given)) for argument in term.arguments]
    is_norm = term.function.name == NORM
    if len(vectors) != (1 if is_norm else 2) or not 0 < len(vectors[0]) == len(vectors[-1]):
        return None
    total = Add(
        tuple(a**2 if a == b else a * b for a, b in zip(vectors[0], vectors[-1], strict=True))
    )
    return Custom(Call("sqrt", (total,)), EUCLIDEAN) if is_norm else Custom(total, "")
