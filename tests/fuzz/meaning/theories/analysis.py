"""Integrals, series, derivatives and extrema in floats. Each checks itself, and else abstains."""

import math
from fractions import Fraction
from itertools import count, pairwise

from tests.fuzz.meaning.models import Abstain, NoValue, require, sign
from tests.fuzz.meaning.theories.matrices import Matrix

AGREEMENT = 1e-9  # Of two estimates, against the size of what was added up.
STEP = 1 / 256


class Diverges(NoValue):
    """It tends to `args[0]`, which is plus or minus infinity, or not a number."""


def _towards(*terms):
    signs = {0 if type(term) is Matrix else sign(term) for term in terms}
    return Diverges(math.inf * (signs.pop() if len(signs) == 1 else 0))


def _cleared(value, size):
    """Zero, where only rounding parts it from that."""
    if type(value) is Matrix:
        return value.each(lambda entry: _cleared(entry, size))
    return 0.0 if abs(value) <= AGREEMENT * size else value * 1.0


def total(parts):
    """The sum of what each function gives. Infinities of both signs make none."""
    found, infinities = 0, []
    for part in parts:
        try:
            found += part()
        except Diverges as divergence:
            infinities += divergence.args
    if infinities:
        raise Diverges(sum(infinities))
    return found


def integral(f, a, b, cuts):
    """From a to b, in pieces between the `cuts`, at which f may jump or have a pole."""
    if b < a:
        return integral(lambda x: -f(x), b, a, cuts)
    points = sorted({float(x) for x in (a, b, *cuts) if a <= x <= b})
    sizes = [0]

    def piece(lower, upper):
        found, size = _piece(f, lower, upper)
        sizes.append(size)
        return found

    return _cleared(total(lambda p=pair: piece(*p) for pair in pairwise(points)), sum(sizes))


def _node(t, a, b):
    """A point and its weight under the double exponential change of variable."""
    grown, speed = math.exp(math.pi * math.sinh(t)), math.pi * math.cosh(t)
    if math.inf in (-a, b):
        grown = math.sqrt(grown)
        return a + grown if b == math.inf else b - grown, grown * speed / 2
    x = a + (b - a) * grown / (1 + grown) if t < 0 else b - (b - a) / (1 + grown)
    return x, (b - a) * speed * grown / (1 + grown) ** 2


def _piece(f, a, b):
    """The trapezoid rule in t, with the step halved until two estimates agree."""

    def term(t):
        x, weight = _node(t, a, b)
        return f(x) * weight

    step, terms = 1 / 4, {0.0: term(0.0)}
    total(lambda d=direction: _tail(term, terms, d * step, a, b) for direction in (1, -1))
    estimate = sum(terms.values()) * step
    for _ in range(4):
        terms |= {t + step / 2: term(t + step / 2) for t in sorted(terms)[:-1]}
        step, last = step / 2, estimate
        estimate, size = sum(terms.values()) * step, sum(map(abs, terms.values())) * step
        if abs(estimate - last) <= 10 * AGREEMENT * size:
            return estimate, size
    raise Abstain


def _tail(term, terms, step, a, b):
    """Add terms outward until they are negligible. Those that grow to the end diverge."""
    own = [terms[0.0]]
    for t in (k * step for k in range(1, 19)):
        x = _node(t, a, b)[0]
        if any(abs(x - end) <= 1e-15 * abs(end) for end in (a, b) if math.isfinite(end)):
            break
        try:
            found = term(t)
        except OverflowError:
            break
        if not math.isfinite(abs(found)):
            break
        own.append(terms.setdefault(t, found))
        if abs(t) >= 2 and abs(own[-1]) + abs(own[-2]) <= 1e-14 * max(map(abs, own)):
            return 0
    sizes = list(map(abs, own[-3:]))
    if sizes[-1] > AGREEMENT * max(map(abs, terms.values())):
        require(sizes[2:] and sizes[0] < sizes[1] < sizes[2], Abstain)
        raise _towards(*own[-3:])
    return 0


def series(f, start):
    """Terms that fall quickly are added up, and those that fall as a power are extrapolated."""
    terms, sums, size = [], [], 0
    for k in count():
        terms.append(f(Fraction(start + k)) * 1.0)
        size += abs(terms[-1])
        if k >= (12 if size else 100) and max(map(abs, terms[-6:])) <= 1e-14 * size:
            return _cleared(sum(terms), size)
        if len(terms) in (16, 32, 64, 128, 256, 512):
            sums.append(sum(terms))
        if sums[5:] or size > 1e100:
            break
    late, early = (max(map(abs, part)) for part in (terms[-2:], terms[k // 2 : k // 2 + 2]))
    steady = math.isinf((divergence := _towards(*terms[-4:])).args[0])
    if late >= (0.5 if steady else 1) * early:
        require(sums[5:], Abstain)
        raise divergence
    for order in range(1, 5):
        sums = [b + (b - a) / (2**order - 1) for a, b in pairwise(sums)]
    require(sums[1:] and abs(sums[1] - sums[0]) <= 10 * AGREEMENT * size, Abstain)
    return sums[1]


def slope(f):
    """The derivative at 0, from central differences."""
    middle = f(0.0)
    try:
        values = {k: f(k * STEP) for k in (-3, -2, -1, 1, 2, 3)}
    except NoValue:
        raise Abstain from None
    one, two, three = (values[k] - values[-k] for k in (1, 2, 3))
    rough, fine = (one * 8 - two) / (12 * STEP), (one * 45 - two * 9 + three) / (60 * STEP)
    size = max(abs(middle), abs(fine), 1e-3)
    bends = [values[k] + values[-k] - middle * 2 for k in (1, 2)]
    require(abs(rough - fine) <= 1e-6 * size, Abstain)
    require(abs(bends[1] - bends[0] * 4) <= 1e-5 * size, Abstain)  # There is a corner.
    return _cleared(fine, size)


def least(f, a, b):
    """The least value on an interval, and where it is taken if that is a point of a coarse grid."""
    require(a <= b)
    lower, upper = max(a, -6), min(b, 6)
    require(lower <= upper and all(abs(end) <= 6 or math.isinf(end) for end in (a, b)), Abstain)
    grid = sorted({lower, upper, *(k / 8 for k in range(-48, 49) if lower < k / 8 < upper)})
    values = [f(float(x)) for x in grid]
    best = min(values)
    for end in (end for end in (a, b) if math.isinf(end)):
        near, far = (f(math.copysign(x, end)) for x in (15, 25))
        if far < near - 1 and near < best:
            raise Diverges(-math.inf)
        require(min(near, far) >= best, Abstain)
    k = values.index(best)
    require(grid[k] in (a, b) or lower < grid[k] < upper, Abstain)  # It may lie beyond the grid.
    left, right = float(grid[max(k - 1, 0)]), float(grid[min(k + 1, len(grid) - 1)])
    for _ in range(50):
        x, y = (2 * left + right) / 3, (left + 2 * right) / 3
        left, right = (left, y) if f(x) < f(y) else (x, right)
    if f(left) < best - 1e-12:
        return f(left), None
    return best, grid[k] if sum(value <= best + 1e-12 for value in values) == 1 else None
