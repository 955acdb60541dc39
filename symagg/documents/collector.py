"""The pytest plugin behind `--symagg-docs`: each document is a test, which its check decides."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path

import pytest

from symagg.documents import check
from symagg.documents.readers import is_document
from symagg.documents.selection import documents_among
from symagg.documents.settings import load_settings
from symagg.errors import SymaggError


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    """Accept a document that is named, of which pytest would say that it holds no test."""
    if is_document(file_path) and parent.session.isinitpath(file_path):
        return DocumentFile.from_parent(parent, path=file_path)
    return None


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(
    session: pytest.Session, config: pytest.Config, items: list[pytest.Item]
) -> None:
    """Add the documents that `symagg check` chooses. pytest's own search passes over others."""
    try:
        chosen = _chosen(config)
    except SymaggError as error:
        raise pytest.UsageError(str(error)) from None
    items[:] = [item for item in items if not isinstance(item, DocumentItem)]
    for path in chosen:
        if session.isinitpath(path) or not _is_ignored(path, session):
            items.extend(session.genitems(DocumentFile.from_parent(session, path=path)))


def _chosen(config: pytest.Config) -> list[Path]:
    here = config.invocation_params.dir
    paths = [here / argument.partition("::")[0] for argument in config.args]
    settings = load_settings(paths[0] if paths else here)
    if settings.paths and not config.getoption("file_or_dir"):
        paths = list(settings.paths)
    paths = [Path(os.path.abspath(path)) for path in paths]  # noqa: PTH100 (pytest keeps links)
    return list(documents_among((p for p in paths if p.is_dir() or is_document(p)), settings))


def _is_ignored(path: Path, session: pytest.Session) -> bool:
    """Whether `--ignore` or the like leaves the file out."""
    config = session.config
    ignored = (config.invocation_params.dir / each for each in config.getoption("ignore") or ())
    return any(path.resolve().is_relative_to(each.resolve()) for each in ignored) or bool(
        session.gethookproxy(path).pytest_ignore_collect(collection_path=path, config=config)
    )


class DocumentFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        yield DocumentItem.from_parent(self, name="symagg")


class DocumentItem(pytest.Item):
    funcargs: Mapping[str, object] = {}  # The hook of pytest-lsp fails on an item that has none.

    def runtest(self) -> None:
        strict = self.config.getoption("symagg_strict") or None
        try:
            result = check(os.path.relpath(self.path), strict=strict)
        except SymaggError as error:
            raise pytest.fail.Exception(str(error), pytrace=False) from None
        if not result.ok:
            pytest.fail(str(result), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"symagg check {self.path.name}"
