"""Tokens as a syntax tree with positions, by the grammar in `grammar.lark`."""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import lark

from symagg.notation.reach import EVENT, INTEGRAND, bracketed
from symagg.notation.refusal import NotationError, limit_nesting
from symagg.notation.token import Token
from symagg.notation.vocabulary import LAYOUTS

_CLOSING = dict(zip("([{|⌊⌈‖⟨", ")]}|⌋⌉‖⟩", strict=True))
_CLOSING |= {name: name for name in (EVENT, INTEGRAND, *LAYOUTS.values())}


class Node(NamedTuple):
    """A rule of the grammar with its parts, or a token (its kind in capitals) with its text."""

    kind: str
    text: str
    parts: tuple[Node, ...]
    start: int

    def leaves(self) -> Iterator[Node]:
        if not self.parts:
            yield self
        for part in self.parts:
            yield from part.leaves()

    def spelling(self) -> str:
        """The node's tokens run together, without braces."""
        return "".join(leaf.text for leaf in self.leaves() if leaf.kind not in ("BEGIN", "END"))

    def unbraced(self) -> Node:
        return self.parts[1].unbraced() if self.kind == "braces" else self

    def refusal(self, cause: str) -> NotationError:
        return NotationError(cause, self.start)


@cache
def _parser() -> lark.Lark:
    return lark.Lark.open("grammar.lark", rel_to=__file__, parser="lalr", lexer="basic")


def parse(tokens: Sequence[Token]) -> Node:
    """The tree of all these tokens. Their bars must have been paired by `chains.paired`."""
    return _parsed(tuple(tokens))


@lru_cache(maxsize=2**13)
def _parsed(tokens: Sequence[Token]) -> Node:
    if not tokens:
        raise NotationError("there is nothing to read", 0)
    if len(tokens) == 1 and tokens[0].kind in ("NAME", "NUMBER"):
        return Node(tokens[0].kind, tokens[0].text, (), tokens[0].start)
    tokens = bracketed(tokens)
    _check_brackets(tokens)
    parser = _parser().parse_interactive("")
    for token in tokens:
        try:
            parser.feed_token(lark.Token(token.kind, token.text, token.start))
        except lark.UnexpectedToken:
            raise NotationError(f"unexpected {token.text!r}", token.start) from None
    try:
        return _node(parser.feed_eof(), 0)
    except lark.UnexpectedToken:
        raise NotationError("the formula ends too soon", tokens[-1].end - 1) from None


def _check_brackets(tokens: Sequence[Token]) -> None:
    opened: list[Token] = []
    commas: set[int] = set()  # The depths at which brackets hold a comma, as (0, 1] does.
    for token in tokens:
        commas |= {len(opened)} if token.kind == "COMMA" else set()
        if token.kind == "UNKNOWN" or (token.kind == "OPEN" and token.text not in _CLOSING):
            raise NotationError(f"{token.text} is beyond the notation", token.start)
        if token.kind == "OPEN":
            opened.append(token)
            commas.discard(len(opened))
            limit_nesting(len(opened), token.start)
        elif len(opened) in commas and opened and opened[-1].text + token.text in ("(]", "[)"):
            opened.pop()
        elif token.kind == "CLOSE" and (not opened or _CLOSING[opened.pop().text] != token.text):
            raise NotationError(f"{token.text!r} closes no bracket of its kind", token.start)
    if opened:
        raise NotationError(f"{opened[-1].text!r} is never closed", opened[-1].start)


def _node(tree: lark.Tree | lark.Token, depth: int) -> Node:
    if isinstance(tree, lark.Token):
        return Node(tree.type, tree.value, (), tree.start_pos or 0)
    limit_nesting(depth, 0, steps_per_level=4)
    parts = tuple([_node(child, depth + 1) for child in tree.children])
    return Node(str(tree.data), "", parts, parts[0].start)
