"""Tell whether a text that is not read holds mathematics, so that it does not pass in silence."""

import re

from symagg.documents.readers.tex import (
    MATH_ENVIRONMENTS,
    RELATION,
    WORDING,
    count_words,
    outermost,
)

UNKNOWN_SETTING = "this formula is set by an environment or a command that is not known"

_DISPLAY = re.compile(
    rf"^[ \t]*\$\$|^[ \t]*\\\[|\\begin\s*\{{(?:{MATH_ENVIRONMENTS})\*?\}}|\.\. math::", re.M
)
# Pandoc's rule for dollars, which leaves out R's x$a and the shell's $a.
_INLINE = re.compile(
    r"(?<![\w\\)\]])\$(?![\s({])[^$]{1,500}(?<!\s)\$(?![\w({])|\\\(.{1,500}?\\\)"
    r"|(?::math:|\{math\})`[^`]{1,500}`"
)
_RELATION = re.compile(RELATION)
# What has a sign in it and is no mathematics: options, overlays, lengths and names.
_SETTINGS = re.compile(
    rf"(?<=[a-zA-Z}}*>])\[[^\[\]]*\]|<[-+\d,.|@a-z ]*>|\\[a-zA-Z]+\s*=\s*-?[\d.]+ ?[a-z]*|{WORDING}"
    r"|\\(?:label|[a-zA-Z]*ref|cite[a-z]*|include[a-z]*|[a-z]*set|(?:begin|end))\s*\{[^{}]*\}|%.*"
)
_ONLY_IN_MATH = re.compile(r"(?<!\\)[_^]|&\s*=|\\(?:[dt]?frac|sum|prod|int|sqrt|cdot|left)\b")
_BETWEEN_COMMANDS = re.compile(r"\s*\\[a-zA-Z]+\s.*\\[a-zA-Z]+\s*", re.S)
_ARGUMENT = re.compile(r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*+\})*+\}")
_KEYWORD = re.compile(r"(?<![\\a-zA-Z])[a-zA-Z]{3}")
_OPERAND = re.compile(r"(?<![\\a-zA-Z])[a-zA-Z]|\d")


def holds_formula(text: str) -> bool:
    """Whether a text holds a display, or an inline formula with a relation."""
    return bool(_DISPLAY.search(text)) or any(
        _RELATION.search(match[0]) for match in _INLINE.finditer(text)
    )


def bare_relation(tex: str, enclosed: bool) -> int | None:
    """Where LaTeX's running text has the sign of a formula that something unknown must set.

    The text is `enclosed` if it is all that some environment holds.
    """
    if not _RELATION.search(tex):
        return None
    plain = _SETTINGS.sub(lambda match: " " * len(match[0]), tex)
    sign = next(outermost(plain, RELATION), None)
    if sign is None:
        return _in_argument(plain)
    if _ONLY_IN_MATH.search(plain):
        return sign.start()
    set_apart = enclosed or _BETWEEN_COMMANDS.fullmatch(plain)
    return sign.start() if set_apart and _has_sides(sign) and not count_words(plain) else None


def _in_argument(plain: str) -> int | None:
    r"""The sign in `\eq{x^2 = 4}`, but not that in `\geometry{margin=1in}`."""
    for argument in _ARGUMENT.finditer(plain):
        sign = _RELATION.search(argument[0])
        if sign and _has_sides(sign) and not _KEYWORD.search(argument[0]):
            return argument.start() + sign.start()
    return None


def _has_sides(sign: re.Match[str]) -> bool:
    text = sign.string
    return bool(_OPERAND.search(text, 0, sign.start()) and _OPERAND.search(text, sign.end()))
