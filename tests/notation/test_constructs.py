"""Lists with dots, ranges, events, cases, ± and ∝: what each is read as, and what is refused."""

import pytest

from symagg import prove
from symagg.errors import SymaggError
from symagg.notation import names_in, read, read_hypotheses
from symagg.notation.reading import implications
from symagg.terms.printing import text


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        (r"\left|\left| a-z \right|\right|_2^2", r"\|a-z\|^2"),
        (r"\norm{x} + \abs{y} + \left< x, y \right>", r"\|x\| + |y| + \langle x, y \rangle"),
        (r"\pdv{f(x)}{x} + \partial_x g(x)", r"\frac{d f(x)}{dx} + \frac{d g(x)}{dx}"),
        (r"\mathbf{X^T X \hat\beta}", r"\mathbf{X}^T \mathbf{X} \hat{\mathbf\beta}"),
        (r"\mathrm{1-R^2} + a^{\text{(new)}}", r"1 - R^2 + a_{\text{new}}"),
        (r"c^\star_n + f^{\prime\prime}(x)", r"c_n^* + f''(x)"),
        (r"\bar y_{i.} + \bar y_{..}", r"\bar y_{i\bullet} + \bar y_{\cdot\cdot}"),
        (r"\underset{x \sim D}{\mathbb E}[x] \mkern2mu", r"\mathbb E_{x \sim D}[x]"),
        (r"\mathbf{E}[X] + \mathrm{Cov}(Y)", r"E[X] + \mathrm{Var}(Y)"),
        (r"[1-y]_+^2 + (x-1)^+", r"\max(1-y, 0)^2 + \max(x-1, 0)"),
        (r"(a \wedge b) + (2a \vee 1)", r"\min(a, b) + \max(2a, 1)"),
        (r"(P(X > 0) \land P(Y > 0))", r"\min(P(X > 0), P(Y > 0))"),
        (r"\operatorname{plim} x y", r"\operatorname{plim}(x y)"),
        (r"0.1\overline{6}", r"\frac{15}{90}"),
        (r"\mathbb{V}\mathrm{ar}(X) + \mathbb{C}ov(X, Y)", "Var(X) + Cov(X, Y)"),
        (r"\|x^{k+1} - x^k\| + x^2", r"\|x^{(k+1)} - x^{(k)}\| + x^2"),
        (r"x^{(i)\top} w", r"{x^{(i)}}^\top w"),
        (r"\lim_{x \downarrow 0} x", r"\lim_{x \to 0^+} x"),
        (r"P(AB) + P(\overline{A \cup B})", r"P(A \cap B) + P((A \cup B)^c)"),
        (r"\sum_1^n x_i + 1 + \Sigma_{j=1}^n y_j", r"\sum_{i=1}^n x_i + 1 + \sum_{j=1}^n y_j"),
        (r"\sum_{a \in [K] \setminus \{b\}} x_a", r"\sum_{a=1, a \ne b}^K x_a"),
        (r"\underset{(0.5)}{2.3} TestScore", r"2.3 \mathrm{TestScore}"),
        (r"\begin{pmatrix} 1 \\[2pt] 2 \end{pmatrix}", r"\begin{pmatrix} 1 \\ 2 \end{pmatrix}"),
        (r"\mathrm{logit}^{-1}(x)", r"\mathrm{sigmoid}(x)"),
        (r"\iint f(x, y) dx dy", r"\int \int f(x, y) dx dy"),
        (r"\int_0^1 x \dd x + \int_0^1 y \diff y", r"\int_0^1 x dx + \int_0^1 y dy"),
        (r"\int_0^1 dx\, x^2", r"\int_0^1 x^2 dx"),
        (r"1 + x + \dots + x^{n-1}", r"\sum_{k=0}^{n-1} x^k"),
        (r"1 + 3 + \dots + (2n-1)", r"\sum_{k=1}^n (2k-1)"),
        (r"1 + \frac12 + \dots + \frac1n", r"\sum_{k=1}^n \frac1k"),
        (r"1 + x + \frac{x^2}{2!} + \frac{x^3}{3!} + \cdots", r"\sum_{k=0}^\infty \frac{x^k}{k!}"),
        (r"1 + x + x^2 + \cdots", r"\sum_{k=0}^\infty x^k"),
        (r"a_1 y_{t-1} + \dots + a_p y_{t-p}", r"\sum_{k=1}^p a_k y_{t-k}"),
        (r"x_t + x_{t-1} + \dots + x_{t-p}", r"\sum_{k=0}^p x_{t-k}"),
        (r"x_{m+1} + \dots + x_n", r"\sum_{k=m+1}^n x_k"),
        (r"\max(a_1, \dots, a_n)", r"\max_{1 \le k \le n} a_k"),
        (r"\max\{a_i : i \in S\}", r"\max_{i \in S} a_i"),
        (r"\sum_{s<t} a_s + \sum_{k \ge 1} b_k", r"\sum_{s=1}^{t-1} a_s + \sum_{k=1}^\infty b_k"),
        (r"\sum_{i=1}^n \sum_{j>i} a_j", r"\sum_{i=1}^n \sum_{j=i+1}^n a_j"),
        (r"\sum_{i \in \{1, \dots, n\}} a_i", r"\sum_{i=1}^n a_i"),
        (r"\sum_{y \in \{-1, 1\}} f(y)", r"f(-1) + f(1)"),
        (r"\#\{i : x_i > 0\}", r"\sum_i 1\{x_i > 0\}"),
        (r"\min_{w, b} f(w, b)", r"\min_w \min_b f(w, b)"),
        (r"p(x \mid y_1, \dots, y_n)", r"p(x \mid y_{1:n})"),
        (r"1\{x \in [a, b)\} + 1_A(x)", r"1\{a \le x < b\} + \llbracket x \in A \rrbracket"),
        (r"P(\exists i \le n : X_i > 0)", r"P(\bigcup_{i=1}^n \{X_i > 0\})"),
        (
            r"\left\{\begin{array}{rl} 1, & \text{if $x>0$} \\ 0 & \text{o.w.}\end{array}\right.",
            r"\begin{cases} 1 & x > 0 \\ 0 & \text{otherwise} \end{cases}",
        ),
    ],
)
def test_two_spellings_are_one_term(written, plain):
    assert read(written) == read(plain)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (r"P(X \in [a, b])", r"P(X \in (a, b))"),
        (r"x_{1:t}", r"x_{1,t}"),
        (r"f(x_{i+1}, \dots)", r"f(x_i + 1, \dots)"),
        (r"\mathfrak{R}(F)", r"\mathcal{R}(F)"),
    ],
)
def test_two_meanings_are_two_terms(first, second):
    assert read(first) != read(second)


@pytest.mark.parametrize(
    "written",
    [
        r"1 + 3 + \dots + n",
        r"1 + \dots + n^2",
        r"x_0 + x_2 + \dots + x_n",
        r"x_n + \dots + x_m",
        r"1 + x + \frac{x^2}{2} + \dots",
        r"(a + b \wedge c)",
        r"|A \cup B|",
        r"2 (x_t)_{t=1}^T",
        r"(X^\top X)^+",
        r"(fg)'(x)",
        r"m^{\underline n}",
        r"\int_S f(x, y) dx dy",
        r"P(X \in A \cup B)",
        r"\iint_{\mathbb{R}^2} f(x, y) dx dy",
        r"\pdv{f(x, y)}{x}{y}",
        r"\#\{i : x_",
        pytest.param(r"\mathrm{1+" * 300 + "x" + "}" * 300, id="deep fonts"),
        pytest.param(r"\sum_{y \in \{-1, 1\}}" * 25 + "y", id="listed values"),
    ],
)
def test_what_has_no_one_meaning_is_refused(written):
    with pytest.raises(SymaggError):
        read(written)


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        (r"\mathbf{Err} + \mathbf{X'1}", "bold(Err) + bold(X)^T*bold(1)"),
        (r"N_a(t-1) + \Delta \ln y", "N_a(t - 1) + Delta log(y)"),
        (r"P(X \notin A \mid Y)", "P(not X in A | Y)"),
        (r"\mathrm{T}(x; n) + \mathcal{MN}(y; m)", "T(x; n) + cal(MN)(y; m)"),
        (r"(Ax)_i^2", "entry(A*x, i, 1)^2"),
        (r"\mathrm{erf}^{-1}(p)", "erf^{-1}(p)"),
    ],
)
def test_the_reading_is_shown(written, shown):
    assert text(read(written)) == shown


@pytest.mark.parametrize(
    "written", [r"X \overset{a}{\sim} N(0, 1)", r"(x, y) \in \mathbb{R}^2", r"(X, Y) \sim N(m, S)"]
)
def test_a_hypothesis_is_not_made_to_say_more_than_it_does(written):
    with pytest.raises(SymaggError):
        read_hypotheses(written)


def test_a_declared_matrix_may_still_be_a_function():
    names = names_in([r"M, X \in \mathbb{R}^{n \times n}", "M(X) = M(X, j)"])
    assert text(read("M(X) + M(X, j) + M(X^{-1})", names)) == "M(X) + M(X, j) + M*X^(-1)"


def test_an_equivalence_is_two_implications():
    assert implications("a>0=>b>0<=>c>0") == [("a>0", "b>0"), ("b>0", "c>0"), ("c>0", "b>0")]
    assert implications("a = b") == []
    with pytest.raises(SymaggError, match="one value or for all"):
        implications("x_i <= x_j => x_i >= x_j")


ENTROPY = r"f(x) = \begin{cases} x \log x & x > 0 \\ 0 & x = 0 \end{cases}"


@pytest.mark.parametrize(
    ("claim", "given", "status"),
    [
        (r"(a \pm b)^2 = a^2 \pm 2ab + b^2", [], "proved"),
        (r"(a \pm b)^2 = a^2 \mp 2ab + b^2", [], "wrong"),
        (r"\cos(a \pm b) = \cos a \cos b \pm \sin a \sin b", [], "wrong"),
        (r"x = 2 \Rightarrow x^2 = 4", [], "proved"),
        (r"x = 2 \iff x^2 = 4", [], "wrong"),
        (r"x^2 = 1 \iff x = \pm 1", [], "proved"),
        (r"x = \pm 2", ["x^2 = 4"], "proved"),
        (r"x = \pm 2", ["x^2 = 9"], "wrong"),
        (r"10 \pm 2 \cdot 2 = [6, 14]", [], "proved"),
        (r"10 \pm 2 \cdot 2 = [6, 12]", [], "wrong"),
        (r"p(\theta \mid y) \propto p(y \mid \theta) p(\theta)", [], "proved"),
        (r"p(\theta \mid y) \propto p(y \mid \theta)", [], "undecided"),
        (r"f(x) \propto e^{mx - x^2/2}", ["f(x) = c e^{-(x-m)^2/2}"], "proved"),
        (r"f(x) \propto z g(x)", ["f(x) = g(x)", "z = x^2"], "undecided"),
        (r"E[X \mid \mathbf{1}_A] = E[X \mid A]", [], "wrong"),
        (r"E[X] = np", [r"X \sim Bin(n, p)"], "proved"),
        (r"Var(\sum_{i=1}^n X_i) = n", [r"X_1, \dots, X_n \overset{iid}{\sim} N(0, 1)"], "proved"),
        (r"(A B)^{-1} = B^{-1} (A)^{-1}", [r"A, B \in \mathbb{R}^{n x n}"], "proved"),
        (r"f(0) + f(e) = e", [ENTROPY], "proved"),
        (r"|x| = \begin{cases} \sqrt{x}^2 & x \ge 0 \\ x & \text{else} \end{cases}", [], "wrong"),
        (r"P(B \setminus A) = P(B) - P(A \cap B) + P(\emptyset)", [], "proved"),
        (r"P((X = 1)^c) = 1 - P(X = 1)", [], "proved"),
        (r"E[1_A(X)] = 1 - P(X \notin A)", [], "proved"),
        (r"P(\theta \in C)^2 = P(\theta \in C)", [], "undecided"),
        (r"\Pr_{x \sim D}[h(x) \ne 1] = 1 - \Pr_{x \sim D}[h(x) = 1]", [], "proved"),
    ],
)
def test_the_verdict(claim, given, status):
    assert prove(claim, given).status == status
