"""Reports on a sampling distribution, and on the temperature of least expected risk."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import sympy

from symagg.aggregation.sampling.distribution import Sampling
from symagg.aggregation.sampling.expected_temperature import ExpectedMinimum
from symagg.aggregation.sampling.outcome import Outcome
from symagg.aggregation.sampling.worse import count_conditions
from symagg.aggregation.weights import T
from symagg.render.formulas import DIGITS, decimal, formula, is_short, number
from symagg.render.plain import counted
from symagg.render.report import (
    Block,
    Inline,
    Paragraph,
    Report,
    ReportHeading,
    ReportTable,
    Text,
    joined,
)
from symagg.reports.candidates import LONGEST_FORMULA, MAX_LISTED, label
from symagg.reports.results import description, source_data
from symagg.reports.temperature import finding

LEVELS = ("0.05", "0.5", "0.95")
# A probability in more pieces than this is slow to write out, and nobody reads it.
_MOST_CONDITIONS = 100
_WORSE = "probability_worse_than_best"


def sampling_report(
    result: Sampling, digits: int = DIGITS, levels: Sequence[Any] = LEVELS
) -> Report:
    """The outcomes, the likeliest if they are many, and the summaries of their risks."""
    titles = _titles(result)
    summary = [
        (key, title, getattr(result, key))
        for key, title in titles.items()
        if not result.has_long_formulas
    ]
    quantiles = {level: result.quantile(level) for level in levels if result.is_numeric}
    pieces = [v for key, _, v in summary if key == _WORSE and v.has(sympy.Piecewise)]
    whole = {title: value for _, title, value in summary if value not in pieces}
    long = [t for t, v in whole.items() if v.free_symbols and not is_short(v, LONGEST_FORMULA)]
    long = list(titles.values()) if result.has_long_formulas else long
    rows = [[t, shown(v, digits)] for t, v in whole.items() if t not in long]
    rows += [[f"{level} quantile of the risk", shown(v, digits)] for level, v in quantiles.items()]
    blocks: list[Block] = [
        *description(result.problem),
        Paragraph(
            *settings(result.procedure.title, result.options), f", on samples of {result.n:,}."
        ),
        *_outcome_blocks(result, digits),
    ]
    if rows:
        blocks.append(ReportTable(["quantity", "value"], rows))
    blocks += [_pieces_table(value, digits) for value in pieces]
    if long:
        blocks.append(Paragraph(f"Formulas too long to show, which JSON has: {', '.join(long)}."))
    data = {
        "schema": "symagg.sampling/1",
        "source": source_data(result.problem),
        "names": result.problem.names,
        "probabilities": result.problem.probabilities,
        "procedure": result.name,
        "options": result.options,
        "n": result.n,
        **{key: partial(getattr, result, key) for key in titles},
        "quantiles": [{"level": str(level), "risk": risk} for level, risk in quantiles.items()],
        "outcomes": lambda: list(map(_outcome_data, result.outcomes)),
    }
    return Report("Sampling distribution", blocks, data, max(digits, 17))


def with_best_temperature(report: Report, best: ExpectedMinimum, digits: int) -> Report:
    extra = expected_minimum_report(best, digits)
    data = {**report.data, "best_temperature": extra.data}
    return replace(
        report, blocks=[*report.blocks, ReportHeading(extra.title), *extra.blocks], data=data
    )


def every_outcome_report(result: Sampling, digits: int) -> Report:
    """One table of decimals, for a spreadsheet."""
    return Report("", [_outcome_table(result, result.outcomes, digits, exact=False)])


def expected_minimum_report(best: ExpectedMinimum, digits: int = DIGITS) -> Report:
    blocks: list[Block] = [Paragraph(*finding(best, digits))]
    data = {"schema": "symagg.expected_temperature/1", "n": best.n, "status": best.status}
    if best.attained is None:
        data |= {"attained": None, "reason": best.reason, "enclosures": best.enclosures}
    else:
        blocks.append(Paragraph("Expected risk ", number(best.risk, digits), "."))
        data |= {"attained": best.attained, "temperature": best.temperature}
        data |= {"temperatures": best.temperatures, "expected_risk": best.risk}
    return Report("Best temperature for the expected risk", blocks, data)


def settings(title: str, options: dict[str, sympy.Expr]) -> list[Inline]:
    """A procedure with the values of its options."""
    pieces: list[Inline] = ["Procedure: ", title]
    for key, value in options.items():
        pieces += [f", {key} ", formula(value) if value == T else number(value)]
    return pieces


def shown(value: sympy.Expr, digits: int) -> Inline:
    """A number with its decimal, or a formula unless it is long."""
    if not value.free_symbols:
        return number(value, digits)
    return formula(value) if is_short(value, LONGEST_FORMULA) else "(long)"


def cell(value: sympy.Expr, digits: int, exact: bool) -> Inline:
    """The short exact form, or the decimal. A spreadsheet gets decimals and whole formulas."""
    if value.free_symbols:
        return shown(value, digits) if exact else formula(value)
    return (
        formula(value)
        if exact and value.is_Rational and is_short(value, 13)
        else decimal(value, digits)
    )


def _titles(result: Sampling) -> dict[str, str]:
    """Each quantity that the result's symbols allow, by its attribute."""
    titles = {
        "expected_risk": "expected risk",
        "expected_empirical_risk": "expected empirical risk",
        "optimism": "optimism",
        "excess_over_best_candidate": "excess over the best candidate",
    }
    if result.problem.is_numeric or len(result.problem.names) == 2:
        titles["excess_over_best_mixture"] = "excess over the best mixture"
    if result.is_numeric or (
        result.has_rational_weights and count_conditions(result.outcomes) <= _MOST_CONDITIONS
    ):
        titles[_WORSE] = "probability of worse than the best candidate"
    return titles


def _pieces_table(probability: sympy.Expr, digits: int) -> ReportTable:
    rows: list[list[Text]] = []
    for term in sympy.Add.make_args(probability):
        if isinstance(term, sympy.Piecewise):
            value, condition = term.args[0]
            where = joined(map(formula, sympy.ordered(sympy.Or.make_args(condition))), " or ")
            rows.append([shown(value, digits), where])
        else:
            rows.append([shown(term, digits), "always"])
    caption = "The probability of worse than the best candidate is the sum of these terms:"
    return ReportTable(["term", "counted if"], rows, caption)


def _outcome_blocks(result: Sampling, digits: int) -> Iterator[Block]:
    outcomes = result.outcomes
    listed: Sequence[Outcome] = outcomes[:MAX_LISTED]
    if outcomes[MAX_LISTED:] and result.problem.is_numeric:
        likeliest = set(sorted(outcomes, key=lambda outcome: -outcome.mass)[:MAX_LISTED])
        listed = [outcome for outcome in outcomes if outcome in likeliest]
    yield _outcome_table(result, listed, digits, exact=True)
    if left := len(outcomes) - len(listed):
        which = "that are no likelier" if result.problem.is_numeric else "after these"
        yield Paragraph(f"Not listed: {counted(left, 'outcome')} {which}. JSON and CSV have all.")


def _outcome_table(
    result: Sampling, outcomes: Sequence[Outcome], digits: int, exact: bool
) -> ReportTable:
    names = [label(result.problem, j) for j in range(len(result.problem.names))]
    drawn = "rows drawn" if result.procedure.ordered else "counts"
    rows: list[list[Text]] = []
    for o in outcomes:
        sample = [row + 1 for row in o.sequence] if o.sequence else o.counts
        values = o.probability, *o.weights, o.empirical_risk, o.population_risk
        rows.append([" ".join(map(str, sample)), *(cell(v, digits, exact) for v in values)])
    return ReportTable([drawn, "probability", *names, "empirical risk", "population risk"], rows)


def _outcome_data(outcome: Outcome) -> dict[str, object]:
    keys = "counts", "sequence", "probability", "weights", "empirical_risk", "population_risk"
    return {key: getattr(outcome, key) for key in keys}
