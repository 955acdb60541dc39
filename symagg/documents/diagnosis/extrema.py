"""One function on its range: whether a point is a global optimum, and a better point if not."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import cycle
from typing import NamedTuple

from symagg.documents.diagnosis.attempts import Attempt
from symagg.documents.diagnosis.rounding import compare
from symagg.documents.diagnosis.search import Prover
from symagg.documents.discourse.claims import VARIABLE, Extremum
from symagg.documents.discourse.tree import Cue, Trait
from symagg.documents.scope.facts import Stated, Usage, View
from symagg.documents.scope.objectives import Objective
from symagg.documents.scope.theories import Theories
from symagg.documents.scope.theories.quantities import exact
from symagg.documents.scope.unfolding import Depth
from symagg.documents.shapes import (
    has_opaque,
    integer_of,
    is_closed,
    is_head,
    is_simple,
    key_of,
    numeral,
    symbols_in,
)
from symagg.errors import SymaggError
from symagg.prover import simplified
from symagg.prover.numbers import closed_sign
from symagg.terms import (
    ONE,
    ZERO,
    Add,
    Apply,
    Big,
    Call,
    Derivative,
    Div,
    Relation,
    Sign,
    Symbol,
    Term,
    as_term,
    children,
    free_names,
    substitute,
    walk,
)
from symagg.terms.printing import text

_RATES = frozenset({"eta", "T", "tau"})
_MAYBE_RATES = frozenset({"beta", "gamma", "lambda"})  # Where they divide.
_COUNTS = frozenset("nmNMKT")
_WHOLE = frozenset("ijkmnNMKd")
_ORDERS = {"<": (-1,), "<=": (-1, 0), ">": (1,), ">=": (0, 1), "=": (0,), "!=": (-1, 1)}
_CLOSED: dict[Sign, Sign] = {"<": "<=", ">": ">="}
_STEPS = [Fraction(1, 10**k) * m for k in (1, 2, 3, 6) for m in (5, 2, 1)]
_FAR = [Fraction(k, 4) for k in (0, 1, 2, 3, 4, 6, 8, 12, 20, 40, 400)]
_SAMPLES: tuple[tuple[int | Fraction, ...], ...] = (
    (3, 7, 5, 11, 13, 17),
    (101, 3, 19, 5, 29, 7),
    (5, 211, 3, 31, 7, 11),
    tuple(Fraction(k, 23) for k in (7, 3, 11, 5, 13, 17)),
)
Values = Mapping[Term, Term]


class Rival(NamedTuple):
    """A point that does better, at these values of the other symbols."""

    point: Term
    there: Term
    here: Term
    values: Values


def _holds(relation: Relation, values: Values) -> bool | None:
    left, right = (substitute(side, values) for side in children(relation))
    if relation.sign not in _ORDERS or not (is_closed(left) and is_closed(right)):
        return None
    with suppress(SymaggError):
        return compare(left, right) in _ORDERS[relation.sign]
    return False


def _is_a_limit(relation: Relation, variable: Symbol) -> bool:
    """Whether it is a range, or about other symbols, and no bound on some other quantity."""
    sides = children(relation)
    return variable not in walk(relation) or variable in sides or any(map(is_closed, sides))


def _moving(formula: Term, variable: Symbol) -> Term:
    """Without an extremum over some index that is only added on, as min_j R_j is in a bound."""
    terms = formula.terms if isinstance(formula, Add) else ()
    kept = [each for each in terms if not isinstance(each, Big) or variable in walk(each)]
    return Add((*kept, ZERO)) if len(kept) < len(terms) else formula


class Curve:
    """An objective with the definitions in scope put in. A `sign` of 1 asks for its least value."""

    def __init__(
        self, prover: Prover, objective: Objective, variable: Symbol, said: Extremum
    ) -> None:
        self.prover, self.objective, self.variable = prover, objective, variable
        chosen = set(prover.view.bound(key_of(variable)))
        view = View(prover.environment, lambda f: prover.view.accepts(f) and f not in chosen)
        self.unfolding = Theories(view).unfolding(Depth(True, True, frozenset({variable})))
        formula = objective.formula
        if isinstance(formula, Symbol) and any(prover.view.bound((*key_of(formula)[:2], 1))):
            formula = Apply(formula, (variable,))
        self.formula = self.unfolded(formula if said.value else _moving(formula, variable))
        definitions = (*prover.view.bound(key_of(objective.name)), *self.unfolding.used)
        own = [
            f
            for f in definitions
            if f.domain and (f.line == objective.line or f in self.unfolding.used)
        ]
        self.pieces = said.unread or len({f.domain for f in definitions if f.domain}) > 1
        stated = prover.stated(prover.premises(Relation(self.formula, "=", variable)))
        # An equation for the variable says where the optimum is, and limits no rival.
        self.ties = [
            f.relation for f in stated if f.relation.sign == "=" and variable in walk(f.relation)
        ]
        self.facts = {
            f.relation.map(self.unfolded): f
            for f in stated
            if f.relation not in self.ties and not f.steps and _is_a_limit(f.relation, variable)
        }
        self.facts |= {each.map(self.unfolded): f for f in own for each in f.domain}
        line = prover.obligation.link.sign.line
        for each in said.bounds:
            bound = each.map(lambda side: self.unfolded(substitute(side, {VARIABLE: variable})))
            self.facts.setdefault(
                bound, Stated(bound, Usage.RELATION, text(bound), line, applied=True)
            )
        self.bounds = [each for each in self.facts if variable in walk(each)]

    def unfolded(self, term: Term) -> Term:
        """The variable stands for itself, even if the text has made a choice of it."""
        return self.unfolding(term)

    def at(self, point: Term) -> Term:
        return substitute(self.formula, {self.variable: point})

    @property
    def is_a_rate(self) -> bool:
        divisors = (part.denominator for part in walk(self.formula) if isinstance(part, Div))
        return self.variable.name in _RATES or (
            self.variable.name in _MAYBE_RATES and self.variable in divisors
        )

    @property
    def parameters(self) -> list[Symbol]:
        return sorted(set(symbols_in(self.formula)) - {self.variable}, key=text)

    def customs(self) -> dict[Relation, str]:
        """What goes without saying."""
        found = {}
        if self.is_a_rate:
            found[Relation(self.variable, ">", ZERO)] = "a rate or a temperature is positive"
        for each in self.parameters:
            if each.name in _COUNTS and not each.indices:
                logged = Call("log", (each,)) in walk(self.formula)
                least = ONE if logged else ZERO
                found[Relation(each, ">", least)] = f"{text(each)} is taken to exceed {text(least)}"
        return found

    def proof(
        self, claim: Relation, extra: Sequence[Relation] = (), free: bool = True
    ) -> Attempt | None:
        """For all values in range, or if the variable is not `free` only for the other symbols."""
        origins: dict[Relation, tuple[Stated | str, ...]] = {r: (f,) for r, f in self.facts.items()}
        origins = (
            {r: (words,) for r, words in self.customs().items()}
            | origins
            | dict.fromkeys(extra, ())
        )
        origins = {
            r: o
            for r, o in origins.items()
            if not is_closed(r) and (free or self.variable not in walk(r))
        }
        used = tuple(self.unfolding.used), tuple(self.unfolding.conventions)
        attempts = (
            Attempt(claim, self.prover.context(claim, hypotheses), *used, origins)
            for hypotheses in ((), tuple(origins))
        )
        return self.prover.first_proof(attempts)

    def optimum(self, point: Term, sign: int, extra: Sequence[Relation] = ()) -> Attempt | None:
        """A proof that the point is in range, and that no other does better."""
        if self.pieces or self.variable not in walk(self.formula):
            return None
        claim = Relation(self.formula, ">=" if sign > 0 else "<=", self.at(point))
        found = self.proof(claim, extra)
        for bound in self.bounds if found else ():
            inside = bound.map(lambda side: substitute(side, {self.variable: point}))
            if not self.proof(inside, extra, free=False):
                return None
        limited = found and self.is_a_rate and (is_closed(point) and closed_sign(point) != 1)
        return None if limited and found and found.context.hypotheses else found

    def broken(self, point: Term) -> Relation | None:
        """A bound on the variable alone that a point plainly breaks."""
        places = [point, *(_rounding(point) or ())]
        own = (
            each for each in self.bounds if self.variable in children(each) and each.sign != "!="
        )
        closed = {r: replace(r, sign=_CLOSED.get(r.sign, r.sign)) for r in own}
        return next(
            (
                r
                for r in closed
                if all(_holds(closed[r], {self.variable: p}) is False for p in places)
            ),
            None,
        )

    def rounded_optimum(self, point: Term, sign: int) -> Attempt | None:
        """A proof that nothing outside the numbers that round to the point beats their ends."""
        ends = _rounding(point)
        if (
            not ends
            or self.pieces
            or not all(_holds(b, {self.variable: e}) for b in self.bounds for e in ends)
        ):
            return None
        found = None
        for end, side in zip(ends, ("<=", ">="), strict=True):
            claim = Relation(self.formula, ">=" if sign > 0 else "<=", self.at(end))
            if not (found := self.proof(claim, [Relation(self.variable, side, end)])):  # type: ignore[arg-type]
                return None
        return found

    def conditions(self, sign: int) -> Iterator[list[Relation]]:
        """Usual conditions under which an optimum may be one."""
        bend = self.derivative(2)
        if bend is not None and self.variable not in walk(bend) and not is_closed(bend):
            yield [Relation(bend, ">" if sign > 0 else "<", ZERO)]
        signed = {side for each in (*self.facts, *self.customs()) for side in children(each)}
        free = [each for each in (self.variable, *self.parameters) if each not in signed]
        groups = (tuple(each for each in free if each != self.variable), tuple(free))
        for group in filter(None, dict.fromkeys(groups)):
            yield [Relation(each, ">", ZERO) for each in group]

    def derivative(self, order: int) -> Term | None:
        found: Term | None = self.formula
        for _ in range(order):
            found = found and simplified(Derivative(found, self.variable))
        return found

    def is_understood(self) -> bool:
        """Whether formulas say all that limits the variable, and the other symbols stay fixed."""
        environment, names = self.prover.environment, free_names(self.formula)
        names |= {key_of(self.objective.name)[0]}
        unsure = environment.names(Trait.VAGUE) | environment.names(Trait.VARYING)
        fellows = any(each.name == self.variable.name for each in self.parameters)
        sums = (side for each in self.ties for side in children(each) if isinstance(side, Add))
        tied = any(all(map(is_head, each.terms)) for each in sums)
        unstated = Cue.BOUNDARY in environment.section.topics and not self.limits()
        unread = has_opaque(self.formula) or any(
            each.sign not in _ORDERS and free_names(each.right) for each in self.bounds
        )
        return not (names & unsure or fellows or tied or unstated or unread or self.pieces)

    def limits(self) -> list[Relation]:
        """Its bounds, with those that have lapsed and that the author may still mean."""
        lapsed = (f.relation for f in self.prover.environment.lapsed if f.use is Usage.RELATION)
        own = (
            r
            for r in lapsed
            if r.sign != "=" and self.variable in walk(r) and _is_a_limit(r, self.variable)
        )
        found = [*self.bounds, *(r.map(self.unfolded) for r in own)]
        return [each for each in found if each.sign in _ORDERS]

    def samples(self, *others: Term) -> Iterator[Values]:
        """Values of the other symbols that meet the hypotheses. What `others` lack may be 1."""
        shown = {s for each in others for s in symbols_in(each)}
        rows: list[dict[Term, Term]] = [
            dict(zip(self.parameters, map(as_term, cycle(row)), strict=False)) for row in _SAMPLES
        ]
        rows += [row | dict.fromkeys(set(row) - shown, ONE) for row in rows]
        for values in map(dict, dict.fromkeys(tuple(row.items()) for row in rows)):
            defined = (substitute(each, values) for each in others)
            usual = (r for r in (*self.facts, *self.customs()) if self.variable not in walk(r))
            if all(_holds(r, values) is not False for r in usual) and all(map(_has_value, defined)):
                yield values

    def rival(self, point: Term, sign: int) -> Rival | None:
        """A better point in range. With other symbols there must be one at every sample of them,
        and the point must not be stationary, as words may have said how the curve bends."""
        found = []
        for values in self.samples(point):
            here = substitute(point, values)
            if not all(_holds(each, {**values, self.variable: here}) for each in self.limits()):
                continue
            near = [here * as_term(1 + way * _STEPS[-1]) for way in (1, -1)]
            if values and len({self._beats(each, [here], sign, values) for each in near}) < 2:
                return None
            marks = [here, *(_rounding(point) or ())]
            better = (p for p in self._points(here, values) if self._beats(p, marks, sign, values))
            outside = (
                p
                for p in better
                if not marks[1:] or compare(p, marks[1]) * compare(p, marks[2]) > 0
            )
            if (best := next(outside, None)) is None:
                return None
            there, value = (substitute(self.at(each), values) for each in (best, here))
            found.append(Rival(best, there, value, values))
        return found[0] if found else None

    def _beats(self, point: Term, marks: Sequence[Term], sign: int, values: Values) -> bool:
        there, *others = (substitute(self.at(each), values) for each in (point, *marks))
        return all(is_closed(there) and closed_sign(each - there) == sign for each in others)

    def _points(self, here: Term, values: Values) -> Iterator[Term]:
        """Points in range. On a side with no stated bound they keep to the sign of the given one,
        and to [0, 1] if it is there, as a range often goes without saying."""
        limits = [*self.limits(), *(r for r in self.customs() if self.variable in walk(r))]
        points = [*self.guesses(values), *(as_term(way * far) for far in _FAR for way in (1, -1))]
        points += [here * as_term(1 + way * step) for step in _STEPS for way in (1, -1)]
        points += [here + as_term(way * step) for step in _STEPS for way in (1, -1)]
        if self.variable.name in _WHOLE and integer_of(exact(here)) is not None:
            points = [here + ONE, here - ONE]
        low, high = (
            any(_holds(r, {**values, self.variable: as_term(far)}) is False for r in limits)
            for far in (-(10**9), 10**9)
        )
        for point in filter(_has_value, map(exact, points)):
            signed = low or (compare(point, ZERO) > 0) == (compare(here, ZERO) >= 0)
            share = high or self.is_a_rate or compare(point, ONE) < 0 or compare(here, ONE) > 0
            if (
                signed
                and share
                and all(_holds(r, {**values, self.variable: point}) for r in limits)
            ):
                yield point

    def guesses(self, values: Values) -> Iterator[Term]:
        """Where an optimum may be: at a bound, or where a parabola or a/x + bx is level."""
        x, slope = self.variable, self.derivative(1)
        found = []
        if slope is not None:
            one, two = (substitute(slope, {x: as_term(k)}) for k in (1, 2))
            found.append(simplified((one * 2 - two) / (one - two)))
            square = simplified((two - one) * 4 / (two * 4 - one))
            found.append(square and Call("sqrt", (square,)))
        level = (p for p in found if p and self.is_level(p))
        ends = (
            side
            for each in self.bounds
            for side in children(each)
            if is_closed(side) and is_simple(side)
        )
        yield from (substitute(each, values) for each in (*level, *ends))

    def is_level(self, point: Term) -> bool:
        if (slope := self.derivative(1)) is None:
            return False
        zero = Relation(substitute(slope, {self.variable: point}), "=", ZERO)
        return any(_holds(zero, values) for values in self.samples(point))


def _has_value(term: Term) -> bool:
    with suppress(SymaggError):
        return is_closed(term) and compare(term, ZERO) is not None
    return False


def _rounding(point: Term) -> tuple[Term, Term] | None:
    """The ends of the numbers that round to a decimal."""
    shown = numeral(point)
    if shown is None or shown.places is None:
        return None
    half = Fraction(10) ** -shown.places / 2
    return as_term(shown.value - half), as_term(shown.value + half)
