"""Test another implementation against exact answers.

>>> import numpy as np
>>> report = run("selection", lambda case: int(np.argmax(case.risks)))
>>> report.ok, report.diagnosis
(False, 'reversed-sign')
"""

from symagg.conformance.assertions import (
    assert_aggregate_risk,
    assert_case,
    assert_exponential_weights,
    assert_least_squares,
    assert_log_softmax,
    assert_logsumexp,
    assert_online_weights,
    assert_selection,
    assert_simplex_projection,
    assert_softmax,
    assert_stacking,
)
from symagg.conformance.case import FLAGS, PROCEDURES, Case
from symagg.conformance.judging import CaseOutcome
from symagg.conformance.plan import Result, cases, run

__all__ = [
    "FLAGS",
    "PROCEDURES",
    "Case",
    "CaseOutcome",
    "Result",
    "assert_aggregate_risk",
    "assert_case",
    "assert_exponential_weights",
    "assert_least_squares",
    "assert_log_softmax",
    "assert_logsumexp",
    "assert_online_weights",
    "assert_selection",
    "assert_simplex_projection",
    "assert_softmax",
    "assert_stacking",
    "cases",
    "run",
]
