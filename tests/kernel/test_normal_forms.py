"""Forms and plain signs against the evaluator: each identity, and where it must not be used."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from symagg.kernel.operators import PI, cos, exp, log, mean, sin, sqrt
from symagg.kernel.propositions import ANY, Comparison, Fact
from symagg.kernel.rules import Goal, Have
from symagg.kernel.scope import Premise
from symagg.kernel.terms import Range, Variable
from tests.kernel.building import (
    Family,
    J,
    Max,
    Min,
    Prod,
    S,
    Sum,
    V,
    W,
    X,
    Y,
    Z,
    a,
    accepts,
    b,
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
    m,
    n,
    ne,
    number,
    op,
    p,
    q,
    s,
    statement,
    symbol,
    x,
    y,
    z,
)
from tests.kernel.models import check_term, comparisons, terms

ONE, HALF = number(1), number(1, 2)
from_2, to_p, below, ahead = index(2, n), index(1, p), index(1, j), index(j + 1, n)
from_0, skipping = index(0, n), index(1, n, j)
counted = Variable(0, Range(within=symbol("T", kind="set", numbers="count")))
positive = every(j, gt(a(j)))
INDEPENDENT = {"independent": [(X, Y, V, f)]}


def size(term):
    return op("abs", term)


def has_value(power):
    return Comparison(power, ANY)


# fmt: off
PLAINLY_TRUE = [
    (eq((x + y) ** 2, x**2 + x * y * 2 + y**2),),
    (eq((x**2 - 1) / (x - 1), x + 1), ne(x, 1)),
    (eq(sqrt(x**2), size(x)),),
    (eq(sqrt(x**2), -x), le(x)),
    (eq(sqrt(x * y), sqrt(x) * sqrt(y)), ge(x), ge(y)),
    (eq(sqrt(sqrt(x)) ** 4, x), ge(x)),
    (eq(sqrt(exp(x)), exp(x / 2)),),
    (eq(exp(x / 2) * exp(x / 3), exp(x * 5 / 6)),),
    (eq(exp(log(x) * 2), x**2), gt(x)),
    (eq(log(x**2 * 6), log(size(x)) * 2 + log(number(2)) + log(number(3))), ne(x)),
    (eq(log(x**y), y * log(x)), gt(x)),
    (eq(x ** (y + 1), x**y * x), has_value(x**y), has_value(x ** (y + 1))),
    (eq(x ** (y + z), x**y * x**z), ge(x), ge(y), ge(z)),
    (eq(x ** (p - 1) * x, x**p), ne(x)),
    (eq((-x * y * 2) ** n, number(-2) ** n * x**n * y**n),),
    (eq(number(-1) ** (n * 2), 1),),
    (eq(op("min", x, y) + op("max", x, y), x + y),),
    (eq(op("min", x, y, z), x), le(x, y), le(y, z)),
    (eq(op("floor", op("min", p, q)), op("min", p, q)),),
    (eq(op("floor", Max(j, j * p**2)), Max(j, j * p**2)),),
    (eq(op("delta", x, y) ** 2, op("delta", y, x)),),
    (eq(op("delta", x, y)), lt(x, y)),
    (eq(op("sign", x) * x, size(x)), ne(x)),
    (eq(op("gamma", x + 2), op("gamma", x) * x * (x + 1)), gt(x)),
    (eq(op("gamma", number(3, 2)) * 2, sqrt(PI)),),
    (eq(op("gamma", 2500), op("gamma", 2499) * 2499),),
    (eq(op("binomial", x, 2) * 2, x * (x - 1)),),
    (eq(op("binomial", n + m, m), op("binomial", n + m, n)),),
    (eq(sin(-x) ** 2 + cos(x) ** 2, 1),),
    (eq(Sum(j, a(j) * x + 1), Sum(j, a) * x + n),),
    (eq(Sum(j, j**2) * 6, n * (n + 1) * (n * 2 + 1)),),
    (eq(Sum(j, a), a(1) + Sum(from_2, a)),),
    (eq(Sum(j, a(j + 1) - a(j)), a(n + 1) - a(1)),),
    (eq(Sum(from_0, x**from_0) * (x - 1), x ** (n + 1) - 1), ne(x, 1)),
    (eq(Sum(j, a) * Sum(j, b), Sum(j, Sum(k, a(k) * b(j)))),),
    (eq(Sum(j, Sum(k, g(j, k))), Sum(j, Sum(k, g(k, j)))),),
    (eq(Sum(j, Sum(below, g(j, below))), Sum(j, Sum(index(j, n), lambda i: g(i, j)))),),
    (eq(Sum(j, a(j) ** 2 + Sum(skipping, a(j) * a(skipping))), Sum(j, a) ** 2),),
    (eq(Sum(j, Sum(below, a(j) * a(below))) * 2, Sum(j, a) ** 2 + Sum(j, a(j) ** 2)),),
    (eq(Sum(j, op("delta", j, n) * a(j)), a(n)),),
    (eq(Sum(s, op("in", s, S)), op("size", S)),),
    (eq(Sum(index(1, 3, 2), a), a(1) + a(3)),),
    (eq(Prod(j, a(j) * b(j) * -2), number(-2) ** n * Prod(j, a) * Prod(j, b)),),
    (eq(Sum(index(1, n, x * 2 - x), a), Sum(index(1, n, x), a)),),
    (eq(Sum(j, Sum(below, a) * Sum(k, g(j, k))), Sum(k, Sum(j, Sum(below, a) * g(j, k)))),),
    (eq(Sum(index(0, p), lambda i: a(i + 1) - a(i)), a(p + 1) - a(0)), ge(p)),
    (eq(Prod(index(1, p + 1), a), Prod(to_p, a) * a(p + 1)), ge(p)),
    (eq(Prod(j, exp(a(j))), exp(Sum(j, a))),),
    (eq(Prod(j, x**j), x ** Sum(j, j)), ge(x)),
    (eq(Prod(index(1, n + 1), a), Prod(j, a) * a(n + 1)),),
    (eq(log(Prod(j, a)), Sum(j, log(a(j)))), positive),
    (eq(Min(j, x), x),),
    (eq(mean(X * x + y), mean(X) * x + y),),
    (eq(op("Var", X + Y), op("Var", X) + op("Var", Y) + op("Cov", X, Y) * 2),),
    (eq(mean(Sum(j, V(j) * a(j))), Sum(j, a(j) * mean(V(j)))),),
    (eq(mean(X * exp(Y)), mean(X) * mean(exp(Y))),),
    (eq(mean(Y / X), mean(Y) * mean(ONE / X)), ne(X)),
    (eq(mean(Prod(j, V)), Prod(j, mean(V(j)))),),
    (eq(mean(V(p) * V(q)), mean(V(p)) * mean(V(q))), ne(p, q)),
    (eq(op("Var", Sum(j, V)), Sum(j, op("Var", V(j)))),),
    (gt(x * y * z), gt(x * y), gt(z)),
    (lt(x, z), lt(x, y), le(y, z)),
    (ne(x), gt(sqrt(x))),
    (ge(p, 1), gt(p)),
    (gt(Sum(j, a)), positive),
    (gt(a(n)), positive),
    (gt(a(2)), every(index(1, 3), gt(a(index(1, 3))))),
    (gt(x), every(j, gt(x))),
    (ge(Sum(j, (a(j) - x) ** 2)),),
    (gt(Prod(j, a)), positive),
    (ge(x**y), ge(x), has_value(x**y)),
    (gt(log(x)), gt(x, 1)),
    (gt(PI, exp(ONE)),),
    (le(op("min", x, y, z), y),),
]

# Near each is an identity or a sign that would be false. They have forms, which must be right.
DELICATE = [
    (size(x) + size(x - y), ge(y)),
    (op("delta", x, y),), (op("floor", x),), (op("sign", x),), (op("min", x, y, z),),
    (op("min", x, y),),
    (op("floor", Sum(j, a)),), (op("floor", x**2),), (op("floor", p + x),),
    (op("floor", n**HALF),), (op("floor", number(2) ** p),), (Sum(s, op("floor", s)),),
    (op("binomial", p, n),), (op("binomial", x, 2),),
    (op("gamma", x + 1) + op("gamma", y), gt(x + 1), gt(y)),
    (op("gamma", x + 1), gt(x + 1)),
    (x**n,), ((x * y) ** n,), (x ** (n - 1),), (x ** (p + 1), ge(p + 1)),
    (x ** (p + q), ge(p + q)),
    (x ** (y * 2), has_value(x ** (y * 2))),
    (x ** (y + z), has_value(x ** (y + z)), ge(x)),
    (x ** (y - z), has_value(x ** (y - z)), has_value(x**y), has_value(x**z)),
    ((x * z) ** y, has_value((x * z) ** y)),
    ((x**2) ** y, has_value((x**2) ** y)),
    (x**300 * z * (x + y) / (x + y), gt(z * (x + y))),
    (x + y, gt(x**300 * (x + y) / (x + y))),
    (x * y, ge(x**3 * y**3 * z**2)), (x * y, ge(x**3 * y**3)), (x * y, gt(x * z)),
    (x * y, ge(x * y**3)), (x * y, gt(x * z * y)), (x, ge(sqrt(x**2))), (x, gt(size(y) * (x + 3))),
    (x, ne(exp(x))), (x, ne(x**n + 0), le(n, 2)), (x, ne(x**p)), (x + 1, gt(x / y + ONE / y)),
    (x - 1, gt((x - 2) / y)), (x + y, ne(x), ge(y)), (x - 1, gt(x)), (x, ge(x + y)),
    (a(p), positive), (a(n + 1), positive), (x, every(from_2, gt(x))),
    (a(1), Fact(gt(a(j)), (j,), (gt(b(j)),))),
    (Sum(from_2, a), positive), (Sum(index(1, n, 1), a), positive), (Sum(s, exp(s)),),
    (Prod(j, a), every(j, lt(a(j)))), (Prod(from_2, a), every(j, eq(a(j)))),
    (Sum(to_p, 1),), (Sum(to_p, to_p),), (Sum(index(1, p + 1), a),),
    (Sum(index(2, p), a), ge(p, 1)),
    (Sum(index(0, p), a), ge(p, -1)), (Sum(index(1, p + 1), a), ge(p, -1)),
    (Sum(index(1, n, p), a),), (Sum(index(1, 3, p), a),), (Sum(index(1, n, 1, m), a), le(m, n)),
    (Prod(index(1, n, 1), a),), (Sum(j, Sum(index(1, n, j, p), a)),),
    (Sum(j, op("delta", j, p) * a(j)),), (Sum(j, op("delta", j, n + 1 - j) * a(j)),),
    (Sum(j, x**j),), (Sum(j, exp(j**2)),), (Sum(j, exp(a(j))),), (Sum(j, j * exp(j)),),
    (Sum(s, exp(s)),), (Sum(j, ONE / (exp(j) + 1)),), (Sum(j, ONE / j),),
    (Sum(j, a(j) ** 3 / (sqrt(j + 1) + a(j))), positive),
    (Sum(from_2, log(from_2 - 1) * a(from_2)),), (Sum(index(n, m), a), le(n, m)),
    (Sum(from_2, size(n - 2) / (from_2 - 1) + (from_2 - 1) ** -1),),
    (Sum(from_2, ONE / (x * a(from_2) + 0)), every(from_2, ne(x * a(from_2)))),
    (Sum(j, Sum(below, g(j, below))),), (Sum(j, Sum(below, g(below, j))),),
    (Sum(from_0, Sum(index(1, from_0), lambda i: g(from_0, i) * g(i, from_0))),),
    (Sum(s, Sum(j, g(s, j))),), (Sum(j, Sum(index(1, j * 2), a)),), (Sum(j, Sum(ahead, a)),),
    (Sum(j, a(j) * Sum(index(1, n, p), a)),),
    (Sum(j, Sum(below, a(j) * Family("a")(below))),),
    (Prod(from_2, a),), (Prod(to_p, x),), (Prod(index(1, p + 1), a),), (Prod(s, 0),),
    (Prod(j, a(j) * x),), (Prod(j, a(j) ** j),), (Prod(j, x**j),),
    (Prod(j, size(a(j))),), (Prod(j, -size(a(j)) - 1),), (Prod(index(0, p), a), ge(p, -2)),
    (Min(j, a),), (Max(j, a(j) ** 2),),
    (mean(X * Z),), (mean(X * X),), (mean(a(J) * X),), (mean(V(J) * X),), (mean(V(J) * V(1)),),
    (mean(V(p) * V(q)),), (mean(V(p) * V(q) * V(n)),), (mean(X * exp(X + Y)),),
    (mean(Prod(j, V(j) + X)),), (mean(Prod(j, W)),), (mean(Prod(j, V(j) + V(1))),),
    (mean(Prod(j, V(j) + V(J))),), (mean(V(1) * Max(j, V)),), (mean(exp(V(J) + X) * V(1)),),
    (mean(X * Sum(index(1, n, p), V)),), (mean(X), ne(X)), (X - mean(X),),
    (op("Var", X), gt(X)), (mean(Z * W(1)),), (op("gamma", number(-1, 2)),),
    (x, ne(cos(x))), (Sum(j, number(-1) ** j * exp(j**2)),), (Sum(index(p, n), a), le(p, n)),
    (Sum(counted, Sum(index(1, counted), lambda i: a(i) * a(counted))),),
    (Prod(index(n, m), lambda i: exp(a(i))),), (Prod(j, a(j) ** n),),
    (Prod(to_p, 0), ge(p)), (Prod(index(0, p), lambda i: exp(a(i)) * x), ge(p)),
    (Sum(index(-1, p - 1), a), ge(p)), (Sum(to_p, Sum(index(1, to_p), to_p * a(to_p))), ge(p)),
    (a(n), every(j, gt(a(j + p)))), (a(n), every(j, gt(a(j + HALF)))),
]

WITHOUT_VALUE = [
    (ONE / x,), (x / (y - y),), (log(x), ge(x)), (sqrt(x),), (x**-1,), (x**HALF,), (x**y,),
    (x**y, ge(x)), (x**y, ge(y)), (x ** number(-1, 2), ge(x)), (x ** number(-1, 3),),
    (x**y, Fact(has_value(x**y), (), (gt(z),))), (x**y, has_value(x**z)),
    (op("gamma", x),), (op("gamma", 0),), (op("infinity"),), (op("tan", x),), (op("arcsin", x),),
    (Min(from_2, a),), (Min(index(1, 0), a),), (Min(index(1, n, 1), a),), (Max(s, s),),
    (Sum(j, ONE / a(j)),), (mean(ONE / X),), (Sum(index(3, 1), a),),
]
# fmt: on


def _stated(term, *hypotheses):
    return statement(term if isinstance(term, Comparison) else eq(term), *hypotheses, **INDEPENDENT)


@pytest.mark.parametrize("row", WITHOUT_VALUE)
def test_a_term_that_may_have_no_value_has_no_form(row):
    assert in_scope(_stated(*row), lambda scope: scope.form(row[0]).term) is None


@pytest.mark.parametrize("row", PLAINLY_TRUE)
def test_an_identity_or_a_sign_is_plain_and_true(row):
    stated = _stated(*row)
    assert in_scope(stated, lambda scope: scope.meets(stated.claim))
    assert check_term(stated, 8)


@pytest.mark.parametrize("row", DELICATE)
def test_no_identity_is_used_outside_its_conditions(row):
    assert check_term(_stated(*row))


def test_what_the_evaluator_leaves_open_is_not_settled_by_a_formula():
    assert not accepts(statement(gt(op("binomial", x, -1))))
    assert not accepts(_stated(eq(mean(X * Z), mean(X) * mean(Z))))


def test_powers_that_may_have_no_value_are_not_multiplied_out():
    whole = Family("c", numbers="integer")
    claim = eq(Prod(j, x ** whole(j)), x ** Sum(j, whole))
    assert in_scope(statement(claim), lambda scope: scope.meets(claim)) is False


def test_gamma_steps_down_only_as_far_as_this_scope_allows():
    def work(scope):
        scope.extended(Premise(Fact(gt(x)), 0)).form(op("gamma", x))
        return scope.form(op("gamma", x + 1)).term.head

    assert in_scope(statement(eq(x), gt(x + 1)), work) == "gamma"


def test_a_form_is_not_divided_by_zero():
    assert in_scope(statement(eq(x)), lambda scope: scope.form(x) / 0) is None


def _rewritten(fact, term, *hypotheses):
    def work(scope):
        goal = Have(fact, True).subgoals(Goal(stated, scope, stated.claim))[1]
        return goal.scope.form(term).term

    stated = statement(eq(term), fact, *hypotheses)
    return in_scope(stated, work)


def test_a_rewrite_applies_under_binders_and_only_in_its_range():
    fact = every(j, eq(a(j), x))
    assert _rewritten(fact, Sum(k, a) / n + a(n)) == _rewritten(fact, x * 2)
    for outside in (a(p), a(n + 1), b(n)):
        assert x.head not in _rewritten(fact, outside).symbols


def test_a_rewrite_may_give_one_of_two_nested_sums():
    fact = every(j, eq(Sum(k, g(j, k)), 1))
    assert _rewritten(fact, Sum(k, Sum(j, a(j) * g(j, k))) - Sum(j, a)) == number(0)


def test_the_size_of_a_set_does_not_list_its_members():
    assert _rewritten(Fact(eq(op("size", S), 2)), Sum(s, s + 1) - 2) == Sum(s, s)


def test_a_bound_stays_whole_and_fixed_under_a_rewrite():
    assert x.head not in _rewritten(Fact(eq(n, x)), Sum(j, a)).symbols
    assert not _rewritten(Fact(eq(n, J)), Sum(j, a)).random


@settings(max_examples=300)
@given(terms, st.lists(comparisons, max_size=2))
def test_generated_terms_agree_with_the_evaluator(term, hypotheses):
    check_term(_stated(term, *hypotheses), 6)
