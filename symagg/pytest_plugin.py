"""The pytest plugin: the `symagg` marker, and the options that check documents.

pytest loads this module in every run, whatever its version. So it imports nothing of symagg until
a test asks, and uses nothing that is new in pytest.
"""

import inspect
import io
from collections import Counter
from collections.abc import Callable, Generator
from contextlib import redirect_stderr, redirect_stdout
from functools import partial
from typing import Any

import pytest

# The terminal shows this many of an implementation's failures in full.
_MOST_SHOWN = 3


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("symagg")
    group.addoption(
        "--symagg-docs", action="store_true", help="check the derivations in documents as tests"
    )
    group.addoption(
        "--symagg-strict", action="store_true", help="also fail conditional and unchecked steps"
    )


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line(
        "markers",
        "symagg(procedure, **options): run the test on each `case` of a conformance suite, "
        "and judge what it returns",
    )
    config.pluginmanager.register(_Suites(), "symagg-suites")
    if config.getoption("symagg_docs"):
        if int(pytest.__version__.partition(".")[0]) < 7:
            raise pytest.UsageError("--symagg-docs needs pytest 7 or later")
        config.pluginmanager.import_plugin("symagg.documents.collector")


class _Suites:
    """The hooks behind the marker. An implementation is a marked test with its other parameters."""

    def __init__(self) -> None:
        self._plans: dict[str, Any] = {}  # By marked function.
        self._results: dict[str, Any] = {}  # By implementation, once it has failed.
        self._diagnosed: set[str] = set()
        self._failures: dict[str, dict[str, Any]] = {}  # By test, until its report is made.

    def pytest_generate_tests(self, metafunc: pytest.Metafunc) -> None:
        marker = metafunc.definition.get_closest_marker("symagg")
        if marker is None:
            return
        from symagg.conformance.plan import Plan
        from symagg.errors import SymaggError

        name = metafunc.definition.nodeid
        if "case" not in inspect.signature(metafunc.function).parameters:
            pytest.fail(f"{name}: a test marked symagg must take an argument `case`", pytrace=False)
        try:
            plan = Plan.of(*marker.args, **marker.kwargs)
        except (SymaggError, TypeError) as error:
            raise pytest.fail.Exception(f"{name}: {error}", pytrace=False) from None
        self._plans[name] = plan, {answer.case.id: answer for answer in plan.answers}
        must_fail = pytest.mark.xfail(reason="listed in expected_failures", strict=True)
        known = plan.expected_failures
        metafunc.parametrize(
            "case",
            [
                pytest.param(case, id=case.id, marks=[must_fail] * (case.id in known))
                for case in (answer.given.copy() for answer in plan.answers)
            ],
        )

    @pytest.hookimpl(tryfirst=True)
    def pytest_pyfunc_call(self, pyfuncitem: pytest.Function) -> bool | None:
        """Call a marked test as an implementation, and judge what it returns."""
        if pyfuncitem.get_closest_marker("symagg") is None:
            return None
        from symagg.conformance.judging import attempt
        from symagg.conformance.watchdog import Watchdog

        assert pyfuncitem.parent is not None
        plan, answers = self._plans[f"{pyfuncitem.parent.nodeid}::{pyfuncitem.originalname}"]
        wanted = inspect.signature(pyfuncitem.obj).parameters
        arguments: dict[str, Any] = {k: v for k, v in pyfuncitem.funcargs.items() if k in wanted}
        answer = answers[arguments.pop("case").id]
        implementation = partial(_call, pyfuncitem.obj, arguments)
        outcome = attempt(answer, Watchdog(implementation, plan.timeout), plan.tier)
        if outcome.ok:
            return True
        if answer.case.id in plan.expected_failures:
            pytest.fail(f"{outcome.status}: {outcome.reason}", pytrace=False)
        message = self._message(pyfuncitem.nodeid, outcome, plan, implementation)
        if outcome.error is None:
            pytest.fail(message, pytrace=False)
        outcome.error.add_note(message)
        raise outcome.error

    def _message(self, test: str, outcome: Any, plan: Any, implementation: Callable) -> str:
        """A failure in full. The first that the diagnosis explains has that too."""
        from symagg.conformance.report import failure_text

        name = test.replace(outcome.case.id, "*")
        if name not in self._results:
            self._results[name] = _whole_suite(plan, implementation)
        result = self._results[name]
        explained = name not in self._diagnosed and result.explains(outcome)
        self._diagnosed |= {name} if explained else set()
        self._failures[test] = {
            "implementation": name,
            "diagnosed": explained,
            "exception": outcome.error and outcome.reason,
            "kind": outcome.kind,
        }
        return failure_text(outcome, plan.tier, result.mistake if explained else None)

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_makereport(self, item: pytest.Item) -> Generator[None, Any]:
        made = yield
        if failure := self._failures.pop(item.nodeid, None):
            # What is on a report reaches the terminal from pytest-xdist's workers too.
            report = made.get_result()
            report.symagg = failure
            # Where CI is set, pytest's short summary would repeat the whole message.
            if crash := getattr(report.longrepr, "reprcrash", None):
                crash.message = crash.message.partition("\n")[0]

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_terminal_summary(self, terminalreporter: Any) -> Generator[None, Any]:
        """One bug fails hundreds of cases. All of them count, and a few are shown."""
        stats, groups = terminalreporter.stats, dict[str, list[Any]]()
        failed = stats.get("failed", [])
        for report in failed:
            if hasattr(report, "symagg") and terminalreporter.verbosity < 2:
                groups.setdefault(report.symagg["implementation"], []).append(report)
        hidden = {id(report) for group in groups.values() for report in _hidden(group)}
        if hidden:
            stats["failed"] = [report for report in failed if id(report) not in hidden]
        yield
        if hidden:
            stats["failed"] = failed
        for name, group in groups.items():
            if more := sum(id(report) in hidden for report in group):
                terminalreporter.write_line(f"FAILED {name} - {more} more; -vv shows them all")
                if line := _commonest_exception(group):
                    terminalreporter.write_line(line)


def _call(test: Any, arguments: dict[str, Any], case: Any) -> Any:
    return test(case=case, **arguments)


def _whole_suite(plan: Any, implementation: Callable) -> Any:
    """One case cannot tell mistakes apart, so the first failure runs the whole suite once."""
    from symagg.conformance.judging import NotRunError

    def unskipped(case: Any) -> Any:
        try:
            return implementation(case)
        except pytest.skip.Exception as stop:
            raise NotRunError from stop
        except pytest.fail.Exception as stop:
            raise RuntimeError(str(stop)) from stop

    # What the other cases print would bury the output of this one.
    with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
        return plan.run(unskipped)


def _hidden(reports: list[Any]) -> list[Any]:
    """All but one report with the diagnosis, and the first few without it."""
    diagnosed = [report for report in reports if report.symagg["diagnosed"]]
    others = [report for report in reports if not report.symagg["diagnosed"]]
    return diagnosed[1:] + others[_MOST_SHOWN - bool(diagnosed) :]


def _commonest_exception(reports: list[Any]) -> str:
    raised = [report.symagg for report in reports if report.symagg["exception"]]
    for kind, count in Counter(failure["kind"] for failure in raised).most_common(1):
        reason = next(failure["exception"] for failure in raised if failure["kind"] == kind)
        return f"  The commonest exception, on {count} of its cases: {reason}"
    return ""
