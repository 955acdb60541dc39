import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from symagg import check
from symagg.documents import workers
from symagg.errors import SymaggError
from tests.cli.running import symagg

WRONG = "É 𝔼. We have $(a+b)^2 = a^2 - 2ab + b^2$.\n"
# A worker that runs a statement when it is given the file `b.md`.
FAULTY = """
import os, signal, sys, time
from symagg.documents.worker import reply_to
for line in sys.stdin:
    if line.startswith('["b.md'):
        {}
    print(reply_to(line), flush=True)
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(workers, "FORMULAS_FOR_A_WORKER", 1)
    for name, text in {
        "pyproject.toml": '[tool.symagg]\nmacros = ["two.sty"]\n',
        "two.sty": r"\newcommand{\two}{2}",
        "a.md": WRONG,
        "b.md": "Let $c = \\two$. Then $c + 1 = 3$, and $\\sqrt{x^2} = x$.\n",
        "main.tex": "Let $c = 1$. \\input{part}\n\\section{Again}\nLet $c = 2$. \\input{part}",
        "part.tex": "Then $c + c = 2$.",
        "json.py": "raise SystemExit('a file of the project was run')",
    }.items():
        Path(name).write_text(text, encoding="utf-8")


@pytest.fixture
def started(monkeypatch):
    processes = []

    class Noted(subprocess.Popen):
        def __init__(self, *arguments, **options):
            super().__init__(*arguments, **options)
            processes.append(self)

    monkeypatch.setattr(subprocess, "Popen", Noted)
    return processes


@pytest.mark.parametrize("format", ["json", "html"])
def test_the_output_is_that_of_one_process(started, format):
    alone = symagg("check", ".", "--all", "--format", format, "--jobs", 1)
    assert not started
    assert symagg("check", ".", "--all", "--format", format, "--jobs", 2) == alone
    assert alone.status == 1
    assert [each.poll() is None for each in started] == [False, False]


def test_little_work_starts_no_process(started, monkeypatch):
    check("b.md", jobs=8)
    monkeypatch.setattr(workers, "FORMULAS_FOR_A_WORKER", 100)
    check(".", jobs=8)
    assert not started


def test_bad_input_is_that_of_the_first_document():
    Path("a.md").write_text("<!-- symagg: first --> $a$")
    Path("b.md").write_text("<!-- symagg: second --> $a$ $b$ $c$")
    with pytest.raises(SymaggError, match=r"a\.md:1:\d+: unknown comment 'first'"):
        check("a.md", "b.md", jobs=2)


def test_a_worker_that_dies_costs_only_its_document(monkeypatch):
    monkeypatch.setattr(workers, "COMMAND", (sys.executable, "-Pc", FAULTY.format("os._exit(9)")))
    result = check(".", jobs=2)
    assert [(s.code, s.reason) for s in result.steps if s.file == "b.md"] == [
        ("crash", "the process that checked this document ended with status 9")
    ]
    assert [repr(s) for s in result.steps if s.file != "b.md"] == [
        repr(s) for s in check("a.md", "main.tex").steps
    ]
    assert "b.md:1:1: unchecked" in str(result)
    assert symagg("check", "a.md", "b.md", "--format", "html", "--jobs", 2).status == 3


@pytest.mark.skipif(os.name != "posix", reason="it sends a signal")
def test_ctrl_c_stops_the_workers(monkeypatch, started):
    interrupt = f"os.kill({os.getpid()}, signal.SIGINT); time.sleep(600)"
    monkeypatch.setattr(workers, "COMMAND", (sys.executable, "-Pc", FAULTY.format(interrupt)))
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    done = symagg("check", ".", "--jobs", 2)
    signal.signal(signal.SIGINT, handler)
    assert (done.status, done.out, done.err.strip()) == (130, "", "")
    assert started
    assert all(each.poll() is not None for each in started)


def test_a_script_needs_no_main_guard():
    Path("json.py").unlink()
    Path("script.py").write_text(
        "from concurrent.futures import ThreadPoolExecutor\n"
        "from symagg.documents import check, workers\n"
        "workers.FORMULAS_FOR_A_WORKER = 1\n"
        "print(ThreadPoolExecutor().submit(check, '.', jobs=2).result().counts['wrong'])\n"
    )
    done = subprocess.run([sys.executable, "script.py"], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("1\n", "")
