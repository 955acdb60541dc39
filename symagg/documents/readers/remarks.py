"""The relations that a row holds in its words, in a bracketed reason, or under a brace."""

import re
from collections.abc import Iterator

from symagg.documents.places import Text
from symagg.documents.readers.tex import RELATION, Groups, outermost

_TEXT = r"\\(?:text[a-z]*|mbox)\s*(?=\{)"
_INLINE = re.compile(r"\$|\\[()]")
_REASON = re.compile(
    rf"(?<=quad)\s*(?:\\left)?\((?=\s*(?:{_TEXT}|\\because).*{RELATION})"
    r"(?P<inside>(?:[^()]|\([^()]*\))*?)(?:\\right)?\)[\s.,]*$",
    re.S,
)
_BRACE = re.compile(r"\\(?:under|over)brace\s*(?=\{)")
_SCRIPT = re.compile(r"\s*[_^]\s*(?=\{)")


def pieces(tex: Text) -> Iterator[Text | str]:
    r"""A row as mathematics and words in turn, cut where a `\text` holds a relation."""
    if reason := _REASON.search(tex.text):
        tex = tex.joined([tex[: reason.start()], tex[slice(*reason.span("inside"))]])
    position = 0
    for command in outermost(tex.text, _TEXT) if _INLINE.search(tex.text) else ():
        inside, end = Groups(tex).argument(command.end())
        marks = list(_INLINE.finditer(inside.text)) if inside else []
        if inside and marks and re.search(RELATION, inside.text[marks[0].end() :]):
            yield tex[position : command.start()]
            starts, ends = [0, *(m.end() for m in marks)], [*(m.start() for m in marks), None]
            for k, part in enumerate(map(slice, starts, ends)):
                yield inside[part] if k % 2 else inside.text[part]
            position = end
    yield tex[position:]


def under_braces(tex: Text) -> Iterator[Text]:
    r"""What each label states: `a = b` for `\underbrace{a}_{= b}`."""
    groups = Groups(tex)
    for brace in _BRACE.finditer(tex.text):
        body, end = groups.argument(brace.end())
        script = _SCRIPT.match(tex.text, end)
        label = groups.argument(script.end())[0] if script else None
        if body and label and (sign := re.search(RELATION, label.text)):
            yield label if label.text[: sign.start()].strip(" \\,;") else tex.joined([body, label])
