"""An answer in words, read as a choice (a candidate, a tie, yes or no) and its reasons."""

import re
from collections.abc import Sequence
from dataclasses import replace
from unicodedata import normalize

from symagg.errors import SymaggError
from symagg.exercises.forms import WrittenForm, named
from symagg.exercises.labels import ORDINALS, Label
from symagg.exercises.scheme import Scheme
from symagg.exercises.spelling import by_number, cleaned, split
from symagg.notation import read_relations
from symagg.terms import Relation, free_names

_SYNONYMS = {
    "yes": r"y|yes|yeah|yep|true",
    "no": r"n|no|nope|false",
    "tie": r"(they |both )?(tied?|equal|same)|both|either|neither"
    r"|(they |both )?(have )?(equal|same) (risks?|weights?)|(risks|weights) (equal|same|tied?)",
    "candidate 1": r"former",
    "candidate 2": r"latter",
}
_FILLER = re.compile(
    r"[_{}#]|\\hat|'s\b|^(?:hard )?selection (?:takes|picks|selects|chooses|gives)"
    r"|\b(?:a|the|it|is|are|answer|we|take|pick|select|choose|(?<=[rtd] )one)\b"
)
_CLAUSE = re.compile(
    r"(?i)[,;!\n]|:(?!=)|(?:(?<=^yes)|(?<=^no)) (?=it\b)|\.(?!\d)| - |[=-]>|[⇒→]"
    r"|\b(?:because|since|as|with|so|thus|hence|therefore)\b"
)
_REMARK = re.compile(r"(?:^| )\((.*)\)$")
_CANDIDATE = re.compile(r"(?:candidate|model|f|w|j ?=)? ?f?(\d{1,3})")
_COMPARISON = re.compile(
    r"(?P<who>.*?) ?(?:has |gets )?(?P<before>risk |weight )?"
    r"(?:(?P<low>lower|smaller|less|below|lowest|smallest|least)"
    r"|(?P<high>higher|larger|greater|bigger|more|above|highest|largest)"
    r"|(?P<good>better|best|wins|selected|chosen|heavier)|worse|worst)"
    r"(?: (?:exponential |empirical )?(?P<after>risk|loss|error|mse|weight))?"
    r"(?: (?:than )?(?P<other>\S+))?"
)
_ECHO = re.compile(r"it(?: is|'s| does)(?P<denied> not|n't)?")
# With one of these, a clause that is not understood may take the choice back.
_TURN = re.compile(r"\b(but|or|unless|no|not|yes|wait|actually|maybe|tied?|both)\b|\?")


def chosen_word(text: str, scheme: Scheme) -> tuple[str, str]:
    """The one choice that the answer makes, and the first of its reasons that is not confirmed."""
    choices = scheme.part.words
    text = normalize("NFKC", cleaned(by_number(text, scheme.part.names)))
    pieces = (piece for clause in split(text, _CLAUSE) for piece in _REMARK.split(clause))
    clauses = [clause for piece in pieces for clause in split(piece, _CLAUSE)]
    clauses = [clause for clause in clauses if _plain(clause) or _ECHO.fullmatch(clause.casefold())]
    picks = [_choice(clause, choices) for clause in clauses]
    chosen = set(filter(None, picks))
    listed = {_word(_plain(piece)) for piece in re.split(r",|&|\band\b", text)}
    if listed == {"candidate 1", "candidate 2"} and len(choices) == 3:
        return "tie", ""
    if len(chosen) != 1:
        raise SymaggError(f"it should be one of: {', '.join(choices)}")
    (word,) = chosen
    reasons = [clause for clause, pick in zip(clauses, picks, strict=True) if not pick]
    unconfirmed = [
        reason
        for reason in reasons
        if not (_confirms(reason, word, scheme) or (picks[0] and _quotes(reason, word, scheme)))
    ]
    # A reason that comes first may be the choice itself, in words that are not understood.
    if unconfirmed and (not picks[0] or any(_may_turn(r, word, scheme) for r in unconfirmed)):
        raise SymaggError("it should make one choice, and its other words may make another")
    return word, next(iter(unconfirmed), "")


def _may_turn(reason: str, word: str, scheme: Scheme) -> bool:
    """Whether a reason may take the choice back."""
    if _TURN.search(text := _plain(reason)):
        return True
    if word in ("yes", "no"):
        return _confirms(reason, "no" if word == "yes" else "yes", scheme)
    return bool({*map(_word, re.findall(r"\b(?:f|candidate )\d+", text))} - {word})


def _plain(text: str) -> str:
    return " ".join(_FILLER.sub("", text.casefold()).split())


def _word(text: str) -> str:
    if number := _CANDIDATE.fullmatch(text):
        return f"candidate {int(number[1])}"
    text = text.removesuffix(" candidate").removesuffix(" model")
    if text in ORDINALS:
        return f"candidate {ORDINALS.index(text) + 1}"
    return next((word for word, forms in _SYNONYMS.items() if re.fullmatch(forms, text)), text)


def _choice(clause: str, choices: Sequence[str]) -> str | None:
    """The choice that a clause makes: by its name, or by saying that a candidate is ahead."""
    text = _plain(clause)
    if (found := _COMPARISON.fullmatch(text)) and _is_praise(found):
        word = _word(found["who"])
        rival = {_word(found["other"] or "")} - {word}
        # Beating one rival settles nothing among three.
        beats_all = not found["other"] or (len(choices) == 3 and rival and rival <= set(choices))
        return word if beats_all and word in choices and word.startswith("candidate") else None
    return _word(text) if _word(text) in choices else None


def _is_praise(found: re.Match[str]) -> bool:
    """A lower risk is a higher weight."""
    if not (found["low"] or found["high"]):
        return bool(found["good"])
    quantity = found["before"] or found["after"] or ""
    if not quantity and _word(found["who"]).startswith("candidate"):
        return False
    return bool(found["high"]) == quantity.startswith("weight")


def _confirms(reason: str, word: str, scheme: Scheme) -> bool:
    """Whether a reason is understood, is true, and supports the choice."""
    if echo := _ECHO.fullmatch(reason.casefold()):
        return word == ("no" if echo["denied"] else "yes")
    if found := _COMPARISON.fullmatch(_plain(reason)):
        return _compares_rightly(found, word, scheme)
    try:
        relations = [relation.map(named) for relation in read_relations(reason)]
        return all(_is_evidence(relation, scheme) for relation in relations)
    except SymaggError:
        return False


def _quotes(reason: str, word: str, scheme: Scheme) -> bool:
    """Whether a reason gives values of the question, by default those of the choice."""
    try:
        response = scheme.reader.responses(reason)[0]
    except SymaggError:
        return False
    candidates = [choice for choice in scheme.part.words if choice.startswith("candidate")]
    own = [j for j, choice in enumerate(candidates, start=1) if word in (choice, "tie")]
    claims = [
        (scheme.value_of(replace(label, entry=entry)), assertion.forms)
        for assertion in response.assertions
        for label in assertion.labels or [Label("")]
        for entry in (own if own and label.entry is None else [label.entry])
    ]
    true = all(value and all(map(value.allows, forms)) for value, forms in claims)
    return true and not response.inequalities


def _compares_rightly(found: re.Match[str], word: str, scheme: Scheme) -> bool:
    who, other, praise = _word(found["who"]), found["other"], _is_praise(found)
    if who in ("", "its", "which") and not other:
        return praise == (word != "no") and word != "tie"
    count = max(len(scheme.part.words), 3)
    risks = {f"candidate {j}": scheme.known("risks", j) for j in range(1, count)}
    risks["aggregate"] = scheme.known("risk")
    own = risks.pop({"": word, "its": word}.get(who, who), None)
    rivals = [risks.get(_word(other))] if other else [risk for risk in risks.values() if risk]
    sides = {own and rival and rival.direction(own.term) for rival in rivals}
    names_it = found["before"] or found["after"] or not (found["low"] or found["high"])
    return bool(names_it) and sides == {-1 if praise else 1}


def _is_evidence(relation: Relation, scheme: Scheme) -> bool:
    """Whether a relation is true, and its numbers are risks or weights of the question."""
    known = list(scheme.numbers())
    numbers = [
        WrittenForm(side) for side in (relation.left, relation.right) if not free_names(side)
    ]
    familiar = all(any(value.allows(number) for value in known) for number in numbers)
    return (familiar or not known) and scheme.holds(relation, {})
