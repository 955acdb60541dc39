"""Forms of the same sign, found by applying a rising function to both sides."""

from collections.abc import Iterator
from functools import partial

from symagg.kernel.operators import exp, log
from symagg.kernel.propositions import NEGATIVE, NIL, NONNEGATIVE, NONPOSITIVE, POSITIVE, Signs
from symagg.kernel.ring import Form, Ring
from symagg.kernel.rules import Certificate, Goal, Lemma, Rising
from symagg.kernel.scope import Scope
from symagg.kernel.terms import Operation
from symagg.prover.moves import (
    PLAIN,
    Known,
    Move,
    Wrap,
    combined,
    linear_parts,
    scaled,
    then,
    until_stuck,
)


def same_sign(goal: Goal, form: Form, signs: Signs) -> Iterator[Move]:
    """Forms with the sign of a polynomial form, and fewer logarithms, exponentials or roots."""
    heads = {atom.head for atom in form.atoms()}
    if form.bottom.is_one() and "log" in heads:
        yield from until_stuck(_exponentiated(goal, form, signs))
    if form.bottom.is_one() and heads & {"exp", "abs", "pow", "norm"}:
        yield from until_stuck(_of_sides(goal, form, signs))


def signed_sides(form: Form) -> tuple[Form, Form]:
    """The top of a form as a - b, where a and b have positive coefficients."""
    ring = form.ring
    above = ring.context.from_dict({powers: c for powers, c in form.top.terms() if c > 0})
    return ring.form(above), ring.form(above - form.top)


def _by(function: str, a: Form, b: Form) -> Wrap:
    return lambda certificate: Certificate(Rising(function, a.term, b.term), (certificate,))


def _of_sides(goal: Goal, form: Form, signs: Signs) -> Iterator[Move]:
    scope = goal.scope
    sides = above, below = signed_sides(form)
    if len(form.top) == 2 and all(scope.shows(side, POSITIVE) for side in sides):
        yield Move(goal, scope.form(log(above.term) - log(below.term)), signs, _by("log", *sides))
    roots = any(atom in form.ring.relations for atom in form.atoms())
    inner = (
        form.ring.form(
            form.ring.context.from_dict(
                {k: c for k, c in form.top.terms() if _has_root(form.ring, k)}
            )
        )
        if roots
        else form
    )
    if roots and scope.shows(inner, NONNEGATIVE) and not scope.shows(inner - form, NONNEGATIVE):
        rest = (inner - form).term  # It is at most its size, which can be squared.
        lemma = Certificate(Lemma("below-its-size", (rest,)))
        slack = Known(scope.form(rest - Operation("abs", rest)), NONPOSITIVE, lambda: lemma)
        wrap = combined(Known(form.ring.constant(-1), NEGATIVE), slack, signs)
        for move in _squared(goal, inner, scope.form(Operation("abs", rest)), signs):
            yield move._replace(wrap=then(move.wrap, wrap))
    if roots and all(scope.shows(side, NONNEGATIVE) for side in sides):
        yield from _squared(goal, above, below, signs)


def _has_root(ring: Ring, powers: tuple[int, ...]) -> bool:
    return any(powers[slot] and atom in ring.relations for slot, atom in ring.atoms.items())


def _squared(goal: Goal, above: Form, below: Form, signs: Signs) -> Iterator[Move]:
    rule = Rising("sqrt", above.term**2, below.term**2)
    if not goal.scope.form(rule.images) - above + below:
        yield Move(goal, above**2 - below**2, signs, lambda c: Certificate(rule, (c,)))


def _exponentiated(goal: Goal, form: Form, signs: Signs) -> Iterator[Move]:
    """exp(a) - exp(b) for a multiple of a - b, where a is a rational combination of logs."""
    scope = goal.scope
    pieces = [pair for pair in form.pieces(lambda a: a.head == "log") if pair[1].value() is None]
    scale = next((c for c in (pieces[0][0], -pieces[0][0]) if scope.shows(c, POSITIVE)), None)
    if scale is None:
        return
    logs = form.ring.constant(0)
    for coefficient, piece in pieces:
        weight = (coefficient / scale).value()
        if weight is None or weight.height_bits() > 8 or form.ring.lone_atom(piece.top) is None:
            return
        logs += piece * weight
    rest = logs - form / scale
    wrap = then(_by("exp", logs, rest), scaled(Known(scale, POSITIVE), form / scale, signs))
    yield Move(goal, scope.form(exp(logs.term) - exp(rest.term)), signs, wrap)


def squared(scope: Scope, fact: Known) -> Known | None:
    """From a bound on a norm or a root, the bound on its square."""
    form, ring = fact.form, fact.form.ring
    roots = [atom for atom in form.atoms() if atom in ring.relations]
    if len(roots) != 1 or not form.bottom.is_one() or len(fact.signs - NIL) != 1:
        return None
    rest = ring.form(linear_parts(ring, form.top, roots[0])[1])
    other = (rest * 2 - form) * (1 if 1 in fact.signs else -1)
    if not rest or not scope.shows(other, NONNEGATIVE):
        return None
    proof = partial(combined(Known(other, NONNEGATIVE), fact), PLAIN)
    return Known(form * other, fact.signs | NIL, proof)
