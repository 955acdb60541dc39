"""A document's stream as sentences, between the boundaries that end a scope."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate

from symagg.documents import source
from symagg.documents.discourse.runs import Run, as_membership, labels_of, runs_of, unreadable
from symagg.documents.discourse.vocabulary import CONSEQUENCE, FORMULA, Phrase, pattern

CUE_REACH = 300  # Cue words are looked for this many characters to each side of a formula.


@dataclass
class Wording:
    """A sentence. `words[k]` stands before `runs[k]`, and the last words close it."""

    words: list[str] = field(default_factory=lambda: [""])
    runs: list[Run] = field(default_factory=list)
    references: list[str] = field(default_factory=list)
    is_label: bool = False
    labelled: list[Run] = field(default_factory=list)  # What the labels of its braces state.

    @cached_property
    def text(self) -> str:
        """In lower case, with a mark for each formula. Ask once the sentence is finished."""
        return FORMULA.join(self.words).lower()

    @cached_property
    def _places(self) -> list[int]:
        return list(accumulate(len(words.lower()) + 1 for words in self.words))

    def around(self, position: int) -> tuple[str, str]:
        """The text before and after one of the runs."""
        end = self._places[position]
        return self.text[max(end - CUE_REACH, 0) : end - 1], self.text[end : end + CUE_REACH]

    @property
    def ends_proof(self) -> bool:
        marks = (run.formula.span.text.lower() for run in self.runs if not run.links)
        return any(map(pattern(Phrase.END_OF_PROOF).search, (self.text, *marks)))


Boundary = source.Heading | source.Begin | source.End
Event = Wording | source.Break | source.Table | source.Comment | Boundary


def events(items: Iterable[source.Item]) -> Iterator[Event]:
    """The sentences of a stream, with its structure between them."""
    for event in _events(items):
        yield event
        for run in event.labelled if isinstance(event, Wording) else ():
            yield Wording([f"{CONSEQUENCE}{run.lead} ", run.tail], [run], is_label=True)


def _events(items: Iterable[source.Item]) -> Iterator[Event]:
    sentence, open_run = Wording(), None
    for item in items:
        if isinstance(item, source.Prose):
            if item.text.strip():
                open_run = None
            *finished, sentence = _with_words(sentence, item.text)
            yield from finished
        elif isinstance(item, source.Formula):
            if sentence.runs and sentence.runs[-1].tail.endswith("."):
                yield sentence
                sentence = Wording()
            open_run = _add_formula(sentence, item, open_run)
        elif isinstance(item, source.Reference):
            sentence.references.append(item.label)
        elif not isinstance(item, source.Code):
            yield from (sentence, item)
            # A comment may stand in the middle of a sentence.
            carried = sentence.text if isinstance(item, source.Comment) else ""
            sentence, open_run = Wording([carried[-CUE_REACH:]]), None
    yield sentence


def _with_words(sentence: Wording, words: str) -> list[Wording]:
    """The sentences that these words finish, and last the one that is still open."""
    found = [sentence]
    if sentence.runs and not sentence.words[-1].strip():
        last = sentence.runs[-1]
        if last.tail.endswith(".") or (last.formula.display and words.lstrip()[:1].isupper()):
            found.append(Wording())
    start = 0
    for end in pattern(Phrase.END_OF_SENTENCE).finditer(words):
        found[-1].words[-1] += _plain(words[start : end.end()])
        found.append(Wording())
        start = end.end()
    found[-1].words[-1] += _plain(words[start:])
    return found


def _plain(words: str) -> str:
    return re.sub(rf"[\s{FORMULA}]+", " ", words).replace("i.i.d.", "iid")


def _lists_its_entries(run: Run) -> bool:
    """Whether a run is only `p = (p_1, ..., p_M)`, which mentions p."""
    name, *rest = ("".join(token.text for token in side.tokens) for side in run.sides)
    own = re.escape(name)
    equal = [link.sign.text for link in run.links] == ["="]
    return equal and bool(re.fullmatch(rf"\({own}_1,(?:{own}_2,)?\.\.\.,{own}_\w\)", rest[0]))


def _is_a_figure(run: Run) -> bool:
    """Whether a run is only `≈ 0.3`, which after words is a value in words."""
    kinds = [[token.kind for token in side.tokens] for side in run.sides]
    return kinds == [[], ["NUMBER"]] and run.links[0].sign.text == "~"


def _add_formula(sentence: Wording, formula: source.Formula, previous: Run | None) -> Run | None:
    """Add a formula's runs, and return the one that a next formula could carry on."""
    if formula.fault:
        runs = [unreadable(formula, formula.span, formula.fault)]
    else:
        runs = runs_of(formula, previous)
        sentence.labelled += labels_of(formula)
    for run in runs:
        if run.lead:
            sentence.words[-1] += f" {run.lead} ".replace(" ,", ",")
        if not formula.display and sentence.words[-1].strip() and _is_a_figure(run):
            sentence.words[-1] += "about "
            run = replace(run, sides=run.sides[1:], links=[])
        if _lists_its_entries(run):
            run = replace(run, sides=run.sides[:1], links=[])
        subject = sentence.runs and not pattern(Phrase.GOVERNED).search(sentence.words[-2].lower())
        if subject and pattern(Phrase.LYING).fullmatch(sentence.words[-1].lower()):
            run = as_membership(sentence.runs[-1], run)
        sentence.runs.append(run)
        sentence.words.append(run.tail.rstrip(". "))
    return runs[-1] if runs else previous
