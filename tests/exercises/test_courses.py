"""The quiz for Canvas, and the source for nbgrader."""

import io
import re
import zipfile
from decimal import Decimal
from xml.etree.ElementTree import fromstring

import nbformat
import pytest

from symagg import Problem
from symagg.exercises import sets
from symagg.exercises.parts import entries
from symagg.exercises.qti import qti
from tests.cli.running import symagg
from tests.conftest import ROOT

HEDGE = ROOT / "examples/exercises/hedge.toml"


def quiz(exercises, title="Quiz"):
    archive = zipfile.ZipFile(io.BytesIO(qti(exercises, title)))
    resource = fromstring(archive.read("imsmanifest.xml")).find(".//{*}resource")
    assert resource.get("type") == "imsqti_xmlv1p2"
    return fromstring(archive.read(resource.find("{*}file").get("href")))


def groups(root):
    return root.findall("{*}assessment/{*}section/{*}section")


def kind(item):
    return item.findtext(".//{*}fieldentry")


def test_each_part_is_a_group_of_variants_with_its_points():
    root = quiz(sets.variants(6, 1, [HEDGE, "fixed-weights"]))
    assert [
        (g.findtext(".//{*}points_per_item"), [kind(i)[:5] for i in g.findall("{*}item")])
        for g in groups(root)
    ] == [(p, [k] * 3) for p, k in zip("21111", ["numer"] * 3 + ["multi", "essay"], strict=True)]
    assert {group.findtext(".//{*}selection_number") for group in groups(root)} == {"1"}
    idents = [
        node.get("ident") for tag in ("item", "section") for node in root.iterfind(f".//{{*}}{tag}")
    ]
    assert len(set(idents)) == len(idents)


@pytest.mark.parametrize("digits", [2, 3, 7])
def test_a_tolerance_holds_the_answer_as_canvas_rounds_it(digits):
    tiny = sets.from_problem(Problem([0], [[0], [2]]), ["1/1000"])
    checked = 0
    for exercise in sets.adapted([*sets.variants(seed=digits), *tiny], digits):
        for part, group in zip(exercise.question.parts, groups(quiz([exercise])), strict=True):
            items = [item for item in group.findall("{*}item") if kind(item).startswith("numer")]
            for item, value in zip(items, entries(part.answer), strict=False):
                power = re.search(r"units of \\\(10\^\{(-?\d+)", item.findtext(".//{*}mattext"))
                exact = Decimal(str(value.evalf(25))).scaleb(-int(power[1]) if power else 0)
                # The importer keeps the centre and the margin, as doubles, and gives every
                # listed answer full marks. What a student types is rounded to four places.
                (either,) = item.findall(".//{*}or")
                centre, upper = (
                    Decimal(either.findtext(f".//{{*}}var{t}")) for t in ("equal", "lte")
                )
                margin, centre = Decimal(str(float(upper - centre))), Decimal(str(float(centre)))
                for typed in (exact, Decimal(f"{exact:.{digits}g}")):
                    assert abs(round(typed, 4) - centre) <= margin
                assert margin <= abs(exact) * Decimal("0.51").scaleb(1 - digits)
                checked += 1
    assert checked > 50


def test_the_right_choice_alone_scores():
    (exercise,) = sets.adapted(sets.variants(1, 1, [HEDGE]), choices=True, seed=5)
    item, part = quiz([exercise]).find(".//{*}item"), exercise.question.parts[0]
    labels = [label.get("ident") for label in item.iterfind(".//{*}response_label")]
    scoring = [c for c in item.iterfind(".//{*}respcondition") if c.find("{*}setvar") is not None]
    assert [c.findtext(".//{*}varequal") for c in scoring] == [
        labels[part.options.index(part.answer)]
    ]
    comments = {node.get("ident") for node in item.iterfind("{*}itemfeedback")}
    assert comments == {node.get("linkrefid") for node in item.iterfind(".//{*}displayfeedback")}
    assert len(comments) == 3


def test_names_stay_text_in_a_quiz():
    exercises = sets.from_problem(Problem([0, 1], [[0, 0], [2, 2]], names=["<img>\x01", r"\(y\)"]))
    root = quiz(exercises, '"a" <b>\x02')
    assert not re.search(r"<img|\\\(y\\\)", root.findtext(".//{*}mattext"))
    assert root.find("{*}assessment").get("title") == r'"a" <b>\x02'


def test_the_hidden_tests_pass_the_solutions_and_hide_every_answer(tmp_path):
    path = tmp_path / "week.ipynb"
    kinds = ("-k", "fixed-weights,risk-correction", "--seed", 123456789)
    assert symagg("exercises", HEDGE, *kinds, "--format", "nbgrader", "-o", path).status == 0
    assert list(tmp_path.iterdir()) == [path]
    notebook = nbformat.read(path, as_version=4)
    nbformat.validate(notebook)
    roles = [cell.metadata.nbgrader for cell in notebook.cells]
    assert [role.points for role in roles if role.grade] == [2, *[1] * 8]
    assert len({role.grade_id for role in roles}) == len(roles)
    code = [cell.source for cell in notebook.cells if cell.cell_type == "code"]
    exec("\n".join(code), {})
    for solution, test in zip(code[::2], code[1::2], strict=True):
        with pytest.raises(AssertionError, match="incorrect"):
            wrong = "no" if "'yes'" in solution else "77"
            exec(test, {solution.split()[0]: wrong})
    for cell in notebook.cells:
        released = re.sub(r"### BEGIN.*?### END", "", cell.source, flags=re.DOTALL)
        assert not re.search(r"123456789|exact'|is lost|answer_\w+ = '", released)
