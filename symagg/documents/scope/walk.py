"""One pass through the tree, which gives each step what is in scope for it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import starmap

from symagg.documents.discourse.tree import (
    Block,
    Chain,
    Cue,
    Genre,
    Role,
    Section,
    Sense,
    Sentence,
    Trait,
)
from symagg.documents.results import Cause
from symagg.documents.scope.claims import Claims, of_extreme
from symagg.documents.scope.facts import MAX_LEMMAS, Environment, Lifetime, Stated, Theorem, Usage
from symagg.documents.scope.links import (
    UNREAD,
    alternatives_in,
    is_conclusion,
    parts,
    with_glosses_first,
)
from symagg.documents.scope.obligations import Obligation
from symagg.documents.scope.premises import Novelty, is_recalled
from symagg.documents.scope.recorder import Recorder
from symagg.documents.scope.recording import vague
from symagg.documents.scope.withdrawals import changed, framed, is_case, set_aside, withdrawn
from symagg.documents.shapes import is_head, key_of, unsquared
from symagg.terms import ZERO, Relation, Symbol, free_names
from symagg.terms.printing import text

_SLOPE = Symbol("f'")
_LAID_DOWN = (Cause.DEFINITION, Cause.DATA, Cause.HYPOTHESIS)


def obligations(sections: Sequence[Section]) -> list[Obligation]:
    """In the order in which to judge them: a theorem's conclusions come after its proof."""
    walk = _Walk(Environment(sections[0]))
    for section in sections:
        walk.environment = replace(walk.environment.without(walk.sectional), section=section)
        for block in section.blocks:
            walk.block(block)
    return walk.found


class _Walk(Recorder):
    def __init__(self, environment: Environment) -> None:
        super().__init__(environment)
        self.found: list[Obligation] = []
        self.case: list[Stated] = []  # The latest suppositions.
        self.reductio: list[Stated] = []  # Those made for a contradiction.
        self.sectional: list[Stated] = []  # Those said to hold in this section.
        self.open: list[Stated] = []  # The trusted results that a gloss may still qualify.
        self.ranged: set[str] = set()  # What words alone have spoken of. "" stands for any name.
        self.running = True  # The text is in no example, theorem or proof.
        self.by_contradiction, self.count, self.claims = False, 0, Claims()

    def next_example(self, kind: Genre) -> None:
        self.declarations.close(self.environment)
        self.environment = self.declarations.opened(self.environment.ending(Lifetime.EXAMPLE), kind)
        self.open, self.running = [], kind is Genre.TEXT
        self.shown, self.by_contradiction = (), False
        named = {each.name for each in self.environment.section.symbols}
        for (name, _, arguments), facts in self.environment.bindings.items():
            if name in named and arguments == 1 and facts and facts[-1].parameters:
                self.show(facts[-1].relation, facts[-1].line)
        results = [each.fact for each in self.environment.lemmas] + self.declarations.carried
        for fact in [f for f in results if f.steps and f.relation.sign in ("<=", "<")][-1:]:
            self.shown = ((fact.relation, fact.line), *self.shown)

    def block(self, block: Block) -> None:
        if block.kind not in (Genre.REMARK, Genre.DEFINITION, Genre.SOLUTION):
            self.next_example(block.kind)
        self.supposed, self.earned = [], []
        for each in (block, *block.blocks):
            if each is not block and each.kind is Genre.PROOF:
                self.resume()
            self.kind = each.kind
            for sentence in each.sentences:
                self.sentence(sentence)
        for obligation in self.conclusions:
            names = free_names(obligation.relation) if obligation.readings else frozenset()
            own = (f for f in self.earned if key_of(f.relation.left)[0] in names)
            clashing = {f for f in own if not (f.steps or f.lent)}
            environment = obligation.environment.recalling(
                f for f in self.earned if f not in clashing
            )
            environment = replace(environment, lapsed=self.environment.lapsed)
            self.found.append(replace(obligation, environment=environment))
            if not obligation.given:
                self.offer(obligation)
        if block.kind is Genre.THEOREM:
            self.conclusions = []
            self.next_example(Genre.TEXT)

    def offer(self, obligation: Obligation) -> None:
        """Let later steps apply a result."""
        chain, link = obligation.chain, obligation.link
        plain = link.form is Sense.COMPARISON and not (chain.qualified or chain.restrictions)
        if plain and obligation.readings:
            steps = (obligation.number,)
            fact = Stated(
                obligation.relation,
                Usage.RELATION,
                link.source,
                link.sign.line,
                steps=steps,
                applied=True,
            )
            then = obligation.environment
            ranged = bool(self.ranged & {*fact.names, ""})
            lemmas = (
                *self.environment.lemmas,
                Theorem(fact, replace(then, wordy=then.wordy or ranged)),
            )
            self.environment = replace(self.environment, lemmas=lemmas[-MAX_LEMMAS:])
            self.open += [fact] * bool(obligation.given)

    def qualify(self, trusted: list[Stated], mentioned: frozenset[str]) -> None:
        """What follows a trusted result, as in "here 0 < x < 1", is among its hypotheses."""

        def qualified(fact: Stated, then: Environment) -> Theorem:
            if fact in trusted:
                own = [each for each in self.fellows if each.names & fact.names]
                unread = mentioned.difference(*(each.names for each in own)) & fact.names
                then = replace(then.recalling(own), wordy=then.wordy or bool(unread))
            return Theorem(fact, then)

        lemmas = tuple(starmap(qualified, self.environment.lemmas))
        self.environment = replace(self.environment, lemmas=lemmas)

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
        environment = set_aside(self.environment, self.declarations.outdated(sentence, self.kind))
        environment = withdrawn(environment, sentence, self.case)
        read = any(each.trait is Trait.UNIFORM and each.passing for each in sentence.descriptions)
        if Cue.FRAMED in sentence.cues and not (read or self.kind in (Genre.THEOREM, Genre.PROOF)):
            environment = framed(environment, self.declarations.carried)
        self.by_contradiction |= Cue.CONTRADICTION in sentence.cues
        self.environment = replace(
            environment,
            altered=environment.altered or (Cue.ALTERING in sentence.cues and not sentence.chains),
            wordy=environment.wordy or Cue.WORDY in sentence.cues,
            premised=environment.premised or Cue.PREMISED in sentence.cues,
        )
        line = sentence.chains[0].links[0].sign.line if sentence.chains else 0
        for description in sentence.descriptions:
            self.move(description.within)
            self.describe(description, Cue.STANDING in sentence.cues)
        self.bound = None  # Later words may do something to it.
        for relation in sentence.row or ():
            counter = Stated(relation, Usage.VALUE, text(relation), line, Lifetime.SENTENCE)
            self.keep(replace(counter, example=environment.example))
        mentioned = ((UNREAD, sentence.subject), (_SLOPE, sentence.slope))
        for name, formula in ((name, each) for name, each in mentioned if each is not None):
            self.show(Relation(name, "=", formula), line)
        alternatives, earlier = alternatives_in(sentence), list(self.open)
        for chain in with_glosses_first(sentence.chains, self.environment.seen):
            self.move(chain.within)
            with suppress(Exception):  # A bug in one formula must not cost the others.
                if not chain.crashed:
                    self.chain(replace(chain, qualified=True) if chain in alternatives else chain)
                    continue
            self.count += 1
            self.found.append(Obligation(self.count, chain, 0, (), self.environment, Cause.CRASH))
            self.environment = vague(self.environment, chain, Lifetime.DOCUMENT, True)
        for chain in sentence.extremes:
            self.count += 1
            self.found += of_extreme(self.count, chain, self.environment, self.shown)
        for chain, claim in sentence.claims:
            self.count += 1
            self.found += self.claims.obligation(self.count, chain, claim, self.environment)
        self.environment = changed(self.environment, (d for d in sentence.descriptions if d.last))
        seen = frozenset[str]().union(*map(free_names, sentence.mentions))
        self.environment = replace(self.environment, seen=self.environment.seen | seen)
        worded = Cue.WORDY in sentence.cues and not sentence.chains
        self.ranged.update(seen or [""] * (Cue.BOUNDING in sentence.cues) if worded else ())
        supposed = [fact for fact in self.fellows if is_case(fact, self.environment)]
        self.case = supposed if supposed and self.kind is not Genre.THEOREM else self.case
        if Cue.ABSURD in sentence.cues and Cue.CONTRADICTION not in sentence.cues:
            self.environment = self.environment.without((*self.case, *self.reductio))
        self.reductio = supposed if Cue.CONTRADICTION in sentence.cues else self.reductio
        own = (f for f in self.fellows if Cue.STANDING in sentence.cues or f.use is Usage.RELATION)
        self.sectional += own if Cue.SECTIONAL in sentence.cues else ()
        if any(c.displayed or c.role is Role.DEDUCED for c in sentence.chains):
            self.open = [fact for fact in self.open if fact not in earlier]
        else:
            self.qualify(earlier, seen.union(*(c.names for c in sentence.chains)))
        if self.running and not self.tabular:
            self.declarations.note(self.fellows, sentence, self.environment)
        if not sentence.aside:
            self.environment = self.environment.ending(Lifetime.SENTENCE)
        if sentence.ends_paragraph or self.tabular:
            self.declarations.old = self.declarations.related
            lapsed = (fact for fact in self.environment.lapsed if fact.is_remembered)
            self.environment = replace(self.environment, lapsed=tuple(lapsed), premised=False)

    def is_gloss(self, chain: Chain) -> bool:
        """Whether a formula says what a name in an earlier conclusion stands for."""
        head, body = chain.sides[0], chain.sides[-1]
        used = (each.relation.right for each in self.conclusions if each.readings)
        awaited = any(key_of(head)[0] in free_names(side) for side in used)
        new = head and body and is_head(head) and Novelty(self.environment).is_new(head, body)
        return bool(awaited and new and chain.links[0].equates)

    def chain(self, chain: Chain) -> None:
        concludes = self.kind is Genre.THEOREM and is_conclusion(chain, Novelty(self.environment))
        if concludes and chain.role is Role.PLAIN and self.is_gloss(chain):
            chain, concludes = replace(chain, role=Role.DEFINED), False
        if chain.directive == "expect-wrong" or concludes:
            chain = replace(
                chain, role=Role.CLAIMED if chain.directive == "expect-wrong" else Role.DEDUCED
            )
        cited = tuple(fact for label in chain.references for fact in self.labelled.get(label, ()))
        recalled = not self.tabular and is_recalled(chain, self.kind)
        trusted = chain.directive == "trust"
        counts = not (concludes or (chain.directive and not trusted) or chain.role is Role.DENIED)
        made: list[Obligation] = []
        for position in range(len(chain.links)):
            for readings, given in parts(chain, position, Novelty(self.environment), self.kind):
                self.count += 1
                owed = given in _LAID_DOWN and recalled and not position
                if trusted and (owed or not given):
                    given, owed = Cause.TRUSTED, False
                own = Obligation(self.count, chain, position, readings, self.environment, given)
                own = replace(own, cited=cited, concludes=concludes, shown=self.shown)
                made.append(replace(own, by_contradiction=self.by_contradiction, recalled=owed))
                if not (given or position):
                    self.confinement.conclude()
                if given is Cause.TRUSTED:
                    self.offer(made[-1])
                if counts:
                    self.record(made[-1])
        (self.conclusions if concludes else self.found).extend(made)
        if counts:
            self.record_ends(chain, made)
        environment = self.environment
        self.declarations.related |= chain.names
        heads = frozenset(
            unsquared(Relation(s, "=", ZERO)).left for s in chain.sides[:1] if s and concludes
        )
        self.environment = replace(
            environment,
            known=environment.known | chain.names,
            seen=environment.seen | chain.names,
            concluded=environment.concluded | heads,
        )
