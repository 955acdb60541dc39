"""Whether one written value is the expected one: exactly, or as a proper rounding of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from fractions import Fraction
from functools import cached_property
from typing import Any

from flint import fmpq, fmpz

from symagg.errors import LimitError, SymaggError, UndecidedError
from symagg.exact.digits import stands_for
from symagg.exercises.forms import WrittenForm
from symagg.exercises.theories import generic_shapes, is_elementary, shapes
from symagg.kernel.budget import UndefinedError
from symagg.kernel.values import sign
from symagg.prover import Context, decide
from symagg.prover.numbers import closed_sign, closed_value
from symagg.terms import (
    INFINITY,
    ZERO,
    Call,
    Matrix,
    Number,
    Relation,
    Symbol,
    Term,
    free_names,
    substitute,
    walk,
)

# A float printed in full has this many significant digits, of which fewer can be relied on.
FLOAT_DIGITS = range(15, 18)
SOUND_DIGITS = 13
# Working with rounded numbers is off by at most this share, however few digits they show.
WORKING_ERROR = Fraction(1, 20)
MAX_ROUNDED_INPUTS = 24
# What an answer only mentions needs no more digits than this.
PASSING_DIGITS = 2

_INFINITE = (INFINITY, -INFINITY)
_SIGNS = {"<": (-1,), "<=": (-1, 0), "=": (0,), ">=": (0, 1), ">": (1,), "!=": (-1, 1)}


class Match(Enum):
    """How a written value stands to the expected one."""

    EXACT = auto()
    ROUNDED = auto()
    COMPUTED = auto()  # A float printed in full, and right but for its last digits.
    COARSE = auto()  # Properly rounded, but to too few digits.
    DIFFERENT = auto()
    UNDECIDED = auto()
    IF_POSITIVE = auto()  # Equal where the variables are positive, which nothing says they are.


RIGHT = (Match.EXACT, Match.ROUNDED, Match.COMPUTED)


@dataclass(frozen=True)
class MarkingTarget:
    """An expected value. One that has no closed form lies within `radius` of its term.

    `unsigned` are the variables whose signs nobody has stated or left open on purpose.
    """

    term: Term
    hypotheses: tuple[Relation, ...] = ()
    radius: Fraction = Fraction(0)
    unsigned: frozenset[str] = frozenset()

    @cached_property
    def is_number(self) -> bool:
        explicit = any(isinstance(part, Matrix) for part in walk(self.term))
        return self.term not in _INFINITE and not free_names(self.term) and not explicit

    @cached_property
    def _enclosure(self) -> Any:
        """A rational or a ball, whose comparisons are certain. It settles nearly every decimal."""
        try:
            value = None if self.radius else closed_value(self.term)
        except SymaggError:
            return None
        return getattr(value, "ball", value)

    def match(self, form: WrittenForm, digits: int) -> Match:
        """Compare a form with this value, of which a decimal must show so many digits."""
        try:
            if isinstance(form.term, Number) and self.is_number:
                return self._decimal(form.term, form.cut, digits)
            return self._formula(form.term)
        except UndecidedError:
            return Match.UNDECIDED

    def allows(self, form: WrittenForm) -> bool:
        """Whether a form may stand for this value in passing: roughly rounded, or as working."""
        return self.match(form, PASSING_DIGITS) in (*RIGHT, Match.COARSE) or self.is_near(form)

    def is_near(self, form: WrittenForm) -> bool:
        """Whether the rounding of the decimals in a formula explains its distance from this value.

        Each may be off by a unit in its last place, and their effects add up.
        """
        term, inputs = form.term, set(form.rounded_inputs)
        if not self.is_number or free_names(term) or not 0 < len(inputs) <= MAX_ROUNDED_INPUTS:
            return False
        slack: Term = ZERO
        for number in inputs:
            unit = Fraction(10) ** -(number.places or 0)
            slack += _size(substitute(term, {number: Number(number.value + unit)}) - term)
        gap, most = _size(term - self.term), _size(self.term) * Number(WORKING_ERROR)
        return _plain_sign(gap - slack) in (-1, 0) and _plain_sign(gap - most) in (-1, 0)

    def direction(self, term: Term) -> int | None:
        """The sign of a number minus this value, where it is plain."""
        if not self.is_number or free_names(term) or term in _INFINITE:
            return None
        try:
            return self._sign(term)
        except SymaggError:
            return None

    def _decimal(self, number: Number, cut: bool, digits: int) -> Match:
        value = number.value
        if not value:
            return Match.EXACT if self._side(value) == 0 else Match.DIFFERENT
        # An integer does not show whether its final zeros count, and a spreadsheet drops those of
        # a decimal. So a number has at least the digits asked for, and at least those it shows.
        shown = Fraction(10) ** -(_zeros(value) if number.places is None else number.places)
        leading = Fraction(10) ** _decade(abs(value))
        asked = leading / 10 ** (digits - 1)
        unit = min(shown, asked)
        # Just below a power of ten, the last digit is a place further on.
        inner = min(shown, asked / 10) if abs(value) == leading else unit
        # Dots stand for further digits, which need not be zeros.
        too_few = cut and shown > asked
        if not too_few and stands_for(value, unit, self._side, cut, inner):
            return Match.ROUNDED if self.radius or self._side(value) else Match.EXACT
        if number.places is None:
            return Match.DIFFERENT
        noise = float_noise(value, shown) if digits < SOUND_DIGITS else None
        if noise and stands_for(value, 2 * noise, self._side):
            return Match.COMPUTED
        coarse = stands_for(value, shown, self._side, cut)
        return Match.COARSE if coarse else Match.DIFFERENT

    def _side(self, value: Fraction) -> int:
        """The sign of the value minus the target."""
        if self._enclosure is not None:
            number = fmpq(value.numerator, value.denominator)
            if side := (self._enclosure < number) - (self._enclosure > number):
                return side
        return self._sign(Number(value))

    def _sign(self, term: Term) -> int:
        if self.radius:
            signs = {closed_sign(term - self.term + Number(r)) for r in (self.radius, -self.radius)}
            found = signs.pop() if len(signs) == 1 else None
        elif (found := _plain_sign(term - self.term)) is None:
            proved = decide(Relation(term, "=", self.term), refute=False).status == "proved"
            found = 0 if proved else closed_sign(term - self.term)
        if found is None:
            raise UndecidedError("the two values could not be told apart")
        return found

    def _formula(self, term: Term) -> Match:
        if term == self.term or term in _INFINITE or self.term in _INFINITE:
            return _verdict(term == self.term and not self.radius)
        if self.radius:
            return _verdict(not free_names(term) and self._sign(term) == 0)
        found = self._sign_at_a_point(term)
        if found or (found == 0 and not free_names(term - self.term)):
            return _verdict(not found)
        claim, given = Relation(term, "=", self.term), self.hypotheses
        verdict = decide(claim, Context(given))
        if verdict.status != "proved" and free_names(self.term):
            # An answer need only be right where the key has a value.
            if domain := decide(Relation(self.term, "=", self.term), refute=False).conditions:
                given += domain
                verdict = decide(claim, Context(given))
            signs = [Relation(Symbol(name), ">", ZERO) for name in sorted(self.unsigned)]
            if verdict.status != "proved" and signs and holds(claim, (*given, *signs)):
                return Match.IF_POSITIVE
        if verdict.status == "undecided":
            return Match.UNDECIDED
        if verdict.status == "proved" and shapes(self.term, self.hypotheses):
            declarations = generic_shapes(self.term, self.hypotheses)
            if not any(holds(claim, (*self.hypotheses, *each)) for each in declarations):
                return Match.UNDECIDED
        return _verdict(verdict.status == "proved")

    def _sign_at_a_point(self, term: Term) -> int | None:
        """The sign of a term minus this value at small positive values, if they are allowed."""
        names = free_names(term - self.term)
        given = [hypothesis for hypothesis in self.hypotheses if free_names(hypothesis) & names]
        if names and not is_elementary(term, self.term, *given):
            return None
        point: dict[Term, Term] = {
            Symbol(name): Number(Fraction(3, 7 + 4 * k)) for k, name in enumerate(sorted(names))
        }
        for relation in given:
            if not free_names(relation) <= names:
                return None
            found = _plain_sign(substitute(relation.left - relation.right, point))
            if found not in _SIGNS.get(relation.sign, ()):
                return None
        return _plain_sign(substitute(term - self.term, point))


def holds(relation: Relation, hypotheses: Sequence[Relation] = ()) -> bool:
    """Whether a relation is proved."""
    return decide(relation, Context(tuple(hypotheses))).status == "proved"


def agrees(form: WrittenForm, term: Term) -> bool:
    """Whether a form is this value, to the digits that it shows."""
    try:
        check_defined(term)
        return MarkingTarget(term).allows(form)
    except SymaggError:
        return False


def float_noise(value: Fraction, unit: Fraction) -> Fraction:
    """The error to expect in a decimal that ends at this unit, if it is a float printed in full."""
    leading = _decade(abs(value))
    in_full = unit < 1 and leading - _decade(unit) + 1 in FLOAT_DIGITS
    return in_full * Fraction(10) ** (leading + 1 - SOUND_DIGITS)


def check_defined(term: Term) -> None:
    """Refuse a number that has no value, or that is too large to work with."""
    try:
        if not free_names(term):
            closed_value(term)
    except UndefinedError as error:
        raise SymaggError(str(error)) from None
    except UndecidedError:
        return


def _verdict(equal: bool) -> Match:
    return Match.EXACT if equal else Match.DIFFERENT


def _size(term: Term) -> Term:
    return Call("abs", (term,))


def _plain_sign(term: Term) -> int | None:
    """The sign of a number, if one evaluation shows it."""
    try:
        return sign(closed_value(term))
    except UndecidedError, LimitError:
        return None


def _zeros(whole: Fraction) -> int:
    """The places that an integer is sure to show: -2 for 1200."""
    text = str(fmpz(whole.numerator))
    return len(text.rstrip("0")) - len(text)


def _decade(size: Fraction) -> int:
    """The place of the leading digit."""
    guess = len(str(fmpz(size.numerator))) - len(str(fmpz(size.denominator)))
    return guess - (size < Fraction(10) ** guess)
