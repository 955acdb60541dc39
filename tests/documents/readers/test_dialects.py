"""What Pandoc, bookdown, MyST, GitHub and LaTeX's packages add is read, or is reported."""

import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from symagg.documents.readers import read_documents, read_text
from symagg.documents.source import Begin, End, Formula, Reference, Table, formulas, words
from tests.documents.readers.reading import faults, only, rows, tex


def notebook(*cells):
    cells = [{"cell_type": kind, "metadata": {}, "source": text} for kind, text in cells]
    return json.dumps({"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": cells})


MARKDOWN = [
    *(f"{mark} One.\n\n    $$a=b$$" for mark in ("a.", "b)", "(c)", "iv.", "(2)", "#.", "(@x)")),
    "A.  One.\n\n    So $a=b$.",
    "1. One\n    a. Two\n\n        $a=b$",
    "Term\n:   One.\n\n    So $a=b$.",
    "Term\n\n  ~ One.\n\n    So $a=b$.",
    "```{lemma}\n$a=b$\n```",
    "```{proof, echo=TRUE}\n$a=b$\n```",
    "```{block2, type='rmdnote'}\n$a=b$\n```",
    "```{asis}\n$a=b$\n```",
    "```{=latex}\n\\begin{equation}a=b\\end{equation}\n```",
    "````{grid} 2\n```{grid-item-card} One\n:link: x\n$a=b$\n```\n````",
    "```{note} So $a=b$.\n```",
    '!!! note "So $a=b$"',
    '::: {.callout-note title="So $a=b$"}\nOne.\n:::',
    "---\n# Title\nSo $a=b$.\n---",
    "---\nNote: one.\nSo $a=b$.\n\n---",
    '=== "Tab"\n\n    So $a=b$.',
    "```{figure} a.png\n:caption: So $a=b$\n```",
    "% of them, $a=b$.",
    r"\begin{cases} a=b \end{cases}",
    r"\newenvironment{eq}{\begin{align}}{\end{align}} \begin{eq} a&=b \end{eq}",
    '<script type="math/tex">a=b</script>',
    r"\begin{empheq}{align} a&=b \end{empheq}",
    r"\begin{equation} a=b (\#eq:one) \end{equation}",
]
LATEX = [
    r"\begin{empheq}[box=\fbox, left={\empheqlbrace}]{align*} a&=b \end{empheq}",
    r"\begin{empheq}{alignat=2} a&=b \end{empheq}",
    r"\begin{numcases}{} a=b \end{numcases}",
    r"\NewEnviron{eq}{\begin{equation}\BODY\end{equation}} \begin{eq} a=b \end{eq}",
    r"\NewEnviron{eq}[1]{\[#1=\BODY\]} \begin{eq}{a} b \end{eq}",
    r"\NewDocumentEnvironment{eq}{O{a} +b}{\[#1=#2\]}{} \begin{eq} b \end{eq}",
    r"\NewDocumentEnvironment{eq}{}{\begin{align}}{\end{align}} \begin{eq} a=b \end{eq}",
    r"\newenvironment{eq}{\align}{\endalign} \begin{eq} a&=b \end{eq}",
    r"\newenvironment{e}{\[}{\]}\newenvironment{f}{\begin{e}}{\end{e}}\begin{f}a=b\end{f}",
    r"\NewDocumentCommand\f{s o m}{\IfBooleanT{#1}{-}\IfNoValueTF{#2}{#3}{#2}} $\f a=\f[b]c$",
    r"\begin{theorem}[Case $a=b$] One. \end{theorem}",
    r"\[a=b \marginnote{By $c$.}\]",
    r"\newif\ifa \ifa $c=d$ \ifx\p\q \else \fi $c\iff d$ \else $a=b$ \fi",
    r"\newif\ifa \atrue \ifa $a=b$ \else $c=d$ \fi",
    r"\iffalse \end{document} \fi $a=b$",
    r"\ifdefined\loaded \endinput \fi $a=b$",
    r"\iffalse never closed $a=b$",
    "\\[\n\\iffalse\n c\n\\else\n a\n\\fi\n=b\\]",
    "\\newcommand\\f{\n b\n}\\[a=\n\\f\n\\]",
]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        *((text, "a.Rmd") for text in MARKDOWN),
        *((text, "a.tex") for text in LATEX),
        (notebook(("markdown", "# T"), ("markdown", "---\nSo: $a=b$\n\n---")), "a.ipynb"),
        (notebook(("code", "%%latex\n\\begin{align}a=b\\end{align}")), "a.ipynb"),
        (notebook(("raw", "---\nx: \\def\\c{b}\n---"), ("markdown", r"$a=\c$")), "a.ipynb"),
    ],
)
def test_a_formula_is_read(text, name):
    assert (tex(text, name), faults(read_text(text, name))) == (["a=b"], [])


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("```{mystery}\nSo $a=b$.\n```", "a.md"),
        ("```{eval-rst}\n.. math::\n\n   a=b\n```", "a.md"),
        ("Text.\n\n    $$\n    a=b\n    $$", "a.md"),
        ("```\nnever closed\n\nSo $a=b$.", "a.md"),
        ("<math><mi>a</mi><mo>=</mo><mi>b</mi></math>", "a.md"),
        (notebook(("raw", r"\[a=b\]")), "a.ipynb"),
        (r"\begin{mystery} 1+1=3 \end{mystery}", "a.tex"),
        ("\\begin{mystery}\n1+1=3\n\\end{mystery}", "a.md"),
        (r"So \eq{1+1=3} holds. \geometry{margin=1in}", "a.tex"),
        (r"\begin{mystery} x &= \text{one if $y$} \end{mystery}", "a.tex"),
        ("So we have \\beq x^2 = 4 \\eeq and are done.", "a.tex"),
        ("\\beq 1+1 = 3 \\eeq", "a.tex"),
        (r"\begin{algorithmic}\State $a=b$\end{algorithmic}", "a.tex"),
        (r"\begin{tikzpicture}\node[x=1] {$a=b$};\end{tikzpicture}", "a.tex"),
    ],
)
def test_a_formula_that_is_not_read_is_reported(text, name):
    assert len(faults(read_text(text, name))) == 1


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("```{r a, echo=FALSE}\nx$a = y$b # $a=b$\n```", "a.Rmd"),
        ("```{mystery}\nx$a = y$b\n```", "a.md"),
        ("Text.\n\n    A=$HOME B=$PWD; echo $(x) = $(y)", "a.md"),
        ("---\n# note\ntitle: $a=b$\nauthor:\n  - me\n- you\n\nlong key: >\n  x\n---", "a.md"),
        (r"\begin{center}\includegraphics[width=3cm]{a_b}\label{f_1}\end{center}", "a.tex"),
        (r"\begin{itemize}\item<2-> One, as p < 0.05. \parindent=0pt\end{itemize}", "a.tex"),
        (r"\begin{tikzpicture}[x=1cm]\node {$a$}; \node[y=2] {$b$};\end{tikzpicture}", "a.tex"),
    ],
)
def test_what_holds_no_formula_is_not_reported(text, name):
    assert list(formulas(read_text(text, name).items)) == []


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (r"\frac12\\,(2+4)\\;=\\!3", [r"\frac12\,(2+4)\;=\!3"]),
        (r"\left\\{a\right\\}=\\{b\\}", [r"\left\{a\right\}=\{b\}"]),
        (r"\\|a\\|=|b|", [r"\|a\|=|b|"]),
        (r"D(a\\|b)=c\\_1", [r"D(a\|b)=c_1"]),
        (r"\\frac{a}{b}=\\pi", [r"\frac{a}{b}=\pi"]),
        (r"\begin{pmatrix}1\\\\2\end{pmatrix}", [r"\begin{pmatrix}1\\2\end{pmatrix}"]),
        (r"a=1\\|b|=2\\|c|=3", ["a=1", "|b|=2", "|c|=3"]),
        (r"a=1\\{b}=2\\c=3", ["a=1", "{b}=2", "c=3"]),
        (r"a=1\newline b=2", ["a=1", "b=2"]),
        (r"\symbf{x}=\symbfit{y}\symcal L\symup{d}", [r"\mathbf{x}=\mathbf{y}\mathcalL\mathrm{d}"]),
    ],
)
def test_spellings(written, meant):
    assert tex(f"$${written}$$") == meant


@pytest.mark.parametrize(
    "text",
    [
        r"\begin{numcases}{f=} 1 & if $x>0$ \\ 0 & otherwise \end{numcases}",
        r"\begin{empheq}[left={f=\empheqlbrace}]{align} 1 & \text{if} x>0 \\ 0 & \text{otherwise}"
        r"\end{empheq}",
    ],
)
def test_cases_keep_their_left_side(text):
    assert tex(text, "a.tex") == [r"f=\begin{cases}1&\text{if}x>0\\0&\text{otherwise}\end{cases}"]


def test_bookdown_names_theorems_and_equations():
    text = '```{theorem, sq, name="Square"}\n$$a=b (\\#eq:a)$$\n```\nBy \\@ref(eq:a).'
    assert only(Begin, text) == [Begin("theorem", "Square", "thm:sq")]
    assert only(End, text) == [End("theorem")]
    assert [formula.labels for formula in only(Formula, text)] == [("eq:a",)]
    assert only(Reference, text) == [Reference("eq:a")]


@pytest.mark.parametrize(
    "text",
    [
        "  $x$   Some $y$\n-----   ------\n    1   $a = b$\n 1,700  two words\n\nAfter.",
        "    $x$  Some $y$\n    ---- -----\n    1    $a = b$\n    1700 two words\n    ----\nAfter.",
        "------------\n$x$   Some\n      $y$\n----- ------\n1     $a = b$\n\n1700  two\n"
        "      words\n------------\nAfter.",
        "+------+---------+\n| $x$  | Some $y$|\n+======+=========+\n| 1    | $a = b$ |\n"
        "+------+---------+\n| 1700 | two     |\n|      | words   |\n+------+---------+\nAfter.",
        "```{list-table}\n:header-rows: 1\n\n* - $x$\n  - Some $y$\n* - 1\n  - $a = b$\n* - 1 700\n"
        "  - two\n    words\n```\nAfter.",
    ],
)
def test_tables(text):
    (table,) = only(Table, text)
    said = [[words(cell.items) for cell in row] for row in (table.header, *table.rows)]
    assert said == [["", "Some"], ["", ""], ["", "two words"]]
    assert tex(text) == ["x", "y", "1", "a=b", "1700"]
    assert words(read_text(text).items) == "After."


def test_beside_a_decimal_comma_no_comma_groups_digits():
    (table,) = only(Table, "| $x$ | $y$ |\n|-|-|\n| 0,5 | 1,700 |")
    assert all(cell.items[0].fault for cell in table.rows[0])


@pytest.mark.parametrize(
    ("between", "value"),
    [
        (r"{\def\n{2}}", "1"),
        (r"\begin{example}\renewcommand{\n}{2}\end{example}", "1"),
        (r"\begingroup\def\n{2}{\def\n{3}}\endgroup", "1"),
        (r"\[\def\n{2}\] $\def\n{3}$", "1"),
        (r"{\def\n{3}\gdef\n{2}}", "2"),
        (r"{\global\let\n=2}", "2"),
        (r"\def\m{2}\edef\n{\m}\def\m{3}", "2"),
        (r"\newif\ifa\atrue\ifa\def\n{2}\else\def\n{3}\fi", "2"),
        (r"\newif\ifa{\atrue}\ifa\def\n{2}\else\def\n{3}\fi", "3"),
        (r"\newif\ifa{\global\atrue}\ifa\def\n{2}\fi", "2"),
        (r"\ifdefined\n\def\n{2}\else\def\n{3}\fi", "2"),
        (r"\ifx\a\b\def\m{2}\else\def\m{2}\fi\let\n\m", "2"),
        (r"\AtBeginDocument{\def\m{2}}\let\n\m", "2"),
        (r"\ifnum\x>1 \def\n{2}\fi", r"\n"),
        (r"\ifx\a\b\gdef\n{2}\fi", r"\n"),
        (r"\ifthenelse{\x}{\def\m{2}}{\def\m{3}}\let\n\m", r"\m"),
    ],
)
def test_the_scope_of_a_definition(between, value):
    assert tex(rf"\def\n{{1}} {between} $\n$", "a.tex") == [value]


def test_a_definition_in_markdown_outlives_its_formula():
    assert tex(r"${\def\n{2}}$ $\n$")[-1] == "2"


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def read(files, path):
        for name, text in files.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text(text)
        (document,) = read_documents([path])
        return [f.fault or f.rows[0].tex.text for f in formulas(document.items)]

    return read


def test_imports_look_in_their_own_folder_first(read):
    files = {
        "main.tex": r"\newcommand\ch[1]{\import{#1/}{one}} \ch{a} \input two",
        "a/one.tex": r"\input{two} \subimport{b/}{two}",
        "a/two.tex": "$1$",
        "a/b/two.tex": "$2$",
        "two.tex": "$3$",
    }
    assert read(files, "main.tex") == ["1", "2", "3"]


def test_a_child_of_knitr(read):
    files = {"a.Rmd": "```{r, child=c('b.Rmd', 'c.Rmd')}\n```", "b.Rmd": "$1$", "c.Rmd": "$2$"}
    assert read(files, "a.Rmd") == ["1", "2"]


@pytest.mark.parametrize("mark", [".git/HEAD", "pyproject.toml", "_quarto.yml"])
def test_inputs_reach_the_root_and_no_further(read, mark):
    files = {
        f"book/{mark}": "",
        "book/ch/a.tex": r"\input{../macros} $\x$ \input{../../secret} \import{../../}{secret}",
        "book/macros.tex": r"\def\x{1}",
        "secret.tex": "$2$",
    }
    inside, *outside = read(files, "book/ch/a.tex")
    assert inside == "1"
    assert ["outside the project" in fault for fault in outside] == [True, True]


def test_a_folder_that_is_asked_for_is_a_project(read):
    assert read({"b/ch/a.tex": r"\input{../m} $\x$", "b/m.tex": r"\def\x{1}"}, "b") == ["1"]


PIECES = [
    *"${}|&\n\\=a -+:[]*",
    *(
        "\n\n",
        "---  ---\n",
        "-------\n",
        "+--+--+\n",
        "```",
        "{list-table}\n",
        "* - ",
        "(a) ",
        "\\\\",
    ),
    *(r"\newif", r"\ifa", r"\atrue", r"\iffalse", r"\ifx", r"\else", r"\fi", r"\global", r"\edef"),
    *(r"\NewEnviron", r"\NewDocumentCommand", r"\IfValueTF", r"\import", r"\input", r"\footnote"),
    *(r"\begin{empheq}", r"\end{empheq}", r"\begin{numcases}", r"\end{numcases}", "{align}"),
]


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=30), st.sampled_from(["a.md", "a.tex"]))
def test_any_text_is_read_and_each_row_has_its_place(pieces, name):
    text = "".join(pieces)
    assert all(0 <= row.tex.span().start <= len(text) for row in rows(text, name))
