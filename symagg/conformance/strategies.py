"""Hypothesis strategies for cases, which `assert_case` judges. They need the hypothesis package."""

from dataclasses import replace
from typing import Any

import numpy as np
from hypothesis import strategies as st

from symagg.conformance.case import ARRAYS, EXPONENTIAL, Case, Convention, procedure_named
from symagg.conformance.own_data import make_array_case, make_case
from symagg.conformance.procedures import answer_to

# Small integers make ties, duplicates and exact fits likely, and shrink to cases that read well.
_VALUES = st.one_of(st.integers(-4, 4), st.integers(-1000, 1000).map(lambda k: k / 100))
_SCALES = st.sampled_from([1, 1e-3, 1e3, 1e-9, 1e9])
_OFFSETS = st.sampled_from([0, 1e4, -1e6, 1e9])
_TEMPERATURES = st.sampled_from([1, 2, 0.5, 3, 0.1, 100, 1e-3])


@st.composite
def data(
    draw: st.DrawFn, max_observations: int = 8, max_candidates: int = 5
) -> tuple[np.ndarray, np.ndarray]:
    """The candidates' n × M predictions, and y: small numbers, at times with repeated columns."""
    n = draw(st.integers(1, max_observations))
    column = st.lists(_VALUES, min_size=n, max_size=n)
    columns = draw(st.lists(column, min_size=1, max_size=max_candidates))
    if len(columns) < max_candidates and draw(st.booleans()):
        columns.append(draw(st.sampled_from(columns)))
    return np.array(columns, float).T.copy(), np.array(draw(column), float)


@st.composite
def simplex_points(draw: st.DrawFn, count: int, positive: bool = False) -> np.ndarray:
    """Weights that sum to 1, up to rounding."""
    shares = st.lists(st.integers(int(positive), 8), min_size=count, max_size=count).filter(any)
    point = np.array(draw(shares), float)
    return point / point.sum()


def cases(
    procedure: str, *, max_observations: int = 8, max_candidates: int = 5, **convention: Any
) -> st.SearchStrategy[Case]:
    """Cases of a procedure, rescaled or shifted at random, under a convention as in `run`."""
    procedure = procedure_named(procedure)
    declared = Convention.declared(procedure, **convention)
    build = _array_cases if procedure in ARRAYS else _cases
    return build(procedure, declared, data(max_observations, max_candidates))


@st.composite
def _array_cases(draw: st.DrawFn, procedure: str, convention: Convention, small: Any) -> Case:
    table = draw(small)[0]
    if procedure == "simplex_projection":
        # Further out, a float cannot hold the weights at the size of the point.
        offsets = st.sampled_from([0, 1e2, -1e3])
        return make_array_case(procedure, table[0] / 4 + draw(offsets), convention.dtype)
    table = table * draw(st.sampled_from([1, 1e-3, 100])) + draw(_OFFSETS)
    if table.shape[1] > 1 and draw(st.booleans()):
        table[0, draw(st.integers(0, table.shape[1] - 1))] = -np.inf
    values = table if procedure == "stacking" else table[0]
    return make_array_case(procedure, values, convention.dtype)


@st.composite
def _cases(draw: st.DrawFn, procedure: str, convention: Convention, small: Any) -> Case:
    predictions, y = draw(small)
    scale = draw(_SCALES)
    offset = draw(_OFFSETS) if scale == 1 else 0
    count = predictions.shape[1]
    inputs: dict[str, Any] = {}
    if procedure in EXPONENTIAL:
        inputs["temperature"] = draw(_TEMPERATURES) * scale**2
        inputs["prior"] = draw(simplex_points(count, positive=True)) if convention.prior else None
    if procedure == "aggregate_risk":
        inputs["weights"] = draw(simplex_points(count))
    case = make_case(procedure, predictions * scale + offset, y * scale + offset, **inputs)
    return answer_to(replace(case, convention=convention)).given
