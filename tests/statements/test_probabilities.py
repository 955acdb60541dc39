"""What named laws, independence and densities are taken to say, and what they are not."""

import pytest

from symagg import prove
from symagg.terms.printing import text

NORMAL, POISSON = r"X \sim N(0, 1)", r"X \sim \mathrm{Poisson}(\lambda)"


@pytest.mark.parametrize(
    ("claim", "hypotheses", "status"),
    [
        ("E[X^4] = 3", [NORMAL], "proved"),
        ("E[c X^2] = c", [NORMAL], "proved"),
        (r"E[X_i^4] = 3", [r"X_i \sim N(0, 1)"], "proved"),
        (r"E[X \mid A^c] P(A^c) + E[X \mid A] P(A) = E[X]", [], "proved"),
        (r"P(A \cap B) = P(A) P(B)", [r"A \perp B"], "proved"),
        (r"E[P(A \cap B \mid Y)] = P(A \cap B)", [], "proved"),
        (r"\sum_z P(X + Y = z) = 1", [], "proved"),
        (r"E[P(A \mid \mathbf{1}\{Y > 0\})] = P(A)", [], "proved"),
        ("P(Y > 0) = c", [r"P(Y > 0 \mid X) = c"], "proved"),
        # A Poisson variable is never a half.
        ("P(X = 1/2) > 0", [POISSON], "undecided"),
        # Each of these may be X itself.
        ("E[X u] = 0", [NORMAL], "undecided"),
        (r"E[X \epsilon] = 0", [NORMAL], "wrong"),
        ("E[X w] = 0", [NORMAL, "w = X"], "undecided"),
        # Nothing is said of X_1.
        (r"\sum_{i=1}^n E[X_i] = 0", [r"X_i \sim N(0, 1) \text{ for } i \ge 2"], "wrong"),
        (r"\sum_{i=1}^n E[X_i] = 0", [r"X_i \sim N(0, 1)", r"i \ge 2"], "wrong"),
        # The variance is 2.
        ("Var(X) = 1", [r"X \sim N(Y, 1)", "Var(Y) = 1"], "undecided"),
        # A and B are random variables.
        ("E[A^2] = E[A]", [r"A \perp B"], "wrong"),
        # These are true, though they fail in a finite model with the right moments or densities.
        ("E[X Y] < 1", [NORMAL, "Y^2 = 1"], "undecided"),
        (r"P(x \mid y) \le 1", [], "undecided"),
        (r"p(x \mid y) = p(x)", [r"x \perp y"], "undecided"),
        ("P(A) + P(A') = 1", [], "undecided"),
        ("Var(X + Y) = 2", [NORMAL, r"Y \sim N(0, 1)"], "wrong"),
        (r"p(x \mid y) = p(y \mid x)", [], "wrong"),
    ],
)
def test_the_verdict(claim, hypotheses, status):
    assert prove(claim, hypotheses).status == status


def test_what_is_given_makes_no_constant_random():
    assert prove(r"E[c \zeta \mid c \zeta] = c E[\zeta]", random=r"\zeta").random == ("zeta",)


def test_an_identity_of_one_entry_is_no_free_symbol():
    shapes = [r"U \in \mathbb{R}^{1 \times m}", r"V \in \mathbb{R}^{m \times 1}"]
    assert prove("U V = I_1", [*shapes, "U V = 1"]).status == "undecided"
    assert prove("U V (U V)^{-1} = I", shapes).status == "undecided"


def test_a_mass_is_given_at_whole_numbers_only():
    verdict = prove(r"P(X = t) = e^{-\lambda} \lambda^t/t!", POISSON)
    assert "floor(t) - t >= 0" in map(text, verdict.conditions)


def test_a_sum_over_values_is_said_to_cover_them():
    verdict = prove(r"\sum_{x \in \mathcal{X}} P(X = x) = 1")
    assert verdict.status == "proved"
    assert any("all the values of X" in each for each in verdict.reading.conventions)
