"""A bounded search for a certificate that a form is zero, positive or nonnegative."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, takewhile, tee

from symagg.kernel.matrices import is_matrix, words
from symagg.kernel.propositions import (
    ANY,
    NEGATIVE,
    NIL,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    POSITIVE,
    Comparison,
    Fact,
    Signs,
    times,
)
from symagg.kernel.ring import Form
from symagg.kernel.rules import (
    Attain,
    Cases,
    Certificate,
    Combine,
    Extreme,
    Goal,
    Have,
    Invertible,
    Rule,
)
from symagg.kernel.sums import as_sum, factors_of
from symagg.kernel.terms import OPTIMA, ZERO, Binder, Expr, product, transpose, walk
from symagg.prover.averages import of_average
from symagg.prover.bounds import Bounds
from symagg.prover.curves import Curves
from symagg.prover.equations import after, in_ideal
from symagg.prover.linear import by_combination, from_facts
from symagg.prover.monotone import same_sign
from symagg.prover.moves import (
    PLAIN,
    Known,
    Move,
    Wrap,
    combined,
    first,
    linear_parts,
    mirrored,
    scaled,
    then,
    unchanged,
    until_stuck,
)
from symagg.prover.pointwise import below_tangents, inside
from symagg.prover.rounds import summed, unrolled

MAX_STEPS = 4  # Facts taken away, sums opened and functions applied, one after another.
MAX_NESTING = 2  # Searches within a search, for what a lemma needs.
MAX_EXTREMA = 4
ASIDE_WORK = 600_000


def attained(goal: Goal) -> tuple[Goal, Wrap]:
    """The goal with a name for where each minimum and maximum in scope is attained."""
    wrap: Wrap = unchanged
    done = {premise.fact for premise in goal.scope.premises}
    for term in dict.fromkeys(filter(_is_bound, walk(goal.claim.gap))):
        bounded = goal.scope.attempt(Extreme(term).subgoals, goal)
        if bounded and bounded[0].scope.premises[-1].fact not in done:
            goal, wrap = bounded[0], then(partial(_by, Extreme(term)), wrap)
    for _ in range(MAX_EXTREMA):
        scope = goal.scope
        stated = (
            p.fact.comparison.gap for p in scope.premises if not p.rewrites and not p.fact.variables
        )
        terms = [goal.claim.gap, *(term for term in stated if any(map(_is_extremum, walk(term))))]
        forms = filter(None, (scope.attempt(scope.form, term) for term in terms))
        parts = (part for form in forms for part in walk(form.term) if _is_extremum(part))
        extremum = next((part for part in parts if part.variables.issubset(goal.local)), None)
        if extremum is None:
            break
        rule = Attain(extremum)
        (goal,) = rule.subgoals(goal)
        wrap = then(partial(_by, rule), wrap)
    return goal, wrap


def _by(rule: Rule, certificate: Certificate) -> Certificate:
    return Certificate(rule, (certificate,))


def _is_bound(term: Expr) -> bool:
    return term.head in ("sup", "inf", *OPTIMA) and all(v.serial < 0 for v in term.variables)


def _is_extremum(term: object) -> bool:
    return isinstance(term, Binder) and term.head in ("min", "max")


class Search:
    """Looks for certificates, until it has spent an amount of `work`."""

    def __init__(self, goal: Goal, work: int, refutes: Callable[[Goal], bool] | None = None):
        self._refutes = refutes or (lambda _: False)
        self._budget = goal.scope.ring.budget
        self._reserve = self._budget.left - work
        self._moves_from: dict[object, Iterator[Move]] = {}
        self._tried: dict[object, int] = {}  # The most steps allowed so far from each goal.
        self._nesting = 0
        self._is_deep = False  # Whether it has gone far enough for samples to be worth their cost.
        self._is_aside = False  # Such a search does without calculus.
        self._ended: set[object] = set()  # The goals on which the last moves have been tried.

    def prove(self, goal: Goal) -> Certificate | None:
        scope = goal.scope
        if scope.attempt(scope.meets, goal.claim):
            return PLAIN
        if self._nesting == MAX_NESTING:
            return None
        self._nesting += 1
        try:
            goal, wrap = attained(goal)
            form = goal.scope.form(goal.claim.gap)
            found = self._above_least(goal, form) or self._signed(goal, form, goal.claim.signs)
            return found and wrap(found)
        finally:
            self._nesting -= 1

    def at_once(self, goal: Goal) -> Certificate | None:
        """A weak inequality as one sum of what is known."""
        return from_facts(goal, lambda form: self._facts(goal, form))

    def _above_least(self, goal: Goal, form: Form) -> Certificate | None:
        """An average of positive numbers is positive, though some of its weights may be 0."""
        if goal.claim.signs != POSITIVE or not (whole := as_sum(form.term)):
            return None
        factors = factors_of(whole.body)
        positive = [f for f in factors if goal.scope.meets_all([Comparison(f, POSITIVE)])]
        weight = whole.of(product([f for f in factors if f not in positive]))
        least = Binder("min", whole.variable, product(positive))
        parts = Comparison(weight, POSITIVE), Comparison(least, POSITIVE)
        if not positive or not goal.scope.meets_all(parts):
            return None
        rest = self.prove(goal.to(whole - weight * least, NONNEGATIVE))
        return rest and Certificate(Combine(*parts, NONNEGATIVE), (PLAIN, PLAIN, rest))

    def _signed(self, goal: Goal, form: Form, signs: Signs) -> Certificate | None:
        one = form.ring.constant(1)
        if goal.scope.shows(form, signs):
            return PLAIN
        if signs == NIL:
            return self._zero(goal, form) or self._from_both_sides(goal, form)
        if signs == NONZERO:
            sides = ((self._signed(goal, form, side), side) for side in (POSITIVE, NEGATIVE))
            return first(
                found and scaled(Known(one, POSITIVE), form, side)(found) for found, side in sides
            )
        if -1 in signs:
            found = self._signed(goal, -form, mirrored(signs))
            return found and scaled(Known(-one, NEGATIVE), -form, mirrored(signs))(found)
        starts = [Move(goal, form, signs, unchanged)]
        for steps in range(1, MAX_STEPS + 1):
            if found := first(self._along(move, steps - 1) for move in starts):
                return found
            if steps == 1:
                self._is_deep = True
                starts[:0] = self._first_moves(goal, form, signs)
        return first(self._along(move, MAX_STEPS) for move in starts)

    def _along(self, move: Move, steps: int) -> Certificate | None:
        found = self._above(move.goal, move.form, move.signs, steps)
        return found and move.wrap(found)

    def _first_moves(self, goal: Goal, form: Form, signs: Signs) -> Iterator[Move]:
        """The moves that are so often the first of a proof that they cost no step."""
        for fact in until_stuck(Bounds(goal, self._for_lemma).squared_gaps()):
            core, wrap = _core(goal, form, signs)
            yield from (
                m._replace(wrap=then(m.wrap, wrap)) for m in self._less(goal, core, signs, fact)
            )

    def _for_lemma(self, goal: Goal) -> Certificate | None:
        return goal.scope.attempt(self.prove, goal)

    def _curves(self) -> Curves:
        return Curves(self._aside, self._budget, self._reserve)

    def _aside(self, goal: Goal) -> Certificate | None:
        """A short search for what a bound needs, however deep the search that asks."""
        if goal.scope.attempt(goal.scope.meets, goal.claim):
            return PLAIN
        inner = Search(goal, min(ASIDE_WORK, self._budget.left - self._reserve), self._refutes)
        inner._nesting, inner._is_aside = MAX_NESTING - 1, True
        return goal.scope.attempt(inner.prove, goal)

    def _afforded(self, moves: Iterator[Move]) -> Iterator[Move]:
        return takewhile(lambda _: self._budget.left > self._reserve, until_stuck(moves))

    def _zero(self, goal: Goal, form: Form, steps: int = 2) -> Certificate | None:
        if goal.scope.shows(form, NIL):
            return PLAIN
        for move in self._afforded(unrolled(goal, form, NIL)) if steps else ():
            if found := self._zero(move.goal, move.form, steps - 1):
                return move.wrap(found)
        if any(map(is_matrix, form.atoms())):
            return self._without_inverses(goal, form, MAX_STEPS)
        top = form.ring.form(form.top)
        found = in_ideal(goal, top) or self._in_each_case(goal, top, NIL, steps - 1)
        if not found and steps:
            moves = self._afforded(chain(inside(goal, top, NIL), same_sign(goal, top, NIL)))
            found = first((c := self._zero(m.goal, m.form, steps - 1)) and m.wrap(c) for m in moves)
        return found and scaled(Known(form / top, ANY), top, NIL)(found)

    def _without_inverses(self, goal: Goal, form: Form, steps: int) -> Certificate | None:
        """A matrix that is 0 once it is multiplied by what its first or last letters invert."""
        if goal.scope.shows(form, NIL):
            return PLAIN
        ends = [(w[-k], not k) for _, w in words(form) if w for k in (0, 1)]
        plain = ((x.parts[0] if x.head == "transpose" else x, x, left) for x, left in ends)
        rules = (
            Invertible(inner.parts[0] if inner is letter else transpose(inner.parts[0]), left)
            for inner, letter, left in plain
            if inner.head == "inverse"
        )
        for rule in sorted(dict.fromkeys(rules), key=lambda r: -r.factor.size)[:3] if steps else ():
            if self._budget.left > self._reserve and (
                left := goal.scope.attempt(rule.subgoals, goal)
            ):
                rest = goal.scope.form(left[0].claim.gap)
                if found := self._without_inverses(left[0], rest, steps - 1):
                    return _by(rule, found)
        return None

    def _from_both_sides(self, goal: Goal, form: Form) -> Certificate | None:
        """An equation between extrema, from an inequality in each direction."""
        bounds = any(map(_is_bound, walk(goal.claim.gap)))
        if not bounds and not any(
            premise.rewrites and _is_extremum(premise.fact.comparison.left)
            for premise in goal.scope.premises
        ):
            return None
        lemmas, blind = [], goal
        for signs in (NONNEGATIVE, NONPOSITIVE):
            if not (found := self._signed(blind, form, signs)):
                return None
            blind = blind.assuming(Fact(Comparison(ZERO, NIL)))  # One half would hide the other.
            lemmas.append((Have(Fact(Comparison(form.term, signs))), found))
            goal = goal.assuming(lemmas[-1][0].fact)
        return (
            after(lemmas, PLAIN)
            if goal.scope.attempt(lambda: goal.scope.meets(Comparison(form.term, NIL)))
            else None
        )

    def _above(self, goal: Goal, form: Form, signs: Signs, steps: int) -> Certificate | None:
        """A certificate that the form is POSITIVE or NONNEGATIVE."""
        known = goal.scope.signs(form)
        if known <= signs:
            return PLAIN
        if not steps or not known & signs or known == NONPOSITIVE:
            return None
        if self._is_deep and self._refutes(goal.to(form.term, signs)):
            return None
        core, wrap = _core(goal, form, signs)
        key = core.ring.key(core.top), signs, goal.scope, goal.local
        if self._tried.get(key, 0) >= steps:
            return None
        self._tried[key] = steps
        if key not in self._moves_from:
            self._moves_from[key] = self._moves(goal, core, signs)
        self._moves_from[key], onward = tee(self._moves_from[key])
        proof = self._in_each_case(goal, core, signs, steps - 1)
        moves: Iterable[Move] = self._afforded(onward)
        if steps > 1 and not proof:  # They have all been made by now, so the simplest can go first.
            moves = self._afforded(iter(sorted(moves, key=_simplicity)))
        proof = proof or first(self._along(move, steps - 1) for move in moves)
        if not proof and key not in self._ended and self._budget.left > self._reserve:
            self._ended.add(key)
            if signs == NONNEGATIVE:
                proof = goal.scope.attempt(
                    by_combination, goal.scope, core, self._facts(goal, core)
                )
            if not (proof or self._is_aside) and (
                found := goal.scope.attempt(self._curves().prove, goal, form, signs)
            ):
                return found
        if proof:
            del self._tried[key]
        return proof and wrap(proof)

    def _in_each_case(self, goal: Goal, form: Form, signs: Signs, steps: int) -> Certificate | None:
        """A proof on each side of the point at which an absolute value or an extremum turns."""
        atoms = (
            a
            for a in form.atoms()
            if a.head in ("min", "max", "abs", "positive", "delta") and not _is_extremum(a)
        )
        atom = next((atom for atom in atoms if not atom.random), None)
        if atom is None or steps < 0 or self._budget.left <= self._reserve:
            return None
        gap = atom.parts[0] - atom.parts[1] if atom.parts[1:] else atom.parts[0]
        turned = atom.head in ("positive", "delta") and goal.scope.meets(
            Comparison(gap, NONNEGATIVE)
        )
        rule = Cases(-gap if turned else gap)
        parts = []
        for case in rule.subgoals(goal):
            own = case.scope.attempt(case.scope.form, form.term)
            if own is None:
                return None
            found = (
                self._zero(case, own, steps)
                if signs == NIL
                else self._above(case, own, signs, steps)
            )
            if not found:
                return None
            parts.append(found)
        # The form is named, since the goal as written could come out otherwise in each case.
        whole = Certificate(rule, tuple(parts))
        return scaled(Known(form.ring.constant(1), POSITIVE), form, signs)(whole)

    def _facts(self, goal: Goal, form: Form) -> list[Known]:
        def find() -> list[Known]:
            sums, bounds = summed(goal, form, self._aside), Bounds(goal, self._for_lemma)
            return list(until_stuck(chain(sums, bounds.about(form))))

        return goal.scope.remembered((self, form.ring.key(form.top), goal.local), find)

    def _moves(self, goal: Goal, form: Form, signs: Signs) -> Iterator[Move]:
        yield from unrolled(goal, form, signs)
        yield from same_sign(goal, form, signs)
        yield from _named(inside(goal, form, signs), goal)
        for fact in self._facts(goal, form):
            yield from self._less(goal, form, signs, fact)
        for atom in () if self._is_aside else form.atoms():
            for fact in of_average(goal, atom, form, self._curves):
                yield from self._less(goal, form, signs, fact)
        yield from below_tangents(goal, form, signs)

    def _less(self, goal: Goal, form: Form, signs: Signs, fact: Known) -> Iterator[Move]:
        """What is left after taking away a multiple of the fact that cannot be negative."""
        if (
            fact.signs == NONZERO
            or not fact.form
            or (len(fact.form.top) == 1 and fact.signs != NIL)
        ):
            return
        for multiple in _multiples(goal, form, fact.form):
            found = ANY if fact.signs == NIL else goal.scope.signs(multiple)
            taken = times(found, fact.signs)
            if taken <= NONNEGATIVE:
                wanted = NONNEGATIVE if taken == POSITIVE else signs
                wrap = combined(Known(multiple, found), fact, wanted)
                yield Move(goal, form - multiple * fact.form, wanted, wrap)


def _simplicity(move: Move) -> tuple[bool, int]:
    """What is left with no sum in it is simpler than any shorter form that has one."""
    term = move.form.term
    return any(isinstance(part, Binder) for part in walk(term)), term.size


def _named(moves: Iterator[Move], outer: Goal) -> Iterator[Move]:
    """The moves into a sum, with a name for where each extremum in there is attained."""
    for move in moves:
        if move.goal.local != outer.local and any(map(_is_extremum, move.form.atoms())):
            inner, wrap = attained(move.goal.to(move.form.term, move.signs))
            move = Move(inner, inner.scope.form(move.form.term), move.signs, then(wrap, move.wrap))
        yield move


def _multiples(goal: Goal, form: Form, fact: Form) -> Iterator[Form]:
    """Multiples of a fact that cancel an atom of the form, or else its leading monomial."""
    ring = form.ring
    degrees = ring.degrees(form.top)
    linear = [a for a, k in ring.degrees(fact.top).items() if k == 1 and degrees.get(a) == 1]
    seen: list[Form] = []
    for atom in linear[:-4:-1]:
        ours, theirs = (ring.form(linear_parts(ring, side.top, atom)[0]) for side in (form, fact))
        if goal.scope.shows(theirs, NONZERO):
            multiple = ours / theirs * ring.form(fact.bottom)
            if all(multiple - other for other in seen):
                seen.append(multiple)
                yield multiple
    if not seen and (ratio := form.top[fact.top.monomial(0)] / fact.top.coefficient(0)):
        yield ring.form(fact.bottom) * ratio


def _core(goal: Goal, form: Form, signs: Signs) -> tuple[Form, Wrap]:
    """The form without those factors whose signs are known well enough."""
    ring = form.ring
    constant, factors = form.factors
    core, removed = ring.constant(constant), ring.constant(1)
    for part, power in factors:
        found = goal.scope.of_factor(part) - (NIL if power < 0 else frozenset())
        if power % 2 == 0 and (0 in signs or 0 not in found):
            kept = 0
        elif found <= signs or mirrored(found) <= signs:
            kept = 0
            core, removed = (core, removed) if found <= signs else (-core, -removed)
        else:
            kept = 2 - power % 2  # 1/x has the sign of x.
        core *= ring.form(part) ** kept
        removed *= ring.form(part) ** (power - kept)
    if not core - form:
        return core, unchanged
    return core, scaled(Known(removed, signs), core, signs)
