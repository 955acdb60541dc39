"""`symagg check` as a whole process: a chapter, and books of growing length."""

import math
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.timing import Row, command_seconds, import_seconds

STEPS_IN_A_SECTION = 20
TUTORIALS = Path(__file__).resolve().parents[2] / "shared" / "tutorials"

# Every section has numbers of its own, so that no verdict can be reused.
SECTION = r"""
Suppose the responses are $y = (0, {k})$ and the candidates predict $f_1 = (0, 0)$ and
$f_2 = ({twice}, {twice})$. Their empirical risks are
$$
\begin{{aligned}}
R_n(f_1) &= \frac{{0^2 + {k}^2}}{{2}} = \frac{{{square}}}{{2}}, \\
R_n(f_2) &= \frac{{{twice}^2 + ({k} - {twice})^2}}{{2}} = \frac{{5 \cdot {square}}}{{2}}.
\end{{aligned}}
$$
Let $q = \frac{{1}}{{1 + e^{{1/{k}}}}}$. Then $q \approx {q:.4f}$, and for any weight $w$,
$$
\begin{{aligned}}
\frac{{({twice}w)^2 + ({k} - {twice}w)^2}}{{2}} &= \frac{{{square}(4w^2 + (1 - 2w)^2)}}{{2}} \\
&= {square}\left(\frac12 - 2w + 4w^2\right) \\
&= {square}\left(4\left(w - \frac14\right)^2 + \frac14\right) \\
&\geq \frac{{{square}}}{{4}}.
\end{{aligned}}
$$
Assume $\sum_{{j=1}}^M v_j = 1$ and let $c = \sum_{{j=1}}^M v_j a_j$. Then
$$
\begin{{aligned}}
\sum_{{j=1}}^M v_j (a_j - {k}c)^2 &= \sum_{{j=1}}^M v_j (a_j^2 - {twice} c a_j + {square} c^2) \\
&= \sum_{{j=1}}^M v_j a_j^2 - {twice} c \sum_{{j=1}}^M v_j a_j + {square} c^2 \\
&= \sum_{{j=1}}^M v_j a_j^2 + ({square} - {twice}) c^2.
\end{{aligned}}
$$
For a random variable $X$ we have
$\mathrm{{Var}}({k}X) = {square}\,\mathrm{{Var}}(X) = {square}(E[X^2] - E[X]^2)$.
"""


def book(steps: int, headings: bool = True, first: int = 2) -> str:
    """A correct text of this many steps. Without headings, it is all one scope."""
    return "".join(
        f"\n## Section {k}\n" * headings
        + SECTION.format(k=k, twice=2 * k, square=k * k, q=1 / (1 + math.exp(1 / k)))
        for k in range(first, first + steps // STEPS_IN_A_SECTION)
    )


def rows() -> Iterator[Row]:
    unit = "import sympy", import_seconds()
    for tutorial in sorted(TUTORIALS.glob("*-*.md")):
        yield Row(f"Check {tutorial.name}", command_seconds("check", str(tutorial)), *unit)
    with TemporaryDirectory() as folder:
        path = Path(folder, "book.md")
        for steps, headings in ((100, True), (1000, True), (5000, True), (5000, False)):
            path.write_text(book(steps, headings), encoding="utf-8")
            took = command_seconds("check", str(path), repeat=3 if steps <= 100 else 1)
            job = f"Check a book of {steps:,} steps" + ("" if headings else " with no headings")
            yield Row(job, took, *unit, note=f"{1000 * took / steps:.2g} ms a step")
