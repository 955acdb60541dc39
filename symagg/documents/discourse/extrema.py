"""What words say is least or greatest, over what range, and where or how large it is."""

from collections.abc import Iterator
from dataclasses import replace

from symagg.documents.discourse.claims import VARIABLE, Extremum
from symagg.documents.discourse.lexicon import Lexicon
from symagg.documents.discourse.links import link_of
from symagg.documents.discourse.runs import Mark, Run, is_interval, written_side
from symagg.documents.discourse.sentences import Wording
from symagg.documents.discourse.tree import Description, Trait
from symagg.documents.discourse.vocabulary import FORMULA, Backdrop, Optimal, pattern
from symagg.documents.shapes import is_closed, is_head, is_simple, is_slope, key_of, letter_of
from symagg.notation.token import Token
from symagg.statements.widths import is_capital
from symagg.terms import ONE, ZERO, Relation, Symbol, Term, free_names, substitute

_SIGNS = {Optimal.LEAST: 1, Optimal.GREATEST: -1}
_EQUATING = ("=", ":=", "~", "approx")
_REACH = 200  # Characters of earlier sentences in which a function may have been named.


class Extrema:
    """Follows one section, since "it" is what an earlier sentence has shown."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self.shown: Term | None = None  # A function that was only mentioned, with no step since.
        self.recent = ""  # The words of the latest sentences with a formula.
        self.place: tuple[Term, Term] | None = None  # Of the latest optimum.
        self.last: Term | None = None  # The first side of a relation that ends the last sentence.
        self.latest: dict[str, Term] = {}  # By letter, the last formula that has it.
        self.changed = False  # Words since the latest formula may have changed it.
        self.confined = False  # An earlier sentence has named a range that no relation states.

    def read(self, wording: Wording) -> Iterator[tuple[int, Extremum]]:
        """Each run that gives the place or the value of an optimum."""
        self.last = None
        about, spoken = self.shown, pattern(Optimal.ANY).search(wording.text)
        changes = (Optimal.CHANGED, Backdrop.UNSETTLING)
        self.changed |= any(pattern(each).search(wording.text) for each in changes)
        for position, run in enumerate(wording.runs):
            before, after = wording.around(position)
            term = self.lexicon.term(run.sides[0])
            self.last = term if run.links and not after.strip(" .") else None
            if spoken and term and (found := self._of_run(wording, position, term, about)):
                yield position, self._in_its_sentence(found, wording, position)
            elif run.links and not pattern(Optimal.A_RANGE).search(before):
                about = self.shown = None
                self._note(run)
            elif not run.links and _is_objective(before, after) and not (term and is_closed(term)):
                about = term or VARIABLE
                self.shown = None if is_head(term) else about
            elif run.formula.display:
                self._note(run)
        self.recent = self.recent[-_REACH:] + wording.text if wording.runs else self.recent
        self.confined |= any(map(is_interval, wording.runs))
        self.confined |= bool(pattern(Optimal.CONFINED).search(wording.text))

    def chosen(self, wording: Wording) -> Iterator[Description]:
        """The optimum that "with this choice" speaks of, before its sentence is read."""
        starred = isinstance(self.last, Symbol) and self.last.name.endswith("*")
        if self.last and starred and wording.runs and pattern(Optimal.THERE).match(wording.text):
            formula = wording.runs[0].formula
            yield Description(Trait.CHOSEN, (self.last,), True, formula.span.line, formula.within)

    def _note(self, run: Run) -> None:
        first, last = (self.lexicon.term(side) for side in (run.sides[0], run.sides[-1]))
        if not (is_slope(first) or (last and is_simple(last))):
            self.changed = False
            letters = (token.text for token in run.sides[-1].tokens if token.kind == "NAME")
            self.latest |= dict.fromkeys(free_names(last) if last else letters, last or VARIABLE)

    def _of_run(
        self, wording: Wording, position: int, term: Term, about: Term | None
    ) -> Extremum | None:
        run, (before, after) = wording.runs[position], wording.around(position)
        if not run.links:
            said = pattern(Optimal.VALUE_BEFORE).search(before)
            if not said and position and pattern(Optimal.VALUE_THERE).search(before):
                said = pattern(Optimal.PLACE_BEFORE).search(wording.around(position - 1)[0])
            ends = said and pattern(Optimal.VALUE_AFTER).match(after)
            return (
                Extremum(_sign(said[0]), about, value=term, place=self.place)
                if said and ends
                else None
            )
        if not isinstance(term, Symbol) or run.links[0].sign.text not in _EQUATING:
            return None
        if not (said := pattern(Optimal.PLACE_BEFORE).search(before)):
            if not (said := pattern(Optimal.PLACE_AFTER).match(after)):
                return None
            if said[0].endswith(FORMULA):
                about = self.lexicon.term(wording.runs[position + 1].sides[-1]) or VARIABLE
        value = self.lexicon.term(run.sides[1])
        self.place = (term, value) if value else None
        return Extremum(_sign(said[0]), about, self.latest.get(letter_of(term.name)))

    def _in_its_sentence(self, found: Extremum, wording: Wording, own: int) -> Extremum:
        """With the range that the sentence gives, and what makes it uncertain."""
        text, bounds, unread = wording.text, [], False
        for position, run in enumerate(wording.runs):
            ranged = pattern(Optimal.A_RANGE).search(wording.around(position)[0])
            plain = not run.links and not is_interval(run) and self.lexicon.term(run.sides[0])
            named = plain and pattern(Optimal.SET).search(wording.around(position)[0])
            unread |= bool(named and plain and is_capital(plain) and key_of(plain)[0] != "T")
            if ranged and position != own and not plain:
                stated = bounds_of(run, self.lexicon)
                bounds += [each for each in stated if each.sign != "="]
                unread |= not stated
        if pattern(Optimal.UNIT_RANGE).search(text):
            bounds += [Relation(VARIABLE, ">=", ZERO), Relation(VARIABLE, "<=", ONE)]
        else:
            unread |= bool(pattern(Optimal.CONFINED).search(text))
        names = [(each[1] or each[2]).split() for each in pattern(Optimal.NAMED).finditer(text)]
        # A word such as the "test" of a test risk makes it another quantity.
        unknown = [word for name in names if name[-1] != "it" for word in name[:-1]]
        unknown += (n[-1] for n in names if not pattern(Optimal.A_FORMULA).fullmatch(n[-1]))
        strange = any(noun not in self.recent and text.count(noun) < 2 for noun in unknown)
        loose = bool(pattern(Optimal.LOOSE).search(text)) or (strange and found.about is None)
        loose |= unread or (self.confined and not bounds) or (self.changed and not found.about)
        return replace(found, bounds=tuple(bounds), loose=loose, unread=unread)


def bounds_of(run: Run, lexicon: Lexicon) -> list[Relation]:
    """Those of `0 < x < 1`, or of an interval that is only shown."""
    if run.links:
        links = [link_of(run, k, lexicon, False)[0] for k in range(len(run.links))]
        return (
            []
            if any(each.fault for each in links)
            else [p[0] for each in links for p in each.parts]
        )
    span = run.sides[0].span
    mark = Mark(Token("RELATION", "in", 0, 0), "", span)
    stated = bounds_of(
        replace(run, sides=[written_side("x", span), *run.sides], links=[mark]), lexicon
    )
    return [each.map(lambda side: substitute(side, {Symbol("x"): VARIABLE})) for each in stated]


def _sign(words: str) -> int:
    return next((sign for key, sign in _SIGNS.items() if pattern(key).search(words)), 0)


def _is_objective(before: str, after: str) -> bool:
    called = pattern(Optimal.OBJECTIVE_BEFORE).search(before)
    subject = pattern(Optimal.OBJECTIVE_AFTER).match(after)
    return bool(called or (subject and not pattern(Optimal.A_RANGE).search(before)))
