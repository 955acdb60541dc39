"""The errors that symagg raises. A message names the place, the cause and what to do."""

from collections.abc import Iterator
from contextlib import contextmanager


class SymaggError(Exception):
    """Input that symagg cannot accept."""


class LimitError(SymaggError):
    """Input past one of the stated limits of size, nesting or work."""


class UndecidedError(SymaggError):
    """A question that exact arithmetic could not settle, and that symagg will not guess at."""


def quoted(text: str) -> str:
    """A user's text, cut short and in quotes, for an error message."""
    text = "".join(c if c.isprintable() else " " for c in text[:41]).strip()
    return f'"{text[:37]}..."' if len(text) > 40 else f'"{text}"'


@contextmanager
def located(where: object, kind: type[SymaggError] | None = None) -> Iterator[None]:
    """Put a place before the message of an error, which keeps its class unless `kind` is given."""
    try:
        yield
    except SymaggError as error:
        raise (kind or type(error))(f"{where}: {error}") from None
