"""Recheck every vector with plain Fraction and mpmath."""

import json
import math
import os
import subprocess
import sys
from collections import Counter
from fractions import Fraction
from functools import cache
from types import SimpleNamespace

import jsonschema
import mpmath
import numpy as np
import pytest

from symagg.conformance import PROCEDURES
from tests.cli.running import symagg
from tests.conformance.implementations import CAREFUL


@pytest.fixture(scope="module")
def document():
    return symagg("vectors", "--starts-from", "risks", "--tier", "strict").json


@pytest.fixture(autouse=True)
def precision():
    with mpmath.workdps(60):
        yield


def cases(document, procedure):
    return next(suite["cases"] for suite in document["suites"] if suite["procedure"] == procedure)


def errors(given):
    rows = zip(given["predictions"], given["y"], strict=True)
    return [[Fraction(f) - Fraction(y) for f in row] for row, y in rows]


def risks(given):
    if "y" not in given:
        return [Fraction(risk) for risk in given["risks"]]
    columns = zip(*errors(given), strict=True)
    return [sum(e * e for e in column) / len(column) for column in columns]


def dot(left, right):
    return sum(a * b for a, b in zip(left, right, strict=True))


def real(fraction):
    return mpmath.mpf(fraction.numerator) / fraction.denominator


@cache
def exponential(fraction):
    with mpmath.workdps(60 + len(str(int(fraction)))):
        return mpmath.exp(real(fraction))


@cache
def power_of_ten(power):
    return mpmath.mpf(10) ** power


def gibbs(losses, given):
    least = min(loss for loss, share in zip(losses, given["prior"], strict=True) if share)
    exponents = [(least - loss) / Fraction(given["temperature"]) for loss in losses]
    terms = [p * exponential(x) for p, x in zip(given["prior"], exponents, strict=True)]
    total = sum(terms)
    return [term / total for term in terms]


def assert_rounds_to(value, number, size=0):
    """Half a unit in the twentieth digit; `size` allows for cancellation in the check itself."""
    mantissa, _, power = number["decimal"].partition("e")
    unit = power_of_ten(int(power or 0) - len(mantissa.partition(".")[2]))
    shown = int(mantissa.replace(".", "")) * unit
    assert abs(value - shown) <= (unit / 2 if shown else 0) * (1 + 1e-15) + size * 1e-50


def test_exponential_weights(document):
    for case in cases(document, "exponential_weights"):
        given, exact = case["input"], risks(case["input"])
        assert given["risks"] == [float(risk) for risk in exact]
        for value, number in zip(gibbs(exact, given), case["expected"]["weights"], strict=True):
            assert_rounds_to(value, number)


def test_online_weights(document):
    for case in cases(document, "online_weights"):
        given, expected = case["input"], case["expected"]
        losses = [Fraction(0)] * len(given["prior"])
        for i, row in enumerate(errors(given)):
            weights, values = gibbs(losses, given), given["predictions"][i]
            for value, number in zip(weights, expected["weights"][i], strict=True):
                assert_rounds_to(value, number)
            size = dot(weights, map(abs, values))
            assert_rounds_to(dot(weights, values), expected["predictions"][i], size)
            losses = [loss + e * e for loss, e in zip(losses, row, strict=True)]


def test_selection(document):
    for case in cases(document, "selection"):
        exact, expected = risks(case["input"]), case["expected"]
        least = min(exact)
        assert Fraction(expected["risk"]["exact"]) == least
        assert expected["ties"] == [j for j, risk in enumerate(exact) if risk == least]
        assert set(expected["ties"]) <= set(expected["acceptable"])
        assert all(exact[j] <= least * (1 + 1e-12) for j in expected["acceptable"][1:])


def test_least_squares_is_optimal(document):
    for case in cases(document, "least_squares"):
        rows, expected = errors(case["input"]), case["expected"]
        weights = [Fraction(weight["exact"]) for weight in expected["weights"]]
        # Whole weights spare Fraction the gcds of long numbers.
        scale = math.lcm(*(weight.denominator for weight in weights))
        whole = [int(weight * scale) for weight in weights]
        fit = [dot(row, whole) for row in rows]
        loss = dot(fit, fit) / scale
        assert sum(weights) == 1 and min(weights) >= 0
        assert all(dot(column, fit) >= loss for column in zip(*rows, strict=True))
        assert Fraction(expected["risk"]["exact"]) == loss / scale / len(fit)


def test_aggregate_risk(document):
    for case in cases(document, "aggregate_risk"):
        given, weights = case["input"], [Fraction(w) for w in case["input"]["weights"]]
        rows = zip(given["predictions"], given["y"], strict=True)
        misses = [dot(map(Fraction, row), weights) - Fraction(y) for row, y in rows]
        risk = dot(misses, misses) / len(misses)
        assert Fraction(case["expected"]["risk"]["exact"]) == risk
        assert_rounds_to(real(risk), case["expected"]["risk"])


def test_logits(document):
    exponentials = {}
    for procedure in ("softmax", "log_softmax", "logsumexp"):
        for case in cases(document, procedure):
            logits = [float(x) for x in case["input"]["logits"]]
            (expected,) = case["expected"].values()
            if (top := max(logits)) == -math.inf:
                assert expected["decimal"] == "-Infinity"
                continue
            gaps = [None if x == -math.inf else Fraction(x) - Fraction(top) for x in logits]
            if case["id"] not in exponentials:
                exponentials[case["id"]] = [0 if g is None else exponential(g) for g in gaps]
            terms = exponentials[case["id"]]
            log_sum = mpmath.log1p(sum(sorted(terms)[:-1]))
            if procedure == "logsumexp":
                assert_rounds_to(top + log_sum, expected)
                continue
            for gap, term, number in list(zip(gaps, terms, expected, strict=True))[:50]:
                if procedure == "softmax":
                    assert_rounds_to(term / mpmath.exp(log_sum), number)
                elif gap is None:
                    assert number["decimal"] == "-Infinity"
                else:
                    assert_rounds_to(real(gap) - log_sum, number)


def test_a_projection_is_optimal(document):
    for case in cases(document, "simplex_projection"):
        weights = [Fraction(weight["exact"]) for weight in case["expected"]["weights"]]
        drops = [Fraction(x) - w for x, w in zip(case["input"]["point"], weights, strict=True)]
        assert sum(weights) == 1 and min(weights) >= 0
        assert dot(weights, drops) == max(drops)


def test_stacking_is_optimal(document):
    """No candidate's mean density ratio is above 1, which holds at an optimum and nowhere else."""
    for case in cases(document, "stacking"):
        weights = [mpmath.mpf(weight["decimal"]) for weight in case["expected"]["weights"]]
        rows = Counter(tuple(map(float, row)) for row in case["input"]["log_likelihoods"])
        slopes = 0
        for row, times in rows.items():
            gaps = [None if x == -math.inf else Fraction(x) - Fraction(max(row)) for x in row]
            densities = np.array([0 if gap is None else exponential(gap) for gap in gaps])
            slopes = slopes + densities * times / dot(densities, weights)
        assert abs(sum(weights) - 1) < 1e-19 and min(weights) >= 0
        assert max(slopes) / rows.total() < 1 + mpmath.mpf("1e-18")


def test_single_precision_vectors_hold_only_such_floats():
    done = symagg("vectors", "--dtype=float32", "--only=probe", "--exclude=offset")
    for suite in done.json["suites"]:
        assert suite["convention"]["dtype"] == "float32"
        for case in suite["cases"]:
            inputs = [np.array(value, float) for value in case["input"].values()]
            assert "offset" not in case["flags"]
            assert all((value == value.astype(np.float32)).all() for value in inputs)
    assert len(done.json["suites"]) == len(PROCEDURES)


def test_the_tolerances_judge_online_weights_without_symagg(document):
    for case in cases(document, "online_weights"):
        given = {name: np.array(value) for name, value in case["input"].items()}
        returned = CAREFUL["online_weights"](SimpleNamespace(count=len(given["prior"]), **given))
        for name, values in zip(("weights", "predictions"), returned, strict=True):
            right = np.vectorize(lambda number: float(number["decimal"]))(case["expected"][name])
            assert (np.abs(values - right) <= case["tolerance"][name]).all()


def test_flags_are_explained_and_the_schema_holds(document):
    every = [case for suite in document["suites"] for case in suite["cases"]]
    assert {flag for case in every for flag in case["flags"]} == set(document["flags"])
    validator = jsonschema.Draft202012Validator(symagg("vectors", "--schema").json)
    validator.check_schema(validator.schema)
    suites = [suite | {"cases": suite["cases"][::97]} for suite in document["suites"]]
    part = json.loads(json.dumps(document | {"suites": suites}))
    validator.validate(part)
    del part["suites"][0]["cases"][0]["expected"]["weights"][0]["decimal"]
    assert not validator.is_valid(part)


def test_another_process_writes_the_same_bytes():
    arguments = ["vectors", "exponential_weights", "--only", "*/scale-1e-9"]
    other = subprocess.run(
        [sys.executable, "-m", "symagg", *arguments],
        capture_output=True,
        env=os.environ | {"PYTHONHASHSEED": "7"},
        check=True,
    )
    assert other.stdout == symagg(*arguments).out.encode()
