import pytest

from symagg.documents.readers import read_text
from symagg.documents.rechecking import Rechecker
from symagg.documents.settings import Settings
from symagg.server import fixes as fixing
from symagg.server.edits import Edit
from symagg.server.projects import Review

MACROS = r"$\newcommand{\sq}[1]{\left(#1\right)^2}\newcommand{\al}{\alpha}$ "
SQUARE = "So $(a+b)^2 = "


def fixed(text, name="chapter.md"):
    """The text after each fix of its first finding."""
    rechecker, document = Rechecker(), read_text(text, name)
    review = Review(document, rechecker.check(document), Settings())
    step = next(s for s in review.steps if s.status in ("wrong", "conditional"))
    return [edit.applied() for edit in fixing.fixes(step, review, rechecker)]


@pytest.mark.parametrize(
    ("before", "old", "new", "after"),
    [
        (SQUARE + "a^2 ", "-", "+", " 2ab + b^2$."),
        (SQUARE + "a^2 + ", "3", "2", r"\,ab + b^2$."),
        (SQUARE + "a^2 + ", "", "2", "ab + b^2$."),
        (SQUARE + "a^2 + 2ab + b", "", "^2", "$."),
        (SQUARE + "a^2 + 2ab + b^", "3", "2", "$."),
        ("So $a(a+b) = a^2 + ab", "^2", "", "$."),
        (r"So $(x - \tfrac12)^2 = x^2 - x + \tfrac1", "3", "4", "$."),
        (r"So $\frac{1}{e^x} = e^", "x", "{-x}", "$."),
        ("So $(a-b)c - ac = ", "", "-", "bc$."),
        ("So $x_1 + x_2 - x_1 + c = c + x_", "1", "2", "$."),
        ("So $(a/b + 1)^2 = ", r"\frac ab", r"\left(\frac ab\right)^2", " + 2a/b + 1$."),
        (r"So $\sum_{i=1}^n (x_i + c) = \sum_{i=1}^n x_i + ", "", "n", "c$."),
        ("For all real $a, b$ we have $a^2+b^2 ", r"\leqslant", r"\geqslant", " 2ab$."),
        (MACROS + r"So $\al^2 + 2\al b + b^2 = \sq{\al ", "-", "+", " b}$."),
        (MACROS + r"So $(\al+b)^2 = b^2 + 2\al b + \al", "", "^2", "$."),
        (MACROS + r"So $\sq{\al+b} = b^2 + ", "", "2", r"\al b + \al^2$."),
        ("$$\n(a+b)^2 = a^2 \\\\\n\\quad + ", "4", "2", "ab + b^2\n$$"),
        (r"So $\frac12+\frac13 = ", r"\dfrac{2}{5}", r"\dfrac{5}{6}", "$."),
        (
            r"For a matrix $X$ and vectors $a$, $b$, $(Xa - Xb)^\mathrm{T} a = (X(a ",
            *"+-",
            r" b))^\mathrm{T} a$.",
        ),
        ("So $(1+8q)-(1+", "3", "2", "q)^2 = 4q(1-q)$."),
        ("So $1/2+1/3 = ", "2/5", "5/6", "$."),
        (r"So $e \approx ", "2.728", "2.718", "$."),
        ("Let $g(x)=x^2$.\n\n| $x$ | $g(x)$ |\n|--|--|\n| 2 | 4 |\n| 3 | ", "8", "9", " |\n"),
    ],
)
def test_a_slip_is_corrected_in_the_authors_notation(before, old, new, after):
    assert fixed(before + old + after) == [before + new + after]


@pytest.mark.parametrize(
    ("before", "comment", "after"),
    [
        ("# Title\n\n", "<!-- symagg: assume x > 0 -->\n", "Words.\nSo $\\sqrt{x^2} = x$."),
        ("- one\n- So", " <!-- symagg: assume x > 0 -->", r" $\sqrt{x^2} = x$."),
        ("**Proof.** So", " <!-- symagg: assume x > 0 -->", "\n$$\\sqrt{x^2} = x$$"),
        (
            "",
            "<!-- symagg: assume \\sum_{j=1}^{M} w_{j} = 1 -->\n",
            r"So $\sum_{j=1}^M w_j (a_j - c) = \sum_{j=1}^M w_j a_j - c$.",
        ),
        ("", "<!-- symagg: assume X \\perp Y -->\n", "For random $X$, $Y$, $E[XY] = E[X]E[Y]$."),
        (
            "",
            "<!-- symagg: assume A^\\top = A -->\n",
            r"Let $A$ be a matrix and $x$, $y$ vectors. Then $x^\top A y = y^\top A x$.",
        ),
        (
            "If $x > 0$, then $|x| = x$.\n\n",
            "<!-- symagg: assume x > 0 -->\n",
            r"Hence $\sqrt{x^2} + 1 = x + 1$.",
        ),
    ],
)
def test_a_condition_is_assumed_in_a_comment(before, comment, after):
    assert fixed(before + after) == [before + comment + after]


def test_a_comment_in_latex_has_a_line_of_its_own():
    display = "  \\begin{align}\n\\sqrt{x^2} &= x\n\\end{align}\n"
    assert fixed(f"So\n{display}", "a.tex") == [f"So\n  % symagg: assume x > 0\n{display}"]


@pytest.mark.parametrize(
    "text",
    [
        SQUARE + "a^2 + 7ab + 5b^2$.",
        r"$\newcommand{\cross}{- 2ab}$ " + SQUARE + r"a^2 \cross + b^2$.",
        "<!-- symagg: expect-wrong -->\n" + SQUARE + "a^2 - 2ab + b^2$.",
    ],
)
def test_no_fix_for_two_slips_a_slip_in_a_macro_or_one_that_is_meant(text):
    assert fixed(text) == []


@pytest.mark.parametrize(
    ("old", "new"),
    [("- 2ab", "+ 3ab"), ("a^2 + 2ab + b^2 =", "a^2 - 2ab + b^2 ="), ("- 2ab + b^2$", "$ $")],
)
def test_an_edit_that_fails_or_spoils_an_earlier_step_is_not_offered(monkeypatch, old, new):
    def proposed(step, obligation, ledger, document):
        source = step.sign.source
        start = source.text.index(old)
        yield Edit("Guess", source.whole().span(start, start + len(old)), new)

    monkeypatch.setitem(fixing._PROPOSERS, "counterexample", proposed)
    assert fixed(SQUARE + "a^2 + 2ab + b^2 = a^2 - 2ab + b^2$.") == []
