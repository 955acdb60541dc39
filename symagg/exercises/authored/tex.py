"""An instructor's mathematics, as tokens that are safe to write into LaTeX, HTML and Markdown.

Only commands that pdflatex and MathJax both typeset are let through, so wording can neither read a
file, nor run a script, nor end the formula that holds it.
"""

import re
from collections.abc import Iterator, Sequence

from symagg.errors import SymaggError
from symagg.render.latex_text import GREEK, SIGNS

HOLE = "\0"  # The token that stands for a `{@ formula @}`.


def _commands(names: str) -> frozenset[str]:
    return frozenset(f"\\{name}" for name in names.split())


FUNCTIONS = _commands(
    "exp log ln lg sin cos tan cot sec csc sinh cosh tanh coth arcsin arccos arctan min max sup "
    "inf lim liminf limsup arg det dim gcd ker deg Pr sum prod int iint oint bigcup bigcap"
)
SEPARATORS = _commands(
    "le leq ge geq ne neq approx sim simeq equiv cong propto ll gg leqslant geqslant prec succ "
    "preceq succeq lesssim gtrsim in notin ni subset subseteq supset supseteq to mapsto gets "
    "rightarrow leftarrow Rightarrow Leftarrow Leftrightarrow leftrightarrow longrightarrow "
    "Longrightarrow implies impliedby iff uparrow downarrow mid colon triangleq quad qquad \\"
) | {*"=<>,;:&≈≠≤≥→∈"}
ONE_ARGUMENT = _commands(
    "sqrt hat bar tilde dot ddot vec check breve widehat widetilde overline underline overbrace "
    "underbrace mathrm mathbf mathit mathsf mathtt mathcal mathbb mathfrak boldsymbol text textrm "
    "textbf textit texttt operatorname boxed substack mathop xrightarrow pmod"
) | {"^", "_"}
TWO_ARGUMENTS = _commands("frac dfrac tfrac binom tbinom dbinom overset underset stackrel")
SPACES = _commands(", ; : ! displaystyle textstyle") | {"\\ ", " ", "~"}
_OTHERS = _commands(
    f"{' '.join(GREEK.values())} varepsilon vartheta varphi varrho varsigma varpi ell infty "
    "partial nabla emptyset varnothing forall exists neg lnot land lor wedge vee cup cap setminus "
    "cdot times div pm mp ast star circ bullet oplus otimes odot top bot perp parallel prime "
    "dagger dots ldots cdots vdots ddots left right middle big Big bigg Bigg bigl bigr Bigl Bigr "
    "biggl biggr Biggl Biggr langle rangle lfloor rfloor lceil rceil lvert rvert lVert rVert vert "
    "Vert lbrace rbrace not bmod limits nolimits therefore angle square triangle { } | % # & _"
)
COMMANDS = FUNCTIONS | SEPARATORS | ONE_ARGUMENT | TWO_ARGUMENTS | SPACES | _OTHERS
ENVIRONMENTS = ("aligned", "gathered", "cases", "array", "matrix", "pmatrix", "bmatrix", "vmatrix")

_TOKEN = re.compile(r"\\(?:begin|end)\{[^{}]*\}|\\[A-Za-z]+|\\.?|.", re.DOTALL)
_ENVIRONMENT = re.compile(r"\\(begin|end)\{(.*)\}")
_CLOSING = {"{": "}", r"\left": r"\right"}
_TYPED = (
    {f"\\{name}": name for name in GREEK.values()}
    | {command: sign for sign, command in SIGNS.items() if command != "-"}
    | dict.fromkeys(_commands("left right big Big bigl bigr Bigl Bigr displaystyle ! limits"), "")
    | dict.fromkeys(_commands("quad qquad , ; :") | {"\\ ", "&", "~"}, " ")
    | {r"\leq": "≤", r"\geq": "≥", r"\neq": "≠", r"\cdot": "*", r"\times": "×", "\\\\": "; "}
    | {r"\dots": "...", r"\ldots": "...", r"\cdots": "..."}
)
_FONTS = re.compile(r"\\(math|text|operatorname|boldsymbol|boxed)")


def tokens(source: str) -> list[str]:
    """The formula's tokens. Every argument of a command is in braces of its own."""
    found = [" " if token.isspace() else token for token in _TOKEN.findall(source)]
    closers: list[str] = []
    for token in found:
        _check(token, closers)
    if closers:
        raise SymaggError(f"a formula lacks its {closers[-1]}")
    return list(_braced(iter(found)))


def _check(token: str, closers: list[str]) -> None:
    environment = _ENVIRONMENT.fullmatch(token)
    if environment and environment[2] not in ENVIRONMENTS:
        raise SymaggError(f"a formula cannot hold {token}; use one of {', '.join(ENVIRONMENTS)}")
    if not environment and token.startswith("\\") and token not in COMMANDS:
        raise SymaggError(f"{token} is not among the commands that a formula can hold")
    if token in ("%", "#", "`", "$") or not (token.isprintable() or token == HOLE):
        advice = f"; write \\{token}" * (token in "%#")
        raise SymaggError(f"a formula cannot hold the character {token!r}{advice}")
    if token in ("&", "\\\\") and not closers:
        raise SymaggError(f"{token} belongs within an environment such as aligned")
    if token in _CLOSING or token.startswith(r"\begin"):
        closers.append(_CLOSING.get(token) or token.replace("begin", "end", 1))
    elif (token in _CLOSING.values() or environment) and closers[-1:] != [token]:
        raise SymaggError(f"a formula has {token} where it closes nothing")
    elif closers[-1:] == [token]:
        closers.pop()


def _braced(rest: Iterator[str], until: str = "") -> Iterator[str]:
    for token in rest:
        yield token
        if token == until:
            return
        if token == "{":
            yield from _braced(rest, "}")
        for _ in range((token in ONE_ARGUMENT) + 2 * (token in TWO_ARGUMENTS)):
            yield from _argument(token, rest)


def _argument(command: str, rest: Iterator[str]) -> Iterator[str]:
    first = next((token for token in rest if token != " "), "}")
    if (command, first) in ((r"\sqrt", "["), (r"\operatorname", "*")):
        yield from (first, *(_braced(rest, "]") if first == "[" else ()))
        yield from _argument("a command", rest)
    elif first in ("}", "^", "_", "&"):
        raise SymaggError(f"in a formula, {command} lacks its argument")
    elif first == "{":
        yield from ("{", *_braced(rest, "}"))
    else:
        count = (first in ONE_ARGUMENT) + 2 * (first in TWO_ARGUMENTS)
        yield from ("{", first, *(t for _ in range(count) for t in _argument(first, rest)), "}")


def latex(found: Sequence[str]) -> str:
    """The tokens as LaTeX in which no HTML tag, Markdown link or Moodle gap can open."""
    return re.sub(r"<(?! )|\](?=\()|(?<!\\):(?=\w)", r"\g<0> ", "".join(found)).strip() or "{}"


def typed(found: Sequence[str]) -> str:
    """The tokens as a terminal shows them: `sqrt(8 log(M)/n)`."""
    return " ".join(_typed(iter(found)).split())


def _typed(rest: Iterator[str]) -> str:
    pieces: list[str] = []
    fractions = []
    for token in rest:
        if token == "}":
            break
        if token.endswith("frac"):
            fractions.append(len(pieces))
            pieces.append(f"{_operand(rest)}/{_operand(rest)}")
        elif token in ("^", "_"):
            pieces.append(token + _operand(rest))
        elif _FONTS.match(token) and token in ONE_ARGUMENT:
            pieces.append(_group(rest))
        elif token == "{":
            inner = _typed(rest)
            pieces.append(f"({inner})")
        elif not _ENVIRONMENT.fullmatch(token):
            word = _TYPED.get(token, token.removeprefix("\\"))
            joined = token[0] == "\\" and word.isalpha() and "".join(pieces[-1:])[-1:].isalnum()
            pieces.append(" " * joined + word)
    for place in fractions:
        before, after = "".join(pieces[:place]).rstrip(), "".join(pieces[place + 1 :]).lstrip()
        if re.search(r"[\w/)]$", before) or re.match(r"[\w^(!]", after):
            pieces[place] = f"({pieces[place]})"
    return "".join(pieces)


def _group(rest: Iterator[str]) -> str:
    next(token for token in rest if token == "{")
    return _typed(rest).strip()


def _operand(rest: Iterator[str]) -> str:
    inner = _group(rest)
    return inner if re.fullmatch(r"[\w.^]+|\*|\([^()]*\)", inner) else f"({inner})"
