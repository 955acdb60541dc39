import csv
import io
import json
import shutil
import subprocess
from fractions import Fraction

import nbformat
import pytest
import sympy
from hypothesis import given
from markdown_it import MarkdownIt

from symagg import Problem, SymaggError
from symagg.render import mathjax, terminal
from symagg.render.formats import FORMATS, write
from symagg.render.report import (
    CodeListing,
    Math,
    Numeral,
    Paragraph,
    Report,
    ReportHeading,
    ReportTable,
    Strong,
)
from tests.render.odd import NAMES, report_of, texts

MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])
needs_pdflatex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is absent")


def compiled(source, folder):
    (folder / "page.tex").write_text(source, encoding="utf-8")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "page.tex"]
    done = subprocess.run(command, cwd=folder, capture_output=True)
    log = done.stdout.decode(errors="replace")
    assert done.returncode == 0, log[-1500:]
    return log


@pytest.mark.parametrize("format", FORMATS)
def test_no_format_lets_a_control_character_through(format):
    written = write(report_of(NAMES[5:6]), format)
    assert "red" in written
    assert not set(written) & set("\x1b\x07\u202e")


def test_an_unknown_format_is_refused():
    with pytest.raises(SymaggError, match="choose from text, markdown"):
        write(Report("", []), "pdf")


@given(texts.map(str.strip).filter(bool))
def test_markdown_reads_back_as_the_same_text(text):
    report = Report("", [ReportHeading(text), Paragraph(text), ReportTable([text], [[text]])])
    tokens = MARKDOWN.parse(write(report, "markdown"))
    lines = [token.children for token in tokens if token.type == "inline"]
    assert [[(part.type, part.content) for part in line] for line in lines] == [
        [("text", text)]
    ] * 4


@pytest.mark.parametrize("text", ["---", "- a", "+", "1. a", "12) a", "===", "> a", "# a #"])
def test_a_markdown_paragraph_opens_no_other_block(text):
    tokens = MARKDOWN.parse(write(Report("", [Paragraph(text)]), "markdown"))
    assert [tokens[0].type, tokens[1].children[0].content] == ["paragraph_open", text]


def test_markdown_code_cannot_close_its_own_fence():
    (token,) = MARKDOWN.parse(write(Report("", [CodeListing("```\n# a")]), "markdown"))
    assert token.content == "```\n# a\n"


def test_a_bar_in_a_formula_does_not_end_a_markdown_cell():
    report = Report("", [ReportTable(["a", "b"], [[Math("|x|", "|x|"), "last"]])])
    assert "<td>last</td>" in MARKDOWN.render(write(report, "markdown"))


@needs_pdflatex
def test_latex_compiles_whatever_the_names(tmp_path):
    latin = "".join(map(chr, range(0xA0, 0x250)))
    compiled(write(report_of([*NAMES, latin, "∑ √ − “a” – € ① ½ ﬁ e\u0301"]), "latex"), tmp_path)


@needs_pdflatex
def test_latex_keeps_wide_tables_and_long_numbers_on_the_page(tmp_path):
    wide = ReportTable(list("abcdefghijklmnop"), [[Numeral("3.14159265")] * 16])
    long = ReportTable(
        ["T", "risk"], [[1, Numeral("0." + "3" * 10_000)], [2, Numeral("1e-" + "9" * 300)]]
    )
    assert "Overfull" not in compiled(write(Report("", [wide, long]), "latex"), tmp_path)


@needs_pdflatex
def test_the_jupyter_formula_is_latex_too(tmp_path):
    formula = (
        Problem([0, 1], {"a_b & 5%": [0, 0], "$\\x{^~#": [2, 2]}).least_squares()._repr_latex_()
    )
    start = r"\documentclass{article}\usepackage{amsmath}\begin{document}"
    compiled(start + formula + r"\end{document}", tmp_path)


def test_mathjax_text_holds_no_command():
    assert mathjax.words(r"\href{x}") == r"\backslash \text{href}\{\text{x}\}"


@pytest.mark.parametrize("name", ["=1+1", "+1", "-2+3", "@SUM(A1)", " =1", "\t=1"])
def test_csv_text_is_never_a_formula_and_numbers_stay_numbers(name):
    written = write(Report("", [ReportTable([name, "b"], [[Numeral("-0.5"), -3]])]), "csv")
    header, row = csv.reader(io.StringIO(written))
    assert header[0].startswith("'")
    assert row == ["-0.5", "-3"]


def test_csv_needs_a_table():
    with pytest.raises(SymaggError, match="no table"):
        write(Report("", [Paragraph("words")]), "csv")


def test_json_gives_exact_and_decimal():
    data = {"t": 2 / sympy.log(3), "q": sympy.Symbol("q"), "f": lambda: [Fraction(1, 8), sympy.oo]}
    assert json.loads(write(Report("", [], data, digits=2), "json")) == {
        "t": {"exact": "2/log(3)", "decimal": "1.8"},
        "q": {"exact": "q", "decimal": None},
        "f": [{"exact": "1/8", "decimal": "0.13"}, {"exact": "oo", "decimal": "inf"}],
    }


def test_json_holds_integers_of_any_length():
    data = {"x": sympy.Rational(1, 10**5000)}
    assert json.loads(write(Report("", [], data), "json"))["x"]["exact"] == "1/1" + "0" * 5000


def test_a_notebook_is_valid_and_the_same_each_time():
    report = Report(
        "Title", [Paragraph("$1 or $2"), CodeListing("1 + 1", "python"), ReportHeading("Next")]
    )
    notebook = nbformat.reads(write(report, "ipynb"), as_version=4)
    nbformat.validate(notebook)
    assert [cell.cell_type for cell in notebook.cells] == ["markdown", "code", "markdown"]
    assert notebook.cells[0].source.count(r"<span>\$</span>") == 2
    assert write(report, "ipynb") == write(report, "ipynb")


def test_terminal_columns_line_up_under_wide_characters():
    lines = write(Report("", [ReportTable(["a", "b"], [["中文", 1], ["e\u0301", 2]])]), "text")
    assert lines.splitlines()[2:] == ["中文  1", "e\u0301     2"]


def test_a_wide_terminal_table_repeats_its_first_column():
    table = ReportTable(["T", *(f"column{j:02}" for j in range(30))], [["row", *range(30)]])
    lines = write(Report("", [table]), "text").splitlines()
    assert max(map(len, lines)) <= terminal.PAGE_WIDTH
    rows = [line.split() for line in lines if line.startswith("row")]
    assert [int(cell) for row in rows for cell in row[1:]] == list(range(30))


def test_colour_is_only_on_request():
    report = Report("", [Paragraph(Strong("wrong", "bad"))])
    assert write(report, "text") == "wrong\n"
    assert terminal.write(report, colour=True) == "\x1b[1;31mwrong\x1b[0m\n"
