"""The stages that take a document to its steps. They load on first use, being slow to import."""

from symagg.documents.results import Step
from symagg.documents.source import Document


def check_document(document: Document) -> list[Step]:
    """The steps of a document that has been read."""
    from symagg.documents.diagnosis.steps import steps
    from symagg.documents.discourse.blocks import sections
    from symagg.documents.scope.walk import obligations

    return steps(obligations(sections(document)))
