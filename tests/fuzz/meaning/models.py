"""What a formula means in a model. Values are Fractions, or 150 digits where they are irrational.

A model draws each value when it is first read, from a small pool, so zeros and ties are common.
"""

import math
import operator
from fractions import Fraction
from functools import lru_cache, partial, reduce

import mpmath

from tests.fuzz.meaning.formulas import (
    BIG,
    BINDERS,
    CALCULUS,
    OPEN,
    RANDOM,
    SIGNS,
    counts,
    free,
    operators,
    parse,
    subscripts,
    walk,
)

mp = mpmath.mp.clone()
mp.dps = 150
TIE, ROUGH_TIE, STEP = mp.mpf(10) ** -110, mp.mpf(10) ** -19, Fraction(1, 10**24)
POOL = [Fraction(v) for v in "0 0 0 1 1 -1 -1 2 -2 3 -3 4 1/2 1/2 -1/2 3/2 -3/2 1/4".split()]  # noqa: SIM905
COMPARE = {"=": [0], "!=": [-1, 1], "<": [-1], "<=": [-1, 0], ">": [1], ">=": [0, 1]}
NEAR, FAR = range(1, 4), range(-3, 9)  # Where a quantifier with an open range is applied.


class NoValue(Exception):
    """The term has no value in this model."""


class Abstain(Exception):
    """Conventions differ on the term's value, or it is out of the oracle's reach."""


class Unpicked(Exception):
    """A random symbol was read before its coordinate of the outcome was picked."""


def real(value):
    return mp.mpf(value.numerator) / value.denominator if type(value) is Fraction else value


def settled(value, tie=TIE):
    """A rounded value, or the simple fraction from which only rounding parts it."""
    if type(value) is Fraction or abs(value) > 10**20:
        return value
    nearest = Fraction(int(mp.nint(value * 5184)), 5184)
    return nearest if abs(value - real(nearest)) < tie else value


def sign(value):
    return (value > 0) - (value < 0)


def require(condition, otherwise=NoValue):
    if not condition:
        raise otherwise


def arithmetic(operation):
    return lambda a, b: operation(a, b) if type(a) is type(b) else operation(real(a), real(b))


add, subtract, multiply = map(arithmetic, (operator.add, operator.sub, operator.mul))


def divide(a, b):
    require(b != 0)
    require(type(b) is Fraction or abs(b) < 10**100, Abstain)  # The quotient would round to 0.
    return arithmetic(operator.truediv)(a, b)


def whole(value):
    require(type(value) is Fraction and value.denominator == 1 and abs(value) < 200, Abstain)
    return int(value)


def power(base, exponent):
    if type(exponent) is Fraction and exponent.denominator == 1 and abs(exponent) < 200:
        require(base != 0 or exponent >= 0)
        return base ** int(exponent)
    if base == 0:
        require(exponent > 0)
        return base
    if base < 0:  # Some give an odd root of a negative number a value.
        raise NoValue if type(exponent) is Fraction and exponent.denominator % 2 == 0 else Abstain
    return exp(multiply(exponent, log(base)))


@lru_cache(4096, typed=True)
def exp(value):
    require(abs(value) < 10**60, Abstain)
    return mp.exp(real(value)) if value else Fraction(1)


@lru_cache(4096, typed=True)
def log(value):
    require(value > 0)
    return mp.log(real(value)) if value != 1 else Fraction(0)


def factorial(value):
    require(whole(value) >= 0)
    return Fraction(math.factorial(int(value)))


def binomial(n, k):
    require(type(n) is Fraction and (whole(k) >= 0 or n >= 0), Abstain)
    return math.prod([(n - i) / (i + 1) for i in range(int(k))], start=Fraction(k >= 0))


def floor(value):
    require(abs(value) < 10**20, Abstain)
    return Fraction(math.floor(value) if type(value) is Fraction else int(mp.floor(value)))


FUNCTIONS = {
    "+": add, "-": subtract, "*": multiply, "/": divide, "^": power, "neg": operator.neg,
    "abs": abs, "sign": lambda a: Fraction(sign(a)), "exp": exp, "log": log, "floor": floor,
    "ceil": lambda a: -floor(-a), "sqrt": lambda a: power(a, Fraction(1, 2)), "fact": factorial,
    "binom": binomial, "tanh": lambda a: mp.tanh(real(a)),
    "min": lambda *values: min(values, key=real), "max": lambda *values: max(values, key=real),
}  # fmt: skip


def sorts(statement):
    """The values to draw for each name that is not simply real, as docs/prove.md has it."""
    formulas = statement.formulas
    skipped = [e for f in formulas for part in walk(f) if part[0] == "span" for e in part[3:]]
    indices = set().union(*map(subscripts, formulas), *map(free, skipped))
    found = dict.fromkeys(indices, (-1, 0, 1, 1, 2, 2, 3, 4))
    for hypothesis in statement.hypotheses:
        if hypothesis[0] == "in" and hypothesis[2][0] in ("ints", "naturals"):
            found[hypothesis[1][1]] = (-2, -1, 0, 0, 1, 1, 2, 3)
    for name in counts(*formulas, binders=BINDERS):
        zero = (">=", ("sym", name), parse("0")) in statement.hypotheses
        found[name] = (0, 0, 1, 2, 3) if zero else (1, 1, 2, 2, 2, 3, 3, 4)
    return found


class Model:
    """`cells` holds a value for each (name, subscripts, position in the outcome)."""

    def __init__(self, statement, integers, rng):
        self.rng, self.integers, self.independent = rng, integers, statement.independent
        self.pool = rng.sample(POOL, rng.choice((2, 3, 5, 12)))
        self.cells, self.read, self.window = {}, [], NEAR
        self.outcomes = {None: rng.choice((2, 2, 3))}  # By coordinate. None is the shared one.
        # A symbol that is not declared independent may follow those that are.
        scalars = [(name, ()) for name in self.independent]
        self.follows = rng.sample(scalars, rng.randint(0, len(scalars))) or [None]
        self.unusual = False  # A formula was used where an equation may assume that it is not.
        self.tie = TIE  # How near two rounded values must be to count as one.

    def draw(self, name):
        if name in self.integers:
            return Fraction(self.rng.choice(self.integers[name]))
        if name in ("S", "values of s"):
            pool = range(-1, 4) if name == "S" else (-2, -1, 0, 0.5, 1, 2)
            return tuple(map(Fraction, self.rng.sample(pool, self.rng.randint(name != "S", 3))))
        return self.rng.choice(self.pool)

    def cell(self, name, indices=(), outcome=None):
        position = 0
        if name in RANDOM:
            coordinates = [(name, indices)] if name in self.independent else self.follows
            for coordinate in coordinates:
                if coordinate not in outcome:
                    raise Unpicked(coordinate)
            position = sum(outcome[c] for c in coordinates) % self.outcomes.get(coordinates[0], 2)
        key = (name, indices, position)
        if key not in self.cells:
            self.cells[key] = self.draw(name)
        self.read.append(key)
        return self.cells[key]

    def over_outcomes(self, compute, outcome):
        """The probability and the result of `compute` for each outcome that it tells apart."""
        try:
            return [(Fraction(1), compute(outcome))]
        except Unpicked as unpicked:
            (coordinate,) = unpicked.args
        size = self.outcomes.get(coordinate, 2)
        picks = [self.over_outcomes(compute, {**outcome, coordinate: i}) for i in range(size)]
        return [(chance / size, result) for pick in picks for chance, result in pick]

    def mean(self, term, bound):
        results = self.over_outcomes(lambda outcome: self.value(term, bound, outcome), {})
        return reduce(add, [multiply(*each) for each in results])

    def members(self, over, bound, outcome):
        if over[0] == "set":
            return self.cell(over[1])
        lower, upper, *skipped = (
            e if e == OPEN else self.value(e, bound, outcome) for e in over[1:]
        )
        lower = self.window[0] if lower == OPEN else whole(-floor(-lower))
        upper = self.window[-1] if upper == OPEN else whole(floor(upper))
        self.unusual |= upper < lower - 1
        return [Fraction(i) for i in range(lower, upper + 1) if i not in skipped]

    def value(self, term, bound, outcome):
        """The value of a term. `bound` has those of bound symbols, by name and subscripts."""
        kind = term[0]
        if kind == "num":
            return term[1]
        if kind == "sym":
            key = (term[1], tuple(self.value(i, bound, outcome) for i in term[2:]))
            return bound[key] if key in bound else self.cell(*key, outcome)
        if kind in FUNCTIONS:
            operands = [self.value(part, bound, outcome) for part in term[1:]]
            self.unusual |= kind == "binom" and not 0 <= real(operands[1]) <= real(operands[0])
            return self.rounded(FUNCTIONS[kind](*operands))
        if kind in BIG:
            members = self.members(term[2], bound, outcome)
            items = [self.value(term[3], {**bound, (term[1], ()): i}, outcome) for i in members]
            if kind in ("sum", "prod"):
                combine = add if kind == "sum" else multiply
                return self.rounded(reduce(combine, items, Fraction(kind == "prod")))
            require(items)
            return FUNCTIONS["min" if kind == "least" else "max"](*items)
        if kind == "size":
            return Fraction(len(self.cell("S")))
        if kind == "E":
            return self.rounded(self.mean(term[1], bound))
        if kind in ("Var", "Cov"):
            a, b = term[1], term[-1]
            return self.value(("-", ("E", ("*", a, b)), ("*", ("E", a), ("E", b))), bound, outcome)
        return self.calculus(term, bound, outcome)

    def rounded(self, value):
        if type(value) is Fraction or not self.tie:
            return value
        require(not value or abs(mp.mag(value)) < 100 or abs(mp.mag(value) + 500) < 130, Abstain)
        return settled(value)

    def calculus(self, term, bound, outcome):
        """A limit, or a derivative as one, from two points very near it on each side."""
        kind, body, at = term
        self.unusual |= kind == "D"
        tie, self.tie = self.tie, 0
        try:
            key = (
                (at[1], tuple(self.value(i, bound, outcome) for i in at[2:]))
                if kind == "D"
                else ("u", ())
            )
            f = lambda point: self.value(body, {**bound, key: point}, outcome)  # noqa: E731
            if at == ("oo",):
                sides = [[f(1 / STEP), f(10**6 / STEP)]]
            else:
                x = self.value(at, bound, outcome)
                near = (
                    (lambda h: divide(subtract(f(add(x, h)), f(x)), h))
                    if kind == "D"
                    else (lambda h: f(add(x, h)))
                )
                directions = {"above": [1], "below": [-1]}.get(kind, [1, -1])
                sides = [[near(d * STEP), near(d * STEP / 10**6)] for d in directions]
        except NoValue:
            raise (NoValue if kind != "D" else Abstain) from None
        finally:
            self.tie = tie
        values = [real(v) for side in sides for v in side]
        spread = max(values) - min(values)
        if kind != "D" and (min(values) > 10**6 or max(values) < -(10**6)):
            require(abs(values[1]) > 2 * abs(values[0]), Abstain)
            return Fraction(sign(values[0]) * 10**30)  # It stands for an infinite limit.
        require(abs(values[1] - values[-1]) < 0.01 * max(1, abs(values[1])))  # The sides agree.
        require(spread < ROUGH_TIE / 100, Abstain)
        require(not spread < abs(values[1]) < ROUGH_TIE, Abstain)  # It is tiny, and yet not zero.
        return settled(values[-1], ROUGH_TIE) if tie else values[-1]

    def gap(self, relation, bound, outcome):
        gap = subtract(*(self.value(side, bound, outcome) for side in relation[1:]))
        if gap and abs(gap) < 1e-19 and operators(relation) & CALCULUS:
            return Fraction(0)
        return settled(gap)

    def holds_at(self, formula, bound, outcome):
        if formula[0] in SIGNS:
            return sign(self.gap(formula, bound, outcome)) in COMPARE[formula[0]]
        if formula[0] == "some":
            _, letter, over, body = formula
            members = self.members(over, bound, outcome)
            return any(self.truth(body, {**bound, (letter, ()): i}) for i in members)
        member, over = self.value(formula[1], bound, outcome), formula[2]
        if over[0] == "span":
            lower, upper = (self.value(e, bound, outcome) for e in over[1:3])
            return lower <= member <= upper
        if over[0] == "set":
            return member in self.cell("S")
        return member == floor(member) and (over[0] == "ints" or member >= 0)

    def instances(self, formula, bound):
        """The formula under its universal quantifiers, with each choice of their letters."""
        if formula[0] != "all":
            yield formula, bound
            return
        for i in self.members(formula[2], bound, {}):
            yield from self.instances(formula[3], {**bound, (formula[1], ()): i})

    def truth(self, formula, bound):
        """Whether it holds in every outcome, or None if some outcome gives it no value."""
        try:
            return all(
                result
                for body, at in self.instances(formula, bound)
                for _, result in self.over_outcomes(partial(self.holds_at, body, at), {})
            )
        except NoValue:
            return None
