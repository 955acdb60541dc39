"""Whether one written value is the expected one: exactly, or as a proper rounding of it."""

from dataclasses import dataclass
from enum import Enum, auto
from fractions import Fraction
from functools import cached_property

from flint import fmpz

from symagg.errors import LimitError, SymaggError, UndecidedError
from symagg.exercises.responses import Form
from symagg.prover import Context, decide
from symagg.prover.budget import UndefinedError
from symagg.prover.evaluation import closed_sign, closed_value, sign
from symagg.terms import INFINITY, Number, Relation, Symbol, Term, free_names, substitute

# A float printed in full has this many significant digits, of which fewer can be relied on.
FLOAT_DIGITS = range(15, 18)
SOUND_DIGITS = 13

_INFINITE = (INFINITY, -INFINITY)


class Match(Enum):
    """How a written value stands to the expected one."""

    EXACT = auto()
    ROUNDED = auto()
    COMPUTED = auto()  # A float printed in full, and right but for its last digits.
    COARSE = auto()  # Properly rounded, but to too few digits.
    DIFFERENT = auto()
    UNDECIDED = auto()


@dataclass(frozen=True)
class Target:
    """An expected value. One that has no closed form lies within `radius` of its term."""

    term: Term
    hypotheses: tuple[Relation, ...] = ()
    radius: Fraction = Fraction(0)

    @cached_property
    def is_number(self) -> bool:
        return self.term not in _INFINITE and not free_names(self.term)

    def match(self, form: Form, digits: int) -> Match:
        """Compare a form with this value, of which a decimal must show so many digits."""
        try:
            if isinstance(form.term, Number) and self.is_number:
                return self._decimal(form.term, form.cut, digits)
            return Match.EXACT if self._equals(form.term) else Match.DIFFERENT
        except UndecidedError:
            return Match.UNDECIDED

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
        if not too_few and self._between(value, inner / 2, unit if cut else unit / 2):
            return Match.ROUNDED if self.radius or self._side(value) else Match.EXACT
        if number.places is None:
            return Match.DIFFERENT
        noise = float_noise(value, shown) if digits < SOUND_DIGITS else None
        if noise and self._between(value, noise, noise):
            return Match.COMPUTED
        coarse = self._between(value, shown / 2, shown if cut else shown / 2)
        return Match.COARSE if coarse else Match.DIFFERENT

    def _between(self, value: Fraction, inwards: Fraction, outwards: Fraction) -> bool:
        """Whether the target is this near the value. The ends count, for either rule on ties."""
        below, above = (inwards, outwards) if value > 0 else (outwards, inwards)
        return self._side(value - below) <= 0 <= self._side(value + above)

    def _side(self, value: Fraction) -> int:
        """The sign of the value minus the target."""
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

    def _equals(self, term: Term) -> bool:
        if term == self.term or term in _INFINITE or self.term in _INFINITE:
            return term == self.term and not self.radius
        names = sorted(free_names(term - self.term))
        if self.radius:
            return not names and self._sign(term) == 0
        if not any(free_names(hypothesis).intersection(names) for hypothesis in self.hypotheses):
            point = {Symbol(name): Number(Fraction(3, 7 + 4 * k)) for k, name in enumerate(names)}
            if _plain_sign(substitute(term - self.term, point)):  # type: ignore[arg-type]
                return False
        verdict = decide(Relation(term, "=", self.term), Context(self.hypotheses))
        if verdict.status == "undecided":
            raise UndecidedError(verdict.reason)
        return verdict.status == "proved"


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


def _plain_sign(term: Term) -> int | None:
    """The sign of a number, if one evaluation shows it."""
    try:
        return sign(closed_value(term))
    except (UndecidedError, LimitError):
        return None


def _zeros(whole: Fraction) -> int:
    """The places that an integer is sure to show: -2 for 1200."""
    text = str(fmpz(whole.numerator))
    return len(text.rstrip("0")) - len(text)


def _decade(size: Fraction) -> int:
    """The place of the leading digit."""
    guess = len(str(fmpz(size.numerator))) - len(str(fmpz(size.denominator)))
    return guess - (size < Fraction(10) ** guess)
