"""The grade of one answer, against a value or a part of an exercise.

An answer is correct only if every piece of it is confirmed, and incorrect only if no reading saves
it. Whatever lies between goes to a person.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from symagg.errors import SymaggError, quoted
from symagg.exact.digits import check_digits
from symagg.exact.numbers import rational
from symagg.exercises.accounts import Account, Entry, account
from symagg.exercises.feedback import Grade, Status
from symagg.exercises.forms import WrittenForm
from symagg.exercises.matching import RIGHT, MarkingTarget, Match, check_defined
from symagg.exercises.parts import LETTERS, Part, Value
from symagg.exercises.responses import Response, unknown_name
from symagg.exercises.scheme import Scheme
from symagg.exercises.spelling import cleaned
from symagg.exercises.targets import assumptions
from symagg.exercises.theories import is_elementary
from symagg.exercises.words import chosen_word
from symagg.terms import Number, children, free_names

# A wrong decimal is put down to a mistake only if it shows this many of that mistake's digits.
DIAGNOSIS_DIGITS = 2

_KINDEST_FIRST = ("correct", "undecided", "invalid", "incorrect")
_PRAISE = {
    Match.EXACT: "It is exact.",
    Match.ROUNDED: "It is properly rounded.",
    Match.COMPUTED: "It is right but for the last digits of a float.",
}
_OPTION = re.compile(
    rf"(?i:(?:the )?(?:answer|option|choice)(?: is|[ =:]*) ?)?\(?([{LETTERS}{LETTERS.lower()}])"
    r"(?:\)?|(?:\)|[.:,]| -)? (.+)|\)(.+))"
)


@dataclass(frozen=True)
class _Referral:
    """Why a person must mark an entry."""

    cause: str
    status: Status = "undecided"


def grade(answer: object, expected: Any, *, digits: int | None = None, assuming: Any = ()) -> Grade:
    """Grade a typed or LaTeX answer. Only a fault in `expected` or `assuming` raises an error.

    `expected` is a SymPy value, a number, a formula as text, a tuple of these, or a part of an
    exercise. A decimal must be properly rounded to at least `digits` significant digits, 3 unless
    the part says otherwise. `assuming` holds relations, such as "rho > 0", as in `prove`.

    >>> grade("11.92%", "1/(1 + e^2)").status
    'correct'
    """
    part = expected if isinstance(expected, Part) else Part("", expected, assuming=())
    assumed = assumptions(assuming) + assumptions(part.assuming)
    needed = part.digits if digits is None else check_digits(digits)
    if part is expected and part.answer is None:
        return Grade("undecided", "", "This part is marked by hand.")
    scheme = Scheme(part, assumed)
    try:
        text = _text(answer)
        if part.words:
            return _grade_word(text, scheme)
        if part.options and (option := _OPTION.fullmatch(cleaned(text))):
            return _grade_option(option[1].upper(), option[2] or option[3], scheme)
        return _grade_value(text, scheme, needed)
    except SymaggError as error:
        return _unreadable(error)


def _text(answer: object) -> str:
    if isinstance(answer, list | tuple):
        return "; ".join(map(_text, answer))
    if isinstance(answer, int) and not isinstance(answer, bool):
        return str(rational(answer))
    return "" if answer is None else str(answer)


def _unreadable(error: SymaggError) -> Grade:
    return Grade("invalid", "", f"The answer cannot be read: {error}.")


def _to_review(read_as: str, cause: str, status: Status = "undecided") -> Grade:
    return Grade(status, read_as, f"{cause}; mark it by hand.")


def _grade_word(text: str, scheme: Scheme) -> Grade:
    word, unconfirmed = chosen_word(text, scheme)
    if word != scheme.part.answer:
        return Grade("incorrect", word, "That is not the right choice.")
    if unconfirmed:
        return _to_review(word, f"The choice is right, but {quoted(unconfirmed)} is not confirmed")
    return Grade("correct", word, "That is the right choice.")


def _grade_option(letter: str, value: str | None, scheme: Scheme) -> Grade:
    """A letter, which may be followed by the value that it stands for."""
    part, read_as = scheme.part, f"option {letter}"
    if letter not in LETTERS[: len(part.options)]:
        raise SymaggError(f"there is no option {letter}")
    option = part.options[LETTERS.index(letter)]
    if value:
        copied = Scheme(replace(part, answer=option, find_traps=tuple), scheme.assumed)
        if _grade_value(value, copied, DIAGNOSIS_DIGITS).status != "correct":
            return _to_review(read_as, f"{quoted(value)} is not the value of that option")
    if option == part.answer:
        return Grade("correct", read_as, "That is the right option.")
    forms = [WrittenForm(target.term) for target in scheme.targets_of(option)]
    return _diagnosed(Grade("incorrect", read_as, "That is not it."), forms, scheme)


def _grade_value(text: str, scheme: Scheme, digits: int) -> Grade:
    """The grade of the kindest reading that has a meaning."""
    grades = []
    for response in scheme.reader.responses(text):
        try:
            grades.append(_grade_response(response, scheme, digits))
        except SymaggError as error:
            grades.append(_unreadable(error))
    return min(grades, key=lambda found: (not found.read_as, _KINDEST_FIRST.index(found.status)))


def _grade_response(response: Response, scheme: Scheme, digits: int) -> Grade:
    for assertion in response.assertions:
        for form in assertion.forms:
            check_defined(form.term)
    found = account(response, scheme)
    read_as, size = str(found), len(scheme.targets)
    if not found.entries:
        return _to_review(read_as, "It names something other than what is asked for")
    if found.unsure_order:
        return _to_review(read_as, "The key does not say which entry each of its labels means")
    if len(found.entries) > size:
        return _miscounted(found, scheme)
    verdicts = [
        _judged(entry, target, found, scheme, digits) if entry else None
        for entry, target in zip(found.entries, scheme.targets, strict=True)
    ]
    doubt = next((verdict for verdict in verdicts if isinstance(verdict, _Referral)), None)
    if doubt and (Match.DIFFERENT not in verdicts or None in verdicts):
        return _to_review(read_as, doubt.cause, doubt.status)
    if None in verdicts:
        return _miscounted(found, scheme)
    if Match.DIFFERENT in verdicts:
        return _wrong(found, verdicts.index(Match.DIFFERENT), scheme)
    if Match.COARSE in verdicts:
        reason = f"It is right as far as it goes, but {digits} significant digits are asked for."
        return Grade("incorrect", read_as, reason)
    if aside := next(found.unconfirmed(scheme), None):
        return _to_review(read_as, f"The value is right, but the key does not confirm {aside}")
    least_exact = next(match for match in reversed(RIGHT) if match in verdicts)
    return Grade("correct", read_as, _PRAISE[least_exact])


def _judged(
    entry: Entry, target: MarkingTarget, found: Account, scheme: Scheme, digits: int
) -> Match | _Referral:
    """One form must be right in itself. The others may be working, which must lead to it."""
    matches = [_match(form, target, found, scheme, digits) for form in entry]
    if isinstance(matches[-1], _Referral) and not entry[1:]:
        return matches[-1]
    wrong = [form for form, match in zip(entry, matches, strict=True) if match is Match.DIFFERENT]
    if len(wrong) == len(entry):
        return Match.DIFFERENT
    if wrong and any(form.loose for form in entry):
        return _Referral("It gives values that differ", "invalid")
    # A wrong result is wrong whatever led to it. But a formula set equal to 0 is no result.
    last = None if entry[-1].rounded_inputs else entry[-1]
    results = [form for form in wrong if form is last or isinstance(form.term, Number)]
    if any(target.is_number or free_names(form.term) for form in results):
        return Match.DIFFERENT
    if wrong:
        return _Referral(f"One of its sides, {wrong[0]}, does not agree with the others")
    doubts = (match for match in matches if isinstance(match, _Referral))
    if verdict := next(doubts, None) or next(
        (m for m in (*RIGHT, Match.COARSE) if m in matches), None
    ):
        return verdict
    if entry[-1].rounded_inputs:
        return Match.DIFFERENT
    return _Referral("It would be right with the values of its symbols put in")


def _match(
    form: WrittenForm, target: MarkingTarget, found: Account, scheme: Scheme, digits: int
) -> Match | _Referral | None:
    """How one form stands to the key. None is for sound working that is not yet an answer."""
    match = target.match(form, digits)
    if match in RIGHT or match is Match.COARSE:
        return match
    if not free_names(form.term) <= scheme.symbols:
        filled = replace(form, term=scheme.filled(form.term, found.named))
        if unknown := sorted(free_names(filled.term) - scheme.symbols - scheme.variables):
            if any(entry == (form,) for entry in found.entries):
                raise unknown_name(unknown[0])
            return _Referral(f"Its working has a symbol, {unknown[0]}, that the key does not know")
        if filled != form:
            return None if target.allows(filled) else Match.DIFFERENT
    if match is Match.IF_POSITIVE:
        signs = " and ".join(f"{name} > 0" for name in sorted(target.unsigned))
        return _Referral(f"It is right if {signs}, which is not assumed")
    if match is Match.UNDECIDED:
        return _Referral("It could be neither proved nor refuted")
    if rival := next(
        (r for r in map(WrittenForm, form.rivals) if target.match(r, digits) in RIGHT), None
    ):
        return _Referral(f"It is right only if it means {rival}")
    return None if target.is_near(form) else Match.DIFFERENT


def _miscounted(found: Account, scheme: Scheme) -> Grade:
    """Too many values or too few. Only a bare list gets 0, and not one that may mean the key."""
    given, size = tuple(filter(None, found.entries)), len(scheme.targets)
    wanted = "One value is" if size == 1 else f"{size} values are"
    cause = f"{wanted} asked for, and this has {len(given)}"
    assertions = found.response.assertions
    dressed = any(each.labels or each.forms[1:] or each.aside for each in assertions)
    if dressed or _may_mean_the_key([entry[0] for entry in given], scheme):
        return _to_review(str(found), cause)
    return Grade("incorrect", str(replace(found, entries=given)), f"{cause}.")


def _may_mean_the_key(forms: Sequence[WrittenForm], scheme: Scheme) -> bool:
    """One value may stand for equal entries, all the weights for one, and `0.5 / 2.5` for two."""
    targets, subject = scheme.targets, scheme.subject
    if not all(free_names(form.term) <= scheme.variables for form in forms):
        return True
    if not all(is_elementary(target.term) for target in targets):
        return True  # A formula in matrices may have been given by its entries.
    if not forms[1:] and all(target.allows(forms[0]) for target in targets):
        return True
    if subject.quantity and subject.entry:
        whole = scheme.targets_of(getattr(subject.source, subject.quantity))
        if len(whole) == len(forms) and all(map(MarkingTarget.allows, whole, forms)):
            return True
    parts = [
        WrittenForm(part) for form in forms if form.rounded_inputs for part in children(form.term)
    ]
    return bool(parts) and all(any(map(target.allows, parts)) for target in targets)


def _wrong(found: Account, place: int, scheme: Scheme) -> Grade:
    """An incorrect grade, unless the right value stands elsewhere in the answer."""
    target, entry = scheme.targets[place], found.entries[place]
    others = [aside for aside in found.asides if target.allows(aside.forms[-1])]
    # Where the question knows every label, `w_1 = 0.119, w_2 = 0.881` is plainly swapped.
    if others and not all(aside.labels and scheme.value_of(aside.labels[0]) for aside in others):
        return _to_review(str(found), f"The right value is only in {others[0]}")
    form = next((f for f in reversed(entry) if not target.allows(f)), entry[-1])
    subject = f"Entry {place + 1}" if found.entries[1:] else "It"
    side = {1: "too large", -1: "too small"}.get(target.direction(form.term) or 0, "not the answer")
    reason = f"{subject} is {side}."
    if target.is_near(form):
        reason += " Decimals within a formula are taken as exact."
    forms = [entry[-1] for entry in found.entries]
    if forms[1:] and _gives(forms[::-1], scheme.part.answer, scheme):
        reason += " The entries are in the reverse order."
    return _diagnosed(Grade("incorrect", str(found), reason), forms, scheme)


def _diagnosed(found: Grade, forms: Sequence[WrittenForm], scheme: Scheme) -> Grade:
    """The grade, with every mistake that gives these values and the feedback of the likeliest."""
    part = scheme.part
    if not part.traps or _gives(forms, part.answer, scheme):
        return found
    traps = [trap for trap in part.traps if _gives(forms, trap.answer, scheme)]
    if not traps:
        return found
    mistakes = tuple(dict.fromkeys(trap.mistake for trap in traps))
    return replace(found, reason=traps[0].feedback, mistakes=mistakes)


def _gives(forms: Sequence[WrittenForm], value: Value, scheme: Scheme) -> bool:
    pairs = zip(forms, scheme.targets_of(value), strict=True)
    return all(target.match(form, DIAGNOSIS_DIGITS) in RIGHT for form, target in pairs)
