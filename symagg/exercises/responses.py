"""An answer, cut whole into assertions: labels, values with their working, and conditions."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from symagg.errors import SymaggError, quoted
from symagg.exercises.forms import WrittenForm, named, read_form, spread
from symagg.exercises.labels import Label, is_word, read_label
from symagg.exercises.matching import agrees
from symagg.exercises.spelling import (
    GIVES,
    GROUP,
    by_number,
    cleaned,
    spellings,
    split,
    with_signs,
)
from symagg.notation import read_relations
from symagg.terms import Number, Relation, Tuple, free_names

_EQUALS = re.compile(r"(?<![<>!])=")
_GIVES, _OR = re.compile(GIVES), re.compile(r"\bor\b", re.IGNORECASE)
_INEQUALITY = re.compile(r"[<>≤≥≠]|!=|\\[lgn](?:eq?|t)\b")
_CONDITION = re.compile(
    r"(?<![\w\\])(?:at|when|if|for|with|where|given|provided|using|on|as|since|because)\b|@",
    re.IGNORECASE,
)
_ANY_TEMPERATURE = re.compile(
    r"(\()?\b(?:(?:for|at) (?:all|any|every)|regardless of|independent of)(?: the)? "
    r"(?:T|temperatures?)\b(?: ?> ?0)?(?(1)\))",
    re.IGNORECASE,
)
_SEPARATOR = re.compile(r",? and |[;&]|,(?!\d)|(?<!\d),")
_BEFORE_A_LABEL = re.compile(rf"(?<=[\d)}}%])[, ] ?(?=\\?[A-Za-z][^ =]* ?[={GIVES}])")
_ANY_COMMA, _SPACE = re.compile("[,;]"), re.compile(" +")
# Tried in turn, so that a comma between digits separates entries only if nothing else does.
_SEPARATORS = (_SEPARATOR, _BEFORE_A_LABEL, _ANY_COMMA, _SPACE)
_VECTOR = re.compile(rf"({GROUP}|\\\{{.*\\\}}|⟨[^⟨]*⟩)(?:\^\{{?(?:T|\\top)\}}?)?")
_OF_EVENTS = re.compile(r"\b(P|Pr|E)\}?$")
_TURNED = re.compile(r"[(\[](?=.*;)(?=.*(?:, |&)).*[)\]]\^.*")
_DIFFERENTIAL = re.compile(r"\bd(?=[A-Za-z]\b)")
_LIST_IN_BRACKETS = re.compile(r"[(\[].*,.*[)\]]")
_LAST_GROUP = re.compile(rf"(.*[^\s={GIVES}])( ?)(?=[(\[])({GROUP})")
_TRAILING_WORDS = re.compile(r"(?i)(.+?) ((?:(?:each|both|times|exactly|respectively) ?)+)")
_OPERATORS = re.compile(r"(?i)\b(mean|av|min|least|hat|bar|star|pr|chance|diff)")
_SHORT_WORD = re.compile(r"(?<![\\A-Za-z])[A-Za-z]{2,3}\b(?!\()")
_DATE = re.compile(r"\d{4}-\d\d-\d\d.*|\d\d?([/.])\d\d?\1\d{4}|\d\d?-[A-Z][a-z]{2}(-\d+)?")


@dataclass(frozen=True)
class Assertion:
    """That these forms are all one value, which has these labels. An `aside` is a condition."""

    labels: tuple[Label, ...] = ()
    forms: tuple[WrittenForm, ...] = ()
    aside: bool = False

    def __str__(self) -> str:
        return " = ".join([*(label.text for label in self.labels), *map(str, self.forms)])

    def __add__(self, other: Assertion) -> Assertion:
        labels = list(self.labels)
        for label in other.labels:
            both = labels[-1].joined(label) if labels else None
            labels[-1:] = [both] if both else [*labels[-1:], label]
        return Assertion(tuple(labels), self.forms + other.forms, self.aside or other.aside)


@dataclass(frozen=True)
class Response:
    """One reading of all that an answer says."""

    assertions: tuple[Assertion, ...]
    inequalities: tuple[Relation, ...] = ()
    at_any_temperature: bool = False


@dataclass(frozen=True)
class AnswerReader:
    """Reads answers of `size` entries. The key's `symbols` are values; other names are labels."""

    size: int
    symbols: frozenset[str]
    variables: frozenset[str]
    names: Sequence[str] = ()

    def responses(self, text: str) -> list[Response]:
        """The readings of an answer. Most have one."""
        # A name of several words, or with signs in it, would not survive the cutting.
        text = cleaned(by_number(text, [name * (not name.isalnum()) for name in self.names]))
        if _DATE.fullmatch(text):
            raise SymaggError("this is a date; a spreadsheet may have made it from a fraction")
        text, general = _ANY_TEMPERATURE.subn("", text)
        separators = _SEPARATORS if self.size > 1 else (_SEPARATOR,)
        found, faults = [], []
        # Where the key has the symbols a and t, `at` may be their product.
        spaced = _SHORT_WORD.sub(lambda w: (" " * ({*w[0]} <= self.symbols)).join(w[0]), text)
        signed = map(with_signs, dict.fromkeys([text, spaced]))
        for spelling in dict.fromkeys(each for text in signed for each in spellings(text)):
            try:
                said = self._best_cut(spelling, separators, self.size, nested=False)
                found.append(_response(said, bool(general)))
            except SymaggError as fault:
                faults.append(fault)
        if not found:
            raise faults[0]
        return found

    def _best_cut(
        self, text: str, separators: Sequence[re.Pattern[str]], wanted: int, nested: bool
    ) -> list[Assertion | Relation]:
        """What the text says, under the first separator that yields the values wanted."""
        found, faults = [], []
        for pieces in dict.fromkeys(tuple(split(text, separator)) for separator in separators):
            try:
                found.append([said for piece in pieces for said in self._piece(piece, nested)])
            except SymaggError as fault:
                faults.append(fault)
                continue
            if sum(_count(said, wanted, nested) for said in found[-1]) >= wanted:
                return found[-1]
        if not found:
            raise faults[0]
        return found[0]

    def _piece(self, text: str, nested: bool) -> list[Assertion | Relation]:
        """An assertion with its conditions. In `2/3 on f1`, the last words are a label."""
        first, *conditions = split(text, _CONDITION)
        last = _LAST_GROUP.fullmatch(text)
        is_event = last and not last[2] and self.symbols and _OF_EVENTS.search(last[1])
        if last and not is_event and self._is_remark(last[3][1:-1]):
            first, *conditions = split(last[1], _CONDITION)
            for remark in split(last[3][1:-1], _SEPARATOR):
                conditions += filter(None, split(remark, _CONDITION))
        if not all(conditions):
            raise SymaggError("a condition is left unfinished")
        said = [*self._clause(first, False, nested)]
        for found in (found for text in conditions for found in self._clause(text, True, nested)):
            if isinstance(found, Relation) or found.forms:
                said.append(found)
            elif unknown := [label for label in found.labels if label.letter or label.is_filler]:
                raise unknown_name(unknown[0].text)
            elif said and isinstance(said[-1], Assertion):
                said[-1] += found
            else:
                said.append(found)
        return said

    def _is_remark(self, text: str) -> bool:
        signs = (_EQUALS, _GIVES, _INEQUALITY, _CONDITION)
        return any(sign.search(text) for sign in signs) or is_word(by_number(text, self.names))

    def _clause(self, text: str, aside: bool, nested: bool) -> Iterator[Assertion | Relation]:
        """`q: 1/4` is one assertion, but `T = 4: 0.119` and `2q = 1/2 so q = 1/4` are two."""
        row: list[Assertion] = []
        steps = [step for step in split(text, _GIVES) if step]
        for number, step in enumerate(steps, start=1):
            if split(step, _INEQUALITY)[1:]:
                for relation in read_relations(step):
                    yield relation.map(lambda term: named(term, self.variables))
                continue
            if row and row[0].forms and len(row[0].forms + row[0].labels) > 1:
                yield from _conditions(row) if aside else row
                row, aside = [], False
            leads = number < len(steps)
            row = _chained(row, self._chain(step, leads, aside, nested), loose=True)
        yield from _conditions(row) if aside else row

    def _chain(self, text: str, leads: bool, aside: bool, nested: bool) -> list[Assertion]:
        """An assertion for each entry of a chain of equal sides, which `leads` to more or not."""
        row: list[Assertion] = []
        for choice in split(text, _OR):
            *sides, last = split(choice, _EQUALS)
            chain: list[Assertion] = []
            for side in filter(None, sides):
                chain = _chained(chain, self._side(side, True, nested))
            if leads and not sides and self.size > 1 and re.fullmatch(r"[\d./]+", last):
                chain = [Assertion((Label(last, arguments=(("", last),)),))]
            else:
                chain = _chained(chain, self._side(last, (leads or aside) and not sides, nested))
            row = _chained(row, chain, loose=True)
        return row

    def _side(self, text: str, opens: bool, nested: bool) -> list[Assertion]:
        """A label, a value, a vector of either, or words and the value that they name."""
        if label := self._label(text, opens):
            return [Assertion((label,))]
        words, rest = self._leading_words(text)
        if not opens and (trailing := _TRAILING_WORDS.fullmatch(rest)):
            words, rest = f"{words} {trailing[2]}".strip(), trailing[1]
        if words and (label := read_label(words)):
            return _chained([Assertion((label,))], self._values(rest, nested))
        return self._values(text, nested)

    def _label(self, text: str, opens: bool) -> Label | None:
        """The last side of a chain is a value if it can be one."""
        if not opens and re.search(r" \d+$", text):
            return None
        label = read_label(by_number(text, self.names) if opens else text)
        # Only a value may be in the wrong case: `R = r^2` has a label.
        variables = frozenset() if opens else self.variables
        for part in {text, *split(text, _SPACE)} if label and self.symbols else ():
            with suppress(SymaggError):
                if free_names(read_form(part, variables).term) <= self.symbols:
                    return None
        return label

    def _leading_words(self, text: str) -> tuple[str, str]:
        """The words before a value, as in `a factor of n`. No sign may follow them."""
        tokens, count = text.split(" "), 0
        for place, token in enumerate(tokens[:-1], start=1):
            if is_word(token) and self._label(token, opens=True):
                count = count if re.match(r"[-+*/^]$|[*/^]", tokens[place]) else place
            elif not token.isalpha() or token[1:]:
                break
        words, rest = " ".join(tokens[:count]), " ".join(tokens[count:])
        # `mean 3` names a number, but where the key has symbols, `mean x` may be a function.
        return ("", text) if self.symbols and _OPERATORS.search(words) else (words, rest)

    def _values(self, text: str, nested: bool) -> list[Assertion]:
        """A value, or the entries of a vector."""
        # The transpose of a matrix has its entries in another order.
        formula = _TURNED.fullmatch(text) or (self.size == 1 and self.symbols and text[:1] == "⟨")
        if not nested and not formula and (vector := _VECTOR.fullmatch(text)):
            inside = vector[1].removeprefix("\\")[1:-1].removesuffix("\\").strip()
            # In brackets, `(1,2)` is a pair even where one number is wanted.
            separators = _SEPARATORS if self.size > 1 else (_SEPARATOR, _ANY_COMMA)
            if any(split(inside, separator)[1:] for separator in separators):
                said = self._best_cut(inside, separators, max(self.size, 2), nested=True)
                if len(row := _assertions(said)) < len(said):
                    raise SymaggError("an entry of a vector is an inequality")
                return row
        last = _LAST_GROUP.fullmatch(text)
        if self.size > 1 and _LIST_IN_BRACKETS.search(text):
            if last and all(_LIST_IN_BRACKETS.fullmatch(part) for part in last.group(1, 3)):
                return _chained(self._values(last[1], nested), self._values(last[3], nested), True)
            with suppress(SymaggError):
                if (terms := spread(read_form(text, self.variables, comma=",").term))[1:]:
                    return [Assertion(forms=(WrittenForm(term),)) for term in terms]
        words = _DIFFERENTIAL.sub("", text) if re.search(r"int_|∫", text) else text
        if word := next(filter(self._is_prose, words.split()), None):
            raise unknown_name(word)
        form = read_form(text, self.variables)
        if isinstance(form.term, Tuple):
            raise SymaggError("a vector stands where a number belongs")
        return [Assertion(forms=self._glossed(form, *last.groups()) if last else (form,))]

    def _is_prose(self, token: str) -> bool:
        """Whether letters are a word, and neither a function nor a product of the key's symbols."""
        with suppress(SymaggError):
            if token.isalpha() and token.isascii() and token[1:]:
                return not free_names(read_form(token, self.variables).term) <= self.symbols
        return False

    def _glossed(
        self, product: WrittenForm, before: str, space: str, group: str
    ) -> tuple[WrittenForm, ...]:
        """`1/4 (0.25)` says one value twice, and `3 (0.25)` is a product or a contradiction."""
        try:
            value, gloss = (read_form(part, self.variables) for part in (before, group[1:-1]))
        except SymaggError:
            return (product,)
        set_apart = space or (gloss.is_decimal and not isinstance(value.term, Number))
        if not set_apart or free_names(product.term):
            return (product,)
        rough, exact = (gloss, value) if gloss.is_decimal else (value, gloss)
        if before != group[1:-1] and agrees(rough, exact.term):
            return tuple(replace(form, rivals=(product.term,)) for form in (value, gloss))
        return (replace(product, rivals=(*product.rivals, value.term, gloss.term)),)


def _assertions(said: Sequence[Assertion | Relation]) -> list[Assertion]:
    return [found for found in said if isinstance(found, Assertion)]


def _response(said: Sequence[Assertion | Relation], at_any_temperature: bool) -> Response:
    """A name that stands alone goes with the next value that is no condition."""
    assertions, waiting = [], Assertion()
    for assertion in _assertions(said):
        if not assertion.forms:
            waiting += assertion
        elif assertion.aside:
            assertions.append(assertion)
        else:
            assertions.append(waiting + assertion)
            waiting = Assertion()
    if unused := [label for label in waiting.labels if not label.is_filler]:
        raise unknown_name(unused[0].text)
    if not assertions:
        raise SymaggError("it gives no value")
    inequalities = tuple(found for found in said if isinstance(found, Relation))
    return Response(tuple(assertions), inequalities, at_any_temperature)


def unknown_name(name: str) -> SymaggError:
    """The refusal of a name that stands for nothing."""
    return SymaggError(f"it has words, or a symbol, that the question lacks: {quoted(name)}")


def _chained(row: list[Assertion], side: list[Assertion], loose: bool = False) -> list[Assertion]:
    """Two sides joined entry by entry. One label before a vector names each of its entries."""
    if not row:
        return side
    if row[0].forms and not side[0].forms:
        # After a value, an unknown word may be "wrong", and `1/4 or x` gives no name.
        for label in side[0].labels:
            if label.foreign and (loose or label.letter[1:]):
                raise unknown_name(label.text)
    if loose and row[0].forms:
        side = [replace(s, forms=tuple(replace(f, loose=True) for f in s.forms)) for s in side]
    size = max(len(row), len(side))
    return [
        one + other for one, other in zip(_widened(row, size), _widened(side, size), strict=True)
    ]


def _widened(row: list[Assertion], size: int) -> list[Assertion]:
    if len(row) == size:
        return row
    if row[1:] or row[0].forms:
        raise SymaggError("its sides have different numbers of entries")
    return [
        Assertion(tuple(_for_entry(label, entry) for label in row[0].labels))
        for entry in range(1, size + 1)
    ]


def _for_entry(label: Label, entry: int) -> Label:
    """Words such as "Answer" say nothing of any entry."""
    if label.entry is not None or not (label.letter or label.quantities):
        return label
    text = f"{label.text}_{entry}" if label.text == label.letter else label.text
    return replace(label, text=text, entry=entry, meanings=label.meanings - {"every"})


def _conditions(row: list[Assertion]) -> Iterator[Assertion]:
    """`for q = 1/4` is a condition, but `for f1: 1/2` only says whose value this is."""
    for assertion in row:
        points = assertion.labels and all(label.is_pointer for label in assertion.labels)
        yield replace(assertion, aside=bool(assertion.forms) and not points)


def _count(said: Assertion | Relation, size: int, nested: bool) -> int:
    """How many entries an assertion fills."""
    if not isinstance(said, Assertion) or not (said.forms or nested):
        return 0
    shared = any("every" in label.meanings for label in said.labels)
    return size if shared else max(len(said.labels), 1)
