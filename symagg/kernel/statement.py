"""A statement: declared symbols, closed hypotheses and a claim. It leaves nothing to be guessed."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import lru_cache

from symagg.errors import UndecidedError
from symagg.kernel.dimensions import SCALAR, common
from symagg.kernel.operators import OPERATORS, is_whole
from symagg.kernel.propositions import ANY, NIL, Comparison, Fact
from symagg.kernel.terms import (
    OPTIMA,
    Binder,
    Declaration,
    Expr,
    Operation,
    Range,
    Rational,
    Unknown,
    Variable,
)

_OVER_ANY = ("sup", "inf", *OPTIMA)
LIMITS = {"limit": (1, -1), "limit+": (1,), "limit-": (-1,)}  # With the sides that each takes.


def _no_lemma(name: str) -> Fact:
    raise UndecidedError(f"there is no lemma called {name}")


@dataclass(frozen=True)
class Statement:
    """The claim holds in every model of the hypotheses in which it has a value.

    A model must also meet the `doubts` to refute it: they are what the text may mean as well. With
    a reason in `barred`, no model refutes it. The members of each `independent` group are mutually
    independent. `lemmas` gives a fact that holds whatever its symbols stand for.
    """

    claim: Comparison
    hypotheses: tuple[Fact, ...] = ()
    doubts: tuple[Fact, ...] = ()
    barred: str = ""
    independent: tuple[frozenset[Declaration], ...] = ()
    lemmas: Callable[[str], Fact] = _no_lemma

    def __post_init__(self) -> None:
        for fact in (Fact(self.claim), *self.hypotheses, *self.doubts):
            check_fact(fact, ())


def check_fact(fact: Fact, local: Collection[Variable]) -> None:
    """Refuse a fact that is ill sorted, or has a free variable that is not `local`."""
    known = set(local)
    for variable in fact.variables:
        if variable.serial < 0 or variable in known or not variable.variables <= known | {variable}:
            raise UndecidedError("a variable is bound outside its scope")
        known.add(variable)
    for term in fact.terms:
        if not term.variables <= known:
            raise UndecidedError("a variable is used outside its scope")
        _require("scalar", term)
        _check(term)
    for each in (fact.comparison, *fact.guards):
        if common(each.sides) != SCALAR and each.signs not in (NIL, ANY):
            raise UndecidedError("matrices are compared by an inequality")


def _require(kind: str, term: Expr) -> None:
    """Matrices and events count as scalars here: shapes are checked as a term is built."""
    is_set = isinstance(term, Unknown) and term.head.sort.kind in ("set", "region")
    if is_set != (kind == "set"):
        raise UndecidedError(f"a {'set' if is_set else 'scalar'} stands where a {kind} is needed")


def _binds(name: str, span: Range, points: int) -> bool:
    if name in LIMITS:
        return points == 1 and span == Range()
    if name == "integral":
        return points == 2 if span.interval else not (points or span.is_finite or span.lower)
    series = name == "sum" and bool(span.lower) and not span.interval
    finite = name in ("sum", "prod", "min", "max") and span.is_finite
    return not points and (series or finite or (name in _OVER_ANY and not span.excluding))


@lru_cache(maxsize=2**10)
def _check(term: Expr) -> None:
    kinds = ("scalar",) * len(term.parts)
    if isinstance(term, Variable):
        span = term.range
        if span.within is not None:
            kinds = ("set", *kinds[1:])
        ends = [end for end in span[:2] if isinstance(end, Expr)]
        if ends and (span.within or not (span.interval or all(map(is_whole, ends)))):
            raise UndecidedError("the bounds of a sum are not known to be whole numbers")
        fits = bool(span.lower or span.interval or not span.upper)
        fits &= all(end.shape == SCALAR for end in ends) and (not span.excluding or span.is_finite)
    elif isinstance(term, Unknown):
        symbol = term.head
        fits = len(kinds) == symbol.indices + symbol.arguments + len(symbol.depends)
    elif isinstance(term, Binder):
        fits = _binds(term.head, term.variable.range, len(kinds) - 2)
    elif isinstance(term, Operation):
        record = OPERATORS.get(term.head)
        fits = record is not None and len(kinds) == (
            max(len(kinds), 1) if record.arity is None else record.arity
        )
        fits &= term.head != "size" or term.parts[0].head.sort.kind == "set"
        kinds = record.operands or kinds if record else kinds
    else:
        fits = isinstance(term, Rational)
    if not fits:
        raise UndecidedError("a term has the wrong parts")
    for kind, part in zip(kinds, term.parts, strict=True):
        _require(kind, part)
        _check(part)
