import pickle
from fractions import Fraction

import numpy as np
import pytest

from symagg import LimitError, Problem
from symagg.aggregation import gram
from symagg.exact import products


def values(random, n, spread):
    return random.normal(0, 1, n) * 10.0 ** random.integers(-spread, spread + 1, n)


@pytest.mark.parametrize("floats", ["decimal", "binary"])
@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize(("n", "spread"), [(1, 0), (127, 0), (150, 12), (150, 200)])
def test_long_integers_agree_with_fractions(n, spread, weighted, floats, monkeypatch):
    monkeypatch.setattr(products, "_MOST_BITS", 10**5)
    random = np.random.default_rng(n + spread)
    arrays = [values(random, n, spread) for _ in range(4)]
    shares = np.abs(values(random, n, spread)) if weighted else np.ones(n)
    exact = Fraction if floats == "binary" else lambda x: Fraction(repr(x))
    y, *candidates, p = ([exact(x) for x in array.tolist()] for array in (*arrays, shares))
    errors = np.array(candidates, dtype=object) - np.array(y, dtype=object)
    expected = (errors * p) @ errors.T / sum(p)

    given = shares if weighted else None
    problem = Problem(arrays[0], arrays[1:], probabilities=given, floats=floats)
    found = problem.gram
    assert [
        [Fraction(x, found.denominator) for x in row] for row in found.rows
    ] == expected.tolist()
    assert gram.risks(*problem.columns) == [found[j, j] for j in range(3)]


@pytest.mark.parametrize("bits", [18, 19, 20, 36, 38, 62, 63, 64])
def test_the_largest_residuals_do_not_overflow(bits):
    largest, n = 2**bits - 1, 2**14 + 2**14 - 1
    problem = Problem([-largest] * n, [[largest] * n, [0] * n])
    assert problem.risks == (4 * largest**2, largest**2)


def test_a_gram_matrix_pickles_after_use():
    found = Problem([0, 1], [[0, 0], [2, 2]]).gram
    assert pickle.loads(pickle.dumps(found)).matrix == found.matrix


def test_many_unlike_fractions_are_refused_at_once():
    with pytest.raises(LimitError, match="common denominator"):
        Problem([Fraction(1, 10**9 + i) for i in range(20_000)], [[0] * 20_000])


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize(("n", "spread"), [(2, 3), (20_000, 3), (30, 200)])
def test_parts_taken_from_the_data_agree_with_the_whole(n, spread, weighted, monkeypatch):
    monkeypatch.setattr(gram, "_FEW_CANDIDATES", 0)
    random = np.random.default_rng(n)
    y, shares, *candidates = (values(random, n, spread) for _ in range(19))
    found = Problem(y, candidates, probabilities=np.abs(shares) if weighted else None).gram
    used, weights = [4, 0, 2], [7**70, -(5**60), 0]
    parts = found.diagonal, found.block(used), found.times(used, weights), found.form(used, weights)
    assert "rows" not in vars(found)
    whole = np.array(found.rows, dtype=object)
    assert parts[0] == whole.diagonal().tolist() and found.bound >= max(parts[0])
    assert parts[1].tolist() == whole[used][:, used].tolist()
    assert parts[2] == (whole[:, used] @ weights).tolist()
    assert parts[3] == weights @ parts[1] @ weights
