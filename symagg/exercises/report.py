"""A set of exercises as a sheet for students, and as a key with answers and solutions."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from textwrap import shorten

from symagg.aggregation.steps.notation import approximation
from symagg.exercises.kinds import KINDS
from symagg.exercises.model import Exercise, Given
from symagg.exercises.papers import Paper
from symagg.exercises.parts import LETTERS, Part, Value, entries, points_number
from symagg.exercises.wording import UNBROKEN_ENTRIES, breakable
from symagg.render.formulas import formula, is_short
from symagg.render.plain import counted
from symagg.render.report import (
    Block,
    Inline,
    Items,
    PageBreak,
    Paragraph,
    Report,
    ReportHeading,
    ReportTable,
    Strong,
    spans,
)

TITLE = "Exercises"
# The longest exact forms that are shown, in characters: of an answer, and in an option.
LONGEST_EXACT = 108
LONGEST_OPTION = 20

_CONVENTIONS = (
    "A risk is a mean squared error. A candidate's exponential weight is proportional to its "
    "prior weight times the exponential of minus its risk over the temperature. "
)


def sheet(exercises: Sequence[Exercise], title: str = TITLE) -> Report:
    """The questions alone."""
    rubric = Rubric.of(exercises)
    blocks = [block for exercise in exercises for block in _posed(exercise, rubric)]
    return Report(title, [Paragraph(instructions(exercises)), *blocks])


def key(exercises: Sequence[Exercise], title: str = TITLE, seed: int | None = None) -> Report:
    """The questions with their answers and worked solutions."""
    blocks, rubric = _seed(seed), Rubric.of(exercises)
    for exercise in exercises:
        blocks += [*_posed(exercise, rubric, answered=True), *exercise.question.solution]
    return Report(f"{title}: key", blocks)


def papers_sheet(papers: Sequence[Paper], title: str = TITLE) -> Report:
    """The one sheet, or each student's paper on pages of its own."""
    if papers[0].student is None:
        return sheet(papers[0].exercises, title)
    return Report("", [b for p in papers for b in _bound(p, sheet(p.exercises, title))])


def papers_key(papers: Sequence[Paper], title: str = TITLE, seed: int | None = None) -> Report:
    """The key to the one sheet, or who has which paper, and then the key to each."""
    if papers[0].student is None:
        return key(papers[0].exercises, title, seed)
    register = ReportTable(
        ["Student", "Paper"], [[str(paper.student), paper.id] for paper in papers]
    )
    keys = (block for paper in papers for block in _bound(paper, key(paper.exercises, title)))
    return Report(f"{title}: keys", [*_seed(seed), register, *keys])


def owner(paper: Paper) -> list[Block]:
    """Whose paper it is."""
    named = Paragraph(Strong(str(paper.student)), ", paper ", Strong(paper.id))
    return [named] if paper.student else []


def _bound(paper: Paper, report: Report) -> list[Block]:
    head = PageBreak(f"Paper {paper.id}: {shorten(str(paper.student), 60, placeholder='...')}")
    return [head, ReportHeading(report.title, 0), *owner(paper), *report.blocks]


def _seed(seed: int | None) -> list[Block]:
    return [] if seed is None else [Paragraph(f"Seed {seed}. Keep it from the class.")]


def kinds_report() -> Report:
    """The kinds, and what holds of their variants."""
    promises = {kind.name: kind.promise or None for kind in KINDS.values()}
    rows = [[name, promise or "Conceptual, with no variants"] for name, promise in promises.items()]
    data = {"schema": "symagg.kinds/1", "kinds": promises}
    return Report("", [ReportTable(["Kind", "In every variant"], rows)], data)


def instructions(
    exercises: Sequence[Exercise], form: str = "Give each number exactly, or as a decimal"
) -> str:
    """What a student needs to know about all the questions."""
    parts = [part for exercise in exercises for part in exercise.question.parts]
    digits, choices = min(part.digits for part in parts), any(part.options for part in parts)
    built_in = any(isinstance(exercise.given, Given) for exercise in exercises)
    return (
        _CONVENTIONS * built_in
        + f"{form} with at least {counted(digits, 'significant digit')}."
        + " Where there are options, give the letter of one." * choices
    )


def heading(exercise: Exercise) -> ReportHeading:
    """An exercise's number and title."""
    return ReportHeading(f"Exercise {exercise.number}. {exercise.title}")


def asking(part: Part) -> list[Block]:
    """What a part asks, and its options if it has any."""
    return [Paragraph(*spans(part.prompt)), *_options(part)]


@dataclass(frozen=True)
class Rubric:
    """What a part must say of itself on a sheet: its points, and digits beyond the others'."""

    shows_points: bool
    digits: int

    @classmethod
    def of(cls, exercises: Sequence[Exercise]) -> Rubric:
        parts = [part for exercise in exercises for part in exercise.question.parts]
        return cls(any(part.points != 1 for part in parts), min(part.digits for part in parts))

    def prompt(self, part: Part) -> list[Inline]:
        digits = f" Give at least {part.digits} significant digits." * (part.digits > self.digits)
        points = f" [{points_number(part.points)} point{'s' * (part.points != 1)}]"
        return [*spans(part.prompt), *filter(None, [digits + points * self.shows_points])]


def _posed(exercise: Exercise, rubric: Rubric, answered: bool = False) -> Iterator[Block]:
    """The heading, the statement and the parts. Options interrupt the list of parts."""
    yield heading(exercise)
    yield from exercise.question.statement
    parts = exercise.question.parts
    lines = [[*rubric.prompt(p), *([" ", *answer_text(p)] if answered else [])] for p in parts]
    listed = Items(lines, "letters")
    if not any(part.options for part in parts):
        yield listed
        return
    for marker, line, part in zip(listed.markers(), lines, parts, strict=True):
        yield from (Paragraph(f"{marker} ", *line), *_options(part))


def _options(part: Part) -> list[Block]:
    lettered = zip(LETTERS, option_texts(part), strict=False)
    return [Items([(Strong(f"{c}:"), " ", *text) for c, text in lettered])] if part.options else []


def option_texts(part: Part) -> list[list[Inline]]:
    """The options, all exact or all rounded, so that the form of one does not give it away."""
    values = [entry for option in part.options for entry in entries(option)]
    exact = all(is_short(value, LONGEST_OPTION) for value in values)
    shown = [
        option if exact or any(v.free_symbols for v in values) else _decimals(option, part)
        for option in part.options
    ]
    return [*map(breakable, shown)]


def answer_text(part: Part) -> Iterator[Inline]:
    """A part's answer, as the key states it."""
    if part.answer is None:
        yield Strong("See the model answer below.")
        return
    letter = f" {LETTERS[part.options.index(part.answer)]}" if part.options else ""
    stated: list[Inline] = [part.answer] if part.words else _stated(part.answer, part)
    yield from (Strong(f"Answer{letter}:"), " ", *stated, ".")


def _stated(answer: Value, part: Part) -> list[Inline]:
    """The exact answer, its decimal, or both. A wide vector is stated entry by entry."""
    values = entries(answer)
    if any(value.free_symbols for value in values):
        return [formula(answer)]
    narrow = len(values) <= UNBROKEN_ENTRIES
    if all(value.is_Rational and value.q < 100 and is_short(value) for value in values):
        return breakable(answer)
    if narrow and all(is_short(value, LONGEST_EXACT // len(values)) for value in values):
        return [formula(answer, "≈", _decimals(answer, part))]
    if values[1:] and all(is_short(value, LONGEST_EXACT) for value in values):
        return [piece for value in values for piece in ("; ", *_stated(value, part))][1:]
    return ["about ", *breakable(_decimals(answer, part))]


def _decimals(value: Value, part: Part) -> Value:
    terms = tuple(approximation(entry, part.digits + 1) for entry in entries(value))
    return terms if terms[1:] else terms[0]
