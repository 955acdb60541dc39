"""Choose the documents that a check of some folders would, for pytest and for pre-commit."""

import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from symagg.documents.readers import documents_in, may_input, read_documents
from symagg.documents.settings import Settings, load_settings
from symagg.errors import SymaggError


def documents_among(paths: Iterable[Path], settings: Settings) -> dict[Path, set[Path]]:
    """The documents in these files and folders, each with the resolved paths that it is read from.

    A file that another inputs is no document of its own. One that cannot be read is, so that its
    check reports it.
    """
    found: dict[Path, set[Path]] = {}
    inputs: set[Path] = set()
    for path in paths:
        for file in documents_in(path, settings) if path.is_dir() else [path]:
            if file.resolve() in inputs:
                continue
            found[file] = {file.resolve(), *(macros.resolve() for macros in settings.macros)}
            with suppress(SymaggError):
                for document in read_documents([file], settings) if may_input(file) else ():
                    found[file] |= document.inputs
                    inputs |= document.inputs
    return {file: sources for file, sources in found.items() if file.resolve() not in inputs}


def affected_by(changed: Sequence[Path], macros: Sequence[Path] = ()) -> list[Path]:
    """The documents of the project in the working folder that are, or input, one of these files.

    A file that lies outside the project is a document by itself.
    """
    settings = load_settings(Path())
    settings = replace(settings, macros=(*settings.macros, *macros))
    resolved = {path.resolve() for path in changed}
    project = documents_among(settings.paths or [Path(os.path.relpath(settings.root))], settings)
    inside = [file for file, sources in project.items() if sources & resolved]
    root = settings.root.resolve()
    return inside + [path for path in changed if not path.resolve().is_relative_to(root)]
