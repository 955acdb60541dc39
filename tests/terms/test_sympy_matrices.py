"""SymPy's matrices, integrals and series, into `prove` and out of `to_sympy`."""

import pytest
import sympy
from sympy import Determinant, Identity, Integral, Inverse, MatrixSymbol, Sum, Trace, Transpose, oo

from symagg import SymaggError, prove
from symagg.notation import read, read_hypotheses
from symagg.terms.conversion import from_sympy, to_sympy

n, p, k = sympy.symbols("n p k")
C, r, t = sympy.symbols("C r t")
A, B, X = MatrixSymbol("A", n, n), MatrixSymbol("B", n, n), MatrixSymbol("X", n, p)
x, y, a, F = (
    MatrixSymbol("x", n, 1),
    MatrixSymbol("y", n, 1),
    *(MatrixSymbol(s, 2, 2) for s in "aF"),
)
M = sympy.ImmutableMatrix([[r, t], [3, 1]])
GIVEN = read_hypotheses(r"A, B \in \mathbb{R}^{n \times n}") + read_hypotheses(
    r"x, y \in \mathbb{R}^n"
)


def equal(left, right):
    return sympy.Eq(left, right, evaluate=False)


@pytest.mark.parametrize(
    ("left", "right", "wrong"),
    [
        (Transpose(A * B), B.T * A.T, A.T * B.T),
        (Inverse(A * B), B.I * A.I, A.I * B.I),
        (Transpose(a * F), F.T * a.T, a.T * F.T),
        (Determinant(C * A), C**n * Determinant(A), C * Determinant(A)),
        (Trace(X * (X.T * X).I * X.T), p, n),
        ((A + Identity(n)) ** 2, A**2 + 2 * A + Identity(n), sympy.ZeroMatrix(n, n)),
        (Determinant(M), r - 3 * t, r + 3 * t),
        (sympy.MatMul(Inverse(M), M), sympy.eye(2), M),
        (Trace(F), F[0, 0] + F[1, 1], F[0, 0] + F[0, 1]),
        (sympy.OneMatrix(1, n) * sympy.OneMatrix(n, 1), n * Identity(1), Identity(1)),
        (sympy.BlockMatrix([[A, B]]) * sympy.BlockMatrix([[x], [y]]), A * x + B * y, A * y + B * x),
        (sympy.Derivative(Trace(A * B), A), B.T, B),
        (Integral(sympy.exp(-(t**2)), (t, -oo, oo)), sympy.sqrt(sympy.pi), sympy.pi),
        (Integral(t * r, (t, 0, 1), (r, 0, 2)), 1, 2),
        (Sum(r**k / sympy.factorial(k), (k, 1, oo)), sympy.exp(r) - 1, sympy.exp(r)),
    ],
)
def test_a_claim_from_sympy_is_decided(left, right, wrong):
    assert prove(equal(left, right)).status == "proved"
    assert prove(equal(left, wrong)).status == "wrong"


@pytest.mark.parametrize(
    "claim",
    [
        equal(Integral(t, t), t**2 / 2),
        equal(Integral(t * sympy.Symbol("t", positive=True), (t, 0, 1)), 1),
        equal(sympy.HadamardProduct(A, B), A),
        equal(A * sympy.Symbol("A"), A),
        equal(sympy.Derivative(A * y, y), A),
    ],
)
def test_what_has_no_one_meaning_is_refused(claim):
    with pytest.raises(SymaggError):
        prove(claim)


@pytest.mark.parametrize(
    "expression",
    [
        (X.T * X + r * Identity(p)).I * X.T * y,
        A * B - B * A,
        sympy.log(Determinant(A)) + Trace(A * B) + A[0, 1],
        M,
        Integral(sympy.exp(-r * t), (t, 0, oo)) + Sum(r**k, (k, 0, oo)),
    ],
)
def test_round_trip(expression):
    matrices = {each.name: each for each in expression.atoms(MatrixSymbol)}
    assert to_sympy(from_sympy(expression), matrices) == expression


def test_the_residual_of_a_verdict_keeps_its_order():
    verdict = prove(equal(A * B, B * A))
    assert to_sympy(verdict.residual, given=[h for h, _ in verdict.hypotheses]) == A * B - B * A


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("A x^T y", Trace(x.T * y) * A),
        ("x^T y + 1", Trace(x.T * y) + 1),
        (r"\|x\|", sympy.sqrt(Trace(x.T * x))),
        ("|A + I_n|", Determinant(A + Identity(n))),
        ("x_1", x[0, 0]),
        (r"\int_{\mathbb{R}} t dt", Integral(t, (t, -oo, oo))),
        (r"\mathbf{1}\{t > 0\}", sympy.Piecewise((1, t > 0), (0, True))),
    ],
)
def test_a_formula_goes_to_sympy(source, expected):
    assert to_sympy(read(source), given=GIVEN) == expected


@pytest.mark.parametrize(
    "source",
    [
        *("Z^T", "A + 1", "A + I", "A x y", r"\exp(A)", "1/A", "x_0", "E[A]", r"E[Y \mid Z]"),
        *(
            r"\int f(t) dt",
            r"\int_0^1 t A dt",
            r"\sum_{k=1}^3 A^k",
            r"\sup_t f(t)",
            r"\mathbf{1}_D",
        ),
        r"\begin{pmatrix} 1 & 2 \\ 2 & 4 \end{pmatrix}^{-1}",
        r"\begin{pmatrix} 1 & 2 \\ 3 & 4 \end{pmatrix}^{10^9}",
    ],
)
def test_what_sympy_cannot_hold_is_refused(source):
    with pytest.raises(SymaggError):
        to_sympy(read(source), given=GIVEN)
