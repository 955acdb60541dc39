"""Which hypotheses constrain the symbols of a step, and so bind a counterexample to it."""

from symagg.documents.shapes import has_families, is_closed, key_of, symbols_in, vocabulary
from symagg.prover import Context, decide
from symagg.terms import Relation, Symbol, Term


def constraining(relation: Relation, hypotheses: tuple[Relation, ...]) -> tuple[Relation, ...]:
    """Without the equations that always hold, or that unknowns of their own can always meet."""
    own = _unknowns(relation)
    if not has_families(relation.left - relation.right):  # w_j >= 0 says nothing of a number w.
        hypotheses = tuple(
            each
            for each in hypotheses
            if not any(s.indices and Symbol(s.name) in own for s in symbols_in(each))
        )
    equations = [each for each in hypotheses if each.sign == "="]
    families = {Symbol(key_of(each)[0]) for each in own}
    spare = {
        each: {u for u in _unknowns(each) - own - families if Symbol(key_of(u)[0]) not in own}
        for each in equations
    }
    idle = {each for each in equations if _always_holds(each)}
    for group in _linked([each for each in equations if each not in idle], spare):
        unknowns = set().union(*(spare[each] for each in group))
        bounded = any(_unknowns(each) & unknowns for each in hypotheses if each.sign != "=")
        if len(unknowns) >= len(group) and not bounded:
            idle.update(group)
    return tuple(each for each in hypotheses if each not in idle)


def _unknowns(relation: Relation) -> set[Term]:
    """The numbers that a relation speaks of. A family with a running index counts as one."""
    names = vocabulary(relation)
    running = {s.name for s in symbols_in(relation) if not all(map(is_closed, s.indices))}
    symbols = (symbol for symbol in symbols_in(relation) if symbol.name in names)
    return {Symbol(s.name) if s.name in running else s for s in symbols}


def _always_holds(equation: Relation) -> bool:
    alike = vocabulary(equation.left) == vocabulary(equation.right) or (
        is_closed(equation.right) and not has_families(equation.left)
    )
    return alike and decide(equation, Context(), refute=False).status == "proved"


def _linked(equations: list[Relation], spare: dict[Relation, set[Term]]) -> list[list[Relation]]:
    """The equations in groups that share spare unknowns."""
    groups: list[list[Relation]] = []
    for equation in equations:
        joined = [group for group in groups if any(spare[each] & spare[equation] for each in group)]
        groups = [group for group in groups if group not in joined]
        groups.append([*(each for group in joined for each in group), equation])
    return groups
