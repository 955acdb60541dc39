"""Follow the files of a check, and check again what changes in them."""

from collections.abc import Callable, Iterator
from pathlib import Path

from watchfiles import Change, watch

from symagg.documents.readers import is_document, read_documents
from symagg.documents.rechecking import Rechecker
from symagg.documents.results import CheckResult, Step
from symagg.documents.settings import Settings
from symagg.documents.source import Document

_START_MILLISECONDS = 200


class Watcher:
    """`choose` gives the paths and the settings, which may themselves change."""

    def __init__(self, choose: Callable[[], tuple[list[Path], Settings]]) -> None:
        self._choose, self._rechecker = choose, Rechecker()
        self._paths, self._settings = choose()
        self._files: set[Path] = set()
        self._checked: dict[str, tuple[Document, list[Step]]] = {}
        self._shown: CheckResult | None = None
        for path in self._paths:
            path.stat()  # What is absent from the start is a mistake, and not a change.

    def changes(self) -> Iterator[None]:
        """Yields once the files are watched, so that no change is missed, and after each one."""
        while True:
            folders, started = self._folders(), False
            for changes in watch(
                *folders,
                watch_filter=self._matters,
                recursive=any(path.is_dir() for path in self._paths),
                rust_timeout=_START_MILLISECONDS,
                yield_on_timeout=True,
                ignore_permission_denied=True,
            ):
                if changes or not started:
                    yield
                    started = True
                    if self._folders() != folders:
                        break

    def check(self, advance: Callable[[int, int], None]) -> CheckResult | None:
        """The result for the files as they are now, or None if it is the one given last."""
        shown, self._shown = self._shown, None
        self._paths, settings = self._choose()
        if settings != self._settings:
            self._settings, self._checked = settings, {}
        documents = read_documents(self._paths, settings)
        self._files = {path for each in documents for path in each.texts}
        steps: list[Step] = []
        for done, document in enumerate(documents):
            advance(done, len(documents))
            old = self._checked.get(document.file)
            if old is None or old[0].texts != document.texts:
                old = self._checked[document.file] = document, self._rechecker.check(document)
            documents[done] = old[0]
            steps += old[1]
        self._shown = CheckResult(tuple(steps), tuple(documents), settings.strict)
        return None if self._shown == shown else self._shown

    def _folders(self) -> set[Path]:
        """Files are watched through their folders, since an editor may save by renaming."""
        paths = (*self._paths, *self._settings.macros, *self._files)
        folders = {(path if path.is_dir() else path.parent).resolve() for path in paths}
        if self._settings.root != Path():
            folders.add(self._settings.root)
        return set(filter(Path.is_dir, folders))

    def _matters(self, change: Change, name: str) -> bool:
        path = Path(name)
        return is_document(path) or path.suffix in ("", ".sty", ".toml") or path in self._files
