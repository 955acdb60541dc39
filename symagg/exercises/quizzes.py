"""The parts of an exercise as the questions of a quiz, each of which stands alone."""

from symagg.exercises.model import Exercise
from symagg.exercises.parts import Part, entries
from symagg.exercises.report import answer_text
from symagg.exercises.sets import multiple_choice
from symagg.render.report import (
    Block,
    Items,
    Paragraph,
)


def quiz_parts(exercise: Exercise, seed: int) -> list[Part]:
    """The parts as a quiz asks them. It marks no formula, so that is a choice if it can be."""
    return [
        multiple_choice(exercise, part, place, seed)
        if _is_formula(part) and not part.options
        else part
        for place, part in enumerate(exercise.question.parts)
    ]


def is_essay(part: Part) -> bool:
    return part.answer is None or (_is_formula(part) and not part.options)


def _is_formula(part: Part) -> bool:
    if part.answer is None or part.words:
        return False
    return any(entry.free_symbols for entry in entries(part.answer))


def lead_in(exercise: Exercise, place: int) -> list[Block]:
    """The statement, and the parts before this one, to which its wording may refer."""
    earlier = [part.prompt for part in exercise.question.parts[:place]]
    context: list[Block] = [
        Paragraph("These come first, but are not answered here:"),
        Items(earlier),
    ]
    return [*exercise.question.statement, *(context if earlier else [])]


def model_answer(exercise: Exercise, part: Part) -> list[Block]:
    return [Paragraph(*answer_text(part)), *exercise.question.solution]
