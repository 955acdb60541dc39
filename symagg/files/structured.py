"""A problem from TOML or JSON."""

import json
import tomllib
from collections.abc import Callable
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from symagg.aggregation.data import expressions, in_candidate_order, named_candidates, read_shares
from symagg.aggregation.problem import DataSource, Problem
from symagg.certificate import SCHEMA as RESULT_SCHEMA
from symagg.certificate import members
from symagg.errors import LimitError, SymaggError, located, quoted
from symagg.files.choice import Choice, check_score
from symagg.files.grid import Grid
from symagg.files.inline import in_symbols, with_formulas
from symagg.files.layout import DataTable
from symagg.files.names import find
from symagg.files.tabular import problem
from symagg.files.text import whole_text

SCHEMA = "symagg.problem/1"
MAX_BYTES = 500_000_000

_KEYS = ("schema", "title", "description", "y", "candidates", "names", "prior", "probabilities")
# Each of these stands in place of "y" and "candidates".
_MATRICES = ("log_likelihoods", "gram", "covariance")


# Numbers stay text, so that they mean what was typed.
PARSERS: dict[str, Callable[[str], Any]] = {
    ".toml": lambda text: tomllib.loads(text, parse_float=lambda x: x.replace("_", "")),
    ".json": lambda text: json.loads(
        text, parse_float=str, parse_int=str, parse_constant=str, object_pairs_hook=members
    ),
}


def read(path: Path, choice: Choice) -> Problem:
    document = _parse(path)
    if isinstance(document, dict) and document.get("schema") == RESULT_SCHEMA:
        document = document.get("problem")
        if isinstance(document, dict) and "gram" in document and "rows" in document:
            raise SymaggError(
                f"{path}: this result is too long to hold its rows; load its data file"
            )
    if isinstance(document, list) and document and all(isinstance(row, dict) for row in document):
        names = dict.fromkeys(name for row in document for name in row)
        return _from_columns(
            path, {name: [row.get(name) for row in document] for name in names}, choice
        )
    if not isinstance(document, dict):
        raise SymaggError(f'{path}: expected the keys "y" and "candidates"')
    known = _known_members(path, document)
    shares = with_formulas(known.get("probabilities"), f"{path}: probabilities")
    if "symbols" in known:
        known |= {
            key: in_symbols(known[key], known["symbols"], f"{path}: {key}")
            for key in ("y", "candidates", "prior", *_MATRICES)
            if key in known
        }
    choice = replace(
        choice,
        score=_score(path, known, choice),
        prior=known.get("prior") if choice.prior is None else choice.prior,
        probabilities=shares if choice.probabilities is None else choice.probabilities,
    )
    if not known.keys() & {"candidates", *_MATRICES}:
        columns = {k: v for k, v in document.items() if k.lower() == "y" or k.lower() not in known}
        return _from_columns(path, columns, choice)
    with located(path):
        return _from_members(path, known, choice)


def _parse(path: Path) -> Any:
    text = whole_text(
        path, MAX_BYTES, f"{path}: larger than {MAX_BYTES:,} bytes; use CSV for long data"
    )
    try:
        return PARSERS[path.suffix.lower()](text)
    except ValueError as error:
        raise SymaggError(f"{path}: not valid {path.suffix[1:].upper()}: {error}") from None
    except RecursionError:
        raise LimitError(f"{path}: the brackets are nested too deeply") from None


def _known_members(path: Path, document: dict[str, Any]) -> dict[str, Any]:
    """The members with a fixed meaning. Without "candidates", the others are the candidates."""
    known: dict[str, Any] = {}
    given = {key.lower() for key in document}
    # Beside "y" alone, any other key that holds a list is a candidate.
    matrices = () if "y" in given else _MATRICES
    flat = not given & {"candidates", *matrices}
    keys = (*_KEYS, *matrices, *(() if flat else ("score", "symbols")))
    for key, value in document.items():
        name = key.lower()
        if name in known:
            raise SymaggError(f"{path}: the key {quoted(name)} appears twice")
        if name in keys or (name == "score" and value in ("squared", "log", "log-likelihood")):
            known[name] = value
        elif near := get_close_matches(name, keys, 1, 0.85):
            raise SymaggError(f'{path}: the key {quoted(key)} is unknown; is it "{near[0]}"?')
        elif not flat:
            raise SymaggError(f"{path}: the key {quoted(key)} is not one of {', '.join(keys)}")
    if known.get("schema", SCHEMA) != SCHEMA:
        raise SymaggError(f'{path}: the schema is {quoted(str(known["schema"]))}, not "{SCHEMA}"')
    return known


def _score(path: Path, known: dict[str, Any], choice: Choice) -> str | None:
    """What the file states, which an option may repeat but not change."""
    check_score(stated := known.get("score"))
    if "log_likelihoods" in known:
        allowed: tuple = ("log", "log-likelihood")
    elif known.keys() & set(_MATRICES):
        allowed = ("squared",)
    else:
        allowed = ("squared", "log", *(() if "candidates" in known else ("log-likelihood",)))
    if len(scores := {stated, choice.score} - {None}) > 1 and "log_likelihoods" not in known:
        raise SymaggError(f"{path}: the file has the score {stated}, not {choice.score}")
    if wrong := scores - set(allowed):
        raise SymaggError(f"{path}: these data cannot have the score {wrong.pop()}")
    return stated or choice.score


def _from_members(path: Path, known: dict[str, Any], choice: Choice) -> Problem:
    key, *others = (key for key in ("candidates", *_MATRICES) if key in known)
    if others:
        raise SymaggError(f'give "{key}" or "{others[0]}", not both')
    if key == "candidates" and "y" not in known:
        raise SymaggError('the key "y" is missing')
    if choice.response is not None and (choice.response.lower() != "y" or "y" not in known):
        raise SymaggError('the response of a problem file is its key "y"')
    named = named_candidates(known[key], known.get("names"))
    names = list(named)
    if misplaced := [name for name in names if _is_setting(name, named[name])]:
        # In TOML, every key after [candidates] belongs to it.
        raise SymaggError(f"{quoted(misplaced[0])} stands among the candidates; move it above them")
    places = [find(name, names, "candidates", "candidate") for name in choice.candidates or names]
    chosen, prior = [names[j] for j in places], choice.prior
    if prior is not None and prior is known.get("prior") and chosen != names:
        shares = read_shares(in_candidate_order(prior, "prior", names), "prior", len(names))
        prior = [expressions(shares)[j] for j in places]
    skipped = tuple(name for name in names if name not in chosen)
    source = DataSource(str(path), "y" if "y" in known else None, skipped)
    if key in ("gram", "covariance"):
        if choice.probabilities is not None:
            raise SymaggError("a Gram matrix has no rows, so they cannot have probabilities")
        matrix = Problem.from_gram(named).keeping(places).given.vectors
        return Problem.from_gram(named_candidates(matrix, chosen), prior=prior, source=source)
    vectors = named_candidates([named[name] for name in chosen], chosen)
    options = {"prior": prior, "probabilities": choice.probabilities, "source": source}
    if key == "log_likelihoods":
        return Problem.from_log_likelihoods(vectors, **options)
    return Problem(
        known["y"], vectors, score="log" if choice.score == "log" else "squared", **options
    )


def _is_setting(name: str, value: Any) -> bool:
    return name.lower() in ("y", "prior", "probabilities") or (name, value) == ("score", "log")


def _from_columns(path: Path, columns: dict[str, Any], choice: Choice) -> Problem:
    """Named columns side by side, read like any other table."""
    lists = {
        name: values if isinstance(values, list) else [values] for name, values in columns.items()
    }
    length = max(map(len, lists.values()), default=0)
    if short := [name for name, values in lists.items() if len(values) < length]:
        raise SymaggError(
            f"{path}: {quoted(short[0])} has {len(lists[short[0]])} of {length} values"
        )
    rows = [list(lists), *zip(*lists.values(), strict=True)]
    cells = (["" if value is None else str(value) for value in row] for row in rows)
    table = DataTable(path, Grid(enumerate(cells)), choice.response, choice.likelihoods)
    return problem(table, choice)
