"""Check the derivations in Markdown, LaTeX and notebooks, as they are written."""

from pathlib import Path
from typing import Annotated

import typer

from symagg.cli.bugs import BUG
from symagg.cli.output import FINDING, Formats, Output
from symagg.errors import SymaggError

FORMATS = Formats("text", "json", github="", html=".html")


def command(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[PATH]...",
            readable=False,
            help="Files or folders. By default, the paths of [tool.symagg] in pyproject.toml.",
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
    format: Annotated[str | None, FORMATS.option] = None,
    output: Output = None,
) -> None:
    """Check the derivations in Markdown, LaTeX and notebooks, as they are written."""
    from dataclasses import replace

    from symagg.documents import CheckResult, check
    from symagg.documents.outputs.report import check_report
    from symagg.documents.selection import affected_by
    from symagg.documents.settings import load_settings

    settings = load_settings(paths[0] if paths else Path())
    settings = replace(settings, macros=(*settings.macros, *(macros or ())))
    if not (paths or settings.paths):
        raise SymaggError("name a file or a folder, or set paths in [tool.symagg]")
    if changed and paths and all(path.is_file() for path in paths):
        paths = affected_by(paths, macros or ())
    else:
        paths = paths or list(settings.paths)
    FORMATS.destination(format, output, [*paths, *settings.macros])
    result = (
        check(*paths, strict=strict, settings=settings) if paths else CheckResult((), (), False)
    )
    read = [path for each in result.documents for path in (Path(each.file), *each.inputs)]
    destination = FORMATS.destination(format, output, read)
    if destination.format == "html":
        from symagg.documents.outputs.page import page

        destination.write(page(result))
    elif destination.format == "github":
        from symagg.documents.outputs.github import annotations

        destination.write(annotations(result))
    else:
        destination.send(check_report(result, every_step))
    if not result.ok:
        raise typer.Exit(BUG if any(step.code == "crash" for step in result.steps) else FINDING)
