"""The numbers that a claim in words is about, in each way that it can be read."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Literal

from symagg.documents.discourse.claims import Heat, Method, Setting
from symagg.documents.discourse.tree import Cue, Trait
from symagg.documents.scope.facts import Environment, Usage, View
from symagg.documents.scope.theories import Theories
from symagg.documents.scope.unfolding import EVERYTHING
from symagg.documents.shapes import RISKS, fraction_of, is_closed, key_of, letter_of
from symagg.exact.numbers import to_fraction
from symagg.prover.numbers import closed_sign, rational_value
from symagg.terms import ONE, ZERO, Add, Call, Symbol, Term, Tuple, as_term, walk
from symagg.terms.printing import text

MAX_ENTRIES = 400  # Predictions of all the candidates together.
T = Symbol("T")
_NAMES = {
    Method.SELECTION: "selection",
    Method.FITTED: "least squares",
    Method.UNIFORM: "the equal-weight average",
}


class NotInScopeError(Exception):
    """The formulas in scope do not say what a claim is about."""


@dataclass(frozen=True)
class Mixture:
    name: str
    weights: tuple[Term, ...]
    convention: str = ""


def exact(term: Term) -> Term:
    """A rational as one number, which shows no digits."""
    value = rational_value(term)
    return term if value is None else as_term(to_fraction(value))


def _rational(term: Term) -> Fraction:
    value = fraction_of(exact(term)) if is_closed(term) and not isinstance(term, Tuple) else None
    if value is None:
        raise NotInScopeError
    return value


def _total(terms: Sequence[Term]) -> Term:
    return exact(Add(tuple(terms)) if terms[1:] else terms[0])


class Example:
    """The data that formulas have laid down, or else only the risks of the candidates."""

    def __init__(self, environment: Environment) -> None:
        theories = Theories(View(environment, lambda f: not f.steps and not f.approximate))
        self.field, self.unfolding = theories.aggregation, theories.unfolding(EVERYTHING)
        self.count, self.data = self.field.count or 0, self.field.data()
        vague = environment.names(Trait.VAGUE) & {"y", "Y", "f"}
        if not self.count or vague or environment.altered or self._has_rival_notation():
            raise NotInScopeError
        written = [
            self.unfolding(self.field.risk_as_written(as_term(j + 1))) for j in range(self.count)
        ]
        self.y: list[Fraction] = []
        self.columns: list[list[Fraction]] = []
        if self.data is None:
            self.risks = list(map(_rational, written))
        else:
            self._take(*self.data[:2])
            if any(
                is_closed(w) and _rational(w) != r for w, r in zip(written, self.risks, strict=True)
            ):
                raise NotInScopeError  # The text has a risk of its own.
        self.facts = tuple(self.unfolding.used) or tuple(
            f for f in self.field.view.local() if key_of(f.relation.left)[0] in ("y", "Y", "f")
        )

    def _take(self, y: Sequence[Term], columns: Sequence[Sequence[Term]]) -> None:
        if len(y) * self.count > MAX_ENTRIES or any(len(c) not in (1, len(y)) for c in columns):
            raise NotInScopeError
        self.y = list(map(_rational, y))
        self.columns = [list(map(_rational, c)) * (len(y) // len(c)) for c in columns]
        self.risks = [self.product(j, j) for j in range(self.count)]

    def _has_rival_notation(self) -> bool:
        """Whether a formula gives a loss that is no square, or a candidate by another letter."""
        for facts in self.field.view.environment.bindings.values():
            for fact in facts[-1:]:
                letter, body = letter_of(key_of(fact.relation.left)[0]), fact.relation.right
                calls = any(isinstance(p, Call) and p.name != "norm" for p in walk(body))
                defined = fact.use is Usage.DEFINITION and not fact.steps
                if letter in ("g", "h") and isinstance(body, Tuple):
                    return True
                if defined and calls and letter in ("ell", "l", "L", *RISKS):
                    return True
        return False

    def product(self, j: int, k: int) -> Fraction:
        """The mean product of the errors of two candidates."""
        rows = zip(self.y, self.columns[j], self.columns[k], strict=True)
        return sum(((a - y) * (b - y) for y, a, b in rows), Fraction()) / len(self.y)

    def extreme(self, least: bool) -> list[int]:
        risk = min(self.risks) if least else max(self.risks)
        return [j for j, each in enumerate(self.risks) if each == risk]

    def vertex(self, j: int) -> tuple[Term, ...]:
        return tuple(ONE if k == j else ZERO for k in range(self.count))

    def predictions(self, weights: Sequence[Term]) -> tuple[Term, ...]:
        if not self.y:
            raise NotInScopeError
        rows = zip(*self.columns, strict=True)
        return tuple(
            _total([w * as_term(f) for w, f in zip(weights, row, strict=True)]) for row in rows
        )

    def risk(self, weights: tuple[Term, ...]) -> Term:
        if ONE in weights and weights == self.vertex(weights.index(ONE)):
            return as_term(self.risks[weights.index(ONE)])
        pairs = zip(self.predictions(weights), self.y, strict=True)
        return exact(_total([(f - as_term(y)) ** 2 for f, y in pairs]) / len(self.y))

    def prior(self) -> list[Fraction]:
        shares = [
            _rational(self.unfolding(Symbol("pi", (as_term(j + 1),)))) for j in range(self.count)
        ]
        usual = len(set(shares)) > 1 or Cue.OTHER_PRIOR not in self.field.topics
        if min(shares) <= 0 or not (usual or Cue.EQUAL_PRIOR in self.field.topics):
            raise NotInScopeError
        return [each / sum(shares) for each in shares]

    def heated(self, heat: Term | Heat) -> Mixture:
        prior, least = self.prior(), min(self.risks)
        gaps = [risk - least for risk in self.risks]
        if heat in (Heat.ZERO, Heat.INFINITE):
            name = f"as T → {0 if heat is Heat.ZERO else '∞'}"
            kept = (heat is Heat.INFINITE or not gap for gap in gaps)
            masses = [as_term(share * keep) for share, keep in zip(prior, kept, strict=True)]
        elif isinstance(heat, Term) and (heat == T or closed_sign(heat) == 1):
            name = f"at T = {text(heat)}"
            factors = (Call("exp", (as_term(-gap) / heat,)) if gap else ONE for gap in gaps)
            masses = [as_term(share) * each for share, each in zip(prior, factors, strict=True)]
        else:
            raise NotInScopeError
        weights = tuple(exact(each / _total(masses)) for each in masses)
        words = "the weights are π_j exp(-R_j/T) over the sum of such terms"
        return Mixture(f"the aggregate {name}", weights, words)

    def best_temperature(self) -> Term:
        if not self.y or (best := _best_temperature(self.data, tuple(self.prior()))) is None:
            raise NotInScopeError
        return best

    def mixtures(self, method: Method, setting: Setting) -> Iterator[Mixture]:
        """What a method may give. Selection has a choice in a tie."""
        if method in setting.barred or method is Method.UNKNOWN:
            raise NotInScopeError
        if method is Method.SELECTION:
            yield from (Mixture(_NAMES[method], self.vertex(j)) for j in self.extreme(least=True))
        elif method is Method.UNIFORM:
            yield Mixture(_NAMES[method], (as_term(Fraction(1, self.count)),) * self.count)
        elif method is Method.HALVES:
            halves = (as_term(Fraction(j < 2, 2)) for j in range(self.count))
            yield Mixture("the average of candidates 1 and 2", tuple(halves))
        elif method is Method.HEATED:
            yield self.heated(
                self.best_temperature() if setting.heat is Heat.BEST else setting.heat
            )
        elif method is Method.FITTED:
            yield Mixture(
                _NAMES[method], self._fitted("simplex"), "least squares is over the simplex"
            )
        elif setting.weights and setting.weights.sign == "=":
            head, value = setting.weights.left, setting.weights.right
            given = value if isinstance(value, Tuple) else self._pair(head, value)
            weights = tuple(as_term(_rational(each)) for each in given.items)
            if len(weights) != self.count or _total(weights) != ONE:
                raise NotInScopeError
            yield Mixture(f"the aggregate at {text(setting.weights)}", weights)
        else:
            raise NotInScopeError

    def variants(self, method: Method, setting: Setting) -> Iterator[Mixture]:
        """What else the author may have in mind by a method."""
        if method is Method.FITTED and setting.affine and not setting.convex:
            yield Mixture("least squares with any signs", self._fitted("sum-to-one"))
        if method is Method.HEATED and setting.rough:
            yield self.heated(self.best_temperature())

    def _pair(self, head: Term, value: Term) -> Tuple:
        side = self.field.candidate_of(head) if isinstance(head, Symbol) else None
        if side is None:
            raise NotInScopeError
        return Tuple((value, ONE - value) if side == 1 else (ONE - value, value))

    def _fitted(self, constraint: Literal["simplex", "sum-to-one"]) -> tuple[Term, ...]:
        from symagg.documents.scope.theories.problems import problem_of
        from symagg.terms.conversion import from_sympy

        problem = problem_of(self.data) if self.y else None
        fit = problem and problem.least_squares(constraint=constraint)
        if not fit or not fit.unique:
            raise NotInScopeError
        return tuple(exact(from_sympy(each)) for each in fit.weights)

    def slope(self, j: int | None) -> int:
        """The sign, at every T, of the slope of a weight, or else of the aggregate's risk.

        The weight of j has the slope w_j (R_j − Σ w_k R_k)/T², and that sum rises from the least
        risk to its mean under the prior.
        """
        prior, least = self.prior(), min(self.risks)
        if least == max(self.risks):
            return 0
        if j is not None:
            mean = sum(share * risk for share, risk in zip(prior, self.risks, strict=True))
            if self.risks[j] == least or self.risks[j] >= mean:
                return -1 if self.risks[j] == least else 1
        elif self.count == 2 and self.y:
            # The risk is a parabola in the weight on the worse, which rises from 0 to its prior.
            worse, cross = self.risks.index(max(self.risks)), self.product(0, 1)
            vertex = (least - cross) / (sum(self.risks) - 2 * cross)
            if not 0 < vertex < prior[worse]:
                return 1 if vertex <= 0 else -1
        raise NotInScopeError


@lru_cache(maxsize=2**4)
def _best_temperature(data: tuple, prior: tuple[Fraction, ...]) -> Term | None:
    from symagg.documents.scope.theories.problems import best_temperature

    return best_temperature((*data[:2], tuple(map(as_term, prior))))
