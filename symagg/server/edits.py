"""A change to one stretch of a text."""

from dataclasses import dataclass

from symagg.documents.places import Span


@dataclass(frozen=True)
class Edit:
    title: str
    span: Span
    text: str

    def applied(self) -> str:
        old = self.span.source.text
        return old[: self.span.start] + self.text + old[self.span.end :]

    def moved(self, other: Span) -> int:
        """Where another stretch starts afterwards."""
        if other.source.file != self.span.source.file or other.start < self.span.end:
            return other.start
        return other.start + len(self.text) - len(self.span.text)
