"""A report's table as CSV in which a spreadsheet finds no formula."""

import csv
import io
import re
from collections.abc import Iterable

from symagg.errors import SymaggError
from symagg.render.plain import plain
from symagg.render.report import Numeral, Report, ReportTable, Text

_FORMULA = re.compile(r"\s*[-+=@＝＋－＠]")


def write(report: Report) -> str:
    """The report's first table."""
    for block in report.blocks:
        if isinstance(block, ReportTable):
            return csv_text([block.header, *block.rows])
    raise SymaggError("this result has no table to write as CSV; choose another format")


def csv_text(rows: Iterable[Iterable[Text]]) -> str:
    """Rows as CSV. Text that a spreadsheet would calculate gets an apostrophe before it."""
    file = io.StringIO()
    csv.writer(file, lineterminator="\n").writerows(map(_cell, row) for row in rows)
    return file.getvalue()


def _cell(cell: Text) -> str:
    text = plain(cell)
    return f"'{text}" if _FORMULA.match(text) and not isinstance(cell, Numeral | int) else text
