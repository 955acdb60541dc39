import math

import numpy as np
import pytest
from hypothesis import find, given
from hypothesis import strategies as st
from scipy.special import softmax

from symagg import Problem, SymaggError, conformance
from symagg.conformance import strategies
from symagg.conformance.own_data import make_case
from symagg.conformance.procedures import answer_to
from tests.conformance.implementations import CAREFUL, RIGHT, by_slsqp

F, Y = np.array([[0, 1], [0, 1], [2, 1]]), [0, 1, 2]
Q = 1 / (1 + math.e)


def test_right_answers_pass():
    conformance.assert_least_squares([2 / 3, 1 / 3], F, Y)
    conformance.assert_exponential_weights([1 - Q, Q], F, Y, temperature=1 / 3)
    conformance.assert_exponential_weights([1 - Q, Q], F, Y, learning_rate=1, loss="sum")
    conformance.assert_exponential_weights([1 - Q, Q], risks=[1e15, 1e15 + 1], temperature=1)
    conformance.assert_online_weights([[0.5, 0.5], [1 - Q, Q], [0.5, 0.5]], F, Y, temperature=1)
    conformance.assert_selection(0, F, Y)
    conformance.assert_aggregate_risk(2 / 9, F, Y, [2 / 3, 1 / 3])
    conformance.assert_aggregate_risk(2, F, Y, [1, 1], loss="sum")
    conformance.assert_least_squares(Problem.from_matrix(F, Y).least_squares(), F, Y)


def test_wrong_answers_fail_with_the_exact_answer_and_a_name():
    with pytest.raises(AssertionError, match=r"(?s)exact weights: 2/3, 1/3.*start-point"):
        conformance.assert_least_squares([0.5, 0.5], F, Y)
    with pytest.raises(AssertionError, match="average-risk"):
        conformance.assert_aggregate_risk(4 / 9, F, Y, [2 / 3, 1 / 3])
    with pytest.raises(AssertionError, match="selects candidate 1"):
        conformance.assert_selection([0, 1], risks=[1e15, 1e15 + 1])
    with pytest.raises(AssertionError, match=r"weights\[1, 0\]"):
        conformance.assert_online_weights([[0.5, 0.5]] * 3, F, Y, temperature=1)


def test_mistakes_that_coincide_get_no_name():
    with pytest.raises(AssertionError) as failure:
        conformance.assert_exponential_weights([Q, 1 - Q], F, Y, temperature=1 / 3)
    assert "Diagnosis" not in str(failure.value)


def test_a_hopeless_candidate_does_not_excuse_a_wrong_fit():
    with pytest.raises(AssertionError):
        conformance.assert_least_squares([0.5, 0.5, 0], np.c_[F, [1e9, 0, -1e9]], Y)


@pytest.mark.parametrize("shared", [0, 1e4, -1e6, 1e8, 1e10])
def test_a_shared_error_excuses_nothing(shared):
    y = np.array([0.5, 0.25, -0.125]) + shared
    for units in (np.eye(3), np.c_[np.eye(3), [1e12, 0, -1e12]]):
        spare = [0] * (units.shape[1] - 3)
        if not spare:
            conformance.assert_least_squares([5 / 8, 3 / 8, 0], units, y)
        for wrong in ([0, 0, 1], [1, 0, 0], [0.5, 0.5, 0]):
            with pytest.raises(AssertionError):
                conformance.assert_least_squares([*wrong, *spare], units, y)
    weights = softmax(2 * (y - shared) / 3)
    conformance.assert_selection(0, np.eye(3), y)
    conformance.assert_exponential_weights(weights, np.eye(3), y, temperature=1)
    conformance.assert_simplex_projection([5 / 8, 3 / 8, 0], y)
    for wrong in (
        lambda: conformance.assert_selection(1, np.eye(3), y),
        lambda: conformance.assert_exponential_weights([1 / 3] * 3, np.eye(3), y, temperature=1),
        lambda: conformance.assert_simplex_projection([0.5, 0.5, 0], y),
    ):
        with pytest.raises(AssertionError):
            wrong()


def test_a_shared_error_within_the_span_of_the_candidates_excuses_nothing():
    corners, y = [[0, 1, 0], [0, 0, -1]], [0.25, 1e6]
    conformance.assert_least_squares([0.75, 0.25, 0], corners, y)
    with pytest.raises(AssertionError, match=r"above the least, 5e\+11, by 0.0312"):
        conformance.assert_least_squares([1, 0, 0], corners, y)


def test_logits_of_ones_own():
    logits = [1001, -math.inf, 1000]
    conformance.assert_softmax([1 - Q, 0, Q], logits)
    conformance.assert_log_softmax([math.log(1 - Q), -math.inf, math.log(Q)], logits)
    conformance.assert_logsumexp(1000 + math.log(1 + math.e), logits)
    conformance.assert_logsumexp(-math.inf, [-math.inf])
    conformance.assert_softmax(np.float32([1 - Q, 0, Q]), logits, dtype="float32")
    with pytest.raises(AssertionError, match='dtype="float32"'):
        conformance.assert_softmax(np.float32([1 - Q, 0, Q]), logits)
    with pytest.raises(AssertionError, match=r"(?s)-np.inf, 1000.0.*no-max-shift"):
        conformance.assert_softmax([math.nan] * 3, logits)


@pytest.mark.parametrize("shared", [0, -1e6, 1e12])
def test_stacking_of_ones_own(shared):
    logs = np.array([[0, -math.inf], [-math.inf, -5], [3, -math.inf], [-1, -1]]) + shared
    conformance.assert_stacking([2 / 3, 1 / 3], logs)
    conformance.assert_stacking(Problem.from_log_likelihoods(logs).stacking(), logs)
    # The excess is (2 log(4/3) + log(2/3))/4.
    with pytest.raises(AssertionError, match=r"(?s)by 0.0425.*exact weights: 2/3, 1/3"):
        conformance.assert_stacking([0.5, 0.5], logs)
    with pytest.raises(AssertionError, match="probability 0"):
        conformance.assert_stacking([1, 0], logs)


@pytest.mark.parametrize(
    ("name", "values", "message"),
    [
        ("softmax", [-math.inf] * 2, "all are minus infinity"),
        ("softmax", [0, math.inf], r"logits\[1\]: the value is not finite"),
        ("softmax", [[0, 1], [1, 0]], "expected a vector"),
        ("stacking", [[0, 1], [-math.inf] * 2], r"log_likelihoods\[1\]: all are minus infinity"),
        ("logsumexp", [0, -1e39], "past the range of a float32"),
        ("simplex_projection", [0, -math.inf], r"point\[1\]: the value is not finite"),
    ],
)
def test_bad_arrays(name, values, message):
    with pytest.raises(SymaggError, match=message):
        getattr(conformance, f"assert_{name}")([0.5, 0.5], values, dtype="float32")


def test_a_risk_is_rounded_to_single_precision_once():
    # The risk is just above the midpoint of two float32s, and its nearest double is that midpoint.
    case = make_case("selection", [[2], [2.0**-11], [2.0**-40], [0]], [0] * 4, dtype="float32")
    assert answer_to(case).given.risks.tolist() == [1 + 2.0**-23]


@pytest.mark.parametrize(
    ("inputs", "message"),
    [
        ({"predictions": F.T}, "a row for each observation"),
        ({"predictions": None}, "n × M matrix"),
        ({"y": [0, np.nan, 1]}, r"y\[1\]: the value is not finite"),
        ({"y": ["a", "b", "c"]}, "y: expected a vector"),
        ({"y": [1e200, 0, 0]}, "past the range of a double"),
        ({"temperature": 0}, "positive"),
        ({"learning_rate": 1}, "either"),
        ({"prior": [1, -1]}, "nonnegative"),
        ({"risks": [1, 2]}, "not both"),
    ],
)
def test_bad_input(inputs, message):
    with pytest.raises(SymaggError, match=message):
        given = {"predictions": F, "y": Y, "temperature": 1} | inputs
        conformance.assert_exponential_weights([0.5, 0.5], **given)


@pytest.mark.parametrize("procedure", conformance.PROCEDURES)
@given(data=st.data())
def test_no_false_alarm_on_drawn_cases(procedure, data):
    case = data.draw(
        strategies.cases(procedure, dtype=data.draw(st.sampled_from(["float64", "float32"])))
    )
    for implementation in (CAREFUL[procedure], next(iter(RIGHT[procedure].values()))):
        conformance.assert_case(implementation(case), case)


def test_the_strategies_find_a_real_fault():
    def fails(case):
        try:
            conformance.assert_case(by_slsqp(case.predictions, case.y), case)
        except AssertionError:
            return True
        return False

    assert find(strategies.cases("least_squares", max_observations=2), fails).count == 2
