"""The verdict on an asserted step with symbols in it that could not be proved.

A counterexample alone does not make a step wrong, since the author may rely on what only words
say. It is wrong when no usual condition cures it, and either one small edit repairs it or it is
plain algebra in symbols that nothing could constrain.
"""

from collections.abc import Iterable
from dataclasses import replace

from symagg.documents.diagnosis import cures
from symagg.documents.diagnosis.doubts import doubt_about
from symagg.documents.diagnosis.failures import Failure
from symagg.documents.diagnosis.findings import Finding
from symagg.documents.diagnosis.numbers import mistake
from symagg.documents.diagnosis.rounding import value_text
from symagg.documents.diagnosis.slips import tamed
from symagg.documents.discourse.tree import Cue, Role
from symagg.documents.results import Cause
from symagg.documents.shapes import has_opaque, is_closed, opaque_parts
from symagg.terms.printing import text

LONGEST_RESIDUAL = 160


def of_counterexample(failure: Failure) -> Finding:
    found = _in_general(failure)
    slipped = tamed(failure) if found.status == "unchecked" else None
    found = _refuted(slipped) if slipped else found
    if found.status == "wrong" and failure.prover.moves_observations(
        failure.attempt, failure.relation
    ):
        return Finding(Cause.MISSING_CONTEXT, "its derivative may hold the observations fixed")
    return found


def _in_general(failure: Failure) -> Finding:
    attempt, verdict = failure.attempt, failure.verdict
    if (
        verdict.status == "proved"
        and not failure.depth.rounds
        and not has_opaque(failure.prover.unfolded(failure.relation, failure.depth).relation)
    ):
        proof = attempt.proved_by(verdict)  # By z3, which the first attempts do without.
        return proof.finding(Cause.FOLLOWS, "holds for all values in scope")
    if failure.depth.rounds and verdict.status != "wrong":
        return Finding(Cause.NO_PROOF, "no proof was found, and it holds in the first rounds tried")
    if verdict.missing:
        return _conditional(failure, " and ".join(map(text, verdict.missing)))
    curable = attempt.samples.models and (verdict.status == "wrong" or attempt.relation.sign == "=")
    usual = (cures.of_sign, cures.of_normalisation, cures.of_symmetry, cures.of_start)
    if curable and (cure := _cure(failure, (each for of in usual for each in of(attempt)))):
        return _conditional(failure, cure)
    if verdict.status != "wrong":
        return _undecided(failure)
    likelier = (
        not failure.is_evident_slip or {Cue.CHANCE, Cue.ALIKE} & failure.environment.section.topics
    )
    if (
        likelier
        and not failure.chain.qualified
        and (cure := _cure(failure, cures.of_chance(attempt)))
    ):
        return _conditional(failure, cure)
    if failure.chain.role is not Role.CLAIMED and (doubt := doubt_about(failure)):
        return Finding(Cause.MISSING_CONTEXT, doubt, refuted=True)
    return _refuted(failure)


def _cure(failure: Failure, candidates: Iterable[cures.Cure]) -> str:
    for attempt, named_as in candidates:
        if failure.prover.first_proof([attempt]):
            return named_as(attempt.decided(refute=False))
    return ""


def _conditional(failure: Failure, cure: str) -> Finding:
    return Finding(Cause.CONDITION, f"holds if {cure}", refuted=failure.verdict.status == "wrong")


def _undecided(failure: Failure) -> Finding:
    attempt, fault = failure.attempt, failure.obligation.link.fault
    if has_opaque(attempt.relation) and (fault or not failure.apart):
        unread = next(opaque_parts(attempt.relation))
        return Finding(Cause.NOTATION, fault or f"the meaning of {text(unread)[:60]} is not known")
    if failure.apart and (failure.relation.sign == "=" or is_closed(failure.relation.right)):
        return Finding(Cause.MISSING_CONTEXT, failure.untied())
    return Finding(Cause.NO_PROOF, failure.verdict.reason)


def _refuted(failure: Failure) -> Finding:
    example, residual = failure.verdict.counterexample, failure.verdict.residual
    if example is None:  # Its shapes do not fit.
        used = failure.attempt.resting_on(failure.attempt.context.hypotheses)
        return replace(used.finding(Cause.COUNTEREXAMPLE, failure.verdict.reason), refuted=True)
    plain = residual is not None and len(text(residual)) <= LONGEST_RESIDUAL
    reason = f"the sides differ by {text(residual)}" if residual and plain else "false in general"
    if has_opaque(failure.relation):
        reason += ", once the part that both sides share is taken out"
    values = ", ".join(
        f"{text(name)} = {text(value)}" for name, value in (*failure.depth.rounds, *example.values)
    )
    values += f": the sides are {value_text(example.left)} and {value_text(example.right)}"
    slip = mistake(failure.obligation, failure.prover, set()) or (
        failure.repair[0].advice if failure.repair else ""
    )
    used = failure.attempt.resting_on(failure.attempt.context.hypotheses)
    found = used.finding(Cause.COUNTEREXAMPLE, reason)
    return replace(found, counterexample=values.lstrip(": "), slip=slip, refuted=True)
