"""`symagg table`: exponential weights and their risk at some temperatures."""

from typing import Annotated

from symagg.cli import problem_options as given
from symagg.cli.output import Formats, Output
from symagg.cli.progress import progress

FORMATS = Formats("text", "markdown", "latex", "json", "csv")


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
    temperature: given.Temperatures = None,
    digits: given.Digits = None,
    format: Annotated[str | None, FORMATS.option] = None,
    output: Output = None,
) -> None:
    """Tabulate exponential weights and their risk, correctly rounded."""
    destination = FORMATS.destination(format, output, [file])

    from symagg.aggregation.scale import default_temperatures
    from symagg.reports.temperature import sourced_table_report

    digits = given.read_digits(digits, destination.format)
    temperatures = given.read_temperatures(temperature)
    options = given.load_options(response, candidates, prior, probabilities, decimal, sheet, score)
    with progress("Reading") as work:
        problem = given.read_problem(file, y, predictions, options, work.advance)
        work.stage("Tabulating the weights")
        temperatures = temperatures or default_temperatures(problem)
        values = problem.table(temperatures, digits, progress=work.advance)
    destination.send(sourced_table_report(values))
