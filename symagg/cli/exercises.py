"""Set exercises, with a separate key of exact answers and solutions."""

from __future__ import annotations

import os
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from symagg.cli import problem_options as options
from symagg.cli import sheet_files
from symagg.cli.output import Destination, Formats
from symagg.errors import SymaggError

if TYPE_CHECKING:
    from symagg.exercises.paper_set import PaperSet
    from symagg.exercises.roster import Student

FORMATS = Formats(
    "text", "markdown", "latex", "json", "ipynb", moodle=".xml", qti=".zip", nbgrader=""
)
# These hold the answers, for a system that keeps them from the students.
_FOR_COURSES = {"moodle": "Moodle", "qti": "Canvas", "nbgrader": "nbgrader"}

Files = Annotated[
    list[Path] | None,
    typer.Argument(metavar="[FILE]...", help="Exercise files (.toml), or one problem."),
]
Roster = Annotated[
    Path | None,
    typer.Option("--students", metavar="FILE", help="Set a paper for each row of this roster."),
]
Count = Annotated[
    int | None,
    typer.Option(
        "--count", "-n", metavar="N", help="Make this many variants, of each kind in turn."
    ),
]
Seed = Annotated[
    int | None,
    typer.Option("--seed", metavar="N", help="The seed of the variants; by default a secret one."),
]
Kinds = Annotated[
    list[str] | None,
    typer.Option("--kind", "-k", metavar="KINDS", help="Only these kinds. --list shows them."),
]
Temperatures = Annotated[
    list[str] | None,
    typer.Option("--temperature", "-T", metavar="NUMBERS", help="The temperatures for FILE."),
]
SheetFile = Annotated[
    Path | None,
    typer.Option(
        "--output",
        "-o",
        metavar="FILE",
        readable=False,
        help="Write the sheet here, and its key beside it as NAME-key.SUFFIX and NAME-key.json.",
    ),
]


def command(
    files: Files = None,
    count: Count = None,
    seed: Seed = None,
    kind: Kinds = None,
    students: Roster = None,
    list_kinds: Annotated[bool, typer.Option("--list", help="List the kinds.")] = False,
    choices: Annotated[bool, typer.Option("--choices", help="Make it multiple choice.")] = False,
    digits: Annotated[
        int | None, typer.Option(metavar="N", help="Digits asked of a decimal; by default 3.")
    ] = None,
    title: Annotated[str, typer.Option(metavar="TEXT", help="The sheet's title.")] = "Exercises",
    no_answers: Annotated[
        bool, typer.Option("--no-answers", help="Only the students' sheet, with no key.")
    ] = False,
    force: Annotated[
        bool, typer.Option("--force", help="Replace the key of other exercises.")
    ] = False,
    temperature: Temperatures = None,
    response: options.Response = None,
    candidates: options.Candidates = None,
    prior: options.Prior = None,
    probabilities: options.Probabilities = None,
    decimal: options.Decimal = None,
    sheet: options.Sheet = None,
    format: Annotated[str | None, FORMATS.option] = None,
    output: SheetFile = None,
) -> None:
    """Set exercises, with a separate key of exact answers and solutions.

    Alone, it prints the tutorials' exercises with their answers. --count makes fresh variants,
    and --students a paper for each student. A FILE is an exercise that you wrote, or a problem.
    """
    files = files or []
    inputs = [*files, *filter(None, [students])]
    destination = FORMATS.destination(format, output, inputs)
    if list_kinds:
        return _list_kinds(destination)
    _check_format(destination, no_answers, students)

    # SymPy reads this as it loads. Variants share more expressions than its default cache holds.
    os.environ.setdefault("SYMPY_CACHE_SIZE", "20000")
    from symagg.cli.progress import progress
    from symagg.exercises import sets
    from symagg.exercises.paper_set import PaperSet
    from symagg.exercises.papers import named_papers

    loading = options.load_options(response, candidates, prior, probabilities, decimal, sheet)
    names = [name.strip().lower() for text in kind or [] for name in text.split(",")]
    varied = count is not None or students is not None
    problem = _problem_file(files, alone=not (varied or names))
    if not problem and (temperature or any(value is not None for value in loading.values())):
        raise SymaggError("--temperature and the options on columns need a problem FILE")
    drawn = seed is None and (varied or (bool(files) and (choices or not problem)))
    seed = sets.fresh_seed() if drawn else seed
    roster: Sequence[Student | None] = _roster(students) if students else [None]
    if problem:
        from symagg.files import load

        sheets = [
            sets.from_problem(load(problem, **loading), options.read_temperatures(temperature))
        ]
    elif seed is None:
        sheets = [sets.standard(names)]
    elif students:
        sheets = []
        with progress("Setting papers") as shown:
            for exercises in sets.for_students(len(roster), count, seed, [*files, *names]):
                shown.advance(len(sheets), len(roster))
                sheets.append(exercises)
    else:
        sheets = [sets.variants(count, seed, [*files, *names])]
    sheets = [sets.adapted(exercises, digits, choices, seed or 0) for exercises in sheets]
    papers = PaperSet(named_papers(sheets, roster, seed), title, seed)
    _send(papers, destination, inputs, no_answers, force)
    _note(*papers.notes(), *([f"Seed {seed}. Keep it from the class."] if drawn else []))
    return None


def _send(
    papers: PaperSet, destination: Destination, inputs: list[Path], no_answers: bool, force: bool
) -> None:
    """Print the key, or write the sheet and its keys. No other key is lost without `force`."""
    format, path = destination.format, destination.path
    if path is None or not sheet_files.is_file(path):
        alone = no_answers or format in _FOR_COURSES
        return destination.write(papers.sheet(format) if alone else papers.key(format))
    key = cache(papers.key)
    folder = path.with_suffix("") if format == "ipynb" and papers.papers[0].student else None
    files = papers.notebooks(folder) if folder else {path: papers.sheet(format)}
    # These may be work that was handed in, or be a key themselves.
    guarded = bool(folder) or format == "nbgrader" or path.stem.endswith("-key")
    changed = [p for p in files if guarded and sheet_files.differs(p, lambda p=p: files[p])]  # type: ignore[misc]
    stale = sheet_files.stale_keys(path, key, inputs)
    if not force:
        sheet_files.refuse([*stale, *changed])
    # nbgrader releases every file that lies beside a source notebook.
    keys = [] if no_answers or format == "nbgrader" else sheet_files.key_paths(path, format)
    files |= {place: key(sheet_files.KEY_FORMATS[place.suffix.lower()]) for place in keys}
    if folder:
        folder.mkdir(exist_ok=True)
    sheet_files.write(files, stale, inputs)
    if keys:
        first = f"{len(papers.papers)} notebooks in {folder}" if folder else path
        _note(f"Wrote {', '.join(map(str, [first, *keys]))}")
    return None


def _check_format(destination: Destination, no_answers: bool, students: Path | None) -> None:
    format, to_file = destination.format, sheet_files.is_file(destination.path)
    if no_answers and format in _FOR_COURSES:
        system = _FOR_COURSES[format]
        raise SymaggError(f"--no-answers: {system} needs the answers, and does not show them")
    if students and format in _FOR_COURSES:
        raise SymaggError(
            f"--students: {_FOR_COURSES[format]} has one source for the whole class; "
            "use --count, or write the papers as .tex, .md or .ipynb"
        )
    if format == "qti" and destination.path is None:
        raise SymaggError("--format qti writes a zip; name it with --output, such as quiz.zip")
    if students and format == "ipynb" and not to_file:
        raise SymaggError("--students: give --output NAME.ipynb, to get a folder NAME of notebooks")


def _problem_file(files: Sequence[Path], alone: bool) -> Path | None:
    """The file that holds a problem and no exercise, if there is one."""
    if not files:
        return None
    from symagg.exercises.authored import is_exercise_file

    problems = [file for file in files if not is_exercise_file(file)]
    if problems and (files[1:] or not alone):
        raise SymaggError(
            f"{problems[0]}: --count, --kind and --students make variants, and a problem "
            'has none; give it alone, or an exercise file with schema = "symagg.exercise/1"'
        )
    return problems[0] if problems else None


def _roster(path: Path) -> list[Student]:
    from symagg.exercises.roster import read_roster

    students, skipped = read_roster(path)
    if skipped:
        _note(f"{path}: these rows hold totals or headings: {', '.join(map(str, skipped))}")
    return students


def _note(*lines: str) -> None:
    from symagg.render.plain import printable

    for line in lines:
        typer.echo(printable(line), err=True)


def _list_kinds(destination: Destination) -> None:
    from symagg.exercises.report import kinds_report

    destination.send(kinds_report())
