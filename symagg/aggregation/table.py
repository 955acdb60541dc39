"""Tables of exponential weights and their risk, as correctly rounded mpmath numbers."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import islice
from typing import TYPE_CHECKING, Any

import mpmath
import sympy
from flint import arb, arb_mat, fmpq, fmpz
from mpmath.libmp import MPZ, finf, fzero

from symagg.aggregation.aggregate import ExponentialWeights
from symagg.aggregation.data import is_sequence
from symagg.aggregation.temperature.best import problem_term
from symagg.aggregation.temperature.levels import whole_shares
from symagg.aggregation.weights import read_temperature
from symagg.display import Displayed
from symagg.errors import LimitError, SymaggError
from symagg.exact.digits import Rounded, check_digits, round_real, rounded
from symagg.exact.numbers import exact_text, quoted, to_sympy
from symagg.exact.precision import precision
from symagg.exact.reals import enclose, sign

if TYPE_CHECKING:
    from symagg.aggregation.problem import Problem

# Rows × columns × digits, counting at least 100 digits a cell.
MAX_TABLE_DIGITS = 10**9


class Entry(mpmath.mpf):
    """An mpmath number that prints as its decimal, whatever mpmath's precision is.

    `rounded` is that decimal, or None for infinity.
    """

    __slots__ = ("rounded",)

    def __new__(cls, decimal: Rounded | None) -> Entry:
        self = object.__new__(cls)
        self.rounded, self._mpf_ = decimal, finf if decimal is None else _binary(decimal)
        return self

    def __reduce__(self) -> tuple:
        return Entry, (self.rounded,)

    def __str__(self) -> str:
        return "inf" if self.rounded is None else str(self.rounded)

    def __repr__(self) -> str:
        return f"mpf('{self}')"


def _binary(decimal: Rounded) -> tuple:
    """mpmath's form of a decimal, with 64 bits more than its digits need."""
    if not decimal.mantissa:
        return fzero
    if decimal.mantissa < 0:
        return 1, *_binary(Rounded(-decimal.mantissa, decimal.exponent))[1:]
    bits = decimal.mantissa.bit_length() + 64
    power, exponent = _power_of_ten(abs(decimal.exponent), bits)
    if decimal.exponent < 0:
        shift = power.bit_length() + 64
        mantissa, exponent = (decimal.mantissa << shift) // power, -shift - exponent
    else:
        mantissa = decimal.mantissa * power
    zeros = (mantissa & -mantissa).bit_length() - 1
    return 0, MPZ(mantissa >> zeros), exponent + zeros, mantissa.bit_length() - zeros


@lru_cache(maxsize=1024)
def _power_of_ten(exponent: int, bits: int) -> tuple[int, int]:
    """As a binary mantissa and exponent."""
    with precision(bits + exponent.bit_length()):
        mantissa, power = (arb(10) ** fmpz(exponent)).mid().man_exp()
    return int(mantissa), int(power)


@dataclass(frozen=True)
class Row:
    """The weights and their risk at `exact_temperature`, of which `temperature` is the rounding."""

    temperature: Entry
    weights: tuple[Entry, ...]
    risk: Entry
    exact_temperature: sympy.Expr


@dataclass(frozen=True, eq=False)
class Table(Displayed):
    """One row for each temperature, with every entry rounded to `digits` significant digits."""

    reported_by = "symagg.render.temperature:table_report"

    problem: Problem
    digits: int
    rows: tuple[Row, ...]


def table(
    problem: Problem,
    temperatures: Any,
    digits: int = 15,
    progress: Callable[[int, int], object] | None = None,
    tabulator: Callable[[Any, int], Any] | None = None,
) -> Table:
    """`progress` is called with the rows done and their total.

    Under another loss than the square, `tabulator(problem, digits).row(temperature)` makes a `Row`.
    """
    digits = check_digits(digits)
    given = _within_limit(temperatures, len(problem.names) + 2, digits)
    values = [_read(value, f"temperature {i + 1}", problem) for i, value in enumerate(given)]
    maker, rows = (tabulator or _Tabulator)(problem, digits), []
    for value in values:
        rows.append(maker.row(value))
        if progress:
            progress(len(rows), len(values))
    return Table(problem, digits, tuple(rows))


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


def _read(value: object, where: str, problem: Problem) -> sympy.Expr:
    temperature = read_temperature(value, where, problem.floats)
    if temperature.free_symbols:
        raise SymaggError(f"{where}: {quoted(exact_text(temperature))} is not a number")
    return temperature


class _Tabulator:
    """Rounds from enclosures, and turns to the exact aggregate only at a rounding boundary."""

    def __init__(self, problem: Problem, digits: int) -> None:
        self.problem, self.digits = problem, digits
        term, groups = problem_term(problem)
        self.levels, self.gaps = term.levels, term.gaps
        self.shares = whole_shares(problem.exact_prior)
        self.level_of = {j: level for level, group in enumerate(groups) for j in group}
        self.bits = 4 * digits + 48
        self._least, self._greatest = fmpz(10) ** (digits - 1), fmpz(10) ** digits
        self._half, self._scale = arb(0.5), cache(lambda exponent: arb(10) ** -exponent)

    def row(self, temperature: sympy.Expr) -> Row:
        if temperature in (0, sympy.oo) or not self.gaps:
            exact = self.problem.exponential_weights(temperature)
            values = [rounded(value, self.digits) for value in (*exact.weights, exact.risk)]
        else:
            values = self._rounded(temperature)
        *weights, risk = map(Entry, values)
        shown = Entry(None if temperature is sympy.oo else rounded(temperature, self.digits))
        return Row(shown, tuple(weights), risk, temperature)

    def _rounded(self, temperature: sympy.Expr) -> list[Rounded]:
        """Each weight, then the risk."""
        balls = cache(lambda bits: self._balls(temperature, bits))
        exact = cache(lambda: self.problem.exponential_weights(temperature))

        def carefully(j: int) -> Rounded:
            def compare(boundary: fmpq) -> int:
                value = exact().weights[j] if j < len(self.shares) else self._risk(exact())
                return sign(value - to_sympy(boundary))

            return round_real(lambda bits: balls(bits)[j], compare, self.digits)

        with precision(self.bits):
            return [self._quickly(ball) or carefully(j) for j, ball in enumerate(balls(self.bits))]

    def _quickly(self, ball: arb) -> Rounded | None:
        """The usual case: a double guesses the decade, and the ball is clear of every boundary."""
        if not 0 < (guess := float(ball)) < math.inf:
            return None
        exponent = math.floor(math.log10(guess)) + 1 - self.digits
        mantissa = (ball * self._scale(exponent) + self._half).floor().unique_fmpz()
        if mantissa is None or not self._least < mantissa < self._greatest:
            return None
        return Rounded(int(mantissa), exponent)

    def _risk(self, aggregate: ExponentialWeights) -> sympy.Expr:
        """At a best temperature the risk can be rational, which its formula does not show."""
        if not aggregate.temperature.is_Rational:
            best = self.problem.best_temperature()
            if best.attained and aggregate.temperature in best.temperatures:
                return best.risk
        return aggregate.risk

    def _balls(self, temperature: sympy.Expr, bits: int) -> Sequence[arb]:
        levels = self.levels
        with precision(bits):
            rate = -1 / (enclose(temperature, bits) * self.problem.gram.denominator)
            decays = [(gap * rate).exp() for gap in self.gaps]
            mass, linear, *images = (levels.balls * arb_mat(len(decays), 1, decays)).entries()
            inverse = 1 / (mass + levels.masses[0])
            square = sum(x * image for x, image in zip(decays, images, strict=True))
            risk = (linear + square * inverse) * inverse * levels.scale + levels.limit
            each = [inverse, *(x * inverse for x in decays)]
            return [*(s * each[self.level_of.get(j, 0)] for j, s in enumerate(self.shares)), risk]
