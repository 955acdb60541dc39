import subprocess
import sys

import pytest

# pytester forgets the modules that a test imports, and extension modules cannot load twice.
import symagg.conformance  # noqa: F401

HEADER = """
import pytest

@pytest.fixture
def sign():
    return 1
"""


@pytest.fixture
def run(pytester, monkeypatch):
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")

    def run(source, *options):
        pytester.makepyfile(HEADER + source)
        return pytester.runpytest("-p", "symagg.pytest_plugin", "--strict-markers", *options)

    return run


def test_each_case_is_a_test_and_fixtures_work(run):
    done = run("""
class TestSelector:
    @pytest.mark.symagg("selection", only="interior")
    def test_it(self, case, sign):
        return (sign * case.risks).argmin()

def test_unrelated():
    assert True
""")
    done.assert_outcomes(passed=15)


def test_a_failure_shows_the_case_and_a_diagnosis_for_each_implementation(run):
    done = run("""
@pytest.mark.parametrize("how", ["worst", "mirrored"])
@pytest.mark.symagg("selection", only=["outlier/plain", "*ior/p*", "vertex/permuted"])
def test_it(case, how):
    return case.risks.argmax() if how == "worst" else case.count - 1 - case.risks.argmin()
""")
    done.stdout.fnmatch_lines(["*y = np.array(*", "*Diagnosis: reversed-sign*"])
    done.stdout.fnmatch_lines(["*Diagnosis: swapped-weights*"])


SIGN_BUG = """
@pytest.mark.symagg("selection", only=["one-number/*", "sparse", "probe/p*"])
def test_it(case):
    if case.count == 1:
        raise ValueError(f"one candidate on {case.n} rows")
    return case.risks.argmax()

def test_unrelated():
    assert 1 == 2
"""


@pytest.mark.parametrize("ci", ["", "true"])
def test_one_bug_fails_every_case_and_shows_a_few(run, monkeypatch, ci):
    monkeypatch.setenv("CI", ci)
    done = run(SIGN_BUG)
    done.assert_outcomes(failed=28, passed=1)
    text = done.stdout.str()
    assert len(done.outlines) < 80 and text.count("Diagnosis: reversed-sign") == 1
    assert "test_it[*] - 24 more" in text and "assert 1 == 2" in text
    assert "exception, on 11 of its cases: ValueError: one candidate on 1 rows" in text
    everything = run(SIGN_BUG, "-vv", "-rN").stdout.str()
    assert everything.count("# exact risk") == 27 and everything.count("Diagnosis") == 1


def test_the_plugin_uses_nothing_that_pytest_6_lacks(run, monkeypatch):
    monkeypatch.delitem(sys.modules, "symagg.pytest_plugin", raising=False)
    for name in ("StashKey", "Config", "Parser", "Metafunc"):
        monkeypatch.delattr(pytest, name)
    monkeypatch.setattr(pytest, "__version__", "6.2.5")
    run("def test_unrelated(): pass").assert_outcomes(passed=1)
    assert "needs pytest 7" in run("", "--symagg-docs").stderr.str()


def test_a_failure_shows_only_what_its_own_case_printed(run):
    done = run("""
@pytest.mark.symagg("selection", only="interior")
def test_it(case):
    print("working on", case.id)
    return case.risks.argmax() if case.id == "interior/plain" else case.risks.argmin()
""")
    assert [line for line in done.outlines if "working on" in line] == ["working on interior/plain"]


def test_expected_failures_must_keep_failing(run):
    done = run("""
@pytest.mark.symagg("selection", only="interior", expected_failures=["scale", "*/permuted"])
def test_it(case):
    return case.risks.argmax() if "scale" in case.flags else case.risks.argmin()
""")
    done.assert_outcomes(passed=7, xfailed=6, failed=1)


def test_an_exception_keeps_its_traceback_and_no_answer_fails(run):
    done = run("""
@pytest.mark.symagg("selection", only=["interior/plain", "probe/plain", "edge/plain"])
def test_it(case):
    if case.id == "edge/plain":
        pytest.skip("not today")
    if case.count == 3:
        raise ValueError("three")
""")
    done.assert_outcomes(failed=2, skipped=1)
    done.stdout.fnmatch_lines(["*returned None*", '>*raise ValueError("three")'])


@pytest.mark.parametrize(
    ("marker", "argument", "message"),
    [
        ('"boosting"', "case", "the procedure must be one of"),
        ('"selection", expected_failures=["gone/plain"]', "case", "no case in this suite"),
        ('"selection"', "", "must take an argument `case`"),
    ],
)
def test_a_bad_marker_is_explained(run, marker, argument, message):
    done = run(f"@pytest.mark.symagg({marker})\ndef test_it({argument}): pass")
    done.assert_outcomes(errors=1)
    assert message in done.stdout.str()


def test_loading_the_plugin_imports_nothing_else():
    script = (
        "import sys, pytest; before = set(sys.modules); import symagg.pytest_plugin; "
        "print(*sorted(set(sys.modules) - before))"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    light = ["display", "errors", "presentation", "pytest_plugin"]
    assert done.stdout.split() == ["symagg", *(f"symagg.{name}" for name in light)]
