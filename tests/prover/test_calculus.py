import pytest
import sympy

from symagg.notation import read
from symagg.prover import simplified
from symagg.terms import FUNCTIONS, Call, Derivative, Symbol
from symagg.terms.conversion import to_sympy

x = sympy.Symbol("x", real=True)
SMOOTH = {name for name, each in FUNCTIONS.items() if each.arity == 1 and each.derivative} - {
    "min",
    "max",
    "sign",
    "floor",
    "ceiling",
    "delta",
    "binomial",
    "factorial",
    "gamma",
}
TERMS = [Call(name, (read("x^2 + x/3" + " + 1" * (name == "arcosh")),)) for name in sorted(SMOOTH)]
TERMS += map(read, ["x^x", "2^x", "x^(3/2)/(1 - x)", "e^(1/x) x^0", r"\prod_{j=1}^3 (x + j)"])


@pytest.mark.parametrize("term", TERMS)
def test_derivatives_agree_with_sympy(term):
    ours = to_sympy(simplified(Derivative(term, Symbol("x"))), {"x": x}).doit()
    theirs = to_sympy(term, {"x": x}).doit().diff(x)
    assert abs((ours - theirs).subs(x, sympy.Rational(2, 7)).evalf(40)) < 1e-30


@pytest.mark.parametrize("point", [r"0^+", r"\infty", "1"])
@pytest.mark.parametrize(
    "body",
    [
        "x log(x)",
        "e^(-1/x)/x^3",
        "(1 + 2x)^(1/x)",
        "(e^(2/x) - 1) x",
        "sqrt(x^2 + x) - x",
        "x log(1 + e^(-1/x))",
        "log(x + 2)/log(x + 3)",
        "(x^2 - 1)/(x - 1)",
    ],
)
def test_a_limit_is_sympys_or_is_declined(body, point):
    limit = read(rf"\lim_{{x \to {point}}} ({body})")
    ours = simplified(limit)
    assert ours is not None or point != "1"
    if ours is not None:
        theirs = to_sympy(limit).doit()
        assert to_sympy(ours) == theirs or abs((to_sympy(ours) - theirs).evalf(40)) < 1e-30
