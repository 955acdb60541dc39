"""Interrupt a Python implementation that hangs, so that the run can go on."""

import signal
import threading
from typing import Any

from symagg.conformance.case import Case
from symagg.conformance.judging import Implementation, NoAnswerError, NotRunError
from symagg.errors import SymaggError

MAX_TIMEOUT = 86_400
# The rest of a suite is not run after this many hangs.
MAX_HANGS = 5


class _Alarm(BaseException):
    """Not an Exception, which the implementation might catch."""


def read_timeout(seconds: object) -> float:
    if not isinstance(seconds, int | float) or not 0 < seconds <= MAX_TIMEOUT:
        raise SymaggError(f"the timeout must be above 0 and at most {MAX_TIMEOUT:,} seconds")
    return seconds


class Watchdog:
    """An implementation, with so many seconds for each case."""

    def __init__(self, implementation: Implementation, seconds: float | None) -> None:
        self._implementation, self._seconds, self._hangs = implementation, seconds, 0

    def __call__(self, case: Case) -> Any:
        __tracebackhide__ = True
        if self._hangs >= MAX_HANGS:
            raise NotRunError(f"{self._hangs} cases got no answer in time")
        if self._seconds is None or not _alarm_is_free():
            return self._implementation(case)
        previous = signal.signal(signal.SIGALRM, _ring)
        try:
            signal.setitimer(signal.ITIMER_REAL, self._seconds)
            return self._implementation(case)
        except _Alarm as alarm:
            self._hangs += 1
            raise NoAnswerError(f"no answer within {self._seconds:g} s") from alarm
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
            signal.signal(signal.SIGALRM, previous)


def _alarm_is_free() -> bool:
    """Only the main thread on Unix has an alarm, and a tool such as pytest-timeout may hold it."""
    return (
        hasattr(signal, "SIGALRM")
        and threading.current_thread() is threading.main_thread()
        and signal.getsignal(signal.SIGALRM) is signal.SIG_DFL
    )


def _ring(*details: object) -> None:
    raise _Alarm
