"""A checked proof for a person to read: each claim, its reason, and below it what that needs."""

from collections.abc import Iterator

from symagg.prover.verdict import ProofLine
from symagg.render.formulas import formula
from symagg.render.report import Inline

# Each {} takes one of the things that the rule was given.
_REASONS = {
    "Combine": "left minus right is {} times {}, plus a rest",
    "Instantiate": "by a fact in scope",
    "Lemma": "by the lemma {}, at {}",
    "Have": "first show {}, then go on with it",
    "Cases": "by cases, as {} is at least 0 or below it",
    "Termwise": "left minus right is {}; look inside it",
    "Attain": "name an index at which {} is attained",
    "Rising": "{} rises, so it keeps the order of {} and {}",
    "Polynomial": "by z3, from the lines below",
}


def numbered(lines: tuple[ProofLine, ...]) -> Iterator[tuple[Inline, ...]]:
    """Line 1.2 is the second thing that line 1 needs."""
    path: list[int] = []
    for line in lines:
        path = [*path[: line.depth], (*path, 0)[line.depth] + 1]
        yield (f"({'.'.join(map(str, path))}) ", formula(line.claim), ": ", *_reason(line))


def _reason(line: ProofLine) -> Iterator[Inline]:
    plain = "by algebra" if line.claim.sign == "=" else "by the signs of its parts"
    words = _REASONS.get(line.rule, plain).split("{}")
    yield words[0]
    for position, each in enumerate(line.about, 1):
        yield ", " * (position >= len(words))
        yield each if isinstance(each, str) else formula(each)
        yield "".join(words[position : position + 1])
    for position, premise in enumerate(line.premises):
        yield from (" and " if position else ", using ", formula(premise))
