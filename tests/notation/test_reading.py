"""Formulas against terms built by hand or by SymPy, and the refusals with their positions."""

from fractions import Fraction

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from symagg.errors import LimitError, SymaggError
from symagg.notation import Names, NotationError, names_in, read, read_relations
from symagg.notation.chains import paired
from symagg.notation.reading import readings
from symagg.notation.syntax import parse
from symagg.notation.tokens import tokenize
from symagg.terms import Apply, Big, Call, Derivative, Limit, Moment, Number, Symbol, as_term
from symagg.terms.conversion import to_sympy

a, b, q, w, x, y = SYMBOLS = sympy.symbols("a b q w x y")
half, e, log = sympy.S.Half, sympy.E, sympy.log
ONE = as_term(1)


def symbol(name, *indices):
    return Symbol(name, tuple(Symbol(i) if isinstance(i, str) else as_term(i) for i in indices))


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("1/(1+e^2)", 1 / (1 + e**2)),
        ("2/ln 3", 2 / log(3)),
        ("w**2 − 1", w**2 - 1),
        ("x² + ½", x**2 + half),
        ("2^3^2", 512),
        ("2^10", 1024),
        ("-x^2", -(x**2)),
        ("e^-x^2", sympy.exp(-(x**2))),
        ("e^sqrt(2)", sympy.exp(sympy.sqrt(2))),
        ("xlogx", x * log(x)),
        ("1.2e-3", sympy.Rational(12, 10_000)),
        ("√2 × .5", sympy.sqrt(2) / 2),
        ("1/2 x", x / 2),
        ("x/2a", x / (2 * a)),
        ("w(1-w)", w * (1 - w)),
        ("a(b+x)", a * (b + x)),
        (r"\frac12-2q+4q^2", half - 2 * q + 4 * q**2),
        (r"\frac1x\dfrac{a}2", a / (2 * x)),
        (r"(1-q)1+q9", 1 + 8 * q),
        (r"2e-1 + \mathrm{e}", 3 * e - 1),
        (r"\exp\left\{-(5/2)/x\right\}", sympy.exp(-5 / (2 * x))),
        (r"2\bigl(a+b\Bigr)^2", 2 * (a + b) ** 2),
        (r"\sqrt[3]{8}\sqrt2", 2 * sympy.sqrt(2)),
        (r"\log_2 x + \log 2\pi", log(x) / log(2) + log(2 * sympy.pi)),
        (r"y\log x+\log(1-x)", y * log(x) + log(1 - x)),
        (r"|a|+|x||y|", abs(a) + abs(x) * abs(y)),
        (r"x-\underbrace{a+b}_{\text{sum}}", x - a + b),
        (r"\color{red}{x}+\textcolor{blue}{y}+\boxed{a}", x + y + a),
        (r"{a \over b} + {4 \choose 2} + 3!", a / b + 12),
        (r"1{,}000 + 25\%", sympy.Rational(4001, 4)),
        ("10,000", 10_000),
        (r"\max(1,2)+\min\{3,4\}", 5),
    ],
)
def test_an_expression_has_its_usual_value(text, meaning):
    value = to_sympy(read(text), {each.name: each for each in SYMBOLS})
    assert sympy.expand(value - meaning) == 0


@pytest.mark.parametrize(
    ("text", "term"),
    [
        ("0.250", Number(Fraction(1, 4), 3)),
        ("w1", symbol("w", 1)),
        (r"\hat{\beta_1}", symbol("hat(beta)", 1)),
        ("ȳ", symbol("bar(y)")),
        (r"\mathbf{w}", symbol("bold(w)")),
        ("G_{jk}", symbol("G", "j", "k")),
        ("s_{xy}", symbol("s_xy")),
        (r"w_{\text{opt}}", symbol("w_opt")),
        ("w^*", symbol("w_*")),
        (r"\operatorname{MSE}(a+b)", Apply(symbol("MSE"), (symbol("a") + symbol("b"),))),
        ("f_j(X_i)", Apply(symbol("f", "j"), (symbol("X", "i"),))),
        (r"\sum_jw_j", Big("sum", "j", symbol("w", "j"))),
        (r"\sum x_i", Big("sum", "i", symbol("x", "i"))),
        (r"\min_{1\le j\le M}R_j", Big("min", "j", symbol("R", "j"), ONE, symbol("M"))),
        (r"w_1+\dots+w_M", Big("sum", "k", symbol("w", "k"), ONE, symbol("M"))),
        ("E(X)^2", Moment("E", (symbol("X"),)) ** 2),
        ("E(X-c)^2", Moment("E", ((symbol("X") - symbol("c")) ** 2,))),
        (r"\mathbb{V}[X]", Moment("Var", (symbol("X"),))),
        (r"\frac{\partial}{\partial x}x^2", Derivative(symbol("x") ** 2, symbol("x"))),
        ("df(x)/dx", Derivative(Apply(symbol("f"), (symbol("x"),)), symbol("x"))),
        (r"\lim_{T\to0^+}T", Limit(symbol("T"), "T", as_term(0), "+")),
        (r"\lim_{u\to-1^-}u", Limit(symbol("u"), "u", -ONE, "-")),
        ("c^{|x|}", symbol("c") ** Call("abs", (symbol("x"),))),
        (r"\max_{j=1}^M j", Big("max", "j", symbol("j"), ONE, symbol("M"))),
        (r"(\sum_i x_i) + x_i", Big("sum", "i", symbol("x", "i")) + symbol("x", "i")),
        (r"\Gamma(a+1)", Call("gamma", (symbol("a") + 1,))),
    ],
)
def test_a_formula_has_its_structure(text, term):
    assert read(text) == term


def test_the_names_in_scope_decide_call_or_product():
    argument = symbol("x") + 1
    assert read("p(x+1)") == symbol("p") * argument
    assert read("p(x+1)", names_in(["p(x) = x^2"])) == Apply(symbol("p"), (argument,))
    both = names_in(["q(T) = 1/T", "2q = 1"])
    assert read("q(1-q)", both) == symbol("q") * (ONE - symbol("q"))
    assert read("q(2)", both) == Apply(symbol("q"), (as_term(2),))


def test_a_chain_gives_one_relation_for_each_sign():
    found = read_relations(r"a \overset{(1)}{=} b ≤ c, \quad x, y > 0")
    assert [(each.left, each.sign) for each in found] == [
        (symbol("a"), "="),
        (symbol("b"), "<="),
        (symbol("x"), ">"),
        (symbol("y"), ">"),
    ]


def test_ambiguous_print_has_both_readings():
    x, y, two = symbol("x"), symbol("y"), as_term(2)
    assert readings(parse(paired(tokenize("x/2y"))), Names()) == [x / (two * y), x / two * y]


@pytest.mark.parametrize(
    ("text", "position", "cause"),
    [
        ("a+", 1, "ends too soon"),
        ("2 3", 2, "side by side"),
        ("(a+b", 0, "never closed"),
        ("(a+b]", 4, "closes no bracket"),
        (r"1+\foo x", 2, r"\foo"),
        (r"\int x", 0, "an integral"),
        (r"\frac{1}{2^10}", 10, "several digits"),
        (r"\sum_{i=1} x_i", 6, "both of its bounds"),
        (r"\frac{d^2}{dx} x", 6, "do not agree"),
        (r"\frac{d}{dp} E_p[X]", 10, "of a distribution"),
        (r"\sum_s \overline{x_s^2}", 7, "an accent"),
        ("x or y", 2, "'or'"),
        ("a = b", 2, "one expression"),
        (r"x \text{ if } y", 2, "'if'"),
        ("", 0, "nothing to read"),
    ],
)
def test_what_is_not_understood_is_refused_by_position(text, position, cause):
    with pytest.raises(NotationError) as refusal:
        read(text)
    assert cause in refusal.value.cause
    assert refusal.value.position == position


@pytest.mark.parametrize(
    "text",
    [
        "(" * 10_000 + "x" + ")" * 10_000,
        "{" * 10_000,
        r"\sqrt" * 5_000 + " x",
        r"\log" * 5_000 + " x",
        "2" + "^2" * 5_000,
        "x" + "/x" * 5_000,
        "1e999999999",
        "x+" * 200_000,
    ],
    ids=range(8),
)
def test_input_past_a_limit_is_refused(text):
    with pytest.raises(LimitError):
        read(text)


PIECES = r"x y 2 0.5 + - / ^ _ ( ) { } | , = ' ! \frac \sum \log \hat \sqrt E \dots \left \text d"


@given(st.lists(st.sampled_from(PIECES.split()), max_size=10))
def test_a_letter_is_never_dropped(pieces):
    text = " ".join(["z", "+", *pieces])
    try:
        term = read(text)
    except SymaggError:
        return
    assert "name='z'" in repr(term)
    assert ("y" in pieces) <= ("y" in repr(term).replace("Symbol", "").replace("Apply", ""))
