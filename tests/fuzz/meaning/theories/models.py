"""What a formula of the theories means in a model. Values are Fractions wherever they can be.

A model draws each value when it is first read. An outcome is a position in its finite space, with
values for the variables whose laws are named.
"""

import math
import operator
from fractions import Fraction
from functools import cache, reduce
from itertools import product

from tests.fuzz.meaning.formulas import BINDERS, CALLED, SIGNS, counts, free, operators, walk
from tests.fuzz.meaning.models import COMPARE, POOL, Abstain, NoValue, require, sign
from tests.fuzz.meaning.theories import analysis, chance, matrices
from tests.fuzz.meaning.theories.analysis import Diverges
from tests.fuzz.meaning.theories.matrices import ONE, ZERO, Matrix, entries, transpose

EVENTS = ("F", "G", "H")
RANDOM = frozenset({"X", "Y", "Z", "xi", "eta", "R", "zeta", "nu", *EVENTS})
TIE = 1e-7  # Rounded sides that are relatively so near are equal.
SMOOTH = [
    *(lambda x: x, lambda x: x * x, lambda x: 1 - x, lambda x: x**3 - x, lambda x: 0 * x),
    *(lambda x: 0 * x + 2, lambda x: -1 / (1 + x * x), lambda x: x / (1 + x * x) ** 3),
    *(lambda x: math.exp(-x * x), lambda x: math.exp(-((x - 1) ** 2))),
    lambda x: x * math.exp(-x * x),
]
TAILS = [lambda k: ZERO, lambda k: ZERO, lambda k: Fraction(1, 2) ** k, lambda k: ONE]


def power(base, exponent):
    if type(base) is Matrix:
        require(exponent % 1 == 0 and exponent, Abstain)
        return reduce(operator.mul, [base if exponent > 0 else inverse(base)] * int(abs(exponent)))
    require(base != 0 or exponent >= 0)
    if exponent % 1 == 0:
        require(abs(exponent) < 600 or type(base) is float, Abstain)
        return base ** int(exponent)
    if base < 0:  # Some give an odd root of a negative number a value.
        raise Abstain if type(exponent) is Fraction and exponent.denominator % 2 else NoValue
    if type(base) is Fraction is type(exponent) and exponent.denominator == 2:
        root = Fraction(math.isqrt(base.numerator), math.isqrt(base.denominator))
        if root * root == base:
            return root**exponent.numerator
    return float(base) ** float(exponent)


def divide(a, b):
    require(b != 0, NoValue if type(b) is Fraction else Abstain)
    return a / b


def inverse(value):
    require(len(rows := matrices.rows_of(value)) == len(rows[0]), Abstain)
    volume = matrices.det(value)
    require(type(volume) is Fraction or abs(volume) > TIE, Abstain)
    return divide(matrices.adjugate(value), volume)


def log(x):
    require(x > 0, Abstain if x == 0 and type(x) is float else NoValue)
    return math.log(x) if x != 1 else ZERO


def gamma(x):
    require(x > 0 or x % 1)
    return Fraction(math.factorial(int(x) - 1)) if x % 1 == 0 and x < 600 else math.gamma(x)


def binomial(n, k):
    require(k % 1 == 0 and k >= 0, Abstain)
    return math.prod(((n - i) / (i + 1) for i in range(int(k))), start=ONE)


def entry(value, *place):
    rows = matrices.rows_of(value)
    i, j = (*place, 1)[:2]
    require(i in range(1, len(rows) + 1) and j in range(1, len(rows[0]) + 1))
    return rows[int(i) - 1][int(j) - 1]


def norm(value):
    return power(sum(x * x for x in entries(value)), Fraction(1, 2))


def _exact_at_zero(function):
    return lambda x: function(x) if x else Fraction(function(0))


FUNCTIONS = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "@": operator.mul, "/": divide,
    "^": power, "neg": operator.neg, "abs": abs, "min": min, "max": max, "log": log,
    "sqrt": lambda x: power(x, Fraction(1, 2)), "gamma": gamma, "fact": lambda x: gamma(x + 1),
    "binom": binomial, "pi": lambda: math.pi, "oo": lambda: math.inf,
    "floor": lambda x: Fraction(math.floor(x)), "sign": lambda x: Fraction(sign(x)),
    **{name: _exact_at_zero(getattr(math, name)) for name in ("exp", "sin", "cos", "erf", "tanh")},
    "arctan": _exact_at_zero(math.atan),
    "T": transpose, "inv": inverse, "det": matrices.det, "tr": matrices.trace, "entry": entry,
    "norm": norm, "frob": norm, "norm1": lambda x: sum(map(abs, entries(x))),
    "dot": lambda a, b: matrices.dot(entries(a), entries(b)), "mat": matrices.of_blocks,
    "diag": lambda x: matrices.diag(entries(x)), "I": lambda n: matrices.diag([ONE] * int(n)),
    "ones": lambda n: matrices.built(n, 1, lambda *_: ONE),
    "O": lambda *sizes: matrices.built(*sizes, lambda *_: ZERO),
    "ind": lambda a: a, "both": min, "either": max, "no": lambda a: 1 - a,
}  # fmt: skip


def compared(left, right):
    """The sign of the difference, which for matrices is 1 unless it is zero."""
    if type(left) is float is type(right) and math.isinf(left):
        require(left != right, Abstain)
    size, signs = max(abs(left), abs(right)), set()
    for gap in entries(left - right):
        if type(gap) is float and math.isfinite(gap):
            gap *= abs(gap) > TIE * size
            require(gap == 0 or abs(gap) > TIE, Abstain)
        signs.add(sign(gap))
    return signs.pop() if Matrix not in (type(left), type(right)) else int(any(signs))


@cache
def exposed(formula):
    """The random names that no plain mean hides."""
    kind, *parts = formula
    if kind in ("E", "P", "Var", "Cov", "Ep", "Eq"):
        parts = [each for each in parts[1 + (kind == "Cov") :] if not is_event(each)]
    inner = (exposed(part) for part in parts if isinstance(part, tuple))
    return (RANDOM & {parts[0]} if kind == "sym" else frozenset()).union(*inner)


def is_event(formula):
    return formula[0] in (*SIGNS, "both", "either", "no") or formula[1] in EVENTS


class Model:
    """`cells` holds a value for each name and subscripts, or a list of one for each outcome."""

    def __init__(self, statement, rng):
        self.rng, self.independent = rng, statement.independent
        self.pool = rng.sample(POOL, rng.choice((3, 5, 12, 18)))
        self.cells, self.means, self.axes, self.given = {}, {}, {}, False
        kinds, names = operators(*statement.formulas), set().union(*map(free, statement.formulas))
        self.smooth = bool(
            kinds & {"int", "D", "grad", "hess", "closed", "opened", "reals", "dist"}
        )
        self.counts = {"n", "m", "M"} | counts(*statement.formulas)
        self.shapes = {h[1][1]: h[1:] for h in statement.hypotheses if h[0] == "shape"}
        self.laws = {h[1][1]: h[2] for h in statement.hypotheses if h[0] == "dist"}
        self.outcomes = chance.space(rng) if names & RANDOM - self.laws.keys() else [(0, 0, 0)]
        self.variable = chance.coin if rng.random() < 0.3 else chance.variable
        self.densities = "pr" in kinds
        # A sum over the x of P(X = x) runs over the values of X.
        self.subjects = [p[1] for p in walk(statement.claim) if p[::2] == ("=", ("sym", "x"))]
        # Where a comparison may change its truth, or an absolute value have its corner.
        inner = (part for side in statement.claim[1:] for part in walk(side) if part[0] in SIGNS)
        corners = (part[1] for part in walk(statement.claim) if part[0] == "abs")
        sides = (e for part in (*inner, *corners) for e in part[1:] if isinstance(e, tuple))
        self.edges = [e for e in sides if not free(e) & {*RANDOM, *"xyjk", *self.shapes}]

    def forget(self, name):
        self.cells = {key: value for key, value in self.cells.items() if key[0] != name}
        self.means = {}

    def cell(self, name, indices=(), draw=None):
        if (key := (name, indices)) not in self.cells:
            require(not self.given, Abstain)
            self.cells[key] = draw() if draw else self._drawn(name, indices)
        return self.cells[key]

    def number(self):
        return self.rng.choice(self.pool)

    def _drawn(self, name, indices):
        rng, value = self.rng, self.number
        if name in self.counts:
            return Fraction(rng.choice((1, 2, 2, 2, 3)))
        if name in EVENTS or (self.densities and name in "xys"):
            value = lambda: Fraction(rng.random() < 0.55)  # noqa: E731
        elif name in self.shapes:
            sizes = self.sizes(name)
            value = lambda: matrices.drawn(*sizes, self.number, rng)  # noqa: E731
        if name not in RANDOM:
            return value()
        if name in self.independent:
            require(self.axes.setdefault((name, indices), len(self.axes)) < 3, Abstain)
            return chance.variable(self.outcomes, value, rng, self.axes[name, indices])
        return self.variable(self.outcomes, value, rng)

    def sizes(self, name):
        return (*(int(self.value(size, {}, None)) for size in self.shapes[name][1:]), 1)[:2]

    def symbol(self, name, indices, bound, outcome):
        own = len(self.shapes[name][0]) - 2 if name in self.shapes else len(indices)
        if indices[own:]:
            return self._entry(self.symbol(name, indices[:own], bound, outcome), indices[own:])
        if name in bound:
            return bound[name]
        if name in CALLED and indices:
            return self._called(name, indices)
        if name in self.laws:
            return outcome[1][self.source(name)]
        if indices and indices[0] > 5 and not self.given:
            return self.cell(name, "tail", lambda: self.rng.choice(TAILS))(indices[0])
        found = self.cell(name, indices)
        if name not in RANDOM:
            return found
        if self.laws and name not in (*EVENTS, *self.shapes) and (tie := self.tie(name)):
            return found[outcome[0]] + outcome[1][tie]
        return found[outcome[0]]

    def _entry(self, whole, place):
        """A family may have members, such as u_0, that are no entries."""
        try:
            return entry(whole, *place)
        except NoValue:
            raise Abstain from None

    def tie(self, name):
        """The first variable with a named law, if this one follows it."""
        first, free_of_it = min(self.laws), name in self.independent
        fits = name != first and self.laws.get(name) in (None, self.laws[first]) and not free_of_it
        return self.cell(name, "tie", lambda: fits and self.rng.random() < 0.5 and first)

    def source(self, name):
        return self.tie(name) or name

    def _called(self, name, point):
        if name == "df":
            require(not self.given, Abstain)
            return analysis.slope(lambda h: self._called("f", (point[0] + h,)))
        if self.given:  # Under an integral it is constant on each unit cell.
            middle = lambda x: math.floor(x) + Fraction(1, 2) if type(x) is float else x  # noqa: E731
            return self.cell(name, tuple(map(middle, point)))
        if not self.smooth:
            return self.cell(name, point)
        f, g, h = self.cell(name, (), lambda: self.rng.choices(SMOOTH, k=3))
        x, *y = point
        return f(x) * g(*y) + h(x + y[0]) * (h is not f) if y else f(x)

    def value(self, term, bound, outcome):
        kind = term[0]
        if kind == "num":
            return term[1]
        if kind == "sym":
            indices = tuple([self.value(i, bound, outcome) for i in term[2:]])
            return self.symbol(term[1], indices, bound, outcome)
        if kind in FUNCTIONS:
            return FUNCTIONS[kind](*[self.value(part, bound, outcome) for part in term[1:]])
        if kind in SIGNS:
            left, right = (self.value(part, bound, outcome) for part in term[1:])
            return Fraction(sign(left - right) in COMPARE[kind])
        if kind == "cases":
            return self.value(term[1 if self.value(term[2], bound, outcome) else 3], bound, outcome)
        if kind in BINDERS:
            return self._bound(*term, bound, outcome)
        if kind in ("D", "grad", "hess"):
            return self._derivative(*term, bound, outcome)
        if kind == "pr":
            names = [part[1] if part[1:] else "|" for part in term[1:]]
            joint = self._joint(set(names) - {"|"}, bound)
            return divide(joint, self._joint(names[(*names, "|").index("|") + 1 :], bound))
        if kind == "density":
            return self.law(term[1], bound).density(self.value(term[2], bound, outcome))
        require(kind in ("E", "P", "Var", "Cov", "Ep", "Eq"), Abstain)
        return self._moment(term, bound, outcome)

    def law(self, formula, bound):
        require(not exposed(formula), Abstain)
        return chance.law(formula[0], *(self.value(part, bound, None) for part in formula[1:]))

    def _joint(self, names, bound):
        """The chance that x, y and s, or some of them, have their values."""
        table = self.cell("pr", (), lambda: [self.rng.randrange(4) for _ in range(7)] + [1])
        wanted = {"xys".index(name): self.symbol(name, (), bound, None) for name in names}
        rows = zip(product((0, 1), repeat=3), table, strict=True)
        count = sum(own for row, own in rows if all(row[k] == x for k, x in wanted.items()))
        return Fraction(count, sum(table))

    def _derivative(self, kind, body, at, bound, outcome):
        name, point = at[1], self.value(at, bound, outcome)
        rows, inner = matrices.rows_of(point), ("grad", body, at) if kind == "hess" else body
        shape = len(rows), len(rows[0])

        def along(*place):
            unit = matrices.built(*shape, lambda *own: float(own == place))
            return analysis.slope(
                lambda h: self.value(inner, {**bound, name: point + unit * h}, outcome)
            )

        slopes = {place: along(*place) for place in product(*map(range, shape))}
        if type(point) is Matrix and type(slopes[0, 0]) is Matrix:
            return transpose(matrices.matrix(map(entries, slopes.values())))
        return matrices.built(*shape, lambda *place: slopes[place])

    def members(self, letter, over, bound):
        """The values in a finite range, or some of those in an interval."""
        if over == ("set", "S"):
            draw = lambda: self.rng.sample(range(-1, 4), self.rng.randint(1, 3))  # noqa: E731
            return list(map(Fraction, self.cell("S", (), draw)))
        if over[0] == "set":
            if self.given:
                return self.cell(f"values of {letter}")
            outcomes = product(self.subjects, range(len(self.outcomes)))
            taken = {self.value(subject, bound, (k, {})) for subject, k in outcomes}
            return [ZERO, ONE] if self.densities else sorted({*taken, self.pool[0]})
        lower, upper, *skipped = self._ends(over, bound, None)
        if over[0] != "span":
            require(not self.given, Abstain)
            return [x for x in (lower, upper, *POOL) if lower <= x <= upper and abs(x) < math.inf]
        require(lower - 1 <= upper, Abstain)
        return [Fraction(k) for k in range(int(lower), int(min(upper, 12)) + 1) if k not in skipped]

    def _ends(self, over, bound, outcome):
        return [self.value(end, bound, outcome) for end in over[1:]] or [-math.inf, math.inf]

    def _bound(self, kind, letter, over, body, bound, outcome):
        def at(x):
            return self.value(body, {**bound, letter: x}, outcome)

        if over[0] != "set":
            a, b, *_ = self._ends(over, bound, outcome)
            if kind == "between":
                require(math.inf not in (abs(a), abs(b)), Abstain)
                return at(b) - at(a)
            if kind == "int":
                return analysis.integral(at, a, b, self._cuts(a, b, bound))
            if over[0] != "span":
                return _extremum(kind, at, a, b, over[0] == "opened")
            if b == math.inf:
                return analysis.series(at, a)
        values = {k: at(k) for k in self.members(letter, over, bound)}
        require(values or not self.shapes, Abstain)  # An empty sum would have no shape.
        if kind in ("sum", "int", "prod"):  # A region is a unit cell around each of its points.
            return (
                math.prod(values.values(), start=ONE)
                if kind == "prod"
                else sum(values.values(), ZERO)
            )
        require(values)
        best = (min if kind in ("least", "inf", "argmin") else max)(values.values())
        if not kind.startswith("arg"):
            return best
        ties = [k for k, value in values.items() if not compared(value, best)]
        require(not (self.given and ties[1:]), Abstain)
        return max(ties)

    def _cuts(self, a, b, bound):
        require(not self.given or abs(b - a) < 30 or math.inf in (abs(a), abs(b)), Abstain)
        whole = (
            range(math.ceil(min(a, b)), math.ceil(max(a, b)))
            if self.given and abs(b - a) < 30
            else ()
        )
        return [0, *whole, *(self.value(edge, bound, None) for edge in self.edges)]

    def _moment(self, term, bound, outcome):
        """A mean given some events is a quotient, and one given some values is that of a cell."""
        kind, *parts = term
        operands, given = parts[: 1 + (kind == "Cov")], parts[1 + (kind == "Cov") :]
        events = list(filter(is_event, given))
        known = [each for each in given if each not in events]
        require(not (known and self.laws), Abstain)
        seen = tuple([self.value(each, bound, outcome) for each in known])
        require(all(type(each) is not float or abs(each) < 1e9 for each in seen), Abstain)
        if (key := (term, seen, *bound.items())) in self.means:
            return self.means[key]

        def mean(f):
            def weighted(at):
                met = all(self.value(each, bound, at) for each in events)
                alike = met and tuple([self.value(each, bound, at) for each in known]) == seen
                values = [self.value(each, bound, at) for each in operands]
                return f(values[0], values[-1]) * int(alike)

            return self._averaged(weighted, kind, free(term), bound)

        share = mean(lambda *_: ONE) if given else ONE
        found = divide(mean(lambda x, _: x), share)
        if kind in ("Var", "Cov"):
            last = mean(lambda _, y: y) / share
            found = mean(lambda x, y: (x - found) * transpose(y - last)) / share
        return self.means.setdefault(key, found)

    def _sources(self, names):
        found = {self.source(name) for name in names & RANDOM} if self.laws else set()
        return sorted(found & self.laws.keys())

    def _averaged(self, f, kind, names, bound):
        positions = range(len(self.outcomes))
        weights = [1] * len(positions)
        if kind in ("Ep", "Eq"):
            require(not self.laws, Abstain)
            weights = self.cell(kind, (), lambda: [self.rng.randint(1, 3) for _ in positions])

        def over(sources, values):
            if not sources:
                return sum(f((k, values)) * weights[k] for k in positions) / sum(weights)
            cuts = self._cuts(-math.inf, math.inf, bound)
            law = self.law(self.laws[sources[0]], bound)
            return law.mean(lambda x: over(sources[1:], {**values, sources[0]: x}), cuts)

        return over(self._sources(names), {})

    def everywhere(self, formula):
        """Each outcome that the formula tells apart, with some values of each named law."""
        if not exposed(formula):
            return [None]
        sources = self._sources(free(formula))
        points = product(*(self.law(self.laws[name], {}).points for name in sources))
        choices = [dict(zip(sources, each, strict=True)) for each in points]
        return list(product(range(len(self.outcomes)), choices))

    def _side(self, term, bound, outcome):
        """An integral, a series or a bound may be infinite, but is then no operand."""
        try:
            return self.value(term, bound, outcome)
        except Diverges as divergence:
            inner = [p for part in term[1:] if isinstance(part, tuple) for p in walk(part)]
            alone = not any(part[0] in (*BINDERS, "E") for part in inner)
            require(alone and term[0] in (*BINDERS, "E"), Abstain)
            return divergence.args[0]

    def _holds(self, formula, bound):
        kind, *parts = formula
        if kind == "all":
            members = self.members(*parts[:2], bound)
            return all(self._holds(parts[2], {**bound, parts[0]: k}) for k in members)
        if kind in ("shape", "dist"):
            return kind == "shape" or bool(self.law(parts[1], bound))
        if kind == "perp":
            return self._independent(parts, bound)
        return all(self._holds_at(kind, parts, bound, at) for at in self.everywhere(formula))

    def _holds_at(self, kind, parts, bound, outcome):
        if kind == "in":
            member = self.value(parts[0], bound, outcome)
            if parts[1][0] == "set":
                return member in self.members("", parts[1], bound)
            return member % 1 == 0 and member >= 0
        if kind in ("pd", "psd"):
            value = self.value(parts[0], bound, outcome)
            require(all(type(x) is Fraction for x in entries(value)), Abstain)
            return value == transpose(value) and matrices.is_definite(value, kind == "pd")
        left, right = sides = [self._side(part, bound, outcome) for part in parts]
        endless = [type(side) is float and not math.isfinite(side) for side in sides]
        written = [("oo",) in (part, part[1:2] and part[1]) for part in parts]
        if any(endless) and any(written):
            return sign(0 if left == right else left - right) in COMPARE[kind] and left == left
        # A proof takes what is written to converge, so only a closed form is held against it.
        require(not any(endless) or not operators(parts[endless[0]]) & {*BINDERS, "E"}, Abstain)
        return not any(x != x for x in sides) and compared(left, right) in COMPARE[kind]

    def _independent(self, parts, bound):
        if self.laws:
            require(not parts[2:], Abstain)
            if any(self._sources(free(part)) for part in parts):
                first, second = (set(self._sources(free(part))) for part in parts)
                return first.isdisjoint(second) and all(
                    p[1] in self.laws or not self.tie(p[1]) for p in parts
                )
        events = list(filter(is_event, parts[2:]))
        outcomes = [(k, {}) for k in range(len(self.outcomes))]
        met = [at for at in outcomes if all(self.value(each, bound, at) for each in events)]
        require(met)
        return chance.are_independent([[self.value(p, bound, at) for p in parts] for at in met])

    def truth(self, formula):
        """Whether it holds in every outcome, or None if some outcome gives it no value."""
        try:
            return self._holds(formula, {})
        except Diverges:
            raise Abstain from None
        except NoValue:
            return None
        except OverflowError, ZeroDivisionError:
            raise Abstain from None


def _extremum(kind, f, a, b, is_open):
    require(a < b or (a == b and not is_open), Abstain)
    direction = 1 if kind in ("inf", "argmin") else -1
    try:
        best, point = analysis.least(lambda x: f(x) * direction, a, b)
    except Diverges as divergence:
        require(kind in ("inf", "sup"), Abstain)
        raise Diverges(divergence.args[0] * direction) from None
    except NoValue:
        raise Abstain from None
    if kind in ("inf", "sup"):
        return float(best * direction) * (abs(best) > 1e-11)
    require(point is not None and not (is_open and point in (a, b)), Abstain)
    return float(point)
