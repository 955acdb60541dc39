"""Small matrices, of which one of a single entry is a number, and the shape of a formula."""

from fractions import Fraction
from functools import cache

from tests.fuzz.meaning.formulas import BINDERS, SIGNS
from tests.fuzz.meaning.models import require

ZERO, ONE = Fraction(0), Fraction(1)
# Sizes of which no small sum is another.
SIZES = {"n": 10, "m": 100}


class Misfit(Exception):
    """The shapes in a formula do not fit."""


class Matrix(tuple):
    def each(self, change):
        return Matrix(tuple(map(change, row)) for row in self)

    def __add__(self, other):
        if type(other) is not Matrix:
            require(not other, Misfit)
            return self
        pairs = zip(self, other, strict=True)
        return Matrix(tuple(a + b for a, b in zip(*pair, strict=True)) for pair in pairs)

    def __mul__(self, other):
        if type(other) is not Matrix:
            return self.each(lambda entry: entry * other)
        columns = list(zip(*other, strict=True))
        return matrix([dot(row, column) for column in columns] for row in self)

    def __truediv__(self, number):
        return self.each(lambda entry: entry / number)

    def __neg__(self):
        return self * -1

    def __sub__(self, other):
        return self + -other

    def __rsub__(self, other):
        return -self + other

    def __abs__(self):
        return max(map(abs, entries(self)))

    __radd__, __rmul__ = __add__, __mul__


def dot(first, second):
    head, *rest = (a * b for a, b in zip(first, second, strict=True))
    return sum(rest, head)


def matrix(rows):
    found = Matrix(map(tuple, rows))
    return found if found[1:] or found[0][1:] else found[0][0]


def built(height, width, entry):
    return matrix([entry(i, j) for j in range(int(width))] for i in range(int(height)))


def rows_of(value):
    return value if type(value) is Matrix else ((value,),)


def entries(value):
    return [entry for row in rows_of(value) for entry in row]


def transpose(value):
    return matrix(zip(*rows_of(value), strict=True))


def diag(values):
    return built(len(values), len(values), lambda i, j: values[i] if i == j else ZERO)


def trace(value):
    return sum(row[k] for k, row in enumerate(rows_of(value)))


def _minor(rows, i, j):
    return [row[:j] + row[j + 1 :] for row in (*rows[:i], *rows[i + 1 :])]


def _volume(rows):
    if not rows[1:]:
        return rows[0][0] if rows else ONE
    k = max(range(len(rows)), key=lambda i: abs(rows[i][0]))
    (pivot, *edge), others = rows[k], (*rows[:k], *rows[k + 1 :])
    return pivot and (-1) ** k * pivot * _volume(_complement(pivot, edge, others))


def _complement(pivot, edge, rows):
    """What is left of the rows once their first column is eliminated."""
    return [[x - r[0] * e / pivot for x, e in zip(r[1:], edge, strict=True)] for r in rows]


def det(value):
    return _volume(rows_of(value))


def adjugate(value):
    rows = rows_of(value)
    return built(len(rows), len(rows), lambda i, j: (-1) ** (i + j) * _volume(_minor(rows, j, i)))


def is_definite(value, strictly):
    """Of a symmetric matrix, by completing squares."""
    rows = rows_of(value)
    while rows:
        (pivot, *edge), *rest = rows
        if pivot < 0 or (pivot == 0 and (strictly or any(edge))):
            return False
        rows = _complement(pivot or 1, edge, rest)
    return True


def of_blocks(width, *blocks):
    bands = (map(rows_of, blocks[k : k + int(width)]) for k in range(0, len(blocks), int(width)))
    return matrix(sum(parts, ()) for band in bands for parts in zip(*band, strict=True))


def drawn(height, width, number, rng):
    """A matrix that is often zero, singular, symmetric, definite, orthogonal or a projection."""
    plain = built(height, width, lambda *_: number())
    kind = rng.randrange(20 if height == width else 10)
    if kind < 8 or type(plain) is not Matrix:
        return plain
    column, row = (built(*shape, lambda *_: number()) for shape in ((height, 1), (1, width)))
    order = rng.sample(range(max(height, width)), max(height, width))
    unit, square = diag([ONE] * height), transpose(column) * column
    options = [
        lambda: column * row * rng.choice((0, 1, 1)),
        lambda: built(height, width, lambda i, j: ONE * (order[i] == j) * rng.choice((1, 1, -1))),
        lambda: plain + transpose(plain),
        lambda: plain - transpose(plain),
        *[lambda: plain * transpose(plain) + unit * rng.randint(0, 1)] * 3,
        lambda: column * transpose(column) / (square or 1),
        lambda: unit - column * transpose(column) * rng.randint(1, 2) / (square or 1),
        lambda: diag(entries(column)),
        lambda: unit * number(),
        lambda: built(height, width, lambda i, j: plain[i][j] * (i < j)),
    ]
    return options[kind - 8]()


def _size(formula):
    return int(formula[1]) if formula[0] == "num" else SIZES[formula[1]]


@cache
def declared(declaration):
    """The name and number of subscripts of the symbol, and its shape."""
    _, (_, name, *indices), *sizes = declaration
    return (name, len(indices)), (*map(_size, sizes), 1)[:2]


def shape(formula, known):
    """Its rows and columns, with `SIZES` for the letters. This raises Misfit if it has none."""
    kind, *parts = formula
    if kind == "sym":
        return known.get((parts[0], len(parts) - 1), (1, 1))
    if kind in ("I", "ones", "O"):
        return _size(parts[0]), 1 if kind == "ones" else _size(parts[-1])
    if kind in BINDERS:
        require(kind in ("sum", "int", "all") or shape(parts[2], known) == (1, 1), Misfit)
        return shape(parts[2], known)
    shapes = [shape(part, known) for part in parts if isinstance(part, tuple)]
    if kind == "mat":
        return _of_blocks(_size(parts[0]), shapes[1:])
    if kind in SIGNS and ("num", 0) in parts:
        require(kind == "=" or set(shapes) == {(1, 1)}, Misfit)
        return 1, 1
    return _of_operation(kind, *shapes) if shapes else (1, 1)


def _of_operation(kind, first, *others):
    (rows, columns), last, one = first, (first, *others)[-1], (1, 1)
    square = rows == columns
    if kind == "*" or (kind == "@" and one in (first, last)):
        fits, found = one in (first, last), last if first == one else first
    elif kind in ("grad", "hess"):
        fits, found = first == one, last if kind == "grad" else (last[0], last[0])
        if kind == "grad" and not fits:
            fits, found = columns == last[1] == 1, (rows, last[0])
    elif kind in ("Var", "Cov"):
        second = others[0] if kind == "Cov" else first
        fits, found = columns == second[1] == 1, (rows, second[0])
    else:
        fits, found = {
            **dict.fromkeys("+-", (first == last, first)),
            **dict.fromkeys(("neg", "E", "Ep", "Eq", "D"), (True, first)),
            **dict.fromkeys(("det", "tr", "pd", "psd"), (square, one)),
            **dict.fromkeys(("frob", "entry", "perp", "shape"), (True, one)),
            **dict.fromkeys(("norm", "norm1"), (1 in first, one)),
            **dict.fromkeys(("=", "dot"), (first == last, one)),
            "@": (columns == last[0], (rows, last[1])),
            "/": (last == one, first),
            "^": (square and last == one, first),
            "T": (True, (columns, rows)),
            "inv": (square, first),
            "diag": (columns == 1, (rows, rows)),
        }.get(kind, ({first, *others} == {one}, one))
    require(fits, Misfit)
    return found


def _of_blocks(width, shapes):
    bands = [shapes[k : k + width] for k in range(0, len(shapes), width)]
    heights, widths = [band[0][0] for band in bands], [columns for _, columns in bands[0]]
    require(shapes == [(rows, columns) for rows in heights for columns in widths], Misfit)
    return sum(heights), sum(widths)
