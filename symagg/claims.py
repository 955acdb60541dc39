"""`prove`: read a claim and its hypotheses, from text or from SymPy, and decide it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Any

from symagg.errors import LimitError, SymaggError
from symagg.notation import Names, names_in, read, read_hypotheses
from symagg.notation.reading import implications, relation_readings
from symagg.prover import Context, Verdict, decide
from symagg.prover.verdict import conjunction
from symagg.statements.carried import carried_by
from symagg.statements.occurrences import parts_of
from symagg.terms import (
    ONE,
    Add,
    Constant,
    Moment,
    Number,
    Relation,
    Symbol,
    Tuple,
    children,
    free_names,
    walk,
)
from symagg.terms.printing import text


def prove(
    claim: Any,
    assuming: Any = (),
    *,
    random: Iterable[Any] | None = None,
    constant: Iterable[Any] = (),
    independent: Iterable[Any] = (),
) -> Verdict:
    """Prove a claim from its hypotheses, refute it, or say why it is undecided.

    The claim and each hypothesis is LaTeX, typed mathematics or a SymPy relation. `random` and
    `constant` name the symbols that E, Var and Cov treat so. Each entry of `independent` names
    some mutually independent symbols, as "X, Y" does.

    >>> prove("sqrt(x^2) = x", assuming=["x >= 0"]).status
    'proved'
    """
    if isinstance(claim, str) and (pairs := implications(claim)):
        known = _listed(assuming)
        decided = partial(prove, random=random, constant=constant, independent=independent)
        each = tuple(decided(b, [*known, a]) for a, b in pairs)
        return replace(conjunction(each, "implication"), steps=each) if each[1:] else each[0]
    # SymPy has already turned a hypothesis such as T > 0, for a positive T, into True.
    given = [entry for entry in _listed(assuming) if entry != True]  # noqa: E712
    names = _names([claim, *given])
    steps, hypotheses = _read(claim, given, names)
    if names and (unknowns := frozenset(_unknowns(steps, hypotheses))):
        names = replace(names, unknowns=names.unknowns | unknowns)
        steps, hypotheses = _read(claim, given, names)
    carried = carried_by([claim, *given])
    if any(relation.sign == "~" for relation in hypotheses):
        raise SymaggError("a hypothesis must be exact; write an approximation as two inequalities")
    groups = [tuple(_symbols(group)) for group in _listed(independent)]
    if not isinstance(independent, str) and all(len(group) == 1 for group in groups):
        groups = [sum(groups, ())] if groups else []  # ["X", "Y"] is one group.
    laws = names.measures | names.spreads if names else ()
    context = Context(
        tuple(dict.fromkeys([*hypotheses, *carried.signs])),
        None if random is None else frozenset(_symbols(random)),
        frozenset(_symbols(constant)),
        tuple(groups),
        integers=carried.integers,
        laws=frozenset(law[1:] for law in laws if law),
    )
    verdicts = tuple(
        _unless_doubted(
            decide(readings[0], context, prune=False),
            chain(carried.unread, _other_readings(readings, context, given, names)),
        )
        for readings in steps
    )
    return replace(conjunction(verdicts, "step"), steps=verdicts) if verdicts[1:] else verdicts[0]


def _read(
    claim: Any, given: list[Any], names: Names | None
) -> tuple[list[Sequence[Relation]], list[Relation]]:
    """The readings of each step of the claim, and the usual reading of each hypothesis."""
    steps = _relations(claim, "the claim", lambda text: relation_readings(text, names))
    return steps, [
        relation
        for position, hypothesis in enumerate(given, 1)
        for relation, *_ in _relations(
            hypothesis, f"hypothesis {position}", lambda text: zip(read_hypotheses(text, names))
        )
    ]


def _unknowns(steps: list[Sequence[Relation]], hypotheses: list[Relation]) -> Iterator[str]:
    """Which of e and pi are not the constants: e = y - x, 0 < pi < 1, Var(e), y = f + e."""
    for each in hypotheses:
        if isinstance(each.left, Constant) and each.left.name != "oo":
            right = each.right
            small = isinstance(right, Number) and right.value <= 1
            defines = bool(free_names(right)) and not isinstance(right, Symbol)
            if (small and each.sign[0] in "<=") or (defines and each.sign == "="):
                yield each.left.name
    relations = (*(readings[0] for readings in steps), *hypotheses)
    for each in (each for each in hypotheses if each.sign == "="):
        for side in (side for side in children(each) if isinstance(side, Add) and free_names(side)):
            yield from ["e"] * (Constant("e") in (*side.terms, each.right))
        yield from ["pi"] * (isinstance(each.left, Moment) and each.right == Constant("pi"))
    for relation in relations:
        yield from ["pi"] * (ONE - Constant("pi") in parts_of(relation, Add))
        for moment in parts_of(relation, Moment):
            for operand in (each for each in moment.arguments if not free_names(each)):
                yield from ("e" for part in walk(operand) if part == Constant("e"))


def _unless_doubted(verdict: Verdict, doubts: Iterator[str]) -> Verdict:
    """A claim is wrong only if it is so however the input is understood."""
    if verdict.status == "wrong" and (doubt := next(doubts, None)):
        reason = f"it fails as read, but {doubt}"
        return replace(verdict, status="undecided", reason=reason, counterexample=None)
    return verdict


def _other_readings(
    readings: Sequence[Relation], context: Context, given: list[Any], names: Names | None
) -> Iterator[str]:
    """The other readings of the claim, or of one hypothesis, under which it is not wrong."""
    for other in readings[1:]:
        if (status := decide(other, context, prune=False).status) != "wrong":
            yield f"its print also allows {text(other)}, which is {status}"
    for source in (each for each in given if isinstance(each, str)):
        with suppress(SymaggError):  # A quantifier or a declaration has its usual reading alone.
            for usual, *others in relation_readings(source, names):
                for other in others:
                    changed = tuple(other if each == usual else each for each in context.hypotheses)
                    found = decide(readings[0], replace(context, hypotheses=changed), prune=False)
                    if found.status != "wrong":
                        yield f"it is {found.status} if a hypothesis is read as {text(other)}"


def _listed(items: Any) -> list[Any]:
    return list(items) if isinstance(items, Iterable) and not isinstance(items, str) else [items]


def _names(statements: list[Any]) -> Names | None:
    """What the texts show about their names. An unreadable text is reported later, by place."""
    try:
        return names_in(statement for statement in statements if isinstance(statement, str))
    except SymaggError:
        return None


def _relations(
    statement: Any, where: str, reader: Callable[[str], Iterable[Sequence[Relation]]]
) -> list[Sequence[Relation]]:
    """The readings of each relation in a statement."""
    try:
        if isinstance(statement, str):
            return list(reader(statement))
        from symagg.terms.conversion import relation_from_sympy

        return [[relation_from_sympy(statement)]]
    except RecursionError:
        raise LimitError(f"{where}: it is nested too deeply") from None
    except SymaggError as error:
        kind = LimitError if isinstance(error, LimitError) else SymaggError
        raise kind(f"{where}: {error}") from None


def _symbols(entries: Any) -> Iterator[str]:
    """The names in "X, Y", or in a list of such texts and SymPy symbols."""
    for entry in _listed(entries):
        if isinstance(entry, str):
            term = read(f"({entry})")
        else:
            from symagg.terms.conversion import from_sympy

            term = from_sympy(getattr(entry, "label", entry))
        for item in term.items if isinstance(term, Tuple) else (term,):
            if not isinstance(item, Symbol) or any(not isinstance(i, Symbol) for i in item.indices):
                raise SymaggError(
                    f"expected a symbol or a whole family, such as X or X_i, and got {text(item)}"
                )
            yield item.name
