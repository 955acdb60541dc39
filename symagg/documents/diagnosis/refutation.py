"""The verdict on an asserted step with symbols in it that could not be proved.

A counterexample alone does not make a step wrong, since the author may rely on what only words
say. It is wrong when no usual condition cures it, and either one small edit repairs it or it is
plain algebra in symbols that nothing could constrain.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

from symagg.documents.diagnosis import cures
from symagg.documents.diagnosis.attempts import Attempt, Prover, varies
from symagg.documents.diagnosis.constraints import constraining
from symagg.documents.diagnosis.findings import Finding, Ledger, Trust
from symagg.documents.diagnosis.numbers import mistake
from symagg.documents.diagnosis.repairs import Repair, plausible, repairs
from symagg.documents.diagnosis.rounding import compare, significant_digits, value_text
from symagg.documents.discourse.tree import Cue, Role, Trait
from symagg.documents.results import Cause
from symagg.documents.scope.facts import Stated, Usage
from symagg.documents.scope.obligations import Obligation
from symagg.documents.shapes import (
    decimals,
    fraction_of,
    has_families,
    is_closed,
    is_head,
    is_unknown,
    is_unread,
    key_of,
    letter_of,
    moments_in,
    slots,
    symbols_in,
    unsquared,
    vocabulary,
)
from symagg.errors import SymaggError
from symagg.exact.precision import cached_property
from symagg.kernel.names import named
from symagg.prover import Verdict, simplified
from symagg.terms import (
    INFINITY,
    ONE,
    Add,
    Apply,
    Big,
    Call,
    Limit,
    Mul,
    Relation,
    Symbol,
    Term,
    Tuple,
    children,
    free_names,
    fresh_name,
    rebuild,
    substitute,
    walk,
)
from symagg.terms.printing import text

LONGEST_RESIDUAL = 160
MOST_UNREAD = 3


class Failure:
    def __init__(self, obligation: Obligation, ledger: Ledger) -> None:
        self.obligation, self.ledger, self.relation = obligation, ledger, obligation.relation
        self.chain, self.environment = obligation.chain, obligation.environment
        # Unproved steps count as true, unless no values can be found that meet them.
        self.prover = Prover(obligation, ledger, Trust.UNPROVED)
        self.depth = self.prover.evaluating(self.relation)
        self.attempt = self._prepared(self.relation)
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
            self.attempt = self._prepared(self.relation)

    def _prepared(self, relation: Relation) -> Attempt:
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
        loose = attempt.relation.sign != "=" and self._apart and sums and not meant
        if (
            loose
            or is_unread(attempt.relation)
            or (attempt.context.hypotheses and not attempt.samples.models)
        ):
            return Verdict(attempt.relation, "undecided", "no proof was found")
        settled = (
            attempt.relation.sign == "=" and attempt.samples.models and not attempt.samples.refute()
        )
        return attempt.decided(refute=not settled)

    def finding(self) -> Finding:
        attempt, verdict = self.attempt, self.verdict
        if verdict.status == "proved" and not is_unread(
            self.prover.unfolded(self.relation, self.depth).relation
        ):
            proof = attempt.proved_by(verdict)  # By z3, which the first attempts do without.
            found = Finding(
                Cause.FOLLOWS, "holds for all values in scope", proof.facts, proof.conventions
            )
            return self.ledger.inherited(proof.facts) or found
        if verdict.missing:
            return self._conditional(" and ".join(map(text, verdict.missing)))
        curable = attempt.samples.models and (
            verdict.status == "wrong" or attempt.relation.sign == "="
        )
        if curable and (
            cure := self._cure((*cures.of_sign(attempt), *cures.of_normalisation(attempt)))
        ):
            return self._conditional(cure)
        if verdict.status != "wrong":
            return self._undecided()
        likelier = (
            not self._is_evident_slip or {Cue.CHANCE, Cue.ALIKE} & self.environment.section.topics
        )
        if likelier and (cure := self._cure(cures.of_chance(attempt))):
            return self._conditional(cure)
        if self.chain.role is not Role.CLAIMED and (doubt := self._doubt()):
            return Finding(Cause.MISSING_CONTEXT, doubt, refuted=True)
        return self._refuted()

    def _cure(self, candidates: Iterable[cures.Cure]) -> str:
        for attempt, named_as in candidates:
            if self.prover.first_proof([attempt]):
                return named_as(attempt.decided(refute=False))
        return ""

    def _conditional(self, cure: str) -> Finding:
        return Finding(Cause.CONDITION, f"holds if {cure}", refuted=self.verdict.status == "wrong")

    def _undecided(self) -> Finding:
        attempt, fault = self.attempt, self.obligation.link.fault
        if is_unread(attempt.relation) and (fault or not self._apart):
            unread = next(filter(is_unknown, walk(attempt.relation)))
            return Finding(
                Cause.NOTATION, fault or f"the meaning of {text(unread)[:60]} is not known"
            )
        if self._apart and (self.relation.sign == "=" or is_closed(self.relation.right)):
            return Finding(Cause.MISSING_CONTEXT, self._untied())
        return Finding(Cause.NO_PROOF, self.verdict.reason)

    @cached_property
    def _apart(self) -> frozenset[str]:
        """The names that are on one side alone."""
        return vocabulary(self.attempt.relation.left) ^ vocabulary(self.attempt.relation.right)

    def _untied(self) -> str:
        return f"no formula in scope ties {_listed(self._apart)} to the other side"

    @cached_property
    def _row_above(self) -> list[Stated]:
        """The equation that this one rewrites, if it brings no new symbol to it."""
        above = self.prover.premises(self.relation)[-1:] if self.obligation.opens else []
        follows = (
            self.chain.follows_row or self.chain.role is Role.SOLVED or self.obligation.is_deduced
        )
        return [
            f
            for f in above
            if follows
            and f.relation.sign == self.relation.sign
            and vocabulary(self.relation) <= vocabulary(f.relation)
        ]

    @cached_property
    def repair(self) -> tuple[Repair, Attempt] | None:
        """The first small edit after which the step is proved."""
        samples = self.attempt.samples

        def holds(edited: Relation) -> bool | None:
            unfolded = edited.map(self.prover.theories.unfolding(self.depth))
            return samples.test(_without_unread(replace(self.attempt, relation=unfolded)).relation)

        for repair in plausible(repairs(self.relation), holds):
            with suppress(SymaggError):
                attempts = [
                    self.prover.as_written(repair.relation, self._row_above),
                    self.prover.unfolded(repair.relation, self.depth),
                ]
                if proof := self.prover.first_proof(attempts[varies(self.relation) :]):
                    return repair, proof
        return None

    @cached_property
    def _is_evident_slip(self) -> bool:
        """Whether a repair exists that is more than a coincidence of two similar formulas."""
        obligation, relation = self.obligation, self.relation
        one_sided = any(map(is_closed, children(relation)))
        derived = obligation.is_deduced or not obligation.opens or bool(self._row_above)
        if (one_sided and not derived) or self.repair is None:
            return False
        repair, proof = self.repair
        repaired = repair.relation
        if relation.sign != "=":
            return repair.kind == "direction" and not self._apart and not one_sided
        if repair.kind == "index" and (one_sided or self._may_be_alike()):
            return False
        if repaired.left == repaired.right:
            return not obligation.opens and not self._worded
        # A name that is given a variant of its own formula may be defined anew.
        bodies = {fact.relation.right for fact in proof.facts}
        variant = _without_ones(unsquared(repaired).right) in map(_without_ones, bodies)
        variant |= not bodies.isdisjoint(walk(relation.right))
        if (
            is_head(unsquared(relation).left)
            and obligation.opens
            and variant
            and not obligation.concludes
        ):
            recent = all(fact.example == self.environment.example for fact in proof.facts)
            return recent and repair.kind != "index" and not obligation.closes
        if any(fact.relation in (repaired, unsquared(repaired)) for fact in proof.facts):
            return False
        return derived or not any(f.use is Usage.RELATION for f in proof.facts) or not self._apart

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
    def _worded(self) -> frozenset[str]:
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

    def _doubt(self) -> str:
        """Why a refuted step may be right as the author means it."""
        attempt, obligation = self.attempt, self.obligation
        names = free_names(attempt.relation) | free_names(self.relation)
        if (
            vague := names
            & (self.environment.names(Trait.VAGUE) | self.environment.names(Trait.BINARY))
        ) and not (
            self._is_evident_slip
            and not obligation.opens
            and not self._apart
            and self._is_identity_when_repaired()
        ):
            return f"what is said of {_listed(vague)} was only partly understood"
        if obligation.by_contradiction or self.chain.qualified:
            return "it is stated under a condition that was not understood"
        if (
            doubt := self.prover.theories.doubt(attempt.conventions, self.chain.cues)
            or self._misread()
        ):
            return doubt
        if (
            self.chain.role.assumes
            and obligation.opens
            and not key_of(self.relation.left)[0].endswith("'")
            and not is_head(self.relation.left)
        ):
            return "it does not hold in general, but may be meant as a hypothesis"
        residual = self.verdict.residual
        incurable = (
            not obligation.opens
            and residual is not None
            and is_closed(residual)
            and self.relation.sign == "="
        )
        if self._is_evident_slip or incurable:
            return ""
        everything = replace(self.depth, withheld=frozenset())
        if self.prover.first_proof([self.prover.unfolded(self.relation, everything)]):
            return "it holds only at the values in scope"
        if self._stands_alone():
            return ""
        if self._apart:
            return self._untied()
        if self._worded:
            return (
                f"it does not hold in general, but {_listed(self._worded)} may be defined in words"
            )
        return (
            ""
            if self._is_plain_algebra()
            else "it does not hold in general, but may be meant as a definition or a condition"
        )

    def _misread(self) -> str:
        """Why the step may not say what it was read as."""
        opens, (left, right) = self.obligation.opens, children(self.relation)
        posed = self.chain.role is Role.SOLVED and self.chain.governed and not self._row_above
        if Cue.UNASSERTED in self.chain.cues or (posed and opens and not varies(self.relation)):
            return "it does not hold in general, but may be shown, and not asserted"
        if opens and (called := _called(left) & _called(right)):
            return f"it fails as a product, but {_listed(called)} may be a function"
        if _has_differential(left) and _has_differential(right):
            return "its d may be that of a differential"
        if self._is_nearly_equal():
            return "it is not exact, though its decimals may be rounded"
        if self._holds_in_another_reading() or not self._survives_signs():
            return "it fails in some readings of the formula, or for some signs, but not in all"
        return ""

    def _is_identity_when_repaired(self) -> bool:
        return self.repair is not None and not self.repair[1].facts

    def _holds_in_another_reading(self) -> bool:
        for other in self.obligation.readings[1:]:
            with suppress(SymaggError):
                if not self._prepared(other).samples.refute():
                    return True
        return False

    def _stands_alone(self) -> bool:
        """Whether a conclusion has all its hypotheses in formulas, and all its symbols known."""
        obligation, relation = self.obligation, self.attempt.relation
        constrained = {
            name for each in self.attempt.context.hypotheses for name in vocabulary(each)
        }
        known = not self._apart or (obligation.concludes and self._apart <= constrained)
        bare = (
            not self.environment.wordy and obligation.is_deduced and not is_closed(relation.right)
        )
        posed = not obligation.concludes and _could_be_solved(relation)
        return (
            bare
            and known
            and not posed
            and self._worded <= (set("yYxXw") if obligation.concludes else set())
        )

    def _is_plain_algebra(self) -> bool:
        """Whether an equation in the same symbols on both sides must be meant as an identity."""
        obligation, relation, cues = self.obligation, unsquared(self.relation), self.chain.cues
        branching = any(
            isinstance(p, Call) and p.name not in ("exp", "log") for p in walk(relation)
        )
        if (
            branching
            or relation.sign != "="
            or self.chain.role is Role.SOLVED
            or (obligation.opens and Cue.EQUATING in cues)
        ):
            return False
        if not obligation.opens:
            return not self.attempt.context.hypotheses or not self.environment.lapsed
        if any(
            is_head(side) and all(is_head(s) or is_closed(s) for s in slots(side))
            for side in children(relation)
        ):
            # A name that this example has defined or worked out is not defined anew.
            own = [
                f for f in self.attempt.facts if key_of(f.relation.left) == key_of(relation.left)
            ]
            recent = (
                obligation.is_deduced
                and own
                and all(f.example == self.environment.example and not f.steps for f in own)
            )
            evaluated = any(f.use is Usage.VALUE for f in self.attempt.facts) and (
                obligation.is_deduced or not own or not isinstance(relation.left, Symbol)
            )
            return (
                bool((recent and not self.environment.wordy) or evaluated)
                and Cue.OTHER_DATA not in cues
            )
        if self.attempt.context.hypotheses and self.chain.follows_row:
            return False
        equated = obligation.is_deduced and Cue.EQUATING in self.environment.section.topics
        return len(vocabulary(relation)) > 1 or not (equated or _could_be_solved(relation))

    def _survives_signs(self) -> bool:
        """Whether the step is still refuted with its symbols positive."""
        for attempt, _ in cures.of_sign(self.attempt):
            verdict = attempt.decided()
            return verdict.status == "wrong" or verdict.contradictory
        return True

    def _is_nearly_equal(self) -> bool:
        example = self.verdict.counterexample
        rough = any(significant_digits(each) > 1 for each in decimals(self.relation))
        if not rough or example is None or isinstance(example.left, Tuple):
            return False
        gap, size = Call("abs", (example.left - example.right,)), Call("abs", (example.left,))
        return compare(gap * 20, size) <= 0

    def _refuted(self) -> Finding:
        example, residual = self.verdict.counterexample, self.verdict.residual
        assert example is not None
        plain = residual is not None and len(text(residual)) <= LONGEST_RESIDUAL
        reason = (
            f"the sides differ by {text(residual)}" if residual and plain else "false in general"
        )
        if is_unread(self.relation):
            reason += ", once the part that both sides share is taken out"
        values = ", ".join(f"{text(name)} = {text(value)}" for name, value in example.values)
        values += f": the sides are {value_text(example.left)} and {value_text(example.right)}"
        slip = mistake(self.obligation, self.prover, set()) or (
            self.repair[0].advice if self.repair else ""
        )
        used = self.attempt.resting_on(self.attempt.context.hypotheses)
        return Finding(
            Cause.COUNTEREXAMPLE,
            reason,
            used.facts,
            used.conventions,
            values.lstrip(": "),
            slip=slip,
            refuted=True,
        )


def _without_ones(term: Term) -> Term:
    """A term without the factors 1 that an edit may leave."""
    term = rebuild(term, _without_ones)
    kept = tuple(each for each in children(term) if fraction_of(each) != 1)
    return (Mul(kept) if kept[1:] else kept[0]) if isinstance(term, Mul) and kept else term


def _called(side: Term) -> set[str]:
    """The letters that stand only before a bracket, as K does in `K(x - y)`."""
    pairs = (
        pair for part in walk(side) if isinstance(part, Mul) for pair in pairwise(part.factors)
    )
    before = Counter(a for a, b in pairs if isinstance(a, Symbol) and isinstance(b, Add))
    everywhere = Counter(symbols_in(side))
    return {a.name for a, count in before.items() if count == everywhere[a] and not a.indices}


def _has_differential(side: Term) -> bool:
    return any(isinstance(part, Mul) and Symbol("d") in part.factors[:-1] for part in walk(side))


def _without_unread(attempt: Attempt) -> Attempt:
    """An equation without the unread parts that cancel, or that multiply the whole difference."""
    relation = attempt.relation
    unread = list(dict.fromkeys(filter(is_unknown, walk(relation))))
    shared = all(part in walk(side) for part in unread for side in children(relation))
    if relation.sign != "=" or not 0 < len(unread) <= MOST_UNREAD or not shared:
        return attempt
    for part in unread:
        general = Symbol(fresh_name("u", free_names(relation)))
        gap = substitute(relation.left - relation.right, {part: general})
        at_one = relation.map(lambda side, part=part: substitute(side, {part: ONE}))  # type: ignore[misc]
        scaled = (Relation(gap, "=", (at_one.left - at_one.right) * general**k) for k in range(3))
        if (
            part in walk(at_one)
            or any(moments_in(relation))
            or varies(relation)
            or not any(
                Attempt(each, replace(attempt.context, hypotheses=())).decided(refute=False).status
                == "proved"
                for each in scaled
            )
        ):
            return attempt
        relation = at_one
    return replace(attempt, relation=relation)


def _could_be_solved(relation: Relation) -> bool:
    """Whether an equation has one unknown, and sides that do not even grow alike."""
    names = free_names(relation)
    if len(names) != 1 or relation.sign != "=" or any(map(has_families, children(relation))):
        return len(names) == 1 or len(vocabulary(relation)) <= 1
    return simplified(Limit(relation.left / relation.right, min(names), INFINITY)) != ONE


def _listed(names: Iterable[str]) -> str:
    return ", ".join(sorted(names)[:6])
