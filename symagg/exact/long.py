"""Print SymPy's rationals past Python's limit on the digits of an integer."""

from itertools import islice
from typing import Any

import sympy
from flint import fmpq, fmpz
from sympy.printing.str import StrPrinter

_MOST_SORTED = 100


class LongPrinter(StrPrinter):
    def _print_Rational(self, number: sympy.Rational) -> str:
        top = str(fmpz(number.p))
        return top if number.q == 1 else f"{top}/{fmpz(number.q)}"

    _print_Integer = _print_Rational


def long_text(value: object) -> str:
    """A long formula keeps its terms as they are. To sort them, SymPy would evaluate each."""
    nodes = sympy.preorder_traversal(value) if isinstance(value, sympy.Expr) else ()
    is_long = any(True for _ in islice(nodes, _MOST_SORTED, None))
    return LongPrinter({"order": "none"} if is_long else {}).doprint(value)


class _Long:
    """Prints itself. It is equal to SymPy's own number, and its arithmetic gives those."""

    __slots__ = ()
    p: int
    q: int

    def _sympystr(self, printer: Any) -> str:
        return LongPrinter()._print_Rational(self)

    def _latex(self, printer: Any) -> str:
        sign, top = "-" * (self.p < 0), fmpz(abs(self.p))
        return f"{sign}{top}" if self.q == 1 else rf"{sign}\frac{{{top}}}{{{fmpz(self.q)}}}"

    def __reduce_ex__(self, protocol: Any) -> tuple:
        return long_rational, (fmpq(self.p, self.q),)


class _LongInteger(_Long, sympy.Integer):
    __slots__ = ()


class _LongRational(_Long, sympy.Rational):
    __slots__ = ()

    def __hash__(self) -> int:
        # SymPy would hash the name of the class too, though equal numbers must hash alike.
        return hash(sympy.Rational.from_coprime_ints(self.p, self.q))


def long_rational(value: fmpq) -> sympy.Rational:
    if value.q == 1:
        return _LongInteger(int(value.p))
    return _LongRational.from_coprime_ints(int(value.p), int(value.q))
