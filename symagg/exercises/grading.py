"""The grade of one answer, against a value or a part of an exercise."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Any, Literal

from symagg.display import Displayed
from symagg.errors import SymaggError
from symagg.exact.digits import check_digits, rounded
from symagg.exact.numbers import quoted, rational
from symagg.exercises.matching import Match, Target, check_defined, float_noise
from symagg.exercises.parts import LETTERS, Part, Trap, Value, entries
from symagg.exercises.responses import Entry, Form, Response, named, responses, shown
from symagg.exercises.spelling import cleaned
from symagg.exercises.words import chosen_word
from symagg.notation import read, read_relations
from symagg.terms import (
    Number,
    Relation,
    Term,
    Tuple,
    free_names,
    free_variables,
    walk,
)

Status = Literal["correct", "incorrect", "invalid", "undecided"]

# An expected number that has no closed form is known to this many digits.
KNOWN_DIGITS = 200
# A wrong decimal is put down to a mistake only if it shows this many of that mistake's digits.
DIAGNOSIS_DIGITS = 2

_RIGHT = {
    Match.EXACT: "It is exact.",
    Match.ROUNDED: "It is properly rounded.",
    Match.COMPUTED: "It is right but for the last digits of a float.",
}
_SHEET = "T > 0, n > 0, 0 <= q <= 1, 0 <= w <= 1, R_1 >= 0, R_2 >= 0, S >= 0"
_OPTION = re.compile(rf"(?:(?:answer|option) ?=* ?)?\(?([{LETTERS}])\)?", re.IGNORECASE)


@dataclass(frozen=True)
class Grade(Displayed):
    """The verdict on an answer, with how it was read and the mistakes that would give it."""

    reported_by = "symagg.exercises.feedback:grade_report"

    status: Status
    read_as: str
    reason: str
    mistakes: tuple[str, ...] = ()


def grade(answer: object, expected: Any, *, digits: int | None = None, assuming: Any = ()) -> Grade:
    """Grade a typed or LaTeX answer. Only a fault in `expected` or `assuming` raises an error.

    `expected` is a SymPy value, a number, a formula as text, a tuple of these, or a part of an
    exercise. A decimal must be properly rounded to at least `digits` significant digits, 3 unless
    the part says otherwise. `assuming` holds relations, such as "rho > 0", as in `prove`.

    >>> grade("11.92%", "1/(1 + e^2)").status
    'correct'
    """
    part = expected if isinstance(expected, Part) else Part("", expected)
    needed = part.digits if digits is None else check_digits(digits)
    if isinstance(expected, Part) and part.answer is None:
        return Grade("undecided", "", "This part is marked by hand.")
    assumed = _assumed(assuming) + (_assumed(_SHEET) if part is expected else ())
    targets = () if part.words else _targets(part.answer)
    targets = tuple(replace(t, hypotheses=t.hypotheses + assumed) for t in targets)
    try:
        text = _text(answer)
        return _grade_word(text, part) if part.words else _grade_value(text, part, targets, needed)
    except SymaggError as error:
        return Grade("invalid", "", f"The answer cannot be read: {error}.")


def _assumed(assuming: Any) -> tuple[Relation, ...]:
    listed = assuming if isinstance(assuming, list | tuple) else [assuming]
    try:
        return tuple(relation for entry in listed for relation in _relations(entry))
    except SymaggError as error:
        raise SymaggError(f"the assumption: {error}") from None


@lru_cache(maxsize=256)
def _relations(entry: Any) -> tuple[Relation, ...]:
    if isinstance(entry, str):
        return tuple(relation.map(named) for relation in read_relations(entry))
    from symagg.terms.conversion import relation_from_sympy

    return (relation_from_sympy(entry),)


def _text(answer: object) -> str:
    if isinstance(answer, list | tuple):
        return "; ".join(map(_text, answer))
    if isinstance(answer, int) and not isinstance(answer, bool):
        return str(rational(answer))
    return "" if answer is None else str(answer)


def _grade_word(text: str, part: Part) -> Grade:
    word = chosen_word(text, part.words, part.names)
    if word == part.answer:
        return Grade("correct", word, "That is the right choice.")
    return Grade("incorrect", word, "That is not the right choice.")


def _grade_value(text: str, part: Part, targets: Sequence[Target], digits: int) -> Grade:
    if part.options and (letter := _OPTION.fullmatch(cleaned(text))):
        return _grade_option(letter[1].upper(), part, targets)
    variables = frozenset({"T"}).union(*(free_names(target.term) for target in targets))
    readings = responses(text, len(targets), variables, part.names)
    grades = [_grade_response(response, part, targets, variables, digits) for response in readings]
    return next((found for found in grades if found.status == "correct"), grades[0])


def _grade_option(letter: str, part: Part, targets: Sequence[Target]) -> Grade:
    if letter not in LETTERS[: len(part.options)]:
        raise SymaggError(f"there is no option {letter}")
    option = part.options[LETTERS.index(letter)]
    if option == part.answer:
        return Grade("correct", f"option {letter}", "That is the right option.")
    response = tuple((Form(target.term),) for target in _targets(option))
    return _diagnosed(Grade("incorrect", f"option {letter}", "That is not it."), response, part)


def _grade_response(
    response: Response,
    part: Part,
    targets: Sequence[Target],
    variables: frozenset[str],
    digits: int,
) -> Grade:
    for form in (form for entry in response for form in entry):
        if unknown := sorted(free_names(form.term) - variables):
            raise SymaggError(
                f"it has words, or a symbol ({quoted(unknown[0])}) not in the question"
            )
        check_defined(form.term)
    read_as = shown(response)
    if len(response) != len(targets):
        wanted = "One value is" if len(targets) == 1 else f"{len(targets)} values are"
        return Grade("incorrect", read_as, f"{wanted} asked for, and this is {len(response)}.")
    matches = list(_matches(response, targets, digits))
    if Match.DIFFERENT in matches:
        place = matches.index(Match.DIFFERENT)
        reason = _difference(response[place], f"Entry {place + 1}" if targets[1:] else "It")
        return _diagnosed(Grade("incorrect", read_as, reason), response, part)
    if Match.COARSE in matches:
        reason = f"It is right as far as it goes, but {digits} significant digits are asked for."
        return Grade("incorrect", read_as, reason)
    if Match.UNDECIDED in matches:
        return Grade(
            "undecided", read_as, "It could be neither proved nor refuted; mark it by hand."
        )
    least_exact = next(match for match in reversed(_RIGHT) if match in matches)
    return Grade("correct", read_as, _RIGHT[least_exact])


def _matches(response: Response, targets: Sequence[Target], digits: int) -> Iterator[Match]:
    """One form of an entry must be right, and none wrong. Rounded working is not judged."""
    for (*working, last), target in zip(response, targets, strict=True):
        forms = [*(form for form in working if not _has_rounded_inputs(form.term)), last]
        found = {target.match(form, digits) for form in forms}
        yield next(
            m for m in (Match.DIFFERENT, Match.UNDECIDED, *_RIGHT, Match.COARSE) if m in found
        )


def _has_rounded_inputs(term: Term) -> bool:
    decimals = (part for part in walk(term) if isinstance(part, Number) and part.places)
    return not isinstance(term, Number) and any(decimals)


def _difference(entry: Entry, subject: str) -> str:
    if _has_rounded_inputs(entry[-1].term):
        return f"{subject} is not the answer. Decimals within a formula are taken as exact."
    rounding = ", nor a proper rounding of it" * isinstance(entry[-1].term, Number)
    return f"{subject} is not the answer{rounding}."


def _diagnosed(found: Grade, response: Response, part: Part) -> Grade:
    """The grade, with every mistake that gives this response and the feedback of the likeliest."""

    def gives(trap: Trap) -> bool:
        matches = _matches(response, _targets(trap.answer), DIAGNOSIS_DIGITS)
        return all(match in _RIGHT for match in matches)

    if not part.traps or gives(Trap("", "", part.answer)):
        return found
    traps = [trap for trap in part.traps if gives(trap)]
    if not traps:
        return found
    mistakes = tuple(dict.fromkeys(trap.mistake for trap in traps))
    return replace(found, reason=traps[0].feedback, mistakes=mistakes)


def _targets(expected: Value) -> tuple[Target, ...]:
    try:
        values = entries(_listed(expected))
        if not values:
            raise SymaggError("it is empty")
        return tuple(_target(value) for value in values)
    except SymaggError as error:
        raise SymaggError(f"the expected answer: {error}") from None


def _listed(expected: Value) -> Value:
    if isinstance(expected, str):
        expected = read(expected)
    if isinstance(expected, Tuple):
        return expected.items
    is_vector = hasattr(expected, "__len__") and getattr(expected, "shape", None) != ()
    return tuple(expected) if is_vector else expected


def _target(value: Value) -> Target:
    if isinstance(value, str | Term):
        return _written_target(value)
    if hasattr(value, "free_symbols") and not value.is_Float:
        return _sympy_target(value)
    number = rational(value)
    exact = Fraction(int(number.p), int(number.q))
    if not (exact and isinstance(value, float)):
        return Target(Number(exact))
    # Nobody means all the digits of the float 1/3, so the answer 1/3 is not refuted by them.
    unit = Fraction(10) ** int(Decimal(str(value)).normalize().as_tuple().exponent)
    return Target(Number(exact), radius=float_noise(exact, unit))


@lru_cache(maxsize=4096)
def _written_target(value: str | Term) -> Target:
    term = named(read(value) if isinstance(value, str) else value)
    check_defined(term)
    return Target(term)


@lru_cache(maxsize=4096, typed=True)
def _sympy_target(value: Any) -> Target:
    from symagg.exact.reals import Enclosed
    from symagg.terms.conversion import assumed_signs, from_sympy

    if not value.has(Enclosed):
        term = from_sympy(value)
        return Target(named(term, free_variables(term)), assumed_signs(value))
    near = rounded(value, KNOWN_DIGITS)
    unit = Fraction(10) ** near.exponent
    return Target(Number(near.mantissa * unit), radius=unit if near.mantissa else Fraction(0))
