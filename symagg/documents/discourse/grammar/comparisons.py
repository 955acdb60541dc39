"""What a quantity is said to be, and what a subject is said to have."""

from dataclasses import replace

from symagg.documents.discourse.claims import (
    ComparisonClaim,
    Measure,
    Method,
    Polarity,
    Quantity,
    Who,
)
from symagg.documents.discourse.grammar.nouns import (
    AGENT,
    AGENTS,
    CARDINAL,
    ELLIPTIC,
    EXACT,
    MEASURE,
    NUMBER,
    QUANTITY,
    ROUGH,
    SELF,
    VALUE,
    VALUES,
    WEIGHT,
    Quantities,
    Said,
    being,
    changed,
    is_open,
    spelt,
)
from symagg.documents.discourse.grammar.rules import (
    either,
    maybe,
    meaning,
    one_of,
    phrase,
    said,
)
from symagg.documents.discourse.vocabulary import Word as W
from symagg.terms import ONE, ZERO, Sign, Term, as_term

_OPPOSITE: dict[Sign, Sign] = {"<": ">", ">": "<"}


def bound(subjects: Quantities, predicate: Said) -> Said | None:
    """A predicate said of these subjects, if it makes sense of them."""
    found, named = [], [*subjects]
    for each in predicate:
        own = (_filled(slot, subject) for slot in each.left for subject in subjects)
        left = tuple(own) if is_open(each) else each.left
        right = tuple(_like(left[0], r) if isinstance(r, Quantity) else r for r in each.right)
        if len({q.measure for q in (*left, *right) if isinstance(q, Quantity)}) > 1:
            return None
        found.append(replace(each, left=left, right=right))
        named += (r for r in each.right if isinstance(r, Quantity))
    return (*found, *(gloss for each in named for gloss in each.gloss))


def _like(model: Quantity, other: Quantity) -> Quantity:
    return Quantity(other.subject, other.measure or model.measure, other.under or model.under)


def _filled(slot: Quantity, subject: Quantity) -> Quantity:
    if slot.under is Who.SELF:
        giver = subject.subject
        return replace(slot, under=giver if isinstance(giver, Method) else Method.UNKNOWN)
    return Quantity(subject.subject, slot.measure or subject.measure, slot.under or subject.under)


def said_of(measure: Quantity, predicate: Said) -> Said:
    return changed(predicate, left=(measure,))


def negated(predicate: Said) -> Said | None:
    own = [each for each in predicate if is_open(each)]
    if len(own) != 1 or own[0].polarity is not Polarity.ALL:
        return None
    each = any(isinstance(r, Quantity) and r.subject is Who.ANY for r in own[0].right)
    return changed(predicate, polarity=Polarity.NONE if each else Polarity.NOT)


def signed(sign: Sign, predicate: Said) -> Said | None:
    exact = all(each.sign == "=" for each in predicate if is_open(each))
    return changed(predicate, sign=sign) if exact or sign == "=" else None


def _with_value(quantities: Quantities, value: Said) -> Said | None:
    passing = bound(quantities, value)
    return None if passing is None else being(*quantities) + passing


def by_margin(predicate: Said, margin: Term | bool) -> Said | None:
    strict = all(each.sign in _OPPOSITE for each in predicate if is_open(each))
    return predicate if margin is False else changed(predicate, margin=margin) if strict else None


RISK = Quantity(Who.SELF, Measure.RISK)


def _glossed(agents: Quantities, measure: Quantity, value: Said) -> Quantities | None:
    gloss = bound(agents, said_of(measure, value))
    return None if gloss is None else (replace(agents[0], gloss=gloss), *agents[1:])


_SHOWN = phrase(maybe(W.A), MEASURE, maybe(either(W.OF, W.IS)), VALUE, make=lambda *parts: parts)
_GLOSS = either(
    phrase(W.OPEN, maybe(W.WITH), _SHOWN, W.CLOSE), phrase(either(W.WITH, W.WHOSE), _SHOWN, W.COMMA)
)
GLOSSED_AGENT = phrase(AGENT, _GLOSS, make=lambda agents, gloss: _glossed(agents, *gloss))
RIVALS = phrase(either(AGENTS, GLOSSED_AGENT), make=lambda agents: being(*agents))
OTHERS = either(
    phrase(either(QUANTITY, ELLIPTIC), make=lambda each: being(*each)),
    phrase(either(QUANTITY, ELLIPTIC), maybe(W.NAMELY), VALUE, make=_with_value),
    phrase(QUANTITY, W.OPEN, VALUE, W.CLOSE, make=_with_value),
)
TARGET = either(EXACT, OTHERS, RIVALS)
MARGIN = maybe(phrase(W.BY, NUMBER, maybe(W.UNITS)), False)
DEGREE = phrase(maybe(W.MUCH), one_of({W.LESS: "<", W.MORE: ">"}))
MERIT = phrase(maybe(W.MUCH), one_of({W.BETTER: "<", W.WORSE: ">"}))
NO_MORE = phrase(W.NO, either(DEGREE, MERIT), make={"<": ">=", ">": "<="}.get)
_ORDER = either(
    phrase(DEGREE, W.THAN),
    phrase(NO_MORE, W.THAN),
    phrase(maybe(W.MUCH), one_of({W.BELOW: "<", W.ABOVE: ">"})),
    one_of({W.AT_MOST: "<=", W.AT_LEAST: ">=", W.EQUAL_TO: "="}),
)
FACTOR = either(
    meaning(as_term(2), W.TWICE),
    phrase(either(NUMBER, phrase(CARDINAL, make=as_term)), W.TIMES),
    said(W.HALF, spelt),
)
COMPARED = phrase(phrase(_ORDER, TARGET, make=signed), MARGIN, make=by_margin)
MULTIPLE = phrase(FACTOR, OTHERS, make=lambda factor, of: changed(of, factor=factor))
ALIKE = (ComparisonClaim(SELF, "="),)
UNLIKE = (ComparisonClaim(SELF, "=", polarity=Polarity.NOT),)
POSITIVE = being(ZERO, sign=">")


def by_factor(predicate: Said, factor: Term) -> Said | None:
    """ "Smaller by a factor of 3" is a third."""
    ratio = {">": factor, "<": ONE / factor}.get(predicate[0].sign)
    return changed(predicate, sign="=", factor=ratio) if ratio else None


def against_the_other(sign: Sign) -> Said:
    return being(Quantity(Who.OTHER), sign=sign)


def against_the_rest(sign: Sign) -> Said:
    return changed(being(Quantity(Who.REST), sign=sign), superlative=True)


def joined(*predicates: Said) -> Said:
    return sum(predicates, ())


EXTREME = phrase(
    maybe(W.MUCH), maybe(W.THE), one_of({W.LEAST: "<", W.MOST: ">"}), make=against_the_rest
)
_SAME = phrase(meaning(ALIKE, W.SAME), maybe(phrase(W.NAMELY, VALUE), ()), make=joined)
_WHOLE = either(NUMBER, phrase(CARDINAL, make=as_term))
SIZE = either(  # What a quantity is.
    phrase(COMPARED, W.FACTOR, _WHOLE, make=by_factor),
    phrase(FACTOR, W.AS_BAD, OTHERS, make=lambda factor, of: changed(of, factor=factor)),
    VALUES,
    COMPARED,
    MULTIPLE,
    OTHERS,
    _SAME,
    phrase(W.EQUAL_TO, VALUES),
    phrase(maybe(W.THE), DEGREE, make=against_the_other),
    EXTREME,
    meaning(UNLIKE, W.DIFFERENT),
    meaning(POSITIVE, W.POSITIVE),
)
AMOUNT = either(  # What a subject has, or is given.
    phrase(maybe(W.A), MEASURE, maybe(W.OF), either(VALUES, COMPARED, MULTIPLE), make=said_of),
    phrase(either(EXACT, ROUGH), maybe(W.OF_THE), MEASURE, make=lambda value, m: said_of(m, value)),
    phrase(maybe(W.A), either(DEGREE, NO_MORE), MEASURE, W.THAN, TARGET, MARGIN,
           make=lambda sign, m, than, by: by_margin(said_of(m, changed(than, sign=sign)), by)),
    phrase(maybe(W.A), DEGREE, MEASURE, make=lambda sign, m: said_of(m, against_the_other(sign))),
    phrase(EXTREME, MEASURE, maybe(W.AMONG), make=lambda most, m: said_of(m, most)),
    phrase(W.SAME, MEASURE, W.AS, RIVALS, make=said_of),
    phrase(W.SAME, MEASURE, maybe(phrase(maybe(W.NAMELY), VALUE), ()),
           make=lambda m, value: said_of(m, ALIKE + value)),
    phrase(W.DIFFERENT, MEASURE, make=lambda m: said_of(m, UNLIKE)),
    phrase(one_of({W.POSITIVE: POSITIVE, W.NO: being(ZERO), W.THE_WHOLE: being(ONE)}), WEIGHT,
           make=lambda value, m: said_of(m, value)),
)  # fmt: skip
