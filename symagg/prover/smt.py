"""The choice of a polynomial problem for z3: a goal, and the facts that bear on it."""

from collections.abc import Iterable, Iterator

from flint import fmpq

from symagg.errors import UndecidedError
from symagg.exact.precision import precision
from symagg.kernel.evaluation import closed_value
from symagg.kernel.polynomial import PolynomialProblem
from symagg.kernel.propositions import ANY, NONZERO, POSITIVE, Signs
from symagg.kernel.ring import Form
from symagg.kernel.rules import Certificate, Goal, Polynomial
from symagg.kernel.terms import Expr
from symagg.kernel.values import Real
from symagg.prover.bounds import Bounds
from symagg.prover.moves import Known, Move, Prove, scaled, then
from symagg.prover.pointwise import inside

MAX_CALLS = 4
# z3 does not count all of its work on algebraic numbers, so their degrees are bounded here.
MAX_DEGREE = 8
MAX_TERMS = 80
MAX_UNKNOWNS = 40
MAX_DEGREE_PRODUCT = 128


def fits(form: Form) -> bool:
    return all(
        len(poly) <= MAX_TERMS
        and poly.total_degree() <= MAX_DEGREE
        and all(c.height_bits() < 128 for c in poly.coeffs())
        for poly in (form.top, form.bottom)
    )


def by_solver(goal: Goal, prove: Prove) -> Certificate | None:
    """A proof by z3, of the goal itself or of what stands inside its sums."""
    moves = [Move(goal, goal.scope.form(goal.claim.gap), goal.claim.signs, lambda found: found)]
    for calls, (inner, form, signs, wrap) in enumerate(moves):
        if calls == MAX_CALLS:
            break
        if fits(form) and (found := _asked(inner, form, signs, prove)) and (found := wrap(found)):
            return found
        top = form.ring.form(form.top)
        if signs != NONZERO and form and inner.scope.shows(form / top, POSITIVE):
            outer = then(scaled(Known(form / top, POSITIVE), top, signs), wrap)
            moves += [
                move._replace(wrap=then(move.wrap, outer)) for move in inside(inner, top, signs)
            ]
    return None


def _asked(goal: Goal, form: Form, signs: Signs, prove: Prove) -> Certificate | None:
    facts = relevant(goal, form, prove)
    for _ in range(2):
        problem = PolynomialProblem(goal.scope, [(form, ANY - signs), *(f[:2] for f in facts)])
        if not problem.is_impossible():
            return None
        proofs = [fact.proof() for fact in facts]
        if all(proofs):
            rule = Polynomial(tuple(fact.comparison for fact in facts))
            return Certificate(rule, tuple(filter(None, proofs)))
        facts = [fact for fact, proof in zip(facts, proofs, strict=True) if proof]
    return None


def guess(goal: Goal, prove: Prove) -> dict[Expr, fmpq]:
    """Rational values at or near those at which z3 thinks that the goal fails."""
    form = goal.scope.form(goal.claim.gap)
    if not fits(form):
        return {}
    facts = (fact[:2] for fact in relevant(goal, form, prove))
    problem = PolynomialProblem(goal.scope, [(form, ANY - goal.claim.signs), *facts])
    if problem.solver.check() != problem.z3.sat:
        return {}
    model, found = problem.solver.model(), {}
    for atom, unknown in problem.unknowns.items():
        value = model.eval(unknown, model_completion=True)
        near = value if problem.z3.is_rational_value(value) else value.approx(6)
        found[atom] = fmpq(near.numerator_as_long(), near.denominator_as_long())
    return found


def relevant(goal: Goal, form: Form, prove: Prove) -> list[Known]:
    """The facts that bear on a form, as far as z3 can afford them."""
    facts = [Known(form, ANY), *Bounds(goal, prove).about(form)]
    for _ in range(2):
        atoms = dict.fromkeys(atom for fact in facts for atom in fact.form.atoms())
        facts += (Known(each.form, each.signs) for each in goal.scope.instances(atoms))
    facts = list(affordable({(f.form.term, f.signs): f for f in facts if f.form}.values()))
    return [fact for fact in affordable([*facts, *of_atoms(goal, facts)]) if fact.signs != ANY]


def affordable(facts: Iterable[Known]) -> Iterator[Known]:
    """The facts in order, but for those that would make the problem too large."""
    product, atoms = 1, set[Expr]()
    for fact in facts:
        top, wider = fact.form.top, atoms.union(fact.form.atoms())
        degree = max(int(top.total_degree()), 1) if len(top) > 1 else 1
        degree *= 2 ** sum(atom in fact.form.ring.relations for atom in wider - atoms)
        if (
            fits(fact.form)
            and product * degree <= MAX_DEGREE_PRODUCT
            and len(wider) <= MAX_UNKNOWNS
        ):
            product, atoms = product * degree, wider
            yield fact


def of_atoms(goal: Goal, facts: list[Known]) -> Iterator[Known]:
    for atom in dict.fromkeys(atom for fact in facts for atom in fact.form.atoms()):
        form = goal.scope.ring.atom(atom)
        yield Known(form, goal.scope.signs(form))
        if not atom.symbols and not atom.variables and (ends := _enclosure(atom)):
            yield from (Known(form - ends[0], POSITIVE), Known(-form + ends[1], POSITIVE))


@precision(64)
def _enclosure(atom: Expr) -> tuple[fmpq, fmpq] | None:
    """Short rationals on either side of a closed atom."""
    try:
        value = closed_value(atom)
    except UndecidedError:
        return None
    if not isinstance(value, Real) or not abs(value.ball) < 10**9:
        return None
    floor = (value.ball * 10**6).floor().unique_fmpz()
    return None if floor is None else (fmpq(floor - 1, 10**6), fmpq(floor + 1, 10**6))
