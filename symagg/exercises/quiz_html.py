"""The blocks of a report as the HTML of a quiz in Moodle or Canvas."""

import html
import re
from collections.abc import Sequence
from functools import lru_cache

from symagg.render.plain import plain
from symagg.render.report import (
    Block,
    Equation,
    Items,
    Math,
    ReportTable,
    Strong,
    Text,
    spans,
)

# In a gap these end an answer or its feedback, and outside one a brace could open a gap.
_GAP_SYNTAX = re.compile(r"[{}~\\$]|(?<!&)#")


def as_html(blocks: Sequence[Block]) -> str:
    """The blocks, with their mathematics for MathJax."""
    return "".join(map(_block, blocks))


def _block(block: Block) -> str:
    match block:
        case Equation(math):
            return rf"<p>\[{html.escape(math.latex)}\]</p>"
        case Items(items):
            return f"<ul>{_each('li', items)}</ul>"
        case ReportTable(header, rows, caption):
            body = "".join(f"<tr>{_each('td', row)}</tr>" for row in rows)
            return f"{_each('p', [caption])}<table><tr>{_each('th', header)}</tr>{body}</table>"
    return _each("p", [block.text])  # type: ignore[union-attr]


def _each(tag: str, texts: Sequence[Text]) -> str:
    return "".join(f"<{tag}>{_inline(text)}</{tag}>" for text in texts)


def _inline(text: Text) -> str:
    pieces = []
    for span in spans(text):
        if isinstance(span, Math):
            pieces.append(rf"\({html.escape(span.latex)}\)")
        else:
            words = escaped(plain(span))
            pieces.append(f"<strong>{words}</strong>" if isinstance(span, Strong) else words)
    return "".join(pieces)


@lru_cache(maxsize=1024)
def escaped(text: str) -> str:
    """Text that is neither HTML, mathematics nor a gap. An element parts `\\(` for MathJax."""
    safe = _GAP_SYNTAX.sub(lambda found: f"&#{ord(found[0])};", html.escape(text, quote=False))
    return re.sub("&#(36|92);", r"<span>\g<0></span>", safe)
