"""Note which of the long-lived parts of an environment the rules look at.

These parts change with almost every edit above a step, and few verdicts depend on them.
"""

from collections.abc import Iterator, Mapping
from dataclasses import fields
from typing import Any

from symagg.documents.scope.facts import Environment, Stated
from symagg.documents.shapes import Key

TRACED = frozenset({"bindings", "lapsed", "seen", "known", "hidden", "concluded"})
Read = str | Key  # An attribute of an environment, or one key of its bindings.


def traced(environment: Environment, reads: dict[Read, None]) -> Environment:
    """A copy that enters in `reads` what is read of it."""
    values = {each.name: getattr(environment, each.name) for each in fields(environment)}
    values["bindings"] = _TracedBindings(environment.bindings, reads)
    copy = _TracedEnvironment(**values)
    vars(copy).update(_reads=reads, bound=environment.bound)
    return copy


def value_of(read: Read, environment: Environment) -> object:
    return getattr(environment, read) if isinstance(read, str) else environment.bindings.get(read)


class _TracedEnvironment(Environment):
    """One that is made from this by `replace` has read every field, and notes no more."""

    def __getattribute__(self, name: str) -> Any:
        if name in _NOTED:
            vars(self).get("_reads", {})[name] = None
        return object.__getattribute__(self, name)


_NOTED = TRACED - {"bindings"} | {"bound"}


class _TracedBindings(Mapping[Key, tuple[Stated, ...]]):
    def __init__(self, bindings: Mapping[Key, tuple[Stated, ...]], reads: dict[Read, None]) -> None:
        self._bindings, self._reads = bindings, reads

    def __getitem__(self, key: Key) -> tuple[Stated, ...]:
        self._reads[key] = None
        return self._bindings[key]

    def __iter__(self) -> Iterator[Key]:
        self._reads["bindings"] = None
        return iter(self._bindings)

    def __len__(self) -> int:
        self._reads["bindings"] = None
        return len(self._bindings)
