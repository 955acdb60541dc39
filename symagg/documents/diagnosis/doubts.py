"""Why a step that is false in general may still be right as its author means it."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

from symagg.documents.diagnosis import cures
from symagg.documents.diagnosis.failures import Failure, listed
from symagg.documents.diagnosis.rounding import compare, significant_digits
from symagg.documents.discourse.tree import Cue, Role, Trait
from symagg.documents.scope.facts import Usage
from symagg.documents.shapes import (
    decimals,
    has_families,
    is_closed,
    is_head,
    is_simple,
    key_of,
    slots,
    symbols_in,
    unsquared,
    varies,
    vocabulary,
)
from symagg.errors import SymaggError
from symagg.prover import simplified
from symagg.terms import (
    INFINITY,
    ONE,
    Add,
    Apply,
    Big,
    Bound,
    Call,
    Div,
    Limit,
    Mul,
    Neg,
    Pow,
    Relation,
    Symbol,
    Term,
    Tuple,
    children,
    free_names,
    walk,
)

_NO_SUBJECTS = frozenset("mnIKMNT")
_SLIPS = ("sign", "number", "factor", "direction")


def doubt_about(failure: Failure) -> str:
    """Why a refuted step may be right as the author means it."""
    attempt, obligation = failure.attempt, failure.obligation
    names = free_names(attempt.relation) | free_names(failure.relation)
    vague = names & (
        failure.environment.names(Trait.VAGUE) | failure.environment.names(Trait.BINARY)
    )
    row = vague and not obligation.opens and not failure.apart and failure.is_evident_slip
    misfit = failure.verdict.counterexample is None  # No value of any symbol would mend that.
    if vague and not misfit and not (row and failure.repair and not failure.repair[1].facts):
        return f"what is said of {listed(vague)} was only partly understood"
    left, right = (_sets_in(side) for side in children(attempt.relation))
    if left != right and not misfit:
        return f"no formula in scope says what {listed(left ^ right)} holds"
    if obligation.by_contradiction or failure.chain.qualified:
        return "it is stated under a condition that was not understood"
    overruled = failure.prover.theories.doubt(attempt.conventions, failure.chain.cues)
    if (doubt := overruled or _misread(failure)) or misfit:
        return doubt
    if failure.chain.role.assumes and obligation.opens and not is_head(failure.relation.left):
        return "it does not hold in general, but may be meant as a hypothesis"
    if doubt := _in_words(failure):
        return doubt
    residual = failure.verdict.residual
    incurable = residual is not None and is_closed(residual) and failure.relation.sign == "="
    if failure.is_evident_slip or (incurable and not obligation.opens):
        return ""
    if attempt.facts and Cue.UNIT in failure.environment.section.topics:
        return "it does not hold in general, but words may have made a factor 1"
    everything = replace(failure.depth, withheld=frozenset())
    if failure.prover.first_proof([failure.prover.unfolded(failure.relation, everything)]):
        return "it holds only at the values in scope"
    if _stands_alone(failure):
        return ""
    if failure.apart:
        return failure.untied()
    if failure.worded:
        return f"it does not hold in general, but {listed(failure.worded)} may be defined in words"
    if _is_plain_algebra(failure):
        return ""
    return "it does not hold in general, but may be meant as a definition or a condition"


def _in_words(failure: Failure) -> str:
    """Words can make y² equal y, a term vanish or two members agree, but mend no sign or digit."""
    slipped = failure.is_evident_slip and failure.repair and failure.repair[0].kind in _SLIPS
    if failure.environment.premised and (failure.attempt.conventions or not slipped):
        return "it does not hold in general, but may rest on what only words say"
    if (failure.obligation.opens or not slipped) and (classed := _by_their_kind(failure)):
        return f"it does not hold in general, but may rest on what is said of {listed(classed)}"
    return ""


def _by_their_kind(failure: Failure) -> set[str]:
    """Names of a kind given in words, which alone could make a factor of the difference vanish.

    A factor that is one number does not count, since no words mean it to be 0.
    """
    classed = failure.environment.names(Trait.CLASSED)
    residual, reading = failure.verdict.residual, failure.verdict.reading
    if not classed or residual is None:
        return set()
    wide = {*reading.vectors, *reading.matrices}.union(
        name for name, *_ in failure.environment.section.matrices
    )
    factors = list(_factors(residual))
    product = Mul(tuple(each for each in factors if _subjects(each) & wide))
    for factor in (product, *(each for each in factors if each not in product.factors)):
        names = _subjects(factor) - _NO_SUBJECTS
        if names and names <= classed and not isinstance(factor, Symbol):
            return names
    return set()


def _factors(term: Term) -> Iterator[Term]:
    if isinstance(term, Mul | Neg | Div | Pow):
        parts = children(term) if isinstance(term, Mul) else children(term)[:1]
        yield from (factor for part in parts for factor in _factors(part))
    else:
        yield term


def _subjects(term: Term) -> set[str]:
    """The names in a term, other than those of indices, arguments and ends."""
    if is_head(term):
        return {key_of(term)[0]}
    parts = children(term)[:1] if isinstance(term, Big | Bound) else children(term)
    return set[str]().union(*map(_subjects, parts))


def _sets_in(side: Term) -> set[str]:
    return {part.over for part in walk(side) if isinstance(part, Big) and part.over}


def _misread(failure: Failure) -> str:
    """Why the step may not say what it was read as."""
    opens, (left, right) = failure.obligation.opens, children(failure.relation)
    rewrites = failure.row_above and failure.chain.follows_row
    posed = failure.chain.role is Role.SOLVED and failure.chain.governed and not rewrites
    if Cue.UNASSERTED in failure.chain.cues or (posed and opens and not varies(failure.relation)):
        return "it does not hold in general, but may be shown, and not asserted"
    if opens and (called := _called(left) & _called(right)):
        return f"it fails as a product, but {listed(called)} may be a function"
    if _has_differential(left) and _has_differential(right):
        return "its d may be that of a differential"
    if failure.verdict.counterexample is None:
        return ""
    if marginals := _named_by_arguments(failure):
        return f"{listed(marginals)} may be another function for each letter of its argument"
    if guessed := _guessed_matrices(failure):
        return f"it fails for matrices, but {listed(guessed)} may be numbers"
    if _is_nearly_equal(failure):
        return "it is not exact, though its decimals may be rounded"
    if _holds_in_another_reading(failure) or not _survives_signs(failure):
        return "it fails in some readings of the formula, or for some signs, but not in all"
    return ""


def _named_by_arguments(failure: Failure) -> set[str]:
    """The p of p(x) p(y), where a formula defines it at one of those letters."""
    calls = {part for part in walk(failure.relation) if isinstance(part, Apply)}
    lettered = Counter(key_of(c) for c in calls if all(isinstance(a, Symbol) for a in c.arguments))
    defined = (fact.relation.left for fact in failure.attempt.facts)
    keys = (key_of(head) for head in defined if head in calls and lettered[key_of(head)] > 1)
    return {name for name, *_ in keys if name in set("fpqFP")}


def _guessed_matrices(failure: Failure) -> set[str]:
    """The names that only other formulas show to be matrices, if the refutation needs that."""
    attempt, reading = failure.attempt, failure.verdict.reading
    declared = failure.environment.section.declared
    guessed = {*reading.vectors, *reading.matrices} - {name for name, *_ in declared}
    plain = replace(attempt, context=replace(attempt.context, matrices=declared))
    return guessed if guessed and plain.decided().status != "wrong" else set()


def _holds_in_another_reading(failure: Failure) -> bool:
    for other in failure.obligation.readings[1:]:
        with suppress(SymaggError):
            if not failure.prepared(other).samples.refute():
                return True
    return False


def _stands_alone(failure: Failure) -> bool:
    """Whether a conclusion has all its hypotheses in formulas, and all its symbols known."""
    obligation, relation = failure.obligation, failure.attempt.relation
    constrained = {name for each in failure.attempt.context.hypotheses for name in vocabulary(each)}
    known = not failure.apart or (obligation.concludes and failure.apart <= constrained)
    bare = not failure.environment.wordy and obligation.is_deduced and not is_closed(relation.right)
    posed = not obligation.concludes and _could_be_solved(relation)
    harmless = set("yYxXw") if obligation.concludes else set()
    return bare and known and not posed and failure.worded <= harmless


def _is_plain_algebra(failure: Failure) -> bool:
    """Whether an equation in the same symbols on both sides must be meant as an identity."""
    obligation, relation, cues = failure.obligation, unsquared(failure.relation), failure.chain.cues
    branching = any(isinstance(p, Call) and p.name not in ("exp", "log") for p in walk(relation))
    posed = failure.chain.role is Role.SOLVED or (obligation.opens and Cue.EQUATING in cues)
    if branching or posed or relation.sign != "=":
        return False
    if not obligation.opens:
        return not failure.attempt.context.hypotheses or not failure.environment.lapsed
    if any(is_head(side) and all(map(is_simple, slots(side))) for side in children(relation)):
        # A name that this example has defined or worked out is not defined anew.
        own = [f for f in failure.attempt.facts if key_of(f.relation.left) == key_of(relation.left)]
        recent = (
            obligation.is_deduced
            and own
            and all(f.example == failure.environment.example and not f.steps for f in own)
        )
        evaluated = any(f.use is Usage.VALUE for f in failure.attempt.facts) and (
            obligation.is_deduced or not own or not isinstance(relation.left, Symbol)
        )
        return (
            bool((recent and not failure.environment.wordy) or evaluated)
            and Cue.OTHER_DATA not in cues
        )
    if failure.attempt.context.hypotheses and failure.chain.follows_row:
        return False
    equated = obligation.is_deduced and Cue.EQUATING in failure.environment.section.topics
    return len(vocabulary(relation)) > 1 or not (equated or _could_be_solved(relation))


def _survives_signs(failure: Failure) -> bool:
    """Whether the step is still refuted with its symbols positive."""
    for attempt, _ in cures.of_sign(failure.attempt):
        verdict = attempt.decided()
        return verdict.status == "wrong" or verdict.contradictory
    return True


def _is_nearly_equal(failure: Failure) -> bool:
    example = failure.verdict.counterexample
    rough = any(significant_digits(each) > 1 for each in decimals(failure.relation))
    if not rough or example is None or isinstance(example.left, Tuple):
        return False
    gap, size = Call("abs", (example.left - example.right,)), Call("abs", (example.left,))
    return compare(gap * 20, size) <= 0


def _called(side: Term) -> set[str]:
    """The letters that stand only before a bracket, as K does in `K(x - y)`."""
    pairs = (
        pair for part in walk(side) if isinstance(part, Mul) for pair in pairwise(part.factors)
    )
    before = Counter(a for a, b in pairs if isinstance(a, Symbol) and isinstance(b, Add))
    everywhere = Counter(symbols_in(side))
    return {a.name for a, count in before.items() if count == everywhere[a] and not a.indices}


def _has_differential(side: Term) -> bool:
    return any(isinstance(part, Mul) and Symbol("d") in part.factors[:-1] for part in walk(side))


def _could_be_solved(relation: Relation) -> bool:
    """Whether an equation has one unknown, and sides that do not even grow alike."""
    names = free_names(relation)
    if len(names) != 1 or relation.sign != "=" or any(map(has_families, children(relation))):
        return len(names) == 1 or len(vocabulary(relation)) <= 1
    return simplified(Limit(relation.left / relation.right, min(names), INFINITY)) != ONE
