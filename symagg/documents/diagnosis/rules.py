"""The rules that give an obligation its verdict, in the order in which they are tried."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from symagg.documents.diagnosis.attempts import Attempt
from symagg.documents.diagnosis.failures import Failure
from symagg.documents.diagnosis.findings import Finding, Ledger, Trust
from symagg.documents.diagnosis.folding import proof_of
from symagg.documents.diagnosis.lemmas import by_a_lemma
from symagg.documents.diagnosis.numbers import Arithmetic, in_base
from symagg.documents.diagnosis.optima import of_optimum, of_root, of_solution
from symagg.documents.diagnosis.refutation import of_counterexample
from symagg.documents.diagnosis.search import Prover, nothing
from symagg.documents.diagnosis.words import of_words
from symagg.documents.discourse.runs import cause
from symagg.documents.discourse.tree import Cue, Role, Sense, Trait
from symagg.documents.results import Cause
from symagg.documents.scope.facts import Stated, Usage
from symagg.documents.scope.obligations import Obligation
from symagg.documents.scope.theories.probability import outside_moments, random_symbols
from symagg.documents.scope.unfolding import Depth
from symagg.documents.shapes import (
    RISKS,
    has_opaque,
    is_closed,
    is_marked,
    key_of,
    moments_in,
    symbols_in,
    varies,
)
from symagg.errors import LimitError, SymaggError
from symagg.terms import (
    ZERO,
    Big,
    Derivative,
    Event,
    Limit,
    Moment,
    Relation,
    children,
    free_names,
    walk,
)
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
        if found.status in ("proved", "rounded") or (found.status == "given" and found.facts):
            found = next(filter(None, (each(prover, found) for each in _RESERVATIONS)), found)
    except (LimitError, RecursionError) as error:
        found = Finding(Cause.NO_PROOF, str(error) if isinstance(error, LimitError) else _TOO_DEEP)
    except SymaggError as error:
        found = Finding(Cause.NOTATION, cause(error))
    if obligation.link.reversible and found.status in ("proved", "conditional"):
        found = replace(found, reason=f"{found.reason}; the converse is not checked")
    return _DENIED if denied and found.status not in ("proved", "rounded") else found


def skipped(prover: Prover) -> Finding | None:
    skips = prover.obligation.chain.directive == "skip"
    return Finding(Cause.SKIPPED, "skipped by a comment") if skips else None


def laid_down(prover: Prover) -> Finding | None:
    obligation = prover.obligation
    if not obligation.given:
        return None
    if obligation.recalled:
        known = obligation.readings and not (unread(prover) or entangled(prover)) and proved(prover)
        reason = 'stated as a known result; if it is a definition, say "define" or write :='
        return known or Finding(Cause.MISSING_CONTEXT, reason)
    if obligation.given is Cause.DEFINITION and (again := _from_its_definition(prover)):
        return again
    unusable = obligation.link.fault and (
        not obligation.readings or obligation.link.form is Sense.COMPARISON
    )
    but = f"; {obligation.link.fault}" if unusable else ""
    return Finding(obligation.given, _GIVEN[obligation.given] + but)


def _from_its_definition(prover: Prover) -> Finding | None:
    """Another formula for a name, with no word to define it anew, may follow from the first."""
    obligation = prover.obligation
    if (
        obligation.chain.role is not Role.PLAIN
        or not obligation.readings
        or obligation.link.defines
    ):
        return None
    relation = obligation.relation
    earlier = next(prover.view.bound(key_of(relation.left)), None)
    other = earlier and earlier.use is Usage.DEFINITION and earlier.relation != relation
    proof = other and not entangled(prover) and prover.proof(relation)
    return _proved(obligation, proof) if proof else None


_GIVEN = {
    Cause.DEFINITION: "a definition",
    Cause.DATA: "data",
    Cause.HYPOTHESIS: "a hypothesis",
    Cause.CASE: "a condition of its sentence",
    Cause.POSED: "an equation being solved",
    Cause.TRUSTED: "trusted by a comment",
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
    total = not prover.obligation.link.partial
    for part in (p for p in parts if isinstance(p, Limit) or (isinstance(p, Derivative) and total)):
        variable = part.variable if isinstance(part, Limit) else part.variable.name
        stated = (f for f in prover.view.relations if not f.steps and variable in f.names)
        ties = (f.names for f in stated if isinstance(part, Limit) or f.relation.sign == "=")
        tied = environment.names(Trait.VARYING).union(*ties) - {variable}
        bare = {
            s.name for s in symbols_in(part) if not (s.indices or any(prover.view.bound(key_of(s))))
        }
        if moving := tied & bare:
            return Finding(Cause.MISSING_CONTEXT, f"{min(moving)} may vary with {variable}")
    return None


def in_another_base(prover: Prover) -> Finding | None:
    """Where a text speaks of another base, a step must not turn on the natural one."""
    relation, topics = prover.obligation.relation, prover.environment.section.document_topics
    if Cue.OTHER_BASE not in topics or not prover.obligation.link.unbased:
        return None
    if prover.proof(relation.map(partial(in_base, base=2))) and prover.proof(relation):
        return None
    return Finding(Cause.MISSING_CONTEXT, "the text speaks of another base for its logarithms")


def _overruled(prover: Prover, found: Finding) -> Finding | None:
    """A verified step, by whatever rule, that rests on a convention which the words set aside."""
    # Weights that agree with their formula do so whatever loss the risks are of.
    of_risks = not free_names(prover.obligation.relation).isdisjoint(RISKS)
    affirmed = prover.obligation.chain.cues & {Cue.EQUAL_PRIOR}
    doubt = prover.theories.doubt(found.conventions, affirmed, by_loss=of_risks)
    return Finding(Cause.MISSING_CONTEXT, doubt) if doubt else None


def _on_an_event(prover: Prover, found: Finding) -> Finding | None:
    """A mean is over all outcomes, and not over those that "when X > 1" names."""
    events = [f for f in prover.ledger.support(found.facts) if f.event and f.use is Usage.RELATION]
    for moment in moments_in(prover.obligation.relation) if events else ():
        averaged = prover.unfolded(Relation(moment, "=", ZERO), Depth(), nothing).relation
        random = {symbol.name for symbol in random_symbols(averaged, prover.view)}
        for fact in sorted(events, key=Stated.rank):
            if random.intersection(outside_moments(fact.relation)):
                reason = f"holds if {fact} is true of every outcome, and not only of some"
                return Finding(Cause.CONDITION, reason, found.facts)
    return None


def _in_one_case(prover: Prover, found: Finding) -> Finding | None:
    """A formula by cases, of which the side conditions may leave only one."""
    cases = (part for part in walk(prover.obligation.relation) if isinstance(part, Event))
    names = frozenset[str]().union(*map(free_names, cases))
    if kept := [
        each for each in found.conditions if each.sign != "!=" and names & free_names(each)
    ]:
        return Finding(Cause.CONDITION, f"holds if {' and '.join(map(text, kept))}", found.facts)
    return None


def _unproved(prover: Prover, found: Finding) -> Finding | None:
    return prover.ledger.inherited(found.facts)


def _undefined(prover: Prover, found: Finding) -> Finding | None:
    """A proof whose side condition fails at the values in scope."""
    for condition in found.conditions:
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
    fixed = obligation.link.form is Sense.APPROACH and not free_names(usual.left)
    if usual.sign == "~" or general or fixed:
        return None
    for reading in obligation.readings:
        if proof := proof_of(prover, reading):
            if reading is usual:
                return _proved(obligation, proof)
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
    return proof.finding(code, reason)


def of_numbers(prover: Prover) -> Finding | None:
    obligation = prover.obligation
    if has_opaque(obligation.relation) and obligation.link.fault:
        return None
    return Arithmetic(obligation, prover.ledger).finding()


def denied(prover: Prover) -> Finding | None:
    return _DENIED if prover.obligation.chain.role is Role.DENIED else None


def approximate(prover: Prover) -> Finding | None:
    relation = prover.obligation.relation
    if relation.sign != "~":
        return None
    if proof := prover.proof(replace(relation, sign="=")):
        return proof.finding(Cause.FOLLOWS, "holds exactly")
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
    if compound and not obligation.is_deduced and differ.decided().status == "wrong":
        return _DENIED
    return Finding(Cause.NO_PROOF, "the sides are not shown to differ")


def applied(prover: Prover, plainly: bool = False) -> Finding | None:
    """An equation is seldom hard to prove anew."""
    if not prover.environment.lemmas or prover.obligation.relation.sign in ("~", "!="):
        return None
    own = Prover(prover.obligation, prover.ledger, Trust.SURE)
    if prover.obligation.relation.sign == "=":
        proof = None if plainly else by_a_lemma(own, True) or by_a_lemma(own, False)
    else:
        proof = by_a_lemma(own, plainly)
    return _proved(prover.obligation, proof) if proof else None


def inherited(prover: Prover) -> Finding | None:
    obligation, ledger = prover.obligation, prover.ledger
    for below, trust in ((Trust.SURE, Trust.UNPROVED), (Trust.UNPROVED, Trust.WRONG)):
        wider = Prover(obligation, ledger, trust)
        if wider.has_more_than(below) and (proof := proof_of(wider, obligation.relation)):
            return _proved(obligation, proof)
    return None


def of_failure(prover: Prover) -> Finding:
    obligation, ledger = prover.obligation, prover.ledger
    if obligation.link.form is Sense.APPROACH:
        return Finding(Cause.NO_PROOF, "the limit could not be taken")
    found, relation = of_counterexample(Failure(obligation, ledger)), obligation.relation
    if (
        found.status == "wrong"
        and varies(relation)
        and prover.as_written(relation, ()).decided().status == "proved"
    ):
        return Finding(Cause.CONDITION, "holds if its other symbols are held fixed", refuted=True)
    names = free_names(relation)
    lapsed = [f for f in obligation.environment.lapsed if f.is_remembered and f.names & names]
    likely = found.refuted or any(fact.doubted for fact in lapsed)
    if likely and lapsed and obligation.chain.role is not Role.CLAIMED:
        # A step that goes on from an earlier "if", or from a case of its proof, is not wrong.
        proof = Prover(obligation, ledger, Trust.SURE, tuple(lapsed)).proof(relation)
        if used := [str(fact) for fact in (proof.facts if proof else ()) if fact in lapsed]:
            reason = f"holds if {' and '.join(used)}, which is not in scope here"
            return Finding(Cause.LAPSED, reason, refuted=True)
    return found


# What may still keep a step that some rule has verified from being so.
_RESERVATIONS = (_undefined, _in_one_case, _on_an_event, _unproved, _overruled)
_RULES: tuple[Callable[[Prover], Finding | None], ...] = (
    skipped,
    of_words,
    laid_down,
    unread,
    entangled,
    in_another_base,
    of_optimum,
    partial(applied, plainly=True),
    proved,
    of_root,
    of_numbers,
    denied,
    approximate,
    inequation,
    applied,
    inherited,
    of_solution,
    of_failure,
)
