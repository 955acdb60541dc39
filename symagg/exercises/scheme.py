"""A part as a marking scheme: its targets, and what the names in an answer stand for."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from symagg.errors import SymaggError
from symagg.exercises.forms import WrittenForm, letters, read_form
from symagg.exercises.labels import Label, read_label
from symagg.exercises.matching import MarkingTarget, holds
from symagg.exercises.parts import Part, Value
from symagg.exercises.responses import AnswerReader
from symagg.exercises.subjects import Quantity, Subject
from symagg.exercises.targets import settings, targets
from symagg.exercises.theories import shapes
from symagg.terms import (
    Apply,
    Relation,
    Space,
    Symbol,
    Term,
    free_names,
    free_variables,
    rebuild,
)
from symagg.terms.printing import text as spelled


class Scheme:
    """The subject is found on first use, as most answers are bare values."""

    def __init__(self, part: Part, assumed: tuple[Relation, ...]) -> None:
        self.part, self.assumed = part, assumed
        self.settings = settings(assumed)
        self.targets = () if part.words else self.targets_of(part.answer)
        terms = [target.term for target in self.targets]
        # With matrices, an answer may hold the identity, and any name that has been declared.
        declared = [
            each for each in assumed if isinstance(each.right, Space) and each.right.dimensions
        ]
        known = [*terms, *declared, *[Symbol("I")] * any(shapes(t, declared) for t in terms)]
        self.symbols = frozenset[str]().union(*map(free_names, known))
        variables = frozenset[str]().union(*map(free_variables, known))
        # Any answer may depend on the temperature, if wrongly.
        self.variables = variables if "t" in map(letters, variables) else variables | {"T"}
        self.reader = AnswerReader(len(terms), self.symbols, self.variables, part.names)

    @cached_property
    def subject(self) -> Subject:
        return self.part.find_subject()

    def targets_of(self, value: Value) -> tuple[MarkingTarget, ...]:
        """The entries of a value, under the assumptions."""
        return targets(value, self.assumed)

    def known(self, quantity: Quantity, entry: int | None = None) -> MarkingTarget | None:
        """A value of the question."""
        value = self.subject.value(quantity, entry)
        return None if value is None else self.targets_of(value)[0]

    def settled(self, label: Label) -> Label | None:
        """The label without its arguments, if they are those of the question.

        `w(2)` is the weight at T = 2 if that is the temperature, and else the second weight.
        """
        if label.foreign or (self.subject.data and label.data - {self.subject.data}):
            return None
        entry = 2 if label.letter == "q" and label.entry is None else label.entry
        values = [text for name, text in label.arguments if not name]
        for name, text in label.arguments:
            other = read_label(name) if name else None
            if name and not (other and self.is_value(self.value_of(other), text)):
                return None
        for place, text in enumerate(values, start=1):
            if values[1:]:
                fits = [self.known("weights", place)]
            else:
                fits = [self.known("temperature")]
                fits += [self.known("weights", j) for j in (1, 2) if "risk" in label.meanings]
            if not any(self.is_value(target, text) for target in fits):
                if values[1:] or entry is not None or not text.isdecimal():
                    return None
                entry = int(text)
        return replace(label, entry=entry, arguments=())

    def is_asked(self, label: Label) -> bool:
        """Whether a settled label names what is asked for, or an entry of it."""
        asked = self.subject.quantity
        if asked == "risks":
            return label.quantities <= {"risk"} and "aggregate" not in label.meanings
        whole = len(self.targets) > 1 or label.entry in (None, self.subject.entry)
        return whole and label.quantities <= {asked}

    def value_of(self, label: Label) -> MarkingTarget | None:
        """The value that a label has in the question, or by an assumption."""
        with suppress(SymaggError):
            if self.settings and (term := self.settings.get(self.form(label.text).term)):
                return MarkingTarget(term)
        if not (found := self.settled(label)) or len(found.quantities) != 1:
            return None
        if self.is_asked(found) and len(self.targets) == 1:
            return self.targets[0]
        (quantity,) = found.quantities
        return self.known("risks" if quantity == "risk" and found.entry else quantity, found.entry)

    def is_value(self, target: MarkingTarget | None, text: str) -> bool:
        """Whether a text states this value."""
        with suppress(SymaggError):
            return target is not None and target.allows(self.form(text))
        return False

    def form(self, text: str) -> WrittenForm:
        return read_form(text, self.variables)

    def filled(self, term: Term, named: Mapping[Term, Term]) -> Term:
        """The term with a value for each name that has one, in the question or as `named`."""
        if term in named:
            return named[term]
        if isinstance(term, Symbol | Apply) and not free_names(term) <= self.symbols:
            label = read_label(spelled(term))
            if label and (found := self.value_of(label)):
                return found.term
        return rebuild(term, lambda part: self.filled(part, named))

    def holds(self, relation: Relation, named: Mapping[Term, Term]) -> bool:
        """Whether a relation follows from the question. A decimal in an equation may be rounded."""
        filled = relation.map(lambda term: self.filled(term, named))
        hypotheses = self.targets[0].hypotheses if self.targets else self.assumed
        if relation.sign not in "=~":
            return holds(filled, hypotheses)
        pairs = ((filled.left, filled.right), (filled.right, filled.left))
        return any(
            MarkingTarget(one, hypotheses).allows(WrittenForm(other)) for one, other in pairs
        )

    def numbers(self) -> Iterator[MarkingTarget]:
        """The risks and the weights of the question."""
        count = len(self.part.words) + 1
        each: list[tuple[Quantity, int | None]] = [("risk", None)]
        each += [(name, j) for name in ("risks", "weights") for j in range(1, count)]
        return filter(None, (self.known(*entry) for entry in each))
