"""Normal forms of integrals and series, and of bounds and optima over any range.

An integral or series that is written is taken to converge. Its pieces may not, so nothing here
changes a variable: linearity and the joining of ranges hold of any linear extension of it.
"""

from collections.abc import Iterator

from symagg.kernel import matrices
from symagg.kernel.budget import UndefinedError
from symagg.kernel.operators import is_whole, log
from symagg.kernel.powers import with_roots_above
from symagg.kernel.propositions import (
    NEGATIVE,
    NIL,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    POSITIVE,
    Comparison,
)
from symagg.kernel.ring import Form
from symagg.kernel.scope import Scope
from symagg.kernel.sums import atom_of, canonical_range, factors_of, over, spread, summed_outside
from symagg.kernel.terms import ONE, ZERO, Binder, Expr, Range, Rational, infinite, integral, walk

_OPPOSITES = {"sup": "inf", "inf": "sup", "argmax": "argmin", "argmin": "argmax"}


def rebuilt(term: Binder, *ends: Expr) -> Binder:
    """The same body between two ends. Its variable has the range that those give it."""
    return integral(term.at, *(ends or term.parts[2:]), term)


def _length(scope: Scope, a: Expr, b: Expr) -> Form:
    """b - a, or where an end is infinite, a number of that sign."""
    if infinite(a) or infinite(b):
        return scope.ring.constant(infinite(b) - infinite(a))
    return scope.form(b - a)


def runs_forward(scope: Scope, term: Binder) -> bool:
    return not term.parts[2:] or scope.shows(_length(scope, *term.parts[2:]), NONNEGATIVE)


def of_integral(scope: Scope, term: Binder) -> Form:
    if not term.parts[2:]:
        term = over(term, canonical_range(scope, term.variable.range))
        return spread(scope, term, scope.form(term.body), _of_piece)
    a, b = (end if infinite(end) else scope.canonical(end) for end in term.parts[2:])
    if not (length := _length(scope, a, b)):
        return length
    if not scope.shows(length, NONNEGATIVE) and (scope.shows(length, NONPOSITIVE) or b.key < a.key):
        return -scope.form(rebuilt(term, b, a))
    term = rebuilt(term, a, b)
    return spread(scope, term, with_roots_above(scope.form(term.body)), _of_piece)


def _of_piece(scope: Scope, term: Binder, piece: Form) -> Form | None:
    x, ends, factors = term.variable, term.parts[2:], factors_of(term.body)
    degree = int(piece.top.total_degree())
    if ends and term.body in (ONE, x, x**degree) and not any(map(infinite, ends)):
        return scope.form((ends[1] ** (degree + 1) - ends[0] ** (degree + 1)) / (degree + 1))
    found = summed_outside(factors, term.of, x)
    found = found or matrices.inward(factors, lambda part: x in part.variables, term.of)
    for corner in _corners(scope, term) if ends else ():
        if found is None and _is_inside(scope, corner, *ends):
            found = rebuilt(term, ends[0], corner) + rebuilt(term, corner, ends[1])
    if found is None and ends and ZERO not in ends:
        scope.form(term.at(ZERO))  # Ranges are joined at 0, if the piece has a value there.
        found = rebuilt(term, ZERO, ends[1]) - rebuilt(term, ZERO, ends[0])
    return None if found is None else scope.form(found)


def _corners(scope: Scope, term: Binder) -> Iterator[Expr]:
    """The points at which the operand of an absolute value or a step in the body is 0."""
    x = term.variable
    steps = (part for part in walk(term.body) if part.head in ("abs", "positive", "delta"))
    for atom in (each for each in steps if each.variables <= term.body.variables):
        gap = atom.parts[0] - atom.parts[1] if atom.parts[1:] else atom.parts[0]
        parts = {own.term: c for c, own in scope.form(gap).pieces(lambda a: x in a.variables)}
        if x in parts and parts.keys() <= {x, ONE} and scope.shows(parts[x], NONZERO):
            point = (-parts[ONE] / parts[x]).term if ONE in parts else ZERO
            yield from () if point.random else (point,)


def _is_inside(scope: Scope, point: Expr, a: Expr, b: Expr) -> bool:
    lengths = _length(scope, a, point), _length(scope, point, b)
    return all(each and scope.shows(each, NONNEGATIVE) for each in lengths)


def of_series(scope: Scope, term: Binder) -> Form:
    term = over(term, canonical_range(scope, term.variable.range))
    return spread(scope, term, scope.form(term.body), _of_tail)


def _of_tail(scope: Scope, term: Binder, _: Form) -> Form | None:
    """A series as one that starts earlier, less its first terms, if those have values."""
    k, factors = term.variable, factors_of(term.body)
    found = summed_outside(factors, term.of, k)
    if found := found or matrices.inward(factors, lambda part: k in part.variables, term.of):
        return scope.form(found)
    lower = k.range.lower
    assert lower is not None
    for corner in _corners(scope, term):
        if is_whole(corner) and scope.meets(Comparison(corner, NONNEGATIVE, lower)):
            parts = over(term, Range(lower, corner - 1)), over(term, Range(corner + 1))
            return scope.form(parts[0] + term.at(corner) + parts[1])
    if (first := scope.form(lower).integer()) and first < 0:
        return scope.form(over(term, Range(lower, -ONE)) + over(term, Range(ZERO)))
    for start in (ZERO, ONE, scope.canonical(lower - Rational(scope.form(lower).offset()))):
        if start == lower:
            return None
        if scope.meets(Comparison(lower, NONNEGATIVE, start)):
            whole = over(term, Range(start)) - over(term, Range(start, lower - 1))
            if (earlier := scope.attempt(scope.form, whole)) is not None:
                return earlier
    return None


def of_bound(scope: Scope, term: Binder) -> Form:
    """A bound or an optimum, without the terms and factors of its body that do not vary.

    Side conditions: the range has a member; a factor has a known sign, which for an optimum is
    not 0. An optimum stands for a point that depends only on which points are best.
    """
    term = over(term, canonical_range(scope, term.variable.range))
    x, ring, body = term.variable, scope.ring, scope.form(term.body)
    if x.range.is_finite and not scope.meets(Comparison(x.range.size, POSITIVE)):
        raise UndefinedError("the range of an extremum may be empty")
    pieces = body.pieces(lambda atom: x in atom.variables) if body else []
    fixed = sum((c for c, piece in pieces if piece.value() is not None), ring.constant(0))
    core, optimum = body - fixed, term.head.startswith("arg")
    if not core:
        return atom_of(scope, term.of(ZERO)) if optimum else fixed
    scale, head = ring.constant(core.factors[0]), term.head
    allowed = [POSITIVE, NEGATIVE] if optimum else [NONNEGATIVE, NONPOSITIVE]
    for part, power in core.factors[1]:
        factor = ring.form(part) ** power
        if x not in factor.term.variables and any(scope.shows(factor, s) for s in allowed):
            scale *= factor
    if not scope.shows(scale, allowed[0]):
        head = _OPPOSITES[head]
        if not scope.shows(scale, allowed[1]):
            scale, head = scale**0, term.head
    inner = (core / scale).term
    if not optimum:
        return fixed + scale * atom_of(scope, Binder(head, x, inner))
    if (plainer := _with_same_order(scope, inner)) is not None:
        return scope.form(Binder(head, x, plainer))
    return atom_of(scope, Binder(head, x, inner))


def _with_same_order(scope: Scope, body: Expr) -> Expr | None:
    """A rising function of a body, where that has fewer roots, exponentials or products."""
    if body.head == "norm":
        return body**2
    heads = {factor.head for factor in factors_of(body)}
    if heads & {"exp", "prod"} and scope.meets_all([Comparison(body, POSITIVE)]):
        return log(body)
    return None


def same_point(scope: Scope, a: Expr, b: Expr) -> bool:
    if infinite(a) or infinite(b):
        return infinite(a) == infinite(b)
    return scope.meets(Comparison(a, NIL, b))
