"""From blocks to obligations: which steps need a proof, and what is in scope for each."""

import pytest

from symagg.documents.discourse.blocks import sections
from symagg.documents.readers import read_text
from symagg.documents.results import Cause
from symagg.documents.scope.walk import obligations


def found(source):
    return obligations(sections(read_text(source)))


def in_scope(source):
    """The sources of the facts that the last obligation may use."""
    environment = found(source)[-1].environment
    bound = (fact for facts in environment.bindings.values() for fact in facts)
    return {fact.source for fact in (*bound, *environment.relations) if environment.has(fact)}


@pytest.mark.parametrize(
    ("source", "given"),
    [
        ("We use $c = a + b$.", [Cause.DEFINITION]),
        ("We use $c = 2$.", [Cause.DATA]),
        ("Suppose $a + b > 0$.", [Cause.HYPOTHESIS]),
        ("If $a + b > 0$, it stops.", [Cause.CASE]),
        ("Solve $x^2 + x = 2$.", [Cause.POSED]),
        ("Suppose $3 + 4 = 8$.", [None]),
        ("Let $c = a + a = 2a$.", [Cause.DEFINITION, None]),
        ("Let $a = b = 4$.", [Cause.DATA, Cause.DATA]),
        ("Hence $c = a + b$.", [None]),
    ],
)
def test_the_mathematics_decides_what_needs_a_proof(source, given):
    assert [each.given for each in found(source)] == given


@pytest.mark.parametrize(
    ("source", "facts"),
    [
        ("Let $x > 0$. So $a = b$.", {"x > 0"}),
        ("If $x > 0$, it stops. So $a = b$.", set()),
        ("Let $x = 1$. Let $x = 2$. So $a = b$.", {"x = 2"}),
        ("Let $x > 0$. Now suppose $x < 0$. So $a = b$.", {"x < 0"}),
        ("Let $x = 3$ and $g(t) = t^2$.\n\n# Next\n\nSo $a = b$.", {"g(t) = t^2"}),
        ("Throughout, $T > 0$.\n\n**Theorem.** Then $a = b$.", {"T > 0"}),
        ("It is false that $x > 0$. So $a = b$.", set()),
    ],
)
def test_a_fact_lasts_as_long_as_its_words(source, facts):
    assert in_scope(source) == facts


def test_a_conclusion_is_judged_after_its_proof_and_without_its_cases():
    source = "**Theorem.** Then $|x| = x$.\n\n**Proof.** Suppose $x > 0$. So $2x > 0$."
    assert found(source)[-1].concludes
    assert "x > 0" not in in_scope(source)
