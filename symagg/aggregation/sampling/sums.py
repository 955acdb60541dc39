"""Exact arithmetic on probabilities, in FLINT: rationals, or polynomials in their symbols."""

from collections.abc import Iterable
from typing import Any

import sympy
from flint import fmpq, fmpq_mat, fmpq_mpoly, fmpq_mpoly_ctx, fmpz

from symagg.aggregation.data import Exprs
from symagg.exact.numbers import to_sympy

# An fmpz, an fmpq or an fmpq_mpoly.
Element = Any

# With more formulas than this nobody reads them, and SymPy's tidying would be most of the work.
MOST_TIDIED = 100


class ValueRing:
    """Holds some SymPy values as `elements` over one `denominator`.

    Rationals become integers. Otherwise each part that is not rational becomes a variable.
    """

    def __init__(self, values: Exprs) -> None:
        self.generators: Exprs = ()
        self.denominator = fmpz(1)
        if all(value.is_Rational for value in values):
            row, self.denominator = fmpq_mat([[fmpq(v.p, v.q) for v in values]]).numer_denom()
            self.elements: list[Element] = row.entries()
            return
        polynomials, found = sympy.parallel_poly_from_expr(values, domain=sympy.QQ)
        self.generators = found.gens
        context = fmpq_mpoly_ctx.get(("x", len(found.gens)))
        self.elements = [
            context.from_dict({powers: fmpq(c.p, c.q) for powers, c in polynomial.terms()})
            for polynomial in polynomials
        ]

    def expression(self, element: Element) -> sympy.Expr:
        if not isinstance(element, fmpq_mpoly):
            return to_sympy(fmpq(element))
        value = sympy.Add(
            *(
                sympy.Mul(to_sympy(c), *map(sympy.Pow, self.generators, map(int, powers)))
                for powers, c in element.terms()
            )
        )
        independent = all(generator.is_Symbol for generator in self.generators)
        return value if independent else sympy.cancel(value)


def balanced_sum(elements: Iterable[Element]) -> Element:
    """Added in pairs, so that most additions are of short numbers."""
    partial: list[Element] = []
    for count, element in enumerate(elements, 1):
        for _ in range((count & -count).bit_length() - 1):
            element = partial.pop() + element
        partial.append(element)
    return sum(reversed(partial), fmpq(0))
