"""Plant one slip in each proved step of some documents, and count what the check makes of it.

    python -m benchmarks.quality.mutation PATH... [--seed N] [--every K]

A mutant may still be true, as 0^3 is for 0^2. Those that SymPy finds true at a few points are set
aside. Any other that stays proved is printed, to be read: it is true by the text's hypotheses, or
it is a false proof.
"""

import argparse
import random
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import sympy
from sympy.core.function import AppliedUndef

from symagg import SymaggError
from symagg.documents import check_document
from symagg.documents.readers import read_documents, read_text
from symagg.documents.results import Step
from symagg.notation import read_relations
from symagg.terms import Term
from symagg.terms.conversion import to_sympy

CAUGHT = ("wrong", "conditional")

_SITES = re.compile(
    r"\\(?:label|tag|eqref|ref|text|begin|end|overset|stackrel|mathrm)\{(?:[^{}]|\{[^{}]*\})*\}"
    r"|\\[a-zA-Z]+|\^\{?(?P<exponent>\d)|_\{?(?P<index>[\dijk])(?!=)|(?P<digit>\d)|(?P<sign>[-+])"
)
_CHANGES = str.maketrans("0123456789+-ijk", "1234567898-+jij")
_POINTS = 5


@dataclass(frozen=True)
class Mutant:
    """A step with one character changed, and the step that the check then finds in its place."""

    original: Step
    kind: str
    change: str
    found: Step | None

    @property
    def outcome(self) -> str:
        if self.found is None:
            return "no step"
        return "true" if is_true(self.found.source, self.original.source) else self.found.status


def mutants(paths: Iterable[str], seed: int = 0, every: int = 1) -> Iterator[Mutant]:
    """One mutant of each proved step, or of one in `every`, of Markdown or LaTeX files."""
    for document in read_documents(paths):
        proved = [step for step in check_document(document) if step.status == "proved"]
        for step in proved[::every]:
            if site := _site(step, random.Random(f"{seed} {step.source}")):
                kind, at = site
                text = step.sign.source.text
                changed = text[:at] + text[at].translate(_CHANGES) + text[at + 1 :]
                steps = check_document(read_text(changed, step.file))
                same = (other for other in steps if other.sign.start == step.sign.start)
                change = f"{text[:at][-40:]}«{text[at]} → {changed[at]}»{text[at + 1 : at + 40]}"
                yield Mutant(step, kind, " ".join(change.split()), next(same, None))


def _site(step: Step, chance: random.Random) -> tuple[str, int] | None:
    """A kind of slip and its offset: in the right side, or else in the left."""
    found = _SITES.finditer(step.sign.source.text, step.extent.start, step.extent.end)
    sites = [(match.lastgroup, match.start(match.lastgroup)) for match in found if match.lastgroup]
    sites = [site for site in sites if site[1] >= step.sign.start] or sites
    if not sites:
        return None
    kind = chance.choice(sorted({kind for kind, _ in sites}))
    return chance.choice([site for site in sites if site[0] == kind])


def is_true(mutant: str, original: str) -> bool:
    """Whether SymPy finds, at a few points, that a mutant holds or says what the original did."""
    try:
        (new,), (old,) = read_relations(mutant), read_relations(original)
    except SymaggError, ValueError:
        return False
    change = (new.left - new.right) - (old.left - old.right)
    return _holds_at_points(new.left - new.right, new.sign) or _holds_at_points(change, "=")


def _holds_at_points(difference: Term, sign: str) -> bool:
    try:
        expression = to_sympy(difference)
        return all(_holds(sign, _value(expression, random.Random(k))) for k in range(_POINTS))
    except SymaggError, TypeError, ValueError:
        return False


def _value(expression, chance: random.Random) -> float:
    limits = [limit for total in expression.atoms(sympy.Sum) for limit in total.limits]
    sizes = {size: 3 for _, _, upper in limits for size in upper.free_symbols}
    expression = expression.subs(sizes).doit()
    unknowns = expression.atoms(sympy.Indexed, AppliedUndef) | expression.free_symbols
    values = {
        unknown: sympy.Rational(chance.choice([-1, 1]) * chance.randint(1, 99), 37)
        for unknown in sorted(unknowns, key=str)
    }
    return float(expression.xreplace(values).evalf(40))


def _holds(sign: str, difference: float) -> bool:
    if abs(difference) < 1e-25:
        return sign in ("=", "<=", ">=")
    return sign in (("!=", ">", ">=") if difference > 0 else ("!=", "<", "<="))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("paths", nargs="+")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--every", type=int, default=1)
    options = parser.parse_args()
    outcomes = Counter()
    for mutant in mutants(options.paths, options.seed, options.every):
        outcome = mutant.outcome
        outcomes[outcome] += 1
        if outcome not in (*CAUGHT, "true"):
            shown = mutant.found or mutant.original
            print(f"{mutant.original.sign}: {mutant.kind} mutant is {outcome}: {shown.reason}")
            print(f"    {mutant.change}", flush=True)
    caught = sum(outcomes[status] for status in CAUGHT)
    print(", ".join(f"{count} {outcome}" for outcome, count in outcomes.most_common()))
    print(f"{caught} of the {outcomes.total() - outcomes['true']} not known to be true are caught")


if __name__ == "__main__":
    main()
