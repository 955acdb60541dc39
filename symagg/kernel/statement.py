"""A statement: declared symbols, closed hypotheses and a claim. It leaves nothing to be guessed."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import lru_cache

from symagg.errors import UndecidedError
from symagg.kernel.operators import OPERATORS, is_whole
from symagg.kernel.propositions import Comparison, Fact
from symagg.kernel.terms import (
    Binder,
    Declaration,
    Expr,
    Operation,
    Rational,
    Unknown,
    Variable,
)

_BINDERS = ("sum", "prod", "min", "max")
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


def _require(kind: str, term: Expr) -> None:
    found = term.head.sort.kind if isinstance(term, Unknown) else "scalar"
    if found != kind:
        if found in ("scalar", "set"):
            raise UndecidedError(f"a {found} stands where a {kind} is needed")
        raise UndecidedError(f"there are no rules yet for a {found}, such as {term.head.name}")


@lru_cache(maxsize=2**10)
def _check(term: Expr) -> None:
    kinds = ("scalar",) * len(term.parts)
    if isinstance(term, Variable):
        span = term.range
        if span.within is not None:
            kinds = ("set", *kinds[1:])
        if (span.lower or span.upper) and (span.within or not all(map(is_whole, span.ends or ()))):
            raise UndecidedError("the bounds of a sum are not known to be whole numbers")
        fits = (span.lower is None) == (span.upper is None)
        fits &= not span.excluding or span[:3] != (None, None, None)
    elif isinstance(term, Unknown):
        symbol = term.head
        fits = len(kinds) == symbol.indices + symbol.arguments + len(symbol.depends)
    elif isinstance(term, Binder):
        limit = term.head in LIMITS
        fits = (limit or term.head in _BINDERS) and len(kinds) == 2 + limit
        fits &= bool(term.variable.parts) != limit
    elif isinstance(term, Operation):
        record = OPERATORS.get(term.head)
        fits = record is not None and len(kinds) == (
            max(len(kinds), 1) if record.arity is None else record.arity
        )
        kinds = record.operands or kinds if record else kinds
    else:
        fits = isinstance(term, Rational)
    if not fits:
        raise UndecidedError("a term has the wrong parts")
    for kind, part in zip(kinds, term.parts, strict=True):
        _require(kind, part)
        _check(part)
