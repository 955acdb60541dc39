"""Share many documents among processes, with the same result as from one.

The workers are fresh interpreters. Unlike those of `multiprocessing`, they neither import the
caller's script nor fork its threads, and the death of one does not stop the others.
"""

import gc
import os
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import chain

from symagg.documents.places import Source, Span
from symagg.documents.results import Cause, CheckResult, Step
from symagg.documents.settings import Settings
from symagg.documents.source import Document, formulas
from symagg.documents.stages import check_document
from symagg.documents.worker import request_for, steps_in

FORMULAS_FOR_A_WORKER = 100  # Fewer are checked in the time that a process takes to start.
# -P keeps a file in the working folder from being imported.
COMMAND = (sys.executable, "-P", "-m", "symagg.documents.worker")


def check_documents(
    documents: Sequence[Document],
    settings: Settings,
    jobs: int = 1,
    advance: Callable[[int, int], None] = lambda done, total: None,
) -> CheckResult:
    """Check documents in up to `jobs` processes. `advance` hears how many formulas are done."""
    sizes = [sum(1 for _ in formulas(each.items)) for each in documents]
    total = sum(sizes)
    worthwhile = 1 + (total - max(sizes, default=0)) // FORMULAS_FOR_A_WORKER
    count = min(jobs, len(documents), worthwhile)
    done: list[int] = []

    def checked(check: Callable[[Document], list[Step]], number: int) -> list[Step]:
        steps = check(documents[number])
        done.append(sizes[number])
        advance(sum(done), total)
        return steps

    numbers = range(len(documents))
    if count <= 1:
        found = [checked(check_document, k) for k in numbers]
    else:
        with _Workers(settings, count) as workers:
            longest_first = sorted(numbers, key=lambda k: -sizes[k])
            futures = {k: workers.submit(checked, workers.check, k) for k in longest_first}
            found = [futures[k].result() for k in numbers]
    return CheckResult(tuple(chain.from_iterable(found)), tuple(documents), settings.strict)


class _Workers(ThreadPoolExecutor):
    """Threads with a process each. No process outlives the `with` block."""

    def __init__(self, settings: Settings, count: int) -> None:
        super().__init__(count)
        self._settings, self._own, self._lock = settings, threading.local(), threading.Lock()
        self._processes: list[subprocess.Popen[str]] = []
        self._stopped = False

    def check(self, document: Document) -> list[Step]:
        process, reply = self._process(), ""
        assert process.stdin and process.stdout
        with suppress(OSError):
            print(request_for(document, self._settings), file=process.stdin, flush=True)
            reply = process.stdout.readline()
        if reply.endswith("\n"):
            return steps_in(reply, document)
        process.kill()
        start = Span(Source(document.file, ""), 0, 0)
        reason = f"the process that checked this document ended with status {process.wait()}"
        return [Step(start, start, "", "unchecked", reason, code=Cause.CRASH)]

    def _process(self) -> subprocess.Popen[str]:
        with self._lock:
            if self._stopped:
                raise RuntimeError("the check was stopped")
            if not hasattr(self._own, "process") or self._own.process.poll() is not None:
                self._own.process = subprocess.Popen(
                    [*COMMAND, str(gc.get_threshold()[0])],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    encoding="ascii",
                    env={**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
                    process_group=0,  # Ctrl-C is for the parent, which stops the workers.
                )
                self._processes.append(self._own.process)
            return self._own.process

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._stopped = True
            for process in self._processes:
                process.kill()
        self.shutdown(cancel_futures=True)
        for process in self._processes:
            with suppress(OSError), process:  # This closes its pipes, and waits for it.
                pass
