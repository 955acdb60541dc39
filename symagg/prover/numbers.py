"""The value and the sign of a formula that has no symbols."""

from functools import lru_cache

from flint import fmpq

from symagg import terms as written
from symagg.errors import UndecidedError
from symagg.exact.numbers import to_fraction
from symagg.kernel import evaluation
from symagg.kernel.terms import Expr, Sort
from symagg.kernel.values import Value
from symagg.statements.translation import Translator, Vocabulary


@lru_cache(maxsize=2**10)
def _typed(term: written.Term) -> Expr:
    return Translator(Vocabulary(lambda _: Sort())).scalar(term)


def closed_value(term: written.Term, bits: int = 64) -> Value:
    """A rational, or a `Real` that encloses the value."""
    return evaluation.closed_value(_typed(term), bits)


def rational_value(term: written.Term) -> fmpq | None:
    """The value, if plain arithmetic shows it to be a rational."""
    try:
        return None if written.free_names(term) else evaluation.rational_value(_typed(term))
    except UndecidedError:
        return None


def closed_sign(term: written.Term) -> int | None:
    """The sign, or None if precision does not show it."""
    try:
        return evaluation.closed_sign(_typed(term))
    except UndecidedError:
        return None


def numeral(value: fmpq) -> written.Number:
    return written.Number(to_fraction(value))
