"""The bounds under which a lasting definition was made. They go wherever its name does."""

from symagg.documents.discourse.tree import Cue
from symagg.documents.scope.facts import Environment, Lifetime, Stated, Usage
from symagg.documents.scope.obligations import Obligation
from symagg.documents.scope.recurrences import as_update
from symagg.documents.shapes import key_of
from symagg.terms import Tuple, free_indices, free_names

MAX_CARRIED = 200


def settings(environment: Environment) -> tuple[tuple[Stated, Stated], ...]:
    """Each definition with each of its bounds, as an example ends."""
    lasting = [
        fact
        for fact in _definitions(environment)
        if fact.lifetime is Lifetime.DOCUMENT and fact.example == environment.example
    ]
    bounds = (f for f in environment.relations if f.lifetime is Lifetime.EXAMPLE)
    found = (
        (definition, bound)
        for bound in bounds
        if not (bound.steps or bound.event or bound.recalled) and bound.relation.sign != "="
        for definition in lasting
        if bound.line <= definition.line
        and _subjects(bound) <= definition.names - free_names(Tuple((*definition.parameters,)))
    )
    return (*environment.settings, *found)[-MAX_CARRIED:]


def carried(obligation: Obligation) -> tuple[Stated, ...]:
    """Those of the names in a step, unless the text has since spoken of what they bound."""
    environment = obligation.environment
    if not environment.settings or not obligation.readings:
        return ()
    own = reached = free_names(obligation.relation)
    for fact in sorted(_definitions(environment), key=lambda each: -each.line) * 2:
        reached |= fact.names if key_of(fact.relation.left)[0] in reached else frozenset()
    anew = {_subjects(f) for f in environment.facts if not (f.steps or as_update(f))}
    said = (d for d, life in environment.descriptions.items() if life < Lifetime.DOCUMENT)
    worded = frozenset[str]().union(*(free_names(Tuple(each.terms)) for each in said))
    worded |= own if Cue.GENERAL in obligation.chain.cues else frozenset()
    found = (
        bound
        for definition, bound in environment.settings
        if environment.has(definition) and key_of(definition.relation.left)[0] in reached
        if _subjects(bound) not in anew and _subjects(bound).isdisjoint(worded)
    )
    return tuple(dict.fromkeys(found))


def _definitions(environment: Environment) -> list[Stated]:
    named = (f for own in environment.bindings.values() for f in own if f.use is Usage.DEFINITION)
    return [*named, *filter(as_update, environment.relations)]


def _subjects(fact: Stated) -> frozenset[str]:
    return fact.names - free_indices(fact.relation)
