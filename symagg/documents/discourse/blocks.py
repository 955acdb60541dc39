"""A document as sections of blocks. A theorem holds the blocks up to the end of its proof."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import count, pairwise

from symagg.documents import source
from symagg.documents.discourse.chains import Composer
from symagg.documents.discourse.crashes import sparing_the_rest
from symagg.documents.discourse.families import IndexedNames
from symagg.documents.discourse.lexicon import Lexicon, document_families, document_names, sides_in
from symagg.documents.discourse.narration import Narration
from symagg.documents.discourse.runs import Run, runs_of
from symagg.documents.discourse.sentences import Event, Wording, events
from symagg.documents.discourse.tables import Tabulation, cases, grid_of, running_index
from symagg.documents.discourse.tree import Block, Chain, Cue, Genre, Role, Section, Sentence
from symagg.documents.discourse.vocabulary import Phrase, cues_of, pattern
from symagg.errors import SymaggError
from symagg.kernel.names import named
from symagg.notation import Names
from symagg.statements.widths import heads_in, is_capital
from symagg.terms import (
    ONE,
    Apply,
    Big,
    Moment,
    Mul,
    Pow,
    Relation,
    Symbol,
    as_term,
    children,
    walk,
)

_KINDS = {
    **dict.fromkeys(
        ("theorem", "lemma", "proposition", "corollary", "claim", "fact"), Genre.THEOREM
    ),
    **dict.fromkeys(("proof", "derivation"), Genre.PROOF),
    **dict.fromkeys(("example", "exercise", "problem", "conjecture"), Genre.EXAMPLE),
    **dict.fromkeys(("definition", "assumption"), Genre.DEFINITION),
    **{"solution": Genre.SOLUTION, "remark": Genre.REMARK},
}
_ROLES = {"let": Role.SUPPOSED, "assume": Role.SUPPOSED, "claim": Role.CLAIMED}
_DIRECTIVES = ("expect-wrong", "skip", "trust")


@dataclass(frozen=True)
class Remark:
    """A comment that states formulas."""

    wording: Wording
    role: Role


@dataclass(frozen=True)
class Title:
    kind: Genre
    wordings: tuple[Wording, ...]


Part = Event | Tabulation | Remark | Title


def sections(document: source.Document) -> tuple[Section, ...]:
    return sparing_the_rest(_sections, document.items)


def _sections(items: Sequence[source.Item]) -> tuple[Section, ...]:
    parts = [_parsed(event) for event in events(items)]
    names, positions = document_names(list(_wordings(parts))), count()
    families = document_families(names, list(_wordings(parts)))
    opening = (
        k
        for k, part in enumerate(parts)
        if isinstance(part, Title) and part.kind not in (Genre.PROOF, Genre.SOLUTION)
    )
    narration = Narration(positions)
    found = [
        _section(parts[start:end], names, families, narration)
        for start, end in pairwise([0, *opening, len(parts)])
    ]
    topics = frozenset[Cue]().union(*(section.topics for section in found))
    return tuple(replace(section, document_topics=topics) for section in found)


def _parsed(event: Event) -> Part:
    if isinstance(event, source.Table):
        return grid_of(event)
    if isinstance(event, source.Heading):
        words = event.text.lower()
        title = pattern(Phrase.TITLE).match(words) or pattern(Phrase.EXAMPLE).search(words)
        wordings = (each for each in events(event.items) if isinstance(each, Wording))
        return Title(_KINDS[title[title.lastindex or 0]] if title else Genre.TEXT, tuple(wordings))
    if not isinstance(event, source.Comment) or event.verb in _DIRECTIVES:
        return event
    if event.verb not in _ROLES:
        verbs = ", ".join((*_ROLES, *_DIRECTIVES))
        raise SymaggError(f"{event.span}: unknown comment {event.verb!r}; write one of {verbs}")
    tex = event.argument.replaced(re.compile(r"\$|\\[()]"))
    runs = runs_of(source.Formula((source.Row(tex),), event.span))
    if not any(run.links for run in runs):
        raise SymaggError(f"{event.span}: {event.verb!r} needs a relation, such as x = 1")
    return Remark(Wording([""] * (len(runs) + 1), runs), _ROLES[event.verb])


def _wordings(parts: Sequence[Part]) -> Iterator[Wording]:
    for part in parts:
        match part:
            case Wording():
                yield part
            case Remark(wording):
                yield wording
            case Tabulation():
                yield from part.sentences
            case Title(_, wordings):
                yield from wordings


def _spread(call: Apply) -> Symbol | None:
    """The V of N(m, s^2 V), or of its inverse."""
    normal = named(call.function.name).letter == "N" and len(call.arguments) in (2, 3)
    spread = call.arguments[-1]
    while normal and isinstance(spread, Mul | Pow):
        factors = children(spread)
        capitals = [each for each in factors if any(map(is_capital, heads_in(each)))]
        spread = capitals[0] if len(capitals) == 1 else ONE
    return spread if normal and isinstance(spread, Symbol) else None


def _section(
    parts: Sequence[Part], names: Names, families: IndexedNames, narration: Narration
) -> Section:
    wordings = list(_wordings(parts))
    topics = frozenset[Cue]().union(*(cues_of(each.text) for each in wordings))
    lexicon = Lexicon(names, families, wordings, Cue.OTHER_NORM in topics)
    composer = Composer(lexicon, narration.positions, Cue.OTHER_SPREAD in topics)
    builder = _Builder(composer, narration, topics)
    narration.open_section()
    for part in parts:
        builder.take(part)
    terms = list(
        dict.fromkeys(
            p for side in sides_in(wordings) if (t := lexicon.term(side)) for p in walk(t)
        )
    )
    calls = [term for term in terms if isinstance(term, Apply)]
    symbols = [term for term in terms if isinstance(term, Symbol)]
    averaged = (part for term in terms if isinstance(term, Moment) for part in term.arguments)
    return Section(
        tuple(_nested(builder.blocks)),
        topics,
        frozenset([*symbols, *(call.function for call in calls)]),
        frozenset(symbol.name for symbol in symbols if symbol.indices),
        frozenset(
            (c.function.name, a.name) for c in calls for a in c.arguments if isinstance(a, Symbol)
        ),
        frozenset(part for part in averaged if isinstance(part, Symbol)),
        frozenset(
            (part.name, big.upper)
            for big in terms
            if isinstance(big, Big) and big.upper and big.lower == ONE
            for part in walk(big.body)
            if isinstance(part, Symbol) and part.indices == (Symbol(big.index),)
        ),
        names.indices,
        names.parameters,
        frozenset(filter(None, map(_spread, calls))),
        lexicon.declared - {(name, 0, 0) for name in names.foreign},
        lexicon.matrices(wordings),
        topics,
    )


@dataclass
class _Builder:
    composer: Composer
    narration: Narration
    topics: frozenset[Cue]
    blocks: list[tuple[Genre, list[Sentence]]] = field(default_factory=lambda: [(Genre.TEXT, [])])
    directive: str = ""
    trusting: bool = False  # A theorem that is trusted has begun.
    skipped: source.Formula | None = None  # The labels of its braces are skipped with it.

    def take(self, part: Part) -> None:
        kind, sentences = self.blocks[-1]
        if self.trusting and isinstance(part, Title | source.Begin | source.End | source.Break):
            self.directive, self.trusting = "", False
        match part:
            case Wording():
                sentence = self._narrated(part, self.composer.sentence(part, kind is Genre.THEOREM))
                sentences.append(self._directed(sentence, part.runs))
                if kind is Genre.PROOF and part.ends_proof:
                    self.blocks.append((Genre.REMARK, []))
            case Remark(wording, role):
                chains = (self.composer.chain(run, role) for run in wording.runs if run.links)
                sentences.append(self._directed(Sentence(tuple(chains), aside=True), wording.runs))
                self.narration.pass_formulas(sentences[-1:])
            case Tabulation():
                rows = list(self._rows(part))
                self.narration.pass_formulas(rows)
                sentences += rows
            case source.Break():
                sentences.append(Sentence(ends_paragraph=True))
            case source.Comment(verb):
                self.directive = verb
            case Title(kind, wordings):
                stated = [self.composer.sentence(each, False) for each in wordings]
                self.narration.pass_title(" ".join(each.text for each in wordings))
                self.blocks.append(
                    (kind, [replace(s, chains=tuple(map(_in_a_title, s.chains))) for s in stated])
                )
            case source.Begin(name):
                self.blocks.append((_KINDS[name], []))
            case source.End(name):
                ended = _KINDS[name] in (Genre.PROOF, Genre.EXAMPLE, Genre.SOLUTION)
                self.blocks.append((Genre.TEXT if ended else Genre.REMARK, []))

    def _narrated(self, wording: Wording, sentence: Sentence) -> Sentence:
        """With its claims in words, which a directive covers if no formula is there to take it."""
        claims = self.narration.claims(wording, sentence, self.composer.lexicon)
        if self.narration.is_usual:
            chains = (
                replace(c, optimum=replace(c.optimum, usual=True)) if c.optimum else c
                for c in sentence.chains
            )
            sentence = replace(sentence, chains=tuple(chains))
        if self.directive == "skip":
            sentence = replace(sentence, extremes=())
        if self.blocks[-1][0] in (Genre.THEOREM, Genre.PROOF, Genre.DEFINITION):
            return sentence
        if claims and (self.directive == "skip" or not sentence.chains):
            claims = tuple((replace(c, directive=self.directive), said) for c, said in claims)
            self.directive *= bool(sentence.chains)
        return replace(sentence, claims=claims)

    def _directed(self, sentence: Sentence, runs: Sequence[Run]) -> Sentence:
        """A directive covers the whole of the next formula that has a step."""
        stated = [run for run in runs if run.links]
        if stated and stated[0].formula is self.skipped:
            return replace(
                sentence, chains=tuple(replace(c, directive="skip") for c in sentence.chains)
            )
        if not self.directive or not sentence.chains:
            return sentence
        if self.directive == "trust":
            return self._trusted(sentence)
        directive, self.directive = self.directive, ""
        self.skipped = stated[0].formula if directive == "skip" else None
        end = min(c.position for c in sentence.chains) + sum(
            r.formula is stated[0].formula for r in stated
        )
        chains = (
            replace(c, directive=directive) if c.position < end else c for c in sentence.chains
        )
        return replace(sentence, chains=tuple(chains))

    def _trusted(self, sentence: Sentence) -> Sentence:
        """Trust covers the next sentence that asserts something, or the whole of a theorem."""
        in_theorem = self.blocks[-1][0] is Genre.THEOREM
        if in_theorem or not all(chain.role.assumes for chain in sentence.chains):
            self.directive, self.trusting = "trust" * in_theorem, in_theorem
            chains = (replace(chain, directive="trust") for chain in sentence.chains)
            return replace(sentence, chains=tuple(chains))
        return sentence

    def _rows(self, grid: Tabulation) -> Iterator[Sentence]:
        directive, self.directive = "skip" * (self.directive == "skip"), ""
        lexicon = self.composer.lexicon
        index = running_index(grid, lexicon)
        for number, stated in enumerate(cases(grid, lexicon, Cue.OTHER_RISK not in self.topics)):
            chains = (replace(self.composer.chain(*pair), directive=directive) for pair in stated)
            counted = (Relation(Symbol(index), "=", as_term(number)),) if index else ()
            yield Sentence(tuple(chains), row=counted if number else None)


def _in_a_title(chain: Chain) -> Chain:
    """A relation in a heading names the case that follows, or else the result."""
    return (
        replace(chain, role=Role.NOTED, qualified=True) if chain.role is not Role.DENIED else chain
    )


def _parted(block: Block) -> list[Block]:
    """A theorem that runs on to the end of a proof is stated in its first paragraphs alone."""
    said = block.sentences
    end = next((k + 1 for k, each in enumerate(said) if each.ends_proof), 0)
    stated = (k for k, each in enumerate(said[:end]) if any(c.displayed for c in each.chains))
    start = next((k for k in range(next(stated, end), end) if said[k].ends_paragraph), None)
    if block.kind is not Genre.THEOREM or start is None:
        return [block]
    pieces = (said[:start], said[start:end], said[end:])
    return list(map(Block, (Genre.THEOREM, Genre.PROOF, Genre.REMARK), pieces))


def _nested(flat: list[tuple[Genre, list[Sentence]]]) -> Iterator[Block]:
    blocks = [each for kind, sentences in flat for each in _parted(Block(kind, tuple(sentences)))]
    position = 0
    while position < len(blocks):
        block, end = blocks[position], position + 1
        while (
            block.kind is Genre.THEOREM
            and end < len(blocks)
            and blocks[end].kind in (Genre.REMARK, Genre.DEFINITION)
        ):
            end += 1
        proved = (
            block.kind is Genre.THEOREM and end < len(blocks) and blocks[end].kind is Genre.PROOF
        )
        end = end + 1 if proved else position + 1
        yield replace(block, blocks=tuple(blocks[position + 1 : end]))
        position = end
