"""What a fenced block of Markdown holds, by the words after its fence."""

import re
from dataclasses import dataclass
from typing import Literal

from symagg.documents.readers.kinds import KINDS, kind_of

Holds = Literal["prose", "math", "table", "include", "code", "unknown"]

# MyST's {name} argument, knitr's {name label, option=value}, and Pandoc's {=format}.
_DIRECTIVE = re.compile(r"\{(?P<name>=?[\w:-]+)(?P<options>[ ,].*(?=\}))?\}\s*(?P<title>.*)")
_PROSE = re.compile(
    "admonition|aside|attention|blockquote|(?:grid-item-)?card.*|caution|compound|container|danger"
    "|deprecated|div|dropdown|epigraph|error|figure.*|full-width|glossary|grid.*|highlights|hint"
    "|important|margin|note|only|pull-quote|rubric|see-?also|sidebar|tab(?:-.*|bed|s|le)?|tip|todo"
    "|toggle|topic|version.*|warning|prf:.*|proof:.*|(?:exercise|solution)-.*"
    "|asis|block2?|hypothesis|=(?:la)?tex|=html"
)
_CODE = re.compile(
    "code.*|sourcecode|literalinclude|toctree|bibliography|mermaid|graphviz|dot|tikz|verbatim"
    "|r|python|julia|ojs|bash|sh|zsh|sql|stan|rcpp|c|cpp|js|css|perl|php|ruby|stata|sas|octave"
)
# The prefixes by which bookdown cites its blocks.
_PREFIXES = {"proposition": "prp", "conjecture": "cnj", "example": "exm"}
_CHILD = re.compile(r"\bchild\s*=\s*(?:c\(\s*)?(['\"].*?['\"](?:\s*,\s*['\"].*?['\"])*)")


@dataclass(frozen=True)
class Fence:
    """`title` and `files` are spans in the words after the fence. `kind` is one of `KINDS`."""

    holds: Holds
    name: str = ""  # of a directive
    kind: str | None = None
    label: str = ""
    title: tuple[int, int] = (0, 0)
    files: tuple[tuple[int, int], ...] = ()


def fence(marker: str, info: str) -> Fence:
    directive = _DIRECTIVE.match(info)
    if directive and (marker[0] != ":" or not directive["options"]):
        return _directive(directive, colons=marker[0] == ":")
    if info.lower() == "math" or re.fullmatch(r"\{\s*\.math\s*\}", info):
        return Fence("math")
    if marker[0] != ":" or info.startswith("code"):
        return Fence("code")
    kinds = map(kind_of, re.findall(r"(?:^|[#.])([a-z]+)", info))
    label = "".join(re.findall(r"#([\w:.-]+)", info)[:1])
    return Fence("prose", "", next(filter(None, kinds), None), label, _named(info))


def _directive(directive: re.Match[str], colons: bool) -> Fence:
    name, title = directive["name"].lower(), directive.span("title")
    kind = kind_of(name.rpartition(":")[2])
    if child := _CHILD.search(directive.string):
        quoted = re.compile(r"['\"]([^'\"]*)['\"]").finditer(directive.string, *child.span(1))
        return Fence("include", name, files=tuple(match.span(1) for match in quoted))
    if name == "include":
        return Fence("include", name, files=(title,))
    if name in ("math", "list-table"):
        return Fence("math" if name == "math" else "table", name, title=title)
    if _CODE.fullmatch(name):
        return Fence("code", name)
    if not (kind or colons or _PROSE.fullmatch(name)):
        return Fence("unknown", name, title=title)
    if not directive["options"]:
        return Fence("prose", name, kind, title=title)
    chunk = re.search(r"^[ ,]+([\w-]+)\s*(?:,|$)|label\s*=\s*['\"]([^'\"]*)", directive["options"])
    prefix = kind and _PREFIXES.get(kind, (*KINDS[kind], kind)[0])
    label = f"{prefix}:{chunk[1] or chunk[2]}" if chunk and prefix else ""
    return Fence("prose", name, kind, label, _named(directive.string))


def _named(info: str) -> tuple[int, int]:
    found = re.search(r"\b(?:name|title)\s*=\s*(['\"])(.*?)\1", info)
    return found.span(2) if found else (0, 0)
