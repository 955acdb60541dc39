"""The rules of proof. Each takes a goal to the goals that together imply it, or refuses.

A certificate is a tree of rules. Every term in it is normalised before it is relied on, which
shows that it has a value.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

from symagg.errors import UndecidedError
from symagg.kernel.dimensions import SCALAR
from symagg.kernel.integrals import rebuilt, runs_forward
from symagg.kernel.normal import Normaliser
from symagg.kernel.operators import OPERATORS, is_whole
from symagg.kernel.polynomial import PolynomialProblem
from symagg.kernel.propositions import (
    ANY,
    NEGATIVE,
    NIL,
    NONNEGATIVE,
    NONZERO,
    POSITIVE,
    Comparison,
    Fact,
    Signs,
    bounds,
    plus,
    times,
)
from symagg.kernel.ring import divides
from symagg.kernel.scope import Premise
from symagg.kernel.statement import Statement, check_fact
from symagg.kernel.terms import (
    AVERAGES,
    OPTIMA,
    Binder,
    Declaration,
    Expr,
    Operation,
    Range,
    Unknown,
    Variable,
    matmul,
    ordered,
    substitute,
    symbols_of,
    total,
    walk,
)

# Each bound and optimum, with the bound that is finite if it has a value.
_BOUNDS = {"sup": "sup", "inf": "inf", "argmax": "sup", "argmin": "inf"}


class RefusedError(UndecidedError):
    """A certificate that does not prove its goal."""


def require(condition: object, otherwise: str) -> None:
    if not condition:
        raise RefusedError(f"the kernel refused a step: {otherwise}")


@dataclass(frozen=True)
class Goal:
    """To show `claim` in a scope, for the values of the `local` variables that the scope allows."""

    statement: Statement
    scope: Normaliser
    claim: Comparison
    local: tuple[Variable, ...] = ()

    def to(self, term: Expr, signs: Signs) -> Goal:
        return replace(self, claim=Comparison(term, signs))

    def assuming(self, *facts: Fact, rewrites: bool = False) -> Goal:
        """The goal with further premises, of which only the first may rewrite."""
        start = len(self.scope.premises)
        premises = (Premise(f, 1 << start + k, rewrites and not k) for k, f in enumerate(facts))
        return replace(self, scope=self.scope.extended(*premises))

    def fixing(self, span: Range, random: bool = False) -> tuple[Goal, Variable]:
        variable = Variable(-2 - len(self.local), span, random)
        return replace(self, local=(*self.local, variable)), variable

    def admit(self, *terms: Expr) -> None:
        """Refuse a term that is ill sorted, or speaks of a variable that no rule has fixed."""
        for term in terms:
            check_fact(Fact(Comparison(term, ANY)), self.local)

    def is_about(self, term: Expr) -> bool:
        return not self.scope.form(self.claim.gap) - self.scope.form(term)


class Rule:
    def subgoals(self, goal: Goal) -> list[Goal]:
        raise NotImplementedError


class Certificate(NamedTuple):
    """A rule, and a certificate for each goal that it leaves."""

    rule: Rule
    parts: tuple[Certificate, ...] = ()


@dataclass(frozen=True)
class Plain(Rule):
    """The claim holds by its normal form and the plain signs."""

    def subgoals(self, goal: Goal) -> list[Goal]:
        require(goal.scope.meets(goal.claim), "the sign is not plain")
        return []


@dataclass(frozen=True)
class Combine(Rule):
    """The gap is multiple * part + rest. Side condition: their signs give those claimed."""

    multiple: Comparison
    part: Comparison
    rest: Signs

    def subgoals(self, goal: Goal) -> list[Goal]:
        goal.admit(self.multiple.gap, self.part.gap)
        signs = plus(times(self.multiple.signs, self.part.signs), self.rest)
        require(signs <= goal.claim.signs, "the signs do not add up")
        rest = goal.to(goal.claim.gap - self.multiple.gap * self.part.gap, self.rest)
        return [replace(goal, claim=self.multiple), replace(goal, claim=self.part), rest]


def applied(goal: Goal, guards: Iterable[Comparison], known: Comparison) -> list[Goal]:
    """Side condition: the goal is the fact, or if that is an equation, a multiple of it."""
    require(known.signs <= goal.claim.signs, "the fact is weaker than the goal")
    ours, theirs = goal.scope.form(goal.claim.gap), goal.scope.form(known.gap)
    multiple = known.signs == NIL and theirs and divides(theirs.top, ours.top)
    require(multiple or not ours - theirs, "the fact is about something else")
    return [replace(goal, claim=guard) for guard in guards]


@dataclass(frozen=True)
class Instantiate(Rule):
    """A premise, at values of its variables. It leaves their ranges and its guards to be shown."""

    position: int
    members: tuple[Expr, ...] = ()

    def subgoals(self, goal: Goal) -> list[Goal]:
        goal.admit(*self.members)
        require(0 <= self.position < len(goal.scope.premises), "there is no such premise")
        fact, bit, _ = goal.scope.premises[self.position]
        require(len(self.members) == len(fact.variables), "each variable needs a value")
        goal.scope.shared.used |= bit
        return applied(goal, *fact.at(self.members))


def lemma_symbols(lemma: Fact) -> list[Declaration]:
    return ordered(symbols_of(lemma.terms))


@dataclass(frozen=True)
class Lemma(Rule):
    """A lemma, with terms for its symbols in the order of their names. It leaves its guards."""

    name: str
    terms: tuple[Expr, ...]

    def instance(self, statement: Statement) -> tuple[list[Comparison], Comparison]:
        lemma = statement.lemmas(self.name)
        symbols = list(map(Unknown, lemma_symbols(lemma)))
        require(len(symbols) == len(self.terms), "each symbol needs a term")
        values = dict(zip(symbols, self.terms, strict=True))
        for symbol, term in values.items():
            fits = [size == 1 for size in symbol.shape] == [size == 1 for size in term.shape]
            require(fits and term.random <= symbol.random, "a term is not of its symbol's sort")
            require(is_whole(term) >= is_whole(symbol), "a term is not known to be whole")
        return [guard.at(values) for guard in lemma.guards], lemma.comparison.at(values)

    def subgoals(self, goal: Goal) -> list[Goal]:
        goal.admit(*self.terms)
        return applied(goal, *self.instance(goal.statement))


@dataclass(frozen=True)
class Have(Rule):
    """Show a fact, then go on with it.

    Side conditions: no guard is random, since the proof could take it inside a mean; only an
    equation rewrites; and only a statement says that a power has a value, since 0^-1 has a form.
    """

    fact: Fact
    rewrites: bool = False

    def subgoals(self, goal: Goal) -> list[Goal]:
        check_fact(self.fact, goal.local)
        require(not any(guard.gap.random for guard in self.fact.guards), "a guard is random")
        stated = (self.fact.comparison, *self.fact.guards)
        require(all(each.signs != ANY for each in stated), "it compares nothing")
        require(self.fact.comparison.signs == NIL or not self.rewrites, "it is no equation")
        return [generic(goal, self.fact), goal.assuming(self.fact, rewrites=self.rewrites)]


def generic(goal: Goal, fact: Fact) -> Goal:
    """The goal of a fact, at new local variables that meet its guards."""
    values: dict[Variable, Expr] = {}
    for variable in fact.variables:
        goal, values[variable] = goal.fixing(variable.range.map(lambda t: substitute(t, values)))
    guards = (Fact(guard.at(values)) for guard in fact.guards)
    return replace(goal.assuming(*guards), claim=fact.comparison.at(values))


@dataclass(frozen=True)
class Cases(Rule):
    """A term is at least 0, or below it. Side conditions: it has a value, and is not random."""

    term: Expr

    def subgoals(self, goal: Goal) -> list[Goal]:
        goal.admit(self.term)
        goal.scope.form(self.term)
        require(not self.term.random, "the cases differ from outcome to outcome")
        require(self.term.shape == SCALAR, "the cases differ from entry to entry")
        return [goal.assuming(Fact(Comparison(self.term, s))) for s in (NONNEGATIVE, NEGATIVE)]


@dataclass(frozen=True)
class Termwise(Rule):
    """The gap is this sum, mean, integral or bound, and what stands inside has the sign claimed.

    Side conditions: the signs are not those of !=; a strict one needs a mean, or a finite sum with
    a member; and an integral runs forward.
    """

    whole: Expr

    @property
    def spread(self) -> Expr:
        """The whole, taken of each written term of its body, before their denominators merge."""
        whole = self.whole
        place = int(isinstance(whole, Binder))
        before, (body, *after) = whole.parts[:place], whole.parts[place:]
        terms = body.parts if body.head == "add" and whole.head not in ("sup", "inf") else (body,)
        return total([whole.with_parts(*before, term, *after) for term in terms])

    def subgoals(self, goal: Goal) -> list[Goal]:
        whole, signs = self.whole, goal.claim.signs
        goal.admit(whole)
        require(whole.head in ("sum", "integral", "sup", "inf", *AVERAGES), "it is no sum or mean")
        require(goal.is_about(self.spread), "the goal is about something else")
        require(not signs >= NONZERO, "terms of both signs could cancel")
        if not isinstance(whole, Binder):
            return [goal.to(whole.parts[0], signs)]
        if whole.parts[2:]:
            whole = rebuilt(whole)
            require(signs == NIL or runs_forward(goal.scope, whole), "it may run backward")
        span = whole.variable.range
        inner, variable = goal.fixing(span)
        inhabited = [] if 0 in signs else [goal.to(span.size - len(span.excluding), POSITIVE)]
        return [inner.to(whole.at(variable), signs), *inhabited]


@dataclass(frozen=True)
class Attain(Rule):
    """Name a member at which a minimum or maximum is attained, and at which it bounds the rest.

    Side conditions: the extremum has a value, and the member is random if the extremum is.
    """

    extremum: Expr

    def subgoals(self, goal: Goal) -> list[Goal]:
        term = self.extremum
        goal.admit(term)
        require(term.head in ("min", "max") and isinstance(term, Binder), "it is no extremum")
        assert isinstance(term, Binder)
        goal.scope.form(term)
        goal, member = goal.fixing(term.variable.range, term.random)
        best = term.at(member)
        gap = term.body - best if term.head == "min" else best - term.body
        bound = Fact(Comparison(gap, NONNEGATIVE), (term.variable,))
        return [goal.assuming(Fact(Comparison(term, NIL, best)), bound, rewrites=True)]


@dataclass(frozen=True)
class Extreme(Rule):
    """A supremum or infimum bounds its body, and the body at an optimum is such a bound.

    Side condition: the term has a value. Over a range that is not finite, only a bound that the
    statement writes is taken to have one, so the term must come from such.
    """

    term: Expr

    def subgoals(self, goal: Goal) -> list[Goal]:
        term = self.term
        goal.admit(term)
        require(term.head in _BOUNDS, "it is no bound or optimum")
        assert isinstance(term, Binder)
        require(_is_written(goal, term), "it is not known to be finite, or to be attained")
        x = term.variable
        bound = Binder(_BOUNDS[term.head], x, term.body)
        gap = term.body - bound if bound.head == "inf" else bound - term.body
        facts = [Fact(Comparison(gap, NONNEGATIVE), (x,))]
        if term.head in OPTIMA:
            facts += map(Fact, (Comparison(term.at(term), NIL, bound), *bounds(term, x.range)))
        return [goal.assuming(*facts)]


def _is_written(goal: Goal, term: Expr) -> bool:
    """Whether each bound in the form of a term is one of the statement's, or in the form of one."""

    def within(terms: Iterable[Expr]) -> list[Binder]:
        found = (part for each in terms for part in walk(each) if isinstance(part, Binder))
        return [b for b in found if b.head in _BOUNDS and not b.variable.range.is_finite]

    scope, statement = goal.scope, goal.statement
    needed = within([scope.form(term).term])
    written = within(t for f in (Fact(statement.claim), *statement.hypotheses) for t in f.terms)
    written += [Binder(_BOUNDS[each.head], each.variable, each.body) for each in written]
    written += within(filter(None, (scope.attempt(scope.canonical, each) for each in written)))

    def is_met(own: Expr) -> bool:
        return any(_is_instance(own, each, each.variables) for each in written)

    return is_met(term) or all(map(is_met, needed))


def _is_instance(term: Expr, pattern: Expr, free: frozenset[Variable]) -> bool:
    """Whether a term is a pattern with terms for its `free` variables, whatever it binds."""
    if pattern in free:
        return True
    alike = term.head == pattern.head or type(term) is type(pattern) is Variable
    pairs = zip(term.parts, pattern.parts, strict=False)
    fits = alike and len(term.parts) == len(pattern.parts)
    return fits and all(_is_instance(*pair, free) for pair in pairs)


@dataclass(frozen=True)
class Invertible(Rule):
    """A matrix is 0 if its product with another is. Side condition: the other has an inverse."""

    factor: Expr
    on_the_left: bool

    def subgoals(self, goal: Goal) -> list[Goal]:
        goal.admit(self.factor)
        require(goal.claim.signs == NIL, "it is no equation")
        goal.scope.form(Operation("inverse", self.factor))
        pair = self.factor, goal.claim.gap
        return [goal.to(matmul(*(pair if self.on_the_left else pair[::-1])), NIL)]


@dataclass(frozen=True)
class Rising(Rule):
    """a - b and f(a) - f(b) have one sign. Side conditions: f rises, and has both values."""

    function: str
    a: Expr
    b: Expr

    @property
    def images(self) -> Expr:
        return Operation(self.function, self.a) - Operation(self.function, self.b)

    def subgoals(self, goal: Goal) -> list[Goal]:
        images = self.images
        goal.admit(images)
        require(OPERATORS[self.function].rising, "the function does not rise")
        forwards = goal.is_about(images)
        require(forwards or goal.is_about(self.a - self.b), "the goal is about something else")
        return [goal.to(self.a - self.b if forwards else images, goal.claim.signs)]


@dataclass(frozen=True)
class Polynomial(Rule):
    """z3 finds that these comparisons cannot hold while the claim fails. It leaves them to show."""

    given: tuple[Comparison, ...]

    def subgoals(self, goal: Goal) -> list[Goal]:
        goal.admit(*(each.gap for each in self.given))
        denial = goal.claim._replace(signs=ANY - goal.claim.signs)
        facts = [(goal.scope.form(each.gap), each.signs) for each in (denial, *self.given)]
        impossible = goal.scope.remembered(
            (self, goal.claim), lambda: PolynomialProblem(goal.scope, facts).is_impossible()
        )
        require(impossible, "z3 found no contradiction")
        return [replace(goal, claim=each) for each in self.given]


RULES = (
    *(Plain, Combine, Instantiate, Lemma, Have, Cases, Termwise),
    *(Attain, Extreme, Invertible, Rising, Polynomial),
)
