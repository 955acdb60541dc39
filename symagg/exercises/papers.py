"""Papers: a sheet for everyone, or one for each student, under an id that marking finds it by."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random
from typing import TYPE_CHECKING

from symagg.exercises.roster import Student

if TYPE_CHECKING:
    from symagg.exercises.model import Exercise

# The key to one sheet, and the key to a paper for each student.
KEY_SCHEMA = "symagg.key/1"
PAPERS_SCHEMA = "symagg.key/2"

# No vowels, so an id is no word, and no spreadsheet takes it for a date or a number.
_LETTERS = "BCDFGHJKMNPQRSTVWXZ"


@dataclass(frozen=True)
class Paper:
    """The exercises that one student gets, or with no student, that everyone gets."""

    id: str
    exercises: Sequence[Exercise]
    student: Student | None = None


def named_papers(
    sheets: Sequence[Sequence[Exercise]], students: Sequence[Student | None], seed: int | None
) -> list[Paper]:
    """Each sheet as its student's paper. An id depends on the content, so exams share none."""
    papers: dict[str, Paper] = {}
    for exercises, student in zip(sheets, students, strict=True):
        content = [(e.kind, e.given.stored(), _asked(e)) for e in exercises]
        ids = _ids(Random(f"{seed} {student} {content}"))
        id = next(found for found in ids if found not in papers)
        papers[id] = Paper(id, exercises, student)
    return list(papers.values())


def paper_id(text: str) -> str:
    """An id as it is printed, however it was typed."""
    letters = re.sub(r"^PAPER|[\W_]", "", text.strip().upper())
    return f"{letters[:3]}-{letters[3:]}" if len(letters) == 6 else text.strip()


def is_paper_id(text: str) -> bool:
    return bool(re.fullmatch(f"[{_LETTERS}]{{3}}-[{_LETTERS}]{{3}}", text))


def _asked(exercise: Exercise) -> list[bool]:
    return [bool(part.options) for part in exercise.question.parts]


def _ids(random: Random) -> Iterator[str]:
    """The last letter checks the others: one wrong letter, or two swapped, is nobody's id."""
    while True:
        places = [random.randrange(len(_LETTERS)) for _ in range(5)]
        check = sum(weight * place for weight, place in enumerate(places, start=1)) % len(_LETTERS)
        yield paper_id("".join(_LETTERS[place] for place in (*places, check)))
