"""Each rule: certificates that it accepts, those that it must refuse, and the evaluator's view."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from symagg.errors import LimitError, UndecidedError
from symagg.kernel.budget import Budget
from symagg.kernel.operators import exp, log, mean, sqrt
from symagg.kernel.proof import StatementPremises, check
from symagg.kernel.propositions import ANY, NIL, NONNEGATIVE, POSITIVE, Comparison, Fact
from symagg.kernel.rules import (
    RULES,
    Attain,
    Cases,
    Combine,
    Extreme,
    Have,
    Instantiate,
    Invertible,
    Lemma,
    Plain,
    Polynomial,
    RefusedError,
    Rising,
    Rule,
    Termwise,
)
from symagg.kernel.statement import Statement
from symagg.kernel.terms import INFINITY, ONE, ZERO, Binder, Range, Variable, integral, matmul, walk
from tests.kernel.building import (
    PLAIN,
    A,
    B,
    J,
    Max,
    Min,
    Prod,
    Sum,
    V,
    X,
    Y,
    Z,
    a,
    accepts,
    b,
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
    u,
    v,
    x,
    y,
    z,
)
from tests.kernel.models import binders, comparisons, models, scalars, signs_in

from_2 = index(2, n)
stray = index(2, 1)  # Its range is empty, so all that is said of it holds.
lowest, best = Binder("inf", t, f(t)), Binder("argmin", t, f(t))
positive = every(j, gt(a(j)))


def goals(stated, rule):
    """What the rule leaves of the claim, with no side conditions. None if it refuses."""
    try:
        return StatementPremises(stated, Budget()).run(rule.subgoals, [])
    except UndecidedError:
        return None


# fmt: off
ACCEPTED = [
    (statement(ge(x**2)), PLAIN),
    (statement(ge(x**2 + y**2, x * y * 2)),
     by(Combine(gt(1), ge((x - y) ** 2), NIL), *[PLAIN] * 3)),
    (statement(gt(a(n)), positive), by(Instantiate(0, (n,)), *[PLAIN] * 3)),
    (statement(eq(x * z, y * z), eq(x, y)), by(Instantiate(0))),
    (statement(ge(exp(x * y), x * y + 1)), by(Lemma("exp-above-tangent", (x * y,)))),
    (statement(eq(f(x), f(y)), eq(x, y)), by(Have(Fact(eq(x, y)), True), PLAIN, PLAIN)),
    (statement(ge(op("abs", x), x)), by(Cases(x), PLAIN, PLAIN)),
    (statement(gt(Sum(j, a(j) + b(j) ** 2)), positive),
     by(Termwise(Sum(j, a(j) + b(j) ** 2)), PLAIN, PLAIN)),
    (statement(ge(mean(X), mean(Y)), ge(X, Y)), by(Termwise(mean(X - Y)), PLAIN)),
    (statement(le(Min(j, a), a(1))), by(Attain(Min(j, a)), PLAIN)),
    (statement(ge(Max(j, V), V(1))), by(Attain(Max(j, V)), PLAIN)),
    (statement(lt(exp(x), exp(y)), lt(x, y)), by(Rising("exp", x, y), PLAIN)),
    (statement(lt(x, y), lt(log(x), log(y))), by(Rising("log", x, y), PLAIN)),
    (statement(gt(x**3, x), gt(x, 1)), by(Polynomial((gt(x, 1),)), PLAIN)),
    (statement(gt(ONE / x, 1), gt(x), lt(x, 1)), by(Polynomial((gt(x), lt(x, 1))), PLAIN, PLAIN)),
    (statement(lt(x, INFINITY)), PLAIN),
    (statement(le(lowest, f(x))), by(Extreme(lowest), PLAIN)),
    (statement(le(lowest * 2, f(x) * 2)), by(Extreme(lowest.of(f(t) * 3)), PLAIN)),
    (statement(le(f(best), f(x))), by(Extreme(best), PLAIN)),
    (statement(eq(u), eq(matmul(A, u)), ne(op("det", A))), by(Invertible(A, True), PLAIN)),
    (statement(eq(B), eq(matmul(B, A)), ne(op("det", A))), by(Invertible(A, False), PLAIN)),
    (statement(ge(op("E|", X, Z), op("E|", Y, Z)), ge(X, Y)),
     by(Termwise(op("E|", X - Y, Z)), PLAIN)),
    (statement(ge(integral(f, x, y)), le(x, y), every(t, ge(f(t)))),
     by(Termwise(integral(f, x, y)), PLAIN)),
    (statement(le(op("norm", u + v), op("norm", u) + op("norm", v))),
     by(Lemma("triangle", (u, v)))),
]

REFUSED = [
    (statement(ge(x)), Plain()),
    (statement(gt(x**2)), Plain()),
    (statement(gt(x)), Combine(ge(x), gt(1), NONNEGATIVE)),
    (statement(ne(x)), Combine(ne(x), gt(1), NONNEGATIVE)),
    (statement(gt(x)), Combine(gt(stray), gt(1), NIL)),
    (statement(gt(x), ge(x)), Instantiate(0)),
    (statement(gt(y), gt(x)), Instantiate(0)),
    (statement(gt(x * y), gt(x)), Instantiate(0)),
    (statement(eq(y), eq(x)), Instantiate(0)),
    (statement(eq(y), eq(x, x)), Instantiate(0)),
    (statement(gt(x), gt(x)), Instantiate(1)),
    (statement(gt(x), gt(x)), Instantiate(-1)),
    (statement(gt(a(1)), positive), Instantiate(0)),
    (statement(gt(x), every(stray, gt(x))), Instantiate(0, (stray,))),
    (statement(eq(mean(V(J))), every(j, eq(mean(V(j))))), Instantiate(0, (J,))),
    (statement(ge(exp(x), x + 2)), Lemma("exp-above-tangent", (x,))),
    (statement(gt(exp(x), x + 1)), Lemma("exp-above-tangent", (x,))),
    (statement(ge(exp(x), x + 1)), Lemma("exp-above-tangent", (x, y))),
    (statement(ge(exp(x), x + 1)), Lemma("exp-above-tangent", (x + stray * 0,))),
    (statement(ge(exp(x), x + 1)), Lemma("no-such-lemma", (x,))),
    (statement(le(log(x), x - 1)), Lemma("log-below-tangent", (x,))),
    (statement(gt(x)), Have(Fact(gt(stray)))),
    (statement(gt(x)), Have(Fact(ge(mean(X)), (), (ge(X),)))),
    (statement(gt(x)), Have(Fact(ge(x**2)), True)),
    (statement(gt(x)), Have(Fact(Comparison(x**p, ANY)))),
    (statement(gt(x)), Have(Fact(ge(x**2), (), (Comparison(x**p, ANY),)))),
    (statement(gt(x)), Have(every(Variable(0, Range(excluding=(ZERO,))), ge(x**2)))),
    (statement(gt(x)), Cases(X)),
    (statement(gt(x)), Cases(log(x))),
    (statement(gt(x)), Cases(stray)),
    (statement(ge(Sum(j, a))), Termwise(Sum(j, b))),
    (statement(ne(Sum(j, a))), Termwise(Sum(j, a))),
    (statement(ne(mean(X))), Termwise(mean(X))),
    (statement(le(Prod(j, a))), Termwise(Prod(j, a))),
    (statement(le(exp(x))), Termwise(exp(x))),
    (statement(ge(Sum(j, a))), Termwise(Sum(j, a(j) + stray * 0))),
    (statement(gt(x)), Attain(Sum(j, a))),
    (statement(gt(x)), Attain(op("min", x, y))),
    (statement(gt(x)), Attain(Min(from_2, a))),
    (statement(gt(x)), Attain(Min(j, a(j) + stray))),
    (statement(gt(x)), Attain(Min(j, V(j) - mean(V(j))))),
    (statement(gt(x)), Extreme(Binder("sup", t, t))),  # It would be above itself.
    (statement(gt(lowest)), Extreme(Binder("sup", t, f(t)))),
    (statement(gt(lowest)), Extreme(lowest.of(f(t) + t))),
    (statement(gt(lowest)), Extreme(best)),
    (statement(gt(lowest.of(t**2 + t))), Extreme(lowest.of(op("add", t**2, t, t**3)))),
    (statement(gt(lowest)), Extreme(lowest.of(f(t) + stray * 0))),
    (statement(gt(Binder("inf", t, log(t)))), Extreme(Binder("inf", t, log(t)))),
    (statement(gt(x)), Extreme(Binder("sup", from_2, a(from_2)))),
    (statement(gt(x)), Extreme(Sum(j, a))),
    (statement(eq(u), eq(matmul(A, u))), Invertible(A, True)),
    (statement(gt(x), lt(y)), Invertible(y, True)),
    (statement(eq(x)), Invertible(exp(stray), True)),
    (statement(gt(x)), Cases(u)),
    (statement(ge(integral(f, x, y))), Termwise(integral(f, x, y))),
    (statement(gt(integral(f, ZERO, x), 0), ge(x)), Termwise(integral(f, ZERO, x))),
    (statement(gt(lowest)), Termwise(lowest)),
    (statement(le(op("abs", x + y), op("abs", x) + op("abs", y))), Lemma("triangle", (x, y))),
    (statement(gt(op("cos", x), op("cos", y))), Rising("cos", x, y)),
    (statement(gt(x, z)), Rising("exp", x, y)),
    (statement(gt(x, y)), Rising("log", x, y)),
    (statement(gt(x, y)), Rising("exp", x + stray, y + stray)),
    (statement(gt(x**2, x)), Polynomial((gt(x),))),
    (statement(gt(ONE / x), ne(x)), Polynomial(())),
    (statement(ge(x**2)), Polynomial((gt(stray),))),
    (statement(gt(sqrt(x), x), gt(x)), Polynomial((gt(x),))),
]

# The rule applies, but leaves a goal that is false.
LEFT_FALSE = [
    (statement(gt(a(n + 1)), positive), Instantiate(0, (n + 1,))),
    (statement(gt(a(x)), positive, ge(x, 1), le(x, n)), Instantiate(0, (x,))),
    (statement(gt(f(x)), every(s, gt(f(s)))), Instantiate(0, (x,))),
    (statement(gt(a(1)), every(index(1, n, 1), gt(a(index(1, n, 1))))), Instantiate(0, (ONE,))),
    (statement(gt(x), Fact(gt(x), (), (gt(y),))), Instantiate(0)),
    (statement(le(op("sin", x), x)), Lemma("sine-below-tangent", (x,))),
    (statement(gt(Sum(from_2, 1))), Termwise(Sum(from_2, 1))),
    (statement(gt(Sum(index(1, n, 1), 1))), Termwise(Sum(index(1, n, 1), 1))),
    (statement(le(mean(Min(j, V)), Min(j, mean(V(j))) - 1)), Attain(Min(j, V))),
]
# fmt: on


def test_every_rule_is_tried_both_ways():
    assert {type(c.rule) for _, c in ACCEPTED} == {type(r) for _, r in REFUSED} == set(RULES)


@pytest.mark.parametrize(("stated", "certificate"), ACCEPTED)
def test_a_sound_certificate_is_accepted(stated, certificate):
    assert check(stated, certificate).line.rule == certificate.rule


@pytest.mark.parametrize(("stated", "rule"), REFUSED)
def test_a_rule_says_no(stated, rule):
    assert goals(stated, rule) is None


@pytest.mark.parametrize(("stated", "rule"), LEFT_FALSE)
def test_a_rule_leaves_its_conditions_to_be_shown(stated, rule):
    assert not accepts(stated, by(rule, *[PLAIN] * len(goals(stated, rule))))


MEAN_BELOW_BOUND = Fact(le(mean(X), x), (), (le(X, x),))


@pytest.mark.parametrize(
    ("lemma", "terms", "claim", "holds"),
    [
        (MEAN_BELOW_BOUND, (-(Y**2), ZERO), le(mean(-(Y**2))), True),
        (MEAN_BELOW_BOUND, (Y, Y), le(mean(Y), Y), False),
        (Fact(ge(p**2, p)), (n,), ge(n**2, n), True),
        (Fact(ge(p**2, p)), (x,), ge(x**2, x), False),
    ],
)
def test_a_lemma_about_fixed_or_whole_numbers_holds_only_of_those(lemma, terms, claim, holds):
    stated = Statement(claim, lemmas=lambda _: lemma)
    assert accepts(stated, by(Lemma("it", terms), *[PLAIN] * len(lemma.guards))) == holds


def test_a_random_extremum_is_attained_at_a_random_member():
    (goal,) = goals(statement(gt(x)), Attain(Min(j, V)))
    assert goal.local[0].random


def test_only_the_kernels_rules_count_and_each_goal_needs_a_certificate():
    class Anything(Rule):
        def subgoals(self, goal):
            return []

    for certificate in (by(Anything()), by(Cases(x), PLAIN), by(Cases(x))):
        with pytest.raises(RefusedError):
            check(statement(ge(x)), certificate)


def test_a_search_that_finds_nothing_gives_no_proof():
    assert StatementPremises(statement(ge(x**2)), Budget()).check(lambda _: None) is None


def test_a_local_variable_is_not_known_outside_its_goal():
    local = Variable(-2, from_2.range)
    have = Have(every(from_2, ge(n, 2)))
    inside = by(Combine(gt(1), ge(n, local), NONNEGATIVE), *[PLAIN] * 3)
    assert accepts(statement(ge(x**2)), by(have, inside, PLAIN))
    assert not accepts(statement(ge(n, 2)), by(have, inside, inside))
    assert not accepts(statement(ge(n, 2)), by(have, inside, PLAIN))


def test_a_mean_is_not_known_to_be_finite():
    assert not accepts(statement(lt(mean(X), INFINITY)))


def test_a_proof_lists_just_the_hypotheses_and_conditions_that_it_needs():
    proof = check(statement(gt(x / z**2), gt(x, y), gt(a(1)), gt(y)), PLAIN)
    assert proof.used == (0, 2)
    assert [each.fact for each in proof.conditions] == [Fact(ne(z**2))]
    assert check(statement(eq(x / x, 1), gt(y), gt(x)), PLAIN).used == (1,)


def test_a_power_is_a_side_condition_unless_it_is_shown_to_have_a_value():
    assert not check(statement(ge(x**y), ge(x), ge(y)), PLAIN).conditions
    assert not check(statement(ge(x**y), gt(x)), PLAIN).conditions
    assert check(statement(ge(x**y), ge(x)), PLAIN).conditions


def test_only_an_equation_may_assume_that_the_usual_formula_applies():
    assert accepts(statement(eq(Sum(index(1, p), 1), p)))
    assert not accepts(statement(ge(p + Sum(index(1, p), 0))))
    assert not accepts(statement(ge(p), eq(Sum(index(1, p), a), x)))


def test_a_hypothesis_implies_its_domain_and_no_more():
    assert accepts(statement(gt(x), eq(log(x), y)))
    assert not accepts(statement(ne(x), eq(x**p, y)))
    assert not accepts(statement(gt(x), eq(x**z, y)))
    assert not accepts(statement(gt(x), eq(Sum(from_2, log(x)), y)))
    assert not accepts(statement(gt(x), Fact(eq(log(x), y), (), (gt(z),))))
    assert not accepts(statement(ne(x), eq(op("slope", ONE / x, y), z)))


def _fails(model, goal):
    """Whether a goal fails at some values of its local variables that meet its premises."""
    premises = [premise.fact for premise in goal.scope.premises]
    return (
        all(map(model.meets, premises)) and not signs_in(model, goal.claim.gap) <= goal.claim.signs
    )


@st.composite
def steps(draw):
    """A claim, hypotheses, and a rule that has a fair chance of applying to them."""
    first, second, other = draw(scalars), draw(scalars), draw(comparisons)
    signs, whole = draw(comparisons).signs, draw(binders)
    function = draw(st.sampled_from(["exp", "log", "sqrt", "arctan", "abs"]))
    rest = draw(st.sampled_from([NIL, NONNEGATIVE, POSITIVE]))
    fact = Fact(Comparison(whole.body, signs), (whole.variable,))
    member = draw(st.sampled_from([ONE, n, n + 1, p, x]))
    options = [
        (first, Plain()),
        (first, Combine(other, draw(comparisons), rest)),
        (whole.at(member), Instantiate(1, (member,))),
        (exp(first) - first - 1, Lemma("exp-above-tangent", (first,))),
        (first, Have(Fact(draw(comparisons), (), (other,)))),
        (first, Cases(second)),
        (whole, Termwise(whole)),
        (mean(first * X), Termwise(mean(first * X))),
        (first - second, Rising(function, first, second)),
        (op(function, first) - op(function, second), Rising(function, first, second)),
        (first, Polynomial((other,))),
    ]
    return [
        (statement(Comparison(gap, signs), other, *[fact] * isinstance(rule, Instantiate)), rule)
        for gap, rule in options
    ]


@given(steps())
def test_where_a_claim_fails_so_does_a_goal_that_its_rule_leaves(options):
    for stated, rule in options:
        if (left := goals(stated, rule)) is not None:
            for model in models(stated, 4):
                try:
                    fails = not signs_in(model, stated.claim.gap) <= stated.claim.signs
                    assert not fails or any(_fails(model, goal) for goal in left)
                except UndecidedError, LimitError:
                    continue


@given(binders.filter(lambda whole: whole.head in ("min", "max") and not whole.random))
def test_an_extremum_is_attained_in_every_model(whole):
    stated = statement(gt(x))
    for goal in goals(stated, Attain(whole)) or ():
        (member,), facts = goal.local, [premise.fact for premise in goal.scope.premises]
        for model in models(stated, 4):
            values = [number(int(k)) for k in model.members(member.range, {})]
            named = (
                [fact._replace(comparison=fact.comparison.at({member: k})) for fact in facts]
                for k in values
            )
            exact = model.meets(Fact(eq(whole, whole))) and not {"exp", "log", "sqrt", "pow"} & {
                part.head for part in walk(whole)
            }
            assert not exact or any(all(map(model.meets, each)) for each in named)
