"""`symagg server` over its pipes: the time from an edit to its diagnostics."""

import asyncio
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from lsprotocol import types
from pygls.lsp.client import LanguageClient

from benchmarks.checking import TUTORIALS, book
from benchmarks.timing import Row, seconds

EDITS = 12
# Each edit is made to the text as it was first opened, at places spread evenly over it.
KINDS = {
    "a word": (r"(?<=[a-z] )(?=[a-z]+ [a-z]+ )", "quite "),
    "a new line": (r"(?<=\.\n)", "\n"),
    "a digit of a formula": (r"(?:(?<=[+=])|(?<=[+=] ))\d", "7"),
}


def edited(text: str, pattern: str, new: str) -> list[str]:
    places = list(re.finditer(pattern, text))
    spread = dict.fromkeys(places[k * len(places) // EDITS] for k in range(EDITS))
    return [text[: place.start()] + new + text[place.end() :] for place in spread]


async def answer_times(uri: str, text: str) -> dict[str, list[float]]:
    client, answers = LanguageClient("benchmark", "1"), asyncio.Queue[object]()
    client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(lambda said: answers.put_nowait(said))
    await client.start_io(sys.executable, "-m", "symagg", "server")
    await client.initialize_async(types.InitializeParams(types.ClientCapabilities()))
    item = types.TextDocumentItem(uri, "markdown", 0, text)
    client.text_document_did_open(types.DidOpenTextDocumentParams(item))
    await answers.get()
    times: dict[str, list[float]] = {kind: [] for kind in KINDS}
    for kind, edit in KINDS.items():
        for new in edited(text, *edit):
            item.version += 1
            document = types.VersionedTextDocumentIdentifier(version=item.version, uri=uri)
            change = types.TextDocumentContentChangeWholeDocument(new)
            start = time.perf_counter()
            client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))
            await answers.get()
            times[kind].append(time.perf_counter() - start)
    await client.shutdown_async(None)
    client.exit(None)
    await client.stop()
    return times


def rows() -> Iterator[Row]:
    unit = seconds(lambda: subprocess.run([sys.executable, "-c", "import sympy"], check=True))
    texts = {path.name: path.read_text("utf-8") for path in sorted(TUTORIALS.glob("*-*.md"))}
    with TemporaryDirectory() as folder:
        for name, text in {**texts, "a book of 1,000 steps": book(1000)}.items():
            uri = Path(folder, "chapter.md").as_uri()
            for kind, times in asyncio.run(answer_times(uri, text)).items():
                note = f"median of {len(times)}; slowest {max(times):.2g} s"
                yield Row(f"Type {kind} in {name}", median(times), "import sympy", unit, note)
