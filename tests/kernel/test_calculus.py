"""Derivatives against difference quotients, and limits against values near the point."""

import pytest
from flint import fmpq

from symagg.errors import UndecidedError
from symagg.exact.precision import precision
from symagg.kernel.budget import Budget
from symagg.kernel.calculus import Derivatives
from symagg.kernel.domains import conditions
from symagg.kernel.limits import taken
from symagg.kernel.operators import PI, exp, log, mean, sin, sqrt
from symagg.kernel.proof import StatementPremises
from symagg.kernel.propositions import Fact
from symagg.kernel.terms import (
    INFINITY,
    ONE,
    ZERO,
    Binder,
    Range,
    bind,
    infinite,
    integral,
    substitute,
)
from symagg.kernel.values import ball
from tests.kernel.building import (
    Family,
    Max,
    Min,
    Prod,
    S,
    Sum,
    X,
    Y,
    a,
    accepts,
    eq,
    every,
    f,
    g,
    ge,
    gt,
    in_scope,
    index,
    j,
    k,
    le,
    lt,
    n,
    number,
    op,
    statement,
    t,
    x,
    y,
    z,
)
from tests.kernel.models import models

STEP = number(1, 10**20)


def gap_in(model, term):
    with precision(512):
        return abs(ball(model.value(term, {}, {})))


# fmt: off
@pytest.mark.parametrize("term", [
    x * y - x**3, x / (x**2 + y), x**y, y**x, x**x, x**0, x**n, sqrt(x * y), op("abs", x - y),
    op("tanh", sin(x)), op("logit", x / 5), Sum(j, a(j) * x**j), Prod(j, x + a(j)),
    mean(exp(X * x)), op("Var", X * x + Y), op("slope", x**2, y),
])
def test_a_derivative_is_the_limit_of_difference_quotients(term):
    slope = op("slope", Derivatives().of(term, x), term)
    quotient = (substitute(term, {x: x + STEP}) - term) / STEP
    tried = 0
    for model in models(statement(eq(x))):
        try:
            assert gap_in(model, slope - quotient) < 1e-12
            tried += 1
        except UndecidedError:
            continue
    assert tried
# fmt: on


def test_a_derivative_in_one_member_or_of_an_unknown_function():
    calculus = Derivatives()
    assert accepts(statement(eq(calculus.of(Sum(j, a(j) ** 2), a(n)), a(n) * 2)))
    assert calculus.of(Sum(j, g(j, k)), g(k, n)) != calculus.of(Sum(j, g(j, k)), g(n, n))
    assert calculus.of(t * x, t) == x
    count = Family("m", 0, 1, numbers="count")
    assert not accepts(statement(gt(calculus.of(count(x), x))))


@pytest.mark.parametrize(
    ("term", "variable"),
    [
        (mean(X), X),
        (op("in", x, S), x),
        (op("size", Family("A", kind="set")(x)), x),
        (op("floor", x), x),
        (op("sign", x), x),
        (Min(j, a(j) * x), x),
        (Sum(j, n), n),
        (g(x, x), x),
        (integral(lambda u: op("floor", u), ZERO, x), x),
        (integral(lambda u: sin(x * u) ** 3 / u**2, ZERO, INFINITY), x),
        (integral(lambda u: exp(sin(x * u) - u), ZERO, INFINITY), x),
        (integral(lambda u: x / (x**2 + u**2), ZERO, INFINITY), x),
        (integral(lambda u: (x**2 + u**2) ** -2, ZERO, INFINITY), x),
        (integral(lambda u: sin(x / u), ZERO, ONE), x),
    ],
)
def test_no_derivative_is_given(term, variable):
    with pytest.raises(UndecidedError):
        Derivatives().of(term, variable)


@pytest.mark.parametrize(
    ("body", "end", "at_zero"),
    [
        (lambda u: x**3 * exp(-(x**2) * u), INFINITY, False),  # It is x, and seems flat at 0.
        (lambda u: (ONE - exp(-(x**2) * u)) / (u * sqrt(u)), INFINITY, False),  # It is c |x|.
        (lambda u: exp(x * u) * exp(-u), INFINITY, True),
        (lambda u: x**2 * exp(-u), INFINITY, True),
        (lambda u: sin(x * u) * x, ONE, True),
        (lambda u: sin(x * u) * f(u), INFINITY, True),
    ],
)
def test_a_derivative_passes_inside_an_integral_only_where_that_is_right(body, end, at_zero):
    slope = Derivatives().of(integral(body, ZERO, end), x)
    needed = [each.fact.comparison for each in conditions(slope) if not each.fact.variables]
    assert all(accepts(statement(each, eq(x))) for each in needed) == at_zero


def test_a_jump_matters_only_at_an_end_that_moves():
    fixed = integral(lambda u: op("floor", u) * x, ZERO, y)
    assert Derivatives().of(fixed, x).head == "integral"
    assert Derivatives().of(integral(lambda _: op("floor", y), ZERO, x), x) == op("floor", y)


def limit_of(body, point, *hypotheses, side=""):
    stated = statement(eq(x), *hypotheses)
    return in_scope(stated, lambda scope: taken(scope, Binder("limit" + side, t, body, point)))


# fmt: off
LIMITS = [
    (exp(t * sqrt(t)) / exp(t * 2), INFINITY), (exp(t + sqrt(t)) / exp(t), INFINITY),
    (exp(sqrt(t)) / t, INFINITY), (op("arctan", t), INFINITY),
    ((t * x + 1) / (t + y), INFINITY), ((ONE + x / t) ** (t * PI), INFINITY),
    (log(t - x) / t, INFINITY),
    (t**2 * exp(-t), INFINITY), (exp(t * x), -INFINITY, gt(x)), (sqrt(t**2 + 1) / t, -INFINITY),
    (t - log(t), INFINITY), (t * x, INFINITY, lt(x)), (log(exp(t) + 1) / t, INFINITY),
    (Sum(j, exp(a(j) / t)), INFINITY), (Sum(j, a(j) * t + 1) / t, INFINITY),
    ((exp(t) - 1) / t, ZERO), (sin(t) / t, ZERO), (t * log(t**2), ZERO),
    ((t**2 - x**2) / (t - x), x), (op("max", t, y) + op("arctan", t), x),
    ((sin(ONE / t) + 0) / (exp(ONE / t) + 1), INFINITY), ((exp(t) - 1) / (t**2 + 1), ZERO),
    (op("tanh", t), INFINITY), (ONE / t**2, ZERO),
]

UNSETTLED = [
    (op("abs", t) / t, ZERO), (ONE / t, ZERO), (exp(ONE / t), ZERO), (sin(t), INFINITY),
    (t * x, INFINITY), (exp(t * x), INFINITY, le(x)), (x / (x + ONE / t), INFINITY),
    (log(-t) * 0, INFINITY), (sqrt(t) * 0, ZERO), (sqrt(x + ONE / t) * 0, INFINITY),
    (number(-1) ** t * 0, INFINITY), (ONE / t + log(x) * 0 / t, INFINITY), (f(t), ZERO),
    (op("floor", t), ZERO), (op("sign", t), ZERO), (op("Var", exp(X * t)), ZERO),
    (Sum(j, exp(a(j) * t)), INFINITY, every(j, gt(a(j)))), (Max(j, a(j) * t), ZERO),
    (log(log(t)), INFINITY), (op("cos", log(x) * exp(-t)), INFINITY),
    ((t + 1) / op("arctan", t), ZERO),
    (Sum(index(1, op("floor", t) ** 2), ONE / t), INFINITY),
    (ONE / (x / t + ONE / t**2) / t, INFINITY, ge(x)),
    (mean(sqrt(X + t) ** 2) / t, INFINITY),  # X may have no lower bound.
    (bind("sum", Range(ONE), lambda i: t / (t + i) ** 2), INFINITY),  # It is 1. Each term's is 0.
]
# fmt: on


def _agrees(found, body, point, hypotheses):
    far = number(10**12)
    near = [far * infinite(point)] if infinite(point) else [point + ONE / far, point - ONE / far]
    for model in models(statement(eq(x), *hypotheses), 8):
        for value in (substitute(body, {t: each}) for each in near):
            if infinite(found):
                assert model.meets(Fact(gt(value * infinite(found), 1000)))
            else:
                assert gap_in(model, value - found) < fmpq(1, 1000)


@pytest.mark.parametrize("row", LIMITS)
def test_a_limit_is_what_the_values_approach(row):
    _agrees(limit_of(*row), row[0], row[1], row[2:])


@pytest.mark.parametrize("row", UNSETTLED)
def test_no_limit_is_given(row):
    assert limit_of(*row) is None


def test_a_limit_from_one_side():
    assert infinite(limit_of(ONE / t, ZERO, side="-")) == -1
    assert limit_of(exp(ONE / t), ZERO, side="-") == ZERO


def test_a_limit_in_a_hypothesis_gives_only_what_it_needs_everywhere():
    hypothesis = eq(Binder("limit", t, log(x) + ONE / t + log(y + t), INFINITY), z)
    assert accepts(statement(gt(x), hypothesis))
    assert not accepts(statement(gt(y), hypothesis))


def test_a_limit_has_no_form_until_it_is_taken():
    stated = statement(eq(Binder("limit", t, x, y)))
    with pytest.raises(UndecidedError, match="a limit could not be taken"):
        StatementPremises(stated, Budget()).run(lambda goal: goal.scope.form(goal.claim.gap))
