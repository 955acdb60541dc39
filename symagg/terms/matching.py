"""Guesses at the values that make a pattern into a term. Nothing may rest on their being right."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import combinations

from symagg.terms.binding import bound_name, free_variables, substitute
from symagg.terms.tree import (
    Apply,
    Call,
    Constant,
    Moment,
    Mul,
    Neg,
    Pow,
    Symbol,
    Term,
    children,
    rebuild,
)

# A value for each symbol. That of `a_t` is one for the whole family, in the letter t.
Values = Mapping[Symbol, Term]
# The other letters of a family come in as its value does, so that no binder captures them.
_OTHERS = Symbol("other letters")


def matches(pattern: Term, term: Term, free: Collection[str], known: Values) -> Iterator[Values]:
    """The ways to extend what is `known`, by values for the `free` names."""
    pattern, term = _plain(pattern), _plain(term)
    if isinstance(pattern, Symbol) and pattern.name in free:
        if any(each.name == pattern.name for each in known):
            yield from [known] * (_plain(applied(pattern, known)) == term)
        else:
            own = Symbol(pattern.name, tuple(applied(index, known) for index in pattern.indices))
            letters = all(isinstance(index, Symbol) and not index.indices for index in own.indices)
            yield from [{**known, own: term}] * letters
    elif isinstance(pattern, Mul | Neg) and isinstance(term, Mul | Neg):
        ours, theirs = _factors(pattern), _factors(term)
        for cuts in combinations(range(1, len(theirs[1])), len(ours[1]) - 1):
            ends = zip((0, *cuts), (*cuts, None), strict=True)
            parts = [_product(theirs[1][a:b]) for a, b in ends]
            parts[0] = parts[0] if ours[0] == theirs[0] else Neg(parts[0])
            yield from _all(ours[1], parts, free, known)
    elif _outline(pattern) == _outline(term):
        ours_, theirs_ = bound_name(pattern), bound_name(term)
        known = {**known, Symbol(ours_): Symbol(theirs_)} if ours_ and theirs_ else known
        yield from _all(children(pattern), children(term), {*free, ours_ or ""}, known)


def _all(
    patterns: Sequence[Term], terms: Sequence[Term], free: Collection[str], known: Values
) -> Iterator[Values]:
    if not patterns:
        yield known
    for found in matches(patterns[0], terms[0], free, known) if patterns else ():
        yield from _all(patterns[1:], terms[1:], free, found)


def _plain(term: Term) -> Term:
    return (
        Call("exp", (term.exponent,))
        if isinstance(term, Pow) and term.base == Constant("e")
        else term
    )


def _outline(term: Term) -> object:
    name = term.function.name if isinstance(term, Apply) else getattr(term, "operator", None)
    name = term.name if isinstance(term, Symbol | Call | Moment) else name
    return (type(term), name, len(children(term))) if children(term) else term


def _factors(term: Term) -> tuple[bool, list[Term]]:
    """Whether it is negated, and its factors."""
    if not isinstance(term, Mul | Neg):
        return False, [term]
    parts = list(map(_factors, children(term)))
    negated = (sum(each for each, _ in parts) + isinstance(term, Neg)) % 2
    return bool(negated), [factor for _, factors in parts for factor in factors]


def _product(factors: Sequence[Term]) -> Term:
    return Mul(tuple(factors)) if factors[1:] else factors[0]


def applied(term: Term, values: Values) -> Term:
    """A term with the values put in, all at once. A letter that it binds keeps its meaning."""
    families = {(key.name, len(key.indices)): key for key in values if key.indices}
    marked = {key: Symbol(f"{key.name} member") for key in families.values()}

    def mark(part: Term) -> Term:
        part = rebuild(part, mark)
        key = families.get((part.name, len(part.indices))) if isinstance(part, Symbol) else None
        return Apply(marked[key], (*children(part), _OTHERS)) if key else part

    def fill(part: Term) -> Term:
        part = rebuild(part, fill)
        for key, name in marked.items():
            if isinstance(part, Apply) and part.function == name:
                at = dict(zip(key.indices, part.arguments[: len(key.indices)], strict=True))
                return substitute(values[key], at)
        return part

    plain: dict[Term, Term] = {key: value for key, value in values.items() if not key.indices}
    others = (free_variables(values[key]) - free_variables(key) for key in marked)
    plain[_OTHERS] = Mul(tuple(map(Symbol, sorted(frozenset[str]().union(*others)))))
    return fill(substitute(mark(term), plain))
