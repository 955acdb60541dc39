"""The use of equations: those linear in an atom become rewrites, and the rest divide the goal."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations

from symagg.errors import UndecidedError
from symagg.kernel.budget import STEP
from symagg.kernel.matrices import is_matrix, letters
from symagg.kernel.operators import is_whole
from symagg.kernel.propositions import ANY, NIL, NONZERO, Comparison, Fact
from symagg.kernel.ring import Form, Poly, Ring, divides
from symagg.kernel.rules import Cases, Certificate, Goal, Have, Instantiate, generic
from symagg.kernel.terms import (
    AVERAGES,
    Binder,
    Expr,
    Operation,
    Unknown,
    Variable,
    places,
    substitute,
    walk,
)
from symagg.prover.monotone import same_sign
from symagg.prover.moves import PLAIN, Known, combined, linear_parts, scaled

MAX_DEGREE = 12
MAX_EQUATIONS = 10
MAX_BASIS = 16
MAX_BASIS_TERMS = 150

Lemmas = list[tuple[Have, Certificate]]


class ContradictionError(UndecidedError):
    """Premises that cannot all hold. `used` has the bits of some that suffice."""

    def __init__(self, used: int) -> None:
        super().__init__("the hypotheses contradict each other")
        self.used = used


def after(lemmas: Lemmas, certificate: Certificate) -> Certificate:
    for rule, proof in reversed(lemmas):
        certificate = Certificate(rule, (proof, certificate))
    return certificate


def eliminate(goal: Goal) -> tuple[Goal, Lemmas]:
    """The goal with a rewrite for each equation that is linear in some atom, and their proofs."""
    lemmas: Lemmas = []

    def have(fact: Fact, proof: Certificate, rewrites: bool) -> None:
        nonlocal goal
        lemmas.append((Have(fact, rewrites), proof))
        goal = goal.assuming(fact, rewrites=rewrites)

    stated = (premise.fact for premise in goal.scope.premises if not premise.rewrites)
    pending = [
        f for f in stated if f.comparison.signs == NIL and not any(g.gap.random for g in f.guards)
    ]
    pending = [fact for fact in pending if not _is_growth(fact)]
    for fact in list(pending):
        for restated, proof in (*_restated(goal, fact), *_with_delta(goal, fact)):
            have(restated, proof, rewrites=False)
            pending.append(restated)
    for simplest in (True, False, False):
        for fact in list(pending):
            solution = _solution(goal, fact, simplest)
            if solution is not None:
                pending.remove(fact)
            if solution:
                have(solution[0], PLAIN, rewrites=True)
    return goal, lemmas


def _is_growth(fact: Fact) -> bool:
    """Whether it is such as v_{t+1} = v_t e^{x_t}, which is to be unrolled, and not solved."""
    left, _, right = fact.comparison
    recurs = fact.variables and isinstance(left, Unknown) and left.head in right.symbols
    return bool(recurs) and any(part.head == "exp" for part in walk(right))


def _opened(goal: Goal, fact: Fact) -> tuple[Goal, Form | None]:
    inner = generic(goal, fact)
    return inner, inner.scope.attempt(inner.scope.form, inner.claim.gap)


def _closed(goal: Goal, inner: Goal, fact: Fact, comparison: Comparison) -> Fact:
    """A comparison at the local variables of `inner`, for all the variables of the fact."""
    values = dict(zip(inner.local[len(goal.local) :], fact.variables, strict=True))
    return fact._replace(comparison=comparison.at(values))


def _restated(goal: Goal, fact: Fact) -> Iterator[tuple[Fact, Certificate]]:
    inner, form = _opened(goal, fact)
    if not form:
        return
    top = form.ring.form(form.top)
    for move in same_sign(inner, top, NIL):
        # A rule about a rising function works in both directions, so the move is made backwards.
        last = move.wrap(PLAIN)
        while last and last.parts[1:]:
            last = last.parts[1]
        if last and inner.scope.attempt(_is_plain, last, inner.to(move.form.term, NIL)):
            yield _closed(goal, inner, fact, Comparison(move.form.term, NIL)), last


def _with_delta(goal: Goal, fact: Fact) -> Iterator[tuple[Fact, Certificate]]:
    """From g(j) = 0 for j != k, that g(j) = delta(j, k) g(k) for every j of the range."""
    if len(fact.guards) != 1 or fact.guards[0].signs != NONZERO:
        return
    sides = fact.guards[0].sides
    index = next((each for each in reversed(fact.variables) if each in sides), None)
    if index is None:
        return
    gap, other = fact.comparison.gap, sides[1 - sides.index(index)]
    with suppress(UndecidedError):
        diagonal = Operation("delta", index, other) * substitute(gap, {index: other})
        whole = Fact(Comparison(gap, NIL, diagonal), fact.variables)
        inner = generic(goal, whole)
        at = dict(zip(fact.variables, inner.local[len(goal.local) :], strict=True))
        j, k = at[index], substitute(other, at)
        equal = Certificate(Have(Fact(Comparison(j, NIL, k)), True), (PLAIN, PLAIN))
        proof = Certificate(Cases(j - k), (Certificate(Cases(k - j), (equal, PLAIN)), PLAIN))
        if _is_plain(proof, inner):
            yield whole, proof


def _is_plain(certificate: Certificate, goal: Goal) -> bool:
    """Whether the goals that a certificate leaves at its ends plainly hold."""
    if certificate == PLAIN:
        return goal.scope.meets(goal.claim)
    return all(map(_is_plain, certificate.parts, certificate.rule.subgoals(goal)))


def vanishing(goal: Goal, form: Form) -> Poly:
    """The polynomial that is zero exactly where the form is: its factors that can vanish."""
    core = form.ring.unit if form else form.top
    for part, _ in form.ring.factors(form.top)[1]:
        if not goal.scope.shows(form.ring.form(part), NONZERO, 1):
            core = core * part
    return core


def _solution(goal: Goal, fact: Fact, simplest: bool) -> tuple[Fact, ...] | None:
    """A rewrite for the equation, no rewrite if it says nothing new, or else None.

    The `simplest` equations give a symbol outright.
    """
    goal.scope.shared.used = 0
    inner, form = _opened(goal, fact)
    if form is None:
        return None
    poly, scope, ring = vanishing(inner, form), inner.scope, form.ring
    if poly.is_one() and not fact.variables and not fact.guards:
        bits = (premise.bit for premise in scope.premises if premise.fact == fact)
        raise ContradictionError(scope.shared.used | next(bits))
    linear = {a: linear_parts(ring, poly, a) for a, k in ring.degrees(poly).items() if k == 1}

    def preference(atom: Expr) -> tuple[int, ...]:
        if is_matrix(atom):  # The longest word becomes shorter ones.
            return -1, -len(letters(atom)), atom.head != "transpose", isinstance(atom, Unknown)
        unknown = isinstance(atom, Unknown | Binder) or atom.head in AVERAGES
        constant = linear[atom][0].is_constant()
        return not unknown, not isinstance(atom, Unknown), not constant, not atom.random

    local = inner.local[len(goal.local) :]
    for atom in sorted(linear, key=preference):
        if simplest and (len(poly) > 2 or not isinstance(atom, Unknown)):
            break
        if atom.head == "identity":
            continue
        slope, rest = map(ring.form, linear[atom])
        if not {entry for _, entry in places(atom)}.issuperset(local) or not scope.shows(
            slope, NONZERO, 2
        ):
            continue
        value = (-rest / slope).term
        if (
            is_whole(atom) > is_whole(value)
            or atom.random < value.random
            or _recurs(atom, value, len(local))
        ):
            continue
        if scope.meets_all([Comparison(atom, NIL, value)]):
            return (_closed(goal, inner, fact, Comparison(atom, NIL, value)),)
    return None if poly else ()


def _recurs(atom: Expr, value: Expr, variables: int) -> bool:
    """Whether the rewrite could apply to its own result. A symmetry applies in one direction."""
    if not variables:
        return atom in walk(value)
    alike = [part for part in walk(value) if _outline(part) == _outline(atom)]
    if any(part.head == "delta" for part in walk(value)):  # It leaves the diagonal as it is.
        alike = [part for part in alike if part.variables >= atom.variables]
    return bool(alike) and not (variables == 2 and alike == [value])


def _outline(term: Expr) -> tuple:
    """The shape of a term, without its indices."""
    if isinstance(term, Unknown | Variable):
        return (term.head if isinstance(term, Unknown) else None,)
    return term.head, frozenset(map(_outline, term.parts))


def multiple_of_one(goal: Goal, form: Form) -> Certificate | None:
    """An equation of which the form is a multiple. One division is far cheaper than elimination."""
    if form.top.total_degree() > MAX_DEGREE:
        return None
    scope = goal.scope
    for position, (fact, _, _) in reversed(list(enumerate(scope.premises))):
        if fact.comparison.signs == NIL and not fact.variables and not fact.guards:
            divisor = scope.attempt(scope.form, fact.comparison.gap)
            if divisor and not divisor.top.is_constant() and divides(divisor.top, form.top):
                return Certificate(Instantiate(position))
    return None


def in_ideal(goal: Goal, form: Form) -> Certificate | None:
    """A polynomial as a combination of the equations that elimination could not use."""
    scope, ring = goal.scope, form.ring
    atoms = dict.fromkeys(form.atoms())
    for _ in range(2):
        facts = [fact for fact in scope.instances(atoms) if fact.form]
        atoms |= dict.fromkeys(a for fact in facts if fact.signs == NIL for a in fact.form.atoms())
    polys = [vanishing(goal, fact.form) for fact in facts if fact.signs == NIL][:MAX_EQUATIONS]
    polys = [p for p in polys if not p.is_constant() and scope.shows(ring.form(p), NIL)]
    if not polys or max(poly.total_degree() for poly in (form.top, *polys)) > MAX_DEGREE:
        return None
    scale = ring.constant(1)
    nonzero = [fact.form.top for fact in facts if 0 not in fact.signs and len(fact.form.top) < 8]
    basis = _basis(ring, polys)
    for factor in (ring.unit, *nonzero[:3]):
        scale *= ring.form(factor**2)
        rest, cofactors = _reduced(ring, (form * scale).top, basis, len(polys))
        if not ring.reduced(rest):
            certificate: Certificate | None = PLAIN
            for poly, cofactor in zip(polys, cofactors, strict=True):
                if cofactor and certificate:
                    wrap = combined(Known(ring.form(cofactor), ANY), Known(ring.form(poly), NIL))
                    certificate = wrap(certificate)
            inverse = Known(ring.constant(1) / scale, ANY)
            return certificate and scaled(inverse, form * scale, NIL)(certificate)
    return None


Combination = tuple[Poly, list[Poly]]  # A polynomial, and its cofactors in the equations.


def _basis(ring: Ring, polys: list[Poly]) -> list[Combination]:
    """The start of a Gröbner basis, by Buchberger's algorithm with the cofactors kept."""
    zero = ring.unit * 0
    basis = [
        (p, [ring.unit if j == k else zero for j in range(len(polys))]) for k, p in enumerate(polys)
    ]
    pairs = list(combinations(basis, 2))
    while pairs and len(basis) < MAX_BASIS:
        (a, of_a), (b, of_b) = pairs.pop(0)
        leads = [ring.context.term(p.leading_coefficient(), p.monomial(0)) for p in (a, b)]
        if (common := leads[0].gcd(leads[1])).is_constant():
            continue
        u, v = leads[1] / common, leads[0] / common
        rest, taken = _reduced(ring, u * a - v * b, basis, len(polys))
        if rest and len(rest) <= MAX_BASIS_TERMS and rest.total_degree() <= MAX_DEGREE:
            new = rest, [u * x - v * y - z for x, y, z in zip(of_a, of_b, taken, strict=True)]
            pairs += [(old, new) for old in basis]
            basis.append(new)
    return basis


def _reduced(ring: Ring, poly: Poly, basis: list[Combination], count: int) -> Combination:
    """The remainder on division, and the cofactors of what was taken away."""
    cofactors, changed = [ring.unit * 0] * count, True
    while changed and poly:
        changed = False
        for divisor, own in basis:
            ring.budget.spend(STEP + 20 * len(poly) * len(divisor))
            quotient, poly = divmod(poly, divisor)
            if quotient:
                changed = True
                cofactors = [
                    c + ring.multiply(quotient, x) for c, x in zip(cofactors, own, strict=True)
                ]
    return poly, cofactors
