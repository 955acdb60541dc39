"""Reports on exponential weights: their closed form, a table of them, and the best temperature."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from symagg.aggregation.aggregate import q
from symagg.aggregation.dataset import Dataset
from symagg.aggregation.exponential import ExponentialWeights
from symagg.aggregation.log_table import table_by_score
from symagg.aggregation.steps import general_weight
from symagg.aggregation.steps.notation import F_T, T, risk_of, weight_at
from symagg.aggregation.table import WeightRow, WeightTable
from symagg.exact.numbers import rational
from symagg.render.formulas import DIGITS, equation, formula, is_short, number, stated
from symagg.render.plain import counted
from symagg.render.report import (
    Block,
    Inline,
    Numeral,
    Paragraph,
    Report,
    ReportTable,
    Text,
    joined,
)
from symagg.reports.candidates import (
    FEW,
    LONGEST_FORMULA,
    best_candidates,
    candidate_table,
    enumeration,
    leading,
)
from symagg.reports.results import aggregate_report, compact, description, source_data, weight_table

if TYPE_CHECKING:
    from symagg.aggregation.temperature.best import BestTemperature
    from symagg.aggregation.temperature.minimum import Minimum

# With more candidates, the weights and risk are given as decimals: a risk has M² terms.
MAX_CLOSED_FORM = 6


def exponential_report(aggregate: ExponentialWeights, digits: int = DIGITS) -> Report:
    """Exponential weights in the symbol T, or at a temperature."""
    problem, temperature = aggregate.problem, aggregate.temperature
    summed = ", on summed loss" * (aggregate.loss != "mean")
    if str(temperature) == "T" and not summed:
        blocks, data = list(closed_forms(aggregate)), closed_form_data(aggregate)
    else:
        blocks = [Paragraph("At ", formula(T, *stated(temperature, digits)), f"{summed}:")]
        if _has_many_terms(aggregate) and not temperature.free_symbols:
            scale = problem.n if summed else 1
            values, data = _tabulated(problem, temperature / scale, digits)
        else:
            report = aggregate_report(aggregate, digits)
            values, data = list(report.blocks), dict(report.data)
        blocks += values
    about = {"names": problem.names, "temperature": temperature, "loss": aggregate.loss}
    return Report("Exponential weights", blocks, {"schema": "symagg.aggregate/1", **about, **data})


def closed_forms(aggregate: ExponentialWeights) -> Iterator[Block]:
    """The weights as functions of T where they are short, and else their definition."""
    weights = aggregate.weights
    if len(weights) > MAX_CLOSED_FORM or not all(
        is_short(w, LONGEST_FORMULA // 2) for w in weights
    ):
        weight, definition = general_weight()
        yield equation(weight, "=", definition)
        return
    yield from (equation(weight_at(j), "=", weight) for j, weight in enumerate(weights))
    squared = aggregate.problem.score == "squared"
    if len(weights) == 2 and squared and is_short(aggregate.risk_in_q, LONGEST_FORMULA):
        risk = risk_of(F_T, aggregate.problem.is_population)
        yield Paragraph("Write ", formula(q, "=", weight_at(1)), ". The aggregate's risk is")
        yield equation(risk, "=", aggregate.risk_in_q)


def closed_form_data(aggregate: ExponentialWeights) -> dict[str, object]:
    """The weights before they are normalised, and for a few candidates the rest in closed form."""
    data: dict[str, object] = {"unnormalised": aggregate.masses}
    squared = aggregate.problem.score == "squared"
    if len(aggregate.weights) <= MAX_CLOSED_FORM:
        data["weights"] = aggregate.weights
        data |= {"risk": lambda: aggregate.risk} if squared else {}
    if len(aggregate.weights) == 2 and squared:
        data["risk_in_q"] = aggregate.risk_in_q
    return data


def table_report(values: WeightTable, most: int | None = None) -> Report:
    """A row for each temperature. `most` keeps the weights of only so many candidates."""
    problem = values.problem
    everyone = range(len(problem.names))
    shown = best_candidates(problem, most) if most else everyone
    header: list[Text] = [formula(T), *(problem.names[j] for j in shown), "risk"]
    rows = [
        [_temperature(row), *(_cell(row.weights[j]) for j in shown), _cell(row.risk)]
        for row in values.rows
    ]
    caption = "The weight of each candidate"
    if len(shown) < len(everyone):
        caption = f"The weights of the {counted(len(shown), 'candidate')} of least risk"
    caption += f", and the aggregate's risk, to {counted(values.digits, 'significant digit')}:"
    data = {
        "schema": "symagg.table/1",
        "names": problem.names,
        "digits": values.digits,
        "rows": lambda: [
            {"temperature": row.exact_temperature, **_row_data(row)} for row in values.rows
        ],
    }
    return Report("", [ReportTable(header, rows, caption)], data, values.digits)


def sourced_table_report(values: WeightTable) -> Report:
    """The table, after what it rests on: the columns used and skipped, and any prior."""
    problem, report = values.problem, table_report(values)
    blocks: list[Block] = [*description(problem)]
    if len(set(problem.prior)) > 1:
        blocks.append(
            Paragraph("Prior, normalised: ", *enumeration([*map(compact, problem.prior)]), ".")
        )
    data = {**report.data, "source": source_data(problem), "prior": problem.prior}
    return replace(report, blocks=[*blocks, *report.blocks], data=data)


def best_temperature_report(best: BestTemperature, digits: int = DIGITS) -> Report:
    """The best temperature with its weights and risk, or why there is none."""
    decided = best.status != "undecided"
    data: dict[str, object] = {
        "schema": "symagg.best_temperature/1",
        "names": best.problem.names,
        "status": best.status,
        "attained": best.attained,
    }
    blocks: list[Block] = [Paragraph(*finding(best, digits))]
    if not decided:
        data |= {"reason": best.reason, "enclosures": best.enclosures}
        return Report("Best temperature", blocks, data)
    blocks += weight_table(best.problem, best.weights, digits, FEW)
    blocks.append(Paragraph("Risk ", number(best.risk, digits), "."))
    data |= {"temperature": best.temperature, "temperatures": best.temperatures}
    return Report("Best temperature", blocks, data | {"weights": best.weights, "risk": best.risk})


def finding(best: Minimum, digits: int) -> list[Inline]:
    """In words, where the risk is least."""
    if best.status == "undecided":
        ranges = [
            piece
            for low, high in best.enclosures
            for piece in (" or ", "between ", number(low, digits), " and ", number(high, digits))
        ]
        return [f"Undecided: {best.reason}. Every best temperature lies ", *ranges[1:], "."]
    if best.flat:
        return ["The risk is flat: it is the same at every temperature."]
    if not best.attained:
        ends = joined([formula(T, "→", end) for end in best.temperatures], " and as ")
        return ["The infimum is not attained: the risk approaches it as ", *ends, "."]
    places = joined([formula(T, *stated(t, digits)) for t in best.temperatures], " and at ")
    tie = ". These minima tie exactly. At the first:" if best.temperatures[1:] else "."
    return ["The risk is least at ", *places, tie]


def _has_many_terms(aggregate: ExponentialWeights) -> bool:
    problem = aggregate.problem
    finite = not (aggregate.temperature.is_zero or aggregate.temperature.is_infinite)
    many = len(problem.names) > MAX_CLOSED_FORM
    if problem.score == "log":
        many = not all(weight.is_Rational for weight in aggregate.weights)
    return problem.is_rational and finite and many


def _tabulated(
    problem: Dataset, temperature: Any, digits: int
) -> tuple[list[Block], dict[str, object]]:
    """The weights and the risk at one temperature, as decimals."""
    (row,) = table_by_score(problem, [temperature], digits).rows
    shown = leading([-weight for weight in row.weights])
    column: list[Text] = ["weight", *(_cell(row.weights[j]) for j in shown)]
    blocks = candidate_table(problem, shown, [column], "whose weights are the smallest")
    blocks.append(Paragraph("Risk ", formula("≈", _cell(row.risk)), "."))
    return blocks, _row_data(row)


def _row_data(row: WeightRow) -> dict[str, object]:
    return {"weights": [_cell(weight) for weight in row.weights], "risk": _cell(row.risk)}


def _cell(value: Any) -> Numeral:
    return Numeral(str(value))


def _temperature(row: WeightRow) -> Numeral:
    """Without the zeros that pad a short decimal, where that decimal is the exact value."""
    shown, exact = str(row.temperature), row.exact_temperature
    mantissa, mark, exponent = shown.partition("e")
    if exact.is_Rational and "." in mantissa and rational(shown) == rational(exact):
        shown = mantissa.rstrip("0").removesuffix(".") + mark + exponent
    return Numeral(shown)
