import pytest
import sympy

from symagg import Problem
from symagg.exact.numbers import rational, to_sympy
from symagg.render.formulas import formula

c, d = sympy.symbols("c d")


@pytest.fixture(scope="module")
def pieces():
    risk = Problem([0, 1], [[0, 0], [c, d], [d, 1]]).least_squares().risk
    assert type(risk) is not sympy.Piecewise
    return risk


@pytest.mark.parametrize(
    "printed", [str, sympy.srepr, sympy.latex, sympy.pretty, sympy.pycode, sympy.ccode]
)
def test_a_subclass_prints_as_the_plain_expression(pieces, printed):
    assert printed(pieces) == printed(sympy.Piecewise(*pieces.args, evaluate=False))


@pytest.mark.parametrize("module", ["numpy", "mpmath", "math"])
def test_a_subclass_can_be_lambdified(pieces, module):
    assert sympy.lambdify([c, d], pieces, module)(1.0, 3.0) == pytest.approx(0.05)


def test_a_long_rational_hashes_as_the_plain_one():
    assert len({to_sympy(rational("1" + "0" * 6000 + "/3")), sympy.Rational(10**6000, 3)}) == 1


def test_a_long_power_prints_and_evaluates_as_an_exponential():
    fit = Problem([1], [[1], [0.5]], score="log").exponential_weights("1e-9")
    assert str(fit.weights[1]) == "1/(1 + exp(1000000000*log(2)))"
    assert "exp(1000000000" in formula(fit.weights[1]).text
    assert str(fit.weights[1].evalf(5)) == "2.1678e-301029996"
