"""Every English word that the checker knows, as patterns on a sentence in lower case.

`§` stands for a formula. A pattern that ends in `$` is about the words just before one.
"""

import re
from functools import cache, lru_cache

from symagg.documents.discourse.tree import Cue, Role
from symagg.documents.discourse.vocabulary.claims import NUMBERS, Backdrop, Word
from symagg.documents.discourse.vocabulary.formulas import WORDS, Optimal, Phrase, Reach

__all__ = ["NUMBERS", "WORDS", "Backdrop", "Optimal", "Phrase", "Reach", "Word"]

FORMULA = "§"
CONSEQUENCE = "so "  # Stands before a formula that is asserted without words.
OF_THE_NEXT = frozenset(key for key in Cue if WORDS.get(key, "").endswith("$"))


@cache
def pattern(key: object) -> re.Pattern[str]:
    if isinstance(key, Phrase | Backdrop | Optimal):
        return re.compile(key.value)
    if isinstance(key, Word):  # It takes the space around it, and ends where a word does.
        return re.compile(rf" ?({key.value})(?:(?<!\w)|(?![\w-])|(?=n['’]t)) ?")
    cue_word = isinstance(key, tuple) and isinstance(key[0], Role)
    return re.compile(rf"(?<![\w-])(?:{WORDS[key]})(?![\w-])" if cue_word else WORDS[key])


@lru_cache(maxsize=2**12)
def cues_of(sentence: str) -> frozenset[Cue]:
    """What a sentence speaks of."""
    unequal = pattern(Cue.EQUAL_PRIOR).sub("", sentence)
    texts = {Cue.OTHER_DATA: pattern(Phrase.NUMBERED).sub("", sentence)}
    texts |= {Cue.PRIOR: unequal, Cue.OTHER_PRIOR: unequal}
    wanted = (cue for cue in Cue if cue in WORDS and cue not in OF_THE_NEXT)
    found = {cue for cue in wanted if pattern(cue).search(texts.get(cue, sentence))}
    wordy = re.search(r"[^\W_]", pattern(Phrase.NEUTRAL).sub("", sentence))
    return frozenset(found | {Cue.WORDY} if wordy else found)


def cues_before(words: str) -> frozenset[Cue]:
    """What the formula after these words is said to be."""
    return frozenset(cue for cue in OF_THE_NEXT if pattern(cue).search(words))
