"""`symagg test` on the example adapters, and on programs that misbehave."""

import shutil
import subprocess
import sys
import textwrap
from xml.etree import ElementTree

import pytest

from symagg import conformance
from symagg.conformance.case import SQUARED
from tests.cli.running import symagg
from tests.conftest import ROOT

ADAPTERS = {"py": sys.executable, "js": "node", "R": "Rscript"}
FEW = ["--only=probe/plain", "--only=probe/offset-1e4", "--only=probe/permuted"]
SELECTOR = """
import json, os, sys, time
for line in sys.stdin:
    case = json.loads(line)
    odd = "offset" in case["id"]
    reply = {{"id": case["id"], "index": case["risks"].index(min(case["risks"]))}}
{before}
    print(json.dumps(reply), flush=True)
{after}
"""


def run_selector(*options, before="", after=""):
    parts = {"before": textwrap.indent(before, "    "), "after": textwrap.indent(after, "    ")}
    program = [sys.executable, "-S", "-c", SELECTOR.format(**parts)]
    return symagg("test", "selection", *FEW, *options, "--", *program)


@pytest.fixture(scope="module", params=ADAPTERS)
def adapter(request):
    program = ADAPTERS[request.param]
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")
    if request.param == "R" and subprocess.run([program, "-e", "library(jsonlite)"]).returncode:
        pytest.skip("R's package jsonlite is not installed")
    return program, ROOT / "examples" / "adapters" / f"adapter.{request.param}"


@pytest.mark.parametrize("procedure", conformance.PROCEDURES)
def test_the_example_adapters_pass(adapter, procedure):
    harsh = "wide-48" if procedure in SQUARED else "*/plain"
    done = symagg("test", procedure, "--only=*/offset-1e9", "--only", harsh, "--", *adapter)
    assert done.status == 0 and "passed" in done.out, done.out


@pytest.mark.parametrize(
    "before",
    [
        "print('loading'); print('{\"level\": \"info\"}'); print('[1, 2]'); print('{')",
        "print(line, end='')",
        "print('{50%} ', end='')",
        "sys.stdout.buffer.write(b'\\xff\\xfe\\n' + b'x' * 3_000_000 + b'\\n')",
        "sys.stderr.write('warning' * 100_000)",
        "print(json.dumps({'id': 'another', 'index': 0}))",
        "del reply['id']",
    ],
)
def test_noise_is_ignored(before):
    assert run_selector(before=before).status == 0


def test_a_program_that_answers_once_is_started_again():
    assert run_selector(after="break").status == 0


@pytest.mark.parametrize(
    ("before", "status", "reason"),
    [
        ("if odd: time.sleep(600)", "raised", "no answer within 1 s"),
        ("while odd: print('busy'); time.sleep(0.01)", "raised", "it last printed: busy"),
        ("if odd: sys.exit('out of cheese')", "raised", "exit status 1 and no answer"),
        ("if odd: os.kill(os.getpid(), 9)", "raised", "it ended with"),
        ("if odd: reply = {'id': case['id'], 'error': 'singular'}", "raised", "singular"),
        ("if odd: reply['weights'] = [None, 1, 0]", "silently wrong", "NaN"),
        ("if odd: reply['index'] = 3", "silently wrong", "from 0 to 2"),
    ],
)
def test_one_bad_case_does_not_spoil_the_rest(before, status, reason):
    done = run_selector("--timeout=1", "--format=json", before=before)
    assert done.status == 1
    assert [case["status"] for case in done.json["cases"]] == ["pass", status, "pass"]
    assert reason in done.json["cases"][1]["reason"]


def test_a_program_that_never_answers_is_given_up():
    done = symagg("test", "selection", "--format=json", "--", sys.executable, "-S", "-c", "1/0")
    assert done.status == 1 and done.json["counts"]["pass"] == 0
    assert "ZeroDivisionError" in done.json["cases"][0]["reason"]
    assert done.json["counts"]["raised"] == 3
    assert {case["status"] for case in done.json["cases"][3:]} == {"not run"}
    assert done.json["smallest_failure"]["id"] in [case["id"] for case in done.json["cases"][:3]]


def test_a_case_that_never_ran_is_no_failure_expected_or_otherwise(tmp_path):
    def given_up(*options):
        broken = [sys.executable, "-S", "-c", "1/0"]
        return symagg("test", "selection", "--only=probe/*", *options, "--", *broken)

    listed = given_up("--format=failures").out.splitlines()
    assert len(listed) == 4 and listed[0] == "# 11 cases were not run"
    (suite,) = ElementTree.fromstring(given_up("--format=junit").out)
    assert (suite.get("errors"), suite.get("skipped")) == ("3", "11")
    (tmp_path / "all.txt").write_text("*")
    done = given_up("--expected-failures", tmp_path / "all.txt")
    assert done.status == 1 and "3 raised, 11 not run" in done.out


def test_junit_holds_the_diagnosis_once():
    worst = "reply['index'] = case['risks'].index(max(case['risks']))"
    done = run_selector("--only=sparse", "--format=junit", before=worst)
    assert done.out.count("<failure") > 10 and done.out.count("Diagnosis: reversed-sign") == 1


@pytest.mark.parametrize(
    ("masked", "outcome"),
    [("'-Inf'", "passed"), ("-1e999", "passed"), ("None", '"-Infinity"'), ("-1e308", "FAILED")],
)
def test_minus_infinity_in_a_reply(masked, outcome):
    script = f"import json; input(); print(json.dumps({{'log_weights': [{masked}, 0, {masked}]}}))"
    options = ["--only=one-unmasked/p*", "--exclude=permutation", "--dtype=float32"]
    assert (
        outcome in symagg("test", "log_softmax", *options, "--", sys.executable, "-c", script).out
    )


def test_the_list_of_failures_reads_back_as_expected_failures(tmp_path):
    known, fault = tmp_path / "known.txt", "if odd: reply['index'] = 0"
    assert run_selector("--format=failures", "-o", known, before=fault).status == 1
    assert run_selector("--expected-failures", known, before=fault).status == 0
    assert run_selector("--expected-failures", known).status == 1
    assert run_selector("--expected-failures", known, "-o", known).status == 2


def test_junit(tmp_path):
    fault = "reply.update({'error': '<b>&\\x00\\x1b'} if odd else {'index': 0})"
    assert run_selector("-o", tmp_path / "results.xml", before=fault).status == 1
    (suite,) = ElementTree.parse(tmp_path / "results.xml").getroot()
    assert [suite.get(key) for key in ("tests", "failures", "errors")] == ["3", "1", "1"]
    assert "<b>&" in suite.find("testcase/error").get("message")
    assert "exact weights: 0, 1, 0" in suite.find("testcase/failure").text


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["selection", "--", "no-such-program"], "cannot run it"),
        (["boosting", "--", sys.executable], "the procedure must be one of"),
        (["selection", "--timeout=0", "--", sys.executable], "the timeout must be"),
        (["selection", "--expected-failures=absent.txt", "--", sys.executable], "No such file"),
    ],
)
def test_bad_input(arguments, message):
    done = symagg("test", *arguments)
    assert done.status == 2 and message in done.err
