"""The conditions under which a term has a value."""

from collections.abc import Iterator
from enum import Enum, auto
from functools import lru_cache
from itertools import permutations
from typing import NamedTuple

from symagg.kernel.evaluation import rational_value
from symagg.kernel.operators import OPERATORS, is_whole
from symagg.kernel.propositions import (
    ANY,
    NEGATIVE,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    POSITIVE,
    Comparison,
    Fact,
)
from symagg.kernel.terms import (
    ONE,
    Binder,
    Expr,
    Operation,
    Rational,
    Unknown,
    Variable,
    ordered,
    variables_of,
    walk,
)


class Need(Enum):
    """How a term needs a condition."""

    DIVISOR = auto()  # Without it there is no value.
    DOMAIN = auto()  # Nor without this, which is that of a logarithm, a root or the like.
    USUAL = auto()  # Without it there may be a value, but the usual formula does not give it.


class Condition(NamedTuple):
    fact: Fact
    need: Need


def conditions(*terms: Expr) -> list[Condition]:
    """What these terms need, the inner conditions first."""
    return list(dict.fromkeys(each for term in terms for each in _conditions(term)))


def implied(*terms: Expr) -> list[Fact]:
    """What a hypothesis about these terms implies: that they have values.

    It does not imply what a function was merely given on, nor what a product can do without.
    """
    parts = [part for term in terms for part in walk(term)]
    provisos = {part.parts[1] for part in parts if str(part.head).startswith("where")}
    spared = (each for part in parts if part.head == "mul" for each in _spared(part.parts))
    provisos.update(each.fact.comparison.left for each in conditions(*spared))
    found = (each.fact for each in conditions(*terms) if each.need != Need.USUAL)
    return [fact for fact in found if fact.comparison.left not in provisos]


def _spared(factors: tuple[Expr, ...]) -> Iterator[Expr]:
    """What needs no value where another factor is 0: all beside an indicator, and 0 log 0."""
    for factor, other in permutations(factors, 2):
        if any(is_step(part) for part in walk(other)):
            yield factor
        for part in walk(factor):
            shared = part.symbols & other.symbols or part.variables & other.variables
            yield from [part] if part.head == "log" and shared else ()


def is_step(term: Expr) -> bool:
    """Whether a term is an event, or an operator whose value jumps."""
    if isinstance(term, Unknown):
        return term.head.sort.kind == "event"
    return isinstance(term, Operation) and OPERATORS[term.head].whole == "always"


@lru_cache(maxsize=2**12)
def _conditions(term: Expr) -> tuple[Condition, ...]:
    if isinstance(term, Variable) or not term.parts:
        return ()
    if isinstance(term, Binder):
        return tuple(_of_binder(term))
    if term.head == "slope":
        slope, body = term.parts
        extra = (each._replace(need=Need.USUAL) for each in _conditions(slope))
        return (
            *(Condition(f, Need.DIVISOR if n == Need.DOMAIN else n) for f, n in _conditions(body)),
            *extra,
        )
    own = _of_operation(term) if isinstance(term, Operation) else ()
    return (*conditions(*term.parts), *own)


def _of_operation(term: Operation) -> Iterator[Condition]:
    if term.head == "pow":
        yield from _of_power(term, *term.parts)
    record = OPERATORS[term.head]
    for needed in record.domain(*term.parts):
        principal = record.principal and needed.signs != NONZERO
        yield Condition(Fact(needed), Need.DOMAIN if principal else Need.DIVISOR)
    polynomial = term.head == "binomial" and rational_value(term.parts[1]) is not None
    if term.head != "sign" and not polynomial:
        yield from (Condition(Fact(usual), Need.USUAL) for usual in record.usual(*term.parts))


def _of_power(power: Expr, base: Expr, exponent: Expr) -> Iterator[Condition]:
    value = rational_value(exponent)
    if value is not None and value.q % 2 == 0:
        yield Condition(Fact(Comparison(base, NONNEGATIVE if value > 0 else POSITIVE)), Need.DOMAIN)
    elif value is not None and value < 0:
        yield Condition(Fact(Comparison(base, NONZERO)), Need.DIVISOR)
    elif value is None and is_whole(exponent):
        guard = Comparison(exponent, NEGATIVE)
        yield Condition(Fact(Comparison(base, NONZERO), (), (guard,)), Need.DIVISOR)
    elif value is None:
        # A negative base takes some exponents, so no sign follows from the power's having a value.
        yield Condition(Fact(Comparison(power, ANY)), Need.DIVISOR)


def _of_binder(binder: Binder) -> Iterator[Condition]:
    variable = binder.variable
    span = variable.range
    yield from conditions(*span.terms, *binder.parts[2:])
    if not (span.is_finite or binder.head.startswith("limit")):
        # Where a formula in the variable has no value on its range, no condition can give it one.
        for fact, need in _conditions(binder.body):
            if span.within or not _is_explicit(fact, variable):
                yield Condition(fact._replace(variables=(variable, *fact.variables)), need)
        return
    if binder.head.startswith("limit"):
        # What depends on the variable is needed only near the point: see `limits`.
        inner = _conditions(binder.body)
        yield from (each for each in inner if not mentions(each.fact, variable))
        return
    if binder.head not in ("sum", "prod"):
        if not span.excluding:
            yield Condition(Fact(Comparison(span.size, NONNEGATIVE, ONE)), Need.DIVISOR)
    elif span.ends:
        # Texts disagree on a sum whose upper end is more than one below its lower end.
        lower, upper = span.ends
        before = Rational(lower.value - 1) if isinstance(lower, Rational) else lower - 1
        yield Condition(Fact(Comparison(before, NONPOSITIVE, upper)), Need.USUAL)
    for fact, need in _conditions(binder.body):
        yield Condition(fact._replace(variables=(variable, *fact.variables)), need)


def _is_explicit(fact: Fact, variable: Variable) -> bool:
    """Whether a fact holds the variable other than as an index or an argument."""

    def is_bare(term: Expr) -> bool:
        inner = variable in term.variables and not isinstance(term, Unknown)
        return term == variable or (inner and any(map(is_bare, term.parts)))

    return any(map(is_bare, fact.terms))


def mentions(fact: Fact, variable: Variable) -> bool:
    return variable in variables_of(fact.terms)


def without_idle(fact: Fact) -> Fact:
    """A fact without the variables that it does not use. That is stronger on an empty range."""
    used = variables_of(fact._replace(variables=()).terms)
    return fact._replace(variables=tuple(each for each in fact.variables if each in used))


def positive_base(fact: Fact) -> Fact:
    """For the fact that a power has a value, the usual condition that ensures it."""
    base = fact.comparison.left.parts[0]
    return without_idle(fact._replace(comparison=Comparison(base, POSITIVE)))


def closure(fact: Fact, but: Expr) -> Fact:
    """A fact for all values of its free variables, but for one."""
    outer = ordered(variables_of(fact.terms).difference(fact.variables, [but]))
    return fact._replace(variables=(*outer, *fact.variables))
