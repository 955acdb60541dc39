"""A sentence as chains: each with its links read, its role, and the conditions on it."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count

from symagg.documents.discourse.claims import Extremum
from symagg.documents.discourse.descriptions import descriptions
from symagg.documents.discourse.extrema import Extrema
from symagg.documents.discourse.lexicon import Lexicon
from symagg.documents.discourse.links import link_of, source_of
from symagg.documents.discourse.roles import is_list as is_listed
from symagg.documents.discourse.roles import role_of
from symagg.documents.discourse.runs import Run
from symagg.documents.discourse.sentences import Wording
from symagg.documents.discourse.tree import (
    Chain,
    Cue,
    Description,
    Link,
    Role,
    Sense,
    Sentence,
    Trait,
)
from symagg.documents.discourse.vocabulary import (
    FORMULA,
    Optimal,
    Phrase,
    cues_before,
    cues_of,
    pattern,
)
from symagg.documents.shapes import is_closed, is_datum, key_of, slots
from symagg.documents.source import Apart, Stretch
from symagg.terms import Relation, Symbol, Tuple, free_indices, free_names, free_variables

_UNSCALED = {Cue.OTHER_WEIGHTS, Cue.SCALING}  # Beside these, weights in a ratio may have any sum.


class Composer:
    """Makes the sentences of one section."""

    def __init__(self, lexicon: Lexicon, positions: count, other_spread: bool) -> None:
        self.lexicon, self.positions, self.other_spread = lexicon, positions, other_spread
        self.described: list[Description] = []
        self.extrema = Extrema(lexicon)

    def sentence(self, wording: Wording, theorem: bool) -> Sentence:
        cues, lexicon = cues_of(wording.text), self.lexicon
        self.described = [*descriptions(wording, lexicon, cues), *self.extrema.chosen(wording)]
        chains: list[tuple[Chain, str]] = []
        since, above, subject, slope = "", None, None, None
        ascribed: tuple[Stretch, ...] = ()
        optima, extremes = dict(self.extrema.read(wording)), []
        for position, run in enumerate(wording.runs):
            before, after = wording.around(position)
            since += wording.words[position].lower()
            if not run.links:
                since += FORMULA
                if pattern(Phrase.SUBJECT).match(after.partition(FORMULA)[0]):
                    subject = lexicon.term(run.sides[0])
                if pattern(Phrase.SLOPE).search(before):
                    slope = lexicon.term(run.sides[0])
                if position in optima and role_of(before, after)[0] in (
                    Role.PLAIN,
                    Role.DEDUCED,
                    Role.NOTED,
                ):
                    extremes.append(self._extreme(run, optima[position], cues))
                continue
            displayed = run.formula.display and not run.lead
            role, governed = role_of(before, after, displayed, theorem)
            role = Role.PASSING if optima and pattern(Optimal.OVER).search(before) else role
            hedged = bool(pattern(Phrase.QUALIFIED_AFTER).match(after))
            hedged |= bool(pattern(Phrase.QUALIFIED_BEFORE).search(before))
            if above and pattern(Phrase.EQUIVALENT).fullmatch(since):
                # That one half implies the other would not prove them equivalent.
                role, hedged = Role.DEDUCED, True
                chains[-1] = replace(chains[-1][0], qualified=True), chains[-1][1]
            chain = self.chain(run, role)
            if _is_no_more_than_shown(chain, role, before):
                chain = replace(chain, role=Role.PLAIN)
            hedged = hedged or _is_limited(chain, before, after)
            if run.links[0].sign.text == "propto" and isinstance(chain.sides[0], Symbol):
                hedged |= bool(_UNSCALED & cues) or not pattern(Phrase.AFTER_A_RATIO).match(after)
            value = chain.sides[-1]  # A number under a brace mostly rests on what words have said.
            if pattern(Phrase.ASCRIBED).search(before):
                ascribed = ascribed or (Stretch(Apart.ASIDE),)
            chain = replace(
                chain,
                within=chain.within + ascribed,
                governed=governed,
                optimum=optima.get(position),
                cues=cues | cues_before(before),
                qualified=bool(hedged or (wording.is_label and value and is_closed(value))),
                displayed=displayed,
                in_display=run.formula.display,
                follows_row=above is not None and above.formula is run.formula and not run.lead,
                references=(*wording.references, *run.references),
            )
            chains.append((chain, since))
            since, above = "", run
        mentions = (lexicon.term(run.sides[0]) for run in wording.runs if not run.links)
        ordered = tuple(self._ordered(chains))
        return Sentence(
            ordered,
            tuple(self.described),
            tuple(filter(None, mentions)),
            subject,
            cues,
            extremes=tuple(extremes),
            slope=slope,
            ends_proof=wording.ends_proof,
        )

    def _extreme(self, run: Run, said: Extremum, cues: frozenset[Cue]) -> Chain:
        """The step for a value that is called a minimum, which stands where the value does."""
        (side,) = run.sides
        name = ("max", "opt", "min")[said.sign + 1]
        link = Link(side.span, side.span, rf"\{name} = {side.tex}", Sense.WORDS)
        chain = Chain(
            next(self.positions), (link,), (None, None), link.source, frozenset(), Role.DEDUCED
        )
        return replace(chain, cues=cues, optimum=said)

    def _ordered(self, chains: list[tuple[Chain, str]]) -> list[Chain]:
        """A condition comes before the formula that it follows, or becomes part of it."""
        ordered: list[Chain] = []
        governed: int | None = None
        slot, hoisting = None, False
        for chain, since in chains:
            own = None if governed is None else ordered[governed]
            if own and own.restrictions and own.sides[0] == chain.sides[0]:  # Its next piece.
                chain, since = replace(chain, role=own.role, governed=own.governed), ";"
            limit = chain.links[0].form is Sense.APPROACH and pattern(Phrase.LIMIT).fullmatch(since)
            ranges = chain.links[0].form is Sense.LIST and not since.strip(" ,")
            late = bool(limit or ranges or pattern(Phrase.AFTERTHOUGHT).search(since))
            either = pattern(Phrase.ALTERNATIVE).fullmatch(since) and Cue.RESTATED not in chain.cues
            if ordered and either:
                ordered[-1], chain = (replace(c, qualified=True) for c in (ordered[-1], chain))
            restricts = governed is not None and bool(pattern(Phrase.UNIVERSAL).fullmatch(since))
            restricts = restricts and bool(late or since.strip(" ,") or _is_range(chain))
            if governed is not None and restricts:
                own = ordered[governed]
                stated = _restrictions(chain, own)
                ordered[governed] = replace(
                    own,
                    restrictions=own.restrictions + stated,
                    qualified=own.qualified or _is_unread_range(chain, own),
                )
                if stated:
                    self.described += _particular(stated, own)
                    chain, late = replace(chain, role=Role.PASSING, governed=True), True
            condition = chain.role.assumes or bool(limit or ranges)
            hoisting = condition and (late or (hoisting and is_listed(since)))
            if hoisting and (slot is not None or restricts):
                at = slot if slot is not None else governed or 0
                premise = ordered[at].role.assumes and not ordered[at].restrictions
                if premise and chain.role is Role.PASSING:
                    ordered[at] = replace(ordered[at], qualified=True)
                ordered.insert(at, chain)
                slot = slot if slot is None else slot + 1
                governed = governed if governed is None else governed + 1
            else:
                same = slot is not None and chain.follows_row
                slot = None if condition else slot if same else len(ordered)
                governed = len(ordered)
                ordered.append(chain)
        return ordered

    def chain(self, run: Run, role: Role) -> Chain:
        letters = (t.text for side in run.sides for t in side.tokens if t.kind == "NAME")
        sides = tuple(map(self.lexicon.term, run.sides))
        names = frozenset(letters).union(*(free_names(side) for side in sides if side))
        read = [link_of(run, k, self.lexicon, self.other_spread) for k in range(len(run.links))]
        links = tuple(link for link, _ in read)
        self.described += (each for _, said in read for each in said)
        if len(links) > 1 and not all(link.direct for link in links):
            sides = (*sides[:-1], None)  # So that nothing relates the first side to the last.
        within = run.formula.within
        role = Role.DENIED if any(each.kind is Apart.STRUCK for each in within) else role
        chain = Chain(
            next(self.positions), links, sides, source_of(run, 0, len(links)), names, role
        )
        return replace(
            chain, governed=True, labels=run.labels, within=within, crashed=run.formula.crashed
        )


def _is_no_more_than_shown(chain: Chain, role: Role, before: str) -> bool:
    """ "We have" deduces no data, "then a vector §" no sort, and "at the start" no bound."""
    if role is Role.PASSING and pattern(Phrase.AT_A_PLACE).search(before):
        return chain.role is role and not (chain.links[0].equates or _is_range(chain))
    if role is Role.DEDUCED and pattern(Phrase.BROUGHT_IN).search(before):
        return chain.role is role and chain.links[0].form is Sense.MEMBERSHIP
    had = role is Role.DEDUCED and pattern(Phrase.POSSESSED).match(before)
    return bool(had) and chain.role is role and _is_data(chain)


def _is_limited(chain: Chain, before: str, after: str) -> bool:
    """Whether the words after a formula may limit it, or do something to it."""
    ranged = chain.links[0].form is Sense.MEMBERSHIP
    if pattern(Phrase.ACTED_ON).match(after):
        return not (ranged and pattern(Phrase.NAMED).search(before))
    named = pattern(Phrase.NAMING).search(before) and not _is_range(chain)
    named = named and not (chain.sides[-1] and is_closed(chain.sides[-1]))
    general = _letters(replace(chain, sides=chain.sides[:1]) if ranged else chain)
    whole = (named and after.startswith(" for ")) or pattern(Phrase.NORMALISED).match(after)
    return bool(general and not whole and pattern(Phrase.NARROWED).match(after))


def _is_data(chain: Chain) -> bool:
    head, last = chain.sides[0], chain.sides[-1]
    listed = isinstance(last, Tuple) and is_datum(last) and not chain.links[1:]
    return listed and key_of(head) in (("y", 0, 0), ("Y", 0, 0), ("f", 1, 0))


def _letters(chain: Chain) -> frozenset[str]:
    """The letters that a formula could be meant for all values of: its indices and arguments."""
    sides = [side for side in chain.sides if side]
    arguments = (free_variables(slot) for side in sides for slot in slots(side))
    return frozenset[str]().union(*map(free_indices, sides), *arguments)


def _is_range(chain: Chain) -> bool:
    """Whether a formula only says where a letter lies, as `x > 0` does."""
    bare = all(isinstance(side, Symbol) or (side and is_closed(side)) for side in chain.sides)
    return chain.links[0].form is Sense.MEMBERSHIP or (
        bare and not any(map(slots, filter(None, chain.sides)))
    )


def _is_unread_range(condition: Chain, governed: Chain) -> bool:
    """Whether a formula is said only of some indices or arguments, and it is not known which."""
    subject = condition.sides[0]
    about = subject is not None and free_variables(subject) & _letters(governed)
    return bool(about) and any(link.fault for link in condition.links)


def _restrictions(condition: Chain, governed: Chain) -> tuple[Relation, ...]:
    """The relations of "for j != k", if they are about the indices or arguments of a formula."""
    stated = tuple(part[0] for link in condition.links for part in link.parts)
    understood = all(link.parts and not link.fault for link in condition.links)
    about = all(free_variables(each) & _letters(governed) for each in stated)
    valued = any(each.sign == "=" for each in stated)
    return stated if understood and about and not valued else ()


def _particular(restrictions: tuple[Relation, ...], governed: Chain) -> Iterator[Description]:
    """In "w_j = 0 for j != k", k is one index."""
    others = frozenset[str]().union(*map(free_variables, restrictions)) - _letters(governed)
    yield Description(Trait.PARTICULAR, tuple(map(Symbol, sorted(others))))
