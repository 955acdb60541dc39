"""Numbers as spreadsheets write them: decimal commas, digit groups, per cents and currencies."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from symagg.errors import SymaggError, quoted
from symagg.exact.columns import Column
from symagg.exact.digits import double
from symagg.exact.numbers import MINUS_SIGNS, rational
from symagg.exact.packing import Place, read_texts
from symagg.files.grid import Grid
from symagg.files.workbook import NEVER_CALCULATED, UNCALCULATED

_DRESSED = re.compile(
    r"(?P<open>\()?(?P<sign>[+-]?) ?[$€£¥]? ?(?P<late>[+-]?)"
    r"(?P<body>[.,]?\d[\d.,' ]*?)(?P<power>[eE][+-]?\d+)? ?(?P<unit>[%$€£¥]?)(?(open)\))",
    re.ASCII,
)
_BODIES = {
    mark: re.compile(
        rf"(\d*|[1-9]\d{{0,2}}(\d?[{group}' ]\d{{3}}|([{group}' ]\d{{3}})+))(\{mark}\d*)?"
    )
    for mark, group in (".,", ",.")
}
# One mark before three digits: 1.234 is a little over one, or over a thousand.
_EITHER = re.compile(r"[1-9]\d{0,3}[.,]\d{3}")
_TIDY = (
    MINUS_SIGNS
    | str.maketrans("\u00a0\u202f\u2009’", "   '")
    | str.maketrans("", "", "\u200b\ufeff")
)
_LONGEST = 100
_CURRENCY = re.compile("[$€£¥]")
# How NumPy prints a scalar.
_REPR = re.compile(r"np\.(?:float|u?int)\d+\((.*)\)")
# The accounting format writes -5 as "$ (5)" and 0 as "$ -".
_OWED, _NIL = (
    re.compile(r"([$€£¥]) ?\((.*)\)|\((.*)\) ?([$€£¥])"),
    re.compile(r"[$€£¥] ?-|- ?[$€£¥]"),
)


def _dressed(cell: str) -> re.Match[str] | None:
    text = " ".join(cell.translate(_TIDY).split()).removeprefix("'")
    if len(text) > _LONGEST:
        return None
    if match := _DRESSED.fullmatch(text):
        return match
    if inner := _REPR.fullmatch(text):
        return _DRESSED.fullmatch(inner[1])
    if owed := _OWED.fullmatch(text):
        return _DRESSED.fullmatch(f"({''.join(owed.groups(''))})")
    return _DRESSED.fullmatch("0") if _NIL.fullmatch(text) else None


def _marks(body: str) -> list[str]:
    """The decimal marks with which these digits are a number."""
    return [mark for mark, pattern in _BODIES.items() if pattern.fullmatch(body)]


def is_number(cell: str) -> bool:
    match = _dressed(cell)
    if match:
        return bool(_marks(match["body"]))
    return (
        bool(re.fullmatch(r"\s*[+-]?[\d.]+(\s*/\s*\d+)?\s*", cell.translate(_TIDY)))
        and cell.count(".") < 2
    )


def _may_group(cells: Sequence[str]) -> bool:
    """Whether a column's points may well group thousands: "104.700 €", or 1.020 beside 987."""
    bodies = []
    for cell in cells:
        match = _dressed(cell)
        if not match or not (_EITHER.fullmatch(match["body"]) or match["body"].isdigit()):
            return False
        bodies.append(match["body"])
    padded = any("." in body and body.endswith("0") for body in bodies)
    hundreds = any(body.isdigit() and len(body) == 3 for body in bodies)
    return bool(_CURRENCY.search("".join(cells))) or (padded and hundreds)


def floats(column: Column) -> np.ndarray:
    """A column's values, roughly. They are only evidence."""
    with np.errstate(all="ignore"):
        if column.magnitudes.dtype == object or column.denominator > 2**64:
            return np.array([_float(value) for value in column.values()])
        powers = float(column.base) ** np.abs(column.exponents)
        sizes = column.magnitudes / float(column.denominator)
        return np.where(column.exponents < 0, sizes / powers, sizes * powers) * column.signs


def _float(value: Any) -> float:
    number = double(value)
    return np.nan if math.isinf(number) else number


def rough(cells: Sequence[str], mark: str = ".") -> np.ndarray:
    """Rough values of some cells, which are only evidence. NaN stands for what is no number."""
    try:
        plain = cells if mark == "." else [c.replace(".", "").replace(",", ".") for c in cells]
        values = np.array(plain, dtype=float)
    except ValueError:
        values = np.array([_rough(cell, mark) for cell in cells])
    return np.where(np.isfinite(values), values, np.nan)


def _rough(cell: str, mark: str) -> float:
    match = _dressed(cell)
    marks = _marks(match["body"]) if match else []
    try:
        text = _undressed(match, mark if mark in marks else marks[0]) if match and marks else cell
        return _float(rational(text))
    except SymaggError:
        return np.nan


def _undressed(match: re.Match[str], mark: str) -> str:
    digits = re.sub(rf"[^\d{mark}]", "", match["body"]).replace(",", ".")
    sign = "-" if match["open"] else match["sign"] + match["late"]
    return f"{sign}{digits}{match['power'] or ''}{'/100' * (match['unit'] == '%')}"


class Numerals:
    """Reads the numbers of one file, once its cells have shown which decimal mark it uses."""

    def __init__(self, mark: str | None, grid: Grid) -> None:
        self.mark = mark
        self._grouped = mark is not None
        # Semicolons go with decimal commas, so there a point may be grouping digits.
        self._usual = None if grid.separator == ";" else "."
        # A workbook's numbers come with points, whatever its cells show.
        self._typed = grid.separator is not None

    def observe(self, columns: Sequence[Sequence[str]]) -> None:
        if self.mark:
            return
        doubtful = self._typed and any(map(_may_group, columns))
        if self._usual and not doubtful and not any("," in "".join(cells) for cells in columns):
            self.mark = "." if any("." in "".join(cells) for cells in columns) else None
            return
        votes: Counter[str] = Counter()
        for cells in columns:
            for match in filter(None, map(_dressed, cells)):
                body = match["body"]
                marks = [mark for mark in _marks(body) if not match["power"] or mark in body]
                if len(marks) == 1:
                    votes[marks[0]] += 1
                    self._grouped |= ".,".replace(marks[0], "") in body
        if votes:
            self.mark = max(".,", key=votes.__getitem__)

    def read(self, cells: Sequence[str], place: Place) -> Column:
        joined = "".join(cells)
        other = {".": ",", ",": "."}.get(self.mark or "", ".,")
        if not any(mark in joined for mark in other):
            plain = [cell.replace(",", ".") for cell in cells] if self.mark == "," else cells
            try:
                return read_texts(plain, place)
            except SymaggError:
                pass  # Undressing the cells cures it, or names the cell as it was written.
        return read_texts([self._plain(cell, place, i) for i, cell in enumerate(cells)], place)

    def _plain(self, cell: str, place: Place, index: int) -> str:
        if not cell.strip():
            raise SymaggError(f"{place(index)}: the cell is empty")
        if cell == UNCALCULATED:
            raise SymaggError(f"{place(index)}: {NEVER_CALCULATED}")
        match = _dressed(cell)
        if not match or len(match["sign"] + match["late"] + (match["open"] or "")) > 1:
            return cell
        body, mark = match["body"], self.mark or "."
        if _EITHER.fullmatch(body) and not (self._grouped or (self.mark and mark in body)):
            raise SymaggError(
                f"{place(index)}: in {quoted(cell)} the mark could start the decimals or group "
                'thousands; give the decimal mark with --decimal "." or --decimal ","'
            )
        if mark not in _marks(body):
            raise SymaggError(
                f'{place(index)}: {quoted(cell)} is not a number with the decimal mark "{mark}"'
            )
        return _undressed(match, mark)
