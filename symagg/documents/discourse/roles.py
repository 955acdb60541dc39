"""The role that words give a formula: asserted, laid down, being solved, or quoted to be denied."""

import re

from symagg.documents.discourse.tree import Role
from symagg.documents.discourse.vocabulary import FORMULA, WORDS, Phrase, Reach, pattern

_CUES = [key for key in WORDS if isinstance(key, tuple) and isinstance(key[0], Role)]
_NEAR_WORDS = 4
_TURNS = ("then", "thus", "therefore")


def role_of(
    before: str, after: str, displayed: bool = False, theorem: bool = False
) -> tuple[Role, bool]:
    """The role, from the last cue that reaches the formula, and whether that cue is its own."""
    denial = pattern(Phrase.DENIED_BEFORE).search(pattern(Phrase.CORRECTING).split(before)[-1])
    if denial or pattern(Phrase.DENIED_AFTER).match(after):
        return Role.DENIED, True
    cues = [(role, reach, pattern((role, reach))) for role, reach in _CUES]
    # "The weights satisfy" brings the conclusion of a theorem, and elsewhere a constraint.
    supposing = pattern((Role.SUPPOSED, Reach.FAR)).search(before)
    supposing = supposing or pattern(Phrase.IN_AN_IF).search(before)
    deducing = (pattern((Role.DEDUCED, Reach.FAR)), pattern(Phrase.EVERY))
    claimed = Role.DEDUCED if any(each.search(before) for each in deducing) else Role.NOTED
    obeyed = Role.SUPPOSED if supposing else claimed
    cues += [] if theorem else [(obeyed, Reach.CLAUSE, pattern(Phrase.OBEYS))]
    found = [
        (match.end(), -match.start(), role)
        for role, reach, words in cues
        for match in words.finditer(before)
        if _reaches(reach, role, before[match.end() :], "" if displayed else after)
        and (reach is Reach.FAR or not role.assumes or not _is_main_clause(before, match, after))
    ]
    # In "suppose then that", the deduction is no more than a turn of phrase.
    ends = {end for end, _, role in found if role.assumes}
    found = [
        (end, start, role)
        for end, start, role in found
        if role is not Role.DEDUCED
        or not (len(before[:-start].rstrip(", ")) in ends and before[-start:end] in _TURNS)
    ]
    end, _, role = max(found, key=lambda cue: cue[:2], default=(0, 0, Role.PLAIN))
    if (
        role is Role.SUPPOSED
        and before[:end].endswith("that")
        and any(cue[2] is Role.PASSING for cue in found)
    ):
        role = Role.PASSING  # In "if there is an x such that §", it is all one condition.
    if before.endswith("have ") and pattern(Phrase.COUNTED).match(after):
        return Role.NOTED, True  # In "we have § experts", the formula is a numeral.
    if theorem and role in (Role.DEDUCED, Role.PLAIN) and pattern(Phrase.PROPERTY).match(after):
        return Role.DEFINED, True  # In "then § is convex" the formula only brings the subject.
    solving = [match.end() for match in pattern(Phrase.SOLVING).finditer(before)]
    posed = solving and end < solving[-1] and before[solving[-1] :].strip() == f"{FORMULA} and"
    if posed and not role.assumes:
        return Role.SOLVED, True  # In "we then solve § and §", "then" deduces neither.
    if (
        solving
        and not role.assumes
        and not (role is Role.DEDUCED and FORMULA in before[solving[-1] :])
    ):
        return Role.SOLVED, role is not Role.DEDUCED
    return role, is_list(FORMULA + before[end:].partition(FORMULA)[2])


def is_list(between: str) -> bool:
    return bool(pattern(Phrase.JOINED).fullmatch(between))


def _reaches(reach: Reach, role: Role, between: str, after: str) -> bool:
    if ";" in between or reach is Reach.FAR:
        return ";" not in between
    words, listed, rest = between.partition(FORMULA)
    far = len(words.split()) > _NEAR_WORDS or pattern(Phrase.END_OF_PHRASE).search(words)
    # Two items take no comma, so ", and" opens a clause of its own.
    if (reach is Reach.NEAR and far) or "," in words or (rest == ", and " and role.assumes):
        return False
    if reach is Reach.NEAR and listed and not after and not re.search(r",|\band\b", rest):
        return False  # In "two solutions for § §", the display is not what "for" governs.
    if reach is Reach.NEAR and not (listed or after) and pattern(Phrase.EACH).match(words):
        return False  # Nor is it in "for every sample §".
    if role is Role.DEDUCED or pattern(Phrase.MAIN_CLAUSE).match(rest):
        return role is Role.DEDUCED
    if not listed or ("," not in rest and (reach is Reach.CLAUSE or is_list(rest))):
        return True
    # In "if §, §, then" the list goes on; in "if §, §." the second formula is the conclusion.
    goes_on = pattern(Phrase.LIST_GOES_ON).match(after) or rest.strip(" ,§")
    return is_list(rest) and bool(goes_on)


def _is_main_clause(before: str, cue: re.Match[str], after: str) -> bool:
    """Whether a formula is among the last two of "For §, § and §.", which needs a main clause."""
    rest = before[cue.end() :]
    last_two = re.search(rf"{FORMULA}, (?:{FORMULA} \w+ )?$", rest) and is_list(
        rest[rest.index(FORMULA) :]
    )
    ends = after.strip().endswith(".") and is_list(after.strip()[:-1]) and "," not in after
    return bool(not before[: cue.start()].strip() and last_two and ends)
