"""A paper as a notebook to answer in: for a student, or as the source of an nbgrader assignment."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pprint import pformat
from typing import Any

from symagg.exact.numbers import exact_text
from symagg.exercises.model import Exercise
from symagg.exercises.papers import Paper
from symagg.exercises.parts import LETTERS, Part, entries, points_number
from symagg.exercises.report import Rubric, asking, heading, instructions, owner
from symagg.exercises.storing import answers
from symagg.render.json_writer import plain_data
from symagg.render.markdown import for_jupyter
from symagg.render.notebook import cell, notebook
from symagg.render.report import Block, InlineCode, Paragraph, ReportHeading, Strong

_TEST = """\
assert answer_{label} != "", "No answer is given."
### BEGIN HIDDEN TESTS
{comment}from symagg import grade
from symagg.exercises.key import stored_parts

found = grade(answer_{label}, dict(stored_parts({stored}))["{label}"])
assert found.status == "correct", f"{{found.status}}: {{found.reason}}"
### END HIDDEN TESTS"""
_HOW = (
    " Type each answer between the quotes in its cell, as in ",
    InlineCode('r"sqrt(x)/7"'),
    ". LaTeX is read too.",
)


def student_notebook(paper: Paper, title: str) -> str:
    """The questions, each with a cell for its answer."""
    return _notebook(paper, title, None)


def nbgrader_source(paper: Paper, title: str, seed: int | None) -> str:
    """The same with answers and hidden tests, which `nbgrader generate_assignment` takes out."""
    return _notebook(paper, title, "" if seed is None else f"# Seed {seed}\n")


def _notebook(paper: Paper, title: str, comment: str | None) -> str:
    opening = [
        ReportHeading(title, 0),
        *owner(paper),
        Paragraph(instructions(paper.exercises), *_HOW),
    ]
    if comment is not None:
        opening.append(
            Paragraph("Delete the line ", InlineCode("raise NotImplementedError()"), " below it.")
        )
    cells, rubric = [_prose("opening", opening)], Rubric.of(paper.exercises)
    for exercise in paper.exercises:
        statement = [heading(exercise), *exercise.question.statement]
        cells.append(_prose(f"exercise_{exercise.number}", statement))
        for label, part in exercise.labelled():
            prompt = [Strong(f"{label}."), " ", *rubric.prompt(part)]
            cells.append(_prose(f"question_{label}", asking(replace(part, prompt=prompt))))
            cells += _answer_cells(exercise, label, part, comment)
    return notebook(cells, {"symagg": {"paper": paper.id}})


def _answer_cells(exercise: Exercise, label: str, part: Part, comment: str | None) -> Iterator[Any]:
    """A cell to answer in. With a `comment`, it holds the answer, and a test follows it."""
    name = f"answer_{label}"
    if part.answer is None:
        metadata = _role(name, solution=True, points=points_number(part.points))
        yield cell("markdown", "YOUR ANSWER HERE", name, metadata)
        return
    source = f'{name} = r""'
    if comment is not None:
        source += (
            f"\n### BEGIN SOLUTION\n{name} = {_typed(exercise, label, part)!r}\n### END SOLUTION"
        )
    yield cell("code", source, name, _role(name, solution=True))
    if comment is not None:
        # Wording must not be taken for the line that ends the hidden tests.
        stored = pformat(plain_data(answers(exercise)), width=10**9, sort_dicts=False)
        stored = stored.replace(" HIDDEN ", r"\x20HIDDEN ").replace(" SOLUTION", r"\x20SOLUTION")
        test = _TEST.format(label=label, comment=comment, stored=stored)
        metadata = _role(f"test_{label}", points=points_number(part.points))
        yield cell("code", test, f"test_{label}", metadata)


def _typed(exercise: Exercise, label: str, part: Part) -> str:
    if part.words or part.options:
        return part.answer if part.words else LETTERS[part.options.index(part.answer)]
    (stored,) = (p["answer"] for p in answers(exercise)["parts"] if p["id"] == label)
    values = stored if isinstance(stored, list) else entries(stored)
    return "; ".join(getattr(value, "text", None) or exact_text(value) for value in values)


def _prose(name: str, blocks: Sequence[Block]) -> Any:
    return cell("markdown", for_jupyter(blocks), name, _role(name))


def _role(name: str, solution: bool = False, points: float | None = None) -> dict[str, Any]:
    """nbgrader's metadata, in version 3 of its schema. A cell that is no solution is read-only."""
    graded = {"grade": False} if points is None else {"grade": True, "points": points}
    role = {"grade_id": name, "locked": not solution, "solution": solution, "task": False}
    return {"nbgrader": {"schema_version": 3, **role, **graded}}
