"""The cases from which the suites under squared loss are expanded.

A seed's name is the stem of its cases' ids, which users store. So a seed may be added, but never
renamed or changed.
"""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from operator import mul

from symagg.conformance.case import EXPONENTIAL, FROM_RISKS, SQUARED

Numbers = Sequence[float]


@dataclass(frozen=True)
class Seed:
    """Data (or, with no `y`, risks in place of the candidates), and the suites that they are in."""

    name: str
    flags: str
    y: Numbers | None
    candidates: Sequence[Numbers] | Numbers
    temperature: float = 1.0
    prior: Numbers | None = None
    weights: Numbers | None = None
    procedures: Sequence[str] = SQUARED


def noisy(seed: int, n: int, spreads: Numbers, step: float = 1 / 16) -> tuple[Numbers, list]:
    """A signal, and candidates that miss it by up to their spreads, rounded to a step."""
    # Python promises that this one method gives the same stream in every version.
    draw = random.Random(seed).random

    def near(centre: float, spread: float) -> float:
        return round((centre + spread * (2 * draw() - 1)) / step) / (1 / step)

    signal = [near(0, 4) for _ in range(n)]
    return [near(x, 0.5) for x in signal], [[near(x, s) for x in signal] for s in spreads]


def _near_tie(bits: int) -> tuple[Numbers, list]:
    """The middle candidate is the best, by about 2^-bits of its risk."""
    return (0, 0), [(1 + 2.0**-bits, 1), (1, -1), (-1, 1 + 2.0 ** (1 - bits))]


def _tiny_optimum(bits: int) -> tuple[Numbers, list]:
    """The one exact fit puts the weight 2^-bits on the last candidate."""
    weights = (0.75 - 2.0**-bits, 0.25, 2.0**-bits)
    candidates = [(3, 1, 0, 1), (-4, 2, 1, 0), (0, -6, 3, -2)]
    return _mixture(weights, candidates), candidates


def _tiny_weights(count: int, bits: int) -> tuple[Numbers, list]:
    """The one exact fit puts 2^-bits on each of `count` candidates that err in one direction."""
    small = [[4, *(int(i == j) for i in range(count)), 0, 0] for j in range(count)]
    candidates = [[0] * (count + 1) + [1, 2], [0] * (count + 1) + [3, -1], *small]
    weights = [0.75 - count * 2.0**-bits, 0.25, *[2.0**-bits] * count]
    return _mixture(weights, candidates), candidates


def _mixture(weights: Numbers, candidates: Sequence[Numbers]) -> Numbers:
    return [sum(map(mul, weights, row)) for row in zip(*candidates, strict=True)]


def _decided_at_the_ends(n: int) -> tuple[Numbers, list]:
    """The second candidate is the best, until the first or last row is dropped or overweighted."""
    draw = random.Random(n).random
    errors = [[1.0 if draw() < 0.5 else -1.0 for _ in range(n)] for _ in range(4)]
    errors[0][1], errors[0][-1] = 0, 2
    errors[2][0], errors[2][-2] = 2, 0
    errors[3][n // 2], errors[3][-1] = 91 / 64, 0
    return (0,) * n, errors


_FIRST = (0, 1), [(0, 0), (2, 2)]
_INTERIOR = (0, 1, 2), [(0, 0, 2), (1, 1, 1)]
_PROBE = (0, 1, 2, 4), [(0, 0, 2, 1), (1, 1, 1, 2), (3, 1, 0, 4)]
_EQUAL = (0, 1), [(0, 0), (1, 1)]
_APART = (0, 0), [(40, 41), (0.5, 0), (-90, 80)]
_GRADED = (0, 0), [(k, -k) for k in (2, 0, 4, 1, 3, 6, 5, 8, 7, 10, 12)]
_COMEBACK = (0,) * 6, [(45, 0, 0, 1, 0, 0), (0, 0, 45, 0, 2, 0)]
_RISK = ("aggregate_risk",)
_FIT = ("least_squares",)
_BATCH = (*FROM_RISKS, *_FIT, *_RISK)


def _weighed(name: str, flags: str, data: tuple, t: float, prior: Numbers | None = None) -> Seed:
    return Seed(name, flags, data[0], data[1], t, prior, procedures=EXPONENTIAL)


def _mixed(name: str, flags: str, data: tuple, weights: Numbers) -> Seed:
    return Seed(name, flags, data[0], data[1], weights=weights, procedures=_RISK)


def _risks(name: str, flags: str, risks: Numbers, t: float, prior: Numbers | None = None) -> Seed:
    procedures = FROM_RISKS if prior is None else ("exponential_weights",)
    return Seed(name, f"risks-only {flags}", None, risks, t, prior, procedures=procedures)


SEEDS = (
    Seed("two-constants", "tutorial", *_FIRST, 2),
    Seed("one-observation", "tutorial one-observation wide boundary", (0,), [(1,), (3,)], 4),
    Seed("equal-risks", "tutorial tie", *_EQUAL),
    Seed("interior", "tutorial", *_INTERIOR, 0.5),
    Seed("crossed", "tutorial tie", (0, 0), [(0, 2), (2, 0)]),
    Seed("bernoulli", "tutorial collinear", (0, 0, 1, 0), [(0,) * 4, (1,) * 4], 0.25),
    Seed("probe", "probe", *_PROBE, 3),
    # An outlier sets the squared error apart from the absolute, the median and the last error.
    Seed(
        "outlier", "probe", (1, 2, 3, 4, 5), [(1, 7, 3, 4, 5), (3, 0, 5, 2, 7), (4, 5, 0, 1, 6)], 2
    ),
    Seed("biased", "probe", (1, 3, 2, 5), [(4, 6, 5, 8), (2, 1, 4, 4), (-2, -1, 0, 1)], 5),
    Seed("negative", "probe", (-3, -1, -2), [(-1, -2, 0), (-5, 1, -2), (-2, -3, -3)], 1.5),
    Seed("one-candidate", "one-candidate", (1, 2, 4), [(2, 0, 3)], 2),
    Seed("one-number", "one-candidate one-observation", (1,), [(3,)]),
    Seed("three-way-tie", "tie", (0, 0, 0), [(4, 4, 4), (1, 2, 3), (3, -1, 2), (-2, 3, 1)], 2),
    Seed("identical", "tie collinear", (1, 0, 2), [(2, 2, 1)] * 3),
    Seed(
        "reordered-errors",
        "tie decimal",
        (0, 0, 0),
        [(0.1, 0.2, 0.5), (0.5, 0.2, 0.1), (0.2, 0.5, 0.1), (0.1, 0.5, 0.2)],
        0.125,
    ),
    Seed("near-tie-6-digits", "near-tie wide", *_near_tie(20), 2.0**-16),
    Seed("near-tie-9-digits", "near-tie wide", *_near_tie(31)),
    Seed("near-tie-12-digits", "near-tie wide", *_near_tie(40)),
    Seed("perfect-last", "zero-risk boundary", (1, 2, 4), [(0, 3, 3), (2, 2, 1), (1, 2, 4)], 2),
    Seed("all-perfect", "zero-risk tie collinear", (1, 2), [(1, 2), (1, 2)]),
    Seed("all-zero", "zero-risk tie collinear", (0, 0), [(0, 0), (0, 0)]),
    Seed("perfect-mixture", "zero-risk", (1, 2, 3), [(0, 3, 1), (4, -1, 9)], 4),
    Seed("many-optima", "zero-risk wide one-observation", (1,), [(0,), (2,), (3,)], 2),
    Seed("vertex", "boundary", (0, 1, 1), [(3, 5, 2), (1, 2, 1), (2, 4, 4)], 4),
    Seed("edge", "boundary", (1, 0, 2, 1), [(2, 1, 2, 3), (0, 1, 3, 0), (5, 4, 3, 6)], 6),
    # The candidate with the least risk is not in the optimum, so a solver must be able to drop it.
    Seed("best-left-out", "boundary", (0, 0, 0), [(4, 1, 0), (0, 2, 0.5), (-3, 1, 0)], 3),
    Seed("dependent", "collinear", (1, 1, 3), [(0, 2, 2), (4, 0, 2), (2, 1, 2), (1, 4, 5)], 2),
    Seed(
        "nearly-collinear",
        "collinear near-tie",
        (0, 1, 2, 4),
        [(1, 0, 3, 2), (1 + 2.0**-20, 0, 3, 2 + 2.0**-19), (-1, 3, 2, 4)],
    ),
    Seed(
        "close-candidates",
        "collinear",
        (0, 0, 0),
        [(1, 1 / 16, 1), (1, -1 / 32, 1), (1 + 1 / 16, 0, 1)],
        1 / 64,
    ),
    Seed("uneven", "random uneven", *noisy(1, 6, (1, 200, 1, 20)), 8),
    Seed("square", "random", *noisy(2, 4, (2, 1, 3, 2)), 0.75),
    Seed("wide", "random wide", *noisy(3, 3, (3, 2, 4, 3, 2, 5, 3)), 2),
    Seed("wide-exact-fit", "random wide zero-risk", *noisy(4, 2, (4,) * 8), 4),
    Seed("tall", "random", *noisy(5, 12, (2, 1.5, 1, 3, 2)), 1.25),
    Seed("sparse", "random boundary", *noisy(6, 9, (4, 1, 6, 2, 8, 1, 3, 5)), 5),
    Seed("hundredths", "random decimal", *noisy(7, 10, (1.5, 1, 2), step=0.01), 0.7),
    Seed("long", "random long", *noisy(8, 300, (4, 3.75, 4.25)), 1.5),
    Seed("weight-of-1e-3", "tiny-weight zero-risk", *_tiny_optimum(10), procedures=_FIT),
    Seed("weight-of-6e-5", "tiny-weight zero-risk", *_tiny_optimum(14), procedures=_FIT),
    Seed("weight-of-8e-6", "tiny-weight zero-risk", *_tiny_optimum(17), procedures=_FIT),
    Seed("weights-of-1e-6", "tiny-weight zero-risk", *_tiny_weights(6, 20), procedures=_FIT),
    Seed(
        "distant-candidate",
        "tiny-weight uneven extreme",
        (0, 0),
        [(-1, 1), (2.0**24, 1)],
        procedures=_FIT,
    ),
    Seed("many", "random wide", *noisy(9, 3, (3,) * 20), 2, procedures=FROM_RISKS),
    Seed("thousands-of-rows", "random large", *noisy(10, 2100, (2, 2.0625)), 64),
    Seed("full-support", "random large", *noisy(11, 120, (6,) * 12), 3),
    Seed("end-rows-decide", "large", *_decided_at_the_ends(4999), 2.0**-10, procedures=_BATCH),
    Seed("two-dozen", "random large", *noisy(13, 40, (5,) * 22 + (2, 5)), 4, procedures=_BATCH),
    Seed("wide-48", "random wide large", *noisy(14, 16, (6,) * 40 + (3,) * 8), 24),
    Seed("support-of-dozens", "random large", *noisy(15, 200, (8,) * 72), procedures=_FIT),
    Seed("wide-130", "random wide large", *noisy(17, 96, (8,) * 128 + (3, 3)), procedures=_FIT),
    Seed(
        "hundreds-of-candidates",
        "random wide large",
        *noisy(12, 4, (12,) * 299 + (0.25,)),
        16,
        procedures=(*FROM_RISKS, "online_weights", "aggregate_risk"),
    ),
    _weighed("two-constants-cold", "tutorial", _FIRST, 0.5),
    _weighed("two-constants-at-1", "tutorial", _FIRST, 1),
    _weighed("probe-prior", "probe prior", _PROBE, 3, (1 / 2, 1 / 8, 3 / 8)),
    _weighed("interior-prior", "prior decimal", _INTERIOR, 0.3, (0.1, 0.9)),
    _weighed("tie-prior", "tie prior", _EQUAL, 2, (3 / 4, 1 / 4)),
    _weighed("tiny-prior", "prior tiny-weight", _FIRST, 1 / 32, (2.0**-100, 1)),
    _weighed("zero-prior", "prior zero-prior", _PROBE, 2, (1 / 4, 0, 3 / 4)),
    _weighed("zero-prior-on-best", "prior zero-prior overflow extreme", _APART, 1, (0.5, 0, 0.5)),
    _weighed("hot", "hot", _PROBE, 2.0**26),
    _weighed("cold", "underflow overflow", _PROBE, 2.0**-40),
    _weighed("cold-tie", "underflow tie prior", _EQUAL, 2.0**-12, (1 / 4, 3 / 4)),
    _weighed("large-errors", "underflow tiny-weight", ((0, 0), [(40, 40), (41, 41)]), 1),
    _weighed("large-close-errors", "underflow", ((0, 0), [(99, 101), (100, 100)]), 2),
    _weighed("far-apart", "overflow", _APART, 1),
    _weighed("graded", "tiny-weight", _GRADED, 2),
    _weighed("graded-steeply", "tiny-weight", _GRADED, 0.3125),
    _weighed("comeback", "recovery", _COMEBACK, 1),
    _weighed(
        "slow-comeback",
        "recovery long",
        ((0,) * 130, [(4,) * 60 + (0,) * 70, (0,) * 60 + (4,) * 70]),
        1,
    ),
    _mixed("quarter", "tutorial", _FIRST, (3 / 4, 1 / 4)),
    _mixed("one-weight", "boundary", _PROBE, (0, 1, 0)),
    _mixed("tiny-share", "tiny-weight uneven", ((0, 0), [(0, 1), (4096, 0)]), (1 - 2**-20, 2**-20)),
    _mixed("tinier-share", "tiny-weight uneven", ((0,), [(1,), (2**32,)]), (1 - 2**-32, 2**-32)),
    _mixed("thirds", "tutorial decimal", _INTERIOR, (2 / 3, 1 / 3)),
    _risks("risks-2-and-5", "tutorial", (2, 5), 3),
    _risks("risks-with-prior", "prior", (2.5, 1.5, 3.25), 3, (1 / 2, 1 / 8, 3 / 8)),
    _risks("risks-tied", "tie zero-risk", (3, 0, 0), 1.5),
    _risks("risks-near-1e15", "underflow near-tie", (1e15 + 1, 1e15), 3),
    _risks("risks-near-1e9", "underflow near-tie", (1e9 + 2, 1e9, 1e9 + 1), 0.75),
    _risks("risks-far-apart", "overflow", (1e280, 1, 1e10), 1),
    _risks("risks-tiny", "probe", (3e-280, 1e-280), 1e-280),
    _risks("risks-beyond-range", "underflow extreme", (2e200, 1e200), 1e-200),
)
