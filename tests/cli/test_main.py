import io
import os
import subprocess
import sys
import threading

import pytest

from symagg import __version__
from symagg.cli import progress, verify
from symagg.cli.main import COMMANDS
from tests.cli.running import symagg


def test_version():
    assert symagg("--version").out == f"symagg {__version__}\n"


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_is_listed_and_takes_the_common_options(command):
    assert f"\n  {command} " in symagg("--help").out
    shown = symagg(command, "--help").out
    assert ("--format" in shown and "--output" in shown) == (command != "server")


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "symagg", "--help"]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stderr.splitlines()
    imported = {line.rpartition("|")[2].strip() for line in lines}
    assert "typer" in imported
    assert not imported & {"sympy", "numpy", "flint", "rich", "lark", "z3", "nbformat"}


@pytest.mark.parametrize("arguments", [["nonsense"], ["solve", "--nonsense"], ["verify"]])
def test_a_misused_command_has_status_2(arguments):
    assert symagg(*arguments).status == 2


def test_an_error_cannot_steer_the_terminal():
    done = symagg("verify", "no\x1b[2Jsuch.json")
    assert done.status == 2
    assert done.err.startswith("error: no\\x1b[2Jsuch.json")


def test_an_interrupt_is_quiet(monkeypatch):
    def interrupt(label):
        raise KeyboardInterrupt

    monkeypatch.setattr(verify, "progress", interrupt)
    done = symagg("verify", "result.json")
    assert (done.status, done.err.strip()) == (130, "")


@pytest.mark.parametrize("fault", [KeyError, AssertionError, RecursionError, EOFError])
def test_a_bug_has_status_3(monkeypatch, fault):
    def crash(label):
        raise fault

    monkeypatch.setattr(verify, "progress", crash)
    done = symagg("verify", "result.json")
    assert done.status == 3
    assert fault.__name__ in done.err
    assert "a bug in symagg" in done.err


@pytest.mark.skipif(os.name != "posix", reason="needs pipes")
def test_a_closed_pipe_is_no_failure():
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "symagg", "--version"]
    done = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, b"")


class Terminal(io.StringIO):
    def __init__(self):
        super().__init__()
        self.painted = threading.Event()

    def isatty(self):
        return True

    def flush(self):
        if "Reading: 75%" in self.getvalue():
            self.painted.set()


def test_long_work_shows_progress_and_erases_it(monkeypatch):
    monkeypatch.setattr(sys, "stderr", terminal := Terminal())
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    with progress.progress("Reading") as work:
        work.advance(3, 4)
        assert terminal.painted.wait(60)
    assert terminal.getvalue().endswith(" \r")


def test_short_work_shows_no_progress(monkeypatch):
    monkeypatch.setattr(sys, "stderr", terminal := Terminal())
    monkeypatch.setattr(progress, "QUIET_SECONDS", 3600)
    with progress.progress("Reading"):
        pass
    assert terminal.getvalue() == ""


def test_an_interrupt_while_the_command_line_loads_is_quiet(tmp_path):
    (tmp_path / "typer.py").write_text("raise KeyboardInterrupt")
    command = [sys.executable, "-m", "symagg", "--help"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True)
    assert (done.returncode, done.stderr) == (130, b"")
