"""A formula as clauses, and a clause as a chain of sides. Each side can then be read alone."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from symagg.notation.connectives import with_connectives
from symagg.notation.token import CLOSING, OPENING, Token, outermost

Side = tuple[Token, ...]

_ENDS_OPERAND = ("NAME", "NUMBER", "PRIME", "BANG", *CLOSING)
_SEPARATORS = ("COMMA", "GAP", "STOP", "WORDS", "ARROW")
_OPERATORS = ("RELATION", "SIGN", "TIMES", "DIVIDE")


@dataclass(frozen=True)
class RelationChain:
    """Sides with a sign between each two. `lead` is what parts it from the clause before.

    A row that opens with its sign has an empty first side.
    """

    lead: tuple[Token, ...]
    sides: tuple[Side, ...]
    signs: tuple[Token, ...]


def paired(tokens: Sequence[Token]) -> list[Token]:
    """The tokens with each bar made an opening, a closing or the sign for "given"."""
    result = list(tokens)
    levels: list[list[int]] = [[]]
    for position, token in enumerate(tokens):
        if token.kind in OPENING:
            levels.append([])
        elif token.kind in CLOSING and len(levels) > 1:
            _pair_level(result, levels.pop())
        elif token.kind == "BAR":
            levels[-1].append(position)
    for level in levels:
        _pair_level(result, level)
    return _with_norms([token for token in result if token.kind])


def _with_norms(tokens: list[Token]) -> list[Token]:
    r"""Bars directly around bars, as in `\left|\left| x \right|\right|`, are those of a norm."""
    opened: list[int] = []
    inner = -1  # Where the bars began that the last token closed.
    for position, token in enumerate(tokens):
        opened += [position] * (token.kind == "OPEN")
        start = opened.pop() if token.kind == "CLOSE" and opened else -1
        start = start if token.text == "|" == tokens[start].text else -1
        if start >= 0 and inner == start + 1:
            tokens[start], tokens[position] = (
                tokens[k]._replace(text="‖") for k in (start, position)
            )
            tokens[inner] = tokens[position - 1] = token._replace(kind="")
        inner = start
    return [token for token in tokens if token.kind]


def _doubled(tokens: list[Token], bars: list[int]) -> list[int]:
    """The first bar of each || that is one sign: in KL(p || q) and ||x||, but not in |a||b|."""
    single = [position for position in bars if tokens[position].text == "|"]
    if len(single) == 2:
        return single[:1] if single[1] == single[0] + 1 else []
    found: list[int] = []
    for a, b, c, d in zip(single, single[1:], single[2:], single[3:], strict=False):
        closes = tokens[c - 1].kind in _ENDS_OPERAND
        if (b, d) == (a + 1, c + 1) and closes and not {a, a - 1} & {*found}:
            found += [a, c]
    return found


def _pair_level(tokens: list[Token], bars: list[int]) -> None:
    depth = 0
    for position in _doubled(tokens, bars):
        tokens[position + 1] = tokens[position + 1]._replace(text="‖", start=tokens[position].start)
        tokens[position] = tokens[position]._replace(kind="")
        bars.remove(position)
    for count, position in enumerate(bars):
        before = (
            next((token.kind for token in tokens[position - 1 :: -1] if token.kind), "")
            if position
            else ""
        )
        if before not in _ENDS_OPERAND:
            kind = "OPEN"
        elif depth:
            kind = "CLOSE"
        else:
            alike = [each for each in bars[count:] if tokens[each].text == tokens[position].text]
            evaluates = [each.kind for each in tokens[position + 1 : position + 2]] == ["SUBSCRIPT"]
            kind = "GIVEN" if len(alike) % 2 or evaluates else "OPEN"
        depth += {"OPEN": 1, "CLOSE": -1, "GIVEN": 0}[kind]
        tokens[position] = tokens[position]._replace(kind=kind)


def is_list(side: Side) -> bool:
    """Whether a side is several values with commas between, as in `j = 1, 2` or `a, b > 0`."""
    return any(outer and token.kind == "COMMA" for token, outer in outermost(side))


def clauses(tokens: Sequence[Token]) -> list[RelationChain]:
    """Split a formula at its commas, gaps, words and arrows. A last lead may have no sides."""
    found: list[RelationChain] = []
    lead: list[Token] = []
    sides: list[list[Token]] = [[]]
    signs: list[Token] = []
    spaced = with_connectives(_without_idle_gaps(paired(tokens)))
    for token, outer in outermost(_with_thousands(_with_ratios(spaced))):
        if outer and token.kind in _SEPARATORS:
            if signs or sides[0]:
                found.append(RelationChain(tuple(lead), tuple(map(tuple, sides)), tuple(signs)))
                lead, sides, signs = [], [[]], []
            lead.append(token)
        elif outer and token.kind == "RELATION":
            signs.append(token)
            sides.append([])
        elif token.kind != "GAP":
            sides[-1].append(token)
    if lead or signs or sides[0]:
        found.append(RelationChain(tuple(lead), tuple(map(tuple, sides)), tuple(signs)))
    return _with_lists(found)


def _without_idle_gaps(tokens: list[Token]) -> list[Token]:
    """A gap beside an operator is only space."""
    kept: list[Token] = []
    for token in tokens:
        if token.kind in _OPERATORS:
            while kept and kept[-1].kind == "GAP":
                kept.pop()
        if token.kind != "GAP" or (kept and kept[-1].kind not in _OPERATORS):
            kept.append(token)
    return kept


def _with_ratios(tokens: list[Token]) -> list[Token]:
    """The colon of `3:1` is no punctuation. That of `H_0: x = 1` is."""
    kinds = ["", "", *(token.kind for token in tokens), ""]
    return [
        token._replace(kind="UNKNOWN", text="a ratio")
        if token.text == ":"
        and kinds[k] != "SUBSCRIPT"
        and kinds[k + 1] == kinds[k + 3] == "NUMBER"
        else token
        for k, token in enumerate(tokens)
    ]


def _with_thousands(tokens: list[Token]) -> list[Token]:
    """Outside brackets, `10,000` with no space is one number. So is any `1,000`."""
    kept: list[Token] = []
    for token, outer in outermost(tokens):
        if (
            token.kind == "NUMBER"
            and [before.kind for before in kept[-2:]] == ["NUMBER", "COMMA"]
            and kept[-2].end + 1 == token.start
            and re.fullmatch(r"[1-9]\d*,\d{3}(\.\d+)?", f"{kept[-2].text},{token.text}")
            and (outer or token.text.startswith("0"))
        ):
            kept[-2:] = [kept[-2]._replace(text=kept[-2].text + token.text, end=token.end)]
        else:
            kept.append(token)
    return kept


def _with_lists(found: list[RelationChain]) -> list[RelationChain]:
    """Join a bare value to its neighbour across a comma: `i = 1, ..., n` and `a, b > 0`."""
    joined: list[RelationChain] = []
    for clause in found:
        before = joined[-1] if joined else None
        comma = [token.text for token in clause.lead] == [","] and clause.sides[0]
        if (
            before is None
            or not comma
            or (before.signs and clause.signs)
            or _is_set_apart(before, clause)
            or (
                before.signs
                and clause.sides[0][0].kind not in ("NUMBER", "DOTS", "SIGN")
                and (not is_list(before.sides[-1]))
            )
        ):
            joined.append(clause)
        else:
            middle = before.sides[-1] + clause.lead + clause.sides[0]
            sides = (*before.sides[:-1], middle, *clause.sides[1:])
            joined[-1] = RelationChain(before.lead, sides, before.signs + clause.signs)
    return joined


def _is_set_apart(before: RelationChain, clause: RelationChain) -> bool:
    """In `1/2, x = 3` only x is 3. The names of `a, b = 0` start alike."""
    if before.signs or not before.sides[0] or not clause.signs or clause.signs[0].text[-1] != "=":
        return False
    named = clause.sides[0][0].kind == "NAME" and clause.signs[0].text[0] not in "<>!"
    return named and before.sides[0][0].kind != "NAME"
