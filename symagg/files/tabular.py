"""A problem from a table, whose chosen columns are read in blocks."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

import numpy as np

from symagg.aggregation.data import named_candidates
from symagg.aggregation.log_score import LogLikelihoods
from symagg.aggregation.problem import DataSource, Problem
from symagg.errors import LimitError, SymaggError, located, quoted
from symagg.exact.columns import Column
from symagg.files import likelihoods, longform, roles
from symagg.files.cells import Numerals, floats
from symagg.files.choice import Choice
from symagg.files.columns import (
    guess_candidates,
    may_be_models,
    named_columns,
    probability_column,
    refuse_forecasts,
    response_column,
)
from symagg.files.grid import grids
from symagg.files.layout import Block, DataTable
from symagg.files.names import find, listed
from symagg.files.summaries import summaries

MAX_VALUES = 200_000_000
# This many columns are enough to tell a summary.
_TELLING = 12


def read(
    path: Path, choice: Choice, sheet: str | None, progress: Callable[[float], None] | None
) -> Problem:
    with grids(path, progress) as found:
        if sheet is not None:
            found = [found[find(sheet, [grid.sheet or "" for grid in found], f"{path}", "sheet")]]
        tables = [DataTable(path, grid, choice.response, choice.likelihoods) for grid in found]
        headed = [table for table in tables if table.has_response] or tables[:1]
        if choice.likelihoods:
            headed = [table for table in tables if any(table.names)] or tables[:1]
        if len(headed) != 1:
            names = listed([table.grid.sheet or "" for table in headed])
            raise SymaggError(f"{path}: choose a sheet with --sheet: {names}")
        return problem(headed[0], choice)


@dataclass(frozen=True)
class _Data:
    """A table's rows: their numbers in the file, the columns that are read, and the others."""

    lines: np.ndarray
    columns: dict[int, Column]
    labels: dict[int, np.ndarray]

    def taken(self, rows: np.ndarray) -> _Data:
        return _Data(
            self.lines[rows],
            {k: _taken(column, rows) for k, column in self.columns.items()},
            {k: cells[rows] for k, cells in self.labels.items()},
        )


def _taken(column: Column, rows: np.ndarray) -> Column:
    signs, magnitudes, exponents = column.signs, column.magnitudes, column.exponents
    return replace(
        column, signs=signs[rows], magnitudes=magnitudes[rows], exponents=exponents[rows]
    )


def problem(table: DataTable, choice: Choice) -> Problem:
    if choice.likelihoods:
        return _log_likelihoods(table, choice)
    response, blocks = response_column(table, choice), table.blocks()
    first = _first(table, blocks)
    shares = probability_column(table, choice, response)
    guess = choice.candidates is None or may_be_models(choice.candidates, table, first[1])
    if guess:
        try:
            candidates, texts = guess_candidates(table, first[1], response, shares, choice.decimal)
        except SymaggError as error:
            raise table.fault or error from None
    else:
        candidates, texts = named_columns(table, choice), []
    used = [response, *candidates] + ([] if shares is None else [shares])
    data = _read(table, chain([first], blocks), used, texts, choice.decimal)
    skipped = [k for k in data.labels if table.names[k] or not k]
    names, columns = [table.names[k] for k in candidates], [data.columns[k] for k in candidates]
    if guess and (long := _pivoted(table, data, response, candidates, texts)):
        skipped = [k for k in skipped if k != long.column]
        names, columns = _models(table, data, long, candidates, choice)
        if shares is not None and not _is_shared(data.columns[shares], long):
            name = quoted(table.names[shares])
            raise SymaggError(f"{table.where}: the column {name} differs between the models")
        data = data.taken(long.rows[0])
    else:
        named_columns(table, choice)
    _refuse_summaries(table, data, [data.columns[response], *columns])
    if shares is not None and choice.probabilities is None:
        refuse_forecasts(table, shares, data.columns[shares])
    with located(table.where):
        return Problem(
            data.columns[response],
            columns,
            names=names,
            score="log" if choice.score == "log" else "squared",
            prior=choice.prior,
            probabilities=choice.probabilities if shares is None else data.columns[shares],
            source=DataSource(
                str(table.path), table.names[response], tuple(map(table.name, skipped))
            ),
        )


def _first(table: DataTable, blocks: Iterator[Block]) -> Block:
    if (first := next(blocks, None)) is None:
        raise table.fault or SymaggError(f"{table.where}: there are no rows under the header")
    return first


def _log_likelihoods(table: DataTable, choice: Choice) -> Problem:
    if choice.response is not None:
        raise SymaggError(f"{table.where}: log-likelihoods have no response")
    likelihoods.check_header(table)
    first, shares = (
        _first(table, blocks := table.blocks()),
        probability_column(table, choice, None),
    )
    models, texts = named_columns(table, choice), list[int]()
    if choice.candidates is None:
        others = (k for k in range(len(table.names)) if k != shares)
        models, texts = likelihoods.guess_models(table, first[1], others)
    masks: dict[int, list[np.ndarray]] = {k: [] for k in models}
    finite = likelihoods.without_infinities(chain([first], blocks), masks)
    data = _read(
        table, finite, models + ([] if shares is None else [shares]), texts, choice.decimal
    )
    _refuse_summaries(table, data, [data.columns[k] for k in models])
    columns = [LogLikelihoods(data.columns[k], np.concatenate(masks[k])) for k in models]
    skipped = tuple(table.name(k) for k in data.labels if table.names[k] or not k)
    with located(table.where):
        return Problem.from_log_likelihoods(
            named_candidates(columns, [table.names[k] for k in models]),
            prior=choice.prior,
            probabilities=choice.probabilities if shares is None else data.columns[shares],
            source=DataSource(str(table.path), None, skipped),
        )


def _read(
    table: DataTable, blocks: Iterable[Block], used: list[int], texts: list[int], mark: str | None
) -> _Data:
    numerals = Numerals(mark, table.grid)
    parts: dict[int, list[Column]] = {k: [] for k in used}
    labels: dict[int, list[np.ndarray]] = {k: [] for k in range(len(table.names)) if k not in parts}
    numbers: list[np.ndarray] = []
    count = 0
    for lines, cells in blocks:
        if (count := count + len(lines) * len(used)) > MAX_VALUES:
            raise LimitError(f"{table.where}: more than {MAX_VALUES:,} values")
        numerals.observe([cells[k] for k in used])
        faults: dict[int, SymaggError] = {}
        for k in sorted(parts):
            try:
                parts[k].append(numerals.read(cells[k], table.place(lines, k)))
            except SymaggError as error:
                faults[k] = error
        if faults:
            for i, line in enumerate(lines):
                for k in faults:
                    numerals.read(cells[k][i : i + 1], table.place([line], k))
            raise next(iter(faults.values()))
        for k in texts:
            if (at := roles.first_number(cells[k])) is not None:
                raise SymaggError(f"{table.place(lines, k)(at)}: a number, under rows without one")
        numbers.append(np.array(lines))
        for k in labels:
            labels[k].append(np.array(cells[k], dtype="T"))
    if table.fault:
        raise table.fault
    return _Data(
        np.concatenate(numbers),
        {k: Column.joined(parts.pop(k)) for k in list(parts)},
        {k: np.concatenate(labels.pop(k)) for k in list(labels)},
    )


def _pivoted(
    table: DataTable, data: _Data, response: int, candidates: list[int], texts: list[int]
) -> longform.Pivot | None:
    """A column of text beside one of forecasts may name models. So may one that says it does."""
    models = {k: longform.names_models(table.names[k]) for k in data.labels}
    models = {
        k: named for k, named in models.items() if named or (k in texts and not candidates[1:])
    }
    if not models:
        return None

    def place(row: int, column: int | None) -> str:
        if column is None:
            return f"{table.where}, row {data.lines[row]}"
        return table.place(data.lines.tolist(), column)(row)

    try:
        return longform.pivot(floats(data.columns[response]), data.labels, models, place)
    except SymaggError:
        # A total under all the models is the likelier cause of a row without partners.
        _refuse_summaries(table, data, [data.columns[k] for k in (response, *candidates)])
        raise


def _is_shared(column: Column, long: longform.Pivot) -> bool:
    values = floats(column)[long.rows]
    return bool((values == values[0]).all())


def _models(
    table: DataTable, data: _Data, long: longform.Pivot, candidates: list[int], choice: Choice
) -> tuple[list[str], list[Column]]:
    """The names and forecasts of the models, then any forecast that all their rows repeat."""
    shared = [k for k in candidates if candidates[1:] and _is_shared(data.columns[k], long)]
    own = [k for k in candidates if k not in shared]
    if len(own) != 1:
        raise SymaggError(
            f"{table.where}: {quoted(table.name(long.column))} names the models, but their "
            f"forecasts could be in {listed([table.names[k] for k in candidates])}; keep one column"
        )
    names = [*long.names, *(table.names[k] for k in shared)]
    columns = [_taken(data.columns[own[0]], rows) for rows in long.rows]
    columns += [_taken(data.columns[k], long.rows[0]) for k in shared]
    if choice.candidates is None:
        return names, columns
    chosen = [find(name, names, table.where, "model") for name in choice.candidates]
    return [names[j] for j in chosen], [columns[j] for j in chosen]


def _refuse_summaries(table: DataTable, data: _Data, columns: list[Column]) -> None:
    found = summaries(list(map(floats, columns[:_TELLING])), list(data.labels.values()))
    if found:
        others = ", ".join(str(data.lines[summary.row]) for summary in found[1:_TELLING])
        raise SymaggError(
            f"{table.where}, row {data.lines[found[0].row]}: {found[0].reason}, so this is a "
            f"summary and no observation; delete the row{f' (and {others})' if others else ''}"
        )
