"""The sort of each name, and the names whose meaning is not known."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from symagg.kernel.names import named
from symagg.kernel.terms import Sort
from symagg.notation.names import is_word
from symagg.notation.symbols import ORDER
from symagg.statements.occurrences import Shape, head_of, over_the_family, parts_of, shape_of
from symagg.terms import (
    INVERSE,
    Apply,
    Big,
    Limit,
    Quantified,
    Relation,
    Space,
    Symbol,
    Term,
    children,
)

# Applied to something, these letters usually stand for one function that we have no rules for.
_TAKEN = frozenset("BCDHIPV").union(
    ("Phi", "phi", "varphi", "gamma", "beta", "zeta", "psi", "delta", "sigma")
)
_NUMBERS = ("reals", "integers", "naturals", "simplex")
# With these labels, a name is a function of its namesake: x_max, x^+.
_DERIVED = frozenset({"min", "max", "+", "-"})


@dataclass(frozen=True)
class Sorts:
    """What the formulas of one statement show of their names."""

    shapes: frozenset[Shape]
    spaces: Mapping[str, tuple[Space, int]]  # What each is declared in, and with how many indices.
    sets: frozenset[str]
    counts: frozenset[str]
    integers: frozenset[str]
    random: frozenset[str]
    regions: frozenset[str]  # The sets that need not be finite.
    events: frozenset[str]
    ends: frozenset[Shape]  # The upper bounds of sums.

    def sort(self, shape: Shape) -> Sort:
        name, bare = shape[0], shape[1:] == (0, 0)
        if bare and name in self.sets:
            return Sort("region" if name in self.regions else "set")
        if name in self.events and not shape[2]:
            return Sort("event", "integer", random=True)
        space, _ = self.spaces.get(name, (None, 0))
        whole = name in self.integers or (space and space.kind in ("integers", "naturals"))
        # n counts, and so does n_j where that is a bound; but a bare k says nothing of k(x).
        own = bare or (name, 0, 0) not in self.shapes or shape in self.ends
        numbers: Any = (
            "count" if name in self.counts and own else "integer" if whole and own else "real"
        )
        return Sort("scalar", numbers, name in self.random)

    def is_opaque(self, shape: Shape) -> bool:
        """Whether a name has a usual meaning, so that it cannot be given just any value."""
        name = named(shape[0])
        if name.font == "cal" and name.letter in "FGH" and shape[0] in self.random:
            return True  # A sigma-algebra, of which other symbols may be functions.
        if shape[2]:
            word = is_word(name.letter)
            signs = any(not label.isalnum() and label not in ("*", "()") for label in name.labels)
            return (
                word
                or signs
                or INVERSE in name.labels
                or name.letter in _TAKEN
                or name.font == "bb"
                or name.letter.isdigit()
            )
        others = [other for other in self.shapes if other != shape]
        if shape[:2] == ("delta", 2) or ORDER in name.labels:  # The first may be Kronecker's.
            return True
        if _DERIVED.intersection(name.labels):
            return any(named(other[0]).letter == name.letter for other in others)
        if "()" in name.labels:  # r^{(n)} beside r may be a power.
            return any(named(other[0]) == named(name.letter) for other in others)
        if name.marks and not name.letter.isalnum():  # An accent over a formula.
            return True
        if name.marks[:1] == ("bar",):  # It may be a mean, of the first n if it has that index.
            return any(
                named(other[0]).letter == name.letter and other[1] >= max(shape[1], 1)
                for other in others
            )
        # a_{2k} beside a_k may have one index.
        return name.letter.isdigit() or any(
            o[0] == shape[0] and 0 < o[1] < shape[1] for o in others
        )


def shapes_in(relations: Sequence[Relation]) -> frozenset[Shape]:
    return frozenset(
        shape_of(part) for each in relations for part in parts_of(each, Symbol | Apply)
    )


def sets_in(relations: Sequence[Relation]) -> frozenset[str]:
    found = {big.over for each in relations for big in parts_of(each, Big) if big.over}
    spaces = (space for each in relations for space in parts_of(each, Space))
    return frozenset(found.union(space.name for space in spaces if space.kind == "set"))


def spaces_in(hypotheses: Sequence[Relation]) -> dict[str, tuple[Space, int]]:
    """The numbers that each name is declared to hold, and how many indices it came with."""
    found: dict = {}
    for each in hypotheses:
        space, head = each.right, head_of(each.left)
        if not (isinstance(space, Space) and space.kind in _NUMBERS and head):
            continue
        whole = space.kind in ("integers", "naturals")
        if whole and not is_general(each):
            continue
        known = found[head.name][0] if head.name in found else Space("reals")
        if space.dimensions or known == Space("reals"):
            found[head.name] = space, len(children(each.left))
    return found


def is_general(declaration: Relation) -> bool:
    """Whether it is of every member and value of its name, as x_1 in Z and f(0) in Z are not."""
    head = declaration.left
    if not head_of(head) or not all(isinstance(part, Symbol) for part in children(head)):
        return False
    if not isinstance(declaration, Quantified):
        return True
    return not declaration.some and bool(
        not declaration.restrictions or over_the_family(declaration)
    )


def sides_of_limits(relations: Sequence[Relation]) -> dict[tuple[str, Term], str]:
    """The limits that a hypothesis such as T > 0 leaves only one side."""
    found = {}
    for limit in (limit for each in relations for limit in parts_of(each, Limit)):
        pair = Symbol(limit.variable), limit.point
        for each in relations[1:]:
            plain = each.sign[0] in "<>" and not isinstance(each, Quantified)
            if plain and children(each) in (pair, pair[::-1]):
                above = (each.sign[0] == ">") == (children(each) == pair)
                found[limit.variable, limit.point] = "+" if above else "-"
    return found
