"""A stored key, read back as the parts against which answers are graded."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import Any

from symagg.errors import SymaggError, quoted
from symagg.exact.digits import check_digits
from symagg.exact.numbers import exact_text
from symagg.exercises.grading import grade
from symagg.exercises.papers import KEY_SCHEMA, PAPERS_SCHEMA, paper_id
from symagg.exercises.parts import USUAL_RANGES, Part, Trap, Value, entries, read_points
from symagg.exercises.roster import Student
from symagg.exercises.subjects import Subject
from symagg.files.text import whole_text

MAX_KEY_BYTES = 2**29

_LABEL = re.compile(
    r"(?:q|question|ex|exercise|part)?[\s._#-]*0*(\d{1,6})[\s._-]*\(?([a-z])\)?\.?"
    # A form's export has the question after its label.
    r"(?:(?: ?[:–-]|(?<=[.)])) .*| [(\[].*)?",
    re.IGNORECASE,
)


def part_label(text: str) -> str | None:
    """The label that a text such as `3b`, `3(b)` or `Q3.B: Find the risk` stands for."""
    match = _LABEL.fullmatch(" ".join(text.split()))
    return f"{match[1]}{match[2].lower()}" if match else None


@dataclass(frozen=True)
class Answers:
    """One paper of a key. A sheet that everyone gets has no student, and if it is old, no id."""

    id: str
    student: Student | None
    parts: Mapping[str, Part]


def read_key(path: Path, paper: str | None = None) -> Mapping[str, Part]:
    """The parts of a JSON key by label: those of its sheet, or of the paper with this id."""
    papers = read_papers(path)
    if paper is None and papers[0].student:
        raise SymaggError(f"{path}: each student has a paper of their own; say which with --paper")
    for found in papers:
        if paper is None or found.id == paper_id(paper):
            return found.parts
    raise SymaggError(f"{path}: there is no paper {quoted(paper or '')}")


def read_papers(path: Path) -> list[Answers]:
    """Every paper of a JSON key. Its formulas are read when they are first used."""
    document = read_document(path)
    try:
        stored = document["papers"] if document["schema"] == PAPERS_SCHEMA else [document]
        papers = [
            Answers(_text(paper.get("id", "")), _student(paper), dict(_parts(paper)))
            for paper in stored
        ]
        if len({paper.id for paper in papers}) < max(len(papers), 1):
            raise SymaggError("it has no papers, or two with one id")
        return papers
    except KeyError as error:
        raise SymaggError(f"{path}: the key is damaged: the field {error} is missing") from None
    except (TypeError, AttributeError, SymaggError) as error:
        raise SymaggError(f"{path}: the key is damaged: {error}") from None


def read_document(path: Path) -> dict[str, Any]:
    """The JSON of a key, of either version."""
    text = whole_text(
        path, MAX_KEY_BYTES, f"{path}: the key is larger than {MAX_KEY_BYTES:,} bytes"
    )
    try:
        document = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise SymaggError(f"{path}: give the key that ends in .json; this is not JSON") from error
    if not isinstance(document, dict) or document.get("schema") not in (KEY_SCHEMA, PAPERS_SCHEMA):
        raise SymaggError(
            f'{path}: this is not a key; its schema should be "{KEY_SCHEMA}" or "{PAPERS_SCHEMA}"'
        )
    return document


def _part(stored: Mapping[str, Any]) -> Part:
    """A part from its entry in a key, with the mistakes that the entry lists."""
    part = Part(
        _text(stored.get("prompt", "")),
        None,
        digits=check_digits(stored["digits"]),
        assuming=tuple(map(_text, stored.get("assuming", USUAL_RANGES))),
        points=read_points(stored.get("points", 1)),
    )
    if stored["type"] == "open":
        return part
    if stored["type"] == "word":
        return replace(part, answer=_text(stored["answer"]), words=(*map(_text, stored["words"]),))
    traps = [
        Trap(_text(mistake["name"]), _text(mistake["feedback"]), _value(mistake["value"]))
        for mistake in stored.get("mistakes", ())
    ]
    options = tuple(_value(option["value"]) for option in stored["options"])
    return replace(part, answer=_value(stored["answer"]), options=options, find_traps=lambda: traps)


def stored_parts(exercise: Mapping[str, Any]) -> Iterator[tuple[str, Part]]:
    """An exercise's parts with their labels. Those of a built-in kind know its mistakes."""
    posed = cache(partial(_posed_again, exercise))
    for place, stored in enumerate(exercise["parts"]):
        part = _part(stored)
        if "mistakes" not in stored:
            part = replace(
                part,
                names=tuple(map(_text, exercise.get("given", {}).get("names", ()))),
                find_traps=partial(_traps, posed, place, part.answer),
                find_subject=cache(partial(_subject, posed, place, part.answer)),
            )
        yield _text(stored["id"]), part


def _parts(paper: Mapping[str, Any]) -> Iterator[tuple[str, Part]]:
    return (labelled for exercise in paper["exercises"] for labelled in stored_parts(exercise))


def _student(paper: Mapping[str, Any]) -> Student | None:
    if "student" not in paper:
        return None
    name, ids = paper["student"]["name"], paper["student"]["ids"]
    return Student(_text(name), {heading: _text(id) for heading, id in ids.items()})


def _posed_again(exercise: Mapping[str, Any]) -> Sequence[Part]:
    """The parts as the library asks them on the key's numbers; none if those were edited."""
    from symagg.exercises.kinds import KINDS
    from symagg.exercises.kinds.own import OWN
    from symagg.exercises.model import Given

    try:
        kind = {**KINDS, OWN.name: OWN}[exercise["kind"]]
        return kind.pose(Given.from_stored(exercise["given"])).parts
    except SymaggError, LookupError, ValueError, TypeError, AttributeError:
        return ()


def _traps(posed: Callable[[], Sequence[Part]], place: int, answer: Value) -> Iterable[Trap]:
    return (trap for part in _unedited(posed, place, answer) for trap in part.traps)


def _subject(posed: Callable[[], Sequence[Part]], place: int, answer: Value) -> Subject:
    return next((part.find_subject() for part in _unedited(posed, place, answer)), Subject())


def _unedited(posed: Callable[[], Sequence[Part]], place: int, answer: Value) -> Iterator[Part]:
    """The library's own part, if it has the stored answer. It knows the mistakes and the labels."""
    for part in posed()[place : place + 1]:
        # An answer that is stored as it was printed may be longer than a student's can be.
        printed = entries(part.answer) if part.words else map(exact_text, entries(part.answer))
        as_printed = entries(answer) == tuple(printed)
        if as_printed or grade(answer, replace(part, find_traps=tuple)).status == "correct":
            yield part


def _value(stored: Any) -> Value:
    if isinstance(stored, list):
        return tuple(map(_value, stored))
    # A number with no closed form is stored as a long decimal.
    return _text(stored["decimal"] if stored["exact"] is None else stored["exact"])


def _text(stored: object) -> str:
    if not isinstance(stored, str):
        raise SymaggError(f"there is a {type(stored).__name__} where text belongs")
    return stored
