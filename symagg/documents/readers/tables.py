"""Cut the tables of Markdown into cells: with pipes, and Pandoc's simple, multiline and grid ones.

Each function takes the position of a table's first line. It returns the rows, header first, and
where the table ends, or None if there is no such table.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import islice, pairwise

from symagg.documents.places import Text

Found = tuple[list[list[Text]], int]

_WHOLE = r"\\\((?:(?!\\[()]).)*+\\\)|\\.|`[^`]*`|\$(?![\s\d])[^$]*\$"
_CELL_BORDER = re.compile(rf"{_WHOLE}|(\|)")
_PIPE_RULE = re.compile(r"[ \t>]*+(?=.*\|)\|?(?:[ \t]*+:?-++:?[ \t]*+\|?)++\s*+")
_QUOTES = re.compile(r"(?:[ ]{0,3}> ?)*+")
_COLUMNS = re.compile(r" *+-{2,}+(?: ++-{2,}+)++\s*+")
_EDGE = re.compile(r" *+-{3,}+(?: ++-++)*+\s*+")
_GRID_RULE = re.compile(r" *+\+(?:[-=:]++\+)++\s*+")
_WORD = re.compile(rf"(?:{_WHOLE}|\$\S(?:[^$]*\S)?\$(?!\d)|\S)++")
_ITEM = re.compile(r"[ \t]*+(?P<row>[*-][ \t]++)?-(?:[ \t]++|$)")
_MAX_MULTILINE = 500  # lines in which the end of a multiline table is looked for


def _lines(text: Text, position: int) -> Iterator[tuple[Text, int]]:
    """Each line without its quotation marks and its end, and where the next one starts."""
    while position < len(text):
        start = _QUOTES.match(text.text, position).end()  # type: ignore[union-attr]
        position = text.text.find("\n", position) + 1 or len(text)
        yield text[start : start + len(text.text[start:position].rstrip())], position


def table_at(text: Text, position: int, opens: bool) -> Found | None:
    """The table on this line. Pandoc's must stand where a paragraph `opens`."""
    head = [line.text for line, _ in islice(_lines(text, position), 2)]
    if len(head) < 2:
        return None
    if "|" in head[0] and _PIPE_RULE.fullmatch(head[1]):
        return _piped(text, position)
    if _GRID_RULE.fullmatch(head[0]):
        return _grid(text, position)
    if opens and _EDGE.fullmatch(head[0]) and head[1].strip():
        return _multiline(text, position)
    if opens and _COLUMNS.fullmatch(head[1]):
        return _simple(text, position)
    return None


def _piped(text: Text, position: int) -> Found:
    lines = _lines(text, position)
    rows, end = [_between_pipes(next(lines)[0].strip())], next(lines)[1]
    for line, after in lines:
        if not any(match[1] for match in _CELL_BORDER.finditer(line.text)):
            break
        rows.append(_between_pipes(line.strip()))
        end = after
    return rows, end


def _between_pipes(line: Text) -> list[Text]:
    borders = [match.start() for match in _CELL_BORDER.finditer(line.text) if match[1]]
    starts, ends = [0, *(border + 1 for border in borders)], [*borders, len(line)]
    cells = [line[a:b].strip() for a, b in zip(starts, ends, strict=True)]
    return cells[line.text.startswith("|") : len(cells) - (starts[-1] == len(line))] or cells


def _simple(text: Text, position: int) -> Found:
    lines = _lines(text, position)
    (header, _), (rule, end) = next(lines), next(lines)
    rows = [_under(rule, [header])]
    for line, after in lines:
        if not line.text.strip() or line.text.lstrip().startswith((":::", "```")):
            break
        end = after
        if _EDGE.fullmatch(line.text):
            break
        rows.append(_under(rule, [line]))
    return rows, end


def _multiline(text: Text, position: int) -> Found | None:
    """A table between two rules, with or without a header. Blank lines may part its rows."""
    lines = islice(_lines(text, position), _MAX_MULTILINE)
    rule, header = next(lines)[0], list[Text]()
    while not _COLUMNS.fullmatch(rule.text):
        rule = next(lines, (text[:0], 0))[0]
        if not rule.text.strip():
            return None
        header.append(rule)
    groups: list[list[Text]] = [[]]
    for line, end in lines:
        if _EDGE.fullmatch(line.text):
            rows = groups if groups[1:] else [[each] for each in groups[0]]
            return [_under(rule, row) for row in (header[:-1], *filter(None, rows))], end
        if line.text.strip():
            groups[-1].append(line)
        else:
            groups.append([])
    return None


def _under(rule: Text, lines: list[Text]) -> list[Text]:
    """The cells of some lines. A word belongs to the column of dashes over its middle."""
    starts = [match.start() for match in re.finditer("-+", rule.text)]
    pieces: list[list[Text]] = [[] for _ in starts]
    for line in lines:
        spans: dict[int, tuple[int, int]] = {}
        for word in _WORD.finditer(line.text):
            column = max(bisect_right(starts, (word.start() + word.end() - 1) // 2) - 1, 0)
            spans[column] = spans.get(column, word.span())[0], word.end()
        for column, (start, end) in spans.items():
            pieces[column].append(line[start:end])
    return [_joined(cell, rule) for cell in pieces]


def _joined(pieces: list[Text], near: Text) -> Text:
    spaced = [part for piece in pieces for part in (piece[:0].standing_for(" "), piece.strip())]
    return near.joined(spaced).strip()


def _grid(text: Text, position: int) -> Found | None:
    lines = _lines(text, position)
    rule, end = next(lines)
    corners = [match.start() for match in re.finditer(r"\+", rule.text)]
    rows: list[list[Text]] = []
    row: list[list[Text]] = []
    headed = False
    for line, after in lines:
        if _GRID_RULE.fullmatch(line.text) and row:
            headed |= "=" in line.text and not rows
            rows.append([_joined(list(cell), line) for cell in zip(*row, strict=True)])
            row, end = [], after
        elif all(line.text[at : at + 1] == "|" for at in corners):
            row.append([line[a + 1 : b] for a, b in pairwise(corners)])
        elif "|" in line.text and len(cells := _between_pipes(line.strip())) == len(corners) - 1:
            row.append(cells)
        else:
            break
    return ([[rule[:0]]] * (not headed) + rows, end) if rows else None


def listed(body: Text) -> list[list[Text]] | None:
    """The rows of MyST's `list-table`: a list of lists."""
    rows: list[list[list[Text]]] = []
    for line, _ in _lines(body, 0):
        item = _ITEM.match(line.text)
        if item and item["row"]:
            rows.append([])
        if item and rows:
            rows[-1].append([line[item.end() :]])
        elif rows:
            rows[-1][-1].append(line)
        elif line.text.strip():
            return None
    return [[_joined(cell, body) for cell in row] for row in rows] or None
