"""The order in which a claim is put to proof and to refutation, and the verdict that results."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from symagg import terms as written
from symagg.errors import LimitError, SymaggError, UndecidedError
from symagg.kernel.budget import MAX_WORK, Budget
from symagg.kernel.evaluation import rational_value
from symagg.kernel.names import underived
from symagg.kernel.proof import Proof, StatementPremises
from symagg.kernel.propositions import NIL, Fact
from symagg.kernel.refutation import Refutation, refute_numbers
from symagg.kernel.rules import Certificate, Goal, Polynomial, RefusedError
from symagg.kernel.statement import Statement
from symagg.kernel.terms import Expr, Rational, infinite
from symagg.prover import account, conditions, smt
from symagg.prover.closed_forms import worked_out
from symagg.prover.counterexamples import Trials
from symagg.prover.equations import ContradictionError, after, eliminate, multiple_of_one
from symagg.prover.guide import Guide, HopelessError
from symagg.prover.linear import from_premises
from symagg.prover.moves import PLAIN
from symagg.prover.rounds import by_induction, solved
from symagg.prover.search import Search, attained
from symagg.prover.verdict import Verdict, conjunction
from symagg.statements import Context, Elaboration, elaborate
from symagg.statements.convexity import with_parabolas
from symagg.statements.occurrences import parts_of, sizes_in
from symagg.statements.shapes import DeclaredMisfitError
from symagg.terms import Relation, free_indices, free_names
from symagg.terms.printing import text

SEARCH_WORK = 10_000_000
QUICK_WORK = 1_500_000
CHECKING_WORK = 6_000_000
MAX_RESIDUAL_TERMS = 200
FIRST_ATTEMPTS = 8  # At a counterexample, before the longer searches for a proof.
LATER_ATTEMPTS = range(8, 60)
GUESSED_ATTEMPTS = range(3)
_NOTHING_GIVEN = Context()


def decide(
    claim: Relation,
    context: Context = _NOTHING_GIVEN,
    refute: bool = True,
    prune: bool = True,
    work: int = MAX_WORK,
) -> Verdict:
    """Prove or refute a claim. One that is too hard or too large is "undecided".

    Without `refute`, the search for a proof is short and without z3, and no claim is "wrong".
    With `prune`, hypotheses that share no symbols with the claim are left out.
    """
    decisions: list[_Decision] = []

    def spent() -> int:
        return sum(max(work - each.setting.budget.left, 0) for each in decisions)

    try:
        elaboration = elaborate(claim, connected(claim, context) if prune else context)
        decisions = [_Decision(claim, s, elaboration, refute, work) for s in elaboration.statements]
        entries = [each.verdict() for each in decisions]
    except DeclaredMisfitError as error:
        return Verdict(claim, "wrong" if refute else "undecided", str(error))
    except (SymaggError, RecursionError) as error:
        cause = "it is nested too deeply" if isinstance(error, RecursionError) else str(error)
        return Verdict(claim, "undecided", cause, work=spent())
    verdict = replace(conjunction(entries, "entry"), reading=elaboration.reading, work=spent())
    if (
        refute
        and verdict.status == "undecided"
        and (own := with_parabolas(claim, context)) != context
    ):
        found = decide(claim, own, refute, prune, work)
        taken = (text(each) for each in own.hypotheses if each not in context.hypotheses)
        reason = f"with {' and '.join(taken)}, {found.reason}"
        return replace(found, reason=reason) if found.status == "wrong" else verdict
    return verdict


def simplified(term: written.Term, context: Context = _NOTHING_GIVEN) -> written.Term | None:
    """The normal form of a term, wherever it has a value. None if there is none to be had."""
    claim = Relation(term, "=", written.ZERO)
    try:
        elaboration = elaborate(claim, connected(claim, context))
        setting = StatementPremises(elaboration.statements[0], Budget())
        found = setting.run(setting.without_limits).left
        residual = found if infinite(found) else _residual(setting)
    except SymaggError, RecursionError:
        return None
    if residual is None:
        return None
    rational = rational_value(residual)
    return elaboration.display.term(residual if rational is None else Rational(rational))


def connected(claim: Relation, context: Context) -> Context:
    """The context with only the hypotheses that a chain of shared names links to the claim."""

    def names(relation: Relation) -> set[str]:
        sets = {big.over for big in parts_of(relation, written.Big) if big.over}
        sets.update(s.name for s in parts_of(relation, written.Space) if s.kind == "set")
        sets.update(bound.variable for bound in parts_of(relation, written.Bound))
        return set(map(underived, free_names(relation))) | sets

    reached, rest = names(claim), {each: names(each) for each in context.hypotheses}
    while found := [relation for relation, own in rest.items() if own & reached]:
        for relation in found:
            reached |= rest.pop(relation) - (free_indices(relation) - sizes_in(relation))
    # What is said of an index alone restricts the hypotheses that hold it.
    letters = frozenset[str]().union(
        *(free_indices(h) for h in context.hypotheses if h not in rest)
    )
    kept = (
        h
        for h in context.hypotheses
        if h not in rest or (rest[h] & letters and not free_indices(h))
    )
    return replace(context, hypotheses=tuple(kept))


def _residual(setting: StatementPremises) -> Expr | None:
    def work(written: Goal) -> Expr | None:
        goal = worked_out(setting.opened(written))[0]
        form = goal.scope.form(goal.claim.gap)
        return (
            account.factored(form)
            if len(form.top) + len(form.bottom) <= MAX_RESIDUAL_TERMS
            else None
        )

    return setting.run(work)


def _plainly(goal: Goal) -> Certificate | None:
    if goal.claim.signs != NIL:
        return PLAIN if goal.scope.meets(goal.claim) else None
    form = goal.scope.form(goal.claim.gap)
    return multiple_of_one(goal, form) if form else PLAIN


def _by_rules(goal: Goal, work: int, guide: Guide) -> Certificate | None:
    def attempted(own: Goal, share: int = 4, solves: bool = False) -> Certificate | None:
        own, rewrites = eliminate(own) if solves or own.claim.signs == NIL else (own, [])
        proof = own.scope.attempt(Search(own, work // share, guide.refutes).prove, own)
        return proof and after(rewrites, proof)

    def in_closed_form(own: Goal) -> Certificate | None:
        own, forms = solved(own, attempted)
        proof = attempted(own, 2, solves=True) if forms else None
        return proof and after(forms, proof)

    goal, lemmas = worked_out(goal)
    found = (
        from_premises(goal)
        or Search(goal, work).at_once(goal)
        or (Search(goal, work // 8).prove(goal) if goal.claim.signs == NIL else None)
        or by_induction(goal, attempted)
        or in_closed_form(goal)
        or Search(goal, work, guide.refutes).prove(goal)
    )
    return found and after(lemmas, found)


def _by_solver(goal: Goal) -> Certificate | None:
    goal, lemmas = worked_out(goal)
    goal, wrap = attained(goal)
    found = smt.by_solver(goal, Search(goal, QUICK_WORK).prove)
    return (found := found and wrap(found)) and after(lemmas, found)


class _Decision:
    def __init__(
        self,
        claim: Relation,
        statement: Statement,
        elaboration: Elaboration,
        refute: bool,
        work: int,
    ) -> None:
        self.claim, self.statement, self.refute = claim, statement, refute
        self.elaboration, self.display = elaboration, elaboration.display
        self.setting = StatementPremises(statement, Budget(work))
        self.trials, self.hasty = Trials(self.setting), work < MAX_WORK
        self.cause = "no proof and no counterexample was found" if refute else "no proof was found"

    def verdict(self) -> Verdict:
        try:
            return self._search()
        except ContradictionError as clash:
            return self._contradictory(clash.used)

    def _search(self) -> Verdict:
        equation, check = self.statement.claim.signs == NIL, self.setting.check
        proof, found = self._try(check, _plainly), None
        # A false claim would use up the whole search for a proof, so values are tried first.
        early = 1 if equation else FIRST_ATTEMPTS
        if proof is None and not (found := self._try(self.trials.run, range(early))):
            work = SEARCH_WORK if self.refute or not equation else QUICK_WORK
            if self.refute:
                work = min(work, self.setting.budget.left - QUICK_WORK)  # The rest is for z3.
            guide = Guide(self.statement, self.setting.budget, self.hasty)
            proof = self._try(check, partial(_by_rules, work=work, guide=guide))
        if proof is not None:
            return self._proved(proof)
        if not self.refute:
            return Verdict(self.claim, "undecided", self.cause)
        found = found or self._try(self.trials.run, range(early, FIRST_ATTEMPTS))
        return self._wrong(found) if found else self._search_further()

    def _search_further(self) -> Verdict:
        trials, setting = self.trials, self.setting
        found = (
            self._of_numbers()
            or self._try(trials.run, LATER_ATTEMPTS)
            or self._try(trials.at_negative_base)
            or self._try(trials.before_limits)
        )
        if found:
            return self._wrong(found)
        if proof := self._try(setting.check, _by_solver):
            return self._proved(proof)
        guess = self._try(setting.run, lambda goal: smt.guess(setting.opened(goal), lambda _: None))
        if guess and (found := self._try(trials.run, GUESSED_ATTEMPTS, guess)):
            return self._wrong(found)
        if found := self._try(trials.against_claim):
            return self._wrong(found)
        if not trials.held:
            self._try(conditions.check_possible, setting, [])
        if (wanted := conditions.customary(setting)) and self._holds_with(wanted):
            return self._missing(wanted, "which is more than it needs to have a value")
        opaque = sorted(
            str(symbol.name) for symbol in self.statement.claim.gap.symbols if symbol.opaque
        )
        barred = self.statement.barred or (opaque and f"the meaning of {opaque[0]} is not known")
        reason = f"no proof was found, and {barred}" if barred else self.cause
        return Verdict(
            self.claim, "undecided", reason, residual=self._residual(), trials=trials.held
        )

    def _try[Result](self, method: Callable[..., Result], *arguments: object) -> Result | None:
        """The result of a method, or None with its reason kept if it cannot go on."""
        try:
            return method(*arguments)
        except ContradictionError:
            raise
        except RefusedError, HopelessError:
            return None
        except (UndecidedError, LimitError) as error:
            self.cause = str(error)
            return None

    def _holds_with(self, facts: list[Fact]) -> bool:
        statement = replace(self.statement, hypotheses=(*self.statement.hypotheses, *facts))
        setting = StatementPremises(statement, self.setting.budget)
        guide = Guide(statement, setting.budget)
        with suppress(SymaggError, HopelessError):
            if setting.check(partial(_by_rules, work=QUICK_WORK, guide=guide)):
                conditions.check_possible(setting, [])
                return True
        return False

    def _of_numbers(self) -> Refutation | None:
        with suppress(SymaggError):
            if not self.statement.claim.gap.symbols:
                return refute_numbers(self.statement, PLAIN)
        return None

    def _residual(self) -> written.Term | None:
        with suppress(SymaggError):
            if found := _residual(self.setting):
                return self.display.term(found)
        return None

    def _wrong(self, found: Refutation) -> Verdict:
        example = account.counterexample(found, self.elaboration)
        if infinite(found.left) or infinite(found.right):
            return Verdict(self.claim, "wrong", "a side is infinite", counterexample=example)
        reason = "the exact values of the sides say otherwise"
        if example.values:
            stated = bool(self.elaboration.reading.hypotheses)
            reason = "it fails at these values" + ", which meet the hypotheses" * stated
        return Verdict(
            self.claim, "wrong", reason, counterexample=example, residual=self._residual()
        )

    def _missing(self, facts: Sequence[Fact], but: str) -> Verdict:
        wanted = tuple(dict.fromkeys(map(self.display.fact, facts)))
        reason = f"it holds where {' and '.join(map(text, wanted))}, {but}"
        return Verdict(self.claim, "undecided", reason, missing=wanted)

    def _proved(self, proof: Proof) -> Verdict:
        budget = self.setting.budget  # A proof that took all the work still gets its checks.
        budget.left = max(budget.left, CHECKING_WORK)
        hiding = conditions.hiding(self.setting, proof)
        if hiding or not self.trials.held or self.setting.has_limit:
            conditions.check_possible(self.setting, proof.conditions)
        missing, bits = conditions.one_sided(self.setting, proof)
        if missing:
            return self._missing(missing, "but only one side needs that")
        for condition in hiding if self.refute else ():
            if found := self._try(self.trials.outside, condition):
                return self._wrong(found)
        sources = (
            self._sources([*proof.used, *self._positions(bits)]) | self.elaboration.definitions
        )
        needs = [self.display.fact(each.fact) for each in proof.conditions]
        needs += [each for each in self.elaboration.assumed if each in sources]
        used, by_z3 = (
            self._stated_among(sources),
            any(isinstance(r, Polynomial) for r in proof.line.rules()),
        )
        if used:
            grounds = "it follows from the hypotheses"
        elif needs:
            grounds = "it holds wherever the side conditions do"
        else:
            grounds = "it holds for all values" if free_names(self.claim) else "it holds exactly"
        return Verdict(
            self.claim,
            "proved",
            grounds,
            used,
            tuple(dict.fromkeys(needs)),
            rests_on=("z3",) * by_z3 + ("series",) * proof.by_series,
            lines=partial(account.lines, proof.line, self.display),
        )

    def _positions(self, bits: int) -> list[int]:
        return [k for bit, k in enumerate(self.setting.positions) if bits >> bit & 1]

    def _sources(self, positions: Iterable[int]) -> frozenset[Relation]:
        return frozenset[Relation]().union(*(self.elaboration.sources[k] for k in positions))

    def _stated_among(self, sources: frozenset[Relation]) -> tuple[Relation, ...]:
        return tuple(each for each in self.elaboration.stated if each in sources)

    def _contradictory(self, bits: int) -> Verdict:
        used = self._stated_among(self._sources(self._positions(bits)))
        try:
            conditions.check_consistent(self.setting, [])
        except ContradictionError as clash:
            return Verdict(self.claim, "undecided", str(clash), used, contradictory=True)
        where = " where the hypotheses hold" if self.elaboration.stated else ""
        return Verdict(self.claim, "undecided", "a side has no value" + where, used)
