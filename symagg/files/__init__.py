"""Read a problem from a file."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from symagg.errors import SymaggError
from symagg.files.choice import Choice, check_score

if TYPE_CHECKING:
    from symagg.aggregation.problem import Problem


def load(
    path: str | PathLike[str],
    *,
    response: str | None = None,
    candidates: Sequence[str] | None = None,
    prior: Any = None,
    probabilities: Any = None,
    decimal: str | None = None,
    sheet: str | None = None,
    score: str | None = None,
    progress: Callable[[float], None] | None = None,
) -> Problem:
    """The problem in a .csv, .tsv, .xlsx, .toml or .json file.

    `response` and `candidates` name columns, and `probabilities` a column or its values.
    `decimal` ("." or ",") and `sheet` settle a file that could be read in two ways.
    `score` is "squared", "log", or "log-likelihood" for a table of those with no response.
    """
    from symagg.files import structured, tabular

    if decimal not in (None, ".", ","):
        raise SymaggError(f'the decimal mark must be "." or ",", not {decimal!r}')
    check_score(score)
    names = [candidates] if isinstance(candidates, str) else candidates
    choice = Choice(response, names, prior, probabilities, decimal, score)
    file = Path(path)
    if file.suffix.lower() in structured.PARSERS:
        return structured.read(file, choice)
    return tabular.read(file, choice, sheet, progress)
