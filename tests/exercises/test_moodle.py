import re
from fractions import Fraction
from xml.etree.ElementTree import fromstring

import pytest

from symagg import Problem
from symagg.exercises import sets
from symagg.exercises.moodle import moodle
from symagg.exercises.parts import entries
from tests.conftest import ROOT

GAP = re.compile(r"\{1:(NUMERICAL|MULTICHOICE):(.*?)\}")
NUMBER = r"-?\d+\.?\d*(?:e[-+]?\d+)?"
ALTERNATIVE = re.compile(rf"(=|%0%)({NUMBER}):({NUMBER})(?:#(.+))?")


def gaps(exercise):
    texts = fromstring(moodle([exercise])).findall("question[@type='cloze']/questiontext/text")
    return [gap for text in texts for gap in GAP.findall(text.text)]


@pytest.mark.parametrize("digits", [2, 6])
def test_a_tolerance_holds_the_answer_and_its_rounding_and_no_distractor(digits):
    distractors = 0
    for exercise in sets.adapted([*sets.standard(), *sets.variants(seed=digits)], digits):
        parts = [p for p in exercise.question.parts if p.answer is not None and not p.words]
        values = [v for part in parts for v in entries(part.answer) if not v.free_symbols]
        numerical = [body for kind, body in gaps(exercise) if kind == "NUMERICAL"]
        for value, body in zip(values, numerical, strict=True):
            key, *wrong = (ALTERNATIVE.fullmatch(piece).groups() for piece in body.split("~"))
            centre, tolerance = Fraction(key[1]), Fraction(key[2])
            exact = Fraction(str(value.evalf(40)))
            assert key[0] == "="
            assert abs(exact - centre) <= tolerance <= abs(exact) * 10 ** (1 - digits) * 0.51
            assert abs(Fraction(f"{float(exact):.{digits}g}") - centre) <= tolerance
            for mark, other, width, feedback in wrong:
                assert mark == "%0%" and feedback
                assert abs(Fraction(other) - centre) > tolerance + Fraction(width)
            distractors += len(wrong)
    assert distractors > 100


def test_each_part_has_a_gap_or_an_essay():
    exercises = sets.adapted(sets.standard(), choices=True)
    text = moodle(exercises)
    assert text.startswith("<?xml")
    essays = fromstring(text).findall("question[@type='essay']")
    assert len(essays) == 6
    for exercise in exercises:
        asked = [part for part in exercise.question.parts if part.answer is not None]
        wanted = sum(1 if part.options else len(entries(part.answer)) for part in asked)
        assert len(gaps(exercise)) == wanted
        for _, body in gaps(exercise):
            assert [choice[0] for choice in body.split("~")].count("=") == 1


def categories(exercises):
    found = {}
    for question in fromstring(moodle(exercises)):
        if question.get("type") == "category":
            members = found.setdefault(question.findtext("category/text"), [])
        else:
            members.append(question)
    return found


def test_a_category_holds_interchangeable_questions_that_stand_alone():
    exercises = sets.variants(4, 1, ["fixed-weights"])
    found = categories(exercises)
    assert [[q.get("type") for q in members] for members in found.values()] == [
        ["essay"] * 4,
        ["cloze"] * 4,
    ]
    for exercise, essay in zip(exercises, next(iter(found.values())), strict=True):
        share = exercise.given.weights[0]
        assert rf"\frac{{{share.numerator}}}{{{share.denominator}}}" in essay.findtext(
            "questiontext/text"
        )


def test_no_key_underflows_in_a_double():
    # The second weight is 1/(1 + exp(4000)), which is 6.6387e-1738.
    (exercise,) = sets.from_problem(Problem([0], [[0], [2]]), ["1/1000"])
    text = fromstring(moodle([exercise])).findtext("question[@type='cloze']/questiontext/text")
    assert re.search(r"=6\.638\d+:0\.005\d+[^}]*\} \\\(\\times 10\^\{-1738\}", text)
    for _, body in (gap for gap in gaps(exercise) if gap[0] == "NUMERICAL"):
        for piece in body.split("~"):
            numbers = ALTERNATIVE.fullmatch(piece).groups()[1:3]
            assert all(number == "0" or 1e-30 < abs(float(number)) < 1e300 for number in numbers)


def test_gaps_are_weighted_by_points():
    (exercise,) = sets.variants(1, 0, [ROOT / "examples/exercises/gibbs.toml"])
    # Two risks share one point, two weights share two, and the energy has one.
    assert re.findall(r"\{(\d+):NUMERICAL", moodle([exercise])) == list("11222")


def test_names_stay_text():
    names = ["<script>]]>\x01", r"{1:NUMERICAL:=5} $$x$$ \(y\)"]
    (exercise,) = sets.from_problem(Problem([0, 1], [[0, 0], [2, 2]], names=names))
    quiz = fromstring(moodle([exercise], "a/b & <c>"))
    text = quiz.find("question[@type='cloze']/questiontext/text").text
    assert not any(mark in text for mark in ("<script>", "{1:NUMERICAL:=5}", "$$", r"\(y\)"))
    assert quiz.find("question/category/text").text == "$course$/a-b & <c>/own"
