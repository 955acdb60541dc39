"""The objective wᵀAw on the simplex, for the active-set loop."""

from collections.abc import Iterable

from flint import fmpq, fmpz, fmpz_mat

from symagg.aggregation.simplex.active_set import Point, Ray, Rows, descend

# Up to this size the exact loop needs no float guess, nor SciPy's import.
SMALL = 40


class Quadratic:
    """Remembers the value and the slacks at the point that it saw last."""

    def __init__(self, rows: Rows) -> None:
        self.rows = rows
        self.value = fmpq(0)
        self._numerators: list[fmpz] = []
        self._denominator = fmpz(1)
        self._slacks: dict[int, fmpz] = {}

    def solve(self, start: Iterable[int] | None = None) -> Point:
        rows = self.rows
        best = min(range(len(rows)), key=lambda j: rows[j][j])
        if start is None and len(rows) > SMALL:
            from symagg.aggregation.simplex.guess import guess_support

            start = guess_support(rows, best)
        return descend(self, list(dict.fromkeys(start or ())) or [best])

    def stationary(self, face: list[int]) -> Point:
        # The unknowns are w and −wᵀAw, in A w − (wᵀAw) 1 = 0 and Σw = 1.
        size = len(face)
        bordered = [[row[k] for k in face] + [1] for row in map(self.rows.__getitem__, face)]
        system = fmpz_mat([*bordered, [1] * size + [0]])
        try:
            solution = system.solve(fmpz_mat(size + 1, 1, [0] * size + [1]))
        except ZeroDivisionError:
            # A null vector (d, −λ) has A d = λ 1, so the slope along d is 2λ everywhere.
            null = system.nullspace()[0]
            downhill = -1 if null[size, 0] < 0 else 1
            return Ray((j, fmpq(downhill * null[i, 0])) for i, j in enumerate(face))
        numerators, self._denominator = solution.numer_denom()
        *weights, multiplier = solution.entries()
        self._numerators, self.value = numerators.entries(), -multiplier
        return dict(zip(face, weights, strict=True))

    def entering(self, point: Point) -> int | None:
        outside = [j for j in range(len(self.rows)) if j not in point]
        self._slacks = {}
        if not outside:
            return None
        block = [[row[k] for k in point] + [1] for row in map(self.rows.__getitem__, outside)]
        slacks = fmpz_mat(block) * fmpz_mat(len(point) + 1, 1, self._numerators)
        self._slacks = dict(zip(outside, slacks.entries(), strict=True))
        worst = min(outside, key=self._slacks.__getitem__)
        return worst if self._slacks[worst] < 0 else None

    def tight(self) -> list[int]:
        """The coordinates with no slack. Every optimum has its support among them."""
        return [j for j in range(len(self.rows)) if not self._slacks.get(j)]

    def exact_slacks(self) -> list[fmpq]:
        return [fmpq(self._slacks.get(j, 0), self._denominator) for j in range(len(self.rows))]
