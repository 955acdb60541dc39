"""What the marker gives, read into terms: the expected values, and what is assumed of them."""

from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Any

from symagg.errors import SymaggError, located
from symagg.exact.digits import rounded
from symagg.exact.numbers import rational, to_fraction
from symagg.exercises.forms import named, read_expected, spread
from symagg.exercises.matching import MarkingTarget, check_defined, float_noise
from symagg.exercises.parts import Value, entries
from symagg.exercises.theories import is_elementary, worked_out
from symagg.notation import read_hypotheses
from symagg.terms import (
    Matrix,
    Number,
    Relation,
    Symbol,
    Term,
    Tuple,
    free_names,
    free_variables,
    substitute,
    walk,
)

# An expected number that has no closed form is known to this many digits.
KNOWN_DIGITS = 200


def targets(expected: Value, assumed: tuple[Relation, ...]) -> tuple[MarkingTarget, ...]:
    """A target for each entry of a value, under these assumptions."""
    with located("the expected answer", SymaggError):
        values = entries(_listed(expected))
        if not values:
            raise SymaggError("it is empty")
        found = tuple(map(_target, values))
        return tuple(_under(target, assumed) for target in found) if assumed else found


def assumptions(assuming: Any) -> tuple[Relation, ...]:
    """The relations in a text or a SymPy relation, or in several of those."""
    many = hasattr(assuming, "__iter__") and not isinstance(assuming, str)
    # SymPy has already turned T > 0, for a positive T, into True.
    listed = [entry for entry in (assuming if many else [assuming]) if entry != True]  # noqa: E712
    with located("the assumption", SymaggError):
        found = tuple(relation for entry in listed for relation in _relations(entry))
    if any(relation.sign == "~" for relation in found):
        raise SymaggError("the assumption: it must be exact; write two inequalities")
    return found


@lru_cache(maxsize=256)
def settings(assumed: tuple[Relation, ...]) -> Mapping[Term, Term]:
    """The values that assumptions such as `T = 4` give to variables."""
    equations = (relation for relation in assumed if relation.sign == "=")
    return {
        relation.left: relation.right
        for relation in equations
        if isinstance(relation.left, Symbol) and not free_names(relation.right)
    }


@lru_cache(maxsize=4096)
def _under(target: MarkingTarget, assumed: tuple[Relation, ...]) -> MarkingTarget:
    return MarkingTarget(
        substitute(target.term, settings(assumed)),
        target.hypotheses + assumed,
        target.radius,
        target.unsigned.difference(*map(free_names, assumed)),
    )


def _relations(entry: Any) -> tuple[Relation, ...]:
    if isinstance(entry, str):
        return _written_relations(entry)
    from symagg.terms.conversion import relation_from_sympy

    return (relation_from_sympy(entry).map(lambda term: named(term, free_variables(term))),)


@lru_cache(maxsize=256)
def _written_relations(text: str) -> tuple[Relation, ...]:
    return tuple(relation.map(named) for relation in read_hypotheses(text))


def _listed(expected: Value) -> Value:
    if isinstance(expected, str):
        expected = _read(expected)
    if isinstance(expected, Tuple):
        return expected.items
    if isinstance(expected, Term):
        has_matrix = any(isinstance(part, Matrix) for part in walk(expected))
        return tuple(terms) if has_matrix and (terms := spread(expected))[1:] else expected
    if getattr(expected, "is_MatrixExpr", False) and not hasattr(expected, "flat"):
        return expected  # Its entries are not given.
    is_vector = hasattr(expected, "__len__") and getattr(expected, "shape", None) != ()
    return tuple(expected) if is_vector else expected


_read = lru_cache(maxsize=4096)(read_expected)


def _target(value: Value) -> MarkingTarget:
    if isinstance(value, str | Term):
        return _written_target(_read(value) if isinstance(value, str) else value)
    if hasattr(value, "free_symbols") and not value.is_Float:
        return _sympy_target(value)
    exact = to_fraction(rational(value))
    if not (exact and isinstance(value, float)):
        return MarkingTarget(Number(exact))
    # Nobody means all the digits of the float 1/3, so the answer 1/3 is not refuted by them.
    unit = Fraction(10) ** int(Decimal(str(value)).normalize().as_tuple().exponent)
    return MarkingTarget(Number(exact), radius=float_noise(exact, unit))


@lru_cache(maxsize=4096)
def _written_target(written: Term) -> MarkingTarget:
    term = named(written)
    term = term if free_names(term) else worked_out(term)
    check_defined(term)
    return MarkingTarget(
        term, unsigned=free_variables(term) if is_elementary(term) else frozenset()
    )


@lru_cache(maxsize=4096, typed=True)
def _sympy_target(value: Any) -> MarkingTarget:
    from symagg.exact.reals import Enclosed
    from symagg.terms.conversion import assumed_signs, from_sympy

    if not value.has(Enclosed):
        term = from_sympy(value)
        term = term if free_names(term) else worked_out(term)
        return MarkingTarget(named(term, free_variables(term)), assumed_signs(value))
    near = rounded(value, KNOWN_DIGITS)
    unit = Fraction(10) ** near.exponent
    return MarkingTarget(
        Number(near.mantissa * unit), radius=unit if near.mantissa else Fraction(0)
    )
