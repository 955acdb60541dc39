"""Values, subjects and quantities."""

from dataclasses import replace
from fractions import Fraction
from functools import partial

from symagg.documents.discourse.claims import (
    ComparisonClaim,
    Measure,
    Method,
    Quantity,
    Subject,
    Who,
)
from symagg.documents.discourse.grammar.rules import (
    Matcher,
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
from symagg.terms import Number, Sign, Symbol, Term, as_term

Said = tuple[ComparisonClaim, ...]
Quantities = tuple[Quantity, ...]

SELF = (Quantity(Who.SELF),)


# Values, each as the comparison that something is that value.


def _numeral(digits: str) -> Number:
    places = len(digits.partition(".")[2]) or None
    return Number(Fraction(digits.replace("−", "-")), places)


def spelt(words: str) -> Term:
    *count, last = words.replace("-", " ").split()
    if last in ("zero", "one", "two"):
        return as_term(NUMBERS[last])
    return as_term(Fraction(NUMBERS[count[0]] if count else 1, NUMBERS[last.removesuffix("s")]))


def _percentage(number: Term) -> Term | None:
    return (
        Number(number.value / 100, (number.places or 0) + 2) if isinstance(number, Number) else None
    )


def being(*values: Quantity | Term, sign: Sign = "=") -> Said:
    return (ComparisonClaim(SELF, sign, values),)


def _stated_value(chain: Chain | Term) -> Said | None:
    """A formula that is a step of its own adds nothing, unless its name may be a new one."""
    if not isinstance(chain, Chain) or chain.links[0].form not in (Sense.COMPARISON, Sense.UNREAD):
        return None
    first, last = chain.sides[0], chain.sides[-1]
    signs = {part[0].sign for link in chain.links for part in link.parts}
    if (
        first is None
        and last is not None
        and is_closed(last)
        and chain.source.startswith((r"\approx", "≈"))
    ):
        return being(last, sign="~")
    if first is None or last is None or not is_closed(last) or not signs <= {"=", "~"}:
        return None
    if is_closed(first):
        return being(first)
    new = isinstance(first, Symbol) and not first.indices and not chain.links[1:]
    new = new and letter_of(key_of(first)[0]) != "T"
    return being(last, sign="=" if chain.links[0].equates else "~") if new else ()


def changed(predicate: Said, **changes: object) -> Said:
    """A predicate with a change to what it says of its subject."""
    return tuple(replace(c, **changes) if is_open(c) else c for c in predicate)  # type: ignore[arg-type]


def is_open(comparison: ComparisonClaim) -> bool:
    return any(Who.SELF in (each.subject, each.under) for each in comparison.left)


def _listed(values: Said, ordered: bool) -> Said:
    if not values[1:]:
        return values
    sign: Sign = "~" if any(each.sign == "~" for each in values) else "="
    return (ComparisonClaim(SELF, sign, tuple(each.right[0] for each in values), ordered=ordered),)


_PLAIN = either(
    said(W.NUMERAL, _numeral),
    formula(lambda term: term if isinstance(term, Term) and is_closed(term) else None),
)
NUMBER = either(_PLAIN, said(W.SPELT, spelt), phrase(_PLAIN, W.PERCENT, make=_percentage))
EXACT = phrase(NUMBER, make=being)
ROUGH = phrase(W.ABOUT, NUMBER, make=partial(being, sign="~"))
VALUE = either(phrase(maybe(W.EXACTLY), EXACT), ROUGH, formula(_stated_value))
_IN_TURN = maybe(meaning(True, W.RESPECTIVELY), False)
VALUES = either(
    VALUE, phrase(series(either(EXACT, ROUGH), W.AND), _IN_TURN, maybe(W.APIECE), make=_listed)
)
_NAME = maybe(phrase(formula(lambda term: is_head(term) or None), make=lambda _: ()), ())

# Subjects.


def _numbered(term: Chain | Term) -> int | None:
    named = isinstance(term, Symbol) and key_of(term) == ("f", 1, 0)
    return integer_of(term.indices[0]) if named and isinstance(term, Symbol) else None


def just(subject: Subject) -> Quantities:
    return (Quantity(subject),)


_SYMBOL = formula(_numbered)
CARDINAL = either(
    said(W.CARDINAL, lambda word: NUMBERS.get(word) or int(word)),
    formula(lambda term: integer_of(term) if isinstance(term, Number) else None),
    _SYMBOL,
)
_ORDINAL = phrase(W.THE, said(W.ORDINAL, lambda word: NUMBERS[word] or Who.LAST), maybe(W.ONE))
METHOD = one_of(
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
_HALVES = phrase(
    W.AVERAGE_OF,
    _SYMBOL,
    W.AND,
    _SYMBOL,
    make=lambda *pair: Method.HALVES if pair == (1, 2) else None,
)
AGENT = either(
    phrase(_HALVES, make=just),
    phrase(either(_SYMBOL, _ORDINAL, _GLOSSED, METHOD, _GROUP), make=just),
    phrase(maybe(W.THE), W.CANDIDATE, series(phrase(CARDINAL, make=just), W.AND)),
)
AGENTS = phrase(maybe(W.BOTH), series(AGENT, W.AND))

# Quantities.


def measured(agents: Quantities, measure: Quantity) -> Quantities:
    return tuple(replace(measure, subject=each.subject) for each in agents)


def _of_all(words: str, measure: Quantity, spelt: str) -> Quantities | None:
    """ "The risk" is that of something which is not named."""
    plural = spelt.endswith(("s", "vector")) and not spelt.endswith("ss")
    plural &= measure.measure is Measure.WEIGHT or not spelt.endswith("vector")
    return measured(just(Who.EACH), measure) if plural or words.startswith("each") else None


_KIND = one_of({W.FITTED_KIND: Method.FITTED, W.HEATED_KIND: Method.HEATED})
_NOUNS = {W.RISK: Measure.RISK, W.LOSS: Measure.LOSS, W.PREDICTION: Measure.PREDICTION}
WEIGHT = phrase(
    maybe(_KIND, False),
    W.WEIGHT,
    make=lambda kind: Quantity(Who.SELF, Measure.WEIGHT, kind or None),
)
MEASURE = either(one_of({w: Quantity(Who.SELF, noun) for w, noun in _NOUNS.items()}), WEIGHT)
_SPELT = Matcher(lambda line, start: [(line.text[:start].rstrip(), start)])
QUANTITY = either(
    phrase(W.THE, MEASURE, _NAME, W.OF, AGENTS, make=lambda m, _, who: measured(who, m)),
    phrase(W.THE, WEIGHT, _NAME, W.ON, AGENTS, make=lambda m, _, who: measured(who, m)),
    phrase(AGENT, W.OWN, MEASURE, make=measured),
    phrase(
        phrase(either(METHOD, meaning(Who.BEST, W.THE_BEST)), make=just),
        MEASURE,
        make=measured,
    ),
    phrase(said(W.ALL_OF), MEASURE, _SPELT, make=_of_all),
    meaning((Quantity(Method.HEATED, Measure.TEMPERATURE),), W.BEST_TEMPERATURE),
)
ELLIPTIC = either(phrase(W.THAT, W.ON, AGENTS), phrase(AGENT, W.OWN))
