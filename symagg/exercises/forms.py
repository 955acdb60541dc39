"""One written value as a term: decimal commas, percentages, and the names of the question."""

import re
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

from symagg.errors import SymaggError, quoted
from symagg.exercises.spelling import E_OR_TEN, split
from symagg.exercises.theories import matrix_entries
from symagg.kernel import names
from symagg.notation import Names, read
from symagg.terms import (
    ONE,
    Add,
    Apply,
    Call,
    Constant,
    Div,
    Matrix,
    Mul,
    Neg,
    Number,
    Pow,
    Symbol,
    Term,
    Tuple,
    free_names,
    rebuild,
    walk,
)
from symagg.terms.binding import bound_name
from symagg.terms.printing import text as spelled

MAX_DECIMAL_EXPONENT = 5_000

_DECIMAL_COMMA = re.compile(r"(?<=\d),(?=\d)")
_LOGISTIC = ("sigma", "sigmoid", "logistic", "expit")
_PERCENT = re.compile(r"(.*?) ?(\\?%|per ?cent)")
_NUMERAL = re.compile(r"[-+−]? ?[\d.]+e[-+]\d+")
_LONG_EXPONENT = re.compile(r"(?<=e\^)(-?[\d.]+(?: ?/ ?[\w.]+| ?[A-Za-z]))")
_ROWS, _COMMA = re.compile(r"\[([^\[\];]*;[^\[\]]*)\]"), re.compile(",")
_INNERMOST = re.compile(r"[(\[][^()\[\],]*[)\]]")


@dataclass(frozen=True)
class WrittenForm:
    """One way in which a value is written. A decimal that ends in dots may be `cut` short.

    `rivals` are less likely meanings of the same text. A `loose` form is offered beside another,
    after "or" or in brackets, with no sign to say that they are equal.
    """

    term: Term
    cut: bool = False
    rivals: tuple[Term, ...] = ()
    loose: bool = False

    def __str__(self) -> str:
        return spelled(self.term) + "..." * self.cut

    @property
    def is_decimal(self) -> bool:
        return isinstance(self.term, Number) and self.term.places is not None

    @property
    def rounded_inputs(self) -> list[Number]:
        """The decimals within a formula."""
        parts = () if isinstance(self.term, Number) else walk(self.term)
        return [part for part in parts if isinstance(part, Number) and part.places]


def read_form(text: str, variables: frozenset[str], comma: str = ".") -> WrittenForm:
    """A value in the question's variables. A comma between digits stands for `comma`."""
    percent = _PERCENT.fullmatch(text)
    body = _DECIMAL_COMMA.sub(comma, percent[1] if percent else text)
    cut, body = body.endswith("…"), body.removesuffix("…")
    usual = body if _NUMERAL.fullmatch(body) else E_OR_TEN.sub(_within_a_formula, body)
    term = _folded(_term(usual, variables))
    if percent:
        term = _shifted(term, -2) if isinstance(term, Number) else term / 100
    if cut and not isinstance(term, Number):
        raise SymaggError("dots can only end a decimal")
    rivals = []
    for other in dict.fromkeys([body, _LONG_EXPONENT.sub(r"(\1)", usual)]):
        with suppress(SymaggError):
            rivals += [_term(other, variables)] if other != usual else []
    return WrittenForm(term, cut, tuple(rivals))


def read_expected(text: str) -> Term:
    """A value of the key. It can be corrected, so one that is in doubt is refused."""
    if _NUMERAL.fullmatch(text.strip()):
        return read(text)
    for found in E_OR_TEN.finditer(text):
        if found[1].isdigit() and found[2][0] == "-" and not re.search(r"[\\{]", text):
            raise SymaggError(
                f"{quoted(found[0])} has two meanings; write {found[1]}*e or {found[1]}*10^"
            )
    return read(E_OR_TEN.sub(_within_a_formula, text))


def named(term: Term, variables: frozenset[str] = frozenset()) -> Term:
    """The term with plain names: `t` and `R1` as the variables `T` and `R_1`, and `E` as e.

    A name that a sum or an integral binds stays as it is, and so does a member that it picks.
    """
    known = {letters(name): name for name in sorted(variables)}
    known |= {plain: name for name in sorted(variables) if (plain := _unbolded(name)) != name}

    def change(part: Term, bound: frozenset[str]) -> Term:
        if isinstance(part, Apply) and part.function.name in _LOGISTIC and not part.arguments[1:]:
            return ONE / (ONE + Call("exp", (-change(part.arguments[0], bound),)))
        if not isinstance(part, Symbol):
            inner = bound.union(filter(None, [bound_name(part)]))
            return rebuild(part, lambda each: change(each, inner))
        if free_names(part) & bound:
            return part
        name = spelled(part)
        if name in variables:
            return Symbol(name)
        if found := known.get(name) or known.get(letters(name)):
            return Symbol(name if found in bound else found)
        return Constant("e") if name == "E" else Symbol(name)

    return change(term, frozenset())


def _unbolded(spelling: str) -> str:
    name = names.named(spelling)
    return str(name._replace(marks=tuple(mark for mark in name.marks if mark != "bold")))


def letters(name: str) -> str:
    """What is left of a name when case, bold type and subscripting are ignored."""
    return _unbolded(name).replace("_", "").casefold()


def spread(term: Term) -> list[Term]:
    """The entries of a multiple of a vector, such as `(2, 1)/3`, or of a matrix, row after row."""
    match term:
        case Tuple(items) | Matrix(_, items):
            return list(items)
        case Div(vector, divisor):
            return [entry / divisor for entry in spread(vector)]
        case Mul((factor, Tuple(items))) | Mul((Tuple(items), factor)):
            return [factor * item for item in items]
    return matrix_entries(term) or [term]


def _within_a_formula(found: re.Match[str]) -> str:
    """`2e+1` holds Euler's number, but `2.5e-3` is a small decimal."""
    return found[0] if "." in found[1] and found[2][0] == "-" else f"{found[1]} e {found[2]}"


def _as_matrix(found: re.Match[str]) -> str:
    rows = (" & ".join(split(row, _COMMA)) for row in found[1].split(";"))
    return r"\begin{pmatrix}" + r" \\ ".join(rows) + r"\end{pmatrix}"


def _term(text: str, variables: frozenset[str]) -> Term:
    """A variable of the question is no function, so `w(R_1)` is a product."""
    term = read(text := _ROWS.sub(_as_matrix, text))
    known = set(map(letters, variables))
    heads = [part.function for part in walk(term) if isinstance(part, Apply)]
    if factors := {head.name for head in heads if letters(spelled(head)) in known}:
        taken = Names(variables=frozenset(factors | {name.split("_")[0] for name in variables}))
        # A lone name in brackets is always taken for an argument, but not in two pairs of them.
        term = read(_INNERMOST.sub(r"(\g<0>)", text), taken)
    return named(term, variables)


def _folded(term: Term) -> Term:
    """A signed decimal, or one with a power of ten, as a single number."""
    match term:
        case Add((only,)):
            return _folded(only)
        case Neg(operand) if isinstance(number := _folded(operand), Number):
            return Number(-number.value, number.places)
        case Mul((mantissa, Pow(Number(10), exponent))):
            match _folded(mantissa), _folded(exponent):
                case Number() as number, Number(power, None) if abs(power) <= MAX_DECIMAL_EXPONENT:
                    return _shifted(number, int(power)) if power.denominator == 1 else term
    return term


def _shifted(number: Number, power: int) -> Number:
    return Number(number.value * Fraction(10) ** power, (number.places or 0) - power)
