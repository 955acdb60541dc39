"""One sign, name or number of a formula, with its place."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

OPENING, CLOSING = ("OPEN", "BEGIN"), ("CLOSE", "END")


class Token(NamedTuple):
    """`text` is the plain name of what was written; `note` is what stood above a sign."""

    kind: str
    text: str
    start: int
    end: int
    note: str = ""


def outermost(tokens: Sequence[Token]) -> Iterator[tuple[Token, bool]]:
    """Each token, and whether it stands outside all brackets."""
    depth = 0
    for token in tokens:
        depth += (token.kind in OPENING) - (token.kind in CLOSING and depth > 0)
        yield token, depth == 0
