"""What can be found out about a step that was not proved: a counterexample, and a repair."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from symagg.documents.diagnosis.attempts import Attempt
from symagg.documents.diagnosis.constraints import constraining
from symagg.documents.diagnosis.findings import Ledger, Trust
from symagg.documents.diagnosis.folding import Folding
from symagg.documents.diagnosis.repairs import Repair, plausible, repairs
from symagg.documents.diagnosis.search import Prover
from symagg.documents.discourse.tree import Cue, Role, Trait
from symagg.documents.scope.facts import Stated, Usage
from symagg.documents.scope.obligations import Obligation
from symagg.documents.scope.recurrences import updates
from symagg.documents.shapes import (
    fraction_of,
    has_opaque,
    is_closed,
    is_head,
    key_of,
    letter_of,
    moments_in,
    opaque_parts,
    slots,
    unsquared,
    varies,
    vocabulary,
)
from symagg.errors import SymaggError
from symagg.kernel.names import named
from symagg.prover import Verdict
from symagg.statements.occurrences import scoped
from symagg.terms import (
    ONE,
    Apply,
    Big,
    Mul,
    Relation,
    Symbol,
    Term,
    as_term,
    children,
    free_names,
    free_variables,
    fresh_name,
    rebuild,
    substitute,
    walk,
)

MOST_UNREAD = 3
ROUNDS = 2


class Failure:
    def __init__(self, obligation: Obligation, ledger: Ledger) -> None:
        self.obligation, self.ledger, self.relation = obligation, ledger, obligation.relation
        self.chain, self.environment = obligation.chain, obligation.environment
        # Unproved steps count as true, unless no values can be found that meet them.
        self.prover = Prover(obligation, ledger, Trust.UNPROVED, thorough=True)
        self.depth = self.prover.evaluating(self.relation)
        self.attempt = self.prepared(self.relation)
        if rounds := self._rounds():
            self.prover = Prover(obligation, ledger, Trust.SURE)
            self.depth = replace(self.depth, rounds=rounds)
            self.attempt = self.prepared(self.relation)
        left, right = map(vocabulary, children(self.relation))
        doubted = any(
            f.steps for f in self.attempt.resting_on(self.attempt.context.hypotheses).facts
        )
        if (
            doubted
            and (left == right or self.relation.sign != "=")
            and not self.attempt.samples.models
        ):
            self.prover = Prover(obligation, ledger, Trust.SURE)
            self.attempt = self.prepared(self.relation)

    def _rounds(self) -> tuple[tuple[Term, Term], ...]:
        """Values can hardly be found for a recurrence, but its first rounds can be written out."""
        letters: set[str] = set()
        for part, around in scoped(self.attempt.relation):
            for update in updates(self.prover.view, key_of(part)):
                own = free_variables(slots(part)[update.position])
                ends = (around[k].upper for k in own & around.keys())
                letters |= own.difference(around).union(*(free_variables(e) for e in ends if e))
        return tuple((Symbol(letter), as_term(ROUNDS)) for letter in sorted(letters))

    def prepared(self, relation: Relation) -> Attempt:
        """The relation with all that is in scope, less the unread parts that only scale it."""
        full = self.prover.unfolded(relation, self.depth)
        hypotheses = constraining(full.relation, full.context.hypotheses)
        return _without_unread(replace(full, context=replace(full.context, hypotheses=hypotheses)))

    @cached_property
    def verdict(self) -> Verdict:
        attempt = self.attempt
        # No counterexample would make a bound by other symbols wrong, and z3 knows no sums.
        meant = self.obligation.concludes or self.chain.role is Role.CLAIMED
        sums = any(isinstance(part, Big) for part in walk(attempt.relation))
        loose = attempt.relation.sign != "=" and self.apart and sums and not meant
        sorts = (getattr(each.right, "kind", "") for each in attempt.context.hypotheses)
        unmet = set(sorts) - {"reals"} and not attempt.samples.models
        if loose or unmet or has_opaque(attempt.relation):
            return Verdict(attempt.relation, "undecided", "no proof was found")
        settled = (
            attempt.relation.sign == "=" and attempt.samples.models and not attempt.samples.refute()
        )
        return attempt.decided(refute=not settled)

    @cached_property
    def apart(self) -> frozenset[str]:
        """The names that are on one side alone."""
        return vocabulary(self.attempt.relation.left) ^ vocabulary(self.attempt.relation.right)

    def untied(self) -> str:
        return f"no formula in scope ties {listed(self.apart)} to the other side"

    @cached_property
    def row_above(self) -> list[Stated]:
        """The equation that this one rewrites, if it brings no new symbol to it."""
        above = self.prover.premises(self.relation)[-1:] if self.obligation.opens else []
        follows = (
            self.chain.follows_row or self.chain.role is Role.SOLVED or self.obligation.is_deduced
        )
        alike = (f for f in above if follows and f.relation.sign == self.relation.sign)
        return [f for f in alike if vocabulary(self.relation) <= vocabulary(f.relation)]

    @cached_property
    def repair(self) -> tuple[Repair, Attempt] | None:
        """The first small edit after which the step is proved."""
        samples = self.attempt.samples

        def holds(edited: Relation) -> bool | None:
            unfolding = self.prover.theories.unfolding(self.depth)
            unfolded = edited.map(lambda side: unfolding(side, dict(self.depth.rounds)))
            return samples.test(_without_unread(replace(self.attempt, relation=unfolded)).relation)

        for repair in plausible(repairs(self.relation), holds):
            with suppress(SymaggError):
                attempts = [
                    self.prover.as_written(repair.relation, self.row_above),
                    self.prover.unfolded(repair.relation, replace(self.depth, rounds=())),
                ]
                proof = self.prover.first_proof(
                    attempts[not self.prover.shows_all(self.relation) :]
                )
                if proof := proof or Folding(self.prover).proof(repair.relation):
                    return repair, proof
        return None

    @cached_property
    def is_evident_slip(self) -> bool:
        """Whether a repair exists that is more than a coincidence of two similar formulas."""
        obligation, relation = self.obligation, self.relation
        one_sided = any(map(is_closed, children(relation)))
        derived = obligation.is_deduced or not obligation.opens or bool(self.row_above)
        if (one_sided and not derived) or self.repair is None:
            return False
        repair, proof = self.repair
        repaired = repair.relation
        if relation.sign != "=":
            return repair.kind == "direction" and not self.apart and not one_sided
        unknown = obligation.opens and is_head(
            self.attempt.relation.left
        )  # It may be a new member.
        if repair.kind == "index" and (one_sided or unknown or self._may_be_alike()):
            return False
        if repaired.left == repaired.right:
            return not obligation.opens and not self.worded
        # A name that is given a variant of its own formula may be defined anew.
        bodies = {fact.relation.right for fact in proof.facts}
        variant = _without_ones(unsquared(repaired).right) in map(_without_ones, bodies)
        variant |= not bodies.isdisjoint(walk(relation.right))
        named = is_head(unsquared(relation).left) and obligation.opens
        if named and variant and not obligation.concludes:
            recent = all(fact.example == self.environment.example for fact in proof.facts)
            return recent and repair.kind != "index" and not obligation.closes
        if any(fact.relation in (repaired, unsquared(repaired)) for fact in proof.facts):
            return False
        return derived or not any(f.use is Usage.RELATION for f in proof.facts) or not self.apart

    def _may_be_alike(self) -> bool:
        """Whether words may say that members of a family, or two functions, are equal."""
        relation = self.attempt.relation
        left, right = (
            {key_of(p) for p in walk(side) if isinstance(p, Apply)} for side in children(relation)
        )
        cues = self.environment.section.topics if any(moments_in(relation)) else self.chain.cues
        return (
            left != right or bool({Cue.ALIKE, Cue.EQUATING} & self.chain.cues) or Cue.ALIKE in cues
        )

    @cached_property
    def worded(self) -> frozenset[str]:
        """The symbols of which the text may know more than its formulas say."""
        relation = self.attempt.relation
        functions = {part.function.name for part in walk(relation) if isinstance(part, Apply)} - {
            "f"
        }
        said = functions | self.environment.names(Trait.WORDED)
        return frozenset(
            name
            for name in vocabulary(relation)
            if name in said
            or letter_of(name) in ("e", "epsilon", "varepsilon")
            or named(name).accents
            or name.endswith(("*", "'"))
        )


def _without_ones(term: Term) -> Term:
    """A term without the factors 1 that an edit may leave."""
    term = rebuild(term, _without_ones)
    kept = tuple(each for each in children(term) if fraction_of(each) != 1)
    return (Mul(kept) if kept[1:] else kept[0]) if isinstance(term, Mul) and kept else term


def _without_unread(attempt: Attempt) -> Attempt:
    """An equation without the unread parts that cancel, or that multiply the whole difference."""
    relation = attempt.relation
    unread = list(dict.fromkeys(opaque_parts(relation)))
    shared = all(part in walk(side) for part in unread for side in children(relation))
    linear = relation.sign == "=" and not any(moments_in(relation)) and not varies(relation)
    if not linear or not 0 < len(unread) <= MOST_UNREAD or not shared:
        return attempt
    for part in unread:
        general = Symbol(fresh_name("u", free_names(relation)))
        gap = substitute(relation.left - relation.right, {part: general})
        at_one = relation.map(lambda side, part=part: substitute(side, {part: ONE}))  # type: ignore[misc]
        scaled = (Relation(gap, "=", (at_one.left - at_one.right) * general**k) for k in range(3))
        free = replace(attempt.context, hypotheses=())
        verdicts = (Attempt(each, free).decided(refute=False).status for each in scaled)
        if part in walk(at_one) or "proved" not in verdicts:
            return attempt
        relation = at_one
    return replace(attempt, relation=relation)


def listed(names: Iterable[str]) -> str:
    return ", ".join(sorted(names)[:6])
