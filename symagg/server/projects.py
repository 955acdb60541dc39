"""Check a buffer as `symagg check` would in its project: within the document that inputs it."""

import logging
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from symagg.documents.readers import is_document, read_document
from symagg.documents.rechecking import Rechecker, StaleError
from symagg.documents.results import Step
from symagg.documents.selection import documents_among
from symagg.documents.settings import Settings, load_settings, project_root
from symagg.documents.source import Document
from symagg.errors import SymaggError
from symagg.server.buffers import Buffer


@dataclass(frozen=True)
class Refusal:
    """Why a text got no verdicts, with the `document` if it could at least be read."""

    message: str
    document: Document | None = None


@dataclass(frozen=True)
class Review:
    document: Document
    steps: list[Step]
    settings: Settings


class Projects:
    """What is known of the open documents. One thread at a time may use it."""

    def __init__(self) -> None:
        self.rechecker = Rechecker()
        self._sources: dict[tuple[Path, ...], dict[Path, set[Path]]] = {}
        self._texts: Mapping[Path, str] = {}
        self._reviews: dict[Path, Review] = {}  # By each file of a document, with those texts.

    def forget_files(self) -> None:
        """Files have changed on disk, and with them perhaps the settings and what inputs what."""
        self._sources.clear()
        self._reviews.clear()

    def review(
        self, buffer: Buffer, texts: Mapping[Path, str], is_stale: Callable[[], bool]
    ) -> Review | Refusal | None:
        """The check of the document that a buffer is part of. None if it is excluded."""
        if is_stale():
            raise StaleError
        changed = {path for path, _ in texts.items() ^ self._texts.items()}
        self._texts = texts
        self._reviews = {
            path: review
            for path, review in self._reviews.items()
            if changed.isdisjoint(review.document.texts)
        }
        if buffer.path in self._reviews:
            return self._reviews[buffer.path]
        document = None
        try:
            settings = load_settings(buffer.path)
            if (document := self._document(buffer, settings, texts)) is None:
                return None
            review = Review(document, self.rechecker.check(document, is_stale), settings)
            self._reviews |= dict.fromkeys((Path(document.file), *document.inputs), review)
            return review
        except StaleError:
            raise
        except (SymaggError, OSError) as error:
            return Refusal(str(error), document)
        except Exception as error:  # A bug on one text must not end the session.
            logging.exception("symagg failed on %s", buffer.path)
            bug = type(error).__name__
            return Refusal(f"symagg failed on this document, with {bug}; please report it")

    def _document(
        self, buffer: Buffer, settings: Settings, texts: Mapping[Path, str]
    ) -> Document | None:
        for file, sources in self._project(buffer.path, settings) if buffer.has_file else ():
            if buffer.path in sources and file.resolve() != buffer.path:
                document = read_document(file.resolve(), settings, texts)
                if buffer.path in document.inputs:
                    return document
        if not is_document(buffer.path) or settings.excludes(buffer.path):
            return None
        return read_document(buffer.path, settings, texts)

    def _project(self, path: Path, settings: Settings) -> list[tuple[Path, set[Path]]]:
        """The documents that could input a file, each with the files that it is read from.

        A folder that nothing marks as a project may be a home, and is not searched in depth.
        """
        root = project_root(path.parent, settings)
        searched = settings.paths or ((root,) if root != path.parent else (root, root.parent))
        if searched not in self._sources:
            if settings.paths or root != path.parent:
                files = list(searched)
            else:
                beside = (each for folder in searched for each in sorted(folder.glob("[!.]*")))
                files = [f for f in beside if is_document(f) and not settings.excludes(f)]
            self._sources[searched] = documents_among(files, settings)
        return list(self._sources[searched].items())
