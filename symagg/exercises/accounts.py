"""Each assertion of an answer, put to an entry of the key or checked against the question."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from symagg.errors import SymaggError
from symagg.exercises.forms import WrittenForm
from symagg.exercises.labels import Label
from symagg.exercises.responses import Assertion, Response
from symagg.exercises.scheme import Scheme
from symagg.terms import Relation, Term, free_names
from symagg.terms.printing import text as spelled

# The forms of one entry: `1/(1+e^2) = 0.1192` has two.
Entry = tuple[WrittenForm, ...]

_UNPLACED = "its labels do not show which entry is which"


@dataclass(frozen=True)
class Account:
    """What an answer gives for the part, and what else it says.

    There may be too many `entries`, or too few, or empty ones. `named` holds the key's values under
    the answer's own labels. With `unsure_order`, the labels may mean another order.
    """

    entries: tuple[Entry, ...]
    asides: tuple[Assertion, ...]
    response: Response
    named: Mapping[Term, Term]
    unsure_order: bool = False

    def __str__(self) -> str:
        entries = [" = ".join(map(str, entry)) or "?" for entry in self.entries]
        value = f"({', '.join(entries)})" if entries[1:] else "".join(entries)
        rest = ", ".join([*map(str, self.asides), *map(spelled, self.response.inequalities)])
        return ", with ".join(filter(None, [value, rest]))

    def unconfirmed(self, scheme: Scheme) -> Iterator[str]:
        """What the answer says beside its value that does not follow from the question."""
        for aside in self.asides:
            if not self._confirms(aside, scheme):
                yield str(aside)
        for relation in self.response.inequalities:
            if not scheme.holds(relation, self.named):
                yield spelled(relation)
        if self.response.at_any_temperature:
            fixed = scheme.known("temperature")
            if scheme.subject.temperatures or (fixed and fixed.is_number):
                yield "at any temperature"

    def _confirms(self, aside: Assertion, scheme: Scheme) -> bool:
        if not aside.labels:
            first, *rest = (form.term for form in aside.forms)
            equations = (Relation(first, "=", other) for other in rest)
            return bool(rest) and all(scheme.holds(each, self.named) for each in equations)
        target = scheme.value_of(aside.labels[0])
        filled = (replace(f, term=scheme.filled(f.term, self.named)) for f in aside.forms)
        return target is not None and all(map(target.allows, filled))


def account(response: Response, scheme: Scheme) -> Account:
    """Sort the assertions into entries and asides."""
    claims = [
        replace(assertion, labels=(label,) if label else ())
        for assertion in response.assertions
        for label in assertion.labels or (None,)
    ]
    if any(claim.labels for claim in claims) and scheme.subject.temperatures:
        claims = _by_temperature(claims, scheme)
    values, asides = [], []
    for claim in claims:
        if value := _as_value(claim, scheme):
            values.append(value)
        else:
            asides.append(claim)
    labels = [value.labels[0] if value.labels else None for value in values]
    places, size = _places(labels, scheme), len(scheme.targets)
    if size == 1 and not _is_list(values, scheme):
        places = [{0}] * len(values)
    entries: list[Entry] = [()] * max([size * bool(values), *(max(at) + 1 for at in places)])
    named = {}
    for label, value, at in zip(labels, values, places, strict=True):
        for place in at:
            again = bool(entries[place])
            entries[place] += tuple(replace(f, loose=f.loose or again) for f in value.forms)
        if label and label.letter and max(at) < size and not scheme.subject.quantity:
            with suppress(SymaggError):
                named[scheme.form(label.text).term] = scheme.targets[max(at)].term
    unsure = size > 1 and any(labels) and not scheme.subject.quantity and _may_reorder(labels)
    return Account(tuple(entries), tuple(asides), response, named, unsure)


def _as_value(claim: Assertion, scheme: Scheme) -> Assertion | None:
    """The assertion, with its label settled, if it gives what is asked for."""
    if not claim.labels:
        return None if claim.aside or _is_equation(claim, scheme) else claim
    label = claim.labels[0]
    if not scheme.subject.quantity:
        # With only a value to go by, any name may be its name.
        given = scheme.settings and scheme.value_of(label)
        return None if claim.aside or given else claim
    # A condition gives the value only by its name: "at least 1/4" does not.
    found = scheme.settled(label) if label.quantities or not claim.aside else None
    return replace(claim, labels=(found,)) if found and scheme.is_asked(found) else None


def _is_equation(claim: Assertion, scheme: Scheme) -> bool:
    """Whether a chain opens with a formula for some other thing, as `2q = 1/2` does."""
    first = claim.forms[0]
    if not claim.forms[1:] or free_names(first.term) <= scheme.symbols:
        return False
    filled = WrittenForm(scheme.filled(first.term, {}))
    return not any(target.allows(filled) for target in scheme.targets)


def _is_list(values: Sequence[Assertion], scheme: Scheme) -> bool:
    """Whether several bare values stand where one belongs, and are not one value in two forms."""
    if len(values) < 2 or any(value.labels or value.forms[1:] for value in values):
        return False
    forms = [value.forms[0] for value in values]
    return len(set(forms)) < len(forms) or not all(map(scheme.targets[0].allows, forms))


def _places(labels: Sequence[Label | None], scheme: Scheme) -> list[set[int]]:
    """The entries that each value fills: by its label, or else in the order of writing."""
    size = len(scheme.targets)
    numbers = [label.entry if label else None for label in labels]
    in_order = [{place} for place in range(len(labels))]
    if size == 1:
        return in_order
    written = [label.arguments[0][1] if label and label.arguments else "" for label in labels]
    if set(numbers) == {None} and sorted(written) == sorted(map(str, range(1, size + 1))):
        numbers = [*map(int, written)]
    shared = [bool(label and "every" in label.meanings and label.entry is None) for label in labels]
    if any(shared):
        if not all(shared):
            raise SymaggError(_UNPLACED)
        return [{*range(size)}] * len(labels)
    if all(number in (None, count) for count, number in enumerate(numbers, start=1)):
        return in_order
    first = 0 if 0 in numbers else 1
    places = [number - first for number in numbers if number is not None]
    if len(places) < len(labels) or max(places) >= size:
        raise SymaggError(_UNPLACED)
    return [{place} for place in places]


def _may_reorder(labels: Sequence[Label | None]) -> bool:
    """Whether names that the key does not know leave it open which entry each is."""
    given = [label for label in labels if label]
    if all(label.entry is not None or label.arguments for label in given):
        letters = {(label.letter, *label.quantities) for label in given} - {("",)}
        marks = sorted(label.arguments[0][1] for label in given if label.entry is None)
        return len(letters) > 1 or marks != sorted(map(str, range(1, len(marks) + 1)))
    texts = [label.text for label in given]
    alphabetical = all(len(text) == 1 for text in texts) and texts == sorted(texts)
    return len(set(texts)) > 1 and not alphabetical


def _by_temperature(claims: list[Assertion], scheme: Scheme) -> list[Assertion]:
    """Risks at several temperatures, numbered by theirs: `R(2) = ...` or `... at T = 2`."""
    temperatures = scheme.targets_of(scheme.subject.temperatures)

    def entry(text: str) -> int | None:
        fits = (scheme.is_value(target, text) for target in temperatures)
        return next((place for place, fit in enumerate(fits, start=1) if fit), None)

    stated = [c for c in claims if c.labels and c.labels[0].quantities == {"temperature"}]
    risks = [claim for claim in claims if claim not in stated]
    labels = [claim.labels[0] if claim.labels else Label("R") for claim in risks]
    if stated and (len(stated) != len(risks) or any(each.forms[1:] for each in stated)):
        return claims
    marks = [[text for name, text in label.arguments if name in ("", "T", "t")] for label in labels]
    for mark, each in zip(marks, stated, strict=False):
        mark.append(str(each.forms[0]))
    # A subscript is a temperature only if they all are: `R_1, R_2, R_3` count the entries.
    subscripts = [mark or [str(label.entry)] for mark, label in zip(marks, labels, strict=True)]
    found = [{*map(entry, mark)} for mark in subscripts]
    complete = all(len(m) >= len(label.arguments) for m, label in zip(marks, labels, strict=True))
    if not complete or any(None in each or len(each) > 1 for each in found):
        if any(marks):
            raise SymaggError("its temperatures are not those of the question")
        return claims
    return [
        replace(claim, labels=(replace(label, entry=each.pop(), arguments=()),), aside=False)
        for claim, label, each in zip(risks, labels, found, strict=True)
    ]
