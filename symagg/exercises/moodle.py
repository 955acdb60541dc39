"""Exercises as Moodle XML: a cloze question for each, and an essay for each explanation."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from math import gcd, lcm
from string import ascii_lowercase
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from symagg.exercises.model import Exercise
from symagg.exercises.parts import LETTERS, Part, Trap, entries, points_number
from symagg.exercises.quiz_html import as_html, escaped
from symagg.exercises.quizzes import is_essay, lead_in, model_answer, quiz_parts
from symagg.exercises.report import TITLE, Rubric, asking, heading, instructions
from symagg.exercises.tolerances import Tolerance, tolerance
from symagg.exercises.traps import distractors
from symagg.render.plain import plain, printable

# Moodle compares doubles, and widens every tolerance by 10^-28. A key whose digits lie beyond these
# powers of ten is asked for as a multiple of its own power.
PLACES = range(-20, 300)


def moodle(exercises: Sequence[Exercise], title: str = TITLE, seed: int = 0) -> str:
    """A question bank. The questions of a category ask the same parts, so a quiz can draw any."""
    categories: dict[tuple[str, str, str], list[Element]] = defaultdict(list)
    for exercise in exercises:
        for letters, question in _questions(exercise, seed):
            categories[exercise.kind, question.attrib["type"], letters].append(question)
    quiz = Element("quiz")
    for (kind, form, letters), questions in categories.items():
        alone = form == "cloze" and sum(key[:2] == (kind, form) for key in categories) == 1
        name = kind if alone else f"{kind} ({form} {letters})"
        category = SubElement(quiz, "question", type="category")
        _field(category, "category", f"$course$/{_one_level(title) or TITLE}/{_one_level(name)}")
        quiz.extend(questions)
    indent(quiz)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(quiz, encoding="unicode")}\n'


def _one_level(name: str) -> str:
    """A slash would start another category."""
    return printable(name).replace("/", "-").strip()


def _questions(exercise: Exercise, seed: int) -> Iterator[tuple[str, Element]]:
    """The exercise's questions, each with the letters of the parts that it asks."""
    name, rubric = plain(heading(exercise).text), Rubric.of([exercise])
    gapped = {}
    for place, (letter, part) in enumerate(
        zip(ascii_lowercase, quiz_parts(exercise, seed), strict=False)
    ):
        if is_essay(part):
            text = as_html([*lead_in(exercise, place), *asking(part)])
            answer = as_html(model_answer(exercise, part))
            yield letter, _essay(f"{name} ({exercise.number}{letter})", text, answer, part.points)
        else:
            gapped[letter] = replace(part, prompt=rubric.prompt(part))
    if gapped:
        parts = list(gapped.values())
        lines = (
            f"{as_html(asking(part))}<p>{_gaps(part, weight)}</p>"
            for part, weight in zip(parts, _weights(parts), strict=True)
        )
        note = instructions([exercise], "Give each number as a decimal")
        text = f"{as_html(exercise.question.statement)}{''.join(lines)}<p>{note}</p>"
        yield ", ".join(gapped), _question("cloze", name, text, as_html(exercise.question.solution))


def _weights(parts: Sequence[Part]) -> list[int]:
    """The whole weight of each of a part's gaps. Without points, every gap counts alike."""
    if all(part.points == 1 for part in parts):
        return [1] * len(parts)
    shares = [part.points / (1 if part.options else len(entries(part.answer))) for part in parts]
    unit = Fraction(gcd(*(s.numerator for s in shares)), lcm(*(s.denominator for s in shares)))
    return [int(share / (1 if unit.denominator == 1 else unit)) for share in shares]


def _question(kind: str, name: str, text: str, feedback: str) -> Element:
    question = Element("question", type=kind)
    _field(question, "name", name)
    _field(question, "questiontext", text, format="html")
    _field(question, "generalfeedback", feedback, format="html")
    return question


def _essay(name: str, text: str, answer: str, points: Fraction) -> Element:
    question = _question("essay", name, text, answer)
    SubElement(question, "defaultgrade").text = str(points_number(points))
    SubElement(question, "responseformat").text = "editor"
    _field(question, "graderinfo", answer, format="html")
    return question


def _field(parent: Element, tag: str, text: str, **attributes: str) -> None:
    SubElement(SubElement(parent, tag, attributes), "text").text = text


def _gaps(part: Part, weight: int) -> str:
    if part.words:
        return _gap(weight, "MULTICHOICE", [_mark(w == part.answer) + w for w in part.words])
    if part.options:
        choices = [
            _mark(option == part.answer) + letter + _feedback(part.trap_for(option))
            for letter, option in zip(LETTERS, part.options, strict=False)
        ]
        return _gap(weight, "MULTICHOICE", choices)
    gaps = [_numerical(part, place, weight) for place in range(len(entries(part.answer)))]
    return f"({', '.join(gaps)})" if gaps[1:] else gaps[0]


def _mark(right: bool) -> str:
    return "=" if right else "%0%"


def _feedback(trap: Trap | None) -> str:
    return f"#{escaped(trap.feedback)}" if trap else ""


def _gap(weight: int, kind: str, answers: list[str]) -> str:
    return f"{{{weight}:{kind}:{'~'.join(answers)}}}"


def _numerical(part: Part, place: int, weight: int) -> str:
    """The gap for one entry. The key comes first: Moodle takes the first answer that matches."""
    answer, digits = entries(part.answer)[place], part.digits
    key = tolerance(answer, digits)
    power = 0 if _fits(key) else key.first_place
    answers = [f"={_interval(key.in_units_of(power))}"]
    traps = (replace(trap, answer=entries(trap.answer)[place]) for trap in part.traps)
    for trap in distractors(answer, (t for t in traps if not t.answer.free_symbols), digits):
        if _fits(wrong := tolerance(trap.answer, digits).in_units_of(power)):
            answers.append(f"%0%{_interval(wrong)}{_feedback(trap)}")
    return _gap(weight, "NUMERICAL", answers) + rf" \(\times 10^{{{power}}}\)" * bool(power)


def _fits(found: Tolerance) -> bool:
    return found.last_place in PLACES and found.first_place in PLACES


def _interval(found: Tolerance) -> str:
    return f"{found.centre}:{found.radius}"
