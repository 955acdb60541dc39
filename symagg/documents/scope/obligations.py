"""One pass through the tree, which gives each step what is in scope for it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from symagg.documents.discourse.tree import (
    Block,
    Chain,
    Cue,
    Description,
    Genre,
    Link,
    Role,
    Section,
    Sense,
    Sentence,
    Trait,
)
from symagg.documents.results import Cause
from symagg.documents.scope.facts import Environment, Lifetime, Stated, Usage
from symagg.documents.scope.premises import Novelty, laid_down
from symagg.documents.scope.recording import fact_of, lifetime_of, recorded, vague
from symagg.documents.scope.withdrawals import is_case, withdrawn
from symagg.documents.shapes import (
    has_opaque,
    is_closed,
    is_datum,
    is_head,
    key_of,
    slots,
    unsquared,
)
from symagg.errors import SymaggError
from symagg.statements import Context, elaborate
from symagg.terms import ZERO, Apply, Opaque, Relation, Sign, Symbol, Term, free_indices, free_names
from symagg.terms.printing import text

MAX_SHOWN = 8
_SIGNS = {Trait.POSITIVE: ">", Trait.NONNEGATIVE: ">=", Trait.NEGATIVE: "<"}
_LASTING = (Trait.RANDOM, Trait.WORDED, Trait.ON_FIRST, Trait.ON_SECOND)
_UNREAD = Opaque("")


@dataclass(frozen=True)
class Obligation:
    """One relation of one link. With a reason in `given` it needs no proof.

    `shown` holds the latest equations and formulas, of which an optimum may be stated.
    """

    number: int
    chain: Chain
    position: int
    readings: tuple[Relation, ...]
    environment: Environment
    given: Cause | None = None
    cited: tuple[Stated, ...] = ()
    concludes: bool = False  # It is the conclusion of a theorem.
    by_contradiction: bool = False
    shown: tuple[tuple[Relation, int], ...] = ()

    @property
    def link(self) -> Link:
        return self.chain.links[self.position]

    @property
    def relation(self) -> Relation:
        return self.readings[0]

    @property
    def opens(self) -> bool:
        return self.position == 0

    @property
    def closes(self) -> bool:
        return self.position == len(self.chain.links) - 1

    @property
    def is_deduced(self) -> bool:
        return self.concludes or self.chain.role in (Role.DEDUCED, Role.CLAIMED)


def obligations(sections: Sequence[Section]) -> list[Obligation]:
    """In the order in which to judge them: a theorem's conclusions come after its proof."""
    walk = _Walk(Environment(sections[0]))
    for section in sections:
        walk.environment = replace(walk.environment.without(walk.sectional), section=section)
        for block in section.blocks:
            walk.block(block)
    return walk.found


class _Walk:
    def __init__(self, environment: Environment) -> None:
        self.environment = environment
        self.found: list[Obligation] = []
        self.labelled: dict[str, list[Stated]] = {}
        self.shown: tuple[tuple[Relation, int], ...] = ()
        self.conclusions: list[Obligation] = []
        self.case: list[Stated] = []  # The latest suppositions.
        self.reductio: list[Stated] = []  # Those made for a contradiction.
        self.sectional: list[Stated] = []  # Those said to hold in this section.
        self.fellows: list[Stated] = []  # The facts of this sentence.
        self.supposed: list[Stated | Description] = []  # For one sentence of a theorem.
        self.earned: list[Stated] = []  # What a proof may lend to its theorem.
        self.kind, self.tabular, self.by_contradiction, self.count = Genre.TEXT, False, False, 0

    def end_example(self) -> None:
        self.environment = self.environment.ending(Lifetime.EXAMPLE)
        self.shown, self.by_contradiction = (), False

    def block(self, block: Block) -> None:
        if block.kind not in (Genre.REMARK, Genre.DEFINITION, Genre.SOLUTION):
            self.end_example()
        self.supposed, self.earned = [], []
        for each in (block, *block.blocks):
            if each is not block and each.kind is Genre.PROOF:
                self.resume()
            self.kind = each.kind
            for sentence in each.sentences:
                self.sentence(sentence)
        for obligation in self.conclusions:
            names = free_names(obligation.relation) if obligation.readings else frozenset()
            lent = (
                f
                for f in self.earned
                if f.steps or f.lent or key_of(f.relation.left)[0] not in names
            )
            environment = replace(
                obligation.environment.recalling(lent), lapsed=self.environment.lapsed
            )
            self.found.append(replace(obligation, environment=environment))
        if block.kind is Genre.THEOREM:
            self.conclusions = []
            self.end_example()

    def resume(self) -> None:
        """A proof keeps the "if" of its theorem."""
        for each in self.supposed:
            if isinstance(each, Stated):
                self.environment = self.environment.adding(each)
            else:
                self.environment = self.environment.describing(each, Lifetime.EXAMPLE)
        self.environment = replace(
            self.environment, resumed=frozenset(f for f in self.supposed if isinstance(f, Stated))
        )

    def sentence(self, sentence: Sentence) -> None:
        self.fellows, self.tabular = [], sentence.row is not None
        environment = withdrawn(self.environment, sentence, self.case)
        self.by_contradiction |= Cue.CONTRADICTION in sentence.cues
        self.environment = replace(
            environment,
            altered=environment.altered or (Cue.ALTERING in sentence.cues and not sentence.chains),
            wordy=environment.wordy or Cue.WORDY in sentence.cues,
        )
        line = sentence.chains[0].links[0].sign.line if sentence.chains else 0
        for description in sentence.descriptions:
            self.describe(description, Cue.STANDING in sentence.cues)
        for relation in sentence.row or ():
            self.keep(
                Stated(
                    relation,
                    Usage.VALUE,
                    text(relation),
                    line,
                    Lifetime.SENTENCE,
                    environment.example,
                )
            )
        if sentence.subject is not None:
            self.show(Relation(_UNREAD, "=", sentence.subject), line)
        heads = [
            c.sides[0]
            for c in sentence.chains
            if len(c.links) == 1
            and c.role in (Role.PLAIN, Role.NOTED)
            and not c.restrictions
            and not c.displayed
        ]
        for chain in sentence.chains:
            alternative = (
                is_head(chain.sides[0])
                and heads.count(chain.sides[0]) > 1
                and chain.links[0].form is Sense.COMPARISON
                and all(s and is_datum(s) for s in chain.sides[1:])
            )
            try:
                self.chain(replace(chain, qualified=True) if alternative else chain)
            except Exception:  # A bug in one formula must not cost the others their verdicts.
                self.count += 1
                self.found.append(
                    Obligation(self.count, chain, 0, (), self.environment, Cause.CRASH)
                )
                self.environment = vague(self.environment, chain, Lifetime.DOCUMENT, True)
        seen = frozenset[str]().union(*map(free_names, sentence.mentions))
        self.environment = replace(self.environment, seen=self.environment.seen | seen)
        supposed = [fact for fact in self.fellows if is_case(fact, self.environment)]
        self.case = supposed if supposed and self.kind is not Genre.THEOREM else self.case
        if Cue.ABSURD in sentence.cues and Cue.CONTRADICTION not in sentence.cues:
            self.environment = self.environment.without((*self.case, *self.reductio))
        self.reductio = supposed if Cue.CONTRADICTION in sentence.cues else self.reductio
        self.sectional += self.fellows if {Cue.STANDING, Cue.SECTIONAL} <= sentence.cues else ()
        if not sentence.aside:
            self.environment = self.environment.ending(Lifetime.SENTENCE)
        if sentence.ends_paragraph or self.tabular:
            lapsed = (fact for fact in self.environment.lapsed if fact.use is not Usage.VALUE)
            self.environment = replace(self.environment, lapsed=tuple(lapsed))

    def describe(self, description: Description, standing: bool) -> None:
        lasting = description.trait in _LASTING or (standing and self.kind is not Genre.PROOF)
        lifetime = (
            Lifetime.DOCUMENT
            if lasting
            else Lifetime.SENTENCE
            if description.passing
            else Lifetime.EXAMPLE
        )
        if sign := _SIGNS.get(description.trait):
            for term in filter(is_head, description.terms):
                relation = Relation(term, sign, ZERO)  # type: ignore[arg-type]
                self.keep(
                    Stated(relation, Usage.RELATION, text(relation), description.line, lifetime)
                )
        else:
            self.environment = self.environment.describing(description, lifetime)
            self.supposed += [description] * (description.passing and self.kind is Genre.THEOREM)

    def keep(self, fact: Stated) -> None:
        self.environment = recorded(self.environment, fact, self.fellows)
        self.fellows.append(fact)
        if self.kind is Genre.THEOREM and not fact.steps and fact.lifetime is Lifetime.SENTENCE:
            self.supposed.append(fact)

    def show(self, relation: Relation, line: int) -> None:
        self.shown = (*self.shown[-MAX_SHOWN:], (relation, line))

    def is_gloss(self, chain: Chain) -> bool:
        """Whether a formula says what a name in an earlier conclusion stands for."""
        head, body = chain.sides[0], chain.sides[-1]
        used = (each.relation.right for each in self.conclusions if each.readings)
        awaited = any(key_of(head)[0] in free_names(side) for side in used)
        new = head and body and is_head(head) and Novelty(self.environment).is_new(head, body)
        return bool(awaited and new and chain.links[0].equates)

    def chain(self, chain: Chain) -> None:
        concludes = self.kind is Genre.THEOREM and _is_conclusion(chain, Novelty(self.environment))
        if concludes and chain.role is Role.PLAIN and self.is_gloss(chain):
            chain, concludes = replace(chain, role=Role.DEFINED), False
        if chain.directive == "expect-wrong" or concludes:
            chain = replace(
                chain, role=Role.DEDUCED if concludes and not chain.directive else Role.CLAIMED
            )
        cited = tuple(fact for label in chain.references for fact in self.labelled.get(label, ()))
        made: list[Obligation] = []
        for position in range(len(chain.links)):
            for readings, given in self.parts(chain, position):
                self.count += 1
                made.append(
                    Obligation(
                        self.count,
                        chain,
                        position,
                        readings,
                        self.environment,
                        given,
                        cited,
                        concludes,
                        self.by_contradiction,
                        self.shown,
                    )
                )
                if not (concludes or chain.directive or chain.role is Role.DENIED):
                    self.record(made[-1])
        (self.conclusions if concludes else self.found).extend(made)
        if not (concludes or chain.directive or chain.role is Role.DENIED):
            self.record_ends(chain, made)
        environment = self.environment
        heads = frozenset(
            unsquared(Relation(s, "=", ZERO)).left for s in chain.sides[:1] if s and concludes
        )
        self.environment = replace(
            environment,
            known=environment.known | chain.names,
            seen=environment.seen | chain.names,
            concluded=environment.concluded | heads,
        )

    def parts(
        self, chain: Chain, position: int
    ) -> Iterator[tuple[tuple[Relation, ...], Cause | None]]:
        """The relations of a link, each with the reason why it needs no proof, if there is one."""
        link, novelty = chain.links[position], Novelty(self.environment)
        defining = self.kind is Genre.DEFINITION
        if link.form is Sense.COMPARISON:
            shared = _shared(chain, position, novelty)
            if shared and (reason := laid_down(chain, 0, shared[0], novelty, defining)):
                yield shared, reason
                return
            for readings in link.parts:
                own = laid_down(chain, position, readings[0], novelty, defining)
                yield readings, None if shared else own
            return
        left, right = chain.sides[position : position + 2]
        if link.form is Sense.APPROACH:
            taken = (
                isinstance(left, Symbol)
                and not left.indices
                and right is not None
                and is_closed(right)
            )
            follows = left is not None and chain.role is Role.DEDUCED and novelty.binding(left)
            taken = taken and (chain.role.assumes or not (self.environment.limits or follows))
            yield link.parts[0], Cause.CASE if taken else None
            return
        # What cannot be read is laid down, or not, as an equation for its left side would be.
        sign: Sign = "=" if link.form is Sense.UNREAD and link.equates else "<="
        stand_in = Relation(
            left or Opaque(link.source, tuple(map(Symbol, sorted(chain.names)))), sign, _UNREAD
        )
        asserted = (
            chain.role in (Role.DEDUCED, Role.CLAIMED) or is_closed(stand_in.left) or position
        )
        if link.form is Sense.UNREAD:
            given = None if position else laid_down(chain, 0, stand_in, novelty, defining)
        else:
            defined = not is_head(stand_in.left) or not novelty.is_undefined(stand_in.left, _UNREAD)
            defined &= (
                link.form is Sense.MEMBERSHIP
                and not link.fault
                and bool(link.parts)
                and not _is_a_list(stand_in.left)
            )
            claimed = (asserted and link.form is not Sense.LIST) or (
                defined and not chain.role.assumes
            )
            given = None if claimed and not (position and chain.role.assumes) else Cause.HYPOTHESIS
        parts = link.parts if given or link.form is Sense.MEMBERSHIP else ()
        checkable = [part for part in parts if given or part[0].sign != "in"]
        yield from ((part, given) for part in checkable)
        if (
            not checkable
            or (link.fault and link.form is not Sense.LAW)
            or len(checkable) < len(parts)
        ):
            yield (), given

    def record(self, obligation: Obligation) -> None:
        chain, link, given = obligation.chain, obligation.link, obligation.given
        if link.form is Sense.APPROACH:
            if given:
                limits = {
                    **self.environment.limits,
                    key_of(obligation.relation.left)[0]: obligation.relation.right,
                }
                self.environment = replace(self.environment, limits=limits)
            return
        passing = chain.role is Role.PASSING or self.tabular
        if not obligation.readings or chain.qualified:
            if given or (obligation.opens and not obligation.readings):
                declares = link.form is Sense.MEMBERSHIP and not link.fault
                lifetime = (
                    Lifetime.SENTENCE
                    if passing
                    else Lifetime.DOCUMENT
                    if self.kind is Genre.DEFINITION or Cue.STANDING in chain.cues
                    else Lifetime.EXAMPLE
                )
                self.environment = (
                    self.environment
                    if declares
                    else vague(self.environment, chain, lifetime, bool(given))
                )
            return
        if given or (obligation.opens and obligation.closes):
            self.add(
                obligation.relation, obligation, link.source, () if given else (obligation.number,)
            )

    def add(
        self,
        relation: Relation,
        obligation: Obligation,
        source: str,
        steps: tuple[int, ...],
        like: Stated | None = None,
    ) -> None:
        chain, novelty, line = (
            obligation.chain,
            Novelty(self.environment),
            obligation.link.sign.line,
        )
        if is_closed(relation):
            return
        if not steps or like:
            relation = _turned(unsquared(relation), obligation.given)
        fact = replace(
            fact_of(relation, chain, novelty, source, line, bool(steps) and not like), steps=steps
        )
        if fact.approximate and fact.use is not Usage.VALUE:
            return
        if (
            not is_closed(relation.right)
            or isinstance(relation.left, Apply)
            or not is_head(relation.left)
        ):
            self.show(relation, line)
        conditions = [
            f
            for f in self.fellows
            if f.lifetime is Lifetime.SENTENCE and f.relation not in chain.restrictions
        ]
        if self.tabular:  # A row's values end with it, but data with a row's number last.
            lifetime = (
                Lifetime.EXAMPLE if fact.relation.left != relation.left else Lifetime.SENTENCE
            )
        elif steps and not like:
            lifetime = (
                Lifetime.SENTENCE if conditions or chain.role is Role.PASSING else Lifetime.EXAMPLE
            )
        else:
            lifetime = like.lifetime if like else lifetime_of(fact, chain, self.kind, novelty)
        running = (
            chain.role is Role.PLAIN
            and not chain.displayed
            and fact.parameters
            and is_closed(relation.right)
            and not isinstance(relation.left, Apply)
        )
        if running and not steps:  # As in "the D_i = 1 group", which is not said of every i.
            self.environment = vague(self.environment, chain, lifetime, True)
            return
        fact = replace(
            fact, lifetime=lifetime, lent=chain.role is Role.DEFINED or obligation.link.defines
        )
        self.keep(fact)
        lends = self.kind is Genre.PROOF or (self.conclusions and fact.lent)
        if lends and (steps or fact.use is Usage.DEFINITION):
            self.earned.append(fact)
        for label in chain.labels:
            self.labelled.setdefault(label, []).append(fact)
        if fact.use is Usage.RELATION and not steps and (singled := _singled_out(fact.relation)):
            self.environment = self.environment.describing(
                Description(Trait.PARTICULAR, singled), lifetime
            )

    def record_ends(self, chain: Chain, made: list[Obligation]) -> None:
        """A chain relates its first side to its last, as surely as its weakest link does."""
        first, last = chain.sides[0], chain.sides[-1]
        signs = {
            each.relation.sign if each.readings else "=" if each.link.equates else "?"
            for each in made
        } - {"="}
        steps = tuple(each.number for each in made if not each.given)
        if (
            len(chain.links) < 2
            or first is None
            or last is None
            or not steps
            or len(signs) > 1
            or signs & {"?", "!=", "in"}
            or chain.qualified
        ):
            return
        named = next(
            (
                f
                for f in reversed(self.fellows)
                if made[0].given
                and f.use is Usage.DEFINITION
                and key_of(f.relation.left) == key_of(unsquared(Relation(first, "=", last)).left)
            ),
            None,
        )
        relation = Relation(first, next(iter(signs), "="), last)  # type: ignore[arg-type]
        self.add(relation, made[-1], chain.source, steps, None if signs else named)


def _is_a_list(term: Term) -> bool:
    return not is_head(term) and all(map(is_head, getattr(term, "items", [None])))


def _shared(chain: Chain, position: int, novelty: Novelty) -> tuple[Relation, ...]:
    """In `a = b = 0`, each name gets the last side."""
    *names, value = chain.sides
    equal = all(link.equates for link in chain.links)
    if len(names) < 2 or not equal or value is None or not all(map(is_head, names)):
        return ()
    head = names[position]
    assert head is not None
    plain = is_closed(value) or chain.role.assumes or novelty.is_new(head, value)
    return (Relation(head, "=", value),) if plain else ()


def _is_conclusion(chain: Chain, novelty: Novelty) -> bool:
    """Whether a chain in a theorem says something to prove, and is no datum or bound."""
    if chain.role not in (Role.PLAIN, Role.DEDUCED) or chain.links[0].defines:
        return False
    if chain.role is Role.DEDUCED or chain.displayed:
        return chain.links[0].form is not Sense.LIST
    ends = [side for side in (chain.sides[0], chain.sides[-1]) if side is not None]
    if chain.links[0].form is not Sense.COMPARISON:
        return False
    simple = all(is_head(side) or is_closed(side) for side in ends)
    compared = (
        not chain.links[0].equates
        and any(isinstance(side, Apply) for side in ends)
        and not any(map(is_closed, ends))
    )
    return (
        not simple
        or compared
        or any(is_head(side) and not novelty.is_undefined(side, ZERO) for side in ends)
    )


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
    if not (letters := free_indices(relation)) or has_opaque(relation):
        return ()
    try:
        reading = elaborate(Relation(ZERO, "=", ZERO), Context((relation,))).reading
    except SymaggError:
        return ()
    running = {each.letter for hypothesis in reading.hypotheses for each in hypothesis.quantifiers}
    return tuple(map(Symbol, sorted(letters - running - set(reading.counts))))
