import csv
import io
import json
from fractions import Fraction

import mpmath
import nbformat
import pytest

from symagg.reports import workbook
from tests.cli.running import symagg
from tests.render.test_formats import compiled, needs_pdflatex

TUTORIAL = ("--y", "0,1", "--candidate", "0,0", "--candidate", "2,2")
PROBE = ("-y", "0,1,2,4", "-f", "a=0,0,2,1", "-f", "b=1,1,1,2", "-f", "c=3,1,0,4")


def exact(numbers):
    return [number["exact"] for number in numbers]


@pytest.fixture
def data(tmp_path):
    path = tmp_path / "data.csv"
    path.write_text("date,load,=1+1,Zoë's,other\n2020-01-01,0,0,2,9\n2020-01-02,1,0,2,7\n", "utf-8")
    return path


def test_probabilities_may_be_formulas():
    problem = ("-y", "0,1", "-f", "0,0", "-f", "1,1", "--probabilities", "1 - p, p")
    done = symagg("solve", *problem, "--format", "json")
    assert exact(done.json["risks"]) == ["p", "1 - p"]
    assert done.json["exponential_weights"]["risk_in_q"]["exact"] == "-2*p*q + p + q**2"
    assert "needs rational data" in symagg("solve", *problem, "--steps").err


def test_the_name_of_the_probabilities_may_hold_a_comma(tmp_path):
    (tmp_path / "a.csv").write_text('y,a,"share, %"\n0,0,75\n1,0,25\n')
    done = symagg("solve", tmp_path / "a.csv", "--probabilities", "share, %", "--format", "json")
    assert exact(done.json["risks"]) == ["1/4"]


def test_the_tutorial_in_the_terminal():
    done = symagg("solve", *TUTORIAL)
    assert (done.status, done.err) == (0, "")
    for fact in ("5/2", "1/(1 + exp(2/T))", "1/2 - 2q + 4q^2", "2/log(3)", "0.119203", "3/4"):
        assert fact in done.out
    assert done.out.count("proved") == 3


def test_the_tutorial_as_json():
    result = symagg("solve", *TUTORIAL, "-T", "1", "--digits", "5", "--format", "json").json
    assert result["schema"] == "symagg.result/1"
    assert exact(result["risks"]) == ["1/2", "5/2"]
    assert result["best_temperature"]["temperature"] == {"exact": "2/log(3)", "decimal": "1.8205"}
    assert exact(result["least_squares"]["weights"]) == ["3/4", "1/4"]
    assert result["table"]["rows"][0]["weights"][1]["decimal"] == "0.11920"
    assert set(result["identities"].values()) == {"proved"}


@pytest.mark.parametrize(
    ("arguments", "statement"),
    [
        (("-y0,1", "-f0,0", "-f1,1"), "flat"),
        (("-y0,1", "-f0,0", "-f1,1"), "f1, f2 tie exactly"),
        (("-y0", "-f1", "-f3"), "not attained"),
        (("-y0", "-f1", "-f-2", "-f5"), "4.478"),
        (("-y0", "-f1", "-f-2", "-f5"), "10.42"),
        (("-y1", "-f0", "-f2", "-f3"), "least Euclidean norm"),
        ((*PROBE, "--prior", "4,1,3"), "3/8"),
        ((*TUTORIAL, "--probabilities", "3,1"), "normalised: 3/4, 1/4"),
    ],
)
def test_the_report_says_what_is_special(arguments, statement):
    assert statement in symagg("solve", *arguments).out


@pytest.mark.parametrize("command", ["solve", "table"])
def test_the_columns_used_and_skipped_are_named(command, data):
    out = symagg(command, data, "--response", "load").out
    assert "Response: load. Candidates: =1+1, Zoë's, other. Skipped: date." in out


def test_candidates_picks_columns(data):
    options = ("--response", "load", "--candidates", "other, =1+1", "--format", "json")
    assert symagg("solve", data, *options).json["names"] == ["other", "=1+1"]


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ((), "give a file, or data"),
        (("a.csv", *TUTORIAL), "not both"),
        (("missing.csv",), "missing.csv"),
        ((*TUTORIAL, "-T", "-1"), "negative"),
        ((*TUTORIAL, "-T", "T"), "needs numbers"),
        ((*TUTORIAL, "--prior", "1,-1"), "negative"),
        ((*TUTORIAL, "--digits", "0"), "digits"),
        ((*TUTORIAL, "--digits", "10001"), "limit"),
        ((*TUTORIAL, "--response", "y"), "applies to a file"),
        ((*TUTORIAL, "--plot", "a.gif"), ".png, .svg, .pdf"),
        ((*TUTORIAL, "-f", "1"), "has 1 value"),
        ((*TUTORIAL, "-f", "1,nan"), "not a finite number"),
    ],
)
def test_bad_input_is_one_clear_line(arguments, complaint):
    done = symagg("solve", *arguments)
    assert (done.status, done.out, done.err.count("\n")) == (2, "", 1)
    assert complaint in done.err


def test_the_input_is_never_overwritten(data):
    before = data.read_bytes()
    assert symagg("solve", data, "--response", "load", "-o", data).status == 2
    assert data.read_bytes() == before


def test_a_large_report_is_short_and_its_json_complete(tmp_path):
    rows = [[(i * i + 3 * j * i + j**3) % 101 / 7 for j in range(61)] for i in range(80)]
    lines = [["y", *(f"m{j}" for j in range(60))], *rows]
    (path := tmp_path / "large.csv").write_text("\n".join(",".join(map(str, r)) for r in lines))
    text = symagg("solve", path, "--steps").out.splitlines()
    assert len(text) < 250
    assert max(map(len, text)) <= 100
    weights = symagg("solve", path, "--format", "json").json["least_squares"]["weights"]
    assert sum(map(Fraction, exact(weights))) == 1


def test_a_plot_goes_beside_the_report(tmp_path):
    assert "2/log(3)" in symagg("solve", *TUTORIAL, "--plot", tmp_path / "a.svg").out
    assert "best temperature" in (tmp_path / "a.svg").read_text()


@needs_pdflatex
def test_the_latex_report_fits_its_pages(tmp_path):
    source = symagg("solve", *PROBE, "--prior=4,1,3", "-T3", "--steps", "--format=latex").out
    assert "Overfull" not in compiled(source, tmp_path)


@pytest.mark.parametrize("most_written", [0, 100])
def test_the_notebook_runs(data, monkeypatch, most_written):
    monkeypatch.setattr(workbook, "MAX_WRITTEN_VALUES", most_written)
    options = ("--response", "load", "--prior", "1,2,1", "--steps", "--format", "ipynb")
    notebook = nbformat.reads(symagg("solve", data, *options).out, as_version=4)
    nbformat.validate(notebook)
    names = {}
    for cell in notebook.cells:
        if cell.cell_type == "code":
            exec(cell.source, names)
    assert names["problem"].names == ("=1+1", "Zoë's", "other")
    assert names["problem"].prior == (Fraction(1, 4), Fraction(1, 2), Fraction(1, 4))


def test_a_csv_table_agrees_with_mpmath(data):
    options = ("--response=load", "--candidates==1+1,Zoë's", "--digits=60", "--format=csv")
    done = symagg("table", data, *options, "-T", "1/2, 1e300", "-T", "inf")
    header, first, second, last = csv.reader(io.StringIO(done.out))
    assert header == ["T", "'=1+1", "Zoë's", "risk"]
    assert [first[0], second[0], last[0]] == ["0.5", "1e+300", "inf"]
    with mpmath.workdps(100):
        assert first[2] == mpmath.nstr(1 / (1 + mpmath.exp(4)), 60, strip_zeros=False)


def test_a_temperature_may_be_a_formula():
    rows = symagg("table", *TUTORIAL, "-T", "2/log(3),inf", "--digits=3", "--format=csv").out
    assert rows.splitlines()[1:] == ["1.82,0.750,0.250,0.250", "inf,0.500,0.500,0.500"]


@pytest.fixture
def result(tmp_path):
    assert symagg("solve", *PROBE, "-o", tmp_path / "result.json").status == 0
    return tmp_path / "result.json"


def changed(path, change):
    document = json.loads(path.read_text())
    change(document)
    path.write_text(json.dumps(document))
    return path


def test_verify_accepts_what_solve_wrote(result):
    done = symagg("verify", result)
    assert done.status == 0
    assert "Uniqueness is covered" in done.out


def test_verify_says_when_uniqueness_is_not_covered(result):
    changed(result, lambda document: document["least_squares"].pop("unique"))
    assert symagg("verify", result, "--format", "json").json["covers_uniqueness"] is False


def test_verify_refuses_other_weights(result):
    changed(result, lambda document: document["least_squares"]["weights"].reverse())
    done = symagg("verify", result, "--format", "json")
    assert (done.status, done.json["status"]) == (1, "refused")


def test_verify_calls_anything_else_bad_input(result):
    assert symagg("verify", changed(result, lambda document: document.pop("problem"))).status == 2


def test_a_search_over_too_many_scales_is_refused_and_the_rest_is_solved():
    done = symagg("solve", "-y", "0", "-f", "1e2000", "-f", "-1", "-f", "2", "--format", "json")
    assert "limit" in done.json["best_temperature"]["reason"]
    assert done.json["least_squares"]["risk"]["exact"] == "0"
