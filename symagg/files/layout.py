"""Find a table's header, and its rows of data among titles, units, comments and notes."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, groupby, islice, takewhile
from pathlib import Path

from symagg.errors import SymaggError, quoted
from symagg.exact.numbers import MINUS_SIGNS
from symagg.exact.packing import Place
from symagg.files import roles
from symagg.files.cells import is_number
from symagg.files.grid import Grid, Row, is_comment
from symagg.files.names import folded

MAX_TITLE_ROWS = 100

_BLOCK_CELLS, _LEAST_ROWS = 100_000, 200
# A unit such as MW or (m3/s), or a piece of the rule under a Markdown header.
_UNIT = re.compile(r"[(\[]\D.*[)\]]|([^\W\d]|[%$€£¥°])\S{0,11}|:?[-=]{3,}:?")
_NO_UNIT = ("", "-", "–", "[-]")
_CAPTION = re.compile(r"[^\W\d]{3,} ?:")

# The numbers of some rows, and their cells column by column.
Block = tuple[Sequence[int], list[tuple[str, ...]]]


class DataTable:
    """A grid from its header down. The header is the row that names the response.

    A table of `likelihoods` has no response. Its header stands above its first negative number.
    """

    def __init__(
        self, path: Path, grid: Grid, response: str | None, likelihoods: bool = False
    ) -> None:
        self.path, self.grid = path, grid
        self.where = f"{path}, sheet {quoted(grid.sheet)}" if grid.sheet else str(path)
        self._wanted = folded(response or "y")
        head = list(islice(grid.rows, MAX_TITLE_ROWS + 2))
        naming = self._naming([cells for _, cells in head])
        self.has_response = bool(naming)
        # A title may name the response too, but the header is as wide as the data.
        rows = naming or {k: cells for k, (_, cells) in enumerate(head)}
        if likelihoods:
            above = takewhile(lambda row: not any(map(_is_negative, row[1])), head)
            rows = dict(enumerate(cells for _, cells in [*above] or head[:1]))
        # pandas leaves the first cell of a header empty.
        at = max(rows, key=lambda k: _filled(rows[k][likelihoods:]), default=0)
        self._header, below = rows.get(at, []), head[at + 1 :]
        if below and self._are_units(below[0][1]):
            del below[0]
        self.names = [" ".join(cell.split()) for cell in self._header]
        if self._has_row_names([cells for _, cells in below]):
            self.names.insert(0, "")
        self._rows = chain(below, grid.rows)
        self._shapes = {_shape(cells[0]) for _, cells in below if not cells[0].startswith("#")}
        # What ended the rows early. It waits, since a bad cell above it comes first.
        self.fault: SymaggError | None = None

    def require_header(self) -> None:
        if not any(self.names):
            raise SymaggError(f"{self.where}: the file is empty")

    def name(self, column: int) -> str:
        return self.names[column] or f"(column {column + 1})"

    def place(self, lines: Sequence[int], column: int) -> Place:
        return lambda i: f"{self.where}, row {lines[i]}, column {quoted(self.name(column))}"

    def blocks(self) -> Iterator[Block]:
        """Short blocks are read another way, so a short end joins the block before it."""
        rows = self._until_fault()
        size = max(_BLOCK_CELLS // len(self.names), _LEAST_ROWS)
        following = list(islice(rows, size))
        while block := following:
            following = list(islice(rows, size))
            if len(following) < _LEAST_ROWS:
                block, following = block + following, []
            lines, cells = zip(*block, strict=True)
            yield lines, list(zip(*cells, strict=True))

    def _until_fault(self) -> Iterator[Row]:
        try:
            yield from self._observations()
        except SymaggError as error:
            self.fault = error

    def _naming(self, head: list[list[str]]) -> dict[int, list[str]]:
        """The rows that name the response or, failing those, the comment that NumPy writes."""
        plain: dict[int, list[str]] = {}
        commented: dict[int, list[str]] = {}
        for k, cells in enumerate(head):
            if cells and cells[0].startswith("# "):
                commented = {k: [cells[0][2:], *cells[1:]]}
            elif cells[:1] == ["#"] and self.grid.separator == " ":
                commented = {k: cells[1:]}
            else:
                plain[k] = cells
        named = (
            {k: cells for k, cells in rows.items() if any(map(self._is_response, cells))}
            for rows in (plain, commented)
        )
        return next(filter(None, named), {})

    def _is_response(self, cell: str) -> bool:
        return len(cell) < 999 and folded(cell) == self._wanted

    def _is_comment(self, line: int, cells: list[str]) -> bool:
        """Whether a row that starts with # is a comment, and not labelled "# of plums" or "#3"."""
        spaced = cells[0].startswith("# ") or (cells[0] == "#" and self.grid.separator == " ")
        if self.grid.separator is None:
            return spaced and is_comment(cells, len(cells))
        if spaced and (is_comment(cells, len(self.names)) or not any(map(_is_value, cells[1:]))):
            return True
        shape = _shape(cells[0].lstrip("# "))
        if cells[0] == "#":
            return spaced
        if shape not in self._shapes:
            return False
        if spaced and "9" in shape:
            return True
        raise SymaggError(
            f"{self.where}, row {line}: {quoted(cells[0])} could be a label, or a row that is "
            "commented out; delete the # or the row"
        )

    def _are_units(self, cells: list[str]) -> bool:
        """Whether a row has a unit for the response, and nothing that could be a value."""
        texts = [cell.strip() for cell in cells]
        return (
            _filled(cells) > 1
            and any(self._is_response(a) and b for a, b in zip(self._header, texts, strict=False))
            and all(
                _UNIT.fullmatch(text) and not _is_value(text)
                for text in texts
                if text not in _NO_UNIT
            )
            and not all(text in _NO_UNIT for text in texts)
        )

    def _has_row_names(self, rows: list[list[str]]) -> bool:
        """R's write.table starts each row with its number or name, which the header omits."""
        if len(rows) < 2 or not all(len(r) == len(self.names) + 1 and r[-1] for r in rows):
            return False
        firsts = [cells[0] for cells in rows]
        if (
            self.grid.first_quoted
            and all(map(str.isdigit, firsts))
            and len(set(firsts)) == len(firsts)
        ):
            return True
        if self._is_response(self.names[0]) and roles.first_number(firsts) is None:
            return True
        # Between commas, a short count could be the whole part of numbers such as 1,5.
        sure = self.grid.separator != "," or len(rows) >= roles.FAIR
        counted = firsts == [str(i + 1) for i in range(len(rows))]
        return sure and counted and not roles.names_an_index(self.names[0])

    def _observations(self) -> Iterator[Row]:
        """The rows of data, as wide as the header, without comments or the notes under them."""
        width, note = len(self.names), None
        for line, cells in self._rows:
            if cells == self._header or (cells[0][:1] == "#" and self._is_comment(line, cells)):
                continue
            doubtful = len(cells) != width or not cells[-1] or cells[0][:1].isalpha()
            if doubtful and _is_note(cells):
                note = note or line
            elif note:
                raise SymaggError(f"{self.where}, row {note}: text stands among the rows of data")
            else:
                yield line, cells if len(cells) == width else self._fitted(line, cells)

    def _fitted(self, line: int, cells: list[str]) -> list[str]:
        """A row may have more or fewer empty cells at its end than the header has."""
        width = len(self.names)
        named = max(k for k, name in enumerate(self.names) if name) + 1
        if (len(cells) < named and self.grid.separator is not None) or _filled(cells[width:]):
            raise SymaggError(
                f"{self.where}, row {line}: expected {named} cells, as in the header, "
                f"but there are {len(cells)}"
            )
        return (cells + [""] * width)[:width]


def _filled(cells: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def _shape(label: str) -> str:
    """What is left of a label without its particular digits and letters: "Aa 9" for "May 2024"."""
    kinds = (
        "9" if c.isdigit() else "A" if c.isupper() else "a" if c.isalpha() else c for c in label
    )
    shape = "".join(kind for kind, _ in groupby(kinds))
    return "9" if is_number(label) else shape


def _is_value(cell: str) -> bool:
    return is_number(cell) or roles.is_broken_number(cell.strip())


def _is_negative(cell: str) -> bool:
    return cell.strip().translate(MINUS_SIGNS).startswith("-") and _is_value(cell)


def _is_note(cells: Sequence[str]) -> bool:
    """Words or a fence alone in a row, or a caption ("Source: ...") that separators may cut."""
    if cells == ["```"]:
        return True
    if _CAPTION.match(cells[0]):
        return not any(map(_is_value, cells))
    alone = not "".join(cells[1:]).strip()
    return alone and len(re.findall(r"[^\W\d]{2,}", cells[0])) > 1
