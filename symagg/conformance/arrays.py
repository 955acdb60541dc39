"""The seeds of the procedures that take one array, and their variants.

As in seeds.py, a seed may be added, but never renamed or changed.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import inf
from typing import Any

import numpy as np

from symagg.conformance.case import LOGITS
from symagg.conformance.seeds import Numbers, noisy

# The end of a case's id, the flag that it adds, and its array.
Variant = tuple[str, str, np.ndarray]

# exp leaves the range of a float32 at ±100, and that of a double at ±1000.
_OFFSETS = ("1e2", "minus-1e2", "1e3", "minus-1e3", "1e4", "minus-1e6", "1e9")


@dataclass(frozen=True)
class ArraySeed:
    name: str
    flags: str
    values: Any
    procedures: Sequence[str]


def _drawn(seed: int, count: int, step: float = 1 / 16, times: float = 1) -> Numbers:
    """Numbers of up to about 4 × `times`, of either sign."""
    return [times * x for x in noisy(seed, count, (), step)[0]]


def _logits(name: str, flags: str, values: Numbers) -> ArraySeed:
    return ArraySeed(name, flags, values, LOGITS)


def _point(name: str, flags: str, values: Numbers) -> ArraySeed:
    return ArraySeed(name, flags, values, ("simplex_projection",))


def _stacked(name: str, flags: str, rows: Sequence[Numbers]) -> ArraySeed:
    return ArraySeed(name, flags, rows, ("stacking",))


def _gaussian(seed: int, n: int, spreads: Numbers) -> list[Numbers]:
    """The log densities, but for their constant, of unit normals about some noisy predictions."""
    y, candidates = noisy(seed, n, spreads, 1 / 4)
    return [[-((f[i] - y[i]) ** 2) / 2 for f in candidates] for i in range(n)]


ARRAY_SEEDS = (
    _logits("one-two-three", "tutorial", (1, 2, 3)),
    _logits("two-logits", "tutorial", (0, 1)),
    _logits("equal", "tutorial tie", (0, 0)),
    _logits("probe", "probe", (0.5, -1.25, 2, 0.75)),
    _logits("negative", "probe", (-3, -1, -2.5)),
    _logits("one-logit", "one-candidate", (2,)),
    _logits("tied-leaders", "tie", (4, -2, 4, 1, 4)),
    _logits("near-tie", "near-tie", (1, 1 + 2.0**-20, 1 - 2.0**-19)),
    _logits("tenths", "decimal", (0.1, 0.7, -0.3, 0.2)),
    # The logarithms of 1/2, 3/10 and 1/5 to four places, so that logsumexp is close to 0.
    _logits("log-probabilities", "decimal", (-0.6931, -1.204, -1.6094)),
    _logits("graded", "tiny-weight", (-12, 0, -3, -25, -7, -40, -18, -60)),
    _logits("graded-steeply", "tiny-weight", (-150, 0, -75, -560, -300)),
    _logits("confident", "tiny-weight", (20, -20)),
    _logits("subnormal", "underflow", (-96, -100, -98)),
    _logits("subnormal-double", "underflow", (-738, -742, -740)),
    # Each exponential is a float, and their sum is not.
    _logits("sum-overflows", "overflow tie", (88, 88, 87.5, 88)),
    _logits("sum-overflows-double", "overflow tie", (709, 709, 708.5, 709)),
    _logits("far-apart", "overflow", (-1000, 1000, 0, 999)),
    _logits("far-behind", "overflow", (-2000, 0)),
    _logits("one-unmasked", "masked", (-inf, 3, -inf)),
    _logits("causal-mask", "masked", (0.25, 1.5, -0.5, -inf, -inf)),
    _logits("dozen", "random", _drawn(21, 12)),
    _logits("hundredths", "random decimal", _drawn(22, 7, 0.01)),
    _logits("huge", "overflow tie large", (1e30, 1e30, -1e30)),
    _logits("huge-double", "overflow tie large", (1e300, -1e300, 1e300)),
    _logits("hugely-negative", "underflow tie large", (-1e30, -1e30)),
    _logits("whole-range", "overflow large extreme", (3e38, -3e38)),
    _logits("whole-range-double", "overflow large extreme", (-1.7e308, 1.7e308)),
    _logits("vocabulary", "random large", _drawn(23, 4999, times=2)),
    _logits("last-decides", "random large", (*_drawn(24, 1024), 30)),
    ArraySeed("all-masked", "masked large extreme", (-inf, -inf), ("logsumexp",)),
    _point("inside", "tutorial", (0.5, 0.25, 0.25)),
    _point("above", "tutorial", (1, 0.5)),
    _point("below", "tutorial", (0.125, 0.25, 0.0625)),
    _point("origin", "tutorial tie", (0, 0, 0)),
    _point("edge", "tutorial boundary decimal", (0.5, 0.3, -0.1)),
    _point("vertex", "boundary", (-1, 3, 0.5)),
    _point("on-a-vertex", "boundary", (0, 1, 0)),
    _point("one-coordinate", "one-candidate", (-2,)),
    _point("probe", "probe boundary", (0.875, -0.5, 0.625, 0.125, 0.375)),
    _point("negative", "probe boundary", (-3, -1.25, -1.5, -2.5)),
    _point("tied-leaders", "tie boundary", (2, 2, -1, 2)),
    # The last coordinate is exactly at the threshold.
    _point("at-the-threshold", "boundary", (1, 0.5, 0.25)),
    # Each coordinate that is dropped raises the threshold past the next.
    _point("cascade", "boundary", (1, 0.875, 0.40625, 0.25, -0.5, -5, -40)),
    _point("weight-of-6e-5", "tiny-weight", (0.75, 0.25 - 2.0**-14, 2.0**-14)),
    _point("weight-of-1e-6", "tiny-weight", (1.75, 1.25 - 2.0**-20, 1 + 2.0**-20)),
    _point("distant-coordinate", "boundary uneven", (0.5, -1e12, 0.25)),
    _point("dozen", "random boundary", _drawn(25, 12, times=0.125)),
    _point("hundredths", "random decimal boundary", _drawn(26, 7, 0.01, times=0.25)),
    _point("support-of-hundreds", "random large", _drawn(27, 300, times=2.0**-11)),
    _point("thousands", "random boundary large", (*_drawn(28, 4998, 2.0**-8), 4.5)),
    _point("huge", "tie boundary large", (1e30, 1e30, -1e30)),
    _stacked("two-models", "tutorial", [(-1, -3), (-1, -3), (-3, -1)]),
    _stacked("crossed", "tutorial tie", [(-1, -2), (-2, -1)]),
    _stacked("dominated", "tutorial boundary", [(-1, -2), (-0.5, -0.75), (-3, -3.5)]),
    _stacked("one-observation", "one-observation wide boundary", [(-2, -0.5, -1)]),
    _stacked("one-model", "one-candidate", [(-1,), (-2.5,)]),
    _stacked("identical", "tie collinear", [(-1, -1, -1), (-2, -2, -2)]),
    _stacked(
        "probe",
        "probe",
        [
            (-0.5, -3, -2),
            (-4, -1, -2.5),
            (-2, -3.5, -0.25),
            (-1, -2, -4),
            (-0.75, -3, -3),
            (-3, 0, -5),
        ],
    ),
    # The middle candidate has the best score, and the other two together do without it.
    _stacked("best-left-out", "boundary", [(0, -1, -6), (-5, -1, 0), (0, -1.25, -4)]),
    _stacked("positive", "probe", [(2, 0.5), (1, 3.5), (4, 1.5)]),
    _stacked("hundredths", "decimal", [(-0.69, -1.61), (-2.3, -0.36), (-0.11, -0.92)]),
    _stacked("close-models", "collinear", [(-1, -1.125), (-2.125, -2), (-1.5, -1.5078125)]),
    _stacked("zero-probability", "masked", [(-1, -inf), (-inf, -2), (-1, -inf), (-3, -1)]),
    # Only the last candidate allows the last row, so its small weight cannot be dropped.
    _stacked("lone-witness", "masked tiny-weight", [*[(-1, -9)] * 63, (-inf, -2)]),
    _stacked("outlier", "underflow", [(-1, -3), (-1, -2), (-2, -1), (-800, -900)]),
    _stacked("far-apart", "overflow", [(0, -1000), (-1000, 0), (-1, -900), (-2, -1)]),
    _stacked("square", "random", _gaussian(31, 4, (3, 3, 3, 3))),
    _stacked("wide", "random wide boundary", _gaussian(32, 3, (4,) * 7)),
    _stacked("tall", "random", _gaussian(33, 16, (2, 3, 2.5, 4))),
    _stacked("sparse", "random boundary", _gaussian(34, 12, (1, 8, 2, 6, 1.5, 9))),
    _stacked("thousands-of-rows", "random large", _gaussian(35, 2100, (3, 3.5, 4))),
    _stacked("two-dozen", "random boundary large", _gaussian(36, 60, (6,) * 22 + (3, 6))),
    _stacked("lone-witness-in-thousands", "tiny-weight large", [*[(-1, -9)] * 4998, (-90, -2)]),
)


def variants(values: np.ndarray, procedure: str) -> Iterator[Variant]:
    """The changes that a right implementation takes in its stride. Candidates are the last axis."""
    for name in _OFFSETS:
        yield f"offset-{name}", "offset", values + float(name.replace("minus-", "-"))
    if procedure == "stacking":
        steps = np.arange(len(values))[:, None] % 3 - 1
        yield "row-offsets", "row-offsets", values + 1024 * steps - 512
        yield "constant-row", "constant-row", np.insert(values, 0, -2000, axis=0)
    else:
        for scale in ("1e-9", "1e-3", "1e3", "1e9"):
            yield f"scale-{scale}", "scale", values * float(scale)
    if values.shape[-1] > 1:
        yield "permuted", "permutation", np.roll(values, -1, axis=-1)
    yield "one-duplicate", "duplicate", np.concatenate([values, values[..., -1:]], axis=-1)
    if procedure != "simplex_projection":
        yield "masked", "masked", np.insert(values, 0, -inf, axis=-1)
        yield "masked-by-1e9", "masked", np.insert(values, 1, -1e9, axis=-1)
