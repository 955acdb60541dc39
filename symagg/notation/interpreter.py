"""What every construct needs while a tree is read: the names, the doubts, and its operands."""

from abc import ABC, abstractmethod
from collections.abc import Callable

from symagg.kernel.names import named
from symagg.notation.names import Names
from symagg.notation.refusal import limit_nesting
from symagg.notation.rows import (
    OPERATORS,
    Row,
)
from symagg.notation.syntax import Node
from symagg.terms import (
    ONE,
    Call,
    Constant,
    Neg,
    Number,
    Pow,
    Term,
    Tuple,
    free_names,
)


class Interpreter(ABC):
    """One reading of a tree. Where print is ambiguous it takes the usual reading, unless that
    kind of doubt is in `flipped`; `doubts` collects the kinds that it met."""

    def __init__(self, names: Names, flipped: frozenset[str] = frozenset()) -> None:
        self.names, self.flipped = names, flipped
        self.doubts: set[str] = set()
        self.bound: list[str] = []
        self.ends: dict[str, Term | None] = {}  # Those of the indices that are bound.
        self.closed: dict[int, Term] = {}  # By identity, what brackets or dots have ended.
        self.depth = 0
        self.last_kind = ""

    @abstractmethod
    def term(self, node: Node) -> Term:
        """The term of a whole node."""

    @abstractmethod
    def product(self, row: Row, stop: Callable[[Row], bool] = lambda row: False) -> Term:
        """Take factors from a row until it ends, or `stop` holds of what is left."""

    @abstractmethod
    def signed(self, row: Row) -> Term:
        """Take one factor from a row, with its signs."""

    def usual(self, doubt: str) -> bool:
        self.doubts.add(doubt)
        return doubt not in self.flipped

    def binding(self, variable: str, lower: Callable[[], Term]) -> Term:
        self.bound = [*self.bound, variable]
        try:
            return lower()
        finally:
            self.bound = self.bound[:-1]

    def operand(self, operator: Node, row: Row, stop: Callable[[Row], bool] | None = None) -> Term:
        """The rest of the product, as the operand of a sum, a limit or a derivative."""
        if row[1:] and (row[-1].kind, row[-2].kind) == ("TIMES", "SIGN"):
            row.pop()
        elif not row or row[-1].kind in OPERATORS:
            raise operator.refusal(f"nothing follows {operator.spelling()!r}")
        return self.product(row, stop) if stop else self.product(row)

    def raised(self, base: Term, scripts: tuple[Node, ...]) -> Term:
        """Apply powers and `!`. A tower is read from the top."""
        if not scripts:
            return base
        script, rest = scripts[0], scripts[1:]
        limit_nesting(len(scripts), script.start)
        if script.kind == "BANG" and not (rest and rest[0].kind == "BANG"):
            return self.raised(Call("factorial", (base,)), rest)
        if self.is_transposed(base, script):
            # A tuple is a column, with or without the mark.
            turned = base if isinstance(base, Tuple) else Call("transpose", (base,))
            return self.raised(turned**-ONE if "-" in script.spelling() else turned, rest)
        if script.kind != "power" or script.spelling().startswith("^underline"):
            raise script.refusal(f"{script.spelling()!r} after a bracket is beyond the notation")
        exponent = self.raised(self.term(script.parts[-1]), rest)
        return Pow(base, Neg(exponent) if script.parts[1].text == "-" else exponent)

    def is_transposed(self, base: Term, script: Node) -> bool:
        """A T that is also a number transposes only what is bold or declared a matrix."""
        mark = script.spelling().replace("-", "", 1)
        if mark != "^T" or isinstance(base, Number | Constant):
            return mark == "^⊤" or (mark == "'" and self.names.primes_transpose)
        if "T" not in self.names.indices | self.names.variables:
            return True
        wide = any(n in self.names.matrices or named(n).font == "bold" for n in free_names(base))
        return self.usual("power or transpose") == wide
