"""Whether a decimal is the right rounding, with the error of rounded inputs carried along."""

from collections.abc import Collection
from contextlib import suppress
from fractions import Fraction

from flint import arb

from symagg.documents.shapes import decimals, numeral
from symagg.errors import UndecidedError
from symagg.exact.digits import round_real, stands_for
from symagg.exact.numbers import to_fraction
from symagg.exact.precision import precision
from symagg.kernel.values import ball
from symagg.prover import decide
from symagg.prover.numbers import closed_sign, closed_value, rational_value
from symagg.terms import Number, Pow, Relation, Term, Tuple, as_term, children, rebuild, walk
from symagg.terms.printing import text

MAX_ROUNDED_INPUTS = 40


def significant_digits(number: Number) -> int:
    return len(str(abs(int(number.value * Fraction(10) ** (number.places or 0)))))


def compare(left: Term, right: Term) -> int:
    """The exact sign of left minus right, for two numbers."""
    found = closed_sign(left - right)
    if found is not None:
        return found
    if decide(Relation(left, "=", right), refute=False).status == "proved":
        return 0
    raise UndecidedError("the value of a side could not be worked out")


def _half_unit(number: Number) -> Fraction:
    return Fraction(10) ** -(number.places or 0) / 2


def rounds_to(value: Term, shown: Number, cut: bool = False) -> bool:
    unit = 2 * _half_unit(shown)
    return stands_for(shown.value, unit, lambda edge: compare(as_term(edge), value), cut)


def loosened(shown: Number, kept: int = 2) -> Number:
    """After ≈, the zeros that end a whole number may only hold its place."""
    if shown.places is not None or not shown.value:
        return shown
    digits = str(abs(shown.value.numerator))
    zeros = len(digits) - len(digits.rstrip("0"))
    return Number(shown.value, -min(zeros, max(len(digits) - kept, 0)))


def is_rough(left: Term, right: Term) -> bool:
    """Whether the right side has one significant digit of the left, or rounds each of its parts."""
    if shown := numeral(right):
        return not isinstance(left, Tuple) and rounds_to(left, loosened(shown, 1))
    pairs = [] if isinstance(left, Tuple) else _paired(left, right)
    return bool(pairs) and all(agrees(a, b, (), True) or is_rough(a, b) for a, b in pairs)


def extremes(term: Term, rounded: Collection[Fraction]) -> tuple[Term, Term]:
    """A low and a high value that a term takes as its rounded decimals move within their error."""
    inputs = [*dict.fromkeys(each for each in decimals(term) if abs(each.value) in rounded)]
    if len(inputs) > MAX_ROUNDED_INPUTS:
        raise UndecidedError("there are too many rounded inputs")
    ways = {each: compare(_moved(term, {each: 1}), _moved(term, {each: -1})) for each in inputs}
    return _moved(term, {each: -way for each, way in ways.items()}), _moved(term, ways)


def _moved(term: Term, ways: dict[Number, int]) -> Term:
    if isinstance(term, Number) and term in ways:
        return as_term(term.value + ways[term] * _half_unit(term))
    return rebuild(term, lambda part: _moved(part, ways))


def agrees(left: Term, right: Term, rounded: Collection[Fraction], approximate: bool) -> bool:
    """Whether two numbers agree to the digits shown, given the decimals that are `rounded`."""
    if isinstance(left, Tuple) or isinstance(right, Tuple):
        pairs = _paired(left, right)
        return bool(pairs) and all(agrees(a, b, rounded, approximate) for a, b in pairs)
    with suppress(UndecidedError):
        if compare(left, right) == 0:
            return True
    for value, side in ((left, right), (right, left)):
        shown = numeral(side)
        if shown and (approximate or shown.places is not None):
            if _shows(value, loosened(shown), rounded):
                return True
            if side is right:
                return False
    pairs = _paired(left, right)
    if pairs and all(agrees(a, b, rounded, approximate=False) for a, b in pairs):
        return True
    # A decimal that is raised to a power is meant as it stands: its error would hide too much.
    raised = {
        n
        for part in walk(right)
        if isinstance(part, Pow) and part.exponent != as_term(2)
        for n in decimals(part)
    }
    fresh = {abs(n.value) for n in decimals(right) if significant_digits(n) > 1 and n not in raised}
    if not approximate and _terminates(left, right):
        fresh = set()
    (low, high), (least, most) = extremes(left, rounded), extremes(right, {*rounded, *fresh})
    return compare(low, most) <= 0 <= compare(high, least)


def _shows(value: Term, shown: Number, rounded: Collection[Fraction]) -> bool:
    if rounds_to(value, shown):
        return True
    if numeral(value):  # one rounding of another must not gain digits
        return False
    low, high = extremes(value, rounded)
    half = _half_unit(shown)
    lowest, highest = as_term(shown.value - half), as_term(shown.value + half)
    return low != high and compare(low, highest) <= 0 <= compare(high, lowest)


def _paired(left: Term, right: Term) -> list[tuple[Term, Term]]:
    """The matching parts of two terms of one shape."""
    first, second = (rebuild(term, lambda _: as_term(0)) for term in (left, right))
    return list(zip(children(left), children(right), strict=True)) if first == second else []


def _terminates(left: Term, right: Term) -> bool:
    """Whether the left side is exact within the places on the right, so that none were dropped."""
    value = rational_value(left)
    places = max((each.places or 0 for each in decimals(right)), default=0)
    return value is not None and (value * 10**places).q == 1


def value_text(value: Term, shown: Number | None = None) -> str:
    """A number to the places that were shown; or else exactly, if that is short, and in digits."""
    if isinstance(value, Tuple):
        return f"({', '.join(value_text(item) for item in value.items)})"
    exact = rational_value(value)
    if exact is not None and shown is None and exact.height_bits() < 40:
        return str(exact)

    def enclosure(bits: int) -> arb:
        found = closed_value(value, bits)
        with precision(bits):
            return ball(found)

    try:
        digits = round_real(
            enclosure,
            lambda edge: compare(value, as_term(to_fraction(edge))),
            6,
            places=None if shown is None else shown.places or 0,
        )
    except UndecidedError:
        return text(value)
    return f"≈ {digits}" if shown is None else digits.positional
