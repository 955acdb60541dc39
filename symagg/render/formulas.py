"""Exact values and formulas as the pieces of a report."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Any

from flint import fmpq, fmpz

from symagg.errors import SymaggError, UndecidedError
from symagg.exact.digits import decimal_text
from symagg.exact.numbers import exact_text, rational, to_sympy
from symagg.render.latex import numeral
from symagg.render.latex_text import SIGNS
from symagg.render.report import Equation, Math, Numeral
from symagg.terms import printing
from symagg.terms.tree import ZERO, Add, Number, Relation, Term, Tuple

DIGITS = 6
# In characters: the longest exact value shown beside its decimal, and the longest row of a chain.
SHORT = 32
ROW = 72

_SIGNS = {"=": "=", "<": "<", ">": ">"} | SIGNS
_INFINITIES = {"oo": "inf", "-oo": "-inf"}


class _LazyMath(Math):
    """Spelled when a writer asks, since each needs only one of the two spellings."""

    parts: tuple[Any, ...]

    def __init__(self, parts: tuple[Any, ...]) -> None:
        object.__setattr__(self, "parts", parts)

    @cached_property
    def latex(self) -> str:
        return " ".join(map(_latex, self.parts))

    @cached_property
    def text(self) -> str:
        pieces = map(_text, self.parts)
        return "".join(piece if piece == "," else f" {piece}" for piece in pieces).lstrip()


def formula(*parts: Any) -> Math:
    """Values, terms and formulas in a line, with signs such as "=", "≈" and "," between them."""
    return _LazyMath(tuple(tuple(part) if isinstance(part, list) else part for part in parts))


def equation(*parts: Any) -> Equation:
    """A displayed formula. A long chain takes a row for each sign, and a long sum several."""
    line = formula(*parts)
    signs = [i for i, part in enumerate(parts) if isinstance(part, str) and part != ","]
    if not signs or len(line.latex) <= ROW or len(line.text) <= ROW:
        return Equation(line)
    left = formula(*parts[: signs[0]])
    links = zip(signs, [*signs[1:], len(parts)], strict=True)
    rows = [row for start, end in links for row in _rows(*parts[start:end])]
    if len(rows) == 1:
        return Equation(line)
    latex = " \\\\\n&".join(row.latex for row in rows)
    text = ("\n" + " " * (len(left.text) + 1)).join(row.text for row in rows)
    return Equation(
        Math(f"\\begin{{aligned}}\n{left.latex} &{latex}\n\\end{{aligned}}", f"{left.text} {text}")
    )


def _rows(sign: str, *side: Any) -> list[Math]:
    """A sign and what follows it, with a sum broken between its terms."""
    whole = _term(side[0]) if len(side) == 1 and not isinstance(side[0], Math | Numeral) else None
    if not isinstance(whole, Add):
        return [formula(sign, *side)]
    first, *rest = whole.terms
    rows = [formula(sign, first)]
    for term in rest:
        # Printing it after a zero gives the term its sign and the brackets that a sum needs.
        summand = formula(Add((ZERO, term)))
        piece = Math(summand.latex.removeprefix("0 "), summand.text.removeprefix("0 "))
        if len(rows[-1].text) + len(piece.text) > ROW:
            rows.append(Math(rf"\quad {piece.latex}", f"  {piece.text}"))
        else:
            rows[-1] = Math(f"{rows[-1].latex} {piece.latex}", f"{rows[-1].text} {piece.text}")
    return rows


def decimal(value: Any, digits: int = DIGITS) -> Numeral:
    """A real number, correctly rounded to this many significant digits."""
    if isinstance(value, int | Fraction | fmpz):
        value = rational(value)
    if getattr(value, "is_Number", False) and value.is_infinite:
        return Numeral(_INFINITIES[str(value)])
    return Numeral(decimal_text(value, digits))


def number(value: Any, digits: int = DIGITS) -> Math:
    """A value with its decimal: `2/log(3) ≈ 1.82048`, `1/4`, or `≈ 0.123457` if it is long."""
    parts = stated(value, digits)
    return formula(*(parts[1:] if parts[0] == "=" else parts))


def stated(value: Any, digits: int = DIGITS) -> list[Any]:
    """The parts that follow a name to state its value: `= 2/log(3) ≈ 1.82048`."""
    value = _expression(value)
    if value.free_symbols or (value.is_Number and (value.is_infinite or is_plain(value))):
        return ["=", value]
    approximately = ["≈", decimal(value, digits)]
    return ["=", value, *approximately] if is_short(value) else approximately


def is_short(value: Any, length: int = SHORT) -> bool:
    """Whether the exact form can be written in so many characters. A huge one costs little."""
    expression, size = _expression(value), 0
    for node in _nodes(expression):
        size += 1 + ((abs(node.p) * node.q).bit_length() // 4 if node.is_Rational else 0)
        if size > 2 * length:
            return False
    term = _term(expression)
    return term is not None and len(printing.text(term)) <= length


def json_number(value: Any, digits: int) -> dict[str, str | None]:
    """The exact form in SymPy's syntax, and the decimal where the value is a known number."""
    value = _expression(value)
    try:
        shown = None if value.free_symbols else decimal(value, digits).text
    except UndecidedError:
        shown = None
    return {"exact": exact_text(value), "decimal": shown}


def is_plain(value: Any) -> bool:
    """An integer or a simple fraction, which a decimal would not make clearer."""
    return (
        value.is_Rational and (value.q == 1 or max(abs(value.p), value.q) < 100) and is_short(value)
    )


def _nodes(expression: Any) -> Iterator[Any]:
    yield expression
    for argument in expression.args:
        yield from _nodes(argument)


def _expression(value: Any) -> Any:
    return to_sympy(rational(value)) if isinstance(value, int | Fraction | fmpq | fmpz) else value


def _term(value: Any) -> Term | None:
    """The term for a value, or None for what only SymPy can print."""
    if isinstance(value, Term):
        return value
    if isinstance(value, int | Fraction):
        return Number(Fraction(value))
    if isinstance(value, tuple | list):
        items = [term for term in map(_term, value) if term]
        return Tuple(tuple(items)) if len(items) == len(value) else None

    return _textbook(_expression(value))


@lru_cache(maxsize=2**10, typed=True)
def _textbook(expression: Any) -> Term | None:
    from symagg.terms.textbook import textbook

    try:
        return textbook(expression)
    except SymaggError:
        return None


def _latex(part: Any) -> str:
    if isinstance(part, Math):
        return part.latex
    if isinstance(part, Numeral):
        return numeral(part.text)
    if isinstance(part, str):
        return r",\;" if part == "," else _SIGNS[part]
    if term := (part if isinstance(part, Relation) else _term(part)):
        return printing.latex(term)

    import sympy

    return sympy.latex(part)


def _text(part: Any) -> str:
    if isinstance(part, Math | Numeral | str):
        return part if isinstance(part, str) else part.text
    term = part if isinstance(part, Relation) else _term(part)
    return printing.text(term) if term else exact_text(part)
