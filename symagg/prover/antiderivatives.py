"""A guess at an antiderivative: a combination of terms that are built from the integrand's own."""

from collections.abc import Iterator, Sequence
from itertools import islice

from symagg.kernel.calculus import Derivatives
from symagg.kernel.operators import log, sqrt
from symagg.kernel.ring import Form, Keyed
from symagg.kernel.scope import Scope
from symagg.kernel.terms import ONE, Expr, Operation, Unknown, Variable, product, total, walk

MAX_CANDIDATES = 28
MAX_ROUNDS = 4


def combination(columns: Sequence[Form], target: Form, x: Variable) -> list[Form] | None:
    """Multiples of the columns, free of x, that add up to the target."""
    ring, common = target.ring, target.bottom
    for each in columns:
        common = common * each.bottom / common.gcd(each.bottom)
    rows: dict[Keyed, list[Form]] = {}
    for k, each in enumerate((*columns, target)):
        top = ring.reduced(each.top * (common / each.bottom))
        for monomial, coefficient in ring.collect(top, lambda a: x in a.variables) if top else ():
            row = rows.setdefault(Keyed(monomial), [ring.constant(0)] * (len(columns) + 1))
            row[k] = ring.form(coefficient)
    pending, solved = list(rows.values()), {}
    for k in range(len(columns)):
        usable = sorted((row for row in pending if row[k]), key=lambda row: len(row[k].top))
        if usable:
            pivot = [entry / usable[0][k] for entry in usable[0]]

            def cleared(row: list[Form], k: int = k, pivot: list[Form] = pivot) -> list[Form]:
                return [a - row[k] * b for a, b in zip(row, pivot, strict=True)] if row[k] else row

            pending = [cleared(row) for row in pending if row is not usable[0]]
            solved = {place: cleared(row) for place, row in solved.items()} | {k: pivot}
    if any(row[-1] for row in pending):
        return None
    return [solved[k][-1] if k in solved else ring.constant(0) for k in range(len(columns))]


def slope(scope: Scope, term: Expr, x: Variable) -> Form | None:
    return scope.attempt(lambda: scope.form(Derivatives().of(term, x)))


def antiderivative(scope: Scope, body: Expr, x: Variable) -> Expr | None:
    form, slopes = scope.form(body), dict[Expr, Form]()
    new = list(dict.fromkeys(_seeds(scope, form, x)))
    for _ in range(MAX_ROUNDS):
        found = ((term, slope(scope, term, x)) for term in new if term not in slopes)
        fresh = dict(islice(((t, s) for t, s in found if s), MAX_CANDIDATES - len(slopes)))
        if not fresh:
            return None
        slopes |= fresh
        if multiples := combination(list(slopes.values()), form, x):
            return total([c.term * term for c, term in zip(multiples, slopes, strict=True) if c])
        new = [piece for each in fresh.values() for piece in _pieces(each, x)]
        new += [piece * x for piece in new if any(p.head == "log" for p in walk(piece))]
    return None


def _pieces(form: Form, x: Variable) -> list[Expr]:
    return [piece.term for _, piece in form.pieces(lambda atom: x in atom.variables)]


def _seeds(scope: Scope, form: Form, x: Variable) -> Iterator[Expr]:
    ring, pieces = form.ring, _pieces(form, x)
    yield from (each for piece in pieces for each in (piece * x, piece))
    atoms = [atom for atom in form.atoms() if x in atom.variables and atom != x]
    below = [ring.form(part) for part, power in form.factors[1] if power < 0]
    inner = [atom.parts[0] for atom in atoms if atom.head in ("log", "pow")]
    for factor in (*(each.term for each in below), *inner):
        if x in factor.variables and (rate := slope(scope, factor, x)):
            yield from (scope.canonical(p * factor) / rate.term for p in pieces if rate.value())
            yield from (product([p, factor]) for p in pieces)
            yield from (log(Operation("abs", factor)), log(Operation("abs", factor)) ** 2)
            yield from _of_square(scope, "arctan", scope.form(factor), x)
    exponents = [ring.atom(a) for a in atoms if a.head == "exp"]
    for piece in pieces if exponents else ():
        own = scope.form(piece)
        rate = (slope(scope, piece, x) or own * 0) / own
        exponent = product([a.term ** ring.degrees(own.top).get(a.term, 0) for a in exponents])
        yield from (piece / x, exponent)
        yield from _gaussian(scope, rate, x)
    for atom in atoms:
        if isinstance(atom, Unknown):  # f for f'.
            yield from (
                Unknown(s, *atom.parts)
                for s in scope.shared.symbols
                if atom.head in s.derivatives.values()
            )
        if atom.head in ("sin", "cos"):
            sine, cosine = (Operation(name, *atom.parts) for name in ("sin", "cos"))
            yield from (sine, cosine, sine * cosine, x * ONE)


def _of_square(scope: Scope, name: str, quadratic: Form, x: Variable) -> Iterator[Expr]:
    """The arctangent whose derivative is a multiple of 1 over a quadratic."""
    one, line = quadratic**0, scope.form(x)
    if found := combination([line**2, line, one], quadratic, x):
        a, b, c = found
        if a and (gap := a * c * 4 - b**2):
            yield Operation(name, (a * line * 2 + b).term / sqrt(gap.term))


def _gaussian(scope: Scope, rate: Form, x: Variable) -> Iterator[Expr]:
    """The error function whose derivative has this logarithmic derivative, less any k/x."""
    line = scope.form(x)
    if (found := combination([line, line**0, line**-1], rate, x)) and found[0]:
        yield Operation("erf", sqrt((-found[0] / 2).term) * (line + found[1] / found[0]).term)
