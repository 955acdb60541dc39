import json
from fractions import Fraction

import mpmath
import pytest
import sympy

from symagg import SymaggError, grade
from symagg.exercises import report, sets
from symagg.exercises.key import read_key
from symagg.render.formats import write
from tests.cli.running import symagg
from tests.conftest import ROOT

EXAMPLES = ROOT / "examples" / "exercises"
GOOD = """\
schema = "symagg.exercise/1"
title = "Area"
statement = 'A box is ${@a@}$ by ${@b@}$.'
require = ["a < b"]
solution = '''
Multiply the sides:
$A = {@a@} \\cdot {@b@} = {@area@}$.
'''

[draw]
a = [3, 4, 5]
b = { from = 4, to = 9 }

[derive]
area = "a b"

[[parts]]
prompt = "Find its area."
answer = "area"
points = 2
mistakes = [{ answer = "a + b", feedback = "Multiply." }]
"""


def posed(tmp_path, text, count=1):
    (tmp_path / "box.toml").write_text(text, encoding="utf-8")
    return sets.variants(count, 1, [tmp_path / "box.toml"])


def asked(tmp_path, answer, tables="", top=""):
    text = f"schema = 'symagg.exercise/1'\n{top}\n{tables}\n"
    (exercise,) = posed(
        tmp_path, f"{text}[[parts]]\nprompt = 'In $x$ or $T$?'\nanswer = '{answer}'"
    )
    return exercise.question.parts[0]


def test_hedge_has_the_rate_of_least_bound():
    for exercise in sets.variants(4, 1, [EXAMPLES / "hedge.toml"]):
        M, n = (int(value) for value in exercise.given.stored().values())
        rate, least = (float(part.answer) for part in exercise.question.parts)
        below, at, above = (
            mpmath.log(M) / (rate * k) + rate * k * n / 8 for k in (0.999, 1, 1.001)
        )
        assert below > at < above and least == pytest.approx(at)
        assert not exercise.question.doubts


def test_bates_granger_has_the_weight_of_least_variance():
    for exercise in sets.variants(4, 1, [EXAMPLES / "bates-granger.toml"]):
        s, t, rho = map(sympy.Rational, exercise.given.stored().values())
        variance, weight, least = (part.answer for part in exercise.question.parts)
        (w,) = variance.free_symbols
        vector = sympy.Matrix([w, 1 - w])
        covariance = sympy.Matrix([[s * s, rho * s * t], [rho * s * t, t * t]])
        assert sympy.expand((vector.T * covariance * vector)[0] - variance) == 0
        assert (variance.diff(w).subs(w, weight), variance.subs(w, weight)) == (0, least)
        assert not exercise.question.doubts


def test_gibbs_has_the_weights_of_least_free_energy():
    for exercise in sets.variants(4, 1, [EXAMPLES / "gibbs.toml"]):
        given = exercise.given.stored()
        risks, weights, least = (part.answer for part in exercise.question.parts)
        assert risks == tuple(Fraction(sum(int(e) ** 2 for e in given[k]), 3) for k in "ab")

        def energy(w, risks=risks, T=int(given["T"])):
            pairs = zip((w, 1 - w), risks, strict=True)
            return sum(v * float(risk) + T * v * mpmath.log(2 * v) for v, risk in pairs)

        below, at, above = (energy(float(weights[0]) + k) for k in (-0.001, 0, 0.001))
        assert below > at < above and float(least) == pytest.approx(at)
        assert not exercise.question.doubts


def test_every_variant_that_meets_the_requirement_is_found_once(tmp_path):
    pairs = {tuple(map(int, e.given.stored().values())) for e in posed(tmp_path, GOOD, 15)}
    assert pairs == {(a, b) for a in (3, 4, 5) for b in range(4, 10) if a < b}
    with pytest.raises(SymaggError, match="only 15 distinct variants"):
        posed(tmp_path, GOOD, 16)


def test_files_and_kinds_mix_on_one_sheet():
    key = symagg("exercises", EXAMPLES / "hedge.toml", "-k", "summed-loss,oracle", "--format=json")
    assert [e["kind"] for e in key.json["exercises"]] == ["hedge.toml", "summed-loss", "oracle"]
    assert [*key.json["exercises"][0]["given"]] == ["M", "n"]


PROBLEM = "[problem]\ny = [0, 1]\ncandidates = [[0, 0], [2, 2]]"


@pytest.mark.parametrize(
    ("answer", "tables", "expected"),
    [
        ("0.1 + p", "[draw]\np = [0.2]", "3/10"),
        ("best + sd^2 + ab", "[derive]\nbest = 1\nsd = 2\nab = 3\na = 7\nb = 7", "8"),
        ("sum_{j=1}^3 j v_j", "[draw]\nv = [[4, 5, 6]]", "32"),
        ("largest(v) - total(min(v, 5)) + v2 mean(v)", "[draw]\nv = [[4, 5, 6]]", "17"),
        ("largest(v + 1)^2 + s s1", "[draw]\nv = [[4, 5]]\ns = 2\ns1 = 3", "42"),
        ("(v - 1)^2", "[derive]\nv = [4, 5]", "(9, 16)"),
        ("a x^2", "[draw]\na = 3", "3 x^2"),
        ("log(4) = 2 log(2)", "", "yes"),
        ("floor(log(8)/log(2)) + ceil(-pi) + abs(1 - e) + sign(log(4) - 2 log(2))", "", "e - 1"),
        ("pi < 3", "", "no"),
        ("risks", PROBLEM, "(1/2, 5/2)"),
        ("least_squares", PROBLEM, "(3/4, 1/4)"),
        ("least_squares_2 + least_risk", PROBLEM, "1/2"),
        ("best_temperature", PROBLEM, "2/log(3)"),
        ("risk(1/2, 1/2)", PROBLEM, "1/2"),
        ("risk(weights(best_temperature))", PROBLEM, "1/4"),
        ("weights(T)", PROBLEM, "(1/(1 + e^(-2/T)), 1/(1 + e^(2/T)))"),
    ],
)
def test_an_answer_has_its_value(tmp_path, answer, tables, expected):
    assert grade(expected, asked(tmp_path, answer, tables)).status == "correct"


def test_a_temperature_with_no_closed_form_is_marked_from_the_key(tmp_path):
    y, candidates = [0, 1, 2, 4], [[0, 0, 2, 1], [1, 1, 1, 2], [3, 1, 0, 4]]
    asked(tmp_path, "best_temperature", f"[problem]\ny = {y}\ncandidates = {candidates}")
    assert symagg("exercises", tmp_path / "box.toml", "-o", tmp_path / "q.md").status == 0

    def risk(T):
        errors = [[f - v for f, v in zip(c, y, strict=True)] for c in candidates]
        weights = [mpmath.exp(-sum(e * e for e in row) / 4 / T) for row in errors]
        mixed = (mpmath.fdot(weights, row) / sum(weights) for row in zip(*errors, strict=True))
        return sum(error**2 for error in mixed)

    part = read_key(tmp_path / "q-key.json")["1a"]
    best = float(mpmath.findroot(lambda T: mpmath.diff(risk, T), float(part.answer)))
    assert [grade(f"{best * k:.6g}", part).status for k in (1, 1.01)] == ["correct", "incorrect"]


def test_only_what_the_file_assumes_is_assumed(tmp_path):
    for top, status in (("", "undecided"), ("assume = ['T > a']", "correct")):
        asked(tmp_path, "T", "[draw]\na = [1]", top)
        symagg("exercises", tmp_path / "box.toml", "-o", tmp_path / "q.json", "--force")
        assert grade("abs(T)", read_key(tmp_path / "q-key.json")["1a"]).status == status


def test_a_requirement_guards_what_would_be_undefined(tmp_path):
    part = asked(
        tmp_path, "c", "[draw]\na = [0, 0, 0, 2]\n[derive]\nc = '1/a'", "require = 'a != 0'"
    )
    assert part.answer == sympy.S.Half


@pytest.mark.parametrize(
    ("old", "new", "causes"),
    [
        ("exercise/1", "exercise/2", ["schema: ", "symagg.exercise/1"]),
        ('title = "Area"', "title = Area", ["not valid TOML", "line 2"]),
        ('title = "Area"', "title = 3", ["title: expected text"]),
        ("statement =", "statment =", ["statment: ", 'is it "statement"']),
        ("a = [3, 4, 5]", "a = []", ["draw.a: ", "at least one"]),
        ("a = [3, 4, 5]", "a = ['b + 1']", ["draw.a: ", "only numbers"]),
        ("a = [3, 4, 5]", "a = [true]", ["draw.a: ", "expected a number"]),
        ("a = [3, 4, 5]", "a = [3]\ne = [1]", ["draw.e: ", "own meaning"]),
        ("a = [3, 4, 5]", "a = [3]\nrequire = ['a > 1']", ["draw.require: move it above"]),
        ("to = 9", "to = 2", ["draw.b: to is below from"]),
        ("to = 9", "to = 9, step = 0", ["draw.b: step must be positive"]),
        ("to = 9", "upto = 9", ["draw.b: ", '"upto"']),
        ('"a b"', '"a b +"', ["derive.area: character"]),
        ('"a b"', '"2 area"', ["derive.area: ", "itself"]),
        ('"a b"', '"b/(a - a)"', ["variant a = ", "derive.area: ", "no real value"]),
        ('"a b"', '"sqrt(1 - log(a b))"', ["derive.area: ", "no real value"]),
        ('"a b"', '"9^9^9^a"', ["derive.area: ", "too long"]),
        ('"a b"', '"a(b)"', ["derive.area: ", "a*(...)"]),
        ('"a b"', '"risk(a)"', ["derive.area: ", "[problem]"]),
        ('"a b"', "\"__import__('os').getcwd()\"", ["derive.area: "]),
        ('"a < b"', '"a < c"', ['require "a < c": c is neither drawn nor derived']),
        ("require =", "assume = 'x ≈ 1'\nrequire =", ["assume: ", "exact"]),
        ('"a < b"', '"a + b"', ["require: ", "expected a relation"]),
        ('"a < b"', '"a < b", "b > 99"', ['require "b > 99": too few draws']),
        ('answer = "area"', 'answer = "a z"', ["parts[1].answer: z is not drawn"]),
        ('answer = "area"', "", ["parts[1].answer: this key is missing"]),
        ("points = 2", "points = -2", ["parts[1].points: "]),
        ("points = 2", "marks = 2", ["parts[1].marks: this key is unknown"]),
        ("[[parts]]", "[parts]", ["parts: expected a list"]),
        (', feedback = "Multiply."', "", ["parts[1].mistakes[1].feedback: this key is missing"]),
        ('"a + b"', '"b a"', ["variant a = ", "parts[1].mistakes[1].answer: ", "coincides"]),
        ('"a + b"', '"area + 1/10^6"', ["coincides"]),
        ('"a + b"', '"(a, b)"', ["mistakes[1].answer: it has 2 entries"]),
        ("${@b@}$.'", "${@c@}$.'", ["statement: c is neither drawn nor derived"]),
        ("${@b@}$.'", "${@b$.'", ["statement: a {@ lacks"]),
        ("${@b@}$.'", "${@b@}.'", ["statement: ", "never closed"]),
        ("${@b@}$.'", "$\\input{x}$.'", ["statement: \\input is not among"]),
        ("${@b@}$.'", "$^^5cinput{x}$.'", ["statement: ", "lacks its argument"]),
        ("${@b@}$.'", "$x}$.'", ["statement: ", "closes nothing"]),
        ("${@b@}$.'", "$5%$.'", ["statement: ", "write \\%"]),
        ('"Find its area."', '"Find $\\beta$."', ["parts[1].prompt: ", "single quotes"]),
        ("{@area@}", "{@area + 1@}", ["box.toml:7, in the variant a = ", "line 2: ", "is wrong"]),
        (" \\cdot {@b@} = {@area@}", " + {@b@} = {@a + b@}", ["box.toml:7", "does not reach"]),
        ("{@a@} \\cdot {@b@}", "a (b + 1)", ["solution, line 2: ", "is wrong"]),
    ],
)
def test_a_bad_file_is_refused_with_the_key_and_the_cause(tmp_path, old, new, causes):
    assert old in GOOD
    (tmp_path / "box.toml").write_text(GOOD.replace(old, new), encoding="utf-8")
    done = symagg("exercises", tmp_path / "box.toml", "--seed", 1, "-o", tmp_path / "q.tex")
    assert done.status == 2
    assert [cause for cause in ["box.toml", *causes] if cause not in done.err] == [], done.err
    assert [path.name for path in tmp_path.iterdir()] == ["box.toml"]


def test_a_solution_that_is_wrong_in_one_variant_stops_the_sheet(tmp_path):
    text = GOOD.replace("= {@area@}", "= {@area + floor(b/9) floor(a/5)@}")
    with pytest.raises(SymaggError, match="variant a = 5, b = 9: solution, line 2"):
        posed(tmp_path, text, 15)


def test_a_step_that_is_not_decided_is_pointed_out_once(tmp_path):
    (tmp_path / "box.toml").write_text(
        GOOD.replace("the sides:", "as $\\oint_{t=0} x \\, dy = 0$:")
    )
    done = symagg("exercises", tmp_path / "box.toml", "-n", 3)
    assert done.status == 0
    assert done.err.count("box.toml: solution, line 1: ") == 1


def test_a_step_that_is_beyond_the_notation_may_still_reach_the_answer(tmp_path):
    (exercise,) = posed(tmp_path, GOOD.replace("{@a@} \\cdot {@b@}", "\\oint_{t=0} x \\pm dy"))
    assert "unchecked" in exercise.question.doubts["solution, line 2"]


def test_a_drawn_value_that_is_not_shown_stays_off_the_sheet(tmp_path):
    top = "statement = 'Its square is {@r^2@}, and {@k@} is shown.'"
    asked(tmp_path, "r", "[draw]\nr = [731]\nk = [2]", top)
    sheet = symagg("exercises", tmp_path / "box.toml", "--no-answers", "--format=json").json
    assert sheet["exercises"][0]["given"] == {"k": "2"}
    assert "731" not in json.dumps(sheet)


def test_points_and_extra_digits_are_on_the_sheet(tmp_path):
    text = GOOD.replace("points = 2", "points = 1.5\ndigits = 5")
    exercises = [*posed(tmp_path, text), *sets.standard(["oracle"])]
    sheet = write(report.sheet(exercises), "markdown")
    assert "at least 3 significant" in sheet
    assert "Find its area. Give at least 5 significant digits. &#91;1.5 points&#93;" in sheet
