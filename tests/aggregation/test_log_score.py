import copy
import json
import pickle

import mpmath
import numpy as np
import pandas as pd
import pytest
import sympy
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from sympy import Rational, log, oo

from symagg import Problem, SymaggError, T
from symagg.certificate import Refused, verify
from symagg.exact.digits import decimal_text

RAIN = Problem([1, 0, 1], {"a": [0.9, 0.6, 0.5], "b": [0.4, 0.1, 0.6]}, score="log")
HALF = Rational(1, 2)


def logs(rows, size, seed=0, shift=0.0):
    rng = np.random.default_rng(seed)
    return shift - (rng.normal(size=(rows, 1)) - rng.normal(size=size)) ** 2 / 2


def in_mpmath(matrix, temperature, digits):
    """The weights and their risk from the definition, at far more digits than are compared."""
    with mpmath.workdps(digits + 60):
        rows = [[mpmath.mpf(str(x)) for x in row] for row in matrix]
        risks = [-mpmath.fsum(column) / len(rows) for column in zip(*rows, strict=True)]
        masses = [mpmath.exp((min(risks) - risk) / mpmath.mpf(temperature)) for risk in risks]
        weights = [mass / mpmath.fsum(masses) for mass in masses]
        losses = (-mpmath.log(mpmath.fdot(weights, map(mpmath.exp, row))) for row in rows)
        values = [*weights, mpmath.fsum(losses) / len(rows)]
        return [mpmath.mpf(mpmath.nstr(value, digits)) for value in values]


def agrees(row, expected):
    with mpmath.workdps(100):
        found = [mpmath.mpf(str(value)) for value in (*row.weights, row.risk)]
        return all(mpmath.almosteq(a, b, 1e-80) for a, b in zip(found, expected, strict=True))


def test_risks_and_model_averaging_are_exact():
    assert RAIN.risks == (log(Rational(50, 9)) / 3, log(Rational(125, 27)) / 3)
    # The likelihoods are 0.18 and 0.216.
    averaged = RAIN.exponential_weights("1/3")
    assert averaged.weights == RAIN.exponential_weights(1, loss="sum").weights
    assert averaged.weights == (Rational(5, 11), Rational(6, 11))
    assert RAIN.select().names == ("b",)
    even = RAIN.mix([HALF, HALF])
    assert even.predictions == (Rational(13, 20), Rational(7, 20), Rational(11, 20))
    assert float(even.risk) == pytest.approx(-np.log(0.65 * 0.65 * 0.55) / 3)
    assert even.diversity > 0


@pytest.mark.parametrize("repeats", [1, 2000])
def test_likelihoods_tie_through_different_factors(repeats):
    candidates = [[0.2, 0.6], [0.3, 0.4], [0.6, 0.2], [0.3, "0.39999999999999999999999999999999"]]
    problem = Problem([1, 1] * repeats, [f * repeats for f in candidates], score="log")
    assert problem.select().indices == (0, 1, 2)
    assert problem.exponential_weights(0).weights == (Rational(1, 3),) * 3 + (0,)
    assert float(problem.risks[0]) == pytest.approx(-np.log(0.12) / 2)


def test_row_probabilities_count_as_repeats():
    candidates = [[0.9, 0.6, 0], [0.4, 0.1, 0.5]]
    weighted = Problem([1, 0, 1], candidates, probabilities=[2, 1, 0], score="log")
    repeated = Problem([1, 1, 0], [[0.9, 0.9, 0.6], [0.4, 0.4, 0.1]], score="log")
    assert weighted.risks == repeated.risks
    assert weighted.stacking().decimals(30) == repeated.stacking().decimals(30)
    assert weighted.table([1], 30).render("csv") == repeated.table([1], 30).render("csv")
    assert verify(json.loads(weighted.stacking().render("json"))).covers_weights


@pytest.mark.parametrize("shift", [0, 3, -1e6])
def test_tables_agree_with_mpmath(shift):
    matrix = logs(40, 7, shift=shift)
    problem = Problem.from_log_likelihoods(matrix)
    for temperature in ("0.025", "1e-4", "3"):
        (row,) = problem.table([temperature], 40).rows
        assert agrees(row, in_mpmath(matrix, temperature, 40))
        aggregate = problem.exponential_weights(temperature)
        assert aggregate.decimals(40) == tuple(map(str, row.weights))
        assert abs(aggregate.risk.evalf(50) / sympy.Float(str(row.risk), 50) - 1) < 1e-39


@pytest.mark.parametrize("rows", [1, 5, 50, 300])
def test_a_table_of_forecasts_agrees_with_mpmath(rows):
    rng = np.random.default_rng(1)
    y, forecasts = rng.integers(2, size=rows), rng.random((rows, 3))
    with mpmath.workdps(120):
        given = [
            [abs(1 - o - mpmath.mpf(str(p))) for p in f]
            for o, f in zip(y.tolist(), forecasts, strict=True)
        ]
        matrix = [[str(mpmath.log(p)) for p in row] for row in given]
    problem = Problem.from_matrix(forecasts, y, score="log")
    for temperature in ("0.37", "0.02", "1e-4"):
        (row,) = problem.table([temperature], 30).rows
        assert agrees(row, in_mpmath(matrix, temperature, 30))
        assert problem.exponential_weights(temperature).decimals(30) == tuple(map(str, row.weights))
    weight = problem.exponential_weights().weights[0].subs(T, Rational(37, 100))
    assert float(weight) == pytest.approx(problem.exponential_weights("0.37").to_numpy()[0])


@pytest.mark.parametrize(("other", "rounded"), [([0, -9], "1.2"), ([-2, -2], "1.3")])
def test_a_risk_a_hair_from_a_rounding_boundary(other, rounded):
    # The best risk is 1.25. A trace of the other helps by e^1.25/2 − 1 > 0, or else harms.
    problem = Problem.from_log_likelihoods({"best": [-1.25, -1.25], "other": other})
    assert [str(row.risk) for row in problem.table([0, "1e-9"], 2).rows] == ["1.3", rounded]
    assert decimal_text(problem.exponential_weights("1e-9").risk, 2) == rounded


def test_a_risk_a_hair_from_zero_keeps_its_digits():
    # The other candidate has the weight 2^−10⁹, and loses half of that.
    risk = Problem([1], [[1], [0.5]], score="log").exponential_weights("1e-9").risk
    with mpmath.workdps(30):
        assert decimal_text(risk, 7) == mpmath.nstr(mpmath.mpf(2) ** -(10**9 + 1), 7)


def test_a_probability_of_zero_makes_a_risk_infinite():
    problem = Problem([1, 0], [[0, 0], [1, 1], [0.5, 0.5]], score="log")
    assert problem.risks == (oo, oo, log(4) / 2)
    for temperature in (0, 1, oo):
        assert problem.exponential_weights(temperature).weights == (0, 0, 1)
    even = problem.mix([HALF, HALF, 0])
    assert (even.risk, even.average_risk, problem.mix([1, 0, 0]).risk) == (log(2), oo, oo)
    assert json.loads(problem.mix([1, 0, 0]).render("json"))["risk"]["decimal"] == "inf"
    sure = Problem([1, 0], [[0, 0], [1, 1]], score="log")
    assert (sure.select().indices, sure.stacking().weights) == ((0, 1), (HALF, HALF))
    with pytest.raises(SymaggError, match="infinite risk"):
        sure.exponential_weights()


def test_minus_infinity_in_every_container():
    matrix = np.array([[-np.inf, -1], [0, -2]])
    for given_as in (matrix, matrix.tolist(), pd.DataFrame(matrix), [["−Inf", -1], [0, "-2"]]):
        assert Problem.from_log_likelihoods(given_as).risks == (oo, Rational(3, 2))
    assert matrix[0, 0] == -np.inf


def test_symbolic_forecasts():
    p = sympy.Symbol("p", positive=True)
    problem = Problem([1, 0], [[p, p], [HALF, HALF]], score="log")
    assert problem.risks[0] == -log(p) / 2 - log(1 - p) / 2
    assert [problem.select().weights[0].subs(p, x) for x in (HALF, Rational(1, 3))] == [1, 0]


def test_stacking_two_forecasts_solves_the_score_equation():
    weight = sympy.Rational(RAIN.stacking().decimals(50)[0])
    slope = RAIN.mix([q := sympy.Symbol("q"), 1 - q]).risk.diff(q)
    assert (
        slope.subs(q, weight - Rational(1, 10**50))
        < 0
        < slope.subs(q, weight + Rational(1, 10**50))
    )


def test_a_shift_of_a_million_moves_only_the_risk():
    matrix = logs(30, 4).round(6)
    near, far = (Problem.from_log_likelihoods((matrix - s).round(6)).stacking() for s in (0, 1e6))
    assert near.decimals(40) == far.decimals(40)
    assert abs((far.risk - near.risk - 10**6).evalf(40, maxn=60)) < 1e-30


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Problem([2], [[0.5]], score="log"), 'y, value 1: .* 0 or 1, not "2"'),
        (lambda: Problem([1, 0], [[0.5, 1.5]], score="log"), '"f1", value 2: .* between 0 and 1'),
        (lambda: Problem([1], [[0.5]], score="brier"), '"squared" or "log"'),
        (lambda: Problem.from_log_likelihoods([[0, np.inf]]), '"f2", value 1: .* finite'),
        (lambda: Problem.from_log_likelihoods(np.array([[np.nan]])), "finite"),
        (lambda: Problem.from_log_likelihoods(np.zeros((2, 2, 2))), "expected a matrix"),
        (lambda: Problem.from_log_likelihoods({"a": [0], "b": [0, 0]}), '"b" has 2 values'),
        (lambda: Problem.from_log_likelihoods([[0]]).select().predictions, "only log-likelihoods"),
        (lambda: Problem([1], [[0]], score="log").stacking(), "row 1"),
        (lambda: Problem([1], [[0]]).stacking(), "needs the log score"),
        (lambda: RAIN.mix([2, -1]), "negative"),
        *(
            (getattr(RAIN, name), "needs the squared loss")
            for name in (
                "least_squares",
                "best_temperature",
                "star",
                "q_aggregation",
                "online_weights",
                "progressive_mixture",
            )
        ),
    ],
)
def test_bad_input_names_its_cause(call, message):
    with pytest.raises(SymaggError, match=message):
        call()


def test_results_survive_pickling_and_copying():
    rng = np.random.default_rng(2)
    problem = Problem.from_matrix(rng.random((120, 3)), rng.integers(2, size=120), score="log")
    for result in (problem, problem.stacking(), problem.mix([HALF, HALF, 0]), problem.table([1])):
        shown = result.render("json")
        assert pickle.loads(pickle.dumps(result)).render("json") == shown
        assert copy.deepcopy(result).render("json") == shown


def stacked(problem):
    return json.loads(problem.stacking().render("json"))


@settings(max_examples=60)
@given(
    st.lists(
        st.lists(st.sampled_from([0, -1, -2, -40, "-inf"]), min_size=3, max_size=3),
        min_size=1,
        max_size=4,
    )
)
def test_every_stacking_result_verifies(rows):
    assume(all(set(row) != {"-inf"} for row in rows))
    result = stacked(Problem.from_log_likelihoods(rows))
    assert verify(result).unique in (None, result["stacking"]["unique"])


def test_the_verifier_shows_digits_and_copies():
    matrix = logs(30, 5, shift=-1e6)
    found = verify(stacked(Problem.from_log_likelihoods(matrix)))
    assert (found.covers_weights, found.unique) == (True, True)
    found = verify(stacked(Problem.from_log_likelihoods(np.hstack([matrix, matrix]))))
    assert (found.covers_weights, found.unique) == (True, False)


def test_the_verifier_claims_no_weights_among_dependent_candidates():
    problem = Problem([1, 0], [[0.9, 0.7], [0.3, 0.1], [0.6, 0.4]], score="log")
    found = verify(stacked(problem))
    assert (found.covers_weights, found.unique) == (False, None)


def last_digit_changed(entry):
    entry["decimal"] = entry["decimal"][:-1] + str((int(entry["decimal"][-1]) + 1) % 10)


def moved(result):
    result["weights"] = result["certificate"]["point"] = ["0.39", "0.61"]


@pytest.mark.parametrize(
    "change",
    [
        lambda d: last_digit_changed(d["stacking"]["weights"][0]),
        lambda d: last_digit_changed(d["stacking"]["risk"]),
        lambda d: d["stacking"]["weights"][0].update(exact="2/5"),
        lambda d: d["stacking"]["certificate"]["point"].reverse(),
        lambda d: moved(d["stacking"]),
        lambda d: d["stacking"].update(unique=False),
        lambda d: d["stacking"].update(support=["a"]),
        lambda d: d["problem"]["candidates"][0].__setitem__(0, "0.900000000001"),
        lambda d: d["problem"].update(score="squared"),
        lambda d: d.update(risks=["0.572", "0.512"]),
    ],
)
def test_a_tampered_stacking_result_is_refused(change):
    result = stacked(RAIN) | {"risks": ["0.572", "0.511"]}
    assert verify(result).unique
    change(result)
    with pytest.raises(Refused):
        verify(result)


def test_a_weight_a_hair_from_a_quarter_is_stored():
    result = stacked(Problem.from_log_likelihoods([[0, -1e7]] * 3 + [[-1e6, 0]]))
    assert result["stacking"]["weights"][1]["decimal"] == "0.25000000000000000"
    assert verify(result).covers_weights
