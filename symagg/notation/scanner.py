"""A place in the text of a formula, with the tokens so far and the ways to take an argument."""

import re
from abc import ABC, abstractmethod

from symagg.notation.token import Token

ALPHANUMERIC = re.compile(r"[A-Za-z]+|[0-9]+")
_SPACE = re.compile(r"\s*")
_BRACE = re.compile(r"\\.|[{}]", re.S)


class Scanner(ABC):
    def __init__(self, text: str, latex: bool) -> None:
        self.text, self.latex = text, latex
        self.position = self.depth = self.last_layout = self.last_argument = 0
        self.tokens: list[Token] = []
        self.layouts: list[int] = []  # Where each matrix or list of cases that is open began.
        self.lefts: list[str] = []  # For each \left that is open, its place if it shows nothing.

    @abstractmethod
    def step(self) -> bool:
        """Read one token, or one command with its arguments, unless the text has ended."""

    @abstractmethod
    def sign(self, kind: str, text: str, start: int) -> None:
        """Add a sign of the vocabulary."""

    @abstractmethod
    def respell(self, text: str, start: int, opening: bool = False) -> None:
        """Add the tokens of some other LaTeX, all placed at `start`."""

    def emit(self, kind: str, text: str, start: int) -> None:
        self.tokens.append(Token(kind, text, start, max(self.position, start + 1)))

    def peek(self) -> str:
        if space := _SPACE.match(self.text, self.position):
            self.position = space.end()
        return self.text[self.position : self.position + 1]

    def argument(self, braces: bool = True) -> None:
        """What TeX takes as one argument: a group, one character or one command."""
        first, start = self.peek(), self.position
        if first == "{":
            self.position += 1
            self.group(start, braces)
        elif first.isascii() and first.isalnum():
            self.position += 1
            self.emit("NUMBER" if first.isdigit() else "NAME", first, start)
        else:
            self.step()

    def group(self, start: int, braces: bool) -> None:
        """The rest of a group whose opening brace has been passed."""
        if braces:
            self.tokens.append(Token("BEGIN", "{", start, start + 1))
        while self.peek() != "}":
            if not self.step():
                self.emit("UNKNOWN", "{ that is never closed", start)
                break
        self.position += 1
        if braces:
            self.emit("END", "}", self.position - 1)

    def raw_argument(self) -> str:
        """An argument as it was typed, which is not mathematics."""
        if self.peek() == "*":
            self.position += 1
        first, start = self.peek(), self.position
        if first != "{":
            count = len(self.tokens)
            self.argument()
            del self.tokens[count:]
            return self.text[start : self.position]
        depth = 0
        for brace in _BRACE.finditer(self.text, start):
            depth += {"{": 1, "}": -1}.get(brace[0], 0)
            if depth == 0:
                self.position = brace.end()
                return self.text[start + 1 : brace.start()]
        self.position = len(self.text)
        self.emit("UNKNOWN", "{ that is never closed", start)
        return ""
