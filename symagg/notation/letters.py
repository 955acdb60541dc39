"""A run of letters as a word, or as the names and functions that are multiplied in it."""

import re
from collections.abc import Iterator

from symagg.notation import vocabulary as words

_CAMEL_CASE = re.compile(r"(?:[A-Z](?=[a-z]*[aeiou])[a-z]{3,}){2,}")
_CAPITALISED = re.compile(r"Exp|[A-Z][aeiou][a-z]")  # As the names of laws are.
_LONGEST_FIRST = sorted(words.WORDS.keys() - {"tr", "Tr"} | words.GREEK, key=len, reverse=True)


def split_letters(run: str, latex: bool, called: bool) -> Iterator[tuple[str, str, int]]:
    """A run of letters as known words and one-letter names: `xlogx` is x log x."""
    if run in words.WORDS and (called or run.lower() != "tr"):
        yield *words.WORDS[run], len(run)
    elif run in words.ACRONYMS or (not latex and run in ("oo", "inf")):
        yield "NAME", "oo" if run == "inf" else run, len(run)
    elif not latex and run in ("and", "for"):
        yield "WORDS", run, len(run)
    elif not latex and run in ("int", "nabla"):
        yield *words.SIGNS[f"\\{run}"], len(run)
    elif not latex and run == "in":
        yield "RELATION", run, len(run)
    elif _CAMEL_CASE.fullmatch(run) or (called and _is_function_name(run)):
        yield "NAME", run, len(run)
    else:
        pieces = list(_pieces(run, latex))
        loose = "".join(name if length == 1 else " " for _, name, length in pieces)
        yield from [("NAME", run, len(run))] if _is_word(loose) else pieces


def _pieces(run: str, latex: bool) -> Iterator[tuple[str, str, int]]:
    position = 0
    while position < len(run):
        word = run[position]
        if len(run) > 1 and not latex:
            word = next((w for w in _LONGEST_FIRST if run.startswith(w, position)), word)
        yield *words.WORDS.get(word, ("NAME", word)), len(word)
        position += len(word)


def _is_function_name(run: str) -> bool:
    """Whether letters before a bracket name one function, as `relu`, `sinc` and `arcsec` do.

    They do not in `xlog(x)`, where a factor or two precede a known function, or in `np(1-p)`.
    """
    if run in words.SHORT_FUNCTIONS or _CAPITALISED.fullmatch(run):
        return True
    *factors, (kind, name, _) = _pieces(run, latex=False)
    loose = all(length == 1 for _, _, length in factors)
    if kind != "NAME":
        inverse = run[0] == "a" and len(factors) == 1 and name not in ("exp", "log", "sqrt", "abs")
        return inverse or (loose and len(factors) > 2)
    if factors and factors[0][0] != "NAME":
        return True
    return loose and len(run) > 2 and len(name) == 1 and run.islower() and sorted(run) != list(run)


def _is_word(letters: str) -> bool:
    """Whether loose letters spell a word, such as `risk`, and not a product, such as `abcd`."""
    longest = max(letters.split(), key=len, default="")
    return (
        len(longest) >= 4
        and longest[1:].islower()
        and sorted(longest) != list(longest)
        and any(vowel in longest for vowel in "aeiou")
    )
