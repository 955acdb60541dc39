"""A numbered member beside a sum is within its range only under a listed condition."""

import pytest

from symagg import prove
from symagg.terms.printing import text


@pytest.mark.parametrize(
    ("claim", "conditions"),
    [
        (r"\min_{j=1}^M a_j \le a_7", ["7 <= M"]),
        (r"\min_j a_j \le a_7", ["7 <= |j|"]),
        (r"\min_j a_j \le a_1", []),
    ],
)
def test_the_condition_is_listed(claim, conditions):
    verdict = prove(claim)
    assert (verdict.status, list(map(text, verdict.conditions))) == ("proved", conditions)
