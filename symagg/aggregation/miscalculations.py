"""What each common mistake computes.

A mistake is written once, over a `Calculation` that brings its own arithmetic. slips.py evaluates
it exactly in SymPy; the conformance suite evaluates it in floats, on many cases.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from flint import fmpq, fmpq_mat

Vector = Sequence[Any]


@dataclass(frozen=True)
class Calculation:
    """What a procedure was given and should have found. Each procedure fills in its own part."""

    weights: Vector
    risks: Vector
    # The loss under the other convention, over the loss under this one: n, or 1/n.
    loss_factor: Any = None
    # Online, the same for a mean that divides by all n rows, seen or not.
    horizon_factor: Any = None
    # Online, the risks once the next observation is in.
    next_risks: Vector = ()
    prior: Vector = ()
    temperature: Any = None
    weigh: Any = None  # (risks, temperature, prior) -> the right exponential weights
    exp: Any = None
    risk_of: Any = None  # weights -> the risk of their aggregate
    mean_absolute_errors: Any = None  # () -> one for each candidate
    moments: Any = None  # the fmpq_mat of second moments of (f_1, ..., f_M, y)
    threshold: Any = None
    # Code has forms of a mistake that a calculation by hand has not.
    in_code: bool = False


# Yields the answer under each usual form of a mistake, commonest first. A risk is a 1-tuple.
Forms = Callable[[Calculation], Iterator[Vector]]


def reversed_sign(c: Calculation) -> Iterator[Vector]:
    yield c.weigh([-risk for risk in c.risks], c.temperature, c.prior)


def worst_candidate(c: Calculation) -> Iterator[Vector]:
    worst = list(c.risks).index(max(c.risks))
    yield [fmpq(int(j == worst)) for j in range(len(c.risks))]


def unnormalized(c: Calculation) -> Iterator[Vector]:
    def terms(shift: Any) -> tuple[Vector, Vector]:
        bare = [c.exp((shift - risk) / c.temperature) for risk in c.risks]
        return [p * term for p, term in zip(c.prior, bare, strict=True)], bare

    yield from terms(0)
    if c.in_code:
        # Code guards against underflow first, by making the largest term 1.
        yield from terms(min(c.risks))
        largest = max(c.weights)
        yield [weight / largest for weight in c.weights]
        # The sum is taken too soon, before the prior comes in.
        (without_prior,) = prior_ignored(c)
        yield [p * weight for p, weight in zip(c.prior, without_prior, strict=True)]


def inverse_temperature(c: Calculation) -> Iterator[Vector]:
    yield c.weigh(c.risks, 1 / c.temperature, c.prior)


def summed_exponent(c: Calculation) -> Iterator[Vector]:
    for risks in summed_risks(c):
        yield c.weigh(risks, c.temperature, c.prior)


def summed_risks(c: Calculation) -> Iterator[Vector]:
    for factor in (c.loss_factor, c.horizon_factor):
        if factor is not None:
            yield [factor * risk for risk in c.risks]


def summed_risk(c: Calculation) -> Iterator[Vector]:
    if c.loss_factor is not None:
        yield [c.loss_factor * c.risk_of(c.weights)]


def prior_ignored(c: Calculation) -> Iterator[Vector]:
    yield c.weigh(c.risks, c.temperature, [1] * len(c.risks))


def look_ahead(c: Calculation) -> Iterator[Vector]:
    yield c.weigh(c.next_risks, c.temperature, c.prior)


def halved_exponent(c: Calculation) -> Iterator[Vector]:
    yield c.weigh(c.risks, 2 * c.temperature, c.prior)


def halved_risk(c: Calculation) -> Iterator[Vector]:
    yield [c.risk_of(c.weights) / 2]


def root_exponent(c: Calculation) -> Iterator[Vector]:
    for risks in (c.risks, *summed_risks(c)):
        yield c.weigh([risk**0.5 for risk in risks], c.temperature, c.prior)


def root_risk(c: Calculation) -> Iterator[Vector]:
    for (risk,) in ([c.risk_of(c.weights)], *summed_risk(c)):
        yield [risk**0.5]


def model_average(c: Calculation) -> Iterator[Vector]:
    yield c.weigh(c.risks, 1, [1] * len(c.risks))


def next_index(c: Calculation) -> Iterator[Vector]:
    yield [0, *c.weights[:-1]]


def swapped(c: Calculation) -> Iterator[Vector]:
    yield c.weights[::-1]
    if c.in_code and c.prior:
        # The risks are in the wrong order, and the prior is not.
        yield c.weigh(c.risks[::-1], c.temperature, c.prior)
    if c.in_code:
        yield [*c.weights[1::-1], *c.weights[2:]]


def swapped_risk(c: Calculation) -> Iterator[Vector]:
    for weights in swapped(c):
        yield [c.risk_of(weights)]


def average_risk(c: Calculation) -> Iterator[Vector]:
    yield [dot(c.weights, c.risks)]


def root_risks(c: Calculation) -> Iterator[Vector]:
    import sympy

    yield [sympy.sqrt(risk) for risk in c.risks]


def absolute_risks(c: Calculation) -> Iterator[Vector]:
    yield c.mean_absolute_errors()


def start_point(c: Calculation) -> Iterator[Vector]:
    yield [fmpq(1, len(c.risks))] * len(c.risks)


def nnls_normalized(c: Calculation) -> Iterator[Vector]:
    # Nonnegative coefficients with a sum below `reach` are the simplex over the candidates
    # reach·f_j and 0. The bound is idle once the candidate 0 keeps some weight.
    from symagg.aggregation.simplex import minimise

    count, reach = len(c.risks), 16
    while True:
        residuals = fmpq_mat(count + 1, count + 1)
        for j in range(count + 1):
            residuals[j, j], residuals[count, j] = reach, -1
        gram = residuals.transpose() * c.moments * residuals
        *weights, slack = minimise(gram.numer_denom()[0]).weights
        if slack:
            break
        reach *= reach
    yield _normalised(weights)


def unconstrained(c: Calculation) -> Iterator[Vector]:
    """The fit with free coefficients, then the fit that only sums to one, where they exist."""
    count = len(c.weights)
    *rows, last = c.moments.tolist()
    free = [row[:count] for row in rows], last[:count]
    affine = [*([*row, 1] for row in free[0]), [1] * count + [0]], [*free[1], 1]
    for matrix, right in (free, affine):
        try:
            yield fmpq_mat(matrix).solve(fmpq_mat(len(right), 1, right)).entries()[:count]
        except ZeroDivisionError:
            continue


def clipped_unconstrained(c: Calculation) -> Iterator[Vector]:
    fits = list(unconstrained(c))
    clipped = [[max(weight, fmpq(0)) for weight in fit] for fit in fits]
    boxed = [[min(weight, fmpq(1)) for weight in fit] for fit in clipped]
    yield from map(_normalised, clipped)
    if c.in_code:
        yield from (*map(_normalised, boxed), *clipped, *boxed)


def thresholded(c: Calculation) -> Iterator[Vector]:
    kept = [weight if weight > c.threshold else 0 * weight for weight in c.weights]
    yield _normalised(kept)
    yield kept


def _normalised(weights: Vector) -> Vector:
    total = sum(weights)
    return [weight / total for weight in weights] if total else weights


def dot(left: Vector, right: Vector) -> Any:
    return sum(a * b for a, b in zip(left, right, strict=True))
