"""End the command after a fault of our own, with a status that no finding has."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

BUG = 3


@contextmanager
def reporting_bugs() -> Iterator[None]:
    """Python would exit with 1, which a script would read as a wrong step or a failing case."""
    try:
        yield
    except Exception:
        import traceback

        traceback.print_exc()
        print(
            "error: this is a bug in symagg, and no verdict on your input; "
            "please report it with the lines above",
            file=sys.stderr,
        )
        sys.exit(BUG)
