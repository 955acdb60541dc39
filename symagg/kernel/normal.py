"""The normal form of a term: a rational function over atoms, with the proved rewrites applied."""

from functools import partial, reduce
from operator import add, mul

from symagg.errors import UndecidedError
from symagg.kernel import functions, means, sums
from symagg.kernel.propositions import Comparison
from symagg.kernel.ring import Form
from symagg.kernel.scope import choices
from symagg.kernel.signs import SignedScope
from symagg.kernel.statement import LIMITS
from symagg.kernel.terms import Binder, Expr, Operation, Rational, Unknown


class Normaliser(SignedScope):
    def form(self, term: Expr) -> Form:
        return self.remembered(term, self._compute, term)

    def _compute(self, term: Expr) -> Form:
        if isinstance(term, Rational):
            return self.ring.constant(term.value)
        if isinstance(term, Unknown):
            parts = list(map(self.canonical, term.parts))
            return self.atom(Unknown(term.head, *parts) if parts else term)
        if isinstance(term, Binder):
            if term.head in LIMITS:
                raise UndecidedError("a limit could not be taken")
            return sums.binder(self, term)
        if not isinstance(term, Operation):
            return self.atom(term)
        if term.head in ("add", "mul"):
            return reduce(add if term.head == "add" else mul, map(self.form, term.parts))
        if term.head == "neg":
            return -self.form(term.parts[0])
        if term.head == "E":
            return means.expectation(self, term.parts[0])
        return functions.operation(self, term)

    def atom(self, term: Expr) -> Form:
        for position in self.before:
            pattern = self.premises[position].fact.comparison.left
            if pattern.head == term.head and pattern.symbols <= term.symbols:
                find = partial(self.below, len(self.premises), self._rewritten, term, position)
                if (found := self.unless_circular((term, position), find)) is not None:
                    return found
        return self.ring.atom(term)

    def _rewritten(self, term: Expr, position: int) -> Form | None:
        """Side conditions: the atom is the left side at values that meet the ranges and guards."""
        (fact, bit, _), before = self.premises[position], self.before[position]

        def fits(left: Expr, guards: list[Comparison]) -> bool:
            same = left == term or (bool(fact.variables) and before.canonical(left) == term)
            return same and self.meets_all(guards)

        for members in choices(fact, [term]):
            guards, (left, _, right) = fact.at(members)
            # G_jk = G_kj rewrites in one direction only.
            onward = right.head != left.head or right.key < term.key or not members
            if onward and self.attempt(fits, left, guards):
                self.shared.used |= bit
                return self.form(right)
        return None
