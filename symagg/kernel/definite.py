"""The least sign of x'Ax for an x that is not 0, as far as the way A is built shows it."""

from symagg.kernel.dimensions import SCALAR
from symagg.kernel.propositions import (
    ANY,
    NIL,
    NONNEGATIVE,
    NONZERO,
    POSITIVE,
    Comparison,
    Signs,
    plus,
    times,
)
from symagg.kernel.scope import Scope
from symagg.kernel.terms import AVERAGES, Binder, Expr, Operation, matmul, transpose


def by_build(scope: Scope, term: Expr) -> Signs:
    """POSITIVE, NONNEGATIVE or ANY. The determinant and the trace have that sign too."""
    parts = term.parts
    if term.head == "identity":
        return POSITIVE
    if term.head in ("add", "mul"):
        found = NIL if term.head == "add" else POSITIVE
        for part in parts:
            found = (plus if term.head == "add" else times)(found, known(scope, part))
        return found if found == POSITIVE else _weak(found)
    if term.head in ("inverse", "transpose"):
        return known(scope, parts[0])
    if term.head == "matmul":
        return _of_product(scope, parts)
    if term.head in AVERAGES or (isinstance(term, Binder) and term.head == "sum"):
        return _weak(known(scope, term.body if isinstance(term, Binder) else parts[0]))
    return ANY


def _weak(signs: Signs) -> Signs:
    return NONNEGATIVE if signs <= NONNEGATIVE else ANY


def known(scope: Scope, term: Expr) -> Signs:
    measure = term if term.shape == SCALAR else Operation("definite", term)
    found = (s for s in (POSITIVE, NONNEGATIVE) if scope.meets_all([Comparison(measure, s)]))
    return next(found, ANY)


def _of_product(scope: Scope, parts: tuple[Expr, ...]) -> Signs:
    """B'AB is semidefinite if A is, and definite if A is and B'B has an inverse."""
    first, *middle, last = parts
    if first.shape != last.shape[::-1] or scope.form(transpose(first) - last):
        return ANY
    inner = known(scope, matmul(*middle)) if middle else POSITIVE
    full = [Comparison(Operation("det", matmul(first, last)), NONZERO)]
    return POSITIVE if inner == POSITIVE and middle and scope.meets_all(full) else _weak(inner)
