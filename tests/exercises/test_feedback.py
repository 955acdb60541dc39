"""Feedback says how the student erred, and never the opposite."""

import math
from fractions import Fraction

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from symagg import grade
from symagg.exercises import sets


def parts(kind, count=8):
    return [(e.given, e.question.parts) for e in sets.variants(count, seed=5, kinds=[kind])]


@given(st.fractions(-50, 50, max_denominator=60), st.fractions(-50, 50, max_denominator=60))
def test_too_large_and_too_small(typed, exponent):
    value = math.exp(exponent / 10) - 2
    assume(abs(typed - value) > abs(value) / 50)
    side = "large" if typed > value else "small"
    key = f"e^(({exponent})/10) - 2"
    assert grade(str(typed), key).reason == f"It is too {side}."
    assert grade(f"1000, {typed}", (1000, key)).reason == f"Entry 2 is too {side}."


def test_a_formula_has_no_direction():
    assert grade("x", "x^2").reason == "It is not the answer."


def test_entries_in_the_reverse_order_are_pointed_out():
    assert "reverse order" in grade("3, 2, 1", (1, 2, 3)).reason
    assert "reverse order" not in grade("3, 1, 2", (1, 2, 3)).reason


def test_each_slip_in_a_weight_is_named_for_what_was_done():
    for numbers, (weight, _) in parts("summed-loss"):
        (first, second), (temperature,) = numbers.risks, numbers.temperatures
        gap = second - first
        slips = {
            "reversed-sign": f"1/(1 + e^(-({gap})/({temperature})))",
            "inverse-temperature": f"1/(1 + e^(({gap})*({temperature})))",
            "summed-loss": f"1/(1 + e^({numbers.size}*({gap})/({temperature})))",
            "unnormalized": f"e^(-({second})/({temperature}))",
        }
        for mistake, answer in slips.items():
            if (mistake, temperature) != ("inverse-temperature", 1):
                assert mistake in grade(answer, weight).mistakes
        # Dividing by n once too often is the opposite of using the summed loss.
        divided = grade(f"1/(1 + e^(({gap})/({temperature})/{numbers.size}))", weight)
        assert divided.status == "incorrect"
        assert "summed-loss" not in divided.mistakes


def test_a_temperature_that_is_too_low_is_never_told_to_shrink():
    scale = sets.standard(["loss-scale"])[0].question.parts[0]
    cases = [("1", "1/n", scale)]
    for numbers, (_, part) in parts("summed-loss"):
        temperature = Fraction(numbers.temperatures[0])
        cases.append((temperature, temperature / numbers.size, part))
    for kept, divided, part in cases:
        reasons = grade(kept, part).reason, grade(divided, part).reason
        assert "left as it was" in reasons[0]
        assert "is divided by n" in reasons[1]
        assert all("n times as large" in reason and "Divide" not in reason for reason in reasons)


@pytest.mark.parametrize("kind", ["interior-optimum", "boundary-optimum", "tied-selection"])
def test_advice_on_the_constraints_fits_the_weights_given(kind):
    for _, (_, _, weights, _) in parts(kind):
        for trap in weights.traps:
            in_simplex = min(trap.answer) >= 0 and sum(trap.answer) == 1
            assert in_simplex == (trap.mistake != "unconstrained")


def test_no_clipping_is_blamed_where_no_weight_is_negative():
    weights = sets.standard(["interior-optimum"])[0].question.parts[2]
    assert grade("(0.6, 0.4)", weights).mistakes == ("nnls-normalized",)


def test_the_average_of_the_risks_is_said_to_be_too_large_only_when_it_is():
    for _, (_, risk, average, _) in parts("risk-correction"):
        assert float(average.answer) > float(risk.answer)
        assert "average-risk" in grade(f"{float(average.answer):.9g}", risk).mistakes
        assert "average-risk" not in grade(f"{float(risk.answer):.9g}", average).mistakes
