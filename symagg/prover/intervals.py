"""Guesses at the ends between which a quantity lies. Whoever uses one must prove it."""

from collections.abc import Callable, Iterator
from itertools import product
from typing import NamedTuple

from symagg.kernel.propositions import NIL, NONNEGATIVE, NONZERO, POSITIVE, Comparison
from symagg.kernel.ring import Form
from symagg.kernel.signs import SignedScope
from symagg.kernel.terms import Expr, Operation
from symagg.prover.moves import mirrored


class Endpoint(NamedTuple):
    form: Form
    closed: bool = True


def ends(scope: SignedScope, z: Form, varies: Callable[[Expr], bool]) -> list[Endpoint | None]:
    """The tightest lower and upper ends of a polynomial that hold no atom which `varies`."""
    found: list[Endpoint | None] = []
    for side in (1, -1):
        options = [*_stated(scope, z, side), *_of_product(scope, z, side, varies)]
        best: Endpoint | None = None
        for end in (each for each in options if not any(map(varies, each.form.atoms()))):
            tighter = best is None or scope.shows(
                (end.form - best.form) * side, POSITIVE if end.closed else NONNEGATIVE, 1
            )
            best = end if tighter and not end.form.term.random else best
        found.append(best)
    return found


def _stated(scope: SignedScope, z: Form, side: int) -> Iterator[Endpoint]:
    """Each a of a fact z >= a or |z| <= -a, or with the other `side`, of -z >= -a."""
    ring, size = z.ring, scope.attempt(scope.form, Operation("abs", z.term))
    for fact in scope.instances(z.atoms()):
        if fact.signs in (NIL, NONZERO) or not fact.form.bottom.is_one():
            continue
        form = fact.form if 1 in fact.signs else -fact.form
        for whole, wanted in ((z, side), (size, -1)):
            slope, rest = divmod(form.top, whole.top) if whole else (ring.unit * 0, form.top)
            if slope and scope.shows(ring.form(slope) * wanted, POSITIVE, 1):
                yield Endpoint(-ring.form(rest) / ring.form(slope) * side * wanted, 0 in fact.signs)
    signs = scope.signs(z, 1)
    if (signs if side > 0 else mirrored(signs)) <= NONNEGATIVE:
        yield Endpoint(ring.constant(0), 0 in signs)


def _of_product(
    scope: SignedScope, z: Form, side: int, varies: Callable[[Expr], bool]
) -> Iterator[Endpoint]:
    """The extreme among the products of the ends of two factors."""
    constant, factors = z.factors
    parts = [z.ring.form(part) for part, power in factors for _ in range(power)]
    if len(parts) != 2 or not z.bottom.is_one():
        return
    pairs = product(*(ends(scope, part, varies) for part in parts))
    corners = [a.form * b.form * constant if a and b else None for a, b in pairs]
    for corner in corners if None not in corners else ():
        assert corner is not None
        gaps = ((other - corner) * side for other in corners if other is not None)
        if scope.meets_all(Comparison(gap.term, NONNEGATIVE) for gap in gaps):
            yield Endpoint(corner)
