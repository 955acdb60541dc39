"""A SymPy number for the root of a polynomial that a best temperature is made of."""

from functools import cached_property
from typing import Any

import sympy
from flint import arb, fmpz_poly

from symagg.aggregation.temperature.roots import Root, negative_roots
from symagg.exact.reals import Enclosed


class AlgebraicRoot(Enclosed):
    """The root of an irreducible polynomial that is at `position` among those between 0 and 1.

    It prints as SymPy's `CRootOf`, which is slow to build and to evaluate.
    """

    is_positive = True
    is_irrational = True

    def __new__(cls, polynomial: fmpz_poly, position: int, root: Root) -> AlgebraicRoot:
        self = super().__new__(cls)
        self._polynomial, self._position, self._root = polynomial, position, root
        return self

    def __getnewargs__(self) -> tuple:
        return self._polynomial, self._position, self._root

    def _hashable_content(self) -> tuple:
        return tuple(map(int, self._polynomial.coeffs())), self._position

    def enclose(self, bits: int) -> arb:
        return self._root.enclose(bits)

    @cached_property
    def _written(self) -> tuple[sympy.Expr, int]:
        """The polynomial, and how many of its real roots are lower."""
        x = sympy.Symbol("x")
        polynomial = sympy.Add(*(int(c) * x**k for k, c in enumerate(self._polynomial.coeffs())))
        return polynomial, negative_roots(self._polynomial) + self._position

    def _sympystr(self, printer: Any) -> str:
        return f"CRootOf({printer._print(self._written[0])}, {self._written[1]})"

    _sympyrepr = _sympystr

    def _latex(self, printer: Any) -> str:
        polynomial, index = self._written
        return rf"\operatorname{{CRootOf}}\left({printer._print(polynomial)}, {index}\right)"
