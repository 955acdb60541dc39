import json
from itertools import combinations

import numpy as np
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import nnls
from sympy import Matrix, Rational

from symagg import Problem, SymaggError
from symagg.aggregation import stored
from symagg.certificate import Refused, verify
from tests.aggregation.enumeration import small_data

CONSTRAINTS = ("simplex", "sum-to-one", "nonnegative", "none")
B = Problem([0, 1, 2], [[0, 0, 2], [1, 1, 1]])


def by_enumeration(y, candidates, constraint, intercept):
    """The least risk, then the least norm, over the pseudo-inverse solutions on every support."""
    target, design, size = Matrix(y), Matrix(candidates).T, len(candidates)
    if intercept:
        centre = sympy.eye(len(y)) - sympy.ones(len(y)) / len(y)
        target, design = centre * target, centre * design
    signed, found = constraint in ("simplex", "nonnegative"), []
    if constraint == "nonnegative":
        found.append((target.dot(target) / len(y), 0, (0,) * size))
    for count in range(1, size + 1) if signed else [size]:
        for used in combinations(range(size), count):
            part, start, moves = design[:, list(used)], sympy.zeros(count, 1), sympy.eye(count)
            if constraint in ("simplex", "sum-to-one"):
                start, moves = sympy.ones(count, 1) / count, moves - sympy.ones(count) / count
            w = start + (part * moves).pinv() * (target - part * start)
            if not signed or min(w) >= 0:
                errors, whole = part * w - target, dict(zip(used, w, strict=True))
                weights = tuple(whole.get(j, 0) for j in range(size))
                found.append((errors.dot(errors) / len(y), w.dot(w), weights))
    return min(found)[::2]


def document(fit):
    return json.loads(fit.render("json"))


@settings(max_examples=120)
@given(small_data(), st.sampled_from(CONSTRAINTS), st.booleans())
def test_every_constraint_agrees_with_enumeration_and_verifies(case, constraint, intercept):
    y, candidates = case[0], case[1][:4]
    fit = Problem(y, candidates).least_squares(constraint, intercept)
    assert (fit.risk, fit.weights) == by_enumeration(y, candidates, constraint, intercept)
    assert sum((f - t) ** 2 for f, t in zip(fit.predictions, y, strict=True)) == fit.risk * len(y)
    result = document(fit)
    found = verify(result)
    assert (found.constraint, found.intercept, found.unique) == (constraint, intercept, fit.unique)
    result["least_squares"]["unique"] = not fit.unique
    with pytest.raises(Refused):
        verify(result)


def test_normalising_the_nonnegative_fit_is_another_problem():
    fit = B.least_squares("nonnegative")
    assert fit.weights == (Rational(3, 4), Rational(1, 2))
    assert fit.risk < B.least_squares().risk


def test_weights_far_from_the_simplex():
    # Two near opposites must be scaled a trillionfold to reach the response.
    fit = Problem([0, 2], [[1, "1e-12"], [-1, "1e-12"]]).least_squares("nonnegative")
    assert (fit.weights, fit.risk, fit.unique) == ((10**12, 10**12), 0, True)


def test_row_probabilities_weigh_the_intercept():
    weighted = Problem([0, 1, 5], [[1, 0, 2], [3, 1, 1]], probabilities=[2, 1, 1])
    repeated = Problem([0, 0, 1, 5], [[1, 1, 0, 2], [3, 3, 1, 1]])
    for constraint in CONSTRAINTS:
        ours, theirs = (p.least_squares(constraint, True) for p in (weighted, repeated))
        assert (ours.weights, ours.intercept) == (theirs.weights, theirs.intercept)
        assert verify(document(ours)).risk == theirs.risk


def test_floats_agree_with_numpy_and_scipy():
    rng = np.random.default_rng(0)
    design, y = rng.normal(size=(120, 50)), rng.normal(size=120)
    problem = Problem.from_matrix(design, y)
    assert problem.least_squares("nonnegative").to_numpy() == pytest.approx(nnls(design, y)[0])
    fit = problem.least_squares("none", intercept=True)
    expected = np.linalg.lstsq(np.column_stack([design, np.ones(120)]), y)[0]
    assert [*fit.to_numpy(), float(fit.intercept)] == pytest.approx(expected)


@pytest.mark.parametrize("constraint", CONSTRAINTS[1:])
def test_digits_that_come_before_the_fractions_are_theirs(constraint):
    rng = np.random.default_rng(1)
    design = rng.normal(size=(60, 46))
    y = design[:, :44].sum(axis=1) + rng.normal(size=60) / 100
    fit = Problem.from_matrix(design, y).least_squares(constraint)
    doubles = fit.to_numpy().tolist()
    assert "weights" not in vars(fit.optimum)
    assert doubles == [weight.p / weight.q for weight in fit.weights]
    assert verify(document(fit)).unique


def test_a_prime_that_hides_the_rank_changes_nothing():
    prime = 2**31 - 1
    fit = Problem([prime, 0], [[prime, 0], [0, prime], [0, prime]]).least_squares("none")
    assert (fit.weights, fit.unique) == ((1, 0, 0), False)
    fit = Problem([prime, 2 * prime], [[prime, 0], [0, prime], [0, prime]])
    assert fit.least_squares("nonnegative").weights == (1, 1, 1)


@pytest.mark.parametrize("constraint", CONSTRAINTS)
@pytest.mark.parametrize("intercept", [False, True])
def test_long_data_are_verified_from_their_moments(monkeypatch, constraint, intercept):
    monkeypatch.setattr(stored, "MAX_STORED_VALUES", 1)
    fit = Problem([0, 1, 2, 7], [[0, 0, 2, 3], [1, 1, 1, -4]]).least_squares(constraint, intercept)
    found = verify(document(fit))
    assert (found.from_data, found.risk) == (False, fit.risk)


@pytest.mark.parametrize(
    "change",
    [
        {"constraint": "simplex"},
        {"constraint": "sum-to-one"},
        {"constraint": "none"},
        {"intercept": "1"},
        {"intercept": None},
    ],
)
def test_a_result_is_refused_under_another_constraint(change):
    problem = Problem([0, 1, 2, 7], [[0, 0, 2, 3], [5, 4, 3, -1]])
    result = document(problem.least_squares("nonnegative", intercept=True))
    assert verify(result).unique
    result["least_squares"] |= change
    with pytest.raises(Refused):
        verify(result)


def test_an_unknown_constraint_lists_the_known():
    with pytest.raises(SymaggError, match="simplex, sum-to-one, nonnegative, none"):
        B.least_squares("positive")
