"""Which free letters of a hypothesis run over all their values, and which are particular.

A free subscript runs, unless the formulas single it out. Where they might be read either way, it
is particular for a proof, and `doubtful`: a counterexample must meet the other reading too.
"""

from collections.abc import Collection, Iterator, Sequence
from functools import partial
from itertools import combinations
from typing import NamedTuple

from symagg.kernel.names import named
from symagg.notation.names import INDEX_LETTERS
from symagg.notation.vocabulary import GREEK
from symagg.statements.formulas import witnesses
from symagg.statements.occurrences import free_uses, head_of, parts_of, scoped, sizes_in, uses
from symagg.terms import (
    ZERO,
    Add,
    Apply,
    Big,
    Moment,
    Neg,
    Quantified,
    Relation,
    Space,
    Symbol,
    Term,
    children,
    free_indices,
    free_names,
    free_variables,
    substitute,
)

_GENERIC = frozenset("ijt")  # Other letters often name one member, as k does in w_k = 1.
_POINTS = frozenset("abcm")


class Scoped(NamedTuple):
    """A hypothesis, with the letters that run in it and the restrictions on those."""

    relation: Relation
    running: tuple[str, ...] = ()
    restrictions: tuple[Relation, ...] = ()
    doubtful: tuple[str, ...] = ()
    holds: bool = True  # False for a restriction that is only part of other hypotheses.
    singled: tuple[str, ...] = ()  # The letters that it picks out, as of the least member.
    supposed: tuple[Relation, ...] = ()  # The restrictions that were not written.


def quantified(
    claim: Relation, hypotheses: Sequence[Relation], fixed: Collection[str]
) -> list[Scoped]:
    return _Letters(claim, hypotheses, fixed).scoped() if hypotheses else []


def parameters(relation: Relation) -> set[str]:
    """The x of f(x) = x^2. In f(x) = 0, f(x) = y, f(a) = g(a) or f(x^*) = x^*, it is one point."""
    left, right = children(relation)
    if relation.sign != "=" or not isinstance(left, Apply) or witnesses(relation):
        return set()
    names = {part.name for part in left.arguments if isinstance(part, Symbol) and not part.indices}
    if len(names) < len(left.arguments) or left.function.name in free_names(right):
        return set()
    is_estimate = not any(_is_plain(name) or name == "hat(y)" for name in names)
    is_crossing = names <= _POINTS and isinstance(right, Symbol | Apply)
    return set() if is_estimate or is_crossing or not names & free_variables(right) else names


class _Letters:
    def __init__(self, claim: Relation, hypotheses: Sequence[Relation], fixed: Collection[str]):
        self.claim, self.hypotheses = claim, hypotheses
        relations = [claim, *hypotheses]
        self.sums: list[Big] = [big for each in relations for big in parts_of(each, Big)]
        self.summed = {big.index for big in self.sums}
        self.sizes = set().union(*map(sizes_in, relations))
        self.in_claim = free_variables(claim)
        plain = [each for each in hypotheses if not isinstance(each, Quantified)]
        self.bare = [each for each in plain if self._is_bare(each)]
        self.witnesses = {name for each in hypotheses for name in witnesses(each)}
        valued = (free_variables(each) for each in self.bare if each.sign == "=")
        self.particular = self.witnesses.union(fixed, *valued)
        self.singled: dict[Relation, set[str]] = {}
        for relation in plain:
            self.singled[relation] = self._compared(relation)
            self.particular |= self.singled[relation]
        for restriction in self.bare:
            letters = [letter for letter in _in_order(restriction) if self._may_run(letter)]
            if not any(self._candidates(each).issuperset(letters) for each in plain):
                self.particular |= set(letters) - {self._runner(letters)}

    def _is_bare(self, relation: Relation) -> bool:
        """Whether a relation speaks of no family, so that it may restrict an index: t >= t_0."""
        return not any(
            (letters := free_variables(use.entry))
            and (use.subscript or relation.sign == "=" or letters & self.summed)
            for use in uses(relation)
        )

    def _may_run(self, letter: str) -> bool:
        return any(letter in self._candidates(each) for each in self.hypotheses)

    def _candidates(self, relation: Relation) -> set[str]:
        arguments = {use.letter for use in uses(relation) if use.letter not in use.around}
        letters = free_indices(relation) | (arguments & self.summed)
        plain = {name for name in letters if name and _is_plain(name)}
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
        letters = self._candidates(relation)
        orders = (free_variables(each) for each in self.bare if each.sign[0] in "<>")
        if not letters or any(len(letters & names) > 1 for names in orders):
            return set()  # R_i <= R_j, where i < j, sorts the family.
        sides = _balanced(relation if letters & _GENERIC else relation.map(self._with_extrema))
        for own, other in (sides, sides[::-1]):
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

    def _with_extrema(self, side: Term) -> Term:
        """A side with the r of r = min_j R_j put in."""
        values: dict[Term, Term] = {
            name: value
            for each in self.hypotheses
            for name, value in (children(each), children(each)[::-1])
            if each.sign == "=" and isinstance(name, Symbol) and not name.indices
            if isinstance(value, Big) and value.operator in ("min", "max")
        }
        return substitute(side, values)

    def _may_be_one(self, relation: Relation, letter: str) -> bool:
        """Whether a letter that could run may as well stand for one index."""
        if witnesses(relation) or _names_one(relation, letter):
            return True
        if letter in self.summed:
            return False
        pins = relation.sign == "=" and letter not in free_variables(relation.right)
        if letter.isupper():  # x_N = 0 is about the last.
            return pins or relation.sign != "="
        pairs = (pair for pair in _pairs(relation, self._candidates(relation)) if letter in pair)
        return (
            any(self.in_claim.issuperset(pair) for pair in pairs)
            or (pins and self._is_pinned(relation, letter))
            or self._is_opposed(relation, letter)
        )

    def _rivals(self, relation: Relation, letter: str, other: Relation) -> set[str]:
        """The other letters by which `other` runs over what `letter` indexes in `relation`."""
        places = {use.place for use in free_uses(relation, letter)}
        free = set() if other == self.claim else self._candidates(other)
        found = (use for use in uses(other) if use.place in places and use.letter != letter)
        return {use.letter for use in found if use.letter and use.letter in {*use.around, *free}}

    def _is_pinned(self, relation: Relation, letter: str) -> bool:
        """Whether w_k = 1 may be said of one k, since another letter runs over the family."""
        in_claim = bool(self._rivals(relation, letter, self.claim))
        if in_claim and letter in self.in_claim:
            return True
        names = free_names(relation.right)
        if not head_of(relation.left) or letter in _GENERIC or names & self.sizes:
            return False
        rivals = (self._rivals(relation, letter, each) for each in self.hypotheses)
        return (in_claim and not names) or any(rivals)

    def _is_opposed(self, relation: Relation, letter: str) -> bool:
        """Whether, as with x_i >= 0 and x_j <= 0, the claim names one of two different members."""
        return self._candidates(relation) == {letter} and any(
            self._candidates(each) == {other}
            and self.in_claim & {letter, other}
            and each.map(partial(substitute, replacements={Symbol(other): Symbol(letter)}))
            != relation
            for each in self.hypotheses
            for other in self._rivals(relation, letter, each) - self.summed
        )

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
        doubtful = {letter for letter in letters if self._may_be_one(relation, letter)}
        letters -= doubtful
        singled = self.singled.get(relation, set())
        # A letter that was picked out elsewhere may be used afresh here.
        afresh = self.witnesses | self.summed.intersection(set().union(*self.singled.values()))
        doubtful |= (afresh & free_indices(relation)) - singled - set(witnesses(relation))
        doubtful |= singled & self.summed & _GENERIC
        restrictions = [
            each
            for each in self.bare
            if (own := {k for k in _in_order(each) if self._may_run(k)}) and own <= letters
        ]
        supposed = tuple(self._distinct(relation, letters, restrictions))
        return Scoped(
            relation,
            tuple(sorted(letters | parameters(relation))),
            (*restrictions, *supposed),
            tuple(sorted(doubtful)),
            singled=tuple(sorted(singled)),
            supposed=supposed,
        )

    def _distinct(
        self, relation: Relation, letters: Collection[str], restrictions: Sequence[Relation]
    ) -> Iterator[Relation]:
        """The i != j that is left unsaid in Cov(X_i, X_j) = 0, and in r_ij = r beside r_ii = 1."""
        pairs = list(_pairs(relation, letters))
        head, right = children(relation)
        pins = relation.sign == "=" and free_variables(right).isdisjoint(letters)
        if pins and len(letters) == 2 and isinstance(head, Symbol):
            diagonals = {Symbol(head.name, (Symbol(k),) * 2) for k in INDEX_LETTERS}
            if any(each.sign == "=" and each.left in diagonals for each in self.hypotheses):
                pairs.append(tuple(sorted(letters)))
        for pair in pairs:
            if not any(free_variables(each).issuperset(pair) for each in restrictions):
                yield Relation(Symbol(pair[0]), "!=", Symbol(pair[1]))


def _is_plain(name: str) -> bool:
    return not (named(name).marks or named(name).labels)


def _balanced(relation: Relation) -> tuple[Term, Term]:
    """The sides, with a difference that is set against 0 spread over both."""
    for side, other in (children(relation), children(relation)[::-1]):
        if other == ZERO and isinstance(side, Add):
            above = tuple(term for term in side.terms if not isinstance(term, Neg))
            below = tuple(term.operand for term in side.terms if isinstance(term, Neg))
            if len(above) == len(below) == 1:
                return above[0], below[0]
    return relation.left, relation.right


def _names_one(relation: Relation, letter: str) -> bool:
    """Whether r = y_i - x_i names one residual. A Greek letter or a mean is the same for all i."""
    left, right = children(relation)
    if relation.sign != "=" or not isinstance(left, Symbol) or left.indices:
        return False
    if named(left.name).letter in GREEK or parts_of(right, Moment):
        return False
    return any(use.letter == letter and not use.around for use in uses(right))


def _pairs(relation: Relation, letters: Collection[str]) -> Iterator[tuple[str, ...]]:
    """Two letters that name members of one family on one side, and so likely different members.

    That does not matter for a difference, or for a covariance that is bounded from below.
    """
    if len(letters) < 2 or (
        relation.sign[0] == ">" if parts_of(relation, Moment) else parts_of(relation, Neg)
    ):
        return
    for pair in combinations(sorted(letters), 2):
        first, second = ({use.place for use in free_uses(relation, k)} for k in pair)
        if first & second and any(free_variables(s).isdisjoint(pair) for s in children(relation)):
            yield pair


def _in_order(relation: Relation) -> list[str]:
    symbols = (
        part for part, _ in scoped(relation) if isinstance(part, Symbol) and not part.indices
    )
    declares = isinstance(relation.right, Space) and relation.right.kind not in ("set", "naturals")
    return [] if declares else list(dict.fromkeys(symbol.name for symbol in symbols))
