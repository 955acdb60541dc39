"""The field's symbols, and the sums that derivations write out, as terms."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any

from symagg.errors import SymaggError
from symagg.exact.digits import rounded
from symagg.terms.textbook import product, textbook, total
from symagg.terms.tree import (
    ONE,
    ZERO,
    Add,
    Apply,
    Div,
    Mul,
    Neg,
    Number,
    Pow,
    Symbol,
    Term,
    Tuple,
    as_term,
)

if TYPE_CHECKING:
    from symagg.aggregation.dataset import Dataset

DIGITS = 4
# A decimal with more zeros than this is written with a power of ten.
MOST_ZEROS = 12
# A mean of more terms than this is a sum of fractions, which can run over several lines.
LONGEST_NUMERATOR = 4

Y, T, Q, W = Symbol("y"), Symbol("T"), Symbol("q"), Symbol("w")
F_T, F_W = Symbol("f_T"), Symbol("f_w")


@cache
def member(family: str, index: int) -> Symbol:
    """`f_1`, `w_2` and so on, for a position counted from zero."""
    return Symbol(family, (as_term(index + 1),))


def risk_of(prediction: Term, population: bool) -> Term:
    """`R_n(f)` on a sample, and `R(f)` on a population."""
    return Apply(Symbol("R" if population else "R_n"), (prediction,))


def candidate_risks(problem: Dataset) -> list[Term]:
    """`R_n(f_1)`, `R_n(f_2)` and so on."""
    return [risk_of(member("f", j), problem.is_population) for j in range(len(problem.names))]


def weight_at(index: int) -> Term:
    """`w_j(T)`."""
    return Apply(member("w", index), (T,))


def fractions(values: Iterable[Any]) -> list[Fraction]:
    """SymPy rationals as fractions, which are quicker to work with."""
    values = list(values)
    if not all(value.is_Rational for value in values):
        raise SymaggError("a worked derivation needs rational numbers, and these are not")
    return [_fraction(value.p, value.q) for value in values]


_fraction = lru_cache(maxsize=2**10)(Fraction)


def exact(value: Fraction | int, places: int | None = None) -> Term:
    """A rational, with its sign outside."""
    size = Number(_fraction(abs(value.numerator), value.denominator), places)
    return Neg(size) if value.numerator < 0 else size


def vector(items: Sequence[Term]) -> Term:
    """The values on the rows. With one row, that is a number."""
    return Tuple(tuple(items)) if items[1:] else items[0]


@lru_cache(maxsize=4)
def data_terms(problem: Dataset) -> list[list[Term]]:
    """The responses, then each candidate. Data that were plainly typed as decimals stay so."""
    columns = [fractions(column) for column in (problem.y, *problem.candidates)]
    places = {value.denominator: decimal_places(value.denominator) for c in columns for value in c}
    if None in places.values() or all(denominator % 5 for denominator in places):
        places = {}
    return [[exact(v, places.get(v.denominator) or None) for v in column] for column in columns]


def decimal_places(denominator: int) -> int | None:
    """The places that a decimal needs for this denominator, if it ends."""
    return next((k for k in range(MOST_ZEROS + 1) if 10**k % denominator == 0), None)


@lru_cache(maxsize=256, typed=True)
def approximation(value: Any, digits: int) -> Term:
    """A SymPy number, correctly rounded."""
    decimal = rounded(value, digits)
    if 0 <= -decimal.exponent <= digits + MOST_ZEROS:
        return exact(Fraction(decimal.mantissa, 10**-decimal.exponent), -decimal.exponent or None)
    mantissa = Number(Fraction(abs(decimal.mantissa), 10 ** (digits - 1)), digits - 1)
    size = Mul((mantissa, Pow(as_term(10), exact(decimal.exponent + digits - 1))))
    return Neg(size) if decimal.mantissa < 0 else size


def approximately(value: Any) -> list[Any]:
    """The link `≈ 0.1192`, for a number that is not rational."""
    return [] if value.is_Rational or value.free_symbols else ["~", approximation(value, DIGITS)]


def comes_to(value: Any) -> list[Any]:
    """The end of a chain: a rational exactly, and any other number rounded."""
    return ["=", textbook(value)] if value.is_Rational else approximately(value)


def combination(coefficients: Iterable[Fraction], terms: Iterable[Term]) -> Term:
    """Σ c·t, without zero terms and factors of one."""
    parts: list[Term] = []
    for coefficient, term in zip(coefficients, terms, strict=True):
        if coefficient:
            size = product([exact(abs(coefficient)), term])
            parts.append(Neg(size) if coefficient.numerator < 0 else size)
    return total(parts or [ZERO])


def polynomial(coefficients: Sequence[Fraction], variable: Term) -> Term:
    """A polynomial of degree at most two, from its constant up."""
    return combination(coefficients, [ONE, variable, variable**2][: len(coefficients)])


def mean(problem: Dataset, terms: Sequence[Term]) -> Term:
    """The mean over the rows of one term for each."""
    if problem.is_population:
        shares = fractions(problem.probabilities)
        return total([product([Number(p), term]) for p, term in zip(shares, terms, strict=True)])
    if len(terms) > LONGEST_NUMERATOR:
        return Add(tuple(Div(term, as_term(len(terms))) for term in terms))
    return Div(Add(tuple(terms)), as_term(len(terms))) if terms[1:] else terms[0]


def mean_square(problem: Dataset, responses: Sequence[Term], predictions: Sequence[Term]) -> Term:
    """The mean of (y − f)², written out."""
    return mean(problem, [(y - f) ** 2 for y, f in zip(responses, predictions, strict=True)])
