"""Pick cases by id, by wildcard or by flag, from a list or from a file of one to a line."""

from collections.abc import Iterable, Iterator, Sequence
from fnmatch import filter as wildcard_matches
from pathlib import Path

from symagg.conformance.case import Case
from symagg.errors import SymaggError, quoted
from symagg.files.text import whole_text

Patterns = str | Path | Iterable[str]

MAX_LIST_BYTES = 1_000_000


def matching(patterns: Patterns, cases: Sequence[Case], what: str) -> frozenset[Case]:
    """The cases that the patterns pick. One that picks nothing is a slip, and is refused."""
    by_id: dict[str, list[Case]] = {}
    for case in cases:
        by_id.setdefault(case.id, []).append(case)
    picked: set[Case] = set()
    for place, pattern in _placed(patterns, what):
        name = pattern.lower()
        ids = [name] if name in by_id else wildcard_matches(by_id, name)
        found = [case for each in ids for case in by_id[each]]
        found = found or [c for c in cases if name in c.flags or c.id.startswith(f"{name}/")]
        if not found:
            raise SymaggError(
                f"{place}: no case in this suite has the id or flag {quoted(pattern)}"
            )
        picked.update(found)
    return frozenset(picked)


def _placed(patterns: Patterns, what: str) -> Iterator[tuple[str, str]]:
    if not isinstance(patterns, Path):
        several = isinstance(patterns, Iterable) and not isinstance(patterns, str)
        yield from ((what, str(pattern)) for pattern in (patterns if several else [patterns]))
        return
    too_large = f"{patterns}: the list is past the limit of {MAX_LIST_BYTES:,} bytes"
    for number, line in enumerate(whole_text(patterns, MAX_LIST_BYTES, too_large).splitlines(), 1):
        if pattern := line.partition("#")[0].strip():
            yield f"{patterns}, line {number}", pattern
