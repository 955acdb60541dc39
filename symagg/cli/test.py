"""Test a program in any language against exact answers."""

import os
from pathlib import Path
from typing import Annotated

import typer

from symagg.cli import suite_options as options
from symagg.cli.output import FINDING, Formats, Output

FORMATS = Formats("text", "markdown", "json", junit=".xml", failures="")


def command(
    procedure: Annotated[str, typer.Argument(metavar="PROCEDURE", help=f"{options.PROCEDURES}.")],
    program: Annotated[
        list[str], typer.Argument(metavar="-- COMMAND...", help="The program and its arguments.")
    ],
    tier: options.Tier = "default",
    only: options.Only = None,
    exclude: options.Exclude = None,
    expected_failures: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Cases that must fail, as --format failures lists them."),
    ] = None,
    dtype: options.Dtype = None,
    parameter: options.Parameter = None,
    loss: options.Loss = None,
    no_prior: options.NoPrior = False,
    starts_from: options.StartsFrom = None,
    ties: options.Ties = None,
    timeout: Annotated[float, typer.Option(metavar="SECONDS", help="For each case.")] = 10,
    format: Annotated[str | None, FORMATS.option] = None,
    output: Output = None,
) -> None:
    """Test a program in any language against exact answers.

    The program reads one JSON line for each case, and answers with one such as
    {"id": ..., "weights": [...]}.
    """
    destination = FORMATS.destination(format, output, [expected_failures, *_files(program)])
    from symagg.cli.progress import progress
    from symagg.conformance.junit import junit_xml
    from symagg.conformance.plan import Plan
    from symagg.conformance.program import Program
    from symagg.conformance.report import failure_list

    plan = Plan.of(
        procedure,
        tier=tier,
        only=only or (),
        exclude=exclude or (),
        expected_failures=expected_failures or (),
        timeout=None,  # The program has a clock of its own.
        dtype=dtype,
        parameter=parameter,
        loss=loss,
        prior=not no_prior,
        starts_from=starts_from,
        ties=ties,
    )
    with Program(program, timeout) as implementation, progress("Testing") as shown:
        result = plan.run(implementation, shown.advance)
    if own := {"junit": junit_xml, "failures": failure_list}.get(destination.format):
        destination.write(own(result))
    else:
        destination.send(result.to_report())
    if not result.ok:
        raise typer.Exit(FINDING)


def _files(arguments: list[str]) -> list[Path]:
    """The arguments that name files. An inline script can be too long to be a name at all."""
    return [Path(argument) for argument in arguments if os.path.isfile(argument)]  # noqa: PTH113
