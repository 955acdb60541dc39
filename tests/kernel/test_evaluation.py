"""The evaluator, and the models that it accepts as counterexamples."""

import pytest
from flint import arb, fmpq

from symagg.errors import UndecidedError
from symagg.kernel.budget import Budget, UndefinedError
from symagg.kernel.evaluation import FiniteModel, closed_value
from symagg.kernel.names import Name
from symagg.kernel.operators import PI, exp, log, mean, sqrt
from symagg.kernel.proof import StatementPremises, check
from symagg.kernel.propositions import Fact
from symagg.kernel.refutation import refute, refute_numbers
from symagg.kernel.rules import Have
from symagg.kernel.terms import INFINITY, ONE, ZERO, Binder, Declaration, Sort, Unknown, integral
from symagg.kernel.values import Real
from tests.kernel.building import (
    PLAIN,
    Max,
    Min,
    Prod,
    S,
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
    index,
    j,
    le,
    lt,
    n,
    ne,
    number,
    op,
    p,
    s,
    statement,
    t,
    x,
    y,
)

TWO, HALF = number(2), number(1, 2)
NOUGHT = sqrt(TWO) * sqrt(TWO) - 2  # No enclosure tells it from 0.
UNREAD = Unknown(Declaration(Name("P"), Sort(), opaque=True))


def cells(values):
    """A tuple gives the outcomes of a random symbol, or the members of a set."""
    found = {}
    for term, value in values.items():
        cell = term.head, tuple(int(part.value) for part in term.parts)
        if term.random:
            found |= {(*cell, k): fmpq(each) for k, each in enumerate(value)}
        elif isinstance(value, tuple):
            found[(*cell, None)] = tuple(map(fmpq, value))
        else:
            found[(*cell, None)] = fmpq(value) if isinstance(value, int) else value
    return found


def refutes(stated, values, outcomes=2):
    try:
        refute(StatementPremises(stated, Budget()), cells(values), outcomes)
    except UndecidedError:
        return False
    return True


@pytest.mark.parametrize(
    ("term", "expected"),
    [
        (Sum(j, a(j) * j), 2 - 2 * 3),
        (Prod(index(2, 1), a) + Sum(index(2, 1), a), 1),
        (Sum(index(1, n, 1), a), -3),
        (Min(j, a) * Max(s, s), -3 * 5),
        (op("size", S) + op("in", 5, S) + op("in", 1, S), 3),
        (mean(X * Y), (1 * 0 + 3 * 4) // 2),
        (op("Var", X) + op("Cov", X, Y), 1 + 2),
        (ZERO**0 + number(4) ** HALF + number(-2) ** 3, 1 + 2 - 8),
    ],
)
def test_values(term, expected):
    model = FiniteModel(
        cells({n: 2, a(1): 2, a(2): -3, S: (0, 5), X: (1, 3), Y: (0, 4)}), Budget(), 2
    )
    assert model.value(term, {}, {}) == expected


# fmt: off
@pytest.mark.parametrize("term", [
    ONE / 0, ZERO / 0, ZERO**-1, ZERO**-HALF, number(-1) ** HALF, log(ZERO), op("gamma", 0),
    op("factorial", -HALF), Min(index(1, 0), 1), Sum(index(HALF, 2), 1), Sum(index(1, HALF), 1),
])
def test_a_term_has_no_value(term):
    with pytest.raises(UndefinedError):
        closed_value(term)


@pytest.mark.parametrize("term", [
    ONE / NOUGHT, op("sign", NOUGHT), op("floor", NOUGHT), op("gamma", NOUGHT), INFINITY, x, j,
    Sum(index(3, 1), 1), op("binomial", 1, HALF), op("binomial", 1, -1), f(PI), Sum(t, 1),
    Binder("argmin", index(1, 2), ONE), Binder("limit", t, ONE / t, ZERO),
])
def test_a_value_is_not_known(term):
    with pytest.raises(UndecidedError):
        closed_value(term)
# fmt: on


def test_independent_symbols_take_their_outcomes_apart():
    claim, values = eq(mean(X * Y), mean(X) * mean(Y)), {X: (0, 1), Y: (0, 1)}
    assert refutes(statement(claim), values)
    assert not refutes(statement(claim, independent=[(X, Y)]), values)


GOOD = {n: 2, p: -1, a(1): 1, a(2): 2, S: (1, 2), X: (1, 2)}
FALSE = statement(eq(Sum(j, a) + op("size", S) + p, X), every(j, gt(a(j))), gt(X))


def test_a_counterexample_is_accepted_with_its_sides():
    found = refute(StatementPremises(FALSE, Budget()), cells(GOOD | {x: 9}), 2)
    assert (found.left, found.right, found.cells) == (number(4), ONE, cells(GOOD))


@pytest.mark.parametrize(
    "change",
    [
        {a(2): 0},
        {X: (1, -1)},
        {X: (4, 4)},
        {n: 0},
        {n: 3},
        {p: fmpq(1, 2)},
        {S: (1, 1)},
        {a(1): 0.5},
        {a(1): Real(arb(1), "pi")},
    ],
)
def test_an_altered_model_is_refused(change):
    assert not refutes(FALSE, GOOD | change)


def test_a_hypothesis_binds_only_where_its_guard_holds():
    stated = statement(gt(x), Fact(gt(x), (), (gt(y),)))
    assert refutes(stated, {x: 0, y: 0})
    assert not refutes(stated, {x: 0, y: 1})


def test_a_model_needs_an_outcome():
    assert not refutes(statement(eq(x, 1), gt(X), lt(X)), {x: 0}, outcomes=0)


@pytest.mark.parametrize(
    "stated",
    [
        statement(eq(x, 1), barred="a hypothesis was not understood"),
        statement(eq(x, 1), doubts=(Fact(gt(x)),)),
        statement(eq(x, 1), gt(ONE / x)),
        statement(eq(x, 1), every(t, ge(t**2))),
        statement(eq(ONE / x, 1)),
        statement(eq(UNREAD, 1)),
        statement(ne(NOUGHT, x)),
    ],
)
def test_a_model_refutes_nothing_that_is_in_doubt(stated):
    assert not refutes(stated, {x: 0, UNREAD: 0})


AREA = integral(lambda u: u, ZERO, ONE)  # It is 1/2.


@pytest.mark.parametrize(
    "worked",
    [
        statement(ge(AREA)),
        statement(eq(AREA, x), eq(x, HALF)),
        statement(eq(AREA, op("positive", x) / 2 + op("gamma", x) * 0)),  # Only if x > 0.
    ],
)
def test_a_bound_or_a_conditional_value_of_an_integral_refutes_nothing(worked):
    setting = StatementPremises(statement(eq(AREA, HALF)), Budget())
    proof = check(worked, PLAIN)
    with pytest.raises(UndecidedError):
        refute(setting, cells({x: fmpq(-1, 2)}), 1, [proof])


def test_numbers_too_close_for_enclosures_are_refuted_by_a_proof():
    assert refute_numbers(statement(ne(NOUGHT)), PLAIN).left == NOUGHT


@pytest.mark.parametrize(
    "stated",
    [
        statement(eq(NOUGHT)),
        statement(ne(NOUGHT), barred="a hypothesis was not understood"),
        statement(ne(NOUGHT), lt(x**2)),
        statement(ne(NOUGHT), doubts=(Fact(lt(x**2)),)),
        statement(lt(exp(x))),
        statement(lt(Sum(index(3000, 1), 1))),
        statement(lt(Sum(index(1, 3000), lambda i: Sum(index(i, 1, serial=1), 1)))),
        statement(gt(op("gamma", 0), op("gamma", 0))),
        statement(gt(ZERO**-n * 0)),
        statement(gt(Sum(index(0, 1), lambda i: ZERO ** (i - 1) * 0))),
        statement(gt(ONE / op("sin", PI * 2) * 0)),
    ],
)
def test_other_claims_are_not_refuted_so(stated):
    with pytest.raises(UndecidedError):
        refute_numbers(stated, PLAIN)


def test_a_side_condition_does_not_help_to_refute_numbers():
    claim = gt(ONE / (op("sin", 2) - op("sin", 1) * op("cos", 1) * 2) * 0)
    certificate = by(Have(Fact(eq(x, x)), rewrites=True), PLAIN, PLAIN)
    assert accepts(statement(le(claim.left)), certificate)
    with pytest.raises(UndecidedError):
        refute_numbers(statement(claim), certificate)
