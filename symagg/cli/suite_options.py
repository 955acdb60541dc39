"""The options that choose a conformance suite, shared by `vectors` and `test`."""

from typing import Annotated

import typer

PROCEDURES = (
    "exponential_weights, online_weights, selection, least_squares, aggregate_risk, softmax, "
    "log_softmax, logsumexp, simplex_projection or stacking"
)

Tier = Annotated[str, typer.Option(metavar="NAME", help="The accuracy: strict, default or loose.")]
Only = Annotated[
    list[str] | None,
    typer.Option(metavar="PATTERN", help="Only cases with this id, wildcard or flag. Repeatable."),
]
Exclude = Annotated[
    list[str] | None, typer.Option(metavar="PATTERN", help="Leave out such cases. Repeatable.")
]
Dtype = Annotated[
    str | None, typer.Option(metavar="NAME", help="float64 (the default) or float32.")
]
Parameter = Annotated[
    str | None, typer.Option(metavar="NAME", help="temperature (the default) or learning_rate.")
]
Loss = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="mean or sum. By default sum online, and otherwise mean."),
]
NoPrior = Annotated[bool, typer.Option("--no-prior", help="Leave out cases with an uneven prior.")]
StartsFrom = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="data (the default), or risks to add cases of risks alone."),
]
Ties = Annotated[
    str | None,
    typer.Option(metavar="RULE", help="Which of tied candidates: any (default), first or shared."),
]
