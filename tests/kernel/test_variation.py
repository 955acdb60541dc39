"""The rules that follow one variable: what they accept, and what they must leave or refuse."""

import pytest

from symagg.kernel.operators import exp, log
from symagg.kernel.terms import ONE, ZERO, Binder, Range, Variable
from symagg.kernel.variation import Concave, Induct, Least
from tests.kernel.building import (
    PLAIN,
    S,
    Sum,
    accepts,
    by,
    eq,
    f,
    ge,
    gt,
    index,
    le,
    n,
    number,
    op,
    p,
    statement,
    x,
)
from tests.kernel.test_rules import goals, stray


def curve(body, lower=None, upper=None, ends=(True, True)):
    closed = tuple(own and end is not None for own, end in zip(ends, (lower, upper), strict=True))
    u = Variable(0, Range(lower, upper, interval=closed))
    return Binder("inf", u, body(u))


def steps(body, first, last):
    k = index(first, last, serial=1)
    return Binder("inf", k, body(k))


def growth(u):
    return exp(u) - 1


def cap(u):
    return u * (ONE - u)


def count(k):
    return Sum(index(1, k), 1) - k


UNIT = ge(x), le(x, 1)
scattered = Variable(0, Range(within=S, interval=(False, False)))
endless = Variable(0, Range(ZERO, interval=(True, True)))
# fmt: off
ACCEPTED = [
    (statement(ge(growth(x)), ge(x)), Least(curve(growth, ZERO), x, ZERO)),
    (statement(gt(growth(x)), gt(x)), Least(curve(growth, ZERO), x, ZERO, strictly=True)),
    (statement(ge(cap(x)), *UNIT), Concave(curve(cap, ZERO, ONE), x)),
    (statement(eq(count(n))), Induct(steps(count, 1, n))),
]
REFUSED = [
    (statement(ge(x), ge(x)), Least(curve(growth, ZERO), x, ZERO)),  # Another goal.
    (statement(le(growth(x)), ge(x)), Least(curve(growth, ZERO), x, ZERO)),
    (statement(eq(growth(x)), ge(x)), Least(curve(growth, ZERO), x, ZERO)),
    (statement(ge(op("floor", x))), Least(curve(lambda u: op("floor", u)), x, ZERO)),  # It jumps.
    (statement(ge(-ONE / x), gt(x)), Least(curve(lambda u: -ONE / u), x, -ONE)),  # It has a pole.
    (statement(ge(log(x)), gt(x)), Least(curve(log, ZERO), x, ONE)),  # It has no value at an end.
    (statement(ge(cap(x)), ge(x)), Concave(curve(cap, ZERO), x)),
    (statement(ge(cap(x)), *UNIT), Concave(curve(cap, ZERO, ONE, (True, False)), x)),
    (statement(ge(growth(x)), *UNIT), Induct(curve(growth, ZERO, x))),
    (statement(eq(n)), Induct(steps(count, 1, n))),
    (statement(ge(growth(n))), Least(steps(growth, 0, n), n, ZERO)),
    (statement(ge(f(x)), ge(x)), Least(curve(f, ZERO), x, ZERO)),  # It may jump at the anchor.
    (statement(ge(growth(x)), ge(x)), Least(curve(lambda u: growth(u) + stray * 0, ZERO), x, ZERO)),
    (statement(ge(growth(x)), ge(x)), Least(growth(x), x, ZERO)),
    (statement(ge(growth(x))), Least(Binder("inf", scattered, growth(scattered)), x, ZERO)),
    (statement(ge(growth(x)), ge(x)), Least(curve(growth, ZERO), x, stray * 0)),
    (statement(eq(count(n))), Induct(steps(lambda k: count(k) + stray * 0, 1, n))),
    (statement(eq(count(n))), Induct(count(n))),
    # The slope p u^(p - 1) has no value at 0 if p is 0.
    (statement(ge(x**p), ge(p)), Least(curve(lambda u: u**p), x, ONE)),
    (statement(ge(cap(x)), ge(x)), Concave(Binder("inf", endless, cap(endless)), x)),
]
# Each goal is false, so one of the subgoals must be.
LEFT_FALSE = [
    (statement(ge(growth(x))), Least(curve(growth, ZERO), x, ZERO)),  # The point is outside.
    (statement(ge(growth(x))), Least(curve(growth), x, ZERO)),  # It rises before the anchor.
    (statement(gt(growth(x)), ge(x)), Least(curve(growth, ZERO), x, ZERO)),
    (statement(gt(growth(x)), ge(x)), Least(curve(growth, ZERO), x, ZERO, strictly=True)),
    (statement(ge(x - 1), ge(x)), Least(curve(lambda u: u - 1, ZERO), x, ZERO)),
    (statement(ge(ONE - x), ge(x)), Least(curve(lambda u: ONE - u, ZERO), x, ZERO)),
    (statement(ge(-cap(x)), *UNIT), Concave(curve(lambda u: -cap(u), ZERO, ONE), x)),
    (statement(ge(cap(x)), ge(x), le(x, 2)), Concave(curve(cap, ZERO, number(2)), x)),
    (statement(ge(p)), Induct(steps(lambda k: k, 0, p))),  # The range may be empty.
    (statement(ge(n - 2)), Induct(steps(lambda k: k - 2, 1, n))),
    (statement(ge(ONE - n)), Induct(steps(lambda k: ONE - k, 1, n))),
]
# fmt: on


def is_accepted(stated, rule):
    return accepts(stated, by(rule, *[PLAIN] * len(goals(stated, rule))))


@pytest.mark.parametrize(("stated", "rule"), ACCEPTED)
def test_a_sound_use_is_accepted(stated, rule):
    assert is_accepted(stated, rule)


@pytest.mark.parametrize(("stated", "rule"), REFUSED)
def test_a_rule_says_no(stated, rule):
    assert goals(stated, rule) is None


@pytest.mark.parametrize(("stated", "rule"), LEFT_FALSE)
def test_a_false_goal_leaves_one_that_is_not_plain(stated, rule):
    assert not is_accepted(stated, rule)
