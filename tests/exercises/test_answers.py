"""Whole answers: their labels, conditions, working and words, and what is assumed of them."""

import json
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from symagg import Problem, SymaggError, grade
from symagg.exercises import sets
from symagg.exercises.key import read_key
from symagg.exercises.kinds import KINDS
from symagg.exercises.parts import LETTERS

HERE = Path(__file__).parent
MARKS = {"correct": "C", "incorrect": "X", "invalid": "R", "undecided": "R"}


@cache
def part(kind, place):
    return sets.standard([kind])[0].question.parts[int(place)]


def mark(answer, expected, **options):
    return MARKS[grade(answer, expected, **options).status]


def typed_answers():
    text = (HERE / "answers.txt").read_text(encoding="utf-8")
    for block in text.split("\n\n")[1:]:
        head, *lines = block.splitlines()
        yield pytest.param(head, [line.split(" ", 1) for line in lines], id=head)


@pytest.mark.parametrize(("head", "lines"), list(typed_answers()))
def test_answers_as_students_type_them(head, lines):
    expected = part(*head[1:].split()) if head[0] == "@" else head[1:]
    found = [[mark(answer.replace(r"\n", "\n"), expected), answer] for _, answer in lines]
    assert found == lines


def test_the_typed_answers_cover_every_kind():
    assert {case.id[1:].split()[0] for case in typed_answers()} >= set(KINDS)


@pytest.mark.parametrize(
    ("answer", "expected", "wanted"),
    [
        ("w_1 = 0.119", ("risk-correction", 0), "R"),
        ("1-q = 0.119", ("risk-correction", 0), "R"),
        ("2q = 1/4", "1/4", "R"),
        ("2q = 1/2", "1/2", "R"),
        ("second: 2/3, first: 1/3", ("interior-optimum", 2), "X"),
        ("R(2) = 0.465, R(1) = 0.318, R(1/2) = 0.251", ("best-temperature", 3), "X"),
        ("R(2) = 0.251, R(1) = 0.318, R(1/2) = 0.465", ("best-temperature", 3), "C"),
        ("1/(2e+1)", "1/(1+2*e)", "C"),
        ("1/4 (0.25)", "1/4", "C"),
        ("1/2 (0.5)", "1/4", "R"),
        ("w(R_1)+(1-w)(R_2)-w(1-w)(S)", ("decomposition", 0), "C"),
        ("f2 has the smaller weight", ("weight-ratio", 0), "R"),
        ("99.5*3 = 1/2", "1/2", "R"),
        ("7 at q=1/2", "1/2", "R"),
        ("1/2 at q=1/4", "1/2", "R"),
        ("0.9*0.9=1/2", "1/2", "R"),
        ("q^2=1/4", "1/4", "R"),
        ("u+1=3", "3", "R"),
        ("3 if w=1", "1", "R"),
        ("w+(1-w)", "1", "C"),
    ],
)
def test_no_piece_of_an_answer_is_dropped(answer, expected, wanted):
    assert mark(answer, part(*expected) if isinstance(expected, tuple) else expected) == wanted


def test_the_reading_shows_the_conditions():
    found = grade("1/2 when q = 1/4", "1/2")
    assert found.read_as == "1/2, with q = 1/4"
    assert "does not confirm q = 1/4" in found.reason


@settings(max_examples=30)
@given(
    st.permutations(range(3)),
    st.permutations(range(3)),
    st.sampled_from(["R({}) = {}", "T = {}: {}", "{1} at T = {0}", "{1} (T={0})", "R(T={}) is {}"]),
    st.sampled_from([", ", "; ", " and ", "\n"]),
)
def test_labels_decide_the_order_and_the_order_of_writing_does_not(labels, values, style, gap):
    temperatures, risks = ("1/2", "1", "2"), ("0.465", "0.318", "0.251")
    pairs = zip(labels, values, strict=True)
    answer = gap.join(style.format(temperatures[i], risks[j]) for i, j in pairs)
    assert mark(answer, part("best-temperature", 3)) == ("C" if labels == values else "X")


@given(st.integers(101, 999), st.integers(101, 999), st.integers(3, 40))
def test_working_with_rounded_numbers_must_lead_to_the_value(a, b, off):
    first, second = sympy.Rational(10 * a + 3, 1000), sympy.Rational(10 * b - 4, 1000)
    exact, rounded = first * second, f"{a / 100:.2f}"
    assert mark(f"{rounded} * {b / 100:.2f} = {exact}", exact) == "C"
    assert mark(f"{rounded} * {b * (1 + off / 50) / 100:.2f} = {exact}", exact) == "R"


@pytest.mark.parametrize(
    ("answer", "expected", "assuming", "wanted"),
    [
        ("abs(rho)", "rho", (), "R"),
        ("abs(rho)", "rho", "rho > 0", "C"),
        ("abs(rho)", "rho", [r"0 \le \rho \le 1"], "C"),
        ("abs(rho)", "rho", sympy.Symbol("rho") > 0, "C"),
        ("abs(rho)", "rho", "rho < 0", "X"),
        ("abs(rho)", "-rho", "rho < 0", "C"),
        ("abs(x - 1)", "x - 1", "x > 1", "C"),
        ("abs(x - 1)", "x - 1", "x > 0", "X"),
        ("1 - b", "a", "a + b = 1", "C"),
        ("abs(rho)", sympy.Symbol("rho", positive=True), (), "C"),
        ("abs(rho)", sympy.Symbol("rho", real=True), (), "X"),
        ("0.119 at T = 4", "1/(1 + e^(8/T))", "T = 4", "C"),
        ("0.119 at T = 2", "1/(1 + e^(8/T))", "T = 4", "R"),
        ("2x for x > 0", "2x", "x > 1", "C"),
    ],
)
def test_a_variable_has_only_the_range_that_is_stated(answer, expected, assuming, wanted):
    assert mark(answer, expected, assuming=assuming) == wanted


@pytest.mark.parametrize("assuming", ["rho >", "rho", "rho ≈ 1", 3])
def test_a_fault_in_an_assumption_is_not_the_students(assuming):
    with pytest.raises(SymaggError, match="the assumption"):
        grade("1", "rho", assuming=assuming)


def test_an_expected_value_with_two_meanings_is_refused():
    with pytest.raises(SymaggError, match="two meanings"):
        grade("0.998", "1 - 2e-3")


def test_a_stored_key_knows_its_labels_and_its_ranges(tmp_path):
    stored = json.loads((HERE.parent / "formats" / "key-1.json").read_text(encoding="utf-8"))
    ratio, path = stored["exercises"][1]["parts"][1], tmp_path / "key.json"

    def marks(label, *answers):
        path.write_text(json.dumps(stored), encoding="utf-8")
        return [mark(answer, read_key(path)[label]) for answer in answers]

    assert marks("1a", "w_2 = 0.119 at T = 4", "w_1 = 0.119") == ["C", "R"]
    assert marks("2a", "f1, as 2 < 5", "f1, as 2 < 7") == ["C", "R"]
    assert marks("2b", "w1/w2 = e^(3/T)", "w2/w1 = e^(3/T)", "e^(3/abs(T))") == ["C", "R", "C"]
    ratio["answer"]["exact"] = "rho"
    assert marks("2b", "rho", "abs(rho)") == ["C", "R"]
    ratio["assuming"] = ["rho > 0"]
    assert marks("2b", "abs(rho)") == ["C"]


def test_the_names_of_candidates_are_labels():
    problem = Problem([0, 1, 2], {"arima": [0, 0, 2], "on time": [1, 1, 1]})
    risks, choice, weights, *_ = sets.from_problem(problem)[0].question.parts
    assert mark("R(on time) = 2/3, R(ARIMA) = 1/3", risks) == "C"
    assert mark("w_arima = 1/3, on time: 2/3", weights) == "X"
    assert mark("1/3 for on time and 2/3 for arima", weights) == "C"
    assert mark("arima, because it has the lower risk", choice) == "C"


def test_an_option_and_the_value_beside_it_must_agree():
    weight = part("risk-correction", 0)
    offered = replace(weight, options=(1 - weight.answer, weight.answer))
    wrong, right = LETTERS[:2]
    answers = {
        **dict.fromkeys([right, f"({right.lower()})", f"The answer is {right}"], "C"),
        **dict.fromkeys([f"{right}) 0.119", f"{right}: 1/(1+e^2)", f"{right} (0.12)"], "C"),
        **dict.fromkeys([wrong, f"{wrong}. 0.881"], "X"),
        **dict.fromkeys([f"{wrong}: 0.119", f"{right}: 0.881", f"{wrong} or {right}"], "R"),
    }
    assert {answer: mark(answer, offered) for answer in answers} == answers


PIECES = (
    "0 1 2 0.119 1/4 2/3 1,5 w w_1 w2 w_0 q T R R(2) R(f1) R(T=1) f1 x e = = : , , ; ( ) [ ] so at "
    "for on is or and each risk first yes tie because it has lower < % ^ / - ' \\hat ₂ ٣ \n"
)


@given(
    st.lists(st.sampled_from(PIECES.split(" ")), max_size=9).map(" ".join),
    st.sampled_from([("best-temperature", 3), ("risk-correction", 0), ("interior-optimum", 1)]),
)
def test_any_sentence_gets_a_grade(answer, expected):
    found = grade(answer, part(*expected))
    assert str(found).startswith(found.status)
