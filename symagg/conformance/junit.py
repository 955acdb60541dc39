"""A suite's result as JUnit XML, with one test for each case."""

from xml.etree import ElementTree

from symagg.conformance.judging import NOT_RUN, RAISED, CaseOutcome
from symagg.conformance.report import failure_text
from symagg.conformance.results import SuiteOutcomes
from symagg.render.plain import printable

_COUNTED = {"failures": "failure", "errors": "error", "skipped": "skipped"}


def junit_xml(result: SuiteOutcomes) -> str:
    name = f"symagg.{result.outcomes[0].case.procedure}"
    root = ElementTree.Element("testsuites")
    suite = ElementTree.SubElement(root, "testsuite", name=name, tests=str(len(result.outcomes)))
    for outcome in result.outcomes:
        test = ElementTree.SubElement(suite, "testcase", classname=name, name=outcome.case.id)
        _add_verdict(test, outcome, result)
    for attribute, tag in _COUNTED.items():
        suite.set(attribute, str(len(suite.findall(f"testcase/{tag}"))))
    ElementTree.indent(root)
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + ElementTree.tostring(root, "unicode") + "\n"


def _add_verdict(test: ElementTree.Element, outcome: CaseOutcome, result: SuiteOutcomes) -> None:
    message = printable(f"{outcome.status}: {outcome.reason}")
    if outcome.status == NOT_RUN:
        ElementTree.SubElement(test, "skipped", message=message)
    elif outcome.case.id not in result.expected_failures:
        if not outcome.ok:
            tag = "error" if outcome.status == RAISED else "failure"
            verdict = ElementTree.SubElement(test, tag, type=outcome.status, message=message)
            mistake = result.mistake if outcome is result.smallest_explained else None
            verdict.text = failure_text(outcome, result.tier, mistake)
    elif outcome.ok:
        ElementTree.SubElement(test, "failure", message="expected to fail, but passed")
    else:
        ElementTree.SubElement(test, "skipped", message=f"expected failure; {message}")
