"""Moves the values of a model until its premises hold. The moves are guesses; the test is exact."""

from collections.abc import Callable, Iterator, Sequence

from flint import fmpq, fmpq_mat, fmpq_poly

from symagg.kernel.evaluation import Cell
from symagg.kernel.propositions import Comparison, Fact
from symagg.kernel.values import Real
from symagg.prover.models import Constraint, DrawnModel, is_whole

MAX_ROUNDS = 12
MAX_DRAWS = 8  # For one inequality in one round.
MAX_CELLS = 6  # Tried for one equation in one round.


def satisfy(model: DrawnModel, premises: Sequence[Fact], claim: Comparison) -> bool:
    """Whether the model now meets every premise, with a value for each side of the claim."""
    for _ in range(MAX_ROUNDS):
        if model.gaps(Constraint(Fact(claim))) is None:
            if not _redraw(model):
                return False
            for premise in premises:
                if not premise.variables and not Constraint(premise).is_equation:
                    _move_inside(model, Constraint(premise))
            continue
        constraints = model.constraints(premises)
        failed = [constraint for constraint in constraints if not model.meets(constraint)]
        if not failed:
            return model.is_sorted()
        if bounds := [constraint for constraint in failed if not constraint.is_equation]:
            if not all(_move_inside(model, constraint) for constraint in bounds):
                return False
        else:
            for equation in failed:
                if not model.meets(equation) and not _solve(model, equation, constraints):
                    break
    return False


def _numbers(model: DrawnModel) -> list[Cell]:
    """The cells last read, but for sets."""
    return [cell for cell in model.seen if cell[0].sort.kind not in ("set", "region")]


def _redraw(model: DrawnModel) -> bool:
    """Draw again one of the cells last read."""
    if model.seen:
        cell = model.chance.choice(list(model.seen))
        model.cells[cell] = model.draw(cell, again=True)
    return bool(model.seen)


def _move_inside(model: DrawnModel, constraint: Constraint) -> bool:
    for _ in range(MAX_DRAWS):
        if model.meets(constraint):
            return True
        if not _redraw(model):
            return False
    for cell in _numbers(model)[:MAX_CELLS]:
        before = model.cells[cell]
        step = 1 if is_whole(cell) or before.q == 1 else fmpq(1, 2)
        for root in _roots(_gap_along(model, constraint, {cell: fmpq(1)})):
            for value in (root + step, root - step, root * fmpq(3, 2), root / 2, root):
                model.cells[cell] = value
                if model.is_sorted() and model.meets(constraint):
                    return True
                model.cells[cell] = before
    return True


def _gap_along(
    model: DrawnModel, constraint: Constraint, direction: dict[Cell, fmpq]
) -> Callable[[fmpq], fmpq | None]:
    """The gap as a function of t, with some cells set to t times a direction."""
    gaps = model.gaps(constraint) or []
    outcome = next((k for k, gap in enumerate(gaps) if gap != 0), 0)

    def gap(t: fmpq) -> fmpq | None:
        before = {cell: model.cells[cell] for cell in direction}
        model.cells |= {cell: t * value for cell, value in direction.items()}
        found = (model.gaps(constraint) or [])[outcome : outcome + 1]
        model.cells |= before
        return found[0] if found and not isinstance(found[0], Real) else None

    return gap


def _roots(gap: Callable[[fmpq], fmpq | None]) -> Iterator[fmpq]:
    """Rational roots, where the function is a quadratic or a quotient of two linear ones."""
    points: list[tuple[fmpq, fmpq]] = []
    for t in map(fmpq, (1, 0, 2, 4, 9)):
        if len(points) < 3 and (value := gap(t)) is not None:
            points.append((t, value))
    guesses = [t for t, value in points if value == 0]
    if len(points) == 3:
        values = fmpq_mat([[value] for _, value in points])
        quadratic = fmpq_poly(fmpq_mat([[1, t, t * t] for t, _ in points]).solve(values).entries())
        guesses += [root for root, _ in quadratic.roots()] if quadratic.degree() > 0 else []
        # (a + b t) / (t - c) = value, for a, b and c.
        system = fmpq_mat([[1, t, value] for t, value in points])
        if system.det():
            a, b, _ = system.solve(fmpq_mat([[t * value] for t, value in points])).entries()
            guesses += [-a / b] if b else []
    return (root for root in dict.fromkeys(guesses) if gap(root) == 0)


def _solve(model: DrawnModel, equation: Constraint, constraints: list[Constraint]) -> bool:
    """Meet one equation if that spoils nothing. Otherwise take a step towards meeting them all."""
    if model.gaps(equation) is None:
        _redraw(model)
        return False
    cells = _numbers(model)
    model.chance.shuffle(cells)
    cells.sort(key=is_whole)
    directions = [{cell: fmpq(1)} for cell in cells[:MAX_CELLS]]
    directions.insert(
        min(len(directions), 2),
        {cell: model.cells[cell] for cell in cells if not is_whole(cell)},
    )
    held = [constraint for constraint in constraints if model.meets(constraint)]
    before = dict(model.cells)
    for direction in directions:
        for root in _roots(_gap_along(model, equation, direction)):
            model.cells |= {cell: root * value for cell, value in direction.items()}
            if model.is_sorted() and all(map(model.meets, held)):
                return True
            model.cells |= before
    if not _newton_step(model, [c for c in constraints if c.is_equation]):
        model.gaps(equation)
        _redraw(model)
    return False


def _newton_step(model: DrawnModel, equations: list[Constraint]) -> bool:
    """Solve the equations together, if they are linear in as many cells as they need."""
    cells: dict[Cell, None] = {}

    def gaps() -> list[fmpq] | None:
        found = []
        for equation in equations:
            found += model.gaps(equation) or [None]
            cells.update(dict.fromkeys(_numbers(model)))
        return found if all(isinstance(gap, fmpq) for gap in found) else None

    start = gaps()
    unknowns = [cell for cell in cells if not is_whole(cell)]
    if start is None or len(start) < 2 or not unknowns:
        return False
    model.chance.shuffle(unknowns)
    unknowns = sorted(unknowns, key=lambda cell: bool(cell[1]))[: 2 * len(start) + 2]
    columns = []
    for cell in unknowns:
        model.cells[cell] += 1
        moved = gaps() or start
        model.cells[cell] -= 1
        columns.append(
            [
                b - a
                for a, b in zip(start, moved if len(moved) == len(start) else start, strict=True)
            ]
        )
    reduced, rank = fmpq_mat([*columns, start]).transpose().rref()
    before = dict(model.cells)
    for row in reduced.tolist()[:rank]:
        if (pivot := next(k for k, entry in enumerate(row) if entry)) < len(unknowns):
            model.cells[unknowns[pivot]] -= row[-1]
    if all(map(model.meets, equations)):
        return True
    model.cells |= before
    return False
