"""Tables of exponential weights and their risk, as correctly rounded mpmath numbers."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import islice
from typing import Any

import mpmath
import numpy as np
import sympy
from flint import arb, fmpq, fmpz
from mpmath.libmp import MPZ, finf, fzero

from symagg.aggregation.data import is_sequence
from symagg.aggregation.dataset import Dataset
from symagg.aggregation.exponential import ExponentialWeights
from symagg.aggregation.result import AggregationResult
from symagg.aggregation.temperature.best import best_temperature, problem_term
from symagg.aggregation.temperature.levels import whole_shares
from symagg.aggregation.temperature.values import exponentials
from symagg.aggregation.weights import read_temperature
from symagg.errors import LimitError, SymaggError, quoted
from symagg.exact.digits import Rounded, check_digits, round_real, rounded
from symagg.exact.expsum import MAX_BITS
from symagg.exact.numbers import exact_text, to_sympy
from symagg.exact.precision import precision
from symagg.exact.reals import enclose, sign

# Rows × columns × digits, counting at least 100 digits a cell.
MAX_TABLE_DIGITS = 10**9
# Of the rows that are worked out together.
_BATCH_DIGITS = 2**19


class Entry(mpmath.mpf):
    """An mpmath number that prints as its decimal, whatever mpmath's precision is.

    `rounded` is that decimal, or None for infinity. The binary form is made on first use.
    """

    __slots__ = ("_binary", "_exponent", "_mantissa")
    _binary: tuple | None
    _exponent: int
    _mantissa: int | fmpz | None

    def __new__(cls, decimal: Rounded | None) -> Entry:
        return cls.of(None, 0) if decimal is None else cls.of(decimal.mantissa, decimal.exponent)

    @classmethod
    def of(cls, mantissa: int | fmpz | None, exponent: int) -> Entry:
        self = object.__new__(cls)
        self._mantissa, self._exponent, self._binary = mantissa, exponent, None
        return self

    @property
    def rounded(self) -> Rounded | None:
        return None if self._mantissa is None else Rounded(int(self._mantissa), self._exponent)

    @property
    def _mpf_(self) -> tuple:
        if self._binary is None:
            infinite = self._mantissa is None
            self._binary = (
                finf if infinite else _in_binary(int(self._mantissa or 0), self._exponent)
            )
        return self._binary

    def __reduce__(self) -> tuple:
        return Entry, (self.rounded,)

    def __str__(self) -> str:
        return str(self.rounded or "inf")

    def __repr__(self) -> str:
        return f"mpf('{self}')"


def _in_binary(whole: int, decades: int) -> tuple:
    """mpmath's form of whole × 10^decades, with 64 bits more than its digits need."""
    if not whole:
        return fzero
    power, exponent = _power_of_ten(abs(decades), whole.bit_length() + 64)
    if decades < 0:
        shift = power.bit_length() + 64
        mantissa, exponent = (abs(whole) << shift) // power, -shift - exponent
    else:
        mantissa = abs(whole) * power
    zeros = (mantissa & -mantissa).bit_length() - 1
    return int(whole < 0), MPZ(mantissa >> zeros), exponent + zeros, mantissa.bit_length() - zeros


@lru_cache(maxsize=1024)
def _power_of_ten(exponent: int, bits: int) -> tuple[int, int]:
    """As a binary mantissa and exponent."""
    with precision(bits + exponent.bit_length()):
        mantissa, power = (arb(10) ** fmpz(exponent)).mid().man_exp()
    return int(mantissa), int(power)


@dataclass(frozen=True)
class WeightRow:
    """The weights and their risk at `exact_temperature`, of which `temperature` is the rounding."""

    temperature: Entry
    weights: tuple[Entry, ...]
    risk: Entry
    exact_temperature: sympy.Expr


@dataclass(frozen=True, eq=False)
class WeightTable(AggregationResult):
    """One row for each temperature, with every entry rounded to `digits` significant digits."""

    problem: Dataset
    digits: int
    rows: tuple[WeightRow, ...]


def table(
    problem: Dataset,
    temperatures: Any,
    digits: int = 15,
    progress: Callable[[int, int], object] | None = None,
    tabulator: Callable[[Any, int], Any] | None = None,
) -> WeightTable:
    """`progress` is called with the rows done and their total.

    Under another loss than the square, `tabulator(problem, digits).row(temperature)` makes a
    `WeightRow`.
    """
    digits = check_digits(digits)
    given = _within_limit(temperatures, len(problem.names) + 2, digits)
    values = [_read(value, f"temperature {i + 1}", problem) for i, value in enumerate(given)]
    rows = []
    for row in (
        map(tabulator(problem, digits).row, values)
        if tabulator
        else _Tabulator(problem, digits).rows(values)
    ):
        rows.append(row)
        if progress:
            progress(len(rows), len(values))
    return WeightTable(problem, digits, tuple(rows))


def _within_limit(temperatures: Any, columns: int, digits: int) -> list:
    most = MAX_TABLE_DIGITS // (columns * max(digits, 100))
    given = list(islice(temperatures, most + 1)) if is_sequence(temperatures) else [temperatures]
    if len(given) > most:
        raise LimitError(
            f"a table of {columns:,} columns and {digits:,} digits is limited to {most:,} rows"
        )
    if not given:
        raise SymaggError("temperatures: there are none")
    return given


def _read(value: object, where: str, problem: Dataset) -> sympy.Expr:
    temperature = read_temperature(value, where, problem.floats)
    if temperature.free_symbols:
        raise SymaggError(f"{where}: {quoted(exact_text(temperature))} is not a number")
    return temperature


class _Tabulator:
    """Rounds many rows at once from enclosures. At a boundary it turns to the exact aggregate."""

    def __init__(self, problem: Dataset, digits: int) -> None:
        self.problem, self.digits = problem, digits
        term, groups = problem_term(problem)
        self.levels, self.gaps = term.levels, np.array(term.balls, dtype=object)
        self.shares = whole_shares(problem.exact_prior)
        level_of = {j: level for level, group in enumerate(groups) for j in group}
        self.level_of = [level_of.get(j, 0) for j in range(len(self.shares))]

    def rows(self, temperatures: list[sympy.Expr]) -> Iterator[WeightRow]:
        size = max(1, _BATCH_DIGITS // (len(self.shares) * max(self.digits, 100)))
        for start in range(0, len(temperatures), size):
            batch = temperatures[start : start + size]
            quick = iter(self._quickly([t for t in batch if self._moves_at(t)]))
            for temperature in batch:
                if not self._moves_at(temperature):
                    exact = ExponentialWeights.of(self.problem, temperature, "mean")
                    values = *exact.weights, exact.risk
                    shown = None if temperature is sympy.oo else rounded(temperature, self.digits)
                    entries = [*(Entry(rounded(v, self.digits)) for v in values), Entry(shown)]
                else:
                    entries = self._completed(next(quick), temperature)
                yield WeightRow(entries[-1], tuple(entries[:-2]), entries[-2], temperature)

    def _moves_at(self, temperature: sympy.Expr) -> bool:
        return len(self.gaps) > 0 and temperature is not sympy.oo and bool(temperature)

    def _quickly(self, temperatures: list[sympy.Expr]) -> list[list[Entry | None]]:
        """The usual case: a double guesses the decade, and the ball is clear of every boundary."""
        if not temperatures:
            return []
        least, greatest = fmpz(10) ** (self.digits - 1), fmpz(10) ** self.digits
        with precision(bits := self.digits * 10 // 3 + 24), np.errstate(all="ignore"):
            balls = self._balls(temperatures, bits).T.ravel()
            decades = np.floor(np.log10(balls.astype(float)))
            # Past the range of doubles, FLINT could try to write out a ball such as exp(−10¹⁰⁰).
            balls[~np.isfinite(decades)] = arb(0)
            exponents = np.where(np.isfinite(decades), decades, 0).astype(int) + 1 - self.digits
            distinct, which = np.unique(exponents, return_inverse=True)
            scales = np.array([arb(10) ** -exponent for exponent in distinct.tolist()])
            # If only one integer is within a half of the ball, all of the ball rounds to it.
            mantissas = list(map(arb.unique_fmpz, balls * scales[which] + arb(0, 0.5)))
        entries = [
            Entry.of(mantissa, exponent) if mantissa and least < mantissa < greatest else None
            for mantissa, exponent in zip(mantissas, exponents.tolist(), strict=True)
        ]
        width = len(entries) // len(temperatures)
        return [entries[start : start + width] for start in range(0, len(entries), width)]

    def _completed(self, entries: list[Any], temperature: sympy.Expr) -> list[Entry]:
        if entries[-1] is None:
            entries[-1] = Entry(rounded(temperature, self.digits))
        if not (missing := [j for j, entry in enumerate(entries) if entry is None]):
            return entries
        with precision(64):
            # An exponential loses as many bits as its argument has before the point.
            size = self.gaps[-1] / enclose(temperature, 64) / self.problem.gram.denominator
            lost = min(max(int(size.mid().man_exp()[1]) + size.bits(), 0), MAX_BITS)
        balls = cache(lambda bits: self._balls([temperature], bits + lost)[:, 0])
        exact = cache(lambda: ExponentialWeights.of(self.problem, temperature, "mean"))

        def carefully(j: int) -> Rounded:
            def compare(boundary: fmpq) -> int:
                value = exact().weights[j] if j < len(self.shares) else self._risk(exact())
                return sign(value - to_sympy(boundary))

            return round_real(lambda bits: balls(bits)[j], compare, self.digits)

        for j in missing:
            entries[j] = Entry(carefully(j))
        return entries

    def _risk(self, aggregate: ExponentialWeights) -> sympy.Expr:
        """At a best temperature the risk can be rational, which its formula does not show."""
        if not aggregate.temperature.is_Rational:
            best = best_temperature(self.problem)
            if best.attained and aggregate.temperature in best.temperatures:
                return best.risk
        return aggregate.risk

    def _balls(self, temperatures: list[sympy.Expr], bits: int) -> np.ndarray:
        """A column for each temperature: the weights, the risk, then the temperature itself."""
        levels = self.levels
        with precision(bits):
            given = np.fromiter((enclose(t, bits) for t in temperatures), object)
            rates = arb(fmpq(-1, self.problem.gram.denominator)) / given
            decays = exponentials(self.gaps[:, None] * rates)
            values, inverse = levels.values(decays)
            weights = np.vstack([inverse, decays * inverse])[self.level_of]
            if set(self.shares) != {1}:
                weights *= np.array(list(map(arb, self.shares)))[:, None]
            return np.vstack([weights, values * arb(levels.scale) + arb(levels.limit), given])
