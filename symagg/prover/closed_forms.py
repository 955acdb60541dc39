"""Equations that work out integrals and series: by an antiderivative, a known kernel, or a change
of variable."""

from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import islice, product

from symagg.errors import LimitError, UndecidedError
from symagg.kernel import terms
from symagg.kernel.budget import Budget
from symagg.kernel.integration import Antiderivative, Substitute
from symagg.kernel.proof import Proof, StatementPremises
from symagg.kernel.propositions import NIL, Comparison, Fact
from symagg.kernel.ring import Form
from symagg.kernel.rules import Certificate, Goal, Have, Lemma, lemma_symbols
from symagg.kernel.scope import Scope
from symagg.kernel.statement import Statement
from symagg.kernel.sums import factors_of
from symagg.kernel.terms import (
    ONE,
    ZERO,
    Binder,
    Expr,
    Rational,
    Unknown,
    infinite,
    integral,
    substitute,
    walk,
)
from symagg.prover.antiderivatives import antiderivative, combination, slope
from symagg.prover.equations import Lemmas, after, eliminate
from symagg.prover.moves import PLAIN, until_stuck
from symagg.prover.search import Search
from symagg.statements.lemmas import lemma, table

GUARD_WORK = 200_000
NUMBER_WORK = 3_000_000
MAX_PATHS = 10

Equation = tuple[Comparison, Certificate]


def is_open(term: Expr) -> bool:
    """Whether a term is an integral between two points, a series, or a binomial sum."""
    if not isinstance(term, Binder) or term.variables:
        return False
    if term.head == "sum" and term.variable.range.is_finite:
        return any(part.head == "binomial" for part in walk(term.body))
    return term.head == "sum" or (term.head == "integral" and bool(term.parts[2:]))


def worked_out(goal: Goal) -> tuple[Goal, Lemmas]:
    """The goal with a rewrite for each equation in scope, and for each closed form that it needs."""
    goal, lemmas = eliminate(goal)
    stated = (side for premise in goal.scope.premises for side in premise.fact.comparison.sides)
    parts = dict.fromkeys(part for side in (goal.claim.gap, *stated) for part in walk(side))
    written, tried = list(filter(is_open, parts)), set[object]()

    def atoms() -> list[Expr]:
        parts = walk(goal.scope.form(goal.claim.gap).term) if written else ()
        return [
            part for part in parts if isinstance(part, Binder) and part.head in ("sum", "integral")
        ]

    for method, wholes in (
        (_by_antiderivative, written),
        (_by_kernel, written),
        (_by_antiderivative, None),
        (_by_kernel, None),
        (_by_substitution, written),
    ):
        for whole in list(filter(is_open, atoms())) if wholes is None else wholes:
            if (method, whole) in tried or not atoms():
                continue
            tried.add((method, whole))
            for equation, proof in islice(until_stuck(method(goal, whole)), 1):
                lemmas.append((Have(Fact(equation)), proof))
                goal, more = eliminate(goal.assuming(Fact(equation)))
                lemmas += more
    return goal, lemmas


def _by_antiderivative(goal: Goal, whole: Binder) -> Iterator[Equation]:
    scope = goal.scope
    if whole.head == "integral" and whole.shape == ONE.shape:
        if primitive := antiderivative(scope, whole.body, whole.variable):
            rule = Antiderivative(whole.of(primitive))
            yield rule.equation(scope), Certificate(rule)


@cache
def _kernels() -> list[tuple[str, Binder]]:
    names = [name for name, entry in table().items() if entry.get("kernel")]
    return [(name, lemma(name).comparison.left) for name in names]  # type: ignore[misc]


def _growth(scope: Scope, whole: Binder, body: Expr) -> Form:
    """The logarithmic derivative of an integrand, or the ratio of two terms of a series."""
    x, form = whole.variable, scope.form(body)
    found = (
        scope.form(substitute(body, {x: x + 1})) if whole.head == "sum" else slope(scope, body, x)
    )
    if found is None:
        raise UndecidedError("the integrand has no derivative")
    return found / form


def _by_kernel(goal: Goal, whole: Binder) -> Iterator[Equation]:
    finite = whole.variable.range.is_finite
    for name, kernel in _kernels():
        if (kernel.head, kernel.variable.range.is_finite) == (whole.head, finite):
            if values := goal.scope.attempt(_parameters, goal.scope, name, kernel, whole):
                rule = Lemma(name, values)
                guards, equation = rule.instance(goal.statement)
                proofs = [
                    goal.scope.attempt(Search(goal, GUARD_WORK).prove, goal.to(g.gap, g.signs))
                    for g in guards
                ]
                if all(proofs) and goal.scope.attempt(goal.scope.form, equation.gap):
                    yield equation, Certificate(rule, tuple(filter(None, proofs)))


def _parameters(scope: Scope, name: str, kernel: Binder, whole: Binder) -> tuple[Expr, ...] | None:
    """Terms for a lemma's symbols. A kernel's growth is linear in them, but for the n and the
    b^(n-k) of a binomial sum, which are read off."""
    symbols = {str(each.name): Unknown(each) for each in lemma_symbols(lemma(name))}
    known: dict[Expr, Expr] = {}
    if upper := whole.variable.range.upper if whole.variable.range.is_finite else None:
        factors = factors_of(whole.body)
        powers = (
            f
            for f in factors
            if f.head == "pow" and not scope.form(f.parts[1] + whole.variable - upper)
        )
        power = next(powers, ONE**ONE)
        whole = whole.of(terms.product([f for f in factors if f != power]))
        known = {symbols["n"]: upper, symbols["b"]: ONE}
    free = [each for each in symbols.values() if each not in known]

    def at(doubled: Expr | None) -> tuple[Binder, Form]:
        own = substitute(kernel, known | {each: Rational(1 + (each == doubled)) for each in free})
        assert isinstance(own, Binder)
        return own, _growth(scope, own, own.body)

    plain, start = at(None)
    target = _growth(scope, plain, whole.at(plain.variable)) - start
    found = combination([at(each)[1] - start for each in free], target, plain.variable)
    if found is None:
        return None
    values = known | {each: (c + 1).term for each, c in zip(free, found, strict=True)}
    values |= {symbols["b"]: power.parts[0]} if known else {}
    return tuple(values[each] for each in symbols.values())


def _by_substitution(goal: Goal, whole: Binder) -> Iterator[Equation]:
    """A change of variable that turns one side's integral or series into the other's."""
    scope, sides = goal.scope, goal.statement.claim.sides
    others = [p for side in sides if whole not in walk(side) for p in walk(side) if is_open(p)]
    wanted = set(scope.form(goal.claim.gap).atoms())
    for other in others if not whole.variable.range.is_finite else ():
        for path in islice(_paths(whole, other), MAX_PATHS) if other.head == whole.head else ():
            rule = Substitute(whole, path)
            if equation := scope.attempt(rule.equation, goal):
                form = scope.attempt(scope.form, equation.gap)
                if form and {atom for atom in form.atoms() if is_open(atom)} <= wanted:
                    yield equation, Certificate(rule)


def _paths(whole: Binder, other: Expr) -> Iterator[Expr]:
    assert isinstance(other, Binder)
    u, old, new = other.variable, whole.parts[2:], other.parts[2:]
    if whole.head == "sum":
        yield other.of(u - (u.range.lower or ZERO) + (whole.variable.range.lower or ZERO))
        return
    bodies = [u, -u, *(p for p in walk(other.body) if u in p.variables and p.size < 40)]
    if not any(map(infinite, (*old, *new))):
        bodies.insert(0, old[0] + (u - new[0]) * (old[1] - old[0]) / (new[1] - new[0]))
    for body, ends in product(dict.fromkeys(bodies), (new, new[::-1])):
        if ends is new or body == -u:
            yield integral(other.of(body).at, *ends, other)


@lru_cache(maxsize=2**8)
def value_of(whole: Expr) -> Proof | None:
    """A proof of the closed form of an integral or series of numbers."""

    def search(goal: Goal) -> Certificate | None:
        goal, lemmas = worked_out(goal)
        found.append(goal.scope.form(goal.claim.left).term)
        return after(lemmas, PLAIN)

    def setting(value: Expr) -> StatementPremises:
        return StatementPremises(Statement(Comparison(whole, NIL, value), lemmas=lemma), budget)

    found: list[Expr] = []
    budget = Budget(NUMBER_WORK)
    try:
        setting(ZERO).run(search, [])
        if any(map(is_open, walk(found[-1]))):
            return None
        proof = setting(found[-1]).check(search)
    except (UndecidedError, LimitError):
        return None
    return proof if proof and not proof.conditions else None
