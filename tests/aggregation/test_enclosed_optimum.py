import pickle
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from symagg import Problem
from symagg.aggregation import gram
from symagg.aggregation.simplex import minimise, optima
from symagg.aggregation.simplex.optimum import EnclosedOptimum


def noisy(n, size, seed=0):
    random = np.random.default_rng(seed)
    signal = random.normal(0, 10, n)
    return signal[:, None] + random.normal(0, 3, (n, size)), signal + random.normal(0, 1, n)


def members(optimum):
    exact = optimum.weights, optimum.value, optimum.slacks
    return optimum.support, optimum.unique, optimum.doubles(), optimum.rounded(45), *exact


@pytest.mark.parametrize("kind", ["plain", "offset", "scales", "weighted", "binary"])
def test_enclosures_give_what_the_exact_method_does(kind, monkeypatch):
    monkeypatch.setattr(gram, "_FEW_CANDIDATES", 0)
    (matrix, y), options = noisy(400, 70), {}
    if kind == "offset":
        matrix, y = matrix + 1e9, y + 1e9
    if kind == "scales":
        matrix[:, :20] *= np.logspace(1, 90, 20)
    if kind == "weighted":
        options = {"probabilities": np.arange(400)}
    if kind == "binary":
        options = {"floats": "binary"}
    data = Problem.from_matrix(matrix, y, **options).gram
    optimum = minimise(data)
    assert isinstance(optimum, EnclosedOptimum)
    optimum.doubles(), optimum.rounded(45)
    assert "rows" not in vars(data) and "exact" not in vars(optimum._system)
    assert members(pickle.loads(pickle.dumps(optimum))) == members(minimise(data.rows))


def test_a_duplicate_and_a_rounding_boundary_are_decided_exactly():
    matrix, y = noisy(400, 70)
    assert not minimise(Problem.from_matrix(np.hstack([matrix, matrix[:, :9]]), y).gram).unique
    optimum = minimise(Problem.from_matrix(10**15 * np.eye(80, dtype=int), [0] * 80).gram)
    assert isinstance(optimum, EnclosedOptimum)
    assert {str(weight) for weight in optimum.rounded(2)} == {"0.013"}


@given(st.lists(st.lists(st.integers(-3, 3), min_size=3, max_size=3), min_size=2, max_size=5))
def test_only_the_support_of_a_strict_optimum_is_certified(candidates):
    data = Problem([0, 0, 0], candidates).gram
    exact = minimise(data.rows)
    strict = exact.unique and sum(slack == 0 for slack in exact.slacks) == len(exact.support)
    for size in range(2, len(candidates) + 1):
        for face in combinations(range(len(candidates)), size):
            found = EnclosedOptimum(data, list(face)).is_certified()
            assert found == (strict and face == exact.support)


@pytest.mark.parametrize("offset", [0, 10**6])
def test_the_least_norm_across_many_scales_is_what_the_exact_method_finds(offset, monkeypatch):
    random = np.random.default_rng(1)
    matrix = random.normal(size=(7, 45)) * np.logspace(-2, 25, 45)
    # An error that all candidates share leaves a positive risk, and all of them tight.
    matrix[0] = offset or matrix[0]
    data = Problem.from_matrix(matrix, [0] * 7).gram
    found = minimise(data)
    monkeypatch.setattr(optima, "_MOST_GUESSED", 0)
    assert not found.unique and (found.value > 0) == bool(offset)
    assert members(found) == members(minimise(data.rows))
