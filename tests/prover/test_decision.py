import json
from pathlib import Path

import pytest
import sympy

from symagg import prove
from symagg.notation import read, read_relations
from symagg.prover import Context, decide, simplified
from symagg.terms import Relation, Symbol
from symagg.terms.printing import text
from tests.prover.oracle import Point

LINES = Path(__file__).with_name("claims.txt").read_text(encoding="utf-8").splitlines()
CASES = Path(__file__).with_name("cases.jsonl").read_text(encoding="utf-8").splitlines()
DECOMPOSITION = (
    r"(y - \sum_j w_j a_j)^2 = \sum_j w_j (y-a_j)^2 - \sum_j w_j (a_j - \sum_k w_k a_k)^2"
)


def relation(source):
    return read_relations(source)[0]


def context(*hypotheses, **options):
    return Context(tuple(map(relation, hypotheses)), **options)


@pytest.mark.parametrize("line", [line for line in LINES if line and not line.startswith("#")])
def test_table_of_claims(line):
    status, claim, hypotheses, independent = map(str.strip, [*line.split(" | "), "", ""][:4])
    verdict = prove(
        claim, filter(None, hypotheses.split(";")), independent=filter(None, [independent])
    )
    assert verdict.status == status


@pytest.mark.parametrize("case", list(map(json.loads, CASES)), ids=lambda case: case["claim"])
def test_claims_that_turn_on_their_meaning(case):
    verdict = prove(case["claim"], case.get("assuming", ()), **case.get("options", {}))
    assert verdict.status == case["status"]


def test_the_difference_names_the_missing_hypothesis():
    assert "(1 - sum_{j} w_j)" in text(prove(DECOMPOSITION).residual)


def test_a_counterexample_meets_every_hypothesis():
    hypotheses = [r"\sum_{j=1}^M w_j = 1", "M >= 3", "y > 2", "u v = 6"]
    claim = r"(y - \sum_{j=1}^M w_j a_j)^2 \le \sum_{j=1}^M w_j (y-a_j)^2"
    point = Point.of(prove(claim, hypotheses).counterexample)
    assert all(point.holds(relation(hypothesis)) for hypothesis in hypotheses)
    assert not point.holds(relation(claim))


def test_a_proof_lists_what_it_used_and_its_side_conditions():
    verdict = prove("x/(a-b) + sqrt(c^2) = c - x/(b-a)", ["c >= 0", "z = 3"])
    assert list(map(text, verdict.used)) == ["c >= 0"]
    assert list(map(text, verdict.conditions)) == ["a - b != 0", "b - a != 0"]


def test_conditions_that_always_hold_are_not_listed():
    assert prove(r"\frac1n \sum_{i=1}^n \frac{1+e^x}{1+e^x} = 1").conditions == ()


def test_a_skipped_or_split_term_must_be_in_the_range():
    verdict = prove(r"\sum_{j=1}^n a_j = a_1 + a_2 + \sum_{j=3}^n a_j")
    assert (verdict.status, list(map(text, verdict.conditions))) == ("proved", ["2 <= n"])


def test_a_domain_that_one_side_needs_is_missing():
    assert list(map(text, prove("log(x^2) = 2 log(x)").missing)) == ["x > 0"]


@pytest.mark.parametrize(
    "hypotheses",
    [["a = 1", "a = 2"], ["a > b", "b > c", "c > a"], ["e^a = 0"], [r"\sum_j w_j < 0", "w_j >= 0"]],
)
@pytest.mark.parametrize("claim", ["x = x", "1 = 2"])
def test_contradictory_hypotheses_are_reported(claim, hypotheses):
    verdict = prove(claim, hypotheses)
    assert (verdict.status, verdict.contradictory) == ("undecided", True)


def test_a_side_without_a_value_is_not_a_contradiction():
    verdict = prove("(a-b)/(a-b) = 1", ["a = b"])
    assert (verdict.status, verdict.contradictory) == ("undecided", False)


def test_pruning_leaves_out_unrelated_hypotheses():
    assert decide(relation("x + x = 2x"), context("a = 1", "a = 2")).status == "proved"


def test_a_fixed_index_is_not_quantified():
    claim = relation("w_1 >= 0")
    assert decide(claim, context("w_k >= 0")).status == "proved"
    assert decide(claim, context("w_k >= 0", fixed=frozenset("k"))).status != "proved"


def test_without_refuting_nothing_is_wrong():
    for claim in ("x = 2x", "x < 2x"):
        assert decide(relation(claim), refute=False).status == "undecided"


@pytest.mark.parametrize(
    "claim",
    [
        "9^{9^{9^9}} = 1",
        "(a+b+c+d)^{9999} = (a+b+c+d)^{9998} (d+c+b+a)",
        "(10^9)! = 1",
        r"\sum_{j=1}^{10^9} 1/j = 3",
        r"\frac{d}{dx}" * 14 + " e^{x^2}/(1+x^2) = 1",
    ],
)
def test_a_claim_past_the_limits_is_undecided(claim):
    assert prove(claim).status == "undecided"


def test_a_term_nested_too_deeply_is_undecided():
    term = Symbol("x")
    for _ in range(10_000):
        term = -term
    assert "nested" in decide(Relation(term, "=", Symbol("x"))).reason


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("1/2 + 1/3", "5/6"),
        (r"\frac{d}{dx} x^3", "3x^2"),
        (r"\lim_{x \to \infty} x^2", "oo"),
        (r"\sum_{j=1}^4 j", "10"),
    ],
)
def test_simplified(source, expected):
    assert text(simplified(read(source))) == expected


def test_a_term_without_a_value_is_not_simplified():
    assert simplified(read("1/(x-x)")) is None


def test_a_derivative_lists_the_conditions_that_both_sides_need():
    verdict = prove(r"\frac{d}{dx} \frac1x = -\frac{1}{x^2}")
    assert verdict.status == "proved"
    assert "x != 0" in map(text, verdict.conditions)


def test_a_hypothesis_that_sympy_has_made_true_is_accepted():
    t = sympy.Symbol("t", positive=True)
    assert prove(t + 1 / t >= 2, assuming=[t > 0]).status == "proved"
