"""The sum, product or extreme that some terms with dots between them stand for."""

from collections.abc import Hashable, Iterator
from fractions import Fraction
from math import factorial
from typing import Literal

from symagg.notation.syntax import Node
from symagg.terms import (
    INFINITY,
    ZERO,
    Add,
    Apply,
    Big,
    Call,
    Div,
    Mul,
    Neg,
    Number,
    Pow,
    Symbol,
    Term,
    as_term,
    children,
    free_names,
    fresh_name,
    rebuild,
    substitute,
    walk,
)

Operator = Literal["sum", "prod", "min", "max"]
Monomial = frozenset[tuple[Hashable, int]]
Form = dict[Monomial, Fraction]  # A sum of monomials, by which x^1 is seen to be x.

_MAX_SHOWN = 5
_SMALL = 20
_UNIT: Monomial = frozenset()
_LAST_LETTERS = frozenset("nNTMK")


def elided(operator: Operator, shown: list[Term], last: Term | None, dots: Node) -> list[Term]:
    """The terms shown, with as many of the latest as fit taken into what the dots stand for."""
    for start in range(max(len(shown) - _MAX_SHOWN, 0), len(shown)):
        own, before = shown[start:], shown[:start]
        for whole in _up_to(operator, own, last) if last else _without_end(operator, own):
            if not (before and any(_same(before[-1], _term(whole, k)) for k in range(-4, 5))):
                return [*before, whole]  # But not in 1 + 3 + ... + n.
    raise dots.refusal("cannot tell which terms the dots stand for")


def _term(whole: Big, offset: int) -> Term:
    assert whole.lower is not None
    return substitute(whole.body, {Symbol(whole.index): whole.lower + offset})


def _fits(whole: Big, shown: list[Term]) -> bool:
    """One term alone must fit as it is written: 1 + ... + n^2 may or may not sum squares."""
    if not shown[1:]:
        return substitute(whole.body, {Symbol(whole.index): whole.lower or ZERO}) == shown[0]
    return all(_same(term, _term(whole, k)) for k, term in enumerate(shown))


def _up_to(operator: Operator, shown: list[Term], last: Term) -> Iterator[Big]:
    index = fresh_name("k", free_names(last) | free_names(shown[0]))
    tops = [top for top in dict.fromkeys(walk(last)) if free_names(top) and _counts(top)]
    heads = (part.function if isinstance(part, Apply) else part for part in walk(shown[0]))
    places = [k for head in heads if isinstance(head, Symbol) for k in head.indices]
    for first in (*map(as_term, range(4)), *filter(free_names, places)):
        for top in () if isinstance(last, Neg) else tops:
            whole = Big(operator, index, substitute(last, {top: Symbol(index)}), first, top)
            if _fits(whole, shown) and (shown[1:] or _rises(first, top)):
                yield whole


def _without_end(operator: Operator, shown: list[Term]) -> Iterator[Big]:
    """Three terms or more, of which the last shows its own number."""
    index = fresh_name("k", free_names(Add(tuple(shown))))
    for number in dict.fromkeys(part for part in walk(shown[-1]) if isinstance(part, Number)):
        first = number.value - len(shown) + 1
        if shown[2:] and first in (0, 1):
            body = substitute(shown[-1], {number: Symbol(index)})
            if _fits(whole := Big(operator, index, body, as_term(first), INFINITY), shown):
                yield whole


def _counts(term: Term) -> bool:
    """Whether a term could be the last number counted, as n and 2n - 1 could."""
    if isinstance(term, Add | Neg | Mul):
        return all(map(_counts, children(term)))
    return isinstance(term, Number) or (isinstance(term, Symbol) and not term.indices)


def _rises(first: Term, top: Term) -> bool:
    """Whether the count goes up, as it does from x_{k+1} to x_n but not from x_t to x_{t-p}."""
    growth = [size for monomial, size in _form(top - first).items() if monomial]
    ends = _LAST_LETTERS & free_names(top) and _LAST_LETTERS.isdisjoint(free_names(first))
    return bool(growth) and (min(growth) > 0 or bool(ends and max(growth) > 0))


def _same(first: Term, second: Term) -> bool:
    return _form(first) == _form(second)


def _form(term: Term) -> Form:
    match term:
        case Number(value):
            return {_UNIT: value} if value else {}
        case Neg(operand):
            return {monomial: -size for monomial, size in _form(operand).items()}
        case Add(parts):
            total: Form = {}
            for monomial, size in (item for part in parts for item in _form(part).items()):
                total[monomial] = total.get(monomial, Fraction()) + size
            return {monomial: size for monomial, size in total.items() if size}
        case Mul(parts):
            return _product([(_form(part), 1) for part in parts])
        case Div(above, below):
            return _product([(_form(above), 1), (_form(below), -1)])
    forms = [_form(part) for part in children(term)]
    whole = _small(forms[-1]) if forms else None
    if isinstance(term, Pow) and whole is not None:
        return _product([(forms[0], whole)] if whole else [])
    if isinstance(term, Call) and term.name == "factorial" and whole is not None and whole >= 0:
        return {_UNIT: Fraction(factorial(whole))}
    atom = rebuild(term, lambda _: Symbol("")), *(frozenset(form.items()) for form in forms)
    return {frozenset({(atom, 1)}): Fraction(1)}


def _small(form: Form) -> int | None:
    value = form.get(_UNIT, Fraction())
    plain = form.keys() <= {_UNIT} and value.denominator == 1 and abs(value) <= _SMALL
    return int(value) if plain else None


def _product(factors: list[tuple[Form, int]]) -> Form:
    """Sums, zeros and long numbers stay whole, so that nothing grows."""
    factors = [(form, power) for form, power in factors if form != {_UNIT: 1}]
    if len(factors) == 1 and factors[0][1] == 1:
        return factors[0][0]
    size, powers = Fraction(1), dict[Hashable, int]()
    for form, power in factors:
        monomial, own = next(iter(form.items()), (_UNIT, Fraction()))
        if len(form) != 1 or (own.numerator * own.denominator).bit_length() > 64:
            monomial, own = frozenset({(frozenset(form.items()), 1)}), Fraction(1)
        size *= own**power
        for atom, times in monomial:
            powers[atom] = powers.get(atom, 0) + times * power
    return {frozenset(item for item in powers.items() if item[1]): size}
