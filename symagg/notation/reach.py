"""Brackets for what print leaves without them: an integrand, and what a bar evaluates."""

import itertools
from collections.abc import Sequence

from symagg.notation.chains import outermost
from symagg.notation.refusal import NotationError
from symagg.notation.tokens import Token

INTEGRAND = "∫"  # The brackets around an integrand and what its d applies to.
_CONNECTIVES = {"and": "and", "or": "or", ":": ","}
_SCRIPTS = ("SUBSCRIPT", "POWER")


def bracketed(tokens: Sequence[Token]) -> list[Token]:
    found = [
        token._replace(kind="COMMA", text=_CONNECTIVES[token.text])
        if not outer and token.kind in ("WORDS", "STOP") and token.text in _CONNECTIVES
        else token
        for token, outer in outermost(tokens)
    ]
    for position in reversed(range(len(found))):  # The innermost integral comes last.
        token = found[position]
        if token.kind == "BIG":
            start = _after_scripts(found, position + 1)
            if token.text == "int":
                _enclose_integrand(found, start, token)
            elif start > position + 1 and found[start:] and found[start].kind == "SIGN":
                found.insert(start, token._replace(kind="TIMES", text="*"))
    while (bar := _evaluation_bar(found)) is not None:
        token = found[bar]
        found[bar] = token._replace(kind="CLOSE", text="]")
        found.insert(_start_of_term(found, bar), token._replace(kind="OPEN", text="["))
    return found


def _after_operand(tokens: Sequence[Token], position: int) -> int:
    """Where one token ends, with its arguments, or one bracket."""
    rest = tokens[position:]
    if rest and rest[0].kind in ("ACCENT", "SIGN", "FRACTION", "ROOT"):
        end = _after_operand(tokens, position + 1)
        return _after_operand(tokens, end) if rest[0].kind in ("FRACTION", "ROOT") else end
    return position + next((k + 1 for k, (_, out) in enumerate(outermost(rest)) if out), len(rest))


def _after_scripts(tokens: Sequence[Token], position: int) -> int:
    while position < len(tokens) and tokens[position].kind in (*_SCRIPTS, "PRIME"):
        prime = tokens[position].kind == "PRIME"
        position = position + 1 if prime else _after_operand(tokens, position + 1)
    return position


def _is_differential(tokens: Sequence[Token], position: int) -> bool:
    token, following = tokens[position], [each.kind for each in tokens[position + 1 : position + 2]]
    return token[:2] == ("NAME", "d") and following in (["NAME"], ["ACCENT"], ["OPEN"])


def _enclose_integrand(tokens: list[Token], start: int, sign: Token) -> None:
    """`f dx` becomes `∫ f , x ∫`. The dx may also end the top of a last fraction."""
    position, one = start, sign._replace(kind="NUMBER", text="1")
    while position < len(tokens) and tokens[position].kind not in ("CLOSE", "END", "RELATION"):
        end = _after_scripts(tokens, _after_operand(tokens, position))
        top = _after_operand(tokens, position + 1) if tokens[position].kind == "FRACTION" else 0
        if top and _is_differential(tokens, top - 3) and tokens[top + 1].text != "d":
            moved, alone = tokens[top - 3 : top - 1], top - 4 == position + 1
            tokens[top - 3 : end] = [*[one] * alone, *tokens[top - 1 : end], *moved]
        elif _is_differential(tokens, position):
            end = _after_scripts(tokens, _after_operand(tokens, position + 1))
            if tokens[end:] and tokens[end].text == "(" and tokens[position + 1].text.istitle():
                raise NotationError("an integral by a measure is beyond the notation", sign.start)
            body = tokens[start:position] or [one]
            body = body[:-1] if body[-1].kind == "TIMES" else body
            opening, comma, closing = (
                sign._replace(kind=kind, text=text)
                for kind, text in (("OPEN", INTEGRAND), ("COMMA", ","), ("CLOSE", INTEGRAND))
            )
            tokens[start:end] = [opening, *body, comma, *tokens[position + 1 : end], closing]
            return
        else:
            position = end
    raise NotationError("an integral needs a differential, such as dx", sign.start)


def _evaluation_bar(tokens: Sequence[Token]) -> int | None:
    pairs = enumerate(itertools.pairwise(tokens))
    return next((k for k, (a, b) in pairs if a[:2] == ("GIVEN", "|") and b.kind in _SCRIPTS), None)


def _start_of_term(tokens: Sequence[Token], bar: int) -> int:
    """A bar that `\\left.` opened reaches back to that, and any other over one product."""
    opened, depth = int(tokens[bar].note or -1), 0
    for position in reversed(range(bar)):
        token = tokens[position]
        depth += (token.kind in ("CLOSE", "END")) - (token.kind in ("OPEN", "BEGIN"))
        parts = token.kind in ("COMMA", "RELATION") or (token.kind == "SIGN" and opened < 0)
        if depth < 0 or token.start < opened or (parts and not depth):
            return position + 1
    return 0
