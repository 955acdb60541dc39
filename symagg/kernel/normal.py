"""The normal form of a term: a rational function over atoms, with the proved rewrites applied."""

from functools import partial, reduce
from operator import add, mul

from symagg.errors import UndecidedError
from symagg.kernel import events, functions, integrals, matrices, sums
from symagg.kernel.means import Mean
from symagg.kernel.propositions import Comparison
from symagg.kernel.ring import Form
from symagg.kernel.scope import choices
from symagg.kernel.signs import SignedScope
from symagg.kernel.statement import LIMITS
from symagg.kernel.terms import AVERAGES, Binder, Expr, Operation, Rational, Unknown


class Normaliser(SignedScope):
    def form(self, term: Expr) -> Form:
        return self.remembered(term, self._compute, term)

    def _compute(self, term: Expr) -> Form:
        if isinstance(term, Rational):
            return self.ring.constant(term.value)
        if isinstance(term, Unknown):
            parts = list(map(self.canonical, term.parts))
            return self._unknown(Unknown(term.head, *parts) if parts else term)
        if isinstance(term, Binder):
            return self._bound(term)
        if not isinstance(term, Operation):
            return matrices.of_symbol(self, term) if matrices.is_matrix(term) else self.atom(term)
        if term.head in ("add", "mul"):
            return reduce(add if term.head == "add" else mul, map(self.form, term.parts))
        if term.head == "neg":
            return -self.form(term.parts[0])
        if term.head in AVERAGES:
            return Mean(self, term.head, map(self.canonical, term.parts[1:])).form(term.parts[0])
        return functions.operation(self, term)

    def _unknown(self, term: Expr) -> Form:
        if term.head.sort.kind == "event":
            return events.indicator(self, term)
        return matrices.of_symbol(self, term) if matrices.is_matrix(term) else self.atom(term)

    def _bound(self, term: Binder) -> Form:
        if term.head in LIMITS:
            raise UndecidedError("a limit could not be taken")
        if term.head in ("sum", "prod", "min", "max"):
            return (sums.binder if term.variable.range.is_finite else integrals.of_series)(
                self, term
            )
        return (integrals.of_integral if term.head == "integral" else integrals.of_bound)(
            self, term
        )

    def atom(self, term: Expr) -> Form:
        found = self.rewritten(term)
        return self.ring.atom(term) if found is None else found

    def rewritten(self, term: Expr) -> Form | None:
        for position in self.before:
            pattern = self.premises[position].fact.comparison.left
            alike = isinstance(term, Unknown) or pattern.symbols <= term.symbols
            if pattern.head == term.head and alike:
                find = partial(self.below, len(self.premises), self._rewritten, term, position)
                if (found := self.unless_circular((term, position), find)) is not None:
                    return found
        return None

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
