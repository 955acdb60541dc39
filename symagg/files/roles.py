"""Tell a column of predictions from an index, a date or a label.

The numbers decide: how far they are from the response, and whether they count. A name decides
only where it is plain, or where there are too few rows to tell.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from symagg.files.cells import is_number, rough
from symagg.files.names import folded, words

Role = Literal["candidate", "index", "label", "either"]

PROBABILITY_NAMES = ("probability", "probabilities", "prob")
# With fewer rows than this, a table may be an example whose candidates are poor on purpose.
FAIR = 6
# How many times further from the response than the rest a column is in doubt, or no forecast.
_FAR, _REMOTE = 10, 100

_LABELS = {"id", "label", "name", "note", "notes", "comment", "comments", "date", "timestamp"}
_COUNTERS = {
    *("index", "idx", "row", "obs", "observation", "case", "no", "nr", "number", "i", "t", "ds"),
    *("time", "period", "year", "quarter", "month", "week", "weekday", "day", "hour", "minute"),
    *("epoch", "fold", "cutoff", "horizon", "jahr", "monat", "annee", "mois", "ano", "mes"),
}
# What pandas and readr call a column that had no name.
_NAMELESS = re.compile(r"unnamed: ?\d\S*|\.\.\.\d+|level_0|__index_level_\d+__")
# Names that mean an index only over a count. R calls a column that had no name X.
_SERIAL = re.compile(r"x(\.\d)?|n|s/?n|num|seq|sample|item|line|record|step|round|trial|rownames?")
# The names that examples give their candidates: f, b, f2, model 3.
_ENUMERATED = re.compile(r".|.*\d")
_SLASHED_DATE = re.compile(r"\d\d?/(19|20)\d\d|(19|20)\d\d/\d+")
_DAY = re.compile(r"[0-3]?\d[/.][0-3]?\d\.?")
_MISSING = re.compile(
    r"[+-]?(nan|inf|infinity)|<?na>?|n/a|n\.a\.|null|none|missing|tbd|#[^\s\d]\S*", re.IGNORECASE
)
# Digits with at most a unit or a stray sign: a number that is badly written, and no label.
_QUANTITY = re.compile(
    r"[^\w\s#]{0,2} ?\d+([.,]\d+)?( [^\d\s]{1,4}|[^\w\s])?"
    r"|\d+[.,]\d+\D+|\D{1,4} \d+[.,]\d+|\d+ \d+/\d+"
)
_MONTH = re.compile(r"\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|am$|pm$)", re.IGNORECASE)
_EMBEDDED = re.compile(r"(?<![\w.,:/-])-?\d+([.,]\d+)?(?![.,:/-]?\d)")
_SAMPLE = 200
_ONES = bytes.maketrans(b"0123456789", b"1" * 10)


@dataclass(frozen=True)
class FirstRows:
    """A table's first rows: each column's name and cells, and the decimal mark they suggest."""

    names: Sequence[str]
    cells: Sequence[Sequence[str]]
    response: int
    mark: str

    @cached_property
    def values(self) -> list[np.ndarray]:
        """Rough values. A column that starts without a number has none."""
        return [
            rough(cells, self.mark)
            if first_number(cells[:_SAMPLE]) is not None
            else np.full(len(cells), np.nan)
            for cells in self.cells
        ]

    @property
    def y(self) -> np.ndarray:
        return self.values[self.response]


def roles(sample: FirstRows, columns: Sequence[int]) -> dict[int, Role]:
    """What each of these columns is. "either" is for the user to say."""
    leftmost = next(k for k, name in enumerate(sample.names) if name or "".join(sample.cells[k]))
    with np.errstate(all="ignore"):
        found = {k: _plain_role(sample, k, k == leftmost) for k in columns}
        numeric = {k: sample.values[k] for k, role in found.items() if role is None}
        remoteness = _remoteness(numeric, sample.y)
        # Forecasts stand together, so what the response parts from them is seldom one.
        parted = max(numeric, default=0) > sample.response
        return {
            k: role
            or _Numbers(
                sample, k, remoteness[k], first=k == leftmost, apart=parted and k < sample.response
            ).role()
            for k, role in found.items()
        }


def names_an_index(name: str) -> bool:
    return bool((_COUNTERS | _LABELS).intersection(words(name)) or _SERIAL.fullmatch(folded(name)))


def _plain_role(sample: FirstRows, k: int, first: bool) -> Role | None:
    """The role of a column that its name settles, or that is mostly not numbers."""
    name, cells = sample.names[k], sample.cells[k]
    said = words(name)
    nameless = (first and not said) or _NAMELESS.fullmatch(folded(name))
    if nameless or " ".join(said) in _LABELS or said[-1:] == ["id"]:
        return "index"
    if all(_SLASHED_DATE.fullmatch(cell.strip()) for cell in cells):
        return "index"
    if 2 * np.isfinite(sample.values[k]).sum() > len(cells):
        return None
    if " ".join(said) in _COUNTERS and not any(re.search(r"\d[.,]\d", cell) for cell in cells):
        return "index"
    return "label" if is_label(name, cells) and not _hides_forecasts(sample, k) else "candidate"


def _distance(values: np.ndarray, y: np.ndarray) -> float:
    gaps = np.abs(values - y)
    return float(gaps[np.isfinite(gaps)].sum() / np.isfinite(gaps).sum())


def _remoteness(columns: Mapping[int, np.ndarray], y: np.ndarray) -> dict[int, float]:
    """How many times further from the response each column is than the rest.

    The rest are the nearest column and all that follow it without a wide gap. They reach at least
    as far as the response's own spread, which is where a constant forecast lies.
    """
    distances = {k: _distance(values, y) for k, values in columns.items()}
    known = y[np.isfinite(y)]
    reach = float(known.std()) if len(known) else 0.0
    for rank, distance in enumerate(sorted(filter(np.isfinite, distances.values()))):
        if not rank or not reach or distance < _FAR * reach:
            reach = max(reach, distance)
    return {k: distance / reach if reach else 0.0 for k, distance in distances.items()}


def _predicts(values: np.ndarray, y: np.ndarray) -> bool:
    """Whether the values, as predictions, explain over half of the response's variance."""
    known = np.isfinite(values - y)
    return bool(known.any() and 2 * np.mean((values - y)[known] ** 2) < np.var(y[known]))


class _Numbers:
    """The evidence on a column of numbers."""

    def __init__(
        self, sample: FirstRows, k: int, remoteness: float, first: bool, apart: bool
    ) -> None:
        self.name, self.remoteness, self.first, self.apart = (
            sample.names[k],
            remoteness,
            first,
            apart,
        )
        known = np.isfinite(sample.values[k])
        self.values, self.y = sample.values[k][known], sample.y[known]
        self.steps = np.diff(self.values).round(2)
        self.fair = len(self.values) >= FAIR
        self.days = all(_DAY.fullmatch(cell.strip()) and "/" in cell for cell in sample.cells[k])
        self.whole = bool((self.values == np.rint(self.values)).all())
        self.ordered = bool((self.steps >= 0).all() or (self.steps <= 0).all())
        self.counts = self.whole and len(self.steps) > 0 and bool((self.steps == 1).all())

    @cached_property
    def predicts(self) -> bool:
        return _predicts(self.values, self.y)

    def role(self) -> Role:
        if not (self.whole or self.ordered or self.days or self.apart):
            return "candidate"
        return self._by_name() or self._by_distance() or self._by_counting() or "candidate"

    def _by_name(self) -> Role | None:
        if " ".join(words(self.name)) in _COUNTERS:
            # A calendar mostly moves by one step, and a forecast named "week" does not.
            regular = any(
                2 * times >= len(self.steps) and (step in (0, 1) or times > 2)
                for step, times in zip(*np.unique(self.steps, return_counts=True), strict=True)
            )
            stepwise = self.whole or self.ordered or self.days
            return "index" if stepwise and (regular or not self.predicts) else "candidate"
        if _SERIAL.fullmatch(folded(self.name)):
            numbers_rows = self.counts and (self.fair or (self.first and self.values[0] == 1))
            return "index" if numbers_rows else None
        # "fiscal year" counts rows, but "last year" may well be a forecast.
        if names_an_index(self.name) and (self.counts or (self._dates() and not self.predicts)):
            return "index"
        return None

    def _by_distance(self) -> Role | None:
        if not self.remoteness >= _FAR or not self.values.any():
            return None
        if not (self.whole or self.ordered or self.days):
            # Such as 31.01, for the last of January.
            return "either" if self.fair and self.first else None
        regular = len(self.steps) > 1 and len(set(self.steps.tolist())) == 1 and self.steps[0] != 0
        placed = self.apart and not _ENUMERATED.fullmatch(self.name)
        named = names_an_index(self.name) and not _SERIAL.fullmatch(folded(self.name))
        if not self.fair:
            if (named or placed) and (regular or self.days or self.remoteness >= _REMOTE):
                return "either" if self._in_other_units() and not regular else "index"
            leading = self.first and regular and not _ENUMERATED.fullmatch(self.name)
            return "either" if placed or (leading and self.counts) else None
        if self._in_other_units() and not (regular and (placed or named)):
            return "either"
        return "index" if self.remoteness >= _REMOTE or regular or placed or named else "either"

    def _by_counting(self) -> Role | None:
        moves = bool(self.steps.any())
        days = self._dates() and moves and self.values.min() > 10**7
        years = self._dates() and self.counts and len(self.values) > 2
        if (days or years) and not self.predicts:
            return "index"
        if not self.whole or self.name[-1:].isdigit():
            return None
        if self.first and self.counts and self.fair:
            return "either" if self.predicts else "index"
        if self.predicts:
            return None
        # Months and hours count up and start again.
        cycles = len(self.steps) > 1 and 3 * (self.steps == 1).sum() >= 2 * len(self.steps)
        placed = self.apart and not _ENUMERATED.fullmatch(self.name)
        if cycles and placed:
            return "index"
        long = len(self.values) >= 2 * FAIR
        rising = self.ordered and moves and placed and self.fair
        return "either" if (cycles and long) or rising else None

    def _dates(self) -> bool:
        """Whether these are ordered years, with or without their months and days."""
        pattern = re.compile(r"(18|19|20)\d\d((0\d|1[012])([012]\d|3[01])?)?")
        return (
            self.whole and self.ordered and all(pattern.fullmatch(f"{v:.0f}") for v in self.values)
        )

    def _in_other_units(self) -> bool:
        """Whether the column would predict if it were scaled by a power of ten."""
        ratio = np.nansum(np.abs(self.y)) / np.abs(self.values).sum()
        return _predicts(self.values * 10 ** np.rint(np.log10(ratio)), self.y)


def first_number(cells: Sequence[str]) -> int | None:
    """The position of a cell that a column of labels would not hold."""
    # Many labels differ only in their digits, so one of each form is tried first.
    forms = "\0".join(cells).encode(errors="replace").translate(_ONES).decode()
    if not any(map(is_number, set(forms.split("\0")))):
        return None
    return next((i for i, cell in enumerate(cells) if is_number(cell)), None)


def is_label(name: str, cells: Sequence[str]) -> bool:
    """Whether a column holds text or is blank, and is no candidate whose every value is bad."""
    filled = [cell.strip() for cell in cells if cell.strip()]
    if first_number(filled) is not None:
        return False
    return not all(map(is_broken_number, filled)) if filled else not name


def _hides_forecasts(sample: FirstRows, k: int) -> bool:
    """Whether each cell wraps a number that could predict the response, as "tensor(99.3)" does."""
    found = [_EMBEDDED.search(cell[:200]) for cell in sample.cells[k][:_SAMPLE]]
    numbers = [match[0] for match in found if match]
    if len(numbers) < len(found):
        return False
    values, y = rough(numbers, sample.mark), sample.y[:_SAMPLE]
    if (values == np.rint(values)).all():
        return len(set(np.diff(values))) > 1 and len(values) > 2 and _predicts(values, y)
    return len(set(numbers)) > 1 and _distance(values, y) <= 3 * _distance(y, np.roll(y, 1))


def is_broken_number(cell: str) -> bool:
    quantity = len(cell) < 60 and _QUANTITY.fullmatch(cell) and not _MONTH.search(cell)
    return bool(quantity or _MISSING.fullmatch(cell))
