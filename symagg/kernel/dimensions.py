"""The shape of an operation, from those of its operands. A number is 1 by 1, and a vector n by 1.

A dimension is an int, or a term that is a whole number from 1 up. Two fit only if they are alike.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from symagg.errors import UndecidedError

Dimensions = tuple[Any, Any]
SCALAR: Dimensions = (1, 1)
MAKERS = ("identity", "ones", "table")  # They make a matrix of numbers.
_OF_THE_FIRST = ("neg", "div", "slope", "where>", "where>=", "E", "E|", "E_")


class MisfitError(UndecidedError):
    """Operands whose shapes do not fit."""


def dimension(term: Any) -> Any:
    """A numeral as an int."""
    whole = not term.parts and isinstance(term.head, tuple) and term.head[1:] == (1,)
    return term.head[0] if whole else term


def _is_zero(term: Any) -> bool:
    return _is_zero(term.parts[0]) if term.head == "neg" else term.head == (0, 1)


def common(terms: Sequence[Any]) -> Dimensions:
    """The shape of terms that are added or compared. 0 has any."""
    shapes = {term.shape for term in terms if not _is_zero(term)}
    _fit(len(shapes) <= 1, "a sum")
    return shapes.pop() if shapes else SCALAR


def _fit(condition: bool, what: str) -> None:
    if not condition:
        raise MisfitError(f"the shapes in {what} do not fit")


def dimensions_of(name: str, parts: Sequence[Any]) -> Dimensions:
    shapes = [part.shape for part in parts]
    (rows, columns), others = shapes[0], set(shapes[1:]) - {SCALAR}
    if name == "add":
        return common(parts)
    if name == "mul":
        _fit(len(shapes) - shapes.count(SCALAR) == 1, "a product")
        return next(shape for shape in shapes if shape != SCALAR)
    if name == "matmul":
        _fit(all(a[1] == b[0] for a, b in pairwise(shapes)), "a product")
        return rows, shapes[-1][1]
    if name in _OF_THE_FIRST:
        _fit(not others or name in ("slope", "E|", "E_"), "a quotient")
        return rows, columns
    if name in MAKERS:
        _fit(set(shapes) == {SCALAR}, "a matrix")
        size = dimension(parts[0])
        if name == "table":
            return (len(parts) - 1) // size, size
        return size, size if name == "identity" else 1
    if name == "transpose":
        return columns, rows
    if name == "diag":
        _fit(columns == 1, "a diagonal matrix")
        return rows, rows
    if name in ("inverse", "det", "trace", "definite"):
        _fit(rows == columns, f"the {name} of a matrix that is not square")
        return (rows, rows) if name == "inverse" else SCALAR
    _fit(name in ("norm", "inner", "in", "dependence") or (name == "entry" and not others), name)
    return SCALAR
