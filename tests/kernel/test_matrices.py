"""Matrices: their values against SymPy, and their forms, signs and gradients against those."""

from functools import partial

import pytest
import sympy
from flint import fmpq
from hypothesis import given, settings
from hypothesis import strategies as st

from symagg.errors import UndecidedError
from symagg.kernel import arrays
from symagg.kernel.budget import UndefinedError
from symagg.kernel.calculus import Derivatives
from symagg.kernel.dimensions import MisfitError
from symagg.kernel.evaluation import closed_value
from symagg.kernel.gradients import gradient
from symagg.kernel.operators import exp, mean
from symagg.kernel.terms import Range, Unknown, bind, identity, substitute
from symagg.kernel.terms import matmul as dot
from symagg.kernel.terms import transpose as tr
from symagg.kernel.values import Array
from tests.kernel.building import (
    A,
    B,
    S,
    Sum,
    X,
    accepts,
    eq,
    ge,
    gt,
    in_scope,
    index,
    is_plain,
    j,
    le,
    m,
    matrix,
    n,
    ne,
    number,
    op,
    rewriting,
    statement,
    u,
    v,
    x,
)
from tests.kernel.models import Drawn, check_term, models, signs_in

inverse, det, trace, norm, diag, definite = (
    partial(op, name) for name in ("inverse", "det", "trace", "norm", "diag", "definite")
)
U, V, w = matrix("U", n, m), matrix("V", m, n), matrix("w", n)
R, r, q = matrix("R", n, n, random=True), matrix("r", n, random=True), matrix("q", n, indices=1)
UNIT, ONES, i = identity(n), op("ones", n), index(1, m)
LAST = matrix("z", n, n)  # It sorts after u and v.
SMALL = st.integers(1, 3).flatmap(
    lambda size: st.lists(
        st.lists(st.integers(-2, 2), min_size=size, max_size=size), min_size=size, max_size=size
    )
)


def regular(*matrices):
    return [ne(det(each)) for each in matrices]


def entry(whole, *place):
    return Unknown(whole.head.entries, *place)


@given(SMALL)
def test_the_values_are_those_of_sympy(rows):
    ours, theirs = Array(tuple(map(fmpq, row)) for row in rows), sympy.Matrix(rows)
    exact = lambda value: sympy.Rational(str(value))  # noqa: E731
    assert exact(arrays.det(ours)) == theirs.det()
    assert exact(arrays.trace(arrays.matmul(ours, arrays.transpose(ours)))) == theirs.norm() ** 2
    both = theirs + theirs.T
    assert arrays.definite(ours) == both.is_positive_definite + 0 - (
        not both.is_positive_semidefinite
    )
    if theirs.det():
        assert list(map(exact, arrays.inverse(ours).entries)) == list(theirs.inv())
    else:
        with pytest.raises(UndefinedError):
            arrays.inverse(ours)


@pytest.mark.parametrize("place", [0, 3, fmpq(3, 2)])
def test_a_matrix_has_no_entry_outside_it(place):
    with pytest.raises(UndefinedError):
        arrays.entry(arrays.ones(fmpq(2)), fmpq(place), fmpq(1))


@pytest.mark.parametrize("place", [number(0), number(3), number(3, 2)])
def test_no_model_gives_a_symbol_an_entry_outside_it(place):
    with pytest.raises(UndecidedError):
        Drawn(statement(eq(x)), 1).value(entry(matrix("c", 2), place), {}, {})


@pytest.mark.parametrize("shape", [(n - n, 2), (2, n - n)])
def test_no_model_has_an_empty_matrix(shape):
    with pytest.raises(UndefinedError):
        Drawn(statement(eq(x)), 1).value(matrix("C", *shape), {}, {})


@pytest.mark.parametrize("size", [fmpq(0), fmpq(3, 2)])
def test_a_matrix_has_a_whole_size(size):
    with pytest.raises(UndefinedError):
        arrays.ones(size)


@pytest.mark.parametrize("term", [op("ones", 1), op("identity", 1), op("table", 1, 1)])
def test_a_matrix_of_one_entry_is_a_number(term):
    assert closed_value(term + 1) == 2


# fmt: off
@pytest.mark.parametrize("build", [
    lambda: A + U, lambda: A + 1, lambda: A * B, lambda: dot(u, v), lambda: dot(U, A),
    lambda: u / v, lambda: x / u, lambda: inverse(U), lambda: det(U), lambda: trace(u),
    lambda: diag(A), lambda: exp(A), lambda: identity(u), lambda: op("entry", A, u, 1),
])
def test_shapes_that_do_not_fit_make_no_term(build):
    with pytest.raises(MisfitError):
        build()


PLAINLY_TRUE = [
    (eq(tr(dot(A, U)), dot(tr(U), tr(A))),),
    (eq(dot(tr(u), A, v), dot(tr(v), tr(A), u)),),
    (eq(dot(u, tr(v), w), u * dot(tr(w), v)),),
    (eq(dot(tr(ONES), ONES), n),),
    (eq(dot(diag(u + v * x), ONES), u + v * x),),
    (eq(diag(ONES), UNIT),),
    (eq(inverse(dot(A, B)), dot(inverse(B), inverse(A))), *regular(A, B)),
    (eq(inverse(tr(A) * x), tr(inverse(A)) / x), ne(x), *regular(A)),
    (eq(dot(inverse(A + B), A + B), UNIT), *regular(A + B)),
    (eq(dot(tr(A + B), tr(inverse(A + B))), UNIT), *regular(A + B)),
    (eq(dot(inverse(dot(U, V)), U, V), UNIT), *regular(dot(U, V))),
    (eq(trace(dot(A, U, V)), trace(dot(tr(U), tr(A), tr(V)))),),
    (eq(trace(dot(A, u, tr(v))), dot(tr(v), A, u)),),
    (eq(trace(dot(inverse(B), A, B)), trace(A)), *regular(B)),
    (eq(det(dot(A, tr(B)) * 2), det(A) * det(B) * number(2) ** n),),
    (eq(det(UNIT + dot(U, V)), det(identity(m) + dot(V, U))),),
    (eq(det(A + dot(u, tr(v))), det(A) * (dot(tr(v), inverse(A), u) + 1)), *regular(A)),
    (eq(det(LAST + dot(u, tr(v))), det(LAST) * (dot(tr(v), inverse(LAST), u) + 1)), *regular(LAST)),
    (eq(norm(u * x - v * x), op("abs", x) * norm(v - u)),),
    (eq(norm(U) ** 2, trace(dot(U, tr(U)))),),
    (eq(dot(tr(u), v), Sum(j, entry(u, j) * entry(v, j))),),
    (eq(trace(A), Sum(j, entry(A, j, j))),),
    (eq(Sum(i, dot(A, q(i))), dot(A, Sum(i, q(i)))),),
    (eq(mean(dot(A, R, B)), dot(A, mean(R), B)),),
    (eq(mean(dot(tr(r), A, r)), trace(dot(A, mean(dot(r, tr(r)))))),),
    (eq(mean(r * dot(tr(u), r)), dot(mean(dot(r, tr(r))), u)),),
    (ge(definite(dot(tr(U), U))),),
    (gt(definite(dot(U, tr(U)) + UNIT * x)), gt(x)),
    (gt(definite(inverse(tr(A)))), gt(definite(A))),
    (gt(definite(dot(tr(B), A, B))), gt(definite(A)), ne(det(B))),
    (ge(definite(mean(dot(r, tr(r))) + Sum(i, dot(q(i), tr(q(i)))))),),
    (ge(dot(tr(u), A, u)), ge(definite(A))),
    (gt(det(A)), gt(definite(A))),
    (ge(trace(A)), ge(definite(A))),
]

# Each is false in some model, and would be plain but for a side condition.
FALSE = [
    (eq(dot(A, B), dot(B, A)),),
    (eq(tr(inverse(A)), inverse(A)), *regular(A)),
    (eq(tr(mean(R)), mean(R)),),
    (eq(trace(dot(A, B, tr(A), B)), trace(dot(A, tr(A), B, B))),),
    (eq(det(dot(U, V)), det(dot(V, U))),),
    (eq(det(A * x), det(A) * x),),
    (eq(det(UNIT * 2 + dot(U, V)), det(identity(m) * 2 + dot(V, U))),),
    (eq(norm(u * x), norm(u) * x),),
    (eq(dot(diag(u), A), dot(A, diag(u))),),
    (eq(mean(dot(R, A, R)), dot(mean(dot(R, R)), A)),),
    (eq(Sum(i, dot(q(i), tr(u), q(i))), dot(Sum(i, q(i)), tr(u), Sum(i, q(i)))),),
    (ge(definite(dot(A, A))),),
    (ge(definite(dot(tr(U), A, U))),),
    (gt(definite(dot(tr(U), U))),),
    (gt(definite(dot(tr(U), A, U))), gt(definite(A))),
    (gt(definite(dot(tr(B), A, B))), ge(definite(A)), ne(det(B))),
    (gt(definite(A * x)), gt(definite(A)), ge(x)),
    (ge(definite(A * x)), gt(definite(A)), le(x)),
    (gt(definite(Sum(index(2, m), A))), gt(definite(A))),
    (gt(dot(tr(u), A, u)), gt(definite(A))),
    (ge(dot(tr(u), A, v)), gt(definite(A))),
]

# The form of each must have a value wherever the term has one.
DELICATE = [
    (inverse(A * x + B), *regular(A * x + B)),
    (dot(inverse(dot(A, B) * x + B), A, B), *regular(dot(A, B) * x + B)),
    (det(A + dot(u, tr(v))),),
    (det(UNIT * x + dot(u, tr(v))),),
    (inverse(dot(V, A, U)), *regular(dot(V, A, U))),
    (det(dot(A, B) + diag(u) * 2) + det(dot(B, A) + diag(u) * 2),),
    (det(UNIT + A + dot(B, A)),),
    (op("entry", inverse(A * x + B * x), 1, 1), *regular(A * x + B * x)),
    (dot(A - A, u),),
    (dot(tr(U), U),),  # It is semidefinite, but an entry may be negative.
    (det(A - A) + trace(A - A) + norm(A - A),),
]
# fmt: on


@pytest.mark.parametrize("row", PLAINLY_TRUE)
def test_an_identity_or_a_sign_is_plain_and_true(row):
    stated = statement(*row)
    assert is_plain(stated)
    assert check_term(stated, 6)


@pytest.mark.parametrize("row", FALSE)
def test_what_is_false_is_not_plain(row):
    stated = statement(*row)
    assert not is_plain(stated)
    found = (signs_in(model, stated.claim.gap) for model in models(stated, 40))
    assert not all(signs <= stated.claim.signs for signs in found)


@pytest.mark.parametrize("row", DELICATE)
def test_no_identity_is_used_outside_its_conditions(row):
    assert check_term(statement(eq(row[0]), *row[1:]))


@pytest.mark.parametrize("term", [inverse(A), inverse(UNIT * x), op("entry", dot(A, B), m, 1)])
def test_a_term_that_may_have_no_value_has_no_form(term):
    assert in_scope(statement(eq(term)), lambda scope: scope.form(term).term) is None


@pytest.mark.parametrize(
    ("fact", "true", "false"),
    [
        (eq(tr(A), A), eq(dot(tr(u), A, v), dot(tr(v), A, u)), eq(dot(A, B), dot(B, A))),
        (eq(tr(A), -A), eq(dot(tr(A), B), -dot(A, B)), eq(tr(A), A)),
        (eq(dot(tr(U), U), identity(m)), eq(trace(dot(U, tr(U))), m), eq(dot(U, tr(U)), UNIT)),
        (eq(dot(A, B)), eq(dot(tr(B), tr(A), u)), eq(dot(B, A))),
    ],
)
def test_a_rewrite_applies_to_a_stretch_of_a_word_and_to_its_transpose(fact, true, false):
    assert accepts(statement(true, fact), rewriting(fact))
    assert not accepts(statement(false, fact), rewriting(fact))


def _wider(squares):
    return st.one_of(
        st.builds(dot, squares, squares),
        st.builds(op, st.just("add"), squares, squares),
        st.builds(op, st.sampled_from(["transpose", "neg", "E"]), squares),
        st.builds(
            lambda a, b, name: a * op(name, b), squares, squares, st.sampled_from(["det", "trace"])
        ),
    )


LEAVES = [A, B, R, UNIT, A * x, dot(U, V), dot(u, tr(v)), diag(u), Sum(i, dot(q(i), tr(r)))]
SQUARES = st.recursive(st.sampled_from(LEAVES), _wider, max_leaves=3)


@settings(max_examples=60)
@given(SQUARES, SQUARES)
def test_generated_terms_agree_with_the_evaluator(first, second):
    for term in (dot(inverse(first), second), det(first + second), dot(tr(u), first, second, v)):
        check_term(statement(eq(term), *regular(first)), 2)


@pytest.mark.parametrize(("term", "variable"), [
    (dot(tr(w), A, w), w), (dot(tr(u), w) * dot(tr(w), v) / (dot(tr(w), w) + 1), w),
    (norm(dot(V, w) * 2) ** 2, w), (mean(dot(tr(r), w) ** 2), w),
    (Sum(i, dot(tr(q(i)), w) ** 3), w),
    (trace(dot(A, B, tr(A), A)), A), (det(A), A), (dot(tr(u), inverse(A), v), A),
    (dot(V, w), w), (w * dot(tr(u), w), w), (dot(u, tr(w), w), w), (mean(r * dot(tr(w), w)), w),
])  # fmt: skip
def test_a_gradient_gives_the_slope_in_each_direction(term, variable):
    found, step = gradient(Derivatives(), term, variable), number(1, 10**12)
    way = matrix("h", *variable.shape)
    slope = op("inner", found, way) if term.shape == (1, 1) else dot(found, way)
    error = (substitute(term, {variable: variable + way * step}) - term) / step - slope
    found_in = models(statement(eq(x), *regular(A)), 6)
    assert all(signs_in(model, op("inner", error, error) - step) == {-1} for model in found_in)


@pytest.mark.parametrize(
    ("term", "variable"),
    [
        (X * mean(dot(tr(r), w)), w),
        (Sum(i, dot(tr(q(i)), Sum(i, w * dot(tr(q(i)), u)))), w),
        (dot(A, u), A),
        (dot(w, tr(u)), w),
        (dot(u, tr(w)), w),
        (tr(dot(A, w)), w),
        (dot(diag(w), u), w),
    ],
)
def test_no_gradient_is_given_with_a_weight_that_varies_or_more_than_two_indices(term, variable):
    with pytest.raises(UndecidedError):
        gradient(Derivatives(), term, variable)


def test_an_independent_vector_and_its_entries_have_one_source():
    gap = dot(tr(ONES), r) - Sum(j, entry(r, j))
    for model in models(statement(eq(gap), independent=[(r, X)]), 6):
        assert signs_in(model, gap) == {0}


def test_a_set_of_numbers_says_nothing_of_a_vector():
    with pytest.raises(UndecidedError):
        Drawn(statement(eq(x)), 1).value(op("in", ONES * 3, S), {}, {})


@pytest.mark.parametrize(("term", "variable"), [(entry(u, n), u), (norm(u), entry(u, n))])
def test_a_vector_and_its_entries_do_not_vary_apart(term, variable):
    with pytest.raises(UndecidedError):
        Derivatives().of(term, variable)


def test_an_optimum_over_square_matrices_need_not_be_symmetric():
    best = bind("argmin", Range(shape=(n, n)), lambda each: norm(each - A))  # It is A.
    assert not is_plain(statement(eq(tr(best), best)))


@pytest.mark.parametrize("name", ["prod", "max"])
def test_matrices_neither_commute_nor_have_an_order(name):
    with pytest.raises(UndecidedError):
        bind(name, i.range, lambda k: dot(q(k), tr(u)))
