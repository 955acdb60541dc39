"""An answer's text without its dressing, and the other things that it may mean."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence

from symagg.errors import LimitError, SymaggError

MAX_ANSWER_LENGTH = 2_000

# Stands for whatever leads from a name or a premise to a value: `is`, `:`, `so`, an arrow.
GIVES = "≔"
# A pair of brackets, with up to four more levels inside.
GROUP = r"[({\[](?:[^(){}\[\]]|" * 4 + r"[({\[][^(){}\[\]]*+[)}\]]" + r")*+[)}\]]" * 4
# `2e+1`, which is 20 or 2e + 1. Nobody writes e with the factor 1, or adds 01 to it.
E_OR_TEN = re.compile(r"(?<![\d.])(?!1e)(\d*\.?\d+)e([-+][1-9])")

_Rewrite = tuple[re.Pattern[str], str | Callable[[re.Match[str]], str]]


def _rewrites(*rules: tuple[str, str | Callable[[re.Match[str]], str]]) -> list[_Rewrite]:
    return [(re.compile(pattern, re.IGNORECASE), replacement) for pattern, replacement in rules]


_ENVIRONMENT = re.compile(r"\\begin\{[pb]?matrix\}(.*?)(?:\\\\\s*)?\\end\{[pb]?matrix\}", re.DOTALL)
_PRECISION = r"\d ?(s\.?f|d\.?p|sig\w*\.? (fig|dig)\w*|decimal places)\.?"
_DRESSING = _rewrites(
    # Where a matrix has rows and columns, each is written as it would be typed.
    (
        r"(?s)^(?=.*\\begin\{[pb]?matrix\}(?=(?:(?!\\end).)*&)(?:(?!\\end).)*\\\\).*",
        lambda found: _ENVIRONMENT.sub(_typed, found[0]),
    ),
    (r"\\langle", "⟨"),
    (r"\\rangle", "⟩"),
    (r"\s*(\\\\|\\(begin|end)\{[pb]?matrix\})\s*", lambda found: _matrix(found[0])),
    (r"\$|\\[()\[\]]|\\(left|right|displaystyle)(?![a-z])", ""),
    (r"\\[,;:! ]|\\q?quad|[^\S\n]", " "),
    (r"\\(text|textbf|mathbf)\{([^{}]*)\}", r" \2 "),
    (r"[`\"“”\u200b-\u200d\ufeff]|^ *\*\*|\*\* *$|(?<=:)\*\*", ""),
    (rf"\( ?(approx\w*\.?|rounded|exact(ly)?|(rounded )?(to )?{_PRECISION}) ?\)", ""),
    (rf",? (rounded )?(to )?{_PRECISION} *$", ""),
    (r"(?<=[a-z])[₀-₉]+", lambda found: "_" + unicodedata.normalize("NFKC", found[0])),
    (r"⁄", "/"),
    (r"’", "'"),
    (r"[！-～ℯ\U0001d400-\U0001d7ff]", lambda found: unicodedata.normalize("NFKC", found[0])),
    (rf"\\boxed ?({GROUP})(?=[\s.]*$|\s*(,|=|≈|\\approx))", lambda found: found[1][1:-1]),
    (r" +", " "),
    (r"^[\s']+|[\s.,;]+$", ""),
)
_SIGNS = _rewrites(
    (r"(^|[=:] ?|is )zero\b", r"\g<1>0"),
    (r"\b(?:candidate|model|expert|forecaster) ?#?f?_?(\d+)", r"f\1"),
    (r"(?s)^1[.)] .*\n ?2[.)] .*", lambda found: re.sub(r"(?m)^ ?(\d+)[.)] ", r"\1: ", found[0])),
    (r"\\sigma ?(?=\()", "sigmoid"),
    (r"\b(np|math|sympy)\.", ""),
    (r"(^|= ?)(c|array)(?=\(.*,)", r"\1"),
    (r"(?<![\d.])0·(?=\d)", "0."),
    (r"\{,\}", "."),
    (r"\b(exp|log|ln|sqrt|tanh|sinh|cosh|inf|infinity)\b", lambda found: found[0].lower()),
    (r"(?<=\d)( ?x ?(?=10\^)| x (?=\d))", "*"),
    (r"\+/-| \+- ", "±"),
    (r"\\[lc]?dots", "…"),
    (
        r"[=-]+>|[→⇒⟹∴]|\\(to|rightarrow|implies|therefore)\b|:=|(?<=\D):(?!1$)|:(?=\s)"
        r"|\b((which )?(is|are|gives)|be|equals?( to)?|giving|so|hence|thus|therefore|then)\b",
        GIVES,
    ),
    (r"\\approx|\\simeq|[≈≃~]|\b(about|roughly|approx(imately)?)\b\.?|,? \(?i\.e\.,?(?!.*\))", "="),
    (rf"(?<![<>!])[={GIVES}][\s={GIVES}]*", lambda found: GIVES if GIVES in found[0] else "="),
    (rf" ?\( ?(?:[={GIVES}]|i\.e\.,?|or )([^()]*)\)(?= ?([,;]|and |$))", r"=\1"),
    (r"^<(.*,.*)>$", r"(\1)"),
    (r"(\w) ?(?: in |∈|\\in) ?\[([^,]+),([^,]+)\]", r"\2 <= \1 <= \3"),
    (r"\b(at|for|with|under) (this|that|these|those) (temperature|T|weights)\b", ""),
    # A new line or a full stop parts two assertions, unless a sign carries the formula on.
    (rf"(?<=[\w)}}\]%…]) ?(\.\s|\n)\s*(?![-+*/={GIVES})\]}}\s])", "; "),
    (r"\s+", " "),
)
_THOUSANDS = re.compile(
    r"(?<![\d.,])[1-9]\d{0,2}(?:([, ])\d{3}(?:\1\d{3})*(?!\d|\1\d)|(\.)\d{3}(?=,\d+$))"
)
_MIXED = re.compile(r"(?<![\w.,/^])(\d+)( \d+/\d+| ?[¼-¾⅐-⅞]| ?\\[dt]?frac(?:\{\d+\}|\d){2})")
_REPEATING = re.compile(r"(\d+)[.,](\d*)(?:\\(?:overline|bar|dot) ?\{?(\d+)\}?|\((\d+)\))")
_UNDER_THE_LINE = re.compile(r"/ ?(\d+ ?[A-Za-z])(?![\w(^])")
_BETWEEN_DECIMALS = re.compile(r"(\d,\d+),(?=-?\d+,\d)")
_SHARES = re.compile(r"(\d\d)[-/:](\d\d)")
_TWO_LISTS = re.compile(rf"^([a-zA-Z]\w*(?:(?:, ?| and )[a-zA-Z]\w*)+) ?[={GIVES}]([^={GIVES}]+)$")


def cleaned(text: str) -> str:
    """The answer without delimiters, spacing commands and end punctuation."""
    if len(text) > MAX_ANSWER_LENGTH:
        raise LimitError(f"the answer is longer than {MAX_ANSWER_LENGTH:,} characters")
    # Dots that end a decimal are no punctuation.
    if text := _rewritten(text.replace("...", "…"), _DRESSING):
        return text
    raise SymaggError("the answer is empty")


def with_signs(text: str) -> str:
    """A cleaned answer with one sign for each way of saying "equals", "gives" and "next"."""
    return _rewritten(text, _SIGNS).strip()


def spellings(text: str) -> Iterator[str]:
    """The text, and its other meanings: `0.(6)`, `1,234`, `2 1/2` and `5/2T` have two readings."""
    yield _REPEATING.sub(_as_series, text)
    yield text
    yield _THOUSANDS.sub(lambda found: found[0].replace(found[1] or found[2], ""), text)
    yield _MIXED.sub(r"(\1 + \2)", text)
    yield _UNDER_THE_LINE.sub(r"/(\1)", text)
    yield _BETWEEN_DECIMALS.sub(r"\1; ", text)
    yield E_OR_TEN.sub(r"\1 e \2", text)
    if (shares := _SHARES.fullmatch(text)) and int(shares[1]) + int(shares[2]) == 100:
        yield f"{shares[1]}%; {shares[2]}%"
    yield _TWO_LISTS.sub(r"(\1) = (\2)", text)


def by_number(text: str, names: Sequence[str]) -> str:
    """The text with `f2` for the second candidate's name, and so on."""
    numbers = {name.lower(): j for j, name in enumerate(names, 1) if name and not name.isdigit()}
    if not numbers:
        return text
    longest_first = sorted(numbers, key=len, reverse=True)
    groups = "|".join(f"({re.escape(name)})" for name in longest_first)
    return re.sub(
        rf"(?i)(?<![^\W_])(?:{groups})(?!\w)",
        lambda found: f"f{numbers[longest_first[(found.lastindex or 1) - 1]]}",
        text,
    )


def split(text: str, separator: re.Pattern[str]) -> list[str]:
    """The text cut at the separators that stand outside all brackets."""
    pieces, start, seen, depth = [], 0, 0, 0
    for cut in separator.finditer(text):
        depth += sum((c in "([{⟨") - (c in ")]}⟩") for c in text[seen : cut.start()])
        seen = cut.start()
        if not depth:
            pieces.append(text[start:seen].strip())
            start = cut.end()
    return [*pieces, text[start:].strip()]


def _rewritten(text: str, rules: Iterable[_Rewrite]) -> str:
    for pattern, replacement in rules:
        text = pattern.sub(replacement, text)
    return text


def _as_series(found: re.Match[str]) -> str:
    whole, start, period = found[1], found[2], found[3] or found[4]
    scale = "0" * len(start)
    return f"({whole}{start}/1{scale} + {period}/{'9' * len(period)}{scale})"


def _typed(matrix: re.Match[str]) -> str:
    rows = (", ".join(map(str.strip, row.split("&"))) for row in matrix[1].split("\\\\"))
    return f"[{'; '.join(rows)}]"


def _matrix(mark: str) -> str:
    return "(" if "begin" in mark else ")" if "end" in mark else "; "
