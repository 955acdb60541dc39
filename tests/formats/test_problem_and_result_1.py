"""Problem files and results that users have stored still open, whole."""

import json
from pathlib import Path

import pytest
from sympy import Rational, oo

from symagg import load
from tests.cli.running import symagg

RESULT = Path(__file__).with_name("result-1.json")


def rationals(text):
    return tuple(map(Rational, text.split()))


@pytest.mark.parametrize("name", ["problem-1.toml", "problem-1.json"])
def test_a_stored_problem_keeps_every_member(name):
    problem = load(Path(__file__).with_name(name))
    assert problem.names == ("low", "high")
    assert (problem.y, problem.candidates) == (rationals("0 1/10"), ((0, 0), rationals("1/5 1/5")))
    assert (problem.prior, problem.probabilities) == (rationals("1/4 3/4"), rationals("3/4 1/4"))


def test_a_stored_result_verifies():
    found = symagg("verify", RESULT, "--format", "json").json
    assert (found["status"], found["unique"], found["from_data"]) == ("verified", False, True)


def test_a_stored_result_loads_as_its_problem():
    problem = load(RESULT)
    assert problem.names == ("a", "b", "c", "d")
    assert problem.candidates[3] == rationals("5 1/3")
    assert problem.prior == rationals("1/8 1/8 1/4 1/2")
    assert problem.probabilities == rationals("3/4 1/4")


def members(node, path=""):
    if isinstance(node, dict):
        return {path}.union(*(members(value, f"{path}.{key}") for key, value in node.items()))
    if isinstance(node, list):
        return {path}.union(*(members(item, path) for item in node))
    return {path}


def test_a_new_result_has_every_stored_member():
    stored = json.loads(RESULT.read_text(encoding="utf-8"))
    assert members(stored) <= members(symagg("solve", RESULT, "-T", "1", "--format", "json").json)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("constrained", ("least_squares", "nonnegative", True, "squared", ("a", "b", "c"))),
        ("stacking", ("stacking", "simplex", False, "log", ("a", "b", "c"))),
        ("forecasts", ("stacking", "simplex", False, "log", ("a", "b"))),
    ],
)
def test_the_other_kinds_of_result_verify_and_load(name, expected):
    path = RESULT.with_name(f"result-1-{name}.json")
    found, problem = symagg("verify", path, "--format", "json").json, load(path)
    assert (found["status"], found["unique"], found["covers_weights"]) == ("verified", True, True)
    assert bool(found["test_risks"]) == (name != "forecasts")
    described = (found[key] for key in ("procedure", "constraint", "intercept"))
    assert (*described, problem.score, problem.names) == expected


def test_stored_log_likelihoods_and_symbols_keep_their_meaning():
    for name in ("problem-1-likelihoods.toml", "result-1-stacking.json"):
        problem = load(RESULT.with_name(name))
        assert problem.risks == (Rational(2000007, 6), oo, 333340)
        assert problem.prior == rationals("1/4 1/4 1/2")
    errors = load(RESULT.with_name("problem-1-symbols.toml")).subs(c=1)
    assert errors.least_squares().by_name == {"low": Rational(3, 4), "high": Rational(1, 4)}
