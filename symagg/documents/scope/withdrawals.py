"""What the words of a sentence take out of scope, with no formula to say so."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from symagg.documents.discourse.tree import Chain, Cue, Description, Sense, Sentence, Trait
from symagg.documents.scope.facts import Environment, Lifetime, Stated, Usage
from symagg.documents.scope.recording import is_on_weights
from symagg.documents.shapes import has_tuples, key_of, slots, vocabulary
from symagg.terms import ZERO, Big, Matrix, Moment, Symbol, children, free_names, walk

_APART = (Trait.INDEPENDENT, Trait.UNCORRELATED)
_CURVED = (Trait.CONVEX, Trait.CONCAVE)


def withdrawn(environment: Environment, sentence: Sentence, case: Sequence[Stated]) -> Environment:
    """The environment in which to read a sentence. `case` is what was last supposed."""
    cues = sentence.cues
    if Cue.OTHER_CASE in cues:
        environment = environment.without(case)
    if Cue.ALTERING in cues and not sentence.chains:
        environment = environment.without(f for f in environment.local if f.use is Usage.VALUE)
    apart = [each for each in environment.descriptions if each.trait in _APART]
    acts = Cue.ACTING in cues
    if (
        Cue.DEPENDENCE in cues
        or (acts and Cue.CHANCE in cues)
        or any(_ties(chain, environment) for chain in sentence.chains)
    ):
        environment = environment.doubting(apart)
    if acts:  # On something that only words name, which may be any number of the example.
        environment = environment.doubting(f for f in environment.local if is_case(f, environment))
    if Cue.FREEING in cues:
        stated = (f for f in environment.relations if not f.steps and is_on_weights(f.relation))
        environment = environment.doubting(stated)
    if Cue.HAPPENING in cues:
        values = (f for f in environment.local if f.use is Usage.VALUE)
        environment = environment.doubting(f for f in values if is_case(f, environment))
    anew = {d.terms[0] for d in sentence.descriptions if d.trait in (*_CURVED, Trait.RENAMED)}
    curved = (each for each in environment.descriptions if each.trait in (*_CURVED, Trait.CONFINED))
    environment = environment.doubting(
        each for each in curved if Cue.UNCURVED in cues or each.terms[0] in anew
    )
    for description in sentence.descriptions:
        if description.trait is Trait.RENAMED:
            environment = environment.hiding(_meanings(environment, description), Lifetime.EXAMPLE)
        elif description.trait is Trait.MOVING:
            values = (f for f in _meanings(environment, description) if f.use is Usage.VALUE)
            environment = environment.hiding(values, Lifetime.SENTENCE)
    if Cue.SCALING in cues:
        environment = environment.doubting(
            f for own in environment.bindings.values() for f in own if f.scaled
        )
    environment = changed(environment, (each for each in sentence.descriptions if not each.last))
    if Cue.GENERAL in cues:
        ranged = (c.sides[0] for c in sentence.chains if c.links[0].form is Sense.MEMBERSHIP)
        subjects = [*sentence.mentions, *filter(None, ranged)]
        subjects = subjects or [side for c in sentence.chains for side in c.sides if side]
        names = frozenset[str]().union(*map(free_names, subjects))
        own = (f for f in environment.facts if is_case(f, environment))
        about = (f for f in own if vocabulary(f.relation) and vocabulary(f.relation) <= names)
        # Where the setting has made ρ a probability vector, "for any ρ" means any such vector.
        bare = frozenset[str]().union(*map(free_names, sentence.mentions))
        sorts = [f for f in environment.facts if f.worded and f.example < environment.example]
        about = (f for f in about if not (f in sorts and f.names & bare))
        environment = environment.hiding(about, Lifetime.SENTENCE)
    return environment


def set_aside(environment: Environment, facts: Sequence[Stated]) -> Environment:
    """What stands of weights returns after this example. The sign of another family does not."""
    if not facts:
        return environment
    sums = (f.relation for f in environment.relations if isinstance(f.relation.left, Big))
    weights = frozenset[str]().union(*map(vocabulary, filter(is_on_weights, sums)))
    standing = (f for f in facts if environment.has(f) and f.names & weights)
    hidden = environment.hiding(standing, Lifetime.EXAMPLE).hidden
    return replace(environment.doubting(facts), hidden=hidden)


def framed(environment: Environment, setting: Sequence[Stated]) -> Environment:
    """For one sentence that opens with a case of its own in words, as "for a biased coin" is."""
    own = (f for f in environment.facts if is_case(f, environment) and f not in setting)
    cases = [f for f in own if f.use is Usage.RELATION or not slots(f.relation.left)]
    hidden = environment.hiding(cases, Lifetime.SENTENCE).hidden
    return replace(environment.doubting(cases), hidden=hidden)


def changed(environment: Environment, said: Iterable[Description]) -> Environment:
    """Without the value and the bounds of each symbol that words do something to."""
    for description in (each for each in said if each.trait is Trait.CHANGED):
        values = (f for f in _meanings(environment, description) if not f.parameters)
        bounds = (f for f in environment.relations if description.terms[0] in children(f.relation))
        environment = environment.doubting((*values, *bounds))
    return environment


def _meanings(environment: Environment, description: Description) -> list[Stated]:
    name = description.terms[0]
    keys = ((*key_of(name)[:2], count) for count in range(3) if isinstance(name, Symbol))
    return [fact for key in keys for fact in environment.bindings.get(key, ())]


def _ties(chain: Chain, environment: Environment) -> bool:
    """Whether a supposed equation ties variables that were called independent."""
    left, right = chain.sides[0], chain.sides[-1]
    apart = environment.names(Trait.INDEPENDENT) | environment.names(Trait.UNCORRELATED)
    covaries = isinstance(left, Moment) and left.name == "Cov" and right != ZERO
    defined = key_of(left)[0] in apart and right is not None and not slots(left or right)
    return chain.role.assumes and len(chain.names & apart) > 1 and (covaries or defined)


def is_case(fact: Stated, environment: Environment) -> bool:
    """Whether a fact narrows this example: a hypothesis or a value, but no vector of data."""
    own = fact.lifetime is Lifetime.EXAMPLE and not fact.steps and fact not in environment.resumed
    listed = fact.use is Usage.VALUE and any(isinstance(p, Matrix) for p in walk(fact.relation))
    return (
        own and fact.use is not Usage.DEFINITION and not (listed or has_tuples(fact.relation.right))
    )
