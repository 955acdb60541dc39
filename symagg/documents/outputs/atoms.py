r"""latex2mathml's tree, amended so that a browser sets its symbols and spaces as TeX would.

Browsers implement MathML Core. It has no `mathvariant` but "normal", and it spaces an operator by
its place in its row, where TeX looks at the neighbours (The TeXbook, chapter 18).
"""

import re
import unicodedata
from enum import Enum, auto
from html import unescape
from itertools import chain
from xml.etree.ElementTree import Element

from latex2mathml.commands import FUNCTIONS

from symagg.notation.vocabulary import WORDS

_THIN = "0.1667em"
_CHARACTER_CODE = re.compile(r"&#x[0-9A-Fa-f]+;")
_ORDINARY = frozenset("∞∂∇∀∃∅⊤⊺/.…⋯!")
_SIGNS = {("mi", "~"): "∼", ("mo", "*"): "∗"}
_PRIMES = frozenset("′″‴")
_BARS = frozenset("|‖")
_LARGE = frozenset("∑∏⋃⋂⋁⋀⨁⨂")
_WITH_LIMITS = frozenset(("lim", "sup", "inf", "max", "min"))
_ROWS = ("math", "mrow", "mstyle", "msqrt", "mtd", "mpadded", "menclose")
_LIMITS = {"msub": "munder", "msubsup": "munderover"}
_SCRIPTED = ("msub", "msup", "msubsup", "munder", "munderover")
_ALPHABET = re.compile(r"(?:MATHEMATICAL )?(.*?) (?:CAPITAL|SMALL|DIGIT|\w+ SYMBOL)")
# The letters that Unicode had first, such as ℝ, are left out of its mathematical alphabets.
_STYLED = {
    (style, chr(int(unicodedata.decomposition(letter).split()[1], 16))): letter
    for letter in map(chr, chain(range(0x2102, 0x2135), range(0x1D400, 0x1D800)))
    if unicodedata.decomposition(letter).startswith("<font>")
    if (alphabet := _ALPHABET.match(unicodedata.name(letter)))
    for style in [alphabet[1].lower().replace("black-letter", "fraktur").replace(" ", "-")]
}


class Atom(Enum):
    ORDINARY = auto()
    FUNCTION = auto()
    OPENING = auto()
    SIGN = auto()  # An operation, a relation or punctuation.


def amend(element: Element) -> None:
    for child in element:
        amend(child)
    element.text = _CHARACTER_CODE.sub(lambda code: unescape(code[0]), element.text or "")
    if element.tag in ("mi", "mo") and element.text:
        element.text = _SIGNS.get((element.tag, element.text), element.text)
        _classify(element, element.text)
    if (style := element.get("mathvariant", "normal")) != "normal":
        element.text = "".join(_STYLED.get((style, each), each) for each in element.text)
    if element.tag in _LIMITS and element[0].get("movablelimits"):
        element.tag = _LIMITS[element.tag]
    elif element.tag == "msup" and element[-1].text in _PRIMES:  # A font's primes are raised.
        element.tag = "mrow"
    elif element.tag == "mover" and element[-1].text == "―":  # No font stretches this bar.
        element.tag, element.attrib = "menclose", {"notation": "top"}
        del element[-1]
    elif element.get("width", "").startswith("+"):  # Browsers take it for the whole width.
        element.attrib.clear()
    if element.tag in _ROWS:
        _space([child for child in element if child.tag != "mspace"])


def _classify(token: Element, text: str) -> None:
    """The converter takes many signs for letters, and some letters for signs."""
    category = unicodedata.category(text[0])
    if text in _ORDINARY | _PRIMES or (text in _BARS and token.tag == "mi"):
        token.tag = "mi"
        token.set("mathvariant", "normal")
    elif text in _LARGE or text in _WITH_LIMITS:
        token.set("movablelimits", "true")
    elif f"\\{text}" in FUNCTIONS or (text[0] == "\\" and text[1:] in WORDS):
        token.tag, token.text = "mo", text.lstrip("\\")
    elif category in ("Ps", "Pe") or text in _BARS:
        sized = token.get("stretchy") == "true" or "minsize" in token.attrib
        bracket = token.tag == "mo" and text not in _BARS and "stretchy" not in token.attrib
        token.tag = "mo"
        token.attrib |= {"lspace": "0", "rspace": "0", "stretchy": str(sized or bracket).lower()}
    elif category == "Sm" or text in (":", ";"):
        token.tag = "mo"
    elif "Α" <= text <= "Ω":
        token.attrib.setdefault("mathvariant", "normal")


def _space(row: list[Element]) -> None:
    """A function is set off by thin spaces, and a sign with no left operand by none."""
    atoms = [Atom.OPENING, *map(_atom, row), Atom.SIGN]
    for before, child, atom, after in zip(atoms, row, atoms[1:], atoms[2:], strict=False):
        token = _nucleus(child)
        if atom is Atom.FUNCTION:
            token.set("lspace", _THIN if before is Atom.ORDINARY else "0")
            token.set("rspace", _THIN if after in (Atom.ORDINARY, Atom.FUNCTION) else "0")
        elif token.text in ("+", "−", "±", "∓") and before is not Atom.ORDINARY:
            token.set("form", "prefix")


def _nucleus(element: Element) -> Element:
    return _nucleus(element[0]) if element.tag in _SCRIPTED else element


def _atom(element: Element) -> Atom:
    token = _nucleus(element)
    if token.tag != "mo" or not token.text or token.text in _BARS:
        return Atom.ORDINARY
    if token.text[0].isalpha():
        return Atom.FUNCTION
    category = unicodedata.category(token.text[0])
    return {"Ps": Atom.OPENING, "Pe": Atom.ORDINARY}.get(category, Atom.SIGN)
