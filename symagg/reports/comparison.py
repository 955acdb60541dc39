"""The table and the plot that compare procedures as the sample grows."""

import sympy

from symagg.aggregation.sampling.comparison import ProcedureComparison
from symagg.errors import SymaggError
from symagg.exact.digits import decimal_text
from symagg.render.formulas import DIGITS, decimal, number
from symagg.render.plot import Panel, Plot, Series
from symagg.render.report import Block, Paragraph, Report, ReportTable, Text
from symagg.reports.results import description, source_data
from symagg.reports.sampling import cell, settings


def comparison_report(
    comparison: ProcedureComparison, digits: int = DIGITS, exact: bool = True
) -> Report:
    """A row for each size, and a column of expected risks for each procedure."""
    problem = comparison.population.problem
    columns: list[list[Text]] = [["n", *comparison.sizes]]
    notes: list[Block] = []
    for one in comparison.series.values():
        columns.append([one.title, *(cell(risk, digits, exact) for risk in one.expected_risks)])
        if one.temperatures:
            columns.append(["at its best T", *(decimal(t, digits) for t in one.temperatures)])
        elif one.options:
            notes.append(Paragraph(*settings(one.title, one.options), "."))
    header, *rows = zip(*columns, strict=True)
    bounds = _bounds(comparison)
    notes += [
        Paragraph(f"Risk of the {name}: ", number(v, digits), ".") for name, v in bounds.items()
    ]
    data = {
        "schema": "symagg.comparison/1",
        "source": source_data(problem),
        "names": problem.names,
        "probabilities": problem.probabilities,
        "sizes": comparison.sizes,
        "procedures": {name: vars(one) for name, one in comparison.series.items()},
        **{f"{name.replace(' ', '_')}_risk": value for name, value in bounds.items()},
    }
    table = ReportTable(header, rows, "The expected population risk on samples of size n:")
    return Report("Comparison", [*description(problem), table, *notes], data, max(digits, 17))


def comparison_plot(comparison: ProcedureComparison) -> Plot:
    """Expected risk against n, with the risks of the best candidate and the best mixture."""
    sizes, compared = comparison.sizes, comparison.series.values()
    if not (bounds := _bounds(comparison)) or any(
        risk.free_symbols for one in compared for risk in one.expected_risks
    ):
        raise SymaggError("a plot needs numbers, but an expected risk has a symbol in it")
    series = [
        Series(
            one.title + ", best T" * bool(one.temperatures),
            sizes,
            list(map(_float, one.expected_risks)),
            "line" if sizes[1:] else "points",
        )
        for one in compared
    ]
    ends = (sizes[0], sizes[-1]) if sizes[1:] else (sizes[0] - 0.5, sizes[0] + 0.5)
    series += [Series(name, ends, [_float(risk)] * 2, "dashed") for name, risk in bounds.items()]
    return Plot(
        "sample size n", [Panel("expected risk", series)], log_x=sizes[-1] >= 100 * sizes[0]
    )


def _bounds(comparison: ProcedureComparison) -> dict[str, sympy.Expr]:
    population = comparison.population
    if not population.problem.is_numeric:
        return {}
    return {
        "best candidate": population.best_candidate_risk,
        "best mixture": population.best_mixture_risk,
    }


def _float(value: sympy.Expr) -> float:
    return float(decimal_text(value, 17))
