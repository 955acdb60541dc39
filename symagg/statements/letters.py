"""Which letters of the hypotheses could run, and which the formulas single out."""

from collections.abc import Collection, Sequence
from functools import cache

from symagg.kernel.names import named
from symagg.statements.formulas import witnesses
from symagg.statements.occurrences import free_uses, head_of, parts_of, scoped, sizes_in, uses
from symagg.terms import (
    ZERO,
    Add,
    Big,
    Bound,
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

GENERIC = frozenset("ijt")  # Other letters often name one member, as k does in w_k = 1.


class Letters:
    """`bare` hypotheses may restrict a letter. Those `singled` out by one are `particular`."""

    def __init__(self, claim: Relation, hypotheses: Sequence[Relation], fixed: Collection[str]):
        self.claim, self.hypotheses = claim, hypotheses
        relations = [claim, *hypotheses]
        self.sums: list[Big] = [big for each in relations for big in parts_of(each, Big)]
        self.bound = {each.variable for r in relations for each in parts_of(r, Bound)}
        self.summed = {big.index for big in self.sums} | self.bound
        self.sizes = set().union(*map(sizes_in, relations))
        self.in_claim = free_variables(claim)
        self._free = cache(self._free_letters)
        plain = [each for each in hypotheses if not isinstance(each, Quantified)]
        self.bare = [each for each in plain if self._is_bare(each)]
        self.witnesses = {name for each in hypotheses for name in witnesses(each)}
        valued = (free_variables(each) for each in self.bare if each.sign == "=")
        self.particular = self.witnesses.union(fixed, *valued)
        self.singled: dict[Relation, set[str]] = {}
        for relation in (each for each in hypotheses if not witnesses(each)):
            self.singled[relation] = self._compared(relation)
            self.particular |= self.singled[relation]
        for restriction in self.bare:
            letters = [letter for letter in in_order(restriction) if self.may_run(letter)]
            if not any(self.candidates(each).issuperset(letters) for each in plain):
                self.particular |= set(letters) - {self._runner(letters)}

    def _is_bare(self, relation: Relation) -> bool:
        """Whether a relation speaks of no family, so that it may restrict an index: t >= t_0."""
        others = (free_indices(each) for each in self.hypotheses if each != relation)
        left, right = children(relation)
        apart = relation.sign == "!=" and len(free_names(relation) - free_indices(relation)) == 1
        for own in others if relation.sign != "=" else ():
            if isinstance(left, Symbol) and not left.indices and left.name in own - self.sizes:
                return True  # As j != I_t does.
            if apart and head_of(left) and head_of(right) and free_indices(relation) <= own:
                return True  # As g_i != g_j does.
        return not any(
            (letters := free_variables(use.entry))
            and (use.subscript or relation.sign == "=" or letters & self.summed)
            for use in uses(relation)
        )

    def may_run(self, letter: str) -> bool:
        return any(letter in self.candidates(each) for each in self.hypotheses)

    def candidates(self, relation: Relation) -> set[str]:
        """The free subscripts and summed arguments that are neither sizes nor particular."""
        return self._free(relation) - self.particular

    def _free_letters(self, relation: Relation) -> set[str]:
        arguments = {use.letter for use in uses(relation) if use.letter not in use.around}
        letters = free_indices(relation) | (arguments & self.summed & free_variables(relation))
        plain = {name for name in letters if name and is_plain(name)}
        return plain - (self.sizes - self._defined_by_size(relation))

    def _defined_by_size(self, relation: Relation) -> frozenset[str]:
        """The n of S_n = a_1 + ... + a_n, unless a sum of the S ends at that n."""
        head = head_of(relation.left)
        if any(use.offset for use in free_uses(relation, "t")) and "t" not in sizes_in(relation):
            return frozenset("t")  # A recurrence holds in every round.
        if relation.sign != "=" or head is None or head.name in free_names(relation.right):
            return frozenset()
        ends = (big.upper for big in self.sums if big.upper and head.name in free_names(big.body))
        return (free_indices(head) & sizes_in(relation)).difference(*map(free_variables, ends))

    def _runner(self, letters: Sequence[str]) -> str | None:
        """Of letters that cannot all run, the one that is summed, or else is not in the claim."""
        ranks = {k: (k in self.in_claim, k not in self.summed, k not in GENERIC) for k in letters}
        return min(ranks, key=ranks.__getitem__, default=None)

    def _compared(self, relation: Relation) -> set[str]:
        """The k of R_k <= R_j and of R_k = min_j R_j: one member, set against its family."""
        found, singled = [], set()
        letters = self.candidates(relation)
        orders = (free_variables(each) for each in self.bare if each.sign[0] in "<>")
        if not letters or any(len(letters & names) > 1 for names in orders):
            return set()  # R_i <= R_j, where i < j, sorts the family.
        sides = balanced(relation if letters & GENERIC else relation.map(self._with_extrema))
        for own, other in (sides, sides[::-1]):
            theirs = [use for use in uses(other) if free_variables(use.entry) - self.sizes]
            for letter in sorted(self.candidates(relation) - free_variables(other)):
                places = {use.place for use in free_uses(own, letter)}
                for use in (use for use in theirs if use.place in places):
                    big = use.around.get(use.letter or "")
                    if big is None and use.letter in self.candidates(relation):
                        found.append(letter)
                    elif big and (
                        big.operator in ("min", "max")
                        or (head_of(own) and letter not in self.summed)
                    ):
                        singled.add(letter)
        if isinstance(relation, Quantified):  # It says itself which letters run.
            orders = (free_variables(each) for each in relation.restrictions if each.sign != "!=")
            return singled.union(found).difference(relation.names, *orders)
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


def is_plain(name: str) -> bool:
    return not (named(name).marks or named(name).labels)


def balanced(relation: Relation) -> tuple[Term, Term]:
    """The sides, with a difference that is set against 0 spread over both."""
    for side, other in (children(relation), children(relation)[::-1]):
        if other == ZERO and isinstance(side, Add):
            above = tuple(term for term in side.terms if not isinstance(term, Neg))
            below = tuple(term.operand for term in side.terms if isinstance(term, Neg))
            if len(above) == len(below) == 1:
                return above[0], below[0]
    return relation.left, relation.right


def in_order(relation: Relation) -> list[str]:
    symbols = (
        part for part, _ in scoped(relation) if isinstance(part, Symbol) and not part.indices
    )
    declares = isinstance(relation.right, Space) and relation.right.kind not in ("set", "naturals")
    return [] if declares else list(dict.fromkeys(symbol.name for symbol in symbols))
