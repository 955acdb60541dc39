"""The expansion of an author's TeX macros, within limits."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from symagg.documents.places import Source, Text
from symagg.documents.readers.definitions import (
    DEFINERS,
    FALSE,
    NO_VALUE,
    REQUIRED,
    TRUE,
    Macro,
    definitions,
)
from symagg.documents.readers.scopes import Scopes
from symagg.documents.readers.tokens import (
    NAME,
    TOKEN,
    Input,
    Token,
    assembled,
    place,
    spelt,
    standing_at,
    strings,
)
from symagg.errors import LimitError

MAX_EXPANSION = 50_000  # tokens that one use of a macro may grow to
MAX_TOTAL_EXPANSION = 10_000_000  # tokens that all the macros of a document may grow to
OVERFLOW = "\ufffe"  # stands in for a use that passed MAX_EXPANSION

_DEFINER = re.compile(rf"\\(?:{DEFINERS})(?![a-zA-Z])")
# The commands that draw in a file, with the number of their arguments.
_INPUTS = {
    **dict.fromkeys(["input", "include", "subfile", "subfileinclude", "InputIfFileExists"], 1),
    **dict.fromkeys(["usepackage", "RequirePackage"], 1),
    **dict.fromkeys(["import", "inputfrom", "includefrom"], 2),
    **dict.fromkeys(["subimport", "subinputfrom", "subincludefrom"], 2),
}
_TEST = re.compile(r"\\If(NoValue|Value|Boolean)(TF|T|F)")
# A macro that is itself a bare argument, as in \frac1\N, stays one argument.
_WANTS_ARGUMENT = re.compile(
    r"(?:\\(?:[dt]?frac|binom)\s*(?:\w|\\[a-zA-Z]+|\{(?:[^{}]|\{[^{}]*\})*\})?"
    r"|\\(?:sqrt|(?:wide)?(?:hat|tilde)|bar|overline|vec))\s*$"
)
_LOOK_BACK = 60
_CALL_COST = 20  # tokens counted for each call, so that the limits bound the work too


@dataclass(frozen=True)
class Inclusion:
    r"""A command such as `\input`, by its name, and its arguments."""

    command: str
    arguments: tuple[Text, ...]


class Macros:
    """The macros in force at some point of a document."""

    def __init__(self) -> None:
        self._scopes = Scopes()
        self._macros = self._scopes.macros
        self._total = 0
        self._global = False  # \global stands before the next definition
        self._defining = False

    def define(self, name: str, body: str) -> None:
        """Define a macro with as many arguments as its body mentions."""
        arguments = max(map(int, re.findall(r"#(\d)", body)), default=0)
        self._macros[name] = Macro(tuple(TOKEN.findall(body)), (REQUIRED,) * arguments)

    def defines(self, name: str) -> bool:
        return name in self._macros

    def expand(self, text: Text) -> Text:
        """The text without its definitions and with its macros expanded, as MathJax would have it.

        A definition holds from there on, wherever it stands.
        """
        if not _DEFINER.search(text.text) and self._macros.keys().isdisjoint(
            NAME.findall(text.text)
        ):
            return text
        done: list[Token] = []
        for token in self._expanded(Input(text.text), done, text):
            done.append(token)  # One at a time, since an expansion looks back at them.
        return assembled(done, text)

    def typeset(self, text: Text) -> Iterator[Text | Inclusion]:
        """The expanded stretches of a text and the inputs between them, as TeX would have them.

        A definition ends with its group, and a branch that is not taken is left out. Each input
        must be read before the next stretch is asked for, since it may define macros.
        """
        pending = Input(text.text)
        done: list[Token] = []
        for token in self._expanded(pending, done, text):
            string = token[0]
            if len(string) == 1:
                if string in "{}$":
                    self._scopes.follow(string, done)
            elif string[1:] in _INPUTS:
                arguments = [assembled(each, text) for each in _names(string[1:], token, pending)]
                yield assembled(done, text)
                done.clear()
                yield Inclusion(string[1:], tuple(map(self.expand, arguments)))
                continue
            elif string.replace(" ", "") in (r"\end{document}", r"\endinput"):
                if not self._scopes.may_skip(pending):
                    break
            elif string.startswith(r"\if") or string in (r"\else", r"\fi"):
                if self._scopes.branch(string, pending):
                    pending.take_gap()
                    continue
            else:
                self._scopes.follow(string.replace(" {", "{"), done)
            done.append(token)
        yield assembled(done, text)

    def _expanded(self, pending: Input, done: list[Token], text: Text) -> Iterator[Token]:
        """The tokens that are no macro's and no definition's."""
        grown = 0
        while pending.tokens:
            if len(pending.tokens) == pending.fresh:
                grown = 0
            token = pending.take()
            if len(string := token[0]) == 1:
                yield token
            elif (macro := self._macros.get(string.replace(" {", "{"))) is None:
                if not self._obeys(string, pending):
                    yield token
            elif macro.builtin:
                yield from standing_at(macro.body, place(token))
            else:
                body = _substitute(macro, token, pending, done)
                cost = len(body) + _CALL_COST
                grown += cost
                self._charge(cost, text[place(token) : place(token) + 1])
                pending.tokens += reversed(body)
                if grown > MAX_EXPANSION:
                    del pending.tokens[pending.fresh :]
                    yield OVERFLOW, ~place(token)

    def _charge(self, tokens: int, where: Text) -> None:
        self._total += tokens
        if self._total > MAX_TOTAL_EXPANSION:
            raise LimitError(
                f"{where.span()}: the document's macros expand to more than "
                f"{MAX_TOTAL_EXPANSION:,} tokens; look for one that calls itself"
            )

    def _obeys(self, string: str, pending: Input) -> bool:
        """Carry out a definition or one of xparse's tests, if that is what the token starts."""
        if string == r"\global":
            self._global = pending.peek() in self._macros or bool(_DEFINER.match(pending.peek()))
        elif _DEFINER.match(string):
            self._learn(string[1:], pending)
        elif test := _TEST.fullmatch(string):
            value = spelt(pending.argument())
            holds = {"NoValue": value == NO_VALUE, "Value": value != NO_VALUE}.get(
                test[1], value == TRUE
            )
            branches = {letter: pending.argument() for letter in test[2]}
            pending.tokens += reversed(branches.get("T" if holds else "F", []))
        else:
            return False
        return True

    def _learn(self, definer: str, pending: Input) -> None:
        lasting, self._global = self._global or definer in ("gdef", "xdef"), False
        for name, macro in definitions(definer, pending, self._macros).items():
            if macro and definer in ("edef", "xdef"):
                macro = self._frozen(macro)
            self._scopes.define(name, macro, lasting)

    def _frozen(self, macro: Macro) -> Macro | None:
        """The macro with its body expanded now."""
        if self._defining:
            return None
        self._defining = True
        body = assembled(standing_at(macro.body, 0), Source("", "").whole())
        frozen = replace(macro, body=tuple(TOKEN.findall(self.expand(body).text)))
        self._defining = False
        return frozen


def _names(command: str, token: Token, pending: Input) -> list[list[Token]]:
    """The arguments of a command that draws in a file. TeX's own form has no braces."""
    pending.accept("*")
    pending.option()
    if command != "input" or pending.peek() == "{":
        return [pending.argument() for _ in range(_INPUTS[command])]
    name = [pending.take_visible()]
    while pending.tokens and re.fullmatch(r"[\w./-]", pending.tokens[-1][0]):
        name.append(pending.take())
    return [name if name[0][0] else [token]]


def _arguments(macro: Macro, name: Token, pending: Input) -> Iterator[list[Token]]:
    if macro.sized and not pending.accept("*"):
        pending.option()
    for kind, default in macro.parameters:
        if kind == "m":
            yield pending.argument()
        elif kind == "s":
            yield standing_at((TRUE if pending.accept("*") else FALSE,), place(name))
        elif kind == "b":
            yield _trimmed(pending.until(name[0].replace("begin", "end", 1), name[0]))
        else:
            option = pending.option()
            yield standing_at(default, place(name)) if option is None else option


def _trimmed(tokens: list[Token]) -> list[Token]:
    visible = [k for k, (string, _) in enumerate(tokens) if not string.isspace()]
    # A comment for the checker runs to the end of its line.
    end = len(tokens) if "%" in strings(tokens) or not visible else visible[-1] + 1
    return tokens[visible[0] if visible else 0 : end]


def _substitute(macro: Macro, name: Token, pending: Input, done: list[Token]) -> list[Token]:
    """The body of a macro, with the arguments that follow its name put in."""
    start = place(name)
    values = {f"#{k}": value for k, value in enumerate(_arguments(macro, name, pending), 1)}
    body: list[Token] = []
    for string in macro.body:
        body += values.get(string, [(string, ~start)])
        if len(body) > MAX_EXPANSION:
            break
    if not values and _WANTS_ARGUMENT.search("".join(strings(done[-_LOOK_BACK:]))):
        body = [("{", ~start), *body, ("}", ~start)]
    if len(body) > 1 and body[-1][1] < 0 <= pending.last[1]:
        body[-1] = body[-1][0], ~(pending.last[1] + len(pending.last[0]) - 1)
    return body
