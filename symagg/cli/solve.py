"""`symagg solve`: every procedure on one problem."""

from pathlib import Path
from typing import Annotated, Any

import typer

from symagg.cli import problem_options as given
from symagg.cli.output import FINDING, Formats, Output, PlotFile, plot_destination
from symagg.cli.progress import progress

FORMATS = Formats("text", "markdown", "latex", "json", "csv", "ipynb")

Constraint = Annotated[
    str,
    typer.Option(
        "--constraint",
        metavar="NAME",
        help="On the weights of least squares: simplex, sum-to-one, nonnegative or none.",
    ),
]
Intercept = Annotated[bool, typer.Option("--intercept", help="Let least squares add a constant.")]
TestFile = Annotated[
    Path | None,
    typer.Option(
        "--test", metavar="FILE", help="Held-out rows, on which to score every procedure."
    ),
]


def command(
    file: given.File = None,
    y: given.Responses = None,
    predictions: given.Predictions = None,
    response: given.Response = None,
    candidates: given.Candidates = None,
    prior: given.Prior = None,
    probabilities: given.Probabilities = None,
    decimal: given.Decimal = None,
    sheet: given.Sheet = None,
    score: given.Score = None,
    constraint: Constraint = "simplex",
    intercept: Intercept = False,
    test: TestFile = None,
    temperature: given.Temperatures = None,
    digits: given.Digits = None,
    steps: Annotated[bool, typer.Option("--steps", help="Add the worked derivation.")] = False,
    plot: PlotFile = None,
    format: Annotated[str | None, FORMATS.option] = None,
    output: Output = None,
) -> None:
    """Solve an aggregation problem exactly.

    Gives each procedure's risk, exponential weights and their table, the best temperature,
    selection, least squares or stacking, and the verified identities. CSV holds the table, or
    with --test the procedures' risks.
    """
    destination = FORMATS.destination(format, output, [file, test])
    picture = plot and plot_destination(plot, [file, test, output])

    from symagg.aggregation.constraints import Model
    from symagg.aggregation.solution import solve, solve_symbolically
    from symagg.files import load
    from symagg.render.plot import image
    from symagg.reports.curves import temperature_plot
    from symagg.reports.solution import csv_report, solution_report, symbolic_report
    from symagg.reports.workbook import workbook

    model = Model(constraint, intercept)  # type: ignore[arg-type]
    digits = given.read_digits(digits, destination.format)
    temperatures = given.read_temperatures(temperature)
    options = given.load_options(response, candidates, prior, probabilities, decimal, sheet, score)
    with progress("Reading") as work:
        problem = given.read_problem(file, y, predictions, options, work.advance)
        for_test = _test_options(test, file, problem, options) if test else {}
        held_out = load(test, **for_test) if test else None
        asked = temperatures or steps or picture or test or destination.format in ("csv", "ipynb")
        if not (problem.is_rational or asked):
            destination.send(symbolic_report(problem, solve_symbolically(problem, model), digits))
            return
        solution = solve(
            problem,
            temperatures,
            model=model,
            test=held_out,
            digits=digits,
            steps=steps,
            stage=work.stage,
        )
        work.stage("Writing")
        if destination.format == "ipynb":
            report = workbook(solution, options, for_test)
        else:
            report = (csv_report if destination.format == "csv" else solution_report)(solution)
        if picture:
            best: Any = solution.summary.fits.get("best_temperature")
            picture.write(image(temperature_plot(problem, best), picture.format))
    destination.send(report)
    if any(identity.status == "wrong" for identity in solution.identities):
        raise typer.Exit(FINDING)


def _test_options(test: Path, file: Path | None, problem: Any, options: dict) -> dict:
    """The training file's options, but for the values that belong to its rows or its fit."""
    column = options["probabilities"] if isinstance(options["probabilities"], str) else None
    sheet = options["sheet"] if file and file.suffix == test.suffix else None
    own: dict = {
        "candidates": problem.names,
        "prior": None,
        "probabilities": column,
        "sheet": sheet,
    }
    if problem.score == "log":
        own["score"] = "log" if problem.given.y else "log-likelihood"
    return options | own
