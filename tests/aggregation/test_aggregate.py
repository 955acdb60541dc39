import mpmath
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st
from sympy import E, Rational, exp, expand, log, oo, symbols

from symagg import Problem, SymaggError, T, exponential_weights
from symagg.exact.digits import decimal_text, rounded
from symagg.exact.reals import sign
from tests.aggregation.enumeration import dot, small_data

HALF = Rational(1, 2)
FIRST = Problem([0, 1], [[0, 0], [2, 2]])


def test_closed_forms_read_as_in_a_textbook():
    aggregate, q = FIRST.exponential_weights(), 1 / (1 + exp(2 / T))
    assert FIRST.risks == (HALF, 5 * HALF)
    assert aggregate.weights == (1 / (1 + exp(-2 / T)), q)
    assert aggregate.predictions == (2 * q, 2 * q)
    assert aggregate.risk == HALF - 2 * q + 4 * q**2


@pytest.mark.parametrize(
    ("temperature", "weight", "risk"),
    [
        ("1/2", "0.0180", "0.4653"),
        (1, "0.1192", "0.3184"),
        (2.0, "0.2689", "0.2514"),
        (oo, "0.5000", "0.5000"),
        (float("inf"), "0.5000", "0.5000"),
        (0, "0.0000", "0.5000"),
        (2 / log(3), "0.2500", "0.2500"),
    ],
)
def test_the_first_tutorials_table(temperature, weight, risk):
    aggregate = FIRST.exponential_weights().at(temperature)
    assert rounded(aggregate.weights[1], places=4).positional == weight
    assert rounded(aggregate.risk, places=4).positional == risk


def test_a_single_observation():
    aggregate, q = Problem(0, [1, 3]).exponential_weights(4), 1 / (1 + E**2)
    assert aggregate.weights[1] == q
    assert sign(aggregate.risk - (1 + 2 * q) ** 2) == 0
    assert aggregate.average_risk == 1 + 8 * q
    assert sign(aggregate.diversity - 4 * q * (1 - q)) == 0


def test_tied_risks_give_equal_weights_and_a_tied_selection():
    problem = Problem([0, 1], [[0, 0], [1, 1]])
    aggregate = problem.exponential_weights()
    assert (aggregate.weights, aggregate.risk) == ((HALF, HALF), HALF / 2)
    assert problem.select().ties == ((1, 0), (0, 1))


def test_selection_keeps_a_tie_that_floats_break():
    assert Problem([0] * 3, [[0.1, 0.2, 0.5], [1, 1, 1], [0.5, 0.2, 0.1]]).select().indices == (
        0,
        2,
    )


def test_limits_follow_the_prior_and_ignore_candidates_without_one():
    risks, prior = [0, 1, 1, 2], [0, 1, 3, 4]
    assert exponential_weights(risks, 0, prior) == (0, HALF / 2, 3 * HALF / 2, 0)
    assert exponential_weights(risks, "inf", prior) == (0, HALF / 4, 3 * HALF / 4, HALF)


def test_summed_loss_and_a_learning_rate_rescale_the_temperature():
    expected = FIRST.exponential_weights(2).weights
    assert FIRST.exponential_weights(loss="sum").at(4).weights == expected
    assert FIRST.exponential_weights(learning_rate="1/2").weights == expected


def test_symbolic_weights_data_and_probabilities():
    w, v, a, b, y, p = symbols("w v a b y p")
    problem = Problem([y], [[a], [b]])
    assert problem.mix([w, 1 - w]).diversity == expand(w * (1 - w) * (a - b) ** 2)
    assert problem.mix([w, v]).risk == expand((w * a + v * b - y) ** 2)
    bernoulli = Problem([0, 1], [[0, 0], [1, 1]], probabilities=[1 - p, p])
    assert bernoulli.mix([1 - w, w]).risk == expand(p * (1 - p) + (w - p) ** 2)
    assert expand(exponential_weights([a, b])[1]) == expand(1 / (1 + exp((b - a) / T)))


def test_the_closed_forms_of_many_candidates_agree_with_their_predictions():
    y, candidates = [1, 2], [[j, j * j % 5] for j in range(12)]
    aggregate = Problem(y, candidates).exponential_weights(3)
    risk = sum((f - t) ** 2 for f, t in zip(aggregate.predictions, y, strict=True)) / 2
    assert sign(aggregate.risk - risk) == 0
    assert sign(aggregate.diversity + risk - aggregate.average_risk) == 0


def test_weights_off_the_simplex_use_their_predictions():
    assert FIRST.mix([1, 1]).risk == 5 * HALF


def test_a_logarithmic_temperature_is_not_multiplied_out():
    weights = Problem([0], [[0], ["123456.789"], [1]]).exponential_weights(1 / log(12)).weights
    assert decimal_text(weights[2]) == "0.076923"


@pytest.mark.parametrize("temperature", [-1, "-1/2", "warm", float("nan"), -oo, None, 1 - E])
def test_bad_temperatures_are_refused(temperature):
    with pytest.raises(SymaggError, match="temperature"):
        FIRST.exponential_weights(temperature)


@given(small_data(3, 4), st.integers(1, 9), st.data())
def test_every_quantity_agrees_with_mpmath(case, temperature, draw):
    y, candidates = case
    prior = [1] + [draw.draw(st.integers(0, 3)) for _ in candidates[1:]]
    aggregate = Problem(y, candidates, prior=prior).exponential_weights()
    with mpmath.workdps(60):

        def risk(f):
            return mpmath.fsum((a - b) ** 2 for a, b in zip(f, y, strict=True)) / len(y)

        risks = list(map(risk, candidates))
        masses = [p * mpmath.exp(-r / temperature) for p, r in zip(prior, risks, strict=True)]
        w = [mass / sum(masses) for mass in masses]
        predictions = [dot(w, row) for row in zip(*candidates, strict=True)]
        expected = [*w, *predictions, risk(predictions), dot(w, risks) - risk(predictions)]
        for a in (aggregate, aggregate.at(temperature)):
            found = [*a.weights, *a.predictions, a.risk, a.diversity]
            for value, truth in zip(found, expected, strict=True):
                assert abs(sympy.N(value.subs(T, temperature), 50) - truth) < 1e-40
