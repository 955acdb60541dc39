"""With one symbol, the real roots of the polynomials cut its line into points and intervals.

On each of those every polynomial keeps one sign, so every condition is decided there.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from operator import itemgetter

import sympy
from flint import fmpq, fmpq_mpoly, fmpq_poly
from sympy.logic.boolalg import Boolean

from symagg.aggregation.symbolic.conditions import ANY, Condition, Signed, Signs
from symagg.errors import UndecidedError
from symagg.exact.expsum import precisions
from symagg.exact.numbers import to_sympy
from symagg.exact.precision import precision


@dataclass(frozen=True)
class SignCell:
    """An open interval from `low` to `high`, or the root `low` = `high` of the factor `vanishing`.

    An end at infinity is None.
    """

    signs: list[Signs]
    low: Callable[[], sympy.Expr] | None
    high: Callable[[], sympy.Expr] | None
    vanishing: int | None = None


def by_intervals(
    signed: Signed, conditions: Sequence[Condition], agree: Callable[[int, int, fmpq_mpoly], bool]
) -> list[tuple[int, Boolean]]:
    """Each case that occurs, with the set of the symbol's values where it is the first to hold.

    `agree(a, b, factor)` tells whether two cases give the same answer at the factor's roots.
    """

    def holds(condition: Condition, cell: SignCell) -> bool:
        return signed.reduced(condition, cell.signs.__getitem__) is True

    def first(cell: SignCell) -> int | None:
        declared = all(own <= known for own, known in zip(cell.signs, signed.signs, strict=True))
        if not (declared and all(holds(fact, cell) for fact in signed.facts)):
            return None
        return next((k for k, condition in enumerate(conditions) if holds(condition, cell)), None)

    # So that the cells end where the symbol's own assumptions do.
    signed.has(signed.variables.ring.gen(0), ANY)
    cells = list(_cells(signed))
    cases = list(map(first, cells))
    # A point joins an interval beside it whose formulas hold there too.
    for at, (cell, own) in enumerate(zip(cells, list(cases), strict=True)):
        if cell.vanishing is not None and own is not None:
            factor, beside = signed.factors[cell.vanishing], (cases[at - 1], cases[at + 1])
            if own not in beside:
                cases[at] = next(
                    (k for k in beside if k is not None and agree(own, k, factor)), own
                )
    regions: dict[int, list[Boolean]] = {}
    live = [(case, cell) for case, cell in zip(cases, cells, strict=True) if case is not None]
    for case, pairs in groupby(live, key=lambda pair: pair[0]):
        run = [cell for _, cell in pairs]
        ends = run[0] is not live[0][1], run[-1] is not live[-1][1]
        regions.setdefault(case, []).append(_between(signed.variables.leaves[0], run, *ends))
    return [(case, sympy.Or(*parts)) for case, parts in sorted(regions.items(), key=itemgetter(0))]


def _between(x: sympy.Symbol, run: list[SignCell], from_low: bool, to_high: bool) -> Boolean:
    """The cells as a condition. Past the outermost ones the problem has no meaning."""
    first, last = run[0], run[-1]
    if first is last and first.vanishing is not None and first.low:
        return sympy.Eq(x, first.low(), evaluate=False)
    bounds = []
    if from_low and first.low:
        above = sympy.Gt if first.vanishing is None else sympy.Ge
        bounds.append(above(x, first.low(), evaluate=False))
    if to_high and last.high:
        below = sympy.Lt if last.vanishing is None else sympy.Le
        bounds.append(below(x, last.high(), evaluate=False))
    return sympy.And(*bounds)


def _cells(signed: Signed) -> Iterator[SignCell]:
    factors = list(map(_univariate, signed.factors))
    samples = _around_roots(factors)
    signs = [[frozenset({1 if f(x) > 0 else -1}) for f in factors] for x in samples]
    low, passed = None, [0] * len(factors)
    for before, after in pairwise(signs):
        # Distinct irreducible factors share no root, and each changes sign at its own.
        (k,) = (k for k, sign in enumerate(before) if sign != after[k])
        root = _root(factors[k], passed[k])
        passed[k] += 1
        yield SignCell(before, low, root)
        yield SignCell([*before[:k], frozenset({0}), *before[k + 1 :]], root, root, k)
        low = root
    yield SignCell(signs[-1], low, None)


def _around_roots(factors: list[fmpq_poly]) -> list[fmpq]:
    """A rational below the real roots, one between each two, and one above them."""
    for bits in precisions():
        with precision(bits):
            # Arb isolates the roots, and gives the real ones no imaginary part at all.
            balls = [z.real for f in factors for z, _ in f.complex_roots() if z.imag.is_zero()]
            ends = sorted((ball.lower().fmpq(), ball.upper().fmpq()) for ball in balls)
        if not ends:
            return [fmpq(0)]
        if all(a[1] < b[0] for a, b in pairwise(ends)):
            between = ((a[1] + b[0]) / 2 for a, b in pairwise(ends))
            return [ends[0][0] - 1, *between, ends[-1][1] + 1]
    raise UndecidedError("two boundaries between the cases are too close to tell apart")


def _univariate(polynomial: fmpq_mpoly) -> fmpq_poly:
    terms = (fmpq_poly([c]).left_shift(int(powers[0])) for powers, c in polynomial.terms())
    return sum(terms, fmpq_poly([]))


def _root(polynomial: fmpq_poly, position: int) -> Callable[[], sympy.Expr]:
    """SymPy is slow to make a root, so only those that are shown are made."""
    coefficients = [to_sympy(c) for c in reversed(polynomial.coeffs())]
    return lambda: sympy.rootof(sympy.Poly(coefficients, sympy.Symbol("x")), position)
