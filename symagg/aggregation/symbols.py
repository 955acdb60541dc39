"""The temperature T, and formulas that take a user's own symbol of that name for it.

To SymPy, `Symbol("T")` and `Symbol("T", positive=True)` are unrelated, so the derivative of a
formula in one with respect to the other would be 0.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cmp_to_key
from itertools import pairwise
from typing import Any

import sympy

from symagg.exact.subclassing import PrintedPlainly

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


class _InT(PrintedPlainly):
    """A formula in T, whose methods take any symbol called T for it. It equals the plain one."""

    __slots__ = ()

    @property
    def func(self) -> type:
        return type(self).__bases__[1]

    @property
    def plain(self) -> sympy.Expr:
        return _unevaluated(self.func, self.args)

    def __eq__(self, other: object) -> bool:
        return self.plain == (other.plain if isinstance(other, _InT) else other)

    def __hash__(self) -> int:
        return hash(self.plain)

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


class _SumInT(_InT, sympy.Add):
    __slots__ = ()


class _ProductInT(_InT, sympy.Mul):
    __slots__ = ()


class _PowerInT(_InT, sympy.Pow):
    __slots__ = ()


_KINDS = {sympy.Add: _SumInT, sympy.Mul: _ProductInT, sympy.Pow: _PowerInT}


def _of_plain_parts(built: sympy.Expr) -> sympy.Expr:
    """Nothing is evaluated again, and parts that were in SymPy's order are so still."""
    parts = [part.plain if isinstance(part, _InT) else part for part in built.args]
    in_order = all(a.compare(b) <= 0 for a, b in pairwise(built.args))
    if in_order and not built.is_Pow and built.is_commutative:
        parts.sort(key=cmp_to_key(sympy.Basic.compare))
    return _unevaluated(built.func, parts)


# SymPy orders the parts of an expression by their classes, so it is built from the plain ones.
sympy.Basic._constructor_postprocessor_mapping[_InT] = {
    name: [_of_plain_parts] for name in ("Add", "Mul", "Pow")
}


def _unevaluated(kind: type, parts: Sequence[sympy.Expr]) -> sympy.Expr:
    built = sympy.Expr.__new__(kind, *parts)
    built.is_commutative = all(part.is_commutative for part in parts)
    return built


def in_any_t(value: Any) -> Any:
    """A formula, or a tuple of them, for which `diff` and `subs` take the user's own T."""
    if isinstance(value, tuple):
        return tuple(map(in_any_t, value))
    kind = _KINDS.get(type(value))
    return _unevaluated(kind, value.args) if kind and value.has(T) else value
