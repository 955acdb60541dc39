"""What the prover answers."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Literal, NamedTuple

from symagg.display import Displayed
from symagg.statements import Reading
from symagg.terms import Relation, Term


@dataclass(frozen=True)
class Counterexample:
    """Values that meet every hypothesis, and the two sides there.

    A random symbol's value is a tuple, with an entry for each of its equally likely outcomes.
    That of a symbol among the `sets` is a tuple of its members.
    """

    values: tuple[tuple[Term, Term], ...]
    left: Term
    right: Term
    sets: tuple[Term, ...] = ()


class ProofLine(NamedTuple):
    """A claim that a rule of the kernel reduces to the lines below it that are one deeper."""

    depth: int
    claim: Relation
    rule: str
    about: tuple[Term | Relation | str, ...] = ()  # What the rule was given.
    premises: tuple[Relation, ...] = ()


@dataclass(frozen=True)
class Verdict(Displayed):
    """The decision on one claim."""

    claim: Relation
    status: Literal["proved", "wrong", "undecided"]
    reason: str
    used: tuple[Relation, ...] = ()
    conditions: tuple[Relation, ...] = ()  # Side conditions of a proof.
    missing: tuple[Relation, ...] = ()  # Hypotheses that would turn "undecided" into "proved".
    counterexample: Counterexample | None = None
    residual: Term | None = None  # The left side minus the right, reduced by the hypotheses.
    contradictory: bool = False
    reading: Reading = field(default_factory=Reading)
    trials: int = 0  # The exact models in which an undecided claim held.
    rests_on: tuple[str, ...] = ()  # "z3" and "series", if a proof trusts them.
    lines: Callable[[], Iterator[ProofLine]] = field(default=tuple, compare=False, repr=False)  # type: ignore[assignment]
    work: int = field(default=0, compare=False, repr=False)  # What the search spent.
    steps: tuple[Verdict, ...] = ()  # Of a chain, which takes the verdict of its worst step.

    @property
    def proof(self) -> tuple[ProofLine, ...]:
        """The proof that the kernel checked."""
        return tuple(self.lines())

    @property
    def hypotheses(self) -> tuple[tuple[Relation, tuple[str, ...]], ...]:
        """Each hypothesis, with the letters for all of whose values it holds."""
        stated = self.reading.hypotheses
        return tuple((each.relation, tuple(q.letter for q in each.quantifiers)) for each in stated)

    @property
    def random(self) -> tuple[str, ...]:
        return self.reading.random

    @property
    def constant(self) -> tuple[str, ...]:
        return self.reading.constant

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"lines": partial(tuple, self.proof)}


def conjunction(verdicts: Sequence[Verdict], part: str) -> Verdict:
    """Wrong if one part is wrong, and proved if all are proved."""
    if len(verdicts) == 1:
        return verdicts[0]
    for status in ("wrong", "undecided"):
        for position, verdict in enumerate(verdicts, 1):
            if verdict.status == status:
                return replace(verdict, reason=f"in {part} {position}, {verdict.reason}")

    def joined(name: str) -> tuple:
        return tuple(dict.fromkeys(each for verdict in verdicts for each in getattr(verdict, name)))

    return replace(
        verdicts[0],
        reason=f"every {part} holds",
        lines=lambda: (line for verdict in verdicts for line in verdict.proof),
        used=joined("used"),
        conditions=joined("conditions"),
        rests_on=joined("rests_on"),
    )
