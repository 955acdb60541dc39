"""Which of the relations in scope could help to prove a step."""

from collections import Counter
from dataclasses import replace
from itertools import product

from symagg.documents.diagnosis.attempts import Attempt
from symagg.documents.scope.facts import Stated, View
from symagg.documents.shapes import has_families, has_opaque, key_of, letter_of, vocabulary
from symagg.kernel.names import named
from symagg.statements.laws import law_of
from symagg.terms import (
    INVERSE,
    Apply,
    Opaque,
    Quantified,
    Relation,
    Symbol,
    Term,
    children,
    free_indices,
    free_names,
    remembered,
    signs_of,
    walk,
)


def bearing_on(relation: Relation, view: View, opens: bool) -> list[Stated]:
    """The relations in scope that shared names link to this one."""
    # An equation in one unknown speaks only to a step that opens a chain, as its next line.
    usable = [f for f in view.relations if opens or not is_open_equation(f.relation)]
    reached = _subjects(relation, view) | free_names(relation)
    equations = {f: _subjects(f.relation, view) for f in usable if f.relation.sign == "="}
    for _ in range(2):
        linked = {fact for fact, names in equations.items() if names & reached}
        reached = reached.union(*(equations[fact] for fact in linked))
    return [
        f for f in usable if f in linked or (f not in equations and _bears_on(f, reached, view))
    ]


def _bears_on(inequality: Stated, reached: frozenset[str], view: View) -> bool:
    """Whether an inequality is about these names, or bounds one of them by something else."""
    names = vocabulary(inequality.relation) or inequality.names
    plain = not any(map(has_families, children(inequality.relation)))
    bounds = names & reached and (plain or names - reached <= view.environment.bound)
    return bool(bounds) or any(name.endswith("'") for name in names)


def _subjects(relation: Relation, view: View) -> frozenset[str]:
    """A relation's names, with those that their definitions and accents bring in."""
    names = set(vocabulary(relation) or free_names(relation))
    for name in sorted(names):
        names.add(letter_of(name) if name.startswith("bar(") else name)
        for key in product([name.rstrip("'")], (0, 1, 2), (0, 1, 2)):
            names.update(*(vocabulary(fact.relation) for fact in view.bound(key)))
    return frozenset(names)


@remembered
def _quantities(relation: Relation) -> Counter[object]:
    """How often each name or opaque part stands in a relation, other than as an index."""
    names, found = vocabulary(relation), Counter[object]()
    pending: list[Term] = list(children(relation))
    while pending:
        part = pending.pop()
        if isinstance(part, Opaque):
            found[part.spelling] += 1
        elif not isinstance(part, Symbol) or part.name in names:
            found.update(
                [key_of(part)[0].rstrip("'")] * (isinstance(part, Symbol) or _is_unknown(part))
            )
            pending += () if isinstance(part, Symbol) else children(part)
    return found


def pruned(attempt: Attempt) -> Attempt:
    """Without each hypothesis that has an unknown of its own, and so says next to nothing."""
    kept = attempt.context.hypotheses
    while kept:
        uses = Counter(name for each in (attempt.relation, *kept) for name in _quantities(each))
        idle = [
            each
            for each in kept
            if (has_opaque(each) or any(map(has_families, children(each))))
            and any(uses[name] == 1 == count for name, count in _quantities(each).items())
            and not isinstance(each, Quantified)
            and (has_opaque(each) or not free_indices(each))
        ]
        if not idle:
            break
        kept = tuple(each for each in kept if each not in idle)
    return replace(attempt, context=replace(attempt.context, hypotheses=kept))


def is_adrift(attempt: Attempt) -> bool:
    """Whether an equation holds, just once, a function or opaque part that no hypothesis does."""
    known = Counter(_quantities(attempt.relation))
    for each in attempt.context.hypotheses:
        known.update(_quantities(each))
    compound = (p for p in walk(attempt.relation) if _is_unknown(p))
    names = (p.spelling if isinstance(p, Opaque) else key_of(p)[0].rstrip("'") for p in compound)
    return attempt.relation.sign == "=" and any(known[name] == 1 for name in names)


def _is_unknown(term: Term) -> bool:
    """Whether a term is opaque, or a function of which the prover knows nothing."""
    if not isinstance(term, Apply):
        return isinstance(term, Opaque)
    name = named(signs_of(term)[0])
    return not (name.letter in ("p", "P", "B", "norm") or INVERSE in name.labels or law_of(term))


def is_open_equation(relation: Relation) -> bool:
    """Whether this is an equation in one unknown number."""
    plain = relation.sign == "=" and not any(map(has_families, children(relation)))
    return plain and len(free_names(relation)) == 1
