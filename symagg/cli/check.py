"""Check the derivations in Markdown, LaTeX and notebooks, as they are written."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from symagg.cli.bugs import BUG
from symagg.cli.output import FINDING, Formats, Output
from symagg.cli.progress import progress, write_error
from symagg.errors import SymaggError

if TYPE_CHECKING:
    from symagg.documents import CheckResult
    from symagg.documents.settings import Settings

STANDARD_INPUT = Path("-")
FORMATS = Formats("text", "json", github="", html=".html")


def command(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[PATH]...",
            readable=False,
            help="Files, folders, or - for standard input. By default, the paths of "
            "[tool.symagg] in pyproject.toml.",
        ),
    ] = None,
    strict: Annotated[
        bool | None,
        typer.Option("--strict/--no-strict", help="Fail on conditional and unchecked steps too."),
    ] = None,
    every_step: Annotated[
        bool, typer.Option("--all", help="List every step, with what it used.")
    ] = False,
    macros: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", readable=False, help="Read TeX macros from this file first."),
    ] = None,
    changed: Annotated[
        bool,
        typer.Option(
            "--changed",
            envvar="PRE_COMMIT",
            help="Check only those of the project's documents that are, or input, a given file.",
        ),
    ] = False,
    watch: Annotated[
        bool, typer.Option("--watch", help="Check again whenever a file changes, until Ctrl-C.")
    ] = False,
    stdin_filename: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="The file that standard input stands for, or only its kind, such as tex. "
            "By default, it is Markdown.",
        ),
    ] = None,
    jobs: Annotated[
        int | None,
        typer.Option(
            "--jobs", "-j", min=1, metavar="N", help="Use N processes. By default, all cores."
        ),
    ] = None,
    format: Annotated[str | None, FORMATS.option] = None,
    output: Output = None,
) -> None:
    """Check the derivations in Markdown, LaTeX and notebooks, as they are written."""
    from symagg.documents.readers import read_documents
    from symagg.documents.selection import affected_by
    from symagg.documents.workers import check_documents

    paths, buffers = paths or [], {}
    if STANDARD_INPUT in paths:
        if watch:
            raise SymaggError("--watch cannot watch standard input; name a file or a folder")
        name = _name_of_input(stdin_filename or "md")
        paths = [name if path == STANDARD_INPUT else path for path in paths]
        buffers = {name.resolve(): _standard_input()}
    elif stdin_filename:
        raise SymaggError("--stdin-filename names standard input; give - as a path")
    choose = partial(_chosen, paths, macros or [], strict)
    chosen, settings = choose()
    if changed and paths and not buffers and all(path.is_file() for path in paths):
        chosen = affected_by(paths, macros or ())
    FORMATS.destination(format, output, [*chosen, *settings.macros])
    send = partial(_send, format, output, every_step)
    if watch:
        _watch(choose, send)
        return
    with progress("Reading") as shown:
        documents = read_documents(chosen, settings, buffers)
        shown.stage(f"Checking {len(documents)} document{'s' * (len(documents) != 1)}")
        result = check_documents(
            documents, settings, jobs or os.process_cpu_count() or 1, shown.advance
        )
    send(result)
    if not result.ok:
        raise typer.Exit(BUG if any(step.code == "crash" for step in result.steps) else FINDING)


def _chosen(
    paths: list[Path], macros: list[Path], strict: bool | None
) -> tuple[list[Path], Settings]:
    from symagg.documents.settings import load_settings

    settings = load_settings(paths[0] if paths else Path())
    if not (paths or settings.paths):
        raise SymaggError("name a file or a folder, or set paths in [tool.symagg]")
    return paths or list(settings.paths), replace(
        settings,
        macros=(*settings.macros, *macros),
        strict=settings.strict if strict is None else strict,
    )


def _name_of_input(name: str) -> Path:
    from symagg.documents.readers import READERS

    kind = f".{name.removeprefix('.').lower()}"
    return Path(f"stdin{kind}" if kind in READERS else name)


def _standard_input() -> str:
    from symagg.documents.readers import as_read
    from symagg.documents.readers.context import MAX_NOTEBOOK_BYTES

    data = sys.stdin.buffer.read(MAX_NOTEBOOK_BYTES + 1) if sys.stdin else b""
    if len(data) > MAX_NOTEBOOK_BYTES:
        raise SymaggError(f"standard input is larger than {MAX_NOTEBOOK_BYTES:,} bytes; split it")
    with suppress(UnicodeDecodeError):
        if b"\0" not in data:
            return as_read(data.decode())
    raise SymaggError("standard input is not UTF-8 text")


def _send(format: str | None, output: Path | None, every_step: bool, result: CheckResult) -> None:
    from symagg.documents.outputs.report import check_report

    read = [path for each in result.documents for path in each.texts]
    destination = FORMATS.destination(format, output, read)
    if destination.format == "html":
        from symagg.documents.outputs.page import page

        destination.write(page(result))
    elif destination.format == "github":
        from symagg.documents.outputs.github import annotations

        destination.write(annotations(result))
    else:
        destination.send(check_report(result, every_step))


def _watch(
    choose: Callable[[], tuple[list[Path], Settings]], send: Callable[[CheckResult], None]
) -> None:
    from symagg.documents.watching import Watcher

    watcher = Watcher(choose)
    for _ in watcher.changes():
        try:
            with progress("Checking") as shown:
                result = watcher.check(shown.advance)
            if result is None:
                continue
            send(result)
        except SymaggError as error:
            write_error(str(error))
        print(f"[{time.strftime('%X')}] Watching for changes. Ctrl-C stops.\n", file=sys.stderr)
