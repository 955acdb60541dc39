"""Sixty identities and gradients in matrices of any size, half of them false, against SymPy.

SymPy proves a claim if `doit`, `expand` or `simplify` takes the difference to 0. It refutes one by
putting in small matrices of integers. Each side is timed once a claim, on its first sight of it.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from random import Random
from types import FunctionType
from typing import Any

import sympy
from sympy import Determinant as det
from sympy import Identity, MatrixSymbol, Trace, exp, log
from sympy.core.cache import clear_cache

from benchmarks.timing import Row
from symagg import prove

n, p = sympy.symbols("n p", integer=True, positive=True)
c = sympy.Symbol("c", positive=True)
A, B, C = (MatrixSymbol(name, n, n) for name in "ABC")
X, Z, K = MatrixSymbol("X", n, p), MatrixSymbol("Z", n, p), MatrixSymbol("K", p, p)
u, v, y, w = *(MatrixSymbol(name, n, 1) for name in "uvy"), MatrixSymbol("w", p, 1)
In, Ip = Identity(n), Identity(p)

DECLARED = dict.fromkeys("ABC", "n \\times n") | dict.fromkeys("XZ", "n \\times p")
DECLARED |= {"K": "p \\times p", "w": "p"} | dict.fromkeys("uvy", "n")


HAT, GAP, RESIDUAL = X * (X.T * X).I * X.T, u - v, y - X * w


def square(vector: Any) -> Any:
    return Trace(vector.T * vector)


def softplus(number: Any) -> Any:
    return (Identity(1) + number.applyfunc(exp)).applyfunc(log)


# A left side, a right side, a wrong right side, and the three for SymPy. Only a derivative is left
# for the timed run to build.
# fmt: off
CLAIMS: list[tuple[str, str, str, tuple[Any, Any, Any]]] = [
    ("(A B C)^T", "C^T B^T A^T", "A^T B^T C^T",
     ((A * B * C).T, C.T * B.T * A.T, A.T * B.T * C.T)),
    ("(A B^T)^{-1}", "(B^{-1})^T A^{-1}", "A^{-1} (B^{-1})^T",
     ((A * B.T).I, B.I.T * A.I, A.I * B.I.T)),
    ("(A + B)(A - B)", "A^2 - A B + B A - B^2", "A^2 - B^2",
     ((A + B) * (A - B), A**2 - A * B + B * A - B**2, A**2 - B**2)),
    ("(B^{-1} A B)^3", "B^{-1} A^3 B", "B^{-3} A^3 B^3",
     ((B.I * A * B) ** 3, B.I * A**3 * B, B**-3 * A**3 * B**3)),
    ("A^{-1} - B^{-1}", "A^{-1} (B - A) B^{-1}", "A^{-1} (A - B) B^{-1}",
     (A.I - B.I, A.I * (B - A) * B.I, A.I * (A - B) * B.I)),
    ("(I + A)^{-1}", "I - A (I + A)^{-1}", "I + A (I + A)^{-1}",
     ((In + A).I, In - A * (In + A).I, In + A * (In + A).I)),
    ("(I + A B)^{-1} A", "A (I + B A)^{-1}", "A (I + A B)^{-1}",
     ((In + A * B).I * A, A * (In + B * A).I, A * (In + A * B).I)),
    ("(A + X K Z^T)^{-1}", "A^{-1} - A^{-1} X (K^{-1} + Z^T A^{-1} X)^{-1} Z^T A^{-1}",
     "A^{-1} - A^{-1} X (K + Z^T A^{-1} X)^{-1} Z^T A^{-1}",
     ((A + X * K * Z.T).I, A.I - A.I * X * (K.I + Z.T * A.I * X).I * Z.T * A.I,
      A.I - A.I * X * (K + Z.T * A.I * X).I * Z.T * A.I)),
    ("(A - u u^T)^{-1} u", r"\frac{A^{-1} u}{1 - u^T A^{-1} u}",
     r"\frac{A^{-1} u}{1 + u^T A^{-1} u}",
     ((A - u * u.T).I * u, A.I * u / (1 - Trace(u.T * A.I * u)),
      A.I * u / (1 + Trace(u.T * A.I * u)))),
    ("(I - X (X^T X)^{-1} X^T)^2", "I - X (X^T X)^{-1} X^T", "I + X (X^T X)^{-1} X^T",
     ((In - HAT) ** 2, In - HAT, In + HAT)),
    ("(X^T X + c I)^{-1} X^T X", "I - c (X^T X + c I)^{-1}", "I - (X^T X + c I)^{-1}",
     ((X.T * X + c * Ip).I * X.T * X, Ip - c * (X.T * X + c * Ip).I,
      Ip - (X.T * X + c * Ip).I)),
    (r"\|y - X (X^T X)^{-1} X^T y\|^2", "y^T y - y^T X (X^T X)^{-1} X^T y",
     "y^T y - 2 y^T X (X^T X)^{-1} X^T y",
     (square(y - HAT * y), Trace(y.T * y - y.T * HAT * y),
      Trace(y.T * y - 2 * y.T * HAT * y))),
    (r"\|u + v\|^2 - \|u - v\|^2", "4 u^T v", "2 u^T v",
     (square(u + v) - square(u - v), 4 * Trace(u.T * v), 2 * Trace(u.T * v))),
    ("(u - v)^T A (u - v)", "u^T A u - v^T (A + A^T) u + v^T A v", "u^T A u - 2 v^T A u + v^T A v",
     (Trace((u - v).T * A * (u - v)), Trace(u.T * A * u - v.T * (A + A.T) * u + v.T * A * v),
      Trace(u.T * A * u - 2 * v.T * A * u + v.T * A * v))),
    (r"\operatorname{tr}(A B C^T)", r"\operatorname{tr}(C B^T A^T)", r"\operatorname{tr}(A C^T B)",
     (Trace(A * B * C.T), Trace(C * B.T * A.T), Trace(A * C.T * B))),
    (r"\operatorname{tr}(A u v^T)", "v^T A u", "u^T A v",
     (Trace(A * u * v.T), Trace(v.T * A * u), Trace(u.T * A * v))),
    (r"\operatorname{tr}(I - X (X^T X)^{-1} X^T)", "n - p", "n - 1",
     (Trace(In - HAT), n - p, n - 1)),
    (r"\det(c A B^{-1})", r"c^n \det(A)/\det(B)", r"c \det(A)/\det(B)",
     (det(c * A * B.I), c**n * det(A) / det(B), c * det(A) / det(B))),
    (r"\det(I + X Z^T)", r"\det(I + Z^T X)", r"1 + \det(Z^T X)",
     (det(In + X * Z.T), det(Ip + Z.T * X), 1 + det(Z.T * X))),
    (r"\det(A + A B)", r"\det(A) \det(I + B)", r"\det(A) + \det(A) \det(B)",
     (det(A + A * B), det(A) * det(In + B), det(A) + det(A) * det(B))),
    (r"\nabla_u (u^T A u + v^T u)", "(A + A^T) u + v", "2 A u + v",
     (lambda: Trace(u.T * A * u + v.T * u).diff(u), (A + A.T) * u + v, 2 * A * u + v)),
    (r"\nabla_w (\|y - X w\|^2 + c \|w\|^2)", "2 (X^T X + c I) w - 2 X^T y",
     "2 (X^T X + c I) w - X^T y",
     (lambda: (RESIDUAL.T * RESIDUAL + c * w.T * w).diff(w),
      2 * (X.T * X + c * Ip) * w - 2 * X.T * y,
      2 * (X.T * X + c * Ip) * w - X.T * y)),
    (r"\nabla_u \|u - v\|", r"\frac{u - v}{\|u - v\|}", r"\frac{2 (u - v)}{\|u - v\|}",
     (lambda: sympy.sqrt(GAP.T * GAP).diff(u), GAP * sympy.sqrt(GAP.T * GAP).I,
      2 * GAP * sympy.sqrt(GAP.T * GAP).I)),
    (r"\nabla_u \log(1 + e^{v^T u})", r"\frac{v}{1 + e^{-v^T u}}", r"\frac{v}{1 + e^{v^T u}}",
     (lambda: softplus(v.T * u).diff(u), v / (1 + exp(-Trace(v.T * u))),
      v / (1 + exp(Trace(v.T * u))))),
    (r"\nabla_u \frac{u^T A u}{u^T u}",
     r"\frac{(A + A^T) u}{u^T u} - \frac{2 (u^T A u) u}{(u^T u)^2}",
     r"\frac{(A + A^T) u}{u^T u} - \frac{(u^T A u) u}{(u^T u)^2}",
     (lambda: (u.T * A * u * (u.T * u).I).diff(u),
      (A + A.T) * u * (u.T * u).I - 2 * u * u.T * A * u * (u.T * u) ** -2,
      (A + A.T) * u * (u.T * u).I - u * u.T * A * u * (u.T * u) ** -2)),
    (r"\nabla_X \operatorname{tr}(X^T A X K)", "A X K + A^T X K^T", "(A + A^T) X K",
     (lambda: Trace(X.T * A * X * K).diff(X), A * X * K + A.T * X * K.T, (A + A.T) * X * K)),
    (r"\nabla_A (u^T A^{-1} v)", "-(A^{-1})^T u v^T (A^{-1})^T", "-A^{-1} u v^T A^{-1}",
     (lambda: Trace(u.T * A.I * v).diff(A), -A.I.T * u * v.T * A.I.T, -A.I * u * v.T * A.I)),
    (r"\nabla_A \det(A)", r"\det(A) (A^{-1})^T", r"\det(A) A^{-1}",
     (lambda: det(A).diff(A), det(A) * A.I.T, det(A) * A.I)),
    (r"\nabla_X \log \det(X^T X)", "2 X (X^T X)^{-1}", "X (X^T X)^{-1}",
     (lambda: log(det(X.T * X)).diff(X), 2 * X * (X.T * X).I, X * (X.T * X).I)),
    (r"\nabla^2_w ((y - X w)^T A (y - X w))", "X^T (A + A^T) X", "2 X^T A X",
     (lambda: (RESIDUAL.T * A * RESIDUAL).diff(w).doit().diff(w), X.T * (A + A.T) * X,
      2 * X.T * A * X)),
]
# fmt: on


def by_symagg(left: str, right: str) -> bool | None:
    claim = f"{left} = {right}"
    letters = set(claim.replace(r"\operatorname", "").replace(r"\frac", ""))
    given = [rf"{x} \in \mathbb{{R}}^{{{size}}}" for x, size in DECLARED.items() if x in letters]
    status = prove(claim, given + ["c > 0"] * ("c" in letters)).status
    return {"proved": True, "wrong": False}.get(status)


def _is_zero(value: Any) -> bool:
    return value == 0 or isinstance(value, sympy.ZeroMatrix)


def _differs_at_values(gap: Any) -> bool:
    chance = Random(0)
    sizes = {n: sympy.Integer(3), p: sympy.Integer(2), c: sympy.Integer(2)}
    values = {
        matrix: sympy.ImmutableMatrix(
            *(sympy.S(size).subs(sizes) for size in matrix.shape), lambda *_: chance.randint(-9, 9)
        )
        for matrix in sorted(gap.atoms(MatrixSymbol), key=str)
    }
    found = gap.xreplace(values | sizes).doit()
    entries = list(found.as_explicit()) if hasattr(found, "as_explicit") else [found]
    return any(abs(entry.evalf(30)) > 1e-20 for entry in entries)


def by_sympy(left: Any, right: Any) -> bool | None:
    """The cheap steps come first. A step that SymPy cannot take is passed over."""
    errors = (ValueError, TypeError, AttributeError, NotImplementedError)
    with suppress(*errors):
        gap = ((left() if isinstance(left, FunctionType) else left) - right).doit()
        with suppress(*errors):
            if _is_zero(gap) or _is_zero(gap := gap.expand().doit()):
                return True
        with suppress(*errors):
            if _differs_at_values(gap):
                return False
        if _is_zero(sympy.simplify(gap).doit()):
            return True
    return None


def _timed(decide: Callable[..., bool | None], *arguments: Any) -> tuple[bool | None, float]:
    clear_cache()
    start = time.process_time()
    return decide(*arguments), time.process_time() - start


def results() -> Iterator[tuple[str, bool, tuple[bool | None, float], tuple[bool | None, float]]]:
    """Each claim and its truth, then our verdict and seconds, and SymPy's."""
    by_symagg(r"\nabla_u (u^T u)", "u")  # Imports and the grammar are not timed.
    by_sympy((A + C).I * (A + C) * C, C)
    for left, *rights, sides in CLAIMS:
        for k, right in enumerate(rights, start=1):
            theirs = _timed(by_sympy, sides[0], sides[k])
            yield f"{left} = {right}", k == 1, _timed(by_symagg, left, right), theirs


def rows() -> Iterator[Row]:
    found = list(results())
    if faults := [claim for claim, truth, ours, _ in found if ours[0] is (not truth)]:
        raise RuntimeError(f"a verdict is false: {faults[0]}")
    ours, theirs = (sum(row[k][0] is row[1] for row in found) for k in (2, 3))
    both = [(a[1], b[1]) for _, truth, a, b in found if a[0] is truth is b[0]]
    peer, note = "SymPy's matrix expressions", f"we decide {ours}, SymPy {theirs}"
    mine, its = (sum(row[k][1] for row in found) for k in (2, 3))
    yield Row(f"{len(found)} identities and gradients", mine, peer, its, note)
    mine, its = map(sum, zip(*both, strict=True))
    yield Row(f"the {len(both)} that both decide", mine, peer, its)
