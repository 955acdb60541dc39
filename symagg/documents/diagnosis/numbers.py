"""The verdict on a step whose two sides come to numbers."""

from dataclasses import replace
from fractions import Fraction
from functools import partial

from symagg.documents.diagnosis.attempts import Attempt
from symagg.documents.diagnosis.findings import Finding, Ledger, Trust
from symagg.documents.diagnosis.rounding import (
    agrees,
    compare,
    is_rough,
    rounds_to,
    significant_digits,
    value_text,
)
from symagg.documents.diagnosis.search import Prover
from symagg.documents.discourse.tree import Cue, Role, Trait
from symagg.documents.results import Cause
from symagg.documents.scope.facts import Stated, Usage
from symagg.documents.scope.obligations import Obligation
from symagg.documents.scope.unfolding import EVERYTHING
from symagg.documents.shapes import (
    decimals,
    fraction_of,
    has_tuples,
    integer_of,
    is_closed,
    is_datum,
    is_head,
    key_of,
    letter_of,
    moments_in,
    numeral,
    symbols_in,
)
from symagg.errors import SymaggError
from symagg.statements.occurrences import parts_of
from symagg.terms import (
    ONE,
    ZERO,
    Call,
    Matrix,
    Moment,
    Mul,
    Relation,
    Term,
    Tuple,
    as_term,
    children,
    free_names,
    rebuild,
    walk,
)

LARGE = 20


class Arithmetic:
    """The step at the values in scope. `attempt` is None if a side is no number."""

    def __init__(self, obligation: Obligation, ledger: Ledger) -> None:
        self.obligation, self.ledger, self.relation = obligation, ledger, obligation.relation
        self.prover = self._prover(Trust.SURE)
        self.attempt = self._at(self.prover)
        if self.attempt is None and (wider := self._prover(Trust.UNPROVED)).has_more_than(
            Trust.SURE
        ):
            self.attempt = self._at(wider)

    def _prover(self, trust: Trust, recalled: tuple[Stated, ...] = ()) -> Prover:
        return Prover(self.obligation, self.ledger, trust, recalled, rough=True)

    def _at(self, prover: Prover, relation: Relation | None = None) -> Attempt | None:
        relation = relation or self.relation
        return prover.numbers(relation, prover.evaluating(relation))

    def _rounded(self, attempt: Attempt) -> set[Fraction]:
        """The decimals that carry an error: those of a symbol given by ≈, and those written here
        that this example has shown as roundings."""
        shown = self.ledger.roundings.get(self.obligation.environment.example, set())
        approximate = (fact.relation for fact in attempt.facts if fact.approximate)
        long = (each for each in decimals(self.relation) if significant_digits(each) > 2)
        written = {abs(each.value) for each in long} & shown
        return written | {
            abs(each.value) for relation in approximate for each in decimals(relation)
        }

    def _holds(self, attempt: Attempt | None) -> bool:
        if attempt is None:
            return False
        left, sign, right = attempt.relation.left, attempt.relation.sign, attempt.relation.right
        if sign in ("=", "~"):
            digits = numeral(right) if self.obligation.link.truncated else None
            cut = digits is not None and not has_tuples(left) and rounds_to(left, digits, cut=True)
            return cut or agrees(left, right, self._rounded(attempt), sign == "~")
        verdict = attempt.decided()
        if verdict.status == "undecided":
            raise SymaggError(verdict.reason)
        return verdict.status == "proved"

    def finding(self) -> Finding | None:
        obligation, attempt, relation = self.obligation, self.attempt, self.relation
        if attempt is None:
            return self._at_lapsed_values()
        rough = any(fact.approximate for fact in attempt.facts)
        if rough and relation.sign not in ("=", "~"):
            return Finding(Cause.NO_PROOF, "an inequality cannot be judged at rounded values")
        if self._holds(attempt):
            decimal = relation.sign == "=" and any(decimals(attempt.relation))
            if not (rough or decimal or relation.sign == "~"):
                return attempt.finding(Cause.FOLLOWS, "holds for the values in scope")
            return attempt.finding(Cause.ROUNDING, "right to the digits shown")
        head, body = children(relation)
        formula = not is_closed(body) and not any(decimals(body))
        if obligation.opens and relation.sign == "=" and is_head(head) and formula:
            return None  # It may be a new definition, which is no matter of numbers.
        shown = numeral(body)
        digits = shown if shown and (shown.places is not None or relation.sign == "~") else None
        value = value_text(attempt.relation.left, digits)
        reason = f"the left side is {value}"
        if not shown or relation.sign not in ("=", "~"):
            reason += f" and the right side is {value_text(attempt.relation.right)}"
        if relation.sign == "~" and not shown and not any(decimals(body)):
            return Finding(Cause.NOTATION, f"no digits say how close ≈ should be: {reason}")
        found = Finding(Cause.WRONG_VALUE, reason, attempt.facts, attempt.conventions, value=value)
        if obligation.chain.role is not Role.CLAIMED and (
            excuse := self._cure(attempt) or self._doubt(attempt)
        ):
            return replace(found, code=excuse[0], reason=f"{reason}; {excuse[1]}")
        return replace(found, slip=mistake(obligation, self.prover, self._rounded(attempt)))

    def _lapsed(self) -> tuple[Stated, ...]:
        values = (f for f in self.obligation.environment.lapsed if f.use is Usage.VALUE)
        return tuple(f for f in values if f.relation.left != self.relation.left)

    def _at_lapsed_values(self) -> Finding | None:
        lapsed = self._lapsed()
        if not lapsed or not is_closed(self.relation.right):
            return None
        attempt = self._at(self._prover(Trust.SURE, lapsed))
        if attempt is None or not self._holds(attempt):
            return None
        used = " and ".join(str(fact) for fact in attempt.facts if fact in lapsed)
        return attempt.finding(Cause.LAPSED, f"holds at {used}, which is no longer in scope")

    def _cure(self, attempt: Attempt) -> tuple[Cause, str] | None:
        """Something under which the numbers come right."""
        if self._holds(self._at(self._prover(Trust.WRONG))):
            return Cause.INHERITED, "it follows from a step that is not proved"
        if self._lapsed() and self._holds(self._at(self._prover(Trust.SURE, self._lapsed()))):
            return Cause.LAPSED, "it holds at a value that is no longer in scope"
        if any(self._holds(self._at(self.prover, other)) for other in self.obligation.readings[1:]):
            return Cause.CONDITION, "it holds in another reading of the formula"
        rounded = (
            replace(f, steps=(), approximate=False)
            for f in self.obligation.environment.local
            if f.use is Usage.VALUE and "rounded" in self.ledger.statuses(f)
        )
        near = self.relation.sign == "~"
        if shown := tuple(rounded):
            again = self._at(self._prover(Trust.SURE, shown))
            if again and agrees(again.relation.left, again.relation.right, (), near):
                return (
                    Cause.CONDITION,
                    "these digits come from a rounded value, not from the exact one",
                )
        left, right = children(attempt.relation)
        inputs = {abs(n.value) for n in decimals(left) if significant_digits(n) > 2}
        loose = near or (self.relation.sign == "=" and not is_closed(self.relation))
        if inputs and loose and agrees(left, right, inputs | self._rounded(attempt), True):
            return Cause.CONDITION, "it holds if the decimals in it are themselves rounded"
        if near and is_rough(left, right):
            return Cause.CONDITION, "it holds only as a rough figure"
        written = (self.obligation.link.source, *(fact.source for fact in attempt.facts))
        for base in () if any(r"\ln" in each for each in written) else (2, 10):
            based = attempt.relation.map(partial(in_base, base=base))
            if based != attempt.relation and self._holds(replace(attempt, relation=based)):
                return Cause.CONDITION, f"it holds if the logarithm is to base {base}"
        return None

    def _is_rescaled(self, attempt: Attempt) -> bool:
        """Whether a percentage is off by the factor 100, or a large number is cut short."""
        left, right = map(fraction_of, children(attempt.relation))
        if not left or not right or self.relation.sign not in "=~":
            return False
        percent = (
            "%" in self.obligation.link.source and abs(max(left / right, right / left) - 100) < 1
        )
        cut = right.denominator == 1 < left.denominator and abs(left - right) < 1
        return percent or (cut and abs(left) > LARGE and self.relation.sign == "=")

    def _is_a_whole_figure(self, attempt: Attempt) -> bool:
        """Whether a whole number stands for a value that is close to it, as 32 does for √1000."""
        (left, right), whole = children(attempt.relation), integer_of(self.relation.right)
        if not whole or self.relation.sign != "=" or has_tuples(left):
            return False
        gap = Call("abs", (left - right,))
        return compare(gap, ONE) < 0 < compare(Call("abs", (right,)), gap * 40)

    def _misreads_tuples(self, attempt: Attempt) -> bool:
        """Whether a tuple stands against a number, between bars, or in a product with another."""
        left, right = (isinstance(side, Tuple) for side in children(attempt.relation))
        written = self.prover.unfolded(self.relation, self.prover.evaluating(self.relation))
        for part in (*walk(attempt.relation), *walk(written.relation)):
            wide = [c for c in children(part) if has_tuples(c) or parts_of(c, Matrix)]
            bars = isinstance(part, Call) and part.name == "abs"
            if any(map(has_tuples, wide)) and (bars or (isinstance(part, Mul) and wide[1:])):
                return True
        return left != right and self.relation.sign in "=~"

    def _may_count_otherwise(self, attempt: Attempt) -> bool:
        """Whether the entries of a tuple may start at 0, or have their index before another."""
        tuples = {key_of(f.relation.left) for f in attempt.facts if has_tuples(f.relation.right)}
        symbols = self.obligation.environment.section.symbols
        from_zero = {each.name for each in symbols if ZERO in each.indices}
        return any(
            (each.name, len(each.indices) - 1, 0) in tuples
            and (each.indices[1:] or each.name in from_zero or letter_of(each.name) == "beta")
            and len(set(each.indices)) == len(each.indices)
            for each in symbols_in(self.relation)
        )

    def _doubt(self, attempt: Attempt) -> tuple[Cause, str] | None:
        """Why the text may not mean the numbers that its formulas give."""
        obligation, relation = self.obligation, self.relation
        cues, environment = obligation.chain.cues, obligation.environment
        valued = {fact.relation.left for fact in attempt.facts if fact.use is Usage.VALUE}
        names = free_names(relation).union(*(fact.names for fact in attempt.facts))
        posed = obligation.opens and not obligation.is_deduced and not is_head(relation.left)
        restated = isinstance(relation.left, Moment) and all(map(is_head, relation.left.arguments))
        bare = all(map(is_datum, children(relation))) and not any(decimals(relation))
        whole = all(numeral(side) for side in children(relation)) or relation.sign not in "=~"
        absurd = bare and whole and obligation.opens and obligation.closes and relation.sign != "~"
        own = (f for f in environment.facts if f.steps and f.example == environment.example)
        resumed = self.ledger.support(f for f in own if self.ledger.stands(f, environment))
        doubts = {
            self.prover.theories.doubt(attempt.conventions, cues): True,
            "the sentence may speak of another arithmetic": Cue.OTHER_ARITHMETIC in cues,
            "it may be shown, and not asserted": obligation.by_contradiction
            or absurd
            or Cue.UNASSERTED in cues,
            "its sides may differ only in their unit or rounding": self._is_rescaled(attempt)
            or self._is_a_whole_figure(attempt),
            "it may be a condition that is being tested": posed
            and relation.sign not in "=~"
            and bool(valued),
            "words may have given its function another meaning": any(
                f.example < environment.example
                and key_of(f.relation.left)[0] in environment.names(Trait.PARTICULAR)
                for f in attempt.facts
            ),
            "a condition on it was not understood": obligation.chain.qualified
            and not is_closed(relation),
            "it rests on a step that is not proved": bool(self.ledger.inherited(attempt.facts)),
            "what is said of its symbols was only partly understood": bool(
                names & environment.names(Trait.VAGUE)
            ),
            "words have changed the data since they were given": environment.altered
            and bool(attempt.facts),
            "its tuples may not be meant entry by entry": self._misreads_tuples(attempt),
            "its entries may be numbered in another way": self._may_count_otherwise(attempt),
            "its mean or variance is of a constant": any(
                map(is_closed, moments_in(attempt.relation))
            ),
            "it may be an equation to be solved": posed
            and relation.right == ZERO
            and not is_closed(relation),
            "the sentence may speak of other data": Cue.OTHER_DATA in cues and bool(attempt.facts),
            "the sentence may speak of other values of its symbols": Cue.RANGING in cues
            and relation.sign not in "=~"
            and any(not s.indices and s in valued for s in symbols_in(relation)),
            "it may be meant as new data": obligation.opens
            and obligation.chain.role.assumes
            and not is_closed(relation),
            "it may be another variable of that name": restated
            and obligation.opens
            and obligation.closes
            and not obligation.is_deduced,
            "it was given another value before": obligation.opens
            and relation.left in valued
            and is_closed(relation.right),
            "its data were given in an earlier example": any(
                f.example < environment.example and f.use is Usage.VALUE
                for f in attempt.facts
                if Cue.OTHER_DATA in environment.section.topics or f not in resumed
            ),
        }
        words = next((words for words, applies in doubts.items() if words and applies), "")
        return (Cause.MISSING_CONTEXT, words) if words else None


def in_base(term: Term, base: int) -> Term:
    term = rebuild(term, partial(in_base, base=base))
    natural = isinstance(term, Call) and term.name == "log"
    return term / Call("log", (as_term(base),)) if natural else term


def mistake(obligation: Obligation, prover: Prover, rounded: set[Fraction]) -> str:
    """The field's common mistake that would give the right side, if one does."""
    (head, right), sign = children(obligation.relation), obligation.relation.sign
    data = prover.theories.aggregation
    if not is_head(head) or not data.count:
        return ""
    from symagg.documents.diagnosis.mistakes import mistaken_values

    for fact in prover.view.bound(key_of(head)):
        if is_head(fact.relation.right) and fact.relation.left == head:
            head = fact.relation.right
    value = prover.theories.unfolding(EVERYTHING)
    for mistaken, description in mistaken_values(head, data, value):
        written = value(right)
        if is_closed(mistaken) and is_closed(written):
            if agrees(mistaken, written, rounded, sign == "~"):
                return description
        elif prover.first_proof([prover.as_written(Relation(mistaken, "=", written), ())]):
            return description
    return ""
