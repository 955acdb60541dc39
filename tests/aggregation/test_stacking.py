import copy
import itertools
import pickle
from fractions import Fraction

import mpmath
import numpy as np
import pytest
import sympy
from flint import arb, fmpq
from hypothesis import assume, given
from hypothesis import strategies as st

from symagg.aggregation.data import read_vector
from symagg.aggregation.stacking import Likelihoods, optimum, stack
from symagg.aggregation.stacking.face import Face
from symagg.errors import LimitError, SymaggError, UndecidedError
from symagg.exact.digits import decimal_text
from symagg.exact.precision import precision

NEVER = None


def of_probabilities(rows, chances=None):
    columns = [read_vector(row, "p") for row in rows]
    return Likelihoods.of_probabilities(columns, chances and read_vector(chances, "chances"))


def of_logs(rows):
    columns = [read_vector([0 if v is NEVER else v for v in row], "log") for row in rows]
    return Likelihoods.of_logs(columns, np.array([[v is NEVER for v in row] for row in rows]))


def exact(fit):
    return [str(weight) for weight in fit.weights]


def real(value):
    value = Fraction(str(value))
    return mpmath.mpf(value.numerator) / value.denominator


def mpmath_gains(matrix, weights):
    mixtures = [mpmath.fdot(weights, outcome) for outcome in zip(*matrix, strict=True)]
    return [mpmath.fdot(row, [1 / m for m in mixtures]) / len(row) for row in matrix]


def mpmath_stacking(matrix):
    """EM in doubles finds the support, and mpmath's root finder the digits."""
    floats = np.array((np.array(matrix) / np.array(matrix).max(axis=0)).tolist(), dtype=float)
    rough = np.full(len(matrix), 1 / len(matrix))
    for _ in range(20_000):
        rough *= floats @ (1 / (rough @ floats)) / floats.shape[1]
    support = np.flatnonzero(rough > 1e-6).tolist()
    used = [matrix[j] for j in support]
    found = mpmath.findroot(lambda *w: [g - 1 for g in mpmath_gains(used, w)], list(rough[support]))
    weights = [found[support.index(j)] if j in support else 0 for j in range(len(matrix))]
    assert min(weights) >= 0 and max(mpmath_gains(matrix, weights)) - 1 < 1e-50
    risk = -mpmath.fsum(mpmath.log(mpmath.fdot(weights, o)) for o in zip(*matrix, strict=True))
    return weights, risk / len(matrix[0])


@pytest.mark.parametrize("kind", ["probabilities", "logs", "logs near -10^6"])
@pytest.mark.parametrize(("n", "size"), [(9, 4), (40, 7), (6, 15)])
def test_forty_digits_agree_with_mpmath(kind, n, size):
    logs = -np.random.default_rng(n).exponential(2, (size, n))
    rows = {"probabilities": np.exp(logs), "logs": logs}.get(kind, logs - 1e6).tolist()
    fit = stack(of_probabilities(rows) if kind == "probabilities" else of_logs(rows))
    with mpmath.workdps(70):
        entry = real if kind == "probabilities" else lambda v: mpmath.exp(real(v))
        weights, risk = mpmath_stacking([list(map(entry, row)) for row in rows])
        expected = [Fraction(mpmath.nstr(mpmath.mpf(v), 40)) for v in (*weights, risk)]
        assert fit.doubles() == [float(weight) for weight in weights]
    assert len(fit.support) > 1 and fit.unique
    assert fit.support == tuple(j for j, weight in enumerate(weights) if weight)
    found = [*map(str, fit.rounded(40)), decimal_text(fit.risk, 40)]
    assert list(map(Fraction, found)) == expected


def test_a_thousand_digits_of_a_known_optimum():
    # The slope of log(1 + 3q) + log(4 − 2q) + log(2 − q/2) vanishes at a root of 9q² − 34q + 18.
    fit = stack(of_probabilities([[1, 4, 2], [4, 2, "3/2"]]))
    assert str(fit.rounded(1000)[1]) == decimal_text((17 - sympy.sqrt(127)) / 9, 1000)


@pytest.mark.parametrize(
    ("rows", "weights", "unique"),
    [
        ([["0.3"]], ["1"], True),
        ([[1, 1, 0], [0, 0, 1]], ["2/3", "1/3"], True),
        ([[1, 1, 0], [0, 0, 1], [1, 1, 0], [0, 0, 0]], ["1/3", "1/3", "1/3", "0"], False),
        # The slope at the first vertex is exactly zero.
        ([["1/2", "1/2"], ["1/4", "3/4"]], ["1", "0"], True),
        ([["0.3", "0.7"], ["0.5", "0.5"], ["0.7", "0.3"]], ["1/3", "1/3", "1/3"], False),
        # With least norm, w is affine in the forecasts 0, 1/2 and 1 until it would be negative.
        ([[0, 0, 0, 1], ["1/2"] * 4, [1, 1, 1, 0]], ["1/12", "1/3", "7/12"], False),
        ([[0] * 9 + [1], ["1/2"] * 10, [1] * 9 + [0]], ["0", "1/5", "4/5"], False),
    ],
)
def test_rational_optima_of_probabilities(rows, weights, unique):
    fit = stack(of_probabilities(rows))
    assert (exact(fit), fit.unique) == (weights, unique)


@pytest.mark.parametrize(
    ("rows", "weights", "unique"),
    [
        ([[-800], [-900]], ["1", "0"], True),
        ([[0, -(10**6)], [-(10**6), 0]], ["1/2", "1/2"], True),
        ([[0, "-1e300"], ["-1e300", 0]], ["1/2", "1/2"], True),
        ([[-1, -2, NEVER], [NEVER, NEVER, -5]], ["2/3", "1/3"], True),
        ([[-1, -2], [-1, -2], [-1, "-2.00000000000000000000000000000000000000000000000001"]],
         ["1/2", "1/2", "0"], False),
        ([[0, 0, -1, -1], [-1, -1, 0, 0], [0, -1, 0, -1]], ["1/2", "1/2", "0"], True),
        ([[0, 0, -1, -1], [-1, -1, 0, 0], [0, -1, 0, -1], [-1, 0, -1, 0]], ["1/4"] * 4, False),
    ],
)  # fmt: skip
def test_rational_optima_of_logs(rows, weights, unique):
    fit = stack(of_logs(rows))
    assert (exact(fit), fit.unique) == (weights, unique)


@pytest.mark.parametrize("order", list(itertools.permutations(range(3))))
def test_a_difference_far_below_any_precision_decides(order):
    rows = [[0, -3, -(10**6)], [0, -3, -(10**9)], [-5, 0, 0]]
    fit = stack(of_logs([rows[j] for j in order]))
    assert sorted(order[j] for j in fit.support) == [0, 2] and fit.unique


def test_duplicates_and_mixtures_share_an_irrational_optimum():
    first, second = [1, 4, 2], [4, 2, "3/2"]
    q = (17 - sympy.sqrt(127)) / 9
    fit = stack(of_probabilities([first, second, second]))
    assert [str(r) for r in fit.rounded(50)] == [decimal_text(w, 50) for w in (1 - q, q / 2, q / 2)]
    fit = stack(of_probabilities([first, second, ["5/2", 3, "7/4"]]))
    shared = sympy.Rational(5, 6) - q, q - sympy.Rational(1, 6), sympy.Rational(1, 3)
    assert [str(r) for r in fit.rounded(50)] == [decimal_text(w, 50) for w in shared]
    assert fit.weights[2] == shared[2] and not fit.unique


def test_a_slack_of_zero_at_an_irrational_optimum():
    # The last differs from the first only between two outcomes that the others hold alike.
    rows = [[2, 1, 1, 0], [0, 3, 3, 3], [2, 2, 0, 0]]
    fit = stack(of_probabilities(rows))
    assert (fit.support, fit.unique) == ((0, 1), True)
    assert str(fit.rounded(30)[1]) == decimal_text((1 + sympy.sqrt(3)) / 4, 30)


def test_row_probabilities_and_exact_risks():
    fit = stack(of_probabilities([[1, 0, 0], [0, 1, 0]], ["1/4", "3/4", 0]))
    assert exact(fit) == ["1/4", "3/4"] and [str(r) for r in fit.rounded(1)] == ["0.3", "0.8"]
    assert fit.risk == sympy.log(4) / 4 - 3 * sympy.log(sympy.Rational(3, 4)) / 4
    assert stack(of_probabilities([[1, 1], ["1/2", 1]])).risk == 0
    assert stack(of_logs([["-0.25", -1], [-3, -3]])).risk == sympy.Rational(5, 8)
    rare = stack(of_probabilities([[1, 0], [0, 1]], ["1e-40", 1 - Fraction(1, 10**40)]))
    assert rare.doubles() == [1e-40, 1]


def test_the_risk_of_any_weights():
    data = of_logs([[-1, NEVER], [-3, -5]])
    assert data.enclose_risk([fmpq(1), fmpq(0)], 64) == arb.pos_inf()
    assert data.enclose_risk([fmpq(0), fmpq(1)], 64).contains(4)


def test_too_many_values_are_refused(monkeypatch):
    monkeypatch.setattr(optimum, "MAX_ENTRIES", 3)
    with pytest.raises(LimitError, match="2 distinct rows × 2 candidates"):
        stack(of_probabilities([[1, 2, 2], [2, 1, 1]]))


def test_a_weight_too_near_a_rounding_boundary_is_named():
    fit = stack(of_logs([[0, 0, 0, -(10**6)], [-(10**7)] * 3 + [0]]))
    assert [str(weight) for weight in fit.rounded(3)] == ["0.750", "0.250"]
    with pytest.raises(UndecidedError, match="digit 1 of weight 1 is not settled"):
        fit.rounded(1)


def test_bad_data_and_open_questions_are_named():
    with pytest.raises(SymaggError, match="row 2 has probability 0 under every candidate"):
        stack(of_logs([[0, NEVER], [-1, NEVER]]))
    with pytest.raises(SymaggError, match="candidate 2, row 1: the probability is negative"):
        of_probabilities([[1], [-1]])
    # But for terms of exp(−10⁶), the first two candidates are the same.
    far, farther = -(10**6), -2 * 10**6
    rows = [[0, far, farther], [0, farther, far], [-9, 0, 0]]
    with pytest.raises(UndecidedError, match=r'bits do not settle .*candidate.* "[ab]"'):
        stack(of_logs(rows), "abc")


@given(st.integers(0, 10**6), st.integers(3, 30))
def test_a_step_from_a_poor_guess_encloses_the_optimum_or_gives_up(seed, error):
    data = of_probabilities([[1, 4, 2], [4, 2, "3/2"]])
    with precision(200):
        q = (17 - arb(127).sqrt()) / 9
        noise = np.random.default_rng(seed).normal(0, 2.0 ** (-error / 3), 2)
        balls = Face(data, [0, 1]).optimum([1 - q + noise[0], q + noise[1]])
        assert balls or error < 20
        assert not balls or (balls[0].contains(1 - q) and balls[1].contains(q))


small_matrices = st.integers(1, 5).flatmap(
    lambda n: st.lists(st.lists(st.integers(0, 3), min_size=n, max_size=n), min_size=1, max_size=6)
)


@given(small_matrices, st.booleans())
def test_optima_of_tied_data_meet_the_conditions_in_any_order(rows, logs):
    assume(np.array(rows).any(axis=0).all())
    read = (
        (lambda r: of_logs([[v or NEVER for v in row] for row in r])) if logs else of_probabilities
    )
    try:
        fit, mirrored = stack(read(rows)), stack(read(rows[::-1]))
    except UndecidedError:
        assume(False)
    assert fit.doubles() == mirrored.doubles()[::-1] and fit.unique == mirrored.unique
    matrix = np.where(rows, np.exp(rows) if logs else rows, 0)
    gains = matrix @ (1 / (fit.doubles() @ matrix)) / len(rows[0])
    assert gains.max() < 1 + 1e-12 and sum(fit.doubles()) == pytest.approx(1, abs=1e-12)


def test_an_optimum_pickles_and_copies_after_use():
    fit = stack(of_logs([[0, -3, -1], [-2, 0, "-1.5"]]))
    digits = fit.rounded(30), decimal_text(fit.risk, 30)
    for again in (pickle.loads(pickle.dumps(fit)), copy.deepcopy(fit)):
        assert (again.rounded(30), decimal_text(again.risk, 30)) == digits
        assert again.weights == fit.weights and again.rounded(200) == fit.rounded(200)
    assert pickle.loads(pickle.dumps(fit.weights[0])).evalf(60) == fit.weights[0].evalf(60)
