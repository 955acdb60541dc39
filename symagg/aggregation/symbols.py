"""Match a user's symbols to ours by name.

To SymPy, `Symbol("T")` and `Symbol("T", positive=True)` are unrelated, so the derivative of a
formula in one with respect to the other would be 0.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

import sympy

from symagg.aggregation.data import is_negative, read_scalar
from symagg.errors import SymaggError
from symagg.exact.numbers import Floats, exact_text, quoted

T = sympy.Symbol("T", positive=True)


def read_substitution(
    arguments: tuple, by_name: Mapping[str, Any], symbols: Iterable[sympy.Symbol], floats: Floats
) -> dict[sympy.Symbol, sympy.Expr]:
    """The arguments of `subs`: a symbol and its value, a dict, a list of pairs, or keywords."""
    try:
        pairs = dict([arguments]) if len(arguments) == 2 else dict(*arguments)
    except (TypeError, ValueError):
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


def _named_t(arguments: Any) -> Iterator[sympy.Symbol]:
    """The symbols called T among some arguments, however they are nested."""
    if isinstance(arguments, sympy.Symbol):
        if arguments.name == T.name and not arguments.is_Dummy:
            yield arguments
    elif isinstance(arguments, dict | list | tuple | set | sympy.Tuple):
        for argument in arguments.items() if isinstance(arguments, dict) else arguments:
            yield from _named_t(argument)


def _in_callers_t(name: str) -> Callable:
    def method(self: _InT, *arguments: Any, **options: Any) -> Any:
        return in_any_t(getattr(self._in_t_of([arguments, options]), name)(*arguments, **options))

    return method


class _InT:
    """A formula in T, whose methods take any symbol called T for it. It equals the plain one."""

    __slots__ = ()
    args: tuple
    is_commutative: bool

    @property
    def func(self) -> type:
        return type(self).__bases__[1]

    @property
    def plain(self) -> sympy.Expr:
        return _copy(self, self.func)

    def __eq__(self, other: object) -> bool:
        return self.plain == (other.plain if isinstance(other, _InT) else other)

    def __hash__(self) -> int:
        return super().__hash__()

    def __reduce_ex__(self, protocol: Any) -> tuple:
        return in_any_t, (self.plain,)

    def _eval_Integral(self, *limits: Any, **options: Any) -> sympy.Expr:
        return sympy.Integral(self._in_t_of(limits), *limits, **options)

    def _in_t_of(self, arguments: Any) -> sympy.Expr:
        own = next((symbol for symbol in _named_t(arguments) if symbol != T), T)
        return self.plain.xreplace({T: own})

    diff, subs, evalf, n, limit, series, integrate = map(
        _in_callers_t, ("diff", "subs", "evalf", "n", "limit", "series", "integrate")
    )


# SymPy hashes and sorts by the name of a class.
_KINDS = {
    kind: type(kind.__name__, (_InT, kind), {"__slots__": ()})
    for kind in (sympy.Add, sympy.Mul, sympy.Pow)
}


def _copy(expression: Any, kind: type) -> sympy.Expr:
    copy = sympy.Expr.__new__(kind, *expression.args)
    copy.is_commutative = expression.is_commutative
    return copy


def in_any_t(value: Any) -> Any:
    """A formula, or a tuple of them, for which `diff` and `subs` take the user's own T."""
    if isinstance(value, tuple):
        return tuple(map(in_any_t, value))
    return _copy(value, _KINDS[type(value)]) if type(value) in _KINDS and value.has(T) else value
