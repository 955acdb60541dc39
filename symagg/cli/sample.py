"""`symagg sample`: the exact sampling distribution of a procedure, or a comparison of several."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Annotated

import typer

from symagg.cli import problem_options as given
from symagg.cli.output import Formats, Output, PlotFile, plot_destination
from symagg.cli.progress import progress
from symagg.errors import SymaggError

if TYPE_CHECKING:
    from symagg.aggregation.problem import Problem
    from symagg.aggregation.sampling.distribution import Sampling
    from symagg.render.report import Report

FORMATS = Formats("text", "markdown", "latex", "json", "csv")

Sizes = Annotated[
    list[str],
    typer.Option(
        "--size", "--n", "-n", metavar="SIZES", help="The sample size, or several: 1-10,20,40"
    ),
]
Procedures = Annotated[
    list[str] | None,
    typer.Option(
        "--procedure",
        "-p",
        metavar="NAMES",
        help="selection, least_squares, exponential_weights, star, q_aggregation or "
        "progressive_mixture. Several, or none, are compared.",
    ),
]
Temperature = Annotated[
    str | None,
    typer.Option(
        "--temperature",
        "-T",
        metavar="NUMBER",
        help="Without it, exponential weights find the best. "
        "For Q-aggregation, it weighs the prior.",
    ),
]
Nu = Annotated[
    str | None, typer.Option("--nu", metavar="NUMBER", help="For Q-aggregation; by default 1/2.")
]
Quantiles = Annotated[
    str | None,
    typer.Option("--quantiles", metavar="LEVELS", help="Of the risk; by default 0.05,0.5,0.95."),
]
Symbolic = Annotated[
    bool, typer.Option("--symbolic", help="Give two rows the probabilities 1 - p and p.")
]


def command(
    size: Sizes,
    file: given.File = None,
    procedure: Procedures = None,
    temperature: Temperature = None,
    nu: Nu = None,
    quantiles: Quantiles = None,
    symbolic: Symbolic = False,
    y: given.Responses = None,
    predictions: given.Predictions = None,
    response: given.Response = None,
    candidates: given.Candidates = None,
    prior: given.Prior = None,
    probabilities: given.Probabilities = None,
    decimal: given.Decimal = None,
    sheet: given.Sheet = None,
    digits: given.Digits = None,
    plot: PlotFile = None,
    format: Annotated[str | None, FORMATS.option] = None,
    output: Output = None,
) -> None:
    """Compute exactly how procedures do on samples from a population."""
    destination = FORMATS.destination(format, output, [file])
    picture = plot_destination(plot, [file, output]) if plot else None

    from symagg.render.plot import image
    from symagg.reports.comparison import comparison_plot, comparison_report

    digits, sizes = given.read_digits(digits, destination.format), _sizes(size)
    names = [name for text in procedure or [] for name in text.split(",")] or None
    options = {k: v for k, v in (("temperature", temperature), ("nu", nu)) if v is not None}
    loading = given.load_options(response, candidates, prior, probabilities, decimal, sheet)
    spreadsheet = destination.format == "csv"
    single = names[0] if names and len(names) == len(sizes) == 1 else None
    if quantiles is not None and not single:
        raise SymaggError("--quantiles needs one --procedure and one --size")
    with progress("Reading") as work:
        problem = given.read_problem(file, y, predictions, loading, work.advance)
        problem = _in_p(problem) if symbolic else problem
        work.stage("Fitting every sample")
        if picture or not single:
            comparison = problem.compare(sizes, names, progress=work.advance, **options)
        if single:
            result = problem.sampling(sizes[0], single, progress=work.advance, **options)
            report = _report(result, digits, quantiles, spreadsheet)
        else:
            report = comparison_report(comparison, digits, exact=not spreadsheet)
    if picture:
        picture.write(image(comparison_plot(comparison), picture.format))
    destination.send(report)


def _sizes(texts: list[str]) -> list[int]:
    from symagg.aggregation.sampling.limits import read_size
    from symagg.errors import quoted

    sizes: set[int] = set()
    for item in ",".join(texts).split(","):
        match = re.fullmatch(r"\s*([0-9]{1,18})\s*(?:(?:-|–|\.\.)\s*([0-9]{1,18})\s*)?", item)
        if not match or int(match[2] or match[1]) < int(match[1]):
            raise SymaggError(
                f"--size: {quoted(item)} is not a whole number or a range such as 1-10"
            )
        sizes.update(range(read_size(int(match[1])), read_size(int(match[2] or match[1])) + 1))
    return sorted(sizes)


def _in_p(problem: Problem) -> Problem:
    import sympy

    from symagg.aggregation.sampling.population import with_probabilities

    if problem.n != 2:
        raise SymaggError(f"--symbolic needs a population of two rows, not {problem.n:,}")
    p = sympy.Symbol("p")
    return with_probabilities(problem, [1 - p, p])


def _report(result: Sampling, digits: int, quantiles: str | None, spreadsheet: bool) -> Report:
    from symagg.files.inline import numbers
    from symagg.reports import sampling

    if spreadsheet:
        return sampling.every_outcome_report(result, digits)
    best = result.best_temperature() if result.leaves_temperature_free else None
    if quantiles is not None and not result.is_numeric:
        raise SymaggError("--quantiles compares risks, so every symbol needs a value")
    levels = sampling.LEVELS if quantiles is None else numbers(quantiles)
    report = sampling.sampling_report(result, digits, levels)
    return sampling.with_best_temperature(report, best, digits) if best else report
