"""The only code that touches FLINT's precision, which all threads of a process share.

One re-entrant lock gives a thread that state to itself. Ball arithmetic outside a `precision`
block is still rigorous, but runs at whatever precision another thread has set. A block must not
yield, and must not call a user's function, which could wait for a thread that needs the lock.
"""

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any

from flint import ctx

_lock = threading.RLock()

if hasattr(os, "register_at_fork"):
    # Otherwise a child could inherit the lock from a thread that it does not have.
    os.register_at_fork(
        before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_lock.release
    )


@contextmanager
def precision(bits: int) -> Iterator[None]:
    """Ball arithmetic at this many bits, for a `with` block or as a decorator."""
    with _lock:
        before = ctx.prec
        try:
            ctx.prec = bits
            yield
        finally:
            ctx.prec = before


@contextmanager
def series_length(length: int) -> Iterator[None]:
    """Series of this many terms. python-flint cuts every series at one global length."""
    with _lock:
        before = ctx.cap
        try:
            ctx.cap = length
            yield
        finally:
            ctx.cap = before


def exclusive[Returned](function: Callable[..., Returned]) -> Callable[..., Returned]:
    """The function, run by one thread at a time. For code that sets a global precision itself."""

    @wraps(function)
    def locked(*arguments: Any, **options: Any) -> Returned:
        with _lock:
            return function(*arguments, **options)

    return locked
