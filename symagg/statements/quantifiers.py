"""Which free letters of a hypothesis run over all their values, and which are particular.

A free subscript runs, unless the formulas single it out. Where they might be read either way, it
is particular for a proof, and `doubtful`: a counterexample must meet the other reading too.
"""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from symagg.kernel.names import named
from symagg.statements.occurrences import free_uses, head_of, parts_of, scoped, sizes_in, uses
from symagg.terms import (
    Apply,
    Big,
    Quantified,
    Relation,
    Space,
    Symbol,
    children,
    free_indices,
    free_names,
    free_variables,
)


class Scoped(NamedTuple):
    """A hypothesis, with the letters that run in it and the restrictions on those."""

    relation: Relation
    running: tuple[str, ...] = ()
    restrictions: tuple[Relation, ...] = ()
    doubtful: tuple[str, ...] = ()
    holds: bool = True  # False for a restriction that is only part of other hypotheses.


def quantified(
    claim: Relation, hypotheses: Sequence[Relation], fixed: Collection[str]
) -> list[Scoped]:
    return _Letters(claim, hypotheses, fixed).scoped()


def parameters(relation: Relation) -> set[str]:
    """The x of f(x) = x^2. In f(x) = 0 or f(x) = y, x is one point."""
    if relation.sign != "=" or not isinstance(relation.left, Apply):
        return set()
    arguments = relation.left.arguments
    names = {part.name for part in arguments if isinstance(part, Symbol) and not part.indices}
    recursive = relation.left.function.name in free_names(relation.right)
    defines = len(names) == len(arguments) and names & free_variables(relation.right)
    return names if defines and not recursive else set()


class _Letters:
    def __init__(self, claim: Relation, hypotheses: Sequence[Relation], fixed: Collection[str]):
        self.claim, self.hypotheses = claim, hypotheses
        relations = [claim, *hypotheses]
        self.sums: list[Big] = [big for each in relations for big in parts_of(each, Big)]
        self.summed = {big.index for big in self.sums}
        self.sizes = set().union(*map(sizes_in, relations))
        self.in_claim = free_variables(claim)
        plain = [each for each in hypotheses if not isinstance(each, Quantified)]
        self.bare = [each for each in plain if not uses(each)]
        self.particular = set(fixed).union(
            *(free_variables(each) for each in self.bare if each.sign == "="),
            *(each.names for each in hypotheses if isinstance(each, Quantified) and each.some),
        )
        for relation in plain:
            self.particular |= self._compared(relation)
        for restriction in self.bare:
            letters = [letter for letter in _in_order(restriction) if self._may_run(letter)]
            if not any(self._candidates(each).issuperset(letters) for each in plain):
                self.particular |= set(letters) - {self._runner(letters)}

    def _may_run(self, letter: str) -> bool:
        return any(letter in self._candidates(each) for each in self.hypotheses)

    def _candidates(self, relation: Relation) -> set[str]:
        arguments = {use.letter for use in uses(relation) if use.letter not in use.around}
        letters = free_indices(relation) | (arguments & self.summed)
        plain = {name for name in letters if name and not (named(name).marks or named(name).labels)}
        return plain - self.particular - (self.sizes - self._defined_by_size(relation))

    def _defined_by_size(self, relation: Relation) -> frozenset[str]:
        """The n of S_n = a_1 + ... + a_n, unless a sum of the S ends at that n."""
        head = head_of(relation.left)
        if relation.sign != "=" or head is None or head.name in free_names(relation.right):
            return frozenset()
        ends = (big.upper for big in self.sums if big.upper and head.name in free_names(big.body))
        return (free_indices(head) & sizes_in(relation)).difference(*map(free_variables, ends))

    def _runner(self, letters: Sequence[str]) -> str | None:
        """Of letters that cannot all run, the one that is summed, or else is not in the claim."""
        return min(letters, key=lambda k: (k in self.in_claim, k not in self.summed), default=None)

    def _compared(self, relation: Relation) -> set[str]:
        """The k of R_k <= R_j and of R_k = min_j R_j: one member, set against its family."""
        found, singled = [], set()
        for own, other in (children(relation), children(relation)[::-1]):
            theirs = [use for use in uses(other) if free_variables(use.entry) - self.sizes]
            for letter in sorted(self._candidates(relation) - free_variables(other)):
                places = {use.place for use in free_uses(own, letter)}
                for use in (use for use in theirs if use.place in places):
                    big = use.around.get(use.letter or "")
                    if big is None and use.letter in self._candidates(relation):
                        found.append(letter)
                    elif big and (
                        big.operator in ("min", "max")
                        or (head_of(own) and letter not in self.summed)
                    ):
                        singled.add(letter)
        return singled | set(found) - ({self._runner(found[::-1])} - self.in_claim)

    def _picked_by_claim(self, relation: Relation, letter: str) -> bool:
        """Whether R_k = 0 may be said of one k: the claim has k beside a sum over the family."""
        pins = relation.sign == "=" and letter not in free_variables(relation.right)
        if not pins or letter in self.summed or letter not in self.in_claim:
            return False
        summed = {use.place for use in uses(self.claim) if use.letter in use.around}
        return any(use.place in summed for use in free_uses(relation, letter))

    def scoped(self) -> list[Scoped]:
        found = {each: self._of(each) for each in self.hypotheses}
        for restriction in self.bare:
            guards = any(restriction in each.restrictions for each in found.values())
            running = {letter for letter in _in_order(restriction) if self._may_run(letter)}
            if guards and not running <= self.in_claim:
                found[restriction] = Scoped(restriction, holds=False)
        return list(found.values())

    def _of(self, relation: Relation) -> Scoped:
        letters = self._candidates(relation)
        if isinstance(relation, Quantified) and not relation.some:
            # In "for i != j", j runs too if nothing else speaks of it.
            others = (each for each in (self.claim, *self.hypotheses) if each != relation)
            spoken = frozenset[str]().union(*map(free_variables, others))
            named_too = frozenset[str]().union(*map(free_variables, relation.restrictions))
            letters = (letters - (named_too & spoken)) | set(relation.names)
            return Scoped(relation, tuple(sorted(letters)), relation.restrictions)
        doubtful = {letter for letter in letters if self._picked_by_claim(relation, letter)}
        letters -= doubtful
        restrictions = [
            each
            for each in self.bare
            if (own := {k for k in _in_order(each) if self._may_run(k)}) and own <= letters
        ]
        running = tuple(sorted(letters | parameters(relation)))
        return Scoped(relation, running, tuple(restrictions), tuple(sorted(doubtful)))


def _in_order(relation: Relation) -> list[str]:
    symbols = (part for part, _ in scoped(relation) if isinstance(part, Symbol))
    declares = isinstance(relation.right, Space) and relation.right.kind not in ("set", "naturals")
    return [] if declares else list(dict.fromkeys(symbol.name for symbol in symbols))
