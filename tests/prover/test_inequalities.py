"""Bounds that need calculus, convexity, or a sum over the rounds."""

import numpy as np
import pytest
from flint import fmpq
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import nnls

from symagg.kernel.budget import Budget
from symagg.prover.linear import feasible
from tests.prover.test_integrals import check_claim, claims

VECTOR = st.lists(st.integers(-3, 3), min_size=3, max_size=3)


@pytest.mark.parametrize("line", claims("inequalities.txt"))
def test_table_of_claims(line):
    check_claim(line)


@given(st.lists(VECTOR, min_size=1, max_size=5), VECTOR.filter(any))
def test_a_combination_is_found_just_where_nonnegative_least_squares_fits(columns, target):
    def sparse(vector):
        return {(k,): fmpq(entry) for k, entry in enumerate(vector) if entry}

    matrix = np.array(columns, dtype=float).T
    found = feasible(list(map(sparse, columns)), sparse(target), Budget())
    assert (found is not None) == np.allclose(matrix @ nnls(matrix, target)[0], target)
    if found is not None:
        assert min(found.values()) >= 0
        assert [sum(c * columns[k][row] for k, c in found.items()) for row in range(3)] == target
