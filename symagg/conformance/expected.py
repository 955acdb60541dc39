"""A case's right answer as data: exact where it is rational, and always correctly rounded."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

from flint import arb, fmpq

from symagg.conformance.answers import Answer, exact
from symagg.conformance.case import EXPONENTIAL
from symagg.exact.digits import decimal_text, round_real
from symagg.exact.expsum import ExpSum
from symagg.exact.precision import precision

Number = dict[str, str | None]
# A vector's entries by position. Those left out are 0.
Sparse = dict[int, fmpq]


def rational_number(value: fmpq, digits: int) -> Number:
    return {"exact": str(value), "decimal": decimal_text(value, digits)}


def weights(answer: Answer, row: int, digits: int) -> list[Number]:
    """The right weights, for one row of losses."""
    if answer.case.procedure not in EXPONENTIAL:
        return [rational_number(weight, digits) for weight in answer.rational_weights]
    return _averages(answer, row, [{j: fmpq(1)} for j in range(answer.case.count)], digits)


def prediction(answer: Answer, row: int, digits: int) -> Number:
    """The right online prediction of one observation."""
    return _averages(answer, row, [dict(enumerate(exact(answer.case.predictions[row])))], digits)[0]


def _averages(answer: Answer, row: int, vectors: Sequence[Sparse], digits: int) -> list[Number]:
    """Averages of vectors under one row's exponential weights."""
    enclosed = cache(lambda bits: answer.enclosed_weights(row, bits))
    terms = list(zip(answer.exponents[row], answer.prior, strict=True))
    is_prior = not any(exponent for exponent, share in terms if share)

    def average(values: Sparse) -> Number:
        def enclosure(bits: int) -> arb:
            with precision(bits):
                return sum((enclosed(bits)[j] * v for j, v in values.items() if v), arb(0))

        def compare(bound: fmpq) -> int:
            gaps = (values.get(j, 0) - bound for j in range(len(terms)))
            pairs = zip(terms, gaps, strict=True)
            return ExpSum((-exponent, share * gap) for (exponent, share), gap in pairs).sign()

        if is_prior:
            return rational_number(sum(answer.prior[j] * v for j, v in values.items()), digits)
        return {"exact": None, "decimal": str(round_real(enclosure, compare, digits))}

    return [average(values) for values in vectors]


def shown(number: Number) -> str:
    """A short fraction as it is, and anything else as its decimal."""
    fraction = number["exact"]
    return fraction if fraction and len(fraction) <= 15 else str(number["decimal"])
