"""The claims in words of each sentence, with what the text so far leaves them to be about."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from itertools import accumulate, count
from typing import NamedTuple

from symagg.documents.discourse.claims import Claim, Heat, Measure, Method, Quantity, Setting, Who
from symagg.documents.discourse.grammar.clauses import CLAUSE, SEQUEL, SETTING, Clause, sequel
from symagg.documents.discourse.grammar.rules import MarkedText
from symagg.documents.discourse.lexicon import Lexicon
from symagg.documents.discourse.sentences import Wording
from symagg.documents.discourse.tree import Chain, Link, Role, Sense, Sentence
from symagg.documents.discourse.vocabulary import FORMULA, Backdrop, Word, pattern
from symagg.documents.places import Source, Span
from symagg.documents.shapes import (
    RISKS,
    decimals,
    is_closed,
    key_of,
    letter_of,
    symbols_in,
)
from symagg.terms import (
    Apply,
    Call,
    Constant,
    Div,
    Number,
    Pow,
    Relation,
    Symbol,
    Term,
    children,
    free_names,
    walk,
)

_NOWHERE = Span(Source("", ""), 0, 0)
MAX_SENTENCE = 500  # Characters. A longer one makes no claim in words.
_T, _T_MARK = Symbol("T"), "τ"
_TOKEN = re.compile(rf"[^\W_]+|{FORMULA}")
_MARKUP = r"(?:\\[a-zA-Z]+|<[^<>]*>|&\w+;|[\W_]){1,60}?"
_METHODS = {
    Backdrop.FITTED: Method.FITTED,
    Backdrop.HEATED: Method.HEATED,
    Backdrop.UNIFORM: Method.UNIFORM,
    Backdrop.OTHER_MIXTURE: Method.UNKNOWN,
}


class Segment(NamedTuple):
    """A stretch of a sentence, which is a clause if every word of it is understood."""

    start: int
    end: int
    clause: Clause | None = None


class Narration:
    """Follows a document. No claim is read before a section has given data."""

    def __init__(self, positions: count) -> None:
        self.positions, self.setting = positions, Setting()
        self.other_loss = self.other_data = self.settled = False
        self.previous = ""  # The sentence before.
        self.cursor: Span | None = None  # Where the latest formula or claim stands.

    @property
    def is_usual(self) -> bool:
        unusual = self.other_loss or self.other_data or Method.HEATED in self.setting.barred
        return self.settled and not unusual

    def open_section(self) -> None:
        kept = self.setting
        self.setting = Setting(barred=kept.barred, affine=kept.affine, convex=kept.convex)
        self.setting = replace(self.setting, shaky=self.settled)  # Words may begin another story.
        self.other_data, self.settled = False, self.settled and not self.other_data

    def pass_title(self, text: str) -> None:
        self._note(text, [])
        self._speak_of(_spoken_of(text))
        self.settled &= not pattern(Backdrop.UNSETTLING).search(text)
        self.other_data |= bool(pattern(Backdrop.QUOTING).search(text))

    def pass_formulas(self, rows: Sequence[Sentence]) -> None:
        """Those of a table or a comment."""
        chains = [chain for row in rows for chain in row.chains]
        self.settled |= any(map(_gives_data, chains))
        self.setting = replace(self.setting, shaky=self.setting.shaky and not chains)
        self.cursor = chains[-1].links[-1].extent if chains else self.cursor
        self.setting = replace(self.setting, heat=Heat.UNKNOWN)

    def claims(
        self, wording: Wording, sentence: Sentence, lexicon: Lexicon
    ) -> tuple[tuple[Chain, Claim], ...]:
        line = _line(wording, sentence, lexicon)
        self._note(
            line.text, [term for run in wording.runs for term in map(lexicon.term, run.sides)]
        )
        data = [at for at, each in line.formulas.items() if _gives_data(each)]
        readable = len(line.text) < MAX_SENTENCE and not pattern(Backdrop.HEDGE).search(line.text)
        readable &= (self.settled or bool(data)) and not (self.other_loss or self.other_data)
        readable &= not any(FORMULA in words for words in wording.words)
        segments = (readable and _segments(line)) or [Segment(0, len(line.text))]
        found = []
        for start, end, clause in segments:
            if clause is None:
                self._pass_over(line, start, end)
                continue
            claim = self._claim(clause, line, start, end)
            if claim and self.settled and start > max(data, default=-1):
                found += [(chain, claim) for chain in self._chain(wording, line, start, end)]
        self.previous = line.text or self.previous
        if self.setting.heat is not Heat.BEST and isinstance(self.setting.heat, Heat):
            self._frame(Heat.UNKNOWN)
        if wording.runs:
            self.cursor = wording.runs[-1].formula.span
        return tuple(found)

    def _note(self, text: str, terms: list[Term | None]) -> None:
        """What lasts: another loss, other data, and a method that is not the usual one."""
        if pattern(Backdrop.OTHER_LOSS).search(text):
            self.other_loss = True
        elif pattern(Backdrop.SQUARED_LOSS).search(text):
            self.other_loss = False
        self.other_data |= bool(pattern(Backdrop.OTHER_DATA).search(text))
        barred = set(self.setting.barred)
        if pattern(Backdrop.OTHER_FIT).search(text):
            barred.add(Method.FITTED)
        if pattern(Backdrop.OTHER_SCALE).search(text) or any(
            map(_is_rescaled, filter(None, terms))
        ):
            barred.add(Method.HEATED)
        convex = self.setting.convex or bool(pattern(Backdrop.SIMPLEX).search(text))
        affine = self.setting.affine or bool(pattern(Backdrop.AFFINE).search(text))
        self.setting = replace(self.setting, barred=frozenset(barred), affine=affine, convex=convex)

    def _pass_over(self, line: MarkedText, start: int, end: int) -> None:
        """Words that are not understood may move the subject to anything that they mention."""
        text = line.text[start:end]
        formulas = {at: each for at, each in line.formulas.items() if start <= at < end}
        if any(map(_gives_data, formulas.values())):
            self.settled, self.setting = True, replace(self.setting, weights=None)
        elif pattern(Backdrop.UNSETTLING).search(text) or pattern(Backdrop.DIRECTED).match(text):
            self.settled = False
        frames = {frame: formulas[at] for at in formulas for frame, _ in SETTING(line, at)}
        heats = [each for each in frames if not _is_of_weights(each)]
        stated = [each for each in formulas.values() if isinstance(each, Chain)]
        unknown = self.setting.shaky or bool(pattern(Backdrop.OF_DATA).search(text))
        self.setting = replace(self.setting, shaky=unknown and not stated)
        spoken = _spoken_of(text) | ({Method.HEATED} if heats else set())
        if heats or pattern(Backdrop.TEMPERATURE).search(text) or any(map(_is_of_heat, stated)):
            single = len(heats) == 1 and isinstance(heats[0], Relation)
            self._frame(heats[0] if single else Heat.UNKNOWN)
        weights = [each for each in frames if _is_of_weights(each)]
        for each in weights:
            self._frame(each)
        chosen = [each for each in stated if each.role.assumes and _sets_weights(each)]
        if chosen or (weights and not (spoken or self.setting.focus)):
            spoken.add(Method.GIVEN if len(weights) == 1 else Method.UNKNOWN)
        vague = not spoken and pattern(Backdrop.MIXING).search(text)
        self._speak_of({Method.UNKNOWN} if vague else spoken)

    def _frame(self, frame: Heat | Method | Relation) -> None:
        setting = self.setting
        if isinstance(frame, Relation) and _is_of_weights(frame):
            setting = replace(setting, weights=frame, rivals=setting.rivals | {Method.GIVEN})
        elif isinstance(frame, Relation):
            rough = frame.sign == "~" or any((n.places or 0) > 1 for n in decimals(frame))
            setting = replace(setting, heat=frame.right, rough=rough)
        elif isinstance(frame, Heat) and frame is not Heat.SAME:
            setting = replace(setting, heat=frame, rough=False)
        self.setting = setting

    def _speak_of(self, methods: set[Method]) -> None:
        focus, rivals = frozenset(methods) or self.setting.focus, self.setting.rivals
        self.setting = replace(self.setting, focus=focus, rivals=rivals | methods)

    def _claim(self, clause: Clause, line: MarkedText, start: int, end: int) -> Claim | None:
        frames, before = clause.frames, self.setting
        for frame in frames:
            self._frame(frame)
        framed = set(map(_method_of, frames)) - {Method.MEANT}
        setting = self.setting
        if framed:
            setting = replace(setting, focus=frozenset(framed), rivals=frozenset())
        heats = [each for each in frames if not isinstance(each, Method)]
        later = (line.formulas[at] for at in line.formulas if at >= end)
        if not heats and (
            pattern(Backdrop.TEMPERATURE).search(line.text, end) or any(map(_is_of_heat, later))
        ):
            setting = replace(setting, heat=Heat.UNKNOWN)  # It may be said for this clause too.
        named = _spoken_of(line.text[start:end]) - {Method.UNKNOWN}
        self._speak_of(framed | named)
        if not pattern(Word.AT_BEST).search(line.text[start:end]) and pattern(
            Word.BEST_TEMPERATURE
        ).search(line.text[start:end]):
            self._frame(Heat.BEST)
        vague = pattern(Backdrop.ANY_OPTIMUM).search(line.text[start:end])
        if heats[1:] or (vague and before.focus & {Method.HEATED, Method.UNKNOWN}):
            return None
        if not clause.comparisons or self._may_mean_methods(clause, line, start):
            return None
        return Claim(clause.comparisons, setting)

    def _may_mean_methods(self, clause: Clause, line: MarkedText, start: int) -> bool:
        """Whether "the second" or "both", with no noun, may be of methods that were just named."""
        first, earlier = clause.comparisons[0], self.previous + line.text[:start]
        subjects = [
            each.subject for each in (*first.left, *first.right) if isinstance(each, Quantity)
        ]
        named = any(
            key_of(each) == ("f", 1, 0) for each in line.formulas.values() if isinstance(each, Term)
        )
        return (
            first.left[0].measure is not Measure.WEIGHT
            and not all(isinstance(each, Method) or each is Who.OTHER for each in subjects)
            and not (named or pattern(Backdrop.A_CANDIDATE).search(line.text))
            and bool(pattern(Backdrop.A_METHOD).search(earlier))
        )

    def _chain(self, wording: Wording, line: MarkedText, start: int, end: int) -> Iterator[Chain]:
        """The step for a clause, unless it is struck out."""
        places = list(self._places(wording))
        first, last = (len(_TOKEN.findall(line.text[:at])) for at in (start, end))
        own = places[first:last] or places[-1:]
        extent = own[0].to(own[-1])
        opening = extent.source.text.rfind("\n\n", 0, extent.start) + 1
        if pattern(Backdrop.STRUCK).search(extent.source.text, opening, extent.start):
            return
        shown = iter(run.formula.span.text for run in wording.runs)
        typed = [
            next(shown) if at in line.formulas else c
            for at, c in enumerate(FORMULA.join(wording.words))
        ]
        source = " ".join("".join(typed[start:end]).split())
        link = Link(own[0], extent, source, Sense.WORDS)
        if end >= len(line.text.rstrip(".! ")) and not wording.runs:
            self.cursor = extent
        yield Chain(next(self.positions), (link,), (None, None), source, frozenset(), Role.DEDUCED)

    def _places(self, wording: Wording) -> Iterator[Span]:
        """Where each word and formula stands. Prose has no place of its own, so it is looked for.

        Words that are not found, in a cell or file with no formula, stand at the formula before.
        """
        spans = [run.formula.span for run in wording.runs]
        cursor = self.cursor or Span(spans[0].source, 0, 0)
        for position, words in enumerate(wording.words):
            tokens, following = _TOKEN.findall(words), spans[position : position + 1]
            spelt = re.compile(_MARKUP.join(f"({re.escape(token)})" for token in tokens))
            starts = [
                cursor,
                *(Span(s.source, 0, 0) for s in following if s.source != cursor.source),
            ]
            found = ((at.source, spelt.search(at.source.text, at.end)) for at in starts[::-1])
            source, match = next(((s, m) for s, m in found if m), (cursor.source, None))
            for group in range(1, len(tokens) + 1):
                yield Span(source, *match.span(group)) if match else cursor
            yield from following
            cursor = following[0] if following else cursor


def _line(wording: Wording, sentence: Sentence, lexicon: Lexicon) -> MarkedText:
    chains = {chain.links[0].sign: chain for chain in sentence.chains}
    formulas = [
        chains.get(run.links[0].span) if run.links else lexicon.term(run.sides[0])
        for run in wording.runs
    ]
    marks = [_T_MARK if each == _T else FORMULA for each in formulas]
    words = [each.lower() for each in wording.words]
    places = (end - 1 for end in accumulate(len(each) + 1 for each in words))
    text = "".join(each + mark for each, mark in zip(words, [*marks, ""], strict=True))
    return MarkedText(text.rstrip(), dict(zip(places, formulas, strict=False)))


def _segments(line: MarkedText) -> list[Segment] | None:
    """A sentence as clauses, with nothing before or after them that could change their sense."""
    return _parsed(line.text, tuple((at, _unplaced(each)) for at, each in line.formulas.items()))


def _unplaced(formula: Chain | Term | None) -> Chain | Term | None:
    """The grammar does not ask where a formula stands, so a sentence that moves is parsed once."""
    if not isinstance(formula, Chain):
        return formula
    links = tuple(replace(link, sign=_NOWHERE, extent=_NOWHERE) for link in formula.links)
    return replace(formula, position=0, links=links, within=())


@lru_cache(maxsize=2**12)
def _parsed(
    text: str, formulas: tuple[tuple[int, Chain | Term | None], ...]
) -> list[Segment] | None:
    line = MarkedText(text, dict(formulas))

    def clauses(start: int, before: Clause | None) -> Iterator[tuple[Clause | None, int]]:
        yield from CLAUSE(line, start)
        for (agents, predicate), end in SEQUEL(line, start) if before else ():
            assert before is not None
            yield sequel(before, agents, predicate), end

    @cache
    def onward(start: int, before: Clause | None) -> list[Segment] | None:
        for clause, end in clauses(start, before):
            if clause and (rest := after(end, clause)) is not None:
                return [Segment(start, end, clause), *rest]
        for joint in pattern(Word.NEXT).finditer(text, start + 1):
            words = text[start : joint.start()]
            opening = Backdrop.LEAD_IN if joint[1] == "," else Backdrop.STATEMENT
            harmless = all(pattern(each).fullmatch(words) for each in (opening, Backdrop.STATEMENT))
            if harmless and (rest := onward(joint.end(), None)):
                return [Segment(start, joint.start()), *rest]
        return None

    def after(end: int, clause: Clause) -> list[Segment] | None:
        if pattern(Word.END).match(text, end):
            return []
        for word in (Word.INFERENCE, Word.JOINT):
            if (joint := pattern(word).match(text, end)) and (rest := onward(joint.end(), clause)):
                return rest
        aside = pattern(Word.COMMENT).match(text, end) or pattern(Backdrop.FURTHER).match(text, end)
        return [Segment(end, len(text))] if aside else None

    return onward(len(text) - len(text.lstrip()), None)


def _spoken_of(text: str) -> set[Method]:
    return {method for words, method in _METHODS.items() if pattern(words).search(text)}


def _method_of(frame: Heat | Method | Relation) -> Method:
    if isinstance(frame, Method):
        return frame
    return Method.GIVEN if _is_of_weights(frame) else Method.HEATED


def _is_of_weights(frame: Heat | Method | Relation) -> bool:
    return isinstance(frame, Relation) and letter_of(key_of(frame.left)[0]) != "T"


def _is_of_heat(formula: Chain | Term | None) -> bool:
    """Whether a formula says something of T, or gives a value at some T."""
    head = formula.sides[0] if isinstance(formula, Chain) else None
    at_a_value = (
        isinstance(head, Apply) and head.function.name in "wq" and is_closed(head.arguments[0])
    )
    return at_a_value or (isinstance(head, Symbol) and letter_of(head.name) == "T")


def _sets_weights(chain: Chain) -> bool:
    last = chain.sides[-1]
    return "w" in chain.names and chain.links[0].equates and last is not None and is_closed(last)


def _gives_data(formula: Chain | Term | None) -> bool:
    if not isinstance(formula, Chain) or formula.role is Role.DEDUCED:
        return False
    head, last = formula.sides[0], formula.sides[-1]
    supposed = key_of(head)[0] in RISKS and formula.role.assumes
    return (supposed or key_of(head)[0] in ("y", "Y", "f")) and last is not None and is_closed(last)


def _is_rescaled(term: Term) -> bool:
    """Whether it shows an exponential weight in which T divides more than a plain risk."""
    for part in walk(term):
        match part:
            case Call("exp", (power,)) | Pow(Constant("e"), power) if free_names(power) - {"T"}:
                names = {each.name for each in symbols_in(power)}
                indices = {index for each in symbols_in(power) for index in each.indices}
                others = (
                    free_names(power) - {*RISKS, *"Tfjkn"}
                    or Symbol("n") in set(walk(power)) - indices
                )
                scaled = any(
                    isinstance(p, Number) and p not in indices and p.value != 1 for p in walk(power)
                )
                divides = any(isinstance(p, Div) and children(p)[1] == _T for p in walk(power))
                if ("T" in names or free_names(power) & {*RISKS, "L"}) and (
                    others or scaled or not divides
                ):
                    return True
    return False
