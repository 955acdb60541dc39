"""Fonts, accents and upright text: a name, a word of the sentence, or only a look."""

import re
from collections.abc import Iterator

from symagg.kernel.names import FONTS
from symagg.notation import vocabulary as words
from symagg.notation.scanner import ALPHANUMERIC, Scanner
from symagg.notation.token import Token

_ASIDE = re.compile(r"\s+[a-z]+(?:ly\b|\.| [a-z])")  # An adverb, a short form or a phrase.
_WORDING = re.compile(r"\\(?:text[a-z]*|emph|q?quad|(?:script)+style|[ ,;!])|[~{}]")
_MOMENTS = {  # Their first letters may be in another font than the rest.
    word[0]: (word, re.compile(rf"\s*(?:\\[a-z]+\s*\{{{word[1:]}\}}|{word[1:]}\b)"))
    for word in ("Var", "Cov")
}


def accent(scanner: Scanner, name: str, start: int) -> None:
    accent = words.ACCENTS[name]
    if not name.startswith("\\"):  # a combining mark follows its letter
        scanner.tokens.insert(len(scanner.tokens) - 1, Token("ACCENT", accent, start - 1, start))
        return
    first = len(scanner.tokens)
    scanner.emit("ACCENT", accent, start)
    scanner.argument()
    inner = [token for token in scanner.tokens[first + 1 :] if token.kind not in ("BEGIN", "END")]
    operators = {"E": ("MOMENT", "E"), "V": ("MOMENT", "Var"), "P": ("NAME", "P")}
    # A bold 0 or 1 is a vector; any other numeral is only stressed.
    numeral = len(inner) == 1 and inner[0].kind == "NUMBER" and inner[0].text not in ("0", "1")
    letter = inner[0].text if len(inner) == 1 and accent == "bb" else ""
    rest = letter in _MOMENTS and _MOMENTS[letter][1].match(scanner.text, scanner.position)
    if rest:
        scanner.position = rest.end()
        del scanner.tokens[first:]
        scanner.emit("MOMENT", _MOMENTS[letter][0], start)
    elif numeral and accent == "bold":
        scanner.tokens[first:] = [inner[0]._replace(start=start, end=scanner.position)]
    elif len(inner) == 1 and inner[0].kind == "MOMENT" and accent in ("bb", "bold"):
        scanner.tokens[first:] = inner
    elif len(inner) == 1 and accent == "bb" and inner[0].text in operators:
        del scanner.tokens[first:]
        scanner.emit(*operators[inner[0].text], start)
    elif accent == "bold" and [token.text for token in inner] == ["E"] and _averages(scanner):
        scanner.tokens[first:] = [inner[0]._replace(kind="MOMENT", start=start)]
    elif _is_one_name(accent, inner):
        del scanner.tokens[first + 1 :]
        scanner.emit("NAME", "".join(token.text for token in inner), start)
    elif accent == "bold" and name != r"\vec" and _is_formula(inner):
        body = scanner.tokens[first + 1 :]
        body = body[1:-1] if body[0].kind == "BEGIN" else body
        bold = list(_in_font(body, scanner.tokens[first]))
        scanner.tokens[first:] = [bold[0]._replace(start=start), *bold[1:]]


def _averages(scanner: Scanner) -> bool:
    return bool(re.compile(r"\s*(?:\\left|\\[bB]igg?l?)?\[").match(scanner.text, scanner.position))


def upright(scanner: Scanner, name: str, start: int) -> None:
    word = ALPHANUMERIC.match(scanner.text, scanner.position + 1) if name == r"\rm" else None
    if word:
        scanner.position = word.end()
    content = word[0] if word else scanner.raw_argument()
    plain = " ".join(_WORDING.sub(lambda m: " " * (m[0] not in "{}"), content).split())
    kinds = [token.kind for token in scanner.tokens[-3:] if token.kind not in ("BEGIN", "SIGN")]
    kind = scanner.tokens[-1].kind if scanner.tokens else ""
    labelling = kind in ("SUBSCRIPT", "POWER", "BEGIN")
    aside = bool(_ASIDE.match(content)) and kind in ("NAME", "NUMBER", "CLOSE", "END")
    unit = plain in words.UNITS and kind in ("NUMBER", "END")
    if scanner.layouts and not labelling and content.count("$") > 1:
        _worded(scanner, content, start)
    elif not labelling and (aside or unit or _is_remark(plain, after_gap=kind == "GAP")):
        scanner.emit("WORDS", words.UNITS[plain] if unit else plain, start)
    elif plain == "E":
        scanner.emit("MOMENT", "E", start)
    elif plain == "T" and kinds[-1:] == ["POWER"] and (labelling or kind == "SIGN"):
        scanner.emit("NAME", "⊤", start)
    elif plain.replace("arg ", "arg") in words.WORDS:
        scanner.sign(*words.WORDS[plain.replace("arg ", "arg")], start)
    elif label := re.fullmatch(r"([A-Za-z][\w .'/-]*)|\(([A-Za-z]{2,})\)", plain):
        scanner.emit("NAME", label[1] or label[2], start)
    elif name in (r"\mathrm", r"\mathit") and not re.search(r"(?<![\\A-Za-z])[A-Za-z]{2}", plain):
        scanner.respell(content, start)
    elif plain:
        scanner.emit("UNKNOWN", f"{name}{{{plain}}}", start)


def _worded(scanner: Scanner, content: str, start: int) -> None:
    """Words with formulas between dollars, as the condition of a case may be."""
    for k, part in enumerate(content.split("$")):
        if k % 2:
            scanner.respell(part, start)
        elif plain := part.strip(" ,.;"):
            scanner.emit("WORDS", plain, start)


def _in_font(tokens: list[Token], font: Token) -> Iterator[Token]:
    """A font over a formula is on each of its letters, but not on those of its scripts."""
    script_depth, depth = None, 0
    edge = font._replace(text="")
    for before, token, after in zip((edge, *tokens), tokens, (*tokens[1:], edge), strict=False):
        ones = token.text == "1" and (
            before.kind in ("NAME", "PRIME") or after.kind in ("PRIME", "POWER")
        )
        if script_depth is None and before.kind in ("SUBSCRIPT", "POWER"):
            script_depth = depth
        depth += (token.kind == "BEGIN") - (token.kind == "END")
        if (token.kind == "NAME" or ones) and script_depth is None and before.text not in FONTS:
            yield font._replace(start=token.start, end=token.end)
        if script_depth == depth and token.kind != "ACCENT":
            script_depth = None
        yield token


def _is_one_name(font: str, tokens: list[Token]) -> bool:
    """Whether a font is on a name of several letters. In bold, Ax is a product and Err a word."""
    spelt = "".join(token.text for token in tokens)
    word = len(spelt) == len(tokens) > 2 and spelt[1:].islower()
    letters = len(tokens) > 1 and {token.kind for token in tokens} <= {"NAME", "FUNCTION"}
    return letters and (font == "cal" or (font == "bold" and word))


def _is_formula(tokens: list[Token]) -> bool:
    """Whether tokens hold several letters outside their scripts, or a letter with an accent."""
    first_script = (k for k, token in enumerate(tokens) if token.kind in ("SUBSCRIPT", "POWER"))
    return len(tokens) > 1 and (next(first_script, 2) > 1 or len(tokens) > 3)


def _is_remark(text: str, after_gap: bool) -> bool:
    first = text.split()[0].lower().rstrip(",:") if text else ""
    punctuated = text[:1] in tuple("(,.[") or text.endswith((":", ","))
    return first in words.CONNECTIVES or punctuated or (after_gap and " " in text)
