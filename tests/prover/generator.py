"""Seeded claims that are true by construction, mutants of them, and a trial of the prover on both.

`python -m tests.prover.generator 10000` runs the full trial.
"""

import sys
from collections import Counter, defaultdict
from dataclasses import replace
from fractions import Fraction
from random import Random

from symagg.prover import Context, decide
from symagg.terms import (
    ONE,
    ZERO,
    Add,
    Big,
    Call,
    Div,
    Moment,
    Mul,
    Neg,
    Number,
    Pow,
    Relation,
    Symbol,
    as_term,
    free_variables,
    rebuild,
    substitute,
    walk,
)
from symagg.terms.printing import text
from tests.prover.oracle import NoValue, Point

M, N, J = Symbol("M"), Symbol("n"), Symbol("j")
RANDOM = frozenset("XYZ")
SIMPLEX = (
    Relation(Big("sum", "j", Symbol("w", (J,)), ONE, M), "=", ONE),
    Relation(Symbol("w", (J,)), ">=", ZERO),
)


def mean(term):
    return Moment("E", (term,))


def exp(term):
    return Call("exp", (term,))


class Maker:
    def __init__(self, seed):
        self.chance, self.indices = Random(seed), 0

    def index(self):
        self.indices += 1
        return Symbol(f"k{self.indices}")

    def leaf(self, bound, random):
        pick = self.chance.choice
        options = [as_term(pick((1, 2, 3))), Symbol(pick("abc"))]
        options += [Symbol(pick("uvw"), (pick(bound),)) for _ in range(3)] if bound else []
        options += [Symbol("g", (pick(bound), pick(bound)))] if bound[1:] else []
        options += [Symbol(pick("XY"))] * 3 if random else []
        options += [Symbol("Z", (pick(bound),))] if random and bound else []
        return pick(options)

    def term(self, depth, bound=(), random=False):
        def part():
            return self.term(depth - 1, bound, random)

        kind = self.chance.choice("++--***/^SSSEVeal") if depth > 0 else ""
        match kind:
            case "+" | "-" | "*":
                return {"+": Add, "-": lambda p: p[0] - p[1], "*": Mul}[kind]((part(), part()))
            case "/":
                return part() / self.term(min(depth - 1, 1), bound, random)
            case "^":
                return part() ** 2
            case "S":
                k = self.index()
                return Big(
                    "sum",
                    k.name,
                    self.term(depth - 1, (*bound, k), random),
                    ONE,
                    self.chance.choice((M, M, N)),
                )
            case "E" | "V":
                return Moment("E" if kind == "E" else "Var", (self.term(depth - 1, bound, True),))
            case "e":
                return exp(self.leaf(bound, random) - self.leaf(bound, random))
            case "a":
                return Call("abs", (part(),))
            case "l":
                return Call(
                    "log", ((self.leaf(bound, random) ** 2 + 1) * exp(self.leaf(bound, random)),)
                )
        return self.leaf(bound, random)

    def rewritten(self, term):
        """An equal term, by textbook rules applied at random places."""
        term = rebuild(term, self.rewritten) if not isinstance(term, Symbol) else term
        options = [*algebra(term), *self.of_sums(term), *of_moments(term)]
        return self.chance.choice(options) if options and self.chance.random() < 0.7 else term

    def of_sums(self, term):
        match term:
            case Big(body=body, excluding=()) if term.lower == ONE:
                k, own = self.index(), Symbol(term.index)
                yield replace(term, index=k.name, body=substitute(body, {own: k}))
                yield substitute(body, {own: ONE}) + replace(term, lower=as_term(2))
                yield substitute(body, {own: ONE}) + replace(term, excluding=(ONE,))
                yield replace(
                    term, body=substitute(body, {own: own + 1}), lower=ZERO, upper=term.upper - 1
                )
                if isinstance(body, Add):
                    yield Add(tuple(replace(term, body=part) for part in body.terms))
                if isinstance(body, Big):
                    yield replace(body, body=replace(term, body=body.body))
                if term.index not in free_variables(body):
                    yield body * term.upper
            case Mul((factor, Big() as big)) | Mul((Big() as big, factor)):
                k = self.index()
                yield replace(
                    big, index=k.name, body=factor * substitute(big.body, {Symbol(big.index): k})
                )

    def weighted(self, body):
        k = self.index()
        return Big("sum", k.name, Symbol("w", (k,)) * body(k), ONE, M)

    def claim(self):
        """A true claim and its hypotheses."""
        term = self.term(self.chance.choice((2, 3, 3, 4)))
        other, kind = self.rewritten(term), self.chance.random()
        if kind < 0.55:
            return Relation(term, "=", other), ()
        if kind < 0.7:
            return Relation(self.weighted(lambda k: term), "=", other), SIMPLEX[:1]
        small = self.term(1)
        if kind < 0.8:
            gap = self.weighted(lambda k: self.term(1, (k,)) ** 2)
            return Relation(term + self.rewritten(gap), ">=", other), SIMPLEX[1:]
        if kind < 0.9:
            return Relation(small**2 + term, ">=", other + small * 2 - 1), ()
        mix = self.weighted(lambda k: Symbol("u", (k,)))
        risks = self.weighted(lambda k: (small - Symbol("u", (k,))) ** 2)
        return Relation(self.rewritten((small - mix) ** 2), "<=", risks), SIMPLEX

    def mutant(self, claim, hypotheses):
        """The claim with one slip. It may still be true."""
        if hypotheses and self.chance.random() < 0.25:
            return claim, hypotheses[1:]
        parts = [part for part in walk(claim.right) if slip(part) is not None]
        if not parts:
            return replace(claim, right=claim.right + 1), hypotheses
        target = self.chance.choice(parts)

        def change(term):
            return slip(term) if term is target else rebuild(term, change)

        return replace(claim, right=change(claim.right)), hypotheses


def algebra(term):
    match term:
        case Mul((a, Add(parts))) | Mul((Add(parts), a)):
            yield Add(tuple(a * part for part in parts))
        case Pow(Add((a, b)), Number(2)):
            yield a**2 + a * b * 2 + b**2
        case Pow(a, Number(2)):
            yield a * a
        case Div(Add(parts), b):
            yield Add(tuple(part / b for part in parts))
        case Add((Div(a, b), c)):
            yield (a + b * c) / b
        case Add((a, b)) | Mul((a, b)):
            yield type(term)((b, a))
        case Call("exp", (Add((a, b)),)):
            yield exp(a) * exp(b)
        case Call("abs", (a,)):
            yield Call("sqrt", (a**2,))
        case Call("log", (Mul((a, Call("exp", (b,)))),)):
            yield Call("log", (a,)) + b


def of_moments(term):
    match term:
        case Moment("E", (Add(parts),)):
            yield Add(tuple(map(mean, parts)))
        case Moment("E", (Big() as big,)):
            yield replace(big, body=mean(big.body))
        case Moment("E", (Mul((a, b)),)):
            yield Moment("Cov", (a, b)) + mean(a) * mean(b)
        case Moment("Var", (a,)):
            yield mean((a - mean(a)) ** 2)
            if isinstance(a, Add) and len(a.terms) == 2:
                yield Add(tuple(Moment("Var", (x,)) for x in a.terms)) + Moment("Cov", a.terms) * 2


def slip(term):
    match term:
        case Number(value):
            return Number(value + 1)
        case Neg(operand):
            return operand
        case Add((a, b)):
            return a - b
        case Symbol("g", (a, b)):
            return Symbol("g", (b, a))
        case Symbol(name, indices) if name in tuple("abuvXM"):
            return Symbol(dict(zip("abuvXM", "bcvuYn", strict=True))[name], indices)
        case Call("abs", (inner,)):
            return inner
    return None


def random_point(chance, hypotheses):
    class Lazy(defaultdict):
        def __missing__(self, key):
            values = [Fraction(chance.randint(-6, 6), chance.choice((1, 2, 3))) for _ in range(2)]
            self[key] = (
                values
                if key[0] in RANDOM
                else abs(values[0])
                if key[0] == "w" and SIMPLEX[1] in hypotheses
                else values[0]
            )
            return self[key]

    values = Lazy(None, {(name, ()): Fraction(chance.randint(1, 3)) for name in "Mn"})
    if SIMPLEX[0] in hypotheses:
        keys = [("w", (k + 1,)) for k in range(int(values["M", ()]))]
        total = sum(values[key] for key in keys)
        values.update(
            {key: values[key] / total if total else Fraction(1, len(keys)) for key in keys}
        )
    return Point(values)


def disagrees(verdict, hypotheses, chance):
    """Whether direct evaluation contradicts the verdict."""
    if verdict.status == "wrong":
        point = Point.of(verdict.counterexample)
        members = [key[1][0] for key in point.values if key[0] == "w"]
        try:
            met = all(point.holds(h, j=j) for h in hypotheses for j in members)
            return not met or point.holds(verdict.claim)
        except OverflowError:
            return False
    for _ in range(5 if verdict.status == "proved" else 0):
        point = random_point(chance, hypotheses)
        try:
            bounds = [c for c in verdict.conditions if c.sign == "<="]
            if all(map(point.holds, bounds)) and not point.holds(verdict.claim):
                return True
        except NoValue, OverflowError:
            continue
    return False


def trial(count):
    """How often each verdict came, and the claims on which direct evaluation disagrees."""
    tally, disputed = Counter(), []
    for seed in range(count):
        maker = Maker(seed // 2)
        claim, hypotheses = maker.mutant(*maker.claim()) if seed % 2 else maker.claim()
        verdict = decide(claim, Context(hypotheses, random=RANDOM), prune=False)
        tally["mutant" if seed % 2 else "true", verdict.status] += 1
        if disagrees(verdict, hypotheses, maker.chance) or (
            verdict.status == "wrong" and not seed % 2
        ):
            disputed.append((seed, verdict.status, text(claim)))
    return tally, disputed


if __name__ == "__main__":
    print(*trial(int(sys.argv[1])), sep="\n")
