"""Normal forms of powers, exponentials, logarithms and absolute values.

Logarithms and roots are split over the absolute values of the factors, which is right whatever
their signs. An absolute value is dropped only where the sign is known.
"""

from functools import reduce
from math import lcm
from operator import mul

from flint import fmpq

from symagg.kernel.budget import UndefinedError
from symagg.kernel.operators import exp, is_whole, log
from symagg.kernel.propositions import (
    ANY,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    POSITIVE,
    Comparison,
    Fact,
)
from symagg.kernel.ring import Form, Poly, Restart
from symagg.kernel.scope import Scope, choices
from symagg.kernel.terms import ONE, Binder, Expr, Operation, Rational

SMOOTH_BITS = 20  # Integers are split into primes up to this size; the rest stays whole.
MAX_FACTORED_BITS = 512


def power(scope: Scope, base: Expr, exponent: Expr) -> Form:
    """Side conditions: a root needs a base from 0 up, and a negative exponent one that is not 0."""
    below, above = scope.form(base), scope.form(exponent)
    value = above.value()
    if value is not None and (value >= 0 or scope.meets(Comparison(base, NONZERO))):
        if value.q == 1:
            return below ** int(value.p)
        if scope.meets(Comparison(base, NONNEGATIVE)):
            return root(scope, below, value)
    if value is not None and (value.q % 2 == 0 or value < 0):
        raise UndefinedError("a power is not known to have a value")
    if scope.meets(Comparison(base, POSITIVE)):
        return exponential(scope, above * logarithm(scope, below))
    return _of_any_base(scope, below, above)


def _of_any_base(scope: Scope, base: Form, exponent: Form) -> Form:
    """A power whose base may be 0 or less. An odd root is the real one.

    Side condition: it has a value, unless the exponent is whole. Then 0^-1 stands for 0.
    Those of x^(a + cb) = x^a (x^b)^c: both powers have values, c is whole, and c is
    positive unless x is not 0.
    """
    ring = scope.ring
    plain = exponent.value() is not None or is_whole(exponent.term)
    if not plain and not has_power(scope, base, exponent):
        raise UndefinedError("a power is not known to have a value")
    nonzero = scope.shows(base, NONZERO)
    parts = [(c, ring.form(ring.monomial(p.items()))) for c, p in ring.monomials(exponent.top)]
    splits = exponent.bottom.is_one() and all(
        c.q == 1 and (c > 0 or nonzero) and has_power(scope, base, part) for c, part in parts
    )
    if not splits:
        return _whole_power(scope, base, exponent.term)
    return reduce(mul, (_whole_power(scope, base, part.term, int(c.p)) for c, part in parts))


def has_power(scope: Scope, base: Form, exponent: Form) -> bool:
    """Whether base^exponent is shown to have a value, if only by a premise that says so."""
    if is_whole(exponent.term):
        return scope.shows(exponent, NONNEGATIVE) or scope.shows(base, NONZERO)
    if scope.shows(base, NONNEGATIVE) and scope.shows(exponent, NONNEGATIVE):
        return True

    def gives(fact: Fact, members: tuple[Expr, ...]) -> bool:
        guards, instance = fact.at(members)
        parts = map(scope.canonical, instance.left.parts)
        return scope.meets_all(guards) and list(parts) == [base.term, exponent.term]

    for fact, bit, _ in scope.premises:
        if fact.comparison.signs == ANY and fact.comparison.left.head == "pow":
            for members in choices(fact, [base.term, exponent.term]):
                if scope.unless_circular((fact, members), gives, fact, members):
                    scope.shared.used |= bit
                    return True
    return False


def _whole_power(scope: Scope, base: Form, exponent: Expr, times: int = 1) -> Form:
    """A power to a power, spread over the factors of its base if the exponent is whole."""
    ring = scope.ring
    if exponent == ONE:
        return base**times
    if not base and scope.meets(Comparison(exponent, POSITIVE)):
        return base**times
    if not base or not is_whole(exponent):
        return scope.atom(base.term**exponent) ** times
    constant, factors = base.factors
    rate = logarithm(scope, ring.constant(abs(constant)))
    result = exponential(scope, scope.form(exponent) * rate)
    for part, multiplicity in factors:
        factor = ring.form(part)
        if scope.shows(factor, POSITIVE):
            result *= scope.form(factor.term**exponent) ** multiplicity
        else:
            result *= scope.atom(factor.term**exponent) ** multiplicity
    sign, result = Rational(-1) ** exponent, result**times
    if constant > 0 or times % 2 == 0:
        return result
    if base.value() != -1:
        return result * scope.form(sign)
    ring.relate(sign, 2, ring.unit)
    return result * scope.atom(sign)


def written_exponential(scope: Scope, exponent: Expr) -> Form:
    """exp of a term. A written sum is split first, before its denominators can merge."""
    if exponent.head == "neg":
        return written_exponential(scope, exponent.parts[0]) ** -1
    if exponent.head == "add":
        return reduce(mul, (written_exponential(scope, part) for part in exponent.parts))
    return exponential(scope, scope.form(exponent))


def exponential(scope: Scope, exponent: Form) -> Form:
    """The terms of the exponent are grouped first, so that each has its least denominator."""
    exponent = with_roots_above(exponent)
    result, below = scope.ring.constant(1), scope.ring.degrees(exponent.bottom)
    groups = [exponent]
    if len(exponent.bottom) > 1:
        groups = [c * piece for c, piece in exponent.pieces(lambda atom: atom not in below)]
    for coefficient, piece in (each for group in groups for each in group.pieces(lambda _: True)):
        rate, key = coefficient.top.leading_coefficient(), piece.term
        if key.head == "log":
            result *= root(scope, scope.form(key.parts[0]), rate)
        else:
            parts = _denominator(scope, exp(key), rate)
            result *= scope.atom(exp((piece / parts).term)) ** int(rate * parts)
    return result


def with_roots_above(form: Form) -> Form:
    """One form for equal operands: 1/sqrt(x) becomes sqrt(x)/x, which is that of x^(-1/2)."""
    ring = form.ring
    for atom, count in ring.degrees(form.bottom.term_content()).items():
        if atom in ring.relations and atom.head == "pow":
            lift = ring.atom(atom) ** (ring.degrees(ring.relations[atom])[atom] - count)
            form = ring.form(form.top) * lift / (ring.form(form.bottom) * lift)
    return form


def _denominator(scope: Scope, key: Expr, exponent: fmpq) -> int:
    """The q for which every power of `key` in the claim is a whole power of its q-th root."""
    roots = scope.ring.layout.roots
    parts = roots.setdefault(key, int(exponent.q))
    if parts % exponent.q:
        roots[key] = lcm(parts, int(exponent.q))
        raise Restart
    return parts


def _primes(value: fmpq) -> list[tuple[int, int]]:
    found = []
    for number, direction in ((abs(value.p), 1), (value.q, -1)):
        small = number.bit_length() <= MAX_FACTORED_BITS
        factors = number.factor_smooth(SMOOTH_BITS) if small else [(number, 1)]
        found += [(int(prime), direction * int(count)) for prime, count in factors]
    return found


def _magnitudes(scope: Scope, form: Form) -> list[tuple[Form, int]]:
    """Nonnegative factors, with their multiplicities, whose product is |form|."""
    constant, factors = form.factors
    primes = [(scope.ring.constant(prime), count) for prime, count in _primes(constant)]
    return primes + [(_magnitude(scope, part), count) for part, count in factors]


def _magnitude(scope: Scope, poly: Poly) -> Form:
    """Side condition: |p| is p or -p only where that sign is shown."""
    form = scope.ring.form(poly)
    if scope.shows(form, NONNEGATIVE):
        return form
    if scope.shows(form, NONPOSITIVE):
        return -form
    atom = Operation("abs", form.term)
    scope.ring.relate(atom, 2, scope.ring.multiply(poly, poly))
    return scope.atom(atom)


def absolute(scope: Scope, form: Form) -> Form:
    constant, factors = form.factors
    parts = (_magnitude(scope, part) ** count for part, count in factors)
    return reduce(mul, parts, scope.ring.constant(abs(constant)))


def root(scope: Scope, base: Form, exponent: fmpq) -> Form:
    """|base| to a rational power."""
    if not base:
        return base ** (1 if exponent > 0 else -1)
    parts = (_root_of_factor(scope, f, exponent * count) for f, count in _magnitudes(scope, base))
    return reduce(mul, parts, scope.ring.constant(1))


def _root_of_factor(scope: Scope, factor: Form, exponent: fmpq) -> Form:
    if exponent.q == 1:
        return factor ** int(exponent.p)
    key = factor.term
    if key.head == "exp":
        return exponential(scope, scope.form(key.parts[0]) * exponent)
    if key.head == "pow" and key in scope.ring.relations and isinstance(key.parts[1], Rational):
        return root(scope, scope.form(key.parts[0]), exponent * key.parts[1].value)
    if not factor.bottom.is_one():
        return scope.atom(key ** Rational(exponent))
    parts = _denominator(scope, key, exponent)
    atom = key ** Rational(fmpq(1, parts))
    scope.ring.relate(atom, parts, factor.top)
    whole, rest = divmod(int(exponent * parts), parts)
    return factor**whole * scope.atom(atom) ** rest


def logarithm(scope: Scope, form: Form) -> Form:
    """log |form|, for a form that is not zero."""
    result = scope.ring.constant(0)
    for factor, count in _magnitudes(scope, form):
        result += _logarithm_of_factor(scope, factor.term) * count
    return result


def _logarithm_of_factor(scope: Scope, factor: Expr) -> Form:
    def log_size(term: Expr) -> Expr:
        return log(Operation("abs", term))

    inner = factor.parts[0] if factor.head == "abs" else factor
    spread = None
    if inner.head == "exp":
        spread = inner.parts[0]
    elif inner.head == "pow":
        spread = inner.parts[1] * log_size(inner.parts[0])
    elif isinstance(inner, Binder) and inner.head == "prod":
        spread = Binder("sum", inner.variable, log_size(inner.body))
    found = None if spread is None else scope.attempt(scope.form, spread)
    return scope.atom(log(factor)) if found is None else found
