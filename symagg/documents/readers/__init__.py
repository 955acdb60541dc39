"""Read Markdown, LaTeX and notebooks, as files or folders, into documents."""

import os
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from symagg.documents.places import Source, Text
from symagg.documents.readers.context import (
    MAX_DOCUMENT_BYTES,
    MAX_NOTEBOOK_BYTES,
    ReaderState,
    read_file,
)
from symagg.documents.readers.latex import read_latex, read_preamble
from symagg.documents.readers.markdown import read_markdown
from symagg.documents.readers.notebook import read_notebook
from symagg.documents.readers.stream import Stream
from symagg.documents.settings import Settings, load_settings
from symagg.documents.source import Document
from symagg.errors import SymaggError

READERS = {
    ".md": read_markdown,
    ".markdown": read_markdown,
    ".qmd": read_markdown,
    ".rmd": read_markdown,
    ".tex": read_latex,
    ".ipynb": read_notebook,
}
_GENERATED = ("node_modules", "site-packages", "venv", "_build", "_site", "_book", "_freeze")


def read_text(text: str, name: str = "chapter.md", settings: Settings | None = None) -> Document:
    """The document that a file of this name and content would be."""
    return read_document(Path(name), settings or Settings(), {Path(name).resolve(): text})


def read_document(
    path: Path, settings: Settings, buffers: Mapping[Path, str], named: Path | None = None
) -> Document:
    """One document. `buffers` holds texts to take in place of files, by their resolved paths."""
    context, stream = _BufferedState(path, settings, named, buffers), Stream()
    notebook = path.suffix.lower() == ".ipynb"
    whole = context.text_of(path, MAX_NOTEBOOK_BYTES if notebook else MAX_DOCUMENT_BYTES)
    if not is_document(path):
        raise SymaggError(f"{path}: not a kind of document that is read ({', '.join(READERS)})")
    for file in settings.macros:
        read_preamble(context.text_of(file), stream, context)
    READERS[path.suffix.lower()](whole, stream, context)
    return Document(str(path), stream.items(), frozenset(context.inputs), context.texts, named)


def read_documents(
    paths: Iterable[str | os.PathLike[str]],
    settings: Settings | None = None,
    buffers: Mapping[Path, str] | None = None,
) -> list[Document]:
    """The documents in these files and folders. A file that another inputs is read there alone."""
    settings = settings or Settings()
    files = {
        file.resolve(): (file, path) for path in map(Path, paths) for file in _files(path, settings)
    }
    documents = []
    inputs: set[Path] = set()
    for resolved, (file, named) in files.items():
        if resolved not in inputs:
            document = read_document(file, settings, buffers or {}, named)
            documents.append((resolved, document))
            inputs |= document.inputs
    return [document for resolved, document in documents if resolved not in inputs]


def as_read(text: str) -> str:
    """A text as its file would be read: with no byte order mark, and one kind of line end."""
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def is_document(path: Path) -> bool:
    return path.suffix.lower() in READERS


def may_input(path: Path) -> bool:
    """False if a file surely inputs no other, which is far quicker to learn than to read it."""
    text = read_file(path, MAX_NOTEBOOK_BYTES)
    return path.suffix.lower() == ".tex" or "include" in text or "child" in text


def documents_in(folder: Path, settings: Settings) -> list[Path]:
    """The documents in a folder and below it, without those that are hidden, built or excluded.

    An `exclude` holds below its own pyproject.toml, wherever the search starts.
    """
    found = []
    inherited = {str(folder): [settings]}
    for parent, folders, names in os.walk(folder):
        governing = inherited.pop(parent)
        if "pyproject.toml" in names:
            governing = [*governing, load_settings(Path(parent))]
        folders[:] = sorted(name for name in folders if name[0] != "." and name not in _GENERATED)
        inherited |= {os.path.join(parent, name): governing for name in folders}  # noqa: PTH118
        for path in (Path(parent, name) for name in sorted(names) if name[0] != "."):
            if (
                is_document(path)
                and path.is_file()
                and not any(s.excludes(path) for s in governing)
            ):
                found.append(path)
    return found


def _files(path: Path, settings: Settings) -> list[Path]:
    if not path.is_dir():
        return [path]
    files = documents_in(path, settings)
    if not files:
        kinds = f"({', '.join(READERS)}){' that is not excluded' * bool(settings.exclude)}"
        raise SymaggError(f"{path}: the folder holds no document {kinds}")
    return files


class _BufferedState(ReaderState):
    """Prefers a buffer to its file, and keeps the `texts` that it has read."""

    def __init__(
        self, path: Path, settings: Settings, named: Path | None, buffers: Mapping[Path, str]
    ) -> None:
        super().__init__(path, settings, named)
        self._buffers = buffers
        self.texts: dict[Path, str] = {}

    def text_of(self, path: Path, limit: int = MAX_DOCUMENT_BYTES) -> Text:
        resolved = path.resolve()
        text = self._buffers[resolved] if resolved in self._buffers else read_file(path, limit)
        self.texts[resolved] = text
        return Source(str(path), text).whole()

    def include(
        self, name: Text, suffix: str, stream: Stream, read: Callable[[Text], None]
    ) -> None:
        super().include(name, suffix, stream, lambda t: read(self.text_of(Path(t.source.file))))
