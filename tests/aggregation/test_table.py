import copy
from decimal import ROUND_HALF_UP, Context, Decimal
from itertools import count

import flint
import mpmath
import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from symagg import Problem, T
from symagg.errors import LimitError, SymaggError
from symagg.exact.digits import decimal_text
from tests.aggregation import plain_mpmath
from tests.aggregation.enumeration import small_data

TUTORIAL = Problem([0, 1], [[0, 0], [2, 2]])


def texts(row):
    return [*map(str, row.weights), str(row.risk)]


def test_the_tutorials_table():
    rows = TUTORIAL.table([0, "1/2", 1, 2, "inf"], digits=4).rows
    assert [str(row.weights[1]) for row in rows] == ["0", "0.01799", "0.1192", "0.2689", "0.5000"]
    assert [str(row.risk) for row in rows] == ["0.5000", "0.4653", "0.3184", "0.2514", "0.5000"]
    assert rows[-1].temperature == mpmath.inf and rows[-1].risk == 0.5


@given(small_data(), st.fractions("1/4", 50, max_denominator=20), st.integers(1, 60))
def test_entries_are_plain_mpmath_rounded(data, temperature, digits):
    prior = list(range(1, len(data[1]) + 1))
    (row,) = Problem(*data, prior=prior).table([temperature], digits).rows
    with mpmath.workdps(900):
        at = plain_mpmath.number(temperature)
        expected = [*plain_mpmath.weights(*data, prior, at), plain_mpmath.risk(*data, prior, at)]
        for entry, value in zip([*row.weights, row.risk], expected, strict=True):
            decimal = Decimal(mpmath.nstr(mpmath.chop(value, mpmath.mpf("1e-850")), 400))
            assert Decimal(str(entry)) == Context(digits, ROUND_HALF_UP).plus(decimal)
            assert abs(entry - mpmath.mpf(str(entry))) <= entry * mpmath.mpf(10) ** (-digits - 15)


def test_ten_thousand_digits():
    before = mpmath.mp.prec, flint.ctx.prec
    table = TUTORIAL.table([2], digits=10_000)
    weight = table.rows[0].weights[1]
    assert (mpmath.mp.prec, flint.ctx.prec) == before
    assert isinstance(weight, mpmath.mpf) and len(str(weight)) == 10_002
    assert str(weight) in table.render("csv")
    with mpmath.workdps(10_050):
        assert abs(weight - 1 / (1 + mpmath.e)) <= mpmath.mpf(10) ** -10_000 / 2


def test_extreme_temperatures():
    cold, hot = TUTORIAL.table(["1e-300", "1e300"], digits=320).rows
    with mpmath.workdps(800):
        expected = mpmath.exp(-2 * mpmath.mpf(10) ** 300)
        assert abs(cold.weights[1] / expected - 1) < mpmath.mpf(10) ** -319
    assert cold.weights[0] == 1
    assert str(hot.weights[1]) == "0.4" + "9" * 299 + "5" + "0" * 19


@pytest.mark.parametrize(
    ("candidates", "prior", "temperature", "expected"),
    [
        ([[1], [1], [2]], [1, 7, 1], "3e-9", ["0.12", "0.87"]),  # just under 1/8 and 7/8
        ([[1], [1], [2]], [1, 7, 0], 1, ["0.13", "0.88"]),  # exactly 1/8 and 7/8
        ([[1], [2]], [1, 7], "1e300", ["0.13", "0.87"]),
    ],
)
def test_weights_at_a_rounding_boundary(candidates, prior, temperature, expected):
    (row,) = Problem([0], candidates, prior=prior).table([temperature], digits=2).rows
    assert texts(row)[:2] == expected


@pytest.mark.parametrize(("other", "expected"), [(2, "0.13"), (-2, "0.12")])
def test_a_risk_next_to_a_rounding_boundary(other, expected):
    problem = Problem([0, 0], [["1/2", 0], [other, 0], [0, 9]])
    assert str(problem.table(["1e-300"], digits=2).rows[0].risk) == expected


def test_a_risk_that_cancels_between_tied_candidates():
    assert Problem([0], [[1], [-1], [2], [-2]]).table([1]).rows[0].risk == 0
    (row,) = Problem([0], [[1], [-1], [2]]).table(["1e-9"]).rows
    assert abs(mpmath.log(row.risk) + 6e9) < 1e-3


def test_rows_at_a_best_temperature():
    assert texts(TUTORIAL.table([2 / sympy.log(3)], digits=1).rows[0]) == ["0.8", "0.3", "0.3"]
    problem = Problem([0], [[1], [-2], [5]])
    assert [row.risk for row in problem.table(problem.best_temperature().temperatures).rows] == [
        0,
        0,
    ]


def test_an_entry_survives_copying():
    entry = TUTORIAL.table(1, digits=40).rows[0].risk
    assert (copy.deepcopy(entry), str(copy.deepcopy(entry))) == (entry, str(entry))


@pytest.mark.parametrize(
    ("temperatures", "digits", "error", "message"),
    [
        ([1, -1], 5, SymaggError, "temperature 2.*negative"),
        ([T], 5, SymaggError, "not a number"),
        ([], 5, SymaggError, "none"),
        ([1], 0, SymaggError, "digits"),
        ([1], 10_001, LimitError, "10,000"),
        (count(1), 10_000, LimitError, "25,000 rows"),
    ],
)
def test_bad_input(temperatures, digits, error, message):
    with pytest.raises(error, match=message):
        TUTORIAL.table(temperatures, digits)


def test_entries_at_and_beside_a_rounding_boundary():
    problem = Problem([0], [[0], [1]])
    tiny = sympy.Rational(1, 10**40)
    rows = problem.table(["0.125", sympy.Rational(1, 8) - tiny, "0.9995", "0.995"], digits=2).rows
    assert [str(row.temperature) for row in rows] == ["0.13", "0.12", "1.0", "1.0"]
    assert float(rows[0].temperature) == 0.13 and -rows[0].temperature < 0


def test_few_rows_need_no_gram_matrix_and_agree_with_many():
    random = np.random.default_rng(0)
    matrix, y, prior = random.normal(0, 1, (3, 160)), random.normal(0, 1, 3), range(160)
    matrix[:, 5] = matrix[:, 4]
    wide = Problem.from_matrix(matrix, y, prior=prior, probabilities=[1, 2, 3])
    repeated = [0, 1, 1, 2, 2, 2] * 30
    tall = Problem.from_matrix(matrix[repeated], y[repeated], prior=prior)
    temperatures = [0, "0.01", 1, 70, "inf"]
    assert wide.table(temperatures, 30).render("csv") == tall.table(temperatures, 30).render("csv")
    best = [problem.best_temperature() for problem in (wide, tall)]
    assert len({decimal_text(found.temperature + found.risk, 30) for found in best}) == 1
    assert "rows" not in vars(wide.gram)
