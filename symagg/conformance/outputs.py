"""Read what an implementation returns, in any of the usual shapes."""

import numbers
from collections.abc import Iterator, Mapping, ValuesView
from typing import Any

import numpy as np

from symagg.conformance.case import SQUARED, Case
from symagg.conformance.procedures.answer import Answer, Output
from symagg.conformance.values import MINUS_INFINITY

_LOGARITHMS = ("log_weights", "value")
# The names under which an answer may come.
ANSWER_NAMES = ("weights", "risk", "index", *_LOGARITHMS)


class MalformedError(Exception):
    """A returned value that is not an answer to the case. A diagnosis may use its `output`."""

    def __init__(self, reason: str, output: Output | None = None) -> None:
        super().__init__(reason)
        self.output = output


def realised(returned: Any) -> Any:
    """A generator or a view as a list. This may run the implementation's own code."""
    return list(returned) if isinstance(returned, Iterator | ValuesView) else returned


def read_output(answer: Answer, returned: Any) -> Output:
    if returned is None:
        raise MalformedError("it returned None instead of its answer")
    case, parts = answer.case, _parts(answer, returned)
    if case.procedure == "selection" and parts.get("weights") is None and "index" in parts:
        parts["weights"] = _one_hot(_scalar(parts["index"]), case.count)
    # Online weights may end with one more row, for after the last observation.
    values = _array(parts, answer.returns, answer.shape, case.procedure == "online_weights")
    if parts.get("predictions") is None or case.y is None or answer.is_scalar:
        return Output(values)
    return Output(values, _array(parts, "predictions", (1, case.n))[0])


def _parts(answer: Answer, returned: Any) -> dict[str, Any]:
    case, name = answer.case, answer.returns
    if isinstance(returned, Mapping):
        if returned.keys() == set(range(case.count)):
            return {name: [returned[j] for j in range(case.count)]}
        return dict(returned)
    predicts = case.y is not None and not answer.is_scalar
    if hasattr(returned, name):
        predictions = getattr(returned, "predictions", None) if predicts else None
        return {name: getattr(returned, name), "predictions": predictions}
    if case.procedure == "selection" and _is_index(case, returned):
        return {"index": returned}
    if case.procedure in SQUARED and not answer.is_scalar and _is_pair(case, returned):
        first = "index" if _is_index(case, returned[0]) else name
        return {first: returned[0], "predictions": returned[1]}
    return {name: returned}


def _scalar(value: Any) -> Any:
    """The number in an array of no dimensions, as PyTorch's and JAX's argmin give it."""
    return value.item() if getattr(value, "ndim", None) == 0 else value


def _is_index(case: Case, value: Any) -> bool:
    """A lone number, unless it is the weight 1.0 of the only candidate."""
    value = _scalar(value)
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        return False
    return isinstance(value, numbers.Integral) or case.count > 1 or value != 1


def _is_pair(case: Case, returned: Any) -> bool:
    """Whether this is (weights, predictions), and not two weights or two rows of weights."""
    if not isinstance(returned, tuple | list) or len(returned) != 2:
        return False
    depths = [_depth(part) for part in returned]
    if case.procedure == "online_weights":
        return depths[0] == 2
    # A list of two lists of one number each is a column of weights.
    is_column = (
        isinstance(returned, list) and case.count == 2 and depths[0] and len(returned[0]) == 1
    )
    return returned[1] is None or (depths[1] > 0 and not is_column)


def _depth(value: Any) -> int:
    if isinstance(value, tuple | list):
        return 1 + (_depth(value[0]) if value else 0)
    return getattr(value, "ndim", 0)


def _one_hot(index: Any, count: int) -> np.ndarray:
    if not isinstance(index, numbers.Real) or index not in range(count):
        # One past the end is what code that counts from 1 gives for the last candidate.
        past = isinstance(index, numbers.Real) and index == count
        raise MalformedError(
            f"the index should be from 0 to {count - 1}, and is {index!r:.40}",
            Output(np.zeros((1, count))) if past else None,
        )
    return np.eye(1, count, round(float(index)))


def _array(parts: dict[str, Any], name: str, shape: tuple[int, int], spare: bool = False) -> Any:
    """A field as doubles of this shape. Axes of length 1 may be missing or added."""
    if name not in parts or (parts[name] is None and name == "weights"):
        keys = ", ".join(map(repr, list(parts)[:3]))
        raise MalformedError(f"it returned no {name!r}" + (keys and f"; its keys start {keys:.80}"))
    listed = parts[name] if isinstance(parts[name], list) else [parts[name]]
    if name in _LOGARITHMS and any(value is None for value in listed):
        raise MalformedError(f'it returned null; in JSON, write minus infinity "{MINUS_INFINITY}"')
    try:
        if np.iscomplexobj(parts[name]):
            raise TypeError("they are complex")
        array = np.asarray(parts[name], dtype=float).copy()
    except (TypeError, ValueError, OverflowError, RuntimeError) as error:
        raise MalformedError(f"its {name} cannot be read as real numbers: {error!s:.200}") from None
    rows, columns = shape
    for length in (rows, rows + 1) if spare else (rows,):
        if array.squeeze().shape == tuple(size for size in (length, columns) if size != 1):
            return array.reshape(length, columns)[:rows]
    wanted = shape if spare else shape[1:]
    raise MalformedError(f"its {name} should have the shape {wanted}, not {array.shape}")
