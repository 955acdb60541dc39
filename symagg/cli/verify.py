"""`symagg verify`: recheck a stored result."""

from pathlib import Path
from typing import Annotated

import typer

from symagg.cli.output import FINDING, Formats, Output
from symagg.cli.progress import progress
from symagg.errors import SymaggError

FORMATS = Formats("text", "markdown", "json")


def command(
    result: Annotated[
        Path, typer.Argument(metavar="RESULT.json", help="What solve --format json wrote.")
    ],
    format: Annotated[str | None, FORMATS.option] = None,
    output: Output = None,
) -> None:
    """Recheck a result of least squares or of stacking from the data up."""
    destination = FORMATS.destination(format, output, [result])

    from symagg import certificate
    from symagg.reports.verification import refusal_report, verification_report

    try:
        with progress("Verifying"):
            verification = certificate.verify(certificate.read(result))
    except certificate.Malformed as error:
        raise SymaggError(f"{result}: {error}") from error
    except certificate.Refused as error:
        destination.send(refusal_report(str(error)))
        raise typer.Exit(FINDING) from error
    destination.send(verification_report(verification))
