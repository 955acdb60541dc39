import io
import os
import signal
import subprocess
import sys
import threading
from functools import partial
from itertools import takewhile
from pathlib import Path

import pytest

from tests.cli.running import symagg
from tests.conftest import ROOT

RIGHT = "We have $(a+b)^2 = a^2 + 2ab + b^2$.\n"
WRONG = "We have $(a+b)^2 = a^2 - 2ab + b^2$.\n"
UNREAD = "We have $\\mystery{a} + 1 = a + 1$.\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in {"right.md": RIGHT, "wrong.md": WRONG, "unread.md": UNREAD}.items():
        Path(name).write_text(text)


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        ("right.md --strict", 0),
        ("wrong.md", 1),
        (".", 1),
        ("unread.md", 0),
        ("unread.md --strict", 1),
        ("absent.md", 2),
        ("", 2),
        ("right.md --format pdf", 2),
    ],
)
def test_exit_status(arguments, status):
    assert symagg("check", *arguments.split()).status == status


def test_the_example_has_its_one_slip():
    steps = symagg("check", ROOT / "examples/chapter.md", "--strict", "--format", "json").json[
        "steps"
    ]
    flagged = [step for step in steps if step["status"] not in ("proved", "rounded", "given")]
    assert [(step["line"], step["status"]) for step in flagged] == [(26, "wrong")]


def test_formats():
    assert symagg("check", "wrong.md").out.startswith("wrong.md:1:18: wrong: ")
    assert symagg("check", "wrong.md", "--format", "github").out.startswith("::error file=")
    assert symagg("check", "wrong.md", "-o", "page.html").status == 1
    assert 'class="step wrong"' in Path("page.html").read_text(encoding="utf-8")


def test_settings_give_the_defaults_and_options_override_them():
    Path("pyproject.toml").write_text('[tool.symagg]\npaths = ["unread.md"]\nstrict = true')
    assert symagg("check").status == 1
    assert symagg("check", "--no-strict").status == 0
    Path("macros.tex").write_text(r"\newcommand{\mystery}[1]{#1}")
    assert symagg("check", "--macros", "macros.tex").status == 0


@pytest.mark.parametrize("path", ["wrong.md", ".", "book.md"])
def test_no_document_is_written_over(path):
    Path("book.md").write_text("{{< include wrong.md >}}")
    assert symagg("check", path, "--format", "text", "-o", "wrong.md").status == 2
    assert Path("wrong.md").read_text() == WRONG


def piped(monkeypatch, data, *arguments):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
    return symagg("check", *arguments)


@pytest.mark.parametrize(
    ("name", "places"),
    [
        ((), [("stdin.md", 1), ("stdin.md", 2)]),
        (("--stdin-filename", "tex"), [("stdin.tex", 2)]),
        (("--stdin-filename", "right.md"), [("right.md", 1), ("right.md", 2)]),
    ],
)
def test_standard_input_is_read_as_the_file_or_kind_named(monkeypatch, name, places):
    data = f"\ufeffA % $1 + 1 = 3$\r\n{WRONG}".encode()
    done = piped(monkeypatch, data, "-", "--format", "json", *name)
    assert [(step["file"], step["line"]) for step in done.json["steps"]] == places
    assert done.status == 1


def test_standard_input_has_the_settings_of_its_name(monkeypatch):
    Path("book").mkdir()
    Path("book/pyproject.toml").write_text("[tool.symagg]\nstrict = true\n")
    assert piped(monkeypatch, UNREAD.encode(), "-").status == 0
    assert piped(monkeypatch, UNREAD.encode(), "-", "--stdin-filename", "book/a.md").status == 1


@pytest.mark.parametrize(
    ("data", "arguments", "words"),
    [
        (b"\xff", "-", "standard input is not UTF-8 text"),
        (b"", "- --watch", "--watch cannot watch standard input"),
        (b"", "- --stdin-filename a.pdf", "a.pdf: not a kind of document"),
        (b"", "right.md --stdin-filename tex", "give - as a path"),
        (b"", "absent.md --watch", "absent.md: No such file"),
    ],
)
def test_bad_use_of_standard_input_or_watch(monkeypatch, data, arguments, words):
    done = piped(monkeypatch, data, *arguments.split())
    assert done.status == 2
    assert words in done.err


@pytest.mark.skipif(os.name != "posix", reason="it sends a signal")
def test_watch_reports_each_change_and_outlives_bad_input():
    Path("parts").mkdir()
    Path("parts/one.tex").write_text(RIGHT)
    Path("main.tex").write_text(r"\input{parts/one}")
    command = [sys.executable, "-m", "symagg", "check", "main.tex", "--watch"]
    output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}

    def report(name=None, text=None):
        if name:
            Path("saved").write_text(text)
            Path("saved").replace(name)
        return "".join(takewhile(lambda line: "Watching" not in line, process.stdout))

    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(command, preexec_fn=heed, **output) as process:
        guard = threading.Timer(60, process.kill)
        guard.start()
        try:
            assert "Passed" in report()
            assert "parts/one.tex:1:18: wrong" in report("parts/one.tex", WRONG)
            assert "error: parts/one.tex:1" in report("parts/one.tex", "% symagg: asume")
            assert "Passed" in report("parts/one.tex", UNREAD + RIGHT)
            assert "Failed" in report("pyproject.toml", "[tool.symagg]\nstrict = true")
        finally:
            process.send_signal(signal.SIGINT)
            rest = process.stdout.read()
            guard.cancel()
    assert (process.returncode, rest.strip()) == (130, "")
