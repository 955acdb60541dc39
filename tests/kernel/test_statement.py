"""Sorts, scopes and substitution."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from symagg.errors import LimitError, UndecidedError
from symagg.kernel.names import named
from symagg.kernel.operators import mean
from symagg.kernel.propositions import Fact
from symagg.kernel.terms import (
    ONE,
    ZERO,
    Binder,
    Expr,
    Range,
    Rational,
    Unknown,
    Variable,
    places,
    substitute,
)
from tests.kernel.building import (
    A,
    J,
    S,
    Sum,
    V,
    X,
    Y,
    Z,
    a,
    eq,
    every,
    g,
    gt,
    index,
    j,
    k,
    n,
    number,
    op,
    statement,
    symbol,
    t,
    x,
    y,
    z,
)
from tests.kernel.models import binders, models, signs_in

below, local = index(1, j), Variable(-2, j.range)


# fmt: off
@pytest.mark.parametrize("fact", [
    Fact(eq(j)), every(local, eq(local)), Fact(eq(j), (j, j)), Fact(eq(below), (below, j)),
    Fact(eq(S)), Fact(eq(op("size", x))), Fact(eq(Binder("prod", Variable(0, Range(ONE)), x))),
    Fact(eq(Sum(index(1, x), 1))), Fact(eq(Sum(Variable(0, Range(ONE, n, S)), 1))),
    Fact(eq(Sum(Variable(0, Range(None, n)), 1))), Fact(eq(Sum(Variable(0, Range(within=n)), 1))),
    Fact(eq(Sum(Variable(0, Range(excluding=(ZERO,))), 1))), Fact(eq(Sum(t, t))),
    Fact(eq(Unknown(a.head))), Fact(eq(Binder("integral", j, j))), Fact(eq(Binder("sum", j, j, x))),
    Fact(eq(Binder("limit", t, t))), Fact(eq(Binder("limit", j, j, x))),
    Fact(eq(op("nonsense", x))), Fact(eq(op("exp", x, y))), Fact(eq(op("add"))),
    Fact(eq(Expr("add", (x, ONE)))),
    Fact(eq(Binder("sup", index(1, n, 1), x))), every(Variable(0, Range(None, n)), eq(x)),
    every(Variable(0, Range(ZERO, A, interval=(True, True))), eq(x)),
    Fact(eq(op("size", symbol("D", kind="region")))),
])
def test_an_ill_formed_fact_makes_no_statement(fact):
    with pytest.raises(UndecidedError):
        statement(eq(x), fact)
# fmt: on


def test_the_message_names_a_wrong_sort():
    with pytest.raises(UndecidedError, match="a set stands where a scalar"):
        statement(eq(S))
    with pytest.raises(UndecidedError, match="matrices are compared by an inequality"):
        statement(gt(A))


@pytest.mark.parametrize(
    "build",
    [
        lambda: index(1, J),
        lambda: Variable(0, Range(), random=True),
        lambda: Sum(local, a),
        lambda: Sum(j, a(below)),
        lambda: Range().size,
        lambda: Range(None, n).size,
        lambda: Range(within=symbol("D", kind="region")).size,
        lambda: substitute(a(below), {j: n}),
        lambda: substitute(mean(V(j)), {j: J}),
        lambda: substitute(mean(x * Y), {x: X}),
        lambda: substitute(Sum(below, a), {j: J}),
    ],
)
def test_no_variable_leaves_its_scope_and_nothing_random_enters_a_mean(build):
    with pytest.raises(UndecidedError):
        build()


def test_a_random_value_may_stand_outside_a_mean_or_for_another():
    assert substitute(x * mean(X * y), {x: Y, X: Z}) == Y * mean(Z * y)
    assert substitute(mean(x * X), {x: y}) == mean(y * X)


def test_a_bound_variable_is_neither_captured_nor_replaced():
    assert substitute(Sum(j, g(j, k)), {k: j}).at(n) == g(n, j)
    assert substitute(a(j) + Sum(j, a(j) * x), {a(j): y, x: z}) == y + Sum(j, a(j) * z)
    assert [entry for _, entry in places(Sum(j, g(j, k)))] == [k]


@given(binders, st.sampled_from([j, k, j + n, Sum(j, a)]))
def test_substitution_is_evaluation_at_the_new_value(whole, value):
    for model in models(statement(eq(x)), 3):
        try:
            at = {j: number(1).value, k: model.value(n, {}, {})}
            fixed = Rational(model.value(value, at, {}))
            term = substitute(whole, {x: value})
            gap = substitute(term, {j: ONE, k: n}) - substitute(whole, {x: fixed})
            assert signs_in(model, gap) == {0}
        except UndecidedError, LimitError:
            continue


@pytest.mark.parametrize("spelling", ["x", "hat(beta)_OLS'", "bar(bold(x))", "_", "a_b_c''"])
def test_a_name_prints_as_it_was_spelled(spelling):
    assert str(named(spelling)) == spelling
