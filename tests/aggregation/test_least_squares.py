from fractions import Fraction

import numpy as np
import pytest
from flint import fmpq
from hypothesis import given, settings
from hypothesis import strategies as st
from sympy import Rational

from symagg import Problem
from symagg.aggregation.simplex import minimise
from tests.aggregation.enumeration import dot, gram, optimum, small_data


def fractions(values):
    return tuple(Fraction(int(x.p), int(x.q)) for x in values)


@pytest.mark.parametrize(
    ("y", "candidates", "weights", "risk", "unique"),
    [
        ([0, 1, 2], [[0, 0, 2], [1, 1, 1]], "2/3 1/3", "2/9", True),
        ([0, 0], [[0, 2], [2, 0]], "1/2 1/2", "1", True),
        ([0, 1], [[0, 0], [2, 2]], "3/4 1/4", "1/4", True),
        ([1], [[0], [2], [3]], "4/7 2/7 1/7", "0", False),
        ([0], [[1], [3]], "1 0", "1", True),
        ([0], [[0], [1], [2]], "1 0 0", "0", True),
        ([0], [[1], [1], [5]], "1/2 1/2 0", "1", False),
        ([0], [[0], [0], [0]], "1/3 1/3 1/3", "0", False),
    ],
)
def test_worked_cases(y, candidates, weights, risk, unique):
    fit = Problem(y, candidates).least_squares()
    assert fit.weights == tuple(map(Rational, weights.split()))
    assert (fit.risk, fit.unique) == (Rational(risk), unique)


@settings(max_examples=250)
@given(small_data())
def test_agrees_with_enumeration_of_supports(case):
    fit = Problem(*case).least_squares()
    assert (fit.risk, fractions(fit.weights), fit.unique) == optimum(gram(*case))


@settings(max_examples=150)
@given(small_data(), st.data())
def test_a_linear_term_and_any_guess_agree_with_enumeration(case, draw):
    size = len(case[1])
    linear = draw.draw(st.lists(st.integers(-3, 3), min_size=size, max_size=size))
    matrix = [
        [int(entry * len(case[0])) + linear[j] + linear[k] for k, entry in enumerate(row)]
        for j, row in enumerate(gram(*case))
    ]
    found = minimise(matrix, draw.draw(st.lists(st.integers(0, size - 1))))
    assert (*fractions([found.value]), fractions(found.weights), found.unique) == optimum(matrix)


@given(small_data(), st.sampled_from([Fraction(1, 10**40), 10**200, 2**31 - 1]), st.randoms())
def test_scale_offset_and_order_do_not_matter(case, scale, random):
    y, candidates = case
    order = random.sample(range(len(candidates)), len(candidates))
    moved = [[scale * x + 10**9 for x in f] for f in [y, *(candidates[j] for j in order)]]
    weights = Problem(y, candidates).least_squares().weights
    assert Problem(moved[0], moved[1:]).least_squares().weights == tuple(weights[j] for j in order)


@pytest.mark.parametrize("shape", [(150, 60), (8, 90)])
@pytest.mark.parametrize("twist", ["plain", "duplicates", "wild", "far", "perfect"])
def test_larger_problems_meet_the_optimality_conditions(shape, twist):
    random = np.random.default_rng(1)
    matrix = random.integers(-1000, 1000, shape).astype(object)
    y = np.zeros(shape[0], dtype=object)
    if twist == "duplicates":
        matrix[:, 30:60] = matrix[:, :30]
    elif twist == "wild":
        matrix[:, 3] *= 10**200
    elif twist == "far":
        y += 10**12
    elif twist == "perfect":
        y = matrix[:, 5]
    fit = Problem.from_matrix(matrix, y).least_squares()
    w = [fmpq(x.p, x.q) for x in fit.weights]
    errors = (matrix - y[:, None]).tolist()
    residual = [dot(row, w) for row in errors]
    assert min(w) >= 0
    assert sum(w) == 1
    assert min(dot(e, residual) for e in zip(*errors, strict=True)) == dot(residual, residual)
    assert fmpq(fit.risk.p, fit.risk.q) == dot(residual, residual) / shape[0]
    if twist == "duplicates":
        assert w[:30] == w[30:60]
