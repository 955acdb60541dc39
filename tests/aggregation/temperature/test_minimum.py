import numpy as np
import pytest
from flint import arb, fmpq, fmpz_poly

from symagg import Problem
from symagg.aggregation.gram import Gram
from symagg.aggregation.temperature import thinning
from symagg.aggregation.temperature.curve import RiskCurve, RiskTerm, stays_above
from symagg.aggregation.temperature.expansion import Expansion
from symagg.aggregation.temperature.levels import Levels
from symagg.aggregation.temperature.minimum import minimum
from symagg.aggregation.temperature.roots import negative_roots, unit_roots
from symagg.aggregation.temperature.values import slope_at, value_at
from symagg.exact.digits import decimal_text
from symagg.exact.precision import precision


def mirrored_curve(tilt):
    """Two terms that trade places under x → 1/(100 x), each wanting the odds 1 : 1."""
    gram, groups = Gram([[1, -1], [-1, 1]], 1), ((0,), (1,))
    priors = ([1, 2], fmpq(1, 2)), ([1, 50], fmpq(1, 2) + tilt)
    return RiskCurve([RiskTerm(Levels.of(gram, prior, groups), (1,), p) for prior, p in priors], 1)


def test_minima_with_an_irrational_risk_are_proved_to_tie():
    first, second = minimum(mirrored_curve(0)).temperatures
    assert decimal_text(1 / first + 1 / second, 20) == "4.6051701859880913680"  # log 100


def test_minima_that_nearly_tie_are_told_apart():
    tied = minimum(mirrored_curve(0)).temperatures
    for side, expected in zip((1, -1), tied, strict=True):
        (found,) = minimum(mirrored_curve(fmpq(side, 10**80))).temperatures
        assert decimal_text(found, 20) == decimal_text(expected, 20)


def test_close_roots_are_isolated_in_order():
    # (10²⁰ (3x − 1))² = 2
    polynomial = (10**20 * fmpz_poly([-1, 3])) ** 2 - 2
    low, high = (root.enclose(100) for root in unit_roots(polynomial))
    assert low < high and low.mid().fmpq() < fmpq(1, 3) < high.mid().fmpq()
    assert negative_roots(polynomial) == 0
    assert negative_roots(fmpz_poly([1, 3, 1])) == 2


def many_terms():
    random = np.random.default_rng(0)
    y, *candidates = np.round(random.normal(0, 2, (4, 3)), 4)
    return Problem(y, candidates, prior=[1, 2, 1]).sampling(24, "exponential_weights")


def test_merging_terms_changes_no_answer(monkeypatch):
    def answer():
        best = many_terms().best_temperature()
        numbers = (value for value in (*best.temperatures, best.risk) if value.is_finite)
        return best.status, [decimal_text(value, 30) for value in numbers]

    merged = answer()
    monkeypatch.setattr(thinning, "_MANY", 10**9)
    assert answer() == merged


@pytest.mark.parametrize("share", [1, 0.1])
def test_merged_terms_enclose_the_curve_and_its_tail(share):
    curve = many_terms().best_temperature().point.curve
    for power in range(0, 14, 2):
        rate = fmpq(2**power, curve.greatest_gap)
        fewer = thinning.Thinning(curve.terms).terms(rate, share)
        assert len(fewer) < len(curve.terms)
        with precision(100):
            value, slope = value_at(curve.terms, arb(rate)), slope_at(curve.terms, arb(rate))[0]
            values, slopes = Expansion(fewer, arb(rate), decay=0).at(arb(rate), arb(1), 1)
            assert values[0].overlaps(value) and slopes[0].overlaps(slope)
            assert not (value < 0 and stays_above(fewer, value.upper(), arb(rate)))
