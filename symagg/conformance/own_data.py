"""Make a case from a maintainer's own numbers."""

from typing import Any

import numpy as np

from symagg.conformance.case import ARRAYS, EXPONENTIAL, Case, Convention
from symagg.errors import SymaggError


def make_case(
    procedure: str,
    predictions: Any = None,
    y: Any = None,
    *,
    risks: Any = None,
    temperature: Any = None,
    learning_rate: Any = None,
    prior: Any = None,
    weights: Any = None,
    loss: str | None = None,
    ties: str | None = None,
    dtype: Any = None,
) -> Case:
    """A case under squared loss."""
    convention = Convention.declared(
        procedure,
        parameter=None if learning_rate is None else "learning_rate",
        starts_from=None if risks is None else "risks",
        loss=loss,
        ties=ties,
        dtype=dtype,
    )
    fields = _data(predictions, y, risks)
    count = len(fields["risks"]) if "risks" in fields else fields["predictions"].shape[1]
    shares = np.full(count, 1 / count) if prior is None else _vector(prior, "prior", count)
    if shares.min() < 0 or not shares.any():
        raise SymaggError("prior: the values must be nonnegative, and one of them positive")
    if procedure in EXPONENTIAL:
        fields |= _parameter(temperature, learning_rate)
    if procedure == "aggregate_risk":
        fields["weights"] = _vector(weights, "weights", count)
    return _in_range(Case(procedure, procedure, prior=shares, convention=convention, **fields))


def make_array_case(procedure: str, values: Any, dtype: Any = None) -> Case:
    """A case of logits, a point or log-likelihoods."""
    name, convention = ARRAYS[procedure], Convention.declared(procedure, dtype=dtype)
    array = _doubles(values, name, 2 if procedure == "stacking" else 1, masks=name != "point")
    if procedure != "logsumexp" and (empty := np.isneginf(array).all(axis=-1)).any():
        place = np.argwhere(empty)[0].tolist()
        raise SymaggError(f"{name}{place or ''}: all are minus infinity, so no weights are right")
    fields: dict[str, Any] = {name: array}
    return _in_range(Case(procedure, procedure, convention=convention, **fields))


def _in_range(case: Case) -> Case:
    dtype = case.convention.dtype
    narrow = case.as_type(dtype)
    for name in (*case.arrays(), "temperature", "learning_rate"):
        before, after = getattr(case, name), getattr(narrow, name)
        if np.any(np.isinf(after) != np.isinf(before)) or (name == "prior" and not after.any()):
            raise SymaggError(f"{name}: the values are past the range of a {dtype}")
    return narrow


def _data(predictions: Any, y: Any, risks: Any) -> dict[str, Any]:
    if risks is not None:
        if predictions is not None or y is not None:
            raise SymaggError("give the predictions and y, or the risks, but not both")
        return {"risks": _doubles(risks, "risks", 1)}
    matrix = _doubles(predictions, "predictions", 2)
    return {"predictions": matrix, "y": _vector(y, "y", len(matrix))}


def _parameter(temperature: Any, learning_rate: Any) -> dict[str, float]:
    if (temperature is None) == (learning_rate is None):
        raise SymaggError("give either temperature= or learning_rate=")
    names = ("temperature", "learning_rate")[:: 1 if learning_rate is None else -1]
    value = float(_doubles(temperature if learning_rate is None else learning_rate, names[0], 0))
    if not (value > 0 and np.isfinite(1 / value)):
        raise SymaggError(f"{names[0]}: expected a positive number, not {value}")
    return dict(zip(names, (value, 1 / value), strict=True))


def _vector(values: Any, name: str, length: int) -> np.ndarray:
    vector = _doubles(values, name, 1)
    if len(vector) != length:
        raise SymaggError(
            f"{name}: expected {length} values, but there are {len(vector)} "
            "(predictions has a row for each observation and a column for each candidate)"
        )
    return vector


def _doubles(values: Any, name: str, dimensions: int, masks: bool = False) -> np.ndarray:
    wanted = ("a number", "a vector of numbers", "an n × M matrix of numbers")[dimensions]
    try:
        array = np.asarray(values, dtype=float).copy()
    except (TypeError, ValueError, OverflowError, RuntimeError) as error:
        raise SymaggError(f"{name}: expected {wanted} ({error!s:.200})") from None
    if dimensions == 1 and array.shape[1:] == (1,):
        array = array[:, 0]
    if values is None or array.ndim != dimensions or not array.size:
        raise SymaggError(f"{name}: expected {wanted}")
    if (bad := ~(np.isfinite(array) | (masks & np.isneginf(array)))).any():
        place = np.argwhere(bad)[0].tolist()
        raise SymaggError(f"{name}{place or ''}: the value is not finite")
    return array
