"""The table of each procedure's risk, on the data and on any test data."""

from collections.abc import Iterator
from typing import Any

from symagg.aggregation.constraints import SIMPLEX, Model
from symagg.aggregation.stored import problem_data
from symagg.aggregation.summary import Summary
from symagg.errors import UndecidedError
from symagg.render.formulas import DIGITS, decimal
from symagg.render.plain import counted
from symagg.render.report import Block, Paragraph, Report, ReportTable, Text
from symagg.reports.candidates import enumeration
from symagg.reports.results import source_data


def summary_report(summary: Summary, digits: int = DIGITS, model: Model = SIMPLEX) -> Report:
    """With test data, the JSON has the weights too, so that `symagg verify` can recheck them."""
    test = summary.test
    risks = [summary.risks, summary.test_risks] if test else [summary.risks]
    rows = [
        [entrant.title, *(_cell(column.get(entrant.key), digits) for column in risks)]
        for entrant in summary.entrants
    ]
    header: list[Text] = ["procedure", "risk", "test risk"]
    blocks = [ReportTable(header[: len(risks) + 1], rows), *_notes(summary)]
    data: dict[str, object] = {
        "schema": "symagg.summary/1",
        "names": summary.problem.names,
        "summary": {entrant.key: _member(summary, entrant.key) for entrant in summary.entrants},
    }
    if test:
        data["test"] = {"source": source_data(test), "problem": lambda: problem_data(test, model)}
    return Report("Summary", blocks, data)


def _cell(risk: Any, digits: int) -> Text:
    try:
        return "none" if risk is None else decimal(risk, digits)
    except UndecidedError:
        return "undecided"


def _notes(summary: Summary) -> Iterator[Block]:
    if test := summary.test:
        size = counted(test.n, "row") if test.n else "a Gram matrix"
        place = f", {test.source.path}," if test.source else ""
        best = summary.fits["hindsight"].weights.index(1)
        yield Paragraph(
            f"The test data{place} have {size}. Only the best candidate in hindsight, "
            f"{test.names[best]}, was chosen on them."
        )
        if test.source and (skipped := test.source.skipped):
            yield Paragraph("Skipped in the test data: ", *enumeration(skipped), ".")
    for entrant in summary.entrants:
        if isinstance(entrant.fit, str):
            yield Paragraph(f"{entrant.title}: {entrant.fit}.")


def _member(summary: Summary, key: str) -> dict[str, object]:
    if key not in summary.fits:
        return {"risk": None, "reason": summary.result(key)}
    member: dict[str, object] = {"risk": summary.risks[key]}
    if summary.test:
        member |= {"test_risk": summary.test_risks[key], "weights": summary.fits[key].weights}
    return member
