"""Random symbolic problems, compared with the numeric solvers where their conditions turn.

For more cases than the tests take:  python -m tests.aggregation.symbolic_cases 500
"""

import random
import sys
from collections import Counter
from dataclasses import dataclass, field

import sympy
from sympy.core.relational import Relational

from symagg import Problem, SymaggError

SYMBOLS = sympy.symbols("a b c")
VALUES = [*map(sympy.Integer, range(-2, 4)), sympy.Rational(1, 2), sympy.Rational(-1, 3)]
CONSTRAINTS = ("simplex", "simplex", "simplex", "sum-to-one", "nonnegative", "none")


@dataclass
class Outcome:
    counts: Counter = field(default_factory=Counter)
    mismatches: list = field(default_factory=list)


def draw(rng, size):
    """Small whole numbers, so that ties, copies and dependent candidates are common."""
    letters = SYMBOLS[: rng.choice((1, 1, 2, 3))]

    def entry(chance):
        x = rng.choice(letters)
        forms = (x, x, -x, x + 1, 2 * x, x * letters[0], 1 / (x + 2))
        return rng.choice(forms) if rng.random() < chance else rng.randint(-1, 2)

    def shares(count):
        x = rng.choice(letters)
        return rng.choice(
            [None, None, [x, 1 - x, 1, 2][:count], [entry(0.5) ** 2 for _ in range(count)]]
        )

    n = rng.randint(1, 3)
    if size < 4 and rng.random() < 0.2:
        pairs = {(j, k): entry(0.4) + 2 * (j == k) for j in range(size) for k in range(j + 1)}
        matrix = [[pairs[max(j, k), min(j, k)] for k in range(size)] for j in range(size)]
        return Problem.from_gram(matrix, prior=shares(size))
    candidates = [[entry(0.25) for _ in range(n)] for _ in range(size)]
    return Problem(
        [entry(0.2) for _ in range(n)], candidates, prior=shares(size), probabilities=shares(n)
    )


def two_levels(rng):
    """Two candidates, or with copies and mirror images of them up to four."""
    problem = draw(rng, 2)
    if not problem.n or rng.random() < 0.5:
        return problem
    mirrored = [[2 * y - x for x, y in zip(f, problem.y, strict=True)] for f in problem.candidates]
    candidates = [*problem.candidates, *rng.sample([*problem.candidates, *mirrored], 2)]
    prior = [rng.choice([1, 2, SYMBOLS[0]]) for _ in candidates]
    return Problem(problem.y, candidates, prior=prior, probabilities=problem.probabilities)


def points(rng, letters, fit):
    """Some plain points, and from each the rational ones at which a condition has equality."""
    relations = sorted(sympy.Tuple(*(c.condition for c in fit.cases)).atoms(Relational), key=str)
    for _ in range(4):
        point = {x: rng.choice(VALUES) for x in letters}
        yield point, False
        for relation in rng.sample(relations, min(len(relations), 3)):
            x = rng.choice(letters)
            gap = (relation.lhs - relation.rhs).xreplace({s: point[s] for s in letters if s != x})
            if gap.has(x) and (polynomial := sympy.Poly(gap, x)).domain in (sympy.ZZ, sympy.QQ):
                yield from ((point | {x: root}, True) for root in polynomial.ground_roots())


def same(left, right):
    return left == right or abs((left - right).evalf(60, chop=1e-50)) < 1e-50


def compare(rng):
    """One random problem and procedure, at several points."""
    kind = rng.choice(("least_squares", "least_squares", "select", "best_temperature"))
    outcome, options = Outcome(), {}
    try:
        problem = (
            two_levels(rng) if kind == "best_temperature" else draw(rng, rng.choice((2, 3, 4)))
        )
        if kind == "least_squares" and problem.n:
            options = {"constraint": rng.choice(CONSTRAINTS), "intercept": rng.random() < 0.25}
        fit = getattr(problem, kind)(**options)
    except SymaggError as error:
        # A draw can be invalid whatever its symbols are.
        assert any(word in str(error) for word in ("valid", "sum to zero", "semidefinite")), error
        return compare(rng)
    letters = sorted(problem.free_symbols, key=str)
    if not hasattr(fit, "cases"):
        return compare(rng)
    members = {"least_squares": ["intercept"], "best_temperature": ["temperature"], "select": []}
    for point, on_boundary in points(rng, letters, fit):
        try:
            numbers = problem.subs(point)
        except SymaggError:
            continue
        expected = getattr(numbers, kind)(**options)
        pairs = [(getattr(fit, m), getattr(expected, m)) for m in ("risk", *members[kind])]
        pairs += zip(fit.weights, expected.weights, strict=True)
        if not all(same(ours.subs(point), theirs) for ours, theirs in pairs):
            outcome.mismatches.append((kind, options, point, problem.given))
        outcome.counts.update(points=1, boundaries=on_boundary)
        outcome.counts.update(not_unique=not getattr(expected, "unique", True))
    outcome.counts[kind] = 1
    return outcome if outcome.counts["points"] else compare(rng)


if __name__ == "__main__":
    outcomes = [compare(random.Random(seed)) for seed in range(int(sys.argv[1]))]
    print(dict(sum((outcome.counts for outcome in outcomes), Counter())))
    print("mismatches:", wrong := [found for outcome in outcomes for found in outcome.mismatches])
    sys.exit(bool(wrong))
