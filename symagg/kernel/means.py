"""The normal form of a mean: linearity, sums moved outside, and declared independence.

Every mean is taken to be finite.
"""

from collections.abc import Iterable
from itertools import combinations

from symagg.kernel.operators import mean
from symagg.kernel.ring import Form
from symagg.kernel.scope import Scope
from symagg.kernel.sums import as_sum, factors_of, over
from symagg.kernel.terms import ONE, Binder, Expr, Operation, Unknown, ordered, product, substitute


def expectation(scope: Scope, body: Expr) -> Form:
    """Side condition of taking a factor out: it is not random."""
    result = scope.ring.constant(0)
    for coefficient, piece in scope.form(body).pieces(lambda atom: atom.random):
        found = scope.attempt(_of_piece, scope, piece.term)
        result += coefficient * (scope.atom(mean(piece.term)) if found is None else found)
    return result


def _of_piece(scope: Scope, piece: Expr) -> Form | None:
    if piece == ONE:
        return scope.ring.constant(1)
    factors = [factor for factor in factors_of(piece) if factor != ONE]
    for position, factor in enumerate(factors):
        if inner := as_sum(factor):
            inner = over(inner, inner.variable.range, piece)
            rest = [*factors[:position], inner.body, *factors[position + 1 :]]
            return scope.form(inner.of(mean(product(rest))))
    if isinstance(piece, Binder) and piece.head == "prod" and _has_own_sources(scope, piece):
        return scope.form(piece.of(mean(piece.body)))
    split = _by_independence(scope, factors)
    return None if split is None else scope.form(split)


def _sources(term: Expr) -> set[Expr] | None:
    """The random variables on which a term depends, or None if they cannot be listed."""
    if not term.random:
        return set()
    if isinstance(term, Unknown) and term.head.sort.random:
        plain = len(term.parts) == term.head.indices and not any(p.random for p in term.parts)
        return {term} if plain else None
    found: set[Expr] = set()
    for part in term.parts:
        inner = _sources(part)
        if inner is None or not all(source.variables <= term.variables for source in inner):
            return None
        found |= inner
    return found or None


def _are_independent(scope: Scope, sources: Iterable[Expr]) -> bool:
    symbols = {source.head for source in sources}
    return any(symbols <= group for group in scope.shared.independent)


def _has_own_sources(scope: Scope, term: Binder) -> bool:
    """Side condition: each factor depends only on its own members of independent families."""
    sources = _sources(term.body)
    if sources is None or any(source.parts != (term.variable,) for source in sources):
        return False
    return _are_independent(scope, sources)


def _by_independence(scope: Scope, factors: list[Expr]) -> Expr | None:
    """The mean of a product, in terms of the means of parts that share no source.

    Side conditions: one group holds all the sources, and two members of a family are independent
    only where their indices differ.
    """
    blocks: list[tuple[set[Expr], list[Expr]]] = []
    for factor in factors:
        if (own := _sources(factor)) is None:
            return None
        joined = [block for block in blocks if block[0] & own]
        blocks = [block for block in blocks if not block[0] & own]
        parts = [part for block in joined for part in block[1]]
        blocks.append((own.union(*(block[0] for block in joined)), [*parts, factor]))
    sources = ordered(set().union(*(block[0] for block in blocks)))
    if len(blocks) < 2 or not _are_independent(scope, sources):
        return None
    apart = product([mean(product(parts)) for _, parts in blocks])
    pairs = combinations(sources, 2)
    twins = [(a, b) for a, b in pairs if a.head is b.head and scope.form(_same(a, b))]
    if len(twins) != 1:
        return None if twins else apart
    a, b = twins[0]
    together = mean(substitute(product(factors), {b: a}))
    return _same(a, b) * together + (ONE - _same(a, b)) * apart


def _same(a: Expr, b: Expr) -> Expr:
    return product([Operation("delta", *pair) for pair in zip(a.parts, b.parts, strict=True)])
