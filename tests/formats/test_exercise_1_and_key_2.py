"""An exercise file that an instructor wrote still sets, and the key to papers still marks."""

from pathlib import Path

import pytest

from symagg import grade
from symagg.exercises import sets
from tests.cli.running import symagg

HERE = Path(__file__).parent


@pytest.fixture(scope="module")
def exercise():
    return sets.variants(1, 0, [HERE / "exercise-1.toml"])[0]


@pytest.mark.parametrize(
    ("place", "answer", "status"),
    [
        (0, "(2/3, 1/3)", "correct"),
        (0, "0.667, 0.333", "incorrect"),
        (1, "x/2", "correct"),
        (2, "1/(1 + 3/e)", "correct"),
        (2, "0.47537", "correct"),
        (3, "yes", "correct"),
        (4, "Because.", "undecided"),
    ],
)
def test_the_stored_exercise_has_its_answers(exercise, place, answer, status):
    assert grade(answer, exercise.question.parts[place]).status == status


def test_the_stored_exercise_has_its_draw_points_and_mistake(exercise):
    assert exercise.given.stored() == {"y": ("1", "1"), "k": "2", "c": "1/2"}
    assert [part.points for part in exercise.question.parts] == [1.5, 1, 1, 1, 1]
    found = grade("1/3, 2/3", exercise.question.parts[0])
    assert (found.mistakes, "Not 4." in found.reason) == (("swapped",), True)


def test_the_stored_papers_mark(tmp_path):
    rows = "name,1a,1b,2a\nAda,sqrt(8 ln(3)/900),22.2,f2\nBen,sqrt(ln(3)/1900),22.2,tie\n"
    (tmp_path / "class.csv").write_text(rows)
    marks = symagg("grade", tmp_path / "class.csv", "--key", HERE / "key-2.json", "--format=json")
    assert [student["total"] for student in marks.json["students"]] == [4, 0]
    assert marks.json["parts"]["1a"]["mistakes"] == {"lost-factor": 1}
