"""Recognise the bounds of a prediction interval, which are not forecasts of their own."""

import re
from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np

from symagg.files.names import words
from symagg.files.roles import FAIR, FirstRows, Role

_SURE = {"lo", "hi", "lower", "upper", "lwr", "upr", "lb", "ub", "lcl", "ucl"}
# These name scenarios and penalties too.
_LOOSE = {"low", "high", "min", "max"}
_LEVEL = re.compile(r"(?:\b|_)(?:q|p|quantile)[ _-]?(\d*\.?\d+)$|(\d*\.?\d+) ?%$|\b(0\.\d+)$")
# A forecast and its bounds stand within this many columns of each other, or share a name.
_NEAR = 4


def bounds(sample: FirstRows, candidates: Sequence[int]) -> dict[int, Role]:
    """The columns that are bounds ("index"), and those that may be ("either")."""
    found: dict[int, Role] = {}
    with np.errstate(all="ignore"):
        for low, centre, high in _brackets(sample, candidates):
            if role := _role(sample, low, centre, high):
                found |= {k: role for k in (low, high) if found.get(k) != "index"}
    plain = [k for k in candidates if not _marked(sample.names[k], _SURE)]
    for k in set(candidates) - set(plain) - set(found):
        # An interval may come without its forecast, or with one end alone.
        name = sample.names[k]
        if any(_extends(name, sample.names[c]) and _one_side(sample, k, c) for c in plain):
            found[k] = "index" if len(sample.y) >= FAIR or _has_level(name) else "either"
        elif plain and len(sample.y) >= FAIR:
            found[k] = "either"
    return found


def _brackets(sample: FirstRows, candidates: Sequence[int]) -> Iterator[tuple[int, int, int]]:
    """Columns that lie below and above a third in every row."""
    stems: dict[str, list[int]] = {}
    for k in candidates:
        stems.setdefault("".join(words(sample.names[k])[:1]), []).append(k)
    for place, centre in enumerate(candidates):
        kin = stems["".join(words(sample.names[centre])[:1])]
        near = {*candidates[max(place - _NEAR, 0) : place + _NEAR + 1]}
        near.update(kin if len(kin) <= 50 else ())
        sides = {k: _one_side(sample, k, centre) for k in sorted(near)}
        below, above = ([k for k in sides if sides[k] == side] for side in (-1, 1))
        yield from product(below, [centre], above)


def _one_side(sample: FirstRows, k: int, centre: int) -> int:
    """-1 if a column never rises above the centre, 1 if it never falls below, and else 0."""
    gaps = sample.values[k] - sample.values[centre]
    return int((gaps > 0).any()) - int((gaps < 0).any())


def _role(sample: FirstRows, low: int, centre: int, high: int) -> Role | None:
    ends, name = (sample.names[low], sample.names[high]), sample.names[centre]
    if all(_marked(end, _SURE) for end in ends) or _opposite_quantiles(*ends):
        return "index"
    fair = len(sample.y) >= FAIR
    extended = all(_extends(end, name) for end in ends)
    if all(_marked(end, _LOOSE) for end in ends):
        return "index" if extended or all(map(_has_level, ends)) else "either" if fair else None
    if not fair:
        return None
    below, middle, above = (sample.values[k] for k in (low, centre, high))
    symmetric = bool((np.abs(below + above - 2 * middle) <= (above - below) / 20).all())
    if extended:
        return "index" if symmetric else "either"
    # The mean of two forecasts that never cross looks the same as a forecast between its bounds.
    worded = all(len(end) > 1 and not end[-1].isdigit() for end in ends)
    return (
        "either"
        if symmetric and worded and np.ptp(middle) > 0 and centre < min(low, high)
        else None
    )


def _marked(name: str, marks: set[str]) -> bool:
    return any(word.strip("0123456789") in marks for word in words(name))


def _has_level(name: str) -> bool:
    return bool(re.search(r"(?<!\d)(50|68|[7-9]\d)(?!\d)", name))


def _extends(name: str, other: str) -> bool:
    return set(words(name)) > set(words(other))


def _opposite_quantiles(*names: str) -> bool:
    found = [_LEVEL.search(name.lower()) for name in names]
    levels = [float("".join(match.groups(""))) for match in found if match]
    return len(levels) == 2 and levels[0] < levels[1] and round(sum(levels), 6) in (1, 100, 1000)
