"""TeX's tokens, each with its place, and the arguments that they form."""

import re
from itertools import takewhile

from symagg.documents.places import Text

NAME = re.compile(r"\\(?:begin|end) ?\{[a-zA-Z*]+\}|\\[a-zA-Z]+|\\\d")
TOKEN = re.compile(rf"{NAME.pattern}|\\.|#\d|.", re.S)
CONTROL_WORD = re.compile(r"\\[a-zA-Z]+")

# A token's characters and its index in the text. A token that a macro made has the complement
# of the index where it stands.
Token = tuple[str, int]


def strings(tokens: list[Token]) -> tuple[str, ...]:
    return tuple(string for string, _ in tokens)


def spelt(tokens: list[Token]) -> str:
    return "".join(strings(tokens)).strip()


def standing_at(body: tuple[str, ...], index: int) -> list[Token]:
    return [(string, ~index) for string in body]


def place(token: Token) -> int:
    return max(token[1], ~token[1])


class Input:
    """The tokens still to be read, the next one last. Those below `fresh` are untouched."""

    def __init__(self, text: str) -> None:
        self.tokens = [(match[0], match.start()) for match in TOKEN.finditer(text)][::-1]
        self.fresh = len(self.tokens)
        self.last: Token = ("", 0)
        self.balanced = True  # No conditional has been found to lack its end.

    def take(self) -> Token:
        if not self.tokens:
            return "", self.last[1]
        self.last = self.tokens.pop()
        self.fresh = min(self.fresh, len(self.tokens))
        return self.last

    def drop(self, count: int) -> None:
        del self.tokens[len(self.tokens) - count :]
        self.fresh = min(self.fresh, len(self.tokens))

    def peek(self) -> str:
        """The next token that is not a space."""
        return next((string for string, _ in reversed(self.tokens) if not string.isspace()), "")

    def take_visible(self) -> Token:
        while (token := self.take())[0].isspace():
            pass
        return token

    def take_gap(self) -> None:
        """Take the spaces after a command as TeX does: with a line's end, but no blank line."""
        gap = "".join(takewhile(str.isspace, (string for string, _ in reversed(self.tokens))))
        if gap.count("\n") < 2:
            self.drop(len(gap))

    def accept(self, string: str) -> bool:
        return self.peek() == string and bool(self.take_visible())

    def until(self, closer: str, opener: str = "{") -> list[Token]:
        """The tokens up to a closer that no brace and no second opener hides."""
        tokens, depth = [], 0
        while (token := self.take())[0] and (depth or token[0] != closer):
            depth += (token[0] in ("{", opener)) - (token[0] in ("}", closer * (opener != "{")))
            tokens.append(token)
        return tokens

    def argument(self) -> list[Token]:
        return self.until("}") if self.accept("{") else [self.take_visible()]

    def option(self) -> list[Token] | None:
        return self.until("]") if self.accept("[") else None


def assembled(tokens: list[Token], text: Text) -> Text:
    """The text that tokens drawn from `text` spell."""
    parts: list[str] = []
    offsets: list[int] = []
    for string, index in tokens:
        if string.isalpha() and parts and CONTROL_WORD.fullmatch(parts[-1]):
            parts.append(" ")
            offsets.append(offsets[-1])
        parts.append(string)
        if index < 0:
            offsets += [text.offsets[~index]] * len(string)
        else:
            offsets += text.offsets[index : index + len(string)]
    return Text("".join(parts), text.source, [*offsets, text.offsets[-1]])
