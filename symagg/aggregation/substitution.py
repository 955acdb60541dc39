"""Read the arguments of `subs`, whose symbols are matched to a problem's by name."""

from collections.abc import Iterable, Mapping
from typing import Any

import sympy

from symagg.aggregation.data import is_negative, read_scalar
from symagg.errors import SymaggError, quoted
from symagg.exact.numbers import Floats, exact_text


def read_substitution(
    arguments: tuple, by_name: Mapping[str, Any], symbols: Iterable[sympy.Symbol], floats: Floats
) -> dict[sympy.Symbol, sympy.Expr]:
    """The arguments of `subs`: a symbol and its value, a dict, a list of pairs, or keywords."""
    try:
        pairs = dict([arguments]) if len(arguments) == 2 else dict(*arguments)
    except TypeError, ValueError:
        raise SymaggError("subs takes a symbol and its value, or a dict of them") from None
    values: dict[sympy.Symbol, sympy.Expr] = {}
    for key, given in {**pairs, **by_name}.items():
        if not (matches := [symbol for symbol in symbols if str(symbol) == str(key)]):
            raise SymaggError(f"the problem has no symbol {quoted(str(key))}")
        value = read_scalar(given, str(key), floats)
        for symbol in matches:
            # Formulas may have used what was assumed of the symbol.
            if broken := _contradicted(symbol, value):
                shown = quoted(exact_text(value))
                raise SymaggError(f"{symbol} was declared {broken}, which {shown} is not")
            values[symbol] = value
    return values


def _contradicted(symbol: sympy.Symbol, value: sympy.Expr) -> str | None:
    if symbol.is_nonnegative and is_negative(value):
        return "positive" if symbol.is_positive else "nonnegative"
    facts = ("positive", "negative", "nonpositive", "nonzero", "integer", "even", "odd", "rational")
    held = (fact for fact in facts if getattr(symbol, f"is_{fact}"))
    return next((fact for fact in held if getattr(value, f"is_{fact}") is False), None)
