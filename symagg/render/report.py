"""The neutral report: what is to be said, in no particular format.

A `str` is always plain text, which each writer escapes. Only `Math.latex` is taken on trust.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

JSON_DIGITS = 17

Tone = Literal["plain", "good", "bad", "doubt"]


@dataclass(frozen=True)
class Math:
    """A formula, spelled for TeX and for a terminal."""

    latex: str
    text: str


@dataclass(frozen=True)
class Numeral:
    """A number in digits, such as `-0.25` or `1.5e-30`, already rounded."""

    text: str


@dataclass(frozen=True)
class InlineCode:
    """Source text within a line."""

    text: str


@dataclass(frozen=True)
class Strong:
    """Bold text. The tone gives it a colour on a terminal."""

    text: str
    tone: Tone = "plain"


Inline = str | int | Math | Numeral | InlineCode | Strong
Text = Inline | Sequence[Inline]
Span = str | Math | Numeral | InlineCode | Strong


@dataclass(frozen=True)
class ReportHeading:
    """The start of a section. Level 0 is that of a report's title."""

    text: Text
    level: int = 1


@dataclass(frozen=True, init=False)
class Paragraph:
    """Running text."""

    text: tuple[Inline, ...]

    def __init__(self, *text: Inline) -> None:
        object.__setattr__(self, "text", text)


@dataclass(frozen=True)
class Equation:
    """A displayed formula."""

    math: Math


@dataclass(frozen=True)
class ReportTable:
    """Rows under a header. The first column says what each row is about."""

    header: Sequence[Text]
    rows: Sequence[Sequence[Text]]
    caption: Text = ""

    def is_numeric(self, column: int) -> bool:
        """Whether the column holds mostly numbers, and so is aligned on the right."""
        numbers = sum(isinstance(row[column], Numeral | int) for row in self.rows)
        return 2 * numbers > len(self.rows)


@dataclass(frozen=True)
class Items:
    """A list."""

    items: Sequence[Text]
    style: Literal["bullets", "numbers", "letters"] = "bullets"

    def markers(self) -> list[str]:
        """What stands before each item, in plain text."""
        places = range(len(self.items))
        if self.style == "letters":
            return [f"({chr(ord('a') + place % 26) * (1 + place // 26)})" for place in places]
        return [f"{place + 1}." if self.style == "numbers" else "-" for place in places]


@dataclass(frozen=True)
class CodeListing:
    """Lines kept as they are. In a notebook, Python becomes a cell that runs."""

    source: str
    language: str = ""


@dataclass(frozen=True)
class PageBreak:
    """A new page, or a rule in formats without pages.

    A `running_head` starts a document within the document, on a fresh leaf, at page 1.
    """

    running_head: str = ""


Block = ReportHeading | Paragraph | Equation | ReportTable | Items | CodeListing | PageBreak


@dataclass(frozen=True)
class Report:
    """Blocks for people, and data for programs.

    `data` is the JSON, with its `schema`. Its exact numbers get decimals of `digits` digits, and
    a callable in it is called only if JSON is written.
    """

    title: str
    blocks: Sequence[Block]
    data: Mapping[str, object] = field(default_factory=dict)
    digits: int = JSON_DIGITS

    def titled(self) -> list[Block]:
        """The blocks, under any title as a heading."""
        return [ReportHeading(self.title, 0), *self.blocks] if self.title else [*self.blocks]


def spans(text: Text) -> list[Span]:
    """The pieces of a text in order, with integers as numerals."""
    pieces = [text] if isinstance(text, Inline) else text
    return [Numeral(str(piece)) if isinstance(piece, int) else piece for piece in pieces]


def joined(items: Iterable[Inline], between: str = ", ") -> list[Inline]:
    """The items with words between them."""
    return [piece for item in items for piece in (between, item)][1:]


_TONES: dict[str, Tone] = {"proved": "good", "correct": "good", "wrong": "bad", "incorrect": "bad"}


def status_word(status: str) -> Strong:
    """The status of a claim or an answer, in its tone."""
    return Strong(status, _TONES.get(status, "doubt"))
