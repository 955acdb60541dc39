"""exp(−gap/T) where the gap holds logarithms: a power of a ratio of likelihoods.

SymPy would write that as a radical, and factor the ratio to simplify it.
"""

import math
from typing import Any

import sympy
from flint import arb, fmpq

from symagg.exact.numbers import rational, to_sympy
from symagg.exact.precision import precision
from symagg.exact.reals import Enclosed, exponential

# The longest whole power that is multiplied out, and the longest number under a radical, in bits.
MAX_POWER_BITS = 2**16
_RADICAND_BITS = 400
_SHORT_BITS = 64


class _Logarithm(Enclosed):
    """The logarithm of a rational, which stays in an exponent."""

    def __new__(cls, ratio: sympy.Rational) -> _Logarithm:
        self = super().__new__(cls)
        self._ratio = ratio
        return self

    def __getnewargs__(self) -> tuple:
        return (self._ratio,)

    def _hashable_content(self) -> tuple:
        return (self._ratio,)

    def enclose(self, bits: int) -> arb:
        with precision(bits):
            return arb(rational(self._ratio)).log()

    def _sympystr(self, printer: Any) -> str:
        return printer._print(sympy.log(self._ratio, evaluate=False))

    _sympyrepr = _latex = _sympystr


def decay(gap: sympy.Expr, temperature: sympy.Expr) -> sympy.Expr:
    """exp(−gap/T). A whole power of a rational is a rational, unless it is very long."""
    exponent = -gap / temperature
    logs = [atom for atom in exponent.atoms(sympy.log) if atom.args[0].is_Rational]
    if not (logs and gap.has(sympy.log)):
        return exponential(exponent)
    bits = {atom: rational(atom.args[0]).height_bits() for atom in logs}
    powers = exponent.as_coefficients_dict()
    if all(term in bits for term in powers):
        size = sum(bits[term] * abs(power.p) for term, power in powers.items())
        if size <= MAX_POWER_BITS and all(power.is_Integer for power in powers.values()):
            factors = (rational(term.args[0]) ** power.p for term, power in powers.items())
            return to_sympy(math.prod(factors, start=fmpq(1)))
    root = math.lcm(*(power.q for term, power in powers.items() if term in bits))
    longest = max(bits.values())
    if longest <= _SHORT_BITS and (longest <= 8 or root * sum(bits.values()) <= _RADICAND_BITS):
        return exponential(exponent)
    return sympy.exp(exponent.xreplace({atom: _Logarithm(atom.args[0]) for atom in logs}))
