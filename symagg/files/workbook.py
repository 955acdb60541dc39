"""The sheets of an .xlsx workbook, as rows of text."""

import re
import warnings
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

from symagg.errors import LimitError, SymaggError

MAX_WORKBOOK_BYTES = 2**31

# Stands for the value of a formula that no spreadsheet has calculated.
UNCALCULATED = "#UNCALCULATED!"
NEVER_CALCULATED = (
    "the formula was never calculated; open the workbook in a spreadsheet, recalculate and save it"
)

_FORMULA = re.compile(rb"[<:]f[\s/>]")
# A library that cannot calculate sets this. openpyxl reports it even where it is absent.
_RECALCULATE = re.compile(rb"fullCalcOnLoad=.[1t]")
_CHUNK, _OVERLAP = 2**20, 32


@contextmanager
def sheets(path: Path) -> Iterator[dict[str, Iterator[tuple[int, list[str]]]]]:
    """The numbered rows of each visible sheet that are not blank, by the sheet's name."""
    import openpyxl

    with ExitStack() as stack:

        def opened(values: bool) -> Any:
            book = openpyxl.load_workbook(path, read_only=True, data_only=values)
            return stack.enter_context(closing(book))

        with _as_workbook(path), zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_WORKBOOK_BYTES:
                raise LimitError(f"{path}: unpacks to more than {MAX_WORKBOOK_BYTES:,} bytes")
            book = opened(values=True)
            formulas = opened(values=False) if _holds(archive, "worksheets/", _FORMULA) else None
            stale = _holds(archive, "workbook", _RECALCULATE)
        yield {
            sheet.title: _texts(
                path,
                _rows(sheet, values_only=True)
                if formulas is None
                else _calculated(sheet, formulas[sheet.title], stale),
            )
            for sheet in book.worksheets
            if sheet.sheet_state == "visible"
        }


@contextmanager
def _as_workbook(path: Path) -> Iterator[None]:
    """openpyxl raises whatever its ZIP and XML layers do, and warns about styles."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except SymaggError, OSError:
        raise
    except Exception as error:
        raise SymaggError(f"{path}: the file is not a readable workbook ({error})") from None


def _holds(archive: zipfile.ZipFile, part: str, pattern: re.Pattern[bytes]) -> bool:
    for name in archive.namelist():
        if part in name:
            with archive.open(name) as member:
                text = b""
                while chunk := member.read(_CHUNK):
                    if pattern.search(text := text[-_OVERLAP:] + chunk):
                        return True
    return False


def _rows(sheet: Any, values_only: bool = False) -> Iterator[Any]:
    # Some programs store a wrong size for the sheet, at which openpyxl would stop reading.
    sheet.reset_dimensions()
    yield from sheet.iter_rows(values_only=values_only)


def _calculated(sheet: Any, formulas: Any, stale: bool) -> Iterator[list[Any]]:
    """The sheet's values, with a mark for each formula that has none.

    Some libraries store no value. Others store 0 for every formula, in a workbook that is `stale`.
    """
    rows: list[list[Any]] = []
    computed: dict[int, list[list[Any]]] = defaultdict(list)
    for saved, written in zip(_rows(sheet), _rows(formulas), strict=True):
        rows.append(row := [cell.value for cell in saved])
        for k, cell in enumerate(written):
            if cell.data_type == "f":
                # A formula whose value is the empty text has the type "str".
                if row[k] is None and (stale or saved[k].data_type != "str"):
                    row[k] = UNCALCULATED
                else:
                    computed[k].append(row)
    for k, found in computed.items():
        if stale and not any(row[k] for row in found):
            for row in found:
                row[k] = UNCALCULATED
    yield from rows


def _texts(path: Path, rows: Iterator[Any]) -> Iterator[tuple[int, list[str]]]:
    numbered = enumerate(rows, 1)
    while True:
        with _as_workbook(path):
            batch = list(islice(numbered, 200))
        if not batch:
            return
        for number, values in batch:
            cells = ["" if value is None else str(value) for value in values]
            if "".join(cells).strip():
                yield number, cells
