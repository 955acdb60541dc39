from dataclasses import dataclass

import pytest
import sympy

from symagg import Problem
from symagg.display import Displayed
from symagg.render.report import Paragraph, Report

w = sympy.Symbol("w")
TWO = Problem([0, 1], [[0, 0], [2, 2]])
MANY = Problem([0, 1, 5], [[j, j % 7 - 3, 9 - j] for j in range(60)])
SYMBOLIC = Problem([0, 1], [[0, 0], [1, w]], probabilities=[1 - w, w])


@dataclass(frozen=True)
class Greeting(Displayed):
    name: str

    def to_report(self):
        return Report("", [Paragraph("Hello, ", self.name)])


def test_a_dataclass_keeps_the_report_as_its_repr():
    assert repr(Greeting("you")) == str(Greeting("you")) == "Hello, you"


@pytest.mark.parametrize(
    ("result", "expected"),
    [
        (lambda: TWO, "5/2"),
        (TWO.exponential_weights, "1/(1 + exp(2/T))"),
        (TWO.exponential_weights, "1/2 - 2q + 4q^2"),
        (lambda: TWO.exponential_weights(2), "0.268941"),
        (lambda: TWO.exponential_weights(4, loss="sum"), "0.268941"),
        (lambda: TWO.exponential_weights(sympy.oo), "1/2"),
        (lambda: TWO.mix([w, 1 - w]), "5/2 - 6w + 4w^2"),
        (TWO.select, "f1 has the least risk, 1/2"),
        (TWO.least_squares, "unique"),
        (TWO.best_temperature, "2/log(3)"),
        (lambda: TWO.table([1], digits=30), "0.119202922022117555940270858698"),
        (lambda: MANY, "Not listed: 20 candidates"),
        (MANY.exponential_weights, "pi_j"),
        (lambda: MANY.exponential_weights(3), "Not listed: 20 candidates"),
        (lambda: SYMBOLIC, "1 - w"),
        (SYMBOLIC.exponential_weights, "exp("),
        (lambda: SYMBOLIC.exponential_weights(2), "exp("),
    ],
)
def test_results_show_themselves_everywhere(result, expected):
    shown = result()
    assert expected in str(shown)
    assert shown._repr_latex_().startswith("$")
    assert shown._repr_markdown_()
    assert '"schema": "symagg.' in shown.render("json")
