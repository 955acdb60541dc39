"""A text that is open in the editor, and its places as the protocol counts them."""

from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from lsprotocol import types
from pygls.uris import to_fs_path
from pygls.workspace import PositionCodec, TextDocument

from symagg.documents.places import Source, Span
from symagg.documents.readers import as_read

_LATEX = ("latex", "tex", "plaintex")


@dataclass(frozen=True)
class Buffer:
    """`typed` is the editor's text, with its own line ends. One with no file gets a `path` too."""

    uri: str
    path: Path
    typed: str
    version: int | None = None
    has_file: bool = True

    @classmethod
    def of(cls, document: TextDocument) -> Buffer:
        path = Path(to_fs_path(document.uri) or "")
        if has_file := bool(path.name):
            path = path.resolve()
        else:
            suffix = ".tex" if document.language_id in _LATEX else ".md"
            path = Path.cwd() / f"{quote(document.uri, safe='')[-100:]}{suffix}"
        return cls(document.uri, path, document.source, document.version, has_file)

    @property
    def text(self) -> str:
        return as_read(self.typed)


@dataclass(frozen=True)
class Ruler:
    """Converts between spans and the ranges of a buffer.

    The conversions of pygls also end a line at a form feed and the like, which editors do not.
    """

    codec: PositionCodec
    buffer: Buffer

    def range(self, span: Span) -> types.Range:
        """A notebook is open as JSON, in which its cells have no place."""
        if span.source.cell is not None:
            return types.Range(types.Position(0, 0), types.Position(0, 0))
        start, end = (self._position(span.source, at) for at in (span.start, span.end))
        return types.Range(start, end)

    def offset(self, source: Source, position: types.Position) -> int:
        if position.line >= len(source.line_starts):
            return len(source.text)
        line = source.line(position.line + 1)
        left = position.character - self._margin(position.line)
        for at, character in enumerate(line.text, line.start):
            if (left := left - self.codec.client_num_units(character)) < 0:
                return at
        return line.end

    def _position(self, source: Source, offset: int) -> types.Position:
        line = Span(source, offset, offset).line - 1
        before = source.text[source.line_starts[line] : offset]
        return types.Position(line, self._margin(line) + self.codec.client_num_units(before))

    def _margin(self, line: int) -> int:
        marked = line == 0 and self.buffer.typed.startswith("\ufeff")
        return self.codec.client_num_units("\ufeff" * marked)
