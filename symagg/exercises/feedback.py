"""A grade, and what it tells the student."""

from dataclasses import asdict, dataclass
from typing import Literal

from symagg.display import Displayed
from symagg.render.report import (
    Block,
    InlineCode,
    Items,
    Paragraph,
    Report,
    Text,
    status_word,
)

Status = Literal["correct", "incorrect", "invalid", "undecided"]


@dataclass(frozen=True)
class Grade(Displayed):
    """The verdict on an answer, with how it was read and the mistakes that would give it."""

    status: Status
    read_as: str
    reason: str
    mistakes: tuple[str, ...] = ()

    def to_report(self) -> Report:
        facts: list[Text] = [("Read as: ", InlineCode(self.read_as))] if self.read_as else []
        facts += [f"Likely mistake: {' or '.join(self.mistakes)}"] if self.mistakes else []
        blocks: list[Block] = [Paragraph(status_word(self.status), f": {self.reason}")]
        blocks += [Items(facts)] if facts else []
        return Report("", blocks, {"schema": "symagg.grade/1", **asdict(self)})
