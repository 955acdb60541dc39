"""Reports on the star algorithm, Q-aggregation and the progressive mixture."""

from __future__ import annotations

from typing import TYPE_CHECKING

from symagg.aggregation.aggregate import Aggregate
from symagg.aggregation.weights import T
from symagg.render.formulas import DIGITS, formula, number, stated
from symagg.render.report import Block, Inline, Paragraph, Report
from symagg.reports.results import aggregate_report

if TYPE_CHECKING:
    from symagg.aggregation.progressive import ProgressiveMixture
    from symagg.aggregation.q_aggregation import QAggregate
    from symagg.aggregation.star import Star


def star_report(star: Star, digits: int = DIGITS) -> Report:
    ties = f"Ties can be broken to give {len(star.ties):,} results. This one has the least risk."
    notes: list[Block] = [Paragraph(ties)] if star.ties[1:] else []
    return _report("Star algorithm", star, notes, {"ties": star.ties}, digits)


def q_aggregation_report(fit: QAggregate, digits: int = DIGITS) -> Report:
    uniqueness = (
        "The weights are unique." if fit.unique else "Of its minimisers, this has least norm."
    )
    penalty: list[Inline] = (
        [" and ", formula(T, *stated(fit.temperature, digits))] if fit.temperature else []
    )
    least = Paragraph(
        "With nu ", formula(*stated(fit.nu, digits)), *penalty, ", the least value of Q is ",
        number(fit.objective, digits), f". {uniqueness}",
    )  # fmt: skip
    data = {
        key: getattr(fit, key) for key in ("nu", "temperature", "objective", "unique", "slacks")
    }
    return _report("Q-aggregation", fit, [least], data, digits)


def progressive_report(mixture: ProgressiveMixture, digits: int = DIGITS) -> Report:
    at = Paragraph("At ", formula(T, *stated(mixture.temperature, digits)), ", on summed loss.")
    notes: list[Block] = [] if mixture.temperature == T else [at]
    data = {"temperature": mixture.temperature}
    return _report("Progressive mixture", mixture, notes, data, digits)


def _report(title: str, fit: Aggregate, notes: list[Block], data: dict, digits: int) -> Report:
    report = aggregate_report(fit, digits)
    return Report(title, [*report.blocks, *notes], {**report.data, **data})
