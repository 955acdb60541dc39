"""SymPy expressions as FLINT's polynomials, and back.

Whatever is not arithmetic, such as sqrt(2) or log(p), counts as one more variable.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import reduce

import sympy
from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from symagg.errors import LimitError
from symagg.exact.numbers import to_sympy

MAX_TERMS = 2_000
MAX_DEGREE = 200

Quotient = tuple[fmpq_mpoly, fmpq_mpoly]


class Variables:
    """The ring in which some expressions are quotients of polynomials."""

    def __init__(self, expressions: Iterable[sympy.Expr]) -> None:
        leaves = {leaf for expression in expressions for leaf in _leaves(expression)}
        self.leaves = sorted(leaves, key=sympy.default_sort_key)
        self.ring = fmpq_mpoly_ctx.get(("x", len(self.leaves) or 1), "lex")
        self._variables = dict(zip(self.leaves, self.ring.gens(), strict=False))
        self.one = self.ring.constant(1)

    def quotient(self, expression: sympy.Expr) -> Quotient:
        if expression.is_Rational:
            return self.ring.constant(fmpq(expression.p, expression.q)), self.one
        if expression.is_Add:
            tops, bottom = self.cleared(expression.args)
            return sum(tops), bottom
        if expression.is_Mul:
            above, below = zip(*map(self.quotient, expression.args), strict=True)
            return reduce(product, above), reduce(product, below)
        if _is_power(expression):
            if abs(power := int(expression.exp)) > MAX_DEGREE:
                raise LimitError(f"a power in the data is past the limit of {MAX_DEGREE}")
            top, bottom = (
                reduce(product, [p] * abs(power)) for p in self.quotient(expression.base)
            )
            return (top, bottom) if power > 0 else (bottom, top)
        return self._variables[expression], self.one

    def cleared(self, expressions: Sequence[sympy.Expr]) -> tuple[list[fmpq_mpoly], fmpq_mpoly]:
        """The numerators over one denominator, and that denominator."""
        quotients = list(map(self.quotient, expressions))
        common = reduce(lambda a, b: product(a, b / a.gcd(b)), (bottom for _, bottom in quotients))
        return [product(top, common / bottom) for top, bottom in quotients], common

    def expanded(self, polynomial: fmpq_mpoly) -> sympy.Expr:
        terms = (
            sympy.Mul(
                to_sympy(c), *(x ** int(k) for x, k in zip(self.leaves, powers, strict=False))
            )
            for powers, c in checked(polynomial).terms()
        )
        return sympy.Add(*terms)

    def formula(self, top: fmpq_mpoly, bottom: fmpq_mpoly) -> sympy.Expr:
        """The quotient in lowest terms, factored."""
        common = top.gcd(bottom)
        (above, tops), (below, bottoms) = (checked(p / common).factor() for p in (top, bottom))
        powers = [*tops, *((factor, -k) for factor, k in bottoms)]
        parts = [[self.expanded(factor), int(k)] for factor, k in powers]
        scale = to_sympy(fmpq(above / below))
        # A minus sign goes into a bracket: (b − c)/d, and not −(c − b)/d.
        if scale < 0 and (part := next((p for p in parts if _takes_minus(*p)), None)):
            scale, part[0] = -scale, -part[0]
        rest = sympy.Mul(*(base**k for base, k in parts))
        if rest.is_Add and scale.q > 1:
            return sympy.Mul(scale, rest, evaluate=False)
        return scale * rest


def product(left: fmpq_mpoly, right: fmpq_mpoly) -> fmpq_mpoly:
    """Of polynomials within the limits, so that the work is bounded before it begins."""
    return checked(left) * checked(right)


def checked(polynomial: fmpq_mpoly) -> fmpq_mpoly:
    if len(polynomial) > MAX_TERMS or polynomial.total_degree() > MAX_DEGREE:
        raise LimitError(
            f"a formula is past the limit of {MAX_TERMS:,} terms or of degree {MAX_DEGREE}; "
            "give some of the symbols values, or state the problem by its Gram matrix"
        )
    return polynomial


def _takes_minus(base: sympy.Expr, power: int) -> bool:
    return base.is_Add and power % 2 == 1 and any(t.as_coeff_Mul()[0] < 0 for t in base.args)


def _is_power(expression: sympy.Expr) -> bool:
    return expression.is_Pow and expression.exp.is_Integer


def _leaves(expression: sympy.Expr) -> Iterator[sympy.Expr]:
    if expression.is_Add or expression.is_Mul:
        for argument in expression.args:
            yield from _leaves(argument)
    elif _is_power(expression):
        yield from _leaves(expression.base)
    elif not expression.is_Rational:
        yield expression
