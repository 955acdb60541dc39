"""Text that remembers where each of its characters was written."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain


@dataclass(frozen=True, eq=False)
class Source:
    """The text of one file, or of one notebook cell. Cells count from 1."""

    file: str
    text: str = field(repr=False)
    cell: int | None = None

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer("\n", self.text))]

    def line(self, number: int) -> Span:
        """A line, without its end."""
        start = self.line_starts[number - 1]
        last = number == len(self.line_starts)
        return Span(self, start, len(self.text) if last else self.line_starts[number] - 1)

    def whole(self) -> Text:
        return Text(self.text, self, range(len(self.text) + 1))


@dataclass(frozen=True)
class Span:
    """The characters `start` to `end` of a source. Lines and columns count from 1."""

    source: Source
    start: int
    end: int

    @property
    def line(self) -> int:
        return bisect_right(self.source.line_starts, self.start)

    @property
    def column(self) -> int:
        return self.start - self.source.line_starts[self.line - 1] + 1

    @property
    def text(self) -> str:
        """The characters as the author typed them."""
        return self.source.text[self.start : self.end]

    def to(self, other: Span) -> Span:
        """From the start of this span to the end of a later one in the same source."""
        if other.source is not self.source:
            return other
        return Span(self.source, min(self.start, other.start), max(self.end, other.end))

    def __str__(self) -> str:
        cell = "" if self.source.cell is None else f":cell {self.source.cell}"
        return f"{self.source.file}{cell}:{self.line}:{self.column}"


@dataclass(frozen=True)
class Text:
    """Characters drawn from a source, perhaps with macros expanded and marks removed.

    `offsets[i]` is where character `i` stands in the source; a last entry is where the text
    ends. The body of a macro stands at the macro's name.
    """

    text: str
    source: Source = field(repr=False)
    offsets: Sequence[int] = field(repr=False, compare=False)

    def __len__(self) -> int:
        return len(self.text)

    def __getitem__(self, part: slice) -> Text:
        start, end, _ = part.indices(len(self.text))
        end = max(start, end)
        return Text(self.text[start:end], self.source, self.offsets[start : end + 1])

    def span(self, start: int = 0, end: int | None = None) -> Span:
        """The stretch of the source that `text[start:end]` came from."""
        offsets = self[start:end].offsets
        if len(offsets) == 1:
            return Span(self.source, offsets[0], offsets[0])
        return Span(self.source, min(offsets[:-1]), max(offsets[:-1]) + 1)

    def strip(self) -> Text:
        start = len(self.text) - len(self.text.lstrip())
        return self[start : len(self.text.rstrip())]

    def standing_for(self, text: str) -> Text:
        """New characters that stand where this text begins."""
        return Text(text, self.source, [self.offsets[0]] * (len(text) + 1))

    def joined(self, pieces: Iterable[Text]) -> Text:
        """Pieces of this text's source, one after another."""
        parts = [piece for piece in pieces if piece.text]
        if len(parts) <= 1:
            return parts[0] if parts else self[:0]
        offsets = [*chain.from_iterable(part.offsets[:-1] for part in parts), parts[-1].offsets[-1]]
        return Text("".join(part.text for part in parts), self.source, offsets)

    def replaced(self, pattern: re.Pattern[str], text: str = " ") -> Text:
        """This text with `text` in place of each match."""
        pieces, position = [], 0
        for match in pattern.finditer(self.text):
            start, end = match.span()
            pieces += [self[position:start], self[start:end].standing_for(text)]
            position = end
        return self.joined([*pieces, self[position:]])
