"""The members of a result file that the verifier reads: the problem and the certificate."""

from typing import Any

import numpy as np
from flint import fmpq

from symagg.aggregation.aggregate import Aggregate
from symagg.aggregation.constraints import SIMPLEX, Model, mean_residuals
from symagg.aggregation.data import Vector, normalised
from symagg.aggregation.dataset import Dataset
from symagg.aggregation.least_squares import LeastSquares
from symagg.exact.columns import Column
from symagg.exact.digits import rounded
from symagg.exact.numbers import exact_text

# Past this many values, a result holds the Gram matrix in place of the rows.
MAX_STORED_VALUES = 3_000_000


def problem_data(problem: Dataset, model: Model = SIMPLEX) -> dict[str, Any]:
    """The problem as it is written in a JSON problem file."""
    given, size = problem.given, len(problem.names)
    stored: dict[str, Any] = {
        "names": list(problem.names),
        "prior": list(map(exact_text, problem.prior)),
    }
    if given.form == "a Gram matrix":
        return {**stored, "gram": list(map(_texts, given.vectors))}
    if problem.score == "log":
        stored["score"] = "log"
    elif problem.n > size and problem.n * (size + 1) > MAX_STORED_VALUES:
        return {**stored, "rows": problem.n, **_moments(problem, model)}
    vectors = list(map(_texts, given.vectors))
    if given.impossible is not None:
        stored["log_likelihoods"] = np.where(
            given.impossible, "-inf", np.array(vectors, object)
        ).tolist()
    elif given.y is not None:
        stored |= {"y": _texts(given.y), "candidates": vectors}
    if given.probabilities is not None:
        stored["probabilities"] = _texts(normalised(given.probabilities))
    return stored


def _moments(problem: Dataset, model: Model) -> dict[str, Any]:
    """The Gram matrix and, off the simplex, its row for the candidate 0 and the mean residuals."""
    gram, size = model.basis(problem).gram, len(problem.names)
    moments: dict[str, Any] = {
        "gram": [[str(gram[j, k]) for k in range(size)] for j in range(size)]
    }
    if len(gram.diagonal) > size:
        moments["zero"] = [str(gram[size, k]) for k in range(size + 1)]
        moments["means"] = [str(fmpq(m, gram.denominator)) for m in mean_residuals(gram.rows)]
    return moments


def certificate_data(fit: LeastSquares) -> dict[str, list[str]]:
    certificate = fit.certificate
    members = {
        "slacks": certificate.slacks,
        "other": certificate.other,
        "separator": certificate.separator,
    }
    return {name: list(map(exact_text, values)) for name, values in members.items() if values}


def stacking_certificate(fit: Aggregate, digits: int) -> dict[str, list[str]]:
    """A point so near the optimum that its gradient shows the digits of the weights.

    The verifier's bound has half of the point's digits, less those that near copies cost.
    """
    decades = max(-rounded(ball.mid().fmpq(), 1).exponent for ball in fit.enclose(128))
    length = 2 * (digits + decades) + 80
    return {"point": [str(rounded(ball.mid().fmpq(), length)) for ball in fit.enclose(4 * length)]}


def _texts(vector: Vector) -> list[str]:
    return list(map(exact_text, vector.values() if isinstance(vector, Column) else vector))
