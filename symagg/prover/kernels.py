"""The lemmas that give an integral or a series in closed form, and terms for their symbols.

These are guesses. The caller keeps one only if its equation is about the integral or series.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from symagg.kernel.operators import exp
from symagg.kernel.ring import Form
from symagg.kernel.scope import Scope
from symagg.kernel.terms import ONE, ZERO, Binder, Expr, Rational, Unknown, infinite, walk
from symagg.prover.antiderivatives import combination, derivative

MAX_DEGREE = 8

Instance = tuple[str, dict[str, Expr]]


class Kernel(NamedTuple):
    """An integrand whose logarithmic derivative is linear in its symbols p and q.

    `growth` gives their coefficients from x, the ends a and b, and a `shape` that is called s.
    """

    name: str
    ends: tuple[int, int]  # As `infinite` gives them.
    growth: Callable[..., tuple[Form, Form]]
    shape: Callable[[Scope, Expr, Form], Iterator[Form]] | None = None


def _rates(scope: Scope, atom: Expr, x: Form) -> Iterator[Form]:
    """The s of an atom exp(c x^s), or of exp(c exp(s x))."""
    if atom.head == "exp":
        exponent = scope.form(atom.parts[0])
        rate = derivative(scope, exponent, x.term) / exponent  # type: ignore[arg-type]
        yield from (rate * x, rate)


def _offsets(scope: Scope, atom: Expr, x: Form) -> Iterator[Form]:
    """The s of an atom that is a power of x + s, or of x^2 + s."""
    for base in (part.parts[0] for part in walk(atom) if part.head in ("log", "pow")):
        for power in (x, x**2):
            if found := combination([power, x**0], scope.form(base), x.term):  # type: ignore[arg-type]
                yield from [found[1] / found[0]] if all(found) else ()


# fmt: off
_KERNELS = (
    Kernel("gamma-integral", (0, 1), lambda x, a, **_: ((x - a) ** -1, -(x**0))),
    Kernel("generalised-gamma-integral", (0, 1),
           lambda x, s, form, **_: (x**-1, -s * form(x.term**s.term) / x), _rates),
    Kernel("beta-prime-integral", (0, 1), lambda x, s, **_: (x**-1, -((x + s) ** -1)), _offsets),
    Kernel("beta-integral", (0, 0), lambda x, a, b, **_: ((x - a) ** -1, (x - b) ** -1)),
    Kernel("gaussian-integral", (-1, 1), lambda x, **_: (x**0, x * -2)),
    Kernel("log-gamma-integral", (-1, 1),
           lambda x, s, form, **_: (x**0, -s * form(exp((s * x).term))), _rates),
    Kernel("student-integral", (-1, 1),
           lambda x, s, **_: (x**-1 * 2, x * -2 / (x**2 + s)), _offsets),
)
# fmt: on


def instances(scope: Scope, whole: Binder) -> Iterator[Instance]:
    body = scope.form(whole.body)
    atoms = [atom for atom in body.atoms() if whole.variable in atom.variables]
    if not body or any(isinstance(atom, Unknown | Binder) for atom in atoms):
        return iter(())
    return (_of_integral if whole.head == "integral" else _of_series)(scope, whole, body, atoms)


def _of_integral(scope: Scope, whole: Binder, body: Form, atoms: list[Expr]) -> Iterator[Instance]:
    x, ends = whole.variable, dict(zip("ab", whole.parts[2:], strict=True))
    finite = {name: end for name, end in ends.items() if not infinite(end)}
    known = {"x": scope.form(x)} | {name: scope.form(end) for name, end in finite.items()}
    growth, ring = derivative(scope, body, x) / body, body.ring
    divisors = (ring.term(part) for part, _ in ring.factors(body.bottom)[1] if len(part) > 1)
    atoms = [*atoms, *(each**ONE for each in divisors)]
    for kernel in (each for each in _KERNELS if each.ends == tuple(map(infinite, ends.values()))):
        shapes = {ZERO: None}
        if kernel.shape:
            found = (s for atom in atoms for s in kernel.shape(scope, atom, known["x"]))
            shapes = {s.term: s for s in found if x not in s.term.variables}  # type: ignore[misc]
        for term, s in shapes.items():
            columns = scope.attempt(lambda k=kernel, s=s: k.growth(**known, s=s, form=scope.form))
            if columns and (values := combination(columns, growth, x)) and any(values):
                yield kernel.name, finite | {"p": values[0].term, "q": values[1].term, "s": term}


def _of_series(scope: Scope, whole: Binder, body: Form, atoms: list[Expr]) -> Iterator[Instance]:
    """A term is k^j times powers a^k and b^-k, and factorials. Its count of k starts at m."""
    k, ring = whole.variable, body.ring
    above, below = (ring.degrees(poly) for poly in (body.top, body.bottom))
    a = b = ring.constant(1)
    offsets: list[Expr] = []
    for atom in (atom for atom in atoms if atom != k):
        if atom.head not in ("exp", "pow", "gamma") or (
            k in atom.parts[0].variables and atom.parts[1:]
        ):
            return
        if not (line := combination([scope.form(k), a**0], scope.form(atom.parts[-1]), k)):
            return
        step, power = line[0], above.get(atom, 0) - below.get(atom, 0)
        if atom.head == "exp":
            a *= scope.form(exp(step.term)) ** power
        elif atom.head == "pow" and step.integer() == -1:
            b *= scope.form(atom.parts[0]) ** power
        elif atom.head == "pow":
            a *= scope.form(atom.parts[0] ** step.term) ** power
        if step.integer() == 1 and atom.head != "exp":
            offsets.append((-line[1] + int(atom.head == "gamma")).term)
    lower, upper = k.range[:2]
    gammas = [
        sum(atom.head == "gamma" for atom in side if atom in atoms) for side in (above, below)
    ]
    degree, values = above.get(k, 0), {"r": scope.attempt(lambda: (a / b).term) or ONE}
    if gammas == [0, 0] and k in below:
        yield from ((name, values) for name in ("logarithmic-series", "basel-series"))
    for part, _ in ring.factors(body.bottom)[1] if atoms == [k] else ():
        yield (
            "telescoping-series",
            {"a": (ring.form(part) - scope.form(k)).term, "m": lower or ZERO},
        )
    if gammas == [1, 1]:
        (top,) = (atom for atom in atoms if atom in above and atom.head == "gamma")
        values["a"] = scope.canonical(top.parts[0] - k)
    if upper is not None:
        values = {"a": a.term, "b": b.term, "n": upper}
    family = _FAMILIES.get((upper is not None, gammas[0], gammas[1]))
    starts = (*offsets, lower or ZERO, *(Rational(m) for m in (0, 1, -1)))
    for m in dict.fromkeys(starts) if family and degree <= MAX_DEGREE else ():
        for j in range(degree, degree + 1 + bool(gammas[1])):
            yield f"{family}-{'moments' if j else 'series'}", values | {"m": m, "j": Rational(j)}


# By whether the sum is finite, and by its factorials above and below.
_FAMILIES = {
    (False, 0, 0): "geometric",
    (False, 0, 1): "exponential",
    (False, 1, 1): "negative-binomial",
    (True, 0, 2): "binomial",
}
