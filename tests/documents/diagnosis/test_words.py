"""Claims in words about the data in scope, and stated optima."""

import json
import re
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from symagg import check
from symagg.documents import check_document
from symagg.documents.readers import read_text

DATA = "Take $y = (1, 2, 3, 4)$, $f_1 = (2, 2, 4, 4)$ and $f_2 = (0, 1, 3, 2)$."
CHOICE = re.compile(r"\[\[(.*?)\|(.*?)\]\]")


def asserted(text, name="chapter.md"):
    return [step for step in check_document(read_text(text, name)) if step.status != "given"]


def statuses(text):
    return {step.status.replace("rounded", "proved") for step in asserted(text)}


def lines(name):
    data = ""
    for line in Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines():
        if line.startswith("@"):
            data = line[2:]
        elif line and not line.startswith("#"):
            yield pytest.param(data, line, id=line[:60])


@pytest.mark.parametrize(("data", "line"), [*lines("claims.txt"), *lines("optima.txt")])
def test_a_sentence_is_judged_by_the_data(data, line):
    if line.startswith("?"):
        assert not statuses(f"{data} {line[2:]}") & {"proved", "wrong"}
    elif line.startswith("~"):
        assert "wrong" not in statuses(line[2:])
    else:
        true, false = (statuses(data + " " + CHOICE.sub(k, line)) for k in (r"\1", r"\2"))
        assert true == {"proved"}
        assert "wrong" in false


@pytest.mark.parametrize(("data", "line"), list(lines("claims.txt"))[:40])
def test_without_data_there_is_no_step(data, line):
    assert not asserted(CHOICE.sub(r"\2", line))


@pytest.mark.parametrize(
    ("name", "text", "place"),
    [
        ("a.md", "\n\nAs one sees,\nit is so. Both *candidates*\nhave the same risk.", (4, 11)),
        ("a.tex", "\n\nIt is so.\n  Both \\emph{candidates} have the same~risk.", (4, 3)),
        ("a.md", "\nThe first wins, but $f_2$ has risk $1$.", (2, 21)),
    ],
)
def test_a_claim_has_its_place_and_the_true_values(name, text, place):
    step = asserted(DATA + text, name)[-1]
    assert (step.status, step.line, step.column) == ("wrong", *place)
    assert "the risk of candidate 2 is 3/2" in step.reason


def test_a_claim_in_a_notebook_stands_in_its_cell():
    texts = (DATA, "Selection picks $f_2$.")
    cells = [{"cell_type": "markdown", "metadata": {}, "source": text} for text in texts]
    notebook = {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
    (step,) = asserted(json.dumps(notebook), "a.ipynb")
    assert (step.status, step.cell, step.column) == ("wrong", 2, 1)


@pytest.mark.parametrize("verb", ["skip", "expect-wrong"])
def test_a_directive_covers_a_claim(verb):
    first, second = asserted(f"{DATA} <!-- symagg: {verb} --> The candidates tie. So $1+1=3$.")
    assert not first.fails(strict=True)
    assert second.fails()


def test_a_better_point_is_named():
    (step,) = asserted(
        r"Let $R(q) = \tfrac52 q^2 - \tfrac32 q + \tfrac12$. It is least at $q = 0.6$."
    )
    assert "does better at q = 3/10" in step.reason
    assert step.reason.endswith("it gives 11/40, against 1/2")


def test_a_stationary_point_is_no_proof():
    (step,) = asserted("Let $R(w) = w^3$. The minimiser is $w = 0$.")
    assert step.status not in ("proved", "rounded")


def test_a_choice_that_is_called_the_best_still_defines_its_symbol():
    found = asserted(
        r"Let $R \le 1/\eta + \eta n$. Choosing $\eta = 1/n$ minimises the bound. So $\eta n = 1$."
    )
    assert [step.status for step in found] == ["wrong", "proved"]


@given(st.integers(-2, 5), st.integers(0, 3))
def test_a_minimum_on_an_interval_is_the_nearest_point(centre, stated):
    text = rf"Let $R(w) = (w-({centre}))^2$ for $w \in [0,3]$. It is minimised at $w = {stated}$."
    assert statuses(text) == {"proved" if stated == min(max(centre, 0), 3) else "wrong"}


def test_a_tie_leaves_the_selection_open():
    (step,) = asserted("Let $y=(0,0)$, $f_1=(0,2)$, $f_2=(2,0)$. Selection picks the first.")
    assert step.status == "unchecked"


@given(st.lists(st.tuples(*[st.integers(-3, 3)] * 3), min_size=2, max_size=4))
def test_a_comparison_and_its_negation_follow_the_risks(rows):
    y, *columns = zip(*rows, strict=True)
    first, second = (sum(Fraction(a - b) ** 2 for a, b in zip(f, y, strict=True)) for f in columns)
    found = asserted(
        f"Let $y={y}$, $f_1={columns[0]}$ and $f_2={columns[1]}$. Candidate 1 beats candidate 2. "
        f"Candidate 1 does not beat candidate 2. The second has risk ${second / len(y)}$."
    )
    expected = ["proved", "wrong"] if first < second else ["wrong", "proved"]
    assert [step.status for step in found] == [*expected, "proved"]


def test_the_one_false_sentence_of_the_tutorials_is_found(shared):
    names = ("exponential-weights.md", "selection-and-simplex.md")
    (step,) = check(*(shared / "tutorials" / name for name in names), strict=True).failures
    assert (Path(step.file).name, step.line, step.status) == (names[0], 18, "wrong")
    assert step.reason == "the risk of candidate 1 is 1/2, and the risk of candidate 2 is 5/2"
