"""Check the derivations of a document as it is written."""

import os
from pathlib import Path

from symagg.documents.results import CheckResult, Step
from symagg.documents.settings import Settings, load_settings
from symagg.documents.source import Document
from symagg.errors import SymaggError

__all__ = ["CheckResult", "Step", "check", "check_document"]


def check(
    *paths: str | os.PathLike[str], strict: bool | None = None, settings: Settings | None = None
) -> CheckResult:
    """Check every step of these files, and of the documents in these folders.

    The settings default to those of the nearest `pyproject.toml`, and `strict` to theirs.
    """
    from symagg.documents.readers import read_documents

    if not paths:
        raise SymaggError("name a file or a folder to check")
    settings = settings or load_settings(Path(paths[0]))
    documents = read_documents(paths, settings)
    steps = (step for document in documents for step in check_document(document))
    return CheckResult(
        tuple(steps), tuple(documents), settings.strict if strict is None else strict
    )


def check_document(document: Document) -> list[Step]:
    """The steps of a document that has been read."""
    from symagg.documents.diagnosis.steps import steps
    from symagg.documents.discourse.blocks import sections
    from symagg.documents.scope.walk import obligations

    return steps(obligations(sections(document)))
