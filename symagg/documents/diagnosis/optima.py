"""A stated solution or optimum, put back into the equation, objective or data that it is of."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from symagg.documents.diagnosis.attempts import Attempt
from symagg.documents.diagnosis.extrema import Curve
from symagg.documents.diagnosis.findings import Finding
from symagg.documents.diagnosis.relevance import is_open_equation
from symagg.documents.diagnosis.repairs import plausible, repairs
from symagg.documents.diagnosis.rounding import agrees, significant_digits, value_text
from symagg.documents.diagnosis.search import Prover
from symagg.documents.discourse.claims import VARIABLE, Extremum
from symagg.documents.discourse.tree import Cue, Role, Trait
from symagg.documents.results import Cause
from symagg.documents.scope.claims import may_be_listed
from symagg.documents.scope.objectives import objectives, variable_of
from symagg.documents.scope.theories.quantities import Example, NotInScopeError, exact
from symagg.documents.shapes import (
    decimals,
    fraction_of,
    has_opaque,
    integer_of,
    is_chosen,
    is_closed,
    is_datum,
    is_head,
    is_marked,
    is_slope,
    key_of,
    letter_of,
    numeral,
    symbols_in,
    varies,
    vocabulary,
)
from symagg.errors import SymaggError
from symagg.prover import simplified
from symagg.terms import (
    ZERO,
    Apply,
    Derivative,
    Relation,
    Symbol,
    Term,
    Tuple,
    children,
    substitute,
    walk,
)
from symagg.terms.printing import text

MAX_OBJECTIVES = 3
_BEST_FIRST = ("proved", "rounded", "conditional", "unchecked", None, "wrong")  # Among readings.


def of_optimum(prover: Prover) -> Finding | None:
    """The verdict on the place or the value that words give for an optimum."""
    obligation = prover.obligation
    (head, value), sign = children(obligation.relation), obligation.relation.sign
    said, cues = obligation.chain.optimum, obligation.chain.cues
    if not (obligation.opens and sign in ("=", "~") and isinstance(head, Symbol)):
        return None
    if said and said.value:
        return _of_value(prover, said, head, value)
    ways = [_of_place(prover, said, head, each.right) for each in obligation.readings if said]
    found = min(ways, key=lambda each: _BEST_FIRST.index(each and each.status), default=None)
    if found and found.status != "unchecked":
        return found
    if letter_of(head.name) == "T" and Cue.BEST_TEMPERATURE in cues:
        return _by_temperature(prover, value) or found
    return _by_least_squares(prover, head, value) or found


def _curves(prover: Prover, said: Extremum, variable: Symbol) -> list[Curve]:
    obligation = prover.obligation
    found: dict[Term, Curve] = {}
    if any(key[0] == variable.name for key in prover.environment.section.matrices):
        return []
    for each in objectives(said, variable, obligation.shown, obligation.link.sign.line):
        with suppress(SymaggError):
            curve = Curve(prover, each, variable, said)
            if variable in walk(curve.formula):
                found.setdefault(curve.formula, curve)
    return list(found.values())[:MAX_OBJECTIVES]


def _signs(said: Extremum, curve: Curve) -> tuple[int, ...]:
    risk = letter_of(key_of(curve.objective.name)[0] or "f") == "R"
    sign = said.sign or curve.objective.sign or int(risk)
    return (sign,) if sign else (1, -1)


def _may_be_wrong(prover: Prover, said: Extremum, curves: list[Curve]) -> bool:
    """Whether the function and its range are surely those that the words mean."""
    chain, sure = prover.obligation.chain, [each for each in curves if each.objective.sure]
    meant = not (said.loose or chain.qualified or Cue.UNASSERTED in chain.cues)
    # A formula that is linear in a weight is the mixture, and not its risk.
    bent = said.about or (sure and sure[0].derivative(2) not in (None, ZERO))
    # After two functions in one breath, an unnamed one may be their sum.
    shown = {c.objective.name for c in sure if c.objective.line == sure[0].objective.line}
    meant &= bool(said.about) or sum(is_head(name) for name in shown if name) < 2
    return bool(meant and sure and bent) and all(each.is_understood() for each in sure)


def _of_place(prover: Prover, said: Extremum, head: Symbol, value: Term) -> Finding | None:
    """Proved only if nothing in range does better, and wrong if something does."""
    variable = variable_of(head, prover.obligation.shown) if is_chosen(head) else head
    if any(key[0] == variable.name for key in prover.environment.section.matrices):
        return _of_vector(prover, said, Symbol(variable.name), value)
    curves = [] if variable in walk(value) else _curves(prover, said, variable)
    if not curves:
        return None
    point = curves[0].unfolded(value)
    if _may_be_wrong(prover, said, curves) and (found := _beaten(prover, said, curves, point)):
        return found
    tried = [(curve, sign) for curve in curves for sign in _signs(said, curve)]
    for curve, sign in tried:
        reason = f"no value in range does better in the formula at line {curve.objective.line}"
        if proof := curve.optimum(point, sign):
            return proof.finding(Cause.OPTIMUM, reason)
        if proof := curve.rounded_optimum(point, sign):
            return proof.finding(Cause.ROUNDING, "the optimum, to the digits shown")
    curve, sign = tried[0]
    for extra in curve.conditions(sign):
        if proof := curve.optimum(point, sign, extra):
            return proof.finding(Cause.CONDITION, f"holds if {' and '.join(map(text, extra))}")
    if not any(each.objective.sure for each in curves):
        return None
    line, slope = curve.objective.line, curve.derivative(1)
    level = slope is not None and prover.proof(_at(slope, variable, point))
    reason = "makes the derivative zero, but is" if level else "it is"
    return Finding(
        Cause.NO_PROOF, f"{reason} not shown to be the optimum of the formula at line {line}"
    )


def _of_vector(prover: Prover, said: Extremum, variable: Symbol, value: Term) -> Finding | None:
    """A vector that nothing constrains is optimal if no step away from it does better."""
    obligation, environment = prover.obligation, prover.environment
    found = objectives(said, variable, obligation.shown, obligation.link.sign.line)
    lapsed = (f for f in environment.lapsed if f.example == environment.example)
    stated = (f for f in (*environment.relations, *lapsed) if variable.name in f.names)
    limited = any(not f.steps and getattr(f.relation.right, "kind", "") != "reals" for f in stated)
    limited |= variable.name in environment.names(Trait.VAGUE)
    limited |= any({variable, VARIABLE} & set(walk(each)) for each in said.bounds)
    if not found or said.loose or limited or variable in walk(value):
        return None
    formula = found[0].formula
    formula = Apply(formula, (variable,)) if isinstance(formula, Symbol) else formula
    there, here = (substitute(formula, {variable: each}) for each in (value + variable, value))
    proof = prover.proof(Relation(there, "<=" if said.sign < 0 else ">=", here))
    reason = f"no vector does better in the formula at line {found[0].line}"
    return proof.finding(Cause.OPTIMUM, reason) if proof else None


def _beaten(prover: Prover, said: Extremum, curves: list[Curve], point: Term) -> Finding | None:
    """It must fail for every function that may be meant."""
    first = next(each for each in curves if each.objective.sure)
    if not set(symbols_in(point)) <= set(first.parameters):
        return None
    if (bound := first.broken(point)) is not None:
        # A text often finds the free optimum first, and only then turns to the range.
        free = not said.bounds and first.is_level(point)
        code = Cause.MISSING_CONTEXT if free else Cause.WRONG_VALUE
        return Finding(code, f"it is outside the range {text(bound)}", (first.facts[bound],))
    ordered = (first, *(each for each in curves if each is not first))
    rivals = [
        each.rival(point, sign)
        for each in ordered
        for sign in _signs(said, each)
        if each.objective.sure
    ]
    if None in rivals or (rival := rivals[0]) is None:
        return None
    place, values = f"{text(first.variable)} = {value_text(rival.point)}", rival.values.items()
    reason = (
        f"the formula at line {first.objective.line} does better at {place}: "
        f"it gives {value_text(rival.there)}, against {value_text(rival.here)}"
    ).replace("= ≈", "≈")
    example = ", ".join(f"{text(name)} = {text(each)}" for name, each in values)
    code = Cause.COUNTEREXAMPLE if example else Cause.WRONG_VALUE
    return Finding(code, reason, tuple(first.unfolding.used), counterexample=example, refuted=True)


def _of_value(prover: Prover, said: Extremum, variable: Symbol, value: Term) -> Finding:
    """ "The minimum is …", against the value at a point that is proved to be optimal."""
    curves = _curves(prover, said, variable)
    for curve in curves[:1]:
        stated = curve.unfolded(value)
        placed = [curve.unfolded(said.place[1])] if said.place else []
        for point in (*placed, *curve.guesses({})):
            if proof := curve.optimum(point, said.sign):
                sure = _may_be_wrong(prover, said, curves) and not curves[1:]
                return _against(curve, point, stated, proof, sure)
    return Finding(Cause.NO_PROOF, "no point was shown to be the optimum")


def _against(curve: Curve, point: Term, stated: Term, proof: Attempt, sure: bool) -> Finding:
    best, line = curve.at(point), curve.objective.line
    if curve.proof(Relation(best, "=", stated), free=False):
        return proof.finding(Cause.OPTIMUM, f"it is the optimum of the formula at line {line}")
    closed = is_closed(best) and is_closed(stated)
    if closed and any(decimals(stated)) and agrees(exact(best), stated, (), False):
        return proof.finding(Cause.ROUNDING, "the optimum, to the digits shown")
    # "The minimum is 1/4" may give its place, and a share may be meant to stay within [0, 1].
    samples = list(curve.samples(stated, point))
    differs = samples and all(
        not agrees(exact(substitute(each, values)), substitute(stated, values), (), False)
        for values in samples
        for each in (best, point)
    )
    within = (
        curve.limits()
        or not is_closed(point)
        or curve.variable.name not in "wpq"
        or 0 <= (fraction_of(exact(point)) or 0) <= 1
    )
    shown = value_text(best) if is_closed(best) else text(simplified(best) or best)
    code = Cause.WRONG_VALUE if sure and differs and within else Cause.MISSING_CONTEXT
    return replace(
        proof.finding(code, f"the optimum of the formula at line {line} is {shown}"), value=shown
    )


def of_solution(prover: Prover) -> Finding | None:
    """`x = 3` after an equation in x alone is wrong if it is no root of it."""
    obligation = prover.obligation
    relation, chain = obligation.relation, obligation.chain
    own = (f for f in prover.premises(relation) if f.names == {key_of(relation.left)[0]})
    own = (f for f in own if relation.left in walk(f.relation))  # It says nothing of x_1.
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
    if data is None or not is_closed(value):
        return None
    from symagg.documents.scope.theories.problems import best_temperature

    if (best := best_temperature(data)) is None:
        return None
    words = ("the best temperature minimises the mean squared error of exponential weights",)
    if prover.proof(Relation(value, "=", best)):
        return Finding(Cause.OPTIMUM, "minimises the risk of the data", conventions=words)
    relation, topics = prover.obligation.relation, prover.environment.section.document_topics
    if (any(decimals(value)) or relation.sign == "~") and agrees(
        best, value, (), relation.sign == "~"
    ):
        return Finding(Cause.ROUNDING, "the optimum, to the digits shown", conventions=words)
    # The text may mean the best among some listed, or another scale of loss.
    said = prover.obligation.chain.optimum
    sure = (
        said
        and said.usual
        and not (said.loose or may_be_listed(value, relation.sign, prover.environment))
    )
    sure = sure and not topics & {Cue.OTHER_PRIOR} and _is_plain(prover)
    reason = f"the risk of the data is least at T = {text(best)}"
    code = Cause.WRONG_VALUE if sure else Cause.MISSING_CONTEXT
    return Finding(code, reason, conventions=words, value=text(best))


def _is_plain(prover: Prover) -> bool:
    """Whether the risk in scope is the mean squared error of the data in scope."""
    with suppress(NotInScopeError):
        return bool(Example(prover.environment).y)
    return False


def _by_least_squares(prover: Prover, head: Symbol, value: Term) -> Finding | None:
    """Weights that a text calls optimal, against the simplex least squares of its data."""
    obligation, field = prover.obligation, prover.theories.aggregation
    cues, section = obligation.chain.cues, obligation.environment.section
    called = {Cue.BEST_WEIGHTS, Cue.MINIMUM} & cues and letter_of(head.name) == "w"
    fitted = head == Symbol("hat(w)") and (obligation.is_deduced or Cue.FITTED in cues)
    if not (called or fitted) or not is_closed(value) or Cue.OTHER_OPTIMUM in cues:
        return None
    index = integer_of(head.indices[0]) if head.indices and Cue.BEST_WEIGHTS in cues else None
    stated = Tuple((value,)) if index else None if head.indices else field.weights(value)
    if field.data() is None or not isinstance(stated, Tuple):
        return None
    from symagg.documents.scope.theories.problems import least_squares_weights

    optimal = least_squares_weights(field.data())
    right = optimal and value_text(Tuple(optimal))
    optimal = optimal[index - 1 : index] if optimal and index else optimal
    if not (optimal and right) or len(optimal) != len(stated.items):
        return None
    words = ("the optimal weights are those of simplex least squares",)
    if prover.proof(Relation(stated, "=", Tuple(optimal))):
        return Finding(Cause.OPTIMUM, "minimises the risk of the data", conventions=words)
    rough = obligation.relation.sign == "~"
    written = (pair for pair in zip(optimal, stated.items, strict=True) if is_datum(pair[1]))
    if (rough or any(decimals(value))) and all(agrees(a, b, (), rough) for a, b in written):
        shown = all(map(numeral, value.items if isinstance(value, Tuple) else (value,)))
        return (
            Finding(Cause.ROUNDING, "the optimum, to the digits shown", conventions=words)
            if shown
            else None
        )
    if (rough and not any(decimals(value))) or not all(
        0 <= (fraction_of(w) or 0) <= 1 for w in stated.items
    ):
        return None
    sure = (
        Cue.FITTED in section.document_topics
        and Cue.OTHER_DATA not in cues
        and Cue.OTHER_LOSS not in section.topics
    )
    reason = f"the risk of the data is least at the weights {right}"
    return Finding(
        Cause.WRONG_VALUE if sure else Cause.MISSING_CONTEXT, reason, conventions=words, value=right
    )


def of_root(prover: Prover) -> Finding | None:
    """The verdict on `x = value`, if words make it a root of a derivative or of something shown."""
    obligation = prover.obligation
    (head, value), sign = children(obligation.relation), obligation.relation.sign
    if not (obligation.opens and sign == "=" and isinstance(head, Symbol)):
        return None
    cues, variable = obligation.chain.cues, variable_of(head, obligation.shown)
    if (head != variable and not is_chosen(head)) or variable in walk(value):
        return None
    shown = [
        (r, line)
        for r, line in reversed(obligation.shown)
        if variable in walk(r) and r.left != variable and r.sign == "="
    ]
    extreme = {Cue.MINIMUM, Cue.MAXIMUM} & cues
    if (
        not extreme
        and Cue.VANISHING not in cues
        and not (
            (obligation.chain.role is Role.SOLVED or (is_marked(head) and obligation.is_deduced))
            and any(is_slope(relation.left) for relation, _ in shown[: 1 + is_marked(head)])
        )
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
