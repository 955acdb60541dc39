"""What a conformance suite adds to the time of the implementation under test."""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import mpmath
import numpy as np
from scipy.special import softmax

from benchmarks.timing import Row, command_seconds, seconds
from symagg import conformance

ADAPTER = Path(__file__).parent.parent / "examples" / "adapters" / "adapter.py"
# This implementation takes no time and is wrong, so the diagnosis and the report are timed too.
WRONG = """
import sys, numpy as np
from symagg import conformance
shape = lambda c: (c.n, c.count) if "online" in c.procedure else c.count
scalar = sys.argv[1] in ("aggregate_risk", "logsumexp")
guess = lambda c: 1.0 if scalar else np.full(shape(c), 1 / c.count)
print(conformance.run(sys.argv[1], guess))
"""
MARKED = """
import pytest
@pytest.mark.symagg("selection")
def test_selection(case):
    return case.risks.argmin()
"""
UNMARKED = """
import pytest
@pytest.mark.parametrize("case", range({}))
def test_nothing(case):
    pass
"""


def python_seconds(*arguments):
    return seconds(
        lambda: subprocess.run([sys.executable, *arguments], capture_output=True, check=True)
    )


def pytest_seconds(source, *options):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "test_it.py").write_text(source)
        return python_seconds("-m", "pytest", "-q", "-p", "no:cacheprovider", folder, *options)


def check_with_mpmath(weights, predictions, y, temperature):
    with mpmath.workdps(40):
        errors = ([mpmath.mpf(f) - t for f, t in zip(c, y, strict=True)] for c in predictions.T)
        terms = [mpmath.exp(-mpmath.fdot(e, e) / len(y) / temperature) for e in errors]
        np.testing.assert_allclose(weights, [float(t / sum(terms)) for t in terms], rtol=1e-10)


def check_softmax_with_mpmath(weights, logits):
    with mpmath.workdps(40):
        terms = [mpmath.exp(x) for x in logits.tolist()]
        total = mpmath.fsum(terms)
        np.testing.assert_allclose(weights, [float(t / total) for t in terms], rtol=1e-10)


def rows():
    for procedure in conformance.PROCEDURES:
        job = f"Fresh process: {procedure}, failing, with its report"
        yield Row(job, python_seconds("-c", WRONG, procedure))
    through = command_seconds("test", "online_weights", "--", sys.executable, str(ADAPTER))
    yield Row("`symagg test online_weights` on the Python adapter", through)
    yield Row("`symagg vectors`, all ten suites", command_seconds("vectors", repeat=1))

    empty = pytest_seconds(UNMARKED.format(len(conformance.cases("selection"))))
    yield Row("pytest on the selection suite", pytest_seconds(MARKED), "as many empty tests", empty)
    one = UNMARKED.format(1)
    without = pytest_seconds(one, "-p", "no:symagg")
    yield Row("pytest on an unrelated test", pytest_seconds(one), "without the plugin", without)

    random = np.random.default_rng(0)
    y = random.normal(size=10_000)
    predictions = y[:, None] + random.normal(size=(10_000, 20))
    inputs = softmax(-((predictions - y[:, None]) ** 2).mean(axis=0) / 0.1), predictions, y
    ours = seconds(partial(conformance.assert_exponential_weights, *inputs, temperature=0.1))
    theirs = seconds(partial(check_with_mpmath, *inputs, 0.1), repeat=1)
    yield Row("`assert_exponential_weights`, 10,000 × 20", ours, "mpmath reference", theirs)

    logits = 5 * random.normal(size=50_000)
    ours = seconds(partial(conformance.assert_softmax, softmax(logits), logits))
    theirs = seconds(partial(check_softmax_with_mpmath, softmax(logits), logits), repeat=1)
    yield Row("`assert_softmax`, 50,000 logits", ours, "mpmath reference", theirs)
