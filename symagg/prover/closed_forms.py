"""Equations that work out integrals and series: by a known kernel, an antiderivative, or a change
of variable."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import islice, product

from symagg.errors import LimitError, UndecidedError
from symagg.kernel.budget import Budget
from symagg.kernel.integration import Antiderivative, Substitute
from symagg.kernel.proof import Proof, StatementPremises
from symagg.kernel.propositions import ANY, NIL, NONZERO, POSITIVE, Comparison, Fact
from symagg.kernel.ring import Form, divides
from symagg.kernel.rules import (
    Cases,
    Certificate,
    Goal,
    Have,
    Instantiate,
    Lemma,
    generic,
    lemma_symbols,
)
from symagg.kernel.statement import Statement
from symagg.kernel.terms import ONE, ZERO, Binder, Expr, infinite, integral, substitute, total, walk
from symagg.prover import kernels
from symagg.prover.antiderivatives import antiderivative
from symagg.prover.equations import Lemmas, after, eliminate
from symagg.prover.moves import PLAIN, Known, linear_parts, scaled, until_stuck
from symagg.prover.search import Search
from symagg.statements.lemmas import lemma

GUARD_WORK = 60_000
NUMBER_WORK = 3_000_000
MAX_PATHS = 10
MAX_NESTED = 6
MAX_ATTEMPTS = 40  # Of a method at an integral or series, for one claim.

Equation = tuple[Comparison, Certificate]
Method = Callable[[Goal, Binder], Iterator[Equation]]


def _is_of_kind(term: Expr) -> bool:
    """Whether a term is an integral between two points, a series, or a binomial sum."""
    if not isinstance(term, Binder):
        return False
    if term.head == "sum" and term.variable.range.is_finite:
        parts = (part for part in walk(term.body) if term.variable in part.variables)
        return any(part.head in ("binomial", "gamma", "factorial") for part in parts)
    return term.head == "sum" or (term.head == "integral" and bool(term.parts[2:]))


def is_open(term: Expr) -> bool:
    """Whether it is of that kind, and depends on no variable that is still bound."""
    return _is_of_kind(term) and all(each.serial < 0 for each in term.variables)


def _open_in(*terms: Expr) -> list[Binder]:
    parts = dict.fromkeys(part for term in terms for part in walk(term))
    return [part for part in parts if isinstance(part, Binder) and is_open(part)]


def _atoms(goal: Goal, term: Expr) -> list[Binder]:
    form = goal.scope.attempt(goal.scope.form, term)
    return _open_in(*form.atoms()) if form else []


def worked_out(goal: Goal) -> tuple[Goal, Lemmas]:
    """The goal with a rewrite for each equation in scope, and each closed form that it needs."""
    return goal.scope.remembered((worked_out, goal.claim), _worked_out, goal)


def _worked_out(start: Goal) -> tuple[Goal, Lemmas]:
    gap = start.claim.gap
    stated = [p.fact.comparison.gap for p in start.scope.premises if not p.fact.variables]
    stated = [each for each in stated if each.symbols & gap.symbols and _open_in(each)]
    goal, lemmas = eliminate(start)
    for fact in _nested(goal) if any(_open_within(gap)) else ():
        inner = generic(goal, fact)
        solved, steps = _solved(inner, [], _open_in(inner.claim.left), [])
        value = solved.scope.form(inner.claim.left).term
        if not _open_in(value):
            value = substitute(value, {inner.local[-1]: fact.variables[0]})
            rule = Have(fact._replace(comparison=fact.comparison._replace(right=value)), True)
            goal, lemmas = rule.subgoals(goal)[1], [*lemmas, (rule, after(steps, PLAIN))]
    written = _open_in(gap, *stated)
    if not (written or any(_open_within(gap))) or not goal.scope.form(gap):
        return goal, lemmas
    # What a hypothesis says of an integral is of most use once that has been worked out.
    goal, lemmas = (start, []) if stated else (goal, lemmas)
    for fact in list(_hidden_signs(goal)):
        goal, lemmas = goal.assuming(fact), [*lemmas, (Have(fact), PLAIN)]
    goal, lemmas = _solved(goal, lemmas, written, stated)
    return _restated(goal, lemmas, stated) if stated else (goal, lemmas)


def _hidden_signs(goal: Goal) -> Iterator[Fact]:
    """That a written sum such as b + (x - m)^2 is positive, which its normal form does not show."""
    scope = goal.scope
    for part in walk(goal.claim.gap):
        has_square = (
            part.head == "add"
            and part.shape == ONE.shape
            and any(each.head == "pow" for each in walk(part))
        )
        positive = Comparison(part, POSITIVE)
        if has_square and not part.variables and not _open_in(part) and scope.meets_all([positive]):
            yield from () if scope.shows(scope.form(part), POSITIVE) else (Fact(positive),)


def _open_within(term: Expr) -> Iterator[Fact]:
    """The integrals and series that depend on the variable of one sum or integral around them."""
    for outer in (part for part in walk(term) if isinstance(part, Binder) and not part.variables):
        for part in walk(outer.body):
            if part.variables == {outer.variable} and _is_of_kind(part):
                yield Fact(Comparison(part, NIL), (outer.variable,))


def _nested(goal: Goal) -> list[Fact]:
    return list(islice(_open_within(goal.scope.form(goal.claim.gap).term), MAX_NESTED))


def _solved(
    goal: Goal, lemmas: Lemmas, written: list[Binder], stated: list[Expr]
) -> tuple[Goal, Lemmas]:
    gap = goal.claim.gap
    # A whole that is one piece has no other antiderivative as that piece.
    pieces = (_atoms(goal, whole) for whole in written)
    lone = (own[0] for own in pieces if len(own) == 1 and own[0] not in written)
    tried: set[tuple[Method, Binder]] = {(_by_antiderivative, piece) for piece in lone}
    while len(tried) < MAX_ATTEMPTS:
        wanted = list(dict.fromkeys(a for each in (gap, *stated) for a in _atoms(goal, each)))
        attempts = (each for each in _attempts(goal, written, wanted) if each not in tried)
        if not wanted or (attempt := next(attempts, None)) is None:
            break
        tried.add(attempt)
        method, whole = attempt
        rewrites = (_rewrite(goal, each, whole, wanted) for each in method(goal, whole))
        if found := next(filter(None, until_stuck(rewrites)), None):
            tried.update((each, whole) for each in (_by_kernel, _by_antiderivative))
            goal, lemmas = found[0].subgoals(goal)[1], [*lemmas, found]
    return goal, lemmas


def _restated(goal: Goal, lemmas: Lemmas, stated: list[Expr]) -> tuple[Goal, Lemmas]:
    """The hypotheses with the closed forms put in, and then the rewrites that equations give."""
    for position, (fact, _, _) in enumerate(goal.scope.premises if lemmas else ()):
        if fact.comparison.gap in stated and fact.comparison.signs != ANY and not fact.guards:
            form = goal.scope.attempt(goal.scope.form, fact.comparison.gap)
            if form and goal.scope.attempt(goal.scope.form, form.term):
                rule = Have(Fact(Comparison(form.term, fact.comparison.signs)))
                lemmas = [*lemmas, (rule, Certificate(Instantiate(position)))]
                goal = goal.assuming(rule.fact)
    goal, more = eliminate(goal)
    return goal, lemmas + more


def _attempts(
    goal: Goal, written: list[Binder], wanted: list[Binder]
) -> Iterator[tuple[Method, Binder]]:
    """First what is written, then its pieces, then all the pieces over one range together."""
    needed = [whole for whole in written if set(wanted).intersection(_atoms(goal, whole))]
    for whole in (*needed, *sorted(wanted, key=lambda atom: -atom.size)):
        yield from ((method, whole) for method in (_by_kernel, _by_antiderivative))
    form = goal.scope.form(goal.claim.gap)
    for ends in dict.fromkeys(atom.parts[2:] for atom in wanted if atom.head == "integral"):
        pieces = form.pieces(lambda atom: atom in wanted)
        own = [(c, p.term) for c, p in pieces if p.term in wanted and p.term.parts[2:] == ends]
        if len(own) > 1:
            x = own[0][1].parts[0]
            body = total([c.term * atom.at(x) for c, atom in own])  # type: ignore[attr-defined]
            yield _by_antiderivative, own[0][1].of(body)  # type: ignore[attr-defined]
    yield from ((_by_substitution, whole) for whole in needed)


def _rewrite(
    goal: Goal, found: Equation, whole: Binder, wanted: list[Binder]
) -> tuple[Have, Certificate] | None:
    """An equation, solved for the largest piece of the whole that is wanted."""
    (equation, proof), scope = found, goal.scope
    form: Form = scope.form(equation.gap)
    ring, degrees = form.ring, form.ring.degrees(form.top)
    own = (atom for atom in _atoms(goal, whole) if atom in wanted and degrees.get(atom) == 1)
    for atom in sorted(own, key=lambda atom: (-atom.body.size, atom.key)):
        slope, rest = map(ring.form, linear_parts(ring, form.top, atom))
        if scope.shows(slope, NONZERO):
            solved = Comparison(atom, NIL, (-rest / slope).term)
            if (own_form := scope.attempt(scope.form, solved.gap)) is None:
                return Have(Fact(equation)), proof  # Expanding has hidden that it has a value.
            if not divides(form.top, own_form.top):
                multiple = Known(ring.form(form.bottom) / slope, ANY)
                proof = scaled(multiple, form, NIL)(proof)  # type: ignore[assignment]
            return Have(Fact(solved), rewrites=True), proof
    return None


def _by_antiderivative(goal: Goal, whole: Binder) -> Iterator[Equation]:
    scope = goal.scope
    if whole.head != "integral" or whole.shape != ONE.shape or not scope.form(whole.body):
        return
    if primitive := antiderivative(scope, whole.body, whole.variable):
        rule = Antiderivative(whole.of(primitive))
        yield scope.remembered(rule, rule.equation, scope), Certificate(rule)


def _by_kernel(goal: Goal, whole: Binder) -> Iterator[Equation]:
    scope = goal.scope
    for name, values in kernels.instances(scope, whole):
        rule = Lemma(name, tuple(values[str(s.name)] for s in lemma_symbols(lemma(name))))
        if (found := scope.attempt(rule.instance, goal.statement)) is None:
            continue
        guards, equation = found
        if scope.attempt(_is_multiple, goal, whole, equation.left):
            proofs = [scope.attempt(_guard, goal.to(each.gap, each.signs)) for each in guards]
            if all(proofs):
                yield equation, Certificate(rule, tuple(filter(None, proofs)))


def _guard(goal: Goal) -> Certificate | None:
    """A short search. Convergence often rests on a hypothesis such as |r| < 1."""
    if found := Search(goal, GUARD_WORK).prove(goal):
        return found
    stated = (p.fact.comparison.gap for p in goal.scope.premises if not p.fact.variables)
    sizes = (part for each in stated for part in walk(each) if part.head == "abs")
    for size in (each for each in sizes if each.symbols & goal.claim.gap.symbols):
        rule = Cases(size.parts[0])
        if all(case.scope.meets(case.claim) for case in rule.subgoals(goal)):
            return Certificate(rule, (PLAIN, PLAIN))
    return None


def _is_multiple(goal: Goal, whole: Binder, kernel: Binder) -> bool:
    """Whether two bodies differ by a constant factor, where the whole runs."""
    ratio = goal.scope.form(whole.body) / goal.scope.form(kernel.at(whole.variable))
    return not any(whole.variable in atom.variables for atom in ratio.atoms())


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


@lru_cache(maxsize=2**10)
def value_of(whole: Expr) -> Proof | None:
    """A proof of the closed form of an integral or series of numbers."""

    def search(written: Goal) -> tuple[Expr, Lemmas]:
        goal, lemmas = worked_out(written)
        return goal.scope.form(whole).term, lemmas

    def setting(value: Expr) -> StatementPremises:
        return StatementPremises(Statement(Comparison(whole, NIL, value), lemmas=lemma), budget)

    budget = Budget(NUMBER_WORK)
    try:
        value, lemmas = (first := setting(ZERO)).run(search, [])
        if any(isinstance(part, Binder) for part in walk(value)):
            return None
        second = setting(value)
        second.layout = first.layout  # So that the rewrites meet the same atoms.
        proof = second.check(lambda _: after(lemmas, PLAIN))
    except UndecidedError, LimitError:
        return None
    return proof if proof and not proof.conditions else None
