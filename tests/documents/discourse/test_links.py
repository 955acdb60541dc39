"""Signs that do not simply compare their sides, and sides that run over several rows."""

import pytest

from symagg.documents import check_document
from symagg.documents.readers import read_text


def statuses(source):
    return [step.status for step in check_document(read_text(source))]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (r"So $(a \pm b)^2 = a^2 \pm 2ab + b^2$.", ["proved"]),
        (r"So $5 \pm 2 \cdot 1.5 = (2, 9)$.", ["wrong"]),
        (r"So $\sqrt 2 = \pm 1.41$.", ["unchecked"]),
        (r"So $3 \pm 1 = 2$. So $3 \pm 1 = 5$.", ["proved", "wrong"]),
        (r"Let $m = 3$. Hence $m = 3 \pm 1$.", ["given", "unchecked"]),
        (r"So $p(\theta|y) \propto p(y|\theta) p(\theta)$.", ["proved"]),
        (r"Let $X \sim N(2a - a, 4) \sim N(a, 2^2)$.", ["given", "proved"]),
        (r"So $\frac{n}{n+1} \xrightarrow{n \to \infty} 1$.", ["proved"]),
        (r"Let $X, Y \overset{iid}{\sim} N(0, 1)$. So $Var(X + Y) = 2$.", ["given", "proved"]),
        (r"Let $X \overset{a}{\sim} N(0, 1)$. So $E[X] = 0$.", ["given", "unchecked"]),
        (r"So $\frac{n}{n+1} \xrightarrow{p} 1$.", ["unchecked"]),
        (r"So $\mathcal{R}(f_n) \to \mathcal{R}^*$.", ["unchecked"]),
        (r"The set is $\mathcal{A} \subset \mathbb{R}^d$.", ["given"]),
        (r"Let $x = 1$. Update $x \gets x + 1$. So $x = 2$.", ["given", "given", "unchecked"]),
        (r"Let $X_i \sim N(m, s^2)$. So $E[X_1] = m$.", ["given", "proved"]),
        (r"Take $f: \mathbb{R}^d \to \mathbb{R}$, $x \mapsto 2x$.", []),
        (r"So $1/2 + 1/2 = 1 \text{ bit}$.", ["proved"]),
        (r"So $-\log(1/2) = 1 \text{ bit}$.", ["unchecked"]),
        (r"So $2 = 2 \wedge 3$ and $3 = 2 \vee 3$.", ["proved", "proved"]),
        (r"So $\parens{a + b} c = \parens{a + c} b$.", ["unchecked"]),
        (r"So $\arg\min_x (x-1)^2 = \arg\min_x (x^2 - 2x + 1)$.", ["proved"]),
        (r"For sets $A$ and $B$, $2 P(A) P(B) = P(B) \cdot 2 P(A)$.", ["proved"]),
        (r"So $x + x \overset{\text{def. of } y}{=} 2x$.", ["proved"]),
        (r"$$\mbox{\textbf{Reminder:} \quad} x + x = 2x$$", ["proved"]),
        (
            r"\begin{align} 2a - 2b &= 2 \left[ a - \right. \\"
            r" &\hphantom{=} \left. b \right] \end{align}",
            ["proved"],
        ),
    ],
)
def test_the_verdicts(source, expected):
    assert statuses(source) == expected


def test_an_equivalence_says_that_one_direction_was_checked():
    steps = check_document(read_text(r"We have $$x = 2 \iff x^2 = 4$$"))
    assert steps[-1].reason.endswith("the converse is not checked")


def test_a_chain_through_a_limit_does_not_equate_its_ends():
    source = r"So $\frac1n = \frac{2}{2n} \xrightarrow{n \to \infty} 0$. Hence $\frac3n = 0$."
    assert statuses(source)[:2] == ["proved", "proved"]
    assert statuses(source)[2] != "proved"
