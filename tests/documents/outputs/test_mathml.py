from xml.etree.ElementTree import fromstring

import pytest

from symagg.documents.outputs.mathml import mathml

THIN = "0.1667em"


def tree(tex):
    return fromstring(mathml(tex, display=True))


def token(tex, text):
    return next(each for each in tree(tex).iter() if each.text == text)


@pytest.mark.parametrize(
    ("tex", "text"),
    [
        (r"\frac{\alpha}{2} < 1", "α2<1"),
        (r"\arg\min_j", "arg minj"),
        (r"\arg\,\max_j", "arg maxj"),
        (r"\operatorname*{arg\,min}_j", "arg minj"),
        (r"\mathop{\mathrm{argmax}}_j", "arg maxj"),
        (r"\arg z + \Var X", "argz+VarX"),
        (r"\boldsymbol{\theta} \mathbf{xy} \mathbb{RE} \mathds{1} \E", "𝜽𝐱𝐲ℝ𝔼𝟙𝔼"),
        (r"X \sim \norm{x} \floor{y}", "X∼‖x‖⌊y⌋"),
        (r"\text{if $\alpha > 0$ in \emph{5\%}}", "if α>0 in 5%"),
        (r"\text{by \cite[p. 2]{key}}", "by [key, p. 2]"),
        (r"\begin{dcases} a & b \end{dcases}", "{ab"),
        (r"\begin{aligned} a &= b \end{aligned}", "a=b"),
    ],
)
def test_symbols(tex, text):
    assert " ".join("".join(tree(tex).itertext()).split()) == text


@pytest.mark.parametrize(
    ("tex", "spaces"),
    [
        (r"2\log M", (THIN, THIN)),
        (r"\log(M)", ("0", "0")),
        (r"a + \log_2 M", ("0", THIN)),
        (r"(a)\operatorname{log}\log M", (THIN, THIN)),
    ],
)
def test_a_function_is_spaced_by_its_neighbours(tex, spaces):
    name = token(tex, "log")
    assert (name.get("lspace"), name.get("rspace")) == spaces


@pytest.mark.parametrize(
    ("tex", "form"), [("a = -b", "prefix"), ("(-b)", "prefix"), ("(a)-b", None)]
)
def test_a_minus_without_a_left_operand_is_a_prefix(tex, form):
    assert token(tex, "−").get("form") == form


@pytest.mark.parametrize(
    ("tex", "tag"),
    [
        (r"\arg\min_j", "munder"),
        (r"\sum_a^b", "munderover"),
        (r"\int_a^b", "msubsup"),
        ("f'", "mrow"),
        (r"\overline{AB}", "menclose"),
    ],
)
def test_scripts(tex, tag):
    assert tree(tex)[0].tag == tag


@pytest.mark.parametrize(("tex", "text"), [(r"\Gamma", "Γ"), (r"\mathrm{d}x", "d")])
def test_upright_letters(tex, text):
    assert token(tex, text).get("mathvariant") == "normal"


def test_an_undefined_command_is_marked():
    assert token(r"\foo x", r"\foo").get("class") == "unknown"


def test_a_long_formula_may_break_before_its_outer_relations():
    assert mathml("x+" * 50 + r"x = \left( a = b \right) \le c").count("<wbr>") == 2
    assert "<wbr>" not in mathml("a = b")


def test_what_cannot_be_set_is_shown_as_typed():
    assert mathml(r"\left( <") == r"<code>\left( &lt;</code>"


def test_the_label_of_an_arrow_keeps_its_width():
    assert "width" not in mathml(r"\xrightarrow{n}")
