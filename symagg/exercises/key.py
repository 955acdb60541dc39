"""A stored key, read back as the parts against which answers are graded."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any

from symagg.errors import LimitError, SymaggError
from symagg.exact.digits import check_digits
from symagg.exact.numbers import exact_text
from symagg.exercises.grading import grade
from symagg.exercises.parts import Part, Trap, Value, entries
from symagg.exercises.subjects import Subject
from symagg.files.grid import reading

KEY_SCHEMA = "symagg.key/1"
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


def read_key(path: Path) -> dict[str, Part]:
    """The parts of a JSON key, by label. Their formulas are read when they are first used."""
    with reading(path):
        if path.stat().st_size > MAX_KEY_BYTES:
            raise LimitError(f"{path}: the key is larger than {MAX_KEY_BYTES:,} bytes")
        text = path.read_text(encoding="utf-8-sig")
    try:
        document = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise SymaggError(f"{path}: give the key that ends in .json; this is not JSON") from error
    schema = document.get("schema") if isinstance(document, dict) else None
    if schema != KEY_SCHEMA:
        raise SymaggError(f'{path}: this is not a key; its schema should be "{KEY_SCHEMA}"')
    try:
        return dict(_parts(document))
    except KeyError as error:
        raise SymaggError(f"{path}: the key is damaged: the field {error} is missing") from None
    except (TypeError, AttributeError, SymaggError) as error:
        raise SymaggError(f"{path}: the key is damaged: {error}") from None


def _parts(document: Mapping[str, Any]) -> Iterator[tuple[str, Part]]:
    for exercise in document["exercises"]:
        posed = cache(partial(_posed_again, exercise))
        names = tuple(map(_text, exercise.get("given", {}).get("names", ())))
        for place, stored in enumerate(exercise["parts"]):
            part = _part(stored, partial(_traps, posed, place))
            assuming = tuple(map(_text, stored.get("assuming", ())))
            subject = cache(partial(_subject, posed, place, part.answer))
            part = replace(part, names=names, assuming=assuming, find_subject=subject)
            yield _text(stored["id"]), part


def _part(stored: Mapping[str, Any], traps: Callable[[Value], Iterable[Trap]]) -> Part:
    prompt, digits = _text(stored["prompt"]), check_digits(stored["digits"])
    if stored["type"] == "open":
        return Part(prompt, None, digits=digits)
    if stored["type"] == "word":
        words = tuple(map(_text, stored["words"]))
        return Part(prompt, _text(stored["answer"]), words=words, digits=digits)
    answer = _value(stored["answer"])
    options = tuple(_value(option["value"]) for option in stored["options"])
    return Part(prompt, answer, partial(traps, answer), options=options, digits=digits)


def _posed_again(exercise: Mapping[str, Any]) -> Sequence[Part]:
    """The parts as the library asks them on the key's numbers; none if those were edited."""
    from symagg.exercises.kinds import KINDS
    from symagg.exercises.kinds.own import OWN
    from symagg.exercises.model import Given

    try:
        kind = {**KINDS, OWN.name: OWN}[exercise["kind"]]
        return kind.pose(Given.from_stored(exercise["given"])).parts
    except (SymaggError, LookupError, ValueError, TypeError, AttributeError):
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
        return tuple(_text(entry["exact"]) for entry in stored)
    return _text(stored["exact"])


def _text(stored: object) -> str:
    if not isinstance(stored, str):
        raise SymaggError(f"there is a {type(stored).__name__} where text belongs")
    return stored
