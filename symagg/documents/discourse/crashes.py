"""A bug in reading one formula must not cost the others their verdicts.

Any formula may bear on how the others are read, so the one at fault is found by bisection.
"""

from bisect import bisect_left
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

from symagg.documents.source import Cell, Formula, Heading, Item, Table, formulas

MAX_CULPRITS = 8  # After so many, the formulas further on are given up too.


def sparing_the_rest[T](read: Callable[[Sequence[Item]], T], items: Sequence[Item]) -> T:
    """What `read` gives once the formulas that it fails on are marked as crashed."""
    try:
        return read(items)
    except Exception:
        every = [id(formula) for formula in formulas(items)]
    read(_marked(items, set(every)))  # What fails without any formula is not their fault.
    culprits: list[int] = []

    def fails_within(count: int) -> bool:
        try:
            read(_marked(items, {*culprits, *every[count:]}))
        except Exception:
            return True
        return False

    while (count := bisect_left(range(len(every) + 1), True, key=fails_within)) <= len(every):
        culprits += every[count - 1 : count if len(culprits) < MAX_CULPRITS else None]
    return read(_marked(items, set(culprits)))


def _marked(items: Sequence[Item], culprits: Collection[int]) -> tuple[Item, ...]:
    def cells(row: Sequence[Cell]) -> tuple[Cell, ...]:
        return tuple(replace(cell, items=_marked(cell.items, culprits)) for cell in row)

    def marked(item: Item) -> Item:
        if isinstance(item, Heading):
            return replace(item, items=_marked(item.items, culprits))
        if isinstance(item, Table):
            return Table(cells(item.header), tuple(map(cells, item.rows)))
        if isinstance(item, Formula) and id(item) in culprits:
            return replace(item, rows=(), fault="symagg failed", crashed=True)
        return item

    return tuple(map(marked, items))
