"""Brackets for what print leaves without them: an integrand, a family of events, a bar's term."""

import itertools
import re
from collections.abc import Sequence

from symagg.notation.refusal import NotationError
from symagg.notation.token import CLOSING, OPENING, Token, outermost

INTEGRAND = "∫"  # The brackets around an integrand and what its d applies to.
EVENT = "event"  # Those around what a union, an intersection or a quantifier applies to.
_CONNECTIVES = {
    "and": "and",
    "or": "or",
    "but not": "but not",
    "such that": ":",
    "s.t.": ":",
    ":": ":",
}
_QUANTIFIERS = {"for some": "any", "for all": "all"}
_OPERANDS = ("NAME", "NUMBER", "ACCENT", "FUNCTION", "FRACTION", "ROOT", "OPEN", "BIG", "MOMENT")
_DIFFERENTIAL = re.compile(r"\\[a-z]?d(?:iff?)?")  # The usual names of a macro for an upright d.
_SCRIPTS = ("SUBSCRIPT", "POWER")


def bracketed(tokens: Sequence[Token]) -> list[Token]:
    found = [
        token._replace(kind="COMMA", text=_CONNECTIVES[token.text])
        if not outer and token.kind in ("WORDS", "STOP") and token.text in _CONNECTIVES
        else token
        for token, outer in outermost(tokens)
    ]
    inside = [not outer for _, outer in outermost(found)]
    for position in reversed(range(len(found))):  # The innermost integral comes last.
        token = found[position]
        if token.kind == "WORDS" and token.text in _QUANTIFIERS and inside[position]:
            _subscript_range(found, position)
        elif token.kind == "INFIX" and token.text in ("over", "choose") and inside[position]:
            end = _end_of_group(found, position + 1, ())
            found[position + 1 : end] = _braced(found[position + 1 : end], token)
        elif token.kind == "BIG" or token[:2] in (("NAME", "#"), ("OPEN", "|")):
            _unfold_set(found, position)
        if (token := found[position]).kind == "BIG":
            start = _after_scripts(found, position + 1)
            if token.text in ("any", "all") and inside[position]:
                end = _end_of_group(found, start, (",", "|"))
                found[start:end] = _enclosed(found[start:end], token, EVENT)
            elif token.text == "int":
                if start > position + 1 and found[position - 1 : position] == [token]:
                    raise NotationError(
                        "an integral over an area is beyond the notation", token.start
                    )
                _enclose_integrand(found, start, token)
            elif start > position + 1 and found[start:] and found[start].kind == "SIGN":
                found.insert(start, token._replace(kind="TIMES", text="*"))
    while (bar := _evaluation_bar(found)) is not None:
        token = found[bar]
        found[bar] = token._replace(kind="CLOSE", text="]")
        found.insert(_start_of_term(found, bar), token._replace(kind="OPEN", text="["))
    return found


def _enclosed(tokens: Sequence[Token], at: Token, name: str) -> list[Token]:
    closing = ")" if name == "(" else name
    return [at._replace(kind="OPEN", text=name), *tokens, at._replace(kind="CLOSE", text=closing)]


def _braced(tokens: Sequence[Token], at: Token) -> list[Token]:
    return [at._replace(kind="BEGIN", text="{"), *tokens, at._replace(kind="END", text="}")]


def _end_of_group(tokens: Sequence[Token], position: int, signs: tuple[str, ...]) -> int:
    """Where the brackets around a position close, unless one of some signs comes first."""
    depth = 0
    for end in range(position, len(tokens)):
        token = tokens[end]
        depth += (token.kind in OPENING) - (token.kind in CLOSING)
        if depth < 0 or (not depth and token.kind in ("COMMA", "GIVEN") and token.text in signs):
            return end
    return len(tokens)


def _subscript_range(tokens: list[Token], position: int) -> None:
    """`exists i in S: A` becomes a union over `i in S`."""
    token, colon = tokens[position], _end_of_group(tokens, position + 1, (":",))
    if colon == _end_of_group(tokens, position + 1, ()):
        colon = _end_of_group(tokens, position + 1, (",",))
    if tokens[colon:] and tokens[colon].kind == "COMMA":
        sign = token._replace(kind="BIG", text=_QUANTIFIERS[token.text])
        tokens[position : colon + 1] = _over(sign, tokens[position + 1 : colon])


def _over(sign: Token, below: Sequence[Token]) -> list[Token]:
    return [sign, sign._replace(kind="SUBSCRIPT", text="_"), *_braced(below, sign)]


def _unfold_set(tokens: list[Token], position: int) -> None:
    """`max {a_i : i in S}` is a maximum over `i in S`, and `#{i : A_i}` a sum of ones."""
    sign, opening = tokens[position], position + 1
    if [token[:2] for token in tokens[opening : opening + 1]] != [("OPEN", "{")]:
        return
    colon, end = (_end_of_group(tokens, opening + 1, signs) for signs in ((":", "|"), ()))
    left, right = tokens[opening + 1 : colon], tokens[colon + 1 : end]
    if not (left and right and tokens[end:]):
        return
    letters = {token.text for token in left if token.kind == "NAME"}
    if sign.kind == "BIG":
        ranges = [token.text for token in right[1:2]] in (["in"], ["="]) and left[1:]
        if ranges and right[0].text in letters and sign.text in ("min", "max", "sup", "inf"):
            whole = _over(sign, right) + _enclosed(left, sign, "(")
            tokens[position : end + 1] = _enclosed(whole, sign, "(")
        return
    closes = sign.text == "#" or [token.kind for token in tokens[end + 1 : end + 2]] == ["CLOSE"]
    if closes and left[0].text in tuple("ijkst"):
        total = _over(sign._replace(kind="BIG", text="sum"), left)
        one = [sign._replace(kind="NUMBER", text="1"), tokens[opening], *right, tokens[end]]
        tokens[position : end + 1 + (sign.text == "|")] = _enclosed(total + one, sign, "(")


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


def _end_of_product(tokens: Sequence[Token], position: int) -> int:
    while position < len(tokens) and tokens[position].kind in (*_OPERANDS, "TIMES", "DIVIDE"):
        position = _after_scripts(tokens, _after_operand(tokens, position))
    return position


def _is_differential(tokens: Sequence[Token], position: int) -> bool:
    token, following = tokens[position], [each.kind for each in tokens[position + 1 : position + 2]]
    macro = token.kind == "UNKNOWN" and bool(_DIFFERENTIAL.fullmatch(token.text))
    return (macro or token[:2] == ("NAME", "d")) and following in (["NAME"], ["ACCENT"], ["OPEN"])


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
            variable, comma = tokens[position + 1 : end], sign._replace(kind="COMMA", text=",")
            last = _end_of_product(tokens, end) if position == start else end
            if variable[-1][:2] in (each[:2] for each in tokens[end:last]):  # As in dx f(x).
                body, end = tokens[end:last], last
            tokens[start:end] = _enclosed([*body, comma, *variable], sign, INTEGRAND)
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
