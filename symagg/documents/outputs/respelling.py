r"""An author's TeX, respelled in the part of TeX that latex2mathml sets rightly."""

import re

from symagg.documents.places import Source
from symagg.documents.readers.tex import Groups
from symagg.notation.vocabulary import SHORTHANDS

INLINE_FORMULA = re.compile(
    r"(?<!\\)\$(?P<dollars>(?:\\.|[^$\\])+)\$|\\\((?P<brackets>.+?)\\\)", re.S
)

_GROUP = r"\s*\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*+\})*+)\}"
_WORDING = re.compile(r"\\(?:text(bf|it|tt|sf)?|text(?:rm|normal|up|sc)|[mh]box|emph)(?=\s*\{)")
_MARKUP = re.compile(r"\\([%&#_$])|(\\[,;: ]|~)|\\(?:text[a-z]*|emph)(?=\{)|\\?[{}]")
_CITATION = re.compile(r"\\(?:paren|text|auto)?cite[a-z]*\*?(?:\[([^\[\]]*)\])*\{([^{}]*)\}")
_OPERATOR_NAME = re.compile(
    r"\\(?:operatorname\s*(\*?)|mathop(?=\s*\{\s*\\(?:mathrm|text|rm|operatorname)\b))" + _GROUP
)
_ENCLOSURES = {name: meaning for name, meaning in SHORTHANDS.items() if "#" in meaning} | {
    r"\floor": r"\lfloor # \rfloor",
    r"\ceil": r"\lceil # \rceil",
}
_SPELLINGS = {
    r"\\arg\s*(?:\\[,;! ]\s*)?\\(min|max)": r"\\arg\1",
    r"\\([EP])": r"\\mathbb{\1}",
    r"\\mathrm\{(?=[a-zA-Z]\})(.)": r"\\mathrm{{\1}",  # The converter leaves one letter italic.
    r"\\math(?:ds|bbm)": r"\\mathbb",
    r"\\(?:nice|s)frac": r"\\tfrac",
    r"\\m(left|right)": r"\\\1",
    r"\\(begin|end)\s*\{aligned(?=\})": r"\\\1{split",
    r"\\(begin|end)\s*\{gathered(?=\})": r"\\\1{matrix",
    r"(?<=\d)\{,\}": r"\\text{,}",
    r"\\hdots": r"\\dots",
    r"\\indep": r"\\perp\\!\\!\\!\\perp",
    r"\\(?:alert|small|footnotesize|hfill|allowdisplaybreaks|nolimits)": " ",
    r"\\(begin|end)\s*\{[dr]cases(?=\*?\})\*?": r"\\\1{cases",
}


def respelled(tex: str) -> str:
    tex = _with_plain_wording(_CITATION.sub(_citation, tex))
    tex = _OPERATOR_NAME.sub(_operator_name, tex)
    for name, meaning in _ENCLOSURES.items():
        tex = _expanded(tex, name, meaning)
    for spelling, plain in _SPELLINGS.items():
        tex = re.sub(rf"(?<!\\){spelling}(?![a-zA-Z])", plain, tex)
    return tex


def _citation(match: re.Match[str]) -> str:
    return rf"\text{{[{', '.join(filter(None, (match[2], match[1])))}]}}"


def _operator_name(match: re.Match[str]) -> str:
    """The converter takes only letters as a name."""
    name = re.sub(r"\\(?:mathrm|text|rm|operatorname)\b\*?|\\[,;:! ]|[{}\s~]", "", match[2])
    if name in ("argmin", "argmax"):
        return rf"\{name} "
    if name.isascii() and name.isalpha():
        return rf"\operatorname{'*' if match[1] is None else match[1]}{{{name}}}"
    return rf"\mathrm{{{match[2]}}}"


def _expanded(tex: str, name: str, meaning: str) -> str:
    first, *others = meaning.split("#")
    call = re.compile(rf"{re.escape(name)}\*?{_GROUP * len(others)}")
    return call.sub(
        lambda match: first + "".join(map(" {} {} ".format, match.groups(), others)), tex
    )


def _with_plain_wording(tex: str) -> str:
    r"""The converter ends a `\text` at the first brace, and sets no formula inside it."""
    groups, pieces, position = Groups(Source("", tex).whole()), [], 0
    for command in _WORDING.finditer(tex):
        inside, end = groups.argument(command.end())
        if inside is not None and command.start() >= position:
            pieces += [tex[position : command.start()], _worded(inside.text, command[1] or "")]
            position = end
    return "".join([*pieces, tex[position:]])


def _worded(text: str, font: str) -> str:
    pieces = []
    for number, piece in enumerate(INLINE_FORMULA.split(text)):
        if piece and number % 3:
            pieces.append(f"{{{_with_plain_wording(piece)}}}")
        elif piece:
            words = _MARKUP.sub(lambda mark: mark[1] or " " * bool(mark[2]), piece)
            pieces.append(rf"\text{font}{{{words}}}")
    return f"{{{''.join(pieces)}}}"
