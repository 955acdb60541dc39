"""A name in its parts: the letter, its font and accents, its labels and its primes."""

import re
from functools import lru_cache
from typing import NamedTuple

FONTS = ("bold", "cal", "bb")
ACCENTS = ("hat", "bar", "tilde", "check", "dot", "underline", "vec", "nabla")
LABEL_PRIME = "′"  # That of a label, which is not the prime of its name.
_MARKED = re.compile(rf"({'|'.join(FONTS + ACCENTS)})\((.+?)\)('*(?:_.+)?)")


class Name(NamedTuple):
    """`hat(beta)_OLS'` has the letter beta, the accent hat, the label OLS and one prime."""

    letter: str
    marks: tuple[str, ...] = ()  # Fonts and accents, the outermost first.
    labels: tuple[str, ...] = ()
    primes: int = 0

    @property
    def font(self) -> str | None:
        return next((mark for mark in self.marks if mark in FONTS), None)

    @property
    def accents(self) -> tuple[str, ...]:
        return tuple(mark for mark in self.marks if mark in ACCENTS)

    def __str__(self) -> str:
        opening = "".join(f"{mark}(" for mark in self.marks)
        labels = "".join(f"_{label}" for label in self.labels)
        return f"{opening}{self.letter}{')' * len(self.marks)}{labels}{chr(39) * self.primes}"


def underived(spelling: str) -> str:
    """The f of f'' and of its gradient."""
    name = named(spelling)
    return str(name._replace(marks=tuple(each for each in name.marks if each != "nabla"), primes=0))


@lru_cache(maxsize=2**12)
def named(spelling: str) -> Name:
    """The name that prints as `spelling`."""
    stem = spelling.rstrip("'")
    primes = len(spelling) - len(stem)
    if marked := _MARKED.fullmatch(stem):
        inner, rest = named(marked[2]), marked[3]
        name = Name(inner.letter, (marked[1], *inner.marks), tuple(rest.split("_")[1:]), primes)
    else:
        letter, *labels = stem.split("_")
        name = Name(letter, (), tuple(labels), primes)
    return name if name.letter and str(name) == spelling else Name(spelling)
