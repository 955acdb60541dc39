"""A formula by cases, as a sum in which each value has the indicator of its case."""

from functools import partial, reduce

from symagg.notation.events import event
from symagg.notation.lists import Lower, items, parted
from symagg.notation.syntax import Node
from symagg.terms import (
    INFINITY,
    ONE,
    Call,
    Div,
    Event,
    Number,
    Pow,
    Term,
    free_names,
    rebuild,
    walk,
)


def cases(inner: Node, lower: Lower) -> Term:
    """The first case that holds gives the value. One of them must."""
    rows = [_row(row, lower) for row in parted(items(inner), "\\\\")]
    compared = [
        free_names(part)
        for _, holds in rows
        for part in (walk(holds) if holds else ())
        if isinstance(part, Event) and part.sign not in ("and", "or", "not")
    ]
    subjects = frozenset.intersection(*compared) or frozenset.union(*compared) if compared else None
    terms: list[Term] = []
    none: list[Term] = []
    for value, holds in rows:
        own = [*none, holds] if holds else none
        value = _confined(reduce(Term.__mul__, own), subjects, value) if subjects and own else value
        terms.append(reduce(Term.__mul__, [*own, value]))
        if holds is None:
            return reduce(Term.__add__, terms)
        none.append(Event("not", (holds,)))
    return Call("where>", (reduce(Term.__add__, terms), ONE - reduce(Term.__mul__, none)))


def _row(row: list[Node], lower: Lower) -> tuple[Term, Term | None]:
    value, *conditions = parted(row, "&")
    if value[1:] or len(conditions) != 1:
        raise row[0].refusal("each of the cases needs a value and a condition")
    if (own := lower(value[0])) in (INFINITY, -INFINITY):
        raise value[0].refusal("a case that is infinite is beyond the notation")
    last = conditions[0][0].text == "otherwise"
    return own, None if last else event(conditions[0], lower, symbols=False)


def _confined(case: Term, subjects: frozenset[str], term: Term) -> Term:
    """Outside its case, log x becomes log 1. If it had no value there, nor would the whole sum."""

    def safe(operand: Term) -> Term:
        return case * operand + ONE - case if subjects & free_names(operand) else operand

    match term := rebuild(term, partial(_confined, case, subjects)):
        case Div(above, below):
            return Div(above, safe(below))
        case Call("log" | "sqrt" | "gamma" | "factorial" as name, (operand,)):
            return Call(name, (safe(operand),))
        case Pow(base, power) if not (isinstance(power, Number) and power.value.denominator == 1):
            return Pow(safe(base), power)
    return term
