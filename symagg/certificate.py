"""Recheck a result of least squares or of stacking from its data, with the standard library alone.

This file can be copied out and run by itself:  python certificate.py RESULT.json

Least squares. Let E hold the residuals f_j − y, and G be the mean of EᵀE. Weights w in the simplex
minimise the risk wᵀGw if (Gw)_j ≥ wᵀGw for every j, because for any v in the simplex
vᵀGv = wᵀGw + 2(vᵀGw − wᵀGw) + (v − w)ᵀG(v − w), and neither added term is negative. A weight that
may be negative needs equality. Weights that need not sum to one leave the rest, of either sign, to
a last candidate that always predicts 0. The best intercept centres the residuals.

Stacking. Let a point x of the simplex give row i the likelihood m_i = Σ x_j p_ij, and suppose that
every g_j = mean p_ij/m_i is at most 1 + ε. An optimum gives the row u_i m_i. Then mean u ≤ 1 + ε,
and mean log u ≥ 0 is the excess risk of x, which is therefore at most ε. Also
mean (u − 1 − log u) ≤ ε, so that mean (u − 1)² ≤ 3ε and each u_i is close to 1. A candidate whose
g_j is clearly below 1 has it below 1 at the optimum too, and gets no weight. On the others,
mean (u − 1)² = dᵀHd, where d is the way from x to the optimum and H_jk = mean p_ij p_ik/m_i².
"""

import json
import re
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal, getcontext, localcontext
from fractions import Fraction
from math import gcd, lcm
from operator import mul
from pathlib import Path
from typing import Any

SCHEMA = "symagg.result/1"
NUMBER = re.compile(r"-?\d+(\.\d+)?(e[+-]?\d{1,5})?(/\d+)?", re.ASCII)
PRIME = 2**61 - 1
# For each constraint: whether the weights sum to one, and whether they are nonnegative.
CONSTRAINTS = {
    "simplex": (True, True),
    "sum-to-one": (True, False),
    "nonnegative": (False, True),
    "none": (False, False),
}
# The most excess risk that the point of a stacking result may have, and its most digits.
GAP = Decimal("1e-30")
MAX_DIGITS = 50_000

Vector = list[Fraction]


class Malformed(Exception):
    """The file is not a result."""


class Refused(Exception):
    """The result is false, or its evidence does not show it."""


@dataclass(frozen=True)
class Verification:
    """What was checked. `unique` is None where the result does not say, or does not show it.

    For stacking, the risk is within `gap` of the least, and `covers_weights` says whether the
    support and the digits of the weights were shown too. `compared` lists the procedures whose
    risks were rechecked, also on the test data if there are any.
    """

    candidates: int
    rows: int | None
    risk: Fraction | Decimal
    unique: bool | None
    from_data: bool
    procedure: str = "least_squares"
    constraint: str = "simplex"
    intercept: bool = False
    gap: Decimal = Decimal(0)
    covers_weights: bool = True
    compared: tuple[str, ...] = ()
    held_out: bool = False

    @property
    def covers_uniqueness(self) -> bool:
        return self.unique is not None


def require(condition: object, complaint: str) -> None:
    if not condition:
        raise Refused(complaint)


def number(entry: Any) -> Fraction:
    """Text such as "1/3", or {"exact": "1/3", "decimal": "0.333"} with the right decimal."""
    if isinstance(entry, dict):
        value = number(entry["exact"])
        if (shown := entry.get("decimal")) is not None:
            error = abs(number(shown) - value)
            last_place = Fraction(10) ** int(Decimal(shown).as_tuple().exponent)
            close = 2 * error <= last_place and bool(value) == bool(number(shown))
            require(close, f"the decimal {shown} is not its exact value, rounded")
        return value
    if not NUMBER.fullmatch(text := str(entry)):
        raise Malformed(f"{text[:40]!r} is not a number")
    top, _, bottom = text.partition("/")
    # Unlike int, Decimal reads any number of digits.
    numerator, scale = Decimal(top).as_integer_ratio()
    return Fraction(numerator, scale * int(Decimal(bottom or 1)))


def vector(entries: Any, size: int, name: str) -> Vector:
    if not isinstance(entries, list) or len(entries) != size or not size:
        raise Malformed(f"{name} must be a list of {size or 'some'} numbers")
    return [number(entry) for entry in entries]


def cleared(rows: Sequence[Vector]) -> tuple[list[list[int]], int]:
    """Integer rows, and the one denominator that they stand over."""
    scale = lcm(*{x.denominator for row in rows for x in row})
    return [[x.numerator * (scale // x.denominator) for x in row] for row in rows], scale


def times(rows: Iterable[Iterable[int]], column: Sequence[int]) -> list[int]:
    return [sum(map(mul, row, column)) for row in rows]


def row_shares(problem: dict[str, Any], n: int) -> list[int]:
    given = vector(problem.get("probabilities", [1] * n), n, "probabilities")
    require(min(given) >= 0 < max(given), "the row probabilities are not a distribution")
    return cleared([given])[0][0]


class StoredGram:
    """G, held as the residuals that make it or, without the rows, as itself."""

    def __init__(self, problem: dict[str, Any], constraint: str, centred: bool) -> None:
        require(problem.get("score", "squared") == "squared", "the score is not the squared loss")
        self.from_data = "gram" not in problem
        require(self.from_data or "y" not in problem, "it holds both rows and a Gram matrix")
        (self.sums_to_one, self.signed), self.centred = CONSTRAINTS[constraint], centred
        self.size = len(problem["candidates" if self.from_data else "gram"])
        self.width = self.size + (not self.sums_to_one)
        # The weights that may have either sign.
        self.free = list(range(self.size if self.signed else 0, self.width))
        self.n: int | None = None
        self.means: Vector = []
        (self._read_rows if self.from_data else self._read_moments)(problem)

    def _read_rows(self, problem: dict[str, Any]) -> None:
        self.n = n = len(problem["y"])
        y = vector(problem["y"], n, "y")
        columns = [vector(f, n, "a candidate") for f in problem["candidates"]]
        (response, *candidates), unit = cleared([y, *columns, [Fraction(0)] * n][: self.width + 1])
        shares = row_shares(problem, n)
        kept, total = [i for i in range(n) if shares[i]], sum(shares)
        self.rows = [[f[i] - response[i] for f in candidates] for i in kept]
        self.shares, self.scale = [shares[i] for i in kept], unit**2 * total
        squares = (map(mul, errors, errors) for errors in zip(*self.rows, strict=True))
        self.risks = [Fraction(s, self.scale) for s in times(squares, self.shares)[: self.size]]
        if self.centred:
            sums = times(zip(*self.rows, strict=True), self.shares)
            self.means = [Fraction(entry, unit * total) for entry in sums]
            self.rows = [[total * e - s for e, s in zip(r, sums, strict=True)] for r in self.rows]
            self.scale *= total**2

    def _read_moments(self, problem: dict[str, Any]) -> None:
        self.n = int(problem["rows"]) if "rows" in problem else None
        rows = [vector(row, self.size, "gram") for row in problem["gram"]]
        self.risks = [row[j] for j, row in enumerate(rows)]
        if not self.sums_to_one:
            zero = vector(problem["zero"], self.width, "zero")
            rows = [*([*row, entry] for row, entry in zip(rows, zero, strict=False)), zero]
        if self.centred:
            self.means = m = vector(problem["means"], self.size + 1, "means")[: self.width]
            rows = [[x - m[j] * m[k] for k, x in enumerate(row)] for j, row in enumerate(rows)]
        self.rows, self.scale = cleared(rows)
        require(is_semidefinite(self.rows), "the Gram matrix is not positive semidefinite")

    def whole(self, w: Vector, total: int = 1) -> Vector:
        """With what is left of the total for the candidate 0, if there is one."""
        return w if self.sums_to_one else [*w, total - sum(w, Fraction(0))]

    def __call__(self, v: Vector) -> Vector:
        (integers,), scale = cleared([v])
        product = times(self.rows, integers)
        if self.from_data:
            product = times(zip(*self.rows, strict=True), list(map(mul, self.shares, product)))
        return [Fraction(entry, scale * self.scale) for entry in product]

    def best_intercept(self, w: Vector) -> Fraction:
        return -sum(map(mul, self.whole(w), self.means), Fraction(0))

    def risk(self, w: Vector, intercept: Fraction) -> Fraction:
        v = self.whole(w)
        require(
            sum(v) == 1 and (self.centred or not intercept), "some weights break the constraint"
        )
        (left, right), scale = cleared([v, self(v)])
        return (
            Fraction(times([left], right)[0], scale**2) + (intercept - self.best_intercept(w)) ** 2
        )

    def determines(self, support: list[int]) -> bool:
        """Whether no two mixtures of these candidates predict the same."""
        rows = [[1] * len(support), *([row[j] for j in support] for row in self.rows)]
        # Full rank modulo a prime is full rank, and is far quicker to find.
        return has_full_rank(rows, PRIME) or has_full_rank(rows, None)


def has_full_rank(rows: list[list[int]], modulus: int | None) -> bool:
    basis: dict[int, list[int]] = {}
    for row in rows:
        for pivot, other in basis.items():
            row = [other[pivot] * a - row[pivot] * b for a, b in zip(row, other, strict=True)]
            common = 1 if modulus else gcd(*row) or 1
            row = [a % modulus if modulus else a // common for a in row]
        if any(row):
            basis[next(j for j, a in enumerate(row) if a)] = row
        if len(basis) == len(row):
            return True
    return False


def is_semidefinite(rows: list[list[int]]) -> bool:
    """By symmetric elimination, free of fractions."""
    if rows != [list(column) for column in zip(*rows, strict=True)]:
        return False
    previous = 1
    while rows:
        (pivot, *first), *rest = rows
        if pivot < 0 or (pivot == 0 and any(first)):
            return False
        rows = [
            [
                (pivot * a - lead * b) // previous if pivot else a
                for a, b in zip(row, first, strict=True)
            ]
            for lead, *row in rest
        ]
        previous = pivot or previous
    return True


def check_optimal(gram: StoredGram, w: Vector, name: str) -> tuple[Fraction, Vector]:
    """The risk of optimal weights, and their slacks."""
    require(not gram.signed or min(w) >= 0, f"one of {name} is negative")
    require(sum(gram.whole(w)) == 1, f"{name} do not sum to 1")
    gradient, moving = gram(gram.whole(w)), {*gram.free, *(j for j, x in enumerate(w) if x)}
    risk = gradient[min(moving)]
    slacks = [entry - risk for entry in gradient]
    # Equal entries on the support make this the risk wᵀGw.
    require(not any(slacks[j] for j in moving) and min(slacks) >= 0, f"{name} are not optimal")
    return risk, slacks[: gram.size]


def check_unique(gram: StoredGram, w: Vector, slacks: Vector, separator: Any) -> None:
    """Every optimum v has Gv = Gw, so it avoids a candidate that has slack or is separated."""
    support = sorted({*gram.free, *(j for j, weight in enumerate(w) if weight)})
    if rivals := sorted({j for j, slack in enumerate(slacks) if not slack} - set(support)):
        require(separator, f"nothing shows that no optimum uses candidate {rivals[0] + 1}")
        heights = gram(gram.whole(vector(separator, gram.size, "the separator"), 0))
        floor = heights[support[0]]
        level = all(heights[j] == floor for j in support)
        require(level and all(heights[j] > floor for j in rivals), "the separator does not hold")
    require(gram.determines(support), "the weights are not unique: their candidates are dependent")


def check_names(document: dict[str, Any], result: dict[str, Any], w: Vector) -> None:
    """What a reader takes the weights to mean: whose they are."""
    names = document["problem"].get("names", [f"f{j + 1}" for j in range(len(w))])
    require(len(set(names)) == len(names) == len(w), "the candidates do not have a name each")
    require(document.get("names", names) == names, "the names are not those of the problem")
    if test := document.get("test"):
        require(test["problem"].get("names", names) == names, "the test data have other names")
    support = [name for name, weight in zip(names, w, strict=True) if weight]
    require(
        result.get("support", support) == support, "the stated support is not that of the weights"
    )


def check_least_squares(document: dict[str, Any]) -> Verification:
    result = document["least_squares"]
    constraint, centred = result.get("constraint", "simplex"), result.get("intercept") is not None
    if constraint not in CONSTRAINTS:
        raise Malformed(f'"constraint" must be one of {", ".join(CONSTRAINTS)}')
    gram = StoredGram(document["problem"], constraint, centred)
    w = vector(result["weights"], gram.size, "the weights")
    risk, slacks = check_optimal(gram, w, "the weights")
    intercept = number(result["intercept"] if centred else 0)
    require(intercept == gram.best_intercept(w), "the intercept is not optimal")
    require(number(result["risk"]) == risk, "the stated risk is not the risk of the weights")
    check_names(document, result, w)
    if "risks" in document:
        risks = vector(document["risks"], gram.size, "the risks")
        require(risks == gram.risks, "the stated risks are not those of the candidates")
    evidence, unique = result.get("certificate", {}), uniqueness(result)
    if "slacks" in evidence:
        stated = vector(evidence["slacks"], gram.size, "the slacks")
        require(stated == slacks, "the stated slacks are not those of the weights")
    if unique:
        check_unique(gram, w, slacks, evidence.get("separator"))
    elif unique is False:
        require(evidence.get("other"), "no second optimum shows that the weights are not unique")
        other = vector(evidence["other"], gram.size, "the second optimum")
        require(other != w, "the second optimum is the same as the first")
        check_optimal(gram, other, "the weights of the second optimum")
    test = (
        StoredGram(document["test"]["problem"], constraint, centred)
        if document.get("test")
        else None
    )

    def is_risk(stated: Any, data: StoredGram, weights: Vector, own: bool) -> bool:
        return number(stated) == data.risk(weights, intercept if own else Fraction(0))

    found = Verification(gram.size, gram.n, risk, unique, gram.from_data)
    found = replace(found, constraint=constraint, intercept=centred)
    return check_summary(document, found, w, gram, test, is_risk)


def uniqueness(result: dict[str, Any]) -> bool | None:
    if not isinstance(unique := result.get("unique"), bool | None):
        raise Malformed('"unique" must be true or false')
    return unique


def check_summary(
    document: dict[str, Any],
    found: Verification,
    optimum: Vector,
    data: Any,
    test: Any,
    is_risk: Callable[[Any, Any, Vector, bool], bool],
) -> Verification:
    """The risks in the summary, of the optimum and of all weights that are rational."""
    require(test is None or test.size == data.size, "the test data have other candidates")
    compared = []
    for key, row in document.get("summary", {}).items():
        if "reason" in row:
            continue
        stated, own = row.get("weights") or [], key == found.procedure
        if own:
            weights = optimum
            require(
                stated in ([], document[key]["weights"]), f"the summary has other {key} weights"
            )
        elif key == "equal_weights":
            weights = [Fraction(1, data.size)] * data.size
            require(
                not stated or vector(stated, data.size, key) == weights, "weights are not equal"
            )
        elif stated and all(NUMBER.fullmatch(str(weight["exact"])) for weight in stated):
            weights = vector(stated, data.size, f"the weights of {key}")
        else:
            continue
        require(is_risk(row["risk"], data, weights, own), f"the stated risk of {key} is wrong")
        if test is not None:
            right = is_risk(row["test_risk"], test, weights, own)
            require(right, f"the stated test risk of {key} is wrong")
        compared.append(key)
    return replace(found, compared=tuple(compared), held_out=test is not None)


def rounded(value: Fraction) -> Decimal:
    return Decimal(value.numerator) / value.denominator


class Densities:
    """p_ij in the rows that count, each row over its greatest entry, whose logarithm is in `tops`.

    `decimal` rounds every operation correctly, and no sum of these terms cancels. So everything
    made from them has a relative error far below `noise`.
    """

    def __init__(self, problem: dict[str, Any]) -> None:
        require(problem["score"] == "log", "the score is not the log score")
        logs = "log_likelihoods" in problem
        require(not logs or "y" not in problem, "it holds both forecasts and log-likelihoods")
        columns = self._logarithms(problem) if logs else self._probabilities(problem)
        self.n, self.size = len(columns[0]), len(columns)
        shares = row_shares(problem, self.n)
        kept, total = [i for i in range(self.n) if shares[i]], sum(shares)
        self.exact = [tuple(column[i] for i in kept) for column in columns]
        self.chances = [Decimal(shares[i]) / total for i in kept]
        self.noise = Decimal(10) ** (20 - getcontext().prec)
        self.tops, self.rows = [], []
        for row in zip(*self.exact, strict=True):
            top = max((entry for entry in row if entry is not None), default=Fraction(1))
            self.tops.append(rounded(top) if logs else rounded(top).ln())
            self.rows.append([scaled(entry, top, logs) for entry in row])

    @staticmethod
    def _logarithms(problem: dict[str, Any]) -> list[list[Fraction | None]]:
        """None stands for a likelihood of 0."""
        columns = problem["log_likelihoods"]
        if not all(isinstance(c, list) and len(c) == len(columns[0]) for c in columns):
            raise Malformed("the log-likelihoods must be lists of one length")
        return [[None if entry == "-inf" else number(entry) for entry in c] for c in columns]

    @staticmethod
    def _probabilities(problem: dict[str, Any]) -> list[list[Fraction | None]]:
        y = vector(problem["y"], len(problem["y"]), "y")
        forecasts = [vector(f, len(y), "a candidate") for f in problem["candidates"]]
        valid = set(y) <= {0, 1} and all(min(f) >= 0 and max(f) <= 1 for f in forecasts)
        require(valid, "the data are not outcomes of 0 or 1 with their probabilities")
        return [[(p if o else 1 - p) or None for p, o in zip(f, y, strict=True)] for f in forecasts]

    def mixtures(self, w: Vector) -> list[Decimal]:
        used = [(j, rounded(weight)) for j, weight in enumerate(w) if weight]
        return [sum((weight * row[j] for j, weight in used), Decimal(0)) for row in self.rows]

    def is_risk(self, stated: Any, w: Vector, slack: Decimal = Decimal(0)) -> bool:
        """Whether a decimal is the risk of the weights, or one within `slack` of it, rounded."""
        require(min(w) >= 0, "one of the weights is negative")
        used = [self.exact[j] for j, weight in enumerate(w) if weight]
        if any(set(row) == {None} for row in zip(*used, strict=True)):
            return shown(stated) == "inf"
        products: dict[Decimal, Decimal] = {}
        for chance, mixture in zip(self.chances, self.mixtures(w), strict=True):
            products[chance] = products.get(chance, 1) * mixture
        if not all(products.values()):
            raise Malformed("the log-likelihoods of a row are too far apart to recheck")
        terms = [*map(mul, self.chances, self.tops), *(c * p.ln() for c, p in products.items())]
        return rounds_to(stated, -sum(terms), slack + sum(map(abs, terms), 1) * self.noise)


def scaled(entry: Fraction | None, top: Fraction, logs: bool) -> Decimal:
    """A likelihood over the greatest. It underflows past 10^(−10¹⁸), which no sum here can feel."""
    if entry is None or not logs:
        return Decimal(0) if entry is None else rounded(entry / top)
    with localcontext() as finer:
        finer.prec += 20
        power = rounded(entry - top)
    return power.exp()


def shown(entry: Any) -> str:
    return str(entry["decimal"] if isinstance(entry, dict) else entry)


def last_place(entry: Any) -> Decimal:
    """A unit in the last digit of a decimal. Zero is exact."""
    value = number(text := shown(entry))
    return Decimal(10) ** int(Decimal(text).as_tuple().exponent) if value else Decimal(0)


def rounds_to(entry: Any, value: Any, slack: Decimal) -> bool:
    """Whether the entry's decimal, and its exact form if that is a fraction, are the value's."""
    if shown(entry) == "inf":
        return False
    exact = str(entry.get("exact")) if isinstance(entry, dict) else ""
    if NUMBER.fullmatch(exact) and abs(rounded(number(exact)) - value) > slack:
        return False
    return abs(rounded(number(shown(entry))) - value) <= last_place(entry) / 2 + slack


def check_stacking(document: dict[str, Any]) -> Verification:
    result, data = document["stacking"], Densities(document["problem"])
    point = vector(result["certificate"]["point"], data.size, "the point")
    require(
        min(point) >= 0 and -GAP < sum(point, Fraction(-1)) < GAP, "the point is off the simplex"
    )
    total = sum(point)
    x = [weight / total for weight in point]
    mixtures = data.mixtures(x)
    require(all(mixtures), "the weights rule out something that happened")
    ratios = [[p / m for p in row] for row, m in zip(data.rows, mixtures, strict=True)]
    slopes = [sum(map(mul, data.chances, column)) for column in zip(*ratios, strict=True)]
    gap = max(max(slopes) - 1, 0) + 2 * data.noise
    require(gap <= GAP, "the weights are not optimal")
    if not isinstance(stated := result["weights"], list) or len(stated) != data.size:
        raise Malformed(f"the weights must be a list of {data.size} numbers")
    for entry, weight in zip(stated, x, strict=True):
        right = rounds_to(entry, rounded(weight), rounded(weight) * GAP)
        require(right, "the stated weights are not those of the point")
    require(data.is_risk(result["risk"], x, gap), "the stated risk is not the risk of the weights")
    check_names(document, result, x)
    if "risks" in document:
        corners = [[Fraction(j == k) for k in range(data.size)] for j in range(data.size)]
        right = all(data.is_risk(*pair) for pair in zip(document["risks"], corners, strict=True))
        require(right, "the stated risks are not those of the candidates")
    # A digit counts as shown if the weight is within a millionth of a unit of its rounding.
    radius = min(last_place(entry) or 1 for entry in stated) / Decimal(10**6)
    unique = located(data, ratios, slopes, x, gap, radius)
    claimed, covered = uniqueness(result), unique is not None
    require(None in (unique, claimed) or unique == claimed, "the claim about uniqueness is false")
    risk = Decimal(shown(result["risk"]))
    found = Verification(data.size, data.n, risk, None if claimed is None else unique, True)
    found = replace(found, procedure="stacking", gap=gap, covers_weights=covered)
    test = Densities(document["test"]["problem"]) if document.get("test") else None
    return check_summary(
        document, found, x, data, test, lambda risk, on, w, own: on.is_risk(risk, w, GAP * own)
    )


def located(
    data: Densities, ratios: list, slopes: list, x: Vector, gap: Decimal, radius: Decimal
) -> bool | None:
    """Whether the optimum is unique, if it is shown to have the support of x and to be this near.

    Copies of a candidate count as one, and must have equal shares of its weight.
    """
    drift = 2 * (gap / min(data.chances)).sqrt()
    unused = [slope for slope, weight in zip(slopes, x, strict=True) if not weight]
    if 2 * drift > 1 or max(unused, default=0) + 2 * data.noise >= 1 - drift:
        return None
    first: dict[tuple, int] = {}
    for j in (j for j, weight in enumerate(x) if weight):
        if x[first.setdefault(data.exact[j], j)] != x[j]:
            return None
    columns = [[row[j] for row in ratios] for j in first.values()]
    weighted = [list(map(mul, data.chances, column)) for column in columns]
    lower = [[sum(map(mul, a, b)) for b in columns[: j + 1]] for j, a in enumerate(weighted)]
    # H ⪰ μ puts the optimum within √(3ε/μ). A large μ takes shorter integers, so it comes first.
    size = range(len(lower))
    needed = max(4 * gap / radius**2, 4 * len(lower) * max(map(max, lower)) * data.noise)
    for least in (*(m for m in (Decimal("1e-8"), Decimal("1e-24")) if m > needed), needed):
        # In these units the entries are off by less than 2, so the form is off by less than μ.
        unit = least / (4 * len(lower))
        rows = [[int(lower[max(j, k)][min(j, k)] / unit) for k in size] for j in size]
        for j in size:
            rows[j][j] -= 8 * len(lower)
        if is_semidefinite(rows):
            return len(first) == sum(map(bool, x))
    return None


def check(document: dict[str, Any]) -> Verification:
    if reason := document.get("stacking", document.get("least_squares", {})).get("reason"):
        raise Malformed(f"it holds no optimum to recheck: {str(reason)[:200]!r}")
    if "stacking" not in document:
        return check_least_squares(document)
    require("least_squares" not in document, "it holds both least squares and stacking")
    point = document["stacking"]["certificate"]["point"]
    if (digits := max(len(str(entry)) for entry in point)) > MAX_DIGITS:
        raise Malformed(f"the point is past the limit of {MAX_DIGITS:,} digits")
    with localcontext(Context(max(digits, 100) + 20, Emin=MIN_EMIN, Emax=MAX_EMAX)):
        return check_stacking(document)


def verify(document: Any) -> Verification:
    """Raises `Refused` for a false result, and `Malformed` for something that is no result."""
    if not isinstance(document, dict) or document.get("schema") != SCHEMA:
        raise Malformed(f'the schema is not "{SCHEMA}"; write one with: symagg solve --format json')
    try:
        return check(document)
    except KeyError as error:
        raise Malformed(f"the member {error} is missing") from None
    except (TypeError, AttributeError, ValueError, IndexError, ArithmeticError) as error:
        raise Malformed(f"a member has the wrong form ({error})") from None


def members(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A JSON object. Of a repeated key, a reader could see one value and a program the other."""
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found:
            raise ValueError(f"the key {json.dumps(key[:40])} appears twice")
        found[key] = value
    return found


def read(path: str | Path) -> Any:
    try:
        text = Path(path).read_bytes()
        return json.loads(text, parse_float=str, parse_int=str, object_pairs_hook=members)
    except (OSError, ValueError, RecursionError) as error:
        raise Malformed(f"it cannot be read as JSON: {error}") from None


def main(arguments: list[str]) -> int:
    if len(arguments) != 1:
        print("usage: python certificate.py RESULT.json", file=sys.stderr)
        return 2
    try:
        found = verify(read(arguments[0]))
    except (Refused, Malformed) as error:
        print(f"{arguments[0]}: {type(error).__name__.lower()}: {error}", file=sys.stderr)
        return 1 if isinstance(error, Refused) else 2
    remarks = {
        True: "They are unique.",
        False: "They are not unique.",
        None: "Uniqueness is not covered.",
    }
    basis = "data" if found.from_data else "stated Gram matrix"
    claim = "are optimal" if found.covers_weights else f"have a risk within {GAP:e} of the least"
    if (found.constraint, found.intercept) != ("simplex", False):
        claim += (
            f' under the constraint "{found.constraint}"' + ", with intercept" * found.intercept
        )
    print(f"Verified from the {basis}: the weights {claim}. {remarks[found.unique]}")
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
