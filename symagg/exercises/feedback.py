"""A grade as a report."""

from dataclasses import asdict
from typing import Literal

from symagg.exercises.grading import Grade
from symagg.render.report import Block, Items, Paragraph, Report, Strong, Text, Verbatim

_TONES: dict[str, Literal["good", "bad", "doubt"]] = {
    "correct": "good",
    "incorrect": "bad",
    "invalid": "doubt",
    "undecided": "doubt",
}


def grade_report(grade: Grade) -> Report:
    """The verdict, how the answer was read, and any mistake behind it."""
    facts: list[Text] = [("Read as: ", Verbatim(grade.read_as))] if grade.read_as else []
    facts += [f"Likely mistake: {' or '.join(grade.mistakes)}"] if grade.mistakes else []
    blocks: list[Block] = [
        Paragraph(Strong(grade.status, _TONES[grade.status]), f": {grade.reason}")
    ]
    blocks += [Items(facts)] if facts else []
    return Report("", blocks, {"schema": "symagg.grade/1", **asdict(grade)})
