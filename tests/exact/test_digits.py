import math
from decimal import ROUND_HALF_UP, Context, Decimal

import flint
import mpmath
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st
from sympy import E, Rational, exp, log, sqrt

from symagg import UndecidedError
from symagg.exact.digits import decimal_text, double, rounded
from symagg.exact.reals import sign

ONE = 1 / (1 + E) + 1 / (1 + exp(-1))


@pytest.mark.parametrize(
    ("value", "digits", "text"),
    [
        (Rational(1, 8), 2, "0.13"),
        (Rational(-1, 8), 2, "-0.13"),
        (Rational(1, 8) - exp(-(10**9)), 2, "0.12"),
        (Rational(1, 8) + exp(-(10**300)), 2, "0.13"),
        (exp(-(10**9)) - Rational(1, 8), 2, "-0.12"),
        (ONE / 8, 2, "0.13"),
        (ONE, 3, "1.00"),
        (ONE - 1, 3, "0"),
        (1 / (1 + exp(-2000)), 4, "1.000"),
        (Rational(9995, 10), 3, "1.00e+3"),
        (2 / log(3), 5, "1.8205"),
        (exp(-1000), 3, "5.08e-435"),
    ],
)
def test_significant_digits(value, digits, text):
    assert decimal_text(value, digits) == text


@pytest.mark.parametrize(
    ("value", "text"),
    [(1 / (1 + exp(4)), "0.0180"), (exp(-99), "0.0000"), (ONE - 1, "0.0000"), (-E, "-2.7183")],
)
def test_places(value, text):
    assert rounded(value, places=4).positional == text


@given(st.integers(-(10**30), 10**30), st.integers(1, 10**30), st.integers(1, 40))
def test_rationals_agree_with_decimal(p, q, digits):
    expected = Context(prec=digits, rounding=ROUND_HALF_UP).divide(Decimal(p), Decimal(q))
    assert Decimal(decimal_text(Rational(p, q), digits)) == expected


@given(st.integers(-3000, 3000), st.integers(1, 60))
def test_exponentials_agree_with_decimal(k, digits):
    wide = Context(prec=200).exp(Decimal(k) / 8)
    expected = Context(prec=digits, rounding=ROUND_HALF_UP).plus(wide)
    assert Decimal(decimal_text(exp(Rational(k, 8)), digits)) == expected


def test_a_huge_power_of_ten_agrees_with_mpmath():
    with mpmath.workdps(400):
        expected = mpmath.nstr(mpmath.exp(-(mpmath.mpf(10) ** 300)), 6, strip_zeros=False)
    assert decimal_text(exp(-(10**300)), 6) == expected


def test_sign_cancels_before_it_raises_the_precision():
    assert [sign(ONE - 1 + k * exp(-(10**12))) for k in (-1, 0, 1)] == [-1, 0, 1]


def test_a_zero_with_no_exact_form_is_undecided():
    with pytest.raises(UndecidedError):
        sign(sqrt(3 + 2 * sqrt(2)) - 1 - sqrt(2))


def test_global_precision_is_left_alone():
    before = flint.ctx.prec, mpmath.mp.prec
    decimal_text(2 / log(3), 500)
    assert (flint.ctx.prec, mpmath.mp.prec) == before


@given(st.integers(-(10**6), 10**6), st.integers(1, 1500))
def test_a_double_agrees_with_mpmath(top, bottom):
    with mpmath.workprec(300):
        expected = mpmath.exp(mpmath.mpf(top) / bottom)
        if not 1e-300 < expected < 1e300:
            expected = mpmath.log(abs(top)) / bottom
            value = sympy.log(abs(top)) / bottom
        else:
            value = sympy.exp(sympy.Rational(top, bottom))
    assert double(value) == float(+expected)


def test_a_double_at_a_tie_at_zero_and_past_the_range():
    one = 1 / (1 + sympy.E) + 1 / (1 + 1 / sympy.E)
    half_ulp, tiny = sympy.Rational(1, 2**53), sympy.exp(-(10**9))
    assert double(one + half_ulp) == 1
    assert double(one + 3 * half_ulp) == 1 + 2**-51
    assert double(one + half_ulp + sympy.exp(-200)) == 1 + 2**-52
    assert double(one - 1) == double(tiny) == 0
    assert double(sympy.exp(-744)) == 1e-323
    assert double(-1 / tiny) == double(sympy.Integer(-(10**400))) == -math.inf
