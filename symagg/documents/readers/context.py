"""What the readers of one document share: its macros, and the files that it draws in."""

import os
from collections.abc import Callable
from functools import cached_property
from pathlib import Path

from symagg.documents.places import Source, Text
from symagg.documents.readers.macros import Macros
from symagg.documents.readers.stream import Stream
from symagg.documents.settings import Settings, project_root
from symagg.errors import LimitError, SymaggError
from symagg.files.text import NOT_TEXT, whole_text

MAX_DOCUMENT_BYTES = 20_000_000  # of a document with all that it inputs
MAX_NOTEBOOK_BYTES = 200_000_000  # of a notebook, whose outputs are not read
MAX_INPUTS = 5_000
MAX_DEPTH = 30  # of files within files, and of tables or headings within each other


def read_file(path: Path, limit: int = MAX_DOCUMENT_BYTES) -> str:
    text = whole_text(path, limit, f"{path}: the file is larger than {limit:,} bytes; split it")
    if "\0" in text:
        raise SymaggError(f"{path}: {NOT_TEXT}")
    return text


class ReaderState:
    """The state that passes from a document into the files that it inputs, and back."""

    def __init__(self, path: Path, settings: Settings, named: Path | None = None) -> None:
        """`named` is the folder in which the user asked for the document, if any."""
        self.macros = Macros()
        self.environments: dict[str, str] = {}  # the kind that each \newtheorem holds
        self.inputs: set[Path] = set()
        self.imported: list[Path] = []  # the folder of each \import that is being read
        self.folder = path.parent
        self._settings, self._named = settings, named
        self._open = [path.resolve()]
        self._count = self._size = 0

    @cached_property
    def _root(self) -> Path:
        root = project_root(self.folder, self._settings)
        named = (self._named or root).resolve()
        return named if root.is_relative_to(named) else root

    def locate(self, name: Text, suffix: str) -> Path | None:
        """The file of this name, seen from the document, the file that names it, or the root."""
        stem = name.text.strip().strip('"')
        folders = [*self.imported[::-1], self.folder, Path(name.source.file).parent]
        root = self._root if self.folder.is_absolute() else Path(os.path.relpath(self._root))
        if suffix == ".md" and stem.startswith("/"):
            folders, stem = [root, *folders], stem.lstrip("/")
        for folder in (*folders, root):
            for candidate in (stem + suffix, stem):
                path = Path(os.path.normpath(folder / candidate))
                if os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises on a long name)
                    return path
        return None

    def _is_allowed(self, path: Path) -> bool:
        """Whether a file lies in the project, or was named by the user."""
        given = (macros.resolve() for macros in self._settings.macros)
        return path.resolve().is_relative_to(self._root) or path.resolve() in given

    def include(
        self, name: Text, suffix: str, stream: Stream, read: Callable[[Text], None]
    ) -> None:
        """Have `read` read the named file, or note in the stream why it cannot."""
        path = self.locate(name, suffix)
        if path is None:
            refusal = "there is no such file"
        elif not self._is_allowed(path):
            refusal = "it lies outside the project; a pyproject.toml or .git marks the root"
        elif path.resolve() in self._open:
            refusal = "it inputs itself"
        else:
            self._read(path, name, read)
            return
        stream.fault(name.span(), f'"{name.text.strip()}" was not read: {refusal}')

    def _read(self, path: Path, name: Text, read: Callable[[Text], None]) -> None:
        text = read_file(path)
        self._count += 1
        self._size += len(text)
        for measure, limit, unit in (
            (self._count, MAX_INPUTS, "files"),
            (self._size, MAX_DOCUMENT_BYTES, "characters"),
            (len(self._open), MAX_DEPTH, "files within each other"),
        ):
            if measure > limit:
                raise LimitError(f"{name.span()}: the document inputs more than {limit:,} {unit}")
        self.inputs.add(path.resolve())
        self._open.append(path.resolve())
        read(Source(str(path), text).whole())
        self._open.pop()
