"""Read the definition of a macro, an environment or a switch."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

from symagg.documents.readers.kinds import kind_of
from symagg.documents.readers.tex import LAYOUTS, MATH_ENVIRONMENTS
from symagg.documents.readers.tokens import NAME, TOKEN, Input, spelt, strings

DEFINERS = (
    "(?:new|renew|provide)command|DeclareRobustCommand|DeclareMathOperator|DeclarePairedDelimiterX?"
    "|(?:New|Renew|Provide|Declare)Document(?:Command|Environment)|(?:New|Renew)(?:Environ|CommandCopy)"
    "|(?:re)?newenvironment|[gex]?def|let|newif"
)
# What an optional argument that is left out, and a star that is given or not, stand for.
NO_VALUE, TRUE, FALSE = r"\NoValue", r"\BooleanTrue", r"\BooleanFalse"

# An environment is opened by its bare command too, as in {\align}{\endalign}.
_BARE_EDGE = re.compile(rf"\\(?:csname ?)?(end)?((?:{LAYOUTS})\*?)(?![a-zA-Z])(?: ?\\endcsname)?")
_OPENS_FORMULA = re.compile(rf"\\begin ?\{{(?:{MATH_ENVIRONMENTS})\*?\}}|\\[(\[]|\$")
# A redefinition of these changes how a page looks, and not what it says.
_STRUCTURE = re.compile(
    r"\\(?:begin|end|item|par|label|tag|ref|eqref|input|include|part|chapter|(?:sub)*section"
    r"|paragraph|left|right|if|else|fi|[\[\]()\\])"
)

# How an argument is given, by xparse's letters, and its default: m must be there, o is in
# brackets, s is a star, and b is the body of an environment.
Parameter = tuple[str, tuple[str, ...]]
REQUIRED: Parameter = ("m", ())


@dataclass(frozen=True)
class Macro:
    body: tuple[str, ...]
    parameters: tuple[Parameter, ...] = ()
    sized: bool = False  # a paired delimiter, which may take a star or a size
    builtin: bool = False  # the body is TeX's own command, whatever is later defined by its name


def definitions(
    definer: str, pending: Input, known: Mapping[str, Macro]
) -> dict[str, Macro | None]:
    """The macros that the definition after `definer` makes. None takes TeX itself to run."""
    pending.accept("*")
    name = spelt(pending.argument())
    if definer == "newif":
        return _switch(name)
    if "nviron" in definer:
        return _environment(name, definer, pending, known)
    macro = _command(definer, pending, known)
    provided = definer.lower().startswith("provide") and name in known
    if provided or not NAME.fullmatch(name) or _STRUCTURE.fullmatch(name):
        return {}
    return {name: None if macro is None or "@" in macro.body or r"\@" in macro.body else macro}


def _switch(name: str) -> dict[str, Macro | None]:
    if not re.fullmatch(r"\\if[a-zA-Z]+", name):
        return {}
    setters = {
        f"\\{name[3:]}{value}": Macro((r"\let", name, rf"\if{value}"))
        for value in ("true", "false")
    }
    return {name: Macro((r"\iffalse",), builtin=True), **setters}


def _command(definer: str, pending: Input, known: Mapping[str, Macro]) -> Macro | None:
    if definer == "let" or definer.endswith("Copy"):
        pending.accept("=")
        other = pending.take_visible()[0] if definer == "let" else spelt(pending.argument())
        if other in (r"\relax", r"\undefined"):  # This frees the name for a package to define.
            return None
        return known.get(other, Macro((other,), builtin=True))
    if definer == "DeclareMathOperator":
        return Macro((r"\operatorname", "{", *strings(pending.argument()), "}"))
    if definer.startswith("DeclarePaired"):
        counted = _counted(pending) if definer.endswith("X") else (REQUIRED,)
        left, right = strings(pending.argument()), strings(pending.argument())
        inside = strings(pending.argument()) if definer.endswith("X") else ("#1",)
        inside = tuple(string for string in inside if string != r"\delimsize")
        return Macro((r"\left", *left, *inside, r"\right", *right), counted, sized=True)
    parameters: tuple[Parameter, ...] | None
    if definer.endswith("def"):
        pattern = [string for string in strings(pending.until("{")) if not string.isspace()]
        body = strings(pending.until("}"))
        plain = pattern == [f"#{number + 1}" for number in range(len(pattern))]
        parameters = (REQUIRED,) * len(pattern) if plain else None
    else:
        parameters = _specified(pending) if "Document" in definer else _counted(pending)
        body = strings(pending.argument())
    return None if parameters is None else Macro(_on_one_line(body), parameters)


def _on_one_line(body: tuple[str, ...]) -> tuple[str, ...]:
    """The end of a line is a space, which makes no blank line with one beside the macro."""
    if "%" in body or re.search(r"\n[ \t]*\n", "".join(body)):
        return body
    return tuple(" " if string == "\n" else string for string in body)


def _counted(pending: Input) -> tuple[Parameter, ...]:
    """The parameters of `[2][default]`."""
    count, default = spelt(pending.option() or []), pending.option()
    first: list[Parameter] = [] if default is None else [("o", strings(default))]
    return (*first, *[REQUIRED] * (int(count) - len(first) if re.fullmatch("[0-9]", count) else 0))


def _specified(pending: Input) -> tuple[Parameter, ...] | None:
    """The parameters of xparse's `{s O{default} m}`."""
    letters = Input(spelt(pending.argument()))
    parameters: list[Parameter] = []
    while letter := letters.take_visible()[0]:
        if letter in "oO":
            parameters.append(("o", strings(letters.argument()) if letter == "O" else (NO_VALUE,)))
        elif letter in "msb":
            parameters.append((letter, ()))
        elif letter not in "+!":
            return None
    return tuple(parameters)


def _environment(
    name: str, definer: str, pending: Input, known: Mapping[str, Macro]
) -> dict[str, Macro | None]:
    """An environment that sets a formula. Others are known by their names, whatever they do."""
    parameters = _specified(pending) if "Document" in definer else _counted(pending)
    opening = _with_edges(spelt(pending.argument()))
    if definer.endswith("Environ"):
        closing = _with_edges(spelt(pending.option() or []))
        parameters = (*(parameters or ()), ("b", ()))
        opening = tuple(f"#{len(parameters)}" if s == r"\BODY" else s for s in opening)
    else:
        closing = _with_edges(spelt(pending.argument()))
    begin, end = rf"\begin{{{name}}}", rf"\end{{{name}}}"
    sets_formula = any(
        _OPENS_FORMULA.match(s) or (s.startswith(r"\begin") and s in known) for s in opening
    )
    if parameters is None or not sets_formula or kind_of(name) or _OPENS_FORMULA.match(begin):
        return dict.fromkeys(known.keys() & {begin, end})
    macro = Macro(opening, parameters)
    if ("b", ()) in parameters:
        return {begin: replace(macro, body=opening + closing)}
    return {begin: macro, end: Macro(closing)}


def _with_edges(body: str) -> tuple[str, ...]:
    return tuple(TOKEN.findall(_BARE_EDGE.sub(lambda m: rf"\{m[1] or 'begin'}{{{m[2]}}}", body)))
