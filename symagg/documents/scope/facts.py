"""What is in scope at one place: definitions, values, relations and descriptions."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, IntEnum, auto
from functools import cached_property
from typing import NamedTuple

from symagg.documents.discourse.tree import Description, Section, Trait
from symagg.documents.shapes import Key, key_of, vocabulary
from symagg.terms import Relation, Space, Term, free_names

# Only the latest relations are kept, so that time is linear in the length of a text.
MAX_RELATIONS = 60
MAX_LAPSED = 12
MAX_LEMMAS = 8


class Lifetime(IntEnum):
    SENTENCE = 0
    EXAMPLE = 1
    DOCUMENT = 2


class Usage(Enum):
    """How a fact is used: the first two are put in for their left sides."""

    DEFINITION = auto()
    VALUE = auto()
    RELATION = auto()


@dataclass(frozen=True, eq=False)
class Stated:
    """A relation in scope. One that was asserted is only as good as the `steps` that assert it.

    The `parameters` of a definition stand for anything that meets its `domain`. An `approximate`
    value serves for rounding, and never for a proof. `example` counts the examples before it.
    """

    relation: Relation
    use: Usage
    source: str
    line: int
    lifetime: Lifetime = Lifetime.EXAMPLE
    example: int = 0
    parameters: frozenset[Term] = frozenset()
    domain: tuple[Relation, ...] = ()
    steps: tuple[int, ...] = ()
    approximate: bool = False
    lent: bool = False  # It is called a definition, so a proof may lend it to its theorem.
    recalled: tuple[int, ...] = ()  # The step that states it as a known result, if one does.
    event: bool = False  # Said of a random variable, it would hold only on some outcomes.
    applied: bool = False  # It is a lemma, whose hypotheses are shown wherever it is used.
    worded: bool = False  # It calls a family weights, until a formula says what they are.
    scaled: bool = False  # Only a ratio was stated, and the sum was taken to be one.
    doubted: bool = False  # It was set aside, though the author may still mean it.

    @cached_property
    def names(self) -> frozenset[str]:
        return free_names(self.relation)

    @property
    def is_remembered(self) -> bool:
        """Whether the author may still mean it in a later paragraph, once it has lapsed."""
        return self.use is not Usage.VALUE or self.doubted

    @property
    def is_law(self) -> bool:
        return isinstance(self.relation.right, Space) and self.relation.right.kind == "law"

    def rank(self) -> tuple[str, int]:
        """A place in an order that stays the same when the text moves."""
        return self.source, self.line

    def __str__(self) -> str:
        return f"{self.source} (line {self.line})"


class Theorem(NamedTuple):
    """The conclusion of a theorem, or a trusted result, with all that was in scope for it."""

    fact: Stated
    environment: Environment


@dataclass(frozen=True, eq=False)
class Environment:
    """`lapsed` holds the latest suppositions that have ended, which the author may still mean.

    `withheld` symbols have been given a range or a limit by this sentence, and so have no value.
    `known` names have stood in a relation of this example.
    """

    section: Section
    bindings: Mapping[Key, tuple[Stated, ...]] = field(default_factory=dict)
    relations: tuple[Stated, ...] = ()
    descriptions: Mapping[Description, Lifetime] = field(default_factory=dict)
    lapsed: tuple[Stated, ...] = ()
    withheld: frozenset[Term] = frozenset()
    limits: Mapping[str, Term] = field(default_factory=dict)
    known: frozenset[str] = frozenset()
    seen: frozenset[str] = frozenset()  # Every name so far.
    concluded: frozenset[Term] = frozenset()  # The left sides of a theorem's conclusions.
    hidden: tuple[tuple[Stated, Lifetime], ...] = ()  # Each, until what hides it ends.
    resumed: frozenset[Stated] = frozenset()  # The "if" of a theorem, for the whole of its proof.
    lemmas: tuple[Theorem, ...] = ()
    example: int = 0
    local: tuple[Stated, ...] = ()  # The bindings that will end before the document does.
    altered: bool = False  # Words have changed the data since a formula last gave any.
    wordy: bool = False  # Words in this example may have put a condition on its symbols.
    premised: bool = False  # This paragraph says something of what only words name.

    @property
    def facts(self) -> tuple[Stated, ...]:
        """All but the definitions that last."""
        return *self.local, *self.relations

    @cached_property
    def bound(self) -> frozenset[str]:
        """The names that have a definition or a value."""
        return frozenset(key[0] for key, facts in self.bindings.items() if facts)

    def adding(self, fact: Stated) -> Environment:
        if fact.use is Usage.RELATION:
            for old in self.relations[: -MAX_RELATIONS + 1]:
                dropped = Description(Trait.VAGUE, (old.relation.left, old.relation.right))
                self = self if old.steps else self.describing(dropped, old.lifetime)
            return replace(self, relations=(*self.relations[-MAX_RELATIONS + 1 :], fact))
        key = key_of(fact.relation.left)
        bindings = {**self.bindings, key: (*self.bindings.get(key, ())[-MAX_RELATIONS:], fact)}
        local = (*self.local, fact) if fact.lifetime < Lifetime.DOCUMENT else self.local
        lapsed = (f for f in self.lapsed if not f.doubted or f.relation.left != fact.relation.left)
        return replace(self, bindings=bindings, local=local, lapsed=tuple(lapsed))

    def recalling(self, facts: Iterable[Stated]) -> Environment:
        for fact in facts:
            self = self if self.has(fact) else self.adding(fact)
        return self

    def continuing(self, facts: list[Stated], names: Iterable[str]) -> Environment:
        """With the setting that an earlier example gave these names."""
        lapsed = tuple(fact for fact in self.lapsed if fact not in facts)
        return replace(self.recalling(facts), lapsed=lapsed, known=self.known.union(names))

    def describing(self, description: Description, lifetime: Lifetime) -> Environment:
        if self.descriptions.get(description, -1) >= lifetime:
            return self
        return replace(self, descriptions={**self.descriptions, description: lifetime})

    def without(self, facts: Iterable[Stated]) -> Environment:
        if not (gone := set(facts)):
            return self
        keys = {key_of(fact.relation.left) for fact in gone} & self.bindings.keys()
        changed = {key: tuple(f for f in self.bindings[key] if f not in gone) for key in keys}
        return replace(
            self,
            bindings={**self.bindings, **changed},
            relations=tuple(fact for fact in self.relations if fact not in gone),
            local=tuple(fact for fact in self.local if fact not in gone),
        )

    def doubting(self, said: Iterable[Stated | Description]) -> Environment:
        """Without what may no longer hold. A step that needs it is told so."""
        if not (said := list(said)):
            return self
        facts = [each for each in said if isinstance(each, Stated) and self.has(each)]
        return replace(
            self.without(facts),
            descriptions={d: life for d, life in self.descriptions.items() if d not in said},
            lapsed=(*self.lapsed, *(replace(f, doubted=True) for f in facts))[-MAX_LAPSED:],
        )

    def hiding(self, facts: Iterable[Stated], until: Lifetime) -> Environment:
        """Without these facts for a while."""
        facts = list(facts)
        hidden = ((fact, until) for fact in facts if fact.lifetime > until)
        return replace(self.without(facts), hidden=(*self.hidden, *hidden))

    def ending(self, lifetime: Lifetime) -> Environment:
        """Without what lasts no longer than this."""
        ended = [fact for fact in self.facts if fact.lifetime <= lifetime]
        ended = [f for f in ended if lifetime > Lifetime.SENTENCE or f not in self.resumed]
        described = self.descriptions
        if any(own <= lifetime for own in described.values()):
            described = {each: own for each, own in described.items() if own > lifetime}
        lapsed = (*self.lapsed, *(fact for fact in ended if not fact.steps))[-MAX_LAPSED:]
        left = replace(
            self.without(ended),
            descriptions=described,
            lapsed=lapsed,
            withheld=frozenset(),
            limits={},
        )
        if self.hidden:
            back = (f for f, until in self.hidden if until <= lifetime < f.lifetime)
            left = replace(left, hidden=tuple(p for p in self.hidden if p[1] > lifetime)).recalling(
                back
            )
        if lifetime is Lifetime.SENTENCE:
            return left
        return replace(
            left,
            known=frozenset(),
            concluded=frozenset(),
            example=self.example + 1,
            altered=False,
            wordy=False,
            premised=False,
        )

    def has(self, fact: Stated) -> bool:
        """Whether a fact is in force: in scope, and not hidden by a later one that is laid down."""
        if fact.use is Usage.RELATION:
            return fact in self.relations
        rivals = reversed(self.bindings.get(key_of(fact.relation.left), ()))
        alike = (
            f
            for f in rivals
            if f is fact
            or (not f.steps and (f.relation.left, f.domain) == (fact.relation.left, fact.domain))
        )
        return next(alike, None) is fact

    @cached_property
    def _by_trait(self) -> dict[Trait, list[tuple[Term, ...]]]:
        found: dict[Trait, list[tuple[Term, ...]]] = {}
        for description in self.descriptions:
            found.setdefault(description.trait, []).append(description.terms)
        return found

    def groups(self, trait: Trait) -> list[tuple[Term, ...]]:
        return self._by_trait.get(trait, [])

    def names(self, trait: Trait) -> frozenset[str]:
        """The names that words give a trait."""
        terms = (term for group in self.groups(trait) for term in group)
        return frozenset[str]().union(*(vocabulary(term) or free_names(term) for term in terms))


@dataclass(frozen=True)
class View:
    """The facts of an environment that one attempt `accepts`."""

    environment: Environment
    accepts: Callable[[Stated], bool] = lambda fact: True

    def bound(self, key: Key) -> Iterator[Stated]:
        """The definitions and values of a key, latest first."""
        return filter(self.accepts, reversed(self.environment.bindings.get(key, ())))

    @cached_property
    def relations(self) -> list[Stated]:
        return list(filter(self.accepts, self.environment.relations))

    def local(self) -> Iterator[Stated]:
        return filter(self.accepts, self.environment.local)
