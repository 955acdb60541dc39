"""A step that follows from an earlier theorem, or a trusted result, at new arguments."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice, product

from symagg.documents.diagnosis.attempts import Attempt
from symagg.documents.diagnosis.folding import MAX_LINES, Folding
from symagg.documents.diagnosis.search import Prover
from symagg.documents.discourse.tree import Trait
from symagg.documents.scope.facts import Stated, Theorem, Usage, View
from symagg.documents.scope.theories import Theories
from symagg.documents.scope.theories.probability import random_symbols
from symagg.documents.scope.unfolding import Depth
from symagg.documents.shapes import is_head, key_of, moments_in, varies
from symagg.errors import SymaggError
from symagg.statements.occurrences import sizes_in
from symagg.statements.widths import SQUARE
from symagg.terms import (
    Add,
    Div,
    Mul,
    Neg,
    Pow,
    Quantified,
    Relation,
    Space,
    Symbol,
    Term,
    Tuple,
    children,
    free_indices,
    free_names,
    free_variables,
    walk,
)
from symagg.terms.matching import Values, applied, matches

MAX_INSTANCES = 2  # Of one lemma.
# These only name a symbol. Any other is a premise, which no new argument is known to meet.
_NAMING = {
    Trait.RANDOM,
    Trait.CONSTANT,
    Trait.PARTICULAR,
    Trait.RENAMED,
    Trait.WORDED,
    Trait.CLASSED,
}


def by_a_lemma(prover: Prover, plainly: bool) -> Attempt | None:
    """`plainly` means by a lemma that is in no doubt, and has a whole side of the step."""
    relation = prover.obligation.relation
    for lemma in reversed(prover.environment.lemmas):
        with suppress(SymaggError):
            use = _Use(lemma, prover)
            for values in islice(use.guesses(relation), MAX_INSTANCES) if use.is_open else ():
                sides = (applied(side, values) for side in children(lemma.fact.relation))
                plain = use.is_sound and any(
                    s in children(relation) for s in sides if free_names(s)
                )
                if plain == plainly and (found := use.proof(relation, values)):
                    return found
    return None


class _Use:
    """A lemma `needs` some relations of its arguments. Only its `free` names take new ones."""

    def __init__(self, lemma: Theorem, prover: Prover) -> None:
        self.fact, self.prover, then = lemma.fact, prover, lemma.environment
        stated, ledger, now = lemma.fact.relation, prover.ledger, prover.environment
        findings = [ledger.findings[step] for step in self.fact.steps if step in ledger.findings]
        proved = all(each.status == "proved" for each in findings)
        theories = Theories(View(then))
        unfolding = theories.unfolding(Depth(conventions=True))
        unfolded = stated.map(unfolding)
        premises = set(unfolding.used) | ledger.support(f for each in findings for f in each.facts)
        premises |= set() if proved else {f for f in then.facts if not f.steps}
        premises |= {f for f in then.lapsed if not proved and f.names <= self.fact.names}
        conditions = [each for finding in findings for each in finding.conditions]
        premises -= _abbreviations(premises, [stated, unfolded, *conditions])
        defining = {f for f in premises if f.use is not Usage.RELATION and now.has(f)}
        self.defining = tuple(sorted(defining, key=Stated.rank))
        others = sorted(premises - defining, key=Stated.rank)
        self.needs = [*(each.relation for each in others), *conditions]
        self.needs += [each for each, _ in theories.hypotheses(unfolded)]
        names = free_names(unfolded).union(*map(free_names, [stated, *self.needs]))
        silent = _NAMING - ({Trait.WORDED} if not proved else set())
        said = [
            each
            for each in then.descriptions
            if each.trait not in silent and names & free_names(Tuple(each.terms))
            if not (proved and each.trait is Trait.VAGUE)
        ]
        fixed = frozenset[str]().union(
            *(f.names for f in defining), *(free_names(Tuple(each.terms)) for each in said)
        )
        moving = varies(stated) or unfolding.conventions or (then.wordy and not proved)
        self.free = frozenset() if moving else names - fixed - now.bound.intersection(then.bound)
        self.constants = names - {each.name for each in random_symbols(stated, View(then))}
        self.wide = then.section.matrices
        self.is_sound = all(each.status in ("proved", "given") for each in findings)
        self.is_open = (
            len(findings) == len(self.fact.steps)
            and not any(each.refuted for each in findings)
            and all(each in now.descriptions for each in said)
            and not (now.names(Trait.RENAMED) - then.names(Trait.RENAMED)) & self.fact.names
        )

    def guesses(self, relation: Relation) -> Iterator[Values]:
        """Those from a side that the step holds, the fullest first, and then the lemma as it is."""
        stated, found = self.fact.relation, list[Values]()
        for side, other in (children(stated), children(stated)[::-1]):
            whole = not (isinstance(side, Symbol) and side.name in self.free)
            for part in dict.fromkeys(walk(relation)) if whole and free_names(side) else ():
                for values in islice(matches(side, part, self.free, {}), 3):
                    more = (
                        v
                        for each in walk(relation)
                        for v in matches(other, each, self.free, values)
                    )
                    found.append(
                        self._completed(next(more, values) if not is_head(other) else values)
                    )
        found.sort(key=len, reverse=True)
        shared = free_names(stated) & free_names(relation)
        found += [{}] * (2 * len(shared) > len(free_names(stated)))
        return iter({tuple(sorted(v.items(), key=str)): v for v in map(_moved, found)}.values())

    def _completed(self, values: Values) -> Values:
        """With values for the letters that only the hypotheses hold, from those in scope."""
        for need, fact in product(self.needs, self.prover.view.relations[::-1]):
            known, there = {key.name for key in values}, fact.relation
            if free_names(need) & known and free_names(need) - known:
                sides = children(there)[:: 1 if there.sign[0] == need.sign[0] else -1]
                same = "<" in need.sign + there.sign or ">" in need.sign or need.sign == there.sign
                found = matches(Tuple(children(need)), Tuple(sides), self.free, values)
                values = next(found, values) if same else values
        return values

    def _fits(self, relation: Relation, values: Values) -> bool:
        """Whether what is fixed under a mean stays so, and what is whole stays whole."""
        stated = self.fact.relation
        whole = free_indices(stated) | sizes_in(stated)
        counts = (
            free_indices(relation) | sizes_in(relation) | self.prover.environment.section.indices
        )
        random = {each.name for each in random_symbols(relation, self.prover.view)}
        shapes = {key_of(each) for r in (stated, *self.needs) for each in walk(r) if is_head(each)}
        wide = self.prover.environment.section.matrices
        for key, value in values.items():
            averaged = any(moments_in(stated)) and key.name in self.constants
            if averaged and random & free_names(value):
                return False
            if key.name in whole and not (isinstance(value, Symbol) and value.name in counts):
                return False
            if sum(shape[0] == key.name for shape in shapes) > 1:
                return False
            if key_of(key) not in self.wide and wide.intersection(map(key_of, _outermost(value))):
                return False
        return True

    def proof(self, relation: Relation, values: Values) -> Attempt | None:
        prover, put = self.prover, partial(applied, values=values)
        if not self._fits(relation, values):
            return None
        instance = replace(self.fact, relation=self.fact.relation.map(put))
        needs = list(dict.fromkeys(each.map(put) for each in self.needs))
        # An index that a hypothesis restricts is the one for which that was shown.
        bare = (free_variables(each) - free_indices(each) for each in needs)
        fixed = free_indices(instance.relation).intersection(frozenset[str]().union(*bare))
        found = Folding(prover).first_proof(self._attempts(relation, instance, fixed))
        if found is None or instance not in found.facts:
            return None
        for need in needs:
            alike = [fact for fact in prover.view.relations if fact.relation == need]
            if alike and not (values and isinstance(need, Quantified)):
                found = replace(found, facts=(*found.facts, alike[-1]))
                continue
            sort = isinstance(need.right, Space) and need.right.kind not in SQUARE
            met = None if sort or isinstance(need, Quantified) else prover.proof(need)
            if met is None or met.conditions:
                return None
            conventions = found.conventions + met.conventions
            found = replace(found, facts=found.facts + met.facts, conventions=conventions)
        return replace(found, facts=tuple(dict.fromkeys(found.facts + self.defining)))

    def _attempts(
        self, relation: Relation, instance: Stated, fixed: frozenset[str]
    ) -> Iterator[Attempt]:
        """With the instance, and then with the lines above as well."""
        folding = Folding(self.prover)
        lines = folding.lines(relation)[1 - MAX_LINES :]
        for attempt in folding.attempts(relation, [*lines, instance]):
            if any(instance in origin for origin in attempt.origins.values()):
                context = replace(attempt.context, fixed=attempt.context.fixed | fixed)
                yield replace(attempt, context=context)


def _abbreviations(premises: set[Stated], said: list[Relation]) -> set[Stated]:
    """The definitions of names that only a proof has. They ask nothing of the arguments."""
    idle = {f for f in premises if f.use is Usage.DEFINITION}
    names = frozenset[str]().union(*map(free_names, said), *(f.names for f in premises - idle))
    while met := {f for f in idle if key_of(f.relation.left)[0] in names}:
        idle, names = idle - met, names.union(*(f.names for f in met))
    return idle


def _outermost(term: Term) -> Iterator[Term]:
    """The parts that would make a term a matrix, if one of them were."""
    yield term
    for part in children(term) if isinstance(term, Add | Mul | Neg | Div | Pow) else ():
        yield from _outermost(part)


def _moved(values: Values) -> Values:
    return {key: value for key, value in values.items() if key != value}
