"""The tokens of a matrix or of cases, without the words and marks that only part its cells."""

import re

from symagg.notation.token import Token, outermost

_OTHERWISE = re.compile(r"otherwise|else(?:where)?|o[./]? ?w|in all other cases")
_CONDITION = re.compile(r"if|for(?: all)?|when(?:ever)?")


def cells(tokens: list[Token]) -> list[Token]:
    kept: list[Token] = []
    for token, outer in outermost(tokens):
        words = token.text.lower().strip(" ,.") if token.kind in ("WORDS", "NAME") else ""
        last, conditional = _OTHERWISE.fullmatch(words), _CONDITION.fullmatch(words)
        if outer and (last or conditional or token.text in ("&", "\\\\")):
            while kept and kept[-1].text in (",", ".", ";"):
                kept.pop()
        if outer and (last or conditional) and kept and kept[-1].text != "&":
            kept.append(token._replace(kind="COMMA", text="&"))
        if last:
            kept.append(token._replace(kind="NAME", text="otherwise"))
        elif not conditional and token.kind != "GAP":
            idle = kept and kept[-1].text == "&" and token.text in (",", ":")
            kept += [] if idle else [token]
    while kept and kept[-1].kind in ("COMMA", "STOP"):
        kept.pop()
    return kept
