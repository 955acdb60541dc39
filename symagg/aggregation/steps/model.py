"""A step of a derivation: a sentence, and the chains of relations that it leads to."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from symagg.terms.tree import Relation, Sign, Term


@dataclass(frozen=True)
class DisplayedChain:
    """A term, and the signs and terms that follow it: `a = b ≈ c`."""

    first: Term
    links: tuple[tuple[Sign, Term], ...]

    @property
    def relations(self) -> tuple[Relation, ...]:
        """What the chain asserts, one relation for each sign."""
        lefts = [self.first, *(term for _, term in self.links)]
        return tuple(Relation(left, *link) for left, link in zip(lefts, self.links, strict=False))

    def then(self, *rest: Any) -> DisplayedChain:
        """The chain continued by more signs and terms."""
        return chain(self.first, *(part for link in self.links for part in link), *rest)


Words = tuple[str | Term | DisplayedChain, ...]


@dataclass(frozen=True)
class DerivationStep:
    """Words with formulas among them, then displayed chains. A title starts a new topic."""

    words: Words
    chains: tuple[DisplayedChain, ...] = ()
    title: str = ""


def chain(first: Term, *rest: Any) -> DisplayedChain:
    """The chain `first, sign, term, sign, term, ...`, without links that would repeat a term."""
    links: list[tuple[Sign, Term]] = []
    for sign, term in zip(rest[::2], rest[1::2], strict=True):
        if term != (links[-1][1] if links else first):
            links.append((sign, term))
    return DisplayedChain(first, tuple(links))


def listed(items: Iterable[Term | DisplayedChain]) -> Words:
    """The words of "a, b and c"."""
    *most, last = items
    words = [word for item in most for word in (item, ", ")]
    return (*words[:-1], " and ", last) if most else (last,)
