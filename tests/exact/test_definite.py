import pickle

import numpy as np
import pytest
import sympy
from flint import fmpq

from symagg.exact.definite import DefiniteSystem


def hilbert(size):
    scale = int(sympy.lcm(range(1, 2 * size)))
    return np.array([[scale // (j + k + 1) for k in range(size)] for j in range(size)], object)


@pytest.mark.parametrize("bits", [10, 200, 3000])
@pytest.mark.parametrize("spread", [1, 10**40])
@pytest.mark.parametrize("size", [1, 4, 9])
def test_the_balls_hold_the_solution(size, spread, bits):
    units = np.array([spread**k for k in range(size)], object)
    matrix = hilbert(size) * units * units[:, None]
    expected = [fmpq(k + 1, 31) for k in range(size)]
    system = DefiniteSystem(31 * matrix, matrix @ np.arange(1, size + 1).astype(object))
    assert system.certified
    for copy in (system, pickle.loads(pickle.dumps(system))):
        for ball, value in zip(copy.enclose(bits), expected, strict=True):
            assert abs(ball.mid().fmpq() - value) <= ball.rad().fmpq() <= fmpq(2) ** (1 - bits)
    assert system.exact == expected


@pytest.mark.parametrize("last", [0, -1])
def test_a_matrix_that_only_looks_definite_is_not_certified(last):
    random = np.random.default_rng(0)
    for _ in range(50):
        factor = random.integers(-(10**15), 10**15, (5, 4)).astype(object)
        assert not DefiniteSystem(
            factor @ factor.T + last * np.eye(5, dtype=int), [1] * 5
        ).certified
    assert not DefiniteSystem(np.array([[1, 10**400], [10**400, 1]], object), [1, 1]).certified
