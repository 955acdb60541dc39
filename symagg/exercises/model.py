"""An exercise, the numbers that it is made from, and a kind of exercise."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from random import Random
from typing import Any

from symagg.aggregation.problem import Problem
from symagg.exact.numbers import exact_text, rational, to_fraction
from symagg.exercises.parts import Part, Value
from symagg.render.report import Block

Numbers = tuple[int | Fraction, ...]

_PLAIN = ("size", "names")


@dataclass(frozen=True)
class Given:
    """The numbers in a question. A kind fills in those that it needs."""

    y: Numbers = ()
    candidates: tuple[Numbers, ...] = ()
    prior: Numbers = ()
    probabilities: Numbers = ()
    risks: Numbers = ()
    weights: Numbers = ()
    temperatures: Numbers = ()
    size: int = 0
    names: tuple[str, ...] = ()

    @cached_property
    def problem(self) -> Problem:
        prior, probabilities = self.prior or None, self.probabilities or None
        return Problem(self.y, self.candidates, prior=prior, probabilities=probabilities)

    def stored(self) -> dict[str, Any]:
        """The fields that are filled in, with numbers as text such as "1/2"."""
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        return {
            name: value if name in _PLAIN else _each(lambda v: str(rational(v)), value)
            for name, value in values.items()
            if value
        }

    public = stored

    @classmethod
    def from_stored(cls, stored: Mapping[str, Any]) -> Given:
        """The numbers that `stored` wrote."""
        numbers = {k: _each(_fraction, value) for k, value in stored.items() if k not in _PLAIN}
        return cls(**numbers, size=stored.get("size", 0), names=tuple(stored.get("names", ())))


def _each(change: Callable[[Any], Any], value: Any) -> Any:
    nested = isinstance(value, tuple | list)
    return tuple(_each(change, item) for item in value) if nested else change(value)


def _fraction(text: str) -> Fraction:
    return to_fraction(rational(text))


@dataclass(frozen=True)
class Drawn:
    """The values drawn for an exercise file, by name. Its wording shows those in `shown`."""

    values: tuple[tuple[str, Value], ...]
    shown: frozenset[str]

    def stored(self) -> dict[str, Any]:
        """The values as text such as "1/2"."""
        return {name: _each(exact_text, value) for name, value in self.values}

    def public(self) -> dict[str, Any]:
        """What a student may see. A drawn value that is not shown may be the answer."""
        return {name: value for name, value in self.stored().items() if name in self.shown}

    def __str__(self) -> str:
        return ", ".join(f"{name} = {value}" for name, value in self.values)


@dataclass(frozen=True, eq=False)
class Question:
    """What is stated and asked, and the worked solution, which is written only if it is shown.

    `doubts` are the solution's lines that `check` could not decide, each with the reason.
    """

    statement: Sequence[Block]
    parts: Sequence[Part]
    solve: Callable[[], Sequence[Block]]
    doubts: Mapping[str, str] = field(default_factory=dict)

    @cached_property
    def solution(self) -> Sequence[Block]:
        return self.solve()


@dataclass(frozen=True, eq=False)
class Kind:
    """A kind of exercise. Students see its `title`, which gives no answer away.

    `example` holds the tutorials' own numbers. `draw` returns fresh ones, or None where they lack
    the property that `promise` states; a conceptual kind has no `draw`. The kind of an exercise
    `file` draws its own named values, or returns the requirement that they fail.
    """

    name: str
    title: str
    pose: Callable[[Any], Question]
    example: Given | None = None
    draw: Callable[[Random], Given | Drawn | str | None] | None = None
    promise: str = ""
    file: Path | None = None


@dataclass(frozen=True, eq=False)
class Exercise:
    """A question in its place on a sheet."""

    number: int
    kind: str
    title: str
    given: Given | Drawn
    question: Question

    def labelled(self) -> Iterator[tuple[str, Part]]:
        """The parts with their labels: 3a, 3b and so on."""
        for place, part in enumerate(self.question.parts):
            yield f"{self.number}{chr(ord('a') + place)}", part
