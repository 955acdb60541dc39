"""One part of an exercise as the grader sees it: its answer, and what known mistakes give."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, partial
from typing import Any

from symagg.errors import SymaggError
from symagg.exercises.subjects import Quantity, Subject
from symagg.render.report import Text

LETTERS = "ABCD"
MAX_POINTS = 1_000
# What the symbols of the built-in kinds stand for.
USUAL_RANGES = ("T > 0", "n > 0", "0 <= q <= 1", "0 <= w <= 1", "R_1 >= 0", "R_2 >= 0", "S >= 0")

# An exact number or formula, as a SymPy expression or as text, or a tuple of them.
Value = Any


@dataclass(frozen=True)
class Trap:
    """The answer that a catalogued mistake leads to."""

    mistake: str
    feedback: str
    answer: Value


@dataclass(frozen=True, eq=False)
class Part:
    """One thing asked for. The answer is a value, one of `words`, or None for an explanation.

    A multiple-choice part has `options`, lettered from A, with the answer among them.
    An answer may call the candidates by their `names`. `assuming` holds relations, such as
    "rho > 0", under which answers are compared.
    """

    prompt: Text
    answer: Value
    find_traps: Callable[[], Iterable[Trap]] = tuple
    words: tuple[str, ...] = ()
    options: tuple[Value, ...] = ()
    digits: int = 3
    names: tuple[str, ...] = ()
    assuming: tuple[str, ...] = USUAL_RANGES
    find_subject: Callable[[], Subject] = Subject
    points: Fraction = Fraction(1)

    def about(self, quantity: Quantity | None, source: Any = None, **details: Any) -> Part:
        """The part with its `Subject`, against which an answer's labels are checked."""
        return replace(self, find_subject=partial(Subject, quantity, source, **details))

    @cached_property
    def traps(self) -> tuple[Trap, ...]:
        """The mistakes that can be made here, likeliest first. They are found on first use."""
        return tuple(self.find_traps())

    def trap_for(self, option: Value) -> Trap | None:
        """The likeliest mistake behind an option."""
        return next((trap for trap in self.traps if trap.answer == option), None)


def entries(value: Value) -> tuple[Value, ...]:
    """The entries of a vector, or a lone value as the one entry."""
    return value if isinstance(value, tuple) else (value,)


def read_points(points: object) -> Fraction:
    """What a part is worth, from a number or its digits."""
    if re.fullmatch(r"\d{1,4}(\.\d\d?)?", str(points)) and 0 < Fraction(str(points)) <= MAX_POINTS:
        return Fraction(str(points))
    raise SymaggError(f"points are above 0 and at most {MAX_POINTS:,}, with at most two decimals")


def points_number(points: Fraction) -> int | float:
    """Points as they are printed and stored. A float prints two decimals as they are."""
    return points.numerator if points.denominator == 1 else float(points)
