"""Normal forms of finite sums, products and extrema.

A sum is spread over the monomials of its body, and each is brought to a range that starts at 1.
Nested sums become one sum over several variables, named in a canonical order. A step that would
need a term outside the written range is taken only if that term is shown to have a value.
"""

from collections.abc import Callable
from functools import reduce
from itertools import permutations
from typing import cast

from flint import fmpq_poly

from symagg.kernel import matrices
from symagg.kernel.budget import MAX_WRITTEN_OUT, STEP, UndefinedError
from symagg.kernel.operators import exp, is_whole, mean
from symagg.kernel.powers import has_power
from symagg.kernel.propositions import (
    NONNEGATIVE,
    NONPOSITIVE,
    POSITIVE,
    Comparison,
    membership,
)
from symagg.kernel.ring import Form
from symagg.kernel.scope import Scope
from symagg.kernel.terms import (
    ONE,
    OPTIMA,
    Binder,
    Expr,
    Operation,
    Range,
    Rational,
    Variable,
    bind,
    fresh,
    places,
    product,
    substitute,
    total,
)

MAX_INDICES = 5  # Of one nested sum.
MAX_SHIFT = 12  # Terms split off an end of a range.
MAX_POWER_SUM = 64


def factors_of(piece: Expr) -> list[Expr]:
    """The factors of a canonical monomial, with repeats. A denominator is one factor."""
    if piece.head == "div":
        return [*factors_of(piece.parts[0]), ONE / piece.parts[1]]
    if piece.head == "mul":
        return [part for factor in piece.parts for part in factors_of(factor)]
    if piece.head == "pow" and piece.parts[1] in _SMALL_POWERS:
        return [piece.parts[0]] * _SMALL_POWERS[piece.parts[1]]
    return [piece]


_SMALL_POWERS: dict[Expr, int] = {Rational(k): k for k in range(2, MAX_INDICES + 1)}


def as_sum(term: Expr) -> Binder | None:
    """The term, if it is a finite sum."""
    whole = cast(Binder, term)
    return whole if term.head == "sum" and whole.variable.range.is_finite else None


def summed_outside(
    factors: list[Expr],
    around: Callable[[Expr], Expr],
    bound: Variable | None = None,
    given: tuple[Expr, ...] = (),
) -> Expr | None:
    """A mean or integral of a product, with a finite sum in it moved outside.

    Side conditions: the range of the sum does not depend on the variable that is `bound`, and the
    sum binds no variable of what is `given`.
    """
    for position, factor in enumerate(factors):
        word = matrices.letters(factor)
        moved = (matrices.outward(word, each) for each in word if each.random or bound)
        if (inner := next(filter(None, moved), None)) and bound not in inner.variable.variables:
            inner = over(inner, inner.variable.range, *factors, *given, *filter(None, [bound]))
            body = product([*factors[:position], inner.body, *factors[position + 1 :]])
            return inner.of(around(body))
    return None


def over(term: Binder, span: Range, *around: Expr) -> Binder:
    """The same body over a range, with the first variable that is free for it."""
    return bind(term.head, span, term.at, term, *around)


def binder(scope: Scope, term: Binder) -> Form:
    """Side condition: a minimum or maximum needs a range that is shown not to be empty."""
    span = canonical_range(scope, term.variable.range)
    if (members := _members(scope, span)) is not None:
        if not members and term.head in ("min", "max"):
            raise UndefinedError("it takes an extremum over nothing")
        terms = list(map(term.at, members))
        build = {"sum": total, "prod": product}.get(term.head)
        return scope.form(build(terms) if build else Operation(term.head, *terms))
    term = over(term, span)
    if term.head in ("min", "max") and term.body.head == "exp":  # It is rising.
        return scope.form(Operation("exp", term.of(term.body.parts[0])))
    body = scope.form(term.body)
    term = term.of(body.term)
    if term.head in ("min", "max"):
        if span.excluding or not _is_inhabited(scope, span):
            raise UndefinedError("the range of an extremum may be empty")
        return atom_of(scope, term) if term.variable in body.term.variables else body
    method = _without_skipped if span.excluding else _sum if term.head == "sum" else _product
    found = scope.attempt(method, scope, term, body)
    return atom_of(scope, term) if found is None else found


def canonical_range(scope: Scope, span: Range) -> Range:
    def canonical(term: Expr) -> Expr:
        if term is span.within:
            return term.with_parts(*map(scope.canonical, term.parts))
        found = scope.canonical(term)
        return term if found.random or (is_whole(term) and not is_whole(found)) else found

    span = span.map(canonical)
    return span._replace(excluding=tuple(dict.fromkeys(span.excluding)))


def _is_inhabited(scope: Scope, span: Range) -> bool:
    return span.is_finite and scope.meets(Comparison(span.size, POSITIVE))


def _members(scope: Scope, span: Range) -> list[Expr] | None:
    """The values in a range, if they can be listed."""
    size = scope.form(span.size).integer()
    if span.lower is None or size is None or size > MAX_WRITTEN_OUT:
        return None
    if size < 0:
        raise UndefinedError("texts disagree on a sum whose bounds are the wrong way round")
    skipped = [scope.form(each - span.lower).value() for each in span.excluding]
    if any(offset is None for offset in skipped):
        return None
    return [scope.canonical(span.lower + k) for k in range(size) if k not in skipped]


def atom_of(scope: Scope, term: Binder) -> Form:
    """The atom of a binder. Its variable is renamed once the body shows which others it needs."""
    variable = fresh(term.variable.range, term.variables)
    if variable != term.variable:
        term = Binder(term.head, variable, scope.canonical(term.at(variable)), *term.parts[2:])
    if term.head in OPTIMA and matrices.is_matrix(term):
        return matrices.of_symbol(scope, term)
    return (
        matrices.of_letter(scope, term, term.of) if matrices.is_matrix(term) else scope.atom(term)
    )


def _without_skipped(scope: Scope, term: Binder, _: Form) -> Form | None:
    """Side condition: the skipped value is in the rest of the range."""
    *others, skipped = term.variable.range.excluding
    span = term.variable.range._replace(excluding=tuple(others))
    if term.head != "sum" or not scope.meets_all(membership(skipped, span)):
        return None
    return scope.form(over(term, span)) - scope.form(term.at(skipped))


def _outside(scope: Scope, span: Range, form: Form) -> Form:
    """A part of a body that does not vary. On an empty range it must have a value of its own."""
    return form if form.value() is not None or _is_inhabited(scope, span) else scope.form(form.term)


def _is_ordered(scope: Scope, span: Range) -> bool:
    """Side condition of counting or splitting a range: it has upper - lower + 1 values."""
    return scope.meets(Comparison(span.size, NONNEGATIVE))


def _sum(scope: Scope, term: Binder, body: Form) -> Form:
    return spread(scope, term, body, _sum_of_piece)


def spread(scope: Scope, term: Binder, body: Form, of_piece: Callable[..., Form | None]) -> Form:
    """A linear binder, taken of each monomial of its body in what varies."""
    result = scope.ring.constant(0)
    for coefficient, piece in body.pieces(lambda atom: term.variable in atom.variables):
        part = term.of(piece.term)
        found = scope.attempt(of_piece, scope, part, piece)
        summed = atom_of(scope, part) if found is None else found
        result += _outside(scope, term.variable.range, coefficient) * summed
    return result


def _sum_of_piece(scope: Scope, term: Binder, piece: Form) -> Form | None:
    index, span = term.variable, term.variable.range
    if (picked := _picked_by_delta(scope, term)) is not None:
        return picked
    if scope.shared.inward and (
        moved := matrices.inward(factors_of(term.body), lambda t: index in t.variables, term.of)
    ):
        return scope.form(moved)
    if not _is_ordered(scope, span):
        return None
    if term.body == ONE:
        return scope.form(span.size)
    if span.ends:
        lower, upper = span.ends
        degree = int(piece.top.total_degree())
        if term.body in (index, index**degree) and degree <= MAX_POWER_SUM:
            return scope.form(_power_sum(degree, upper) - _power_sum(degree, lower - 1))
        powers = all(atom.head in ("exp", "pow") for atom in piece.atoms())
        if powers and len(piece.bottom) == 1 and not places(term.body):
            geometric = scope.attempt(_geometric, scope, term, piece, lower, upper)
            if geometric is not None:
                return geometric
        if shift := _least_shift(scope, term):
            shifted = Range(lower + shift, upper + shift)
            return scope.form(bind("sum", shifted, lambda k: term.at(k - shift), term))
        if not _is_standard(scope, span):
            return _from_one(scope, term)
    triangle = scope.attempt(_reflected, scope, term)
    return _nested(scope, term) if triangle is None else triangle


def _picked_by_delta(scope: Scope, term: Binder) -> Form | None:
    """Side condition: the value picked is in the range."""
    index = term.variable
    factors = factors_of(term.body)
    means = [factor for factor in factors if factor.head == "E"]
    # A mean may hold the delta, if the other factors can go inside it.
    inside = means[0].parts[0] if len(means) == 1 else None
    for factor in (*factors, *(factors_of(inside) if inside else ())):
        for other in _solutions(scope, factor, index):
            if index not in other.variables and scope.meets_all(membership(other, index.range)):
                if factor in factors:
                    return scope.form(term.at(other))
                rest = [each for each in factors if each not in means]
                if inside and not any(each.random for each in rest):
                    return scope.form(mean(term.of(product([*rest, inside])).at(other)))
    return None


def _solutions(scope: Scope, factor: Expr, index: Variable) -> list[Expr]:
    """The terms that a delta says are equal to the index. They may hold it themselves."""
    if factor.head != "delta" or index not in factor.variables:
        return []
    if index in factor.parts:
        return [factor.parts[1 - factor.parts.index(index)]]
    return [scope.canonical(index + a - b) for a, b in permutations(factor.parts)]


def _power_sum(degree: int, upper: Expr) -> Expr:
    """1^degree + ... + upper^degree, up to a constant (Faulhaber's formula)."""
    coefficients = fmpq_poly.bernoulli_poly(degree + 1).coeffs()
    terms = [(upper + 1) ** k * Rational(c) for k, c in enumerate(coefficients)]
    return total(terms) / (degree + 1)


def _geometric(scope: Scope, term: Binder, piece: Form, lower: Expr, upper: Expr) -> Form | None:
    """Side condition: each term is the last times one ratio. The division shows that it isn't 1."""
    ratio = (scope.form(term.at(term.variable + 1)) / piece).term
    if term.variable in ratio.variables:
        return None
    return scope.form((term.at(upper + 1) - term.at(lower)) / (ratio - 1))


def _least_shift(scope: Scope, term: Binder) -> int:
    """The least c among the subscripts of the form index + c."""
    entries = (entry for _, entry in places(term.body) if term.variable in entry.variables)
    numbers = (entry for entry in entries if entry.shape == ONE.shape)
    shifts = (scope.form(entry - term.variable).integer() for entry in numbers)
    return min((shift for shift in shifts if shift is not None), default=0)


def _is_standard(scope: Scope, span: Range) -> bool:
    """Whether a range is a set, or runs from 1 to a number from 0 up with nothing added."""
    if span.upper is None:
        return True
    upper = scope.form(span.upper)
    return span.lower == ONE and not upper.offset() and scope.shows(upper, NONNEGATIVE)


def _from_one(scope: Scope, term: Binder) -> Form | None:
    """A sum as the difference of two that start at 1, or a product as their quotient."""
    span = term.variable.range
    ends = [_up_to(scope, term, end) for end in (span.upper, span.lower - 1)]  # type: ignore[operator, arg-type]
    if ends[0] is None or ends[1] is None:
        return None
    return scope.form(ends[0] - ends[1] if term.head == "sum" else ends[0] / ends[1])


def _up_to(scope: Scope, term: Binder, end: Expr) -> Expr | None:
    shift = int(scope.form(end).offset())
    base = scope.form(end - shift)
    if abs(shift) > MAX_SHIFT or (base and not _is_standard(scope, Range(ONE, base.term))):
        return None
    whole = over(term, Range(ONE, base.term))
    steps = range(1, shift + 1) if shift > 0 else range(shift + 1, 1)
    edge = [term.at((base + k).term) for k in steps]
    if term.head == "sum":
        return whole + total(edge) if shift > 0 else whole - total(edge)
    return whole * product(edge) if shift > 0 else whole / product(edge)


def _reflected(scope: Scope, term: Binder) -> Form | None:
    """A sum over k <= j as square + diagonal - mirror image, if the mirror image sorts first."""
    index, factors = term.variable, factors_of(term.body)
    sums = filter(None, map(as_sum, factors))
    inner = next((each for each in sums if each.variable.range == Range(ONE, index)), None)
    if inner is None or index.range.lower != ONE:
        return None
    factors.remove(inner)
    other = fresh(index.range, term.body.variables)
    body = product([*factors, inner.at(other)])
    mirror = substitute(body, {index: other, other: index})
    own, image = map(scope.canonical, (body, mirror))
    if own != image and own.key <= image.key:
        return None
    both = term.of(Binder("sum", other, body)) + term.of(substitute(body, {other: index}))
    if own == image:
        return scope.form(both / 2)
    return scope.form(both - term.of(over(Binder("sum", other, mirror), Range(ONE, index))))


def _nested(scope: Scope, term: Binder) -> Form | None:
    """One sum over the variable of `term` and those of the sums among its factors.

    Side condition of exchanging two sums: neither range depends on the other's variable.
    """
    layers, plain, pending = [term.variable], [], factors_of(term.body)
    while pending:
        inner = as_sum(factor := pending.pop())
        if inner and inner.variable.variables.isdisjoint(set(layers) - {inner.variable}):
            layers.append(fresh(inner.variable.range, term.variables.union(layers)))
            pending += factors_of(inner.at(layers[-1]))
        else:
            plain.append(factor)
    if not 1 < len(layers) <= MAX_INDICES:
        return None
    for layer in layers if scope.before else ():
        # A rewrite may give the sum over one variable, for all values of the others.
        own = [factor for factor in plain if layer in factor.variables]
        summed = scope.form(Binder("sum", layer, product(own))).term
        if not as_sum(summed):
            body = product([summed, *(factor for factor in plain if factor not in own)])
            return scope.form(_summed([other for other in layers if other != layer], body))
    orders = (_named(scope, order, product(plain), term) for order in permutations(layers))
    return scope.atom(min(orders, key=lambda named: named.key))


def _summed(layers: list[Variable], body: Expr) -> Expr:
    return reduce(lambda inner, layer: Binder("sum", layer, inner), reversed(layers), body)


def _named(scope: Scope, layers: tuple[Variable, ...], body: Expr, whole: Expr) -> Expr:
    scope.ring.budget.spend(STEP * len(layers))
    names: dict[Variable, Variable] = {}
    for layer in layers:
        names[layer] = fresh(layer.range, whole.variables.union(names.values()))
    return _summed(list(names.values()), scope.canonical(substitute(body, names)))


def _product(scope: Scope, term: Binder, body: Form) -> Form | None:
    """A product is spread over the factors of its body, if its range is not empty."""
    span = term.variable.range
    if not _is_standard(scope, span):
        return _from_one(scope, term) if _is_ordered(scope, span) else None
    if not _is_inhabited(scope, span):
        return None
    constant, factors = body.factors
    result = scope.ring.constant(1)
    for part, multiplicity in factors:
        flip = -1 if scope.shows(scope.ring.form(part), NONPOSITIVE) else 1
        constant *= flip ** (multiplicity % 2)
        result *= _product_of_factor(scope, term.of(scope.ring.term(part * flip))) ** multiplicity
    return result * scope.form(Rational(constant) ** span.size) if constant else body


def _product_of_factor(scope: Scope, term: Binder) -> Form:
    index, factor = term.variable, term.body
    if index not in factor.variables:
        return scope.form(factor**index.range.size)
    if factor.head == "exp":
        return scope.form(exp(Binder("sum", index, factor.parts[0])))
    if factor.head == "pow" and index not in factor.parts[0].variables:
        base, exponent = factor.parts
        if has_power(scope, scope.form(base), scope.form(exponent)):
            return scope.form(base ** Binder("sum", index, exponent))
    return atom_of(scope, term)
