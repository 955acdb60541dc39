"""Who a row of a table is about: in a roster, and in a file of answers."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from symagg.errors import LimitError, SymaggError, quoted
from symagg.files.grid import grids, is_comment, rows

MAX_STUDENTS = 2_000
MAX_NAME = 200

_NAME = re.compile(
    r"((student'?s?|full|first|given|last|family|sur|fore) ?)?names?|student|candidate|first|last"
)
_ID = re.compile(
    r"((student|sis|user|login|candidate|matriculation|registration|net) ?)*"
    r"(id|id number|number|no|nr|login|username)|(student )?e ?mail( address)?"
)
# The details of a row that sums up the class or describes the columns. The last few words can be
# surnames, so they count only with nothing beside them.
_NO_STUDENT = re.compile(
    r"(((class|grand|overall|sub) ?)?(totals?|average|avg|median|minimum|maximum)|answer key"
    r"|max\w*\.? (points|marks)|(points|marks) (possible|available)|out of|units?)[\d\W]*"
    r"|(sum|mean|count|points|marks)\W*|```",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Student:
    """A name, and any numbers or addresses, each under the heading of its column."""

    name: str
    ids: Mapping[str, str]

    @classmethod
    def in_row(cls, header: Sequence[str], cells: Sequence[str]) -> Student:
        texts = (unicodedata.normalize("NFC", " ".join(cell.split())) for cell in cells)
        filled = list(zip(map(_heading, header), texts, strict=False))
        names = [cell for heading, cell in filled if cell and _NAME.fullmatch(heading)]
        # pandas writes the number 101 as 101.0. An address comes after the numbers.
        ids = {
            heading: re.sub(r"^(\d+)\.0$", r"\1", cell)
            for heading, cell in sorted(filled, key=lambda column: "mail" in column[0])
            if cell and _ID.fullmatch(heading)
        }
        return cls(" ".join(names), ids)

    def __str__(self) -> str:
        first_id = next(iter(self.ids.values()), "")
        return f"{self.name} ({first_id})" if self.name and first_id else self.name or first_id

    @property
    def clues(self) -> dict[str, str]:
        """The name and the ids, without what retyping changes: case, order, and leading zeros."""
        clues = {"name": " ".join(sorted(re.findall(r"\w+", _folded(self.name))))}
        for heading, id in self.ids.items():
            clues["email" if "mail" in heading else heading] = _folded(id).lstrip("0") or id
        return {heading: clue for heading, clue in clues.items() if clue}


def is_summary(details: Sequence[str]) -> bool:
    """Whether these cells head a row such as `Total` or `Points possible`."""
    return bool(_NO_STUDENT.fullmatch(" ".join(details).strip()))


def read_roster(path: Path) -> tuple[list[Student], list[int]]:
    """The students in order, and the numbers of the rows that are totals or headings."""
    with grids(path) as sheets:
        spaced = any(sheet.separator == " " for sheet in sheets)
    # Spaces part the words of a name, and not the columns.
    found = ((number, [" ".join(cells)] if spaced else cells) for number, cells in rows(path))
    header = next((cells for _, cells in found if _names_students(cells)), None)
    if header is None:
        raise SymaggError(f"{path}: no column is headed name, id or email; add such a header")
    students: list[Student] = []
    skipped: list[int] = []
    seen: dict[object, int] = {}
    for number, cells in found:
        student, where = Student.in_row(header, cells), f"{path}, row {number}"
        if any(cell.strip() for cell in cells[len(header) :]):
            raise SymaggError(
                f"{where}: there are {len(cells)} cells, but the header has {len(header)}; "
                "put quotes around a name that holds the separator"
            )
        is_heading = cells == header or is_comment(cells, len(header))
        if is_heading or is_summary([student.name, *student.ids.values()]):
            skipped.append(number)
            continue
        if not str(student):
            raise SymaggError(f"{where}: the row has neither a name nor an id")
        if len(str(student)) > MAX_NAME:
            raise LimitError(f"{where}: the name has more than {MAX_NAME} characters")
        clues = tuple(student.clues.items()) or str(student)
        if seen.setdefault(clues, number) != number:
            raise SymaggError(
                f"{where}: {quoted(str(student))} is in row {seen[clues]} too; "
                "delete one, or tell them apart in a column headed id"
            )
        if len(students) == MAX_STUDENTS:
            raise LimitError(f"{path}: there are more than {MAX_STUDENTS:,} students")
        students.append(student)
    if not students:
        raise SymaggError(f"{path}: there are no students below the header")
    return students, skipped


def _names_students(cells: Sequence[str]) -> bool:
    return bool(str(Student.in_row(cells, cells)))


def _heading(cell: str) -> str:
    return " ".join(re.findall(r"[\w']+", cell.replace("_", " ").casefold()))


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()
