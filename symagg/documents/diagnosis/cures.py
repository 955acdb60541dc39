"""The conditions that authors often leave unstated, as attempts that assume one of them."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from symagg.documents.diagnosis.attempts import Attempt
from symagg.documents.shapes import (
    integer_of,
    is_closed,
    is_head,
    is_simple,
    key_of,
    letter_of,
    moments_in,
    symbols_in,
)
from symagg.prover import Verdict
from symagg.statements.occurrences import shifted
from symagg.statements.widths import is_capital
from symagg.terms import (
    ONE,
    ZERO,
    Add,
    Apply,
    Big,
    Call,
    Moment,
    Number,
    Pow,
    Relation,
    Space,
    Symbol,
    Term,
    children,
    free_indices,
    free_variables,
    walk,
)
from symagg.terms.printing import text

Cure = tuple[Attempt, Callable[[Verdict], str]]  # With the name of what its proof then used.
_MOST_NAMED = 6
_WEIGHTS = ("w", "v", "p", "q", "f", "pi", "alpha", "lambda", "omega", "theta")
_COUNTS = frozenset(map(Symbol, "nmkMNKT"))


def depends_on_signs(relation: Relation) -> bool:
    """Whether the truth of a relation could turn on the signs of its symbols."""
    return relation.sign != "=" or any(
        (isinstance(part, Call) and part.name != "exp")
        or (isinstance(part, Pow) and integer_of(part.exponent) is None)
        for part in walk(relation)
    )


def _unknowns(attempt: Attempt) -> list[Term]:
    relation = attempt.relation
    indices = free_indices(relation) | {p.index for p in walk(relation) if isinstance(p, Big)}
    indices -= {"n", "M"}
    wide = attempt.context.matrices
    heads = (part for part in walk(relation) if is_head(part) and key_of(part) not in wide)
    plain = (head for head in heads if head not in set(map(Symbol, indices | {"I"})))
    return list(dict.fromkeys(plain))


def _assuming(attempt: Attempt, *conditions: Relation) -> Cure:
    def named(verdict: Verdict) -> str:
        return " and ".join(
            text(each) for each in conditions if each in verdict.used or not verdict.used
        )

    return attempt.assuming(*conditions), named


def of_sign(attempt: Attempt) -> Iterator[Cure]:
    """A few symbols are positive, or lie between 0 and 1. A mere bound is not cured by itself."""
    relation, unknowns = attempt.relation, _unknowns(attempt)
    bound = all(map(is_simple, children(relation)))
    if not depends_on_signs(relation) or (bound and relation.sign != "="):
        return
    positive = [Relation(each, ">", ZERO) for each in unknowns]
    yield _assuming(attempt, *positive)
    shares = [each for each in unknowns if each not in _COUNTS]
    if 0 < len(shares) <= _MOST_NAMED // 2:
        yield _assuming(attempt, *positive, *(Relation(each, "<", ONE) for each in shares))


def of_start(attempt: Attempt) -> Iterator[Cure]:
    """A sequence starts at zero, where a sum from 1 reaches back to that member."""
    for big in (part for part in walk(attempt.relation) if isinstance(part, Big)):
        for each in symbols_in(big.body) if big.lower == ONE else ():
            if list(map(shifted, each.indices)) == [(big.index, -1)]:
                yield _assuming(attempt, Relation(Symbol(each.name, (ZERO,)), "=", ZERO))


def of_symmetry(attempt: Attempt) -> Iterator[Cure]:
    """A square matrix is symmetric."""
    wide = {name for name, *_ in attempt.context.matrices}
    symbols = (each for each in dict.fromkeys(symbols_in(attempt.relation)) if is_capital(each))
    squares = [each for each in symbols if each.name in wide and each.name != "X"]
    for each in squares if len(squares) <= _MOST_NAMED // 2 else ():
        symmetric = Relation(each, "in", Space("symmetric"))
        yield attempt.assuming(symmetric), partial(_said, f"{text(each)} is symmetric")


def of_normalisation(attempt: Attempt) -> Iterator[Cure]:
    """A family of weights or probabilities sums to one."""
    totals = [each for each in _totals(attempt.relation) if each not in children(attempt.relation)][
        :_MOST_NAMED
    ]
    for group in [[total] for total in totals] + ([totals] if len(totals) > 1 else []):
        sums = [Relation(total, "=", ONE) for total in group]
        yield _assuming(attempt, *sums)
        if depends_on_signs(attempt.relation):
            members = (part for total in group for part in _members(total))
            yield _assuming(attempt, *sums, *(Relation(member, ">", ZERO) for member in members))


def _members(total: Term) -> tuple[Term, ...]:
    return (
        (total.body,) if isinstance(total, Big) else total.terms if isinstance(total, Add) else ()
    )


def _totals(relation: Relation) -> Iterator[Term]:
    found: dict[str, Term] = {}
    for big in (part for part in walk(relation) if isinstance(part, Big)):
        for part in walk(big.body):
            if isinstance(part, Symbol | Apply) and free_variables(part) == {big.index}:
                name = (part.function if isinstance(part, Apply) else part).name
                if part != Symbol(big.index) and letter_of(name) in _WEIGHTS:
                    found.setdefault(name, replace(big, operator="sum", body=part, excluding=()))
    numbered: dict[str, list[Term]] = {}
    for symbol in dict.fromkeys(symbols_in(relation)):
        if len(symbol.indices) == 1 and isinstance(symbol.indices[0], Number):
            numbered.setdefault(symbol.name, []).append(symbol)
        elif symbol.name in ("p", "q") and not symbol.indices:
            numbered.setdefault("", []).append(symbol)
    yield from found.values()
    for name, members in numbered.items():
        if len(members) > 1 and name in ("", *_WEIGHTS):
            yield Add(tuple(members))


def of_chance(attempt: Attempt) -> Iterator[Cure]:
    """Variables are independent or centred, or one of them is constant."""
    random, context = attempt.decided().random, attempt.context
    variables = [s for s in dict.fromkeys(symbols_in(attempt.relation)) if s.name in random][
        :_MOST_NAMED
    ]
    if not variables or (
        any(map(is_closed, children(attempt.relation)))
        and len(list(moments_in(attempt.relation))) == 1 == len(variables)
    ):
        return
    independent = replace(attempt, context=replace(context, independent=(random,)))
    words = f"{', '.join(map(text, variables))} are independent"
    if variables[1:] or variables[0].indices:
        yield independent, lambda _: words
    for centred in (Relation(Moment("E", (each,)), "=", ZERO) for each in variables):
        yield _assuming(attempt, centred)
        if variables[1:]:
            yield independent.assuming(centred), partial(_said, f"{words} and {text(centred)}")
    for name in random[:_MOST_NAMED] if random[1:] else ():
        fixed = replace(context, random=frozenset(random) - {name})
        yield replace(attempt, context=fixed), partial(_said, f"{name} is a constant")


def _said(words: str, _: Verdict) -> str:
    return words
