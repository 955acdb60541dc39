"""Integrals, series and bounds: their forms, their rules and their enclosures."""

from functools import partial

import mpmath
import pytest

from symagg.errors import UndecidedError
from symagg.kernel.evaluation import closed_value
from symagg.kernel.integration import Antiderivative, Substitute
from symagg.kernel.operators import cos, exp, log, sin, sqrt
from symagg.kernel.proof import check
from symagg.kernel.terms import (
    INFINITY,
    ONE,
    ZERO,
    Range,
    bind,
    integral,
    matmul,
    term_of,
)
from symagg.kernel.values import ball
from tests.kernel.building import (
    A,
    Family,
    Sum,
    X,
    Y,
    a,
    accepts,
    by,
    eq,
    every,
    f,
    ge,
    gt,
    in_scope,
    index,
    is_plain,
    j,
    le,
    lt,
    matrix,
    n,
    ne,
    number,
    op,
    p,
    q,
    statement,
    symbol,
    u,
    x,
    y,
)
from tests.kernel.models import Drawn, check_term

g, h = Family("g", 0, 1), Family("h", 1, 1)
REGION, stray = Range(within=symbol("D", kind="region")), index(2, 1)


def area(body, lower, upper):
    return integral(body, term_of(lower), term_of(upper))


def series(body, start):
    return bind("sum", Range(term_of(start)), body)


def over(name, body, span=REGION):
    return bind(name, span, body)


def size(term):
    return op("abs", term)


# fmt: off
PLAINLY_TRUE = [
    (eq(area(lambda t: f(t) * x + g(t), p, q), area(f, p, q) * x + area(g, p, q)),),
    (eq(area(f, p, q), -area(f, q, p)),),
    (eq(area(f, p, 1) + area(f, 1, q), area(f, p, q)),),
    (eq(area(lambda t: t**2 - t, x, y), (y**3 - x**3) / 3 - (y**2 - x**2) / 2),),
    (eq(area(lambda t: Sum(index(1, n, serial=1), lambda i: h(i, t)), 0, 2),
        Sum(j, integral(lambda t: h(j, t), ZERO, number(2), j))),),
    (eq(area(lambda t: matmul(A, u * f(t)), 0, 2), matmul(A, u) * area(f, 0, 2)),),
    (ge(area(lambda t: f(t) ** 2, p, q)), le(p, q)),
    (ge(area(lambda t: exp(f(t)), p, q)), le(p, q)),
    (eq(over("integral", lambda t: f(t) - g(t)), over("integral", f) - over("integral", g)),),
    (eq(over("sup", lambda t: x - f(t) * 2), x - over("inf", f) * 2),),
    (eq(over("sup", lambda t: f(t) * x), over("sup", f) * x), ge(x)),
    (eq(over("inf", lambda t: f(t) * x), over("sup", f) * x), le(x)),
    (eq(over("argmax", lambda t: y - f(t) * x), over("argmin", f)), gt(x)),
    (eq(over("argmax", lambda t: exp(f(t))), over("argmax", f)),),
    (eq(over("sup", lambda t: f(t) * x * 2), over("sup", lambda t: f(t) * x) * 2),),
]

NOT_PLAIN = [
    (ge(area(lambda t: f(t) ** 2, p, q)),),
    (gt(area(lambda t: exp(f(t)), p, q)), le(p, q)),
    (eq(area(lambda t: Sum(index(1, op("floor", t) ** 2, serial=1), a), 0, 2), Sum(j, a) * 2),),
    (eq(area(lambda t: size(t - x), 0, 1), x**2 - x + number(1, 2)),),
    (eq(area(lambda t: op("positive", t * x - 1), 0, INFINITY), 0), gt(x)),
    (eq(over("sup", lambda t: f(t) * x), over("sup", f) * x),),
    (eq(over("sup", lambda t: f(t) + g(t)), over("sup", f) + over("sup", g)),),
    (gt(over("inf", exp, Range())),),
    (ne(over("sup", lambda t: -exp(t), Range())),),
    (ge(over("argmin", lambda t: f(t) ** 2)),),
    (eq(over("argmin", lambda t: f(t) * x), over("argmin", f)), ge(x)),
    (eq(over("argmin", lambda t: f(t) * exp(t)), over("argmin", lambda t: log(size(f(t))) + t)),),
    (eq(series(lambda i: a(i + 1) - a(i), 1), -a(1)),),
    (eq(series(a, 1), series(a, 2)),),
    # The partial sums may be spikes of area 1 that tend to 0 at each point.
    (eq(area(lambda t: series(lambda i: h(i, t), 1), 0, 1),
        series(lambda i: area(lambda t: h(i, t), 0, 1), 1)),),
    (eq(series(lambda i: a(i) * op("delta", i, p), 0), a(p)),),
    (eq(series(lambda i: a(i) * op("delta", i, x), 0), a(x)), ge(x)),
    (eq(series(lambda i: ONE / i**2, 1), series(lambda i: ONE / i**2, 0)),),
    (eq(series(a, p), series(a, 0) - Sum(index(0, p - 1), a)),),
]
# fmt: on


@pytest.mark.parametrize("row", PLAINLY_TRUE)
def test_an_identity_or_a_sign_is_plain_and_true(row):
    stated = statement(*row)
    assert is_plain(stated)
    compared = check_term(stated, 6)
    assert compared or not row[0].gap.symbols & {f.head, h.head}


@pytest.mark.parametrize("row", NOT_PLAIN)
def test_what_is_false_is_not_plain(row):
    assert not is_plain(statement(*row))


def test_a_series_gives_up_its_first_terms():
    assert is_plain(statement(eq(series(a, 0), a(0) + a(1) + series(a, 2))))
    assert is_plain(statement(eq(series(a, 1), Sum(j, a) + series(a, n + 1))))


@pytest.mark.parametrize(
    "term",
    [area(lambda t: ONE / t**2, -1, 1), area(log, x, 1), over("sup", a, Range(number(2), n))],
)
def test_a_term_that_may_have_no_value_has_no_form(term):
    assert in_scope(statement(eq(term)), lambda scope: scope.form(term).term) is None


def test_ranges_are_joined_under_a_sum_whose_bound_moves():
    def body(t):
        return Sum(index(1, op("floor", t) ** 2, serial=1), a)

    assert is_plain(statement(eq(area(body, 0, 1) + area(body, 1, 3), area(body, 0, 3))))


def test_no_side_condition_gives_a_value_to_a_formula_that_has_none():
    assert not accepts(statement(eq(area(lambda t: log(t - 1) * 0, 0, 1))))


@pytest.mark.parametrize("body", [lambda t: size(t * x - 1), lambda t: size(t - X)])
def test_ranges_are_joined_across_a_corner_that_may_not_exist_or_is_random(body):
    claim = eq(area(body, 0, 1) + area(body, 1, 3), area(body, 0, 3))
    assert is_plain(statement(claim, gt(X, 1), lt(X, 2)))


@pytest.mark.parametrize(
    "term", [series(lambda i: ONE / i, 1), area(exp, 0, INFINITY), over("sup", exp, Range())]
)
def test_what_diverges_is_not_below_infinity(term):
    assert not accepts(statement(lt(term, INFINITY)))


def test_a_series_is_cut_at_a_step():
    assert is_plain(statement(eq(series(lambda i: a(i) * op("delta", i, n), 0), a(n))))


def test_a_fixed_matrix_comes_out_of_an_integral_or_a_series():
    column = matrix("c", n, indices=1)
    for whole in (partial(series, start=0), partial(area, lower=0, upper=1)):
        assert is_plain(
            statement(eq(whole(lambda t: matmul(A, column(t))), matmul(A, whole(column))))
        )


def test_an_optimum_is_not_taken_of_a_logarithm_that_may_have_no_value():
    term = over("argmin", lambda t: f(t) * exp(t))
    assert check_term(statement(eq(term)))


def test_the_variable_of_an_integral_is_positive_if_both_ends_are():
    claim = eq(area(lambda t: t / t, 1, x), x - 1)
    assert is_plain(statement(claim, gt(x)))
    assert not is_plain(statement(claim, ne(x)))


def test_ranges_are_not_joined_across_a_pole():
    term = area(lambda t: f(t) / t, 1, 2)
    assert check_term(statement(eq(term))) == 0  # The evaluator has no value for it.
    assert in_scope(statement(eq(term)), lambda scope: scope.form(term).term.head) == "integral"


# The antiderivative, the ends, and then the value that it gives, or would but for a side condition.
@pytest.mark.parametrize(("primitive", "slope", "ends", "value", "holds"), [
    (exp, exp, (x, y), exp(y) - exp(x), True),
    (lambda t: -ONE / t, lambda t: ONE / t**2, (1, INFINITY), ONE, True),
    (lambda t: t * log(t) - t, log, (0, 1), -ONE, True),
    (lambda t: t * log(t) - t, log, (1, 0), ONE, True),
    (exp, exp, (0, 1), exp(ONE), False),
    (exp, lambda t: exp(t) + 1, (0, 1), exp(ONE) - 1, False),
    (lambda t: -ONE / t, lambda t: ONE / t**2, (-1, 1), number(-2), False),
    (lambda t: log(size(t)), lambda t: ONE / t, (-1, 1), ZERO, False),
    (lambda t: size(t) / t, lambda t: ZERO, (-1, 1), number(2), False),
    (lambda t: op("floor", t), lambda t: ZERO, (0, 1), ONE, False),
    (lambda t: op("arctan", ONE / t), lambda t: -ONE / (t**2 + 1), (-1, 1), op("pi") / 2, False),
    (sin, cos, (0, INFINITY), ZERO, False),
    (log, lambda t: ONE / t, (1, INFINITY), ZERO, False),
    (lambda t: t**-n, lambda t: t ** (-n - 1) * -n, (0, 1), ONE - ZERO**-n, False),
    (lambda t: exp(t) + stray * 0, exp, (0, 1), exp(ONE) - 1, False),
])  # fmt: skip
def test_an_antiderivative_needs_values_throughout_and_finite_ends(
    primitive, slope, ends, value, holds
):
    claim = eq(area(slope, *ends), value)
    rule = Antiderivative(integral(primitive, *map(term_of, ends), stray))
    assert accepts(statement(claim), by(rule)) == holds


def test_a_limit_at_an_end_needs_the_side_from_which_it_is_reached():
    """For a positive x the last term is -pi/2."""
    primitive = area(lambda t: op("arctan", ONE / t), 0, x)
    claim = eq(area(lambda t: -ONE / (t**2 + 1), 0, x), op("arctan", ONE / x) + op("pi") / 2)
    inside = every(primitive.variable, ne(primitive.variable))
    assert accepts(statement(claim, lt(x), inside), by(Antiderivative(primitive)))
    assert not accepts(statement(claim, ne(x), inside), by(Antiderivative(primitive)))


WHOLE, SERIES = area(f, 0, 1), series(a, 1)


@pytest.mark.parametrize(("whole", "path", "other", "holds"), [
    (WHOLE, area(lambda t: t / 2, 0, 2), area(lambda t: f(t / 2), 0, 2) / 2, True),
    (WHOLE, area(lambda t: ONE - t, 1, 0), area(lambda t: f(ONE - t), 0, 1), True),
    (WHOLE, area(exp, -INFINITY, 0), area(lambda t: f(exp(t)) * exp(t), -INFINITY, 0), True),
    (SERIES, series(lambda i: i + 1, 0), series(lambda i: a(i + 1), 0), True),
    (WHOLE, area(lambda t: t / 2, 0, 1), area(lambda t: f(t / 2), 0, 1) / 2, False),
    (WHOLE, area(lambda t: t / 2, 0, 2), area(lambda t: f(t / 2), 0, 2), False),
    (WHOLE, area(lambda t: t * t * 2 - t, 0, 1),
     area(lambda t: f(t * t * 2 - t) * (t * 4 - 1), 0, 1), False),
    (WHOLE, series(lambda i: i, 1), WHOLE, False),
    (SERIES, series(lambda i: i * 2 - 1, 1), series(lambda i: a(i * 2 - 1), 1), False),
    (SERIES, series(lambda i: i + 1, 1), series(lambda i: a(i + 1), 1), False),
    (SERIES, Sum(j, j), Sum(j, a), False),
    (Sum(j, a), series(lambda i: i, 1), SERIES, False),
    (SERIES, over("sup", lambda i: i, Range(ONE)), over("sup", a, Range(ONE)), False),
])  # fmt: skip
def test_a_change_of_variable_joins_the_same_ends_without_turning(whole, path, other, holds):
    assert accepts(statement(eq(whole, other)), by(Substitute(whole, path))) == holds


@pytest.mark.parametrize(
    "rule",
    [
        Antiderivative(Sum(j, a)),
        Antiderivative(over("integral", f)),
        Antiderivative(op("add", x, y, ONE)),
        Antiderivative(area(lambda t: t**p, -1, 1)),  # It has no value at 0 if p is negative.
        Antiderivative(area(lambda t: exp(-ONE / t**2) * 0 + op("arctan", ONE / t), 0, x)),
        Substitute(WHOLE, x),
        Substitute(WHOLE * 0, x * 0),
        Substitute(WHOLE, area(lambda t: t + stray * 0, 0, 1)),
    ],
)
def test_a_rule_of_integration_says_no(rule):
    with pytest.raises(UndecidedError):
        check(statement(eq(WHOLE * 0), ne(x)), by(rule))


def test_a_variable_is_changed_only_in_what_is_written_to_converge():
    """Shifting the divergent sum of the a_k would show that they tend to 0."""
    claim = eq(series(lambda i: a(i + 1) - a(i), 1), -a(1))
    assert not accepts(statement(claim), by(Substitute(SERIES, series(lambda i: i + 1, 0))))
    unwritten = eq(series(lambda i: a(i) * 2, 1), series(lambda i: a(i + 1) * 2, 0))
    assert not accepts(statement(unwritten), by(Substitute(SERIES, series(lambda i: i + 1, 0))))


@pytest.mark.parametrize(
    ("ours", "theirs", "ends"),
    [
        (lambda t: exp(t**3) - cos(t), lambda t: mpmath.exp(t**3) - mpmath.cos(t), (1, -1)),
        (lambda t: sqrt(t) * log(t), lambda t: mpmath.sqrt(t) * mpmath.log(t), (1, 3)),
        (lambda t: size(t) * t**-ONE * t**3, lambda t: abs(t) * t**2, (-2, -1)),
        (lambda t: op("add", op("sinh", t)), mpmath.sinh, (0, 1)),
    ],
)
def test_an_enclosure_holds_the_integral(ours, theirs, ends):
    found = ball(closed_value(area(ours, *ends)))
    assert found.rad() < 1e-9
    assert float(found.mid()) == pytest.approx(float(mpmath.quad(theirs, ends)))


@pytest.mark.parametrize(
    "term",
    [
        area(lambda t: ONE / t, -1, 1),
        area(lambda t: sqrt(t) ** 2, -2, -1),
        area(lambda t: log(t) - log(t * 2), -2, -1),
        area(lambda t: op("floor", t), 0, 2),
        area(lambda t: op("ones", 2) * exp(t), 0, 1),
        area(exp, -INFINITY, 0),
        area(lambda t: number(-2) ** t, 0, 1),
        series(lambda i: ONE / i, 1),
        area(lambda t: area(lambda r: ONE / r, 0, t), 0, 1),
    ],
)
def test_what_has_no_real_value_or_no_method_has_no_enclosure(term):
    with pytest.raises(UndecidedError):
        closed_value(term)


@pytest.mark.parametrize(
    "term",
    [
        area(f, 0, number(1, 2)),
        area(lambda t: op("Var", X * t), 0, 1),
        area(lambda t: op("E|", X * t, Y), 0, 1),
    ],
)
def test_an_integral_is_not_read_from_part_of_a_cell_or_from_one_outcome(term):
    model = Drawn(statement(eq(term)), 1)
    model.worked = lambda whole: in_scope(statement(eq(whole)), lambda s: s.canonical(whole))
    with pytest.raises(UndecidedError):
        model.value(term, {}, {None: 0})
