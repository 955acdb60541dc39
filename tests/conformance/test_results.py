"""Right implementations pass, wrong ones are caught, and only true names are given."""

import numpy as np
import pytest
from scipy.optimize import nnls
from scipy.special import softmax

from symagg import SymaggError, conformance
from symagg.conformance.case import SQUARED
from tests.conformance import implementations as floats
from tests.conformance.implementations import CAREFUL, RIGHT, WRONG

# Part of each suite, to be quick. Less evidence makes a fault easier to miss or to misname.
PART = ["*/plain", "*/permuted", "*/scale-1e-9", "*/scale-1e3", "*/offset-1e9"]
WIDTHS = ("float64", "float32")


def part(procedure, dtype="float64"):
    if procedure not in SQUARED:
        return ["*/plain", "*/offset-1e2", "*/offset-1e3", "*/offset-minus-1e[36]", "*/permuted"]
    return PART if dtype == "float64" else ["*/plain", "*/offset-1e4"]


@pytest.mark.parametrize("dtype", WIDTHS)
@pytest.mark.parametrize("procedure", conformance.PROCEDURES)
def test_careful_code_passes_everything(procedure, dtype):
    # The strict tier has every case of the default one, and asks more of each.
    result = conformance.run(procedure, CAREFUL[procedure], tier="strict", dtype=dtype)
    assert result.ok and result.diagnosis is None
    assert len({outcome.case.id for outcome in result.outcomes}) == result.counts["pass"] >= 200
    assert {a.dtype.name for o in result.outcomes for a in o.case.arrays().values()} == {dtype}


@pytest.mark.parametrize("dtype", WIDTHS)
@pytest.mark.parametrize(("procedure", "name"), [(p, name) for p in RIGHT for name in RIGHT[p]])
def test_other_right_ways_pass(procedure, name, dtype):
    only = part(procedure, dtype) + ["constant-row"] * (procedure in SQUARED)
    result = conformance.run(procedure, RIGHT[procedure][name], only=only, dtype=dtype)
    assert result.ok, result


@pytest.mark.parametrize(
    ("procedure", "name", "implementation"), [(p, *bug) for p in WRONG for bug in WRONG[p]]
)
def test_a_bug_is_caught_and_only_truly_named(procedure, name, implementation):
    result = conformance.run(procedure, implementation, only=part(procedure))
    assert not result.ok
    assert result.diagnosis == name
    assert (result.smallest_explained is None) == (name is None)


@pytest.mark.parametrize("procedure", conformance.PROCEDURES)
def test_a_mistake_is_named_in_single_precision(procedure):
    name, implementation = WRONG[procedure][0]
    only = part(procedure, "float32")
    result = conformance.run(procedure, implementation, only=only, dtype=np.float32)
    assert result.diagnosis == name and "in float32" in str(result)


def test_single_precision_has_its_own_range():
    def shifts_past_700(case):
        return floats.normalised(
            np.exp(case.logits - (top := case.logits.max()) * (abs(top) > 700))
        )

    assert conformance.run("softmax", shifts_past_700, only="*/offset-1e2").ok
    assert not conformance.run("softmax", shifts_past_700, only="*/offset-1e2", dtype="float32").ok


def test_a_diagnosis_stands_once_under_a_failure_that_it_explains():
    def fit(case):
        return floats.normalised(nnls(case.predictions, case.y)[0])

    result = conformance.run("least_squares", fit, only=["one-observation", "interior", "probe"])
    smallest, explained = result.failures[0], result.smallest_explained
    assert "NaN" in smallest.reason and not result.explains(smallest)
    assert explained.values[0] == pytest.approx(fit(explained.case))
    before, after = str(result).split("Diagnosis: nnls-normalized")
    assert before.index(smallest.case.id) < before.index(explained.case.id)
    assert "np.array" not in after


@pytest.mark.parametrize("refusal", [lambda: 1 / 0, lambda: None, lambda: [0.0]])
@pytest.mark.parametrize(
    ("procedure", "name"),
    [
        ("exponential_weights", "underflow"),
        ("exponential_weights", "reversed-sign"),
        ("least_squares", "start-point"),
        ("softmax", "no-max-shift"),
    ],
)
def test_refusing_one_candidate_does_not_hide_a_diagnosis(procedure, name, refusal):
    wrong = dict(reversed(WRONG[procedure]))[name]
    options = {"only": part(procedure), "exclude": "large"}
    result = conformance.run(procedure, lambda c: wrong(c) if c.count > 1 else refusal(), **options)
    assert result.diagnosis == name
    assert not any(result.explains(o) for o in result.failures if o.case.count == 1)


def test_a_refusal_is_no_symptom_and_its_message_is_shown():
    def refuses(case):
        if case.count == 2:
            raise ValueError(f"too few candidates for {case.n} rows")
        return floats.exponential(case) if case.count > 1 else 1 / 0

    result = conformance.run("exponential_weights", refuses, only=PART)
    pairs = sum(outcome.case.count == 2 for outcome in result.outcomes)
    assert result.diagnosis is None
    assert f"commonest exception, on {pairs} cases: ValueError: too few" in str(result)


def test_exclude():
    def ids(**options):
        return {case.id for case in conformance.cases("softmax", **options)}

    assert (
        ids(exclude=["masked", "*/scale-*"]) == ids() - ids(only=["masked", "*/scale-*"]) != set()
    )
    assert ids(only="probe/p*", exclude="permutation") == {"probe/plain"}
    assert ids(exclude="extreme") == ids()


def test_a_fault_in_the_prior_does_not_hide_another():
    result = conformance.run("exponential_weights", lambda c: softmax(c.risks / c.temperature))
    assert result.diagnosis == "reversed-sign"


def test_declared_conventions():
    def hedge(case):
        return softmax(-case.learning_rate * (floats.errors(case) ** 2).sum(axis=0))

    declared = {"parameter": "learning_rate", "loss": "sum", "prior": False, "only": PART}
    assert conformance.run("exponential_weights", hedge, **declared).ok
    assert conformance.run("exponential_weights", hedge, only=PART).diagnosis == "summed-loss"
    assert conformance.run(
        "online_weights",
        lambda c: floats.gibbs(floats.means_before(c), c.temperature, c.prior),
        loss="mean",
        only=PART,
    ).ok
    assert conformance.run(
        "aggregate_risk", lambda c: c.n * floats.aggregate_risk(c), loss="sum", only=PART
    ).ok


def test_risks_alone_are_run_only_when_declared():
    def plain(case):
        return softmax(np.log(case.prior) - case.risks / case.temperature)

    assert all(case.y is not None for case in conformance.cases("exponential_weights"))
    options = {"starts_from": "risks", "only": "risks-only"}
    result = conformance.run("exponential_weights", plain, **options)
    assert result.failures[0].case.id.startswith("risks-near-1e15/")
    assert conformance.run(
        "exponential_weights", lambda c: floats.gibbs(c.risks, c.temperature, c.prior), **options
    ).ok


def test_a_declared_tie_rule_is_held_to():
    result = conformance.run("selection", CAREFUL["selection"], ties="first")
    assert {outcome.case.id.split("/")[0] for outcome in result.failures} == {"reordered-errors"}
    assert conformance.run("selection", lambda c: c.risks.argmin(), ties="first").ok
    assert conformance.run("selection", RIGHT["selection"]["shared"], ties="shared", only="tie").ok
    assert not conformance.run("selection", CAREFUL["selection"], ties="shared", only="tie").ok


@pytest.mark.parametrize(
    ("returned", "status"),
    [
        ([2 / 3, 1 / 3], "pass"),
        ((2 / 3, 1 / 3), "pass"),
        (np.array([[2 / 3], [1 / 3]]), "pass"),
        (([2 / 3, 1 / 3], [1 / 3, 1 / 3, 5 / 3]), "pass"),
        ([[2 / 3], [1 / 3]], "pass"),
        ([[2 / 3, 1 / 3], [1 / 3, 1 / 3, 5 / 3]], "pass"),
        ({1: 1 / 3, 0: 2 / 3}, "pass"),
        ({"a": 2 / 3, "b": 1 / 3}.values(), "pass"),
        ({"a": 2 / 3, "b": 1 / 3}, "silently wrong"),
        ({"weights": [2 / 3, 1 / 3], "predictions": None}, "pass"),
        ([0.67, 0.33], "inaccurate"),
        ([0.5, 0.5], "silently wrong"),
        (([2 / 3, 1 / 3], [0, 1, 2]), "silently wrong"),
        ([1.5, -0.5], "silently wrong"),
        ([1e308, 1e308], "silently wrong"),
        ([np.nan, 1], "silently wrong"),
        ([1, 0, 0], "silently wrong"),
        ([[1], [0, 0]], "silently wrong"),
        ([2 / 3 + 1j, 1 / 3], "silently wrong"),
        ("text", "silently wrong"),
        (None, "silently wrong"),
    ],
)
def test_outcomes(returned, status):
    result = conformance.run("least_squares", lambda case: returned, only="interior/plain")
    assert result.outcomes[0].status == status
    assert ("FAILED" in str(result)) == (status != "pass")


def test_an_exception_is_an_outcome():
    (outcome,) = conformance.run("selection", lambda case: 1 / 0, only="probe/plain").outcomes
    assert (outcome.status, outcome.reason) == ("raised", "ZeroDivisionError: division by zero")


def test_a_generator_is_run_as_part_of_the_implementation():
    assert conformance.run("least_squares", lambda c: iter(floats.least_squares(c)), only=PART).ok
    (outcome,) = conformance.run(
        "selection", lambda c: (1 / w for w in [0]), only="probe/plain"
    ).outcomes
    assert outcome.status == "raised"


def test_an_index_may_be_a_float():
    assert conformance.run("selection", lambda c: float(c.risks.argmin()), only=PART).ok
    assert conformance.run("selection", lambda c: 1.0, only="one-candidate/plain").ok
    assert not conformance.run("selection", lambda c: 0.5, only="interior/plain").ok


def test_an_implementation_may_overwrite_its_input():
    def in_place(case):
        answer = floats.least_squares(case)
        case.predictions[:] = case.y[:] = 0
        return answer

    assert all(conformance.run("least_squares", in_place, only="probe").ok for _ in range(2))
    assert conformance.cases("least_squares", only="interior/plain")[0].y.tolist() == [0, 1, 2]


@pytest.mark.parametrize(("error", "status"), [(1e-12, "pass"), (1e-7, "inaccurate")])
@pytest.mark.parametrize("procedure", ["exponential_weights", "aggregate_risk"])
def test_one_error_is_judged_alike_at_every_scale_and_offset(procedure, error, status):
    def off(case):
        right = CAREFUL[procedure](case)
        return (right if procedure == "aggregate_risk" else right[0]) * (1 + error)

    result = conformance.run(procedure, off, only=["probe/scale*", "probe/offset*"])
    assert result.counts[status] == len(result.outcomes) == 9


def test_expected_failures_must_keep_failing(tmp_path):
    def stalls(case):
        return [0.5, 0.5] if "scale" in case.flags else floats.least_squares(case)

    listed = tmp_path / "known.txt"
    listed.write_bytes(b"\xef\xbb\xbf# known\r\n\r\ninterior/scale-*  # stalls\r\n")
    options = {"only": "interior", "expected_failures": listed}
    assert conformance.run("least_squares", stalls, **options).ok
    cured = conformance.run("least_squares", floats.least_squares, **options)
    assert not cured.ok and len(cured.unexpected_passes) == 6
    assert "Expected to fail, but passed" in str(cured)


def test_the_report_holds_code_that_reproduces_the_smallest_failure():
    result = conformance.run(
        "least_squares", lambda c: floats.by_slsqp(c.predictions, c.y), only=PART
    )
    code = next(block.source for block in result.to_report().blocks if hasattr(block, "source"))
    pasted = {}
    exec(code, pasted)
    assert pasted["predictions"].size == 2 and "# exact weights: 1, 0" in code
    data = pasted["predictions"], pasted["y"]
    with pytest.raises(AssertionError):
        conformance.assert_least_squares(floats.by_slsqp(*data), *data)
    assert "Usual cure" in str(result)


@pytest.mark.parametrize(
    ("procedure", "options", "message"),
    [
        ("boosting", {}, "the procedure must be one of"),
        ("softmax", {"dtype": "float16"}, "dtype must be one of float64, float32"),
        ("softmax", {"exclude": "nothing"}, "exclude: no case in this suite"),
        ("softmax", {"exclude": "*"}, "no case is left"),
        ("selection", {"tier": "hard"}, "tier must be one of"),
        ("selection", {"loss": "total"}, "loss must be one of"),
        ("selection", {"priors": False}, "an option must be one of tier"),
        ("selection", {"timeout": 0}, "timeout must be above 0"),
        ("selection", {"only": "nothing"}, "no case"),
        ("least_squares", {"starts_from": "risks"}, "cannot start from risks"),
    ],
)
def test_bad_options(procedure, options, message):
    with pytest.raises(SymaggError, match=message):
        conformance.run(procedure, print, **options)
