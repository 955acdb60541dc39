"""A subject with its predicate, and the temperature or method that it is said under."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from symagg.documents.discourse.claims import (
    ComparisonClaim,
    Heat,
    Measure,
    Method,
    Polarity,
    Quantity,
    Who,
)
from symagg.documents.discourse.grammar.comparisons import (
    ALIKE,
    AMOUNT,
    EXTREME,
    GLOSSED_AGENT,
    bound,
    joined,
)
from symagg.documents.discourse.grammar.nouns import (
    AGENT,
    AGENTS,
    MEASURE,
    METHOD,
    NUMBER,
    QUANTITY,
    VALUE,
    WEIGHT,
    Quantities,
    Said,
    changed,
    just,
    measured,
)
from symagg.documents.discourse.grammar.predicates import (
    ADVERBS,
    ALLOTS,
    CHOICE,
    CONTRAST,
    DOES,
    MEASURES,
    REMARK,
    contrasted,
    given_to,
    selects,
)
from symagg.documents.discourse.grammar.rules import (
    Matcher,
    either,
    formula,
    maybe,
    meaning,
    one_of,
    phrase,
    series,
)
from symagg.documents.discourse.tree import Chain, Sense
from symagg.documents.discourse.vocabulary import Word as W
from symagg.documents.shapes import is_closed, letter_of
from symagg.terms import INFINITY, ONE, ZERO, Relation, Sign, Symbol, Term

_WEIGHTS = frozenset({"w", "q", "alpha", "lambda", "theta"})


@dataclass(frozen=True)
class Clause:
    """`frames` holds the temperature, the method or the weights that it names as its setting."""

    comparisons: Said
    frames: tuple[Heat | Method | Relation, ...]


def _of_none(predicate: Said) -> Said | None:
    plain = all(each.polarity is Polarity.ALL for each in predicate)
    none = changed(predicate, polarity=Polarity.NONE)
    return bound(just(Who.EACH), none) if plain and len(predicate) == 1 else None


def _placed(sign: Sign, edge: Term, everywhere: bool, *, denied: bool = False) -> Said:
    weights = (Quantity(Who.EACH, Measure.WEIGHT, Method.FITTED),)
    polarity = Polarity.ALL if everywhere != denied else Polarity.NOT_ALL
    return (ComparisonClaim(weights, sign, (edge,), polarity),)


_PLACE = one_of(
    {W.INTERIOR: (">", ZERO, True), W.BOUNDARY: (">", ZERO, False), W.VERTEX: ("<", ONE, False)}
)
_AT = phrase(_PLACE, make=lambda place: _placed(*place))
_NOT_AT = phrase(_PLACE, make=lambda place: _placed(*place, denied=True))
_LOCATION = either(
    phrase(W.LIES, ADVERBS, _AT, maybe(phrase(W.NOT_BUT, _NOT_AT), ()), make=joined),
    phrase(either(phrase(W.IS, W.NOT), phrase(W.DO, W.NOT, W.LIES)), _NOT_AT),
)


def _framing(chain: Chain | Term) -> Heat | Relation | None:
    """The temperature or the weights that a formula such as `T = 1` or `T → 0` sets."""
    if not isinstance(chain, Chain) or not chain.links[0].parts:
        return None
    stated = chain.links[0].parts[0][0]
    head, value = stated.left, stated.right
    if not isinstance(head, Symbol) or head.indices or not is_closed(value):
        return None
    if letter_of(head.name) == "T" and value in (ZERO, INFINITY) and stated.sign == "=":
        return Heat.ZERO if value == ZERO else Heat.INFINITE
    known = letter_of(head.name) in (*_WEIGHTS, "T") and chain.links[0].form is Sense.COMPARISON
    return stated if known and stated.sign in "=~" else None


def _is_positive_heat(chain: Chain | Term) -> bool | None:
    parts = chain.links[0].parts if isinstance(chain, Chain) and not chain.links[1:] else ()
    return parts == ((Relation(Symbol("T"), ">", ZERO),),) or None


SETTING = formula(_framing)
_FRAME = either(
    phrase(either(W.AT, W.AS, W.IN_THE_LIMIT), SETTING),
    phrase(W.AT_TEMPERATURE, NUMBER, make=partial(Relation, Symbol("T"), "=")),
    meaning(Heat.EVERY, W.FOR_EVERY, formula(_is_positive_heat)),
    one_of({W.AT_THAT: Heat.SAME, W.AT_BEST: Heat.BEST, W.AT_EVERY: Heat.EVERY}),
    one_of({W.TO_ZERO: Heat.ZERO, W.TO_INFINITY: Heat.INFINITE}),
    one_of({W.WARMING: Heat.RISING, W.WITH_HEAT: Heat.RISING, W.COOLING: Heat.FALLING}),
    phrase(W.UNDER, either(METHOD, meaning(Method.UNIFORM, W.EVEN_WEIGHTS))),
)
_FRAMED = phrase(_FRAME, make=lambda frame: (frame,))
_BEFORE = maybe(series(phrase(either(_FRAMED, meaning((), W.OPENER)), maybe(W.COMMA))), ())
_AFTER = maybe(series(either(_FRAMED, meaning((), W.HERE))), ())


_WITHIN = maybe(series(either(_FRAMED, phrase(W.COMMA, _FRAMED, W.COMMA))), ())


def _clause(subject: Matcher, predicate: Matcher, make: Callable[..., Said | None]) -> Matcher:
    """A setting may stand before, between or after the two."""

    def made(before: tuple, who: object, within: tuple, rest: Said, after: tuple) -> Clause | None:
        found = make(who, rest)
        return None if found is None else Clause(found, before + within + after)

    return phrase(_BEFORE, subject, _WITHIN, predicate, _AFTER, make=made)


def _moved(heat: Heat, sign: Sign, quantities: Quantities) -> Clause:
    return Clause((ComparisonClaim(quantities, sign, slope=True),), (heat,))


def _of_weights(weights: Quantities, predicate: Said, remark: Said) -> Said | None:
    """In "the optimal weights are …, with risk 1" the risk is that of their mixture."""
    stated, passing = (
        bound(weights, predicate),
        bound(just(weights[0].under or Method.MEANT), remark),
    )
    fits = not remark or (weights[0].measure, weights[0].subject) == (Measure.WEIGHT, Who.EACH)
    return stated + passing if stated is not None and passing is not None and fits else None


def _apart(quantities: Quantities, gap: Term) -> Said | None:
    return bound(quantities, changed(ALIKE, margin=gap))


def _for_each(measure: Quantity, shares: tuple[tuple[Said, Quantities], ...]) -> Said | None:
    found = [bound(measured(agents, measure), value) for value, agents in shares]
    return None if None in found else joined(*filter(None, found))


def _sloping(heat: Heat, predicate: Said) -> Clause | None:
    """ "A higher temperature gives it more weight"."""
    first = predicate[0]
    if predicate[1:] or first.right != just(Who.OTHER):
        return None
    return _moved(heat, first.sign, tuple(replace(each, under=None) for each in first.left))


def _going_to(amount: Said, agents: Quantities) -> Said | None:
    given = given_to(amount, agents)
    return given and bound(just(Method.MEANT), given)


_KIND_OF_OPTIMUM = one_of(
    {W.AN_INTERIOR: _placed(">", ZERO, True), W.A_BOUNDARY: _placed(">", ZERO, False)}
)
_QUANTITIES = series(QUANTITY, W.AND)
_ALLOTTED = phrase(
    W.THE,
    WEIGHT,
    maybe(W.WHO),
    METHOD,
    W.PUTS,
    W.TO,
    AGENTS,
    make=lambda m, method, who: measured(who, replace(m, under=method)),
)
_PAIR = phrase(VALUE, W.ON, AGENT, make=lambda value, agents: ((value, agents),))
_CHANGE = one_of({W.HEATING: Heat.RISING, W.CHILLING: Heat.FALLING})
CLAUSE = either(
    _clause(either(AGENTS, GLOSSED_AGENT),
            phrase(series(DOES, W.BUT), maybe(REMARK, ()), maybe(CONTRAST, ()),
                   make=contrasted), bound),
    _clause(either(_QUANTITIES, _ALLOTTED),
            phrase(series(MEASURES, W.BUT), maybe(REMARK, ()), make=lambda *parts: parts),
            lambda who, parts: _of_weights(who, *parts)),
    _clause(phrase(W.THE, MEASURE), phrase(W.IS, series(_PAIR, W.AND)), _for_each),
    _clause(phrase(W.GAP, _QUANTITIES), phrase(W.IS, NUMBER), _apart),
    _clause(_QUANTITIES, phrase(W.DIFFER, W.BY, NUMBER), _apart),
    _clause(meaning((), W.NEITHER), DOES, lambda _, does: _of_none(does)),
    _clause(meaning((), either(W.WE_PICK, phrase(W.THE_PICK, W.IS, ADVERBS))), CHOICE,
            lambda _, choice: selects(choice)),
    _clause(AMOUNT, phrase(W.GOES, W.TO, AGENTS), _going_to),
    _clause(meaning((), W.OPTIMUM), phrase(ADVERBS, _LOCATION), joined),
    _clause(meaning((), W.THIS_IS), _KIND_OF_OPTIMUM, joined),
    phrase(_BEFORE, QUANTITY, W.IS, one_of({W.INCREASING: ">", W.DECREASING: "<"}),
           make=lambda _, who, sign: _moved(Heat.RISING, sign, who)),
    phrase(maybe(W.OPENER), _CHANGE, one_of({W.RAISES: ">", W.LOWERS: "<"}), QUANTITY,
           make=_moved),
    phrase(maybe(W.OPENER), _CHANGE, W.SHIFTS, AGENT,
           make=lambda heat, who: _moved(heat, ">", measured(who, Quantity(0, Measure.WEIGHT)))),
    phrase(maybe(W.OPENER), _CHANGE, ALLOTS, make=_sloping),
)  # fmt: skip
# One that takes its measure from the clause before: "and that of the second is 2".
SEQUEL = either(
    phrase(phrase(W.THAT, W.ON, AGENTS), MEASURES, make=lambda who, rest: (who, rest)),
    phrase(AGENT, maybe(W.HAS), either(VALUE, EXTREME), make=lambda who, rest: (who, rest)),
)


def sequel(before: Clause, agents: Quantities, predicate: Said) -> Clause | None:
    if not before.comparisons or len({each.left[0].measure for each in before.comparisons}) > 1:
        return None
    found = bound(measured(agents, before.comparisons[0].left[0]), predicate)
    return None if found is None else Clause(found, ())
