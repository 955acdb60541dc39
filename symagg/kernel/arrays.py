"""Exact values of matrices, for the evaluator."""

from functools import reduce
from itertools import combinations

from flint import fmpq

from symagg.kernel import values
from symagg.kernel.budget import UndefinedError
from symagg.kernel.values import Array, Value, add, is_integer, multiply, sign, subtract

ZERO, ONE = fmpq(0), fmpq(1)


def table(columns: Value, *entries: Value) -> Array:
    width = int(columns)
    return Array(entries[k : k + width] for k in range(0, len(entries), width))


def ones(size: Value) -> Array:
    if not is_integer(size) or size < 1:
        raise UndefinedError("the size of a matrix is no whole number from 1 up")
    return Array([(ONE,)] * int(size))


def diag(vector: Array) -> Array:
    size = range(len(vector))
    return Array(tuple(vector[i][0] if i == j else ZERO for j in size) for i in size)


def transpose(matrix: Array) -> Array:
    return Array(zip(*matrix, strict=True))


def matmul(a: Array, b: Array) -> Array:
    columns = transpose(b)
    return Array(tuple(reduce(add, map(multiply, row, each)) for each in columns) for row in a)


def trace(matrix: Array) -> Value:
    return reduce(add, (row[k] for k, row in enumerate(matrix)))


def norm(matrix: Array) -> Value:
    squares = (values.power(entry, fmpq(2)) for row in matrix for entry in row)
    return values.power(reduce(add, squares), fmpq(1, 2))


def entry(matrix: Array, *place: Value) -> Value:
    found: Value = matrix
    for index in place:
        if not is_integer(index) or not 1 <= index <= len(found):
            raise UndefinedError("it takes an entry that a matrix does not have")
        found = found[int(index) - 1]
    return found


def _eliminated(matrix: Array) -> tuple[Value, Array]:
    """The determinant, and unless that is 0 the inverse, by the method of Gauss and Jordan."""
    size, volume = len(matrix), ONE
    rows = [(*row, *unit) for row, unit in zip(matrix, diag(ones(fmpq(size))), strict=True)]
    for k in range(size):
        found = next((i for i in range(k, size) if sign(rows[i][k])), None)
        if found is None:
            return ZERO, matrix
        rows[k], rows[found] = rows[found], rows[k]
        pivot = rows[k][k]
        volume = multiply(volume, pivot if found == k else values.negate(pivot))
        own = tuple(values.divide(each, pivot) for each in rows[k])
        rows = [tuple(map(subtract, row, (multiply(row[k], x) for x in own))) for row in rows]
        rows[k] = own
    return volume, Array(row[size:] for row in rows)


def det(matrix: Array) -> Value:
    return _eliminated(matrix)[0]


def inverse(matrix: Array) -> Array:
    volume, found = _eliminated(matrix)
    if volume == 0:
        raise UndefinedError("it inverts a singular matrix")
    return found


def definite(matrix: Array) -> fmpq:
    """The least sign that x'Ax takes at an x that is not 0, which is that of a principal minor."""
    both, places = add(matrix, transpose(matrix)), range(len(matrix))
    choices = (chosen for size in places for chosen in combinations(places, size + 1))
    minors = (Array(tuple(both[i][j] for j in chosen) for i in chosen) for chosen in choices)
    return fmpq(min(sign(det(minor)) for minor in minors))
