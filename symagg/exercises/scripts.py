"""What students handed in, as the rows of a class's file."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from symagg.errors import LimitError, SymaggError, quoted
from symagg.exercises.key import part_label
from symagg.exercises.roster import Student, is_summary
from symagg.files.cells import rough
from symagg.files.grid import Row, is_comment, rows
from symagg.files.summaries import summaries

MAX_ANSWERS = 1_000_000

_PAPER = re.compile(r"(exam |test )?paper([ _-]?(id|code|no\.?|number))?|variant", re.IGNORECASE)
_DOCUMENTS = (".ipynb", ".json", ".toml", ".tex", ".pdf", ".html", ".xml", ".zip", ".py", ".docx")


@dataclass(frozen=True)
class Script:
    """One student's work. `details` are the cells that are no answers, and `paper` is as typed.

    `doubts` holds, by label, why an answer is for a person to mark; `fault`, why all of them are.
    """

    row: int
    details: tuple[str, ...]
    answers: Mapping[str, str]
    student: Student
    paper: str = ""
    doubts: Mapping[str, str] = field(default_factory=dict)
    fault: str = ""


@dataclass(frozen=True)
class Scripts:
    """A class's scripts, the headings of their details, and the parts that they can answer.

    `skipped` are the rows, or the files, that are no student's, and `suspect` says by row why one
    that is kept may be none.
    """

    details: tuple[str, ...]
    labels: tuple[str, ...]
    scripts: tuple[Script, ...]
    skipped: tuple[int | str, ...]
    suspect: Mapping[int, str] = field(default_factory=dict)


def read_class_file(path: Path, labels: Collection[str]) -> Scripts:
    """A delimited file or a workbook whose header names the parts: name, paper, 1a, 1b, ..."""
    if path.suffix.lower() in _DOCUMENTS:
        advice = "; to mark notebooks, give their folder" * (path.suffix.lower() == ".ipynb")
        raise SymaggError(f"{path}: this is no table of a class's answers, .csv or .xlsx{advice}")
    found = rows(path)
    number, header = _header(path, found, labels)
    columns = _columns(path, (number, header), labels)
    others = [place for place in range(len(header)) if place not in columns.values()]
    headings = tuple(header[place] for place in others)
    papers = [place for place in others if _PAPER.fullmatch(header[place])]
    if papers[1:]:
        raise SymaggError(f"{path}, row {number}: two columns name the paper; keep one")
    scripts, skipped = [], []
    for number, cells in _table(path, found, len(header)):
        details = tuple(cells[place] for place in others)
        if cells == header or is_summary(details) or is_comment(cells, len(header)):
            skipped.append(number)
            continue
        if part_label(cells[0]) in labels and cells[0] != header[0] and 0 in columns.values():
            raise SymaggError(
                f"{path}, row {number}: {quoted(cells[0])} names a part, so this is no table of a "
                "class, which has a row for each student and a column for each part"
            )
        answers = {label: cells[place] for label, place in columns.items()}
        paper = cells[papers[0]] if papers else ""
        scripts.append(Script(number, details, answers, Student.in_row(headings, details), paper))
    return Scripts(headings, tuple(columns), tuple(scripts), tuple(skipped), _summing_up(scripts))


def _summing_up(scripts: Sequence[Script]) -> dict[int, str]:
    """The rows whose numbers sum up the others'. One may yet be a student's, so it is marked."""
    answers = zip(*(script.answers.values() for script in scripts), strict=True)
    details = [*zip(*(script.details for script in scripts), strict=True)]
    numbers = [column for column in map(rough, answers) if np.isfinite(column).sum() > 2]
    found = summaries(numbers, details) if numbers else []
    return {scripts[summary.row].row: summary.reason for summary in found}


def _header(path: Path, found: Iterator[Row], labels: Collection[str]) -> Row:
    """The row that names the parts, without empty cells at its end.

    A title above it may name one part, but then holds nothing else.
    """
    for place, (number, untrimmed) in enumerate(found):
        cells = _trimmed(untrimmed)
        if not place and cells[0][:1] in "{<" and cells[0]:
            raise SymaggError(f"{path}: this is JSON or XML, and no table of a class's answers")
        if any(part_label(cell) in labels for cell in cells) and (cells[1:] or not place):
            return number, cells
    example = ", ".join(list(labels)[:3])
    raise SymaggError(
        f"{path}: no row names the parts; the header should read: name, {example}, ..."
    )


def _columns(path: Path, header: Row, labels: Collection[str]) -> dict[str, int]:
    """The position of each part's column, in the order of the key."""
    number, cells = header
    columns: dict[str, int] = {}
    for place, cell in enumerate(cells):
        if label := part_label(cell):
            where = f"{path}, row {number}, column {quoted(cell)}"
            if label not in labels:
                raise SymaggError(f"{where}: the key has no part {label}; is it this sheet's key?")
            if label in columns:
                raise SymaggError(f"{where}: part {label} has two columns")
            columns[label] = place
    return {label: columns[label] for label in labels if label in columns}


def _table(path: Path, found: Iterator[Row], width: int) -> Iterator[Row]:
    for count, (number, untrimmed) in enumerate(found, start=1):
        cells = _trimmed(untrimmed)
        if len(cells) > width:
            raise SymaggError(
                f"{path}, row {number}: there are {len(cells)} cells, but the header has {width}; "
                "put quotes around an answer that holds the separator"
            )
        if count * width > MAX_ANSWERS:
            raise LimitError(f"{path}: there are more than {MAX_ANSWERS:,} cells")
        yield number, cells + [""] * (width - len(cells))


def _trimmed(cells: list[str]) -> list[str]:
    stripped = [cell.strip() for cell in cells]
    while stripped and not stripped[-1]:
        stripped.pop()
    return stripped
