from dataclasses import replace
from random import Random

import pytest

from symagg import prove
from symagg.statements.lemmas import table
from tests.fuzz.meaning.campaign import THEORIES, attempts
from tests.fuzz.meaning.formulas import Statement, latex, parse
from tests.fuzz.meaning.theories.generator import LAWS, arguments, fits, is_clear, with_shapes
from tests.fuzz.meaning.theories.oracle import dispute, models


def statement(source, **fields):
    claim, *hypotheses = map(parse, source.split(";"))
    return with_shapes(Statement(claim, tuple(hypotheses), **fields))


def test_the_oracle_contradicts_no_verdict():
    results = list(attempts(THEORIES, range(120)))
    assert [result for result in results if result.objection] == []
    outcomes = [result.outcome for result in results]
    assert outcomes.count("proved") > 35
    assert outcomes.count("wrong") > 35


def test_the_laws_are_clear_and_true():
    for _, law, _ in LAWS:
        whole = with_shapes(law)
        assert is_clear(whole), latex(law.claim)
        assert fits(whole), latex(law.claim)
        truths = [truth for _, truth in models(whole, Random(0), 2)]
        assert not (law.true and False in truths), latex(law.claim)


def test_the_laws_reach_each_rule_and_lemma_of_the_theories():
    families = ("matrix facts", "norms", "integrals", "series", "bounds")
    laws = (with_shapes(law) for family, law, _ in LAWS if law.true and family in families)
    lines = [line for law in laws for line in prove(**arguments(law, Random(0))).proof]
    used = {line.about[0] if line.rule == "Lemma" else line.rule for line in lines}
    lemmas = {name for name, entry in table().items() if entry.keys() & {"kernel", "vectors"}}
    assert lemmas | {"Antiderivative", "Substitute", "Extreme", "Invertible"} <= used


@pytest.mark.parametrize(
    "source",
    [
        "A@B == B@A",
        "A@u == U@u",
        "det(U@V) == det(V@U)",
        "inv(A)@A == I(n)",
        "T(u)@A@u > 0 ; pd(A)",
        "pd(T(U)@U)",
        "grad(T(w)@A@w, w) == 2*(A@w)",
        "P(F, G)*P(G) == P(both(F, G))",
        "E(X*Y*Z) == E(X)*E(Y)*E(Z) ; perp(X, Y) ; perp(Y, Z) ; perp(X, Z)",
        "E(X*Y) == E(X)*E(Y) ; perp(X, Y, Z)",
        "E(E(Y, X), Z) == E(Y, Z)",
        "pr(x, bar, y) == pr(y, bar, x)",
        "E(X**4) == 2 ; dist(X, N(0, 1))",
        "P(X == c) > 0 ; dist(X, Poisson(2)) ; c > 0",
        "int(f[x]**2, x, a, b) >= 0",
        "int(1/x**2, x, -1, 1) == -2",
        "int(x, x, -oo, oo) == 0",
        "int(exp(-c*x), x, 0, oo) == 1/c ; c != 0",
        "sum(r**k, k, 0, oo) == 1/(1 - r) ; r < 1",
        "sum(1/k, k, 1, oo) < oo",
        "sum(alpha[k + 1] - alpha[k], k, 1, oo) == -alpha[1]",
        "sup(c*f[x], x, S) == c*sup(f[x], x, S)",
        "sup(x, x, opened(0, 1)) < 1",
        "cases(a, a > 0, 1) >= 1",
    ],
)
def test_the_oracle_disputes_a_false_proof(source):
    assert "proved, but" in dispute(statement(source), prove("x = x"), Random(0), 200)


def test_the_oracle_disputes_a_false_refutation():
    false = statement("A@B == B@A")
    verdict = prove(**arguments(false, Random(0)))
    assert dispute(false, verdict, Random(0), 0) is None
    for source, fault in [
        ("A@B == B@A ; A@B == B@A", "does not meet"),
        ("tr(A@B) == tr(B@A)", "holds"),
        ("inv(A - A) == B", "no value"),
        ("A@B == -B@A", "left minus right"),
    ]:
        assert fault in dispute(statement(source), verdict, Random(0), 0)
    assert "construction" in dispute(false._replace(true=True), verdict, Random(0), 0)
    assert "shapes fit" in dispute(false, replace(verdict, counterexample=None), Random(0), 0)
