"""What scope hands on: a relation to be judged, with what is in scope for it."""

from dataclasses import dataclass

from symagg.documents.discourse.tree import Chain, Link, Role
from symagg.documents.results import Cause
from symagg.documents.scope.facts import Environment, Stated
from symagg.terms import Relation


@dataclass(frozen=True)
class Obligation:
    """One relation of one link. With a reason in `given` it needs no proof.

    `shown` holds the latest equations and formulas, of which an optimum may be stated.
    """

    number: int
    chain: Chain
    position: int
    readings: tuple[Relation, ...]
    environment: Environment
    given: Cause | None = None
    cited: tuple[Stated, ...] = ()
    concludes: bool = False  # It is the conclusion of a theorem.
    by_contradiction: bool = False
    shown: tuple[tuple[Relation, int], ...] = ()
    recalled: bool = False  # Later steps use it as if it were given, and inherit its status.

    @property
    def link(self) -> Link:
        return self.chain.links[self.position]

    @property
    def relation(self) -> Relation:
        return self.readings[0]

    @property
    def opens(self) -> bool:
        return self.position == 0

    @property
    def closes(self) -> bool:
        return self.position == len(self.chain.links) - 1

    @property
    def is_deduced(self) -> bool:
        return self.concludes or self.chain.role in (Role.DEDUCED, Role.CLAIMED)
