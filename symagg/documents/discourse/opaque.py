"""A side that cannot be read whole, with each part that cannot be read made one opaque token.

A part is widened until it is sure to be a number, or at least to be only added and scaled: an
operator takes the rest of its term, a binder the rest of its group, and a matrix its whole product.
"""

from collections.abc import Callable, Sequence

from symagg.notation.token import Token, outermost

Tokens = tuple[Token, ...]

# Two formulas that hold one of these may differ, though they are written alike.
_INDEFINITE = frozenset(
    {
        "...",
        "O",
        "o",
        "const",
        "constant",
        r"\vdots",
        r"\ddots",
        r"\square",
        r"\Box",
        r"\blacksquare",
    }
)
_BINDERS = frozenset(
    {"sup", "inf", "argmin", "argmax", "lim", "min", "max", r"\limsup", r"\liminf"}
)
_SCRIPTS = ("SUBSCRIPT", "POWER")


def is_indefinite(tokens: Sequence[Token]) -> bool:
    """Whether a side is no one value: it holds ±, O(n), a constant left open, or stray marks."""
    return any(
        (
            token.text in _INDEFINITE
            and (token.text not in "Oo" or (after and after.kind in ("OPEN", "SUBSCRIPT", "END")))
        )
        or (
            token.kind == "UNKNOWN" and not token.text.startswith("\\") and not token.text.isalpha()
        )
        for token, after in zip(tokens, (*tokens[1:], None), strict=True)
    )


class Veil:
    """`reads` says whether some tokens can be read, and `matrices` names what does not commute."""

    def __init__(self, reads: Callable[[Tokens], bool], matrices: frozenset[str]) -> None:
        self.reads, self.matrices = reads, matrices

    def over(self, tokens: Tokens) -> Tokens:
        """A sum, with each of its terms veiled as far as it must be."""
        if not tokens or self.reads(tokens):
            return tokens
        units = _units(tokens)
        if any(
            unit[0].kind in ("COMMA", "RELATION", "GIVEN", "WORDS", "GAP", "STOP", "ARROW")
            for unit in units
        ):
            return _opaque(tokens)
        found: list[Token] = []
        while units:
            length = _term_length(units)
            term, units = units[:length], units[length:]
            found += term[0] if term[0][0].kind == "SIGN" else self._term(term)
        return tuple(found)

    def _term(self, units: list[Tokens]) -> Tokens:
        whole = _joined(units)
        if self.reads(whole):
            return whole
        if any(unit[0].kind == "UNKNOWN" and unit[0].text not in _BINDERS for unit in units[1:]):
            return _opaque(whole)  # An unknown command may stand between its operands.
        if any(map(self._is_matrix, units)):
            return self._with_matrix(units)
        found: list[Token] = []
        for position, unit in enumerate(units):
            first, rest = unit[0], _joined(units[position:])
            if first.kind in ("TIMES", "DIVIDE") or self.reads(unit):
                found += unit
            elif first.kind == "FUNCTION" or (
                first.kind == "BIG" and first.text in ("sum", "prod")
            ):
                if not self.reads((*unit, Token("NAME", "x", first.start, first.end))):
                    return (*found, *_opaque(rest))
                found += unit
            elif first.kind in (
                "OPEN",
                "FRACTION",
                "ROOT",
                "BEGIN",
                "NAME",
                "ACCENT",
            ) and not _varies(unit):
                called = (
                    found
                    and units[position - 1][0].kind in ("NAME", "ACCENT", "MOMENT")
                    and first.kind == "OPEN"
                )
                inner = self._inside(unit)
                if called and inner[0].kind == "OPAQUE" and first.text in "([{":
                    return (
                        *_joined(units[: position - 1]),
                        *_opaque(_joined(units[position - 1 :])),
                    )
                found += inner
            elif (
                first.kind == "MOMENT"
                and units[position + 1 :]
                and not _has_bar(units[position + 1])
            ):
                found += unit
            elif first.kind == "MOMENT" and units[position + 1 :]:
                after = units[position + 2 :]
                return (
                    *found,
                    *_opaque(_joined(units[position : position + 2])),
                    *(self._term(after) if after else ()),
                )
            else:
                return (*found, *_opaque(rest))
        return tuple(found) if self.reads(tuple(found)) else _opaque(whole)

    def _with_matrix(self, units: list[Tokens]) -> Tokens:
        """Numbers and fractions may come out of a product, and a sum or function stay around it."""
        start = 0
        while (
            start < len(units) - 1
            and not self._is_matrix(units[start])
            and units[start][0].kind in ("NUMBER", "FRACTION", "TIMES")
        ):
            start += 1
        scalars, rest = _joined(units[:start]), units[start:]
        if rest[0][0].text == "sum" and rest[1:]:
            inner = (*rest[0], *self._term(rest[1:]))
        elif len(rest) == 1 and rest[0][0].kind == "OPEN" and rest[0][-1].kind == "CLOSE":
            inner = self._inside(rest[0])
        else:
            inner = _opaque(_joined(rest))
        return (*scalars, *inner) if self.reads((*scalars, *inner)) else _opaque(_joined(units))

    def _is_matrix(self, unit: Tokens) -> bool:
        """Whether a factor may be a vector or a matrix. What a norm or a fraction holds is not."""
        if unit[0].text in ("‖", "⟨", "|") or unit[0].kind in ("BIG", "FUNCTION"):
            return False
        if unit[0].kind == "FRACTION":
            unit = _argument(unit, 1) or unit
        if unit[0].kind == "OPEN" and (close := len(_argument(unit, 0))) > 2:
            if any(token.text in ("⊤", "T") for token in unit[close:]):
                return True
            inner = _units(unit[1 : close - 1])
            return not any(each[0].kind == "GIVEN" for each in inner) and any(
                map(self._is_matrix, inner)
            )
        return any(token.text in ("⊤", "bold", *self.matrices) for token in unit)

    def _inside(self, unit: Tokens) -> Tokens:
        """A bracket or fraction with its contents veiled, or else the whole of it."""
        first = unit[0]
        if first.kind == "OPEN" and first.text not in "([{|":
            length = len(_argument(unit, 0))
            if unit[length:] and unit[length].kind == "SUBSCRIPT":
                length += 1 + len(_argument(unit, length + 1))
            found = (*_opaque(unit[:length]), *unit[length:])
        elif first.kind in ("NAME", "ACCENT"):
            found = unit
        else:
            position = int(first.kind in ("FRACTION", "ROOT"))
            found = unit[:position]
            while position < len(unit):
                group = _argument(unit, position)
                veiled = (
                    (group[0], *self.over(group[1:-1]), group[-1])
                    if group[2:] and not _has_bar(group)
                    else group
                )
                found, position = (*found, *veiled), position + len(group)
        return found if self.reads(found) else _opaque(unit)


def _opaque(tokens: Tokens) -> Tokens:
    """One token that spells these, then one for each of their letters, and one to end them."""
    shown = [token for token in tokens if token.kind != "GAP"]
    start, end = shown[0].start, shown[-1].end
    letters: dict[str, None] = {}
    accents: list[str] = []
    for token in shown:
        if token.kind == "NAME":
            letters["".join(f"{a}(" for a in accents) + token.text + ")" * len(accents)] = None
        accents = (
            [*accents, token.text] if token.kind == "ACCENT" else accents * (token.kind == "BEGIN")
        )
    lone = {
        k + step
        for k, t in enumerate(shown)
        if t.kind == "BEGIN" and shown[k + 2 : k + 3] and shown[k + 2].kind == "END"
        for step in (0, 2)
    }
    spelling = " ".join(token.text for k, token in enumerate(shown) if k not in lone)
    names = (Token("LETTER", name, start, end) for name in letters if name not in ("oo", "partial"))
    return Token("OPAQUE", spelling, start, end), *names, Token("VEILED", "", start, end)


def _joined(units: Sequence[Tokens]) -> Tokens:
    return tuple(token for unit in units for token in unit)


def _argument(tokens: Tokens, position: int) -> Tokens:
    """The one token or bracket at a position."""
    rest = tokens[position:]
    return rest[: next((k + 1 for k, (_, outer) in enumerate(outermost(rest)) if outer), len(rest))]


def _units(tokens: Tokens) -> list[Tokens]:
    """The signs and factors of a group, each factor with its arguments and scripts."""
    units, position = [], 0
    while position < len(tokens):
        start, wanted = position, 1
        while wanted and position < len(tokens):
            kind = tokens[position].kind
            wanted += {"FRACTION": 2, "ROOT": 2, "ACCENT": 1}.get(kind, kind in _SCRIPTS) - 1
            wanted += kind == "SIGN" and position > start
            position += len(_argument(tokens, position))
            following = tokens[position].kind if position < len(tokens) else ""
            wanted = wanted or following in (*_SCRIPTS, "PRIME", "BANG")
        units.append(tokens[start:position])
    return units


def _term_length(units: list[Tokens]) -> int:
    """How many units the first term takes. An integral runs to its last differential."""
    if units[0][0].kind == "SIGN":
        return 1
    reach = 0
    for position, unit in enumerate(units):
        text, operand = (
            unit[0].text,
            position and units[position - 1][0].kind in ("TIMES", "DIVIDE"),
        )
        if unit[0].kind == "SIGN" and position >= reach and not operand:
            return position
        if text in ("int", r"\oint"):
            ends = (
                k + 2
                for k in range(position + 1, len(units))
                if units[k][0].text == "d" and k + 1 >= reach
            )
            reach = max(reach, next(ends, len(units)))
        elif (text in _BINDERS and unit[1:]) or text == "arg":
            return len(units)
    return len(units)


def _varies(unit: Tokens) -> bool:
    """Whether a fraction is a derivative, which takes what follows it."""
    texts = [token.text for token in unit if token.kind != "BEGIN"]
    return unit[0].kind == "FRACTION" and texts[1:2] in (["d"], ["partial"])


def _has_bar(unit: Tokens) -> bool:
    return any(outer and token.kind == "GIVEN" for token, outer in outermost(unit[1:-1]))
