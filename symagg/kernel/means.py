"""The normal form of a mean: linearity, sums moved outside, the tower rule and independence.

`E|` is a mean given its other operands. `E_` is one under another law, its second operand, and
obeys no tower rule. Every mean is taken to be finite.
"""

from collections.abc import Callable, Iterable, Sequence
from itertools import combinations

from symagg.kernel import matrices
from symagg.kernel.groups import linked
from symagg.kernel.operators import mean
from symagg.kernel.propositions import NIL, Comparison
from symagg.kernel.ring import Form
from symagg.kernel.scope import Scope
from symagg.kernel.sums import factors_of, summed_outside
from symagg.kernel.terms import (
    ONE,
    Binder,
    Expr,
    Operation,
    Unknown,
    Variable,
    fresh,
    matmul,
    ordered,
    product,
    substitute,
    variables_of,
    walk,
)


class Mean:
    """One way to average: under a law, given some random terms, or plainly."""

    def __init__(self, scope: Scope, head: str, given: Iterable[Expr]) -> None:
        self.scope = scope
        self.given = tuple(ordered({each for each in given if each.random}))
        self.head = head if self.given else "E"

    def __call__(self, body: Expr) -> Expr:
        return Operation(self.head, body, *self.given)

    def varies(self, term: Expr) -> bool:
        """Whether a term may be anything but a function of what is given."""
        if not term.random or term in self.given:
            return False
        if term.head in ("E|", "E_"):
            return term.head != self.head or any(map(self.varies, term.parts[1:]))
        if isinstance(term, Binder):  # Its variable is not that of a term that is given.
            member = fresh(term.variable.range, variables_of((term, *self.given)))
            return self._in((term.at(member), *term.parts[2:]))
        own = isinstance(term, Variable) or (isinstance(term, Unknown) and term.head.sort.random)
        return own or self._in(term.parts)

    def _in(self, terms: Iterable[Expr]) -> bool:
        return any(map(self.varies, terms))

    def form(self, body: Expr) -> Form:
        """Side condition of taking a factor out: it is a function of what is given."""
        scope = self.scope
        result = scope.ring.constant(0)
        for coefficient, piece in scope.form(body).pieces(self.varies):
            found = scope.attempt(self._of_piece, piece.term)
            atom = matrices.of_letter(scope, self(piece.term), self) if found is None else found
            result += coefficient * atom
        return result

    def _of_piece(self, piece: Expr) -> Form | None:
        scope = self.scope
        if piece == ONE:
            return scope.ring.constant(1)
        factors = [factor for factor in factors_of(piece) if factor != ONE]
        found = summed_outside(factors, self, given=self.given)
        found = found or matrices.inward(factors, self.varies, self)
        if found is None and self.head != "E_":
            found = self._by_tower(factors) or self._by_independence(factors)
        if found is None and self.head != "E_":
            return self._by_hypothesis(piece)
        return None if found is None else scope.form(found)

    def _finer(self, term: Expr) -> Mean | None:
        """The mean that a term takes, if that is given all that this one is."""
        inner = Mean(self.scope, "E|", term.parts[1:]) if term.head == "E|" else None
        return inner if inner and not inner._in(self.given) else None

    def _by_tower(self, factors: list[Expr]) -> Expr | None:
        """E[Z E[Y|X]] is E[E[Z|X] E[Y|X]], and E[Z Y] if Z is a function of X alone."""
        for factor in factors:
            if inner := self._finer(factor):
                unknown = [each for each in factors if inner.varies(each)]
                known = [each for each in factors if each not in unknown]
                if unknown:
                    return self(product([*known, inner(product(unknown))]))
                if sum(each.head == "E|" for each in known) == 1:
                    known.remove(factor)
                    return self(product([*known, factor.parts[0]]))
        return None

    def _by_hypothesis(self, piece: Expr) -> Form | None:
        """The mean of the conditional mean, where a rewrite gives that."""
        scope = self.scope
        for position in scope.before:
            inner = self._finer(scope.premises[position].fact.comparison.left)
            closed = inner and all(each.variables <= piece.variables for each in inner.given)
            if inner and closed and inner.given != self.given and inner.varies(piece):
                found = inner.form(piece)
                if not any(part.head == "E|" for atom in found.atoms() for part in walk(atom)):
                    return self.form(found.term)
        return None

    def _by_independence(self, factors: list[Expr]) -> Expr | None:
        piece = product(factors)
        for given in self.given:  # What is independent of the rest tells nothing.
            rest = Mean(self.scope, "E|", set(self.given) - {given})
            if rest._are_apart(piece, given):
                return rest(piece)
        if isinstance(piece, Binder) and piece.head == "prod" and self._has_own_sources(piece):
            return piece.of(mean(piece.body))
        word = matrices.letters(piece)
        splits = ([matmul(*word[:k]), matmul(*word[k:])] for k in range(1, len(word)))
        found = (self._split(parts, lambda means: matmul(*means)) for parts in splits)
        return next(filter(None, found), None) or self._split(_by_source(factors), product)

    def _split(self, parts: list[Expr], join: Callable[[Sequence[Expr]], Expr]) -> Expr | None:
        """The mean of a product of parts that share no source, in terms of their means.

        Side condition: two members of a family are independent only where their indices differ.
        """
        apart = join([self(part) for part in parts]) if parts[1:] else None
        if apart is None or (len(parts) == 2 and self._are_apart(*parts)):
            return apart
        own = [_sources(part) or set() for part in parts]
        sources = ordered(set().union(*own))
        separate = all(own) and len(sources) == sum(map(len, own))
        if self.given or not separate or not self._are_grouped(sources):
            return None
        twins = self._twins(sources)
        if len(twins) != 1:
            return None if twins else apart
        a, b = twins[0]
        together = mean(substitute(join(parts), {b: a}))
        return _same(a, b) * together + (ONE - _same(a, b)) * apart

    def _are_grouped(self, sources: Iterable[Expr]) -> bool:
        symbols = {source.head for source in sources}
        return any(symbols <= group for group in self.scope.shared.independent)

    def _twins(self, sources: Iterable[Expr]) -> list[tuple[Expr, Expr]]:
        """The members of one family that may be the same member."""
        pairs = combinations(sources, 2)
        return [(a, b) for a, b in pairs if a.head is b.head and self.scope.form(_same(a, b))]

    def _are_apart(self, first: Expr, second: Expr) -> bool:
        """Whether two terms are independent, given what is given.

        Side conditions: a premise says so of their one source each, or one group holds their
        sources and those of what is given, and the second shares none with the rest.
        """
        ours, theirs = _sources(first), _sources(second)
        given = [_sources(each) for each in self.given]
        if not ours or not theirs or None in given:
            return False
        rest = ours.union(*filter(None, given))
        if self._are_grouped(rest | theirs) and rest.isdisjoint(theirs):
            twins = self._twins(ordered(rest | theirs))
            if all((a in theirs) == (b in theirs) for a, b in twins):
                return True
        pair = [*ours.difference(self.given), *theirs.difference(self.given)]
        if len(pair) != 2 or ours <= set(self.given) or theirs <= set(self.given):
            return False
        return self.scope.meets_all([Comparison(Operation("dependence", *pair, *self.given), NIL)])

    def _has_own_sources(self, term: Binder) -> bool:
        """Side condition: each factor depends only on its own members of independent families."""
        sources = _sources(term.body)
        if self.given or not sources or any(s.parts != (term.variable,) for s in sources):
            return False
        return self._are_grouped(sources)


def _sources(term: Expr) -> set[Expr] | None:
    """The random variables on which a term depends, or None if they cannot be listed."""
    if not term.random:
        return set()
    if isinstance(term, Unknown) and term.head.sort.random:
        plain = len(term.parts) == term.head.indices and not any(p.random for p in term.parts)
        return {term} if plain else None
    found: set[Expr] = set()
    for part in term.parts[1:] if term.head == "E|" else term.parts:
        inner = _sources(part)
        if inner is None or not all(source.variables <= term.variables for source in inner):
            return None
        found |= inner
    return found or None


def _by_source(factors: list[Expr]) -> list[Expr]:
    """The factors, with those that share a source multiplied together."""
    parts = [(own, [factor]) for factor in factors if (own := _sources(factor)) is not None]
    return list(map(product, linked(parts))) if len(parts) == len(factors) else []


def _same(a: Expr, b: Expr) -> Expr:
    return product([Operation("delta", *pair) for pair in zip(a.parts, b.parts, strict=True)])
