"""Questions about the shape of a term that decide how a step is read."""

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from math import prod

from symagg.kernel.names import named
from symagg.statements.occurrences import shape_of
from symagg.terms import (
    ZERO,
    Add,
    Apply,
    Big,
    Bound,
    Call,
    Derivative,
    Div,
    Limit,
    Matrix,
    Moment,
    Mul,
    Neg,
    Number,
    Opaque,
    Pow,
    Relation,
    Space,
    Symbol,
    Term,
    Tuple,
    children,
    free_indices,
    free_names,
    substitute,
    walk,
)

PROBABILITY = Symbol("P_=")  # The function that P(X = x) is read as.
EMPIRICAL_RISKS = ("R_n", "hat(R)", "hat(R)_n", "MSE")
RISKS = (*EMPIRICAL_RISKS, "R")
SPREADS = ("sigma", "s", "S", "tau")

Key = tuple[str, int, int]


def key_of(head: Term | None) -> Key:
    """A head's name with its numbers of indices and arguments: `w`, `w_j` and `w_j(T)` differ."""
    return shape_of(head) if isinstance(head, Symbol | Apply) else ("", 0, 0)


def slots(head: Term) -> tuple[Term, ...]:
    """A head's indices, then its arguments."""
    return children(head) if isinstance(head, Symbol | Apply) else ()


def is_closed(term: Term | Relation) -> bool:
    return not (free_names(term) or has_opaque(term) or any(map(_is_over_a_set, walk(term))))


def is_numeric(term: Term) -> bool:
    """Whether it is closed, but for the ones and identities that take their size from it."""
    sized: dict[Term, Term] = {Symbol("bold(1)"): ZERO, Symbol("I"): ZERO}
    wide = any(isinstance(part, Matrix) for part in walk(term))
    return is_closed(substitute(term, sized) if wide else term)


def _is_over_a_set(term: Term) -> bool:
    return isinstance(term, Big | Space) and bool(
        term.over if isinstance(term, Big) else term.kind == "set"
    )


@lru_cache(maxsize=2**11)
def has_opaque(term: Term | Relation) -> bool:
    return isinstance(term, Opaque) or any(map(has_opaque, children(term)))


def opaque_parts(term: Term | Relation) -> Iterator[Opaque]:
    return (part for part in walk(term) if isinstance(part, Opaque))


def is_head(term: Term | None) -> bool:
    """Whether a term is something that a formula can define: `q`, `w_j` or `f(x)`."""
    return isinstance(term, Symbol | Apply) and not is_norm(term)


def is_norm(term: Term | None) -> bool:
    """Whether a term is a norm with a subscript."""
    return key_of(term)[0].startswith("norm_")


def is_simple(term: Term) -> bool:
    return is_head(term) or is_closed(term)


def is_a_list(term: Term) -> bool:
    return isinstance(term, Tuple) and all(map(is_head, term.items))


def is_slope(term: Term | None) -> bool:
    name = key_of(term)[0]
    return isinstance(term, Derivative) or name.endswith("'") or name.startswith("nabla(")


def varies(term: Term | Relation) -> bool:
    """Whether a derivative, limit or integral is there, under which a defined name may vary."""
    return any(isinstance(part, Derivative | Limit | Bound) for part in walk(term))


def is_marked(term: Term) -> bool:
    """Whether a symbol's hat, star or label names one value of a variable, as in `w^*`."""
    name = named(key_of(term)[0])
    return isinstance(term, Symbol) and bool("hat" in name.marks or name.labels)


def is_chosen(term: Term) -> bool:
    """Whether a symbol may name the value of a variable that is chosen: `w^*`, or `w_0`."""
    return is_marked(term) or (isinstance(term, Symbol) and term.indices == (ZERO,))


def letter_of(name: str) -> str:
    """The letter under a name's accents and labels: `beta` for `hat(beta)_OLS`."""
    return named(name).letter


def unsquared(relation: Relation) -> Relation:
    """`σ² = v` as `σ = √v`, since a variance is named by the square of a positive symbol."""
    match relation:
        case Relation(Pow(Symbol(name) as root, Number(power)), "=" | "~" as sign, variance):
            if power == 2 and letter_of(name) in SPREADS:
                return Relation(root, sign, Call("sqrt", (variance,)))
    return relation


def is_datum(term: Term) -> bool:
    """Whether a term is written as a plain number, fraction or tuple, and not worked out."""
    if isinstance(term, Div | Neg | Tuple) or (isinstance(term, Call) and term.name == "sqrt"):
        return all(map(is_datum, children(term)))
    return numeral(term) is not None


def numeral(term: Term) -> Number | None:
    """A side that is just a numeral, signed or times a power of ten, with its places."""
    match term:
        case Number():
            return term
        case Neg(operand) if inner := numeral(operand):
            return Number(-inner.value, inner.places)
        case Mul((first, Pow(Number(base), power))) if base == 10 and (inner := numeral(first)):
            if (shift := integer_of(power)) is not None and abs(shift) < 1000:
                return Number(inner.value * base**shift, (inner.places or 0) - shift)
    return None


def decimals(term: Term | Relation) -> Iterator[Number]:
    return (part for part in walk(term) if isinstance(part, Number) and part.places is not None)


@lru_cache(maxsize=2**11)
def vocabulary(term: Term | Relation) -> frozenset[str]:
    """The names that a term is about, without its indices and the sizes of its sums."""
    bigs = (part for part in walk(term) if isinstance(part, Big) and part.upper)
    sizes = {name for big in bigs if big.upper for name in free_names(big.upper)}
    return free_names(term) - free_indices(term) - sizes - {"n"}


def symbols_in(term: Term | Relation) -> Iterator[Symbol]:
    return (part for part in walk(term) if isinstance(part, Symbol))


def moments_in(term: Term | Relation) -> Iterator[Moment]:
    return (part for part in walk(term) if isinstance(part, Moment))


def has_families(term: Term) -> bool:
    """Whether a term holds an indexed symbol, an unknown function or a moment."""
    return any(
        isinstance(part, Apply | Moment) or (isinstance(part, Symbol) and part.indices)
        for part in walk(term)
    )


def has_tuples(term: Term) -> bool:
    parts = children(term)[: 1 if isinstance(term, Bound) else None]  # Its ends are no vector.
    return isinstance(term, Tuple) or any(map(has_tuples, parts))


def fraction_of(term: Term) -> Fraction | None:
    """The value of plain arithmetic on numerals."""
    match term:
        case Number(value):
            return value
        case Neg(operand):
            inner = fraction_of(operand)
            return inner and -inner
        case Div(numerator, denominator):
            top, bottom = fraction_of(numerator), fraction_of(denominator)
            return top / bottom if top is not None and bottom else None
        case Add(parts) | Mul(parts):
            values = [value for value in map(fraction_of, parts) if value is not None]
            if len(values) == len(parts):
                return Fraction(prod(values) if isinstance(term, Mul) else sum(values))
    return None


def integer_of(term: Term | None) -> int | None:
    value = None if term is None else fraction_of(term)
    return int(value) if value is not None and value.denominator == 1 else None
