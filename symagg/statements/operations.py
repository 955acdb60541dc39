"""The kernel's terms for operators whose operands have been given their meanings."""

from collections.abc import Callable, Sequence
from functools import partial

from symagg.errors import UndecidedError
from symagg.kernel.dimensions import SCALAR
from symagg.kernel.operators import sqrt
from symagg.kernel.propositions import NIL, NONNEGATIVE, POSITIVE, Comparison
from symagg.kernel.terms import (
    ONE,
    Binder,
    Expr,
    Operation,
    Range,
    bind,
    infinite,
    integral,
    product,
    substitute,
    term_of,
    total,
)
from symagg.statements import blocks
from symagg.statements.blocks import Meaning

_OF_ONE: dict[str, Callable[[Meaning], Meaning]] = {
    "transpose": blocks.transposed,
    **{each.__name__: each for each in (blocks.trace, blocks.det, blocks.inverse)},
}


def _terms(meanings: Sequence[Meaning]) -> list[Expr]:
    if any(isinstance(each, tuple) for each in meanings):
        raise UndecidedError("a matrix that is written out stands where a number is needed")
    return list(meanings)  # type: ignore[arg-type]


def called(name: str, operands: Sequence[Meaning]) -> Meaning:
    """Bars around a square matrix take its determinant."""
    first = operands[0]
    is_number = isinstance(first, Expr) and first.shape == SCALAR
    if name in _OF_ONE or (name == "abs" and not is_number):
        return _OF_ONE.get(name, blocks.det)(first)
    if name == "entry":
        return blocks.entry(first, *_terms(operands[1:]))
    if name == "inner" and (is_number or tuple in map(type, operands)):
        return blocks.trace(blocks.multiplied([blocks.transposed(first), operands[1]]))
    if name == "diag" and is_number:
        return first
    if name.startswith("where"):
        return blocks.each(lambda value: Operation(name, value, *_terms(operands[1:])), first)
    return Operation(name, *_terms(operands))


def norm(kind: str, operand: Meaning) -> Expr | None:
    """The 2-, 1- or maximum norm of a vector, or the Frobenius norm of a matrix."""
    if isinstance(operand, Expr) and operand.shape == SCALAR:
        plain = kind in ("2", "F") or (kind in ("1", "oo") and not operand.symbols)
        return Operation("abs", operand) if plain else None  # The others may be of a function.
    is_vector = 1 in blocks.shape(operand)
    if kind == "F" or (kind == "2" and is_vector):
        if isinstance(operand, Expr):
            return Operation("norm", operand)
        return sqrt(total([entry**2 for entry in blocks.entries(operand)]))
    if kind not in ("1", "oo") or not is_vector:
        return None
    name = "sum" if kind == "1" else "max"
    if isinstance(operand, tuple):
        sizes = [Operation("abs", entry) for entry in blocks.entries(operand)]
        return total(sizes) if kind == "1" else Operation("max", *sizes)
    span = Range(ONE, term_of(operand.shape[operand.shape[0] == 1]))
    return bind(name, span, lambda k: Operation("abs", blocks.entry(operand, k)), operand)


def square(kind: str, matrix: Meaning) -> list[Comparison]:
    """What it is to be symmetric, semidefinite or definite."""
    found = blocks.compared(blocks.transposed(matrix), matrix, NIL)
    if kind == "symmetric":
        return found
    (whole,) = _terms([matrix])
    measure = whole if whole.shape == SCALAR else Operation("definite", whole)
    return [*found, Comparison(measure, POSITIVE if kind == "definite" else NONNEGATIVE)]


def indicator(sign: str, parts: Sequence[Expr]) -> Expr:
    match sign:
        case "is" | "and":
            return product(parts)
        case "or":
            return ONE - product([ONE - part for part in parts])
        case "=":
            return Operation("delta", *parts)
        case ">":
            return Operation("positive", parts[0] - parts[1])
        case "<":
            return indicator(">", parts[::-1])
    opposite = {"not": "is", "!=": "=", "<=": ">", ">=": "<"}[sign]
    return ONE - indicator(opposite, parts)


def moment(name: str, operands: list[Meaning], given: list[Expr], events: list[Expr]) -> Meaning:
    """A moment given some random terms and some events, or under the law that is `given`."""
    if name == "dependence":
        return Operation(name, *_terms(operands), *given, *events)
    plain = not given and not events and all(blocks.shape(each) == SCALAR for each in operands)
    if plain:
        return Operation(name, *_terms(operands))

    def of_entry(body: Expr) -> Expr:
        head = "E" + name[-1] if given else "E"
        found = Operation(head, product([*events, body]), *given)
        return found / Operation(head, product(events), *given) if events else found

    mean = partial(blocks.each, of_entry)
    if name[0] == "E":
        return mean(operands[0])
    first, last = (
        blocks.added([x, blocks.each(Expr.__neg__, mean(x))]) for x in (operands[0], operands[-1])
    )
    if first == last and blocks.shape(first) == SCALAR:
        return mean(blocks.raised(first, term_of(2)))
    return mean(blocks.multiplied([first, blocks.transposed(last)]))


def bound(name: str, body: Expr, x: Expr, ends: Sequence[Expr], span: Range | None) -> Expr:
    """An integral, a bound, an optimum or a difference of values, of a body in the symbol x."""

    def at(point: Expr) -> Expr:
        return substitute(body, {x: point})

    if span is not None:
        head = {"int": "integral", "min": "inf", "max": "sup"}.get(name, name)
        if span.is_finite and head == "integral":
            raise UndecidedError("one set is both summed and integrated over")
        return bind(head, span, at, body, *span.terms)
    if name == "int":
        return integral(at, ends[0], ends[1], body)
    limits = (
        Binder("limit", (u := bind("sup", Range(), at, body)).variable, u.body, e)
        if infinite(e)
        else at(e)
        for e in ends
    )
    *start, end = limits
    return end - start[0] if start else end
