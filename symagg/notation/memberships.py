r"""What `x \in [0, 1]`, `j = 1, ..., M`, `v \in \mathbb{R}^n` or `S \succ 0` declares."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import combinations, pairwise

from symagg.kernel.names import named
from symagg.notation.chains import RelationChain, Side, is_list
from symagg.notation.refusal import NotationError
from symagg.notation.token import Token, outermost
from symagg.notation.vocabulary import ORDERS
from symagg.terms import (
    INFINITY,
    ONE,
    ZERO,
    Apply,
    Call,
    Moment,
    Mul,
    Pow,
    Quantified,
    Relation,
    Space,
    Symbol,
    Term,
    Tuple,
    as_term,
    free_indices,
    free_names,
    fresh_name,
    substitute,
)

Lower = Callable[[Side], Term]

_SPACES = {
    "bb(R)": Space("reals"),
    "bb(Z)": Space("integers"),
    "bb(N)": Space("naturals"),
}


def is_membership(clause: RelationChain) -> bool:
    signs = [sign.text for sign in clause.signs]
    declares = len(signs) == 1 and signs[0] in ("in", "sim", "perp", *ORDERS)
    return declares or (signs == ["="] and _has_dots(clause.sides[1]))


def membership(clause: RelationChain, lower: Lower) -> list[Relation]:
    """The comparisons and declarations for each name on the left."""
    sign, right = clause.signs[0], clause.sides[1]
    subjects = any_member(clause.sides[0]) if sign.text in ("in", "sim") else clause.sides[0]
    left = lower(subjects)
    members = left.items if isinstance(left, Tuple) else (left,)
    if members[1:] and not is_list(subjects) and sign.text in ("in", "sim"):
        raise NotationError("write the set or the law of each entry", sign.start)
    found: list[tuple[str, Term]] | None
    if sign.text in ORDERS:
        return [_ordered(member, sign.text, lower(right)) for member in members]
    if sign.text == "perp":
        return [_independent(left, right, lower)]
    if sign.text == "sim" and sign.note.strip():
        if not says_independent(sign):
            raise NotationError("this law may hold only roughly, or in some case", sign.start)
        plain = replace(clause, signs=(sign._replace(note=""),))
        return [*membership(plain, lower), *_pairwise(members)]
    if sign.text == "sim":
        law = as_law(lower(right)) if right else None
        found = None
        if isinstance(law, Apply) and not law.function.indices:
            found = [("in", Space("law", law.arguments, law.function.name))]
    else:
        found = _of_set(right, lower) if right else None
    if found is None:
        raise NotationError("this set is beyond the notation", sign.end)
    return [Relation(member, *pair) for member in members for pair in found]  # type: ignore[arg-type]


def as_law(term: Term | None) -> Term | None:
    """The square in `chi^2(k)` and `chi^2_k` is part of a name."""
    match term:
        case Pow(Apply(Symbol("chi", ()), (k,)) | Symbol("chi", (k,)), two) if two == as_term(2):
            return Apply(Symbol("ChiSquared"), (k,))
    return term


def any_member(side: Side) -> Side:
    """`X_1, ..., X_n` as `X_i`. Any other side stays as it is."""
    if not _has_dots(side):
        return side
    first, last = _ends(side)
    changes = {(a.text, b.kind) for a, b in zip(first, last, strict=False) if a.text != b.text}
    scripted = all(a.kind == "SUBSCRIPT" for a, b in pairwise(first) if b.text == "1")
    if len(first) != len(last) or changes != {("1", "NAME")} or not scripted or not first[2:]:
        return side
    if any(token.text == "i" for token in first):
        return side
    return tuple(t._replace(kind="NAME", text="i") if t.text == "1" else t for t in _items(side)[0])


def _ends(side: Side) -> tuple[list[Token], list[Token]]:
    first, *_, last = ([t for t in item if t.kind not in ("BEGIN", "END")] for item in _items(side))
    return first, last


def up_to_the_last(relations: list[Relation], side: Side) -> list[Relation]:
    """What is said of `X_1, ..., X_n` is said of no other member."""
    if any_member(side) == side:
        return relations
    end = next(b.text for a, b in zip(*_ends(side), strict=True) if a.text != b.text)

    def restricted(relation: Relation) -> Relation:
        whole = relation if isinstance(relation, Quantified) else None
        letters = whole.names if whole else ("i",)
        ends = (">=", ONE), ("<=", Symbol(end))
        within = (Relation(Symbol(k), *each) for k in letters for each in ends)  # type: ignore[arg-type]
        stated = (*(whole.restrictions if whole else ()), *within)
        return Quantified(relation.left, relation.sign, relation.right, letters, stated)

    return list(map(restricted, relations))


def says_independent(sign: Token) -> bool:
    """Whether `iid` or `ind` stands over a sign."""
    letters = re.sub(r"\\[a-z]+|[^a-z]", "", sign.note.lower())
    return letters in ("iid", "ind", "indep", "independent")


def _pairwise(members: tuple[Term, ...]) -> Iterator[Relation]:
    for pair in combinations(members, 2):
        yield Relation(Moment("dependence", pair), "=", ZERO)
    for member in members:
        for index in sorted(free_indices(member)):
            own, other = Symbol(index), Symbol(fresh_name(index, free_names(member)))
            apart = Moment("dependence", (member, substitute(member, {own: other})))
            yield Quantified(apart, "=", ZERO, (index, other.name), (Relation(own, "!=", other),))


def _ordered(left: Term, sign: str, right: Term) -> Relation:
    small, large = (left, right) if sign.startswith("prec") else (right, left)
    gap = large if small in (ZERO, Symbol("bold(0)")) else large - small
    return Relation(gap, "in", Space("semidefinite" if sign.endswith("eq") else "definite"))


def _independent(left: Term, right: Side, lower: Lower) -> Relation:
    """`X ⊥ Y | Z`. Of small letters it says that vectors are orthogonal."""
    bar = next(
        (k for k, (t, out) in enumerate(outermost(right)) if out and t.kind == "GIVEN"), None
    )
    other = lower(right[:bar])
    given = [lower(each) for each in _items(right[bar + 1 :])] if bar else []
    letters = {named(each).letter for each in free_names(left + other) - free_indices(left + other)}
    if not given and all(len(letter) == 1 and letter.islower() for letter in letters):
        return Relation(Call("inner", (left, other)), "=", ZERO)
    return Relation(Moment("dependence", (left, other, *given)), "=", ZERO)


def _items(side: Side) -> list[Side]:
    items: list[Side] = [()]
    for token, outer in outermost(side):
        if outer and token.kind == "COMMA":
            items.append(())
        else:
            items[-1] += (token,)
    return items


def _has_dots(side: Side) -> bool:
    return any([token.kind for token in item] == ["DOTS"] for item in _items(side)[1:])


def _of_set(side: Side, lower: Lower) -> list[tuple[str, Term]] | None:
    if _has_dots(side):
        return _counted(_items(side), lower)
    if (side[0].kind, side[-1].kind) == ("OPEN", "CLOSE"):
        ends, items = side[0].text + side[-1].text, _items(side[1:-1])
        if ends == "{}":
            return _counted(items, lower) if _has_dots(side[1:-1]) else None
        if ends == "[]" and len(items) == 1:
            return [("in", Space("integers")), (">=", ONE), ("<=", lower(items[0]))]
        if len(items) != 2 or not set(ends) <= set("[]()"):
            return None
        found = [(">=" if ends[0] == "[" else ">", lower(items[0]))]
        found.append(("<=" if ends[1] == "]" else "<", lower(items[1])))
        return [pair for pair in found if pair[1] not in (INFINITY, -INFINITY)]
    return _of_name(side, lower)


def _counted(items: list[Side], lower: Lower) -> list[tuple[str, Term]] | None:
    """`1, 2, ..., n`, which must count in ones."""
    *shown, dots, last = items
    if [token.kind for token in dots] != ["DOTS"]:
        shown, last = [*shown, dots], ()
    terms = list(map(lower, shown))
    start = next((k for k in range(10) if terms[0] == as_term(k)), None)
    if start is None or terms != [as_term(start + k) for k in range(len(terms))]:
        return None
    return [("in", Space("integers")), (">=", terms[0]), *([("<=", lower(last))] if last else [])]


def _of_name(side: Side, lower: Lower) -> list[tuple[str, Term]] | None:
    raised = next((k for k, token in enumerate(side) if token.kind == "POWER"), len(side))
    name = lower(side[:raised])
    if not isinstance(name, Symbol):
        return None
    if name.name == "Delta" and len(name.indices) == 1 and not side[raised:]:
        return [("in", Space("simplex", name.indices))]
    if name.name == "bb(S)" and side[raised:]:
        size = lower(side[raised + 1 :])
        return [("in", Space("reals", (size, size))), ("in", Space("symmetric"))]
    if name.name in _SPACES and not name.indices:
        power = lower(side[raised + 1 :]) if side[raised:] else None
        sizes = power.factors if isinstance(power, Mul) else (power,) if power else ()
        sizes = sizes[::2] if sizes[1:-1] == (Symbol("x"),) else sizes
        return None if sizes[2:] else [("in", Space(_SPACES[name.name].kind, sizes))]
    plain = not (name.indices or side[raised:] or name.name.startswith(("bb(", "Delta")))
    return [("in", Space("set", name=name.name))] if plain else None
