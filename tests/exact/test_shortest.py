from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from symagg.exact.shortest import shortest_decimals


def assert_reads_as_repr(array):
    found = [Fraction(int(v.p), int(v.q)) for v in shortest_decimals(array).values()]
    assert found == [Fraction(repr(x)) for x in array.tolist()]


@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=1, max_size=4))
def test_any_few_doubles(values):
    assert_reads_as_repr(np.array(values))


@pytest.mark.parametrize("power", range(-5, 12))
def test_every_decade_and_the_neighbours_of_short_decimals(power):
    random = np.random.default_rng(power + 5)
    values = random.uniform(1, 10, 300) * 10.0**power * random.choice([-1, 1], 300)
    short = np.array([float(f"{x:.{random.integers(1, 17)}e}") for x in values])
    assert_reads_as_repr(np.concatenate([values, short, np.nextafter(short, 0), [0, -0.0]]))


def test_the_ends_of_decades_and_binades():
    for edge in [10.0**k for k in range(-7, 17)] + [2.0**k for k in range(-21, 54)]:
        assert_reads_as_repr(np.array([np.nextafter(edge, 0), edge, np.nextafter(edge, np.inf)]))


def test_many_doubles_out_of_range_are_left_to_the_caller():
    assert shortest_decimals(np.full(200, 1e-30)) is None
