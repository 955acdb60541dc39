"""The right answer to a case, exact for its doubles."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from flint import arb, fmpq, fmpq_mat, fmpz_mat

from symagg.aggregation import gram
from symagg.aggregation.simplex import Optimum, minimise
from symagg.conformance.case import EXPONENTIAL, Case
from symagg.errors import LimitError
from symagg.exact.columns import Column, over_one_denominator
from symagg.exact.packing import read_array
from symagg.exact.precision import cached_property, precision

Exact = list[fmpq]

MAX_ONLINE_WEIGHTS = 2_000_000

_BITS = 96
_LARGEST_EXPONENT = 1e300


def exact(values: np.ndarray | Sequence[float]) -> Exact:
    """The values that some doubles hold."""
    return [fmpq(*value.as_integer_ratio()) for value in np.asarray(values, float).tolist()]


def nearest(value: fmpq) -> float:
    """The nearest double, or infinity past their range."""
    try:
        return int(value.p) / int(value.q)
    except OverflowError:
        return math.inf if value > 0 else -math.inf


@dataclass(frozen=True, eq=False)
class Answer:
    """A case, and the exact quantities that judge it. Each is found on first use."""

    case: Case
    risks: Exact
    columns: Sequence[Column] = ()  # The response, then the candidates.

    @classmethod
    def of(cls, case: Case) -> Answer:
        """The answer, whose case has its `risks` filled in."""
        if case.y is None:
            return cls(case, exact(case.risks))
        columns = [read_array(values, str, "binary") for values in (case.y, *case.predictions.T)]
        risks = gram.risks(columns[0], columns[1:], None)
        rounded = np.array([nearest(risk) for risk in risks])
        if not np.isfinite(rounded).all():
            raise LimitError("the candidates' risks are past the range of a double")
        return cls(replace(case, risks=rounded), risks, columns)

    @cached_property
    def prior(self) -> Exact:
        shares = exact(self.case.prior)
        total = sum(shares)
        return [share / total for share in shares]

    @cached_property
    def rate(self) -> fmpq:
        temperature, rate = exact([self.case.temperature, self.case.learning_rate])
        return rate if self.case.convention.parameter == "learning_rate" else 1 / temperature

    @cached_property
    def losses(self) -> list[Exact]:
        """What is weighed: one row for a batch, and one before each observation online."""
        summed = self.case.convention.loss == "sum"
        if self.case.procedure != "online_weights":
            return [[risk * self.case.n for risk in self.risks] if summed else self.risks]
        if self.case.predictions.size > MAX_ONLINE_WEIGHTS:
            raise LimitError(
                f"the data are past the limit of {MAX_ONLINE_WEIGHTS:,} online weights"
            )
        integers, denominator = self._integers
        squares = (integers[1:] - integers[0]).astype(object).T ** 2
        before = (np.cumsum(squares, axis=0) - squares).tolist()
        divisors = (denominator**2 * (1 if summed else max(t, 1)) for t in range(len(before)))
        return [[fmpq(x, d) for x in row] for row, d in zip(before, divisors, strict=True)]

    @cached_property
    def exponents(self) -> list[Exact]:
        """Each row of losses times the rate, less the least that has a positive prior."""
        alive = [j for j, share in enumerate(self.prior) if share]
        leasts = [min(row[j] for j in alive) for row in self.losses]
        return [
            [(loss - least) * self.rate for loss in row]
            for row, least in zip(self.losses, leasts, strict=True)
        ]

    @cached_property
    def gaps(self) -> np.ndarray:
        """The exponents as doubles."""
        return _finite_doubles(self.exponents)

    @cached_property
    def scaled_losses(self) -> np.ndarray:
        """The losses times the rate, as doubles."""
        return _finite_doubles([[loss * self.rate for loss in row] for row in self.losses])

    def enclosed_weights(self, row: int, bits: int = _BITS) -> list[arb]:
        """The exponential weights for one row of losses."""
        pairs = zip(self.prior, self.exponents[row], strict=True)
        with precision(bits):
            terms = [arb(-exponent).exp() * share if share else arb(0) for share, exponent in pairs]
            total = sum(terms)
            return [term / total for term in terms]

    @cached_property
    def ties(self) -> list[int]:
        """The candidates of least risk."""
        least = min(self.risks)
        return [j for j, risk in enumerate(self.risks) if risk == least]

    @cached_property
    def rational_weights(self) -> Exact:
        """The weights of selection or least squares, or those given for an aggregate's risk."""
        if self.case.procedure == "least_squares":
            return self.optimum.weights
        if self.case.procedure == "aggregate_risk":
            return exact(self.case.weights)
        picked = self.ties if self.case.convention.ties == "shared" else self.ties[:1]
        return [fmpq(int(j in picked), len(picked)) for j in range(self.case.count)]

    @cached_property
    def weights(self) -> np.ndarray:
        """The right weights as doubles, with one row for each row of losses."""
        if self.case.procedure in EXPONENTIAL:
            rows = map(self.enclosed_weights, range(len(self.losses)))
            return np.array([[float(weight) for weight in row] for row in rows])
        return np.array([[nearest(weight) for weight in self.rational_weights]])

    @cached_property
    def gram(self) -> gram.Gram:
        return gram.gram(self.columns[0], self.columns[1:], None)

    @cached_property
    def optimum(self) -> Optimum:
        return minimise(self.gram.rows)

    @cached_property
    def risk(self) -> fmpq:
        """The risk that the procedure should reach or, for `aggregate_risk`, report."""
        if self.case.procedure == "least_squares":
            return self.optimum.value / self.gram.denominator
        if self.case.procedure == "selection":
            return min(self.risks)
        return self.loss_of(self.rational_weights)

    def loss_of(self, weights: Exact) -> fmpq:
        """The loss of any weights' predictions, mean or summed as declared."""
        mean = _form(self.moments, [*weights, fmpq(-1)])
        return mean * self.case.n if self.case.convention.loss == "sum" else mean

    def risk_on_simplex(self, weights: np.ndarray) -> fmpq:
        """The risk of nonnegative doubles, once they are divided by their sum."""
        shares = exact(weights)
        return _form(self.gram.matrix, shares) / (self.gram.denominator * sum(shares) ** 2)

    @cached_property
    def moments(self) -> fmpq_mat:
        """The second moments of (f_1, ..., f_M, y)."""
        zero = Column.of_integers(np.zeros(self.case.n, int))
        moments = gram.gram(zero, [*self.columns[1:], self.columns[0]], None)
        return fmpq_mat(moments.matrix) / moments.denominator

    @cached_property
    def mixes_without_rounding(self) -> bool:
        """Whether doubles give the predictions of the case's weights exactly, in any order."""
        integers, _ = self._integers
        shares, _ = fmpq_mat([self.rational_weights]).numer_denom()
        return int(np.abs(integers).max()) * sum(abs(x) for x in shares.entries()) < 2**53

    @cached_property
    def _integers(self) -> tuple[np.ndarray, int]:
        """The response and each candidate as a row of integers, and their denominator."""
        table = np.vstack([self.case.y, self.case.predictions.T])
        column = read_array(table.ravel(), str, "binary")
        integers, denominator = over_one_denominator([column], slice(None))
        return integers.reshape(table.shape), denominator


def _finite_doubles(rows: list[Exact]) -> np.ndarray:
    values = np.array([[nearest(value) for value in row] for row in rows])
    return values.clip(-_LARGEST_EXPONENT, _LARGEST_EXPONENT)


def _form(matrix: fmpq_mat | fmpz_mat, vector: Exact) -> fmpq:
    row = fmpq_mat([vector])
    return (row * matrix * row.transpose())[0, 0]
