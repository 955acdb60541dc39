"""Enters what each step states in the environment, as a fact with its lifetime."""

from dataclasses import replace

from symagg.documents.discourse.tree import Chain, Cue, Description, Genre, Role, Sense, Trait
from symagg.documents.results import Cause
from symagg.documents.scope.declarations import Declarations
from symagg.documents.scope.facts import Environment, Lifetime, Stated, Usage
from symagg.documents.scope.links import is_conditional
from symagg.documents.scope.objectives import variable_of
from symagg.documents.scope.obligations import Obligation
from symagg.documents.scope.premises import Novelty
from symagg.documents.scope.recording import (
    fact_of,
    is_naming,
    is_passing,
    lifetime_of,
    recorded,
    vague,
)
from symagg.documents.scope.recurrences import as_update, is_for_some_rounds
from symagg.documents.scope.stretches import Confinement
from symagg.documents.scope.withdrawals import is_case
from symagg.documents.shapes import (
    has_opaque,
    is_closed,
    is_datum,
    is_head,
    is_simple,
    key_of,
    slots,
    unsquared,
    vocabulary,
)
from symagg.documents.source import Stretch
from symagg.errors import SymaggError
from symagg.statements import Context, elaborate
from symagg.terms import (
    ONE,
    ZERO,
    Apply,
    Big,
    Call,
    Relation,
    Sign,
    Space,
    Symbol,
    Term,
    children,
    free_indices,
    free_names,
    walk,
)
from symagg.terms.printing import text

MAX_SHOWN = 8
_SAID: dict[Trait, tuple[Sign, Term]] = {
    Trait.POSITIVE: (">", ZERO),
    Trait.NONNEGATIVE: (">=", ZERO),
    Trait.NEGATIVE: ("<", ZERO),
    Trait.SYMMETRIC: ("in", Space("symmetric")),
    Trait.SEMIDEFINITE: ("in", Space("semidefinite")),
    Trait.DEFINITE: ("in", Space("definite")),
}
_SUMMING = (Trait.WEIGHTS, Trait.NORMALISED)
_LASTING = (Trait.RANDOM, Trait.WORDED, Trait.CLASSED, Trait.ON_FIRST, Trait.ON_SECOND)


class Recorder:
    """The environment as it grows, in a block of one `kind`, or in a `tabular` row."""

    def __init__(self, environment: Environment) -> None:
        self.environment, self.kind, self.tabular = environment, Genre.TEXT, False
        self.confinement, self.declarations = Confinement(), Declarations()
        self.labelled: dict[str, list[Stated]] = {}
        self.shown: tuple[tuple[Relation, int], ...] = ()
        self.bound: Term | None = None  # The right side, if the latest formula is an upper bound.
        self.conclusions: list[Obligation] = []  # Those that await their proof.
        self.fellows: list[Stated] = []  # The facts of this sentence.
        self.supposed: list[Stated | Description] = []  # For one sentence of a theorem.
        self.earned: list[Stated] = []  # What a proof may lend to its theorem.

    def move(self, within: tuple[Stretch, ...]) -> None:
        ended = self.confinement.move(within)
        self.environment = self.environment.doubting(ended)
        self.supposed = [each for each in self.supposed if each not in ended]

    def describe(self, description: Description, standing: bool) -> None:
        lasting = description.trait in _LASTING or (standing and self.kind is not Genre.PROOF)
        lifetime = _lifetime(lasting, description.passing)
        if description.trait in (Trait.ONES, Trait.THE_BOUND):
            self.name(description)
        elif description.trait is Trait.CHOSEN:
            self.choose(description)
        elif (relations := _stated_by(description)) is not None:
            member = description.terms[0]
            if description.trait in _SUMMING and Novelty(self.environment).binding(member):
                return  # Its formula must show that.
            for relation in relations:
                fact = Stated(relation, Usage.RELATION, text(relation), description.line, lifetime)
                if description.trait is Trait.UNIFORM:
                    fact = replace(fact, use=Usage.DEFINITION, parameters=frozenset(slots(member)))
                worded = description.trait in _SUMMING
                self.keep(replace(fact, worded=worded, example=self.environment.example))
        else:
            if description not in self.environment.descriptions:
                self.confinement.note(description, narrows=True)
            self.environment = self.environment.describing(description, lifetime)
            self.supposed += [description] * (description.passing and self.kind is Genre.THEOREM)

    def name(self, description: Description) -> None:
        """A definition in words: "call the right side f(η)", or "let ι be a vector of ones"."""
        (head,), line, ones = description.terms, description.line, description.trait is Trait.ONES
        body = Symbol("bold(1)") if ones else self.bound or head
        fits = isinstance(head, Symbol if ones else Apply) and set(slots(head)) <= set(walk(body))
        if fits and key_of(head)[0] not in free_names(body):
            relation, lifetime = Relation(head, "=", body), _lifetime(ones, False)
            fact = Stated(relation, Usage.DEFINITION, text(relation), line, lifetime)
            own = frozenset(slots(head))
            self.keep(replace(fact, parameters=own, example=self.environment.example))
            self.shown += ((relation, line),) * (not ones)

    def choose(self, description: Description) -> None:
        """Take η to be the optimum η*."""
        (best,), example = description.terms, self.environment.example
        if isinstance(best, Symbol) and (variable := variable_of(best, self.shown)) != best:
            relation = Relation(variable, "=", best)
            fact = Stated(relation, Usage.DEFINITION, text(relation), description.line)
            self.keep(replace(fact, lifetime=Lifetime.SENTENCE, example=example))

    def keep(self, fact: Stated, supposed: bool = False) -> None:
        if not fact.steps:
            self.confinement.note(fact, supposed or is_case(fact, self.environment))
        older = self.declarations.replaced(fact, self.environment)
        if fact.use is Usage.DEFINITION or as_update(fact):
            name = key_of(fact.relation.left)[0]
            older += (f for f in self.environment.relations if f.worded and name in f.names)
        self.environment = recorded(
            self.environment.hiding(older, fact.lifetime), fact, self.fellows
        )
        self.fellows.append(fact)
        if self.kind is Genre.THEOREM and not fact.steps and fact.lifetime is Lifetime.SENTENCE:
            self.supposed.append(fact)

    def show(self, relation: Relation, line: int) -> None:
        self.shown = (*self.shown[-MAX_SHOWN:], (relation, line))
        if not is_simple(relation.right):
            self.bound = relation.right if relation.sign in ("<=", "<") else None

    def record(self, obligation: Obligation) -> None:
        chain, link, given = obligation.chain, obligation.link, obligation.given
        if link.form is Sense.APPROACH:
            if given:
                variable, point = children(obligation.relation)
                limits = {**self.environment.limits, key_of(variable)[0]: point}
                self.environment = replace(self.environment, limits=limits)
            elif chain.role.assumes:  # In "suppose k/n → 1/2", k moves with n.
                self.describe(Description(Trait.VARYING, children(obligation.relation)), False)
            return
        if link.form is Sense.LAW and is_conditional(link.parts, self.environment):
            drawn = {part[0].left for part in link.parts}  # Independent only given the parameter.
            said = (d for d in self.environment.descriptions if d.trait is Trait.INDEPENDENT)
            self.environment = self.environment.doubting(d for d in said if drawn & {*d.terms})
        passing = chain.role is Role.PASSING or self.tabular
        if not obligation.readings or chain.qualified:
            declares = link.form is Sense.MEMBERSHIP and not link.fault
            if not declares and (given or (obligation.opens and not obligation.readings)):
                standing = self.kind is Genre.DEFINITION or Cue.STANDING in chain.cues
                lifetime = _lifetime(standing and not passing, passing)
                self.environment = vague(self.environment, chain, lifetime, bool(given))
            return
        if given or (obligation.opens and (obligation.closes or self.is_kept(obligation))):
            self.add(
                obligation.relation, obligation, link.source, () if given else (obligation.number,)
            )

    def is_kept(self, obligation: Obligation) -> bool:
        """Whether a first link says what the ends of its chain do not: a meaning, or a value."""
        relation, chain = obligation.relation, obligation.chain
        if relation.sign == "=" and not all(link.equates for link in chain.links):
            return bool(vocabulary(relation.left) & self.environment.bound)
        fact = fact_of(relation, chain, Novelty(self.environment), "", 0, True)
        return is_naming(fact, chain, self.environment, self.declarations.related)

    def add(
        self,
        relation: Relation,
        obligation: Obligation,
        source: str,
        steps: tuple[int, ...],
        like: Stated | None = None,
    ) -> None:
        chain, line = obligation.chain, obligation.link.sign.line
        novelty = Novelty(self.environment)
        if is_closed(relation):
            return
        if not steps or like:
            relation = _turned(unsquared(relation), obligation.given)
        fact = fact_of(relation, chain, novelty, source, line, bool(steps) and not like)
        steps = () if is_naming(fact, chain, self.environment, self.declarations.related) else steps
        fact = replace(fact, steps=steps)
        if fact.approximate and fact.use is not Usage.VALUE:
            return
        if (
            not is_closed(relation.right)
            or isinstance(relation.left, Apply)
            or not is_head(relation.left)
        ):
            self.show(relation, line)
        passing = (f.relation for f in self.fellows if f.lifetime is Lifetime.SENTENCE)
        conditioned = any(each not in chain.restrictions for each in passing)
        if self.tabular:  # A row's values end with it, but data with a row's number last.
            lifetime = _lifetime(False, fact.relation.left == relation.left)
        elif steps and not like:
            lifetime = _lifetime(False, conditioned or is_passing(fact, chain))
        else:
            lifetime = like.lifetime if like else lifetime_of(fact, chain, self.kind, novelty)
        running = (
            chain.role is Role.PLAIN
            and not chain.displayed
            and fact.parameters
            and is_closed(relation.right)
            and not isinstance(relation.left, Apply)
            and not any(map(is_closed, slots(relation.left)))  # w_{1,i} = 1 starts every member.
        )
        framed = Cue.FRAMED in chain.cues and as_update(fact)
        partial = running or framed or is_for_some_rounds(fact, self.fellows)
        if partial and not steps:  # As in "the D_i = 1 group", which is not said of every i.
            self.environment = vague(self.environment, chain, lifetime, True)
            return
        # "If X > 0" may say what kind of variable X is, unless the text has said so already.
        met = self.kind is not Genre.THEOREM and bool(chain.names & self.environment.seen)
        fact = replace(
            fact,
            lifetime=lifetime,
            lent=chain.role is Role.DEFINED or obligation.link.defines,
            worded=any(isinstance(part[0].left, Big) for part in obligation.link.parts[:-1]),
            recalled=(obligation.number,) * obligation.recalled,
            event=Cue.EVENT in chain.cues or (met and chain.role is Role.PASSING),
        )
        named = Cue.SUPPOSING not in chain.cues and not is_head(relation.right)
        self.keep(fact, supposed=not (named or fact.parameters or is_closed(relation.right)))
        lends = self.kind is Genre.PROOF or (self.conclusions and fact.lent)
        if lends and (steps or fact.use is Usage.DEFINITION):
            self.earned.append(fact)
        for label in chain.labels:
            self.labelled.setdefault(label, []).append(fact)
        if fact.use is Usage.RELATION and not steps and (singled := _singled_out(fact.relation)):
            particular = Description(Trait.PARTICULAR, singled)
            self.environment = self.environment.describing(particular, lifetime)

    def record_ends(self, chain: Chain, made: list[Obligation]) -> None:
        """A chain relates its first side to its last, as surely as its weakest link does."""
        first, last = chain.sides[0], chain.sides[-1]
        signs = {
            each.relation.sign if each.readings else "=" if each.link.equates else "?"
            for each in made
        } - {"="}
        steps = tuple(each.number for each in made if not each.given or each.recalled)
        unrelated = len(signs) > 1 or signs & {"?", "!=", "in"} or chain.qualified
        if len(chain.links) < 2 or first is None or last is None or not steps or unrelated:
            return
        key = key_of(unsquared(Relation(first, "=", last)).left)
        defined = (f for f in reversed(self.fellows) if f.use is Usage.DEFINITION and made[0].given)
        named = next((f for f in defined if key_of(f.relation.left) == key), None)
        relation = Relation(first, next(iter(signs), "="), last)  # type: ignore[arg-type]
        self.add(relation, made[-1], chain.source, steps, None if signs else named)


def _stated_by(description: Description) -> list[Relation] | None:
    """The formulas that say what some words do, if there are such."""
    trait, terms = description.trait, description.terms
    if trait is Trait.SHAPED:
        return [Relation(terms[0], "in", Space("reals", terms[1:]))]
    if trait in _SUMMING:
        signed = [Relation(terms[0], ">=", ZERO)] * (trait is Trait.WEIGHTS)
        return [Relation(terms[1], "=", ONE), *signed]
    if trait is Trait.UNIFORM:
        return [Relation(terms[0], "=", ONE / terms[1])]
    heads = filter(is_head, terms)
    if trait is Trait.ORTHOGONAL:  # Some texts say so of any matrix with such columns.
        return [Relation(Call("transpose", (u,)) * u, "=", Symbol("I")) for u in heads]
    return [Relation(each, *_SAID[trait]) for each in heads] if trait in _SAID else None


def _lifetime(lasting: bool, passing: bool) -> Lifetime:
    return Lifetime.DOCUMENT if lasting else Lifetime.SENTENCE if passing else Lifetime.EXAMPLE


def _turned(relation: Relation, reason: Cause | None) -> Relation:
    """`a + b = s` defines s, and `2 = x` gives x its value."""
    left, right = relation.left, relation.right
    at_a_point = isinstance(right, Apply) and all(map(is_closed, slots(right)))
    naming = (reason is Cause.DEFINITION and not at_a_point) or is_datum(left)
    turns = relation.sign == "=" and naming and is_head(right) and not is_head(left)
    turns &= free_indices(left) & set("ijk") <= free_indices(right)
    return Relation(right, "=", left) if turns else relation


def _singled_out(relation: Relation) -> tuple[Term, ...]:
    """The indices that a hypothesis makes particular, as `R_k = min_j R_j` does k."""
    if not (letters := free_indices(relation)) or has_opaque(relation) or relation.sign == "in":
        return ()
    try:
        reading = elaborate(Relation(ZERO, "=", ZERO), Context((relation,))).reading
    except SymaggError:
        return ()
    running = {each.letter for hypothesis in reading.hypotheses for each in hypothesis.quantifiers}
    return tuple(map(Symbol, sorted(letters - running - set(reading.counts))))
