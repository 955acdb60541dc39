"""Slips in steps whose every symbol the text has accounted for.

Words mostly add that numbers are positive or small, that weights sum to one, or that a matrix is
definite. A step that fails even so, and that one edit mends, does not rest on words.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import chain, islice

from symagg.documents.diagnosis import cures
from symagg.documents.diagnosis.attempts import Attempt
from symagg.documents.diagnosis.failures import Failure
from symagg.documents.diagnosis.findings import Trust
from symagg.documents.diagnosis.folding import proof_of
from symagg.documents.diagnosis.repairs import Repair, plausible, repairs
from symagg.documents.diagnosis.search import Prover
from symagg.documents.discourse.tree import Cue, Role, Trait
from symagg.documents.scope.facts import Usage
from symagg.documents.shapes import (
    has_opaque,
    is_closed,
    is_head,
    is_marked,
    key_of,
    letter_of,
    moments_in,
    symbols_in,
    vocabulary,
)
from symagg.errors import SymaggError
from symagg.prover import Verdict
from symagg.statements import elaborate
from symagg.terms import (
    ONE,
    ZERO,
    Add,
    Apply,
    Big,
    Call,
    Div,
    Mul,
    Neg,
    Pow,
    Relation,
    Symbol,
    Term,
    as_term,
    children,
    free_indices,
    free_names,
    substitute,
    walk,
)
from symagg.terms.printing import text

MAX_PARTS = 40
_COUNTS = frozenset("nmMNKT")
_SPECIAL = {Cue.ALIKE, Cue.UNASSERTED, Cue.PREMISED, Cue.SPECIAL}


def tamed(failure: Failure) -> Failure | None:
    """The same step, refuted where words could hardly object, if that shows a slip."""
    obligation, environment, relation = failure.obligation, failure.environment, failure.relation
    defined = set(map(letter_of, vocabulary(relation))) & set(map(letter_of, environment.bound))
    meant = not failure.chain.role.assumes or not obligation.opens or is_head(relation.left)
    unsure = failure.chain.qualified or obligation.by_contradiction or environment.premised
    framed = Cue.FRAMED in failure.chain.cues and obligation.opens
    posed = failure.chain.role is Role.SOLVED or failure.chain.cues & _SPECIAL or framed
    if unsure or posed or not (meant and defined) or relation.sign in ("in", "!=", "~"):
        return None
    with suppress(SymaggError):
        own = _Tamed(failure)
        if own.is_accounted() and own.attempt.samples.refute() and own.is_a_slip():
            return own if own.verdict.counterexample else None
    return None


class _Tamed(Failure):
    def __init__(self, failure: Failure) -> None:
        self.obligation, self.ledger = failure.obligation, failure.ledger
        self.relation, self.chain = failure.relation, failure.chain
        self.environment = failure.environment
        self.prover = Prover(self.obligation, self.ledger, Trust.SURE)
        free = free_indices(self.relation) - self.environment.names(Trait.PARTICULAR)
        second = ((Symbol("t"), as_term(2)),) * ("t" in free)  # The first round hides too much.
        self.depth = replace(failure.depth, rounds=failure.depth.rounds or second)
        self.plain = self.prepared(self.relation)

    @cached_property
    def attempt(self) -> Attempt:  # type: ignore[override]
        pair = {"i", "j"} <= free_indices(self.relation)
        return _usual(self.plain.assuming(*[Relation(Symbol("i"), "!=", Symbol("j"))] * pair))

    def is_accounted(self) -> bool:
        """Whether each symbol that is left goes into a definition, or has a hypothesis."""
        attempt, environment = self.plain, self.environment
        relation, used = attempt.relation, [f for f in attempt.facts if f.use is Usage.DEFINITION]
        unknown = any(isinstance(p, Apply) or is_marked(p) for p in walk(relation))
        if unknown or has_opaque(relation) or any(moments_in(relation)) or attempt.conventions:
            return False
        inputs = frozenset[str]().union(*(f.names for f in used))
        inputs = inputs.union(*map(free_names, attempt.context.hypotheses))
        names = free_names(relation) | free_names(self.relation)
        vague = (Trait.VAGUE, Trait.BINARY, Trait.CHANGED, Trait.VARYING)
        # A line that is not proved may say more of them than their definitions do.
        told = (f for f in environment.facts if f.steps and f.relation.sign == "=")
        told = (f for f in told if self.ledger.trust(f, environment) is Trust.UNPROVED)
        return (
            bool(used)
            and not (self.environment.names(Trait.RENAMED) & free_indices(self.relation))
            and vocabulary(relation) <= inputs | _COUNTS
            and not any(names & environment.names(trait) for trait in vague)
            and not any(key_of(f.relation.left)[0] in names for f in told)
            and not any(f.doubted and f.names & names for f in environment.lapsed)
        )

    @cached_property
    def verdict(self) -> Verdict:
        return self.attempt.decided()

    def is_a_slip(self) -> bool:
        relation, obligation = self.relation, self.obligation
        if self._holds_otherwise():
            return False
        own = self.prover.theories.unfolding(self.depth).fact_for
        found = own(relation.left) if isinstance(relation.left, Symbol | Apply) else None
        # A name that is given a variant of its own formula may be defined anew.
        anew = found and found[0].relation.left == relation.left and relation.sign == "="
        if anew and obligation.opens and not obligation.is_deduced:
            return False
        self.repair = self._mended()
        return self.repair is not None

    def _holds_otherwise(self) -> bool:
        """In another reading, or at the values in scope."""
        everything = replace(self.depth, withheld=frozenset())
        valued = self.prover.unfolded(self.relation, everything)
        if valued.relation != self.plain.relation and not valued.samples.refute():
            return True
        return any(self._holds(other) for other in self.obligation.readings[1:])

    def _holds(self, edited: Relation) -> bool | None:
        unfolding = self.prover.theories.unfolding(self.depth)
        return self.attempt.samples.test(
            edited.map(lambda side: unfolding(side, dict(self.depth.rounds)))
        )

    def _is_telling(self, repair: Repair) -> bool:
        """A bound may hold at a rate that words have tuned, or in a range that they narrow."""
        stated, edited, full = self.relation, repair.relation, self.plain.relation
        if stated.sign == "=" or repair.kind == "index":
            return repair.kind != "index"
        rates = {each.name for each in symbols_in(full) if not each.indices} & vocabulary(full)
        pairs = zip(children(stated), children(edited), strict=True)
        negated = any(Neg(a) == b or a == Neg(b) for a, b in pairs)
        ranged = repair.kind != "direction" and Cue.BOUNDING in self.environment.section.topics
        narrowed = ranged and repair.kind != "sign" and self.apart
        return rates - _COUNTS <= free_names(stated) and not (negated or narrowed)

    def _mended(self) -> tuple[Repair, Attempt] | None:
        """An equation seldom holds at the samples by chance, but an inequality often does."""
        unit = Cue.UNIT in self.environment.section.topics  # A factor may be lost by right.
        edits = chain(repairs(self.relation), () if unit else _further(self.relation))
        for repair in plausible(filter(self._is_telling, edits), self._holds):
            edited = repair.relation
            if edited.left != edited.right and self._holds(edited):
                if edited.sign == "=":
                    return repair, self.attempt
                if proof := proof_of(Prover(self.obligation, self.ledger, Trust.SURE), edited):
                    return repair, proof
        return None


def _usual(attempt: Attempt) -> Attempt:
    """With as many of the usual conditions as can be met."""
    relation, wide = attempt.relation, attempt.context.matrices
    indices = free_indices(relation) | {p.index for p in walk(relation) if isinstance(p, Big)}
    symbols = [s for s in dict.fromkeys(symbols_in(relation)) if s.name not in indices - _COUNTS]
    reading = elaborate(relation, attempt.context).reading
    wide |= {(name, 0, 0) for name in (*reading.vectors, *reading.matrices, "I")}
    numbers = [s for s in symbols if key_of(s) not in wide and not s.name.startswith("bold")]
    counts = [Relation(s, ">=", as_term(2)) for s in numbers if s.name in _COUNTS and not s.indices]
    numbers = [s for s in numbers if s.name not in _COUNTS or s.indices]
    positive = [*counts, *(Relation(s, ">", ZERO) for s in numbers)]
    weights = (each.context.hypotheses for each, _ in cures.of_normalisation(attempt))
    sums = [h for own in weights for h in own if h not in attempt.context.hypotheses]
    symmetric = (each.context.hypotheses[-1] for each, _ in cures.of_symmetry(attempt))
    symmetric = (
        each for each in symmetric if Call("transpose", (each.left,)) not in walk(relation)
    )
    found = attempt.assuming(*dict.fromkeys((*positive, *sums)))
    for extra in ([Relation(s, "<", ONE) for s in numbers], *zip(symmetric)):
        found = more if (more := found.assuming(*extra)).samples.models else found
    return found


def _further(relation: Relation) -> Iterator[Repair]:
    """A lost factor or inverse, or a difference the wrong way round."""
    parts = list(islice(dict.fromkeys(walk(relation)), MAX_PARTS))
    names = [s for s in dict.fromkeys(symbols_in(relation)) if s.name in vocabulary(relation)]
    scalars: list[Term] = [Symbol(n) for n in sorted(free_names(relation)) if len(n) > 2]
    scalars = [each for each in scalars if each in parts]
    edits: list[tuple[Term, Term, str]] = []
    for part in parts:
        if isinstance(part, Add) and isinstance(part.terms[-1], Neg) and not part.terms[2:]:
            edits.append((part, -part, f"the sign of {text(part)} is wrong"))
        if isinstance(part, Big | Mul | Div | Apply) and not is_closed(part):
            edits += ((part, s * part, f"a factor {text(s)} is missing") for s in scalars)
            edits += ((part, part / s, f"a divisor {text(s)} is missing") for s in scalars)
        if isinstance(part, Symbol | Mul) and part in (*names, *children(relation)):
            edits.append((part, Pow(part, Neg(ONE)), f"an inverse is missing on {text(part)}"))
    for old, new, advice in edits:
        left, right = (substitute(side, {old: new}) for side in children(relation))
        edited = (replace(relation, right=right), replace(relation, left=left))
        yield from (Repair(each, "factor", advice) for each in edited if each != relation)
