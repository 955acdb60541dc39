"""Inequalities that need calculus: a chain of derivatives in one variable, down to a plain sign."""

from collections.abc import Iterator

from symagg.kernel.budget import Budget
from symagg.kernel.calculus import Derivatives
from symagg.kernel.dimensions import SCALAR
from symagg.kernel.operators import OPERATORS, exp, log
from symagg.kernel.propositions import NIL, NONNEGATIVE, POSITIVE, Signs
from symagg.kernel.ring import Form, Poly
from symagg.kernel.rules import Certificate, Goal, Rising
from symagg.kernel.signs import SignedScope
from symagg.kernel.terms import (
    ONE,
    ZERO,
    Binder,
    Expr,
    Operation,
    Range,
    Rational,
    Unknown,
    Variable,
    fresh,
    substitute,
    total,
    walk,
)
from symagg.kernel.variation import Concave, Least
from symagg.prover.intervals import Endpoint, ends
from symagg.prover.monotone import signed_sides
from symagg.prover.moves import (
    PLAIN,
    Known,
    Prove,
    first,
    linear_parts,
    mirrored,
    scaled,
    until_stuck,
)

WORK = 3_000_000
MAX_TERMS = 24
MAX_FUNCTIONS = 8
MAX_DERIVATIVES = 4
MAX_VARIABLES = 7


def is_function(atom: Expr) -> bool:
    """Whether an atom is a smooth function of its operand, or a power."""
    known = isinstance(atom, Operation) and all(part.shape == SCALAR for part in atom.parts)
    return known and (atom.head == "pow" or bool(OPERATORS[atom.head].derivative))


def functions_in(scope: SignedScope, form: Form) -> Iterator[Expr]:
    for atom in filter(is_function, form.atoms()):
        yield atom
        yield from (each for part in atom.parts for each in functions_in(scope, scope.form(part)))


def variables_in(scope: SignedScope, form: Form) -> list[Form]:
    """What the functions in a form are functions of: whole operands first, then their atoms."""
    ring, wholes, atoms = form.ring, [], []
    for function in functions_in(scope, form):
        for operand in map(scope.form, function.parts):
            top = ring.form(operand.top)
            rest = top - top.offset()
            wholes += [rest / rest.top.leading_coefficient()] if rest else []
            atoms += [ring.atom(atom) for atom in operand.atoms() if not is_function(atom)]
    plain = (z for z in wholes if not any(map(is_function, z.atoms())))
    found = {z.term: z for z in (*plain, *atoms) if z.term.shape == SCALAR}
    return [z for term, z in found.items() if term.symbols or term.variables]


def abstracted(scope: SignedScope, form: Form, z: Form, u: Expr) -> Expr:
    """A form as a term in u, which gives the form back where u is the polynomial z."""
    ring = form.ring

    def of_atom(atom: Expr) -> Expr:
        parts = (abstracted(scope, scope.form(part), z, u) for part in atom.parts)
        if not is_function(atom) and not (isinstance(atom, Unknown) and atom.head.arguments):
            return atom
        return atom.with_parts(*parts)

    def of_poly(poly: Poly) -> Expr:
        terms: list[Expr] = []
        while poly:
            poly, digit = divmod(poly, z.top)
            values = {atom: of_atom(atom) for atom in ring.degrees(digit)}
            coefficient = _replaced(ring.term(digit), values)
            terms.append(coefficient * u ** len(terms) if terms else coefficient)
        return total(terms)

    top = of_poly(form.top)
    return top if form.bottom.is_one() else top / of_poly(form.bottom)


def _replaced(term: Expr, values: dict[Expr, Expr]) -> Expr:
    if term in values or isinstance(term, Rational):
        return values.get(term, term)
    return term.with_parts(*(_replaced(part, values) for part in term.parts))


class Curves:
    """`aside` proves what needs no calculus, and the `reserve` of work is left unspent."""

    def __init__(self, aside: Prove, budget: Budget, reserve: int) -> None:
        self.aside, self.budget = aside, budget
        self.reserve = max(reserve, budget.left - WORK)

    def prove(self, goal: Goal, form: Form, signs: Signs) -> Certificate | None:
        """That a form is at least 0, or above it."""
        scope = goal.scope
        if len(form.top) > MAX_TERMS or len(set(functions_in(scope, form))) > MAX_FUNCTIONS:
            return None
        inner = {p for atom in form.atoms() if isinstance(atom, Binder) for p in walk(atom.body)}
        found = variables_in(scope, form)
        atoms = list(dict.fromkeys(atom for z in found for atom in z.atoms()))
        free = [z for z in found if not inner.issuperset(z.atoms())][:MAX_VARIABLES]
        return first(
            self.along(goal.to(form.term, signs), z, [a for a in atoms if a not in z.atoms()], k)
            for k in (1, 2, MAX_DERIVATIVES)
            for z in free
        )

    def along(
        self, goal: Goal, z: Form, anchors: list[Expr], depth: int = MAX_DERIVATIVES
    ) -> Certificate | None:
        """The goal, by the derivatives in z. It may be tight where z is one of the `anchors`."""
        if self.budget.left <= self.reserve:
            return None
        return goal.scope.attempt(self._along, goal, z, anchors, depth)

    def _along(self, goal: Goal, z: Form, anchors: list[Expr], depth: int) -> Certificate | None:
        scope, signs = goal.scope, goal.claim.signs
        form = scope.form(goal.claim.gap)
        if found := self._by_logarithms(goal, form, z, anchors, depth):
            return found
        for scale in _scales(scope, form, z):
            own = goal.to((form / scale).term, signs)
            rules = until_stuck(_rules(own, form / scale, z, anchors))
            if found := first(scope.attempt(self._by, r, own, anchors, depth) for r in rules):
                wrap = scaled(Known(scale, POSITIVE), form / scale, signs)
                return wrap(found) if scale - 1 else found
        return None

    def _by_logarithms(
        self, goal: Goal, form: Form, z: Form, anchors: list[Expr], depth: int
    ) -> Certificate | None:
        """No derivative rids a form of the exponential of a square, but a logarithm may."""
        scope, ring = goal.scope, form.ring
        for atom, degree in ring.degrees(form.top).items():
            if atom.head == "exp" and degree == 1:
                exponent = scope.form(atom.parts[0]).top
                if divmod(divmod(exponent, z.top)[0], z.top)[0]:
                    rest = ring.form(linear_parts(ring, form.top, atom)[1]) / ring.form(form.bottom)
                    a, b = (form - rest, -rest)
                    a, b = (a, b) if scope.shows(a, POSITIVE) else (-b, -a)
                    if scope.shows(a, POSITIVE) and scope.shows(b, POSITIVE):
                        logs = goal.to(log(a.term) - log(b.term), goal.claim.signs)
                        found = self.along(logs, z, anchors, depth)
                        return found and Certificate(Rising("log", a.term, b.term), (found,))
        return None

    def _by(
        self, rule: Least | Concave, goal: Goal, anchors: list[Expr], depth: int
    ) -> Certificate | None:
        """The goals on derivatives come last, and are the likeliest to fail."""
        proofs = []
        anchors, depth = ([rule.anchor], depth) if isinstance(rule, Least) else ([], 1)
        for each in reversed(rule.subgoals(goal)):
            is_slope = each.local != goal.local
            if each.scope.meets(each.claim):
                proofs.append(PLAIN)
            elif (
                found := self._of_slope(each, anchors, depth - 1) if is_slope else self.aside(each)
            ):
                proofs.append(found)
            else:
                return None
        return Certificate(rule, tuple(reversed(proofs)))

    def _of_slope(self, goal: Goal, anchors: list[Expr], depth: int) -> Certificate | None:
        scope, u, signs = goal.scope, goal.local[-1], goal.claim.signs
        form = scope.form(goal.claim.gap)
        if -1 in signs:
            found = self._of_slope(goal.to((-form).term, mirrored(signs)), anchors, depth)
            minus = Known(form.ring.constant(-1), mirrored(POSITIVE))
            return found and scaled(minus, -form, mirrored(signs))(found)
        if (known := scope.signs(form)) <= signs or not known & signs - NIL:
            return PLAIN if known <= signs else None
        unsigned = [part for part, _ in form.factors[1] if len(part) > 1]
        atoms = (atom for part in unsigned for atom in form.ring.degrees(part))
        if all(a == u or u not in a.variables for a in atoms) and (found := self.aside(goal)):
            return found
        return (
            self.along(goal.to(form.term, signs), scope.form(u), anchors, depth) if depth else None
        )


def _scales(scope: SignedScope, form: Form, z: Form) -> Iterator[Form]:
    """What to divide by: nothing, or what clears the denominator. Before that comes the
    exponential beside the highest power of z, as enough derivatives then remove every power."""
    ring, own = form.ring, set(z.atoms())
    found = [ring.constant(1)]
    if scope.shows(bottom := ring.form(form.bottom), POSITIVE, 1):
        terms = (powers for _, powers in ring.monomials(form.top))
        powers = max(terms, key=lambda each: sum(each.get(atom, 0) for atom in own))
        varying = ((a, k) for a, k in powers.items() if a.head == "exp" and own & set(walk(a)))
        found += [ring.form(ring.monomial(varying)) / bottom, bottom**-1]
    return iter({each.term: each for each in found}.values())


def _rules(goal: Goal, form: Form, z: Form, anchors: list[Expr]) -> Iterator[Least | Concave]:
    scope, signs, own = goal.scope, goal.claim.signs, set(z.atoms())
    lower, upper = ends(scope, z, lambda atom: not own.isdisjoint(walk(atom)))
    free = fresh(Range(), form.term.variables)
    body = abstracted(scope, form, z, free)

    def has_value(end: Endpoint) -> bool:
        return scope.attempt(scope.form, substitute(body, {free: end.form.term})) is not None

    def curve(a: Endpoint | None, b: Endpoint | None) -> Binder:
        closed = tuple(end is not None and (end.closed or has_value(end)) for end in (a, b))
        u = fresh(Range(a and a.form.term, b and b.form.term, interval=closed), body.variables)
        return Binder("inf", u, substitute(body, {free: u}))

    def widened(end: Endpoint | None, side: int, anchor: Expr) -> Endpoint | None:
        at = scope.form(anchor)
        return Endpoint(at) if end and scope.shows((end.form - at) * side, NONNEGATIVE, 1) else end

    stated = [end.form.term for end in (lower, upper) if end]
    whole = curve(lower, upper)
    stated += filter(None, [scope.attempt(turning_point, scope, whole.body, whole.variable)])
    for anchor in dict.fromkeys(a for a in (*anchors, ZERO, ONE, *stated) if not a.random):
        value = scope.attempt(scope.form, substitute(body, {free: anchor}))
        if value is not None and (not value or (anchor in stated and scope.shows(value, signs))):
            whole = curve(widened(lower, 1, anchor), widened(upper, -1, anchor))
            yield Least(whole, z.term, anchor, strictly=not value and 0 not in signs)
    if lower and upper:
        yield Concave(curve(Endpoint(lower.form), Endpoint(upper.form)), z.term)


def turning_point(scope: SignedScope, body: Expr, u: Variable) -> Expr | None:
    """Where the slope is 0, if a factor of it, or its logarithm, is linear in u or in log u."""
    ring = scope.ring
    for part, power in scope.form(Derivatives().of(body, u)).factors[1]:
        options = [ring.form(part)] if power > 0 and len(part) > 1 else []
        sides = [side.term for side in signed_sides(ring.form(part))]
        if options and len(part) == 2:
            options += filter(None, [scope.attempt(scope.form, log(sides[0]) - log(sides[1]))])
        for each in options:
            varying = {a: k for a, k in ring.degrees(each.top).items() if u in a.variables}
            if varying in ({u: 1}, {log(u): 1}):
                slope, rest = map(ring.form, linear_parts(ring, each.top, *varying))
                return (-rest / slope).term if u in varying else exp((-rest / slope).term)
    return None
