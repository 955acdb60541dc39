"""Which symbols are random. This is the one place where that is guessed."""

from collections.abc import Collection, Sequence

from symagg.kernel.names import named
from symagg.statements.context import Context
from symagg.statements.occurrences import head_of, parts_of, scoped
from symagg.terms import ONE, Apply, Moment, Relation, Term, free_names, rebuild


def is_random_by_custom(spelling: str) -> bool:
    name = named(spelling)
    capital = len(name.letter) == 1 and name.letter.isupper()
    return capital or "hat" in name.marks or name.letter in ("epsilon", "varepsilon", "xi")


def exposed(term: Term | Relation) -> frozenset[str]:
    """The free names that stand outside every E, Var and Cov."""

    def hide(part: Term) -> Term:
        return ONE if isinstance(part, Moment) else rebuild(part, hide)

    return free_names(term.map(hide) if isinstance(term, Relation) else hide(term))


def _unfolded(names: Collection[str], definitions: Sequence[Relation]) -> set[str]:
    """These names, with those of its definition in the place of each that is defined."""
    found = set(names)
    for definition in [*definitions] * len(definitions):
        if (head := head_of(definition.left)) and head.name in found:
            found = (found | exposed(definition.right) - free_names(definition.left)) - {head.name}
    return found


def _averaged(relations: Sequence[Relation], definitions: Sequence[Relation]) -> list[set[str]]:
    """The names in each E, Var and Cov."""
    return [
        _unfolded(set().union(*map(exposed, moment.arguments)).difference(bound), definitions)
        for relation in relations
        for moment, bound in scoped(relation)
        if isinstance(moment, Moment)
    ]


def random_names(
    relations: Sequence[Relation],
    definitions: Sequence[Relation],
    context: Context,
    never: Collection[str],
) -> tuple[frozenset[str], frozenset[str]]:
    """The random names, and the other names under a mean. Those in `never` count or run.

    By custom, capitals, hats, epsilon and xi are random under a mean, or in an equation with
    something random. A function is only as random as its arguments, unless it has a hat.
    If a mean holds none of them, its names that stand only under means are.
    """
    random = set[str]().union(*context.independent)
    functions = {part.function.name for each in relations for part in parts_of(each, Apply)}
    never = {*never, *(name for name in functions if "hat" not in named(name).marks)}
    moments = [names - never for names in _averaged(relations, definitions)]
    inside = set[str]().union(*moments)
    if context.random is not None:
        return context.random | random, frozenset(inside - context.random - random)
    barred = {*context.constant, *never}
    random |= set(filter(is_random_by_custom, inside - barred))
    plain = [each for each in relations if each not in definitions]
    outside = [_unfolded(exposed(each), definitions) for each in plain] if moments else []
    for names in sorted(moments, key=len):
        if not names & random:
            random |= names.difference(barred, *outside)
    for _ in outside:
        for relation, names in zip(plain[1:], outside[1:], strict=True):
            if relation.sign == "=" and names & random:
                random |= set(filter(is_random_by_custom, names - barred))
    return frozenset(random), frozenset(inside - random)
