"""The variants of an exercise file: drawn, filled in, and checked before anyone sees them."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from fractions import Fraction
from functools import cache, partial
from pathlib import Path
from random import Random

import sympy

from symagg.aggregation.steps.notation import approximation, decimal_places, exact
from symagg.errors import SymaggError, quoted
from symagg.exact.digits import check_digits
from symagg.exact.reals import Enclosed
from symagg.exercises.authored import checking
from symagg.exercises.authored.file import ExerciseFile, PartEntry, at, read_exercise_file
from symagg.exercises.authored.template import Filled, Template
from symagg.exercises.authored.values import Values
from symagg.exercises.model import Drawn, Kind, Question
from symagg.exercises.parts import Part, Trap, Value, entries
from symagg.exercises.targets import assumptions
from symagg.render.plain import plain
from symagg.render.report import Equation, Inline, Paragraph, spans
from symagg.terms import Apply, Symbol, Term, Tuple, printing
from symagg.terms.textbook import textbook

SHOWN_DIGITS = 4


def load_kind(path: Path) -> Kind:
    """The kind of exercise that a `symagg.exercise/1` file describes."""
    file = read_exercise_file(path)
    templates = [file.statement, *(part.prompt for part in file.parts)]
    holes = (hole for template in templates for hole in template.holes)
    shown = frozenset(printing.text(hole) for hole in holes if isinstance(hole, Symbol))
    admitted = cache(partial(_admitted, file))

    def draw(random: Random) -> Drawn | str:
        return admitted(Drawn(tuple((n, draw(random)) for n, draw in file.draws.items()), shown))

    return Kind(path.name, file.title, cache(partial(_question, file)), draw=draw, file=path)


@contextmanager
def _in_variant(file: ExerciseFile, drawn: Drawn) -> Iterator[Values]:
    try:
        yield Values(dict(drawn.values), file.derived, file.data, file.assuming, file.matrices)
    except SymaggError as error:
        line = f":{error.line}" if isinstance(error, checking.SolutionError) and error.line else ""
        variant = f", in the variant {drawn}" if drawn.values else ""
        raise SymaggError(f"{file.path}{line}{variant}: {error}") from None


def _admitted(file: ExerciseFile, drawn: Drawn) -> Drawn | str:
    """The draw, or the first requirement that it fails."""
    with _in_variant(file, drawn) as values:
        for requirement, relations in file.requirements.items():
            key = f"require {quoted(requirement)}"
            with at(key):
                if not all(map(values.holds, relations)):
                    return key
    return drawn


def _question(file: ExerciseFile, drawn: Drawn) -> Question:
    with _in_variant(file, drawn) as values:
        variant = _Variant(file, values)
        for name in file.derived:
            variant.value(f"derive.{name}", Symbol(name))
        statement = variant.filled("statement", file.statement)
        numbered = list(enumerate(file.parts, start=1))
        prompts = [variant.filled(f"parts[{k}].prompt", entry.prompt) for k, entry in numbered]
        parts = [variant.part(f"parts[{k}]", entry, prompts[k - 1]) for k, entry in numbered]
        solutions = [variant.filled(entry.key, entry.wording) for entry in file.solutions]
        data = {name: variant.term(value) for name, value in variant.data(drawn).items()}
        doubts = checking.check(file, values, data, [statement, *prompts], solutions, parts)
    blocks = [block for solution in solutions for block in solution.blocks]
    return Question(statement.blocks, parts, lambda: blocks, doubts)


class _Variant:
    def __init__(self, file: ExerciseFile, values: Values) -> None:
        self.file, self.values = file, values

    def value(self, key: str, term: Term) -> Value:
        with at(key):
            return self.values.of(term)

    def data(self, drawn: Drawn) -> dict[str, Value]:
        """What a solution may use without saying it: the draw, and the problem's y and f_j."""
        data = dict(drawn.values)
        if self.file.data:
            problem = self.values.problem
            columns = {f"f_{j}": column for j, column in enumerate(problem.candidates, start=1)}
            data = {"y": problem.y, **columns} | data
        return data

    def answer(self, key: str, term: Term) -> Value:
        """A value whose symbols the student has met. Any other is a slip of the pen."""
        value = self.value(key, term)
        asked = [self.file.statement, *(part.prompt for part in self.file.parts)]
        for name in sorted({str(symbol) for v in entries(value) for symbol in v.free_symbols}):
            if not any(template.mentions(name) for template in asked):
                known = ", ".join([*self.file.draws, *self.file.derived]) or "none"
                raise SymaggError(
                    f"{key}: {name} is not drawn, derived, or named in the question; "
                    f"the file's names are {known}"
                )
        return value

    def part(self, key: str, entry: PartEntry, prompt: Filled) -> Part:
        part = Part(
            _line(f"{key}.prompt", prompt),
            None,
            digits=entry.digits,
            points=entry.points,
            assuming=self.assuming(),
        )
        if isinstance(entry.answer, tuple):
            with at(f"{key}.answer"):
                holds = all(map(self.values.holds, entry.answer))
            hint = [] if "yes" in plain(part.prompt).lower() else [" Answer yes or no."]
            answer, asked = "yes" if holds else "no", [*spans(part.prompt), *hint]
            return replace(part, prompt=asked, answer=answer, words=("yes", "no"))
        if entry.answer is None:
            return part
        part = replace(part, answer=self.answer(f"{key}.answer", entry.answer))
        with at(f"{key}.answer"):
            checking.check_answer(part)
        traps = []
        for place, mistake in enumerate(entry.mistakes, start=1):
            where = f"{key}.mistakes[{place}]"
            wrong = self.answer(f"{where}.answer", mistake.answer)
            with at(f"{where}.answer"):
                checking.check_mistake(wrong, part)
            feedback = self.filled(f"{where}.feedback", mistake.feedback)
            traps.append(Trap(mistake.name, plain(_line(f"{where}.feedback", feedback)), wrong))
        return replace(part, find_traps=lambda: traps)

    def assuming(self) -> tuple[str, ...]:
        with at("assume"):
            known = (
                filled if r.sign == "in" else r.map(lambda side: self.term(self.values.of(side)))
                for r, filled in zip(self.file.assuming, self.values.assumed(), strict=True)
            )
            texts = tuple((printing.latex if r.sign == "in" else printing.text)(r) for r in known)
            assumptions(texts)
            return texts

    def filled(self, key: str, template: Template) -> Filled:
        with at(key):
            return template.fill(self.shown)

    def shown(self, hole: Term) -> Term:
        """The term that a `{@ formula @}` shows. `decimal(x, 3)` rounds to three digits."""
        if not (isinstance(hole, Apply) and hole.function.name == "decimal"):
            return self.term(self.known(hole))
        value, digits, *extra = (*map(self.known, hole.arguments), SHOWN_DIGITS)
        if extra[1:]:
            raise SymaggError("decimal takes a value, and perhaps a number of digits")
        terms = tuple(approximation(entry, check_digits(digits)) for entry in entries(value))
        return Tuple(terms) if terms[1:] else terms[0]

    def known(self, hole: Term) -> Value:
        value = self.values.of(hole)
        templates = [self.file.statement, *(part.prompt for part in self.file.parts)]
        templates += [solution.wording for solution in self.file.solutions]
        for name in sorted({str(symbol) for v in entries(value) for symbol in v.free_symbols}):
            if isinstance(hole, Symbol) and name == printing.text(hole):
                raise SymaggError(f"{name} is neither drawn nor derived")
            if not any(template.mentions(name) for template in templates):
                raise SymaggError(f"{name} is not drawn, derived, or named in the wording")
        return value

    def term(self, value: Value) -> Term:
        if isinstance(value, tuple):
            return Tuple(tuple(map(self.term, value))) if value[1:] else self.term(value[0])
        if value.has(Enclosed):
            raise SymaggError("this number has no closed form; show it with decimal(...)")
        if self.file.decimals and isinstance(value, sympy.Rational):
            return exact(Fraction(value.p, value.q), decimal_places(value.q) or None)
        return textbook(value)


def _line(key: str, filled: Filled) -> list[Inline]:
    """Wording as one paragraph, in which a display stays in the line."""
    line: list[Inline] = []
    for block in filled.blocks:
        if not isinstance(block, Paragraph | Equation):
            raise SymaggError(f"{key}: only a statement or a solution can hold a list or a table")
        line += [" ", *(block.text if isinstance(block, Paragraph) else [block.math])]
    if not line:
        raise SymaggError(f"{key}: it is empty")
    return line[1:]
