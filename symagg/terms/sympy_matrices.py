"""The matrices of `conversion`. A product that is 1 by 1 is a number here, but not to SymPy."""

from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from operator import add
from typing import Any

import sympy
from sympy.matrices.expressions.matexpr import MatrixElement

from symagg.errors import LimitError, SymaggError
from symagg.terms.printing import text
from symagg.terms.tree import (
    ONE,
    ZERO,
    Add,
    Call,
    Div,
    Matrix,
    Mul,
    Neg,
    Pow,
    Relation,
    Space,
    Symbol,
    Term,
)

MAX_POWER = 1_000  # Of a matrix that is given by its entries.

Read = Callable[[Any], Term]

_UNARY = {
    "transpose": sympy.Transpose,
    "inverse": sympy.Inverse,
    "trace": sympy.Trace,
    "det": sympy.Determinant,
    "diag": sympy.DiagMatrix,
}
OPERATIONS = frozenset({*_UNARY, "norm", "inner", "entry", "identity", "ones", "definite"})


def is_matrix(value: Any) -> bool:
    return isinstance(value, sympy.MatrixExpr | sympy.MatrixBase)


def is_about_matrices(term: Term, parts: Sequence[Any]) -> bool:
    if isinstance(term, Call):
        return term.name in OPERATIONS or (term.name == "abs" and _is_wide(parts[0]))
    return isinstance(term, Matrix) or any(map(is_matrix, parts))


def _is_wide(value: Any) -> bool:
    return is_matrix(value) and value.shape != (1, 1)


def number(term: Term | Relation, value: Any) -> Any:
    """An operand of `term` that SymPy takes only as a number."""
    if _is_wide(value):
        raise SymaggError(f"SymPy has no form for {text(term)}, in which a matrix stands")
    if isinstance(value, sympy.MatrixBase):
        return value[0, 0]
    return sympy.Trace(value) if is_matrix(value) else value


def alike(term: Term | Relation, parts: Sequence[Any]) -> list[Any]:
    """Terms that are added or compared. 0 has any shape."""
    wide = next(filter(_is_wide, parts), None)
    if wide is None:
        return list(parts) if all(map(is_matrix, parts)) else [number(term, x) for x in parts]
    shaped = [sympy.ZeroMatrix(*wide.shape) if part == 0 else part for part in parts]
    if any(not is_matrix(part) or part.shape != wide.shape for part in shaped):
        raise SymaggError(f"the shapes in {text(term)} do not fit")
    return shaped


def operation(term: Term, parts: Sequence[Any]) -> Any:
    """The outermost operation of a term, on SymPy's objects for its operands."""
    try:
        return _operation(term, list(parts))
    except (ValueError, TypeError, IndexError, NotImplementedError) as error:
        cause = " ".join(str(error).split())[:100]
        raise SymaggError(f"SymPy has no form for {text(term)}: {cause}") from None


def _operation(term: Term, parts: list[Any]) -> Any:
    first = parts[0]
    match term:
        case Add():
            return reduce(add, alike(term, parts))
        case Neg():
            return -first
        case Mul():
            return _product(term, parts)
        case Div():
            return first * number(term, parts[1]) ** -1
        case Pow():
            power = number(term, parts[1])
            if isinstance(first, sympy.MatrixBase) and not (
                power.is_Integer and abs(power) <= MAX_POWER
            ):
                raise LimitError(f"the power of a matrix must be whole, and at most {MAX_POWER:,}")
            return (first if _is_wide(first) else number(term, first)) ** power
        case Matrix(width):
            return _table(term, [parts[k : k + width] for k in range(0, len(parts), width)])
        case Call(name) if name != "entry":
            return _call(term, "det" if name == "abs" else name, parts)
    _need_matrices(term, first)
    place = [*parts[1:], 1] if parts[2:] == [] and first.shape[1] == 1 else parts[1:]
    if len(place) != 2 or any((index < 1) == sympy.true for index in place):
        raise SymaggError(f"{text(term)} is no entry of its matrix")
    return first[place[0] - 1, place[1] - 1]


def _need_matrices(term: Term, *parts: Any) -> None:
    if not all(map(is_matrix, parts)):
        raise SymaggError(f"SymPy needs the shape of each vector and matrix in {text(term)}")


def _call(term: Term, name: str, parts: list[Any]) -> Any:
    first = parts[0]
    if name in ("identity", "ones"):
        return sympy.Identity(first) if name == "identity" else sympy.OneMatrix(first, 1)
    _need_matrices(term, *parts)
    if name in ("norm", "inner"):
        square = sympy.Trace(first.T * parts[-1])
        return sympy.sqrt(square) if name == "norm" else square
    if name not in _UNARY:
        raise SymaggError(f"SymPy has no form for {text(term)}")
    if name == "diag" and first.shape[1] != 1:
        raise SymaggError(f"{text(term)} is not the diagonal matrix of a column")
    found = _UNARY[name](first)
    return found.doit() if isinstance(first, sympy.MatrixBase) else found


def _product(term: Term, factors: list[Any]) -> Any:
    """A row after a matrix that it cannot follow starts a product of its own, as in A x'y."""

    def times(left: Any, right: Any) -> Any:
        if left.shape[1] != right.shape[0]:
            raise SymaggError(f"the shapes in {text(term)} do not fit")
        return left * right

    numbers, chains = [each for each in factors if not is_matrix(each)], list[Any]()
    for factor in filter(is_matrix, factors):
        if chains and (chains[-1].shape[1] == 1) >= (factor.shape[0] == 1):
            factor = times(chains.pop(), factor)
        if factor.shape == (1, 1):
            numbers.append(factor)
        else:
            chains.append(factor)
    if not chains:  # One factor stays a matrix, as SymPy's own x.T*y is.
        chains.append(numbers.pop())
    return sympy.Mul(*(number(term, each) for each in numbers)) * reduce(times, chains)


def _table(term: Term, rows: list[list[Any]]) -> Any:
    if not any(_is_wide(entry) for row in rows for entry in row):
        return sympy.ImmutableMatrix([[number(term, entry) for entry in row] for row in rows])

    def size(line: Sequence[Any], axis: int) -> Any:
        return next((entry.shape[axis] for entry in line if is_matrix(entry)), 1)

    def block(entry: Any, row: Sequence[Any], column: Sequence[Any]) -> Any:
        if entry == 0:
            return sympy.ZeroMatrix(size(row, 0), size(column, 1))
        return entry if is_matrix(entry) else entry * sympy.Identity(1)

    columns = list(zip(*rows, strict=True))
    return sympy.BlockMatrix([list(map(block, row, [row] * len(row), columns)) for row in rows])


def term(expression: Any, read: Read) -> Term | None:
    """The term for what only matrices have. Their sums and products are read as any others are."""
    parts: Any = getattr(expression, "args", ())
    if isinstance(expression, sympy.MatrixBase | sympy.BlockMatrix):
        table = getattr(expression, "blocks", expression)
        if 0 in table.shape:
            raise SymaggError("cannot read a matrix that has no entries")
        return Matrix(table.cols, tuple(map(read, table.flat())))
    for name, kind in _UNARY.items():
        if isinstance(expression, kind) and (name != "diag" or parts[0].shape[1] == 1):
            return Call(name, (read(parts[0]),))
    if isinstance(expression, MatrixElement):
        return Call("entry", (read(parts[0]), read(parts[1] + 1), read(parts[2] + 1)))
    if isinstance(expression, sympy.MatrixSymbol):
        return Symbol(str(expression.name))
    if isinstance(expression, sympy.MatPow):
        return Pow(*map(read, parts))
    if isinstance(expression, sympy.Identity):
        return ONE if expression.rows == 1 else Call("identity", (read(expression.rows),))
    if isinstance(expression, sympy.ZeroMatrix | sympy.OneMatrix):
        rows, columns = (Call("ones", (read(size),)) for size in expression.shape)
        sides = zip((rows, Call("transpose", (columns,))), expression.shape, strict=True)
        entry = ONE if isinstance(expression, sympy.OneMatrix) else ZERO
        return Mul((entry, *(side for side, size in sides if size != 1)))
    return None


def check_derivative(derivative: Any) -> None:
    if _is_wide(derivative.expr) and any(map(is_matrix, derivative.variables)):
        raise SymaggError("texts lay out a derivative of a matrix in a matrix in different ways")


def declarations(expression: Any, read: Read) -> Iterator[Relation]:
    """The shape of each matrix. Beside one, a capital that is a number is declared to be so."""
    matrices = sorted(expression.atoms(sympy.MatrixSymbol), key=str)
    symbols = [each for each in expression.free_symbols if isinstance(each, sympy.Symbol)]
    names = [str(each.name) for each in (*matrices, *symbols)]
    for matrix in matrices:
        if names.count(str(matrix.name)) > 1:
            raise SymaggError(f"two different SymPy symbols are called {matrix.name}; rename one")
        shape = matrix.shape[: 1 if matrix.cols == 1 else 2]
        yield Relation(read(matrix), "in", Space("reals", tuple(map(read, shape))))
    for symbol in sorted(symbols, key=str) if expression.atoms(sympy.MatrixExpr) else ():
        if symbol.name[0].isupper():
            yield Relation(read(symbol), "in", Space("reals", (ONE,)))
