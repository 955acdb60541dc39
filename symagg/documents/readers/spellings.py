"""Respell what packages and Markdown renderers have authors write, as amsmath has it."""

import re

from symagg.documents.places import Text
from symagg.documents.readers.tex import RELATION, Groups, split, split_rows

# unicode-math's alphabets.
_ALPHABET = re.compile(
    r"\\(?:sym|math(?=bf[a-z]|up))(?:bf(?:it|up)?|up|rm|it|bb|cal|scr|frak|sf|tt)\b"
)
_ALPHABETS = {"bfit": "bf", "bfup": "bf", "up": "rm"}
_WRAPPER = re.compile(r"\\begin\s*\{(empheq|(?:sub)?numcases)\}")
_LEFT = re.compile(r"left\s*=\s*(.*?)\\empheq(?:big)?lbrace", re.S)
# An option that sets more than a delimiter beside the rows.
_SAYS_MORE = re.compile(
    r"(?:left|right)\s*=(?!(?:[\s{}]|\\empheq[a-zA-Z]+|\\[,;!{}]|\\q?quad)*+(?:,|$))"
)
_NEWLINE = re.compile(r"\\newline(?![a-zA-Z])")
_ROW_END = re.compile(r"\s*+(?:\\\\|\\end\b|\\label\b|\\nonumber\b|$)")
_MARGIN_NOTE = re.compile(r"(\{\s*)?\\(?:margin(?:note|par)[a-z]*|sidenote|footnote)(?![a-z])")

# What authors type to get these characters past a Markdown renderer.
_ESCAPES = {
    "_": re.compile(r"(?<!\\)\\\\?_"),
    "*": re.compile(r"(?<!\\)\\\*"),
    "^": re.compile(r"(?<!\\)\\\^"),
    "<": re.compile("&lt;"),
    ">": re.compile("&gt;"),
    "&": re.compile("&amp;"),
}
_DOUBLED = re.compile(r"\\\\(?:(?=\S)|(?<=\\{4}))")
_DOUBLED_COMMAND = re.compile(r"(?<!\\)\\\\(?:[a-zA-Z]{3}|(?:le|ge|ne|ln|pi|mu|nu|xi|in|to|pm)\b)")
_SINGLE_COMMAND = re.compile(r"(?<!\\)(?:\\\\)*+\\[a-zA-Z]")
_DOUBLED_BREAK = re.compile(r"(?<!\\)\\{3,4}(?![\\a-zA-Z{}|,;])|(?<!\\)\\{4}(?!\\)")


def in_plain_spelling(tex: Text) -> Text:
    for name in {match[0] for match in _ALPHABET.finditer(tex.text)}:
        alphabet = name.removeprefix(r"\sym").removeprefix(r"\math")
        plain = rf"\math{_ALPHABETS.get(alphabet, alphabet)}"
        tex = tex.replaced(re.compile(rf"\{name}(?![a-zA-Z])"), plain)
    if _NEWLINE.search(tex.text):
        tex = tex.replaced(_NEWLINE, "\\\\")
    tex = _with_notes_beside(tex)
    return _unwrapped(tex, wrapper) if (wrapper := _WRAPPER.search(tex.text)) else tex


def _with_notes_beside(tex: Text) -> Text:
    """A note in the margin or at the foot is a remark in a column beside its row."""
    pieces, position, groups = [], 0, Groups(tex)
    for match in _MARGIN_NOTE.finditer(tex.text):
        note, end = groups.argument(groups.option(match.end())[1])
        if note is None or match.start() < position:
            continue
        end = groups.option(end)[1]
        end += bool(match[1]) and tex.text.startswith("}", end)
        if _ROW_END.match(tex.text, end):
            edges = [note.standing_for(edge) for edge in (r" && \text{", "}")]
            pieces += [tex[position : match.start()], edges[0], note, edges[1]]
            position = end
    return tex.joined([*pieces, tex[position:]])


def _unwrapped(tex: Text, wrapper: re.Match[str]) -> Text:
    """`empheq` as the environment that it decorates, and `numcases` as `cases`."""
    groups = Groups(tex)
    options, position = groups.option(wrapper.end())
    argument, start = groups.argument(position)
    closer = groups.closer(wrapper.start())
    if argument is None or closer is None:
        return tex
    body, first, last = tex[start : closer[0]], tex[wrapper.start() :], tex[closer[0] :]
    name, left = "cases", argument
    if wrapper[1] != "empheq":
        body = _with_worded_conditions(body)
    elif options and (side := _LEFT.search(options.text)) and re.search(RELATION, side[1]):
        left = options[side.start(1) + side[1].startswith("{") : side.end(1)]
    elif options and _SAYS_MORE.search(options.text):
        return tex
    else:
        name, left = argument.text.partition("=")[0].strip(), tex[:0]
    count = "{1}" * ("alignat" in name)
    opening, closing = rf"\begin{{{name}}}{count}", rf"\end{{{name}}}"
    inside = [left, first.standing_for(opening), body, last.standing_for(closing)]
    return tex.joined([tex[: wrapper.start()], *inside, tex[closer[1] :]])


def _with_worded_conditions(body: Text) -> Text:
    """The second column of `numcases` is set as text."""
    pieces: list[Text] = []
    for line in split_rows(body):
        value, *conditions = split(line, "&")
        pieces += [line[:0].standing_for("\\\\" * bool(pieces)), value]
        for condition in conditions:
            pieces.append(condition[:0].standing_for("&"))
            for k, part in enumerate(split(condition, r"\$|\\[()]")):
                worded = not k % 2 and part.text.strip() and "\\" not in part.text
                edges = [part[:0].standing_for(edge * bool(worded)) for edge in (r"\text{", "}")]
                pieces += [edges[0], part, edges[1]]
    return body.joined(pieces)


def without_escapes(tex: Text, doubled: bool) -> Text:
    r"""A formula of Markdown as its renderer hands it on. GitHub makes `\,` of `\\,`.

    All its backslashes are `doubled` if those of its delimiters are, or those of all its commands.
    """
    if "\\\\" in tex.text:
        commands = _DOUBLED_COMMAND.search(tex.text) and not _SINGLE_COMMAND.search(tex.text)
        tex = tex.replaced(_DOUBLED, "\\") if doubled or commands else _signs_undoubled(tex)
    for character, escape in _ESCAPES.items():
        tex = tex.replaced(escape, character)
    return tex


def _signs_undoubled(tex: Text) -> Text:
    r"""A new row may open with `{` or `|`, so those count as escaped only in pairs."""
    text, signs = tex.text, "[,;!%#]|:(?!=)"
    if text.count("\\\\{") == text.count("\\\\}"):
        signs += "|[{}]"
    if re.search(r"\\\\\|(?:[^|\\]|\\[^|\\]|\\\\(?!\|))*+(?:\\\\\||$)", text):
        signs += r"|\|"
    doubled = re.compile(rf"(?<!\\)\\\\(?={signs})|(?:(?<=\\left)|(?<=\\right))\\\\")
    return tex.replaced(doubled, "\\").replaced(_DOUBLED_BREAK, "\\\\")
