"""The data of a problem, and each candidate's risk. Every procedure starts from here."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, Self

import numpy as np
import sympy
from flint import fmpq, fmpq_mat, fmpz_mat

from symagg.aggregation import data, gram
from symagg.aggregation.covariance import check_gram, packed_gram
from symagg.aggregation.data import Exprs, Vector
from symagg.aggregation.gram import Gram
from symagg.aggregation.log_score import LogScore, read_log_likelihoods
from symagg.aggregation.result import AggregationResult
from symagg.aggregation.substitution import read_substitution
from symagg.errors import SymaggError, quoted
from symagg.exact.columns import Column, over_one_denominator
from symagg.exact.numbers import Floats, to_sympy

Score = Literal["squared", "log"]
Form = Literal["predictions", "log-likelihoods", "a Gram matrix"]

_SYMBOLIC_PRIOR = "this needs a rational prior, but the prior is symbolic"


@dataclass(frozen=True)
class DataSource:
    """The file that a problem was read from, and what was made of its columns."""

    path: str
    response: str | None = "y"
    skipped: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class GivenValues:
    """The values as they were given. The prior and the probabilities are not yet normalised.

    `form` says what each candidate's vector holds. `impossible` marks log-likelihoods of −∞.
    """

    form: Form
    vectors: Sequence[Vector]
    y: Vector | None = None
    prior: Vector | None = None
    probabilities: Vector | None = None
    impossible: np.ndarray | None = None


class Dataset(AggregationResult):
    """A `Problem` without its procedures."""

    def __init__(
        self,
        y: Any,
        candidates: Any,
        *,
        prior: Any = None,
        probabilities: Any = None,
        names: Iterable[object] | None = None,
        score: Score = "squared",
        floats: Floats = "decimal",
        source: DataSource | None = None,
    ) -> None:
        if score not in ("squared", "log"):
            raise SymaggError(f'score must be "squared" or "log", not {score!r}')
        named = self._begin(candidates, names, score, floats, source, [y, probabilities])
        response = data.read_vector(y, "y", floats)
        vectors = [data.read_vector(v, _place(name), floats) for name, v in named.items()]
        self._hold(GivenValues("predictions", vectors, response), prior, probabilities)

    @classmethod
    def from_matrix(cls, predictions: Any, y: Any, **options: Any) -> Self:
        """From an n × M matrix with a column for each candidate, as in scikit-learn."""
        return cls(y, data.matrix_columns(predictions), **options)

    @classmethod
    def from_log_likelihoods(
        cls,
        log_likelihoods: Any,
        *,
        prior: Any = None,
        probabilities: Any = None,
        names: Iterable[object] | None = None,
        floats: Floats = "decimal",
        source: DataSource | None = None,
    ) -> Self:
        """The log score, from an n × M matrix of pointwise log densities. They may be −∞."""
        self, columns = cls.__new__(cls), data.matrix_columns(log_likelihoods, "log-likelihoods")
        named = self._begin(columns, names, "log", floats, source, [probabilities])
        read = [read_log_likelihoods(v, _place(name), floats) for name, v in named.items()]
        vectors, masks = zip(*read, strict=True)
        self._check_lengths(vectors, len(vectors[0]), _place(self.names[0]))
        given = GivenValues("log-likelihoods", vectors, impossible=np.array(masks))
        self._hold(given, prior, probabilities)
        return self

    @classmethod
    def from_gram(
        cls,
        matrix: Any,
        *,
        prior: Any = None,
        names: Iterable[object] | None = None,
        floats: Floats = "decimal",
        source: DataSource | None = None,
    ) -> Self:
        """From the mean products of the errors: for unbiased forecasts, their covariance matrix."""
        self, columns = cls.__new__(cls), data.square_columns(matrix, "the matrix")
        named = self._begin(columns, names, "squared", floats, source, [])
        vectors = [data.read_vector(v, _place(name), floats) for name, v in named.items()]
        self._hold(GivenValues("a Gram matrix", vectors), prior, None)
        return self

    from_covariance = from_gram

    def _begin(
        self,
        candidates: Any,
        names: Iterable[object] | None,
        score: Score,
        floats: Floats,
        source: DataSource | None,
        beside: list[Any],
    ) -> dict[str, Any]:
        if floats not in ("decimal", "binary"):
            raise SymaggError(f'floats must be "decimal" or "binary", not {floats!r}')
        named = data.named_candidates(candidates, names)
        data.check_aligned([*beside, *named.values()])
        self.names: tuple[str, ...] = tuple(named)
        self.score: Score = score
        self.floats: Floats = floats
        self.source: DataSource | None = source
        return named

    def _hold(self, given: GivenValues, prior: Any, probabilities: Any) -> None:
        """Check the values, and keep them."""
        if given.y is not None:
            self._check_lengths(given.vectors, len(given.y), "y")
        if given.form == "a Gram matrix":
            check_gram(given.vectors, self.names)
        if prior is not None:
            prior = data.in_candidate_order(prior, "prior", self.names)
            prior = data.read_shares(prior, "prior", len(self.names), self.floats)
        if probabilities is not None:
            rows = len(given.vectors[0])
            probabilities = data.read_shares(probabilities, "probabilities", rows, self.floats)
        self.given: GivenValues = replace(given, prior=prior, probabilities=probabilities)
        if self.score == "log":
            self.log_score  # noqa: B018  (Making it checks the forecasts.)

    def _check_lengths(self, vectors: Sequence[Vector], length: int, other: str) -> None:
        for name, vector in zip(self.names, vectors, strict=True):
            if len(vector) != length:
                count = "1 value" if len(vector) == 1 else f"{len(vector)} values"
                raise SymaggError(f"{_place(name)} has {count}, but {other} has {length}")

    def _like(self, names: Iterable[str]) -> Self:
        """A problem with the same settings, that holds no values yet."""
        other = type(self).__new__(type(self))
        other.names, other.score = tuple(names), self.score
        other.floats, other.source = self.floats, self.source
        return other

    def subs(self, *pair: Any, **by_name: Any) -> Self:
        """The problem with values for symbols: `subs(c, 2)`, `subs({c: 2})` or `subs(c=2)`."""
        values: Mapping = read_substitution(pair, by_name, self.free_symbols, self.floats)

        def put(vector: Any, place: str) -> Any:
            if not isinstance(vector, tuple):
                return vector
            return data.read_vector([entry.xreplace(values) for entry in vector], place)

        given, other = self.given, self._like(self.names)
        vectors = [put(v, _place(name)) for name, v in zip(self.names, given.vectors, strict=True)]
        shares = put(given.prior, "prior"), put(given.probabilities, "probabilities")
        other._hold(replace(given, vectors=vectors, y=put(given.y, "y")), *shares)
        return other

    def keeping(self, positions: Sequence[int]) -> Self:
        """The problem with these candidates, in this order, and a uniform prior."""
        given, other = self.given, self._like(self.names[j] for j in positions)
        vectors = [given.vectors[j] for j in positions]
        if given.form == "a Gram matrix":
            whole = map(data.expressions, vectors)
            vectors = [data.read_vector([row[k] for k in positions], "") for row in whole]
        impossible = None if given.impossible is None else given.impossible[list(positions)]
        other.given = replace(given, vectors=vectors, prior=None, impossible=impossible)
        return other

    @cached_property
    def with_constants(self) -> Self:
        """The problem with two more candidates, which always predict 0 and 1.

        Any weights, with any intercept, are weights on these that sum to one.
        """
        self.require_predictions("an intercept, or weights that need not sum to one,")
        constants = [Column.of_integers(np.full(self.n, value)) for value in (0, 1)]
        other = self._like([*self.names, "0", "1"])
        other.given = replace(self.given, vectors=[*self.given.vectors, *constants], prior=None)
        return other

    def has_values_of(self, other: Dataset) -> bool:
        """Whether two problems are plainly the same, but for their names and priors."""
        mine, theirs = (
            [given.y, given.probabilities, *given.vectors] for given in (self.given, other.given)
        )
        return (
            (self.given.form, self.n, len(mine)) == (other.given.form, other.n, len(theirs))
            and np.array_equal(self.given.impossible, other.given.impossible)  # type: ignore[arg-type]
            and all(map(data.same_values, mine, theirs))
        )

    def require_predictions(self, purpose: str) -> None:
        if self.given.form != "predictions":
            raise SymaggError(
                f"{purpose} needs the responses and the predictions, "
                f"but the problem holds only {self.given.form}"
            )

    def require_squared(self, purpose: str) -> None:
        if self.score != "squared":
            raise SymaggError(
                f"{purpose} needs the squared loss, but the problem has the log score; "
                "that has select(), exponential_weights(), table() and stacking()"
            )

    @property
    def n(self) -> int:
        """The number of rows. A Gram matrix has none."""
        return 0 if self.given.form == "a Gram matrix" else len(self.given.vectors[0])

    @cached_property
    def y(self) -> Exprs:
        self.require_predictions("this")
        return data.expressions(self.given.y or ())

    @cached_property
    def candidates(self) -> tuple[Exprs, ...]:
        self.require_predictions("this")
        return tuple(map(data.expressions, self.given.vectors))

    @cached_property
    def prior(self) -> Exprs:
        if self.given.prior is None:
            return _uniform(len(self.names))
        return data.expressions(data.normalised(self.given.prior))

    @cached_property
    def probabilities(self) -> Exprs:
        return _uniform(self.n) if self._chances is None else data.expressions(self._chances)

    @cached_property
    def _chances(self) -> Vector | None:
        shares = self.given.probabilities
        return None if shares is None else data.normalised(shares)

    @cached_property
    def is_population(self) -> bool:
        """Whether the rows have probabilities other than 1/n."""
        return self._chances is not None and len(set(self.probabilities)) > 1

    @cached_property
    def is_numeric(self) -> bool:
        """Whether the data and the row probabilities are all rational."""
        vectors = [self.given.y, self.given.probabilities, *self.given.vectors]
        return not any(isinstance(vector, tuple) for vector in vectors)

    @property
    def is_rational(self) -> bool:
        """Whether the prior is rational too."""
        return self.is_numeric and not isinstance(self.given.prior, tuple)

    @cached_property
    def free_symbols(self) -> set[sympy.Symbol]:
        given = self.given
        vectors = [given.y, given.prior, given.probabilities, *given.vectors]
        entries = (entry for vector in vectors if isinstance(vector, tuple) for entry in vector)
        return set().union(*(entry.free_symbols for entry in entries))

    def require_numbers(self) -> None:
        if not self.is_numeric:
            raise SymaggError(
                "this needs rational data, but some are symbolic or irrational; "
                "give each a rational value first"
            )

    def require_rational(self) -> None:
        self.require_numbers()
        if not self.is_rational:
            raise SymaggError(_SYMBOLIC_PRIOR)

    @cached_property
    def columns(self) -> tuple[Column, Sequence[Column], Column | None]:
        """y, the candidates and any row probabilities, packed."""
        self.require_predictions("this")
        self.require_numbers()
        return self.given.y, self.given.vectors, self._chances  # type: ignore[return-value]

    @cached_property
    def log_score(self) -> LogScore:
        given, chances = self.given, self._chances if self.is_population else None
        if given.impossible is not None:
            return LogScore(given.vectors, True, given.impossible, chances)
        places = list(map(_place, self.names))
        return LogScore.of_forecasts(given.y or (), given.vectors, places, chances)

    @cached_property
    def gram(self) -> Gram:
        self.require_squared("this")
        if self.given.form == "predictions":
            return gram.gram(*self.columns)
        self.require_numbers()
        return packed_gram(self.given.vectors)

    def gram_entry(self, j: int, k: int) -> sympy.Expr:
        """The mean of (f_j − y)(f_k − y), for symbolic data too."""
        self.require_squared("this")
        if self.is_numeric:
            return to_sympy(self.gram[j, k])
        if self.given.form == "a Gram matrix":
            return data.expressions(self.given.vectors[j])[k]
        rows = zip(self.probabilities, self.y, self.candidates[j], self.candidates[k], strict=True)
        return sympy.expand(sympy.Add(*(p * (f - y) * (g - y) for p, y, f, g in rows)))

    @cached_property
    def exact_risks(self) -> list[fmpq]:
        return [fmpq(entry, self.gram.denominator) for entry in self.gram.diagonal]

    @cached_property
    def exact_prior(self) -> list[fmpq]:
        if isinstance(self.given.prior, tuple):
            raise SymaggError(_SYMBOLIC_PRIOR)
        return [fmpq(share.p, share.q) for share in self.prior]

    @cached_property
    def risks(self) -> Exprs:
        """Each candidate's mean loss."""
        if self.score == "log":
            return self.log_score.risks
        if self.is_numeric:
            return tuple(map(to_sympy, self.exact_risks))
        return tuple(self.gram_entry(j, j) for j in range(len(self.names)))

    def combine(self, used: Sequence[int], weights: Sequence[fmpq]) -> Exprs:
        """The predictions of some candidates under rational weights."""
        values, scale = over_one_denominator([self.columns[1][j] for j in used], slice(None))
        numerators, denominator = fmpq_mat([list(weights)]).numer_denom()
        totals = (numerators * fmpz_mat(values.tolist())).entries()
        return tuple(to_sympy(fmpq(total, scale * denominator)) for total in totals)


def _place(name: str) -> str:
    return f"candidate {quoted(name)}"


def _uniform(size: int) -> Exprs:
    return (sympy.Rational(1, size),) * size if size else ()
