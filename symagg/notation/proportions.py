"""What it is for two sides to be proportional: their ratio is the same at every value."""

from collections.abc import Sequence

from symagg.errors import SymaggError
from symagg.kernel.names import named
from symagg.notation.names import is_word
from symagg.terms import (
    ZERO,
    Apply,
    Bound,
    Call,
    Opaque,
    Pow,
    Relation,
    Symbol,
    Term,
    Tuple,
    children,
    free_names,
    free_variables,
    fresh_name,
    signs_of,
    walk,
)

_UPDATED = ((), (ZERO,), (Symbol("n"),))  # mu_0 and mu_n are no entries of mu.


def proportional(
    subject: Term | None, lefts: Sequence[Term], rights: Sequence[Term]
) -> list[list[Relation]]:
    """For each variable of the `subject`, which opens the chain, a relation in all its readings."""
    usual, other = _variables(subject)
    pairs = [(left, right) for left in lefts for right in rights]
    return [
        [_in_variable(each, *pair) for each in (variable, *other) for pair in pairs]
        for variable in usual
    ]


def _variables(subject: Term | None) -> tuple[list[str], list[str]]:
    """Those before the bar. But p(y | theta) is mostly a likelihood, and may be a density of y."""
    if isinstance(subject, Apply) and set(signs := signs_of(subject)[1]) <= set(",;|"):
        count = next((k for k, sign in enumerate(signs, 1) if sign != ","), len(signs) + 1)
        names = [
            x.name if isinstance(x, Symbol) and not x.indices else "" for x in subject.arguments
        ]
        own, parameters = names[:count], list(filter(_is_greek, names[count:]))
        if parameters and all(own) and not any(map(_is_greek, own)):
            return parameters, own[:1] if len(own) == 1 else []
        if all(own):
            return own, []
    raise SymaggError("cannot tell in which variable the sides are proportional")


def _is_greek(name: str) -> bool:
    return len(letter := named(name).letter) > 1 and not is_word(letter)


def _in_variable(variable: str, left: Term, right: Term) -> Relation:
    """L(x) R(x') = L(x') R(x), which needs no side to be nonzero."""
    both = Tuple((left, right))
    letter = named(variable).letter
    for part in walk(both):
        own = isinstance(part, Symbol) and named(part.name).letter == letter
        if (own and children(part) not in _UPDATED) or isinstance(part, Opaque):
            raise SymaggError(f"cannot tell how the sides vary with {variable}")
    other = Tuple((Symbol(fresh_name(variable, free_names(both) | {variable})),))
    # A power with any exponent is meant only where its base is positive.
    powers = (p for p in walk(both) if isinstance(p, Pow) and free_names(p.exponent))
    for base in dict.fromkeys(p.base for p in powers if variable in free_variables(p.base)):
        right = Call("where>", (right, base))
    first, last = (Bound("at", variable, x, other) if free_names(x) else x for x in (left, right))
    return Relation(left * last, "=", first * right)
