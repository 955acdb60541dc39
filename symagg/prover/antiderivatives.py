"""A guess at an antiderivative: a combination of terms that are built from the integrand's own.

For each piece m of the integrand and each function f in it, m f/f' is a candidate. The pieces of
the candidates' derivatives then give more candidates, as integration by parts would.
"""

from collections.abc import Iterator, Sequence
from itertools import islice

from symagg.kernel.calculus import Derivatives
from symagg.kernel.operators import HALF, log, sqrt
from symagg.kernel.powers import with_roots_above
from symagg.kernel.ring import Form, Keyed, Poly, Ring, divides
from symagg.kernel.scope import Scope
from symagg.kernel.terms import Binder, Expr, Operation, Unknown, Variable, product, total
from symagg.prover.moves import until_stuck

MAX_CANDIDATES = 20
MAX_PIECES = 12

Row = dict[int, Form]


def combination(columns: Sequence[Form], target: Form, x: Variable) -> list[Form] | None:
    """Multiples of the columns, free of x, that add up to the target. The first are preferred."""
    ring, last = target.ring, len(columns)
    parts = [_parted(ring, each.bottom, x) for each in (*columns, target)]
    common = ring.unit
    for _, inside in parts:
        common = common * inside / common.gcd(inside)
    rows: dict[Keyed, Row] = {}
    for k, (each, (_, inside)) in enumerate(zip((*columns, target), parts, strict=True)):
        top = ring.reduced(ring.multiply(each.top, common / inside))
        for monomial, coefficient in ring.collect(top, lambda a: x in a.variables) if top else ():
            rows.setdefault(ring.key(monomial), {})[k] = ring.form(coefficient)
    pending, pivots = list(rows.values()), dict[int, Row]()
    for k in range(last):
        if any(row.keys() == {last} for row in pending):
            return None
        if usable := [row for row in pending if k in row]:
            pivots[k] = min(usable, key=lambda row: (len(row), len(row[k].top)))
            pending = [_cleared(row, pivots[k], k) for row in pending if row is not pivots[k]]
    if any(pending):
        return None
    zero = ring.constant(0)
    found: Row = {}
    for k, row in reversed(pivots.items()):
        known = sum((row[j] * value for j, value in found.items() if j in row), zero)
        found[k] = (row.get(last, zero) - known) / row[k]
    scales = (ring.form(outside) / ring.form(parts[-1][0]) for outside, _ in parts[:-1])
    return [found.get(k, zero) * scale for k, scale in enumerate(scales)]


def _parted(ring: Ring, poly: Poly, x: Variable) -> tuple[Poly, Poly]:
    """The factors of a polynomial that are free of x, and the others."""
    inside = ring.unit
    for part, power in ring.factors(poly)[1]:
        if any(x in atom.variables for atom in ring.degrees(part)):
            inside = inside * part**power
    return poly / inside, inside


def _cleared(row: Row, pivot: Row, k: int) -> Row:
    if k not in row:
        return row
    ratio = -row[k] / pivot[k]
    changed = {j: ratio * each + row.get(j, 0) for j, each in pivot.items() if j != k}
    return {j: each for j, each in (row | changed).items() if each and j != k}


def slope(scope: Scope, term: Expr, x: Variable) -> Form | None:
    return scope.attempt(lambda: scope.form(Derivatives().of(term, x)))


def derivative(scope: Scope, form: Form, x: Variable) -> Form:
    """The derivative of a form, from those of its atoms."""
    ring = form.ring

    def of(poly: Poly) -> Form:
        found = ring.constant(0)
        for atom in (atom for atom in ring.degrees(poly) if x in atom.variables):
            own = scope.remembered((atom, x), lambda a: scope.form(Derivatives().of(a, x)), atom)
            found += ring.form(poly.derivative(ring.slots[atom])) * own
        return found

    return (of(form.top) - form * of(form.bottom)) / ring.form(form.bottom)


def antiderivative(scope: Scope, body: Expr, x: Variable) -> Expr | None:
    form = scope.form(body)
    atoms = [atom for atom in form.atoms() if x in atom.variables]
    unknown = [atom for atom in atoms if isinstance(atom, Unknown)]
    if any(isinstance(atom, Binder) or atom.shape != x.shape for atom in atoms) or (
        unknown and not any(atom.head.name.primes for atom in unknown)
    ):
        return None
    new, slopes = _pieces(form, x), dict[Expr, Form]()
    met, highest = {piece.term for piece in new}, max(_degree(piece, x) for piece in new)
    while new and len(met) <= MAX_PIECES:
        fresh = []
        for piece in new:
            found = (each for each in _candidates(scope, piece, x) if each[0] not in slopes)
            for term, rate in islice(until_stuck(found), MAX_CANDIDATES - len(slopes)):
                own = _pieces(rate, x)
                if own and all(_degree(each, x) <= highest for each in own):
                    slopes[term] = rate
                    fresh += own
        new = list({piece.term: piece for piece in fresh if piece.term not in met}.values())
        met.update(piece.term for piece in new)
        if fresh and (multiples := combination(list(slopes.values()), form, x)):
            return total([c.term * term for c, term in zip(multiples, slopes, strict=True) if c])
    return None


def _pieces(form: Form, x: Variable) -> list[Form]:
    return [piece for _, piece in with_roots_above(form).pieces(lambda atom: x in atom.variables)]


def _degree(piece: Form, x: Variable) -> int:
    return piece.ring.degrees(piece.top).get(x, 0)


def _candidates(scope: Scope, piece: Form, x: Variable) -> Iterator[tuple[Expr, Form]]:
    """Terms with their derivatives."""
    ring, inside = piece.ring, _parted(piece.ring, piece.bottom, x)[1]
    atoms = [atom for atom in piece.atoms() if x in atom.variables and atom != x]
    below = [ring.form(part) for part, _ in ring.factors(piece.bottom)[1]]
    related = (scope.attempt(scope.form, f) for atom in atoms for f in _related(scope, atom))
    for function in {f.term: f for f in (scope.form(x), *below, *related) if f}.values():
        if rate := derivative(scope, function, x):
            found = piece * function / rate
            top, bottom = (_parted(ring, side, x)[1] for side in (found.top, found.bottom))
            if divides(bottom, inside):
                found = ring.form(top) / ring.form(bottom)
                yield found.term, derivative(scope, found, x)
    for term in _special(scope, piece, atoms, below, x):
        if own := slope(scope, term, x):
            yield term, own


def _related(scope: Scope, atom: Expr) -> Iterator[Expr]:
    """The functions that an atom is made of, or whose derivative it may be part of."""
    if isinstance(atom, Unknown):
        parents = (s for s in scope.shared.symbols if atom.head in s.derivatives.values())
        yield from (Unknown(symbol, *atom.parts) for symbol in parents)
    elif atom.head in ("sin", "cos"):
        yield from (Operation(name, *atom.parts) for name in ("sin", "cos"))
    else:
        yield atom
        operand = atom.parts[0]
        if atom.head == "exp":
            logs = (each for each in scope.form(operand).atoms() if each.head == "log")
            yield from (each.parts[0] for each in logs)
        else:
            yield operand


def _special(
    scope: Scope, piece: Form, atoms: list[Expr], below: list[Form], x: Variable
) -> Iterator[Expr]:
    """The candidates with a function that the piece has not."""
    powers = [atom.parts for atom in atoms if atom.head == "pow"]
    yield from (base ** (exponent + 1) for base, exponent in powers if exponent.symbols)
    if powers and all(exponent == HALF for _, exponent in powers):
        yield from _angle(scope, "arcsin", scope.form(product([base for base, _ in powers])), x)
    for factor in (each for each in below if each.term.head != "exp" and len(atoms) <= 1):
        yield log(Operation("abs", factor.term))
        yield from (factor.term**-k for k in range(1, int(piece.bottom.total_degree())))
        yield from _angle(scope, "arctan", factor, x)
    if {"exp"} <= {atom.head for atom in atoms} <= {"exp", "pow"}:  # A Gaussian in x, or in log x.
        line, growth = scope.form(x), derivative(scope, piece, x) / piece
        u, rate = (
            (scope.form(log(x)), growth * line + 1) if log(x) in growth.atoms() else (line, growth)
        )
        if (found := combination([u, u**0], rate, x)) and found[0]:
            yield Operation("erf", sqrt((-found[0] / 2).term) * (u + found[1] / found[0]).term)


def _angle(scope: Scope, name: str, quadratic: Form, x: Variable) -> Iterator[Expr]:
    """The arctangent whose derivative is 1 over a quadratic, or the arcsine for its root."""
    line = scope.form(x)
    if (found := combination([line**2, line, line**0], quadratic, x)) and found[0]:
        a, b, c = found
        gap = (a * c * 4 - b**2) * (1 if name == "arctan" else -1)
        yield Operation(name, (a * line * 2 + b).term / sqrt(gap.term))
