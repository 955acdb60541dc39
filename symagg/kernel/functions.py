"""Normal forms of the operators, from their records and a few identities."""

from collections.abc import Callable
from functools import partial, reduce

from flint import fmpq

from symagg.errors import LimitError
from symagg.kernel import events, matrices, powers
from symagg.kernel.budget import MAX_WRITTEN_OUT, UndefinedError
from symagg.kernel.evaluation import rational_value
from symagg.kernel.operators import HALF, OPERATORS, PI, cos, is_whole, sin, sqrt
from symagg.kernel.propositions import NONNEGATIVE, POSITIVE
from symagg.kernel.ring import Form, Restart
from symagg.kernel.scope import Scope
from symagg.kernel.terms import (
    OPTIMA,
    Binder,
    Expr,
    Operation,
    Rational,
    Variable,
    ordered,
    product,
)

MAX_RIVALS = 2  # An extremum of more is an atom; one of two is written with an absolute value.


def operation(scope: Scope, term: Operation) -> Form:
    """Side conditions: the operator's domain, and that what it `means` has a value."""
    name, parts = term.head, term.parts
    record = OPERATORS[name]
    if name == "pow" and parts[0].head == "norm" and parts[1] == Rational(2):
        return matrices.squared_norm(scope, parts[0])
    if name == "pow":
        return powers.power(scope, *parts)
    if name == "exp":
        return powers.written_exponential(scope, *parts)
    if name == "table":
        raise UndefinedError("it has a matrix that is given by its entries")
    if name == "infinity":
        raise UndefinedError("it does arithmetic on infinity")
    if record.operands:
        return _of_set(scope, name, [*map(scope.canonical, parts[:-1])], parts[-1])
    forms = list(map(scope.form, parts))
    if not all(map(scope.meets, record.domain(*parts))):
        what = "a divisor" if name == "div" else f"the operand of {name}"
        raise UndefinedError(f"{what} is not known to be within the domain")
    if name in matrices.FORMS:
        return matrices.FORMS[name](scope, term)
    if name == "dependence":
        terms = [form.term for form in forms]
        return scope.atom(Operation(name, *ordered(terms[:2]), *ordered(terms[2:])))
    if name in _IDENTITIES and (found := _IDENTITIES[name](scope, *forms)) is not None:
        return found
    if record.means and (found := scope.attempt(scope.form, record.means(*parts))) is not None:
        return found
    return _applied(scope, name, *forms)


def _applied(scope: Scope, name: str, *operands: Form) -> Form:
    record, operands = OPERATORS[name], tuple(map(powers.with_roots_above, operands))
    if record.parity and operands[0] and operands[0].top.leading_coefficient() < 0:
        return _applied(scope, name, -operands[0]) * record.parity
    term = Operation(name, *(operand.term for operand in operands))
    if not term.symbols and not term.variables:
        for point, image in record.points.items():
            if not operands[0] - scope.form(point):
                return scope.form(image)
        if (value := rational_value(term)) is not None:
            return scope.ring.constant(value)
    if name == "cos":
        sine = scope.ring.atom(sin(*term.parts)).top
        scope.ring.relate(cos(*term.parts), 2, 1 - sine**2)
    return scope.atom(term)


def _of_set(scope: Scope, name: str, members: list[Expr], within: Expr) -> Form:
    within = within.with_parts(*map(scope.canonical, within.parts))
    bound = (
        each.variable if isinstance(each, Binder) and each.head in OPTIMA else each
        for each in members
    )
    if any(isinstance(each, Variable) and each.range.within == within for each in bound):
        return scope.ring.constant(1)
    return scope.atom(Operation(name, *members, within))


def _extremum(name: str, scope: Scope, *forms: Form) -> Form:
    """The least or greatest, among those forms that no other is known to beat."""
    direction = 1 if name == "min" else -1

    def beats(a: Form, b: Form) -> bool:
        return scope.shows((b - a) * direction, NONNEGATIVE)

    rivals: list[Form] = []
    for form in forms:
        if not any(beats(other, form) for other in rivals):
            rivals = [*(other for other in rivals if not beats(form, other)), form]
    # Of whole numbers it stays an atom, so that it is still known to be whole.
    if len(rivals) > MAX_RIVALS or (rivals[1:] and all(is_whole(form.term) for form in rivals)):
        return scope.atom(Operation(name, *ordered(form.term for form in rivals)))
    return reduce(lambda a, b: (a + b - powers.absolute(scope, a - b) * direction) / 2, rivals)


def _gamma(scope: Scope, x: Form) -> Form | None:
    """Gamma, stepped up from the lowest positive argument met among those a whole number apart.

    Side condition: the argument is not a pole.
    """
    positive = scope.shows(x, POSITIVE)
    if not positive and (x.value() is None or x.integer() is not None):
        raise UndefinedError("the operand of gamma is not known to be positive")
    if x.integer() is not None or not positive:
        return None
    shift = int(x.offset().floor())
    key, offsets = (x - shift).term, scope.ring.layout.offsets
    lowest = offsets.setdefault(key, shift if x.value() is None else 0)
    if shift < lowest:
        offsets[key] = shift
        raise Restart
    while not scope.shows(x - (shift - lowest), POSITIVE):
        lowest += 1
    base = (x - (shift - lowest)).term
    steps = scope.form(product([base + k for k in range(_few(shift - lowest))]))
    return steps * (scope.form(sqrt(PI)) if base == HALF else scope.atom(Operation("gamma", base)))


def _turned(name: str, scope: Scope, x: Form) -> Form | None:
    """A sine or cosine without the whole quarter turns in its operand."""
    pieces = x.pieces(lambda _: True) if PI in x.atoms() else []
    turns = next((c.value() for c, piece in pieces if piece.term == PI), None)
    if not turns or not (quarters := int((2 * turns).floor())):
        return None
    rest, phase = (x - scope.form(PI) * fmpq(quarters, 2)), quarters + (name == "cos")
    return _applied(scope, "cos" if phase % 2 else "sin", rest) * (1 if phase % 4 < 2 else -1)


def _binomial(scope: Scope, n: Form, k: Form) -> Form | None:
    count = k.integer()
    if count is None or count < 0:
        return None
    return scope.form(product([(n.term - j) / (j + 1) for j in range(_few(count))]))


def _few(count: int) -> int:
    if count > MAX_WRITTEN_OUT:
        raise LimitError(f"it has a product of more than {MAX_WRITTEN_OUT:,} factors")
    return count


_IDENTITIES: dict[str, Callable[..., Form | None]] = {
    "div": lambda _, top, bottom: top / bottom,
    "log": powers.logarithm,
    "sqrt": lambda scope, x: powers.root(scope, x, fmpq(1, 2)),
    "abs": powers.absolute,
    "floor": lambda _, x: x if is_whole(x.term) else None,
    "delta": events.delta,
    "positive": events.positive,
    "gamma": _gamma,
    "sin": partial(_turned, "sin"),
    "cos": partial(_turned, "cos"),
    "binomial": _binomial,
    "min": partial(_extremum, "min"),
    "max": partial(_extremum, "max"),
}
