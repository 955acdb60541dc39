"""A model whose values are drawn when they are first read, and tests of facts in it."""

from collections.abc import Mapping, Sequence
from random import Random
from types import MappingProxyType
from typing import Any, NamedTuple

from flint import fmpq

from symagg.errors import UndecidedError
from symagg.kernel.budget import Budget
from symagg.kernel.evaluation import Bindings, Cell, FiniteModel, Outcome
from symagg.kernel.proof import Proof
from symagg.kernel.propositions import ANY, NIL, Fact
from symagg.kernel.refutation import independent
from symagg.kernel.statement import Statement
from symagg.kernel.terms import Binder, Declaration, Expr, Sort, Unknown, infinite, ordered, walk
from symagg.kernel.values import Array, Value, add, is_integer, negate, sign, subtract
from symagg.prover.closed_forms import value_of

MAX_INSTANCES = 400
MAX_CLOSED_FORMS = 8  # For one claim.


class Constraint(NamedTuple):
    """A fact, at one choice of its variables."""

    fact: Fact
    at: Bindings = MappingProxyType({})

    @property
    def is_equation(self) -> bool:
        return self.fact.comparison.signs == NIL


def _pool(text: str) -> list[fmpq]:
    return [fmpq(*map(int, number.split("/"))) for number in text.split()]


_SMALL = _pool("1 2 3 -1 2 3 4 -2")
_PARTS = _pool("1/2 1/3 1/4 2/3 3/4 1/5 1/6 1/10")
_WIDE = _SMALL + _PARTS + _pool("0 0 5 7 9 10 -3 -5 -10 -1/2 -1/3 3/2 5/2 100 -100 1/100")
_SQUARES = _pool("1 4 9 1/4 1/9 4/9")
_TIES = _pool("0 0 1 -1")
_POOLS = (_SMALL, _SMALL, _PARTS, _WIDE, _SMALL + _PARTS, _WIDE, _SQUARES, _TIES, _WIDE)


class Integrals:
    """The closed forms of integrals and series of numbers. Only so many are tried."""

    def __init__(self, most: int = MAX_CLOSED_FORMS) -> None:
        self.budget, self._proofs = Budget(most), dict[Expr, Proof | None]()

    def __call__(self, whole: Expr) -> Expr | None:
        if whole not in self._proofs:
            self.budget.spend(1)
            self._proofs[whole] = value_of(whole)
            if not self._proofs[whole]:  # That will recur, and only finite ends leave another way.
                bounded = whole.parts[2:] and not any(map(infinite, whole.parts[2:]))
                self.budget.left -= 1 if bounded else 3
        proof = self._proofs[whole]
        return proof.statement.claim.right if proof else None

    @property
    def proofs(self) -> list[Proof]:
        return list(filter(None, self._proofs.values()))


class DrawnModel(FiniteModel):
    def __init__(
        self,
        statement: Statement,
        attempt: int,
        budget: Budget,
        start: Mapping[Cell, Any],
        integrals: Integrals | None = None,
    ) -> None:
        super().__init__(start, budget, _outcomes(statement, attempt), independent(statement))
        self.chance, self._attempt = Random(attempt), attempt
        self.worked, self._squares = integrals or Integrals(), _squares(statement)
        self._sums: dict[tuple, Value] | None = None  # Only while no cell can change.
        self._pool = _POOLS[attempt % len(_POOLS)]
        self._sizes = (2,) if attempt < 2 else (1, 2, 3) if attempt < 8 else (1, 2, 2, 3, 3, 4)

    def missing(self, cell: Cell) -> Any:
        """A matrix that must be symmetric is drawn so, and a definite one with a large diagonal."""
        symbol, point, outcome = cell
        value = self.draw(cell, again=False)
        if symbol in self._squares:
            k = symbol.indices - 2
            i, j = point[k : k + 2]
            if self._squares[symbol]:
                value = fmpq(
                    self.chance.randint(3, 6) if i == j else self.chance.choice((1, 1, -1))
                )
            value = self.cells.get((symbol, (*point[:k], j, i, *point[k + 2 :]), outcome), value)
        return self.cells.setdefault(cell, value)

    def _fold(self, binder: Binder, bindings: Bindings, outcome: Outcome) -> Value:
        """A definition that has been written out repeats its sums many times."""
        if self._sums is None or binder.random or not binder.variables <= bindings.keys():
            return super()._fold(binder, bindings, outcome)
        members = (bindings[each] for each in ordered(binder.variables))
        key = binder, *[(int(k.p), int(k.q)) for k in members]  # An fmpq is slow to hash.
        if key not in self._sums:
            self._sums[key] = super()._fold(binder, bindings, outcome)
        return self._sums[key]

    def draw(self, cell: Cell, again: bool) -> Any:
        sort, chance = cell[0].sort, self.chance
        if sort.kind == "event":
            return fmpq(chance.random() < 0.6)
        if sort.kind in ("set", "region"):
            pool = (1, 2, 3) if chance.random() < 0.6 else (-2, -1, 0, 1, 2, 3)
            return tuple(map(fmpq, sorted(chance.sample(pool, chance.choice((1, 2, 2, 3))))))
        if sort.numbers == "count":
            return fmpq(chance.randint(1, 6) if again else chance.choice(self._sizes))
        if sort.numbers == "integer":
            wide = chance.random() < (0.4 if again else 0.5 * (self._attempt >= 8))
            return fmpq(chance.randint(-2, 6) if wide else chance.randint(1, self._sizes[0] + 1))
        return chance.choice(_WIDE if again and chance.random() < 0.5 else self._pool)

    def gaps(self, constraint: Constraint) -> list[Value] | None:
        """The left side minus the right at each outcome, or None if a side has no value.

        Afterwards `seen` holds the cells that were read.
        """
        self.seen, self._sums = {}, {}
        fact = constraint.fact
        try:
            pairs = self.sides(fact.comparison, constraint.at, fact.guards)
            gaps = (
                add(left, negate(right))
                if Array in (type(left), type(right))
                else subtract(left, right)
                for left, right in pairs
            )
            return [x for gap in gaps for x in (gap.entries if type(gap) is Array else (gap,))]
        except UndecidedError:
            return None
        finally:
            self._sums = None

    def meets(self, constraint: Constraint) -> bool:
        gaps, allowed = self.gaps(constraint), constraint.fact.comparison.signs
        return gaps is not None and (
            allowed == ANY or all(certain_sign(g) in allowed for g in gaps)
        )

    def is_sorted(self) -> bool:
        """Whether what must be whole is whole, and each count is positive."""
        return all(
            is_integer(value)
            and (value > 0 or symbol.sort.numbers == "integer")
            and (symbol.sort.kind != "event" or value in (0, 1))
            for (symbol, _, _), value in self.cells.items()
            if symbol.sort.numbers != "real" and symbol.sort.kind != "region"
        )

    def constraints(self, facts: Sequence[Fact]) -> list[Constraint]:
        found = [Constraint(fact, at) for fact in facts for at in self.instances(fact)]
        if len(found) > MAX_INSTANCES:
            raise UndecidedError("the hypotheses have too many instances")
        return found


class FlatModel(DrawnModel):
    """Each member of a family is 1 at first, or 0 if the family is `idle`."""

    def __init__(self, statement: Statement, idle: set[Declaration], work: int) -> None:
        super().__init__(statement, 0, Budget(work), {})
        self._idle = idle

    def draw(self, cell: Cell, again: bool) -> Any:
        symbol = cell[0]
        flat = symbol.indices and not (again or is_whole(cell) or symbol.sort.kind == "region")
        return fmpq(symbol not in self._idle) if flat else super().draw(cell, again)


def _outcomes(statement: Statement, attempt: int) -> int:
    """To be given something is to know all or nothing, unless there are several outcomes."""
    richer = any(
        part.head in ("E|", "delta", "positive")
        or getattr(part.head, "sort", Sort()).kind == "event"
        for part in walk(statement.claim.gap)
        if part.random
    )
    return 2 + attempt % 3 if richer else 3 if attempt % 4 == 3 else 2


def _squares(statement: Statement) -> dict[Declaration, bool]:
    """The entries of each symmetric matrix, and whether it is definite too."""
    found: dict = {}
    for left, _, right in (fact.comparison for fact in (*statement.hypotheses, *statement.doubts)):
        marked, plain = (right, left) if right.head == "transpose" else (left, right)
        inner = marked.parts[0] if marked.head in ("transpose", "definite") else None
        if isinstance(inner, Unknown) and (marked.head == "definite" or plain == inner):
            found[inner.head.entries] = found.get(inner.head.entries) or marked.head == "definite"
    return found


def is_whole(cell: Cell) -> bool:
    return cell[0].sort.numbers != "real"


def certain_sign(value: Value) -> int | None:
    try:
        return sign(value)
    except UndecidedError:
        return None
