import shutil
import subprocess
from fractions import Fraction

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from symagg.exercises.authored import tex
from symagg.exercises.authored.template import Template
from symagg.exercises.quiz_html import as_html
from symagg.notation import read
from symagg.render.formats import write
from symagg.render.report import Equation, Items, Math, Paragraph, Report, ReportTable
from symagg.terms.conversion import to_sympy
from symagg.terms.textbook import textbook

x = sympy.Symbol("x")
# Wording, and what it means.
PLACES = {
    "{@a@}^2": lambda a, b: a**2,
    "x - {@a@}": lambda a, b: x - a,
    "{@a@} x + {@b@}": lambda a, b: a * x + b,
    "{@a@}{@b@}": lambda a, b: a * b,
    "2{@a@}": lambda a, b: 2 * a,
    "{@a@} 2": lambda a, b: 2 * a,
    r"{@a@}\frac12": lambda a, b: a / 2,
    r"\frac12 {@a@}": lambda a, b: a / 2,
    "x^{@a@}": lambda a, b: x**a,
    "x^2 {@a@}": lambda a, b: x**2 * a,
    "1/{@a@}": lambda a, b: 1 / a,
    "{@a@}/{@b@}": lambda a, b: a / b,
    r"\frac{@a@}{@b@}": lambda a, b: a / b,
    r"\frac{1 - {@a@}}{{@b@}}": lambda a, b: (1 - a) / b,
    r"\sqrt{@a@} \cdot {@b@}": lambda a, b: sympy.sqrt(a) * b,
    r"\exp {@a@}": lambda a, b: sympy.exp(a),
    "-{@a@} - {@b@}": lambda a, b: -a - b,
}
VALUES = st.one_of(
    st.fractions(-20, 20, max_denominator=4).filter(bool).map(sympy.Rational),
    st.sampled_from([x + 1, 2 * x, 1 - x, -x, x**2, x / 3, 3 * sympy.sqrt(2)]),
)


def filled(source, **values):
    return Template(source, read).fill(lambda hole: textbook(sympy.S(values[hole.name])))


@settings(max_examples=300, deadline=None, derandomize=True)
@given(st.sampled_from(sorted(PLACES)), VALUES, VALUES)
def test_a_value_means_the_same_wherever_it_stands(place, a, b):
    (latex,) = filled(f"${place}$", a=a, b=b).formulas
    difference = to_sympy(read(latex)) - PLACES[place](a, b)
    assert abs(difference.subs(x, Fraction(7, 5)).evalf(30)) < 1e-20, latex


def test_paragraphs_lists_tables_and_displays():
    source = "One\nline, \\$5.\n\n- a\n- {@a@}\n\n"
    source += "| p | q |\n|---|--:|\n| $|x|$ | 2 |\nSo $$x\n= 1$$ it is."
    found = filled(source, a=3)
    assert [type(block) for block in found.blocks] == [
        *(Paragraph, Items, ReportTable),
        *(Paragraph, Equation, Paragraph),
    ]
    assert found.blocks[0].text == ("One line, $5.",)
    assert found.blocks[2].rows == [[[Math("|x|", "|x|")], ["2"]]]
    assert found.source.count("\n") == source.count("\n")


def test_wording_stays_text():
    source = r"<script> \input{x} {1:SA:=y} [a](b) 5% & $<b>[a](b){1:NM:=2}$"
    report = Report("", filled(source).blocks)
    assert r"\input" not in write(report, "latex") and r"5\% \&" in write(report, "latex")
    markdown, html = write(report, "markdown").replace(r"\<", ""), as_html(report.blocks)
    assert not any(mark in markdown for mark in ("<script", "<b>", "[a](b)"))
    assert not any(mark in html for mark in ("<script", "<b>", "{1:SA", "{1:NM"))


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_pdflatex_knows_every_command_that_is_let_through(tmp_path):
    names = sorted(command[1:] for command in tex.COMMANDS if command[1:].isalpha())
    tests = "".join(rf"\ifdefined\{name}\else\errmessage{{{name}}}\fi" + "\n" for name in names)
    (tmp_path / "t.tex").write_text(write(Report("", [Paragraph(Math(tests, ""))]), "latex"))
    command = ["pdflatex", "-interaction=nonstopmode", "-draftmode", "t.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True)
    assert done.returncode == 0, done.stdout[-800:]
