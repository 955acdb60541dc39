"""`prove`: read a claim and its hypotheses, from text or from SymPy, and decide it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from symagg.errors import LimitError, SymaggError
from symagg.notation import Names, names_in, read, read_hypotheses
from symagg.notation.reading import relation_readings
from symagg.prover import Context, Verdict, decide
from symagg.prover.verdict import conjunction
from symagg.terms import Relation, Symbol, Tuple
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
    # SymPy has already turned a hypothesis such as T > 0, for a positive T, into True.
    given = [entry for entry in _listed(assuming) if entry != True]  # noqa: E712
    names = _names([claim, *given])
    steps = _relations(claim, "the claim", lambda text: relation_readings(text, names))
    hypotheses = [
        relation
        for position, hypothesis in enumerate(given, 1)
        for relation, *_ in _relations(
            hypothesis, f"hypothesis {position}", lambda text: zip(read_hypotheses(text, names))
        )
    ]
    if any(relation.sign == "~" for relation in hypotheses):
        raise SymaggError("a hypothesis must be exact; write an approximation as two inequalities")
    groups = [tuple(_symbols(group)) for group in _listed(independent)]
    if not isinstance(independent, str) and all(len(group) == 1 for group in groups):
        groups = [sum(groups, ())] if groups else []  # ["X", "Y"] is one group.
    context = Context(
        tuple(dict.fromkeys([*hypotheses, *_assumed([claim, *given])])),
        None if random is None else frozenset(_symbols(random)),
        frozenset(_symbols(constant)),
        tuple(groups),
        integers=frozenset(_integers([claim, *given])),
    )
    verdicts = tuple(_decided(readings, context) for readings in steps)
    return replace(conjunction(verdicts, "step"), steps=verdicts) if verdicts[1:] else verdicts[0]


def _decided(readings: Sequence[Relation], context: Context) -> Verdict:
    """The verdict on the usual reading. It is wrong only if every other reading is too."""
    verdict = decide(readings[0], context, prune=False)
    for other in readings[1:] if verdict.status == "wrong" else ():
        if (status := decide(other, context, prune=False).status) != "wrong":
            reason = f"it fails as read, but its print also allows {text(other)}, which is {status}"
            return replace(verdict, status="undecided", reason=reason, counterexample=None)
    return verdict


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


def _integers(statements: list[Any]) -> Iterator[str]:
    """The names of SymPy's integer symbols."""
    for statement in statements:
        symbols = getattr(statement, "free_symbols", ())
        yield from _symbols(symbol for symbol in symbols if symbol.is_Symbol and symbol.is_integer)


def _assumed(statements: list[Any]) -> Iterator[Relation]:
    """The signs that SymPy's symbols carry."""
    for statement in statements:
        if not isinstance(statement, str):
            from symagg.terms.conversion import assumed_signs

            yield from assumed_signs(statement)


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
