"""Answers and exercise files with matrices, integrals, series and probabilities."""

import pytest
import sympy

from symagg import SymaggError, grade
from symagg.exercises.key import read_key
from tests.cli.running import symagg
from tests.exercises.authored.test_files import posed

FIT = "(X^T X)^{-1} X^T y"
SQUARE = r"A, B \in \mathbb{R}^{n \times n}"
A, B = (sympy.MatrixSymbol(name, 3, 3) for name in "AB")


def matrix(rows):
    return rf"\begin{{pmatrix}} {rows} \end{{pmatrix}}"


TABLE = matrix(r"1 & 2 \\ 3 & 4")


@pytest.mark.parametrize(
    ("status", "answer", "key", "assuming"),
    [
        ("correct", r"\hat\beta = (X^\top X)^{-1} (y^\top X)^\top", FIT, ()),
        ("correct", "(X'X)^{-1}X'y", FIT, ()),
        ("incorrect", "2 " + FIT, FIT, ()),
        # These equal the key, but only for shapes that it does not require.
        ("undecided", "X^{-1} y", FIT, ()),
        ("undecided", "X^T y/(X^T X)", FIT, ()),
        ("undecided", "X^T (X X^T)^{-1} y", FIT, ()),
        ("correct", "(X^T X + c I)^{-1} X^T y", "X^T (X X^T + c I)^{-1} y", ()),
        ("incorrect", "BA", "AB", SQUARE),
        ("incorrect", "B A", A * B, ()),
        ("correct", "(B^T A^T)^T", A * B, ()),
        ("incorrect", "B A", r"\mathbf{A} \mathbf{B}", ()),
        ("correct", r"\mathbf{A} \mathbf{B}", r"\mathbf{A} \mathbf{B}", ()),
        ("correct", "I", "A^{-1} A", SQUARE),
        ("correct", "p", "tr(X (X^T X)^{-1} X^T)", r"X \in \mathbb{R}^{n \times p}"),
        ("correct", r"\langle x, y \rangle", "x^T y", ()),
        ("correct", matrix(r"1 & 3 \\ 2 & 4") + "^T", TABLE, ()),
        ("incorrect", TABLE + "^T", TABLE, ()),
        ("correct", matrix(r"-2 & 1 \\ 1.5 & -0.5"), TABLE + "^{-1}", ()),
        ("correct", r"\frac12" + matrix(r"2 & 4 \\ 6 & 8"), sympy.Matrix([[1, 2], [3, 4]]), ()),
        ("correct", "-2", r"\det" + TABLE, ()),
        ("correct", "0.886", r"\int_0^\infty e^{-x^2} dx", ()),
        ("incorrect", "sqrt(pi)", r"\int_0^\infty e^{-x^2} dx", ()),
        ("correct", "1.34", r"\int_0^1 e^{x^3} dx", ()),
        ("undecided", "1.64", r"\int_0^\infty x/(e^x - 1) dx", ()),
        ("incorrect", r"\int_0^2 x e^x \, dx", "1", ()),
        ("correct", r"\int_0^T t \, dt", "T^2/2", ()),
        ("correct", "1/a", r"\int_0^\infty e^{-a x} dx", "a > 0"),
        ("incorrect", "r/(1-r)", r"\sum_{k=0}^\infty r^k", "0 < r < 1"),
        ("incorrect", r"\sum_{i=1}^n x_i \sum_{i=1}^n y_i / n", r"\sum_{i=1}^n x_i y_i", ()),
        ("incorrect", "P(B|A)", "P(A|B)", ()),
        ("correct", "1 - P(X <= a)", "P(X > a)", ()),
        ("correct", "3", "E[X^4]", r"X \sim N(0, 1)"),
    ],
)
def test_an_answer(status, answer, key, assuming):
    assert grade(answer, key, assuming=assuming).status == status


RIDGE = r"""
schema = "symagg.exercise/1"
statement = 'Take $X$, $y$, square $A$ and $B$, $r > 0$ and $c = {@c@}$.'
assume = ['A, B \in \mathbb{R}^{n \times n}', 'r > 0']
[draw]
c = [5]
[derive]
H = '(X^T X + c I)^{-1} X^T'
[[parts]]
prompt = 'Find the fit.'
answer = 'H y'
[[parts]]
prompt = 'Expand $(A + cB)^2$.'
answer = 'A^2 + c A B + c B A + c^2 B^2'
mistakes = [{ answer = 'A^2 + 2 c A B + c^2 B^2', feedback = "They do not commute." }]
[[parts]]
prompt = 'Integrate.'
answer = '\int_0^\infty x e^{-c r x} dx'
[[parts]]
prompt = 'Invert.'
answer = '\begin{pmatrix} c & 1 \\ 1 & 1 \end{pmatrix}^{-1}'
"""


@pytest.mark.parametrize("suffix", ["md", "xml"])
def test_a_file_is_marked_from_its_stored_key(tmp_path, suffix):
    (tmp_path / "ridge.toml").write_text(RIDGE, encoding="utf-8")
    symagg("exercises", tmp_path / "ridge.toml", "-n", "1", "-o", tmp_path / f"sheet.{suffix}")
    fit, square, integral, inverse = read_key(tmp_path / "sheet-key.json").values()
    assert grade("X^T (X X^T + 5 I)^{-1} y", fit).status == "correct"
    assert grade(FIT, fit).status == "incorrect"
    assert grade("(A + 5B)(A + 5B)", square).status == "correct"
    assert grade("A^2 + 10 AB + 25 B^2", square).reason == "They do not commute."
    assert grade("0.04/r^2", integral).status == "correct"
    assert grade(matrix(r"0.25 & -0.25 \\ -0.25 & 1.25"), inverse).status == "correct"


@pytest.mark.parametrize(
    ("answer", "cause"),
    [("X y", "declare its shape"), (r"\int_0^\infty x/(e^x - 1) dx", "write its value")],
)
def test_an_answer_that_could_not_be_marked_is_refused(tmp_path, answer, cause):
    with pytest.raises(SymaggError, match=cause):
        posed(tmp_path, f"{RIDGE}[[parts]]\nprompt = 'And?'\nanswer = '{answer}'")
