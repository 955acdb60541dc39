"""Write test vectors with exact answers, as JSON."""

from typing import Annotated

import typer

from symagg.cli import suite_options as options
from symagg.cli.output import Formats, Output

FORMATS = Formats("json")


def command(
    procedures: Annotated[
        list[str] | None,
        typer.Argument(metavar="[PROCEDURE]...", help=f"{options.PROCEDURES}. By default, all."),
    ] = None,
    schema: Annotated[
        bool, typer.Option("--schema", help="Write the JSON Schema instead.")
    ] = False,
    tier: options.Tier = "default",
    only: options.Only = None,
    exclude: options.Exclude = None,
    dtype: options.Dtype = None,
    parameter: options.Parameter = None,
    loss: options.Loss = None,
    no_prior: options.NoPrior = False,
    starts_from: options.StartsFrom = None,
    ties: options.Ties = None,
    format: Annotated[str | None, FORMATS.option] = None,
    output: Output = None,
) -> None:
    """Write test vectors with exact answers, as JSON."""
    destination = FORMATS.destination(format, output)
    from symagg.conformance import vectors
    from symagg.conformance.plan import Plan

    if schema:
        destination.write(vectors.schema_text())
        return
    plans = Plan.several(
        procedures or (),
        tier=tier,
        only=only or (),
        exclude=exclude or (),
        dtype=dtype,
        parameter=parameter,
        loss=loss,
        prior=not no_prior,
        starts_from=starts_from,
        ties=ties,
    )
    destination.write(vectors.vectors_text(plans))
