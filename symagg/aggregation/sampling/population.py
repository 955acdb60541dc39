"""A problem as a population: its samples, their probabilities, and the risk of weights on it."""

import hashlib
import math
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from itertools import product
from operator import mul
from typing import Any, NamedTuple

import numpy as np
import sympy
from flint import fmpq, fmpz

from symagg.aggregation.data import Exprs
from symagg.aggregation.dataset import Dataset
from symagg.aggregation.least_squares import least_squares
from symagg.aggregation.sampling.sums import MOST_TIDIED, Element, ValueRing
from symagg.aggregation.weights import least
from symagg.errors import SymaggError
from symagg.exact.columns import Column, over_one_denominator
from symagg.exact.numbers import exact_text


class Sample(NamedTuple):
    """How often each row was drawn, and in which `sequence` if that matters."""

    population: Population
    counts: tuple[int, ...]
    sequence: tuple[int, ...] | None = None

    @property
    def losses(self) -> list[int]:
        """Each candidate's summed loss, times the population's `denominator`."""
        return self.population.losses.dot(self.counts).tolist()

    @property
    def orders(self) -> fmpz:
        """How many sequences the sample stands for."""
        if self.sequence is not None:
            return fmpz(1)
        return _factorial(sum(self.counts)) // math.prod(map(_factorial, self.counts))

    def problem(self) -> Any:
        """The sample as a `Problem`, with a row for each draw."""
        whole = self.population.problem
        rows = self.sequence or [i for i, count in enumerate(self.counts) for _ in range(count)]
        y, *candidates = ([vector[i] for i in rows] for vector in (whole.y, *whole.candidates))
        return type(whole)(y, candidates, prior=whole.prior, names=whole.names, floats=whole.floats)


_factorial = cache(fmpz.fac_ui)


class Population:
    """The rows of a problem with their probabilities, which alone may be symbolic."""

    def __init__(self, problem: Dataset) -> None:
        problem.require_squared("sampling")
        problem.require_predictions("sampling")
        self.problem = problem
        self.ring = ValueRing(problem.probabilities)
        self.possible = [i for i, chance in enumerate(self.ring.elements) if chance != 0]
        integers, scale = over_one_denominator(_columns(problem), slice(None))
        self.residuals = (integers[1:] - integers[0]).astype(object)
        self.losses = self.residuals**2
        self.denominator = scale**2
        self._power = cache(lambda row, count: self.ring.elements[row] ** count)
        self._squared_errors = cache(self._errors_of)

    def __reduce__(self) -> tuple:
        # Neither FLINT's polynomials nor the caches can be pickled.
        return Population, (self.problem,)

    @cached_property
    def digest(self) -> str:
        """A text that tells this population from any other."""
        whole = self.denominator, len(self.residuals), *self.residuals.ravel()
        shares = map(exact_text, (*self.problem.prior, *self.problem.probabilities))
        return hashlib.sha256(" ".join([*map(hex, whole), *shares]).encode()).hexdigest()

    def count(self, n: int, ordered: bool) -> int:
        rows = len(self.possible)
        return rows**n if ordered else math.comb(n + rows - 1, n)

    def is_tidy(self, n: int, ordered: bool) -> bool:
        """Whether the samples are so few that their formulas are worth tidying."""
        return self.count(n, ordered) <= MOST_TIDIED

    def samples(self, n: int, ordered: bool) -> Iterator[Sample]:
        """Every sample of positive probability, starting with n draws of the first row."""
        if ordered:
            for sequence in product(self.possible, repeat=n):
                yield Sample(self, tuple(map(sequence.count, range(self.problem.n))), sequence)
            return
        counts, rows = [0] * self.problem.n, self.possible
        counts[rows[0]], place = n, 0
        yield Sample(self, tuple(counts))
        while counts[rows[-1]] < n:
            # The last row before the end that has a draw passes one on, and the end's draws follow.
            place = min(place + 1, len(rows) - 2)
            while not counts[rows[place]]:
                place -= 1
            moved, counts[rows[-1]] = counts[rows[-1]] + 1, 0
            counts[rows[place]] -= 1
            counts[rows[place + 1]] = moved
            yield Sample(self, tuple(counts))

    def grams(self, samples: list[Sample]) -> np.ndarray:
        """The samples' Gram matrices, times n and `denominator`."""
        counts = np.array([sample.counts for sample in samples])
        products, size = self._products, len(self.residuals)
        if self.losses.max() * int(counts[0].sum()) < 2**63:
            products = products.astype(np.int64)
        return (counts.astype(products.dtype) @ products).astype(object).reshape(-1, size, size)

    @cached_property
    def _products(self) -> np.ndarray:
        """For each row, the products of its residuals in pairs."""
        return np.array([np.outer(row, row).ravel() for row in self.residuals.T])

    def mass(self, sample: Sample) -> Element:
        """The sample's probability, times `total_mass`."""
        return math.prod(
            map(self._power, range(self.problem.n), sample.counts), start=sample.orders
        )

    def total_mass(self, n: int) -> fmpq:
        return fmpq(self.ring.denominator**n)

    def share(self, mass: Element, n: int) -> sympy.Expr:
        """A mass of samples of size n, as a probability."""
        return self.ring.expression(mass / self.total_mass(n))

    def probability(self, sample: Sample) -> sympy.Expr:
        """Symbols stay in factors, as a textbook writes them."""
        if not self.ring.generators:
            return self.share(self.mass(sample), sum(sample.counts))
        powers = map(sympy.Pow, self.problem.probabilities, sample.counts)
        return sympy.Mul(int(sample.orders), *powers)

    def risk(self, weights: Sequence[fmpq]) -> Element:
        """The population risk of weights that sum to one."""
        return quadratic_form(self._gram, weights)

    def formula_risk(
        self, sample: Sample, weights: Exprs, shares: Sequence[sympy.Expr]
    ) -> sympy.Expr:
        """The risk of any weights fitted to the sample, when the rows have these shares."""
        tidy = self.is_tidy(sum(sample.counts), sample.sequence is not None)
        return _dot(shares, self._squared_errors(weights, tidy), tidy)

    @cached_property
    def best_candidate_risk(self) -> sympy.Expr:
        risks = self.problem.risks
        return sympy.Min(*risks) if any(r.free_symbols for r in risks) else risks[least(risks)[0]]

    @cached_property
    def best_mixture_risk(self) -> sympy.Expr:
        if self.problem.is_numeric:
            return least_squares(self.problem).risk
        if len(self.residuals) != 2:
            raise SymaggError(
                "with symbolic probabilities, the best mixture is found only for two candidates"
            )
        first, cross, second = (self.problem.gram_entry(*jk) for jk in ((0, 0), (0, 1), (1, 1)))
        if (curvature := first - 2 * cross + second) == 0:
            return first
        inside = (cross < first) & (cross < second)
        lowest = sympy.cancel((first * second - cross**2) / curvature)
        return sympy.Piecewise((lowest, inside), (self.best_candidate_risk, True))

    def _errors_of(self, weights: Exprs, tidy: bool) -> Exprs:
        rows = zip(self.problem.y, *self.problem.candidates, strict=True)
        errors = (_dot(row, (sympy.S.NegativeOne, *weights), tidy) for row in rows)
        return tuple(sympy.Pow(error, 2, evaluate=tidy) for error in errors)

    @cached_property
    def _gram(self) -> list[list[Element]]:
        if self.problem.is_numeric:
            size = range(len(self.residuals))
            return [[self.problem.gram[j, k] for k in size] for j in size]
        chances = [chance / self.denominator for chance in self.ring.elements]
        return [[sum(map(mul, chances, a * b)) for b in self.residuals] for a in self.residuals]


def with_probabilities[Data: Dataset](problem: Data, probabilities: Sequence[sympy.Expr]) -> Data:
    kept: dict[str, Any] = {
        key: getattr(problem, key) for key in ("prior", "names", "floats", "source")
    }
    return type(problem)(problem.y, problem.candidates, probabilities=probabilities, **kept)


def quadratic_form(matrix: Sequence[Sequence[Any]], weights: Sequence[fmpq]) -> Element:
    pairs = zip(weights, matrix, strict=True)
    return sum(weight * sum(map(mul, weights, row)) for weight, row in pairs if weight)


def _dot(left: Sequence[sympy.Expr], right: Exprs, tidy: bool) -> sympy.Expr:
    products = (sympy.Mul(a, b, evaluate=tidy) for a, b in zip(left, right, strict=True) if a != 0)
    return sympy.Add(*products, evaluate=tidy)


def _columns(problem: Dataset) -> list[Column]:
    vectors = problem.y, *problem.candidates
    if not all(value.is_Rational for vector in vectors for value in vector):
        raise SymaggError("sampling needs rational data; only the probabilities may be symbolic")
    return [Column.of([fmpq(value.p, value.q) for value in vector]) for vector in vectors]
