"""Bounds on a mean or a weighted sum, each the average of a bound that holds at every point.

They are the inequalities of Jensen, Hoeffding, Popoviciu and Pinsker.
"""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import permutations

from symagg.kernel.calculus import Derivatives
from symagg.kernel.dimensions import SCALAR
from symagg.kernel.operators import exp, log
from symagg.kernel.propositions import ANY, NIL, NONNEGATIVE, POSITIVE, Comparison, Fact
from symagg.kernel.ring import Form
from symagg.kernel.rules import Cases, Certificate, Goal, Have, Lemma, Rising, Termwise
from symagg.kernel.sums import as_sum, factors_of
from symagg.kernel.terms import ONE, Expr, Range, Unknown, fresh, product, substitute, walk
from symagg.prover.curves import Curves, abstracted, variables_in
from symagg.prover.equations import after
from symagg.prover.intervals import ends
from symagg.prover.monotone import signed_sides
from symagg.prover.moves import PLAIN, Known, combined, guarded, scaled, until_stuck
from symagg.prover.pointwise import Body

Pointwise = Callable[[Goal], Certificate | None]


def of_average(goal: Goal, atom: Expr, form: Form, curves: Callable[[], Curves]) -> Iterator[Known]:
    """The bounds on an atom that bring in no sum or mean that the form lacks."""
    if whole := as_sum(atom):
        inner, index = goal.fixing(whole.variable.range)
        body = Body(goal, inner, whole.at(index), (index,))
    elif atom.head == "E":
        body = Body(goal, goal, atom.parts[0], ())
    else:
        return
    if body.term.shape != SCALAR:
        return
    factors, present = factors_of(body.term), set(walk(form.term))
    weights = [ONE, *(factors if body.at and factors[1:] else ())]
    for weight in weights:
        if goal.scope.meets_all([Comparison(weight, NONNEGATIVE)]):
            rest = product([each for each in factors if each != weight])
            yield from until_stuck(_Average(body, weight, present, curves).bounds(rest))
    if body.at and body.term.head == "abs":
        yield from until_stuck(_Average(body, ONE, present, curves).pinsker())


class _Average:
    def __init__(
        self, body: Body, weight: Expr, present: set[Expr], curves: Callable[[], Curves]
    ) -> None:
        self.body, self.weight, self.present, self.curves = body, weight, present, curves
        self.scope, self.aside = body.goal.scope, curves().aside

    def varies(self, atom: Expr) -> bool:
        return self.body.at[0] in atom.variables if self.body.at else atom.random

    def total(self, term: Expr) -> Form:
        """The sum or mean of the weight times a term."""
        weighted = self.scope.form(self.weight * term).term
        return self.scope.form(Termwise(self.body.closed(weighted)[-1]).spread)

    def known(self, gap: Expr, proof: Pointwise) -> Known:
        """The total of a gap that is at least 0 at each point."""
        scope, form = self.scope, self.total(gap)

        def whole() -> Certificate | None:
            part = Known(
                scope.form(gap), NONNEGATIVE, partial(proof, self.body.goal.to(gap, NONNEGATIVE))
            )
            inner = combined(Known(scope.form(self.weight), NONNEGATIVE), part)(PLAIN)
            weighted = scope.form(self.weight * gap).term
            return inner and self.body.wrap(weighted, form, NONNEGATIVE)(inner)

        return Known(form, NONNEGATIVE, whole)

    def lemma(self, name: str, *terms: Expr) -> Known:
        """The total of a lemma's gap. Its terms come in the order of its letters."""
        rule = Lemma(name, terms)
        gap = rule.instance(self.body.goal.statement)[1].gap
        return self.known(gap, partial(self._applied, rule))

    def _applied(self, rule: Lemma, goal: Goal) -> Certificate | None:
        return guarded(rule, rule.subgoals(goal), self.aside)

    def bounds(self, value: Expr) -> Iterator[Known]:
        scope, form = self.scope, self.scope.form(value)
        atoms = [a for a in form.atoms() if self.varies(a)]
        calls = (
            scope.form(a.parts[-1]) for a in atoms if isinstance(a, Unknown) and a.head.arguments
        )
        options = (*variables_in(scope, form), *calls, *map(form.ring.atom, atoms))
        points = {
            x.term: x for x in options if any(map(self.varies, x.atoms())) and x.term != value
        }
        for x in points.values():
            if not self.present.issuperset(a for a in self.total(x.term).atoms() if a.parts):
                continue
            mass = self.total(ONE)
            if scope.shows(mass, POSITIVE):
                mean = (self.total(x.term) / mass).term
                yield from self._of_bounded(form, x, mean)
                yield from self._jensen(form, x, mean)

    def _jensen(self, value: Form, x: Form, mean: Expr) -> Iterator[Known]:
        """A function lies above its tangent at the mean, or below it."""
        u = fresh(Range(shape=x.term.shape), value.term.variables)
        curve = abstracted(self.scope, value, x, u)
        if any(
            self.varies(part)
            for part in walk(curve)
            if isinstance(part, Unknown) and u not in part.variables
        ):
            return
        tangent = substitute(curve + Derivatives().of(curve, u, x.term - mean), {u: mean})

        def proof(goal: Goal) -> Certificate | None:
            return self.curves().along(goal, x, [mean]) or self.aside(goal)

        for gap in (value.term - tangent, tangent - value.term):
            yield self.known(gap, proof)

    def _of_bounded(self, value: Form, x: Form, mean: Expr) -> Iterator[Known]:
        scope = self.scope
        lower, upper = ends(scope, x, self.varies) if x.term.shape == SCALAR else (None, None)
        if not (lower and upper):
            return
        a, b = lower.form.term, upper.form.term
        if not value - x**2:
            yield self.known((x.term - a) * (b - x.term), self.aside)
        elif all(atom.head == "exp" for atom in value.atoms()) and len(value.top) == 1:
            rate = scope.form(log(value.term)) / x
            if not any(map(self.varies, rate.atoms())):
                yield self._hoeffding(a, b, mean, rate.term, x.term)
                yield self.lemma("exp-below-chord", a, b, rate.term, x.term)

    def _hoeffding(self, a: Expr, b: Expr, m: Expr, s: Expr, x: Expr) -> Known:
        """The chord bounds the mean, and a lemma bounds the chord. Ends that meet are a case."""
        scope, outer, bound = self.scope, self.body.outer, s * m + s**2 * (b - a) ** 2 / 8
        gap = exp(bound) - exp(s * x)
        mass, form = self.total(ONE), self.total(gap)

        def apart(goal: Goal) -> Certificate | None:
            own = self._within(goal)
            rule = Lemma("chord-below-parabola", (a, b, s, m))
            stated = rule.instance(goal.statement)[1].gap
            part = Known(
                own.scope.form(stated),
                NONNEGATIVE,
                partial(own._applied, rule, goal.to(stated, NONNEGATIVE)),
            )
            width = own.scope.form(b - a)
            chord = own.lemma("exp-below-chord", a, b, s, x)
            rest = combined(Known(width**-1, POSITIVE), chord)(PLAIN)
            return rest and combined(Known(mass / width, POSITIVE), part, NONNEGATIVE)(rest)

        def together(goal: Goal) -> Certificate | None:
            own = self._within(goal)
            level = combined(
                Known(own.scope.form(s), ANY), Known(own.scope.form(m - x), NIL), NONNEGATIVE
            )(PLAIN)
            rule = Rising("exp", bound, s * x)
            return own.known(gap, lambda _: level and Certificate(rule, (level,))).proof()

        def proof() -> Certificate | None:
            lemmas, goal = [], outer
            for side, end in ((1, a), (-1, b)):
                inside = self.known((x - end) * side, self.aside).proof()
                found = inside and scaled(
                    Known(mass**-1, POSITIVE), self.total((x - end) * side), NONNEGATIVE
                )(inside)
                if not found:
                    return None
                lemmas.append((Have(Fact(Comparison((m - end) * side, NONNEGATIVE))), found))
                goal = goal.assuming(lemmas[-1][0].fact)
            if scope.meets(Comparison(b - a, POSITIVE)):
                found = apart(goal)
            else:
                met, parted = Cases(a - b).subgoals(goal)
                cases = together(met), apart(parted)
                found = (
                    Certificate(Cases(a - b), tuple(filter(None, cases))) if all(cases) else None
                )
            return found and after(lemmas, found)

        return Known(form, NONNEGATIVE, proof)

    def _within(self, goal: Goal) -> _Average:
        """The same average, where more is known."""
        inner = goal.fixing(self.body.at[0].range)[0] if self.body.at else goal
        body = self.body._replace(outer=goal, goal=inner)
        return _Average(body, self.weight, self.present, self.curves)

    def pinsker(self) -> Iterator[Known]:
        """For the sum of |p - q|."""
        sides = signed_sides(self.scope.form(self.body.term.parts[0]))
        for p, q in permutations(side.term for side in sides):
            yield self.lemma("pinsker", self.total(self.body.term).term, p, q)
