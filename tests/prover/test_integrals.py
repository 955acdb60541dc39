"""Integrals, series and named laws. mpmath's quadrature and sums are the oracle."""

from fractions import Fraction
from itertools import islice
from pathlib import Path
from random import Random

import mpmath
import pytest
import sympy

from symagg import prove
from symagg.notation import read, read_relations
from symagg.prover import simplified
from symagg.statements.lemmas import as_written, table
from symagg.terms import Number, Symbol, free_names, substitute
from symagg.terms.conversion import to_sympy


def claims(name):
    lines = Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("#")]


def check_claim(line):
    status, claim, hypotheses = [*line.split(" | "), ""][:3]
    assert prove(claim, filter(None, hypotheses.split(";"))).status == status


def value(expression):
    """A number with its integrals and series taken numerically."""

    def at(body, x):
        return sympy.lambdify(x, body, "mpmath")

    def taken(whole):
        ((x, *ends),) = whole.limits
        a, b = (mpmath.mpf(str(sympy.N(end, 30)).replace("oo", "inf")) for end in ends)
        if isinstance(whole, sympy.Sum):
            return mpmath.nsum(at(whole.function, x), [a, b])
        inner = [t for t in (-30, -5, -1, 0, 0.5, 1, 2, 5, 30) if a < t < b]
        return mpmath.quad(at(whole.function, x), [a, *inner, b])

    wholes = expression.atoms(sympy.Integral, sympy.Sum)
    return float(expression.xreplace({each: sympy.Float(taken(each)) for each in wholes}))


@pytest.mark.parametrize("line", claims("integrals.txt"))
def test_table_of_claims(line):
    check_claim(line)


def _points(name):
    """Values of a lemma's letters that meet what is given, and keep its tails light."""
    chance, letters = Random(name), sorted(free_names(as_written(name)))
    given = [read_relations(each)[0] for each in table()[name].get("given", ())]
    whole = {"j": (1, 2, 3), "m": (-1, 0, 2), "n": (2, 5)}
    reals = {"p": "1/2 1 2 -3", "q": "3 7/2 5", "s": "1/2 2 -1", "r": "-1/2 1/3 1/2 5/2"}
    for _ in range(200):
        pools = (whole.get(x) or reals.get(x, "-1/2 1/3 2 7/2").split() for x in letters)
        point = {
            Symbol(x): Number(Fraction(chance.choice(pool)))
            for x, pool in zip(letters, pools, strict=True)
        }

        def at(relation, point=point):
            return to_sympy(relation.map(lambda side: substitute(side, point)))

        if all(each.func(each.lhs, each.rhs) for each in map(at, given)):
            yield at(as_written(name))


@pytest.mark.parametrize("name", [name for name, entry in table().items() if entry.get("kernel")])
def test_a_kernel_has_the_value_that_its_lemma_gives(name):
    instances = list(islice(_points(name), 3))
    assert len(instances) == 3
    for each in instances:
        left = each.lhs
        if name == "log-gamma-integral":  # Beyond these ends it is too small to compute.
            left = sympy.Integral(left.function, (left.variables[0], -60, 60))
        assert value(left) == pytest.approx(value(each.rhs), rel=1e-6), each


_FACTORS = ("1", "x", "x^2", "(x - @)^3", "|x - @|", r"\sin(@ x)", r"\cos(x + \pi/2)", "e^{-@ x}")
_ON_HALF_LINE = (r"\sqrt{x}", r"\log x", "x^{@}", "1")
_KERNELS = {
    (r"-\infty", r"\infty"): ("e^{-@ x^2}", "e^{-(x - @)^2/@}", "e^{-9 |x - @|}", "(@ + x^2)^{-4}"),
    ("0", r"\infty"): ("e^{-@ x}", "e^{-@ x^2}", r"e^{-3 (\log x)^2}", "(x + @)^{-9}", "e^{-x^3}"),
    ("@", r"\infty"): ("e^{-@ x}", "e^{-@ x^2}", "x^{-9}", r"\frac{e^{-x}}{(1 + e^{-x})^2}"),
    ("0", "1"): ("(1 - x)^{@}", r"\frac{1}{x + @}", r"\frac{1}{x^2 + @}", r"\sqrt{1 - x^2}", "1"),
    ("@", "@"): ("1", r"\frac{1}{x (x + 1)}", r"\arctan x", "e^{-x^2}", r"\sqrt{1 + x}"),
}


def drawn_integral(chance):
    (a, b), kernels = chance.choice(list(_KERNELS.items()))
    factors = [chance.choice(_FACTORS), chance.choice(kernels)]
    factors += [] if a == r"-\infty" else [chance.choice(_ON_HALF_LINE)]
    text = rf"\int_{{{a}}}^{{{b}}} " + r" \cdot ".join(f"({each})" for each in factors) + r" \, dx"
    while "@" in text:
        text = text.replace("@", chance.choice(("1", "2", "(1/2)", "5")), 1)
    return text


def closed_forms(seeds):
    for seed in seeds:
        term = read(source := drawn_integral(Random(seed)))
        found = simplified(term)
        if found is not None and not (closed := to_sympy(found)).has(sympy.Integral):
            yield source, to_sympy(term), closed


def test_each_closed_form_of_a_drawn_integral_is_its_value():
    found = list(closed_forms(range(40)))
    assert len(found) >= 15
    for source, whole, closed in found:
        assert value(whole) == pytest.approx(float(closed.evalf(30)), rel=1e-3, abs=1e-5), source
