from fractions import Fraction

import pytest
import sympy

import symagg
from symagg import LimitError, Problem, SymaggError, T, grade
from symagg.exercises import report, sets
from symagg.exercises.kinds import KINDS
from symagg.exercises.parts import entries
from symagg.render.formats import write
from symagg.render.plain import plain
from tests.conftest import ROOT
from tests.exercises.oracle import ORACLES, mp, real

NUMERIC = [name for name, kind in KINDS.items() if kind.draw]
OWN = {
    "named": Problem([0, 1, 2], {"$a_1$": [0, 0, 2], "b": [1, 1, 1]}, prior=[1, 2]),
    "three": Problem([0, 1, 2, 4], [[0, 0, 2, 1], [1, 1, 1, 2], [3, 1, 0, 4]], prior=[4, 1, 3]),
    "duplicates": Problem([0, 1], [[1, 1], [1, 1]]),
    "many optima": Problem([1], [[0], [2], [3]]),
    "decimals": Problem([10.5, 12.25, 9.1], [[10, 13.5, 9], [11.2, 11, 9.75]]),
    "long": Problem(range(40), [[i + i % 3 for i in range(40)], [i - 1 for i in range(40)]]),
    "population": Problem([0, 1], [[0, 0], [1, 1]], probabilities=[3, 1]),
}


def agrees(answer, expected):
    if expected is None or isinstance(expected, str):
        return answer == expected
    if callable(expected):
        (symbol,) = answer.free_symbols
        return agrees(answer.subs(symbol, sympy.Rational(5, 7)), expected(Fraction(5, 7)))
    if isinstance(expected, tuple):
        return all(agrees(a, b) for a, b in zip(answer, expected, strict=True))
    if isinstance(expected, Fraction | int):
        return answer == sympy.Rational(expected)
    return mp.almosteq(mp.mpf(str(answer.evalf(40))), real(expected), 1e-30, 1e-30)


def assert_right(exercise):
    holds, answers = ORACLES[exercise.kind](exercise.given)
    assert holds, exercise.given
    for part, expected in zip(exercise.question.parts, answers, strict=True):
        assert agrees(part.answer, expected), (exercise.given, part.prompt)


@pytest.mark.parametrize("kind", NUMERIC)
def test_variants_are_distinct_have_their_property_and_agree_with_the_oracle(kind):
    exercises = sets.variants(200, 11, [kind])
    assert len({exercise.given for exercise in exercises}) == 200
    for exercise in exercises:
        assert_right(exercise)


def test_the_standard_sheet_has_the_tutorials_answers():
    exercises = sets.standard()
    for exercise in exercises:
        if exercise.kind in ORACLES:
            assert_right(exercise)
    parts = {label: part.answer for exercise in exercises for label, part in exercise.labelled()}
    assert len(exercises) == 16
    assert parts["1e"] == 2 / sympy.log(3)
    assert parts["2a"] == 1 / (1 + sympy.exp(2))
    assert parts["4b"] == sympy.exp(3 / T)
    assert parts["9c"] == (sympy.Rational(2, 3), sympy.Rational(1, 3))
    assert parts["13a"] == sympy.Rational(1, 64)


def test_the_decomposition_holds_on_data():
    formula = sets.standard(["decomposition"])[0].question.parts[0].answer
    values = {"R_1": sympy.Rational(1, 3), "R_2": sympy.Rational(2, 3), "S": 1}
    values["w"] = sympy.Rational(2, 3)
    assert formula.subs({s: values[s.name] for s in formula.free_symbols}) == sympy.Rational(2, 9)


def test_the_seed_fixes_the_variants():
    def numbers(*arguments):
        return [exercise.given for exercise in sets.variants(*arguments)]

    assert numbers(26, 5) == numbers(26, 5) != numbers(26, 6)
    assert numbers(26, 5)[:: len(NUMERIC)] == numbers(2, 5, NUMERIC[:1])


def test_a_kind_that_runs_out_says_so():
    with pytest.raises(LimitError, match="distinct variants"):
        sets.variants(5_000, 0, ["population"])


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((0,), "at least 1"),
        ((sets.MAX_COUNT + 1,), "limit"),
        ((1, 0, ["oracle"]), "conceptual"),
        ((1, 0, ["orcale"]), "no kind"),
    ],
)
def test_bad_requests_are_refused(arguments, cause):
    with pytest.raises(SymaggError, match=cause):
        sets.variants(*arguments)


@pytest.mark.parametrize(("format", "suffix"), [("markdown", ".md"), ("latex", ".tex")])
def test_solutions_pass_a_strict_check(tmp_path, format, suffix):
    exercises = sets.standard()
    if format == "markdown":
        exercises = [*sets.adapted(sets.variants(seed=3), choices=True), *exercises[5:8]]
        # Each exercise defines its own aggregate and average, whatever the one before it had.
        exercises += sets.variants(12, 11, ["fixed-weights", "boundary-optimum"])
    path = tmp_path / f"key{suffix}"
    path.write_text(write(report.key(exercises), format), encoding="utf-8")
    result = symagg.check(path, strict=True)
    assert not result.failures
    assert result.counts["proved"] > 100


def test_model_answers_cite_proofs_that_exist():
    cited = write(report.key(sets.standard()), "markdown").split("`")[1::2]
    assert len(cited) == 7
    assert all((ROOT / page).is_file() for page in cited)


@pytest.mark.parametrize("name", OWN)
def test_an_own_problem_is_set_solved_and_graded(name):
    (exercise,) = sets.from_problem(OWN[name])
    assert exercise.question.parts[0].answer == OWN[name].risks
    assert OWN[name].least_squares().risk in [part.answer for part in exercise.question.parts]
    assert "Least squares" in write(report.key([exercise]), "text")
    for part in exercise.question.parts:
        decimals = part.answer if part.words else [float(v) for v in entries(part.answer)]
        typed = decimals if part.words else ", ".join(f"{value:.5g}" for value in decimals)
        assert grade(typed, part).status == "correct"


def test_weights_that_are_not_unique_are_not_asked_for():
    (exercise,) = sets.from_problem(OWN["many optima"])
    least_norm = OWN["many optima"].least_squares().weights
    assert least_norm not in [part.answer for part in exercise.question.parts]


@pytest.mark.parametrize(
    ("problem", "temperatures", "cause"),
    [
        (Problem([0], [[1]]), [], "two candidates"),
        (Problem([0] * 201, [[1] * 201] * 2), [], "200 rows"),
        (Problem([0], [[1], [10**30]]), [], "digits"),
        (OWN["three"], ["inf"], "positive rational"),
        (OWN["three"], [0], "positive rational"),
    ],
)
def test_unfit_problems_are_refused(problem, temperatures, cause):
    with pytest.raises(SymaggError, match=cause):
        sets.from_problem(problem, temperatures)


def test_no_option_is_too_small_to_be_believed():
    (exercise,) = sets.adapted(sets.variants(1, 3, ["risk-correction"]), choices=True)
    options = exercise.question.parts[3].options
    assert all(option == 0 or abs(option.evalf(200)) > 1e-6 for option in options)


def test_the_key_gives_each_entry_of_a_wide_answer_exactly():
    part = sets.standard(["best-temperature"])[0].question.parts[3]
    stated = plain(tuple(report.answer_text(part))).removeprefix("Answer: ").split("; ")
    assert grade("; ".join(text.split("≈")[0] for text in stated), part).reason == "It is exact."


def test_exactly_one_option_is_right_and_the_others_are_diagnosed():
    exercises = sets.adapted([*sets.standard(), *sets.variants(seed=4)], choices=True)
    parts = [part for exercise in exercises for part in exercise.question.parts if part.options]
    letters = set()
    for part in parts:
        grades = {letter: grade(letter, part) for letter in "ABCD"[: len(part.options)]}
        (right,) = (letter for letter, found in grades.items() if found.status == "correct")
        letters.add(right)
        assert all(found.mistakes for letter, found in grades.items() if letter != right)
    assert letters == set("ABCD")


def test_the_right_letter_is_uniform():
    exercises = sets.adapted(sets.variants(60, 2, ["boundary-optimum"]), choices=True, seed=2)
    for place in (0, 2, 3):
        parts = [e.question.parts[place] for e in exercises if e.question.parts[place].options]
        for letter in range(max((len(part.options) for part in parts), default=0)):
            chances = [1 / len(p.options) for p in parts if letter < len(p.options)]
            seen = sum(part.options.index(part.answer) == letter for part in parts)
            assert abs(seen - sum(chances)) <= 3 * sum(p * (1 - p) for p in chances) ** 0.5
