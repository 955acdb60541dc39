"""The command, pytest and the pre-commit hook choose the same documents."""

import re
import shlex
from pathlib import Path

import pytest

from tests.cli.running import symagg
from tests.conftest import ROOT

FILES = {
    "book/one.md": "$1 + 1 = 2$",
    "book/build/two.Rmd": "$1 + 1 = 2$",
    "book/main.tex": r"\def\x{2} \input{part}",
    "book/part.tex": r"So $\x + 2 = 4$.",
    "book/drafts/a.md": "",
    "book/b-old.md": "",
    "book/.c.md": "",
    "book/_build/d.md": "",
    "book/inner/e.md": "",
    "book/inner/pyproject.toml": '[tool.symagg]\nexclude = "e.md"',
    "README.md": "",
    "tests/test_nothing.py": "",
    "pyproject.toml": '[tool.symagg]\npaths = "book"\nexclude = ["drafts", "*-old.md"]\n'
    '[tool.pytest.ini_options]\ntestpaths = ["tests"]',
}
CHOSEN = ["book/build/two.Rmd", "book/main.tex", "book/one.md"]


@pytest.fixture(autouse=True)
def project(pytester):
    for name, text in FILES.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)


def checked(*arguments):
    done = symagg(*arguments, "--format", "json")
    assert done.status == 0
    return sorted(Path(file).as_posix() for file in done.json["files"])


def hook(*files):
    settings = dict(re.findall(r"(\w+): (.*)", (ROOT / ".pre-commit-hooks.yaml").read_text()))
    passed = [file for file in files if re.search(settings["files"], file)]
    return checked(*shlex.split(settings["entry"])[1:], *passed)


def test_the_command_and_the_hook():
    assert checked("check") == checked("check", "book") == hook(*FILES) == CHOSEN


@pytest.mark.parametrize(
    ("arguments", "chosen"),
    [([], CHOSEN), (["book"], CHOSEN), (["--ignore", "book/build"], CHOSEN[1:])],
)
def test_pytest(pytester, arguments, chosen):
    lines = pytester.runpytest_subprocess("--symagg-docs", "--co", "-q", *arguments).outlines
    assert sorted(line.removesuffix("::symagg") for line in lines if "::" in line) == chosen


def test_a_changed_chapter_is_checked_within_its_book():
    assert hook("book/part.tex") == ["book/main.tex"]


def test_a_commit_of_excluded_files_passes(monkeypatch):
    assert checked("check", "book/b-old.md") == ["book/b-old.md"]
    monkeypatch.setenv("PRE_COMMIT", "1")
    assert checked("check", "book/b-old.md") == []
