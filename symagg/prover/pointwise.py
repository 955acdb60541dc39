"""A form as one sum or one mean, so that its sign can be read from what stands inside.

A product of two sums is a double sum, whose body may be symmetrised. A term with too few sums
takes one that is known to equal 1.
"""

from collections.abc import Callable, Iterator
from itertools import permutations
from itertools import product as cartesian
from typing import NamedTuple

from symagg.kernel.operators import exp, log, mean
from symagg.kernel.propositions import ANY, NIL, NONNEGATIVE, POSITIVE, Comparison, Signs
from symagg.kernel.ring import Form
from symagg.kernel.rules import Certificate, Goal, Lemma, Termwise
from symagg.kernel.scope import choices
from symagg.kernel.sums import as_sum, factors_of
from symagg.kernel.terms import (
    ONE,
    ZERO,
    Binder,
    Expr,
    Range,
    Rational,
    Unknown,
    Variable,
    fresh,
    infinite,
    product,
    substitute,
    total,
    walk,
)
from symagg.prover.monotone import signed_sides
from symagg.prover.moves import PLAIN, Known, Move, Wrap, combined, linear_parts, then, until_stuck

MAX_TERMS = 300

Opener = Callable[[Expr], Expr | None]  # The body of a sum or mean at one point, if it is one.
Slot = tuple[Opener, Expr]  # With the weight that stands in where a term has nothing to open.


class Body(NamedTuple):
    """What stands inside, at the local variables `at`, or with none of those, inside a mean."""

    outer: Goal
    goal: Goal
    term: Expr
    at: tuple[Variable, ...]
    like: Binder | None = None  # An integral, a series or a bound, if it is no finite sum.

    @property
    def form(self) -> Form:
        return self.goal.scope.form(self.term)

    def closed(self, term: Expr) -> list[Expr]:
        """The sums or the mean put back around a term, the innermost first."""
        if self.like:
            bound = fresh(self.like.variable.range, term.variables)
            return [
                Binder(
                    self.like.head,
                    bound,
                    substitute(term, {self.at[0]: bound}),
                    *self.like.parts[2:],
                )
            ]
        wholes: list[Expr] = [] if self.at else [mean(term)]
        for local in reversed(self.at):
            inner = wholes[-1] if wholes else term
            bound = fresh(local.range, inner.variables)
            wholes.append(Binder("sum", bound, substitute(inner, {local: bound})))
        return wholes

    def wrap(self, term: Expr, form: Form, signs: Signs) -> Wrap:
        """From a certificate for a term inside, one for a form that its sum or mean equals."""

        def wrap(certificate: Certificate) -> Certificate | None:
            scope, wholes = self.goal.scope, self.closed(term)
            if not scope.attempt(lambda: not scope.form(Termwise(wholes[-1]).spread) - form):
                return None
            for whole in wholes:
                inhabited = (PLAIN,) if self.at and 0 not in signs else ()
                certificate = Certificate(Termwise(whole), (certificate, *inhabited))
            return certificate

        return wrap


def inside(goal: Goal, form: Form, signs: Signs) -> Iterator[Move]:
    """The ways to see a polynomial form as one sum or mean."""
    for body in until_stuck(_bodies(goal, form)):
        if (inner := goal.scope.attempt(goal.scope.form, body.term)) is not None:
            yield Move(body.goal, inner, signs, body.wrap(body.term, form, signs))


def below_tangents(goal: Goal, form: Form, signs: Signs) -> Iterator[Move]:
    """The ways to see it so, and then to bound that sum or mean."""
    if any(part.head in ("exp", "log") for part in walk(form.term)):
        for body in until_stuck(_bodies(goal, form)):
            if len(body.at) < 2 and goal.scope.meets_all([Comparison(body.term, ANY)]):
                yield from until_stuck(_tangents(body, form, signs))


def _bodies(goal: Goal, form: Form) -> Iterator[Body]:
    if not form.bottom.is_one() or len(form.top) > MAX_TERMS:
        return
    yield from _of_binders(goal, form)
    terms = form.term.parts if form.term.head == "add" else (form.term,)
    inner = [part for atom in form.atoms() for part in _operators(atom)]
    if not form.term.random and any(part.head == "E" for part in inner):
        slot: Slot = (lambda term: term.parts[0] if term.head == "E" else None, ONE)
        for body in dict.fromkeys(
            total([_opened(t, (slot,), pick) for t in terms]) for pick in (0, -1)
        ):
            yield Body(goal, goal, body, ())
    for span in dict.fromkeys(s.variable.range for s in map(as_sum, inner) if s):
        if all(variable.serial < 0 for term in span.terms for variable in term.variables):
            yield from _of_sums(goal, terms, span)


def _of_binders(goal: Goal, form: Form) -> Iterator[Body]:
    """The body of an integral or series, as it is written or in the form, or that of a bound."""
    if not any(_is_endless(atom) for atom in form.atoms()):
        return
    for term in (goal.claim.gap, form.term):
        binders = [
            part
            for part in walk(term)
            if _is_endless(part) and all(v.serial < 0 for v in part.variables)
        ]
        for whole in binders:
            assert isinstance(whole, Binder)
            inner, x = goal.fixing(whole.variable.range)
            if whole.head in ("sup", "inf"):
                body = _replaced(term, {whole: whole.at(x)})
                yield Body(goal, inner, body, (x,), Binder("inf", whole.variable, ONE))
                continue
            alike = [b for b in binders if (b.head, b.parts[0].range) == (whole.head, x.range)]  # type: ignore[attr-defined]
            rest = _replaced(term, dict.fromkeys(alike, ZERO))
            body = _replaced(term, {each: each.at(x) for each in alike}) - rest  # type: ignore[attr-defined]
            ends = whole.parts[2:]
            totals = (p.fact.comparison for p in goal.scope.premises if not p.fact.variables)
            weights = [
                c.left.at(x) / c.right
                for c in totals
                if isinstance(c.left, Binder)
                and c.signs == NIL
                and c.left.variable.range == x.range
            ]
            weights += [ONE / (ends[1] - ends[0])] if ends and not any(map(infinite, ends)) else []
            for sign, extra in cartesian(
                (1, -1), [rest * w for w in weights] if goal.scope.form(rest) else [ZERO]
            ):
                yield Body(goal, inner, (body + extra) * sign, (x,), whole)


def _is_endless(term: Expr) -> bool:
    endless = isinstance(term, Binder) and not term.variable.range.is_finite
    return term.head in ("sup", "inf") or (endless and term.head in ("sum", "integral"))


def _replaced(term: Expr, values: dict[Expr, Expr]) -> Expr:
    if term in values or term.head not in ("add", "mul", "neg", "div"):
        return values.get(term, term)
    return term.with_parts(*(_replaced(part, values) for part in term.parts))


def _of_sums(goal: Goal, terms: tuple[Expr, ...], span: Range) -> Iterator[Body]:
    once, j = goal.fixing(span)
    twice, k = once.fixing(span)
    for weight in _weights(goal, terms, span):
        slots = [(_opener(index), weight(index)) for index in (j, k)]
        picks = (
            total([_opened(term, (slots[0],), pick) for term in terms]) for pick in (None, 0, -1)
        )
        yield from (Body(goal, once, body, (j,)) for body in dict.fromkeys(picks))
        if any(any(_openings(o, slots[1][0])) for t in terms for o in _openings(t, slots[0][0])):
            both = [_opened(term, order, 0) for term in terms for order in permutations(slots)]
            yield Body(goal, twice, total(both) / 2, (j, k))


def _weights(goal: Goal, terms: tuple[Expr, ...], span: Range) -> Iterator[Callable[[Expr], Expr]]:
    """Families that are known to sum to 1 over a range, in the round that the terms speak of."""
    for fact, _, rewrites in goal.scope.premises:
        value = fact.comparison.right
        known = rewrites and isinstance(value, Rational) and value.value
        for members in choices(fact, terms) if known and as_sum(fact.comparison.left) else ():
            whole = (at := goal.scope.attempt(fact.at, members)) and as_sum(at[1].left)
            if whole and whole.variable.range == span:
                yield whole.of(whole.body / value).at
    yield lambda _: ONE / span.size


def _opener(index: Variable) -> Opener:
    def opener(term: Expr) -> Expr | None:
        whole = as_sum(term)
        return whole.at(index) if whole and whole.variable.range == index.range else None

    return opener


def _operators(term: Expr) -> Iterator[Expr]:
    """The sums and means in which a monomial is linear."""
    for factor in factors_of(term):
        if factor.head == "E" or as_sum(factor):
            yield factor
        if whole := as_sum(factor):
            yield from _operators(whole.body)


def _openings(term: Expr, opener: Opener) -> Iterator[Expr]:
    if term.head == "neg":
        yield from (-each for each in _openings(term.parts[0], opener))
        return
    factors = factors_of(term)
    for position, factor in enumerate(factors):
        options = [body] if (body := opener(factor)) is not None else []
        if whole := as_sum(factor):
            options += map(whole.of, _openings(whole.body, opener))
        for option in options:
            yield product([*factors[:position], option, *factors[position + 1 :]])


def _opened(term: Expr, slots: tuple[Slot, ...], pick: int | None) -> Expr:
    """The term opened at one of its sums; with no `pick`, only at one that holds the weight."""
    for opener, weight in slots:
        options = list(_openings(term, opener))
        if pick is None:
            members = {part for part in walk(weight) if isinstance(part, Unknown) and part.parts}
            options = [option for option in options if members.issubset(walk(option))]
        term = options[pick or 0] if options else term * weight
    return term


def _tangents(body: Body, whole: Form, signs: Signs) -> Iterator[Move]:
    """Lower bounds on a sum or mean, from a tangent to exp at each of its points.

    These give the inequalities of Gibbs and, for log and exp, of Jensen.
    """
    form, scope = body.form, body.goal.scope
    ring, degrees = form.ring, form.ring.degrees(form.top)
    options: list[tuple[Form, Expr]] = []  # The body exceeds its bound by w (exp(x) - 1 - x).
    for atom in [atom for atom, degree in degrees.items() if degree == 1 and atom.head == "log"][
        :1
    ]:
        slope = ring.form(linear_parts(ring, form.top, atom)[0]) / ring.form(form.bottom)
        options += [(weight, (-form / weight).term) for weight in (slope, -slope)]
    if len(form.top) == 2 and any(atom.head == "exp" for atom in degrees):
        above, below = (side / ring.form(form.bottom) for side in signed_sides(form))
        if above and below and scope.meets_all([Comparison((above / below).term, POSITIVE)]):
            options.append((below, log((above / below).term)))
    for weight, x in options:
        if scope.shows(weight, NONNEGATIVE) and scope.meets_all([Comparison(x, ANY)]):
            yield _less_tangent(body, whole, signs, weight, x)


def _less_tangent(body: Body, whole: Form, signs: Signs, weight: Form, x: Expr) -> Move:
    scope, lemma = body.goal.scope, Certificate(Lemma("exp-above-tangent", (x,)))
    tangent = Known(scope.form(exp(x) - 1 - x), NONNEGATIVE, lambda: lemma)
    excess = (weight * tangent.form).term
    summed = scope.form(Termwise(body.closed(excess)[-1]).spread)
    proof = then(
        combined(Known(weight, NONNEGATIVE), tangent), body.wrap(excess, summed, NONNEGATIVE)
    )
    part = Known(summed, NONNEGATIVE, lambda: proof(PLAIN))
    return Move(body.outer, whole - summed, signs, combined(Known(whole**0, POSITIVE), part, signs))
