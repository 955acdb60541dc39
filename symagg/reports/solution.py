"""The report of `symagg solve`: a summary, and the reports of its parts one after another."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from symagg.aggregation.aggregate import Aggregate
from symagg.aggregation.identities import Identity
from symagg.aggregation.problem import Problem
from symagg.aggregation.solution import Solution
from symagg.aggregation.stored import problem_data
from symagg.aggregation.symbolic.cases import SymbolicOptimum
from symagg.certificate import SCHEMA
from symagg.render.report import (
    Block,
    Items,
    Paragraph,
    Report,
    ReportHeading,
    status_word,
)
from symagg.reports.derivation import step_blocks, step_data
from symagg.reports.results import (
    least_squares_report,
    problem_report,
    selection_report,
    source_data,
    stacking_report,
)
from symagg.reports.summary import summary_report
from symagg.reports.symbolic import cases_report
from symagg.reports.temperature import best_temperature_report, exponential_report, table_report

MAX_TABLE_COLUMNS = 6

# The procedures that get a section, in order: the title, and what reports on a result.
_SECTIONS: dict[str, tuple[str, Callable[[Any, int], Report]]] = {
    "model_averaging": ("Bayesian model averaging", exponential_report),
    "best_temperature": ("Best temperature", best_temperature_report),
    "selection": ("Selection", selection_report),
    "least_squares": ("Least squares", least_squares_report),
    "stacking": ("Stacking", stacking_report),
}


def solution_report(solution: Solution) -> Report:
    """Its JSON extends that of least squares or of stacking, so `symagg verify` rechecks it."""
    problem, digits = solution.problem, solution.digits
    summary = summary_report(solution.summary, digits, solution.model)
    parts = [summary, problem_report(problem, digits)]
    data: dict[str, object] = {
        "schema": SCHEMA,
        "source": source_data(problem),
        "names": problem.names,
        "risks": problem.risks,
        "summary": summary.data["summary"],
    }
    if isinstance(solution.table, str):
        parts.append(_refusal("Exponential weights", solution.table))
    else:
        weights = exponential_report(problem.exponential_weights(), digits)
        table = table_report(solution.table, MAX_TABLE_COLUMNS)
        parts.append(replace(weights, blocks=[*weights.blocks, *table.blocks]))
        data |= {"exponential_weights": _member(weights), "table": _member(table)}
    results = {entrant.key: entrant.fit for entrant in solution.summary.entrants}
    for key, report in _procedures(results, digits):
        parts.append(report)
        data[key] = _member(report, key)
    if solution.identities:
        parts.append(Report("Identities", list(_identities(solution.identities))))
        data["identities"] = {identity.name: identity.status for identity in solution.identities}
    if solution.steps:
        parts.append(Report("Derivation", step_blocks(solution.steps)))
        data["steps"] = lambda: step_data(solution.steps)
    data["problem"] = lambda: problem_data(problem, solution.model)
    if solution.summary.test:
        data["test"] = summary.data["test"]
    return Report("", _sections(parts), data, digits)


def csv_report(solution: Solution) -> Report:
    """The one table that a CSV file can hold."""
    if solution.summary.test or isinstance(solution.table, str):
        return summary_report(solution.summary, solution.digits)
    return table_report(solution.table)


def symbolic_report(problem: Problem, results: dict[str, Aggregate | str], digits: int) -> Report:
    """As much of a solution as a problem has while its symbols have no values."""
    risks = problem_report(problem, digits)
    weights = exponential_report(problem.exponential_weights(), digits)
    parts = [risks, weights]
    data = {**risks.data, "source": source_data(problem), "exponential_weights": _member(weights)}
    for key, report in _procedures(results, digits):
        parts.append(report)
        data[key] = _member(report, key)
    return Report("", _sections(parts), data, digits)


def _procedures(results: dict[str, Aggregate | str], digits: int) -> Iterator[tuple[str, Report]]:
    for key, (title, report) in _SECTIONS.items():
        if isinstance(result := results.get(key), str):
            yield key, _refusal(title, result)
        elif isinstance(result, SymbolicOptimum):
            yield key, cases_report(result, digits)
        elif result is not None:
            made = report(result, digits)
            yield key, made if made.title.startswith(title) else replace(made, title=title)


def _refusal(title: str, reason: str) -> Report:
    data = {"status": "undecided", "attained": None, "reason": reason}
    return Report(title, [Paragraph(f"Undecided: {reason}.")], data)


def _sections(parts: list[Report]) -> list[Block]:
    return [block for part in parts for block in (ReportHeading(part.title), *part.blocks)]


def _member(report: Report, key: str = "") -> object:
    """What a part's own JSON adds to the whole. A stored result has it under its key."""
    if key in report.data:
        return report.data[key]
    return {name: value for name, value in report.data.items() if name not in ("schema", "names")}


def _identities(identities: tuple[Identity, ...]) -> Iterator[Block]:
    yield Paragraph("For these data and every positive temperature, by an exact zero test:")
    yield Items([(status_word(each.status), f": {each.statement}") for each in identities])
