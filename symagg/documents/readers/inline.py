"""Read the inside of a Markdown paragraph: formulas, code, comments, references and words."""

import html
import re

from symagg.documents.places import Text
from symagg.documents.readers.context import ReaderState
from symagg.documents.readers.definitions import DEFINERS
from symagg.documents.readers.spellings import without_escapes
from symagg.documents.readers.stream import IN_PARAGRAPH, Stream
from symagg.documents.readers.tex import MATH_ENVIRONMENTS, Groups, count_words, up_to_closer
from symagg.documents.readers.unread import UNKNOWN_SETTING, bare_relation, holds_formula
from symagg.documents.source import Apart, Code, Reference

_TAGS = (
    "a|abbr|b|blockquote|br|center|dd|details|div|dl|dt|em|figcaption|figure|font|h[1-6]|hr|i"
    "|iframe|img|li|mark|ol|p|section|small|span|strong|sub|summary|sup|table|tbody|td|th|thead"
    "|tr|u|ul"
)
_SPECIAL = re.compile(
    rf"""(?P<line_end>\n)
    | [{{:](?P<role>[a-z:]{{1,20}})[}}:]`(?P<content>[^`\n]+)`
    | \$`(?P<ticked>[^`\n]+)`\$
    | (?P<code>`+)
    | (?P<comment><!--)
    | <(?P<element>pre|code|script|style|math)\b[^<>]*>
    | (?P<block_end></(?:p|li|t[dh])>)
    | <(?P<tag>/?(?:del|s|strike|aside|small|blockquote|li))(?:\s[^<>$]*)?>
    | (?P<struck>~~) | \^\[(?P<note>(?:[^\[\]\n]|\[[^\[\]\n]*\])++)\]
    | (?P<delimiter>\$\$|\\\\?[(\[])
    | (?P<dollar>\$)
    | \\begin\s*\{{(?P<environment>{MATH_ENVIRONMENTS}|array|cases)\*?\}}
    | \\begin\s*\{{(?P<unknown>[a-zA-Z]+\*?)\}}
    | (?P<definition>\\(?:{DEFINERS})\*?\s*
        (?:\\(?:[a-zA-Z]+|\d)(?:\#\d)*(?:=?\\[a-zA-Z]+)?|(?=\{{)))
    | (?:\\(?:eq)?ref\{{|\\?@ref\(|\]\(\#(?=eq)|(?<!\w)@(?=eq-))(?P<label>[\w:.-]*\w)[}})]?
    | \\(?P<escaped>[!-/:-@\[-`{{-~])
    | (?P<entity>&\#?\w{{1,10}};)
    | (?P<address>https?://(?:[^\s<>,]|,(?!\$))+)
    | (?P<markup>\]\((?:[^()\n]|\([^()\n]*\))*+\) | </?(?:{_TAGS})(?:\s[^<>$]*)?/?>
        | \{{[#.:%][^{{}}\n]*\}} | \[\^[^\[\]\s]*\]:? | !?\[(?=[^\[\]\n]*\]\()
        | (?<![\s*])\*++ | \*++(?!\s) | (?<!\w)_++ | (?<!_)_++(?!\w))
    """,
    re.X,
)
_APART = {
    **dict.fromkeys(("del", "s", "strike"), Apart.STRUCK),
    **{"aside": Apart.ASIDE, "small": Apart.ASIDE, "blockquote": Apart.QUOTATION, "li": Apart.ITEM},
}
_PARAGRAPH_GOES_ON = r"\n(?![ \t>]*+(?:\n|```|\#+ |<!--))"
_TO_DOLLAR = re.compile(
    rf"(?:\\(?:text|mbox)\{{[^{{}}]*\}}|\\.|[^$\\\n`]|{_PARAGRAPH_GOES_ON})++(?=\$)"
)
_CLOSERS = {"$$": "$$", r"\(": r"\)", r"\[": r"\]", r"\\(": r"\\)", r"\\[": r"\\]"}
_TO_CLOSER = {opener: up_to_closer(opener, closer, "```") for opener, closer in _CLOSERS.items()}
_LABEL_AFTER = re.compile(
    r"[ \t]*(?:\{\s*#([\w:.-]+)[^{}\n]*\}|\((?:\\?#)?([\w:.-]+)\)(?=[ \t]*(?:\n|$))"
    r"|\n:eqlabel:`([^`\n]+)`)"
)
_BLANK_LINE = re.compile(r"\n[ \t>]*\n")
_REFERENCE = re.compile(r"\s*\(?\\(?:eq)?ref\{([^{}]*)\}\)?\s*")
_WORDS_OF_A_SENTENCE = 3
_LOOK_AHEAD = 1_000


class Inline:
    """Reads lines of one text into a stream. A formula or a comment may run over several."""

    def __init__(self, text: Text, stream: Stream, context: ReaderState) -> None:
        self.text = text
        self.stream = stream
        self.context = context
        self.quotes = 0  # the number of `>` before each line
        self._groups = Groups(text)
        self._found: dict[str, tuple[int, int]] = {}

    def line(self, position: int) -> int:
        """Read to the end of the line, and return where the next one starts."""
        string = self.text.text
        while match := _SPECIAL.search(string, position):
            self.stream.prose(string[position : match.start()])
            if match["line_end"]:
                self.stream.prose("\n")
                return match.end()
            position = self._special(match)
        self.stream.prose(string[position:])
        return len(string)

    def formula(
        self, tex: Text, start: int, end: int, display: bool, labels: tuple[str, ...] = ()
    ) -> int:
        """Add the formula that stands from `start` to `end`, and return where its label ends."""
        if reference := _REFERENCE.fullmatch(tex.text):
            self.stream.add(Reference(reference[1]))
            return end
        span = self.text.span(start, end)
        if display and (label := _LABEL_AFTER.match(self.text.text, end)):
            labels, end = (*labels, "".join(label.groups(""))), label.end()
        if self.quotes:
            tex = tex.replaced(re.compile(rf"\n(?:[ \t]*>){{1,{self.quotes}}}"), "\n")
        tex = without_escapes(tex, doubled=self.text.text.startswith("\\\\", start))
        macros = self.context.macros
        tex = macros.expand(self.stream.without_comments(tex, macros))
        self.stream.formula(tex, span, display, labels)
        return end

    def _special(self, match: re.Match[str]) -> int:
        kind = match.lastgroup or ""
        if kind in ("content", "ticked"):
            self._role(match, kind)
        elif kind in ("code", "comment", "element"):
            return self._verbatim(match)
        elif kind == "delimiter":
            return self._delimited(match)
        elif kind == "dollar":
            return self._dollar(match.start())
        elif kind in ("environment", "unknown"):
            return self._environment(match)
        elif kind == "definition":
            end = self._groups.after_arguments(match.end())
            self.context.macros.expand(self.text[match.start() : end])
            return end
        elif kind == "label":
            self.stream.add(Reference(match[kind]))
        elif kind == "block_end":
            self.stream.end_paragraph()
            if match[0] == "</li>":
                self.stream.leave("li")
        elif kind in ("tag", "struck", "note"):
            self._stretch(match)
        elif kind == "address":
            self.stream.add(Code(match[kind]))
        elif kind != "markup":
            self.stream.prose(html.unescape(match[kind]))
        return match.end()

    def _stretch(self, match: re.Match[str]) -> None:
        if match["note"]:
            self.stream.enter("^[", Apart.ASIDE)
            self.stream.prose(" ")
            Inline(self.text[slice(*match.span("note"))], self.stream, self.context).line(0)
            self.stream.leave("^[")
        elif name := match["tag"]:
            self.stream.leave(name.lstrip("/"))
            if name in _APART:
                self.stream.enter(name, _APART[name])
        elif IN_PARAGRAPH in self.stream.marks:
            self.stream.leave(IN_PARAGRAPH)
        elif self._next("~~", match.end())[0] < self._next(_BLANK_LINE.pattern, match.end())[0]:
            self.stream.enter(IN_PARAGRAPH, Apart.STRUCK)

    def _role(self, match: re.Match[str], group: str) -> None:
        if match["role"] in (None, "math"):
            self.formula(self.text[slice(*match.span(group))], *match.span(), display=False)
        elif match["role"] in ("eq", "eqref", "math:numref", "prf:ref"):
            self.stream.add(Reference(match[group]))
        else:
            self.stream.add(Code(match[group]))

    def _next(self, pattern: str, position: int) -> tuple[int, int]:
        """The span of the next match, or the end. No stretch is searched twice for one pattern."""
        if self._found.get(pattern, (-1, -1))[0] < position:
            match = re.compile(pattern).search(self.text.text, position)
            self._found[pattern] = match.span() if match else (len(self.text), len(self.text))
        return self._found[pattern]

    def _verbatim(self, match: re.Match[str]) -> int:
        if match["code"]:
            start, end = self._next(f"(?<!`){match[0]}(?!`)", match.end())
            closed = start < self._next(_BLANK_LINE.pattern, match.end())[0]
        else:
            start, end = self._next(
                f"</{match['element']}>" if match["element"] else "-->", match.end()
            )
            closed = start < end
        inside = self.text[match.end() : start] if closed else None
        if inside is None:
            self.stream.prose(match[0])
            return match.end()
        if match["comment"]:
            self.stream.comment(inside, self.context.macros)
        elif match["element"] == "math":
            self.stream.fault(self.text.span(match.start(), end), "MathML is not read")
        elif match["element"] == "script" and "math/tex" in match[0]:
            return self.formula(inside, match.start(), end, display="display" in match[0])
        else:
            whole = match["element"] in ("script", "style")
            self.stream.add(Code(self.text.text[match.start() : end] if whole else inside.text))
        return end

    def _delimited(self, match: re.Match[str]) -> int:
        opener = match[0]
        inside = _TO_CLOSER[opener].match(self.text.text, match.end())
        if inside is None or _runs_into_prose(inside[0]):
            if not opener.endswith("["):
                return self.stream.unclosed(self.text, match)
            self.stream.prose("[")  # an escaped bracket
            return match.end()
        tex = self.text[match.end() : inside.end()]
        end = inside.end() + len(opener)
        return self.formula(tex, match.start(), end, display=not opener.endswith("("))

    def _dollar(self, start: int) -> int:
        string = self.text.text
        inside = _TO_DOLLAR.match(string, start + 1)
        if inside is None or _is_price(
            string[start - 1 : start], inside[0], string[inside.end() + 1 : inside.end() + 2]
        ):
            self.stream.prose("$")
            return start + 1
        return self.formula(self.text[start + 1 : inside.end()], start, inside.end() + 1, False)

    def _environment(self, match: re.Match[str]) -> int:
        closer = self._groups.closer(match.start())
        if match["unknown"]:
            return self._other_environment(match, closer)
        if closer is None:
            return self.stream.unclosed(self.text, match)
        return self.formula(self.text[match.start() : closer[1]], match.start(), closer[1], True)

    def _other_environment(self, match: re.Match[str], closer: tuple[int, int] | None) -> int:
        """One that the author has defined, or else raw LaTeX, whose text is read as any other."""
        if closer and self.context.macros.defines(match[0]):
            return self.formula(
                self.text[match.start() : closer[1]], match.start(), closer[1], True
            )
        inside = (
            self.text.text[match.end() : min(closer[0], match.end() + _LOOK_AHEAD)]
            if closer
            else ""
        )
        if not holds_formula(inside) and bare_relation(inside, enclosed=True) is not None:
            self.stream.fault(self.text.span(*match.span()), UNKNOWN_SETTING)
        self.stream.prose(match[0])
        return match.end()


def _runs_into_prose(inside: str) -> bool:
    """Whether a delimiter has been paired with one from another paragraph."""
    return bool(_BLANK_LINE.search(inside)) and count_words(inside) >= _WORDS_OF_A_SENTENCE


def _is_price(before: str, inside: str, after: str) -> bool:
    """Whether two dollar signs, with these characters around them, do not hold a formula."""
    if after.isdigit() and not inside.startswith("\\"):
        return inside[0].isdigit() or inside[-1].isspace()
    if before.isdigit() and not (inside[0].isalpha() or inside[0] == "\\"):
        return True
    if inside[-1] in " \n([" and (after.isalpha() or after == "\\"):
        return not inside[0].isspace() or count_words(inside) > 0
    doubtful = inside != inside.strip() or inside[0].isdigit()
    names = "=" in inside and not inside.lstrip()[:1].isdigit()  # as in "$ RSS = 5 $"
    return doubtful and count_words(inside) > names and "\\" not in inside
