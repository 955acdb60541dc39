"""Gradients and Hessians. A derivative in a direction is linear in it, and that is turned round."""

from collections.abc import Callable

from symagg.errors import UndecidedError
from symagg.kernel.calculus import Derivatives
from symagg.kernel.dimensions import SCALAR
from symagg.kernel.names import Name
from symagg.kernel.terms import (
    AVERAGES,
    ONE,
    ZERO,
    Binder,
    Declaration,
    Expr,
    Operation,
    Sort,
    Unknown,
    identity,
    matmul,
    product,
    total,
    transpose,
)

_BEYOND = "there is no rule for this gradient"


def gradient(derivatives: Derivatives, term: Expr, variable: Expr) -> Expr:
    """Of a number it has the shape of the variable. Of a vector in a vector, it is the Jacobian."""
    direction = Unknown(Declaration(Name("h"), Sort("matrix", shape=variable.shape)))
    change = derivatives.of(term, variable, direction)
    if change == ZERO:
        rows = (variable if term.shape == SCALAR else term).shape[0]
        return identity(rows) * 0 if term.shape != SCALAR else variable * 0
    if term.shape == SCALAR:
        return _adjoint(change, ONE, direction)
    if term.shape[1] != 1 or variable.shape[1] != 1:
        raise UndecidedError(_BEYOND)
    return _jacobian(change, direction)


def _holder(term: Expr, direction: Expr) -> tuple[tuple[Expr, ...], Expr, tuple[Expr, ...]]:
    """The one operand that holds the direction, with those before and after it."""
    k = next(k for k, part in enumerate(term.parts) if direction.head in part.symbols)
    return term.parts[:k], term.parts[k], term.parts[k + 1 :]


def _through(term: Expr, direction: Expr, inner: Callable[[Expr], Expr], weight: Expr) -> Expr:
    """A linear operation, taken of what `inner` makes of its operands.

    Side condition: a weight that goes under a mean or a binder does not vary there.
    """
    if term.head == "add":
        return total([inner(part) for part in term.parts if direction.head in part.symbols])
    if isinstance(term, Binder) and term.variable not in weight.variables:
        return term.of(inner(term.body))
    if term.head in ("neg", "div") or (term.head in AVERAGES and not weight.random):
        return term.with_parts(inner(term.parts[0]), *term.parts[1:])
    raise UndecidedError(_BEYOND)


def _adjoint(term: Expr, weight: Expr, direction: Expr) -> Expr:
    """The G for which trace(weight' term) is trace(G' direction)."""
    if term == direction:
        return weight
    if term.head not in ("mul", "matmul", "transpose", "trace"):
        return _through(term, direction, lambda part: _adjoint(part, weight, direction), weight)
    before, own, after = _holder(term, direction)
    if term.head == "mul" and own.shape != term.shape:
        rest = matmul(transpose(product([*before, *after])), weight)
        weight = rest if rest.shape == SCALAR else Operation("trace", rest)
    elif term.head == "mul":
        weight = product([*before, *after, weight])
    elif term.head == "matmul":
        weight = matmul(*map(transpose, before[::-1]), weight, *map(transpose, after[::-1]))
    else:
        weight = transpose(weight) if term.head == "transpose" else weight * identity(own.shape[0])
    return _adjoint(own, weight, direction)


def _turned(term: Expr) -> Expr:
    """The transpose of a term, taken one step inward."""
    if term.head == "transpose":
        return term.parts[0]
    if term.head == "matmul":
        return matmul(*map(transpose, term.parts[::-1]))
    if term.head in ("add", "mul", "neg", "div"):
        return term.with_parts(*map(transpose, term.parts))
    if term.head in AVERAGES:
        return term.with_parts(transpose(term.parts[0]), *term.parts[1:])
    if isinstance(term, Binder):
        return term.of(transpose(term.body))
    raise UndecidedError(_BEYOND)


def _jacobian(term: Expr, direction: Expr) -> Expr:
    """The J for which a column or a number is J times the direction."""
    if term == direction:
        return identity(term.shape[0])
    if term.shape == SCALAR:
        return transpose(_adjoint(term, ONE, direction))
    if term.head == "transpose":
        return _jacobian(_turned(term.parts[0]), direction)
    if term.head not in ("mul", "matmul"):
        return _through(term, direction, lambda part: _jacobian(part, direction), ONE)
    before, own, after = _holder(term, direction)
    if term.head == "mul" and own.shape == SCALAR:
        return matmul(product([*before, *after]), _jacobian(own, direction))
    if term.head == "mul":
        return product([*before, *after, _jacobian(own, direction)])
    if after and own.shape[1] == 1:  # What follows a column is a number.
        return product([matmul(*after), matmul(*before, _jacobian(own, direction))])
    if after and own.shape[0] != 1:
        raise UndecidedError(_BEYOND)
    return matmul(*before, _jacobian(matmul(own, *after), direction))
