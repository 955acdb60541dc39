"""The small edits that could undo a slip: one sign, digit, exponent, index or factor."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import count, islice

from symagg.documents.shapes import is_closed, key_of
from symagg.errors import SymaggError
from symagg.terms import (
    Add,
    Apply,
    Big,
    Bound,
    Call,
    Derivative,
    Div,
    Event,
    Moment,
    Mul,
    Neg,
    Number,
    Opaque,
    Pow,
    Relation,
    Sign,
    Space,
    Symbol,
    Term,
    Tuple,
    as_term,
    children,
    free_names,
    rebuild,
    walk,
)
from symagg.terms.printing import text

MAX_REPAIRED_SIZE = 600
MAX_REPAIRS = 600
MAX_PROOFS_OF_REPAIRS = 4
_REVERSED: dict[Sign, Sign] = {"<": ">", ">": "<", "<=": ">=", ">=": "<="}
# The kinds of slip, likeliest first.
_KINDS = ("sign", "exponent", "index", "number", "square", "factor")


@dataclass(frozen=True)
class Repair:
    relation: Relation
    kind: str
    advice: str


def repairs(relation: Relation) -> Iterator[Repair]:
    """Every relation one edit away, by kind, and those with the edit on the right first."""
    if sum(1 for _ in walk(relation)) > MAX_REPAIRED_SIZE:
        return
    if relation.sign in _REVERSED:
        reverse = replace(relation, sign=_REVERSED[relation.sign])
        yield Repair(reverse, "direction", "the inequality is the wrong way round")
    heads = (part.function if isinstance(part, Apply) else part for part in walk(relation))
    indices = {index for head in heads if isinstance(head, Symbol) for index in head.indices}
    sizes = [as_term(2), *map(Symbol, sorted(free_names(relation) & {"n", "M", "N"}))]
    factors = [*sizes, *(as_term(1) / size for size in sizes)]
    editor = _Editor(sorted(indices | {Symbol("i"), as_term(1), as_term(2)}, key=text), factors)
    left, right = children(relation)
    found = [Repair(replace(relation, right=new), *why) for new, *why in editor.edits(right, True)]
    found += [Repair(replace(relation, left=new), *why) for new, *why in editor.edits(left, True)]
    yield from sorted(found, key=lambda repair: _KINDS.index(repair.kind))


def plausible(found: Iterable[Repair], test: Callable[[Relation], bool | None]) -> Iterator[Repair]:
    """The few repairs that are worth a proof: those that pass a test, then those it cannot try."""

    def ranked() -> Iterator[Repair]:
        untested = []
        for repair in islice(found, MAX_REPAIRS):
            with suppress(SymaggError):
                passed = test(repair.relation)
                if passed:
                    yield repair
                elif passed is None:
                    untested.append(repair)
        yield from untested

    return islice(ranked(), MAX_PROOFS_OF_REPAIRS)


Edit = tuple[Term, str, str]


@dataclass
class _Editor:
    indices: list[Term]
    factors: list[Term]

    def edits(self, term: Term, whole: bool = False) -> Iterator[Edit]:
        """The edits of a term and of its parts. A `whole` term is an operand in its own right."""
        yield from self._own(term)
        if whole and not isinstance(term, Add | Tuple | Space | Event) and term != as_term(0):
            flipped = term.operand if isinstance(term, Neg) else Neg(term)
            yield flipped, "sign", f"the sign of {_short(term)} is wrong"
            if not is_closed(term):
                for factor in self.factors:
                    words = f"a factor {text(factor)} is missing from {_short(term)}"
                    yield factor * term, "factor", words
        end = len(term.operands) if isinstance(term, Moment) else None
        end = 1 if isinstance(term, Derivative) else 0 if isinstance(term, Opaque) else end
        for position, child in list(enumerate(children(term)))[key_of(term)[1] : end]:
            operand = not isinstance(term, Mul | Div | Neg) and not (
                isinstance(term, Pow) and position == 0
            )
            for edited, kind, advice in self.edits(child, operand):
                exponent = isinstance(term, Pow) and position == 1 and kind == "number"
                if isinstance(term, Big | Bound) and position and kind != "number":
                    continue
                if not (isinstance(term, Pow) and position == 0 and edited == child**2):
                    yield (
                        _with_child(term, position, edited),
                        "exponent" if exponent else kind,
                        advice,
                    )

    def _own(self, term: Term) -> Iterator[Edit]:
        if isinstance(term, Number):
            yield from _other_numbers(term)
        if isinstance(term, Symbol | Apply):
            head = term.function if isinstance(term, Apply) else term
            for position, index in enumerate(head.indices):
                others = [
                    *self.indices,
                    *(edit[0] for edit in self.edits(index) if edit[1] != "square"),
                ]
                for other in dict.fromkeys(each for each in others if each != index):
                    edited = _with_child(term, position, other)
                    yield edited, "index", f"{_short(term)} should be {_short(edited)}"
        if isinstance(term, Symbol | Apply | Add | Moment | Call | Big | Div):
            yield term**2, "square", f"a square is missing on {_short(term)}"


def _other_numbers(number: Number) -> Iterator[Edit]:
    value = number.value
    unit = 1 if number.places is None else Fraction(10) ** -number.places
    nearby = (value + step * unit for step in (-1, 1, -2, 2))
    for other in dict.fromkeys((*nearby, 2 * value, value / 2, *map(Fraction, (1, 2, 3, 4)))):
        if other != value and other > 0 and (other / unit).denominator == 1:
            edited = replace(number, value=other)
            yield edited, "number", f"{text(number)} should be {text(edited)}"


def _with_child(term: Term, position: int, child: Term) -> Term:
    positions = count()
    edited = rebuild(term, lambda old: child if next(positions) == position else old)
    return edited.base if isinstance(edited, Pow) and edited.exponent == as_term(1) else edited


def _short(term: Term) -> str:
    written = text(term.operand if isinstance(term, Neg) else term)
    return written if len(written) <= 50 else f"{written[:47]}..."
