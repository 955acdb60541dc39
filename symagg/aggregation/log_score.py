"""The log score: the risk of weights w is −mean log Σ w_j p_ij.

p_ij is the probability, or the density, that candidate j gave to what happened in row i.
"""

import hashlib
import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from functools import cached_property, partial
from operator import mul
from typing import Any, NamedTuple

import numpy as np
import sympy
from flint import arb, arb_mat, fmpq, fmpz

from symagg.aggregation import data
from symagg.aggregation.data import Exprs, Vector
from symagg.aggregation.stacking.likelihoods import Likelihoods
from symagg.errors import SymaggError, quoted
from symagg.exact.columns import Column, over_one_denominator
from symagg.exact.constants import CertifiedConstant
from symagg.exact.numbers import MINUS_SIGNS, Floats, exact_text, to_sympy
from symagg.exact.precision import precision

# Past these, a risk is a number with a name, which evaluates to any precision: the bits of the
# product under its logarithm, and the terms of a sum that is written out.
MAX_PRODUCT_BITS = 8_192
MAX_TERMS = 200
# The longest product that is formed to see whether two risks tie.
_TIE_BITS = 2**28

Enclosures = Callable[[int], list[arb]]

_MINUS_INFINITY = {"-inf", "-infinity", "-oo", "-∞"}


class LogLikelihoods(NamedTuple):
    """One candidate's values with 0 in place of each −∞, and where those were."""

    vector: Vector
    impossible: np.ndarray


def read_log_likelihoods(values: Any, name: str, floats: Floats) -> LogLikelihoods:
    if isinstance(values, LogLikelihoods):
        return values
    if not data.is_sequence(values):
        vector = data.read_vector(values, name, floats)
        return LogLikelihoods(vector, np.zeros(len(vector), bool))
    if getattr(getattr(values, "dtype", None), "kind", "") == "f":
        values = np.asanyarray(values).copy()
        impossible = np.asarray(np.isneginf(values))
        values[impossible] = 0
    else:
        values = list(values)
        impossible = np.array(list(map(is_minus_infinity, values)), bool)
        values = [0 if lost else value for value, lost in zip(values, impossible, strict=True)]
    return LogLikelihoods(data.read_vector(values, name, floats), impossible.ravel())


def is_minus_infinity(value: object) -> bool:
    if isinstance(value, str):
        return value.strip().translate(MINUS_SIGNS).lower() in _MINUS_INFINITY
    return isinstance(same := value == -math.inf, bool | np.bool_) and bool(same)


@dataclass(frozen=True, eq=False)
class LogScore:
    """`vectors` hold p_ij for each candidate, or log p_ij if `logs`. `impossible` marks p_ij = 0.

    `chances` are the rows' probabilities, or None where they are equal.
    """

    vectors: Sequence[Vector]
    logs: bool
    impossible: np.ndarray
    chances: Vector | None

    @classmethod
    def of_forecasts(
        cls, y: Vector, forecasts: Sequence[Vector], places: Sequence[str], chances: Vector | None
    ) -> LogScore:
        """From binary outcomes, and each candidate's probabilities that they are 1."""
        outcomes = data.expressions(y)
        for i, outcome in enumerate(outcomes):
            if not (outcome.is_Integer and outcome.p in (0, 1)):
                shown = quoted(exact_text(outcome))
                raise SymaggError(f"y, value {i + 1}: the log score needs 0 or 1, not {shown}")
        happened = np.array([outcome.p for outcome in outcomes], bool)
        pairs = [_of_outcome(f, happened, at) for f, at in zip(forecasts, places, strict=True)]
        vectors, masks = zip(*pairs, strict=True)
        return cls(vectors, False, np.array(masks), chances)

    def __reduce__(self) -> tuple:
        # FLINT's matrices cannot be pickled, and the risks refer back to this object.
        return LogScore, tuple(getattr(self, field.name) for field in fields(self))

    @cached_property
    def is_numeric(self) -> bool:
        return not any(isinstance(vector, tuple) for vector in (*self.vectors, self.chances))

    @cached_property
    def rows(self) -> list[int]:
        """The rows that count: those whose probability is not 0."""
        if self.chances is None:
            return list(range(self.impossible.shape[1]))
        return [i for i, share in enumerate(self._shares) if share != 0]

    @cached_property
    def _shares(self) -> Exprs:
        if self.chances is not None:
            return data.expressions(self.chances)
        return (sympy.Rational(1, self.impossible.shape[1]),) * self.impossible.shape[1]

    @cached_property
    def _counts(self) -> list[int]:
        """Whole numbers in proportion to the probabilities of the rows that count."""
        return [1] * len(self.rows) if self.chances is None else self._whole(self.chances)[0]

    def _whole(self, column: Any) -> tuple[list[int], int]:
        """The values in the rows that count, over one denominator."""
        (integers,), denominator = over_one_denominator([column], slice(None))
        return integers[self.rows].tolist(), denominator

    def is_infinite(self, used: Sequence[int]) -> bool:
        """Whether all of these candidates rule out something that happened."""
        return bool(np.any(self.impossible[np.ix_(used, self.rows)].all(axis=0)))

    @cached_property
    def risks(self) -> Exprs:
        """Risks that tie are the same expression."""
        risks: list[sympy.Expr] = []
        known: dict[int, arb] = {}
        for j in range(len(self.vectors)):
            if self.is_infinite([j]):
                risks.append(sympy.oo)
            elif not self.is_numeric:
                risks.append(self._written_out([j], [sympy.S.One]))
            elif self.logs:
                values, denominator = self._whole(self.vectors[j])
                total = sum(map(mul, values, self._counts))
                risks.append(to_sympy(fmpq(-total, denominator * sum(self._counts))))
            else:
                ball = self._enclose_risk(j, 128)
                near = (k for k, other in known.items() if ball.overlaps(other))
                if (twin := next((k for k in near if self._tie(j, k)), None)) is None:
                    known[j] = ball
                risks.append(self._risk(j) if twin is None else risks[twin])
        return tuple(risks)

    def _powers(self, j: int) -> Counter[tuple[int, int]]:
        """The candidate's likelihood, as the power of each fraction in it."""
        values, denominator = self._whole(self.vectors[j])
        powers: Counter[tuple[int, int]] = Counter()
        for value, count in zip(values, self._counts, strict=True):
            common = math.gcd(value, denominator)
            powers[value // common, denominator // common] += count
        return powers

    def _tie(self, j: int, k: int) -> bool:
        powers = self._powers(j)
        powers.subtract(self._powers(k))
        common = math.gcd(*powers.values()) or 1
        return _product({base: power // common for base, power in powers.items()}, _TIE_BITS) == 1

    def _risk(self, j: int) -> sympy.Expr:
        total = sum(self._counts)
        if len(self.rows) <= MAX_PRODUCT_BITS:
            powers = self._powers(j)
            if (product := _product(powers, MAX_PRODUCT_BITS)) is not None:
                return sympy.log(to_sympy(1 / product)) / total
            if total > len(self.rows) and len(powers) <= MAX_TERMS:
                return self._written_out([j], [sympy.S.One])
        return CertifiedConstant("R", str(j + 1), self._digest, partial(self._enclose_risk, j))

    def _enclose_risk(self, j: int, bits: int) -> arb:
        values, denominator = self._whole(self.vectors[j])
        with precision(bits + len(values).bit_length()):
            if self.chances is None:
                likelihood = math.prod(map(arb, values)) / arb(denominator) ** len(values)
                return -likelihood.log() / len(values)
            return -self._mean([(arb(value) / denominator).log() for value in values])

    def _mean(self, balls: list[arb]) -> arb:
        terms = balls if self.chances is None else map(mul, balls, self._counts)
        return sum(terms, arb(0)) / sum(self._counts)

    @cached_property
    def _digest(self) -> str:
        """A text that tells these data from any others."""
        content = hashlib.sha256(repr((self.logs, self._counts)).encode())
        content.update(self.impossible.tobytes())
        for vector in self.vectors:
            values, denominator = self._whole(vector)
            content.update(" ".join(map(hex, [*values, denominator])).encode() + b";")
        return content.hexdigest()

    def are_copies(self, used: Sequence[int]) -> bool:
        """Whether these candidates agree in every row that counts."""
        if any(self.risks[j] != self.risks[used[0]] for j in used):
            return False
        if self.is_numeric:
            table: Any = over_one_denominator([self.vectors[j] for j in used], slice(None))[0]  # type: ignore[misc]
        else:
            table = np.array([data.expressions(self.vectors[j]) for j in used], dtype=object)
        pairs = (table[:, self.rows], self.impossible[list(used)][:, self.rows])
        return all((part == part[0]).all() for part in pairs)

    def risk(self, weights: Exprs, sum_to_one: bool, balls: Enclosures) -> sympy.Expr:
        """The risk of nonnegative weights, whose enclosures by precision are `balls`."""
        used = [j for j, weight in enumerate(weights) if weight != 0]
        if self.is_infinite(used):
            return sympy.oo
        if sum_to_one and self.are_copies(used):
            return self.risks[used[0]]
        numeric = self.is_numeric and not sympy.Tuple(*weights).has(sympy.Symbol)
        # SymPy's logarithm asks for signs, which it can take hours to find for irrational weights.
        plain = all(weights[j].is_Rational for j in used)
        if not numeric or (plain and len(self.rows) * len(used) <= MAX_TERMS):
            return self._written_out(used, [weights[j] for j in used])
        key: Any = sympy.Tuple(sympy.Symbol(self._digest), *weights)
        rough = balls(128)
        anchor = max(used, key=lambda j: rough[j].mid())
        if sum_to_one and not plain and self.risks[anchor].is_Rational:
            # Near T = 0 the risk is a hair from this one, which may be 0 or a rounding boundary.
            gain = CertifiedConstant("G", "mix", key, partial(self._enclose_gain, anchor, balls))
            return self.risks[anchor] - gain
        return CertifiedConstant("R", "mix", key, partial(self._enclose_mixture, balls))

    def _written_out(self, used: list[int], weights: Exprs | list[sympy.Expr]) -> sympy.Expr:
        columns, terms = [data.expressions(self.vectors[j]) for j in used], []
        for i in self.rows:
            alive = [k for k, j in enumerate(used) if not self.impossible[j, i]]
            values = [columns[k][i] for k in alive]
            # The greatest log-likelihood comes out of the logarithm, so a lone one needs none.
            shift = sympy.S.Zero
            if self.logs:
                shift = max(values) if self.is_numeric else values[0]
                values = [sympy.exp(value - shift) for value in values]
            mixture = sympy.Add(*(weights[k] * p for k, p in zip(alive, values, strict=True)))
            terms.append(-self._shares[i] * (shift + sympy.log(mixture)))
        return sympy.Add(*terms)

    def _enclose_mixture(self, balls: Enclosures, bits: int) -> arb:
        return self.likelihoods.enclose_risk(balls(bits), bits)

    def _enclose_gain(self, anchor: int, balls: Enclosures, bits: int) -> arb:
        return self.gain(self.odds(anchor, bits), balls(bits), bits)

    @cached_property
    def likelihoods(self) -> Likelihoods:
        """The data as the stacking solver takes them."""
        vectors, chances = self.vectors, self.chances
        if self.logs:
            return Likelihoods.of_logs(vectors, self.impossible, chances)  # type: ignore[arg-type]
        return Likelihoods.of_probabilities(vectors, chances)  # type: ignore[arg-type]

    def odds(self, anchor: int, bits: int) -> arb_mat:
        """p_ij/p_ia − 1, for a candidate a of finite risk. It is exactly 0 where the two agree."""
        integers, scale = over_one_denominator(self.vectors, slice(None))  # type: ignore[arg-type]
        values, lost = integers[:, self.rows].T, self.impossible[:, self.rows].T
        steps = (values - values[:, [anchor]]).tolist()
        with precision(bits):
            if not self.logs:
                bases = map(arb, values[:, anchor].tolist())
                return arb_mat([[d / b for d in row] for row, b in zip(steps, bases, strict=True)])
            return arb_mat(
                [
                    [-1 if gone else (arb(d) / scale).expm1() for d, gone in zip(*r, strict=True)]
                    for r in zip(steps, lost.tolist(), strict=True)
                ]
            )

    def gain(self, odds: arb_mat, weights: list[arb], bits: int) -> arb:
        """The anchor's risk less that of weights that sum to one, however small that is."""
        with precision(bits):
            mixed = (odds * arb_mat(len(weights), 1, weights)).entries()
            return self._mean([ratio.log1p() for ratio in mixed])


def _of_outcome(forecast: Vector, happened: np.ndarray, place: str) -> tuple[Vector, np.ndarray]:
    """The probability given to each outcome, and where it is 0."""
    if isinstance(forecast, Column):
        (values,), one = over_one_denominator([forecast], slice(None))
        values = values.astype(object) if one >= 2**62 else values
        outside = np.flatnonzero((values < 0) | (values > one)).tolist()
    else:
        values, one = np.array(forecast, dtype=object), 1
        outside = [i for i, p in enumerate(values) if any(map(data.is_negative, (p, 1 - p)))]
    if outside:
        shown = quoted(exact_text(data.expressions(forecast)[outside[0]]))
        raise SymaggError(f"{place}, value {outside[0] + 1}: {shown} is not between 0 and 1")
    given = np.where(happened, values, one - values)
    if isinstance(forecast, Column):
        return Column.of_integers(given, denominator=one), given == 0
    return tuple(given), given == 0


def _product(powers: dict[tuple[int, int], int], most_bits: int) -> fmpq | None:
    """The product of some powers of fractions, unless it could be longer than so many bits."""
    sizes = (abs(power) * (p * q - 1).bit_length() for (p, q), power in powers.items())
    if sum(sizes) > most_bits:
        return None
    factors = [fmpq(fmpz(p), fmpz(q)) ** power for (p, q), power in powers.items() if power]
    while len(factors) > 1:
        factors = [math.prod(factors[k : k + 2]) for k in range(0, len(factors), 2)]
    return factors[0] if factors else fmpq(1)
