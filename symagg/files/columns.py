"""Choose a table's response, candidates and probabilities, or ask where that is in doubt."""

from collections.abc import Sequence

from symagg.aggregation.data import MAX_CANDIDATES
from symagg.errors import LimitError, SymaggError, quoted
from symagg.exact.columns import Column
from symagg.files import longform, roles
from symagg.files.bounds import bounds
from symagg.files.cells import Numerals
from symagg.files.choice import Choice
from symagg.files.layout import DataTable
from symagg.files.names import find, folded, listed


def may_be_models(names: Sequence[str], table: DataTable, cells: list[tuple[str, ...]]) -> bool:
    """Whether candidates that are not all columns could be the models of a table in long form."""
    wanted = set(map(folded, names)) - set(map(folded, table.names))
    return bool(wanted) and (
        any(map(longform.names_models, table.names))
        or any(folded(cell) in wanted for column in cells for cell in set(column[:1000]))
    )


def named_columns(table: DataTable, choice: Choice) -> list[int]:
    """The columns that the user named. It is an error if one is missing."""
    return [find(name, table.names, table.where) for name in choice.candidates or ()]


def response_column(table: DataTable, choice: Choice) -> int:
    table.require_header()
    if choice.response is None and sum(name in ("y", "Y") for name in table.names) != 1:
        raise SymaggError(
            f'{table.where}: the header needs just one column "y", or else name the response '
            f"with --response; it has {listed(table.names)}"
        )
    return find(choice.response or "y", table.names, table.where)


def probability_column(table: DataTable, choice: Choice, response: int | None) -> int | None:
    if isinstance(choice.probabilities, str):
        return find(choice.probabilities, table.names, table.where)
    taken = set(map(folded, choice.candidates or ()))
    named = [
        k
        for k, name in enumerate(table.names)
        if folded(name) in roles.PROBABILITY_NAMES and folded(name) not in taken and k != response
    ]
    if len(named) > 1:
        raise SymaggError(f"{table.where}: choose a column with --probabilities")
    return named[0] if named and choice.probabilities is None else None


def refuse_forecasts(table: DataTable, position: int, column: Column) -> None:
    """Chances that are far from summing to one may be a classifier's predictions."""
    values = column.values()
    if max(values) <= 1 and len(set(values)) > 1 and abs(sum(values) - 1) * 50 > 1:
        raise SymaggError(
            f"{table.where}: the column {quoted(table.names[position])} does not sum to 1, so it "
            "could weigh the rows or predict them; name it in --probabilities or in --candidates"
        )


def guess_candidates(
    table: DataTable,
    cells: list[tuple[str, ...]],
    response: int,
    shares: int | None,
    mark: str | None,
) -> tuple[list[int], list[int]]:
    """The candidates' columns, and those that are skipped for holding no number."""
    names, where = table.names, table.where
    numerals = Numerals(mark, table.grid)
    numerals.observe([column[:50] for column in cells])
    sample = roles.FirstRows(names, cells, response, numerals.mark or ".")
    others = [
        k
        for k, name in enumerate(names)
        if k not in (response, shares) and folded(name) not in roles.PROBABILITY_NAMES
    ]
    found = roles.roles(sample, others)
    found |= {k: "index" for k in others if _numbers_models(sample, k, found)}
    _ask(table, found, "number the rows or predict them")
    candidates = [k for k in others if found[k] == "candidate"]
    if len(candidates) > MAX_CANDIDATES:
        raise LimitError(f"{where}: more than {MAX_CANDIDATES:,} candidates")
    ends = bounds(sample, candidates)
    _ask(table, ends, "bound an interval or be a forecast")
    candidates = [k for k in candidates if k not in ends]
    if unnamed := [k for k in candidates if not names[k]]:
        raise SymaggError(f"{where}: column {unnamed[0] + 1} has values but no name")
    if not candidates:
        raise SymaggError(
            f"{where}: no column of {listed(names)} looks like a candidate; "
            "name them with --candidates"
        )
    return candidates, [k for k in others if found[k] == "label"]


def _numbers_models(sample: roles.FirstRows, k: int, found: dict[int, roles.Role]) -> bool:
    """Whether a column such as "model" holds the numbers of models in long form, not forecasts."""
    if found[k] == "label" or not longform.names_models(sample.names[k]):
        return False
    cells = sample.cells[k]
    if sample.names[k][-1].isdigit() or not all(cell.strip().isdigit() for cell in cells):
        return False
    responses: dict[str, list[str]] = {}
    for model, y in zip(cells, sample.cells[sample.response], strict=True):
        responses.setdefault(model, []).append(y)
    first, *others = map(set, responses.values())
    return len(first) > 2 and any(2 * len(first & other) > len(other) > 2 for other in others)


def _ask(table: DataTable, found: dict[int, roles.Role], either: str) -> None:
    if doubtful := [k for k, role in found.items() if role == "either"]:
        raise SymaggError(
            f"{table.where}: the column {quoted(table.name(min(doubtful)))} could {either}; "
            "name the candidates with --candidates"
        )
