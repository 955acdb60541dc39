"""Read a text file, and word the ways in which that fails."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from symagg.errors import LimitError, SymaggError

NOT_TEXT = "the file is not UTF-8 text; save it again as UTF-8"


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Word the ways in which a file cannot be read."""
    try:
        yield
    except UnicodeDecodeError:
        raise SymaggError(f"{path}: {NOT_TEXT}") from None
    except OSError as error:
        raise SymaggError(f"{path}: {error.strerror or error}") from None


def whole_text(path: Path, limit: int, too_large: str) -> str:
    """The text of a file. One of more than `limit` bytes is refused in the words `too_large`."""
    with reading(path):
        if path.stat().st_size > limit:
            raise LimitError(too_large)
        return path.read_text(encoding="utf-8-sig")
