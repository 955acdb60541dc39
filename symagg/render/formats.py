"""The output formats. A format is a row here and a module with a function `write`."""

from __future__ import annotations

from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING

from symagg.errors import SymaggError

if TYPE_CHECKING:
    from symagg.render.report import Report


@dataclass(frozen=True)
class Format:
    """The module that writes a format, and the file suffixes that stand for it."""

    module: str
    suffixes: tuple[str, ...]


FORMATS = {
    "text": Format("terminal", (".txt",)),
    "markdown": Format("markdown", (".md", ".markdown", ".qmd")),
    "latex": Format("latex", (".tex",)),
    "json": Format("json_writer", (".json",)),
    "csv": Format("csv_writer", (".csv",)),
    "ipynb": Format("notebook", (".ipynb",)),
}


def write(report: Report, format: str) -> str:
    """The report in the named format."""
    if format not in FORMATS:
        raise SymaggError(f'there is no format "{format}"; choose from {", ".join(FORMATS)}')
    return import_module(f"symagg.render.{FORMATS[format].module}").write(report)
