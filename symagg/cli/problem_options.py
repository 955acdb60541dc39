"""The arguments and options that give a command its problem: a file, or data typed inline."""

from __future__ import annotations

import csv
import re
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from symagg.errors import SymaggError

if TYPE_CHECKING:
    from symagg.aggregation.problem import Problem

# What is not the name of a column.
_NUMBERS = re.compile(r"([\W\d]|(?<=[\d.])[eE])*")


def _option(*names: str, metavar: str, help: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=help)


File = Annotated[
    Path | None,
    typer.Argument(metavar="FILE", help="The problem: .csv, .tsv, .xlsx, .toml or .json."),
]
Responses = Annotated[
    str | None,
    _option("--y", "-y", metavar="NUMBERS", help="The responses, in place of a file: 0,1"),
]
Predictions = Annotated[
    list[str] | None,
    _option(
        "--candidate",
        "-f",
        metavar="[NAME=]NUMBERS",
        help="One candidate's predictions, with --y. Repeat it for each candidate.",
    ),
]
Response = Annotated[
    str | None, _option("--response", metavar="COLUMN", help="The file's response, if not y.")
]
Candidates = Annotated[
    list[str] | None,
    _option("--candidates", metavar="COLUMNS", help="The file's columns to use: arima,ets"),
]
Prior = Annotated[
    str | None, _option("--prior", metavar="NUMBERS", help="A prior weight for each candidate.")
]
Probabilities = Annotated[
    str | None,
    _option("--probabilities", metavar="NUMBERS|COLUMN", help="A probability for each row."),
]
Decimal = Annotated[
    str | None,
    _option("--decimal", metavar="MARK", help='"." or ",", for a file that could mean either.'),
]
Sheet = Annotated[str | None, _option("--sheet", metavar="NAME", help="The sheet of an .xlsx.")]
Score = Annotated[
    str | None,
    _option(
        "--score",
        metavar="NAME",
        help="squared; log, for probabilities of a response of 0 or 1; or log-likelihood, for "
        "pointwise log-likelihoods with no response.",
    ),
]
Temperatures = Annotated[
    list[str] | None,
    _option(
        "--temperature",
        "-T",
        metavar="NUMBERS",
        help="The table's temperatures: 0,1/2,2/log(3),inf. By default, ones that suit.",
    ),
]
Digits = Annotated[
    int | None,
    _option(
        "--digits", metavar="N", help="Significant digits: by default 6, or 17 in JSON and CSV."
    ),
]


def load_options(
    response: str | None,
    candidates: list[str] | None,
    prior: str | None,
    probabilities: str | None,
    decimal: str | None,
    sheet: str | None,
    score: str | None = None,
) -> dict[str, Any]:
    """The options as the keyword arguments of `load`."""
    from symagg.files.inline import values

    rows = csv.reader(map(" ".join, map(str.splitlines, candidates or [])), skipinitialspace=True)
    return {
        "response": response,
        "candidates": [name.strip() for row in rows for name in row] if candidates else None,
        "prior": None if prior is None else values(prior, "--prior"),
        "probabilities": None if probabilities is None else _probabilities(probabilities),
        "decimal": decimal,
        "sheet": sheet,
        "score": score,
    }


def _probabilities(text: str) -> Any:
    """Numbers, formulas such as "1-p,p", or the name of a column."""
    from symagg.files.inline import formulas, numbers, with_formulas

    if _NUMBERS.fullmatch(text):
        return numbers(text)
    parts = formulas(text)
    # A column's name may hold a comma too, but it has a word in it.
    is_name = len(parts) == 1 or re.search(r"(?<!\\)\b[^\W\d_]{3}", text)
    return text if is_name else with_formulas(parts, "--probabilities")


def read_problem(
    file: Path | None,
    y: str | None,
    predictions: list[str] | None,
    options: dict[str, Any],
    advance: Callable[[float], None],
) -> Problem:
    """The problem in the file, or the one typed with --y and --candidate."""
    if file is None:
        return _inline(y, predictions, options)
    if y is not None or predictions:
        raise SymaggError(
            "give a file, or --y and --candidate, but not both; "
            "--response and --candidates pick a file's columns"
        )
    from symagg.files import load

    return load(file, **options, progress=advance)


def _inline(y: str | None, predictions: list[str] | None, options: dict[str, Any]) -> Problem:
    likelihoods = options["score"] == "log-likelihood"
    if likelihoods and y is not None:
        raise SymaggError("log-likelihoods have no response, so leave out --y")
    if (y is None and not likelihoods) or not predictions:
        hint = "; --candidates only picks a file's columns" if options["candidates"] else ""
        raise SymaggError(
            f"give a file, or data such as --y 0,1 --candidate 0,0 --candidate 2,2{hint}"
        )
    for name in ("response", "candidates", "decimal", "sheet"):
        if options[name] is not None:
            raise SymaggError(f"--{name} applies to a file, but the data are inline")

    from symagg.aggregation.data import named_candidates
    from symagg.aggregation.problem import Problem
    from symagg.files.choice import check_score
    from symagg.files.inline import values

    check_score(options["score"])
    given = [text.rpartition("=") for text in predictions]
    names = [name.strip() or f"f{j + 1}" for j, (name, _, _) in enumerate(given)]
    named = named_candidates([values(text, "--candidate") for _, _, text in given], names)
    shares = {key: options[key] for key in ("prior", "probabilities")}
    if y is None:
        return Problem.from_log_likelihoods(named, **shares)
    return Problem(values(y, "--y"), named, score=options["score"] or "squared", **shares)


def read_temperatures(texts: list[str] | None) -> list[Any]:
    """The values of every --temperature, in order."""
    from symagg.aggregation.weights import read_temperature

    items = [item for text in texts or [] for item in _numbers_or_formulas(text)]
    values = [read_temperature(item, "--temperature") for item in items]
    if any(value.free_symbols for value in values):
        raise SymaggError("--temperature: a table needs numbers; solve gives the weights in T")
    return values


def _numbers_or_formulas(text: str) -> list[Any]:
    from symagg.files.inline import FUNCTION, formula, formulas, numbers

    if not FUNCTION.search(text):
        return numbers(text)
    return [formula(t, "--temperature") if FUNCTION.search(t) else t for t in formulas(text)]


def read_digits(digits: int | None, format: str) -> int:
    """The digits asked for, or enough for a person to read or for a program's doubles."""
    from symagg.exact.digits import check_digits
    from symagg.render.formulas import DIGITS
    from symagg.render.report import JSON_DIGITS

    if digits is None:
        return JSON_DIGITS if format in ("json", "csv") else DIGITS
    return check_digits(digits)
