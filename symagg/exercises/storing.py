"""Sheets and keys as JSON. `key` reads a key back."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from typing import Any

from symagg.exact.reals import Enclosed
from symagg.exercises.model import Drawn, Exercise
from symagg.exercises.papers import KEY_SCHEMA, PAPERS_SCHEMA, Paper
from symagg.exercises.parts import Part, Value, points_number
from symagg.exercises.report import asking
from symagg.render import markdown
from symagg.render.formulas import decimal
from symagg.render.report import Block, Report

SHEET_SCHEMA = "symagg.sheet/1"
PAPERS_SHEET_SCHEMA = "symagg.sheet/2"
# A number with no closed form is stored with this many digits more than are asked for.
GUARD_DIGITS = 40

Data = dict[str, Any]


def stored_sheet(papers: Sequence[Paper], title: str) -> Report:
    """The questions alone."""
    schema = PAPERS_SHEET_SCHEMA if papers[0].student else SHEET_SCHEMA
    return Report(title, [], {"schema": schema, "title": title, **_papers(papers, _question)})


def stored_key(papers: Sequence[Paper], title: str, seed: int | None) -> Report:
    """The key from which a class is graded. Its seed is text, since it is too long for a double."""
    schema = PAPERS_SCHEMA if papers[0].student else KEY_SCHEMA
    opening = {"schema": schema, "title": title, "seed": None if seed is None else str(seed)}
    return Report(title, [], opening | _papers(papers, _solved))


def answers(exercise: Exercise) -> Data:
    """As much of an exercise as `key.stored_parts` needs."""
    own = isinstance(exercise.given, Drawn)
    parts = [{"id": label, **_answer(part, own)} for label, part in exercise.labelled()]
    return {"kind": exercise.kind, "given": exercise.given.stored(), "parts": parts}


def _papers(papers: Sequence[Paper], data: Callable[[Exercise], Data]) -> Data:
    stored = [
        {"id": paper.id}
        | ({"student": asdict(paper.student)} if paper.student else {})
        | {"exercises": [*map(data, paper.exercises)]}
        for paper in papers
    ]
    return {"papers": stored} if papers[0].student else stored[0]


def _question(exercise: Exercise) -> Data:
    return {
        "number": exercise.number,
        "title": exercise.title,
        "given": exercise.given.public(),
        "statement": _markdown(exercise.question.statement),
        "parts": [
            {"id": label, "prompt": _markdown(asking(part))} for label, part in exercise.labelled()
        ],
    }


def _solved(exercise: Exercise) -> Data:
    posed, answered = _question(exercise), answers(exercise)
    parts = [one | other for one, other in zip(posed["parts"], answered["parts"], strict=True)]
    return posed | answered | {"parts": parts, "solution": _markdown(exercise.question.solution)}


def _answer(part: Part, own: bool) -> Data:
    """An exercise file is not at hand in marking, so its `own` mistakes and ranges are stored."""
    data = {
        "type": "open" if part.answer is None else "word" if part.words else "value",
        "answer": _value(part.answer, part),
        "digits": part.digits,
        "points": points_number(part.points),
        "words": part.words,
        "options": [_option(option, part) for option in part.options],
    }
    if not own:
        return data
    mistakes = [
        {"name": trap.mistake, "value": _value(trap.answer, part), "feedback": trap.feedback}
        for trap in part.traps
    ]
    return data | {"assuming": part.assuming, "mistakes": mistakes}


def _option(option: Value, part: Part) -> Data:
    trap = part.trap_for(option)
    described = {"mistake": trap and trap.mistake, "feedback": trap and trap.feedback}
    return {"value": _value(option, part), **described}


def _value(value: Value, part: Part) -> Any:
    if isinstance(value, tuple):
        return [_value(entry, part) for entry in value]
    enclosed = hasattr(value, "has") and value.has(Enclosed)
    return decimal(value, part.digits + GUARD_DIGITS) if enclosed else value


def _markdown(blocks: Sequence[Block]) -> str:
    return markdown.write(Report("", blocks)).strip()
