"""What every reader must know of TeX: its groups, environments, relation signs and words."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from symagg.documents.places import Text

# Environments that lay out rows. Those of the first group give each row a label of its own.
NUMBERED_ROWS = "align|x{0,2}alignat|flalign|gather|(?:sub)?eqnarray|IEEEeqnarray"
LAYOUTS = (
    f"{NUMBERED_ROWS}|equation|displaymath|math|dmath|multline|multlined"
    "|aligned|alignedat|gathered|split"
)
MATH_ENVIRONMENTS = f"{LAYOUTS}|empheq|(?:sub)?numcases"
RELATION = (
    r"(?:[:]?=|[<>≤≥≠≈≡]|\\(?:leq?|geq?|leqslant|geqslant|leqq|geqq|lt|gt|neq?|not|approx|equiv"
    r"|simeq|sim|cong|propto|doteq|triangleq|coloneqq|coloneq|eqqcolon|ll|gg|lesssim|gtrsim)"
    r"(?![a-zA-Z]))"
)
SPACING = (
    r"(?:\s|~|\{\s*\}|\\[,;:! ]|\\(?:q?quad|displaystyle|textstyle)(?![a-zA-Z])"
    r"|\\(?:hspace\*?|h?phantom)\{(?:[^{}]|\{[^{}]*\})*+\})"
)
WORDING = r"\\(?:text[a-z]*|[mh]box|math(?:rm|it|sf|tt)|operatorname\*?)\s*\{[^{}]*\}"
RULES = re.compile(
    r"\\(?:hline|(?:top|mid|bottom)rule|addlinespace|end(?:first)?head)\b(?:\[[^\[\]]*\])?"
    r"|\\(?:cline|cmidrule(?:\([lr]*\))?|rowcolor)\{[^{}]*\}"
)

_MARKS = re.compile(r"\\(begin|end)\s*\{([^{}]*)\}|\\.|[{}]", re.S)
_NOT_WORDS = re.compile(rf"{WORDING}|\\(?:label|tag|eqref|begin|end)\{{[^{{}}]*\}}|\\[a-zA-Z]+")
_WORD = re.compile(
    r"(?<![^\s*])(?:[^\W\d_]{3,}|(?i:so|if|is|of|to|we|in|or|as|at|by|it|on))(?=[.,:;*]*+(?:\s|$))"
)
_OPTION = re.compile(r"[ \t]*\[(?:[^\[\]{}]|\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*+\})*+\})*+\]")
_SPACE = re.compile(r"[ \t]*\n?[ \t]*")


def count_words(tex: str) -> int:
    """How many words of a sentence stand in `tex` outside its commands."""
    return len(_WORD.findall(_NOT_WORDS.sub("#", tex)))


def up_to_closer(opener: str, closer: str, stop: str) -> re.Pattern[str]:
    """A pattern for the inside of a formula. It fails at a second opener, or at `stop`."""
    return re.compile(
        r"(?:\\(?:text[a-z]*|[mh]box)\s*\{(?:[^{}]|\{[^{}]*\})*+\}"
        rf"|(?!{re.escape(opener)}(?!-?[\d.]+[a-z]{{2}}\])|{re.escape(closer)}|{stop})"
        rf"(?:\\.|[^\\]))*+(?={re.escape(closer)})",
        re.S,
    )


class Groups:
    """The braces and environments of a text, each matched once."""

    def __init__(self, text: Text) -> None:
        self.text = text

    @cached_property
    def _closers(self) -> dict[int, tuple[int, int]]:
        closers = {}
        opened: dict[str | None, list[int]] = defaultdict(list)
        for mark in _MARKS.finditer(self.text.text):
            if mark[0] == "{" or mark[1] == "begin":
                opened[mark[2]].append(mark.start())
            elif (mark[0] == "}" or mark[1] == "end") and opened[mark[2]]:
                closers[opened[mark[2]].pop()] = mark.span()
        return closers

    def closer(self, start: int) -> tuple[int, int] | None:
        r"""The span of the `}` or `\end{...}` that closes what opens at `start`."""
        return self._closers.get(start)

    def argument(self, position: int) -> tuple[Text | None, int]:
        """The content of a `{...}` that comes next, and the position after it."""
        start = skip(_SPACE, self.text.text, position)
        closer = self.closer(start) if self.text.text.startswith("{", start) else None
        return (self.text[start + 1 : closer[0]], closer[1]) if closer else (None, position)

    def option(self, position: int) -> tuple[Text | None, int]:
        """The content of a `[...]` that comes next, and the position after it."""
        match = _OPTION.match(self.text.text, position)
        if not match:
            return None, position
        return self.text[position + match[0].index("[") + 1 : match.end() - 1], match.end()

    def after_arguments(self, position: int) -> int:
        """The position after all the `[...]` and `{...}` that come next."""
        while (after := self.argument(self.option(position)[1])[1]) > position:
            position = after
        return position


def skip(pattern: re.Pattern[str], text: str, position: int) -> int:
    """The position after the pattern, if it comes next."""
    match = pattern.match(text, position)
    return match.end() if match else position


def outermost(text: str, marks: str) -> Iterator[re.Match[str]]:
    r"""The matches of `marks` outside all braces, environments and `\left ... \right`."""
    pattern = (
        rf"(?P<mark>{marks})|(?P<open>\{{|\\(?:begin|left)(?![a-zA-Z]))"
        r"|(?P<close>\}|\\(?:end|right)(?![a-zA-Z]))|\\[a-zA-Z]+|\\."
    )
    depth = 0
    for match in re.finditer(pattern, text, re.S):
        if match["open"]:
            depth += 1
        elif match["close"]:
            depth = max(0, depth - 1)
        elif match["mark"] and not depth:
            yield match


def split(text: Text, marks: str) -> list[Text]:
    """The pieces between the outermost matches of `marks`."""
    pieces, position = [], 0
    for match in outermost(text.text, marks):
        pieces.append(text[position : match.start()])
        position = match.end()
    return [*pieces, text[position:]]


def split_rows(text: Text) -> list[Text]:
    r"""The pieces between the outermost `\\`, which may ask for space as in `\\[2pt]`."""
    return split(
        text,
        r"\\\\\*?(?:\s*+\[\s*-?[\d.]*\s*(?:[a-z]{2}|\\[a-z]+)\s*\])?|\\(?:cr|tabularnewline)\b",
    )
