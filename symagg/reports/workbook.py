"""A notebook that solves a problem with the library, as `symagg solve` does."""

import textwrap
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import sympy

from symagg.aggregation.constraints import SIMPLEX
from symagg.aggregation.data import expressions
from symagg.aggregation.dataset import Dataset
from symagg.aggregation.solution import Solution
from symagg.aggregation.table import WeightRow
from symagg.exact.numbers import exact_text
from symagg.render.report import Block, CodeListing, Paragraph, Report, ReportHeading
from symagg.reports.derivation import step_blocks

# A problem from a file with more values than this is loaded again, and not written out.
MAX_WRITTEN_VALUES = 100_000

_MAKERS = {
    "predictions": "Problem",
    "log-likelihoods": "Problem.from_log_likelihoods",
    "a Gram matrix": "Problem.from_gram",
}
_PLOT = """\
from importlib.util import find_spec

{}.plot() if find_spec("matplotlib") else None"""
_IDENTITIES = (
    "from symagg.aggregation.identities import identities\n\n"
    "{identity.statement: identity.status for identity in identities(problem)}"
)


def workbook(solution: Solution, load_options: Mapping, test_options: Mapping) -> Report:
    """Users' names and paths enter the code only as string literals."""
    problem, model, fits = solution.problem, solution.model, solution.summary.fits
    options = (
        "" if model == SIMPLEX else f"constraint={model.constraint!r}, intercept={model.intercept}"
    )
    sections: dict[str, list[str]] = {}
    if not isinstance(table := solution.table, str):
        temperatures = _list(repr(_temperature(row)) for row in table.rows)
        sections["Exponential weights"] = [
            "problem.exponential_weights()",
            f"problem.table({temperatures}, digits={table.digits})",
        ]
    calls = {
        "model_averaging": ['problem.exponential_weights(1, loss="sum")', _PLOT.format("problem")],
        "best_temperature": ["best = problem.best_temperature()\nbest", _PLOT.format("best")],
        "selection": ["problem.select()"],
        "least_squares": [f"problem.least_squares({options})"],
        "stacking": ["problem.stacking()"],
    }
    for entrant in solution.summary.entrants:
        if entrant.key in calls and entrant.key in fits:
            sections[entrant.title] = calls[entrant.key]
    if test := solution.summary.test:
        arguments = ", ".join(filter(None, ["test", options]))
        sections["Test data"] = [
            f"{_construction('test', test, test_options)}\nproblem.on({arguments})"
        ]
    if solution.identities:
        sections["Identities"] = [_IDENTITIES]
    blocks: list[Block] = [
        Paragraph("Run the cells in order. Every result is exact, or correctly rounded."),
        CodeListing(f"{_construction('problem', problem, load_options)}\nproblem", "python"),
    ]
    for title, cells in sections.items():
        blocks += [ReportHeading(title), *(CodeListing(cell, "python") for cell in cells)]
    if solution.steps:
        blocks += [ReportHeading("Derivation"), *step_blocks(solution.steps)]
    return Report("An aggregation problem", blocks)


def _construction(variable: str, problem: Dataset, load_options: Mapping[str, object]) -> str:
    if problem.source and problem.n * len(problem.names) > MAX_WRITTEN_VALUES:
        passed = [f"{key}={value!r}" for key, value in load_options.items() if value is not None]
        arguments = ", ".join([repr(str(Path(problem.source.path).resolve())), *passed])
        return f"from symagg import load\n\n{variable} = load({arguments})"
    given = problem.given
    vectors: list[Any] = [list(expressions(vector)) for vector in given.vectors]
    for j, i in [] if given.impossible is None else np.argwhere(given.impossible):
        vectors[j][i] = -sympy.oo
    named = zip(problem.names, vectors, strict=True)
    lines = ["{", *(f"    {name!r}: {_numbers(values)}," for name, values in named), "},"]
    if given.form == "predictions":
        lines[:1] = [f"y={_numbers(problem.y)},", "candidates={"]
        lines += ['score="log",'] * (problem.score == "log")
    if len(set(problem.prior)) > 1:
        lines.append(f"prior={_numbers(problem.prior)},")
    if problem.is_population:
        lines.append(f"probabilities={_numbers(problem.probabilities)},")
    arguments = "\n".join(f"    {line}" for line in lines)
    return f"from symagg import Problem\n\n{variable} = {_MAKERS[given.form]}(\n{arguments}\n)"


def _temperature(row: WeightRow) -> str:
    """Text that the library reads as a number, which a formula is not."""
    exact = row.exact_temperature
    return exact_text(exact) if exact.is_Rational else str(row.temperature)


def _numbers(values: Iterable[Any]) -> str:
    return _list(
        str(v) if v.is_Integer and abs(v) < 10**18 else repr(exact_text(v)) for v in values
    )


def _list(items: Iterable[str]) -> str:
    rows = textwrap.wrap(", ".join(items), 80, break_long_words=False, break_on_hyphens=False)
    return "[" + "\n            ".join(rows) + "]"
