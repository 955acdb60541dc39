"""One part of an exercise as the grader sees it: its answer, and what known mistakes give."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

from symagg.exercises.subjects import Quantity, Subject
from symagg.render.report import Text

LETTERS = "ABCD"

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
    "rho > 0", on symbols other than the usual T, n, q, w, R_1, R_2 and S.
    """

    prompt: Text
    answer: Value
    find_traps: Callable[[], Iterable[Trap]] = tuple
    words: tuple[str, ...] = ()
    options: tuple[Value, ...] = ()
    digits: int = 3
    names: tuple[str, ...] = ()
    assuming: tuple[str, ...] = ()
    find_subject: Callable[[], Subject] = Subject

    def about(self, quantity: Quantity | None, source: Any = None, **details: Any) -> "Part":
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
