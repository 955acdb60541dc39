"""Recognise a row that sums up others, and so is no observation.

The numbers decide, so the label may be in any language. A row is a summary if it holds one
statistic of the rows before or after it, in every column and to its digits, and an ordinary row
would hardly do so by chance. A label unlike those of the other rows lowers the bar.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from symagg.errors import quoted

Labels = Sequence[str] | np.ndarray

_TOTAL = re.compile(r"(grand |sub[ -]?)?totals?( \d+)?\W*", re.IGNORECASE)
_STATISTIC = re.compile(
    r"\b(totals?|sum|mean|average|avg|median|overall|r?mse|(?-i:MAE)|mape)\b", re.IGNORECASE
)
# Summaries stand in a block of this many rows at one end, or close a first group of this many.
_BLOCK, _GROUP = 8, 1_000
# The chance of a coincidence below which a row is a summary, without an odd label and with one.
_UNLIKELY, _UNLIKELY_IF_ODD = 1e-4, 0.1
# Without an odd label, a statistic of fewer rows than this is no evidence.
_FEWEST = {"sum": 2} | dict.fromkeys(("range", "maximum", "minimum", "median"), 6)
_PLACES = 12

# Each statistic of some rows of several columns. A spreadsheet leaves out what is no number.
_STATISTICS: list[tuple[str, Callable[[np.ndarray], np.ndarray]]] = [
    ("sum", lambda rows: np.nansum(rows, 0)),
    ("mean", lambda rows: np.nanmean(rows, 0)),
    ("standard deviation", lambda rows: np.nanstd(rows, 0, ddof=1)),
    ("standard deviation", lambda rows: np.nanstd(rows, 0)),
    ("variance", lambda rows: np.nanvar(rows, 0, ddof=1)),
    ("variance", lambda rows: np.nanvar(rows, 0)),
    ("standard error", lambda rows: np.nanstd(rows, 0, ddof=1) / np.sqrt(len(rows))),
    ("range", lambda rows: np.nanmax(rows, 0) - np.nanmin(rows, 0)),
    ("maximum", lambda rows: np.nanmax(rows, 0)),
    ("minimum", lambda rows: np.nanmin(rows, 0)),
    ("median", lambda rows: np.median(rows, 0)),
]


@dataclass(frozen=True)
class SummaryRow:
    """The position of a row, and the evidence that it sums up others."""

    row: int
    reason: str


def summaries(columns: Sequence[np.ndarray], labels: Sequence[Labels]) -> list[SummaryRow]:
    """The summaries among some rows, in order, from their columns of floats and of labels.

    NaN stands for a cell that is no number. The first column is the one that the others follow.
    """
    found = {summary.row: summary for summary in _by_label(labels)}
    if columns:
        with np.errstate(all="ignore"):
            for step in (1, -1):
                rows = _Rows([c[::step] for c in columns], [c[::step] for c in labels])
                for row, reason in rows.summaries():
                    at = range(rows.count)[::step][row]
                    found[at] = SummaryRow(at, reason)
    return [found[row] for row in sorted(found)]


def _by_label(labels: Sequence[Labels]) -> Iterator[SummaryRow]:
    """A "Total" anywhere or a "Mean" at the end, unless that is what the rows are about."""
    for column in labels:
        cells = np.asarray(column, dtype="T")
        maybe = (np.strings.find(cells, "otal") >= 0) | (np.strings.find(cells, "OTAL") >= 0)
        rows = [int(i) for i in np.flatnonzero(maybe) if _TOTAL.fullmatch(cells[i].strip())]
        if 2 * len(rows) > len(cells):
            continue
        if len(cells) > 1 and _STATISTIC.fullmatch(cells[-1].strip(" :.")):
            rows += [len(cells) - 1] * bool((cells == cells[-1]).sum() == 1)
        yield from (SummaryRow(i, f"it is labelled {quoted(cells[i])}") for i in rows)


class _Rows:
    """A table in which to find the rows that sum up those before them."""

    def __init__(self, columns: list[np.ndarray], labels: list[Labels]) -> None:
        self.columns, self.labels, self.count = columns, labels, len(columns[0])
        self._kinds = cache(self._kinds_of)

    def summaries(self) -> Iterator[tuple[int, str]]:
        """The first summary, and those in the block that follows it."""
        for body, rows, trials in self._trials():
            if found := list(self._judged(body, rows, trials)):
                yield from found
                return

    def _trials(self) -> Iterator[tuple[np.ndarray, range, int]]:
        """Rows that may be summed up, rows that may do so, and how many like them are tried."""
        n = self.count
        last = range(max(n - _BLOCK, 2), n)
        for cut in self._group_ends(last.start):
            yield np.arange(cut), range(cut, cut + 1), min(n, _GROUP)
        for cut in last:
            yield np.arange(cut), range(cut, n), 1 if cut == n - 1 else 20
        # Sorting a table leaves its total anywhere.
        if n > 3 and 0 < (most := int(np.argmax(np.abs(self.columns[0])))) < n - 1:
            yield np.delete(np.arange(n), most), range(most, most + 1), n

    def _group_ends(self, stop: int) -> list[int]:
        """The few early rows that are nearest to the sum or the mean of all rows before them."""
        head = np.column_stack([column[: min(stop, _GROUP)] for column in self.columns[:8]])
        sums, rows = np.nancumsum(head, 0)[1:-1], head[2:]
        means = sums / np.arange(2, len(head))[:, None]
        nearest = (np.argsort(np.nansum(np.abs(rows - each), 1))[:2] for each in (sums, means))
        return sorted({int(i) + 2 for found in nearest for i in found})

    def _judged(self, body: np.ndarray, rows: range, trials: int) -> Iterator[tuple[int, str]]:
        """The summaries of the body among these rows, if the first of the rows is set apart."""
        if not self._is_odd(rows[0], body):
            # A block that ends in a summary may well begin with one.
            if rows[1:] and self._reason(body, rows[-1], _UNLIKELY_IF_ODD):
                trials = 1
            if not (reason := self._reason(body, rows[0], _UNLIKELY / trials)):
                return
            yield rows[0], reason
            rows = rows[1:]
        for row in rows:
            odd = self._is_odd(row, body)
            limit = _UNLIKELY_IF_ODD if odd else _UNLIKELY / trials
            if reason := self._reason(body, row, limit) or (
                self._outlying(body, row) if odd else ""
            ):
                yield row, reason

    def _kinds_of(self, row: int) -> list[tuple[bool, ...]]:
        return [
            (
                any(map(str.isdigit, cell := labels[row])),
                any(map(str.isalpha, cell)),
                bool(_STATISTIC.search(cell)),
            )
            for labels in self.labels
        ]

    def _is_odd(self, row: int, body: np.ndarray) -> bool:
        """Whether a label is blank, or is words, where the others are not. A remark is neither."""
        others = [self._kinds(int(i)) for i in (*body[:20], *body[-20:])]
        return any(
            all(other[k] != kind for other in others)
            and (kind[2] or (not kind[0] and all(any(other[k]) for other in others)))
            for k, kind in enumerate(self._kinds(row))
        )

    def _outlying(self, body: np.ndarray, row: int) -> str:
        """A statistic that is not tried, such as a count or an error, is on another scale."""
        for column in self.columns:
            low, high = column[body].min(), column[body].max()
            if len(body) < 4 or not abs(column[row] - (low + high) / 2) > 3 * (high - low) > 0:
                return ""
        return "its label and all its numbers are unlike those of the other rows"

    def _reason(self, body: np.ndarray, row: int, limit: float) -> str:
        columns = [column for column in self.columns if np.isfinite(column[row])]
        first = columns[0][body, None] if columns else np.zeros(0)
        # A spread of 0 under equal rows is no evidence.
        if np.isfinite(first).sum() < 2 or not any(column[row] for column in columns):
            return ""
        for name, statistic in _STATISTICS:
            if limit < _UNLIKELY_IF_ODD and len(body) < _FEWEST.get(name, 3):
                continue
            if _gaps(name, statistic, first, columns[0][row : row + 1]) is None:
                continue
            rows = np.column_stack([column[body] for column in columns])
            values = np.array([column[row] for column in columns])
            if np.isfinite(rows).sum(0).min() < 2:
                continue
            gaps = _gaps(name, statistic, rows, values)
            if gaps is None:
                continue
            # Totals are far commoner than observations that outweigh several others.
            usual = 50 if name == "sum" and len(body) > 3 and not gaps.any() else 1
            if _chance(rows[-_GROUP:], values, gaps) < min(usual * limit, _UNLIKELY_IF_ODD):
                return f"each of its numbers is the {name} of {len(body):,} others in its column"
        return ""


def _gaps(
    name: str, statistic: Callable[[np.ndarray], np.ndarray], rows: np.ndarray, values: np.ndarray
) -> np.ndarray | None:
    """How far the values are from a statistic of the rows, if rounding explains all of it."""
    gaps = np.abs(statistic(rows) - values)
    # The statistic may have been taken before the rows were rounded. Such errors add in squares.
    root = np.sqrt(len(rows))
    terms = {"sum": root, "mean": 1 / root, "maximum": 0, "minimum": 0}.get(name, 0.5)
    slack = _unit(values[None]) / 2 + terms * _unit(rows[-100:])
    return gaps if (gaps <= slack + 1e-9 * np.abs(values)).all() else None


def _unit(rows: np.ndarray) -> np.ndarray:
    """The place value of the last digit that each column uses."""
    scaled = np.nan_to_num(rows)[None] * 10.0 ** np.arange(_PLACES)[:, None, None]
    whole = (np.abs(scaled - np.rint(scaled)) <= 1e-14 * np.abs(scaled)).all(1)
    return 10.0 ** -np.where(whole.any(0), whole.argmax(0), _PLACES)


def _chance(rows: np.ndarray, values: np.ndarray, gaps: np.ndarray) -> float:
    """Roughly, the chance that one more row like these would come so near to the values."""
    if copies := (rows == values).all(1).sum():
        return float(copies / len(rows) / 2)
    together = np.vstack([rows, values])
    unit = _unit(together)
    # Round numbers meet more often: 10, 20 and 30 lie on a grid of tens.
    steps = np.nan_to_num((together - values) / unit).clip(-1e18, 1e18)
    windows = np.maximum(np.gcd.reduce(np.rint(steps).astype(np.int64), 0), 1) * unit + 2 * gaps

    def within(others: np.ndarray, value: np.ndarray) -> np.ndarray:
        """By a Cauchy density, whose long tails allow for growth and for outliers."""
        known = np.isfinite(others).sum(0)
        centre = np.nansum(others, 0) / known
        spread = np.maximum(np.sqrt(np.nansum((others - centre) ** 2, 0) / known), windows / 2)
        distance = (value - centre) / spread
        smooth = windows / (np.pi * spread * (1 + distance**2))
        # Rows may crowd near the value, or on it, however wide the spread that an outlier gives.
        away = np.sort(np.abs(others - value), 0)
        inside = (others <= value).any(0) & (others >= value).any(0)
        crowded = inside * windows / np.fmax(away[min(2, len(away) - 1)], windows) / known
        tied = (np.diff(np.sort(others, 0), axis=0) == 0).sum(0)
        repeats = (away < windows / 2).sum(0)
        return np.fmax(np.fmax(smooth, crowded), (repeats - 1 + (4 * tied > known)) / known)

    # A forecast follows the response, so once that has met its mark the forecast may well do so.
    alone, following = within(rows, values), within(rows - rows[:, :1], values - values[0])
    return float(alone[0] * np.minimum(np.fmax(alone, following)[1:], 1).prod())
