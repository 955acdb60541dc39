"""Tell a table's columns of log-likelihoods from its labels, with no response to go by."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from symagg.aggregation.log_score import is_minus_infinity
from symagg.errors import SymaggError, quoted
from symagg.files import roles
from symagg.files.cells import is_number, rough
from symagg.files.layout import Block, DataTable


def check_header(table: DataTable) -> None:
    """Numbers name the models only if they count them, as pandas does."""
    table.require_header()
    table.names[0] = table.names[0].removeprefix("# ")
    names = list(filter(None, table.names))
    counts = [[str(k + first) for k in range(len(names))] for first in (0, 1)]
    values = [name for name in names if is_number(name) or is_minus_infinity(name)]
    if not all(name.isdigit() for name in values) or (values == names and names not in counts):
        raise SymaggError(
            f"{table.where}: the first row holds numbers; add one that names the models"
        )


def guess_models(
    table: DataTable, cells: Sequence[Sequence[str]], others: Iterable[int]
) -> tuple[list[int], list[int]]:
    """The models' columns, and those that are skipped for holding no number."""
    models, texts = [], []
    for k in others:
        name, values = table.names[k], rough(cells[k])
        values = values[np.isfinite(values)]
        counts = bool(values.any() and values.min() >= 0)
        whole = counts and bool((values == np.rint(values)).all())
        index = not name or roles.names_an_index(name) or name.startswith("Unnamed")
        if roles.is_label(name, cells[k]):
            texts.append(k)
        elif whole and index:
            continue
        elif whole or (counts and index) or not name or name in ("y", "Y"):
            raise SymaggError(
                f"{table.where}: the column {quoted(table.name(k))} does not look like a model's "
                "log-likelihoods; name the models with --candidates, or for outcomes and their "
                "probabilities use --score log"
            )
        else:
            models.append(k)
    return models, texts


def without_infinities(
    blocks: Iterable[Block], found: dict[int, list[np.ndarray]]
) -> Iterator[Block]:
    """The blocks with 0 for each −∞. `found` collects where those were, for each of its columns."""
    for lines, cells in blocks:
        for k, masks in found.items():
            masks.append(np.array(list(map(is_minus_infinity, cells[k])), bool))
            if masks[-1].any():
                cells[k] = tuple(np.where(masks[-1], "0", cells[k]).tolist())
        yield lines, cells
