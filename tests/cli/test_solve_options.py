"""`solve` with constraints, test data, the log score and symbols."""

import csv
import io
import json

import nbformat
import pytest
from sympy import Rational, oo

from symagg import SymaggError, load
from symagg.reports import workbook
from tests.cli.running import symagg
from tests.render.test_formats import compiled, needs_pdflatex

FILES = {
    "train.csv": "year,y,a,b\n2001,0,0,1\n2002,1,0,1\n2003,2,2,1\n",
    "test.csv": "b,y,note,a\n1,3,wet,2\n2,1,dry,0\n",
    "rain.csv": "y,a,b\n1,90%,40%\n0,60%,10%\n1,50%,60%\n",
    "more rain.csv": "y,a,b\n1,0,0.5\n0,0.2,0.3\n",
    "loo.csv": ",site,a,b\n0,x,-1000000.5,-1000003\n1,y,-2,0\n2,z,-1,-Inf\n",
    "errors.toml": "[covariance]\na = [2, 1]\nb = [1, 4]\n",
    "letters.toml": 'symbols = ["a", "b", "c"]\ngram = [["a", "c"], ["c", "b"]]\n',
}
RUNS = [
    ("train.csv", "--test", "test.csv", "--constraint", "nonnegative", "--intercept", "-T", "1"),
    ("rain.csv", "--score", "log", "--test", "more rain.csv"),
    ("loo.csv", "--score", "log-likelihood", "--test", "loo.csv"),
    ("errors.toml", "--constraint", "sum-to-one", "--test", "test.csv"),
    ("-y1,0", "-f0,0", "-f1,1", "--score=log"),
]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def solved(*arguments):
    done = symagg("solve", *arguments, "--format", "json")
    assert (done.status, done.err) == (0, "")
    return done.json


def exact(numbers):
    return [number["exact"] for number in numbers]


def verified(folder, result):
    (folder / "result.json").write_text(json.dumps(result))
    return symagg("verify", "result.json", "--format", "json")


def test_a_report_opens_with_each_procedures_risk():
    lines = symagg("solve", "train.csv").out.splitlines()
    assert lines[0] == "Summary"
    assert lines[8].split() == ["Least", "squares", "0.222222"]


def test_the_procedures_on_test_data():
    summary = solved("train.csv", "--test", "test.csv")["summary"]
    # The weights (2/3, 1/3) miss by 4/3 and 1/3; equal ones by 3/2 and 0; a alone by 1 and 1.
    risks = [summary[key]["test_risk"] for key in ("least_squares", "equal_weights", "hindsight")]
    assert exact(risks) == ["17/18", "9/8", "1"]
    out = symagg("solve", "train.csv", "--test", "test.csv", "--format=csv", "--digits=3").out
    assert ["Least squares", "0.222", "0.944"] in list(csv.reader(io.StringIO(out)))


@pytest.mark.parametrize("run", RUNS, ids=lambda run: run[0])
def test_a_result_verifies_and_loads_as_its_problem(folder, run):
    result = solved(*run)
    found = verified(folder, result).json
    assert (found["status"], found["covers_uniqueness"]) == ("verified", True)
    assert ("hindsight" in found["test_risks"]) == ("--test" in run)
    assert "verified" in symagg("verify", "result.json").out
    assert solved("result.json")["risks"] == result["risks"]


@pytest.mark.parametrize("run", RUNS[:4], ids=lambda run: run[0])
@pytest.mark.parametrize("member", ["risk", "test_risk"])
def test_verify_refuses_a_wrong_risk_in_the_summary(folder, run, member):
    result = solved(*run)
    result["summary"]["stacking" if "stacking" in result else "least_squares"][member] = "0.125"
    assert verified(folder, result).json["status"] == "refused"


@pytest.mark.parametrize("run", RUNS, ids=lambda run: run[0])
def test_the_notebook_repeats_the_calculation(run):
    names = {}
    for cell in nbformat.reads(symagg("solve", *run, "--format=ipynb").out, as_version=4).cells:
        if cell.cell_type == "code" and ".plot()" not in cell.source:
            exec(cell.source, names)
    assert list(map(str, names["problem"].risks)) == exact(solved(*run)["risks"])


def test_a_notebook_loads_large_files_again(monkeypatch):
    monkeypatch.setattr(workbook, "MAX_WRITTEN_VALUES", 0)
    names, out = {}, symagg("solve", *RUNS[1], "--probabilities=1,2,3", "--format=ipynb").out
    for cell in nbformat.reads(out, as_version=4).cells:
        if "load(" in cell.source:
            exec(cell.source, names)
    assert (names["test"].score, names["test"].n, names["problem"].is_population) == (
        "log",
        2,
        True,
    )


@pytest.mark.parametrize("command", [("exercises",), ("sample", "-n", "2")], ids=lambda c: c[0])
def test_other_commands_do_not_take_a_log_score_for_squared_loss(folder, command):
    (folder / "log.toml").write_text('score = "log"\ny = [1]\ncandidates = [[0.5], [0.9]]')
    assert "needs the squared loss" in symagg(*command, "log.toml").err


def test_bates_and_granger_from_a_file():
    assert exact(solved("errors.toml")["least_squares"]["weights"]) == ["3/4", "1/4"]
    cases = solved("letters.toml", "--constraint=sum-to-one")["least_squares"]["cases"]
    assert cases[0]["condition"] == "Eq(a + b, 2*c)"
    assert exact(cases[1]["weights"])[0] == "(b - c)/(a + b - 2*c)"


def test_symbols_typed_inline():
    out = symagg("solve", "-y0,1", "-f0,0", "-fc,c").out
    assert "T = c(c - 1)/log(2c - 1)" in out or "T = -c(1 - c)/log(2c - 1)" in out
    best = solved("-y0,1", "-f0,0", "-f2,2", "--prior", "1-p,p")["best_temperature"]
    assert exact(best["cases"][-1]["weights"]) == ["3/4", "1/4"]
    assert "two distinct risks" in solved("-y0", "-fa", "-fb", "-f1")["best_temperature"]["reason"]


@needs_pdflatex
@pytest.mark.parametrize("run", [RUNS[0], RUNS[1], ("letters.toml",)], ids=lambda run: run[0])
def test_the_latex_fits_its_pages(folder, run):
    assert "Overfull" not in compiled(symagg("solve", *run, "--format=latex").out, folder)


def test_a_table_of_log_likelihoods():
    problem = load("loo.csv", score="log-likelihood")
    assert (problem.names, problem.source.skipped) == (("a", "b"), ("(column 1)", "site"))
    assert problem.risks == (Rational(2000007, 6), oo)
    rows = symagg("table", "-f0,-1", "-f-1,0", "--score=log-likelihood", "-T1", "--format=csv").out
    # −log((1 + 1/e)/2)
    assert rows.splitlines()[1].endswith(",0.37988549304172248")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("-1.5,-2\n-1,-3\n", "add one that names the models"),
        ("y,a\n1,0.5\n0,0.25\n", "--score log"),
        ("k,a\n2001,-1\n2002,-2\n", '"k" does not look like'),
        ("time,a\n0.5,-1\n1.5,-2\n", '"time" does not look like'),
        ("a,b\n-1,-2\n-1,inf\n", 'row 3, column "b"'),
        ("row,a,b\nx,-1,-2\ny,-3,-5\nz,-2,-1\nTotal,-6,-8\n", "row 5"),
    ],
)
def test_a_doubtful_table_of_log_likelihoods_is_refused(folder, text, message):
    (folder / "bad.csv").write_text(text)
    with pytest.raises(SymaggError, match=message):
        load("bad.csv", score="log-likelihood")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('y = [0]\ncandidates = [["c"]]', '"c" is not a number'),
        ('symbols = ["c"]\ny = [0]\ncandidates = [["3 m"]]', 'm is not among the "symbols"'),
        ('y = [0]\n[candidates]\na = [0.5]\nscore = "log"', "move it above"),
        ('score = "log"\ngram = [[1]]', "cannot have the score log"),
        ("gram = [[1]]\ncovariance = [[1]]", "not both"),
        ("gram = [[1]]\nprobabilities = [1]", "no rows"),
    ],
)
def test_a_bad_problem_file_names_its_cause(folder, text, message):
    (folder / "bad.toml").write_text(text)
    with pytest.raises(SymaggError, match=message):
        load("bad.toml")


def test_candidates_may_still_have_the_names_of_newer_keys(folder):
    (folder / "flat.toml").write_text("y = [0]\nscore = [1]\ngram = [2]\nsymbols = [3]")
    assert load("flat.toml").names == ("score", "gram", "symbols")


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (("train.csv", "--test", "loo.csv"), "loo.csv"),
        (("train.csv", "--test", "test.csv", "-o", "test.csv"), "already uses"),
        (("train.csv", "--constraint", "positive"), "sum-to-one"),
        (("train.csv", "--intercept", "--steps"), "derivation"),
        (("train.csv", "--score", "log"), "needs 0 or 1"),
        (("train.csv", "--score", "brier"), "squared, log or log-likelihood"),
        (("rain.csv", "--score", "log", "--intercept"), "needs the squared loss"),
        (("errors.toml", "--constraint", "none"), "only a Gram matrix"),
        (("letters.toml", "--constraint", "none"), "only a Gram matrix"),
        (("letters.toml", "--test", "errors.toml"), "candidate"),
        (("-y0,1", "-f1,n/a"), "not a number"),
        (("-y0", "-f0", "--score=log-likelihood"), "leave out --y"),
    ],
)
def test_bad_input_is_one_clear_line(arguments, complaint):
    done = symagg("solve", *arguments)
    assert (done.status, done.out, done.err.count("\n")) == (2, "", 1)
    assert complaint in done.err
