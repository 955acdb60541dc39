import pytest
from sympy import Rational

from symagg import Problem
from symagg.errors import LimitError, SymaggError
from symagg.reports.comparison import comparison_plot

BERNOULLI = Problem([0, 1], [[0, 0], [1, 1]], probabilities=["3/4", "1/4"])


def test_the_usual_procedures_are_compared_by_default():
    risks = BERNOULLI.compare(range(1, 4)).expected_risks
    assert list(risks) == ["selection", "least_squares", "star", "q_aggregation"]
    assert risks["least_squares"] == tuple(Rational(3 * (n + 1), 16 * n) for n in (1, 2, 3))
    assert risks["selection"][2] == Rational(21, 64)
    assert "exponential_weights" in BERNOULLI.compare(2, temperature=1).expected_risks


def test_exponential_weights_take_their_best_temperature():
    # One draw picks q or 1 − q. The mean risk is 3/8 − 3q/4 + q², least at q = 3/8.
    comparison = BERNOULLI.compare([1], ["exponential_weights"])
    assert comparison.expected_risks == {"exponential_weights": (Rational(15, 64),)}


def test_functions_are_named_by_a_dict_and_plotted():
    comparison = BERNOULLI.compare([1, 2], {"even": lambda sample: [0.5, 0.5]}, symmetric=True)
    (panel,) = comparison_plot(comparison).panels
    assert {series.label: series.ys for series in panel.series} == {
        "even": [0.25, 0.25],
        "best candidate": [0.25, 0.25],
        "best mixture": [0.1875, 0.1875],
    }


@pytest.mark.parametrize(
    ("sizes", "procedures", "options", "error", "message"),
    [
        ([], None, {}, SymaggError, "at least one"),
        ([1], ["star", "star"], {}, SymaggError, "same name"),
        ([1], ["star"], {"nu": 1}, SymaggError, "option"),
        (range(1, 31), ["star", "progressive_mixture"], {}, LimitError, "n = 30"),
        (range(1, 3000), None, {}, LimitError, "in all"),
    ],
)
def test_refusals(sizes, procedures, options, error, message):
    with pytest.raises(error, match=message):
        BERNOULLI.compare(sizes, procedures, **options)
