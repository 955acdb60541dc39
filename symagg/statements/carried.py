"""What SymPy's symbols carry with them: signs, being whole, and what no hypothesis can say."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from symagg.errors import SymaggError
from symagg.notation import read
from symagg.terms import Relation, Symbol

_UNREAD = ("even", "odd", "prime", "composite", "irrational", "noninteger", "zero")
_UNREAD_OF_FUNCTIONS = (*_UNREAD, "nonnegative", "nonpositive", "nonzero", "integer")


class Carried(NamedTuple):
    signs: tuple[Relation, ...] = ()
    integers: frozenset[str] = frozenset()
    unread: tuple[str, ...] = ()  # Why a counterexample might not be one.


def carried_by(statements: Sequence[Any]) -> Carried:
    """SymPy is imported only if some statement is not text."""
    expressions = [each for each in statements if not isinstance(each, str)]
    if not expressions:
        return Carried()
    import sympy
    from sympy.core.function import AppliedUndef

    from symagg.terms.conversion import assumed_signs, from_sympy

    free = set().union(*(each.free_symbols for each in expressions))
    symbols = sorted((each for each in free if isinstance(each, sympy.Symbol)), key=str)
    names: dict[str, Any] = {}
    for symbol in symbols:
        if names.setdefault(name := from_sympy(symbol).name, symbol) != symbol:  # type: ignore[attr-defined]
            raise SymaggError(f"two different SymPy symbols are called {name}; rename one")
        if symbol.is_complex and not symbol.is_real:
            raise SymaggError(f"cannot read the complex {name} as a real number")
    members = set().union(*(each.atoms(AppliedUndef, sympy.Indexed) for each in expressions))
    unread = [
        f"it is not used that {each} is {fact}"
        for each in (*symbols, *sorted(members, key=str))
        for fact in (_UNREAD_OF_FUNCTIONS if each in members else _UNREAD)
        if getattr(each, f"is_{fact}")
    ]
    return Carried(
        tuple(sign for each in expressions for sign in assumed_signs(each)),
        frozenset(name for name, symbol in names.items() if symbol.is_integer),
        (*unread, *(_read_otherwise(list(names)) if len(expressions) < len(statements) else ())),
    )


def _read_otherwise(names: Sequence[str]) -> Iterator[str]:
    """In text, x_1 is a member of a family and e is a number. To SymPy they are only names."""
    for name in names:
        with suppress(SymaggError):
            if read(name) != Symbol(name):
                yield f"the SymPy symbol {name} is not the {name} of a text"
