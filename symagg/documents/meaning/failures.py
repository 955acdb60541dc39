"""The verdict on an asserted step with symbols in it that could not be proved.

A counterexample alone does not make a step wrong, since the author may rely on what only words
say. It is wrong when no usual condition cures it, and either one small edit repairs it or it
is plain algebra in symbols that nothing could constrain.
"""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

from symagg.documents.meaning import conditions
from symagg.documents.meaning.arithmetic import field_slip
from symagg.documents.meaning.claims import Claim, Finding, given, resting_on_doubt
from symagg.documents.meaning.constraints import constraining
from symagg.documents.meaning.cues import (
    CHANCE_WORDS,
    EQUATING,
    REASONS,
    Mood,
    changes_case,
)
from symagg.documents.meaning.facts import Fact, key_of, slots
from symagg.documents.meaning.optima import as_solution
from symagg.documents.meaning.premises import (
    binding_of,
    is_bound,
    is_circular,
    looks_like_hypothesis,
)
from symagg.documents.meaning.repairs import Repair, hopeful, repairs
from symagg.documents.meaning.rounding import (
    compare,
    decimals,
    significant_digits,
    value_text,
)
from symagg.documents.meaning.shapes import (
    has_tuples,
    is_closed,
    is_head,
    letter_of,
    unsquared,
    vocabulary,
)
from symagg.documents.meaning.trials import UNPROVED, Attempt, Proof, Trial, varies
from symagg.documents.meaning.unfolding import Reach
from symagg.errors import SymaggError
from symagg.prover import Verdict, simplified
from symagg.terms import (
    ONE,
    Apply,
    Call,
    Constant,
    Limit,
    Moment,
    Relation,
    Symbol,
    Term,
    Tuple,
    children,
    free_names,
    walk,
)
from symagg.terms.printing import text

_LONGEST_RESIDUAL = 160


@dataclass
class Failure:
    claim: Claim
    trial: Trial

    @cached_property
    def attempt(self) -> Attempt:
        full = self._prepared(self.claim.relation)
        hypotheses = constraining(full.relation, full.context.hypotheses)
        return replace(full, context=replace(full.context, hypotheses=hypotheses))

    @cached_property
    def _reach(self) -> Reach:
        """Unproved steps count as true, unless no values can be found that meet them."""
        reach = self.trial.evaluating(self.claim.relation)
        trusting = replace(reach, doubts=UNPROVED)
        attempt = self.trial.unfolded(self.claim.relation, trusting)
        sources = (each for found in attempt.origins.values() for each in found)
        doubted = any(isinstance(each, Fact) and each.doubt for each in sources)
        left, right = map(vocabulary, children(self.claim.relation))
        apart = left != right and self.claim.relation.sign == "="
        return trusting if apart or not doubted or self.trial.samples(attempt).models else reach

    def _prepared(self, relation: Relation) -> Attempt:
        return self.trial.unfolded(relation, self._reach)

    @cached_property
    def verdict(self) -> Verdict:
        samples = self.trial.samples(self.attempt)
        if self.attempt.context.hypotheses and not samples.models:
            return Verdict(self.attempt.relation, "undecided", "no proof was found")
        if self.attempt.relation.sign == "=" and samples.models and not samples.refute():
            return self.attempt.decided(refute=False)
        return self.attempt.decided()

    def finding(self) -> Finding:
        claim = self.claim
        if solution := as_solution(claim, self.trial):
            return solution
        if reason := self._as_premise():
            return given(reason)
        if self.verdict.status == "proved":  # by the solver, which the first attempts do without
            proof = self.attempt.proof(self.verdict)
            found = Finding(
                "proved", "holds for all values in scope", proof.facts, proof.conventions
            )
            return resting_on_doubt(proof.facts) or found
        if self.verdict.missing:
            return self._doubtful(f"holds if {' and '.join(map(text, self.verdict.missing))}")
        sampled = self.trial.samples(self.attempt).models and (
            self.verdict.status == "wrong" or self.attempt.relation.sign == "="
        )
        for condition in (conditions.of_sign, conditions.of_normalisation) if sampled else ():
            if cure := self._cure(condition(self.attempt)):
                return self._doubtful(f"holds if {cure}")
        if self.verdict.status != "wrong":
            return self._undecided()
        if claim.mood.assumes and claim.opens and not key_of(claim.relation.left)[0].endswith("'"):
            return self._doubtful("is false in general, but may be meant as a hypothesis")
        if self._may_rest_on_chance() and (cure := self._cure(conditions.of_chance(self.attempt))):
            return self._doubtful(f"holds if {cure}")
        doubt = None if claim.mood is Mood.CLAIMED else self._doubt()
        return self._doubtful(doubt) if doubt else self._refuted()

    def _may_rest_on_chance(self) -> bool:
        """Whether independence or a zero mean is a likelier explanation than a slip."""
        if not self._is_evident_slip or self.repair is None:
            return True
        hinted = CHANCE_WORDS.search(self.trial.setting.lexicon.words)
        return bool(hinted) or self.repair[0].advice.startswith("a factor 2")

    def _as_premise(self) -> str | None:
        """Why a step that nothing asserts is a new definition or hypothesis."""
        claim, relation = self.claim, self.claim.relation
        if not claim.opens:
            equated = claim.closes and claim.mood in (Mood.SOLVED, Mood.PASSING, Mood.SUPPOSED)
            ranged = relation.sign != "=" and not claim.is_deduced and looks_like_hypothesis(claim)
            closed = is_closed(relation.right)
            if claim.mood is Mood.NAMED and relation.sign != "=" and closed:
                return Mood.SUPPOSED.value  # "Write Δ = a - b > 0"
            return (
                claim.mood.value
                if (equated and closed) or (ranged and is_bound(relation))
                else None
            )
        if claim.is_deduced:
            return None
        if claim.mood.assumes:
            return None if self._is_evident_slip else claim.mood.value
        if is_head(unsquared(relation).left) and relation.sign == "=":
            premise = self._redefines()
        else:
            premise = looks_like_hypothesis(claim)
        if not premise or self._follows_row() or self._is_evident_slip:
            return None
        if claim.mood is Mood.SOLVED:
            return claim.mood.value
        return "a definition" if is_head(relation.left) and relation.sign == "=" else "a hypothesis"

    def _redefines(self) -> bool:
        relation = unsquared(self.claim.relation)
        earlier = binding_of(relation.left, self.trial)
        if self.claim.mood is Mood.SOLVED or is_circular(relation.left, relation.right, self.trial):
            return looks_like_hypothesis(self.claim) or not earlier
        if is_closed(relation.right):
            return True
        if earlier is None:
            return not self._is_about_the_same
        stale = earlier.section < self.trial.setting.scope.section
        return earlier.kind == "value" or has_tuples(self.attempt.relation.left) or stale

    def _follows_row(self) -> bool:
        """Whether an equation brings no new symbol to the row above it, and so rewrites it."""
        above = self.trial.setting.scope.hypotheses[-1:]
        relation = self.claim.relation
        solves = is_head(relation.left) and above and not is_head(above[0].relation.left)
        follows = (
            self.claim.rewrites
            or solves
            or (self.claim.mood is Mood.SOLVED and not self.claim.leads)
        )
        if not (follows and above and above[0].relation.sign == relation.sign):
            return False
        parallel = any(map(is_closed, (relation.left, relation.right))) and (
            relation.left == above[0].relation.left or relation.right == above[0].relation.right
        )
        simultaneous = is_closed(relation.right) and is_closed(above[0].relation.right)
        parallel |= simultaneous and len(_atoms(relation)) > 1 and above[0].kind == "hypothesis"
        same = _atoms(relation) <= _atoms(above[0].relation)
        return same and not parallel and "system" not in self.claim.sentence

    @cached_property
    def _is_about_the_same(self) -> bool:
        left, right = self.attempt.relation.left, self.attempt.relation.right
        return vocabulary(left) == vocabulary(right)

    @cached_property
    def repair(self) -> tuple[Repair, Proof] | None:
        """The first small edit after which the step is proved."""
        relation = self.claim.relation
        if self.verdict.status != "wrong":
            return None
        row = self.trial.premises(relation, UNPROVED)[-1:] if self.claim.opens else []
        samples, unfold = self.trial.samples(self.attempt), self.trial.unfolding
        for repair in hopeful(
            repairs(relation), lambda r: samples.test(r.map(unfold(self._reach)))
        ):
            with suppress(SymaggError):
                attempts = [
                    self.trial.as_written(repair.relation, row),
                    self._prepared(repair.relation),
                ]
                if found := self.trial.first_proof(attempts[varies(relation) :]):
                    return repair, found[1]
        return None

    @cached_property
    def _is_evident_slip(self) -> bool:
        """Whether a repair exists that is more than a coincidence of two similar formulas."""
        claim, relation = self.claim, self.claim.relation
        one_sided = is_closed(relation.left) or is_closed(relation.right)
        derived = claim.is_deduced or not claim.opens or self._follows_row()
        if (one_sided and not derived) or self.repair is None:
            return False
        repair, proof = self.repair
        repaired = repair.relation
        if relation.sign != "=":
            return repair.kind == "direction" and (derived or self._is_about_the_same)
        if repair.kind == "index" and (
            one_sided or self._may_be_alike() or self._names_other_functions()
        ):
            return False
        if repaired.left == repaired.right:
            return not claim.opens and not self._worded()
        rescales = is_head(unsquared(relation).left) and claim.closes and not claim.is_deduced
        bodies = {fact.relation.right for fact in proof.facts}
        if rescales and (
            unsquared(repaired).right in bodies or bodies.intersection(walk(relation.right))
        ):
            return False
        if any(fact.relation in (repaired, unsquared(repaired)) for fact in proof.facts):
            section = self.trial.setting.scope.section
            recent = all(fact.section == section for fact in proof.facts)
            return recent and not claim.closes and repair.kind != "index"
        assumed = any(fact.kind in ("hypothesis", "consequence") for fact in proof.facts)
        return derived or not assumed or self._is_about_the_same

    def _names_other_functions(self) -> bool:
        left, right = (
            {key_of(part) for part in walk(side) if isinstance(part, Apply)}
            for side in children(self.attempt.relation)
        )
        return left != right

    def _may_be_alike(self) -> bool:
        """Whether words may say that members of a family are equal, or alike in law."""
        words = self.trial.setting.lexicon.words
        alike = ("identical", "i.i.d", "iid", "stationar", "symmetr", "the same", "equal ")
        random = any(isinstance(part, Moment) for part in walk(self.attempt.relation))
        return any(word in (words if random else self.claim.sentence) for word in alike)

    def _worded(self) -> list[str]:
        """The symbols of which the text may know more than its formulas say."""
        described, relation = self.trial.setting.described, self.attempt.relation
        functions = {part.function.name for part in walk(relation) if isinstance(part, Apply)}
        return sorted(
            name
            for name in vocabulary(relation)
            if name in described.worded
            or name in functions - {"f"}
            or letter_of(name) in ("e", "epsilon", "varepsilon")
            or name.startswith(("hat(", "tilde(", "bar("))
            or name.endswith(("*", "'"))
        )

    def _doubt(self) -> str | None:
        """Why a refuted step may be right as the author means it."""
        relation = self.attempt.relation
        if self._is_nearly_equal():
            return "is not exact, though its decimals may be rounded"
        if not self._survives_signs():
            return "is false for some signs of its symbols"
        if doubt := self.trial.conventions.field.doubt(
            self.attempt.conventions, self.claim.sentence
        ):
            return f"is false as usually read, but {doubt}"
        if binary := sorted(vocabulary(relation) & self.trial.setting.described.binary):
            return f"is false in general, but {_names(binary)} takes only two values"
        residual = self.verdict.residual
        incurable = not self.claim.opens and residual is not None and is_closed(residual)
        if self._is_evident_slip or (incurable and relation.sign == "="):
            return None
        everything = replace(self.trial.evaluating(relation), withheld=frozenset())
        if self.trial.proof_of(self.trial.unfolded(self.claim.relation, everything)):
            return "holds only at the values in scope"
        if self._stands_alone():
            return None
        if not self._is_about_the_same:
            apart = sorted(vocabulary(relation.left) ^ vocabulary(relation.right))
            return f"no formula in scope ties {_names(apart)} to the other side"
        if worded := self._worded():
            return f"is false in general, but {_names(worded)} may be defined in words"
        if not self._is_plain_assertion():
            return "is false in general, but may be meant as a definition or a condition"
        return None

    def _stands_alone(self) -> bool:
        """Whether a conclusion has all its hypotheses in formulas, and all its symbols known."""
        relation, hypotheses = self.attempt.relation, self.attempt.context.hypotheses
        apart = vocabulary(relation.left) ^ vocabulary(relation.right)
        constrained = {name for each in hypotheses for name in vocabulary(each)}
        known = not apart or (self.claim.announced and apart <= constrained)
        data = set("yYxXw") if self.claim.announced else set()
        asserted = self.claim.bare and self.claim.is_deduced and not is_closed(relation.right)
        posed = not self.claim.announced and _could_be_solved(relation)
        return asserted and known and not posed and set(self._worded()) <= data

    def _is_plain_assertion(self) -> bool:
        claim, relation = self.claim, unsquared(self.claim.relation)
        calls = (part for part in walk(claim.relation) if isinstance(part, Call))
        branching = any(call.name not in ("exp", "log") for call in calls)
        if branching or relation.sign != "=" or claim.mood is Mood.SOLVED:
            return False
        if not claim.opens:
            return True
        if EQUATING.search(claim.sentence):
            return False
        if any(
            is_head(side) and all(map(is_head, slots(side))) for side in children(relation)
        ) or any(is_head(side) and is_closed(Tuple(slots(side))) for side in children(relation)):
            earlier = binding_of(relation.left, self.trial)
            recent = earlier and earlier.section == self.trial.setting.scope.section
            if recent and claim.is_deduced and not REASONS.search(claim.sentence):
                return not changes_case(claim.sentence)
            evaluated = any(fact.kind == "value" for fact in self.attempt.facts)
            if not claim.is_deduced and isinstance(relation.left, Symbol):
                evaluated &= binding_of(relation.left, self.trial) is None
            return evaluated and not changes_case(claim.sentence)
        if self.attempt.context.hypotheses and self.claim.rewrites:
            return False
        return len(vocabulary(relation)) > 1 or "expand" in claim.sentence

    def _survives_signs(self) -> bool:
        """Whether the step is still refuted with its symbols positive."""
        for attempt, _ in islice(conditions.of_sign(self.attempt), 1):
            verdict = attempt.decided()
            return verdict.status == "wrong" or verdict.contradictory
        return True

    def _is_nearly_equal(self) -> bool:
        example = self.verdict.counterexample
        rough = any(significant_digits(each) > 1 for each in decimals(self.claim.relation))
        if not rough or example is None or isinstance(example.left, Tuple):
            return False
        gap, size = Call("abs", (example.left - example.right,)), Call("abs", (example.left,))
        return compare(gap * 20, size) <= 0

    def _cure(self, candidates: Iterable[conditions.Condition]) -> str | None:
        words = dict(candidates)
        found = self.trial.first_proof(words)
        return found and words[found[0]]

    def _undecided(self) -> Finding:
        alone = replace(self.attempt, context=replace(self.attempt.context, hypotheses=()))
        if self.trial.samples(alone).refute() and alone.decided().status == "wrong":
            return self._doubtful(
                "is false in general, and not shown to follow from the hypotheses"
            )
        return Finding("unchecked", self.verdict.reason)

    def _doubtful(self, reason: str) -> Finding:
        residual = "" if self.verdict.residual is None else text(self.verdict.residual)
        stated = is_head(self.claim.relation.left) and is_closed(self.claim.relation.right)
        telling = not stated and not reason.startswith("holds")
        if residual and len(residual) <= _LONGEST_RESIDUAL and telling:
            reason += f"; the sides differ by {residual}"
        found = self.__dict__.get("repair")
        slip = found[0].advice if found else ""
        return Finding(
            "conditional", reason, self.attempt.facts, self.attempt.conventions, slip=slip
        )

    def _refuted(self) -> Finding:
        example, residual = self.verdict.counterexample, self.verdict.residual
        reason = "false in general"
        if residual is not None and len(text(residual)) <= _LONGEST_RESIDUAL:
            reason = f"the sides differ by {text(residual)}"
        values = ""
        if example is not None:
            values = ", ".join(f"{text(name)} = {text(value)}" for name, value in example.values)
            values += f": the sides are {value_text(example.left)} and {value_text(example.right)}"
        slip = field_slip(self.claim, self.trial) or (self.repair[0].advice if self.repair else "")
        facts, conventions = self.attempt.facts, self.attempt.conventions
        return Finding("wrong", reason, facts, conventions, values.lstrip(": "), slip=slip)


def _could_be_solved(relation: Relation) -> bool:
    """Whether an equation has one unknown, and sides that do not even grow alike."""
    names = free_names(relation)
    if len(names) != 1 or relation.sign != "=":
        return len(names) == 1
    return simplified(Limit(relation.left / relation.right, min(names), Constant("oo"))) != ONE


def _names(names: list[str]) -> str:
    return ", ".join(text(Symbol(name)) for name in names)


def _atoms(relation: Relation) -> set[Term]:
    return {part for part in walk(relation) if isinstance(part, Symbol | Apply | Moment)}
