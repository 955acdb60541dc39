import csv

import flint
import mpmath
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st
from sympy import Rational, log, oo

from symagg import Problem
from symagg.aggregation.temperature import minimum
from symagg.errors import SymaggError
from symagg.exact.digits import decimal_text, rounded
from tests.aggregation import plain_mpmath
from tests.aggregation.enumeration import small_data

TIED = [0], [[1], [-2], [5]]


def as_mpf(value):
    return mpmath.inf if value is oo else mpmath.mpf(value.evalf(mpmath.mp.dps))


def assert_globally_best(y, candidates, prior=None, decades=(-3, 5)):
    best = Problem(y, candidates, prior=prior).best_temperature()
    assert best.status != "undecided"
    data = y, candidates, prior or [1] * len(candidates)
    with mpmath.workdps(90):
        least = mpmath.mpf(decimal_text(best.risk, 80))
        slack = (1 + least) * mpmath.mpf(10) ** -70
        for power in mpmath.linspace(*decades, 24):
            assert plain_mpmath.risk(*data, 10**power) >= least - slack
        for temperature in best.temperatures if best.attained else ():
            at = as_mpf(temperature)
            assert abs(plain_mpmath.risk(*data, at) - least) <= slack
            for factor in (1 - mpmath.mpf("1e-25"), 1 + mpmath.mpf("1e-25")):
                assert plain_mpmath.risk(*data, at * factor) >= least - slack
        at = as_mpf(best.temperature) + mpmath.mpf("1e-400")
        for ours, theirs in zip(best.weights, plain_mpmath.weights(*data, at), strict=True):
            assert abs(mpmath.mpf(decimal_text(ours, 70)) - theirs) < 1e-60
    return best


@pytest.fixture
def search_only(monkeypatch):
    monkeypatch.setattr(minimum, "CLOSED_FORM_DEGREE", 0)
    monkeypatch.setattr(minimum, "MAX_DEGREE", 0)


@pytest.mark.parametrize(
    ("y", "candidates", "temperature", "weights", "risk"),
    [
        ([0, 1], [[0, 0], [2, 2]], 2 / log(3), "3/4 1/4", "1/4"),
        ([0, 1, 2], [[0, 0, 2], [1, 1, 1]], 1 / (3 * log(2)), "2/3 1/3", "2/9"),
        ([0, 1], [[0, 0], [2, 2], [2, 2]], 2 / log(6), "3/4 1/8 1/8", "1/4"),
    ],
)
def test_two_levels_have_a_closed_form(y, candidates, temperature, weights, risk):
    best = Problem(y, candidates).best_temperature()
    assert best.attained and best.closed_form
    assert (best.temperature, best.risk) == (temperature, Rational(risk))
    assert best.weights == tuple(map(Rational, weights.split()))


def test_the_second_local_minimum_is_the_lower():
    best = assert_globally_best([3, 0], [[3, -7], [0, 1], [0, -2]])
    assert [decimal_text(t, 3) for t in best.temperatures] == ["13.2"]


def test_tied_minima_are_all_listed():
    best = assert_globally_best(*TIED)
    assert [rounded(t, places=3).positional for t in best.temperatures] == ["4.478", "10.420"]
    assert (best.risk, best.predictions) == (0, (0,))


def test_a_printed_root_is_sympys_root():
    for temperature in Problem(*TIED).best_temperature().temperatures:
        assert abs(sympy.sympify(str(temperature)).evalf(30) - temperature.evalf(30)) < 1e-25


def test_minima_tie_at_any_degree_when_the_candidates_lie_on_a_line():
    best = assert_globally_best([0, 1], [[f, f] for f in ("1.5123456789", "-1.53", "5.57")])
    assert len(best.temperatures) == 2
    assert (best.risk, best.predictions) == (Rational(1, 4), (Rational(1, 2),) * 2)


def test_a_quadratic_root_gives_surds():
    # Risks 1, 5 and 9, so with x = exp(−4/T) the slope has a factor of degree 2.
    y, candidates = [0, 0], [[1, 1], [-1, -3], [-3, -3], [-3, -1]]
    best = assert_globally_best(y, candidates)
    x = (sympy.sqrt(7) - 2) / 3  # 1 − 4x − 3x² = 0
    assert (best.temperature, best.risk) == (-4 / log(x), 0)
    assert sum(best.weights) == 1 and best.predictions == (0, 0)


def test_a_multiple_root():
    # The mean residual is proportional to (1 − 2x)², so the minimum is of fourth order.
    y, candidates = [0, 0], [[1, 1], [-1, -3], [-3, -1], [3, 3]]
    best = Problem(y, candidates, prior=[3, 3, 3, 4]).best_temperature()
    assert (best.temperatures, best.risk) == ((4 / log(2),), 0)


def test_past_the_degree_a_multiple_root_is_undecided_and_enclosed(search_only):
    problem = Problem([0, 0], [[1, 1], [-1, -3], [-3, -1], [3, 3]], prior=[3, 3, 3, 4])
    best = problem.best_temperature()
    assert (best.status, best.attained) == ("undecided", None)
    assert any(low < 4 / log(2) < high < low * 1.001 for low, high in best.enclosures)
    assert best.enclosures[-1][1] < 6
    assert "Undecided" in str(best)


def test_algebra_settles_what_the_search_leaves(monkeypatch):
    monkeypatch.setattr(minimum, "CLOSED_FORM_DEGREE", 0)
    test_a_multiple_root()


@pytest.mark.parametrize("candidates", [[[1], [-2], [3], [-2]], [["1.01"], ["-3.02"], ["2.01"]]])
def test_a_stationary_point_at_infinite_temperature(candidates, search_only):
    # The prior's mixture is exact, so the slope vanishes at 1/T = 0.
    best = assert_globally_best([0], candidates)
    assert best.risk == 0
    assert best.attained or best.temperatures == (oo,)


@pytest.mark.parametrize(
    ("y", "candidates", "prior", "temperatures", "risk"),
    [
        ([0], [[1], [3]], None, (0,), 1),
        ([0], [["1.1"], ["3.01"], [7]], None, (0,), Rational(121, 100)),
        ([0, 1], [[0, 0], [2, 2]], [9, 1], (oo,), Rational(17, 50)),
        ([0, 1], [[0, 0], [2, 2]], [3, 1], (oo,), Rational(1, 4)),
        ([0], [[0], [1], [3]], [0, 1, 1], (0,), 1),
        ([0, 0], [[1, 1], [-1, -1], [1, 3], [3, 1], [-3, -3]], [3, 3, 3, 3, 4], (0, oo), 0),
    ],
)
def test_an_infimum_that_is_not_attained(y, candidates, prior, temperatures, risk):
    best = Problem(y, candidates, prior=prior).best_temperature()
    assert (best.attained, best.temperatures, best.risk) == (False, temperatures, risk)


@pytest.mark.parametrize(
    ("candidates", "prior"),
    [([[1]], None), ([[1], [-1]], None), ([[1], [2]], [0, 1]), ([[1], [-1], [7], [-7]], None)],
)
def test_a_flat_risk(candidates, prior):
    best = Problem([0], candidates, prior=prior).best_temperature()
    assert best.flat and best.attained
    assert best.risk == (0 if len(candidates) > 1 and not prior else candidates[-1][0] ** 2)


@given(small_data(max_candidates=5), st.data())
def test_no_temperature_is_better_on_small_integers(data, draws):
    size = len(data[1])
    prior = draws.draw(st.lists(st.integers(0, 3), min_size=size, max_size=size).filter(any))
    assert_globally_best(*data, prior)


@given(
    st.lists(st.lists(st.decimals(-9, 9, places=3), min_size=2, max_size=2), min_size=3, max_size=5)
)
def test_no_temperature_is_better_on_decimals(candidates):
    assert_globally_best([0, 1], candidates)


@given(small_data(max_candidates=4))
def test_the_search_agrees_with_algebra(data):
    exact = Problem(*data).best_temperature()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(minimum, "CLOSED_FORM_DEGREE", 0)
        found = Problem(*data).best_temperature()
    assert found.status == exact.status
    for a, b in zip(found.temperatures, exact.temperatures, strict=True):
        assert a == b or decimal_text(a, 30) == decimal_text(b, 30)


@pytest.mark.parametrize("power", [-150, 150])
def test_scale_offset_and_order(power):
    y, candidates = [3, 0], [[3, Rational(-701, 100)], [0, 1], [0, -2]]
    scale = Rational(10) ** power
    moved = [[scale * value + 10**20 for value in vector] for vector in (y, *candidates[::-1])]
    first, second = Problem(y, candidates), Problem(moved[0], moved[1:])
    expected = decimal_text(first.best_temperature().temperature * scale**2, 40)
    assert decimal_text(second.best_temperature().temperature, 40) == expected


def test_risks_of_very_different_sizes():
    candidates = [["1.1", 0], [0, "1.10000000000000001"], ["1e20", 3]]
    assert assert_globally_best([0, 0], candidates, decades=(-20, 42)).attained


def test_a_prior_of_1e_minus_300():
    data = [3, 0], [[3, "-7.01"], [0, 1], [0, -2]], [1, "1e-300", 1]
    assert assert_globally_best(*data, decades=(-4, 3)).attained


def test_a_minimum_far_below_what_any_precision_shows():
    # Two risks nearly tie. Only the lower pulls the right way, and it has the smaller prior.
    best = Problem([0], [[1], [-3], ["3.000000000001"]], prior=[1, 1, 3]).best_temperature()
    # Stationary where 6 exp(−gap/T) = 4 to first order, with gap = 6·10⁻¹².
    assert best.attained
    assert abs(best.temperature.evalf() * mpmath.log(1.5) / 6e-12 - 1) < 1e-9


def test_the_temperature_is_a_sympy_number_at_any_precision():
    data = [3, 0], [[3, "-7.01"], [0, 1], [0, -2]]
    before = flint.ctx.prec, flint.ctx.cap, mpmath.mp.prec
    best = Problem(*data).best_temperature()
    with mpmath.workdps(620):
        at, step = as_mpf(best.temperature), mpmath.mpf("1e-300")
        left, middle, right = (plain_mpmath.risk(*data, [1] * 3, at + k * step) for k in (-1, 0, 1))
        assert left > middle < right
    assert (flint.ctx.prec, flint.ctx.cap, mpmath.mp.prec) == before
    assert best.temperature == Problem(*data).best_temperature().temperature
    assert 13 < best.temperature < 14 and not best.closed_form
    assert abs((best.average_risk - best.diversity - best.risk).evalf()) < 1e-15


def test_nearly_equal_problems_keep_their_own_numbers():
    first, second = (
        Problem([3, 0], [[3, f], [0, 1], [0, -2]]).best_temperature() for f in ("-7.01", "-7.02")
    )
    assert first.temperature != second.temperature
    assert abs(first.weights[0] - second.weights[0]) > 1e-6


def test_symbolic_data_with_three_risks_are_refused():
    with pytest.raises(SymaggError, match="two distinct risks"):
        Problem([0], [[sympy.Symbol("a")], [1], [2]]).best_temperature()


@pytest.mark.parametrize(
    ("name", "decades"),
    [("basque_1955_69", (-3, 3)), ("opera_load", (3, 9)), ("prop99_outcome", (-1, 5))],
)
def test_real_data(shared, name, decades):
    with (shared / "data" / f"{name}.csv").open() as file:
        y, *candidates = zip(*list(csv.reader(file))[1:], strict=True)
    assert assert_globally_best(y, candidates, decades=decades).attained
