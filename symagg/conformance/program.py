"""Drive a program in any language: one JSON line in for each case, and one JSON line back."""

import contextlib
import json
import os
import queue
import signal
import subprocess
import threading
import time
from collections.abc import Sequence
from typing import IO, Any

from symagg.conformance.case import Case
from symagg.conformance.judging import NoAnswerError, NotRunError
from symagg.conformance.outputs import ANSWER_NAMES
from symagg.conformance.watchdog import read_timeout
from symagg.errors import SymaggError

MAX_LINE_BYTES = 1_000_000
# The rest of a suite is not run after this many cases in a row with no answer...
MAX_SILENT_CASES = 100
# ...or this many from the very start.
MAX_SILENT_FIRST_CASES = 3
# Seconds that a program has to start in, until it has shown how long it takes.
_FIRST_START = 3.0


class _EndedError(NoAnswerError):
    """The program ended, or closed its output, before it answered."""


class Program:
    """An implementation that asks a program, and starts it again when it hangs or ends."""

    def __init__(self, command: Sequence[str], timeout: float = 10) -> None:
        if not command:
            raise SymaggError("give the command to test after --")
        self._command, self._timeout = list(command), read_timeout(timeout)
        self._start_allowance, self._answered, self._silent = _FIRST_START, False, 0
        try:
            self._process: _Process | None = _Process(self._command)
        except OSError as error:
            raise SymaggError(f"{command[0]}: cannot run it: {error.strerror}") from None

    def __enter__(self) -> Program:
        return self

    def __exit__(self, *details: object) -> None:
        self._stop(patience=1)

    def __call__(self, case: Case) -> dict[str, Any]:
        if self._silent >= (MAX_SILENT_CASES if self._answered else MAX_SILENT_FIRST_CASES):
            raise NotRunError(f"{self._silent} cases in a row got no answer")
        self._silent += 1
        reused = self._process is not None and self._process.has_answered
        try:
            reply = self._ask(case)
        except _EndedError:
            if not reused:
                raise
            # It may have ended for a reason of its own, as one that answers once does.
            reply = self._ask(case)
        self._answered, self._silent = True, 0
        if reply.get("error"):
            raise NoAnswerError(f"{reply['error']!s:.300}")
        return reply

    def _ask(self, case: Case) -> dict[str, Any]:
        process = self._process = self._process or _Process(self._command)
        starting = not process.has_answered
        request = {"id": case.id, "procedure": case.procedure, **case.inputs()}
        try:
            reply = process.exchange(request, self._timeout + starting * self._start_allowance)
        except queue.Empty:
            self._stop()
            advice = "" if self._answered else "; it must answer each line at once, and flush"
            silence = f"no answer within {self._timeout:g} s{advice}"
            raise NoAnswerError(silence + process.last_words()) from None
        if reply is None:
            status = self._stop(patience=1)
            ending = f"signal {-status}" if status < 0 else f"exit status {status}"
            raise _EndedError(f"it ended with {ending} and no answer{process.last_words()}")
        if starting:
            self._start_allowance = 2 * (time.monotonic() - process.started)
        return reply

    def _stop(self, patience: float = 0) -> int:
        process, self._process = self._process, None
        return process.stop(patience) if process else 0


class _Process:
    """One run of the program. Each pipe has a thread, so that none can block the suite."""

    def __init__(self, command: list[str]) -> None:
        pipe = subprocess.PIPE
        self._child = subprocess.Popen(
            command, stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True
        )
        self.started, self.has_answered = time.monotonic(), False
        self._requests: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._replies: queue.SimpleQueue[dict[str, Any] | None] = queue.SimpleQueue()
        self._awaited: dict[str, Any] | None = None
        self._noise = self._errors = b""
        jobs = (
            (self._write, self._child.stdin),
            (self._read_replies, self._child.stdout),
            (self._read_errors, self._child.stderr),
        )
        self._threads = [threading.Thread(target=job, args=[x], daemon=True) for job, x in jobs]
        for thread in self._threads:
            thread.start()

    def exchange(self, request: dict[str, Any], seconds: float) -> dict[str, Any] | None:
        """The reply, or None if the output has ended. Raises `queue.Empty` when time is up."""
        self._awaited = request
        self._requests.put(json.dumps(request).encode() + b"\n")
        reply = self._replies.get(timeout=seconds)
        self.has_answered |= reply is not None
        return reply

    def stop(self, patience: float) -> int:
        """Close the input, wait so many seconds, and end the program and all that it started."""
        self._requests.put(b"")
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._child.wait(patience)
        if os.name == "posix":
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self._child.pid, signal.SIGKILL)
        self._child.kill()
        for thread in self._threads:
            thread.join(1)
        return self._child.wait()

    def last_words(self) -> str:
        text = " ".join((self._errors or self._noise).decode(errors="replace").split())
        return f"; it last printed: {text[-300:]}" if text else ""

    def _write(self, pipe: IO[bytes]) -> None:
        with contextlib.suppress(OSError), pipe:
            while request := self._requests.get():
                pipe.write(request)
                pipe.flush()

    def _read_replies(self, pipe: IO[bytes]) -> None:
        with pipe:
            while line := pipe.readline(MAX_LINE_BYTES):
                if self._awaited and (reply := _reply_in(line, self._awaited)) is not None:
                    self._awaited = None
                    self._replies.put(reply)
                elif line.strip():
                    self._noise = line[-1000:]
        self._replies.put(None)

    def _read_errors(self, pipe: IO[bytes]) -> None:
        with pipe:
            while chunk := os.read(pipe.fileno(), 65536):
                self._errors = (self._errors + chunk)[-1000:]


def _reply_in(line: bytes, awaited: dict[str, Any]) -> dict[str, Any] | None:
    """The answer on a line, which may follow some noise. A log line or an echo is none."""
    text = line.decode(errors="replace")
    # The last brace is for noise that has braces of its own.
    for start in sorted({text.find("{"), text.rfind("{")} - {-1}):
        try:
            found, _ = json.JSONDecoder().raw_decode(text, start)
        except ValueError, RecursionError:
            continue
        named = found.get("id") in (awaited["id"], [awaited["id"]])
        # The request for a risk has weights of its own, so an echo of it must not count.
        answers = any(name in found and name not in awaited for name in ANSWER_NAMES)
        refuses = "error" in found and (named or len(found) == 1)
        if refuses or (answers and (named or "id" not in found)):
            return found
    return None
