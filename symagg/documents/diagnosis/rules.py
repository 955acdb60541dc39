"""The rules that give an obligation its verdict, in the order in which they are tried."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from symagg.documents.diagnosis.attempts import Attempt, Prover, nothing, varies
from symagg.documents.diagnosis.findings import Finding, Ledger, Trust
from symagg.documents.diagnosis.numbers import Arithmetic, in_base
from symagg.documents.diagnosis.optima import of_optimum, of_solution
from symagg.documents.diagnosis.refutation import Failure
from symagg.documents.discourse.runs import cause
from symagg.documents.discourse.tree import Cue, Role, Sense, Trait
from symagg.documents.results import Cause
from symagg.documents.scope.facts import Usage
from symagg.documents.scope.obligations import Obligation
from symagg.documents.scope.unfolding import Depth
from symagg.documents.shapes import (
    RISKS,
    is_closed,
    is_marked,
    is_unread,
    key_of,
    moments_in,
    symbols_in,
)
from symagg.errors import LimitError, SymaggError
from symagg.terms import Big, Derivative, Limit, Moment, children, free_names, walk
from symagg.terms.printing import text

LONGEST_CONDITIONS = 120
_TOO_DEEP = "its definitions are nested too deeply"
_DENIED = Finding(Cause.DENIED, "quoted, not asserted")


def diagnose(obligation: Obligation, ledger: Ledger) -> Finding:
    """The finding of the first rule that has one. Past a limit, a step is unchecked."""
    denied = obligation.chain.role is Role.DENIED
    try:
        prover = Prover(obligation, ledger, Trust.SURE)
        found = next(filter(None, (rule(prover) for rule in _RULES)))
        found = _overruled(prover, found) or found
    except (LimitError, RecursionError) as error:
        found = Finding(Cause.NO_PROOF, str(error) if isinstance(error, LimitError) else _TOO_DEEP)
    except SymaggError as error:
        found = Finding(Cause.NOTATION, cause(error))
    return _DENIED if denied and found.status not in ("proved", "rounded") else found


def skipped(prover: Prover) -> Finding | None:
    return (
        Finding(Cause.SKIPPED, "skipped by a comment")
        if prover.obligation.chain.directive == "skip"
        else None
    )


def laid_down(prover: Prover) -> Finding | None:
    obligation = prover.obligation
    if not obligation.given:
        return None
    unusable = obligation.link.fault and (
        not obligation.readings or obligation.link.form is Sense.COMPARISON
    )
    but = f"; {obligation.link.fault}" if unusable else ""
    return Finding(obligation.given, _GIVEN[obligation.given] + but)


_GIVEN = {
    Cause.DEFINITION: "a definition",
    Cause.DATA: "data",
    Cause.HYPOTHESIS: "a hypothesis",
    Cause.CASE: "a condition of its sentence",
    Cause.POSED: "an equation being solved",
    Cause.CRASH: "symagg failed on this step; please report it",
}


def unread(prover: Prover) -> Finding | None:
    link = prover.obligation.link
    averaged = (
        s for r in prover.obligation.readings[:1] for m in moments_in(r) for s in symbols_in(m)
    )
    if any(is_marked(index) for symbol in averaged for index in symbol.indices):
        return Finding(Cause.NOTATION, "a mean over an index that may itself be random")
    if prover.obligation.readings and (
        link.form is not Sense.APPROACH or prover.environment.limits
    ):
        return None
    return Finding(
        Cause.NOTATION, link.fault or "no formula says in what limit this holds, or what it lists"
    )


def entangled(prover: Prover) -> Finding | None:
    """A symbol that the prover would hold fixed, though the text lets it vary."""
    relation, environment = prover.obligation.relation, prover.environment
    parts = list(walk(relation))
    sizes = (free_names(p.upper) for p in parts if isinstance(p, Big) and p.upper)
    if any(moments_in(relation)) and any(s & environment.names(Trait.RANDOM) for s in sizes):
        return Finding(Cause.NOTATION, "a mean of a sum whose length is random")
    total = "partial" not in prover.obligation.link.source
    for part in (p for p in parts if isinstance(p, Limit) or (isinstance(p, Derivative) and total)):
        variable = part.variable if isinstance(part, Limit) else part.variable.name
        ties = (
            f.names
            for f in prover.view.relations
            if not f.steps
            and variable in f.names
            and (isinstance(part, Limit) or f.relation.sign == "=")
        )
        tied = environment.names(Trait.VARYING).union(*ties) - {variable}
        bare = {
            s.name
            for s in symbols_in(part)
            if not s.indices and not any(prover.view.bound(key_of(s)))
        }
        if moving := tied & bare:
            return Finding(Cause.MISSING_CONTEXT, f"{min(moving)} may vary with {variable}")
    return None


def in_another_base(prover: Prover) -> Finding | None:
    """Where a text speaks of another base, a step must not turn on the natural one."""
    relation, topics = prover.obligation.relation, prover.environment.section.document_topics
    if Cue.OTHER_BASE not in topics or "\\log" not in prover.obligation.link.source.replace(
        "\\log_", ""
    ):
        return None
    if prover.proof(relation.map(partial(in_base, base=2))) and prover.proof(relation):
        return None
    return Finding(Cause.MISSING_CONTEXT, "the text speaks of another base for its logarithms")


def _overruled(prover: Prover, found: Finding) -> Finding | None:
    """A verified step, by whatever rule, that rests on a convention which the words set aside."""
    if found.status not in ("proved", "rounded"):
        return None
    # Weights that agree with their formula do so whatever loss the risks are of.
    of_risks = not free_names(prover.obligation.relation).isdisjoint(RISKS)
    affirmed = prover.obligation.chain.cues & {Cue.EQUAL_PRIOR}
    doubt = prover.theories.doubt(found.conventions, affirmed, by_loss=of_risks)
    return Finding(Cause.MISSING_CONTEXT, doubt) if doubt else None


def _undefined(prover: Prover, proof: Attempt) -> Finding | None:
    """A proof whose side condition fails at the values in scope."""
    for condition in proof.conditions:
        valued = prover.unfolded(condition, Depth(values=True), nothing)
        if is_closed(valued.relation) and valued.decided().status == "wrong":
            return Finding(
                Cause.CONDITION, f"holds if {text(condition)}, which fails here", valued.facts
            )
    return None


def proved(prover: Prover) -> Finding | None:
    obligation = prover.obligation
    usual = obligation.relation
    general = usual.sign == "!=" and any(isinstance(part, Big | Moment) for part in walk(usual))
    if (
        usual.sign == "~"
        or general
        or (obligation.link.form is Sense.APPROACH and not free_names(usual.left))
    ):
        return None
    for reading in obligation.readings:
        if proof := prover.proof(reading):
            if reading is usual:
                return _undefined(prover, proof) or _proved(obligation, proof)
            if reading.left == reading.right:
                return Finding(Cause.CONDITION, f"holds if it is read as {text(reading)}")
            found = _proved(obligation, proof)
            return replace(found, reason=f"{found.reason}, read as {text(reading)}")
    return None


def _proved(obligation: Obligation, proof: Attempt) -> Finding:
    if is_closed(obligation.relation):
        return Finding(Cause.IDENTITY, "exact arithmetic")
    meant = obligation.concludes or obligation.chain.role is Role.CLAIMED
    for fact in proof.facts if obligation.opens and not (meant or proof.facts[1:]) else ():
        if not fact.steps and fact.relation == obligation.relation:  # It would prove itself.
            return Finding(Cause.HYPOTHESIS, f"restates line {fact.line}", proof.facts)
    code, reason = (
        (Cause.FOLLOWS, "follows from what is in scope")
        if proof.facts or proof.conventions
        else (Cause.IDENTITY, "always holds")
    )
    conditions = " and ".join(map(text, proof.conditions))
    reason += f", where {conditions}" if 0 < len(conditions) < LONGEST_CONDITIONS else ""
    return Finding(code, reason, proof.facts, proof.conventions)


def of_numbers(prover: Prover) -> Finding | None:
    obligation = prover.obligation
    return (
        None
        if is_unread(obligation.relation) and obligation.link.fault
        else Arithmetic(obligation, prover.ledger).finding()
    )


def denied(prover: Prover) -> Finding | None:
    return _DENIED if prover.obligation.chain.role is Role.DENIED else None


def approximate(prover: Prover) -> Finding | None:
    relation = prover.obligation.relation
    if relation.sign != "~":
        return None
    if proof := prover.proof(replace(relation, sign="=")):
        return Finding(Cause.FOLLOWS, "holds exactly", proof.facts, proof.conventions)
    if not is_closed(relation.right):
        return Finding(Cause.NOTATION, "an approximation between formulas cannot be checked")
    missing = free_names(prover.unfolded(relation, prover.evaluating(relation)).relation)
    return Finding(
        Cause.MISSING_CONTEXT, f"no formula in scope gives a value to {', '.join(sorted(missing))}"
    )


def inequation(prover: Prover) -> Finding | None:
    """`≠` between formulas mostly says "not in general", which no counterexample refutes."""
    obligation = prover.obligation
    if obligation.relation.sign != "!=" or obligation.chain.role is Role.CLAIMED:
        return None
    differ = prover.unfolded(
        replace(obligation.relation, sign="="), prover.evaluating(obligation.relation)
    )
    compound = not any(map(is_closed, children(obligation.relation)))
    if compound and not obligation.is_deduced and differ.samples.refute():
        return _DENIED
    return Finding(Cause.NO_PROOF, "the sides are not shown to differ")


def inherited(prover: Prover) -> Finding | None:
    obligation, ledger = prover.obligation, prover.ledger
    for below, trust in ((Trust.SURE, Trust.UNPROVED), (Trust.UNPROVED, Trust.WRONG)):
        wider = Prover(obligation, ledger, trust)
        if wider.has_more_than(below) and (proof := wider.proof(obligation.relation)):
            return ledger.inherited(proof.facts) or _proved(obligation, proof)
    return None


def of_failure(prover: Prover) -> Finding:
    obligation, ledger = prover.obligation, prover.ledger
    if obligation.link.form is Sense.APPROACH:
        return Finding(Cause.NO_PROOF, "the limit could not be taken")
    found, relation = Failure(obligation, ledger).finding(), obligation.relation
    if (
        found.status == "wrong"
        and varies(relation)
        and prover.as_written(relation, ()).decided().status == "proved"
    ):
        return Finding(Cause.CONDITION, "holds if its other symbols are held fixed", refuted=True)
    names = free_names(obligation.relation)
    lapsed = tuple(
        f for f in obligation.environment.lapsed if f.use is not Usage.VALUE and f.names & names
    )
    if found.refuted and lapsed and obligation.chain.role is not Role.CLAIMED:
        # A step that goes on from an earlier "if", or from a case of its proof, is not wrong.
        proof = Prover(obligation, ledger, Trust.SURE, prover.environment.recalling(lapsed)).proof(
            obligation.relation
        )
        if used := [str(fact) for fact in (proof.facts if proof else ()) if fact in lapsed]:
            return Finding(
                Cause.LAPSED,
                f"holds if {' and '.join(used)}, which is not in scope here",
                refuted=True,
            )
    return found


_RULES: tuple[Callable[[Prover], Finding | None], ...] = (
    skipped,
    laid_down,
    unread,
    entangled,
    in_another_base,
    proved,
    of_optimum,
    of_numbers,
    denied,
    approximate,
    inequation,
    inherited,
    of_solution,
    of_failure,
)
