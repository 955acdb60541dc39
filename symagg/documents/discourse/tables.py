"""A table's cells as steps, with the meaning that their header and row give them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from symagg.documents.discourse.lexicon import Lexicon
from symagg.documents.discourse.runs import Mark, Run, Side, written_side
from symagg.documents.discourse.sentences import Wording, events
from symagg.documents.discourse.tree import Role
from symagg.documents.discourse.vocabulary import WORDS, Phrase, pattern
from symagg.documents.shapes import is_closed, is_head
from symagg.documents.source import Cell, Formula, Table, words
from symagg.notation.tokens import Token
from symagg.terms import Symbol, free_indices, free_names


@dataclass(frozen=True)
class GridCell:
    """A cell with its runs, parsed once."""

    cell: Cell
    sentences: tuple[Wording, ...]

    @property
    def runs(self) -> list[Run]:
        return [run for sentence in self.sentences for run in sentence.runs]


@dataclass(frozen=True)
class Tabulation:
    """A table as cases, each a row of entries under the same headers."""

    rows: tuple[tuple[GridCell, ...], ...]

    @property
    def sentences(self) -> Iterator[Wording]:
        return (sentence for row in self.rows for entry in row for sentence in entry.sentences)


def grid_of(table: Table) -> Tabulation:
    def entry(cell: Cell) -> GridCell:
        return GridCell(
            cell, tuple(each for each in events(cell.items) if isinstance(each, Wording))
        )

    return Tabulation(tuple(tuple(map(entry, row)) for row in (table.header, *table.rows)))


def cases(grid: Tabulation, lexicon: Lexicon, worded: bool) -> Iterator[list[tuple[Run, Role]]]:
    """The statements of the header, then of each row, or column if the quantities run down.

    Headers in words are read only if `worded`, or if they say that their risk is empirical.
    """
    rows: Sequence[Sequence[GridCell]] = grid.rows
    across = sum(_quantity(entry, lexicon) is not None for entry in rows[0][1:])
    down = sum(_quantity(row[0], lexicon) is not None for row in rows[1:])
    down = 0 if _lists_candidates(grid) else down
    if down and not across:
        rows = list(zip(*rows, strict=True))
    headers = _headers(Tabulation(tuple(map(tuple, rows))), lexicon, worded)
    labelled = bool(down and across)
    yield [(run, Role.NOTED) for entry in rows[0] for run in entry.runs if run.links]
    for row in rows[1 : -1 if _ends_in_totals(rows) else None]:
        yield [
            statement
            for position, entry in enumerate(row)
            for statement in _statements(
                entry, None if labelled else headers[position], position, lexicon
            )
        ]


def _ends_in_totals(rows: Sequence[Sequence[GridCell]]) -> bool:
    """Whether rows that are numbered from 1 are followed by one that is not, such as their sum."""
    *numbered, last = (_said(row[0]).strip() for row in rows[1:] or rows)
    named = re.match(r"\\(?:sum|Sigma)|[^\W\d]", last)
    counted = len(numbered) > 1 and numbered == [str(k + 1) for k in range(len(numbered))]
    return bool(counted and named) and not pattern(("rows", "infinite")).fullmatch(last)


def _said(entry: GridCell) -> str:
    """A cell's words in lower case, followed by its formulas."""
    written = (side.tex for run in entry.runs for side in run.sides)
    return " ".join([*words(entry.cell.items).lower().replace("’", "'").split(), *written])


def _lists_candidates(grid: Tabulation) -> bool:
    """Whether the rows are the candidates in order, and the columns say things about them."""
    corner, *labels = (_said(row[0]) for row in grid.rows)
    named = pattern(("rows", "corner")).match(corner)
    found = (pattern(("rows", "label")).fullmatch(label) for label in labels)
    numbers = [
        each[each.lastindex or 0] if each else named and label
        for each, label in zip(found, labels, strict=True)
    ]
    return numbers == [str(j + 1) for j in range(len(labels))]


def _headers(grid: Tabulation, lexicon: Lexicon, worded: bool) -> list[Side | None]:
    """The formula that each column's header shows, or that its words stand for."""
    shown = [_quantity(entry, lexicon) for entry in grid.rows[0]]
    if _lists_candidates(grid):
        subject, shown[0] = "j", None
    else:
        corner = grid.rows[0][0]
        meant = (_worded(corner, each) for each in "Tw")
        first = shown[0] or next(filter(None, meant), None)
        subject = first.tex if first else ""
    if not worded and not any(
        pattern(("rows", "empirical")).search(_said(e)) for e in grid.rows[0]
    ):
        subject = ""
    return [
        side or _worded(entry, subject) for side, entry in zip(shown, grid.rows[0], strict=True)
    ]


def _worded(header: GridCell, subject: str) -> Side | None:
    for key in (key for key in WORDS if isinstance(key, tuple) and key[0] == subject):
        if found := pattern(key).fullmatch(_said(header)):
            return written_side(found.expand(key[1]), header.cell.span)
    return None


def _quantity(entry: GridCell, lexicon: Lexicon) -> Side | None:
    """The one formula with symbols that a header shows."""
    runs = entry.runs
    if not runs:
        return None
    first = runs[0]
    term = lexicon.term(first.sides[0])
    valued = first.links and is_closed(lexicon.term(first.sides[-1]) or Symbol(""))
    if len(runs) > 1 or term is None or not free_names(term) or valued or _qualifies(entry):
        return None
    return first.sides[-1] if first.links and lexicon.term(first.sides[-1]) else first.sides[0]


def _qualifies(entry: GridCell) -> bool:
    """Whether words make a formula something other than the quantity, as in "risk of f_1"."""
    return bool(pattern(Phrase.SCALED).search(entry.sentences[0].text))


def _statements(
    entry: GridCell, header: Side | None, position: int, lexicon: Lexicon
) -> Iterator[tuple[Run, Role]]:
    runs, span = entry.runs, entry.cell.span
    role = Role.PASSING if position == 0 else Role.PLAIN
    lone = len(runs) == 1 and not re.search(r"\w", words(entry.cell.items))
    if pattern(("rows", "infinite")).fullmatch(_said(entry)):
        runs, lone = [Run([written_side(r"\infty", span)], [], Formula((), span))], True
    if header is None or not lone:
        yield from ((run, role) for run in runs if run.links)
        return
    (run,) = runs
    first = lexicon.term(run.sides[0])
    if run.is_continuation:
        yield replace(run, sides=[_placed(header, run), *run.sides[1:]]), role
    elif run.links and (first is None or is_head(first)):
        yield run, role
    else:
        value = run.sides[0]
        cold = header.tex == "T" and re.fullmatch(r"0(?:\^\{?\+\}?)?", value.tex)
        limit = position == 0 and (cold or value.tokens[0].text == "oo")
        sign = Token("RELATION", "to" if limit else "=", 0, 0)
        link = Mark(sign, r"\to" if limit else "=", value.span)
        point = written_side("0", value.span) if cold else value
        sides = [_placed(header, run), point, *run.sides[1:]]
        yield replace(run, sides=sides, links=[link, *run.links]), role


def _placed(header: Side, run: Run) -> Side:
    """A header as the left side of a step, which is marked in the cell alone."""
    return replace(header, span=run.formula.span)


def running_index(grid: Tabulation, lexicon: Lexicon) -> str | None:
    """The one index of a table's headers, such as the i of `y_i`, which counts its rows."""
    sides = filter(None, _headers(grid, lexicon, worded=False))
    indices = frozenset[str]().union(*map(free_indices, filter(None, map(lexicon.term, sides))))
    running = indices & set("ijkt")
    return next(iter(running)) if len(running) == 1 else None
