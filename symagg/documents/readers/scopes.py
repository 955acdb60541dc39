"""The macros in force, as TeX's groups and conditionals begin and end."""

import re
from collections import Counter
from dataclasses import dataclass, field

from symagg.documents.readers.definitions import Macro
from symagg.documents.readers.tokens import CONTROL_WORD, Input, Token

_CLOSERS = {
    "{": "}",
    "$": "$",
    r"\(": r"\)",
    r"\[": r"\]",
    r"\bgroup": "}",
    r"\begingroup": r"\endgroup",
}
_NO_ARGUMENT = re.compile(
    r"\\(?:par|noindent|(?:small|med|big)skip|item|centering|maketitle|(?:new|clear)page|relax"
    r"|else|fi)"
)
_LOOK_BACK = 20
_TEX_LEVELS = 255  # TeX itself nests groups no deeper.


@dataclass
class _Group:
    """A stretch that `closer` ends, and what its definitions replaced.

    It is `doubtful` if it may be no group, or may never be run: a command's argument, or a branch
    whose condition is not known.
    """

    closer: str
    doubtful: bool = False
    replaced: dict[str, Macro | None] = field(default_factory=dict)


class Scopes:
    """`macros` holds the definitions in force. The open groups know how to undo theirs."""

    def __init__(self) -> None:
        self.macros: dict[str, Macro] = {}
        self._groups: list[_Group] = []
        self._awaited: Counter[str] = Counter()
        self._conditionals: list[bool] = []  # whether each one that is open is known to hold
        self._after_argument = False

    def may_skip(self, pending: Input) -> bool:
        """Whether the text stands in a branch that TeX may not take."""
        ends = (string == r"\fi" for string, _ in reversed(pending.tokens))
        return not all(self._conditionals) and any(ends)

    def define(self, name: str, macro: Macro | None, lasting: bool) -> None:
        """A definition that is `lasting` outlives its group, if that group is sure to be run."""
        for group in reversed(self._groups[-_TEX_LEVELS:]):
            if group.doubtful or not lasting:
                group.replaced.setdefault(name, self.macros.get(name))
                if not lasting:
                    break
            else:
                group.replaced.pop(name, None)
        self._set(name, macro)

    def _set(self, name: str, macro: Macro | None) -> None:
        if macro is None:
            self.macros.pop(name, None)
        else:
            self.macros[name] = macro

    def follow(self, string: str, done: list[Token]) -> None:
        """Open or close a group, if the token that comes after `done` does."""
        if string == r"\egroup":
            string = "}"
        if self._awaited[string]:
            self._close(string)
        elif string in _CLOSERS:
            self._open(_CLOSERS[string], string == "{" and self._starts_argument(done))
        elif string.startswith(r"\begin{"):
            self._open(string.replace("begin", "end", 1))

    def _starts_argument(self, done: list[Token]) -> bool:
        before = "".join(string for string, _ in done[-_LOOK_BACK:])
        last = next((s for s, _ in reversed(done[-_LOOK_BACK:]) if not s.isspace()), "")
        if before[len(before.rstrip()) :].count("\n") > 1:
            return False
        if last == "}":
            return self._after_argument
        return last in ("]", ">") or bool(
            CONTROL_WORD.fullmatch(last) and not _NO_ARGUMENT.fullmatch(last)
        )

    def _open(self, closer: str, doubtful: bool = False) -> None:
        self._groups.append(_Group(closer, doubtful))
        self._awaited[closer] += 1

    def _close(self, closer: str) -> None:
        while self._awaited[closer]:
            group = self._groups.pop()
            self._awaited[group.closer] -= 1
            self._after_argument = group.doubtful
            for name, before in group.replaced.items():
                if not group.doubtful:
                    self._set(name, before)
                    continue
                # A new name must have been defined if it is used. An old one now means either.
                now = self.macros.get(name)
                self._set(name, before)
                self.define(name, now if before in (None, now) else None, lasting=False)
            if group.closer == closer:
                return

    def branch(self, string: str, pending: Input) -> bool:
        r"""Follow an `\if...`, `\else` or `\fi`. True if TeX's way is known, and has been taken."""
        if string in (r"\else", r"\fi"):
            return bool(self._conditionals) and self._end_branch(string, pending)
        # Either side of the page says the same.
        if string in (r"\iftrue", r"\ifoddpage") or (
            string == r"\ifdefined" and pending.peek() in self.macros
        ):
            if string == r"\ifdefined":
                pending.take_visible()
            self._conditionals.append(True)
            return True
        if string == r"\iffalse":
            if self._skip(pending, (r"\else", r"\fi")) == r"\else":
                self._conditionals.append(True)
            return True
        if self._is_conditional(string, pending.peek()):
            if string == r"\ifdefined":
                pending.take_visible()
            self._conditionals.append(False)
            self._open(r"\fi", doubtful=True)
        return False

    def _end_branch(self, string: str, pending: Input) -> bool:
        if known := self._conditionals.pop():
            if string == r"\else":
                self._skip(pending, (r"\fi",))
        else:
            self._close(r"\fi")
            if string == r"\else":
                self._conditionals.append(False)
                self._open(r"\fi", doubtful=True)
        return known

    def _is_conditional(self, string: str, following: str) -> bool:
        r"""Not so for the arrow `\iff`, nor for a command with arguments, like `\ifthenelse`."""
        if string in self.macros:
            return self.macros[string].builtin and self.macros[string].body[0].startswith(r"\if")
        primitive = string in (r"\iftrue", r"\iffalse")
        return primitive or (string.startswith(r"\if") and string != r"\iff" and following != "{")

    def _skip(self, pending: Input, ends: tuple[str, ...]) -> str:
        """Pass over a branch, and return what ends it. One that does not end is left to be read."""
        tokens, depth = pending.tokens, 0
        for count, (string, _) in enumerate(reversed(tokens) if pending.balanced else (), 1):
            if not depth and string in ends:
                pending.drop(count)
                return string
            if string == r"\fi":
                depth -= 1
            elif string.startswith(r"\if") and tokens[-count + 1][0] != r"\newif":
                depth += self._is_conditional(string, tokens[max(-count - 1, -len(tokens))][0])
        pending.balanced = False
        return ""
