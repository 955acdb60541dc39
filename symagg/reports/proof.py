"""A checked proof for a person to read: each claim, its reason, and below it what that needs."""

from collections.abc import Iterator
from typing import NamedTuple

from symagg.prover.verdict import ProofLine
from symagg.render.formulas import formula
from symagg.render.report import Math
from symagg.statements.lemmas import as_written
from symagg.terms import ZERO, Moment, Relation, Symbol, Term, free_names
from symagg.terms.printing import text

Words = tuple[str | Math, ...]

# Each {} takes one of the things that the rule was given.
_REASONS = {
    "Combine": "take {} times {} out of left minus right, and find the sign of each part",
    "Instantiate": "as a case of what is known",
    "Have": "first show that {}",
    "Cases": "by cases on the sign of {}",
    "Attain": "fix an index at which {} is attained",
    "Extreme": "use that {} bounds its terms",
    "Invertible": "multiply by {}, which has an inverse",
    "Antiderivative": "by the antiderivative {}",
    "Substitute": "by putting {} for the variable",
    "Least": "by the slope of {}, which at {} is no less than at {}",
    "Concave": "since {} is concave, and so at {} no less than at an end",
    "Induct": "by induction on {}",
    "Rising": "since {} is increasing, compare its values at {} and {}",
    "Polynomial": "by the solver z3, from the lines below",
}


class NumberedLine(NamedTuple):
    """Line 1.2 is the second thing that line 1 needs."""

    number: str
    claim: Relation
    reason: Words
    premises: tuple[Relation, ...]

    @property
    def sentence(self) -> Words:
        using = [part for each in self.premises for part in (", ", formula(each))]
        using = [". Uses ", *using[1:]] if using else []
        return (f"({self.number}) ", formula(self.claim), ": ", *self.reason, *using, ".")

    @property
    def data(self) -> dict[str, object]:
        return {
            "number": self.number,
            "claim": text(self.claim),
            "reason": "".join(each if isinstance(each, str) else each.text for each in self.reason),
            "premises": list(map(text, self.premises)),
        }


def numbered(lines: tuple[ProofLine, ...]) -> Iterator[NumberedLine]:
    path: list[int] = []
    for line in lines:
        path = [*path[: line.depth], (*path, 0)[line.depth] + 1]
        yield NumberedLine(
            ".".join(map(str, path)), line.claim, tuple(_reason(line)), line.premises
        )


def _reason(line: ProofLine) -> Iterator[str | Math]:
    claim, about = line.claim, line.about
    words = "by algebra" if claim.sign == "=" else "by algebra and the signs of the parts"
    if line.rule == "Lemma":
        lemma, values = as_written(str(about[0])), [t for t in about if isinstance(t, Term)]
        letters = map(Symbol, sorted(free_names(lemma)))
        about = (lemma, *(part for pair in zip(values, letters, strict=True) for part in pair))
        words = (
            f"by the {'formula' if lemma.sign == '=' else 'inequality'} {{}}, with "
            + " and ".join(["{} for {}"] * len(values))
        )
    elif line.rule == "Termwise":
        words = "outcome by outcome" if isinstance(about[0], Moment) else "term by term"
        if (claim.left, claim.right) != (about[0], ZERO):
            words += ", since left minus right is {}"
    first, *rest = _REASONS.get(line.rule, words).split("{}")
    yield first
    for each, after in zip(about, rest, strict=False):
        yield from (each if isinstance(each, str) else formula(each), after)
