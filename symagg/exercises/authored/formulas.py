"""An exercise file's formulas, in which a name that the file defines is one symbol.

On its own, the notation reads `best` as a product of four letters.
"""

import re
from collections.abc import Collection
from dataclasses import replace

from symagg.errors import LimitError, SymaggError
from symagg.notation import read, read_hypotheses
from symagg.terms import Apply, Constant, Mul, Number, Relation, Symbol, Term, rebuild
from symagg.terms.printing import text

# Letters with no meaning of their own, which stand in for long names while a formula is read.
_SPARE = "ABCDJOQUVWXYZabcopqrsuvwxyz"
_SPARE_FUNCTIONS = "FGHLRfgh"
_NUMBERED = re.compile(r"(?<![^\W\d]|\\)([^\W\d_]+)(\d+)")


def symbol_name(key: str) -> str:
    """The name by which formulas know a key: `s_1` for `s1`."""
    term = _alone(key)
    if isinstance(term, Symbol) and all(isinstance(index, Number) for index in term.indices):
        return text(term)
    called = _alone(f"{key}(1)")
    is_taken = isinstance(term, Constant) or key in ("sum", "prod")
    if is_taken or not (called is None or isinstance(called, Apply | Mul)):
        raise SymaggError("the notation has its own meaning for this name; choose another")
    if not re.fullmatch(r"[^\W\d_]\w*", key):
        raise SymaggError("a name has letters, digits and _, and starts with a letter")
    return key


def _alone(source: str) -> Term | None:
    try:
        return read(source)
    except SymaggError:
        return None


def _needs_a_stand_in(name: str) -> bool:
    """Whether the notation would split the name, or refuse it an entry's subscript."""
    term = _alone(name)
    return not isinstance(term, Symbol) or not (term.indices or _alone(f"{name}_1"))


class FormulaReader:
    """Reads formulas with these names in them."""

    def __init__(self, names: Collection[str], functions: Collection[str] = ()) -> None:
        self._names = names
        split = [f for f in functions if not isinstance(_alone(f"{f}(a + b)"), Apply)]
        self._stand_ins = [(name, r" *\(", _SPARE_FUNCTIONS) for name in split]
        for name in sorted(filter(_needs_a_stand_in, names), key=len, reverse=True):
            self._stand_ins.append((name, r"(?![^\W_]|_[^\W\d_]{2})", _SPARE))

    def term(self, source: str) -> Term:
        shortened, names = self._shortened(source)
        return _restored(read(shortened), names)

    def relations(self, source: str) -> tuple[Relation, ...]:
        shortened, names = self._shortened(source)
        found = read_hypotheses(shortened)
        return tuple(relation.map(lambda side: _restored(side, names)) for relation in found)

    def _shortened(self, source: str) -> tuple[str, dict[str, str]]:
        """The text with a spare letter for each long name, padded so that positions hold."""
        source, names = _NUMBERED.sub(self._subscripted, source), {}
        for name, followed_by, letters in self._stand_ins:
            whole = re.compile(rf"(?<![^\W\d]|\\){re.escape(name)}(?={followed_by})")
            if whole.search(source):
                letter = next((letter for letter in letters if letter not in source), None)
                if letter is None:
                    raise LimitError("it holds too many long names; derive a part of it first")
                source, names[letter] = whole.sub(letter.rjust(len(name)), source), name
        return source, names

    def _subscripted(self, found: re.Match[str]) -> str:
        """`s1` is `s_1`, and never `s` times 1."""
        entry = f"{found[1]}_{found[2]}"
        is_entry = found[0] not in self._names and (found[1] in self._names or entry in self._names)
        return entry if is_entry else found[0]


def _restored(term: Term, names: dict[str, str]) -> Term:
    if not names:
        return term
    term = rebuild(term, lambda child: _restored(child, names))
    if isinstance(term, Apply):
        return replace(term, function=_renamed(term.function, names))
    return _renamed(term, names) if isinstance(term, Symbol) else term


def _renamed(symbol: Symbol, names: dict[str, str]) -> Symbol:
    letter, bar, label = symbol.name.partition("_")
    return replace(symbol, name=names.get(letter, letter) + bar + label)
