"""Verbs, with what follows them."""

from functools import partial

from symagg.documents.discourse.claims import (
    ComparisonClaim,
    Measure,
    Method,
    Polarity,
    Quantity,
    Who,
)
from symagg.documents.discourse.grammar.comparisons import (
    ALIKE,
    AMOUNT,
    COMPARED,
    DEGREE,
    FACTOR,
    MARGIN,
    MERIT,
    MULTIPLE,
    NO_MORE,
    OTHERS,
    POSITIVE,
    RISK,
    RIVALS,
    SIZE,
    TARGET,
    UNLIKE,
    against_the_other,
    against_the_rest,
    bound,
    by_margin,
    joined,
    negated,
    said_of,
    signed,
)
from symagg.documents.discourse.grammar.nouns import (
    AGENT,
    AGENTS,
    MEASURE,
    NUMBER,
    SELF,
    VALUE,
    VALUES,
    WEIGHT,
    Quantities,
    Said,
    being,
    changed,
    is_open,
    just,
    measured,
)
from symagg.documents.discourse.grammar.rules import (
    Matcher,
    either,
    maybe,
    meaning,
    one_of,
    phrase,
    series,
)
from symagg.documents.discourse.vocabulary import Word as W
from symagg.terms import ONE, ZERO

# What a method does with the candidates.


def given_to(amount: Said, agents: Quantities) -> Said | None:
    own = [each.left[0] for each in amount if is_open(each)]
    if any(each.measure is not Measure.WEIGHT or each.under for each in own):
        return None
    return changed(
        amount, left=tuple(Quantity(a.subject, Measure.WEIGHT, Who.SELF) for a in agents)
    )


def _weighs(value: Said, agents: Quantities) -> Said | None:
    return given_to(said_of(Quantity(Who.SELF, Measure.WEIGHT), value), agents)


def _picked(agents: Quantities, remark: Said = ()) -> Said | None:
    """What is said of the one that is picked is said of it whether or not it is."""
    chosen, passing = _weighs(being(ONE), agents), bound(agents, remark)
    return None if agents[1:] or chosen is None or passing is None else chosen + passing


def selects(predicate: Said) -> Said | None:
    return bound(just(Method.SELECTION), predicate)


REMARK = either(
    phrase(W.WITH, AMOUNT),
    phrase(W.WHOSE, MEASURE, W.IS, SIZE, make=said_of),
)
CONTRAST = phrase(W.AGAINST, VALUE, maybe(phrase(W.OF, AGENT), ()), make=lambda *parts: parts)


def contrasted(does: Said, remark: Said, contrast: tuple) -> Said | None:
    """ "Against 3/2 for the second" is of the measure that was last given a value."""
    stated = does + remark
    if not contrast or not contrast[1]:
        return stated
    last = stated[-1].left[0] if stated else None
    other = bound(measured(contrast[1], last), contrast[0]) if last else None
    return None if other is None or Who.SELF is stated[-1].left[0].under else stated + other


CHOICE = either(phrase(AGENT, make=_picked), phrase(AGENT, REMARK, make=_picked))
_SHARE = phrase(AMOUNT, W.TO, AGENTS, make=given_to)
_NEXT_SHARE = either(_SHARE, phrase(VALUE, W.TO, AGENTS, make=_weighs))
ALLOTS = either(
    phrase(W.PUTS, series(_SHARE, W.AND, _NEXT_SHARE)),
    phrase(W.PUTS, AGENTS, AMOUNT, make=lambda agents, amount: given_to(amount, agents)),
    phrase(W.PUTS, DEGREE, W.WEIGHT, W.TO, AGENTS, W.THAN, W.TO, AGENTS,
           make=lambda sign, first, second: _weighs(being(*second, sign=sign), first)),
    phrase(W.IGNORES, AGENTS, make=partial(_weighs, being(ZERO))),
    meaning(_weighs(ALIKE, just(Who.EACH)), W.SPLITS, W.EVENLY),
    phrase(W.PICKS, CHOICE),
    phrase(W.PREFERS, AGENT, make=partial(_weighs, against_the_rest(">"))),
    phrase(W.KEEPS, AGENTS, make=partial(_weighs, POSITIVE)),
    phrase(W.PICKS, maybe(W.THE), WEIGHT, VALUES, make=said_of),
    phrase(W.BRINGS, MEASURE, maybe(phrase(W.FROM, meaning((), NUMBER)), ()), W.DOWN_TO, VALUE,
           make=lambda m, _, value: said_of(m, value) if m.measure is Measure.RISK else None),
)  # fmt: skip

# Predicates.

_THAN = phrase(either(MERIT, NO_MORE), W.THAN, RIVALS, make=signed)
_RANK = either(  # How good a subject is.
    phrase(either(_THAN, phrase(MERIT, make=against_the_other)), MARGIN, make=by_margin),
    phrase(W.THE, MERIT, maybe(W.ONE), maybe(W.AMONG), make=against_the_other),
    phrase(maybe(W.MUCH), maybe(W.THE), one_of({W.BEST: "<", W.WORST: ">"}), maybe(W.ONE),
           maybe(W.AMONG), make=against_the_rest),
    phrase(W.AT_LEAST, W.AS_GOOD, RIVALS, make=partial(signed, "<=")),
    phrase(W.NOT, W.AS_GOOD, RIVALS, make=partial(signed, ">")),
    phrase(FACTOR, W.AS_BAD, RIVALS, make=lambda factor, of: changed(of, factor=factor)),
    meaning(ALIKE, either(W.EQUALLY_GOOD, W.TIED)),
)  # fmt: skip
_CONTEST = either(
    phrase(
        phrase(one_of({W.BEATS: "<", W.LOSES: ">"}), RIVALS, make=signed), MARGIN, make=by_margin
    ),
    phrase(W.TIES_WITH, RIVALS),
    phrase(meaning(ALIKE, W.TIES), maybe(phrase(W.NAMELY, VALUE), ()), make=joined),
    phrase(W.PERFORMS, series(_RANK, W.BUT)),
    meaning(against_the_rest("<"), W.WINS),
)
_IN_RISK = partial(said_of, RISK)
_STANDING = either(
    phrase(_RANK, maybe(W.IN_RISK), make=_IN_RISK),
    meaning(said_of(Quantity(Who.SELF, Measure.WEIGHT, Method.SELECTION), being(ONE)), W.PICKED),
)
ADVERBS = phrase(maybe(W.ADVERB), maybe(W.ADVERB))


def _verb(plain: Matcher, after_is: Matcher) -> Matcher:
    """A verb with what follows it, affirmed or denied."""
    return phrase(
        ADVERBS,
        either(
            plain,
            phrase(W.IS, ADVERBS, series(after_is, W.BUT)),
            phrase(maybe(W.DO), W.NOT, plain, make=negated),
            phrase(W.IS, ADVERBS, W.NOT, after_is, make=negated),
        ),
    )


def _going_on(predicate: Said, further: Said) -> Said | None:
    """In "has risk 1/4, which is below 1/2" the comparison is of what was just given a value."""
    last = next((each for each in reversed(predicate) if is_open(each)), None)
    valued = last and last.sign in "=~" and last.polarity is Polarity.ALL and last.right
    return predicate + changed(further, left=last.left) if last and valued else None


def _elaborated(predicate: Matcher) -> Matcher:
    further = phrase(
        either(W.COMMA, phrase(W.WHICH, W.IS, ADVERBS)), either(COMPARED, MULTIPLE, _THAN)
    )
    return either(predicate, phrase(predicate, further, make=_going_on))


DOES = _verb(
    either(
        _elaborated(phrase(W.HAS, AMOUNT)),
        _elaborated(phrase(W.YIELDS, AMOUNT)),
        phrase(_CONTEST, maybe(W.IN_RISK), make=_IN_RISK),
        phrase(W.PREDICTS, VALUE, maybe(W.EVERYWHERE),
               make=partial(said_of, Quantity(Who.SELF, Measure.PREDICTION))),
        ALLOTS,
    ),
    _STANDING,
)  # fmt: skip
_SLOPE = one_of({W.RISES: ">", W.FALLS: "<"})
MEASURES = _elaborated(
    _verb(
        either(
            phrase(W.COMES_TO, either(VALUES, OTHERS)),
            phrase(W.TENDS, either(VALUES, OTHERS), make=partial(changed, limit=True)),
            phrase(phrase(W.EXCEEDS, TARGET, make=partial(signed, ">")), MARGIN, make=by_margin),
            one_of({W.COINCIDE: ALIKE, W.DIFFER: UNLIKE}),
            phrase(
                _SLOPE, maybe(W.STEADILY), make=lambda s: (ComparisonClaim(SELF, s, slope=True),)
            ),
        ),
        phrase(SIZE, maybe(W.EVERYWHERE)),
    )
)
