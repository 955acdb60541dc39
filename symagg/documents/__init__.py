"""Check the derivations of a document as it is written."""

import os
from dataclasses import replace
from pathlib import Path

from symagg.documents.results import CheckResult, Step
from symagg.documents.settings import Settings, load_settings
from symagg.documents.stages import check_document
from symagg.errors import SymaggError

__all__ = ["CheckResult", "Step", "check", "check_document"]


def check(
    *paths: str | os.PathLike[str],
    strict: bool | None = None,
    settings: Settings | None = None,
    jobs: int = 1,
) -> CheckResult:
    """Check every step of these files, and of the documents in these folders.

    The settings default to those of the nearest `pyproject.toml`, and `strict` to theirs.
    Up to `jobs` processes share the documents, with the same result as from one.
    """
    from symagg.documents.readers import read_documents
    from symagg.documents.workers import check_documents

    if not paths:
        raise SymaggError("name a file or a folder to check")
    settings = settings or load_settings(Path(paths[0]))
    settings = settings if strict is None else replace(settings, strict=strict)
    return check_documents(read_documents(paths, settings), settings, jobs)
