"""Recognise a table in long form, with a row for each observation and model, and pivot it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from symagg.errors import SymaggError, quoted
from symagg.files.names import words

_MODEL = {"model", "method", "candidate", "forecaster", "expert"}


@dataclass(frozen=True)
class Pivot:
    """The column that names the models, their names, and each one's row for each observation."""

    column: int
    names: list[str]
    rows: np.ndarray


def names_models(name: str) -> bool:
    return not _MODEL.isdisjoint(word.removesuffix("s") for word in words(name))


def pivot(
    y: np.ndarray,
    labels: Mapping[int, np.ndarray],
    models: Mapping[int, bool],
    place: Callable[[int, int | None], str],
) -> Pivot | None:
    """The pivot on a column whose labels each repeat the same observations, if there is one.

    `models` are the columns to try, and whether each is named as a column of models is.
    `place(row, column)` words a place.
    """
    codes = {k: _codes(np.strings.strip(cells)) for k, cells in labels.items()}
    for k, named in sorted(models.items(), key=lambda item: not item[1]):
        model, count = codes[k], int(codes[k].max()) + 1
        if count < 2 or (2 * count > len(y) and not named):
            continue
        others = [each for j, each in codes.items() if j != k]
        observation = _observations(model, others, _codes(y) if named else None)
        firsts = np.unique(observation, return_index=True)[1]
        agree = y == y[firsts][observation]
        if _repeats(y, int(agree.sum()) - len(firsts), len(firsts), count, named):
            names = [cell.strip() for cell in labels[k][np.unique(model, return_index=True)[1]]]
            if not agree.all():
                row = int(np.argmin(agree))
                raise SymaggError(
                    f"{place(row, None)}: the response is not that of the same observation under "
                    f"{quoted(names[model[firsts[observation[row]]]])}"
                )
            rows = np.full((count, len(firsts)), -1)
            rows[model, observation] = np.arange(len(y))
            for lacking, which in np.argwhere(rows.T < 0)[:1, ::-1]:
                row = int(firsts[which])
                raise SymaggError(
                    f"{place(row, None)}: {quoted(names[lacking])} has no row for this "
                    "observation; in long form each model needs one row for each"
                )
            if "" in names:
                raise SymaggError(f"{place(rows[names.index(''), 0], k)}: the cell is empty")
            return Pivot(k, names, rows)
    return None


def _codes(values: np.ndarray) -> np.ndarray:
    """A number for each distinct value, in the order of first appearance."""
    known: dict[object, int] = {}
    return np.array([known.setdefault(value, len(known)) for value in values.tolist()])


def _paired(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return _codes(first * (second.max() + 1) + second)


def _observations(model: np.ndarray, others: list[np.ndarray], y: np.ndarray | None) -> np.ndarray:
    """Which observation each row is of: by the labels that the models share, then by order."""
    key = np.zeros(len(model), int)
    # A row number is not shared, and a model's family says nothing of the observation.
    shared = [
        codes
        for codes in others
        if _paired(codes, model).max() + 1 >= 1.25 * max(codes.max() + 1, model.max() + 1)
    ]
    for codes in sorted(shared, key=lambda codes: -codes.max()) or [key if y is None else y]:
        if _paired(key, model).max() + 1 < len(model):
            key = _paired(key, codes)
    cell = _paired(key, model)
    order = np.argsort(cell, kind="stable")
    rank = np.empty_like(cell)
    rank[order] = np.arange(len(cell)) - np.searchsorted(cell[order], cell[order])
    return _paired(key, rank)


def _repeats(y: np.ndarray, agreeing: int, observations: int, models: int, named: bool) -> bool:
    """Whether responses recur under other labels more than those of a panel would by chance."""
    compared = len(y) - observations
    if 2 * compared < len(y) - len(y) / models or not compared:
        return False
    chance = float(((np.unique(y, return_counts=True)[1] / len(y)) ** 2).sum())
    if named:
        return agreeing == compared or agreeing / compared >= (1 + chance) / 2
    return agreeing / compared >= (4 + chance) / 5 and chance**agreeing < 0.05
