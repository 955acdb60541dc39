"""From a statement to its first goal, and from a certificate for that goal to a proof."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from symagg.errors import UndecidedError
from symagg.kernel import limits
from symagg.kernel.budget import STEP, Budget
from symagg.kernel.domains import Condition, Need, conditions, implied, positive_base, without_idle
from symagg.kernel.integration import Antiderivative, Substitute
from symagg.kernel.normal import Normaliser
from symagg.kernel.powers import has_power
from symagg.kernel.propositions import ANY, NIL, Comparison, Fact
from symagg.kernel.ring import Layout, Restart
from symagg.kernel.rules import RULES, Certificate, Goal, Have, Rule, generic, require
from symagg.kernel.scope import Premise, Workspace
from symagg.kernel.statement import LIMITS, Statement
from symagg.kernel.terms import OVER_OUTCOMES, Binder, Rational, infinite, walk
from symagg.kernel.variation import Concave, Induct, Least


class Line(NamedTuple):
    """One checked step: its goal, the rule for it, and the steps for what the rule left."""

    goal: Goal
    rule: Rule
    parts: tuple[Line, ...]
    premises: tuple[Fact, ...]  # Those that the rule itself used.

    def rules(self) -> Iterator[Rule]:
        yield self.rule
        yield from (rule for part in self.parts for rule in part.rules())


@dataclass(frozen=True)
class Proof:
    """The claim holds wherever the hypotheses at the positions `used`, and the `conditions`, do."""

    statement: Statement
    used: tuple[int, ...]
    conditions: tuple[Condition, ...]
    line: Line
    by_series: bool  # Whether a limit was taken by its leading terms.


class StatementPremises:
    """The premises of a statement: its hypotheses, what they imply, and its side conditions.

    A hypothesis implies what it needs in order to have a value. The claim may assume the same
    of itself, as side conditions. Only an equation may also assume that the usual formulas apply.
    """

    def __init__(self, statement: Statement, budget: Budget) -> None:
        # The search for an inequality meets many atoms, and to widen the ring starts it again.
        self.layout = Layout(32 if statement.claim.signs == NIL else 128)
        self.statement, self.budget = statement, budget
        self._scopes: dict[tuple[Fact, ...], Normaliser] = {}
        facts = dict(zip(statement.hypotheses, range(len(statement.hypotheses)), strict=True))
        for fact, position in list(facts.items()):
            for inner in implied(*fact.comparison.sides):
                whole = Fact(inner[0], fact.variables + inner.variables, fact.guards + inner.guards)
                if len(set(whole.variables)) == len(whole.variables):
                    facts.setdefault(whole, position)
        self.given, self.positions = list(facts), list(facts.values())
        needs = conditions(*statement.claim.sides)
        self.conditions = [
            Condition(without_idle(fact), need)
            for fact, need in needs
            if need != Need.USUAL or statement.claim.signs == NIL
        ]
        self.has_limit = any(part.head in LIMITS for part in walk(statement.claim.gap))

    def run[Result](
        self, work: Callable[[Goal], Result], assumed: list[Condition] | None = None
    ) -> Result:
        """The result of `work` on the claim as written, with all side conditions or some."""
        granted = self.conditions if assumed is None else assumed
        facts = (*self.given, *dict.fromkeys(each.fact for each in granted))
        while True:  # Until the layout is settled.
            self.budget.spend(20 * STEP)
            if (scope := self._scopes.get(facts)) is None:
                shared = Workspace(self.layout, self.budget, self.statement)
                premises = tuple(Premise(fact, 1 << k) for k, fact in enumerate(facts))
                scope = self._scopes[facts] = Normaliser(shared, premises)
            scope.shared.used = 0
            try:
                return work(Goal(self.statement, scope, self.statement.claim))
            except Restart:
                self._scopes.clear()

    def without_limits(self, goal: Goal) -> Comparison:
        claim = self.statement.claim
        return claim.map(lambda side: limits.taken(goal.scope, side)) if self.has_limit else claim

    def opened(self, goal: Goal) -> Goal:
        """The first goal. An infinite side compares as its sign does with 0 times a finite side.

        Side condition: nothing that may be infinite stands against infinity.
        """
        claim = self.without_limits(goal)
        if any(map(infinite, claim.sides)):
            if any(part.head in OVER_OUTCOMES for part in walk(claim.gap)):
                raise UndecidedError("a mean is not known to be finite")
            if any(
                isinstance(p, Binder) and not p.variable.range.is_finite for p in walk(claim.gap)
            ):
                raise UndecidedError("an integral, a series or a bound is not known to be finite")
            claim = claim.map(lambda s: Rational(infinite(s)) if infinite(s) else s * 0)
        return replace(goal, claim=claim)

    @cached_property
    def unmet(self) -> tuple[tuple[Condition, ...], int]:
        """The side conditions that the hypotheses do not plainly meet, and what the rest used."""

        def work(goal: Goal) -> tuple[tuple[Condition, ...], int]:
            left = [each for each in self.conditions if not is_plain(goal, each.fact)]
            return tuple(left), goal.scope.shared.used

        return self.run(work, []) if self.conditions else ((), 0)

    def check(self, search: Callable[[Goal], Certificate | None]) -> Proof | None:
        """The proof that `search` finds for the first goal, once every step has been checked."""

        def work(written: Goal) -> tuple[Line, int] | None:
            goal = self.opened(written)
            used = goal.scope.shared.used
            if (certificate := search(goal)) is None:
                return None
            line, more = _checked(goal, certificate)
            return line, used | more

        if (found := self.run(work)) is None:
            return None
        unmet, also = self.unmet
        used = {k for bit, k in enumerate(self.positions) if (found[1] | also) >> bit & 1}
        ends = any(isinstance(rule, Antiderivative | Substitute) for rule in found[0].rules())
        by_series = self.has_limit or ends
        return Proof(self.statement, tuple(sorted(used)), unmet, found[0], by_series)


def check(statement: Statement, certificate: Certificate) -> Proof:
    """The proof that a certificate gives, worked from nothing. Raises an error if it gives none."""
    proof = StatementPremises(statement, Budget()).check(lambda _: certificate)
    assert proof is not None
    return proof


def is_plain(goal: Goal, fact: Fact) -> bool:
    """Whether a fact plainly holds, or plainly never applies."""
    if fact.comparison.signs == ANY:
        scope, power = (inner := generic(goal, fact)).scope, inner.claim.left
        if scope.attempt(lambda: has_power(scope, *map(scope.form, power.parts))):
            return True
        fact = positive_base(fact)
    options = [guard._replace(signs=ANY - guard.signs) for guard in fact.guards]
    for comparison in (*options, fact.comparison):
        inner = generic(goal, Fact(comparison, fact.variables))
        if inner.scope.attempt(inner.scope.meets, inner.claim):
            return True
    return False


def _checked(goal: Goal, certificate: Certificate) -> tuple[Line, int]:
    """The lines of a proof, and the bits of the goal's premises that it used."""
    rule, shared, premises = certificate.rule, goal.scope.shared, goal.scope.premises
    require(
        type(rule) in (*RULES, Antiderivative, Substitute, Least, Concave, Induct),
        "there is no such rule",
    )
    shared.used = 0
    subgoals = rule.subgoals(goal)
    used = shared.used
    require(len(subgoals) == len(certificate.parts), "each goal needs a certificate")
    parts = [_checked(*pair) for pair in zip(subgoals, certificate.parts, strict=True)]
    if isinstance(rule, Have) and not parts[1][1] >> len(premises) & 1:
        return parts[1]  # The fact was not needed.
    cited = tuple(premise.fact for premise in premises if premise.bit & used)
    for _, more in parts:
        used |= more
    return Line(goal, rule, tuple(line for line, _ in parts), cited), used
