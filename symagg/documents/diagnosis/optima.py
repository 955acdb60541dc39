"""A stated solution or optimum, put back into the equation, objective or data that it is of."""

from __future__ import annotations

from collections.abc import Iterator

from symagg.documents.diagnosis.findings import Finding
from symagg.documents.diagnosis.relevance import is_open_equation
from symagg.documents.diagnosis.repairs import plausible, repairs
from symagg.documents.diagnosis.rounding import significant_digits, value_text
from symagg.documents.diagnosis.search import Prover
from symagg.documents.discourse.tree import Cue, Role
from symagg.documents.results import Cause
from symagg.documents.shapes import (
    decimals,
    fraction_of,
    has_opaque,
    is_closed,
    is_marked,
    is_slope,
    key_of,
    letter_of,
    numeral,
    varies,
    vocabulary,
)
from symagg.prover import simplified
from symagg.terms import ZERO, Derivative, Relation, Symbol, Term, Tuple, children, substitute, walk
from symagg.terms.printing import text


def of_optimum(prover: Prover) -> Finding | None:
    """The verdict on `x = value`, if words call it an optimum or a root of something shown."""
    obligation = prover.obligation
    (head, value), sign = children(obligation.relation), obligation.relation.sign
    if not (obligation.opens and sign == "=" and isinstance(head, Symbol)):
        return None
    cues = obligation.chain.cues
    if letter_of(head.name) == "T" and Cue.BEST_TEMPERATURE in cues:
        return _by_temperature(prover, value)
    return _by_objective(prover, head, value) or _by_least_squares(prover, head, value)


def of_solution(prover: Prover) -> Finding | None:
    """`x = 3` after an equation in x alone is wrong if it is no root of it."""
    obligation = prover.obligation
    relation, chain = obligation.relation, obligation.chain
    own = (f for f in prover.premises(relation) if f.names == {key_of(relation.left)[0]})
    equations = [f for f in own if is_open_equation(f.relation)]
    follows = chain.follows_row or chain.role is Role.SOLVED or Cue.RESTATED in chain.cues
    derived = obligation.opens and (obligation.is_deduced or follows) and not chain.qualified
    rough = any(significant_digits(n) > 1 or numeral(relation.right) for n in decimals(relation))
    if rough or not (equations and derived and relation.sign == "=" and is_closed(relation.right)):
        return None
    sides = equations[-1].relation.map(
        lambda side: substitute(side, {relation.left: relation.right})
    )
    if prover.as_written(sides, ()).decided().status != "wrong":
        return None
    values = f"{value_text(sides.left)} and {value_text(sides.right)}"
    reason = (
        f"does not solve the equation at line {equations[-1].line}, whose sides become {values}"
    )
    return Finding(Cause.WRONG_VALUE, reason, (equations[-1],))


def _by_temperature(prover: Prover, value: Term) -> Finding | None:
    data = prover.theories.aggregation.data()
    if data is None or not is_closed(value) or any(decimals(value)):
        return None
    from symagg.documents.scope.theories.problems import best_temperature

    if (best := best_temperature(data)) is None:
        return None
    words = ("the best temperature minimises the mean squared error of exponential weights",)
    if prover.proof(Relation(value, "=", best)):
        return Finding(Cause.OPTIMUM, "minimises the risk of the data", conventions=words)
    # The text may mean the best among some listed, or another scale of loss.
    reason = f"the risk of the data is least at T = {text(best)}"
    return Finding(Cause.MISSING_CONTEXT, reason, conventions=words, value=text(best))


def _by_least_squares(prover: Prover, head: Symbol, value: Term) -> Finding | None:
    """Weights that a text calls optimal, against the simplex least squares of its data."""
    obligation, field = prover.obligation, prover.theories.aggregation
    cues, section = obligation.chain.cues, obligation.environment.section
    called = {Cue.BEST_WEIGHTS, Cue.MINIMUM} & cues and letter_of(head.name) == "w"
    fitted = head == Symbol("hat(w)") and (obligation.is_deduced or Cue.FITTED in cues)
    if not (called or fitted) or head.indices or not is_closed(value) or Cue.OTHER_OPTIMUM in cues:
        return None
    stated = field.weights(value)
    if field.data() is None or not isinstance(stated, Tuple):
        return None
    from symagg.documents.scope.theories.problems import least_squares_weights

    optimal = least_squares_weights(field.data())
    if optimal is None or len(optimal) != len(stated.items):
        return None
    words = ("the optimal weights are those of simplex least squares",)
    if prover.proof(Relation(stated, "=", Tuple(optimal))):
        return Finding(Cause.OPTIMUM, "minimises the risk of the data", conventions=words)
    if any(decimals(value)) or not all(0 <= (fraction_of(w) or 0) <= 1 for w in stated.items):
        return None
    right = value_text(Tuple(optimal))
    sure = (
        Cue.FITTED in section.document_topics
        and Cue.OTHER_DATA not in cues
        and Cue.OTHER_LOSS not in section.topics
    )
    reason = f"the risk of the data is least at the weights {right}"
    return Finding(
        Cause.WRONG_VALUE if sure else Cause.MISSING_CONTEXT, reason, conventions=words, value=right
    )


def _by_objective(prover: Prover, head: Symbol, value: Term) -> Finding | None:
    """A minimum is proved only if nothing in range does better, and a root only to be one."""
    obligation = prover.obligation
    cues, variable = obligation.chain.cues, Symbol(letter_of(head.name), head.indices)
    if (head != variable and not is_marked(head)) or variable in walk(value):
        return None
    shown = [
        (r, line)
        for r, line in reversed(obligation.shown)
        if variable in walk(r) and r.left != variable and r.sign == "="
    ]
    if extreme := {Cue.MINIMUM, Cue.MAXIMUM} & cues:
        for relation, line in shown:
            if (
                not is_slope(relation.left)
                and not varies(relation.right)
                and not is_closed(relation.right)
            ):
                best = substitute(relation.right, {variable: value})
                claim = Relation(relation.right, ">=" if Cue.MINIMUM in extreme else "<=", best)
                # An equation for the variable says where the optimum is, and limits no rival.
                stated = prover.stated(prover.premises(claim))
                bounds = [
                    f for f in stated if f.relation.sign != "=" or variable not in walk(f.relation)
                ]
                if proof := prover.first_proof([prover.as_written(claim, bounds)]):
                    reason = f"no value in range does better in the formula at line {line}"
                    return proof.finding(Cause.OPTIMUM, reason)
    elif Cue.VANISHING not in cues and not (
        (obligation.chain.role is Role.SOLVED or (is_marked(head) and obligation.is_deduced))
        and any(is_slope(relation.left) for relation, _ in shown[: 1 + is_marked(head)])
    ):
        return None
    slopes = list(_slopes(shown, variable, not extreme and Cue.SLOPE not in cues, not extreme))
    for slope, line in slopes:
        if proof := prover.proof(_at(slope, variable, value)):
            reason = f"makes the derivative or equation at line {line} zero"
            if extreme:
                return Finding(Cause.NO_PROOF, f"{reason}, but is not shown to be the optimum")
            return proof.finding(Cause.OPTIMUM, reason)
    environment = obligation.environment
    limited = any(
        variable in children(f.relation) for f in environment.relations + environment.lapsed
    )
    bounded = (
        (limited or Cue.BOUNDARY in environment.section.topics) if extreme else Cue.BOUNDARY in cues
    )
    if not slopes or any(decimals(value)) or fraction_of(value) in (0, 1) or bounded:
        return None  # A constraint may move the optimum off the stationary point.
    return _slip(prover, *slopes[0], variable, value)


def _slip(prover: Prover, slope: Term, line: int, variable: Symbol, value: Term) -> Finding | None:
    cues, zero = prover.obligation.chain.cues, _at(slope, variable, value)
    depth = prover.evaluating(zero)
    attempt, unfold = prover.unfolded(zero, depth), prover.theories.unfolding(depth)
    others = vocabulary(attempt.relation) != vocabulary(unfold(value))
    if others or Cue.OTHER_DATA in cues or attempt.decided().status != "wrong":
        return None
    reason = f"does not make the derivative or equation at line {line} zero"
    edits = (each for each in repairs(Relation(ZERO, "=", value)) if each.relation.left == ZERO)
    for repair in plausible(
        edits, lambda r: attempt.samples.test(_at(slope, variable, r.right).map(unfold))
    ):
        if prover.proof(_at(slope, variable, repair.relation.right)):
            return Finding(Cause.WRONG_VALUE, reason, slip=repair.advice)
    sure = Cue.VANISHING in cues and Cue.OTHER_OPTIMUM not in cues and is_closed(value)
    return Finding(Cause.WRONG_VALUE if sure else Cause.MISSING_CONTEXT, reason)


def _at(slope: Term, variable: Symbol, value: Term) -> Relation:
    return Relation(substitute(slope, {variable: value}), "=", ZERO)


def _slopes(
    shown: list[tuple[Relation, int]], variable: Symbol, roots: bool, vanishes: bool
) -> Iterator[tuple[Term, int]]:
    """What the latest formulas in the variable give as zero at an optimum, latest first.

    With `roots`, it may be a function itself that is said to vanish. So it is, if it is only
    shown and the sentence says that something `vanishes`.
    """
    for relation, line in shown:
        left, right = children(relation)
        second = key_of(left)[0].endswith("''") or (
            isinstance(left, Derivative) and isinstance(left.body, Derivative)
        )
        if second or varies(right) or has_opaque(right):
            continue
        slope: Term | None
        if is_slope(left):
            slope = None if is_closed(right) else right
        elif is_closed(left) or is_closed(right):
            slope = None if varies(left) else left - right
        else:
            yield from [(right, line)] * (roots or (vanishes and has_opaque(left)))
            slope = simplified(Derivative(right, variable))
        if slope is not None and variable in walk(slope):
            yield slope, line
