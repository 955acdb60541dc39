"""Conditions on the signs of polynomials, and the regions in which the first of some cases holds.

A condition never divides, so it has a truth value wherever the problem has a meaning.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import product

import sympy
from flint import fmpq_mpoly
from sympy.logic.boolalg import Boolean

from symagg.aggregation.symbolic.polynomials import Variables, checked
from symagg.exact.reals import sign

Signs = frozenset[int]
NEGATIVE, ZERO, POSITIVE = frozenset({-1}), frozenset({0}), frozenset({1})
NONNEGATIVE, NONPOSITIVE, NONZERO = ZERO | POSITIVE, ZERO | NEGATIVE, POSITIVE | NEGATIVE
ANY = NONZERO | ZERO

_RELATIONS = {
    NEGATIVE: sympy.Lt,
    NONPOSITIVE: sympy.Le,
    ZERO: sympy.Eq,
    NONZERO: sympy.Ne,
    NONNEGATIVE: sympy.Ge,
    POSITIVE: sympy.Gt,
}


@dataclass(frozen=True)
class Sign:
    """That a product has one of some signs. A factor is its number in `Signed`, and its power."""

    factors: tuple[tuple[int, int], ...]
    allowed: Signs

    def possible(self, signs: Callable[[int], Signs]) -> set[int]:
        """The signs that the product can have, if each factor has one of its own."""
        values = {1}
        for factor, power in self.factors:
            values = {a * b**power for a, b in product(values, signs(factor))}
        return values


@dataclass(frozen=True)
class Junction:
    """That all, or that any, of some conditions hold."""

    every: bool
    parts: tuple[Condition, ...]


Condition = Sign | Junction | bool


def all_of(*parts: Condition) -> Condition:
    return _joined(True, parts)


def any_of(*parts: Condition) -> Condition:
    return _joined(False, parts)


def _joined(every: bool, parts: Iterable[Condition]) -> Condition:
    flat: list[Condition] = []
    for part in parts:
        flat += part.parts if isinstance(part, Junction) and part.every == every else [part]
    if any(part is (not every) for part in flat):
        return not every
    # Conditions on one product become one.
    merged: dict[object, Condition] = {}
    for part in (part for part in flat if part is not every):
        key = part.factors if isinstance(part, Sign) else part
        if isinstance(part, Sign) and isinstance(known := merged.get(key), Sign):
            allowed = part.allowed & known.allowed if every else part.allowed | known.allowed
            if not allowed or allowed == ANY:
                return not every
            part = Sign(part.factors, allowed)
        merged[key] = part
    kept = tuple(merged.values())
    return Junction(every, kept) if kept[1:] else kept[0] if kept else every


class Signed:
    """Makes conditions from polynomials, and knows which signs their factors can have."""

    def __init__(self, variables: Variables) -> None:
        self.variables = variables
        self.factors: list[fmpq_mpoly] = []
        self.formulas: list[sympy.Expr] = []
        self.signs: list[Signs] = []
        self.facts: list[Condition] = []
        self._numbers: dict[str, int] = {}
        self._sides = cache(self._two_sides)
        symbols = set().union(*(leaf.free_symbols for leaf in variables.leaves))
        self._real = {s: sympy.Dummy(real=True) for s in symbols if not s.is_real}

    def has(self, polynomial: fmpq_mpoly, allowed: Signs) -> Condition:
        """That the polynomial has one of these signs."""
        scale, factors = checked(polynomial).factor()
        side = (scale > 0) - (scale < 0)
        powers = sorted((self._number(factor), 2 - int(k) % 2) for factor, k in factors)
        flipped = frozenset(s for s in ANY if side * s in allowed)
        return self.reduced(Sign(tuple(powers), flipped), self.signs.__getitem__)

    def has_for_small(self, coefficients: Sequence[fmpq_mpoly], allowed: Signs) -> Condition:
        """That Σ c_k ε^k is negative, or that it is nonnegative, for every small ε > 0."""
        *lower, last = coefficients
        holds = self.has(last, allowed)
        for c in reversed(lower):
            # Given c ≠ 0, or the rest: either form is right, and this one merges where it can.
            weak, strict = self.has(c, allowed | ZERO), self.has(c, allowed - ZERO)
            holds = weak if holds is True else any_of(strict, all_of(self.has(c, ZERO), holds))
        return holds

    def assume(self, polynomial: fmpq_mpoly, allowed: Signs) -> None:
        """Take it that the polynomial has one of these signs wherever the problem has a meaning."""
        fact = self.has(polynomial, allowed)
        self.facts.append(fact)
        if isinstance(fact, Sign):
            for factor, power in fact.factors:
                alone = fact.allowed if len(fact.factors) == 1 else ANY if 0 in allowed else NONZERO
                self.signs[factor] &= frozenset(s for s in ANY if s**power in alone)

    def _number(self, factor: fmpq_mpoly) -> int:
        if (key := str(factor)) not in self._numbers:
            self._numbers[key] = len(self.factors)
            self.factors.append(factor)
            self.formulas.append(self.variables.expanded(factor))
            self.signs.append(self._signs_of(self.formulas[-1]))
        return self._numbers[key]

    def _signs_of(self, value: sympy.Expr) -> Signs:
        """What follows from the symbols' own assumptions, term by term."""
        if not value.free_symbols:
            return frozenset({sign(value)})
        terms = [_term_signs(term, self._real) for term in sympy.Add.make_args(value)]
        for side, signs in ((1, NONNEGATIVE), (-1, NONPOSITIVE)):
            if all(term <= signs for term in terms):
                return frozenset({side}) if {side} in terms else signs
        return terms[0] if len(terms) == 1 else ANY

    def reduced(self, condition: Condition, signs: Callable[[int], Signs]) -> Condition:
        """The condition, where each factor has one of the given signs."""
        if isinstance(condition, bool):
            return condition
        if isinstance(condition, Junction):
            return _joined(condition.every, (self.reduced(p, signs) for p in condition.parts))
        possible = condition.possible(signs)
        if possible <= condition.allowed or not possible & condition.allowed:
            return possible <= condition.allowed
        values = {(f, k): {s**k for s in signs(f)} for f, k in condition.factors}
        side = math.prod(min(own) for own in values.values() if len(own) == 1)
        factors = tuple(factor for factor, own in values.items() if len(own) > 1)
        allowed = frozenset(side * s for s in condition.allowed & possible)
        if 0 not in possible or len(possible) == 3:
            return Sign(factors, allowed)
        # The product keeps to one side, so all that matters is whether it is 0.
        return Sign(tuple((f, 1) for f, _ in factors), ZERO if 0 in allowed else NONZERO)

    def first_matches(self, conditions: Sequence[Condition]) -> Iterator[tuple[int, Condition]]:
        """The conditions that can be the first to hold, each given that those before it do not."""
        signs = list(self.signs)
        for index, condition in enumerate(conditions):
            if (left := self.reduced(condition, signs.__getitem__)) is not False:
                yield index, left
            if left is True:
                return
            for part in left.parts if isinstance(left, Junction) and not left.every else [left]:
                if isinstance(part, Sign) and len(part.factors) == 1:
                    ((factor, power),) = part.factors
                    signs[factor] -= {s for s in ANY if s**power in part.allowed}

    def written(self, condition: Condition) -> Boolean:
        if isinstance(condition, bool):
            return sympy.true if condition else sympy.false
        if isinstance(condition, Junction):
            return (sympy.And if condition.every else sympy.Or)(*map(self.written, condition.parts))
        return _RELATIONS[condition.allowed](*self._sides(condition.factors), evaluate=False)

    def _two_sides(self, factors: tuple[tuple[int, int], ...]) -> tuple[sympy.Expr, sympy.Expr]:
        """Terms with a minus cross to the other side: a < c, and not a − c < 0."""
        terms = sympy.Add.make_args(sympy.Mul(*(self.formulas[f] ** k for f, k in factors)))
        left = sympy.Add(*(term for term in terms if term.as_coeff_Mul()[0] > 0))
        return left, sympy.Add(*(-term for term in terms if term.as_coeff_Mul()[0] < 0))


def _term_signs(term: sympy.Expr, real: dict) -> Signs:
    signs = {1}
    for factor in (part.xreplace(real) for part in sympy.Mul.make_args(term)):
        if factor.free_symbols:
            known = zip(
                (-1, 0, 1), (factor.is_negative, factor.is_zero, factor.is_positive), strict=True
            )
            own = {s for s, holds in known if holds is not False}
        else:
            own = {sign(factor)}
        signs = {a * b for a in signs for b in own}
    return frozenset(signs)
