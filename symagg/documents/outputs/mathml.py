r"""TeX as MathML that is safe to put in a page.

latex2mathml's own output is not: it leaves `\text{<script>}` unescaped and obeys `\href`. So its
tree is written out here, with all text escaped and only attributes of layout kept.
"""

import re
from functools import lru_cache
from html import escape
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element

from symagg.documents.outputs.atoms import amend
from symagg.documents.outputs.respelling import INLINE_FORMULA, respelled

MAX_TYPESET_LENGTH = 5_000  # longer TeX is shown as it was typed

_UNBROKEN_LENGTH = 80
_RELATIONS = frozenset("=≠<>≤≥≈")
_LAYOUT = {
    *("accent", "columnalign", "depth", "displaystyle", "fence", "form", "height", "largeop"),
    *("linethickness", "lspace", "mathvariant", "maxsize", "minsize", "movablelimits", "notation"),
    *("rspace", "scriptlevel", "separator", "stretchy", "width"),
}


@lru_cache(maxsize=4096)
def mathml(tex: str, display: bool = False) -> str:
    """`<math>` elements or, for TeX that cannot be typeset, the TeX as code."""
    if not tex.strip():
        return ""
    if len(tex) <= MAX_TYPESET_LENGTH:
        try:
            tree = convert_to_element(respelled(tex))
            amend(tree)
            opening = f'<math displaystyle="{str(display).lower()}">'
            sides = _sides(tree[0], breakable=len(tex) > _UNBROKEN_LENGTH)
            return "<wbr>".join(f"{opening}{side}</math>" for side in sides)
        except Exception:  # The converter's errors have no common base.
            pass
    return code(tex)


def code(text: str) -> str:
    return f"<code>{escape(text)}</code>"


def with_formulas(text: str) -> str:
    """Words as HTML, with the formulas among them typeset."""
    pieces = enumerate(INLINE_FORMULA.split(text))
    return "".join(mathml(piece) if k % 3 else escape(piece) for k, piece in pieces if piece)


def _sides(row: Element, breakable: bool) -> list[str]:
    """A browser breaks no line inside `<math>`, so a long formula is cut before its relations."""
    sides = [""]
    for element in row:
        if breakable and sides[-1] and element.tag == "mo" and element.text in _RELATIONS:
            sides.append("")
        sides[-1] += _written(element)
    return sides


def _content(element: Element) -> str:
    return escape(element.text or "") + "".join(map(_written, element))


def _written(element: Element) -> str:
    attributes = "".join(
        f' {name}="{escape(value)}"' for name, value in element.attrib.items() if name in _LAYOUT
    )
    if element.tag == "mi" and re.fullmatch(r"\\[a-zA-Z]+", element.text or ""):
        attributes += ' class="unknown"'
    return f"<{element.tag}{attributes}>{_content(element)}</{element.tag}>"
