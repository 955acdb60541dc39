"""Match the names of columns and sheets as people type them."""

import re
import unicodedata
from collections.abc import Sequence

from symagg.errors import SymaggError, quoted
from symagg.render.plain import abridged


def folded(name: str) -> str:
    """A name without its case, accents or stray spaces."""
    letters = unicodedata.normalize("NFKD", " ".join(name.split())).casefold()
    return "".join(c for c in letters if unicodedata.category(c) not in ("Mn", "Cf"))


def words(name: str) -> list[str]:
    """The folded words of a name such as "store_id", "Store ID" or "StoreId"."""
    return re.findall(r"[^\W_]+", folded(re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", name)))


def find(name: str, names: Sequence[str], where: str, kind: str = "column") -> int:
    """The position of a name: as written or, failing that, in another letter case."""
    found = [i for i, other in enumerate(names) if other == name.strip()]
    found = found or [i for i, other in enumerate(names) if folded(other) == folded(name)]
    if len(found) > 1:
        raise SymaggError(f"{where}: more than one {kind} is named {quoted(name)}")
    if not found:
        raise SymaggError(f"{where}: there is no {kind} {quoted(name)} among {listed(names)}")
    return found[0]


def listed(names: Sequence[str]) -> str:
    return abridged([quoted(name) for name in names if name], 12) or "none"
