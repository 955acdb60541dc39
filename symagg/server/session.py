"""The conversation with an editor. One thread checks, and the event loop stays free to listen."""

import asyncio
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from symagg.documents.readers import READERS
from symagg.documents.rechecking import StaleError
from symagg.server import messages
from symagg.server.buffers import Buffer, Ruler
from symagg.server.fixes import fixes
from symagg.server.projects import Projects, Refusal, Review

Reviewed = Review | Refusal | None
_WATCHED = ("**/pyproject.toml", "**/*.sty", "**/*.Rmd", *(f"**/*{kind}" for kind in READERS))


class Session(LanguageServer):
    def __init__(self, version: str) -> None:
        # Whole texts are sent, since pygls would apply a change after a form feed to another line.
        super().__init__("symagg", version, text_document_sync_kind=types.TextDocumentSyncKind.Full)
        self.projects, self.checker = Projects(), ThreadPoolExecutor(1)
        self.buffers: dict[str, Buffer] = {}  # Replaced at each change, which makes work stale.
        self.published: dict[str, list[types.Diagnostic]] = {}

    async def refresh(self, changed: str | None = None) -> None:
        """Publish the diagnostics of the changed buffer, and then those that it has changed."""
        documents = self.workspace.text_documents.values()
        self.buffers = buffers = {each.uri: Buffer.of(each) for each in documents}
        current: dict[str, list[types.Diagnostic]] = {}
        with suppress(StaleError):
            for buffer in sorted(buffers.values(), key=lambda each: each.uri != changed):
                found = await self.reviewing(buffer.uri, lambda review, _: review)
                for uri, own in self._diagnostics(buffer, found).items():
                    if uri not in current:
                        current[uri] = own
                        self._publish(uri, own, always=uri == changed)
            for uri in self.published.keys() - current.keys():
                self._publish(uri, [])
                del self.published[uri]

    async def reviewing[T](self, uri: str, work: Callable[[Reviewed, Callable[[], bool]], T]) -> T:
        """Work on a buffer's review, in the checking thread, until a text changes."""
        buffers, wanted = self.buffers, True
        texts = {each.path: each.text for each in buffers.values()}

        def is_stale() -> bool:
            return self.buffers is not buffers or not wanted

        def run() -> T:
            found = self.projects.review(buffers[uri], texts, is_stale)
            return work(found, is_stale)

        try:
            result = await asyncio.wrap_future(self.checker.submit(run))
        finally:
            wanted = False  # The editor may have cancelled its request.
        if self.buffers is not buffers:
            raise StaleError
        return result

    def ruler(self, path: Path) -> Ruler:
        opened = (each for each in self.buffers.values() if each.path == path)
        return Ruler(self.workspace.position_codec, next(opened, Buffer(path.as_uri(), path, "")))

    def _diagnostics(self, buffer: Buffer, found: Reviewed) -> dict[str, list[types.Diagnostic]]:
        """Those of a buffer, and of the files of its document that are not open."""
        by_uri: dict[str, list[types.Diagnostic]] = {buffer.uri: []}
        if isinstance(found, Refusal):
            by_uri[buffer.uri].append(messages.refusal_diagnostic(found, self.ruler(buffer.path)))
        elif found:
            for path, diagnostic in messages.diagnostics(found, self.ruler):
                uri = buffer.uri if path == buffer.path else self.ruler(path).buffer.uri
                if uri == buffer.uri or uri not in self.buffers:
                    by_uri.setdefault(uri, []).append(diagnostic)
        return by_uri

    def _publish(self, uri: str, found: list[types.Diagnostic], always: bool = False) -> None:
        if always or found != self.published.get(uri):
            self.published[uri] = found
            version = self.buffers[uri].version if uri in self.buffers else None
            self.text_document_publish_diagnostics(
                types.PublishDiagnosticsParams(uri, found, version)
            )


def serve(incoming: BinaryIO, outgoing: BinaryIO, version: str) -> None:
    """Answer an editor until it leaves."""
    session = Session(version)
    session.feature(types.INITIALIZED)(_watch_files)
    session.feature(types.TEXT_DOCUMENT_DID_CHANGE)(_changed)
    session.feature(types.TEXT_DOCUMENT_DID_OPEN)(_opened)
    session.feature(types.TEXT_DOCUMENT_DID_CLOSE)(_closed)
    session.feature(types.TEXT_DOCUMENT_DID_SAVE)(_saved)
    session.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)(_files_changed)
    session.feature(types.TEXT_DOCUMENT_HOVER)(_hover)
    options = types.CodeActionOptions([types.CodeActionKind.QuickFix])
    session.feature(types.TEXT_DOCUMENT_CODE_ACTION, options)(_quick_fixes)
    try:
        session.start_io(incoming, outgoing)
    finally:
        session.buffers = {}
        session.checker.shutdown(cancel_futures=True)


def _watch_files(ls: Session, _: types.InitializedParams) -> None:
    workspace = ls.client_capabilities.workspace
    watching = workspace and workspace.did_change_watched_files
    if watching and watching.dynamic_registration:
        watchers = list(map(types.FileSystemWatcher, _WATCHED))
        options = types.DidChangeWatchedFilesRegistrationOptions(watchers)
        asked = types.Registration("files", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
        ls.client_register_capability(types.RegistrationParams([asked]))


async def _changed(ls: Session, params: types.DidChangeTextDocumentParams) -> None:
    await ls.refresh(params.text_document.uri)


async def _opened(ls: Session, params: types.DidOpenTextDocumentParams) -> None:
    await ls.refresh(params.text_document.uri)


async def _closed(ls: Session, _: types.DidCloseTextDocumentParams) -> None:
    await ls.refresh()


async def _saved(ls: Session, params: types.DidSaveTextDocumentParams) -> None:
    await _files_changed(ls, params)


async def _files_changed(ls: Session, _: Any) -> None:
    ls.checker.submit(ls.projects.forget_files)
    await ls.refresh()


async def _hover(ls: Session, params: types.HoverParams) -> types.Hover | None:
    able = ls.client_capabilities.text_document
    formats = able.hover.content_format if able and able.hover else None

    def at(review: Review, ruler: Ruler, _: object) -> Iterator[types.Hover]:
        point = types.Range(params.position, params.position)
        for step in messages.steps_within(review, ruler, point)[:1]:
            yield messages.hover(step, ruler, types.MarkupKind.Markdown in (formats or ()))

    return next(iter(await _answer(ls, params.text_document.uri, at)), None)


async def _quick_fixes(ls: Session, params: types.CodeActionParams) -> list[types.CodeAction]:
    def at(
        review: Review, ruler: Ruler, is_stale: Callable[[], bool]
    ) -> Iterator[types.CodeAction]:
        for step in messages.steps_within(review, ruler, params.range):
            for fix in fixes(step, review, ls.projects.rechecker, is_stale):
                text = fix.text.replace("\n", "\r\n" if "\r\n" in ruler.buffer.typed else "\n")
                edit = types.TextEdit(ruler.range(fix.span), text)
                yield types.CodeAction(
                    fix.title,
                    kind=types.CodeActionKind.QuickFix,
                    diagnostics=[messages.diagnostic(step, ruler)],
                    edit=types.WorkspaceEdit(changes={params.text_document.uri: [edit]}),
                )

    return await _answer(ls, params.text_document.uri, at)


async def _answer[T](
    session: Session, uri: str, items: Callable[[Review, Ruler, Callable[[], bool]], Iterator[T]]
) -> list[T]:
    """The items for a buffer as it is now. The protocol has an error for a text that changes."""
    if (buffer := session.buffers.get(uri)) is None:
        return []
    ruler = Ruler(session.workspace.position_codec, buffer)

    def work(found: Reviewed, is_stale: Callable[[], bool]) -> list[T]:
        return list(items(found, ruler, is_stale)) if isinstance(found, Review) else []

    try:
        return await session.reviewing(uri, work)
    except StaleError:
        modified = types.LSPErrorCodes.ContentModified
        raise JsonRpcException("the text has changed", modified.value) from None
