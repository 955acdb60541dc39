"""What the reports on a problem share: its candidates by name, and tables of values for them."""

import math
from collections.abc import Sequence
from typing import Any

import sympy

from symagg.aggregation.dataset import Dataset
from symagg.aggregation.steps.notation import member
from symagg.exact.digits import double
from symagg.render.formulas import decimal, formula, is_plain, is_short
from symagg.render.plain import counted
from symagg.render.report import Block, Inline, Paragraph, ReportTable, Text, joined

FEW = 12
MAX_LISTED = 40
# A formula longer than this, in characters, is left to the result's attributes and to JSON.
LONGEST_FORMULA = 160


def label(problem: Dataset, index: int) -> Inline:
    """The candidate's name, or `f_j` if it was given none."""
    name = problem.names[index]
    return formula(member("f", index)) if name == f"f{index + 1}" else name


def enumeration(items: Sequence[Inline]) -> list[Inline]:
    """Items with commas between them. Of a great many, the first and the count of the rest."""
    pieces = joined(items[:MAX_LISTED])
    return [*pieces, f" and {len(items) - MAX_LISTED:,} more"] if items[MAX_LISTED:] else pieces


def fits_a_line(value: Any) -> bool:
    if value.has(sympy.Piecewise):
        return sympy.count_ops(value) < LONGEST_FORMULA and len(str(value)) <= LONGEST_FORMULA
    return is_short(value, LONGEST_FORMULA)


def columns(title: str, values: Sequence[Any], digits: int) -> list[list[Text]]:
    """Headed columns for some values: exact if all are short, and decimal unless all are plain."""
    if any(value.free_symbols for value in values):
        cells = (formula(v) if fits_a_line(v) else "(long)" for v in values)
        return [[title, *cells]]
    if all(map(is_plain, values)):
        return [[title, *map(formula, values)]]
    decimals = [decimal(value, digits) for value in values]
    if all(map(is_short, values)):
        return [[title, *map(formula, values)], ["decimal", *decimals]]
    return [[title, *decimals]]


def candidate_table(
    problem: Dataset, shown: Sequence[int], values: list[list[Text]], left_out: str
) -> list[Block]:
    """A row for each candidate shown. `left_out` describes the others, if there are any."""
    names = ["candidate", *(problem.names[j] for j in shown)]
    header, *rows = zip(names, *values, strict=True)
    blocks: list[Block] = [ReportTable(header, rows)]
    if others := len(problem.names) - len(shown):
        blocks.append(Paragraph(f"Not listed: {counted(others, 'candidate')} {left_out}."))
    return blocks


def best_candidates(problem: Dataset, count: int = MAX_LISTED) -> list[int]:
    """The positions of those of least risk, or for symbolic data of the first."""
    everyone = range(len(problem.names))
    if len(everyone) <= count or not problem.is_numeric:
        return list(everyone[:count])
    if problem.score == "squared":
        return leading(problem.exact_risks, count)
    return leading(
        [double(r) if r.is_finite is not False else math.inf for r in problem.risks], count
    )


def leading(ranks: Sequence[Any], count: int = MAX_LISTED) -> list[int]:
    """The positions of the least ranks, in their own order."""
    return sorted(sorted(range(len(ranks)), key=ranks.__getitem__)[:count])
