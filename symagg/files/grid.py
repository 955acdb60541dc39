"""The rows of a delimited file or a workbook, as text."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any

from symagg.errors import LimitError, SymaggError, quoted
from symagg.files import workbook
from symagg.files.text import NOT_TEXT, reading

MAX_LINE_CHARACTERS = 10_000_000

Row = tuple[int, list[str]]

_SEPARATORS = "\t;|,"
_WORKBOOKS = (".xlsx", ".xlsm")
_OTHER_WORKBOOKS = (".xls", ".xlsb", ".ods", ".numbers")


@dataclass(frozen=True)
class Grid:
    """Numbered rows that are not blank. `sheet` and `separator` say what they came from."""

    rows: Iterator[Row]
    separator: str | None = None
    sheet: str | None = None
    first_quoted: bool = False  # Whether the lines quote their first cells, but not their last.


def rows(path: Path) -> Iterator[Row]:
    """The rows of a delimited file, or of the one sheet of a workbook that is not empty."""
    with grids(path) as found:
        filled = [chain([first], grid.rows) for grid in found if (first := next(grid.rows, None))]
        if len(filled) > 1:
            raise SymaggError(f"{path}: several sheets hold data; keep one, or save it as CSV")
        for number, cells in chain(*filled):
            if workbook.UNCALCULATED in cells:
                column = cells.index(workbook.UNCALCULATED) + 1
                where = f"{path}, row {number}, column {column}"
                raise SymaggError(f"{where}: {workbook.NEVER_CALCULATED}")
            yield number, cells


def is_comment(cells: Sequence[str], width: int) -> bool:
    """Whether a row starts with "# " and is no row of a table this wide, as "# of plums,3" is."""
    first = cells[0] if cells else ""
    filled = len(cells) == width and any(cell.strip() for cell in cells[1:])
    return (first.startswith("# ") or first == "#") and not filled


@contextmanager
def grids(path: Path, progress: Callable[[float], None] | None = None) -> Iterator[list[Grid]]:
    """One grid for a delimited file, and one for each visible sheet of a workbook."""
    suffix = path.suffix.lower()
    if suffix in _OTHER_WORKBOOKS:
        raise SymaggError(f"{path}: {suffix} workbooks cannot be read; save it as .xlsx or .csv")
    with reading(path):
        if suffix in _WORKBOOKS:
            with workbook.sheets(path) as sheets:
                yield [Grid(found, sheet=name) for name, found in sheets.items()]
        else:
            with closing(_lines(path, progress)) as lines:
                head = list(islice(lines, 200))
                separator = _separator(head)
                found = _delimited(path, chain(head, lines), separator)
                ends = {(line[0], line.rstrip()[-1] == '"') for line in head[1:] if line.strip()}
                yield [Grid(found, separator, first_quoted=ends == {('"', False)})]


def _lines(path: Path, progress: Callable[[float], None] | None) -> Any:
    size, done = path.stat().st_size, 0
    with path.open(encoding="utf-8-sig", newline="") as file:
        for number, line in enumerate(iter(lambda: file.readline(MAX_LINE_CHARACTERS), ""), 1):
            if len(line) == MAX_LINE_CHARACTERS:
                raise LimitError(f"{path}, row {number}: longer than {len(line):,} characters")
            if "\0" in line:
                raise SymaggError(f"{path}: {NOT_TEXT}")
            done += len(line)
            if progress and size and not number % 10_000:
                progress(min(done / size, 1))
            yield line


def _separator(head: list[str]) -> str:
    """The separator that cuts the most rows into the same number of cells."""

    def agreeing(separator: str) -> int:
        widths: Counter[int] = Counter()
        try:
            for cells in csv.reader(head, delimiter=separator, skipinitialspace=True):
                widths[len(cells)] += len(cells) > 1
        except csv.Error:
            pass
        return max(widths.values(), default=0)

    best = max(_SEPARATORS, key=agreeing)
    return " " if agreeing(best) < 2 <= agreeing(" ") else best if agreeing(best) else ","


def _delimited(path: Path, lines: Iterator[str], separator: str) -> Iterator[Row]:
    """Each row has the number of its first line."""
    record: list[str] = []

    def recorded() -> Iterator[str]:
        for line in lines:
            record.append(line)
            yield line
        record.append("")  # Only an open quote makes a row read past the end.

    number, width = 1, 0
    try:
        for cells in csv.reader(recorded(), delimiter=separator, skipinitialspace=True):
            if len(record) > 1 and _swallows_rows(record, separator, width or len(cells)):
                raise csv.Error
            if cells and (cells[0].strip() or "".join(cells).strip()):
                width = len(cells)
                yield number, cells
            number += len(record)
            record.clear()
    except csv.Error:
        if len(record) == 1:
            most = csv.field_size_limit()
            raise LimitError(f"{path}, row {number}: a cell has over {most:,} characters") from None
        opened = quoted(record[0].rpartition('"')[2])
        raise SymaggError(
            f"{path}, row {number}: the quote before {opened} is left open; close it or delete it"
        ) from None


def _swallows_rows(record: list[str], separator: str, width: int) -> bool:
    """Whether a row of several lines comes from a stray quote, and not from a cell with breaks."""
    try:
        tidied = [re.sub(rf'" +(?={re.escape(separator)}|\s*$)', '"', line) for line in record]
        list(csv.reader(tidied, delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        return True
    # A second stray quote closes the first. Each line is then a whole row by itself.
    alone = ["".join(record[0].rsplit('"', 1)), *record[1:-1], record[-1].replace('"', "", 1)]
    widths = [
        len(next(csv.reader([line], delimiter=separator, skipinitialspace=True)))
        for line in alone
        if line.strip()
    ]
    return set(widths) == {width} and width > 1 and width * len(widths) > 4
