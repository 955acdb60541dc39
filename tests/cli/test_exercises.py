import json
import shutil
import subprocess

import nbformat
import pytest

from tests.cli.running import symagg


def test_alone_it_prints_the_tutorials_exercises_with_answers():
    done = symagg("exercises")
    assert done.status == 0
    assert all(answer in done.out for answer in ("2/log(3) ≈ 1.820", "(2/3, 1/3)", "1/64"))


@pytest.mark.parametrize("suffix", [".md", ".tex", ".ipynb", ".json", ".txt"])
def test_the_sheet_holds_no_answers_and_the_key_does(tmp_path, suffix):
    sheet = tmp_path / f"week{suffix}"
    assert symagg("exercises", "--kind", "risk-correction,tied-selection", "-o", sheet).status == 0
    assert {p.name for p in tmp_path.iterdir()} == {
        sheet.name,
        f"week-key{suffix}",
        "week-key.json",
    }
    key = (tmp_path / f"week-key{suffix}").read_text(encoding="utf-8")
    for secret in ("0.1192", "1.53", "its own errors", "selection may take"):
        assert secret in key or secret in " ".join(key.split())
        assert secret not in sheet.read_text(encoding="utf-8")
    assert "tied-selection" not in sheet.read_text(encoding="utf-8")
    if suffix == ".ipynb":
        for path in tmp_path.glob("*.ipynb"):
            nbformat.validate(nbformat.read(path, as_version=4))


def test_no_answers_prints_the_sheet():
    done = symagg("exercises", "--no-answers", "--format", "json")
    assert done.json["schema"] == "symagg.sheet/1"
    assert all(set(p) == {"id", "prompt"} for e in done.json["exercises"] for p in e["parts"])


def test_moodle_comes_with_a_key_for_grading(tmp_path):
    assert symagg("exercises", "-n", 3, "--seed", 2, "-o", tmp_path / "bank.xml").status == 0
    assert (tmp_path / "bank.xml").read_text(encoding="utf-8").count('type="cloze"') == 3
    assert len(json.loads((tmp_path / "bank-key.json").read_text())["exercises"]) == 3


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_the_latex_compiles(tmp_path):
    symagg("exercises", "--choices", "--title", r"100% \input{x} & más", "-o", tmp_path / "w.tex")
    for name in ("w.tex", "w-key.tex"):
        command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-draftmode", name]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True)
        assert done.returncode == 0, done.stdout[-800:]


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_a_wide_problem_stays_within_the_page(tmp_path):
    header = ",".join(["y", *(f"boosted_trees_{j}" for j in range(12))])
    rows = [",".join(f"{(i * 13 + j) ** 3 % 9973}.125" for j in range(13)) for i in range(3)]
    (tmp_path / "p.csv").write_text("\n".join([header, *rows]))
    symagg("exercises", tmp_path / "p.csv", "--choices", "-o", tmp_path / "w.tex")
    for name in ("w.tex", "w-key.tex"):
        command = ["pdflatex", "-interaction=nonstopmode", "-draftmode", name]
        assert b"Overfull" not in subprocess.check_output(command, cwd=tmp_path)


def test_a_problem_file_is_set_and_never_overwritten(tmp_path):
    problem = tmp_path / "p-key.json"
    problem.write_text('{"y": [0, 1, 2], "candidates": {"a": [0, 0, 2], "b": [1, 1, 1]}}')
    assert "1/(3" in symagg("exercises", problem, "-T", "1/2").out
    done = symagg("exercises", problem, "-o", tmp_path / "p.md")
    assert done.status == 2
    assert list(tmp_path.iterdir()) == [problem]


def test_the_kinds_are_listed():
    assert "boundary-optimum" in symagg("exercises", "--list", "--format", "json").json["kinds"]


@pytest.mark.parametrize(
    "arguments",
    [
        ["--count", "0"],
        ["--digits", "0"],
        ["-T", "2"],
        ["p.csv", "--count", "2"],
        ["--no-answers", "--format", "moodle"],
        ["--list", "--format", "moodle"],
        ["--format", "qti"],
        ["--students", "roster.csv", "--format", "moodle"],
    ],
)
def test_bad_options_are_explained(arguments):
    done = symagg("exercises", *arguments)
    assert (done.status, done.out) == (2, "")
    assert done.err.startswith("error:")


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize(
    "again",
    [
        ["--seed", "2", "-o", "q.md"],
        ["--seed", "2", "-o", "q.tex"],
        ["--seed", "2", "-o", "q.xml"],
        ["--seed", "2", "-o", "q.md", "--no-answers"],
        ["--seed", "1", "-o", "q.md", "--choices"],
        ["--seed", "1", "-o", "q-key.json"],
        ["-o", "q.tex"],
    ],
)
def test_another_key_is_never_replaced_unasked(tmp_path, monkeypatch, again):
    monkeypatch.chdir(tmp_path)
    symagg("exercises", "-n", 1, "--seed", 1, "-o", "q.tex")
    before = contents(tmp_path)
    done = symagg("exercises", "-n", 1, *again)
    assert (done.status, contents(tmp_path)) == (2, before)
    assert "--force" in done.err and "--seed 1" in done.err


def test_the_same_exercises_may_be_written_in_another_format(tmp_path):
    for name in ("q.tex", "q.md", "q.tex", "q.ipynb"):
        assert symagg("exercises", "-n", 1, "--seed", 1, "-o", tmp_path / name).status == 0
    assert len(contents(tmp_path)) == 7


@pytest.mark.parametrize(
    ("options", "left"), [([], {"q-key.md", "q-key.json"}), (["--no-answers"], set())]
)
def test_force_leaves_no_stale_key(tmp_path, options, left):
    symagg("exercises", "-n", 1, "--seed", 1, "-o", tmp_path / "q.tex")
    (tmp_path / "q-key.pdf").write_text("compiled")
    done = symagg("exercises", "-n", 1, "--seed", 2, "-o", tmp_path / "q.md", "--force", *options)
    assert done.status == 0
    assert {name for name in contents(tmp_path) if "key" in name} == left
    assert "q-key.tex" in done.err


def test_a_secret_seed_is_drawn_shown_and_kept(tmp_path):
    done = symagg("exercises", "-n", 3, "-o", tmp_path / "a.md")
    symagg("exercises", "-n", 3, "-o", tmp_path / "b.md")
    a, b = (json.loads((tmp_path / f"{name}-key.json").read_text()) for name in "ab")
    assert int(a["seed"]) > 2**63 and a["seed"] != b["seed"]
    assert a["seed"] in done.err and a["seed"] in (tmp_path / "a-key.md").read_text("utf-8")
    assert a["seed"] not in (tmp_path / "a.md").read_text("utf-8")
    assert symagg("exercises", "-n", 3, "--seed", a["seed"], "--format", "json").json == a
