"""Judge an output on a maintainer's own data, as the suite judges its cases.

`predictions` is always the n × M matrix of the candidates, and every double counts as stored.
Each function takes `dtype="float32"`, which rounds the inputs to that width first.
"""

from typing import Any

from symagg.conformance.case import Case
from symagg.conformance.diagnosis import diagnose
from symagg.conformance.judging import judge
from symagg.conformance.outputs import realised
from symagg.conformance.own_data import make_array_case, make_case
from symagg.conformance.procedures import answer_to
from symagg.conformance.report import failure_text
from symagg.conformance.tiers import tier_named


def assert_case(returned: Any, case: Case, *, tier: str = "default") -> None:
    """Assert that what an implementation returned is a right answer to a case."""
    __tracebackhide__ = True
    level = tier_named(tier, case.convention.dtype)
    outcome = judge(answer_to(case), realised(returned), level)
    if not outcome.ok:
        found = diagnose([outcome], level)
        raise AssertionError(failure_text(outcome, level, found.mistake if found else None))


def assert_exponential_weights(
    returned: Any, predictions: Any = None, y: Any = None, *, tier: str = "default", **inputs: Any
) -> None:
    """Give `temperature` or `learning_rate`, and `prior`, `loss`, or `risks` in place of data."""
    __tracebackhide__ = True
    assert_case(returned, make_case("exponential_weights", predictions, y, **inputs), tier=tier)


def assert_online_weights(
    returned: Any, predictions: Any, y: Any, *, tier: str = "default", **inputs: Any
) -> None:
    """Give `temperature` or `learning_rate`, and any `prior` or `loss`."""
    __tracebackhide__ = True
    assert_case(returned, make_case("online_weights", predictions, y, **inputs), tier=tier)


def assert_selection(
    returned: Any, predictions: Any = None, y: Any = None, *, tier: str = "default", **inputs: Any
) -> None:
    """Takes weights or an index. Give any `ties`, or `risks` in place of data."""
    __tracebackhide__ = True
    assert_case(returned, make_case("selection", predictions, y, **inputs), tier=tier)


def assert_least_squares(
    returned: Any, predictions: Any, y: Any, *, tier: str = "default", dtype: Any = None
) -> None:
    """Any weights in the simplex pass whose exact risk is close enough to the least."""
    __tracebackhide__ = True
    assert_case(returned, make_case("least_squares", predictions, y, dtype=dtype), tier=tier)


def assert_aggregate_risk(
    returned: Any, predictions: Any, y: Any, weights: Any, *, tier: str = "default", **inputs: Any
) -> None:
    """The risk of the predictions that these weights make. Give `loss="sum"` for the total."""
    __tracebackhide__ = True
    case = make_case("aggregate_risk", predictions, y, weights=weights, **inputs)
    assert_case(returned, case, tier=tier)


def assert_softmax(returned: Any, logits: Any, *, tier: str = "default", dtype: Any = None) -> None:
    """The weights of one vector of logits, of which some may be −∞."""
    __tracebackhide__ = True
    assert_case(returned, make_array_case("softmax", logits, dtype), tier=tier)


def assert_log_softmax(
    returned: Any, logits: Any, *, tier: str = "default", dtype: Any = None
) -> None:
    """The logarithms of those weights."""
    __tracebackhide__ = True
    assert_case(returned, make_array_case("log_softmax", logits, dtype), tier=tier)


def assert_logsumexp(
    returned: Any, logits: Any, *, tier: str = "default", dtype: Any = None
) -> None:
    """The logarithm of the sum of the logits' exponentials."""
    __tracebackhide__ = True
    assert_case(returned, make_array_case("logsumexp", logits, dtype), tier=tier)


def assert_simplex_projection(
    returned: Any, point: Any, *, tier: str = "default", dtype: Any = None
) -> None:
    """The weights nearest to the point, by Euclidean distance."""
    __tracebackhide__ = True
    assert_case(returned, make_array_case("simplex_projection", point, dtype), tier=tier)


def assert_stacking(
    returned: Any, log_likelihoods: Any, *, tier: str = "default", dtype: Any = None
) -> None:
    """Any weights in the simplex pass whose mean log loss is close enough to the least."""
    __tracebackhide__ = True
    assert_case(returned, make_array_case("stacking", log_likelihoods, dtype), tier=tier)
