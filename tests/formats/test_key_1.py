"""A key that an instructor has stored still grades, and still names mistakes."""

import json
from pathlib import Path

import pytest

from symagg import grade
from symagg.exercises.key import read_key
from tests.cli.running import symagg

STORED = Path(__file__).with_name("key-1.json")


@pytest.mark.parametrize(
    ("label", "answer", "status", "mistake"),
    [
        ("1a", "0.1192", "correct", None),
        ("1a", "1/(1+e^-2)", "incorrect", "reversed-sign"),
        ("1b", "(1 + 2/(1+e^2))^2", "correct", None),
        ("2a", "f_1", "correct", None),
        ("2b", "e^{3/T}", "correct", None),
        ("3a", "0.5, 0.5", "correct", None),
        ("3b", "They do not.", "undecided", None),
    ],
)
def test_the_stored_key_grades(label, answer, status, mistake):
    found = grade(answer, read_key(STORED)[label])
    assert (found.status, next(iter(found.mistakes), None)) == (status, mistake)


def test_stored_letters_keep_their_meaning():
    stored = json.loads(STORED.read_text(encoding="utf-8"))["exercises"][0]["parts"][0]
    for letter, option in zip("ABCD", stored["options"], strict=True):
        found = grade(letter, read_key(STORED)["1a"])
        assert (found.status == "correct") == (option["value"] == stored["answer"])
        assert option["mistake"] in (found.mistakes or [None])


def test_a_new_key_has_every_stored_field():
    old = json.loads(STORED.read_text(encoding="utf-8"))
    new = symagg("exercises", "-k", "risk-correction", "--choices", "--format", "json").json
    for step in ("exercises", "parts"):
        assert old.keys() <= new.keys()
        old, new = old[step][0], new[step][0]
    assert old.keys() <= new.keys()
    assert old["answer"] == new["answer"]
    assert [
        option["value"] in [o["value"] for o in new["options"]] for option in old["options"]
    ] == [True] * 4
    assert old["options"][0].keys() <= new["options"][0].keys()
