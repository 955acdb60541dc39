"""A paper for each student, and the marks from a class's file or from its notebooks."""

import csv
import json
import math
import re
import shutil
import subprocess

import nbformat
import pytest

from tests.cli.running import symagg

RATE = """\
schema = "symagg.exercise/1"
title = "Tuning the rate"
statement = 'Hedge runs for ${@n@}$ rounds with ${@M@}$ experts.'
require = ["M < n"]

[draw]
M = [4, 8, 16]
n = { from = 100, to = 900, step = 100 }

[[parts]]
prompt = 'Which $\\eta$ minimises $\\log(M)/\\eta + \\eta n/8$?'
answer = "sqrt(8 log(M)/n)"
points = 2
mistakes = [{ answer = "sqrt(log(M)/n)", feedback = "The factor 8 is lost." }]

[[parts]]
prompt = "How many losses are revealed, and one?"
answer = "M n + 1"
points = 0.5
"""
SEED = 987654321987
NAMES = ["Ada Lovelace", "Ben Ng", "Ben Ng", "Zoë O'Neil", r"\input{x} & <b>$_$</b>", "Cy"]


def saved(path, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
    return path


def set_papers(folder, output, names=NAMES, *options):
    (folder / "rate.toml").write_text(RATE)
    roster = [["Name", "ID", "Grade"], *([n, f"0{k}", "hidden"] for k, n in enumerate(names, 70))]
    arguments = ("--students", saved(folder / "roster.csv", roster), "--seed", SEED, *options)
    done = symagg("exercises", folder / "rate.toml", *arguments, "-o", folder / output)
    assert done.status == 0, done.err
    return done


def papers(folder):
    return json.loads((folder / "exam-key.json").read_text())["papers"]


def answers(paper, factor=8):
    M, n = map(int, paper["exercises"][0]["given"].values())
    return [f"{math.sqrt(factor * math.log(M) / n):.4g}", str(M * n + 1)]


@pytest.fixture(scope="module")
def exam(tmp_path_factory):
    folder = tmp_path_factory.mktemp("exam")
    set_papers(folder, "exam.tex")
    return folder


def marked(exam, tmp_path, rows):
    path = saved(tmp_path / "class.csv", rows)
    return symagg("grade", path, "--key", exam / "exam-key.json", "--format", "json")


def test_of_sixty_students_exactly_the_five_who_err_lose_marks(tmp_path):
    done = set_papers(tmp_path, "exam.md", [f"Student {k}" for k in range(60)])
    assert "27 distinct variants, so some students share one" in done.err
    dealt = [str(paper["exercises"][0]["given"]) for paper in papers(tmp_path)]
    assert {dealt.count(variant) for variant in dealt} == {2, 3}
    erring = {3, 14, 15, 42, 59}
    rows = [[p["id"], *answers(p, 1 if k in erring else 8)] for k, p in enumerate(papers(tmp_path))]
    found = marked(tmp_path, tmp_path, [["paper", "1a", "1b"], *rows[::-1]]).json
    totals = [student["total"] for student in found["students"]][::-1]
    assert totals == [0.5 if k in erring else 2.5 for k in range(60)]
    assert found["parts"]["1a"]["success"] == 55 / 60
    assert found["parts"]["1a"]["mistakes"] == {"sqrt(log(M)/n)": 5}


def test_each_student_has_their_own_variant_on_their_own_pages(exam):
    assert len({str(paper["exercises"][0]["given"]) for paper in papers(exam)}) == len(NAMES)
    pages = (exam / "exam.tex").read_text("utf-8").split(r"\cleardoublepage")[1:]
    for page, paper in zip(pages, papers(exam), strict=True):
        assert set(re.findall(r"\b[A-Z]{3}-[A-Z]{3}\b", page)) == {paper["id"]}
    assert "Ada Lovelace (070)" in pages[0]


@pytest.mark.parametrize("suffix", ["tex", "md", "txt", "json", "ipynb"])
def test_no_paper_holds_an_answer_the_seed_or_markup_from_a_name(tmp_path, suffix):
    set_papers(tmp_path, f"exam.{suffix}")
    files = [*tmp_path.glob("exam/*"), *tmp_path.glob("exam.*")]
    assert len(files) == (len(NAMES) if suffix == "ipynb" else 1)
    text = "".join(path.read_text("utf-8") for path in files)
    secrets = [answer[:5] for paper in papers(tmp_path) for answer in answers(paper)]
    assert [s for s in (*secrets, str(SEED), "is lost", "hidden") if s in text] == []
    if suffix not in ("txt", "json"):
        assert r"\input{x}" not in text and "<b>" not in text


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_the_papers_compile_to_a_page_each(exam):
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "exam.tex"]
    assert f"({len(NAMES)} pages".encode() in subprocess.check_output(command, cwd=exam)


def test_a_late_student_changes_no_earlier_paper(exam, tmp_path):
    set_papers(tmp_path, "exam.tex", [*NAMES, "Late"])
    assert papers(tmp_path)[:-1] == papers(exam)


def test_a_row_is_marked_against_its_own_paper_or_not_at_all(exam, tmp_path):
    ada, ben, other_ben, zoe, _, cy = papers(exam)
    mistyped = cy["id"][:-1] + ("B" if cy["id"][-1] != "B" else "C")
    rows = [
        ["Student", "id", "Paper ID", "1a", "1b"],
        ["LOVELACE, Ada", "", "", *answers(ada)],
        ["Ben Ng", "71.0", "", *answers(ben)],
        ["Zo", "", zoe["id"].lower().replace("-", " "), *answers(zoe)],
        ["Ben Ng", "", "", *answers(other_ben)],
        ["Cy", "", mistyped, *answers(cy)],
        ["Cy", "", ada["id"], *answers(ada)],
        ["Nobody", "", "", *answers(ada)],
        ["Cy", "99", "", *answers(cy)],
        ["Cy", "70", "", *answers(cy)],
    ]
    done = marked(exam, tmp_path, rows)
    assert done.status == 1
    students = [(student["paper"], student["total"]) for student in done.json["students"]]
    assert students == [(paper["id"], 2.5) for paper in (ada, ben, zoe)]
    causes = ["several", "no paper", "set for Ada", "nobody of this name", "this id", "different"]
    for cause, row in zip(causes, done.json["unmarked"], strict=True):
        assert cause in row["reason"]
    assert len(done.json["absent"]) == 3


def test_the_table_of_marks_keeps_a_row_that_is_not_marked(exam, tmp_path):
    ada = papers(exam)[0]
    rows = [["paper", "1a", "1b"], [ada["id"], *answers(ada)], ["X", 1, 1], [ada["id"], "", "("]]
    path = saved(tmp_path / "class.csv", rows)
    done = symagg("grade", path, "--key", exam / "exam-key.json", "--format", "csv")
    assert [row[1:6] for row in csv.reader(done.out.splitlines())][1:] == [
        ["2.5", "2.5", "", "2", "0.5"],
        ["", "", "not marked", "", ""],
        ["0", "2.5", "1b", "0", ""],
    ]
    assert "more than once" in done.err and "success %" in done.err


def test_one_answer_is_graded_within_a_paper(exam):
    paper = papers(exam)[1]
    arguments = ("grade", answers(paper, 1)[0], "--part", "1a", "--key", exam / "exam-key.json")
    assert "--paper" in symagg(*arguments).err
    assert "The factor 8 is lost" in symagg(*arguments, "--paper", paper["id"]).out


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Ada\nBen\n", "no column is headed name"),
        ("name\n", "no students"),
        ("name,id\nAda,1\nada,01\n", "row 3"),
        ("name,id\nLovelace, Ada,1\n", "row 2: there are 3 cells"),
        ("name,group\nAda,1\n,2\n", "row 3: the row has neither"),
    ],
)
def test_a_bad_roster_is_explained(tmp_path, text, cause):
    (tmp_path / "roster.csv").write_text(text)
    done = symagg("exercises", "--students", tmp_path / "roster.csv")
    assert (done.status, cause in done.err) == (2, True)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Name\nAda Lovelace\nBen de Jong\nCy Ng\n", ["Ada Lovelace", "Ben de Jong", "Cy Ng"]),
        ("Class 3\n\nFirst name;Surname;ID number\nAda;Lovelace;7\n", ["Ada Lovelace"]),
        ('Student,ID,Quiz\n    Points Possible,,10\n"Ng, Ben",5,7\n', ["Ng, Ben"]),
    ],
)
def test_a_roster_is_read_as_it_is_exported(tmp_path, text, names):
    (tmp_path / "roster.csv").write_text(text)
    done = symagg(
        "exercises", "-k", "oracle", "--students", tmp_path / "roster.csv", "--format=json"
    )
    assert [paper["student"]["name"] for paper in done.json["papers"]] == names


@pytest.mark.parametrize(
    ("source", "status"),
    [
        ('answer_1b = r"{0}"', "correct"),
        ('%time\nanswer_1b = "0"\nanswer_1b = {0}  # again', "correct"),
        ('answer_1b = "\\frac{{{0}}}{{1}}"', "correct"),
        ("answer_1b = 2 * {0} / 2", "correct"),
        ("# 1b: {0}", "correct"),
        ('answer_1b = r""', "incorrect"),
        ('answer_1b = "{0}"\nanswer_1b += "1"', "undecided"),
        ('if False:\n    answer_1b = "{0}"', "undecided"),
        ('answer_1b = open("ran", "w").write("{0}")', "undecided"),
        ('answer_1b = "{0}', "undecided"),
        ("", "undecided"),
    ],
)
def test_a_notebook_is_read_and_never_run(tmp_path, monkeypatch, source, status):
    monkeypatch.chdir(tmp_path)
    set_papers(tmp_path, "exam.ipynb", ["Ada"])
    (path,) = (tmp_path / "exam").iterdir()
    notebook = nbformat.read(path, as_version=4)
    notebook.cells[-1].source = source.format(answers(papers(tmp_path)[0])[1])
    nbformat.write(notebook, path)
    found = symagg("grade", "exam", "--key", "exam-key.json", "--format=json").json
    assert found["students"][0]["parts"]["1b"]["status"] == status
    assert not (tmp_path / "ran").exists()


def test_a_folder_reports_what_it_cannot_mark(tmp_path):
    set_papers(tmp_path, "exam.ipynb", ["Ada", "Ben"])
    set_papers(tmp_path, "other.ipynb", ["Ada"], "--choices")
    folder = tmp_path / "exam"
    (tmp_path / "other" / "Ada-070.ipynb").rename(folder / "other.ipynb")
    (folder / "broken.ipynb").write_text("[")
    (folder / "Cy.pdf").write_text("")
    stripped = json.loads((folder / "Ben-071.ipynb").read_text()) | {"metadata": {}}
    (folder / "Ben-071.ipynb").write_text(json.dumps(stripped))
    done = symagg("grade", folder, "--key", tmp_path / "exam-key.json", "--format=json")
    assert [s["paper"] for s in done.json["students"]] == [p["id"] for p in papers(tmp_path)]
    assert [row["details"] for row in done.json["unmarked"]] == [["broken.ipynb"], ["other.ipynb"]]
    assert (done.status, done.json["skipped"]) == (1, ["Cy.pdf"])
    arguments = ("--students", tmp_path / "roster.csv", "--seed", SEED, "-o", f"{folder}.ipynb")
    (folder / "Ada-070.ipynb").write_text("her work")
    assert symagg("exercises", tmp_path / "rate.toml", *arguments).status == 2
    assert (folder / "Ada-070.ipynb").read_text() == "her work"
