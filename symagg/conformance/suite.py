"""Expand the seeds by the symmetries that a right implementation respects."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from symagg.conformance import arrays
from symagg.conformance.case import ARRAYS, Case, Convention
from symagg.conformance.procedures import answer_to
from symagg.conformance.procedures.answer import Answer
from symagg.conformance.seeds import SEEDS, Seed

SCALES = ("1e-9", "1e-6", "1e-3", "1e3", "1e6", "1e9")
OFFSETS = {"1e4": 1e4, "minus-1e6": -1e6, "1e9": 1e9}


@lru_cache(maxsize=16)
def suite(procedure: str, convention: Convention, extreme: bool) -> tuple[Answer, ...]:
    """A procedure's cases under a convention, each with its answer, which is found on first use."""
    left_out = {"prior": not convention.prior, "risks-only": convention.starts_from != "risks"}
    wanted = (case for case in every_case(procedure) if not any(map(left_out.get, case.flags)))
    cases = (_in_convention(case, convention) for case in wanted)
    answers = (answer_to(case) for case in cases if _survives_rounding(case))
    return tuple(a for a in answers if a.is_fair and (extreme or not a.is_extreme))


@lru_cache
def every_case(procedure: str) -> tuple[Case, ...]:
    """The cases of a procedure in doubles, before any option leaves some out."""
    if procedure in ARRAYS:
        return tuple(_array_cases(procedure))
    seeds = (seed for seed in SEEDS if procedure in seed.procedures)
    return tuple(case for seed in seeds for case in _variants(_planted(seed, procedure)))


def _array_cases(procedure: str) -> Iterator[Case]:
    for seed in (seed for seed in arrays.ARRAY_SEEDS if procedure in seed.procedures):
        values, flags = np.array(seed.values, float), seed.flags.split()
        others = () if "large" in flags else arrays.variants(values, procedure)
        for name, flag, array in [("plain", flags[0], values), *others]:
            given: dict[str, Any] = {ARRAYS[procedure]: array}
            flagged = tuple(dict.fromkeys([*flags, flag]))
            yield Case(procedure, f"{seed.name}/{name}", flags=flagged, **given)


def _survives_rounding(case: Case) -> bool:
    """Whether a case keeps its point in a narrower width: no two numbers merge, and all fit."""
    if (dtype := case.convention.dtype) == "float64":
        return True
    numbers = np.concatenate([a.ravel() for name, a in case.arrays().items() if name != "prior"])
    sizes = [*np.abs(numbers), case.temperature, case.learning_rate]
    if case.y is not None:
        squares = (case.predictions - case.y[:, None]) ** 2
        sizes += [squares.sum(), *squares.mean(axis=0)]
    limits, finite = np.finfo(dtype), [size for size in sizes if 0 < size < np.inf]
    if min(finite) < float(limits.smallest_normal) or max(finite) > float(limits.max):
        return False
    distinct = np.unique(numbers)
    return len(np.unique(distinct.astype(dtype))) == len(distinct)


def _planted(seed: Seed, procedure: str) -> Case:
    values, count = np.array(seed.candidates, float), len(seed.candidates)
    case = Case(
        procedure,
        seed.name,
        temperature=float(seed.temperature),
        prior=np.array(seed.prior or [1 / count] * count, float),
        flags=tuple(seed.flags.split()),
    )
    if procedure == "aggregate_risk":
        case = replace(case, weights=np.array(seed.weights or _uneven_weights(count), float))
    if seed.y is None:
        return replace(case, risks=values)
    return replace(case, y=np.array(seed.y, float), predictions=values.T.copy())


def _uneven_weights(count: int) -> list[float]:
    """Distinct weights of a few bits each, which sum to exactly 1."""
    shares = list(range(1, count + 1))
    total = 1 << sum(shares).bit_length()
    shares[-1] += total - sum(shares)
    return [share / total for share in shares]


def _variants(case: Case) -> Iterator[Case]:
    def variant(name: str, flag: str, changes: dict[str, Any]) -> Case:
        return replace(case, id=f"{case.id}/{name}", flags=(*case.flags, flag), **changes)

    yield replace(case, id=f"{case.id}/plain")
    if "large" in case.flags:
        return
    for scale in SCALES:
        yield variant(f"scale-{scale}", "scale", _scaled(case, float(scale)))
    for name, offset in OFFSETS.items():
        yield variant(f"offset-{name}", "offset", _shifted(case, offset))
    order = list(range(case.count))
    if case.count > 1:
        yield variant("permuted", "permutation", _picked(case, [*order[1:], 0]))
        yield variant("two-duplicates", "duplicate", _picked(case, [0, 0, 1, *order[1:]]))
    yield variant("one-duplicate", "duplicate", _picked(case, [*order, order[-1]]))
    if case.y is not None:
        yield variant("constant-row", "constant-row", _with_constant_row(case))


def _scaled(case: Case, scale: float) -> dict[str, Any]:
    if case.y is None:
        return {"risks": case.risks * scale, "temperature": case.temperature * scale}
    return {
        "y": case.y * scale,
        "predictions": case.predictions * scale,
        "temperature": case.temperature * scale * scale,
    }


def _shifted(case: Case, offset: float) -> dict[str, Any]:
    if case.y is None:
        return {"risks": case.risks + abs(offset)}
    return {"y": case.y + offset, "predictions": case.predictions + offset}


def _picked(case: Case, order: list[int]) -> dict[str, Any]:
    """The candidates in this order. Copies share their original's weight, and any uneven prior."""
    copies = np.bincount(order)[order]
    uniform = np.full(len(order), 1 / len(order))
    changes = {"prior": case.prior[order] / copies if "prior" in case.flags else uniform}
    if case.weights is not None:
        changes["weights"] = case.weights[order] / copies
    if case.y is None:
        return changes | {"risks": case.risks[order]}
    return changes | {"predictions": case.predictions[:, order].copy()}


def _with_constant_row(case: Case) -> dict[str, Any]:
    """The row comes first, so that online weights have to live with it."""
    return {
        "y": np.insert(case.y, 0, 1.0),
        "predictions": np.insert(case.predictions, 0, 17.0, axis=0),
    }


def _in_convention(case: Case, convention: Convention) -> Case:
    """A seed's temperature suits the mean loss of a batch; a summed loss needs n times as much."""
    summed = convention.loss == "sum" and case.procedure == "exponential_weights"
    temperature = case.temperature * (case.n if summed else 1)
    return replace(
        case, temperature=temperature, learning_rate=1 / temperature, convention=convention
    )
