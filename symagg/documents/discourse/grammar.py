"""The grammar of claims in words: a subject, what is said of it, and at what temperature.

A predicate is a tuple of comparisons, in which `Who.SELF` stands for its subject. One without
that is a claim made in passing, as in "below both risks of 1/2".
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial

from symagg.documents.discourse.claims import (
    Comparison,
    Heat,
    Measure,
    Method,
    Polarity,
    Quantity,
    Subject,
    Who,
)
from symagg.documents.discourse.phrases import (
    Rule,
    either,
    formula,
    maybe,
    meaning,
    one_of,
    phrase,
    said,
    series,
)
from symagg.documents.discourse.tree import Chain, Sense
from symagg.documents.discourse.vocabulary import NUMBERS
from symagg.documents.discourse.vocabulary import Word as W
from symagg.documents.shapes import integer_of, is_closed, is_head, key_of, letter_of
from symagg.terms import INFINITY, ONE, ZERO, Number, Relation, Sign, Symbol, Term, as_term

Said = tuple[Comparison, ...]
Quantities = tuple[Quantity, ...]

_SELF = (Quantity(Who.SELF),)
_OPPOSITE: dict[Sign, Sign] = {"<": ">", ">": "<"}
_WEIGHTS = frozenset({"w", "q", "alpha", "lambda", "theta"})


@dataclass(frozen=True)
class Clause:
    """`frames` holds the temperature, the method or the weights that it names as its setting."""

    comparisons: Said
    frames: tuple[Heat | Method | Relation, ...]


# Values, each as the comparison that something is that value.


def _numeral(digits: str) -> Number:
    places = len(digits.partition(".")[2]) or None
    return Number(Fraction(digits.replace("−", "-")), places)


def _spelt(words: str) -> Term:
    *count, last = words.replace("-", " ").split()
    if last in ("zero", "one", "two"):
        return as_term(NUMBERS[last])
    return as_term(Fraction(NUMBERS[count[0]] if count else 1, NUMBERS[last.removesuffix("s")]))


def _percentage(number: Term) -> Term | None:
    return (
        Number(number.value / 100, (number.places or 0) + 2) if isinstance(number, Number) else None
    )


def _is(*values: Quantity | Term, sign: Sign = "=") -> Said:
    return (Comparison(_SELF, sign, values),)


def _stated_value(chain: Chain | Term) -> Said | None:
    """A formula that is a step of its own adds nothing, unless its name may be a new one."""
    if not isinstance(chain, Chain) or chain.links[0].form not in (Sense.COMPARISON, Sense.UNREAD):
        return None
    first, last = chain.sides[0], chain.sides[-1]
    signs = {part[0].sign for link in chain.links for part in link.parts}
    if first is None or last is None or not is_closed(last) or not signs <= {"=", "~"}:
        return None
    if is_closed(first):
        return _is(first)
    new = isinstance(first, Symbol) and not first.indices and not chain.links[1:]
    new = new and letter_of(key_of(first)[0]) != "T"
    return _is(last, sign="=" if chain.links[0].equates else "~") if new else ()


def _changed(predicate: Said, **changes: object) -> Said:
    """A predicate with a change to what it says of its subject."""
    return tuple(replace(c, **changes) if _is_open(c) else c for c in predicate)  # type: ignore[arg-type]


def _is_open(comparison: Comparison) -> bool:
    return any(Who.SELF in (each.subject, each.under) for each in comparison.left)


def _listed(values: Said, ordered: bool) -> Said:
    if not values[1:]:
        return values
    sign: Sign = "~" if any(each.sign == "~" for each in values) else "="
    return (Comparison(_SELF, sign, tuple(each.right[0] for each in values), ordered=ordered),)


_PLAIN = either(
    said(W.NUMERAL, _numeral),
    formula(lambda term: term if isinstance(term, Term) and is_closed(term) else None),
)
_NUMBER = either(_PLAIN, said(W.SPELT, _spelt), phrase(_PLAIN, W.PERCENT, make=_percentage))
_EXACT = phrase(_NUMBER, make=_is)
_ROUGH = phrase(W.ABOUT, _NUMBER, make=partial(_is, sign="~"))
_VALUE = either(phrase(maybe(W.EXACTLY), _EXACT), _ROUGH, formula(_stated_value))
_IN_TURN = maybe(meaning(True, W.RESPECTIVELY), False)
_VALUES = either(
    _VALUE, phrase(series(either(_EXACT, _ROUGH), W.AND), _IN_TURN, maybe(W.APIECE), make=_listed)
)
_NAME = maybe(phrase(formula(lambda term: is_head(term) or None), make=lambda _: ()), ())

# Subjects.


def _numbered(term: Chain | Term) -> int | None:
    named = isinstance(term, Symbol) and key_of(term) == ("f", 1, 0)
    return integer_of(term.indices[0]) if named and isinstance(term, Symbol) else None


def _agent(subject: Subject) -> Quantities:
    return (Quantity(subject),)


_SYMBOL = formula(_numbered)
_CARDINAL = either(
    said(W.CARDINAL, lambda word: NUMBERS.get(word) or int(word)),
    formula(lambda term: integer_of(term) if isinstance(term, Number) else None),
    _SYMBOL,
)
_ORDINAL = phrase(W.THE, said(W.ORDINAL, lambda word: NUMBERS[word] or Who.LAST), maybe(W.ONE))
_METHOD = one_of(
    {
        W.SELECTION: Method.SELECTION,
        W.FITTED: Method.FITTED,
        W.HEATED: Method.HEATED,
        W.UNIFORM: Method.UNIFORM,
        W.MIXED: Method.MEANT,
    }
)
_GROUP = one_of(
    {
        W.ALL: Who.EACH,
        W.EITHER: Who.ANY,
        W.OTHER: Who.OTHER,
        W.REST: Who.REST,
        W.BEST_ONE: Who.BEST,
        W.WORST_ONE: Who.WORST,
    }
)
_GLOSSED = phrase(_ORDINAL, _SYMBOL, make=lambda first, again: first if first == again else None)
_AGENT = either(
    phrase(either(_SYMBOL, _ORDINAL, _GLOSSED, _METHOD, _GROUP), make=_agent),
    phrase(maybe(W.THE), W.CANDIDATE, series(phrase(_CARDINAL, make=_agent), W.AND)),
)
_AGENTS = phrase(maybe(W.BOTH), series(_AGENT, W.AND))

# Quantities.


def _measured(agents: Quantities, measure: Quantity) -> Quantities:
    return tuple(replace(measure, subject=each.subject) for each in agents)


def _of_all(words: str, measure: Quantity, spelt: str) -> Quantities | None:
    """ "The risk" is that of something which is not named."""
    plural = spelt.endswith("s") and not spelt.endswith("ss")
    return _measured(_agent(Who.EACH), measure) if plural or words.startswith("each") else None


_KIND = one_of({W.FITTED_KIND: Method.FITTED, W.HEATED_KIND: Method.HEATED})
_NOUNS = {W.RISK: Measure.RISK, W.LOSS: Measure.LOSS, W.PREDICTION: Measure.PREDICTION}
_WEIGHT = phrase(
    maybe(_KIND, False),
    W.WEIGHT,
    make=lambda kind: Quantity(Who.SELF, Measure.WEIGHT, kind or None),
)
_MEASURE = either(one_of({w: Quantity(Who.SELF, noun) for w, noun in _NOUNS.items()}), _WEIGHT)
_SPELT = Rule(lambda line, start: [(line.text[:start].rstrip(), start)])
_QUANTITY = either(
    phrase(W.THE, _MEASURE, _NAME, W.OF, _AGENTS, make=lambda m, _, who: _measured(who, m)),
    phrase(W.THE, _WEIGHT, _NAME, W.ON, _AGENTS, make=lambda m, _, who: _measured(who, m)),
    phrase(_AGENT, W.OWN, _MEASURE, make=_measured),
    phrase(
        phrase(either(_METHOD, meaning(Who.BEST, W.THE_BEST)), make=_agent),
        _MEASURE,
        make=_measured,
    ),
    phrase(said(W.ALL_OF), _MEASURE, _SPELT, make=_of_all),
    meaning((Quantity(Method.HEATED, Measure.TEMPERATURE),), W.BEST_TEMPERATURE),
)
_ELLIPTIC = either(phrase(W.THAT, W.ON, _AGENTS), phrase(_AGENT, W.OWN))

# Comparisons.


def _bound(subjects: Quantities, predicate: Said) -> Said | None:
    """A predicate said of these subjects, if it makes sense of them."""
    found = []
    for each in predicate:
        left = (
            tuple(_filled(q, s) for q in each.left for s in subjects)
            if _is_open(each)
            else each.left
        )
        measure, under = left[0].measure, left[0].under
        right = tuple(
            replace(r, measure=r.measure or measure, under=r.under or under)
            if isinstance(r, Quantity)
            else r
            for r in each.right
        )
        if len({q.measure for q in (*left, *right) if isinstance(q, Quantity)}) > 1:
            return None
        found.append(replace(each, left=left, right=right))
    return tuple(found)


def _filled(slot: Quantity, subject: Quantity) -> Quantity:
    if slot.under is Who.SELF:
        giver = subject.subject
        return replace(slot, under=giver if isinstance(giver, Method) else Method.UNKNOWN)
    return Quantity(subject.subject, slot.measure or subject.measure, slot.under or subject.under)


def _of(measure: Quantity, predicate: Said) -> Said:
    return _changed(predicate, left=(measure,))


def _negated(predicate: Said) -> Said | None:
    own = [each for each in predicate if _is_open(each)]
    if len(own) != 1 or own[0].polarity is not Polarity.ALL:
        return None
    each = any(isinstance(r, Quantity) and r.subject is Who.ANY for r in own[0].right)
    return _changed(predicate, polarity=Polarity.NONE if each else Polarity.NOT)


def _signed(sign: Sign, predicate: Said) -> Said | None:
    exact = all(each.sign == "=" for each in predicate if _is_open(each))
    return _changed(predicate, sign=sign) if exact or sign == "=" else None


def _with_value(quantities: Quantities, value: Said) -> Said | None:
    passing = _bound(quantities, value)
    return None if passing is None else _is(*quantities) + passing


def _by(predicate: Said, margin: Term | bool) -> Said | None:
    strict = all(each.sign in _OPPOSITE for each in predicate if _is_open(each))
    return predicate if margin is False else _changed(predicate, margin=margin) if strict else None


_RISK = Quantity(Who.SELF, Measure.RISK)
_RIVALS = phrase(_AGENTS, make=lambda agents: _is(*agents))
_OTHERS = either(
    phrase(either(_QUANTITY, _ELLIPTIC), make=lambda each: _is(*each)),
    phrase(either(_QUANTITY, _ELLIPTIC), maybe(W.NAMELY), _VALUE, make=_with_value),
    phrase(_QUANTITY, W.OPEN, _VALUE, W.CLOSE, make=_with_value),
)
_TARGET = either(_EXACT, _OTHERS, _RIVALS)
_MARGIN = maybe(phrase(W.BY, _NUMBER, maybe(W.UNITS)), False)
_DEGREE = phrase(maybe(W.MUCH), one_of({W.LESS: "<", W.MORE: ">"}))
_MERIT = phrase(maybe(W.MUCH), one_of({W.BETTER: "<", W.WORSE: ">"}))
_NO_MORE = phrase(W.NO, either(_DEGREE, _MERIT), make={"<": ">=", ">": "<="}.get)
_ORDER = either(
    phrase(_DEGREE, W.THAN),
    phrase(_NO_MORE, W.THAN),
    phrase(maybe(W.MUCH), one_of({W.BELOW: "<", W.ABOVE: ">"})),
    one_of({W.AT_MOST: "<=", W.AT_LEAST: ">=", W.EQUAL_TO: "="}),
)
_FACTOR = either(
    meaning(as_term(2), W.TWICE),
    phrase(either(_NUMBER, phrase(_CARDINAL, make=as_term)), W.TIMES),
    said(W.HALF, _spelt),
)
_COMPARED = phrase(phrase(_ORDER, _TARGET, make=_signed), _MARGIN, make=_by)
_MULTIPLE = phrase(_FACTOR, _OTHERS, make=lambda factor, of: _changed(of, factor=factor))
_ALIKE = (Comparison(_SELF, "="),)
_UNLIKE = (Comparison(_SELF, "=", polarity=Polarity.NOT),)
_POSITIVE = _is(ZERO, sign=">")


def _against_the_other(sign: Sign) -> Said:
    return _is(Quantity(Who.OTHER), sign=sign)


def _against_the_rest(sign: Sign) -> Said:
    return _changed(_is(Quantity(Who.REST), sign=sign), superlative=True)


def _joined(*predicates: Said) -> Said:
    return sum(predicates, ())


_EXTREME = phrase(
    maybe(W.MUCH), maybe(W.THE), one_of({W.LEAST: "<", W.MOST: ">"}), make=_against_the_rest
)
_SAME = phrase(meaning(_ALIKE, W.SAME), maybe(phrase(W.NAMELY, _VALUE), ()), make=_joined)
_SIZE = either(  # What a quantity is.
    _VALUES,
    _COMPARED,
    _MULTIPLE,
    _OTHERS,
    _SAME,
    phrase(W.EQUAL_TO, _VALUES),
    phrase(maybe(W.THE), _DEGREE, make=_against_the_other),
    _EXTREME,
    meaning(_UNLIKE, W.DIFFERENT),
    meaning(_POSITIVE, W.POSITIVE),
)
_AMOUNT = either(  # What a subject has, or is given.
    phrase(maybe(W.A), _MEASURE, maybe(W.OF), either(_VALUES, _COMPARED, _MULTIPLE), make=_of),
    phrase(either(_EXACT, _ROUGH), maybe(W.OF_THE), _MEASURE, make=lambda value, m: _of(m, value)),
    phrase(maybe(W.A), either(_DEGREE, _NO_MORE), _MEASURE, W.THAN, _TARGET, _MARGIN,
           make=lambda sign, m, than, by: _by(_of(m, _changed(than, sign=sign)), by)),
    phrase(maybe(W.A), _DEGREE, _MEASURE, make=lambda sign, m: _of(m, _against_the_other(sign))),
    phrase(_EXTREME, _MEASURE, maybe(W.AMONG), make=lambda most, m: _of(m, most)),
    phrase(W.SAME, _MEASURE, W.AS, _RIVALS, make=_of),
    phrase(W.SAME, _MEASURE, maybe(phrase(maybe(W.NAMELY), _VALUE), ()),
           make=lambda m, value: _of(m, _ALIKE + value)),
    phrase(W.DIFFERENT, _MEASURE, make=lambda m: _of(m, _UNLIKE)),
    phrase(one_of({W.POSITIVE: _POSITIVE, W.NO: _is(ZERO), W.THE_WHOLE: _is(ONE)}), _WEIGHT,
           make=lambda value, m: _of(m, value)),
)  # fmt: skip

# What a method does with the candidates.


def _given_to(amount: Said, agents: Quantities) -> Said | None:
    own = [each.left[0] for each in amount if _is_open(each)]
    if any(each.measure is not Measure.WEIGHT or each.under for each in own):
        return None
    return _changed(
        amount, left=tuple(Quantity(a.subject, Measure.WEIGHT, Who.SELF) for a in agents)
    )


def _weighs(value: Said, agents: Quantities) -> Said | None:
    return _given_to(_of(Quantity(Who.SELF, Measure.WEIGHT), value), agents)


def _picked(agents: Quantities, remark: Said = ()) -> Said | None:
    """What is said of the one that is picked is said of it whether or not it is."""
    chosen, passing = _weighs(_is(ONE), agents), _bound(agents, remark)
    return None if agents[1:] or chosen is None or passing is None else chosen + passing


def _selects(predicate: Said) -> Said | None:
    return _bound(_agent(Method.SELECTION), predicate)


_REMARK = either(
    phrase(W.WITH, _AMOUNT),
    phrase(W.WHOSE, _MEASURE, W.IS, _SIZE, make=_of),
)
_CHOICE = either(phrase(_AGENT, make=_picked), phrase(_AGENT, _REMARK, make=_picked))
_SHARE = phrase(_AMOUNT, W.TO, _AGENTS, make=_given_to)
_NEXT_SHARE = either(_SHARE, phrase(_VALUE, W.TO, _AGENTS, make=_weighs))
_ALLOTS = either(
    phrase(W.PUTS, series(_SHARE, W.AND, _NEXT_SHARE)),
    phrase(W.PUTS, _AGENTS, _AMOUNT, make=lambda agents, amount: _given_to(amount, agents)),
    phrase(W.PUTS, _DEGREE, W.WEIGHT, W.TO, _AGENTS, W.THAN, W.TO, _AGENTS,
           make=lambda sign, first, second: _weighs(_is(*second, sign=sign), first)),
    phrase(W.IGNORES, _AGENTS, make=partial(_weighs, _is(ZERO))),
    meaning(_weighs(_ALIKE, _agent(Who.EACH)), W.SPLITS, W.EVENLY),
    phrase(W.PICKS, _CHOICE),
)  # fmt: skip

# Predicates.

_THAN = phrase(either(_MERIT, _NO_MORE), W.THAN, _RIVALS, make=_signed)
_RANK = either(  # How good a subject is.
    phrase(either(_THAN, phrase(_MERIT, make=_against_the_other)), _MARGIN, make=_by),
    phrase(W.THE, _MERIT, maybe(W.ONE), maybe(W.AMONG), make=_against_the_other),
    phrase(maybe(W.MUCH), maybe(W.THE), one_of({W.BEST: "<", W.WORST: ">"}), maybe(W.ONE),
           maybe(W.AMONG), make=_against_the_rest),
    phrase(W.AT_LEAST, W.AS_GOOD, _RIVALS, make=partial(_signed, "<=")),
    meaning(_ALIKE, W.EQUALLY_GOOD),
)  # fmt: skip
_CONTEST = either(
    phrase(phrase(one_of({W.BEATS: "<", W.LOSES: ">"}), _RIVALS, make=_signed), _MARGIN, make=_by),
    phrase(W.TIES_WITH, _RIVALS),
    phrase(meaning(_ALIKE, W.TIES), maybe(phrase(W.NAMELY, _VALUE), ()), make=_joined),
    phrase(W.PERFORMS, series(_RANK, W.BUT)),
    meaning(_against_the_rest("<"), W.WINS),
)
_IN_RISK = partial(_of, _RISK)
_STANDING = either(
    phrase(_RANK, maybe(W.IN_RISK), make=_IN_RISK),
    meaning(_of(Quantity(Who.SELF, Measure.WEIGHT, Method.SELECTION), _is(ONE)), W.PICKED),
)
_ADVERBS = phrase(maybe(W.ADVERB), maybe(W.ADVERB))


def _verb(plain: Rule, after_is: Rule) -> Rule:
    """A verb with what follows it, affirmed or denied."""
    return phrase(
        _ADVERBS,
        either(
            plain,
            phrase(W.IS, _ADVERBS, series(after_is, W.BUT)),
            phrase(maybe(W.DO), W.NOT, plain, make=_negated),
            phrase(W.IS, _ADVERBS, W.NOT, after_is, make=_negated),
        ),
    )


def _going_on(predicate: Said, further: Said) -> Said | None:
    """In "has risk 1/4, which is below 1/2" the comparison is of what was just given a value."""
    last = next((each for each in reversed(predicate) if _is_open(each)), None)
    valued = last and last.sign in "=~" and last.polarity is Polarity.ALL and last.right
    return predicate + _changed(further, left=last.left) if last and valued else None


def _elaborated(predicate: Rule) -> Rule:
    further = phrase(either(W.COMMA, phrase(W.WHICH, W.IS, _ADVERBS)), _COMPARED)
    return either(predicate, phrase(predicate, further, make=_going_on))


_DOES = _verb(
    either(
        _elaborated(phrase(W.HAS, _AMOUNT)),
        _elaborated(phrase(W.YIELDS, _AMOUNT)),
        phrase(_CONTEST, maybe(W.IN_RISK), make=_IN_RISK),
        phrase(W.PREDICTS, _VALUE, maybe(W.EVERYWHERE),
               make=partial(_of, Quantity(Who.SELF, Measure.PREDICTION))),
        _ALLOTS,
    ),
    _STANDING,
)  # fmt: skip
_SLOPE = one_of({W.RISES: ">", W.FALLS: "<"})
_MEASURES = _elaborated(
    _verb(
        either(
            phrase(either(W.COMES_TO, W.TENDS), either(_VALUES, _OTHERS)),
            phrase(phrase(W.EXCEEDS, _TARGET, make=partial(_signed, ">")), _MARGIN, make=_by),
            one_of({W.COINCIDE: _ALIKE, W.DIFFER: _UNLIKE}),
            phrase(_SLOPE, maybe(W.STEADILY), make=lambda s: (Comparison(_SELF, s, slope=True),)),
        ),
        phrase(_SIZE, maybe(W.EVERYWHERE)),
    )
)

# Clauses.


def _of_none(predicate: Said) -> Said | None:
    plain = all(each.polarity is Polarity.ALL for each in predicate)
    none = _changed(predicate, polarity=Polarity.NONE)
    return _bound(_agent(Who.EACH), none) if plain and len(predicate) == 1 else None


def _placed(sign: Sign, edge: Term, everywhere: bool, *, denied: bool = False) -> Said:
    weights = (Quantity(Who.EACH, Measure.WEIGHT, Method.FITTED),)
    polarity = Polarity.ALL if everywhere != denied else Polarity.NOT_ALL
    return (Comparison(weights, sign, (edge,), polarity),)


_PLACE = one_of(
    {W.INTERIOR: (">", ZERO, True), W.BOUNDARY: (">", ZERO, False), W.VERTEX: ("<", ONE, False)}
)
_AT = phrase(_PLACE, make=lambda place: _placed(*place))
_NOT_AT = phrase(_PLACE, make=lambda place: _placed(*place, denied=True))
_LOCATION = either(
    phrase(W.LIES, _ADVERBS, _AT, maybe(phrase(W.NOT_BUT, _NOT_AT), ()), make=_joined),
    phrase(either(phrase(W.IS, W.NOT), phrase(W.DO, W.NOT, W.LIES)), _NOT_AT),
)
_CORE = either(
    phrase(_AGENTS, series(_DOES, W.BUT), maybe(_REMARK, ()),
           make=lambda who, does, remark: _bound(who, does + remark)),
    phrase(series(_QUANTITY, W.AND), series(_MEASURES, W.BUT), make=_bound),
    phrase(W.NEITHER, _DOES, make=_of_none),
    phrase(either(W.WE_PICK, phrase(W.THE_PICK, W.IS, _ADVERBS)), _CHOICE, make=_selects),
    phrase(W.OPTIMUM, _ADVERBS, _LOCATION),
)  # fmt: skip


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
    phrase(either(W.AT, W.AS), SETTING),
    phrase(W.AT_TEMPERATURE, _NUMBER, make=partial(Relation, Symbol("T"), "=")),
    meaning(Heat.EVERY, W.FOR_EVERY, formula(_is_positive_heat)),
    one_of({W.AT_THAT: Heat.SAME, W.AT_BEST: Heat.BEST, W.AT_EVERY: Heat.EVERY}),
    one_of({W.TO_ZERO: Heat.ZERO, W.TO_INFINITY: Heat.INFINITE}),
    one_of({W.WARMING: Heat.RISING, W.WITH_HEAT: Heat.RISING, W.COOLING: Heat.FALLING}),
    phrase(W.UNDER, either(_METHOD, meaning(Method.UNIFORM, W.EVEN_WEIGHTS))),
)
_FRAMED = phrase(_FRAME, make=lambda frame: (frame,))
_BEFORE = maybe(series(phrase(either(_FRAMED, meaning((), W.OPENER)), maybe(W.COMMA))), ())
_AFTER = maybe(series(either(_FRAMED, meaning((), W.HERE))), ())


def _moved(heat: Heat, sign: Sign, quantities: Quantities) -> Clause:
    return Clause((Comparison(quantities, sign, slope=True),), (heat,))


CLAUSE = either(
    phrase(_BEFORE, _CORE, _AFTER, make=lambda before, core, after: Clause(core, before + after)),
    phrase(maybe(W.OPENER), one_of({W.HEATING: Heat.RISING, W.CHILLING: Heat.FALLING}),
           one_of({W.RAISES: ">", W.LOWERS: "<"}), _QUANTITY, make=_moved),
)  # fmt: skip
# One that takes its measure from the clause before: "and that of the second is 2".
SEQUEL = either(
    phrase(phrase(W.THAT, W.ON, _AGENTS), _MEASURES, make=lambda who, rest: (who, rest)),
    phrase(_AGENT, maybe(W.HAS), either(_VALUE, _EXTREME), make=lambda who, rest: (who, rest)),
)


def sequel(before: Clause, agents: Quantities, predicate: Said) -> Clause | None:
    if not before.comparisons or len({each.left[0].measure for each in before.comparisons}) > 1:
        return None
    found = _bound(_measured(agents, before.comparisons[0].left[0]), predicate)
    return None if found is None else Clause(found, ())
