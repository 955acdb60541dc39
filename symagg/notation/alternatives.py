"""What a relation with ± or ∓ in it states."""

from collections.abc import Callable
from itertools import product

from symagg.notation.chains import Side
from symagg.notation.refusal import NotationError
from symagg.notation.token import Token, outermost
from symagg.terms import ZERO, Relation, Sign, Term, Tuple, free_names

_SIGNS = {"±": "+-", "∓": "-+"}


def has_alternatives(side: Side) -> bool:
    return any(token.text in _SIGNS for token in side)


def branch(side: Side, lower: bool = False) -> Side:
    """A side with the upper signs, or with the lower ones."""
    return tuple(
        token._replace(kind="SIGN", text=_SIGNS[token.text][lower])
        if token.text in _SIGNS
        else token
        for token in side
    )


def alternatives(
    left: Side, sign: Sign, right: Side, read: Callable[[Side], list[Term]]
) -> list[list[Relation]]:
    """The relations that must all hold, each in the readings that its print allows.

    With ± on both sides there are two. `x = a ± b` says that x is one of two values, and
    `[l, u] = a ± b` gives the ends of an interval.
    """
    if has_alternatives(left) and has_alternatives(right):
        lefts, rights = ([read(branch(side, k)) for k in (False, True)] for side in (left, right))
        unordered = _is_a_pair(left) and _is_a_pair(right)  # ±(-2) and ±2 are the same pair.
        return [
            [Relation(a, sign, b) for a, b in product(lefts[k], rights[k])]
            + [Relation(lefts[k][0], sign, rights[1 - k][0])] * unordered
            for k in (0, 1)
        ]
    own, other = (left, right) if has_alternatives(left) else (right, left)
    plus, minus, plain = read(branch(own))[0], read(branch(own, True))[0], read(other)[0]
    if sign == "!=" and not isinstance(plain, Tuple):
        return [[Relation(plain, sign, value)] for value in (plus, minus)]
    if isinstance(plain, Tuple):
        if sign in ("=", "~") and len(plain.items) == 2 and _is_a_pair(own):
            ends = (plain.items, plain.items[::-1])
            return [
                [Relation(x, sign, end) for end in y]
                for x, y in zip((minus, plus), ends, strict=True)
            ]
    elif sign == "=" and len(_marks(own)) == 1 and not any("." in t.text for t in left + right):
        # A decimal may be rounded, which a product of two differences would hide.
        if not free_names(plain - plus):
            return [[Relation(plus, sign, plain), Relation(minus, sign, plain)]]
        return [[Relation((plain - plus) * (plain - minus), "=", ZERO)]]
    raise NotationError(
        "cannot tell whether this ± means either sign or both", _marks(own)[0].start
    )


def _marks(side: Side) -> list[Token]:
    return [token for token in side if token.text in _SIGNS]


def _is_a_pair(side: Side) -> bool:
    """Whether a side has one ±, which is outside all brackets though it may be in a fraction."""
    shown = [token for token in side if token.kind not in ("BEGIN", "END")]
    return [(t.text, outer) for t, outer in outermost(shown) if t.text in _SIGNS] == [("±", True)]
