"""The optimal weights and their risk, to any precision."""

from collections.abc import Sequence
from functools import cached_property, partial
from operator import mul

import sympy
from flint import arb, fmpq

from symagg.aggregation.stacking.face import Face
from symagg.aggregation.stacking.likelihoods import Likelihoods
from symagg.aggregation.stacking.support import Certified, affordable_bits, certify
from symagg.errors import LimitError, SymaggError, UndecidedError
from symagg.exact.constants import CertifiedConstant, PositiveConstant
from symagg.exact.digits import Rounded, double, rounded
from symagg.exact.numbers import to_sympy
from symagg.exact.precision import precision

MAX_ENTRIES = 4_000_000
# In the units of `affordable_bits`.
MAX_DIGITS_WORK = 6 * 10**8
# The risk is written as a sum of up to this many logarithms.
_FEW_LOGARITHMS = 8


class StackingOptimum:
    """Among several optimal weight vectors, `weights` is the one of least Euclidean norm."""

    def __init__(self, data: Likelihoods, certified: Certified) -> None:
        self.data, self._face, self._exact = data, certified.face, certified.exact
        self._balls, self._guard = certified.balls, 64
        self._forms, self.unique = certified.sharing
        self.support = tuple(sorted(self._forms))

    @cached_property
    def weights(self) -> tuple[sympy.Expr, ...]:
        """Each is a `Rational` where it is proved to be one."""
        return tuple(
            PositiveConstant("w", str(j + 1), self.data.digest, partial(self._enclose_weight, j))
            if value is None
            else to_sympy(value)
            for j, value in enumerate(self._rationals)
        )

    @cached_property
    def risk(self) -> sympy.Expr:
        """The least mean log loss."""
        closed = self._closed_risk()
        return (
            CertifiedConstant("R", "best", self.data.digest, self.enclose_risk)
            if closed is None
            else closed
        )

    def rounded(self, digits: int) -> list[Rounded]:
        return [self._rounded(j, digits) for j in range(len(self.data))]

    def doubles(self) -> list[float]:
        return list(map(double, self.weights))

    def enclose(self, bits: int) -> list[arb]:
        return [self._enclose_weight(j, bits) for j in range(len(self.data))]

    def enclose_risk(self, bits: int) -> arb:
        return self.data.enclose_risk(self.enclose(bits), bits)

    def _rounded(self, j: int, digits: int) -> Rounded:
        try:
            return rounded(self.weights[j], digits)
        except UndecidedError as error:
            raise UndecidedError(
                f"stacking: digit {digits:,} of weight {j + 1:,} is not settled, and another "
                f"number of digits may be ({error})"
            ) from None

    @cached_property
    def _rationals(self) -> list[fmpq | None]:
        found: list[fmpq | None] = [fmpq(0)] * len(self.data)
        for j, form in self._forms.items():
            if self._exact:
                found[j] = sum(map(mul, form, self._exact.values()))
            else:
                # The weights on the face sum to one.
                found[j] = form[0] if min(form) == max(form) else None
        return found

    def _enclose_weight(self, j: int, bits: int) -> arb:
        # The block also keeps two threads from narrowing the balls at once.
        with precision(bits):
            if (value := self._rationals[j]) is not None:
                return arb(value)
            self._narrow(bits)
            return sum(
                (w * c for w, c in zip(self._balls, self._forms[j], strict=True) if c), arb(0)
            )

    def _narrow(self, bits: int) -> None:
        """Each step of Newton's method about doubles the bits that are known."""
        most = affordable_bits(self.data, len(self._face), MAX_DIGITS_WORK)
        while (known := _accuracy(self._balls)) < bits:
            if max(bits, self._guard) > max(most, 1024):
                raise UndecidedError(
                    f"the weights are needed past the limit of {most:,} bits for data of this size"
                )
            with precision(min(2 * known, bits) + self._guard):
                balls = Face(self.data, self._face).optimum(self._balls)
            if balls and _accuracy(balls) > known:
                self._balls = balls
            if _accuracy(self._balls) < min(bits, known * 3 // 2 + 1):
                self._guard *= 2

    def _closed_risk(self) -> sympy.Expr | None:
        """Where every mixture is c·exp(r), with few distinct c."""
        if not self._exact:
            return None
        rational, logarithms = self.data.offset, dict[fmpq, fmpq]()
        for i, chance in enumerate(self.data.chances):
            (rate, factor), *others = self.data.mixture(self._exact, i).terms
            rational += chance * rate
            logarithms[factor] = logarithms.get(factor, 0) + chance
            if others or len(logarithms) > _FEW_LOGARITHMS:
                return None
        terms = (-to_sympy(p) * sympy.log(to_sympy(c)) for c, p in logarithms.items())
        return sympy.Add(to_sympy(-rational), *terms)


def _accuracy(balls: Sequence[arb]) -> int:
    return min(ball.rel_accuracy_bits() for ball in balls)


def stack(data: Likelihoods, names: Sequence[str] | None = None) -> StackingOptimum:
    """The weights in the simplex that maximise Σ_i p_i log Σ_j w_j P_ji. Errors use the `names`."""
    if data.excluded_row is not None:
        raise SymaggError(
            f"row {data.excluded_row + 1} has probability 0 under every candidate, so every "
            "mixture has an infinite log loss"
        )
    if data.integers.size > MAX_ENTRIES:
        raise LimitError(
            f"stacking {len(data.shares):,} distinct rows × {len(data):,} candidates is past the "
            f"limit of {MAX_ENTRIES:,} values"
        )
    return StackingOptimum(data, certify(data, names))
