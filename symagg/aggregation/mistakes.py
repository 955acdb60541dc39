"""The catalogue of common mistakes: what each is, what it computes, and its usual cure.

A mistake is written once, over a `Calculation` that brings its own arithmetic. slips.py evaluates
the catalogue exactly in SymPy; the conformance suite evaluates it in floats, on many cases.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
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


@dataclass(frozen=True, eq=False)
class Mistake:
    """One mistake. `forms` maps each procedure that it can befall to what it then computes."""

    id: str
    description: str
    cure: str
    forms: Mapping[str, Forms] = field(repr=False)
    by_hand: bool = True
    in_code: bool = True


def _reversed_sign(c: Calculation) -> Iterator[Vector]:
    yield c.weigh([-risk for risk in c.risks], c.temperature, c.prior)


def _worst_candidate(c: Calculation) -> Iterator[Vector]:
    worst = list(c.risks).index(max(c.risks))
    yield [fmpq(int(j == worst)) for j in range(len(c.risks))]


def _unnormalized(c: Calculation) -> Iterator[Vector]:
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
        (without_prior,) = _prior_ignored(c)
        yield [p * weight for p, weight in zip(c.prior, without_prior, strict=True)]


def _inverse_temperature(c: Calculation) -> Iterator[Vector]:
    yield c.weigh(c.risks, 1 / c.temperature, c.prior)


def _summed_exponent(c: Calculation) -> Iterator[Vector]:
    for risks in _summed_risks(c):
        yield c.weigh(risks, c.temperature, c.prior)


def _summed_risks(c: Calculation) -> Iterator[Vector]:
    for factor in (c.loss_factor, c.horizon_factor):
        if factor is not None:
            yield [factor * risk for risk in c.risks]


def _summed_risk(c: Calculation) -> Iterator[Vector]:
    if c.loss_factor is not None:
        yield [c.loss_factor * c.risk_of(c.weights)]


def _prior_ignored(c: Calculation) -> Iterator[Vector]:
    yield c.weigh(c.risks, c.temperature, [1] * len(c.risks))


def _look_ahead(c: Calculation) -> Iterator[Vector]:
    yield c.weigh(c.next_risks, c.temperature, c.prior)


def _halved_exponent(c: Calculation) -> Iterator[Vector]:
    yield c.weigh(c.risks, 2 * c.temperature, c.prior)


def _halved_risk(c: Calculation) -> Iterator[Vector]:
    yield [c.risk_of(c.weights) / 2]


def _root_exponent(c: Calculation) -> Iterator[Vector]:
    for risks in (c.risks, *_summed_risks(c)):
        yield c.weigh([risk**0.5 for risk in risks], c.temperature, c.prior)


def _root_risk(c: Calculation) -> Iterator[Vector]:
    for (risk,) in ([c.risk_of(c.weights)], *_summed_risk(c)):
        yield [risk**0.5]


def _model_average(c: Calculation) -> Iterator[Vector]:
    yield c.weigh(c.risks, 1, [1] * len(c.risks))


def _next_index(c: Calculation) -> Iterator[Vector]:
    yield [0, *c.weights[:-1]]


def _swapped(c: Calculation) -> Iterator[Vector]:
    yield c.weights[::-1]
    if c.in_code and c.prior:
        # The risks are in the wrong order, and the prior is not.
        yield c.weigh(c.risks[::-1], c.temperature, c.prior)
    if c.in_code:
        yield [*c.weights[1::-1], *c.weights[2:]]


def _swapped_risk(c: Calculation) -> Iterator[Vector]:
    for weights in _swapped(c):
        yield [c.risk_of(weights)]


def _average_risk(c: Calculation) -> Iterator[Vector]:
    yield [dot(c.weights, c.risks)]


def _root_risks(c: Calculation) -> Iterator[Vector]:
    import sympy

    yield [sympy.sqrt(risk) for risk in c.risks]


def _absolute_risks(c: Calculation) -> Iterator[Vector]:
    yield c.mean_absolute_errors()


def _start_point(c: Calculation) -> Iterator[Vector]:
    yield [fmpq(1, len(c.risks))] * len(c.risks)


def _nnls_normalized(c: Calculation) -> Iterator[Vector]:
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


def _unconstrained(c: Calculation) -> Iterator[Vector]:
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


def _clipped_unconstrained(c: Calculation) -> Iterator[Vector]:
    fits = list(_unconstrained(c))
    clipped = [[max(weight, fmpq(0)) for weight in fit] for fit in fits]
    boxed = [[min(weight, fmpq(1)) for weight in fit] for fit in clipped]
    yield from map(_normalised, clipped)
    if c.in_code:
        yield from (*map(_normalised, boxed), *clipped, *boxed)


def _thresholded(c: Calculation) -> Iterator[Vector]:
    kept = [weight if weight > c.threshold else 0 * weight for weight in c.weights]
    yield _normalised(kept)
    yield kept


def _normalised(weights: Vector) -> Vector:
    total = sum(weights)
    return [weight / total for weight in weights] if total else weights


def dot(left: Vector, right: Vector) -> Any:
    return sum(a * b for a, b in zip(left, right, strict=True))


def _exponential(forms: Forms) -> dict[str, Forms]:
    return {"exponential_weights": forms, "online_weights": forms}


_CATALOGUE = (
    Mistake(
        "reversed-sign",
        "The sign is reversed, so a larger risk earns a larger weight.",
        "Use exp(-R/T), with the minus sign, and select the smallest risk.",
        {**_exponential(_reversed_sign), "selection": _worst_candidate},
    ),
    Mistake(
        "unnormalized",
        "The exponential terms are used as weights without being divided by their sum.",
        "Divide each term by the sum of all of them, so that the weights sum to 1.",
        {**_exponential(_unnormalized), "softmax": _unnormalized},
    ),
    Mistake(
        "inverse-temperature",
        "The temperature and the learning rate are confused: the risk is multiplied by T.",
        "Divide the risk by the temperature T, or multiply it by the learning rate 1/T.",
        _exponential(_inverse_temperature),
    ),
    Mistake(
        "summed-loss",
        "The summed loss and the mean loss are confused, which differ by the factor n.",
        "Divide the summed loss by the number of observations just where the mean is meant.",
        {**_exponential(_summed_exponent), "risks": _summed_risks, "aggregate_risk": _summed_risk},
    ),
    Mistake(
        "prior-ignored",
        "The prior is left out, as if all candidates had the same prior weight.",
        "Multiply each exponential by its candidate's prior weight before normalising.",
        _exponential(_prior_ignored),
    ),
    Mistake(
        "swapped-weights",
        "The weights are attached to the wrong candidates.",
        "Keep weights and candidates in one order: if q is the weight on f2, f1 gets 1 - q.",
        {
            **_exponential(_swapped),
            "selection": _swapped,
            "least_squares": _swapped,
            "simplex_projection": _swapped,
            "stacking": _swapped,
            "aggregate_risk": _swapped_risk,
        },
    ),
    Mistake(
        "average-risk",
        "The weighted average of the candidates' risks is taken for the risk of the aggregate.",
        "Average the predictions first, then find their risk. It is smaller by the diversity.",
        {"aggregate_risk": _average_risk},
    ),
    Mistake(
        "underflow",
        "The exponentials underflow, so weights become 0 or NaN and cannot recover.",
        "Keep the weights as logarithms, and subtract the largest before calling exp.",
        # What comes of it depends on the machine's arithmetic; the suite knows it by its symptoms.
        {},
        by_hand=False,
    ),
    Mistake(
        "start-point",
        "Equal weights are returned: the solver stopped at its starting point.",
        "Solve on the residuals F - y, divided by their largest size, and check optimality.",
        {"least_squares": _start_point},
        by_hand=False,
    ),
    Mistake(
        "nnls-normalized",
        "A nonnegative fit is divided by its sum, which solves a different problem.",
        "Impose the sum of 1 while fitting: NNLS on F - y with a row of ones appended does.",
        {"least_squares": _nnls_normalized},
    ),
    Mistake(
        "clipped-unconstrained",
        "A fit that allows negative weights is clipped afterwards, which is not the optimum.",
        "Impose the bounds while fitting: once a weight is set to 0, the others must be refitted.",
        {"least_squares": _clipped_unconstrained, "simplex_projection": _clipped_unconstrained},
    ),
    Mistake(
        "thresholded",
        "Small weights are set to zero.",
        "Return small weights as they are: one on a distant candidate can decide the fit.",
        {
            **_exponential(_thresholded),
            **dict.fromkeys(("least_squares", "softmax", "simplex_projection"), _thresholded),
        },
        by_hand=False,
    ),
    Mistake(
        "look-ahead",
        "The weights for an observation already include the loss on that observation.",
        "Record the weights and predict first; add the observation's loss only afterwards.",
        {"online_weights": _look_ahead},
        by_hand=False,
    ),
    Mistake(
        "half-squared-loss",
        "The loss is half the squared error.",
        "Drop the factor 1/2, or double the loss where your code meets the suite.",
        {**_exponential(_halved_exponent), "aggregate_risk": _halved_risk},
        by_hand=False,
    ),
    Mistake(
        "root-mean-square",
        "The square root of the loss is used in place of the loss.",
        "Use the squared error itself: a root keeps the order of risks, but not their gaps.",
        {**_exponential(_root_exponent), "aggregate_risk": _root_risk},
        by_hand=False,
    ),
    Mistake(
        "one-based-index",
        "The index counts from 1.",
        "Subtract 1: the first candidate has the index 0.",
        {"selection": _next_index},
        by_hand=False,
    ),
    Mistake(
        "model-averaging",
        "Each candidate is weighed by its own total likelihood, which is not stacking.",
        "Maximise the sum over observations of the logarithm of the mixture's density.",
        {"stacking": _model_average},
        by_hand=False,
    ),
    Mistake(
        "no-max-shift",
        "Exponentials are taken without a shift by the maximum, so they overflow or vanish.",
        "Subtract the largest value before calling exp: always, whatever its sign, row by row.",
        {},
        by_hand=False,
    ),
    Mistake(
        "rounded-normalizer",
        "logsumexp is rounded at the size of the logits, and only then subtracted from them.",
        "Subtract the largest logit first, and take logsumexp of what is left.",
        {},
        by_hand=False,
    ),
    Mistake(
        "single-precision",
        "The answers are single-precision floats, and have only their 7 digits.",
        "Keep doubles from the input to the output; some libraries narrow them by default.",
        {},
        by_hand=False,
    ),
    Mistake(
        "unconstrained",
        "The constraints on the weights are ignored.",
        "The weights must be nonnegative and sum to 1; the optimum may be on the boundary.",
        {"least_squares": _unconstrained},
        in_code=False,
    ),
    Mistake(
        "root-risk",
        "The square root of the risk is given.",
        "The risk is the mean squared error itself; take no root.",
        {"risks": _root_risks},
        in_code=False,
    ),
    Mistake(
        "absolute-loss",
        "The errors are not squared.",
        "Square each error before taking the mean.",
        {"risks": _absolute_risks},
        in_code=False,
    ),
)
MISTAKES = {mistake.id: mistake for mistake in _CATALOGUE}
