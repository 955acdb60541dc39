"""A SymPy expression as the term that a textbook would write for it.

Polynomials rise in degree, a sum does not open with a minus if two terms can swap, and negative
powers go below the line: `1/2 - 2q + 4q^2`, `q - 1/4`, `1/(1 + exp(2/T))`.
"""

from fractions import Fraction
from typing import Any

import sympy

from symagg.terms.conversion import from_sympy
from symagg.terms.tree import ONE, Add, Call, Div, Mul, Neg, Number, Pow, Term, Tuple


def textbook(expression: Any) -> Term:
    """The term for a SymPy expression. Raises `SymaggError` for what no term can hold."""
    if expression.is_Rational:
        size = Number(Fraction(abs(expression.p), expression.q))
        return Neg(size) if expression.p < 0 else size
    if expression.is_Add:
        return total([textbook(term) for term in sorted(expression.args, key=_place)])
    if expression.is_Mul or (expression.is_Pow and _is_negative(expression.exp)):
        return _quotient(expression)
    if expression.is_Pow:
        if expression.exp is sympy.S.Half:
            return Call("sqrt", (textbook(expression.base),))
        return Pow(textbook(expression.base), textbook(expression.exp))
    if isinstance(expression, sympy.exp | sympy.log):
        name = "exp" if isinstance(expression, sympy.exp) else "log"
        return Call(name, (textbook(expression.args[0]),))
    if isinstance(expression, sympy.Tuple):
        return Tuple(tuple(map(textbook, expression)))
    return from_sympy(expression)


def total(terms: list[Term]) -> Term:
    """The sum of one term or more. Of two, the positive one comes first."""
    if len(terms) == 2 and isinstance(terms[0], Neg) and not isinstance(terms[1], Neg):
        terms = terms[::-1]
    return Add(tuple(terms)) if terms[1:] else terms[0]


def product(factors: list[Term]) -> Term:
    """The product of any number of factors, without those that are 1."""
    factors = [factor for factor in factors if factor != ONE] or [ONE]
    return Mul(tuple(factors)) if factors[1:] else factors[0]


def _is_negative(exponent: Any) -> bool:
    return exponent.is_Rational and exponent.p < 0


def _quotient(expression: Any) -> Term:
    coefficient, rest = expression.as_coeff_Mul(rational=True)
    above: list[Term] = [Number(Fraction(abs(coefficient.p)))]
    below: list[Term] = [Number(Fraction(coefficient.q))]
    for factor in sorted(sympy.Mul.make_args(rest), key=_factor_place):
        if factor.is_Pow and _is_negative(factor.exp):
            below.append(textbook(factor.base**-factor.exp))
        else:
            above.append(textbook(factor))
    size = product(above) if product(below) == ONE else Div(product(above), product(below))
    return Neg(size) if coefficient.p < 0 else size


def _factor_place(factor: Any) -> tuple[int, Any]:
    """Numbers, then letters, then brackets, then functions."""
    base = factor.base if factor.is_Pow else factor
    kinds = (base.is_Number, base.is_Atom, base.is_Add, True)
    return kinds.index(True), _name_key(base)


def _name_key(expression: Any) -> Any:
    # SymPy's own key prints numbers, which fails on very long ones.
    return sorted(symbol.name for symbol in expression.free_symbols)


def _place(term: Any) -> tuple[Any, ...]:
    """The constant, then rising degree; exponentials in the order of the size of their rates."""
    degree, rate = 0, 0
    for factor in sympy.Mul.make_args(term):
        base, exponent = factor.as_base_exp()
        if base is sympy.E:
            rate += abs(exponent.as_coeff_Mul()[0])
        elif not base.is_Number:
            degree += exponent if exponent.is_Rational and exponent.p > 0 else 1
    return degree, rate, _name_key(term)
