from random import Random

import pytest

from symagg import prove
from tests.fuzz.meaning.campaign import SCALARS, attempts
from tests.fuzz.meaning.formulas import Statement, latex, parse
from tests.fuzz.meaning.generator import LAWS
from tests.fuzz.meaning.oracle import countermodels, dispute


def statement(source, **fields):
    claim, *hypotheses = map(parse, source.split(";"))
    return Statement(claim, tuple(hypotheses), **fields)


def test_the_oracle_contradicts_no_verdict():
    results = list(attempts(SCALARS, range(300)))
    assert [result for result in results if result.objection] == []
    outcomes = [result.outcome for result in results]
    assert outcomes.count("proved") > 100
    assert outcomes.count("wrong") > 80


def test_the_laws_are_true():
    for _, law, _ in LAWS:
        found = countermodels(law, law.hypotheses, Random(0), 10)
        assert not (law.true and any(has_value for _, has_value in found)), latex(law.claim)


@pytest.mark.parametrize(
    "source",
    [
        "x > 0 ; x**n == 1 ; n in ints",
        "x/x == 1",
        "min(x, y) < max(x, y)",
        "log(x) < x - 1 ; x > 0",
        "sum(a[j], j, 2, M) > 0 ; all(a[j] > 0)",
        "sum(a[j]) == 0 ; all(a[j] == 0, j, 1, M, k) ; k in span(1, M)",
        "sum(a[j]) == 0 ; some(a[k] == 0, k)",
        "prod(a[j], j, 2, M) == 0 ; prod(a[j]) == 0",
        "sum(exp(a[j]), j, S) > 0",
        "sum(abs(s)*p[s], s, values) == sum(s*p[s], s, values)",
        "D(u**3, u) > 0",
        "lim(exp(-x*u), oo) == 0 ; x >= 0",
        "lim(abs(u)/u, 0) == 1",
        "E(X*Y) == E(X)*E(Y)",
        "E(X[J]) == 0 ; all(E(X[i]) == 0, i, 1, 2) ; J in span(1, 2)",
    ],
)
def test_the_oracle_disputes_a_false_proof(source):
    assert "proved, but" in dispute(statement(source), prove("x = x"), Random(0), 300)


def test_the_oracle_disputes_a_side_condition_that_hides_a_failure():
    if_nonzero = prove("x/x = 1")
    assert dispute(statement("x*y/x == y"), if_nonzero, Random(0), 100) is None
    assert "hides" in dispute(statement("x**2 > 0"), if_nonzero, Random(0), 100)


def test_the_oracle_disputes_a_false_refutation():
    verdict = prove("x > 0", "x < 0")
    assert dispute(statement("x > 0 ; x < 0"), verdict, Random(0), 0) is None
    assert "does not meet" in dispute(statement("x > 0 ; x >= 0"), verdict, Random(0), 0)
    assert "holds" in dispute(statement("x < 1"), verdict, Random(0), 0)
    assert "no value" in dispute(statement("log(x) > 0"), verdict, Random(0), 0)
    assert "construction" in dispute(statement("x > 0", true=True), verdict, Random(0), 0)
