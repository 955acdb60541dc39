"""The setting of a page: what its text says of a name on bringing it in, as in "fix η > 0".

That is part of the name's meaning, so it returns wherever the text goes on with what it defined.
What is supposed later, of names that are already there, is a case and ends with its example.
"""

from collections.abc import Iterable

from symagg.documents.discourse.tree import Cue, Description, Genre, Sense, Sentence, Trait
from symagg.documents.scope.facts import Environment, Lifetime, Stated, Usage, View
from symagg.documents.scope.recurrences import as_update, updates
from symagg.documents.shapes import (
    has_families,
    has_tuples,
    is_closed,
    is_head,
    is_simple,
    key_of,
    letter_of,
    slots,
    vocabulary,
)
from symagg.terms import ONE, ZERO, Matrix, Symbol, Term, Tuple, children, free_names

MAX_DECLARED = 40
MAX_LINES = 6
_CAUTIONS = (Trait.VAGUE, Trait.VARYING, Trait.BINARY)  # These only hold a verdict back.
_BOUNDS = {Cue.OF_A_SYMBOL, Cue.LIFTING, Cue.OTHER_CASE, Cue.ASSUMING}
_CASES = {Cue.OTHER_CASE, Cue.CONTRADICTION, Cue.PROVISIONAL}


class Declarations:
    """`declared` holds each fact with the names that it brought in."""

    def __init__(self) -> None:
        self.declared: dict[Stated, frozenset[str]] = {}
        self.cautions: dict[Description, None] = {}
        self.carried: list[Stated] = []  # Those in scope that an earlier example declared.
        self.due: set[Stated] = set()  # Those that should be in scope, unless they were withdrawn.
        # The names in the relations so far, in those of earlier sentences, and paragraphs.
        self.related = self.met = self.old = frozenset[str]()
        self.cased = False  # This example is a case.

    def note(self, facts: Iterable[Stated], sentence: Sentence, environment: Environment) -> None:
        """Take in a sentence of running text."""
        self.cased |= bool(sentence.cues & _CASES)
        for fact in (f for f in facts if f.lifetime is Lifetime.EXAMPLE):
            local = not fact.steps and (self.cased or Cue.FRAMED in sentence.cues)
            if not local and (names := self._brought(fact, environment)):
                self.declared[fact] = names
                self.due.add(fact)
        self.declared = dict(list(self.declared.items())[-MAX_DECLARED:])
        self.cautions |= {
            each: None for each in environment.descriptions if each.trait in _CAUTIONS
        }
        self.met = self.related

    def _brought(self, fact: Stated, environment: Environment) -> frozenset[str]:
        head, body = children(fact.relation)
        names = vocabulary(fact.relation) or fact.names
        if _is_of_rounds(fact) or _is_data(fact):
            return frozenset({key_of(head)[0]})
        if fact.use is not Usage.RELATION:  # A value, or a formula in its own letters, is local.
            return frozenset([key_of(head)[0]] * bool(free_names(body) - free_names(head)))
        if fact.steps:  # Of the equations, only those between rounds say more than a definition.
            telling = fact.relation.sign != "=" or "t" in fact.names
            if not telling and any(updates(View(environment), key_of(head))):
                return frozenset({key_of(head)[0]})
            return names & environment.bound if telling else frozenset()
        if fact.worded:
            return names
        return names - (self.old if has_families(head - body) else self.met)

    def close(self, environment: Environment) -> None:
        """At the end of an example. What it has withdrawn does not return."""
        gone = {fact for fact in self.due if not environment.has(fact)}
        self.declared = {f: names for f, names in self.declared.items() if f not in gone}
        self.due, self.cased = set(), False
        self.old = self.met = self.related

    def opened(self, environment: Environment, kind: Genre) -> Environment:
        """With the declarations of the names that this section goes on with."""
        symbols = environment.section.symbols
        shown = frozenset(each.name for each in symbols)
        lasting = [f for own in environment.bindings.values() for f in own]
        lasting += (f for f in self.declared if f.use is Usage.DEFINITION)
        inputs: dict[str, frozenset[str]] = {}
        for fact in (f for f in lasting if not _is_of_rounds(f)):
            own = {key_of(each)[0] for each in fact.parameters if not _is_greek(key_of(each)[0])}
            name = key_of(fact.relation.left)[0]
            inputs[name] = inputs.get(name, frozenset()) | fact.names - own
        defined = _closure(shown & inputs.keys(), inputs)
        # A recurrence may be of an earlier method, unless what was defined by it is used.
        methods = [f for f, names in self.declared.items() if as_update(f) and names <= defined]
        inputs |= {key_of(fact.relation.left)[0]: fact.names for fact in methods}
        if kind is not Genre.EXAMPLE:  # A Greek letter or a family is seldom used twice over.
            rates = (filter(_is_greek, f.names) for f in self.declared if as_update(f))
            used = frozenset[str]().union(
                *inputs.values(), *rates, *self.declared.values() if defined else ()
            )
            defined |= {s.name for s in symbols if s.indices or _is_greek(s.name)} & used
        reached = _closure(defined, inputs)
        recurring = {key_of(fact.relation.left) for fact in methods}
        stated = [
            fact
            for fact, names in self.declared.items()
            if (key_of(fact.relation.left) in recurring if _is_of_rounds(fact) else names & reached)
        ]
        lines = [f for f in stated if f.steps and f.use is Usage.RELATION]
        idle = set(lines[:-1]) - set([f for f in lines if self.declared[f] & shown][-MAX_LINES:])
        general = any(s.name in "yf" and free_names(Tuple(s.indices)) for s in symbols)
        if kind is Genre.EXAMPLE:
            self.declared = {f: names for f, names in self.declared.items() if not _is_data(f)}
        stated = [fact for fact in stated if fact not in idle and not _is_data(fact)]
        stated += filter(_is_data, self.declared) if kind is Genre.TEXT and not general else ()
        self.due.update(stated)
        signs = (f for f in environment.relations if key_of(f.relation.left)[1] and not f.steps)
        self.carried = [*stated, *(f for f in signs if f.relation.right == ZERO)]
        for each in self.cautions:
            if reached & free_names(Tuple(each.terms)):
                environment = environment.describing(each, Lifetime.EXAMPLE)
        return environment.continuing(stated, reached)

    def outdated(self, sentence: Sentence, kind: Genre) -> list[Stated]:
        """Those from before that a sentence lifts, or whose names it brings in anew."""
        cues, stated = sentence.cues, [fact for fact in self.carried if not fact.steps]
        said = (d for d in sentence.descriptions if d.trait in (Trait.RENAMED, Trait.PARTICULAR))
        anew = [term for description in said for term in description.terms]
        ranged = (c for c in sentence.chains if c.links[0].form is Sense.MEMBERSHIP)
        anew += filter(None, (chain.sides[0] for chain in ranged if chain.role.assumes))
        rounds = [fact for fact in stated if _is_of_rounds(fact)]
        bounds = [f for f in stated if f.use is Usage.RELATION and f not in rounds]
        found = [fact for fact in (*rounds, *bounds) if self._subjects(fact) & _letters(anew)]
        worded = Cue.BOUNDING in cues and (Cue.ASSUMING in cues or not sentence.chains)
        worded &= not (Cue.REASONING in cues or kind is Genre.PROOF) or Cue.ASSUMING in cues
        worded &= all(is_simple(each) or has_tuples(each) for each in sentence.mentions)
        if cues & {Cue.LIFTING, Cue.OTHER_CASE} or worded:
            if not cues & {Cue.LIFTING, Cue.ASSUMING}:  # A remark does not end what stands.
                bounds = [fact for fact in bounds if fact.lifetime is not Lifetime.DOCUMENT]
            bounds = [f for f in bounds if getattr(f.relation.right, "kind", "") != "reals"]
            named = [f for f in bounds if self._subjects(f) & _letters(sentence.mentions)]
            families = [f for f in bounds if any(map(has_families, children(f.relation)))]
            unnamed = bounds if Cue.LIFTING in cues or not families else families
            found += named or ([] if cues & _BOUNDS == {Cue.OF_A_SYMBOL} else unnamed)
        if cues & {Cue.NOVEL, Cue.LIFTING, Cue.ALTERING, Cue.ASSUMING, Cue.OTHER_RISK}:
            found += filter(_is_data, stated)
        heads = {c.sides[0] for c in sentence.chains if c.links[0].equates}
        restated = any(as_update(fact) and fact.relation.left in heads for fact in rounds)
        novel = restated or cues & {Cue.NOVEL, Cue.LIFTING, Cue.HAPPENING}
        return found + rounds if novel else found

    def replaced(self, fact: Stated, environment: Environment) -> list[Stated]:
        """Those that a premise states anew: a bound on the same side, or another definition."""
        head, stated = fact.relation.left, [f for f in self.carried if not (f.steps or fact.steps)]
        if as_update(fact) or fact.worded:
            return []
        numbers = fact.use is not Usage.RELATION and is_closed(fact.relation.right)
        if numbers and key_of(head)[0] in ("y", "f"):
            return list(filter(_is_data, stated))
        if fact.use is not Usage.RELATION:
            earlier = (
                f for f in environment.bindings.get(key_of(head), ()) if f.example < fact.example
            )
            other = any(f.relation.left == head and f.relation != fact.relation for f in earlier)
            other &= fact.use is Usage.DEFINITION
            if sorts := [f for f in stated if (f.relation.left, f.relation.sign) == (head, "in")]:
                fills = isinstance(fact.relation.right, Matrix) and is_closed(fact.relation.right)
                return stated if other else [] if fills else sorts
            return [
                f for f in stated if other and self._subjects(f) & _letters([fact.relation.right])
            ]
        recent = (
            f for f in environment.bindings.get(key_of(head), ()) if f.example == fact.example
        )
        about = [*children(fact.relation), *(f.relation.right for f in recent if not slots(head))]
        own = _letters(about) & set(map(letter_of, self.old))
        bounds = (f for f in stated if f.use is Usage.RELATION and not _is_beside(fact, f))
        return [f for f in bounds if len(own) == 1 and own <= self._subjects(f)]

    def _subjects(self, fact: Stated) -> frozenset[str]:
        return frozenset(map(letter_of, self.declared.get(fact) or vocabulary(fact.relation)))


def _letters(terms: Iterable[Term]) -> frozenset[str]:
    return frozenset(letter_of(name) for term in terms for name in vocabulary(term))


def _closure(names: frozenset[str], inputs: dict[str, frozenset[str]]) -> frozenset[str]:
    more = names.union(*(inputs.get(name, ()) for name in names))
    return names if more == names else _closure(more, inputs)


def _is_data(fact: Stated) -> bool:
    """Whether it gives the responses, a candidate's predictions or the prior."""
    listed = fact.use is Usage.VALUE and has_tuples(fact.relation.right) and not fact.steps
    return listed and key_of(fact.relation.left)[0] in ("y", "f", "pi")


def _is_of_rounds(fact: Stated) -> bool:
    """Whether it is a recurrence, or may be the start of one."""
    head = fact.relation.left
    first = isinstance(head, Symbol) and {ZERO, ONE} & set(head.indices)
    start = first and fact.use is not Usage.RELATION and not has_families(fact.relation.right)
    return not _is_data(fact) and bool(
        as_update(fact) or (start and not fact.steps and len(free_names(fact.relation.right)) < 2)
    )


def _is_greek(name: str) -> bool:
    return bool(name) and len(letter_of(name)) > 1


def _is_beside(new: Stated, old: Stated) -> bool:
    """Whether two facts bound one name, from its two sides."""
    ways = [
        (key_of(side), (fact.relation.sign[0] == "<") == (side is fact.relation.left))
        for fact in (new, old)
        for side in children(fact.relation)
        if is_head(side) and fact.relation.sign[0] in "<>"
    ]
    return new.relation == old.relation or any((key, not way) in ways for key, way in ways)
