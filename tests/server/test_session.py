"""The server as a process, spoken to by a real client."""

import asyncio
import json
import re
import sys
from contextlib import asynccontextmanager
from itertools import count

import pytest
import pytest_asyncio
from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pytest_lsp import ClientServerConfig, LanguageClient, client_capabilities

from benchmarks.checking import book

pytestmark = pytest.mark.asyncio(loop_scope="module")

RIGHT = "We have $(a+b)^2 = a^2 + 2ab + b^2$.\n"
WRONG = "We have $(a+b)^2 = a^2 - 2ab + b^2$.\n"
CONDITIONAL = "We have $\\sqrt{x^2} = x$.\n"
UNREAD = "We have $\\mystery{a} + 1 = a + 1$.\n"
PATIENCE = 60


class Editor:
    def __init__(self, client):
        self.client, self.versions, self.opened = client, count(1), set()
        self.heard = []

    def hear(self, params):
        self.heard.append(params)

    async def published(self, uri, version=None):
        """The next diagnostics of a file."""
        async with asyncio.timeout(PATIENCE):
            while True:
                for params in self.heard:
                    if params.uri == uri and version in (None, params.version):
                        self.heard.remove(params)
                        return list(params.diagnostics)
                await asyncio.sleep(0.005)

    def send(self, uri, text, language="markdown"):
        version = next(self.versions)
        self.heard.clear()
        if uri in self.opened:
            change = types.TextDocumentContentChangeWholeDocument(text)
            document = types.VersionedTextDocumentIdentifier(version=version, uri=uri)
            self.client.text_document_did_change(
                types.DidChangeTextDocumentParams(document, [change])
            )
        else:
            item = types.TextDocumentItem(uri, language, version, text)
            self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
            self.opened.add(uri)
        return version

    async def type(self, uri, text, language="markdown"):
        return await self.published(uri, self.send(uri, text, language))

    def close(self, uri):
        self.heard.clear()
        self.opened.remove(uri)
        document = types.TextDocumentIdentifier(uri)
        self.client.text_document_did_close(types.DidCloseTextDocumentParams(document))

    async def hover(self, uri, line, character):
        params = types.HoverParams(
            types.TextDocumentIdentifier(uri), types.Position(line, character)
        )
        found = await self.client.text_document_hover_async(params)
        return found and re.fullmatch("```text\n(.*)\n```", found.contents.value, re.S)[1]

    async def fixes(self, uri, diagnostic):
        context = types.CodeActionContext([diagnostic])
        params = types.CodeActionParams(
            types.TextDocumentIdentifier(uri), diagnostic.range, context
        )
        actions = await self.client.text_document_code_action_async(params)
        return [(span(e.range), e.new_text) for a in actions for e in a.edit.changes[uri]]


@asynccontextmanager
async def started(capabilities):
    def listening():
        client = LanguageClient()
        editors.append(Editor(client))
        client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(lambda p: editors[0].hear(p))
        client.feature(types.CLIENT_REGISTER_CAPABILITY)(lambda _: None)
        return client

    editors = []
    command = [sys.executable, "-m", "symagg", "server", "--stdio"]
    client = await ClientServerConfig(command, listening).start()
    await client.initialize_session(types.InitializeParams(capabilities))
    yield editors[0]
    await client.shutdown_session()
    await client.stop()


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def session():
    async with started(client_capabilities("visual-studio-code")) as editor:
        yield editor


@pytest_asyncio.fixture(loop_scope="module")
async def editor(session):
    yield session
    for uri in list(session.opened):
        session.close(uri)


@pytest.fixture
def uri(tmp_path):
    (tmp_path / ".git").mkdir()
    return lambda name="chapter.md": (tmp_path / name).as_uri()


def span(found):
    return found.start.line, found.start.character, found.end.line, found.end.character


def brief(diagnostics):
    return [(each.range.start.line, each.severity.name, each.code) for each in diagnostics]


async def test_a_slip_is_shown_fixed_and_cleared_without_saving(editor, uri):
    (found,) = await editor.type(uri(), WRONG)
    assert (found.severity.name, found.code, found.source) == ("Error", "counterexample", "symagg")
    assert span(found.range) == (0, 17, 0, 34)
    assert "likely slip: the sign of 2a*b is wrong" in found.message
    assert await editor.fixes(uri(), found) == [((0, 23, 0, 24), "+")]
    assert await editor.type(uri(), RIGHT) == []


async def test_closing_clears_the_diagnostics(editor, uri):
    await editor.type(uri(), WRONG)
    editor.close(uri())
    assert await editor.published(uri()) == []


async def test_a_condition_is_one_warning_and_its_fix_keeps_the_line_ends(editor, uri):
    text = f"# Title\n\n{CONDITIONAL}\nAlso $\\sqrt{{4x^2}} = 2x$.\n".replace("\n", "\r\n")
    (found,) = await editor.type(uri(), text)
    assert brief([found]) == [(2, "Warning", "condition")]
    assert [span(each.location.range) for each in found.related_information] == [(4, 18, 4, 22)]
    assert await editor.fixes(uri(), found) == [((2, 0, 2, 0), "<!-- symagg: assume x > 0 -->\r\n")]


async def test_a_hover_gives_the_verdict_and_what_it_used_at_its_present_line(editor, uri):
    text = "Let $c = a + b$.\nThen $c - b = a = 1 \\cdot a$.\n"
    await editor.type(uri(), text)
    editor.send(uri(), "\n\n" + text)
    assert await editor.hover(uri(), 3, 6) == (
        "proved [follows]: follows from what is in scope\nuses: c = a + b (line 3)"
    )
    assert await editor.hover(uri(), 3, 16) == "proved [identity]: always holds"
    assert await editor.hover(uri(), 3, 1) is None
    assert await editor.hover(uri("unopened.md"), 0, 0) is None


async def check_positions(editor, uri, codec, unit):
    words = "\ufeffÉ 𝔼 → \f \u2028 😀. "
    for above, line in (("", 0), ("One.\r\nTwo.\rThree.\n", 3)):
        shift = len(words.encode(codec)) // unit
        (found,) = await editor.type(uri, above + words + WRONG)
        assert span(found.range) == (line, shift + 17, line, shift + 34)
        assert await editor.fixes(uri, found) == [((line, shift + 23, line, shift + 24), "+")]
        assert await editor.hover(uri, line, shift + 8) is None
        assert (await editor.hover(uri, line, shift + 9)).startswith("wrong")


async def test_positions_count_utf16_by_default(editor, uri):
    await check_positions(editor, uri(), "utf-16-le", 2)


@pytest.mark.parametrize(
    ("name", "codec", "unit"), [("utf-8",) * 2 + (1,), ("utf-32", "utf-32-le", 4)]
)
async def test_positions_count_in_the_encoding_agreed(uri, name, codec, unit):
    capabilities = client_capabilities("neovim")
    capabilities.general = types.GeneralClientCapabilities(position_encodings=[name])
    async with started(capabilities) as editor:
        await check_positions(editor, uri(), codec, unit)


async def test_the_settings_of_the_project_hold_and_follow_their_file(editor, uri, tmp_path):
    (tmp_path / "macros.tex").write_text(r"\newcommand{\two}{2}")
    settings = tmp_path / "pyproject.toml"
    settings.write_text('[tool.symagg]\nmacros = ["macros.tex"]\nexclude = ["drafts"]\n')
    assert await editor.type(uri("drafts/a.md"), WRONG) == []
    found = await editor.type(uri(), UNREAD + "\nSo $\\two + 2 = 5$.")
    assert brief(found) == [(2, "Error", "wrong-value")]

    settings.write_text(settings.read_text() + "strict = true\n")
    event = types.FileEvent(settings.as_uri(), types.FileChangeType.Changed)
    editor.client.workspace_did_change_watched_files(types.DidChangeWatchedFilesParams([event]))
    assert brief(await editor.published(uri()))[0] == (0, "Information", "notation")

    editor.send(uri("macros.tex"), r"\newcommand{\two}{3}", "latex")
    assert brief(await editor.published(uri())) == [(0, "Information", "notation")]


@pytest.mark.parametrize("marked", [True, False])
async def test_a_chapter_is_checked_within_its_book(editor, tmp_path, marked):
    main, part = tmp_path / "book/main.tex", tmp_path / "book/parts/one.tex"
    part.parent.mkdir(parents=True)
    if marked:
        (tmp_path / ".git").mkdir()
    main.write_text("Let $c = 2$.\n\\input{parts/one}\n")
    part.write_text("\nThen $c + 1 = 4$.\n")
    wrong = [(1, "Error", "wrong-value")]
    assert await editor.type(main.as_uri(), main.read_text(), "latex") == []
    assert brief(await editor.published(part.as_uri())) == wrong
    assert await editor.type(part.as_uri(), "\nThen $c + 1 = 3$.\n", "latex") == []
    editor.send(main.as_uri(), main.read_text().replace("2", "5"))
    (found,) = await editor.published(part.as_uri())
    assert brief([found]) == wrong
    assert await editor.fixes(part.as_uri(), found) == [((1, 14, 1, 15), "6")]


async def test_a_buffer_with_no_file_is_read_by_its_language(editor):
    text = "% $1 + 1 = 3$\n" + WRONG
    assert brief(await editor.type("untitled:1", text, "latex")) == [(1, "Error", "counterexample")]


async def test_a_notebook_names_the_cell(editor, uri):
    cells = [{"cell_type": "markdown", "metadata": {}, "source": each} for each in (RIGHT, WRONG)]
    text = json.dumps({"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": cells})
    (found,) = await editor.type(uri("a.ipynb"), text)
    assert found.message.startswith("cell 2:1:18: wrong")
    assert await editor.fixes(uri("a.ipynb"), found) == []


@pytest.mark.parametrize(
    ("name", "text", "line", "words"),
    [
        ("a.md", "Words.\n\n<!-- symagg: asume x > 0 -->", 2, "unknown comment 'asume'"),
        ("a.ipynb", "{", 0, "not a Jupyter notebook"),
    ],
)
async def test_unreadable_text_is_a_diagnostic(editor, uri, name, text, line, words):
    (found,) = await editor.type(uri(name), text)
    assert brief([found]) == [(line, "Error", "unreadable")]
    assert words in found.message
    assert await editor.hover(uri(name), line, 0) is None


async def test_broken_settings_are_a_diagnostic(editor, uri, tmp_path):
    (tmp_path / "pyproject.toml").write_text("[tool.symagg")
    (found,) = await editor.type(uri(), RIGHT)
    assert "cannot read the settings" in found.message


async def test_half_typed_and_strange_text_is_survived(editor, uri):
    for text in ("$$ \\frac{", "\0\ud800 $x = \udc00$", ""):
        assert await editor.type(uri(), text) == []


async def test_a_newer_text_cancels_the_work_on_an_older(editor, uri):
    editor.send(uri(), book(400) + WRONG)
    params = types.HoverParams(types.TextDocumentIdentifier(uri()), types.Position(0, 0))
    asked = editor.client.text_document_hover(params)
    version = editor.send(uri(), CONDITIONAL)
    assert brief(await editor.published(uri(), version)) == [(0, "Warning", "condition")]
    assert [each for each in editor.heard if each.uri == uri()] == []
    with pytest.raises(JsonRpcException, match="the text has changed"):
        await asyncio.wrap_future(asked)
