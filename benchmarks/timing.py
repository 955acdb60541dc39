"""Timing for the benchmarks. Each topic module has `rows() -> Iterator[Row]`."""

import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Row:
    """One job: our seconds and, where there is a peer, its seconds in the same run."""

    job: str
    ours: float
    peer: str = ""
    theirs: float | None = None
    note: str = ""


def seconds(work: Callable[[], object], repeat: int = 3) -> float:
    """The best of several runs."""
    times = []
    for _ in range(repeat):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def command_seconds(*arguments: str, repeat: int = 3) -> float:
    """The time of `symagg ARGUMENTS` as a whole process. A finding is not a failure."""

    def run() -> None:
        done = subprocess.run([sys.executable, "-m", "symagg", *arguments], capture_output=True)
        if done.returncode not in (0, 1) or b"Traceback" in done.stderr:
            raise RuntimeError(done.stderr.decode())

    return seconds(run, repeat)


def import_seconds() -> float:
    """The time of a process that only imports SymPy."""
    return seconds(lambda: subprocess.run([sys.executable, "-c", "import sympy"], check=True))


def command_row(job: str, *arguments: str) -> Row:
    """One run of `symagg ARGUMENTS`, with its peak memory."""
    # A child's peak starts from its parent's, so a small process starts the command.
    script = (
        "import resource, subprocess, sys;"
        "subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    command = [sys.executable, "-c", script, sys.executable, "-m", "symagg", *arguments]
    start = time.perf_counter()
    peak = int(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout) / 1024
    return Row(job, time.perf_counter() - start, note=f"peak {peak:.0f} MB")
