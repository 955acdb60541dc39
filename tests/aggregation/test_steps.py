import pytest
import sympy

from symagg import Problem, SymaggError, check
from symagg.aggregation.steps import data_steps, derivation, given_risk_steps, weight_steps
from symagg.render.formats import write
from symagg.render.report import Report
from symagg.reports.derivation import step_blocks
from tests.cli.running import symagg

TWO = Problem([0, 1], [[0, 0], [2, 2]])
PROBLEMS = {
    "interior": TWO,
    "boundary": Problem([0], [[1], [3]]),
    "flat": Problem([0, 1], [[0, 0], [1, 1]]),
    "duplicates": Problem([0, 1], [[2, 2], [2, 2]]),
    "single": Problem([0, 1], [[2, -2]]),
    "perfect": Problem([0, 1], [[0, 1], [2, 2]], prior=[1, 2]),
    "zero prior": Problem([0, 1], [[0, 0], [2, 2]], prior=[0, 1]),
    "population": Problem([0, 1], [[0, 0], [1, 1]], probabilities=[3, 1]),
    "decimals": Problem([0.1, -1.25, 2, 3, 4], [[0, 0, 2, 1, 4.5], [1, -2, 1, 4, 3]]),
    "three": Problem([0, 1, 2, 4], [[0, 0, 2, 1], [1, 1, 1, 2], [3, 1, 0, 4]], prior=[4, 1, 3]),
    "tied minima": Problem([0], [[1], [-2], [5]]),
    "outline": Problem(range(30), [range(1, 31), [7] * 30]),
}


def written(steps, format="text"):
    return write(Report("", step_blocks(steps)), format)


def whole(problem, temperatures=("1/2", 0, 2, sympy.oo)):
    return derivation(problem, problem.best_temperature(), temperatures)


def failures(path):
    steps = check(path).steps
    assert steps
    passing = ("proved", "rounded", "given")
    return [(step.source, step.status, step.reason) for step in steps if step.status not in passing]


def test_the_first_tutorial_is_worked_through():
    text = " ".join(written(whole(TWO)).split())
    for line in (
        "R_n(f_2) = ((0 - 2)^2 + (1 - 2)^2)/2 = (4 + 1)/2 = 5/2",
        "= 1/(1 + exp(2/T))",
        "1/2 - 2q + 4q^2 = 4(q - 1/4)^2 + 1/4",
        "T = 2/log(3) ≈ 1.820",
        "≈ 0.4653",
        "≈ 0.2514",
    ):
        assert line in text


@pytest.mark.parametrize("name", PROBLEMS)
def test_the_derivation_passes_the_strict_check(name, tmp_path):
    steps = whole(PROBLEMS[name], [0, 2, sympy.oo] if name == "interior" else [2])
    (path := tmp_path / "steps.md").write_text(written(steps, "markdown"), "utf-8")
    assert failures(path) == []


@pytest.mark.parametrize("suffix", [".md", ".tex"])
def test_the_whole_report_passes_too(suffix, tmp_path):
    path = (tmp_path / "report").with_suffix(suffix)
    symagg("solve", "-y0,1", "-f0,0", "-f2,2", "-T2", "--steps", "-o", path)
    assert failures(path) == []


def test_a_slip_in_the_derivation_is_caught(tmp_path):
    text = written(whole(TWO, [2]), "markdown")
    (path := tmp_path / "steps.md").write_text(text.replace("0.2514", "0.2515"), "utf-8")
    assert [status for _, status, _ in failures(path)] == ["wrong"]


def test_weights_from_risks_alone():
    assert "1/(1 + e)" in written(given_risk_steps([2, 5]) + weight_steps([2, 5], 3))


def test_symbolic_data_are_refused():
    with pytest.raises(SymaggError, match="rational"):
        data_steps(Problem([0], [[sympy.Symbol("a")]]))
