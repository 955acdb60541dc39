"""The checks that keep a true proof from being empty: it must not hold only for want of values."""

from collections.abc import Sequence

from symagg.errors import UndecidedError
from symagg.kernel.budget import UndefinedError
from symagg.kernel.domains import Condition, Need, conditions, positive_base, without_idle
from symagg.kernel.operators import OPERATORS
from symagg.kernel.polynomial import PolynomialProblem
from symagg.kernel.proof import Proof, StatementPremises
from symagg.kernel.propositions import ANY, NIL, POSITIVE, Comparison, Fact
from symagg.kernel.refutation import evaluable
from symagg.kernel.rules import Goal, generic
from symagg.kernel.terms import Operation, walk
from symagg.prover.counterexamples import NO_CLAIM, has_witness, seems_undefined
from symagg.prover.equations import ContradictionError, eliminate
from symagg.prover.moves import Known
from symagg.prover.search import Search
from symagg.prover.smt import affordable, of_atoms

SIDE_WORK = 1_000_000  # For a search that concerns a condition, and not the claim.


def one_sided(setting: StatementPremises, proof: Proof) -> tuple[list[Fact], int]:
    """The domains that one side needs and the other does not imply, and what the rest used."""
    left, right = (
        [Condition(without_idle(fact), need) for fact, need in conditions(side)]
        for side in setting.statement.claim.sides
    )
    missing: list[Fact] = []
    used = 0
    for own, other in ((left, right), (right, left)):
        granted = [
            c for c in setting.conditions if c in other or (c in own and c.need != Need.DOMAIN)
        ]
        usual = [positive_base(c.fact) for c in other if c.fact.comparison.signs == ANY]
        wanted = [
            c.fact
            for c in proof.conditions
            if c in own and c not in granted and c.fact not in usual
        ]

        def work(goal: Goal, wanted: list[Fact] = wanted) -> tuple[list[Fact], int]:
            goal = eliminate(goal)[0]
            goal.scope.shared.used = 0
            return [fact for fact in wanted if not _follows(goal, fact)], goal.scope.shared.used

        if wanted:
            unmet, more = setting.run(work, granted)
            missing, used = missing + unmet, used | more
    return missing, used


def _follows(goal: Goal, fact: Fact) -> bool:
    inner = generic(goal, fact)
    return bool(inner.scope.attempt(lambda: Search(inner, SIDE_WORK).prove(inner)))


def hiding(setting: StatementPremises, proof: Proof) -> list[Fact]:
    """The side conditions that leave out values at which the claim may have one, and fail.

    They are those that a function's formula needs, and those from inside a sum that may be empty.
    """
    listed = {each.fact for each in proof.conditions}
    found, widened = [], []
    parts = walk(setting.statement.claim.gap) if listed else ()
    usual = [
        c for p in parts if isinstance(p, Operation) for c in OPERATORS[p.head].usual(*p.parts)
    ]
    for fact, need in conditions(*setting.statement.claim.sides) if listed else ():
        if (
            (wider := without_idle(fact)) in listed
            and need == Need.USUAL
            and fact.comparison in usual
        ):
            found.append(wider)
        elif wider in listed and wider != fact:
            widened.append(fact)
    if widened:
        empty = setting.run(lambda goal: [f for f in widened if not _has_members(goal, f)], [])
        found += map(without_idle, empty)
    return list(dict.fromkeys(found))


def customary(setting: StatementPremises) -> list[Fact]:
    """What is not needed for the claim to have a value, but is usually meant: x > 0 for x^a."""
    found = []
    for fact, need in conditions(*setting.statement.claim.sides):
        if fact.comparison.signs == ANY:
            found.append(positive_base(fact))
        elif need == Need.USUAL and setting.statement.claim.signs != NIL:
            found.append(fact)
    facts = dict.fromkeys(map(without_idle, found))
    return [fact for fact in facts if fact.comparison.gap.symbols]


def check_possible(setting: StatementPremises, needs: Sequence[Condition]) -> None:
    """Values that meet everything settle it. Failing those, look for a contradiction."""
    statement = setting.statement
    # A claim with no conditions has a value everywhere, and need not be evaluated.
    claim = evaluable(setting)[0] if needs and not setting.has_limit else NO_CLAIM
    facts = [each.fact for each in needs]
    if not (statement.hypotheses or needs) or has_witness(statement, claim, facts):
        return
    plain = [fact for fact in facts if not fact.variables]
    if setting.has_limit and plain != facts and has_witness(statement, claim, plain):
        return
    check_consistent(setting, list(needs))
    closed = any(
        not fact.comparison.gap.symbols and not fact.variables
        for fact in facts
        if fact.comparison.signs != ANY and not fact.guards
    )
    if closed or (needs and seems_undefined(statement, claim)):
        raise UndefinedError("no values were found at which both sides have a value")


def check_consistent(setting: StatementPremises, assumed: list[Condition]) -> None:
    """Raise a `ContradictionError` if the hypotheses and these conditions can be shown to clash."""

    def work(written: Goal) -> None:
        goal = eliminate(written)[0]
        shared, found = goal.scope.shared, []
        for fact, bit, _ in written.scope.premises:
            inner, shared.used = generic(goal, fact), bit
            form = inner.scope.attempt(inner.scope.form, inner.claim.gap)
            if (
                form is None
                or fact.guards
                or fact.comparison.signs == ANY
                or not _has_members(goal, fact)
            ):
                continue
            denial = inner.to(inner.claim.gap, ANY - inner.claim.signs)
            if inner.scope.meets(denial.claim):
                raise ContradictionError(shared.used)
            found.append((denial, form, bit))
        facts = [Known(form, ANY - denial.claim.signs) for denial, form, _ in found]
        facts += [
            Known(*each[:2])
            for own in list(facts)
            for each in goal.scope.instances(own.form.atoms())
        ]
        facts = list(affordable(fact for fact in facts if fact.form.value() is None))
        signs = [fact[:2] for fact in affordable([*facts, *of_atoms(goal, facts)])]
        if facts and PolynomialProblem(goal.scope, signs).is_impossible():
            raise ContradictionError(sum(bit for _, _, bit in found))
        search = Search(goal, SIDE_WORK)
        for denial, _, bit in found:
            shared.used = bit
            if 0 in ANY - denial.claim.signs and len(denial.claim.signs) == 2:
                continue
            if denial.scope.attempt(search.prove, denial):
                raise ContradictionError(shared.used)

    try:
        setting.run(work, assumed)
    except ContradictionError:
        raise
    except UndecidedError:
        return


def _has_members(goal: Goal, fact: Fact) -> bool:
    spans = (variable.range for variable in fact.variables if variable.parts)
    sizes = (Comparison(span.size - len(span.excluding), POSITIVE) for span in spans)
    return bool(goal.scope.attempt(lambda: all(map(goal.scope.meets, sizes))))
