"""The name that an answer gives to a value: `w_2(4)`, `R(f_1)`, `the average risk`, `second`."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, reduce
from typing import cast, get_args
from unicodedata import normalize

from symagg.errors import SymaggError
from symagg.exercises.forms import named
from symagg.exercises.spelling import GROUP, split
from symagg.exercises.subjects import DataKind, Quantity
from symagg.notation import read
from symagg.terms import Apply, Symbol

ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")

# What each word or letter of a label means. Words are matched in any case, and letters as they are.
_MEANINGS = {
    "weights": "w W q weight weights",
    "risk": "R r L risk risks loss losses error mse",
    "predictions": "y prediction predictions pred forecast forecasts yhat",
    "temperature": "T t temperature temp",
    "average_risk": "average avg mean bar overline",
    "diversity": "D Δ diversity gap difference diff",
    "ratio": "ratio",
    "probability": "P p pr prob probability chance",
    "factor": "factor multiply multiplied times",
    "sample": "sample empirical training train",
    "population": "population pop",
    "aggregate": "aggregate agg mixture mix",
    "every": "each both",
    "": "f F the an of its their it they this that answer ans result solution final value values "
    "we get gets got have has think must should will by exactly respectively order in candidate "
    "candidates exponential weighted best optimal optimum opt min minimum minimal least lowest "
    "squares ls new fitted star hat",
}
_MEANING = {word: meaning for meaning, words in _MEANINGS.items() for word in words.split()}
# A quantity that is made from others absorbs their words, as in "the ratio of the weights".
_MADE_FROM = {
    "average_risk": {"risk"},
    "diversity": {"risk", "average_risk"},
    "ratio": {"weights"},
    "factor": {"temperature"},
}
_PHRASES = [
    (re.compile(pattern, re.IGNORECASE), replacement)
    for pattern, replacement in (
        (r"\\(wide)?(hat|tilde) ?|\\(math\w+|boldsymbol|bm|vec|operatorname) ?|[\u0302\u0303]", ""),
        (r"\^\{? ?(\*|\\star|\\ast|opt|ls|best|min) ?\}?|\*(?=$|_)|(?<=\w\w)'s?(?= )", ""),
        (r"\\(bar|overline) ?|(\w)[\u0304\u0305]", r"bar \2"),
        (r"(?<![_^}\w])\{ ?([^{}]*?) ?\}", r"\1"),
        (r"(?<=[a-z]{2})-(?=[a-z]{2})|\b[aI] (?=[a-z]{3})", " "),
        (r"mean squared? error", "risk"),
        (r"\b(weight|risk|prediction|observation) (\d{1,3})$", r"\1 f\2"),
        (r"(?<=_) | (?=\()", ""),
    )
]
_TOKEN = re.compile(rf"\\?([^\W\d_]+)((?:_?\d+|_(?:\w+|{GROUP})|'|{GROUP})*+)")
_SCRIPT = re.compile(rf"_?(\d+)(?![^\W\d_])|_(\w+)|(_?)({GROUP})|'")
_OPERATOR = re.compile(rf"(P|Pr|E|Var|Cov) ?{GROUP}|d\w?/d\w|\\frac\{{d\w?\}}\{{d\w\}}")
_NUMERIC = re.compile(r"(?:[-+*/^\d. (){}]|\\?(?:d?frac|ln|log|sqrt|e))+")
_COMMA, _SPACE = re.compile("[,;]"), re.compile(" +")
_MAX_LENGTH = 120


@dataclass(frozen=True)
class Label:
    """A name, by what its words mean. It is `foreign` if they do not tell all of that.

    `letter` is its symbol, if it has one. `arguments` holds the numbers in its brackets, each
    with the name that it was given there or with "".
    """

    text: str
    meanings: frozenset[str] = frozenset()
    letter: str = ""
    entry: int | None = None
    arguments: tuple[tuple[str, str], ...] = ()
    foreign: bool = False

    @property
    def quantities(self) -> set[Quantity]:
        absorbed = set[str]().union(*(_MADE_FROM.get(meaning, ()) for meaning in self.meanings))
        return {quantity for quantity in get_args(Quantity) if quantity in self.meanings - absorbed}

    @property
    def is_filler(self) -> bool:
        """Whether its words, such as "the answer", name nothing."""
        return self == Label(self.text)

    @property
    def is_pointer(self) -> bool:
        """Whether it only says whose value this is, as "f1", "both" and "the sample" do."""
        return not (self.is_filler or self.letter or self.quantities or self.arguments)

    @property
    def data(self) -> set[DataKind]:
        return cast(set[DataKind], self.meanings & set(get_args(DataKind)))

    def joined(self, other: Label) -> Label | None:
        """One label for both, unless they name different things."""
        both = Label(
            f"{self.text} {other.text}".strip(),
            self.meanings | other.meanings,
            self.letter or other.letter,
            other.entry if self.entry is None else self.entry,
            self.arguments + other.arguments,
            self.foreign or other.foreign,
        )
        clash = (self.letter and other.letter) or other.entry not in (None, both.entry)
        return None if clash or len(both.quantities) > 1 else both


@lru_cache(maxsize=1024)
def read_label(text: str) -> Label | None:
    """The label that this text is. None for a formula, or for words that may alter a value."""
    if len(text) > _MAX_LENGTH or text[:1].isdigit():
        return None
    plain = normalize("NFD", text)
    for pattern, replacement in _PHRASES:
        plain = pattern.sub(replacement, plain).strip()
    if _OPERATOR.fullmatch(plain):
        found = _token(plain)
        return replace(found, text=text) if found else Label(text, letter=plain, foreign=True)
    tokens = [_token(token) for token in split(normalize("NFC", plain), _SPACE)]
    whole = _all_of(tokens)
    # An unknown word may be a name, but beside another name it may be "twice" or "not".
    unknown = any(token and token.foreign and token.letter[1:] for token in tokens)
    if not whole or (unknown and sum(not token.is_filler for token in tokens if token) > 1):
        return None
    return replace(whole, text=text)


def is_word(text: str) -> bool:
    """Whether this is a word that labels are made of, or a candidate. A lone letter is neither."""
    found = read_label(text)
    return bool(found and not found.letter and not found.arguments and text[1:] and text[0] != "\\")


def _all_of(labels: Sequence[Label | None]) -> Label | None:
    return reduce(lambda one, other: one and other and one.joined(other), labels)


def _token(text: str) -> Label | None:
    """One word or symbol, with its subscripts and arguments."""
    if not (match := _TOKEN.fullmatch(text)):
        return None
    head, scripts = match.groups()
    word = head.lower() if head[1:] else head
    if word in ORDINALS and not scripts:
        return Label(text, entry=ORDINALS.index(word) + 1)
    if word in _MEANING:
        # `min(1, 2)` is a value, and `f` only carries a subscript.
        if head[1:] and not _MEANING[word] and "(" in scripts:
            return None
        letter = head if _MEANING[word] and not head[1:] else ""
        own = Label(text, frozenset({_MEANING[word]} - {""}), letter)
    elif _is_free(text[: match.end(1)], called="(" in scripts):
        own = Label(text, letter=head, foreign=True)
    else:
        return None
    found = _all_of([own, *_scripts(scripts, "temperature" in own.meanings)])
    return found and replace(found, text=text)


@lru_cache(maxsize=256)
def _is_free(head: str, called: bool) -> bool:
    """Whether letters are one name, and neither a product, a constant nor a known function."""
    try:
        return isinstance(named(read(head + "(2)" * called)), Symbol | Apply)
    except SymaggError:
        return not head.isascii() and len(head) > 1


def _scripts(scripts: str, of_temperature: bool) -> Iterator[Label | None]:
    for found in _SCRIPT.finditer(scripts):
        number, word, below, group = found.groups()
        if found[0] == "'":  # A new temperature, but the derivative of anything else.
            yield Label("", foreign=not of_temperature)
        for part in split(group[1:-1], _COMMA) if group else filter(None, [number or word]):
            indexes = not group or below or group[0] == "["
            yield Label("", entry=int(part)) if indexes and _is_index(part) else _argument(part)


def _is_index(text: str) -> bool:
    return text.isdecimal() and len(text) < 4


def _argument(text: str) -> Label | None:
    """What a subscript or an argument adds to a name."""
    name, sign, value = map(str.strip, text.removeprefix("at ").rpartition("="))
    if sign or _NUMERIC.fullmatch(value):
        return Label("", arguments=((name, value),))
    if not (inner := read_label(text)):
        return None
    if inner.letter in ("i", "j"):
        return Label("", frozenset({"every"}))
    if inner.letter in ("T", "t", "q", "w", "n"):
        return Label("")
    return replace(inner, letter="", foreign=inner.foreign and inner.letter != "x")
