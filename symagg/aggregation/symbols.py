"""The temperature T, and formulas that take a user's own symbol of that name for it.

To SymPy, `Symbol("T")` and `Symbol("T", positive=True)` are unrelated, so the derivative of a
formula in one with respect to the other would be 0.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

import sympy

T = sympy.Symbol("T", positive=True)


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
