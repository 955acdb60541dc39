"""Claims whose verdict turns on what the formulas mean, and not on the algebra."""

from pathlib import Path

import pytest
import sympy

from symagg import SymaggError, prove

LINES = Path(__file__).with_name("readings.txt").read_text(encoding="utf-8").splitlines()
x = sympy.Symbol("x")


@pytest.mark.parametrize("line", [line for line in LINES if line and not line.startswith("#")])
def test_table_of_readings(line):
    status, claim, hypotheses, option = [*line.split(" | "), "", ""][:4]
    options = dict([option.split(" ", 1)]) if option else {}
    assert prove(claim, filter(None, hypotheses.split("; ")), **options).status == status


def test_a_claim_is_wrong_only_under_every_reading_of_a_hypothesis():
    verdict = prove("2 n p = 1", ["p = 1/2n"])
    assert (verdict.status, verdict.counterexample) == ("undecided", None)
    assert "1/(2n)" in verdict.reason
    assert prove("p = 3", ["p = 1/2n"]).status == "wrong"


@pytest.mark.parametrize(
    "other", [sympy.Symbol("x", positive=True), sympy.Symbol("z", complex=True)]
)
def test_sympy_symbols_that_would_be_mistaken_are_refused(other):
    with pytest.raises(SymaggError, match=other.name):
        prove(sympy.Eq(x, other, evaluate=False))


@pytest.mark.parametrize(
    ("claim", "hypotheses"),
    [
        (sympy.Ne(sympy.Symbol("m", even=True), 1, evaluate=False), []),
        (sympy.Gt(sympy.Function("f", positive=True)(x), 0, evaluate=False), []),
        (sympy.Symbol("x_1") > 0, ["x_1 > 0"]),
    ],
)
def test_what_sympy_knows_and_we_do_not_bars_a_counterexample(claim, hypotheses):
    assert prove(claim, hypotheses).status == "undecided"


def test_a_derivative_shows_the_estimate_that_it_holds_fixed():
    verdict = prove(r"d/d\lambda (\lambda \hat\beta) = \hat\beta")
    assert (verdict.status, verdict.reading.held_fixed) == ("proved", ("hat(beta)",))


@pytest.mark.parametrize(
    ("hypothesis", "cause"),
    [
        (r"x = 0 \text{ asymptotically}", "asymptotically"),
        (r"x = 0 \text{ w.p. } p", "w.p."),
        ("x = 0 unless y > 0", "unless"),
        (r"x \overset{d}{=} 0", "only in law"),
        (r"x \stackrel{\mathcal D}{=} 0", "only in law"),
        (r"x \overset{\text{dist.}}{=} 0", "only in law"),
        (r"x \overset{st}{\le} 0", "only in law"),
        (r"x \overset{\text{w.h.p.}}{=} 0", "only in law"),
        (r"x \overset{+}{=} 0", "up to a constant"),
        ("x = y_{t/t-1}", "conditional subscript"),
        ("w := w - x", "an update"),
        (r"x = \sin^{(2)}(y)", "a derivative or a power"),
    ],
)
def test_a_hypothesis_that_is_no_plain_equation_is_refused(hypothesis, cause):
    with pytest.raises(SymaggError, match=cause):
        prove("x = 0", [hypothesis])


@pytest.mark.parametrize(
    ("claim", "hypothesis"),
    [(r"\sigma_{12} > 0", r"\sigma_i > 0"), ("Var(y) >= Var(f)", "y = f + e")],
)
def test_a_covariance_is_no_deviation_and_an_error_is_no_constant(claim, hypothesis):
    assert prove(claim, [hypothesis]).status != "proved"
