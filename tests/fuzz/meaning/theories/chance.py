"""Random variables on a space of a few coordinates, and the named laws."""

import math
from collections import Counter
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from tests.fuzz.meaning.models import require
from tests.fuzz.meaning.theories import analysis


class Law(NamedTuple):
    allowed: bool  # Whether its parameters are.
    lower: object
    upper: object
    formula: object
    discrete: bool = False

    def density(self, x):
        inside = self.lower <= x <= self.upper and not (self.discrete and x % 1)
        return self.formula(int(x) if self.discrete else x) if inside else Fraction(0)

    def mean(self, f, cuts):
        if not self.discrete:
            weighted = lambda x: f(x) * own if (own := self.formula(x)) else 0.0  # noqa: E731
            return analysis.integral(weighted, self.lower, self.upper, cuts)
        if self.upper == math.inf:
            return analysis.series(lambda k: f(k) * self.density(k), self.lower)
        return sum(f(k) * self.density(k) for k in self.points)

    @property
    def points(self):
        """Some values that it takes."""
        tried = map(Fraction, (-9, -1, 0, 1 / 64, 1 / 2, 63 / 64, *range(1, 10)))
        return [
            x for x in tried if (self.discrete or self.lower < x < self.upper) and self.density(x)
        ]


def _gamma(a, r):
    density = lambda x: math.exp(a * math.log(r * x) - r * x - math.lgamma(a)) / x  # noqa: E731
    return Law(a > 0 and r > 0, 0, math.inf, lambda x: density(x) if x else 0.0)


def _binomial(n, p):
    mass = lambda k: math.comb(int(n), k) * p**k * (1 - p) ** int(n - k)  # noqa: E731
    return Law(0 <= p <= 1 and n % 1 == 0 and 0 <= n < 10, 0, n, mass, True)


def _beta(a, b):
    def density(x):
        scale = math.gamma(a + b) / math.gamma(a) / math.gamma(b)
        return float(x) ** (a - 1) * float(1 - x) ** (b - 1) * scale if 0 < x < 1 else 0.0

    return Law(a > 0 and b > 0, 0, 1, density)


def _laplace(m, b):
    return Law(b > 0, -math.inf, math.inf, lambda x: math.exp(-abs(x - m) / b) / (2 * b))


def _log_normal(m, v):
    return Law(v > 0, 0, math.inf, lambda x: x and LAWS["N"](m, v).formula(math.log(x)) / x)


LAWS = {
    "N": lambda m, v: Law(
        v > 0,
        -math.inf,
        math.inf,
        lambda x: math.exp(-((x - m) ** 2) / (2 * v)) / (math.tau * v) ** 0.5,
    ),
    "Unif": lambda a, b: Law(a < b, a, b, lambda _: 1 / (b - a)),
    "Exp": lambda r: Law(r > 0, 0, math.inf, lambda x: r * math.exp(-r * x)),
    "Laplace": _laplace,
    "LogNormal": _log_normal,
    "Gamma": _gamma,
    "Beta": _beta,
    "ChiSquared": lambda k: _gamma(k / 2, Fraction(1, 2)),
    "Bernoulli": lambda p: _binomial(1, p),
    "Bin": _binomial,
    "Poisson": lambda r: Law(
        r > 0, 0, math.inf, lambda k: r**k / math.factorial(k) * math.exp(-r), True
    ),
    "Geom": lambda p: Law(0 < p < 1, 1, math.inf, lambda k: p * (1 - p) ** (k - 1), True),
}


def law(name, *parameters):
    require((found := LAWS[name](*parameters)).allowed)
    return found


def space(rng):
    """Equally likely outcomes."""
    return list(product(range(rng.choice((2, 2, 3))), range(2), range(2)))


def variable(outcomes, value, rng, axis=None):
    """A function of a few coordinates, or of a parity, which is independent of each coordinate."""
    axes = rng.sample(range(3), rng.choice((0, 1, 1, 1, 1, 2, 2, 2, 3)))
    parity = rng.random() < 0.3
    keys = [tuple(each[k] for k in (axes if axis is None else [axis])) for each in outcomes]
    keys = [sum(key) % 2 for key in keys] if parity else keys
    table = {key: value() for key in dict.fromkeys(keys)}
    return [table[key] for key in keys]


def coin(outcomes, value, rng):
    """One of two coins or their parity. The three are independent in pairs, but not together."""
    axes, sides = rng.choice([(1,), (2,), (1, 2)]), [value(), value()]
    for _ in range(4):
        sides[1] = value() if sides[0] == sides[1] else sides[1]
    return [sides[sum(each[k] for k in axes) % 2] for each in outcomes]


def are_independent(rows):
    """Whether the first two values in equally likely rows are, given the others."""

    def counts(*places):
        keys = [(*(row[k] for k in places), *row[2:]) for row in rows]
        tally = Counter(keys)
        return [tally[key] for key in keys]

    found = zip(counts(0, 1), counts(), counts(0), counts(1), strict=True)
    return all(both * given == first * second for both, given, first, second in found)
