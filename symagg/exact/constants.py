"""SymPy numbers for reals that have enclosures but no closed form."""

import copyreg
from collections.abc import Callable
from typing import Any

from flint import arb

from symagg.exact.precision import precision
from symagg.exact.reals import Enclosed

# Results remember their enclosures, which python-flint does not know how to pickle or copy.
copyreg.pickle(
    arb, lambda x: (arb, (x.mid().man_exp(), x.rad().man_exp()) if x.is_finite() else ("nan",))
)


class CertifiedConstant(Enclosed):
    """A number with no closed form, which prints as `T_best`, `R_best` and the like.

    `key` tells it from another of the same name.
    """

    def __new__(
        cls, letter: str, label: str, key: str, ball: Callable[[int], arb]
    ) -> CertifiedConstant:
        self = super().__new__(cls)
        self._content, self._ball, self._known = (letter, label, key), ball, {}
        return self

    def __getnewargs__(self) -> tuple:
        return *self._content, self._ball

    def _hashable_content(self) -> tuple:
        return self._content

    def enclose(self, bits: int) -> arb:
        if bits not in self._known:
            with precision(bits):
                self._known[bits] = self._ball(bits)
        return self._known[bits]

    def _sympystr(self, printer: Any) -> str:
        return "{}_{}".format(*self._content)

    _sympyrepr = _sympystr

    def _latex(self, printer: Any) -> str:
        return r"{}_{{\mathrm{{{}}}}}".format(*self._content)


class PositiveConstant(CertifiedConstant):
    is_positive = True
