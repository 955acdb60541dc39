"""The verdict on a claim in words, which scope has made into relations between numbers."""

from enum import IntEnum
from fractions import Fraction

from symagg.documents.diagnosis.findings import Finding
from symagg.documents.diagnosis.rounding import agrees, compare, is_rough, value_text
from symagg.documents.diagnosis.search import Prover
from symagg.documents.discourse.claims import Polarity
from symagg.documents.results import Cause
from symagg.documents.scope.claims import Readings, Test, WordedObligation
from symagg.documents.scope.theories.quantities import T
from symagg.documents.shapes import decimals, is_closed, numeral
from symagg.errors import UndecidedError
from symagg.prover import Context, decide
from symagg.terms import ZERO, Relation, as_term, substitute

_SIGNS = {"<": (-1,), "<=": (-1, 0), ">": (1,), ">=": (0, 1)}
_TEMPERATURES = tuple(as_term(Fraction(4) ** k) for k in range(-3, 6))


class Truth(IntEnum):
    FALSE = 0
    OPEN = 1
    ROUNDED = 2
    TRUE = 3


def of_words(prover: Prover) -> Finding | None:
    obligation = prover.obligation
    if not isinstance(obligation, WordedObligation):
        return None
    if obligation.chain.directive == "trust":
        return Finding(Cause.TRUSTED, "trusted by a comment")
    truth, readings = min(
        ((_of_readings(each), each) for each in obligation.comparisons), key=lambda pair: pair[0]
    )
    told = dict.fromkeys(
        each
        for test in (readings.possible if truth is Truth.OPEN else readings.likely[:1])
        for each in _told(test)
    )
    code, reason = {
        Truth.FALSE: (Cause.WRONG_VALUE, ", and ".join(told)),
        Truth.OPEN: (Cause.MISSING_CONTEXT, f"it depends on what is meant: {'; '.join(told)}"),
        Truth.ROUNDED: (Cause.ROUNDING, "right to the digits shown"),
        Truth.TRUE: (Cause.FOLLOWS, "holds for the data in scope"),
    }[truth]
    if truth is Truth.FALSE and obligation.shaky:
        code, reason = Cause.MISSING_CONTEXT, f"{reason}; words may have changed the data"
    return Finding(code, reason, obligation.facts, obligation.conventions)


def _told(test: Test) -> list[str]:
    found = []
    for name, value in test.values:
        if value is None or is_closed(value):
            found.append(name if value is None else f"{name} is {value_text(value)}")
        else:
            failing = (t for t in _TEMPERATURES for r in test.relations if not _at(r, t))
            heat = next(failing, _TEMPERATURES[3])
            at = value_text(substitute(value, {T: heat}))
            found.append(f"{name.replace('T = T', f'T = {value_text(heat)}')} is {at}")
    return [each.replace("is ≈", "is about") for each in found]


def _of_readings(readings: Readings) -> Truth:
    likely = min(map(_of_test, readings.likely))
    if likely is Truth.FALSE and any(map(_of_test, readings.possible)):
        return Truth.OPEN
    return likely


def _of_test(test: Test) -> Truth:
    truths = list(map(_of_relation, test.relations))
    if test.polarity is Polarity.ALL:
        return min(truths)
    denied = [{Truth.FALSE: Truth.TRUE, Truth.TRUE: Truth.FALSE}.get(t, Truth.OPEN) for t in truths]
    if test.polarity is Polarity.NOT:
        return denied[0] if len(set(denied)) == 1 else Truth.OPEN
    return min(denied) if test.polarity is Polarity.NONE else max(denied)


def _at(relation: Relation, heat: object) -> Truth:
    return _of_relation(relation.map(lambda side: substitute(side, {T: heat})))  # type: ignore[dict-item]


def _of_relation(relation: Relation) -> Truth:
    if not is_closed(relation):  # It is said of every temperature.
        if not all(_at(relation, heat) for heat in _TEMPERATURES):
            return Truth.FALSE
        verdict = decide(relation, Context((Relation(T, ">", ZERO),)), refute=False)
        return Truth.TRUE if relation.sign != "~" and verdict.status == "proved" else Truth.OPEN
    try:
        return _of_numbers(relation)
    except UndecidedError:
        return Truth.OPEN


def _of_numbers(relation: Relation) -> Truth:
    left, sign, right = relation.left, relation.sign, relation.right
    order, digits = compare(left, right), any(decimals(right))
    if order in _SIGNS.get(sign, (0,)):
        return Truth.TRUE
    if sign in _SIGNS:  # "At most 0.33" may be said of a third.
        return Truth.OPEN if order and digits and agrees(left, right, (), False) else Truth.FALSE
    shown = numeral(right)
    if sign == "~" and not digits and (shown is None or shown.value.denominator > 1):
        return Truth.OPEN  # No digits say how close it should be.
    if (digits or sign == "~") and agrees(left, right, (), sign == "~"):
        return Truth.ROUNDED
    return Truth.OPEN if sign == "~" and is_rough(left, right) else Truth.FALSE
