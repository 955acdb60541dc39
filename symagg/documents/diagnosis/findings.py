"""The verdict on one obligation, and how far the verdicts so far let each fact be trusted."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import IntEnum
from fractions import Fraction

from symagg.documents.results import STATUS_OF, Cause, Status
from symagg.documents.scope.facts import Environment, Stated, Usage
from symagg.documents.shapes import is_head, vocabulary
from symagg.terms import Relation


@dataclass(frozen=True)
class Finding:
    """A verdict, with the facts and conventions that it rests on."""

    code: Cause
    reason: str
    facts: tuple[Stated, ...] = ()
    conventions: tuple[str, ...] = ()
    counterexample: str = ""
    value: str = ""
    slip: str = ""
    refuted: bool = False  # It is false in general, whatever the author may have meant.
    conditions: tuple[Relation, ...] = ()  # The side conditions of its proof.

    @property
    def status(self) -> Status:
        return STATUS_OF[self.code]


class Trust(IntEnum):
    """Which facts an attempt may use. Each level takes those of the levels before it."""

    SURE = 0
    UNPROVED = 1
    WRONG = 2
    NEVER = 3


@dataclass
class Ledger:
    """The findings so far. `roundings` holds the decimals shown as such in each example."""

    findings: dict[int, Finding] = field(default_factory=dict)
    supports: dict[int, frozenset[Stated]] = field(default_factory=dict)
    roundings: dict[int, set[Fraction]] = field(default_factory=dict)

    def enter(self, number: int, finding: Finding) -> None:
        self.findings[number] = finding
        self.supports[number] = self.support(finding.facts)

    def support(self, facts: Iterable[Stated]) -> frozenset[Stated]:
        """What was laid down for these facts."""
        own = (
            (fact,) if not fact.steps else (f for s in fact.steps for f in self.supports.get(s, ()))
            for fact in facts
            if not fact.applied
        )
        return frozenset[Stated]().union(*own)

    def statuses(self, fact: Stated) -> set[Status]:
        return {self.findings[step].status for step in fact.steps if step in self.findings}

    def stands(self, fact: Stated, environment: Environment) -> bool:
        """Whether a fact was proved, from nothing that has since been withdrawn."""
        found = [self.findings[step].status for step in fact.steps if step in self.findings]
        proved = found == ["proved"] * len(fact.steps)
        return bool(found) and proved and all(map(environment.has, self.support([fact])))

    def trust(self, fact: Stated, environment: Environment) -> Trust:
        """A proved fact lasts only as long as all that its proof used."""
        if not fact.steps:
            return Trust.SURE
        found = [self.findings[step] for step in fact.steps if step in self.findings]
        statuses = self.statuses(fact)
        if len(found) < len(fact.steps) or statuses & {"rounded", "given"}:
            return Trust.NEVER
        relation, support = fact.relation, self.support([fact])
        if statuses == {"proved"}:
            identity = (
                fact.use is Usage.RELATION
                and relation.sign == "="
                and not any(f.use is Usage.RELATION for f in support)
            )
            return Trust.SURE if not identity and self.stands(fact, environment) else Trust.NEVER
        # As a hypothesis, a false identity would make others hold.
        alike = vocabulary(relation.left) == vocabulary(relation.right) and not is_head(
            relation.left
        )
        if alike and any(finding.refuted and not finding.facts for finding in found):
            return Trust.NEVER
        return Trust.WRONG if "wrong" in statuses else Trust.UNPROVED

    def inherited(self, facts: Iterable[Stated]) -> Finding | None:
        """A step that follows from an unproved one is no better than that one."""
        facts = tuple(facts)
        for fact in facts:
            for finding in filter(None, map(self.findings.get, fact.steps + fact.recalled)):
                if finding.status not in ("proved", "given"):
                    reason = f"follows from line {fact.line}, which is {finding.status}"
                    return Finding(Cause.INHERITED, reason, facts)
        return None
