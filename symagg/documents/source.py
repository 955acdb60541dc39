"""A document as the readers hand it on: one ordered stream of prose, structure and formulas."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path

from symagg.documents.places import Span, Text


@dataclass(frozen=True)
class Prose:
    """Words, without markup. They begin and end where the next item of the stream does."""

    text: str


@dataclass(frozen=True)
class Break:
    """The end of a paragraph or of a list item."""


@dataclass(frozen=True)
class Heading:
    """A heading (levels 1 to 6) or a short title line that stands alone (level 0).

    `items` is its content, which may hold formulas.
    """

    items: tuple[Item, ...]
    level: int

    @property
    def text(self) -> str:
        return words(self.items)


@dataclass(frozen=True)
class Begin:
    """The start of a theorem, proof, example or the like, by an environment or by a lead-in.

    `kind` is its name in lower case, one of `readers.kinds.KINDS`. A lead-in such as
    "**Proof.**" has no `End`, and its words are not repeated as prose.
    """

    kind: str
    title: str = ""
    label: str = ""


@dataclass(frozen=True)
class End:
    """The end of the environment that a `Begin` of this kind opened."""

    kind: str


@dataclass(frozen=True)
class Reference:
    r"""`\eqref{label}` or `\ref{label}` in prose, or its MyST or Quarto form."""

    label: str


@dataclass(frozen=True)
class Row:
    r"""One row of a formula, with macros expanded and `&`, `\\`, `\label` and `\tag` removed.

    A row that only carries on a long side (`&+ c`) is already joined to the row above. A row
    `continues` when it opens with a relation sign, whose left side ends the row above.
    `labels` holds the row's `\label` and `\tag`; `note` is a remark in a column beside it.
    """

    tex: Text
    continues: bool = False
    labels: tuple[str, ...] = ()
    note: Text | None = None


class Apart(Enum):
    """How a stretch of text is set apart from what surrounds it."""

    ITEM = auto()  # Of a list.
    QUOTATION = auto()
    ASIDE = auto()  # A footnote, a note in the margin, or what others are said to suppose.
    STRUCK = auto()


@dataclass(frozen=True, eq=False)
class Stretch:
    """One footnote, quotation or the like. What it supposes need not hold outside it."""

    kind: Apart


@dataclass(frozen=True)
class Formula:
    """Mathematics. `labels` name the whole formula; `fault` says why it cannot be read."""

    rows: tuple[Row, ...]
    span: Span
    display: bool = False
    labels: tuple[str, ...] = ()
    fault: str = ""
    within: tuple[Stretch, ...] = field(default=(), compare=False)
    crashed: bool = False  # The fault is a bug of ours.


@dataclass(frozen=True)
class Cell:
    """A cell of a table. One that holds just a number, such as `0.25` or `1/3`, is a formula."""

    items: tuple[Item, ...]
    span: Span


@dataclass(frozen=True)
class Table:
    """A table. Every row is as wide as the header."""

    header: tuple[Cell, ...]
    rows: tuple[tuple[Cell, ...], ...]


@dataclass(frozen=True)
class Comment:
    """`symagg: VERB ARGUMENT` in a comment. The verb is in lower case, and is not yet checked."""

    verb: str
    argument: Text
    span: Span


@dataclass(frozen=True)
class Code:
    """Code, which is shown and never read as prose or as mathematics."""

    text: str
    block: bool = False


Item = Prose | Break | Heading | Begin | End | Reference | Formula | Table | Comment | Code


@dataclass(frozen=True)
class Document:
    """A file, with the files that it inputs, as a stream. No scope passes between documents.

    `texts` holds each file that was read for it, by its resolved path. `named` is the file or
    folder in which it was asked for.
    """

    file: str
    items: tuple[Item, ...]
    inputs: frozenset[Path] = frozenset()
    texts: Mapping[Path, str] = field(default_factory=dict, repr=False, compare=False)
    named: Path | None = field(default=None, compare=False)


def words(items: Iterable[Item]) -> str:
    """The prose of a stream, on one line."""
    return " ".join(word for item in items if isinstance(item, Prose) for word in item.text.split())


def formulas(items: Iterable[Item]) -> Iterator[Formula]:
    """Every formula of a stream in order, with those in headings and tables."""
    for item in items:
        if isinstance(item, Formula):
            yield item
        elif isinstance(item, Heading):
            yield from formulas(item.items)
        elif isinstance(item, Table):
            for row in (item.header, *item.rows):
                for cell in row:
                    yield from formulas(cell.items)
