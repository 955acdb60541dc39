"""Grade one answer, or a class's file of answers."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from symagg.cli.output import FINDING, Destination, Formats, Output
from symagg.errors import SymaggError

if TYPE_CHECKING:
    from symagg.exercises.parts import Part

FORMATS = Formats("text", "markdown", "json", "csv")


def command(
    answer: Annotated[
        str,
        typer.Argument(
            metavar="ANSWER|FILE",
            help="One answer, typed or in LaTeX; a class's .csv or .xlsx: name, 1a, 1b, ...; "
            "or a folder of notebooks.",
        ),
    ],
    expected: Annotated[
        str | None, typer.Option(metavar="VALUE", help="The right value or formula for ANSWER.")
    ] = None,
    part: Annotated[
        str | None, typer.Option(metavar="LABEL", help="The part that ANSWER answers, such as 2a.")
    ] = None,
    key: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The JSON key; for --part, the tutorials' by default."),
    ] = None,
    paper: Annotated[
        str | None, typer.Option(metavar="ID", help="The student's paper that --part is in.")
    ] = None,
    assume: Annotated[
        list[str] | None,
        typer.Option(metavar="RELATION", help='Compare answers under this, such as "rho > 0".'),
    ] = None,
    digits: Annotated[
        int | None,
        typer.Option(metavar="N", help="Digits asked of a decimal; by default the key's, or 3."),
    ] = None,
    format: Annotated[str | None, FORMATS.option] = None,
    output: Output = None,
) -> None:
    """Grade one answer, or a class's file of answers.

    One answer needs --expected or --part, and the exit status is 1 unless it is correct. For a
    class, it is 1 if a row or a notebook could not be marked.
    """
    if paper is not None and (part is None or key is None):
        raise SymaggError("--paper goes with --part and --key; a class's file names its papers")
    if expected is None and part is None:
        file = Path(answer)
        destination = FORMATS.destination(format, output, [file, key])
        return _mark_class(file, key, digits, assume or [], destination)
    if expected is not None and (part is not None or key):
        raise SymaggError("give --expected, or --part with its --key, but not both")
    destination = FORMATS.destination(format, output, [key])

    from symagg.exercises import grade

    wanted = expected if part is None else _part(part, key, paper)
    found = grade(answer, wanted, digits=digits, assuming=assume or [])
    destination.send(found.to_report())
    raise typer.Exit(0 if found.status == "correct" else FINDING)


def _mark_class(
    file: Path, key: Path | None, digits: int | None, assuming: list[str], destination: Destination
) -> None:
    from symagg.cli.progress import progress
    from symagg.exercises.key import read_papers
    from symagg.exercises.marking import mark
    from symagg.exercises.marks_report import marks_report, marks_table, omissions, parts_table
    from symagg.render import formats
    from symagg.render.report import Paragraph, Report

    if key is None:
        raise SymaggError("give --expected or --part for one answer, or --key for a class's file")
    with progress("Marking") as shown:
        marks = mark(file, read_papers(key), digits, assuming, shown.advance)
    destination.send((marks_table if destination.format == "csv" else marks_report)(marks))
    if destination.format == "csv":  # A gradebook would take these lines for students.
        ending = Report("", [*map(Paragraph, omissions(marks)), parts_table(marks)])
        typer.echo(formats.write(ending, "text"), err=True, nl=False)
    if marks.unmarked:
        raise typer.Exit(FINDING)


def _part(label: str, key: Path | None, paper: str | None) -> Part:
    from symagg.errors import quoted
    from symagg.exercises.key import part_label, read_key

    if key:
        parts = read_key(key, paper)
    else:
        from symagg.exercises.sets import standard

        parts = {name: part for exercise in standard() for name, part in exercise.labelled()}
    if found := parts.get(part_label(label) or ""):
        return found
    raise SymaggError(f"--part: there is no part {quoted(label)}; a label looks like 2a")
