"""Conditional means and indicators: each identity, and where it must not be used."""

from functools import partial

import pytest
from flint import fmpq
from hypothesis import given, settings
from hypothesis import strategies as st

from symagg.kernel.budget import Budget
from symagg.kernel.evaluation import FiniteModel
from symagg.kernel.operators import exp, mean
from symagg.kernel.terms import matmul, transpose
from tests.kernel.building import (
    J,
    Max,
    Prod,
    S,
    Sum,
    V,
    W,
    X,
    Y,
    Z,
    accepts,
    eq,
    f,
    ge,
    gt,
    is_plain,
    j,
    k,
    le,
    lt,
    matrix,
    n,
    ne,
    op,
    rewriting,
    s,
    statement,
    symbol,
    x,
)
from tests.kernel.models import check_term, models, signs_in

E, step, delta = (partial(op, name) for name in ("E|", "positive", "delta"))
F, law, other = (
    symbol("F", kind="event", random=True),
    symbol("p", random=True),
    symbol("q", random=True),
)
column = matrix("r", n, random=True)
row = transpose(column)
MUTUAL = {"independent": [(X, Y, Z, V, column)]}


def apart(*terms):
    return eq(op("dependence", *terms))


# fmt: off
PLAINLY_TRUE = [
    (eq(mean(E(Y, X)), mean(Y)),),
    (eq(E(E(Y, X, Z), X), E(Y, X)),),
    (eq(E(E(Y, X), X, Z), E(Y, X)),),
    (eq(E(f(X) * Y + x, X), f(X) * E(Y, X) + x),),
    (eq(mean(Z * E(Y, X)), mean(Y * E(Z, X))),),
    (eq(E(Y, x), mean(Y)),),
    (eq(Sum(k, E(Sum(j, V), W(k))), Sum(k, Sum(j, E(V(j), W(k))))),),
    (eq(E(Sum(j, f(X * j)), X), Sum(j, f(X * j))),),
    (eq(E(Y * X, X), X * mean(Y)), apart(X, Y)),
    (eq(E(X * Y, Z), E(X, Z) * E(Y, Z)), apart(X, Y, Z)),
    (eq(E(X, Y, Z), E(X, Z)), apart(X, Y, Z)),
    (gt(E(X, Y)), gt(X)),
    (eq(F**2, F),),
    (eq(Sum(j, j * mean(delta(J + 1, j))), mean(J) + 1), ge(J), lt(J, n)),
    (le(F, 1),),
    (eq(step(X) + step(-X) + delta(X, 0), 1),),
    (eq(step(X - x) * delta(X, x)),),
    (eq(step(X * x), step(-X)), lt(x)),
    (eq(step(X**2), -delta(X, 0) + 1),),
    (eq(step(exp(X) - exp(x)), step(X - x)),),
    (eq(delta(X * 2, Y * 2), delta(Y, X)),),
    (eq(delta(X, 0)), gt(X)),
    (eq(step(X)), le(X)),
]

FALSE = [
    (eq(E(E(Y, X), Z), E(Y, Z)),),
    (eq(E(E(Y, X), X, Z), E(Y, X, Z)),),
    (eq(E(X * Y, X + Y), X * E(Y, X + Y)),),
    (eq(mean(Z * E(Y, X)), mean(Z * Y)),),
    (eq(mean(E(X, Z) * E(Y, Z)), mean(X * Y)),),
    (eq(E(V(J), V(1)), V(J)),),
    # In its own form, the inner sum has the variable of the outer.
    (eq(Sum(j, E(Sum(k, V), V(j))), Sum(j, V) * n),),
    (eq(Sum(j, E(Max(k, V), V(j))), Max(j, V) * n),),
    (eq(Sum(j, E(Y * Sum(k, V), W(j))), Sum(j, E(Y * V(j), W(j))) * n),),
    (eq(E(X, X + Y), mean(X)), apart(X, Y)),
    (eq(E(X * Y, Z, Z * X * Y), E(X * Y, Z)), apart(X, Y, Z)),
    (eq(E(X * Y, X + Y), E(X, X + Y) * E(Y, X + Y)), apart(X, Y)),
    (eq(step(X * x), step(X)), ge(x)),
    (eq(step(X * x), step(X)), ne(x)),
    (eq(step(X * Y**2), step(X)),),
    (eq(step(X), 1), ge(X)),
    (eq(Sum(s, mean(delta(X + Y, s))), 1), gt(op("in", X, S))),
    (eq(Sum(j, V(j) * mean(delta(J + 1, j))), mean(V(J + 1))), ge(J), lt(J, n)),
    (eq(step(-X), -step(X) + 1),),
    (eq(step(exp(X) - x), step(X - op("log", op("abs", x)))), ne(x)),
    (eq(step(X**2), 1),),
    (eq(delta(X * x, 0), delta(X, 0)),),
    (eq(delta(X**2, 1), delta(X, 1)),),
]

# Each is false for two coins and their parity, or for laws that differ. The evaluator has neither.
FALSE_ELSEWHERE = [
    (eq(mean(X * Y * Z), mean(X) * mean(Y) * mean(Z)), apart(X, Y), apart(Y, Z), apart(X, Z)),
    (eq(E(X, Y, Z), mean(X)), apart(X, Y), apart(X, Z)),
    (eq(E(X * Y, Z), E(X, Z) * E(Y, Z)), apart(X, Y)),
    (eq(mean(X * Y), mean(X) * mean(Y)), apart(X, Y, Z)),
    (eq(op("E_", X * Y, law), op("E_", X, law) * op("E_", Y, law)), apart(X, Y, law)),
    (eq(op("E_", op("E_", X, other), law), op("E_", X, law)),),
    (eq(mean(op("E_", X, law)), mean(X)),),
    (eq(op("E_", E(X, law, Y), law), op("E_", X, law)),),
]
# fmt: on


@pytest.mark.parametrize("row", PLAINLY_TRUE)
def test_an_identity_or_a_sign_is_plain_and_true(row):
    stated = statement(*row)
    assert is_plain(stated)
    assert check_term(stated, 2)


@pytest.mark.parametrize("row", FALSE)
def test_what_is_false_is_not_plain(row):
    stated = statement(*row)
    assert not is_plain(stated)
    found = (signs_in(model, stated.claim.gap) for model in models(stated, 60))
    assert not all(signs <= stated.claim.signs for signs in found)


@pytest.mark.parametrize("row", FALSE_ELSEWHERE)
def test_independence_and_the_tower_rule_go_no_further_than_they_should(row):
    assert not is_plain(statement(*row))


@pytest.mark.parametrize(
    ("claim", "holds"),
    [
        (eq(E(X * Y, Z), mean(X) * mean(Y)), True),
        (eq(E(X, X + Y, Z), E(X, X + Y)), True),
        (eq(E(V(1), V(2)), mean(V(1))), True),
        (eq(E(V(1), V(n)), mean(V(1))), False),
        (eq(E(X * Y, X + Y), E(X, X + Y) * E(Y, X + Y)), False),
        (eq(E(X * Y, W(1)), E(X, W(1)) * E(Y, W(1))), False),
        (eq(E(X * Y * Z, W(1)), E(X, W(1)) * E(Y, W(1)) * E(Z, W(1))), False),
        (eq(E(X, V(J)), mean(X)), False),
        (eq(mean(matmul(row, column)), matmul(mean(row), mean(column))), False),
        (eq(E(X * Y, V(J)), E(X, V(J)) * E(Y, V(J))), False),
        (eq(E(Prod(j, V), V(1)), Prod(j, mean(V(j)))), False),
    ],
)
def test_what_is_given_must_be_independent_too(claim, holds):
    assert is_plain(statement(claim, **MUTUAL)) == holds


@pytest.mark.parametrize("term", [step(exp(X) - x), step(exp(X) * x - 1), step(X**2)])
def test_a_step_keeps_its_value_whatever_the_signs(term):
    assert check_term(statement(eq(term)))


def test_a_known_conditional_mean_gives_coarser_ones_only():
    fact = eq(E(Y, X))
    assert accepts(statement(eq(mean(f(X) * Y)), fact), rewriting(fact))
    assert not accepts(statement(eq(mean(Z * Y)), fact), rewriting(fact))
    assert not accepts(statement(eq(E(Y, Z)), fact), rewriting(fact))


def test_the_evaluator_conditions_by_the_definition():
    """X and Y are two coins, and Z is their parity."""
    values = {X: (0, 0, 1, 1), Y: (0, 1, 0, 1), Z: (0, 1, 1, 0)}
    cells = {(name.head, (), w): fmpq(own[w]) for name, own in values.items() for w in range(4)}
    model = FiniteModel(cells, Budget(), 4)
    assert [model.value(E(X + Y, Z), {}, {None: w}) for w in range(4)] == [1, 1, 1, 1]
    assert [model.value(E(X * Y, Z), {}, {None: w}) * 2 for w in range(4)] == [1, 0, 0, 1]
    assert model.holds(apart(X, Z), {})
    assert not model.holds(apart(X, Y, Z), {})
    assert not model.holds(apart(X * Y, Z), {})


def _wider(parts):
    given_terms = st.lists(st.sampled_from([X, Z, X + Y, V(1), F]), min_size=1, max_size=2)
    return st.one_of(
        st.builds(op, st.sampled_from(["add", "mul", "mul", "delta"]), parts, parts),
        st.builds(op, st.sampled_from(["E", "positive", "neg"]), parts),
        st.builds(lambda body, terms: E(body, *terms), parts, given_terms),
    )


TERMS = st.recursive(st.sampled_from([X, Y, Z, F, x, V(1), E(Y, X), X - 1]), _wider, max_leaves=4)


@settings(max_examples=40)
@given(TERMS, st.sampled_from([[], [apart(X, Y)], [gt(X)]]))
def test_generated_terms_agree_with_the_evaluator(term, hypotheses):
    for whole in (mean(term), E(term, X)):
        check_term(statement(eq(whole), *hypotheses), 2)
