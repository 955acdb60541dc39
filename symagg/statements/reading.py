"""How a claim and its hypotheses were understood, in the terms in which they were written."""

from dataclasses import dataclass
from typing import NamedTuple

from symagg.terms import Relation, Space, Symbol, Term


class Quantifier(NamedTuple):
    """For all values of a letter: from `lower` to `upper`, in the set `within`, or with neither,
    wherever its family is used."""

    letter: str
    lower: Term | None = None
    upper: Term | None = None
    within: str | None = None

    @property
    def relations(self) -> list[Relation]:
        """What the range says of the letter."""
        letter = Symbol(self.letter)
        if self.lower and self.upper:
            ends = [Relation(letter, ">=", self.lower), Relation(self.lower, "<=", letter)]
            return [
                Relation(letter, "in", Space("integers")),
                *ends,
                Relation(letter, "<=", self.upper),
            ]
        return [Relation(letter, "in", Space("set", name=self.within))] if self.within else []


class Hypothesis(NamedTuple):
    """A relation as written, for all values of some letters that meet the `restrictions`."""

    relation: Relation
    quantifiers: tuple[Quantifier, ...] = ()
    restrictions: tuple[Relation, ...] = ()


@dataclass(frozen=True)
class Reading:
    hypotheses: tuple[Hypothesis, ...] = ()
    counts: tuple[str, ...] = ()  # Whole numbers from 1 up.
    members: tuple[Quantifier, ...] = ()  # Particular indices, and the ranges taken for them.
    random: tuple[str, ...] = ()
    constant: tuple[str, ...] = ()  # The other symbols inside E, Var and Cov.
    depends: tuple[tuple[str, str], ...] = ()  # A symbol, and one on which it may depend.
    held_fixed: tuple[str, ...] = ()  # In a derivative or a limit.
    opaque: tuple[str, ...] = ()  # What was not understood.
    sums: tuple[Quantifier, ...] = ()  # The ranges that sums without bounds took from others.
    uncertain: tuple[str, ...] = ()  # Random for a proof, but constant in a counterexample.
    independent: tuple[tuple[str, ...], ...] = ()
    vectors: tuple[str, ...] = ()  # Those that were not declared so.
    matrices: tuple[str, ...] = ()
    conventions: tuple[str, ...] = ()  # Each is a clause, such as "the norm is Euclidean".
