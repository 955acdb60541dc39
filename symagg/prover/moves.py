"""The pieces from which the search builds a certificate."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from symagg.errors import UndecidedError
from symagg.kernel.propositions import NIL, Comparison, Signs
from symagg.kernel.ring import Form, Poly, Ring
from symagg.kernel.rules import Certificate, Combine, Goal, Plain, Rule
from symagg.kernel.terms import Expr

Prove = Callable[[Goal], Certificate | None]
Wrap = Callable[[Certificate], Certificate | None]

PLAIN = Certificate(Plain())


class Known(NamedTuple):
    """A form with these signs. `proof` is asked for only once the fact has been of use."""

    form: Form
    signs: Signs
    proof: Callable[[], Certificate | None] = lambda: PLAIN
    written: Expr | None = None  # If the proof depends on its shape.

    @property
    def comparison(self) -> Comparison:
        return Comparison(self.written or self.form.term, self.signs)


class Move(NamedTuple):
    """What is left to show, and how its certificate becomes one for the goal before."""

    goal: Goal
    form: Form
    signs: Signs
    wrap: Wrap


def combined(multiple: Known, part: Known, rest: Signs = NIL) -> Wrap:
    """From a certificate for the rest, one for multiple * part + rest."""

    def wrap(certificate: Certificate) -> Certificate | None:
        first, second = multiple.proof(), part.proof()
        if first is None or second is None:
            return None
        rule = Combine(multiple.comparison, part.comparison, rest)
        return Certificate(rule, (first, second, certificate))

    return wrap


def scaled(multiple: Known, part: Form, signs: Signs) -> Wrap:
    """From a certificate for `part`, one for its multiple."""
    return lambda certificate: combined(multiple, Known(part, signs, lambda: certificate))(PLAIN)


def unchanged(certificate: Certificate) -> Certificate:
    return certificate


def then(inner: Wrap, outer: Wrap) -> Wrap:
    return lambda certificate: (found := inner(certificate)) and outer(found)


def linear_parts(ring: Ring, poly: Poly, atom: Expr) -> tuple[Poly, Poly]:
    """The slope and the rest of a polynomial of degree one in `atom`."""
    slope = poly.derivative(ring.slots[atom])
    return slope, poly - slope * ring.atom(atom).top


def mirrored(signs: Signs) -> Signs:
    return frozenset(-sign for sign in signs)


def first(attempts: Iterable[Certificate | None]) -> Certificate | None:
    return next(filter(None, attempts), None)


def until_stuck[Item](items: Iterator[Item]) -> Iterator[Item]:
    """The items, up to one that has no normal form."""
    with suppress(UndecidedError):
        yield from items


def guarded(rule: Rule, guards: Iterable[Goal], prove: Prove) -> Certificate | None:
    """A rule with a proof of each goal that it leaves."""
    parts = list(map(prove, guards))
    return Certificate(rule, tuple(filter(None, parts))) if all(parts) else None
