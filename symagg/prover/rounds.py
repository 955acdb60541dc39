"""From what holds in each round to what holds after all of them: by summing, or by induction."""

from collections.abc import Callable, Iterator
from functools import partial

from symagg.kernel.dimensions import SCALAR
from symagg.kernel.operators import is_whole, log
from symagg.kernel.propositions import ANY, NIL, NONZERO, POSITIVE, Comparison, Fact, Signs
from symagg.kernel.ring import Form
from symagg.kernel.rules import (
    Certificate,
    Combine,
    Goal,
    Have,
    Instantiate,
    Rising,
    Termwise,
    generic,
)
from symagg.kernel.scope import choices
from symagg.kernel.sums import as_sum
from symagg.kernel.terms import (
    ONE,
    ZERO,
    Binder,
    Expr,
    Place,
    Range,
    Unknown,
    Variable,
    fresh,
    places,
    substitute,
    walk,
)
from symagg.kernel.variation import Induct
from symagg.prover.equations import Lemmas, after
from symagg.prover.monotone import squared
from symagg.prover.moves import PLAIN, Known, Move, Prove, guarded, until_stuck
from symagg.prover.pointwise import Body


def summed(goal: Goal, form: Form, prove: Prove) -> Iterator[Known]:
    """Each premise on a round, or its square, summed over the rounds. The logarithm of a
    recurrence is summed too, since that may be what telescopes."""
    sums = [whole for part in walk(form.term) if (whole := as_sum(part))]
    for position, (fact, _, rewrites) in enumerate(goal.scope.premises):
        if rewrites or len(fact.variables) != 1 or fact.comparison.signs in (ANY, NONZERO):
            continue
        own = {place for place, _ in places(fact.comparison.gap)}
        spans = [s.variable.range for s in sums if own.issuperset(p for p, _ in places(s.body))]
        if _rounds(fact):
            spans = [*(s.variable.range for s in sums), fact.variables[0].range]
        for span in dict.fromkeys(spans):
            if span.ends and all(v.serial < 0 for end in span.terms for v in end.variables):
                yield from until_stuck(_summed(goal, position, span, prove))


def _summed(goal: Goal, position: int, span: Range, prove: Prove) -> Iterator[Known]:
    inner, t = goal.fixing(span)
    scope, rule = inner.scope, Instantiate(position, (t,))
    _, stated = scope.premises[position].fact.at((t,))
    sides, signs = stated.sides, stated.signs

    def instance() -> Certificate | None:
        return guarded(rule, rule.subgoals(inner.to(stated.gap, signs)), prove)

    def logged() -> Certificate | None:
        found = instance()
        return found and Certificate(Rising("log", *sides), (found,))

    options: list[tuple[Expr, Callable[[], Certificate | None]]] = [(stated.gap, instance)]
    if square := squared(scope, Known(scope.form(stated.gap), signs, instance)):
        options = [(square.form.term, square.proof)]
    elif _rounds(scope.premises[position].fact) and scope.meets_all(
        Comparison(side, POSITIVE) for side in sides
    ):
        options.append((log(sides[0]) - log(sides[1]), logged))
    for gap, proof in options:
        body, term = Body(goal, inner, gap, (t,)), scope.form(gap).term
        total = scope.form(Termwise(body.closed(term)[-1]).spread)
        wrap = body.wrap(term, total, signs | NIL)
        yield Known(total, signs | NIL, lambda p=proof, w=wrap: (found := p()) and w(found))  # type: ignore[misc]


def _rounds(fact: Fact) -> set[Place]:
    """The places of the index by which a fact links two members of one family."""
    if fact.comparison.signs in (ANY, NONZERO) or not fact.variables:
        return set()
    entries = places(fact.comparison.gap)
    pairs = ((a, b) for place, a in entries for other, b in entries if place == other and a != b)
    shifted = {a.variables for a, b in pairs if a.variables and a.variables == b.variables}
    return {place for place, entry in entries if entry.variables in shifted}


def by_induction(goal: Goal, prove: Prove) -> Certificate | None:
    """On the bound of a sum, or on the index of a family that a premise gives round by round."""
    gap = goal.claim.gap
    families = set[Place]().union(*(_rounds(premise.fact) for premise in goal.scope.premises))
    uppers: list[Expr | None] = []
    for whole in (p for p in walk(gap) if isinstance(p, Binder) and p.variable.range.ends):
        # A sum of unknown terms changes by an unknown term, unless a premise links the rounds.
        own = {place for place, entry in places(whole.body) if whole.variable in entry.variables}
        uppers += [whole.variable.range.upper] if not own or own & families else []
    uppers += (entry for place, entry in places(gap) if place in families)
    counts = (part for end in uppers if end for part in walk(end) if _is_count(part, goal))
    for count in list(dict.fromkeys(counts))[:2]:
        for start in (ZERO, ONE):
            k = fresh(Range(start, count), gap.variables)
            rule = goal.scope.attempt(lambda: Induct(Binder("inf", k, substitute(gap, {count: k}))))  # noqa: B023
            goals = rule and goal.scope.attempt(rule.subgoals, goal)
            if rule and goals and (proofs := [prove(each) for each in goals[:2]]) and all(proofs):
                last = _by_difference(goals[2], prove) or prove(goals[2])
                return last and Certificate(rule, (*filter(None, proofs), last))
    return None


def _by_difference(goal: Goal, prove: Prove) -> Certificate | None:
    """The step of an induction, from the change in the gap."""
    before = goal.scope.premises[-1].fact.comparison
    position, signs = len(goal.scope.premises) - 1, goal.claim.signs
    found = prove(goal.to(goal.claim.gap - before.gap, signs | NIL))
    rule = Combine(Comparison(ONE, POSITIVE), before, signs | NIL)
    return found and Certificate(rule, (PLAIN, Certificate(Instantiate(position)), found))


def unrolled(goal: Goal, form: Form, signs: Signs) -> Iterator[Move]:
    """The goal with the latest member of a recurrence put in by the one before."""
    for position, (fact, _, rewrites) in enumerate(goal.scope.premises):
        if rewrites or not _is_update(fact):
            continue
        parts = set(walk(form.term))
        for members in choices(fact, [form.term]):
            guards, stated = fact.at(members)
            left = goal.scope.canonical(stated.left)
            if left in parts and goal.scope.meets_all(guards) and goal.scope.form(stated.gap):
                rule = Have(Fact(stated._replace(left=left)), rewrites=True)
                inner = goal.assuming(rule.fact, rewrites=True)
                proof = Certificate(Instantiate(position, members), (PLAIN,) * len(guards))
                yield Move(
                    inner, inner.scope.form(form.term), signs, partial(after, [(rule, proof)])
                )


def _is_update(fact: Fact) -> bool:
    """Whether a recurrence gives one member of a family by another."""
    left, signs, right = fact.comparison
    named = isinstance(left, Unknown) and left.head in right.symbols
    return signs == NIL and named and bool(_rounds(fact))


def solved(goal: Goal, prove: Prove) -> tuple[Goal, Lemmas]:
    """The goal with each member of x_{t+1} = r_t x_t, or of x_t + d_t, given by the first."""
    lemmas: Lemmas = []
    for fact, _, rewrites in goal.scope.premises:
        for t in fact.variables if _is_update(fact) and not (rewrites or fact.guards) else ():
            closed = goal.scope.attempt(_closed_form, goal, fact, t)
            if closed and (proof := by_induction(generic(goal, closed), prove)):
                lemmas.append((Have(closed, rewrites=True), proof))
                goal = goal.assuming(closed, rewrites=True)
    return goal, lemmas


def _closed_form(goal: Goal, fact: Fact, t: Variable) -> Fact | None:
    scope, (left, _, right) = goal.scope, fact.comparison
    earlier = scope.canonical(substitute(left, {t: t - 1}))
    if not (t.range.ends and scope.form(left - right)) or earlier not in walk(
        scope.canonical(right)
    ):
        return None
    first, last = t.range.ends
    before, after_ = scope.form(earlier), scope.form(right)
    k = fresh(Range(scope.canonical(first + 1), scope.canonical(last + 1)), fact.variables)
    s, start = fresh(Range(first, k - 1), fact.variables), substitute(earlier, {t: first})
    ratio = (
        before.ring.form(after_.top.derivative(before.ring.slots[earlier]))
        / before.ring.form(after_.bottom)
        if before.term.shape == SCALAR
        else before**0
    )
    rest = (after_ - ratio * before).term
    if left.head in (ratio.term + rest).symbols or (rest != ZERO and ratio - 1):
        return None
    each = substitute(ratio.term if ratio - 1 else rest, {t: s})
    value = start * Binder("prod", s, each) if ratio - 1 else start + Binder("sum", s, each)
    variables = tuple(k if each == t else each for each in fact.variables)
    return Fact(Comparison(substitute(earlier, {t: k}), NIL, value), variables)


def _is_count(term: Expr, goal: Goal) -> bool:
    plain = (isinstance(term, Unknown) and not term.parts) or term in goal.local
    return plain and is_whole(term) and not term.random
