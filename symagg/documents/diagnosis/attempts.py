"""One question for the prover, with the facts and conventions that went into it."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import lru_cache

from symagg.documents.diagnosis.findings import Finding
from symagg.documents.results import Cause
from symagg.documents.scope.facts import Stated
from symagg.kernel.budget import MAX_WORK
from symagg.prover import Context, Verdict, decide
from symagg.prover.samples import Samples
from symagg.terms import Relation, Space

SEARCH_WORK = 12_000_000  # For one attempt at more than an identity. A document has hundreds.
REFUTING_WORK = 3_000_000
BLIND_WORK = 1_500_000

# A text often states a relation twice.
_decide = lru_cache(maxsize=2**10)(decide)
_samples = lru_cache(maxsize=2**6)(Samples)


@dataclass(frozen=True)
class Attempt:
    """A relation made ready for the prover, with what went into it and each hypothesis."""

    relation: Relation
    context: Context
    facts: tuple[Stated, ...] = ()
    conventions: tuple[str, ...] = ()
    origins: dict[Relation, tuple[Stated | str, ...]] = field(default_factory=dict, compare=False)
    conditions: tuple[Relation, ...] = ()  # The side conditions, once it is proved.
    work: int = field(default=0, compare=False)  # What its search may spend, if not the usual.
    notes: tuple[str, ...] = ()  # How its proof read it.

    def assuming(self, *extra: Relation) -> Attempt:
        return replace(
            self, context=replace(self.context, hypotheses=self.context.hypotheses + extra)
        )

    def decided(self, refute: bool = True) -> Verdict:
        return _decide(self.relation, self.context, refute, True, self.allowed(refute))

    def allowed(self, refute: bool = False) -> int:
        """The work that it may take."""
        if not self.context.hypotheses and self.relation.sign == "=":
            return MAX_WORK
        if refute and self.relation.sign != "=":  # The long searches for a proof have been made.
            return self.work or REFUTING_WORK
        return self.work or (SEARCH_WORK if self.samples.models or refute else BLIND_WORK)

    @property
    def samples(self) -> Samples:
        return _samples(self.relation, self.context)

    def resting_on(self, hypotheses: Iterable[Relation]) -> Attempt:
        sources = [each for used in hypotheses for each in self.origins.get(used, ())]
        facts = (*self.facts, *(each for each in sources if isinstance(each, Stated)))
        conventions = (*self.conventions, *(each for each in sources if isinstance(each, str)))
        return replace(
            self, facts=tuple(dict.fromkeys(facts)), conventions=tuple(dict.fromkeys(conventions))
        )

    def finding(self, code: Cause, reason: str) -> Finding:
        conventions = self.conventions + self.notes
        return Finding(code, reason, self.facts, conventions, conditions=self.conditions)

    def proved_by(self, verdict: Verdict) -> Attempt:
        """The attempt with all that a proof of it used, and what it guessed to be fixed."""
        fixed = set(verdict.constant) - self.context.constant
        guess = [f"{', '.join(sorted(fixed))} taken as not random"] * bool(fixed)
        guess += [
            f"{', '.join(group)} said to be independent" for group in self.context.independent
        ]
        wide = (*verdict.reading.vectors, *verdict.reading.matrices)
        notes = [f"{', '.join(sorted(wide))} taken as vectors or matrices"] * bool(wide)
        shaped = (each.relation for each in verdict.reading.hypotheses)
        sizes = (r for r in shaped if isinstance(r.right, Space) and r.right.kind == "reals")
        found = self.resting_on((*verdict.used, *sizes))
        return replace(
            found,
            conventions=(*found.conventions, *guess),
            notes=(*notes, *verdict.reading.conventions),
            conditions=verdict.conditions,
        )
