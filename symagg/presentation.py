"""The `Presenter` of the library's results, which `symagg` hands to `display`.

Imports are late, so that showing one kind of result does not load the others.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, cast

if TYPE_CHECKING:
    from symagg.display import Displayed
    from symagg.documents.results import CheckResult
    from symagg.render.plot import Plot
    from symagg.render.report import Report


def report(result: Displayed) -> Report:
    from symagg.aggregation.result import AggregationResult

    if isinstance(result, AggregationResult):
        from symagg.reports.dispatch import report_of

        return report_of(result)
    from symagg.prover.verdict import Verdict

    if isinstance(result, Verdict):
        from symagg.reports.verdict import verdict_report

        return verdict_report(result)
    from symagg.documents.outputs.report import check_report

    return check_report(cast("CheckResult", result))


def plot(result: Displayed) -> Plot | None:
    from symagg.aggregation.result import AggregationResult

    if not isinstance(result, AggregationResult):
        return None
    from symagg.reports.dispatch import plot_of

    return plot_of(result)
