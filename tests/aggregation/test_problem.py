from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st
from sympy import Rational

from symagg import LimitError, Problem, SymaggError
from tests.aggregation.enumeration import gram

Y, F = [0, 0.1], [[0, 0], [0.2, 0.2]]
FRAME = pd.DataFrame({"a": F[0], "b": F[1]})


@pytest.mark.parametrize(
    "build",
    [
        lambda: Problem(Y, F),
        lambda: Problem(["0", "1/10"], [(0, 0), iter([Fraction(1, 5), "2e-1"])]),
        lambda: Problem(pd.Series(Y), FRAME),
        lambda: Problem(np.array(Y, np.float32), dict(FRAME)),
        lambda: Problem.from_matrix(np.array(F).T, np.array(Y)[:, None]),
        lambda: Problem.from_matrix(FRAME.astype("float32"), Y),
        lambda: Problem.from_matrix(FRAME.astype("Float64"), Y),
        lambda: Problem.from_matrix([[0, "0.2"], [0, 0.2]], sympy.Matrix(Y)),
    ],
)
def test_every_container_gives_the_same_risks(build):
    assert build().risks == (Rational(1, 200), Rational(5, 200))


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: Problem(Y, np.array(F)), "from_matrix"),
        (lambda: Problem(Y, [[0, 0], [1]]), '"f2" has 1 value, but y has 2'),
        (lambda: Problem(Y, [0, 1]), "has 1 value"),
        (lambda: Problem([], [[]]), "no values"),
        (lambda: Problem(Y, []), "none"),
        (lambda: Problem({0, 1}, F), "in order"),
        (lambda: Problem(np.array([0, np.nan]), F), "y, value 2: .*finite"),
        (lambda: Problem(np.ma.array(Y, mask=[0, 1]), F), "value 2: .*masked"),
        (lambda: Problem([0, sympy.I], F), "real"),
        (lambda: Problem([0, "__import__('os')"], F), "not a number"),
        (lambda: Problem(Y, F, prior=[1, -1]), "prior, value 2: .*negative"),
        (lambda: Problem(Y, F, prior=[0, 0]), "sum to zero"),
        (lambda: Problem(Y, FRAME, prior={"a": 1}), '"b" has no value'),
        (lambda: Problem(Y, F, probabilities=[1]), "expected 2"),
        (lambda: Problem(Y, F, names=["a", "a"]), "more than once"),
        (lambda: Problem(pd.Series(Y, index=[1, 0]), FRAME), "indexes"),
        (lambda: Problem.from_matrix([[0, 1], [2]], Y), "equal length"),
        (lambda: Problem(Y, F).mix([1]), "expected 2"),
    ],
)
def test_bad_input_names_its_cause(build, message):
    with pytest.raises(SymaggError, match=message):
        build()


def test_too_many_candidates_are_refused():
    with pytest.raises(LimitError):
        Problem([0], [[1]] * 5001)


def test_a_prior_is_normalised_and_matched_by_name():
    for prior in ({"b": 3, "a": 1}, pd.Series({"b": 0.6, "a": 0.2})):
        assert Problem(Y, FRAME, prior=prior).prior == (Rational(1, 4), Rational(3, 4))


def test_binary_floats_take_the_stored_value():
    assert Problem(np.array([0.1]), [[0]], floats="binary").risks == (Fraction(0.1) ** 2,)


NUMBERS = st.one_of(
    st.integers(-(2**70), 2**70),
    st.sampled_from([2**62, -(2**62), -(2**63), 2**63, 2**64 - 1, 2**26 - 1, 10**150]),
    st.fractions(max_denominator=50),
)


@given(st.lists(st.tuples(NUMBERS, NUMBERS, NUMBERS, st.integers(1, 5)), min_size=1, max_size=5))
def test_the_gram_matrix_agrees_with_fraction(rows):
    y, f, g, counts = map(list, zip(*rows, strict=True))
    for shares in (None, [Fraction(count, sum(counts)) for count in counts]):
        problem = Problem(y, [f, g], probabilities=shares)
        found = [[problem.gram_entry(j, k) for k in range(2)] for j in range(2)]
        assert found == gram(y, [f, g], shares)


def test_long_data_are_summed_over_blocks_of_rows_with_different_scales():
    y = np.arange(140_000) / 8
    y[-1] = 1e-30
    expected = (Fraction(sum(i * i for i in range(139_999)), 64) + Fraction(1, 10**60)) / len(y)
    assert Problem(y, [np.zeros(len(y))] * 2).risks == (expected, expected)


def test_risks_of_many_candidates_need_no_gram_matrix():
    problem = Problem([1, 2], [[j, -j] for j in range(300)])
    assert problem.risks == tuple(Rational((j - 1) ** 2 + (j + 2) ** 2, 2) for j in range(300))
    assert "rows" not in vars(problem.gram)
