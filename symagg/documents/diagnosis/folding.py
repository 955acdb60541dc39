"""Proofs as a reader makes them: with the names that both sides share left as they are.

Of such a name, all that a step needs is mostly its sign, or that its members sum to one. Writing
it out would bury that under its definition.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import product, tee

from symagg.documents.diagnosis.attempts import SEARCH_WORK, Attempt
from symagg.documents.diagnosis.search import Prover
from symagg.documents.discourse.tree import Trait
from symagg.documents.scope.facts import Stated
from symagg.documents.scope.recurrences import as_update, updates
from symagg.documents.scope.unfolding import Depth
from symagg.documents.shapes import has_families, is_closed, is_head, key_of, slots
from symagg.errors import SymaggError
from symagg.prover import simplified
from symagg.statements.occurrences import shifted
from symagg.terms import (
    ONE,
    ZERO,
    Add,
    Big,
    Call,
    Div,
    Mul,
    Neg,
    Relation,
    Space,
    Symbol,
    Term,
    children,
    free_indices,
    free_names,
    substitute,
    walk,
)

MAX_LINES = 4  # The latest derived lines that a step may combine.
MAX_UNFOLDINGS = 6
MAX_LEVELS = 4
SHORT_WORK = 3_500_000
RECURRING_WORK = 7_000_000  # An induction is three proofs.
_HORIZONS = ("T", "n", "N")

Unfolded = tuple[list[Relation], list[Stated]]
Origins = dict[Relation, tuple[Stated | str, ...]]


def proof_of(prover: Prover, relation: Relation) -> Attempt | None:
    """An equation is cheap to write out in full, and an inequality is not."""
    folded = Folding(prover).proof
    first, second = (prover.proof, folded) if relation.sign == "=" else (folded, prover.proof)
    return first(relation) or second(relation)


class Folding:
    def __init__(self, prover: Prover) -> None:
        self.prover, self.view = prover, prover.view
        self._known: dict[Relation, Attempt | None] = {}
        self._level = 0

    def proof(self, relation: Relation) -> Attempt | None:
        if is_closed(relation) or not self.prover.shows_all(relation):
            return None
        with suppress(SymaggError):
            return self.first_proof(self.attempts(relation, self.lines(relation)))
        return None

    def lines(self, relation: Relation) -> list[Stated]:
        """The latest that bear on a relation. An equation says no more than the definitions do,
        unless it gives a value or is the line above."""
        found = self.prover.lines(relation)
        telling = [
            fact
            for fact in found
            if fact.relation.sign != "=" or fact is found[-1] or self.view.accepts(fact)
        ]
        return telling[-MAX_LINES:]

    def first_proof(self, attempts: Iterator[Attempt]) -> Attempt | None:
        """Each gets a short search before any gets a long one."""
        short, long = tee(attempts)
        found = self.prover.first_proof(short)
        hard = (replace(each, work=SEARCH_WORK) for each in long if each.relation.sign != "=")
        return found or self.prover.first_proof(hard)

    def attempts(self, relation: Relation, lines: Sequence[Stated]) -> Iterator[Attempt]:
        """With the hypotheses alone, the last line or two bounds, or all; the simplest first."""
        named = any(map(self._is_named, walk(relation)))
        bounds = [fact for fact in lines if "=" not in (fact.relation.sign, relation.sign)]
        pair = [bounds[-2:]] * bool(bounds[1:] and lines[2:])
        options = [lines[:0]] * named + [(bounds or lines)[-1:], *pair, lines] * bool(
            lines and (named or relation.sign != "=")
        )
        ways = [
            (some, recurs, self._unfolded(relation, some, keeps))
            for some, keeps, recurs in product(options, (True, False), (False, True))
        ]
        ways = [way for way in ways if way[0] or way[1] or not self._must_recur(way[2][0][0])]
        ways.sort(key=lambda way: 2 * bool(way[0]) + self._toll(*way) + len(way[2][1]))
        yield from self._rewritten(relation)
        yield from (self._attempt(*unfolded, some, recurs) for some, recurs, unfolded in ways)

    def _must_recur(self, claim: Relation) -> bool:
        """Whether the last member of a recurrence is on one side, and a formula on the other."""
        keys = [set(map(key_of, walk(side))) for side in children(claim)]
        last = {key_of(p) for p in walk(claim) if any(shifted(s)[0] in _HORIZONS for s in slots(p))}
        lone = any(any(updates(self.view, key)) for key in (keys[0] ^ keys[1]) & last)
        return lone and all(map(has_families, children(claim)))

    def _toll(self, lines: Sequence[Stated], recurs: bool, unfolded: Unfolded) -> int:
        return 3 * (recurs and bool(lines or not self._must_recur(unfolded[0][0])))

    def _rewritten(self, relation: Relation) -> Iterator[Attempt]:
        """With the right side of a derived equation in place of its left, for an inequality."""
        for fact in reversed(self.prover.lines(relation)) if relation.sign != "=" else ():
            left, right = children(fact.relation)
            plain = type(fact.relation) is Relation and fact.relation.sign == "="
            if plain and has_families(right) and left in _unbound(relation):
                edited = relation.map(partial(substitute, replacements={left: right}))
                relations, used = self._unfolded(edited, [], keeps=True)
                yield self._attempt(relations, [fact, *used], [], recurs=False)
                return

    def _starts(self, relations: Sequence[Relation]) -> Origins:
        """The first value of a total that a sum over the rounds runs from."""
        found: Origins = {}
        heads = dict.fromkeys(part for each in relations for part in walk(each))
        stepped = {key_of(h) for h in heads if any(shifted(s)[1] or s == ONE for s in slots(h))}
        for head in (each for each in heads if key_of(each) in stepped):
            last = key_of(head)[1:] == (1, 0) and shifted(slots(head)[0])[0] in _HORIZONS
            if last and self._is_named(head):
                for first in (Symbol(key_of(head)[0], (k,)) for k in (ONE, ZERO)):
                    unfolding = self.prover.theories.unfolding(Depth(values=True))
                    value = simplified(unfolding(first))
                    if value is not None and not has_families(value):
                        found[Relation(first, "=", value)] = tuple(unfolding.used)
                        break
        return found

    def _attempt(
        self, relations: list[Relation], used: list[Stated], lines: Sequence[Stated], recurs: bool
    ) -> Attempt:
        """A recurrence, or convexity beside lines, gives much to try, and needs `recurs`."""
        origins: Origins = {each: (f,) for each, f in zip(relations[1:], lines, strict=True)}
        names = frozenset[str]().union(*map(free_names, relations))
        work = SHORT_WORK
        for fact in (f for f in self.prover.premises(relations[0]) if not f.steps):
            named = {key_of(part)[0] for part in walk(fact.relation) if self._is_named(part)}
            if (named <= names or fact.names <= names) and (recurs or not as_update(fact)):
                origins.setdefault(fact.relation, (fact,))
                starts = self.view.bound(key_of(fact.relation.left)) if as_update(fact) else ()
                origins |= {f.relation: (f,) for f in starts if not f.steps}
                work = RECURRING_WORK if as_update(fact) else work
        origins |= self._starts(relations) if lines else {}
        given = names.union(*map(free_names, origins))
        sizes = (f for f in self.view.relations if not (f.steps or has_families(f.relation.left)))
        origins |= {f.relation: (f,) for f in sizes if f.names <= given}
        for each, words in self.prover.theories.hypotheses(relations[0]):
            if recurs or not (lines and each.right in (Space("convex"), Space("concave"))):
                origins[each] = (words,)
        heads = dict.fromkeys(part for each in relations for part in walk(each))
        for head in filter(self._is_named, heads):
            origins |= self._properties(head, relations)
        if any(as_update(f) for own in origins.values() for f in own if isinstance(f, Stated)):
            origins = {each: own for each, own in origins.items() if not _ends_rounds(each)}
        context = self.prover.context(relations[0], tuple(origins))
        context = replace(context, fixed=context.fixed - self._general(relations[0], origins))
        if _is_of_one_round(relations, origins):
            context = replace(context, fixed=context.fixed | {"t"})
        return Attempt(relations[0], context, tuple(used), origins=origins, work=work)

    def _general(self, claim: Relation, origins: Origins) -> frozenset[str]:
        """The index of "pick the best i", if the lines were proved for all i before that."""
        environment, ledger = self.prover.environment, self.prover.ledger
        letters = environment.names(Trait.PARTICULAR) & set("ijk") - free_indices(claim)
        facts = [f for own in origins.values() for f in own if isinstance(f, Stated)]
        for fact in (*facts, *ledger.support(facts)) if letters else ():
            settled = fact.example < environment.example and not fact.steps
            if not (settled or ledger.stands(fact, environment)):
                letters -= fact.names - {key_of(each)[0] for each in fact.parameters}
        return letters

    def _definition(self, head: Term) -> Stated | None:
        unfolding = self.prover.theories.unfolding(Depth())
        found = unfolding.fact_for(head) if is_head(head) else None  # type: ignore[arg-type]
        return found[0] if found else None

    def _is_named(self, head: Term) -> bool:
        return bool(self._definition(head) or any(updates(self.view, key_of(head))))

    def _unfolded(self, relation: Relation, lines: Sequence[Stated], keeps: bool) -> Unfolded:
        """With each definition put in whose name stands in one place alone, the latest first.

        One that `keeps` leaves the names that a hypothesis bounds.
        """
        relations, used = [relation, *(each.relation for each in lines)], list[Stated]()
        bounds = (f for f in self.view.relations if not f.steps and f.relation.sign[0] in "<>")
        kept = {self._definition(part) for fact in bounds for part in walk(fact.relation)}
        # The sign of a name follows from its own definition, and the signs of the names in that.
        for _ in range(1 if self._level and relation.sign != "=" else MAX_UNFOLDINGS):
            places: list[Term | Relation] = [*children(relations[0]), *relations[1:]]
            found = [{f for part in walk(p) if (f := self._definition(part))} for p in places]
            lone = [f for own in found for f in own if sum(f in each for each in found) == 1]
            lone = [fact for fact in lone if fact not in kept or not keeps]
            if not lone:
                break
            # One that another is made of may soon stand on both sides.
            inner = {self._definition(part) for fact in lone for part in walk(fact.relation.right)}
            used.append(max(lone, key=lambda fact: (fact not in inner, fact.line, fact.source)))
            unfolding = self.prover.theories.unfolding(Depth(only=used[-1]))
            relations = [each.map(unfolding) for each in relations]
        return relations, used

    def _properties(self, head: Term, relations: Sequence[Relation]) -> Origins:
        """What can be proved of a name: its sign, and whether its members sum to one."""
        fact = self._definition(head)
        update = next(updates(self.view, key_of(head)), None)
        general = fact.relation.left if fact and (fact.parameters or not update) else head
        if update and not (fact and all(map(free_names, slots(general)))):
            own = list(slots(update.fact.relation.left))
            own[update.position] = Symbol(update.letter)
            general = Symbol(key_of(head)[0], tuple(own))
        if (
            not isinstance(general, Symbol)
            or key_of(head) in self.prover.environment.section.matrices
        ):
            return {}
        stated = (fact or update.fact).relation.right  # type: ignore[union-attr]
        shared = any(isinstance(part, Div) for part in walk(stated))
        bigs = (
            part for each in relations for part in walk(each) if shared and isinstance(part, Big)
        )
        totals = (
            replace(big, body=Symbol(general.name, _at(general, head, big.index)), excluding=())
            for big in bigs
            if big.operator == "sum" and Symbol(big.index) in slots(head) and head in walk(big.body)
        )
        found: Origins = {}
        signs = Relation(general, ">", ZERO), Relation(general, ">=", ZERO)
        for options in (signs, *([Relation(total, "=", ONE)] for total in dict.fromkeys(totals))):
            for each in options:
                if proof := self._proved(each, general):
                    found[each] = (*proof.facts, *proof.conventions)
                    break
        return found

    def _proved(self, relation: Relation, head: Symbol) -> Attempt | None:
        """A property. The definitions in it are taken to have values."""
        if relation not in self._known and self._level < MAX_LEVELS:
            self._known[relation], self._level = None, self._level + 1
            try:
                proof = self.prover.first_proof([self._of_property(relation, head)])
            finally:
                self._level -= 1
            indices = free_indices(relation)
            plain = proof and all(
                c.sign == "!=" or free_names(c) <= indices for c in proof.conditions
            )
            self._known[relation] = proof if plain else None
        return self._known.get(relation)

    def _of_property(self, relation: Relation, head: Symbol) -> Attempt:
        return self._attempt(*self._unfolded(relation, [], keeps=False), [], recurs=True)


def _unbound(term: Term | Relation) -> Iterator[Term]:
    """The parts that stand under no sum, mean or other binder."""
    for part in children(term) if isinstance(term, Relation | Add | Mul | Div | Neg | Call) else ():
        yield part
        yield from _unbound(part)


def _ends_rounds(relation: Relation) -> bool:
    """Whether it is t <= T, which an induction on t has no use for."""
    last = relation.sign == "<=" and key_of(relation.right)[0] in _HORIZONS
    return relation.left == Symbol("t") and (last or relation.sign == "in")


def _is_of_one_round(relations: Sequence[Relation], origins: Origins) -> bool:
    """Whether a claim speaks of round t alone, so that its hypotheses are needed only there."""
    members = (p for each in (*relations, *origins) for p in walk(each) if key_of(p)[1] == 2)
    rounds = {index for member in members for index in slots(member) if "t" in free_names(index)}
    bigs = (p for p in walk(relations[0]) if isinstance(p, Big))
    summed = any(p.index == "t" or (p.upper and "t" in free_names(p.upper)) for p in bigs)
    return rounds == {Symbol("t")} and "t" in free_indices(relations[0]) and not summed


def _at(general: Symbol, head: Term, index: str) -> tuple[Term, ...]:
    """The general indices, with that of a sum in its place."""
    pairs = zip(general.indices, slots(head), strict=True)
    return tuple(own if own == Symbol(index) else usual for usual, own in pairs)
