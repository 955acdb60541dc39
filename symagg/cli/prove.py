"""`symagg prove`: decide one claim."""

from typing import Annotated

import typer

from symagg.cli.output import FINDING, Formats, Output

FORMATS = Formats("text", "markdown", "latex", "json")


def _repeated(metavar: str, help: str) -> typer.models.OptionInfo:
    return typer.Option(metavar=metavar, help=f"{help} May be repeated.", show_default=False)


def command(
    claim: Annotated[
        str, typer.Argument(metavar="CLAIM", help="A relation, in LaTeX or as typed.")
    ],
    assume: Annotated[list[str] | None, _repeated("RELATION", "A hypothesis.")] = None,
    random: Annotated[
        list[str] | None, _repeated("X,Y", "The random symbols, if not the usual.")
    ] = None,
    constant: Annotated[list[str] | None, _repeated("A,B", "Symbols that are not random.")] = None,
    independent: Annotated[
        list[str] | None, _repeated("X,Y", "Mutually independent symbols.")
    ] = None,
    steps: Annotated[bool, typer.Option("--steps", help="Print the checked proof.")] = False,
    format: Annotated[str | None, FORMATS.option] = None,
    output: Output = None,
) -> None:
    """Prove a claim for all values, or refute it.

    The exit status is 0 only if the claim is proved.
    """
    destination = FORMATS.destination(format, output, [])

    from symagg.claims import prove
    from symagg.reports.verdict import verdict_report

    verdict = prove(
        claim, assume or (), random=random, constant=constant or (), independent=independent or ()
    )
    destination.send(verdict_report(verdict, steps))
    if verdict.status != "proved":
        raise typer.Exit(FINDING)
