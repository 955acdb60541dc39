"""Turn what a caller hands over (lists, arrays, data frames) into exact vectors."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence, Set
from typing import Any

import numpy as np
import sympy
from flint import fmpq

from symagg.errors import LimitError, SymaggError, quoted
from symagg.exact.columns import Column, over_one_denominator
from symagg.exact.numbers import Floats, exact_text, rational, to_sympy
from symagg.exact.packing import read_array, read_texts
from symagg.exact.reals import sign

MAX_CANDIDATES = 5_000

Exprs = tuple[sympy.Expr, ...]
# Rational data are packed; anything else stays in SymPy.
Vector = Column | Exprs


def read_scalar(value: object, where: str, floats: Floats = "decimal") -> sympy.Expr:
    """One real number or symbolic expression. Floats inside it mean what was typed."""
    if not _is_symbolic(value):
        return to_sympy(rational(value, where, floats))
    expression: Any = value
    if expression.has(sympy.nan, sympy.zoo, sympy.oo, -sympy.oo) or expression.is_real is False:
        raise SymaggError(f"{where}: {quoted(exact_text(value))} is not a finite real number")
    inside = expression.atoms(sympy.Float)
    return expression.xreplace({x: to_sympy(rational(x, where, floats)) for x in inside})


def _is_symbolic(value: object) -> bool:
    return isinstance(value, sympy.Expr) and not (value.is_Rational or value.is_Float)


def is_sequence(values: object) -> bool:
    ordered = isinstance(values, Iterable | sympy.MatrixBase) and getattr(values, "ndim", 1) > 0
    return ordered and not isinstance(values, str | bytes | Mapping | Set)


def read_vector(values: Any, name: str, floats: Floats = "decimal") -> Vector:
    def place(index: int) -> str:
        return f"{name}, value {index + 1}"

    if isinstance(values, Column):
        return values
    if isinstance(values, Mapping | Set):
        raise SymaggError(f"{name}: expected numbers in order, not a {type(values).__name__}")
    if not is_sequence(values):
        values = [values]
    if isinstance(values, np.ma.MaskedArray) and values.mask.any():
        raise SymaggError(f"{place(int(values.mask.argmax()))}: the value is masked")
    if hasattr(values, "__array__") and not isinstance(values, sympy.MatrixBase):
        values = np.asarray(values)
        if values.shape[1:] not in ((), (1,)):
            raise SymaggError(f"{name}: expected one column, not the shape {values.shape}")
        values = values.ravel()
        if values.dtype.kind in "biuf" and len(values):
            return read_array(values, place, floats)
    values = list(values)
    if not values:
        raise SymaggError(f"{name}: there are no values")
    kinds = set(map(type, values))
    if kinds == {str}:
        return read_texts(values, place)
    if kinds == {float} and len(values) > 100:
        return read_array(np.array(values), place, floats)
    if kinds == {int}:
        return Column.of_integers(np.array(values, dtype=object))
    if any(map(_is_symbolic, values)):
        return tuple(read_scalar(value, place(i), floats) for i, value in enumerate(values))
    return Column.of([rational(value, place(i), floats) for i, value in enumerate(values)])


def expressions(vector: Vector) -> Exprs:
    return tuple(map(to_sympy, vector.values())) if isinstance(vector, Column) else vector


def same_values(left: Vector | None, right: Vector | None) -> bool:
    """For vectors of one length."""
    if left is not right and isinstance(left, Column) and isinstance(right, Column):
        return np.array_equal(*over_one_denominator([left, right], slice(None))[0])
    return left == right


def read_shares(values: Any, name: str, size: int, floats: Floats = "decimal") -> Vector:
    """A prior or row probabilities, before they are normalised."""
    vector = read_vector(values, name, floats)
    if len(vector) != size:
        raise SymaggError(f"{name}: expected {size} values, but there are {len(vector)}")
    shares: Sequence[Any] = vector.values() if isinstance(vector, Column) else vector
    for index, share in enumerate(shares):
        if share < 0 if isinstance(share, fmpq) else is_negative(share):
            shown = quoted(exact_text(share))
            raise SymaggError(f"{name}, value {index + 1}: {shown} is negative")
    if not (any(shares) if isinstance(vector, Column) else sympy.expand(sympy.Add(*shares)) != 0):
        raise SymaggError(f"{name}: the values sum to zero; at least one must be positive")
    return vector


def normalised(shares: Vector) -> Vector:
    if isinstance(shares, Column):
        total = sum(values := shares.values())
        return Column.of([value / total for value in values])
    total = sympy.expand(sympy.Add(*shares))
    return tuple(share / total for share in shares)


def read_distribution(values: Any, name: str, size: int, floats: Floats = "decimal") -> Vector:
    return normalised(read_shares(values, name, size, floats))


def is_negative(value: sympy.Expr) -> bool:
    return bool(value.is_negative) if value.free_symbols else sign(value) < 0


def named_candidates(candidates: Any, names: Iterable[object] | None) -> dict[str, Any]:
    """The candidates' raw vectors, by name and in order."""
    labels: list[object] | None = None
    if isinstance(candidates, Mapping):
        labels, vectors = list(candidates), list(candidates.values())
    elif hasattr(candidates, "iloc") and candidates.ndim == 2:
        labels, vectors = list(candidates.columns), [vector for _, vector in candidates.items()]
    elif len(getattr(candidates, "shape", ())) > 1:
        raise SymaggError(
            "candidates: a 2-D array could hold a candidate in each row or in each column; "
            "use Problem.from_matrix(F, y) for an n × M matrix, or pass a list of candidates"
        )
    elif is_sequence(candidates):
        vectors = list(candidates)
    else:
        raise SymaggError("candidates: expected a list, a dict or a data frame of vectors")
    if not vectors:
        raise SymaggError("candidates: there are none")
    if len(vectors) > MAX_CANDIDATES:
        raise LimitError(f"{len(vectors):,} candidates is past the limit of {MAX_CANDIDATES:,}")
    if names is not None:
        labels = list(names) if is_sequence(names) else [names]
    texts = [f"f{j + 1}" for j in range(len(vectors))] if labels is None else list(map(str, labels))
    if len(texts) != len(vectors):
        raise SymaggError(f"names: expected {len(vectors)}, but there are {len(texts)}")
    if repeated := [text for text, count in Counter(texts).items() if count > 1]:
        raise SymaggError(f"candidates: the name {quoted(repeated[0])} is used more than once")
    return dict(zip(texts, vectors, strict=True))


def matrix_columns(matrix: Any, name: str = "predictions") -> Any:
    """The columns of an n × M matrix: an array, a data frame, a list of rows or a dict."""
    if isinstance(matrix, Mapping) or (hasattr(matrix, "iloc") and matrix.ndim == 2):
        return matrix
    if isinstance(matrix, sympy.MatrixBase | np.matrix):
        matrix = matrix.tolist()
    array = np.asanyarray(matrix, dtype=None if hasattr(matrix, "__array__") else object)
    if array.ndim != 2:
        raise SymaggError(f"{name}: expected a matrix, with rows of equal length")
    return list(array.T.copy())


def square_columns(matrix: Any, name: str) -> Any:
    """The columns of a matrix with a row for each. A data frame's rows are matched by name."""
    labelled = hasattr(matrix, "iloc") and matrix.ndim == 2 and matrix.index.is_unique
    if labelled and set(matrix.index) == set(matrix.columns):
        matrix = matrix.loc[list(matrix.columns)]
    return matrix_columns(matrix, name)


def in_candidate_order(values: Any, what: str, names: Sequence[str]) -> Any:
    """Values given by name (a dict, or a series with names as its index) as a list."""
    by_name = hasattr(values, "iloc") and any(isinstance(key, str) for key in values.index)
    if not (isinstance(values, Mapping) or by_name):
        return values
    given = {str(key): value for key, value in values.items()}
    if unknown := sorted(given.keys() - set(names)):
        raise SymaggError(f"{what}: there is no candidate {quoted(unknown[0])}")
    if missing := [name for name in names if name not in given]:
        raise SymaggError(f"{what}: the candidate {quoted(missing[0])} has no value")
    return [given[name] for name in names]


def check_aligned(vectors: Iterable[Any]) -> None:
    """Rows pair by position, so pandas series with different indexes are ambiguous."""
    indexes = [vector.index for vector in vectors if hasattr(vector, "iloc")]
    if not all(index.equals(indexes[0]) for index in indexes):
        raise SymaggError(
            "the pandas indexes of the data differ; align them, or pass .to_numpy() to pair "
            "the rows by position"
        )
