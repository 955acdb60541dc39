"""Gather things that are linked by what they share."""

from collections.abc import Hashable, Iterable, Set


def linked[Member](parts: Iterable[tuple[Set[Hashable], list[Member]]]) -> list[list[Member]]:
    """The members of each group, once all groups that have a key in common are joined."""
    groups: list[tuple[set[Hashable], list[Member]]] = []
    for keys, own in parts:
        joined = [group for group in groups if group[0] & keys]
        groups = [group for group in groups if not group[0] & keys]
        members = [member for _, others in joined for member in others]
        groups.append((set(keys).union(*(group[0] for group in joined)), members + own))
    return [members for _, members in groups if members]
