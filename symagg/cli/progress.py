"""What goes to standard error: errors, and on a terminal the progress of long work."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

QUIET_SECONDS = 1.0
REFRESH_SECONDS = 0.2


class Progress:
    """What the command is doing now."""

    def __init__(self, label: str) -> None:
        self.stage(label)

    def stage(self, label: str) -> None:
        """Begin another part of the work."""
        self.label = self.status = label

    def advance(self, done: float, total: float = 1) -> None:
        """Say how much of the present part is done."""
        self.status = f"{self.label}: {done / max(total, 1):.0%}"


@contextmanager
def progress(label: str) -> Iterator[Progress]:
    """Keep one line of progress up to date while the block runs, and then erase it."""
    state = Progress(label)
    if sys.stderr is None or not sys.stderr.isatty():
        yield state
        return
    finished = threading.Event()
    painter = threading.Thread(target=_paint, args=(state, finished), daemon=True)
    painter.start()
    try:
        yield state
    finally:
        finished.set()
        painter.join()


def write_error(message: str) -> None:
    from symagg.render.plain import printable_lines

    print("error:", "\n".join(printable_lines(message)), file=sys.stderr)


def _paint(state: Progress, finished: threading.Event) -> None:
    from symagg.render.plain import printable

    start, longest = time.monotonic(), 0
    while not finished.wait(REFRESH_SECONDS if longest else QUIET_SECONDS):
        line = f"{printable(state.status)[:68]} ({time.monotonic() - start:.0f} s)"
        longest = max(longest, len(line))
        print(f"\r{line:<{longest}}", end="", file=sys.stderr, flush=True)
    if longest:
        print(f"\r{'':<{longest}}\r", end="", file=sys.stderr, flush=True)
