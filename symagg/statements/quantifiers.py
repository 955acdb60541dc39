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
from symagg.statements.letters import GENERIC, Letters, balanced, in_order, is_plain
from symagg.statements.occurrences import free_uses, head_of, parts_of, sizes_in, uses
from symagg.terms import (
    ZERO,
    Add,
    Apply,
    Big,
    Moment,
    Neg,
    Quantified,
    Relation,
    Symbol,
    Term,
    children,
    free_indices,
    free_names,
    free_variables,
    substitute,
)

_POINTS = frozenset("abcm")
_COMMON = GREEK - {"delta", "Delta", "epsilon"}  # The others name one gap or error.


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
    letters = Letters(claim, hypotheses, fixed)
    found = {each: _of(letters, each) for each in letters.hypotheses}
    for restriction in letters.bare:
        guards = any(restriction in each.restrictions for each in found.values())
        running = {letter for letter in in_order(restriction) if letters.may_run(letter)}
        if guards and not running <= letters.in_claim:
            found[restriction] = Scoped(restriction, holds=False)
    return list(found.values())


def _as_stated(letters: Letters, relation: Quantified) -> Scoped:
    """In "for i != j", j runs too if nothing else speaks of it. "For all j" says nothing of k."""
    others = (each for each in (letters.claim, *letters.hypotheses) if each != relation)
    spoken = frozenset[str]().union(*map(free_variables, others))
    named_too = frozenset[str]().union(*map(free_variables, relation.restrictions))
    free = letters.candidates(relation) - (named_too & spoken)
    doubtful = free.difference(relation.names, named_too, letters.summed, GENERIC)
    if relation.sign == "=" and doubtful <= free_variables(relation.right):
        doubtful = set()  # A formula in k is given for every k.
    return Scoped(
        relation,
        tuple(sorted((free - doubtful).union(relation.names))),
        relation.restrictions,
        tuple(sorted(doubtful)),
        singled=tuple(sorted(letters.singled[relation])),
    )


def _of(letters: Letters, relation: Relation) -> Scoped:
    if isinstance(relation, Quantified) and not relation.some:
        return _as_stated(letters, relation)
    free = letters.candidates(relation)
    doubtful = {letter for letter in free if _may_be_one(letters, relation, letter)}
    doubtful |= _half_ordered(letters, free)
    free -= doubtful
    singled = letters.singled.get(relation, set())
    # A letter that was picked out elsewhere may be used afresh here.
    afresh = letters.witnesses | letters.summed.intersection(set().union(*letters.singled.values()))
    doubtful |= (afresh & free_indices(relation)) - singled - set(witnesses(relation))
    if relation.sign != "=":  # x_n >= 0 may be said of all n.
        doubtful |= (free_indices(relation) & letters.sizes & {"n", "t"}) - sizes_in(relation)
    doubtful |= singled & letters.summed & GENERIC
    restrictions = [
        each
        for each in letters.bare
        if (own := {k for k in in_order(each) if letters.may_run(k)}) and own <= free
    ]
    supposed = tuple(_distinct(letters, relation, free, restrictions))
    return Scoped(
        relation,
        tuple(sorted(free | parameters(relation))),
        (*restrictions, *supposed),
        tuple(sorted(doubtful)),
        singled=tuple(sorted(singled)),
        supposed=supposed,
    )


def _half_ordered(letters: Letters, free: set[str]) -> set[str]:
    """The i of a_i = 0 beside i > j, where j runs elsewhere: it may not be meant of every i."""
    orders = (each for each in letters.bare if each.sign[0] in "<>")
    ordered = (set(filter(letters.may_run, in_order(each))) for each in orders)
    return set[str]().union(*(own & free for own in ordered if not own <= free))


def _distinct(
    letters: Letters, relation: Relation, free: Collection[str], restrictions: Sequence[Relation]
) -> Iterator[Relation]:
    """The i != j that is left unsaid in Cov(X_i, X_j) = 0, and in r_ij = r beside r_ii = 1."""
    pairs = list(_pairs(relation, free))
    head = relation.left
    if relation.sign == "=" and len(free) == 2 and isinstance(head, Symbol):
        diagonals = {Symbol(head.name, (Symbol(k),) * 2) for k in INDEX_LETTERS}
        equations = [each for each in letters.hypotheses if each.sign == "="]
        names = any(isinstance(e.left, Moment) and e.right == head for e in equations)
        varies = any(isinstance(e.left, Moment) and e.left.name == "Var" for e in equations)
        if (names and varies) or any(each.left in diagonals for each in equations):
            pairs.append(tuple(sorted(free)))
    if not _is_reflexive(relation, [*free, *(singled := letters.singled.get(relation, ()))]):
        extrema = parts_of(relation, Big)
        pairs += [] if extrema else [(j, k) for j in sorted(free) for k in sorted(singled)]
    for pair in pairs:
        if not any(free_variables(each).issuperset(pair) for each in restrictions):
            yield Relation(Symbol(pair[0]), "!=", Symbol(pair[1]))


def _is_reflexive(relation: Relation, letters: Sequence[str]) -> bool:
    """Whether one member may well stand on both sides, as in R_k <= R_j + c but not R_k < R_j."""
    same: dict[Term, Term] = {Symbol(letter): Symbol(letters[0]) for letter in letters}
    sides = [substitute(side, same) for side in balanced(relation)]
    small, large = sides if relation.sign[0] == "<" else sides[::-1]
    terms = large.terms if isinstance(large, Add) and relation.sign != "=" else (large,)
    slack = small in terms and not any(isinstance(term, Neg) for term in terms)
    return slack and (relation.sign in ("=", "<=", ">=") or len(terms) > 1)


def parameters(relation: Relation) -> set[str]:
    """The x of f(x) = x^2. In f(x) = 0, f(x) = y, f(a) = g(a) or f(x^*) = x^*, it is one point."""
    left, right = children(relation)
    if relation.sign != "=" or not isinstance(left, Apply) or witnesses(relation):
        return set()
    names = {part.name for part in left.arguments if isinstance(part, Symbol) and not part.indices}
    if len(names) < len(left.arguments) or left.function.name in free_names(right):
        return set()
    if any(map(str.isupper, names)) or set(left.function.name) & set("|=<>"):
        return set()  # P(X = k) and SD(X) are about X, and p(x|z) about x and z.
    is_estimate = not any(is_plain(name) or name == "hat(y)" for name in names)
    is_crossing = names <= _POINTS and isinstance(right, Symbol | Apply)
    return set() if is_estimate or is_crossing or not names & free_variables(right) else names


def _may_be_one(letters: Letters, relation: Relation, letter: str) -> bool:
    """Whether a letter that could run may as well stand for one index."""
    if witnesses(relation) or _names_one(relation, letter):
        return True
    if letter in letters.summed:
        return False
    pins = relation.sign == "=" and letter not in free_variables(relation.right)
    if pins and letter.endswith("'") and letters.candidates(relation) == {letter}:
        return True
    if letter.isupper():  # x_N = 0 is about the last.
        return pins or relation.sign != "="
    pairs = (pair for pair in _pairs(relation, letters.candidates(relation)) if letter in pair)
    return (
        any(letters.in_claim.issuperset(pair) for pair in pairs)
        or (pins and _is_pinned(letters, relation, letter))
        or _is_opposed(letters, relation, letter)
    )


def _rivals(letters: Letters, relation: Relation, letter: str, other: Relation) -> set[str]:
    """The other free by which `other` runs over what `letter` indexes in `relation`."""
    places = {use.place for use in free_uses(relation, letter)}
    free = set() if other == letters.claim else letters.candidates(other)
    found = (use for use in uses(other) if use.place in places and use.letter != letter)
    return {use.letter for use in found if use.letter and use.letter in {*use.around, *free}}


def _is_pinned(letters: Letters, relation: Relation, letter: str) -> bool:
    """Whether w_k = 1 may be said of one k, since another letter runs over the family."""
    in_claim = bool(_rivals(letters, relation, letter, letters.claim))
    if in_claim and letter in letters.in_claim:
        return True
    names = free_names(relation.right)
    if not head_of(relation.left) or letter in GENERIC or names & letters.sizes:
        return False
    rivals = (_rivals(letters, relation, letter, each) for each in letters.hypotheses)
    return (in_claim and not names) or any(rivals)


def _is_opposed(letters: Letters, relation: Relation, letter: str) -> bool:
    """Whether, as with x_i >= 0 and x_j <= 0, the claim names one of two different members."""
    return letters.candidates(relation) == {letter} and any(
        letters.candidates(each) == {other}
        and letters.in_claim & {letter, other}
        and each.map(partial(substitute, replacements={Symbol(other): Symbol(letter)})) != relation
        for each in letters.hypotheses
        for other in _rivals(letters, relation, letter, each) - letters.summed
    )


def _names_one(relation: Relation, letter: str) -> bool:
    """Whether r = y_i - x_i names one residual. A Greek letter or a mean is the same for all i."""
    left, right = children(relation)
    if relation.sign != "=" or not isinstance(left, Symbol) or letter in free_variables(left):
        return False
    if (named(left.name).letter in _COMMON and not left.indices) or parts_of(right, Moment):
        return False
    return any(use.letter == letter and not use.around for use in uses(right))


def _pairs(relation: Relation, letters: Collection[str]) -> Iterator[tuple[str, ...]]:
    """Two letters that name members of one family, and so likely different members.

    That does not matter for a difference bounded from above, or a covariance bounded from below.
    """
    for pair in combinations(sorted(letters), 2):
        first, second = ({use.place for use in free_uses(relation, k)} for k in pair)
        bounds = [side for side in children(relation) if free_variables(side).isdisjoint(pair)]
        below = relation.sign[0] == (">" if bounds == [relation.right] else "<")
        if parts_of(relation, Moment):
            entries = (free_indices(symbol) for symbol in parts_of(relation, Symbol))
            general = any(each.issuperset(pair) for each in entries)  # C_ij has a diagonal.
            matters = not below if bounds else relation.sign[0] != ">" and not general
        else:
            apart = below or relation.sign in ("=", "!=")
            apart &= bounds != [ZERO] or relation.sign in ("<", ">", "!=")
            matters = bool(bounds) and (apart or not parts_of(relation, Neg))
        if first & second and matters:
            yield pair
